//! The films along trails: packed snow on a ploughed bed, and tracks on any snow.

use super::vertex::lifted;
use crate::base::geometry::{Dressing, MaterialId, Mesh, OnCliff, TriangleBvh, Vertex, triangle};
use crate::base::math::ramp;
use crate::parts::mesh::MeshSource;
use crate::parts::roles::kind::Simplified;
use crate::terrain::patterns::films;
use crate::terrain::snow::plough;
use crate::terrain::snow::trail::{Floor, Stretch};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

/// Metres by which tracks are lifted, and the most that is added so that trails do not fight where they cross.
const LIFT: f32 = 0.012;
const CROSSING: f32 = 0.004;
/// Metres by which packed snow reaches under its banks.
const TUCK: f64 = 0.45;
/// Tracks show in snow between these metres deep.
const SHOWING: [f32; 2] = [0.002, 0.02];
/// A trail marks a floor that is within this many metres of its own.
const NEAR: f64 = 1.5;
/// A mesh with a greater error than this many metres shows no packed snow.
const COARSEST: f64 = 4.0;

pub fn make(surface: &Simplified) -> Mesh {
    let source = surface.source;
    let corners = source.patch.lattice().corners(source.rect);
    let all = source.level.snow.iter().flat_map(|snow| snow.stretches.iter());
    let (roads, tracks): (Vec<&Stretch>, _) =
        all.filter(|own| own.reaches(corners)).partition(|own| own.mark.plough.is_some());
    let mut films = Mesh::default();
    if surface.bound < COARSEST {
        // From afar, it must stand clear of the bed.
        let least = if surface.is_close { 0.0 } else { 0.15 * surface.bound as f32 };
        drape(source, &surface.mesh, &roads, &mut films, |stretch, under| {
            let snow = source.level.snow.as_ref()?;
            let left = stretch.mark.plough.filter(|own| own.left > 0.0)?.left;
            let fallen = plough::fallen(
                snow,
                &source.patch.solid,
                &source.patch.tops,
                under.position.as_dvec3(),
            );
            Some((
                left.min(fallen).max(least).max(CROSSING),
                ramp(0.0, 0.4 * snow.opaque_depth(), fallen - snow.thaw()) * 1.2 - 0.2,
            ))
        });
    }
    if surface.is_close && !tracks.is_empty() {
        let packed = films.clone();
        let floors = surface.floors().skip(usize::from(source.blanket.is_some()));
        for floor in floors.chain([&packed]) {
            drape(source, floor, &tracks, &mut films, |_, under| {
                // The inner edge of a ledge's snow is buried, and only says that it is thin.
                let snow = if under.cliff == OnCliff::Foot { SHOWING[1] } else { under.snow };
                Some((LIFT, 2.0 * ramp(SHOWING[0], SHOWING[1], snow) - 1.0))
            });
        }
    }
    films
}

/// Adds the parts of a `floor` that are under some stretches. `layer` gives the metres by which a point is lifted
/// and the cover there, unless the stretch has no film.
fn drape(
    source: &MeshSource,
    floor: &Mesh,
    stretches: &[&Stretch],
    films: &mut Mesh,
    layer: impl Fn(&Stretch, &Vertex) -> Option<(f32, f32)>,
) {
    if stretches.is_empty() {
        return;
    }
    let bvh = TriangleBvh::new(floor.faces().map(|corners| corners.map(|p| p.with_y(0.0))));
    for stretch in stretches {
        let Some(material) = source.level.material_of(stretch.mark.film) else { continue };
        let reach =
            stretch.mark.half_width + if stretch.mark.plough.is_some() { TUCK } else { 0.0 };
        let corners = stretch
            .ends
            .map(|end| [-reach, reach].map(|by| (end.position.xz() + end.side * by).as_vec2()));
        let [min, max] = [Vec2::min, Vec2::max]
            .map(|pick| corners.as_flattened().iter().copied().fold(corners[0][0], pick));
        let mut under = Vec::new();
        bvh.find(Vec3::new(min.x, -1.0, min.y), Vec3::new(max.x, 1.0, max.y), |number| {
            under.push(floor.triangles[number]);
            false
        });
        under.sort_unstable();
        under
            .retain(|&corners| triangle::cross(floor.corners(corners)).normalize_or_zero().y > 0.3);
        for corners in under {
            let mut outline = corners.map(|at| floor.vertices[at as usize]).to_vec();
            for end in [0, 1] {
                outline = clipped(&outline, |place| stretch.within(place)[end]);
            }
            for sign in [-1.0, 1.0] {
                outline = clipped(&outline, |place| reach - sign * stretch.across(place));
            }
            let lift =
                |under: &Vertex| on_film(source, stretch, material, under, layer(stretch, under)?);
            let Some(outline) = outline.iter().map(lift).collect::<Option<Vec<_>>>() else {
                continue;
            };
            add(films, &outline);
        }
    }
}

/// The vertex over a point of a floor and its place on the pictures, unless the stretch marks another floor.
fn on_film(
    source: &MeshSource,
    stretch: &Stretch,
    material: MaterialId,
    under: &Vertex,
    (lift, cover): (f32, f32),
) -> Option<(Vertex, Vec2)> {
    let p = under.position.as_dvec3();
    let [past, short] = stretch.within(p.xz()).map(|metres| metres.max(0.0));
    let station = stretch.ends[0].towards(&stretch.ends[1], past / (past + short).max(1e-9));
    let own = match stretch.mark.floor {
        Floor::Any => p.y,
        Floor::Ground => source.patch.solid.ground_at(p).height.into(),
        Floor::Own => station.position.y,
    };
    let width = 2.0 * stretch.mark.half_width;
    let lanes = match stretch.mark.film {
        Dressing::Packed => (width / f64::from(films::size(Dressing::Packed).x)).round().max(1.0),
        _ => 1.0,
    };
    let uv = DVec2::new(lanes * (0.5 + stretch.across(p.xz()) / width), station.along).as_vec2();
    let side = station.side.as_vec2();
    let lift = lift + CROSSING * side.x * (side.x + 0.5 * side.y);
    let is_on_floor = (own - NEAR..own + NEAR + f64::from(under.snow)).contains(&p.y);
    is_on_floor.then(|| (lifted(source, under, Vec3::Y * lift, material, cover), uv))
}

/// Adds a convex outline, if any of it shows.
fn add(films: &mut Mesh, outline: &[(Vertex, Vec2)]) {
    if outline.len() < 3 || outline.iter().all(|(vertex, _)| vertex.lip <= Dressing::CUTOFF) {
        return;
    }
    let first = films.vertices.len() as u32;
    films.vertices.extend(outline.iter().map(|own| own.0));
    films.uvs.extend(outline.iter().map(|own| own.1));
    for second in first + 1..films.vertices.len() as u32 - 1 {
        let corners = [first, second, second + 1];
        if triangle::cross(films.corners(corners)).y > 1e-6 {
            films.triangles.push(corners);
        }
    }
}

/// The part of a convex outline where a linear function of the place is positive (Sutherland and Hodgman, 1974).
fn clipped(outline: &[Vertex], inside: impl Fn(DVec2) -> f64) -> Vec<Vertex> {
    let mut left = Vec::new();
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [near, far] = [from, to].map(|end| inside(end.position.xz().as_dvec2()));
        left.extend((near > 0.0).then_some(*from));
        left.extend(
            ((near > 0.0) != (far > 0.0)).then(|| from.towards(to, (near / (near - far)) as f32)),
        );
    }
    left
}
