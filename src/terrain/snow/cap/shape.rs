//! From triangles to their snow.

use super::faces::{Face, Faces};
use super::tile::{Cut, Tile};
use super::treads::is_tread;
use super::{CapSettings, depth, exposure, field, nets, patches, samples, trim};
use crate::base::geometry::rays::Bvh;
use crate::base::geometry::{Mesh, Outline};
use crate::base::math::Bounds;
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::iter::repeat_n;

/// The most square units of faces, which bounds time and memory. On more, the unit grows past the depth.
const MAX_AREA: f64 = 30_000.0;
/// The thinnest snow that the field can hold, in units.
const THINNEST: f32 = 0.4;

/// The share of the depth that lies on stairs, and the fewest triangles that are worth spending on it.
const ON_TREADS: f32 = 0.22;
const FEWEST_ON_TREADS: usize = 100;

fn least_unit(triangles: impl Iterator<Item = Face>, settings: &CapSettings) -> f32 {
    let areas = triangles.map(|corners| {
        let [a, b, c] = corners.map(|p| p.as_dvec3());
        let (normal, length) = (b - a).cross(c - a).normalize_and_length();
        if settings.kept_on(normal.as_vec3()) > 0.0 { length / 2.0 } else { 0.0 }
    });
    (areas.sum::<f64>() / MAX_AREA).sqrt() as f32
}

/// The least depth that can be made on these triangles; 0 if none can hold snow.
pub fn thinnest(triangles: impl Iterator<Item = Face>, settings: &CapSettings) -> f32 {
    THINNEST * least_unit(triangles, settings)
}

/// The snow of each part. The treads of stairs get thinner snow, and a share of the triangles.
pub fn caps(faces: &Faces, settings: &CapSettings) -> Vec<Mesh> {
    let whole = Mesh::of_faces(faces.solid());
    let bvh = Bvh::new(&whole);
    let divided = faces.parts.iter().map(|part| {
        part.par_iter().partition(|&&face| is_tread(face, &whole, &bvh, settings.depth))
    });
    let (treads, others): (Vec<Vec<_>>, Vec<Vec<_>>) = divided.unzip();
    let budget = settings.max_triangles / 3;
    if treads.iter().all(Vec::is_empty) || budget < FEWEST_ON_TREADS {
        return even_caps(faces, &whole, settings);
    }
    let under = |rest: &[Vec<Face>]| [faces.cover.clone(), rest.concat()].concat();
    let [cover, over_treads] = [under(&treads), [under(&others), faces.bare.clone()].concat()];
    let thin =
        CapSettings { depth: ON_TREADS * settings.depth, max_triangles: budget, ..*settings };
    let on_treads =
        even_caps(&Faces { parts: treads, bare: Vec::new(), cover: over_treads }, &whole, &thin);
    let spent: usize = on_treads.iter().map(|cap| cap.triangles.len()).sum();
    let thick = CapSettings { max_triangles: settings.max_triangles - spent, ..*settings };
    let mut caps =
        even_caps(&Faces { parts: others, bare: faces.bare.clone(), cover }, &whole, &thick);
    caps.iter_mut().zip(on_treads).for_each(|(cap, thin)| cap.append(&thin));
    caps
}

