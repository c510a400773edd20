//! From triangles to their snow.

use super::treads::is_tread;
use super::{CapSettings, depth, exposure, field, nets, patches, samples, trim};
use crate::base::geometry::Mesh;
use crate::base::geometry::rays::Bvh;
use crate::base::math::Bounds;
use glam::Vec3;
use rayon::prelude::*;
use std::iter::repeat_n;

/// The most square units of faces, which bounds time and memory. On more, the unit grows past the depth.
const MAX_AREA: f64 = 30_000.0;
/// The thinnest snow that the field can hold, in units.
const THINNEST: f32 = 0.4;

/// The share of the depth that lies on stairs, and the fewest triangles that are worth spending on it.
const ON_TREADS: f32 = 0.22;
const FEWEST_ON_TREADS: usize = 100;

fn least_unit<'a>(triangles: impl Iterator<Item = &'a [Vec3; 3]>, settings: &CapSettings) -> f32 {
    let areas = triangles.map(|corners| {
        let [a, b, c] = corners.map(|p| p.as_dvec3());
        let (normal, length) = (b - a).cross(c - a).normalize_and_length();
        if settings.kept_on(normal.as_vec3()) > 0.0 { length / 2.0 } else { 0.0 }
    });
    (areas.sum::<f64>() / MAX_AREA).sqrt() as f32
}

/// The least depth that can be made on these triangles; 0 if none can hold snow.
pub fn thinnest<'a>(triangles: impl Iterator<Item = &'a [Vec3; 3]>, settings: &CapSettings) -> f32 {
    THINNEST * least_unit(triangles, settings)
}

/// The snow on some triangles, under others that `cover` them and get none.
pub fn cap(triangles: Vec<[Vec3; 3]>, cover: &[[Vec3; 3]], settings: &CapSettings) -> Mesh {
    covered_caps(&[triangles], cover, settings).remove(0)
}

/// The snow of each of some `parts`, which shelter one another.
pub fn caps(parts: &[Vec<[Vec3; 3]>], settings: &CapSettings) -> Vec<Mesh> {
    covered_caps(parts, &[], settings)
}

/// The treads of stairs get thinner snow, and a share of the triangles.
fn covered_caps(
    parts: &[Vec<[Vec3; 3]>],
    cover: &[[Vec3; 3]],
    settings: &CapSettings,
) -> Vec<Mesh> {
    let bvh = Bvh::new(&Mesh::of_faces(parts.iter().flatten().copied()));
    let divided = parts
        .iter()
        .map(|part| part.par_iter().partition(|&&face| is_tread(face, &bvh, settings.depth)));
    let (treads, others): (Vec<Vec<_>>, Vec<Vec<_>>) = divided.unzip();
    let budget = settings.max_triangles / 3;
    if treads.iter().all(Vec::is_empty) || budget < FEWEST_ON_TREADS {
        return even_caps(parts, cover, settings);
    }
    let thick = CapSettings { max_triangles: settings.max_triangles - budget, ..*settings };
    let thin =
        CapSettings { depth: ON_TREADS * settings.depth, max_triangles: budget, ..*settings };
    let mut caps = even_caps(&others, &[cover, &treads.concat()].concat(), &thick);
    let on_treads = even_caps(&treads, &[cover, &others.concat()].concat(), &thin);
    caps.iter_mut().zip(on_treads).for_each(|(cap, thin)| cap.append(&thin));
    caps
}

fn even_caps(parts: &[Vec<[Vec3; 3]>], cover: &[[Vec3; 3]], settings: &CapSettings) -> Vec<Mesh> {
    let all = || parts.iter().flatten();
    let unit = settings.depth.max(least_unit(all(), settings));
    let center = Bounds::around(all().flatten().map(|p| p.as_dvec3())).center().as_vec3();
    let in_units = |triangles: &mut dyn Iterator<Item = &[Vec3; 3]>| {
        Mesh::of_faces(triangles.map(|corners| corners.map(|p| (p - center) / unit)))
    };
    let model = in_units(&mut all());
    let owners: Vec<u32> =
        (0..).zip(parts).flat_map(|(part, own)| repeat_n(part, own.len())).collect();

    let (mut samples, bvh) =
        rayon::join(|| samples::spread(&model, &owners, settings), || Bvh::new(&model));
    exposure::expose(&mut samples, &bvh, &Bvh::new(&in_units(&mut cover.iter())), settings.sky);
    patches::draw_back(&mut samples, settings);
    let balls = depth::balls(&samples, settings, (settings.depth / unit).max(THINNEST));
    drop(samples);

    let of_part = |part: u32| {
        let own = &balls[balls.partition_point(|ball| ball.part < part)
            ..balls.partition_point(|ball| ball.part <= part)];
        trim::visible(&nets::join(field::map_blocks(own, nets::extract)), &model, &bvh, settings)
    };
    let full: Vec<Mesh> = (0..parts.len() as u32).into_par_iter().map(of_part).collect();
    let mut caps = trim::simplify(&full, settings.max_triangles);
    for vertex in caps.iter_mut().flat_map(|cap| &mut cap.vertices) {
        vertex.position = vertex.position * unit + center;
    }
    caps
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
            let snow = cap(square(scale, 0.0), &[], &CapSettings::plain(0.1 * scale));
            let top = snow.bounds().max.as_vec3() / scale;
            assert!((0.09..0.12).contains(&top.y) && (0.95..1.12).contains(&top.x), "{top}");
            assert!(snow.triangles.len() <= 600);
        }
    }

    #[test]
    fn a_roof_keeps_the_snow_off_another_part() {
        let snow = caps(&[square(0.3, 0.0), square(1.0, 0.3)], &CapSettings::plain(0.1));
        assert!(snow[0].triangles.is_empty() && !snow[1].triangles.is_empty());
    }
}
