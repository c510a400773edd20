//! Traces pixels that blend nothing: each shows one surface or none. No ray is random, so nothing flickers.

use super::scene::{Surface, TracedScene};
use super::{Pixel, Shot, pixel};
use crate::base::geometry::MaterialKind;
use crate::base::geometry::rays::Hit;
use glam::{Vec2, Vec3};

/// The light that every surface has, what the sky adds on top and takes away beneath, and what the sun adds.
/// Under the default sun, the three faces of a cube then fall in three of four bands.
const AMBIENT: f32 = 0.3;
const SKY: f32 = 0.15;
const SUN: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Crisp {
    /// Its colour is unlit. Its alpha is 1 if most of it is covered, and otherwise 0.
    pub pixel: Pixel,
    /// From 0 to 1.
    pub light: f32,
    /// In scene space.
    pub position: Vec3,
}

/// Traces the pixels of an orthographic shot. One that no ray finds anything in is `None`.
pub fn crisp<'a>(
    scene: &'a TracedScene,
    shot: &'a Shot,
) -> impl Fn(usize, usize) -> Option<Crisp> + Sync + 'a {
    let Shot { camera, lights, supersample } = shot;
    let (offsets, count) = (pixel::ray_offsets(shot), supersample * supersample);
    let way = &camera.direction;
    let seen = move |hit: Option<Hit>| {
        let first = scene.surface(&hit?, way.unit);
        let mut layers = std::iter::once(first).chain(scene.layers(scene.behind(&first), way));
        layers.find(|own| own.opacity >= 0.5).filter(|own| own.kind != MaterialKind::Absorbing)
    };
    move |x, y| {
        let corner = camera.ray_origin(Vec2::new(x as f32, y as f32), scene.camera_distance());
        let hits = offsets
            .iter()
            .flat_map(|bundle| scene.hits(bundle.map(|offset| (offset + corner, way))));
        let surfaces: Vec<_> = hits.take(count).filter_map(seen).collect();
        // It shows the surface that is most like the others, and never a mean of them.
        let oddness = |own: &Surface| {
            let gap = |other: &Surface| {
                own.albedo.distance(other.albedo) + 0.1 * own.normal.distance(other.normal)
            };
            surfaces.iter().map(gap).sum::<f32>()
        };
        let ranked = surfaces.iter().map(|own| (oddness(own), own));
        let mut surface = *ranked.min_by(|a, b| a.0.total_cmp(&b.0))?.1;
        // The pixel's centre breaks a tie, so two tiles never both have it.
        let is_centre_covered =
            || seen(scene.hit(corner + camera.offset(Vec2::splat(0.5)), way)).is_some();
        let is_covered =
            2 * surfaces.len() > count || (2 * surfaces.len() == count && is_centre_covered());
        scene.add_tiling(&mut surface, way.unit, camera.pixel_metres);
        let Surface { albedo, emission, normal, origin, mask, is_unlit, .. } = surface;
        let sun =
            normal.dot(lights.toward_sun).max(0.0) * lights.reaching(scene, &surface, 0).round();
        let glows = emission.element_sum() > albedo.element_sum();
        Some(Crisp {
            pixel: Pixel {
                color: albedo + emission,
                normal: camera.orientation.to_camera(normal),
                alpha: f32::from(is_covered),
                depth: (origin - corner).dot(way.unit),
                emission: if is_unlit { Vec3::ZERO } else { emission },
                mask: mask.round(),
            },
            light: if glows || lights.is_flat { 1.0 } else { AMBIENT + SKY * normal.y + SUN * sun },
            position: origin,
        })
    }
}
