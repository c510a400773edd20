//! The shore of open water: a cornice of snow that hangs over it, and a rim of ice under that.
//!
//! ```text
//!   ~~~~~~~~~~~~~~-.
//!   ####\           )  cornice
//!   ######\   ____.'
//!   ########\/==========  rim  ~ ~ ~ ~ ~
//! ```

use super::site::WaterSite;
use crate::base::geometry::{Dressing, MaterialId, Mesh, Vertex, triangle};
use crate::base::math::{noise, ramp};
use crate::parts::mesh::Palette;
use crate::terrain::field::{Clearance, ColumnRect, shoreline};
use crate::terrain::patterns::films;
use crate::terrain::snow::depth_on;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// The cornice's section, from its crest round to its foot: how far out each point is as a share of the overhang,
/// how high as a share of the height, and the Y of its normal.
const SECTION: [[f32; 3]; 5] =
    [[-0.5, 1.0, 1.0], [0.55, 0.92, 0.85], [1.0, 0.6, 0.1], [0.75, 0.3, -0.6], [0.0, -0.05, -0.5]];
/// Metres: the highest that it is, the lowest that is worth making, and about how far apart its sections are.
const HIGHEST: f32 = 0.75;
const LOWEST: f32 = 0.05;
const STEP: f64 = 1.0;
/// The mean width of the rim on a lake and on a river, and its height over the water, in metres.
const RIM: [f32; 2] = [3.5, 1.7];
const LIFT: f32 = 0.02;

/// A point of the shoreline.
#[derive(Clone, Copy)]
struct Station {
    position: Vec3,
    /// Towards the water.
    outward: Vec2,
}

/// The cornice, and the films of the rim.
pub fn make(site: &WaterSite) -> [Mesh; 2] {
    let [mut cornice, mut rim] = <[Mesh; 2]>::default();
    let Some(ice) = site.level.material_of(Dressing::Rim) else { return [cornice, rim] };
    let snow = site.level.material_of(Dressing::Drift).filter(|_| site.water().snow > 0.0);
    let palette = Palette::new(site.level);
    for [from, to] in stretches(site) {
        let pieces =
            (f64::from(from.position.distance(to.position)) / STEP).round().clamp(1.0, 4.0) as u8;
        let station = |piece: u8| {
            // The ends must be exact, as neighbours share them.
            let t = f32::from(piece) / f32::from(pieces);
            let outward = (from.outward * (1.0 - t) + to.outward * t).normalize_or_zero();
            Station { position: from.position * (1.0 - t) + to.position * t, outward }
        };
        for ends in (0..pieces).map(|piece| [station(piece), station(piece + 1)]) {
            if let [Some(a), Some(b)] = ends.map(|own| section(site, &palette, own)) {
                sweep(&mut cornice, [&a, &b], |_| true);
            }
            let layers = [
                Some((ice, 1.0, LIFT)),
                snow.map(|snow| (snow, 0.15 + 0.85 * site.water().snow, 2.0 * LIFT)),
            ];
            for (material, share, lift) in layers.into_iter().flatten() {
                let [a, b] = ends.map(|own| shelf(site, own, material, share, lift));
                sweep(&mut rim, [&a, &b], |facing| {
                    facing.y > 0.0 && a[0].lip.max(b[0].lip) > Dressing::CUTOFF
                });
            }
        }
    }
    site.unwrap(&mut rim);
    [cornice.cleaned(), rim]
}

/// The shoreline through each cell of the chunk, with the water to the right on the map.
fn stretches(site: &WaterSite) -> Vec<[Station; 2]> {
    let cells = ColumnRect { max: site.rect.max - 1, ..site.rect };
    let mut all = Vec::new();
    for cell in cells.grown(1).columns().filter(|&cell| site.covers(cell)) {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| cell + step);
        let is_wet = |corner: usize| site.columns[corners[corner % 4]].is_wet;
        // Each run of dry corners is cut off, so water that meets at a corner is joined.
        for last_wet in (0..4).filter(|&corner| is_wet(corner) && !is_wet(corner + 1)) {
            let next_wet = (last_wet + 2..).find(|&corner| is_wet(corner)).unwrap_or(last_wet);
            let edges = [[last_wet, last_wet + 1], [next_wet, next_wet - 1]];
            all.push((cell, edges.map(|ends| ends.map(|corner| corners[corner % 4]))));
        }
    }
    let place = |edge: [IVec2; 2]| shoreline(site.columns, edge) * site.lattice().spacing;
    let mut outwards = BTreeMap::<_, DVec2>::new();
    for (_, edges) in &all {
        for edge in edges {
            *outwards.entry(edge.map(<[i32; 2]>::from)).or_default() +=
                (place(edges[1]) - place(edges[0])).perp();
        }
    }
    let station = |edge: [IVec2; 2]| {
        let at = place(edge).as_vec2();
        let surface = site.water().surface_at(place(edge)).unwrap_or(site.columns[edge[0]].surface);
        Station {
            position: Vec3::new(at.x, surface, at.y),
            outward: outwards[&edge.map(<[i32; 2]>::from)].as_vec2().normalize_or_zero(),
        }
    };
    all.iter()
        .filter(|(cell, _)| cells.contains(*cell))
        .map(|(_, edges)| edges.map(station))
        .collect()
}

