//! Occlusion under roofs and on walls. Each direction is a fan of sectors from the nadir to the zenith,
//! which the columns along it fill in: Therrien, Levesque and Gilet, "Screen Space Indirect Lighting
//! with Visibility Bitmask" (2023).

use super::rays::rays;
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

/// The share of the sky that lights a point, directly or off the ground. Snow hides none.
pub fn sky_at(patch: &Patch, position: Vec3, normal: Vec3) -> f32 {
    let lattice = patch.lattice();
    let eye = (position + normal * (STAND_OFF * lattice.cell as f32)).as_dvec3();
    let at = lattice.column_near(eye);
    let mut lit = 0.0;
    let mut total = 0;
    for (step, multiples) in rays() {
        let heading = lattice.place(step).as_vec2().normalize();
        let forward = normal.xz().dot(heading);
        let faced =
            if normal.y >= 0.0 { !under(-forward, normal.y) } else { under(forward, -normal.y) };
        if faced != 0 {
            let (sky, ground) =
                look(patch, (eye, at), heading, multiples.iter().map(|&times| step * times), faced);
            lit += sky.count_ones() as f32 + GROUND * ground.count_ones() as f32;
            total += faced.count_ones();
        }
    }
    let is_on_top = position.y > patch.tops[at].height - lattice.cell as f32;
    let left_by_structures = if is_on_top { patch.solid.terrain.exposure(at).sky } else { 1.0 };
    (lit / (OPEN * total.max(1) as f32)).min(1.0) * left_by_structures
}

/// Which of the `open` sectors of one direction show the sky, and which show open ground, from an
/// eye and its column.
#[inline]
fn look(
    patch: &Patch,
    (eye, own): (DVec3, IVec2),
    heading: Vec2,
    steps: impl Iterator<Item = IVec2> + Clone,
    mut open: u64,
) -> (u64, u64) {
    let lattice = patch.lattice();
    let cell = lattice.cell as f32;
    let rise_to = |change: i32| (lattice.height(change) - eye.y) as f32 - 0.5 * cell;
    let is_roof = |at: IVec2| rise_to(patch.solid.signs[at].underside) > 0.0;
    let top_of = |at: IVec2| {
        let exact = patch.tops[at].height - eye.y as f32;
        let rough = rise_to(patch.solid.signs[at].highest);
        if (exact - rough).abs() <= cell { exact } else { rough }
    };
    let columns = steps.map(|step| own + step);
    // A cave that is longer than the reach does not open there.
    if is_roof(own) && columns.clone().all(|at| patch.tops.rect.contains(at) && top_of(at) > 0.0) {
        return (0, 0);
    }
    // The run to the column before, if that was a roof: the solid is taken to be unbroken since.
    let mut roof_from = is_roof(own).then_some(0.0);
    let mut ground = 0;
    for at in columns {
        if !patch.tops.rect.contains(at) || open == 0 {
            break;
        }
        let run = (lattice.place(at) - eye.xz()).as_vec2().dot(heading).max(0.3 * cell);
        let signs = &patch.solid.signs[at];
        let top = top_of(at);
        for (number, solid) in patch.solid.signs.changes(signs).rchunks(2).enumerate() {
            let high = if number == 0 { top } else { rise_to(solid[solid.len() - 1]) };
            let hidden = match *solid {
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
    (open, ground)
}
