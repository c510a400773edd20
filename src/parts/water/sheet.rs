//! The surface itself. It has every column near its edge, and fewer towards its middle.

use super::site::WaterSite;
use crate::base::geometry::{Dressing, Mesh, Vertex, triangle};
use crate::base::math::{lerp, noise, ramp, smoothstep};
use crate::terrain::field::{ColumnRect, Grid, upward};
use glam::{IVec2, Vec2, Vec3};
use spade::{DelaunayTriangulation, Point2, Triangulation};

/// The cells from the shore beyond which its vertices are sparsest, and the cells between them there.
pub const REACH: i32 = 8;
/// Its alpha at the shoreline, and the metres of depth from which the bed is hidden.
const SHALLOWS: f32 = 0.3;
const OPAQUE: f32 = 1.1;
/// Ice keeps this share of its colour over so many metres of water.
const DEEP: (f32, f32) = (0.62, 5.0);
/// The metres across the darker tracts of ice, which hide the repeat of its pictures.
const TRACT: f64 = 29.0;

pub fn make(site: &WaterSite) -> Mesh {
    let dressing = Dressing::of_water(site.water().is_frozen);
    let Some(material) = site.level.material_of(dressing) else { return Mesh::default() };
    let covered = Grid::from_fn(site.rect.grown(1), |cell| site.covers(cell));
    let kept: Vec<_> = site
        .rect
        .columns()
        .filter(|&at| {
            let count =
                ColumnRect { min: at - 1, max: at }.columns().filter(|&cell| covered[cell]).count();
            count > 0 && (count < 4 || is_needed(site, at))
        })
        .collect();
    let points = kept.iter().map(|at| Point2::new(f64::from(at.x), f64::from(at.y))).collect();
    let Ok(plane) = DelaunayTriangulation::<Point2<f64>>::bulk_load_stable(points) else {
        return Mesh::default();
    };
    let vertex = |&at: &IVec2| {
        let place = site.lattice().place(at);
        let own = site.columns[at];
        // Where a coarse lattice or an earthwork has left a bank too low, it bends down to that.
        let height = own.surface - if own.is_wet { 0.0 } else { own.depth.clamp(0.0, 1e2) };
        let plain = site.vertex(
            Vec3::new(place.x as f32, height, place.y as f32),
            upward(slope(site, at)),
            material,
        );
        let tract = noise::planar(
            site.level.seed,
            (0.6 * place.x + 0.8 * place.y) / TRACT,
            (0.8 * place.x - 0.6 * place.y) / TRACT,
        );
        let shade = lerp(1.0, DEEP.0 + 0.25 * tract, smoothstep(0.0, DEEP.1, own.depth).sqrt());
        Vertex {
            color: plain.color * shade,
            lip: lerp(SHALLOWS, 1.0, ramp(0.0, OPAQUE, own.depth).sqrt()),
            ..plain
        }
    };
    let mut mesh = Mesh::new(kept.iter().map(vertex).collect(), Vec::new());
    for face in plane.inner_faces() {
        // From X towards Z is clockwise from above.
        let [a, c, b] = face.vertices().map(|own| own.fix().index());
        let corners = [a, b, c].map(|index| index as u32);
        if covered[(kept[a] + kept[b] + kept[c]).div_euclid(IVec2::splat(3))]
            && triangle::cross(mesh.corners(corners)).y > 0.0
        {
            mesh.triangles.push(corners);
        }
    }
    site.unwrap(&mut mesh);
    mesh
}

/// Whether a column that has the sheet all round it is a vertex. Chunks that share it agree.
fn is_needed(site: &WaterSite, at: IVec2) -> bool {
    let cells = (-site.columns[at].shore).max(1.0) as u32;
    let step = if site.water().level.is_some() { 1 << cells.ilog2() } else { 1 };
    let is_corner = (at.cmpeq(site.rect.min) | at.cmpeq(site.rect.max)).all();
    is_corner || at.rem_euclid(IVec2::splat(step)) == IVec2::ZERO
}

/// The surface's rise over run at a column.
fn slope(site: &WaterSite, at: IVec2) -> Vec2 {
    if site.water().level.is_some() {
        return Vec2::ZERO;
    }
    let own = site.columns[at].surface;
    let height = |to: IVec2| {
        Some(site.columns[site.columns.rect.nearest(to)].surface)
            .filter(|y| !y.is_nan())
            .unwrap_or(own)
    };
    Vec2::from(IVec2::AXES.map(|step| height(at + step) - height(at - step)))
        / (2.0 * site.lattice().spacing.as_vec2())
}