/// A factor of about 1, which changes along the shore over so many metres.
fn lumps(site: &WaterSite, p: Vec3, width: f64) -> f32 {
    1.0 + 0.6 * noise::slanted(site.level.seed, p.xz().as_dvec2() / width)
}

/// The point so many metres out from a station, and up. It stays on the level.
fn offset(site: &WaterSite, Station { position, outward }: Station, out: f32, up: f32) -> Vec3 {
    let [min, max] = site.lattice().corners(site.lattice().rect).map(|corner| corner.as_vec2());
    let place = (position.xz() + outward * out).clamp(min, max);
    Vec3::new(place.x, position.y + up, place.y)
}

/// The cornice's vertices at a station, from a root in the bank. `None` where that bank has too little snow.
fn section(site: &WaterSite, palette: &Palette, station: Station) -> Option<Vec<Vertex>> {
    let cell = site.lattice().cell as f32;
    let root = offset(site, station, -0.6 - 0.5 * cell.min(4.0), 0.0);
    let place = root.xz().as_dvec2();
    let root = root.with_y(site.ground.height_at(place) - 0.05);
    let slope = site.ground.slope_over(place, cell.into());
    let depth = depth_on(
        site.level.snow.as_ref()?,
        &site.level.terrain,
        root.as_dvec3(),
        slope,
        MaterialId::GROUND,
    );
    let height =
        depth.min(HIGHEST) * ramp(0.0, 0.5 * Clearance::REACH, site.ground.clearance_at(place));
    let overhang = 0.9 * height * lumps(site, station.position, 1.9);
    let height = height * lumps(site, station.position, 3.7);
    let vertex = |position: Vec3, up: f32| {
        let across = station.outward * (1.0 - up * up).sqrt();
        let plain =
            Vertex::plain(position, Vec3::new(across.x, up, across.y).normalize_or(Vec3::Y));
        Vertex {
            snow: height,
            light: 0.8 + 0.2 * ramp(-0.6, 0.5, up),
            ..palette.coated(plain, MaterialId::SNOW)
        }
    };
    let rounded = SECTION
        .map(|[out, high, up]| vertex(offset(site, station, out * overhang, high * height), up));
    (height > LOWEST).then(|| [vertex(root, 1.0)].into_iter().chain(rounded).collect())
}

/// A film's vertices at a station. It reaches over some share of the rim's width, and breaks up towards its edge.
fn shelf(
    site: &WaterSite,
    station: Station,
    material: MaterialId,
    share: f32,
    lift: f32,
) -> [Vertex; 2] {
    let width =
        RIM[usize::from(site.water().level.is_none())] * share * lumps(site, station.position, 6.1);
    let winter = site.winter(station.position);
    [(-0.3, 1.0), (width, -0.1)].map(|(out, cover)| {
        let p = offset(site, station, out, lift);
        let p = p.with_y(
            site.water().surface_at(p.xz().as_dvec2()).map_or(p.y, |surface| surface + lift),
        );
        Vertex {
            lip: films::alpha(cover * winter),
            snow: lift,
            ..site.vertex(p, Vec3::Y, material)
        }
    })
}

/// Joins two sections, with those triangles whose facing `is_wanted`.
fn sweep(mesh: &mut Mesh, sections: [&[Vertex]; 2], is_wanted: impl Fn(Vec3) -> bool) {
    let [from, to] =
        sections.map(|section| section.iter().map(|&own| mesh.push(own)).collect::<Vec<_>>());
    for row in 1..from.len() {
        for corners in [[from[row - 1], from[row], to[row]], [from[row - 1], to[row], to[row - 1]]]
        {
            let facing = triangle::cross(mesh.corners(corners));
            mesh.triangles.extend((facing.length() > 1e-6 && is_wanted(facing)).then_some(corners));
        }
    }
}
