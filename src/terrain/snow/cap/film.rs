//! Snow on cards: a copy of each, just over it, which its own alpha cuts out.
//!
//! The film's picture is clear where the card's is, and elsewhere has an alpha from a half to 1 in blotches. So does
//! each vertex, by how much snow it gets. The film shows where their product is a half or more.

use super::CapSettings;
use super::cards::Card;
use super::exposure::Fall;
use super::faces::Faces;
use crate::base::geometry::model::{AlphaMode, PbrMaterial, Texture};
use crate::base::geometry::rays::Bvh;
use crate::base::geometry::{Dressing, Material, Mesh, Vertex, triangle};
use crate::base::math::{Seed, lerp, noise};
use crate::base::raster::Picture;
use glam::{Affine2, Vec3};
use rayon::prelude::*;

/// How far it lies over its card, as a share of the snow's depth.
const LIFT: f32 = 0.1;
/// The share of their snow that cards keep under other cards, which are mostly gaps.
const UNDER_CARDS: f32 = 0.45;
/// Blotches across the picture.
const BLOTCHES: f64 = 14.0;

/// The film of each card. A vertex's `lip` is its alpha.
pub fn films(cards: &[Card], faces: &Faces, settings: &CapSettings) -> Vec<Mesh> {
    if cards.is_empty() {
        return Vec::new();
    }
    let polygons = cards
        .iter()
        .flat_map(|card| card.fan().map(|fan| fan.map(|at| card.face * card.polygon[at as usize])));
    let [solid, leaves] =
        [Mesh::of_faces(faces.solid()), Mesh::of_faces(polygons)].map(|mesh| Bvh::new(&mesh));
    let fall = Fall::new(settings.sky);
    let film = |card: &Card| {
        let front =
            triangle::cross([0, 1, 2].map(|corner| card.face.col(corner))).normalize_or_zero();
        let rise = front.dot(settings.sky);
        let normal = front * rise.signum();
        let most = settings.cover * settings.kept_on(normal) * lerp(0.3, 1.0, rise * rise);
        let vertex = |&weights: &Vec3| {
            let position = card.face * weights + normal * (LIFT * settings.depth);
            let [open, unshaded] =
                [&solid, &leaves].map(|bvh| fall.reaching(position, normal, &[bvh]));
            Vertex {
                lip: 0.5 + 0.5 * most * open * lerp(UNDER_CARDS, 1.0, unshaded),
                ..Vertex::plain(position, normal)
            }
        };
        let uv = |weights: &Vec3| (0..3).map(|corner| card.uvs[corner] * weights[corner]).sum();
        let film = Mesh {
            vertices: card.polygon.iter().map(vertex).collect(),
            triangles: Vec::new(),
            uvs: card.polygon.iter().map(uv).collect(),
        };
        let shows = |fan: &[u32; 3]| fan.iter().any(|&at| film.vertices[at as usize].lip > 0.55);
        film.select(
            card.fan()
                .filter(shows)
                .map(|[a, b, c]| if rise < 0.0 { [a, c, b] } else { [a, b, c] }),
        )
    };
    cards.par_iter().map(film).collect()
}

/// The material of the film on cards of another.
pub fn material(card: &PbrMaterial, snow: &Material, seed: Seed) -> PbrMaterial {
    let cutoff = if let AlphaMode::Mask(cutoff) = card.alpha_mode { cutoff } else { 0.5 };
    let texture = card.texture.as_ref().map(|own| {
        let Picture { width, height, .. } = *own.picture;
        let texel = |x: usize, y: usize| {
            let blotch = |scale: f64| {
                noise::planar(
                    seed,
                    scale * x as f64 / width as f64,
                    scale * y as f64 / height as f64,
                )
            };
            let is_opaque = f32::from(own.picture[(x, y)][3]) / 255.0 * card.alpha >= cutoff;
            // Steps of eight keep its file small.
            let alpha = (188.0 + 64.0 * blotch(BLOTCHES) + 32.0 * blotch(3.1 * BLOTCHES)).max(128.0)
                as u8
                | 7;
            [255, 255, 255, if is_opaque { alpha } else { 0 }]
        };
        Texture {
            picture: Picture::from_fn_parallel(width, height, texel).into(),
            transform: Affine2::IDENTITY,
            ..own.clone()
        }
    });
    let film = Material { name: format!("{}_film", snow.name), ..snow.clone() };
    PbrMaterial {
        texture,
        alpha_mode: AlphaMode::Mask(Dressing::CUTOFF),
        ..PbrMaterial::plain(film)
    }
}