/// The `faces` are all or some of a `whole` model.
fn even_caps(faces: &Faces, whole: &Mesh, settings: &CapSettings) -> Vec<Mesh> {
    let unit = settings.depth.max(least_unit(faces.solid(), settings));
    let depth = (settings.depth / unit).max(THINNEST);
    let center = Bounds::around(faces.solid().flatten().map(|p| p.as_dvec3())).center().as_vec3();
    let in_units = |p: Vec3| (p - center) / unit;
    let mut model = Mesh::of_faces(faces.solid().map(|face| face.map(in_units)));
    let cover = Mesh::of_faces(faces.cover.iter().map(|face| face.map(in_units)));
    // What is bare counts as one more part.
    let count = faces.parts.len() as u32;
    let parts = (0..).zip(faces.parts.iter().chain([&faces.bare]));
    let mut owners: Vec<u32> = parts.flat_map(|(part, own)| repeat_n(part, own.len())).collect();
    let tile = (settings.is_tile && !owners.is_empty()).then(|| {
        Tile::new(
            &Outline::around(whole.vertices.iter().map(|own| in_units(own.position).xz())),
            model.clone(),
        )
    });
    for (triangle, face) in tile.iter().flat_map(Tile::apron) {
        owners.push(owners[triangle]);
        model.append(&Mesh::of_faces([face]));
    }

    let (mut samples, bvh) =
        rayon::join(|| samples::spread(&model, &owners, settings), || Bvh::new(&model));
    exposure::expose(&mut samples, &bvh, &Bvh::new(&cover), settings.sky);
    samples.iter_mut().filter(|sample| sample.part == count).for_each(|sample| sample.snow = 0.0);
    let is_joining = |p: Vec3| tile.as_ref().is_some_and(|tile| tile.is_in_margin(p));
    patches::draw_back(&mut samples, settings, is_joining);
    let balls = depth::balls(&samples, settings, depth);
    drop(samples);
    let balls_of = |part: u32| {
        &balls[balls.partition_point(|ball| ball.part < part)
            ..balls.partition_point(|ball| ball.part <= part)]
    };
    let of_part = |part: u32| {
        let snow = nets::join(field::map_blocks(balls_of(part), nets::extract));
        let snow = trim::visible(&snow, &model, &bvh, settings);
        match &tile {
            Some(tile) => tile.cut(snow, depth),
            None => Cut { snow, ..Cut::default() },
        }
    };
    let mut cuts: Vec<Cut> = (0..count).into_par_iter().map(of_part).collect();
    let mut walls: usize = cuts.iter().map(|cut| cut.wall.triangles.len()).sum();
    if 2 * walls > settings.max_triangles {
        cuts.iter_mut().for_each(|cut| (cut.pins, cut.wall, walls) = Default::default());
    }
    let caps = trim::simplify(&cuts, settings.max_triangles - walls, settings.is_faceted);
    let finish = |((mut cap, cut), part): ((Mesh, &Cut), u32)| {
        trim::cover_up(&mut cap, balls_of(part), |p| {
            tile.as_ref().is_some_and(|tile| tile.is_on_outline(p))
        });
        cap.append(&cut.wall);
        if settings.is_faceted {
            cap = Mesh::of_faces(cap.cleaned().faces());
        }
        cap.vertices
            .iter_mut()
            .for_each(|vertex| vertex.position = vertex.position * unit + center);
        cap
    };
    caps.into_iter().zip(&cuts).zip(0..).map(finish).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A level square at a height, with sides of twice `half`.
    fn square(half: f32, y: f32) -> Vec<[Vec3; 3]> {
        let [a, b, c, d] = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| Vec3::new(half * x, y, half * z));
        vec![[a, b, c], [a, c, d]]
    }

    #[test]
    fn a_level_top_has_the_depth_within_the_budget_at_any_scale() {
        for scale in [1.0, 1000.0] {
            let faces = Faces { parts: vec![square(scale, 0.0)], ..Faces::default() };
            let snow = caps(&faces, &CapSettings::plain(0.1 * scale)).remove(0);
            let top = snow.bounds().max.as_vec3() / scale;
            assert!((0.09..0.12).contains(&top.y) && (0.95..1.12).contains(&top.x), "{top}");
            assert!(snow.triangles.len() <= 600);
        }
    }

    #[test]
    fn a_board_has_its_snow_at_any_height_and_thickness() {
        for (step, thickness) in
            (0..100).flat_map(|step| [0.002, 0.01, 0.02, 0.05, 0.12].map(|own| (step, own)))
        {
            let height = 0.5 + 0.00137 * step as f32;
            // The foot moves the middle of the bounds, which samples are counted from.
            let table =
                [square(0.2, height), square(0.2, height - thickness), square(0.02, 0.0)].concat();
            let snow =
                caps(&Faces { parts: vec![table], ..Faces::default() }, &CapSettings::plain(0.1))
                    .remove(0);
            let depth = snow.bounds().max.y as f32 - height;
            assert!((0.085..0.12).contains(&depth), "{depth} at {height}, {thickness} thick");
        }
    }

    #[test]
    fn a_roof_keeps_the_snow_off_another_part() {
        let faces = Faces { parts: vec![square(0.3, 0.0), square(1.0, 0.3)], ..Faces::default() };
        let snow = caps(&faces, &CapSettings::plain(0.1));
        assert!(snow[0].triangles.is_empty() && !snow[1].triangles.is_empty());
    }
}
