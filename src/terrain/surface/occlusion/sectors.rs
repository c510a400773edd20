//! Occlusion under roofs and on walls. Each direction is a fan of sectors from the nadir to the zenith,
//! which the columns along it fill in: Therrien, Levesque and Gilet, "Screen Space Indirect Lighting
//! with Visibility Bitmask" (2023).

use super::rays::{REACH, rays};
use crate::terrain::field::Grid;
use crate::terrain::surface::Patch;
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

/// Cells off the surface from which a point looks, clear of its own lattice steps.
const STAND_OFF: f32 = 0.75;
/// This share of the sky counts as all of it, since the steps of a round shape hide a little.
const OPEN: f32 = 0.92;
/// How bright open ground is from above, as a share of the sky.
const GROUND: f32 = 0.45;

/// The sectors under a line of sight. They are even in the sine of its angle, and so in solid angle.
#[inline]
fn under(rise: f32, run: f32) -> u64 {
    let sine = rise / (rise * rise + run * run + 1e-12).sqrt();
    u64::MAX.checked_shr((32.5 - 32.0 * sine) as u32).unwrap_or(0)
}

/// The steepest sights so far of columns that are solid all the way down, as rises over runs. Such a column hides
/// all under its top, so only these need turning into sectors.
struct Horizon {
    any: f32,
    /// Of the tops under the eye, up to the first that is not.
    ground: f32,
}

impl Horizon {
    const NONE: Self = Self { any: -1e9, ground: -1e9 };

    #[inline]
    fn raise(&mut self, slope: f32) {
        self.any = if slope > self.any { slope } else { self.any };
        self.ground = if self.any < 0.0 { self.any } else { self.ground };
    }

    /// Takes what it hides from the `open` sectors, and starts anew. Returns those of them that show open ground.
    #[inline]
    fn hide(&mut self, open: &mut u64) -> u64 {
        if self.any == Self::NONE.any {
            return 0;
        }
        let Self { any, ground } = std::mem::replace(self, Self::NONE);
        let shown = *open & under(ground, 1.0);
        *open &= !under(any, 1.0);
        shown
    }
}

/// One direction to look in.
struct Ray {
    heading: Vec2,
    /// One step along it: in columns, as a difference of their indices, and in metres.
    step: IVec2,
    stride: isize,
    run: f32,
    /// The steps at which a column is asked.
    multiples: &'static [i32],
}

/// All that most sights need of a column. A patch holds it too widely apart for the cache.
#[derive(Clone, Copy)]
struct Column {
    top: f32,
    has_overhang: bool,
}

/// Finds the occlusion of points on a patch.
pub struct Sectors<'a> {
    patch: &'a Patch<'a>,
    /// Those of the patch, and empty ones within reach of it.
    columns: Grid<Column>,
    rays: Vec<Ray>,
}

impl<'a> Sectors<'a> {
    pub fn new(patch: &'a Patch<'a>) -> Self {
        let lattice = patch.lattice();
        let column = |at: IVec2| {
            if !patch.tops.rect.contains(at) {
                return Column { top: -1e9, has_overhang: false };
            }
            let signs = &patch.solid.signs[at];
            let exact = patch.tops[at].height;
            let rough = (lattice.height(signs.highest) - 0.5 * lattice.cell) as f32;
            let top = if (exact - rough).abs() <= lattice.cell as f32 { exact } else { rough };
            Column { top, has_overhang: signs.has_overhang() }
        };
        let columns = Grid::from_fn(patch.tops.rect.grown(REACH), column);
        let ray = |(step, multiples): (IVec2, _)| {
            let (heading, run) = lattice.place(step).as_vec2().normalize_and_length();
            let stride = step.y as isize * columns.rect.width() as isize + step.x as isize;
            Ray { heading, step, stride, run, multiples }
        };
        Self { patch, rays: rays().map(ray).collect(), columns }
    }

    /// The share of the sky that lights a point, directly or off the ground. Snow hides none.
    pub fn sky_at(&self, position: Vec3, normal: Vec3) -> f32 {
        let patch = self.patch;
        let lattice = patch.lattice();
        let eye = (position + normal * (STAND_OFF * lattice.cell as f32)).as_dvec3();
        let at = lattice.column_near(eye);
        let mut lit = 0.0;
        let mut total = 0;
        for ray in &self.rays {
            let forward = normal.xz().dot(ray.heading);
            let faced = if normal.y >= 0.0 {
                !under(-forward, normal.y)
            } else {
                under(forward, -normal.y)
            };
            if faced != 0 {
                let (sky, ground) = self.look(eye, at, ray, faced);
                lit += sky.count_ones() as f32 + GROUND * ground.count_ones() as f32;
                total += faced.count_ones();
            }
        }
        let is_on_top = position.y > patch.tops[at].height - lattice.cell as f32;
        let left_by_structures = if is_on_top { patch.solid.terrain.exposure(at).sky } else { 1.0 };
        (lit / (OPEN * total.max(1) as f32)).min(1.0) * left_by_structures
    }

    /// Which of the `open` sectors of one direction show the sky, and which show open ground, from an
    /// eye and its `own` column.
    #[inline]
    fn look(&self, eye: DVec3, own: IVec2, ray: &Ray, mut open: u64) -> (u64, u64) {
        let solid = &self.patch.solid;
        let lattice = solid.lattice();
        let cell = lattice.cell as f32;
        let rise_to = |change: i32| (lattice.height(change) - eye.y) as f32 - 0.5 * cell;
        let is_roof = |at: IVec2| rise_to(solid.signs[at].underside) > 0.0;
        let first = self.columns.rect.index(own);
        let column = |times: i32| {
            self.columns.values[first.wrapping_add_signed(ray.stride * times as isize)]
        };
        // The run to the column before, if that was a roof: the solid is taken to be unbroken since.
        let mut roof_from = is_roof(own).then_some(0.0);
        // A cave that is longer than the reach does not open there.
        if roof_from.is_some()
            && ray.multiples.iter().all(|&times| column(times).top > eye.y as f32)
        {
            return (0, 0);
        }
        let start = (lattice.place(own) - eye.xz()).as_vec2().dot(ray.heading);
        let mut horizon = Horizon::NONE;
        let mut ground = 0;
        for &times in ray.multiples {
            let Column { top, has_overhang } = column(times);
            let top = top - eye.y as f32;
            let run = (start + ray.run * times as f32).max(0.3 * cell);
            if !has_overhang {
                horizon.raise(top / run);
                roof_from = None;
                continue;
            }
            ground |= horizon.hide(&mut open);
            if open == 0 {
                break;
            }
            let at = own + ray.step * times;
            for (number, layer) in solid.signs.changes(&solid.signs[at]).rchunks(2).enumerate() {
                let high = if number == 0 { top } else { rise_to(layer[layer.len() - 1]) };
                let hidden = match *layer {
                    [low, _] => {
                        let near = roof_from.filter(|_| high > 0.0).unwrap_or(run);
                        under(high, near) & !under(rise_to(low), run)
                    }
                    _ => under(high, run),
                };
                if number == 0 && top < 0.0 {
                    ground |= hidden & open;
                }
                open &= !hidden;
            }
            roof_from = is_roof(at).then_some(run);
        }
        ground |= horizon.hide(&mut open);
        (open, ground)
    }
}
