use super::prelude::*;
use crate::base::geometry::triangle;
use crate::base::math::Seed;
use crate::parts::edited_surface;
use crate::scatter::point::Under;
use crate::scatter::probe::{Probe, blocks, cell_at};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
use crate::terrain::surface::Crossing;

/// Ground counts as no steeper than 85°: this many times its area on the map.
const MAX_STRETCH: f32 = 12.0;
/// Faces are walls up to this Y of their normals, and floors or ceilings beyond it.
const WALL: f32 = 0.35;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "surface_step")]
pub struct Keys {
    /// Points a square metre.
    per_m2: NotNegative,
    /// Which surfaces. Default: `ground`, or `built` without a heightmap.
    on: Option<ListOr<Vec<Face>, Face>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Face {
    /// Open ground.
    Ground,
    /// Lakes, rivers and the sea, frozen or not.
    Water,
    /// The tops of edits, under the sky.
    Built,
    /// Floors under a roof.
    Floor,
    /// The sides of edits.
    Wall,
    /// Faces that look down.
    Ceiling,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let terrain = &scope.level.terrain;
    let seed = scope.seed;
    let per_m2 = keys.per_m2.0;
    let faces = match keys.on {
        Some(Either::First(faces)) => faces,
        Some(Either::Second(face)) => vec![face],
        None => vec![if terrain.ground.is_some() { Face::Ground } else { Face::Built }],
    };
    if faces.contains(&Face::Ground) && terrain.ground.is_none() {
        return Err(at
            .key("on")
            .error("has `ground`, but the level has no heightmap; use `built`"));
    }
    let [on_land, on_water] = [Face::Ground, Face::Water].map(|face| faces.contains(&face));
    let on_ground = on_land || on_water;
    let on_edits = faces.iter().any(|face| ![Face::Ground, Face::Water].contains(face));
    scope.most += per_m2
        * (f64::from(on_ground) * ground_area(scope.level)
            + f64::from(on_edits) * edited_area(scope.level));
    source(move |level| {
        let block = |&rect: &ColumnRect| {
            let probe = Probe::new(level, rect);
            let mut points = if on_ground {
                on_open_ground(level, &probe, rect, per_m2, seed, |_| true)
            } else {
                Vec::new()
            };
            points.retain(|point| if point.under.is_water { on_water } else { on_land });
            points.iter_mut().for_each(|point| point.is_afloat = on_water);
            if on_edits {
                points.extend(
                    on_edited_faces(level, &probe, rect, per_m2, seed)
                        .filter(|(face, _)| faces.contains(face))
                        .map(|(_, point)| point),
                );
            }
            points
        };
        blocks(level).par_iter().filter(|_| per_m2 > 0.0).flat_map_iter(block).collect()
    })
}

/// Square metres, from a sample of slopes.
fn ground_area(level: &Level) -> f64 {
    let Some(ground) = &level.terrain.ground else { return 0.0 };
    let stretch = |n: i64| {
        let place = random_place(Seed::new(0).with(n)).xz() * ground.extent();
        let rise = |step: DVec2| {
            f64::from(ground.height_at(place + step) - ground.height_at(place - step))
                / (2.0 * step.length())
        };
        DVec3::new(rise(ground.pixel_size * DVec2::X), 1.0, rise(ground.pixel_size * DVec2::Y))
            .length()
            .min(MAX_STRETCH.into())
    };
    (0..1000).map(stretch).sum::<f64>() / 1000.0 * ground.extent().element_product()
}

/// Square metres, from the edits' boxes.
fn edited_area(level: &Level) -> f64 {
    let sizes = level
        .terrain
        .edits
        .iter()
        .map(|edit| edit.bounds(&level.terrain.bounds))
        .filter(|bounds| !bounds.is_empty())
        .map(|bounds| bounds.size());
    sizes.map(|size| 2.0 * size.dot(size.yzx())).sum()
}

/// One point in each square of a grid that is sized for the density, and more on steep ground.
pub(super) fn on_open_ground(
    level: &Level,
    probe: &Probe,
    rect: ColumnRect,
    per_m2: f64,
    seed: Seed,
    allows: impl Fn(DVec2) -> bool,
) -> Vec<Point> {
    let lattice = &level.terrain.lattice;
    let side = per_m2.sqrt().recip();
    let cells = ColumnRect { max: rect.max - 1, ..rect };
    let stretch = |at| {
        let top = Some(probe.patch.tops[at]).filter(|top| top.is_open)?;
        let is_level = probe.patch.solid.water().is_some_and(|all| all[at].is_wet);
        Some(if is_level {
            1.0
        } else {
            (1.0 + top.slope.length_squared()).sqrt().min(MAX_STRETCH)
        })
    };
    let steepest = rect.columns().filter_map(stretch).fold(0.0, f32::max);
    let [first, last] = lattice.corners(rect).map(|corner| (corner / side).floor().as_i64vec2());
    let mut points = Vec::new();
    for (x, z) in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
        let square = seed.with(x).with(z);
        for offer in 0..steepest.ceil() as i64 {
            let point_seed = square.with(offer);
            let needed = offer as f32 + point_seed.unit();
            if needed >= steepest {
                continue;
            }
            let place = level.origin
                + (DVec2::new(x as f64, z as f64) + random_place(point_seed).xz()) * side;
            let (cell, across) = cell_at(level, place);
            let is_open = || {
                ColumnRect { min: cell, max: cell + 1 }
                    .columns()
                    .all(|at| probe.patch.tops[at].is_open)
            };
            let is_taken = cells.contains(cell)
                && stretch(rect.nearest(cell + across.round().as_ivec2()))
                    .is_some_and(|stretch| needed < stretch);
            if is_taken && is_open() && allows(place) {
                points.extend(probe.under(place, f64::INFINITY).map(|under| {
                    standing(DVec3::new(place.x, under.height, place.y), point_seed, under, true)
                }));
            }
        }
    }
    points
}

fn standing(position: DVec3, point_seed: Seed, under: Under, is_grounded: bool) -> Point {
    let mut point = Point::new(position, point_seed);
    point.under = under;
    point.is_grounded = is_grounded;
    point
}

/// Points on the full-detail triangles that are not open ground, keyed by where each triangle lies.
fn on_edited_faces(
    level: &Level,
    probe: &Probe,
    rect: ColumnRect,
    per_m2: f64,
    seed: Seed,
) -> impl Iterator<Item = (Face, Point)> {
    let mesh = edited_surface(level, &probe.patch, rect);
    let lattice = &level.terrain.lattice;
    let mut points = Vec::new();
    for &triangle in &mesh.triangles {
        let corners = mesh.corners(triangle);
        let vertices = triangle.map(|index| mesh.vertices[index as usize]);
        let seed = corners
            .iter()
            .flat_map(Vec3::to_array)
            .fold(seed, |seed, part| seed.with(part.to_bits().into()));
        let count =
            f64::from(triangle::cross(corners).length()) / 2.0 * per_m2 + f64::from(seed.unit());
        for point_seed in (0..count as i64).map(|n| seed.with(n)) {
            let DVec3 { x: u, y: v, .. } = random_place(point_seed);
            let weights =
                if u + v > 1.0 { [u + v - 1.0, 1.0 - u, 1.0 - v] } else { [1.0 - u - v, u, v] };
            let mix = |part: [Vec3; 3]| {
                part.iter()
                    .zip(weights)
                    .map(|(part, weight)| part.as_dvec3() * weight)
                    .sum::<DVec3>()
            };
            let local = mix(corners);
            let normal = mix(vertices.map(|vertex| vertex.normal)).normalize_or(DVec3::Y).as_vec3();
            let position = local + level.offset();
            let (cell, across) = cell_at(level, position.xz());
            let is_sheltered = lattice.height(
                probe.patch.signs[rect.nearest(cell + across.round().as_ivec2())].underside,
            ) > local.y;
            let face = match normal.y {
                up if up < -WALL => Face::Ceiling,
                up if up <= WALL => Face::Wall,
                _ if is_sheltered => Face::Floor,
                _ if vertices.iter().all(|vertex| vertex.open) => continue,
                _ => Face::Built,
            };
            let is_grounded = normal.y > WALL;
            let own = mesh.material_of(triangle);
            let found = is_grounded.then(|| probe.under(position.xz(), position.y)).flatten();
            if found.is_some_and(|under| under.is_water && under.height > position.y) {
                continue;
            }
            let material = found.map_or(own, |under| under.material);
            let snow = mix(vertices.map(|vertex| Vec3::splat(vertex.snow))).x as f32;
            let (ground_height, ground_cos) =
                probe.bare(&Crossing { snow, ..Crossing::bare(local, normal, material) }, false);
            let under = Under {
                height: position.y,
                normal,
                snow,
                material,
                is_sheltered: is_sheltered || face == Face::Ceiling,
                is_water: false,
                ground_height,
                ground_cos,
            };
            points.push((face, standing(position, point_seed, under, is_grounded)));
        }
    }
    points.into_iter()
}
