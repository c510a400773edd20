//! Spends the triangles where they show.

use super::CapSettings;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, Vertex, components, triangle};
use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SimplifyTarget, VertexData, simplify_with_attributes,
};
use rayon::prelude::*;

/// A piece of snow with less surface than this, in square units, is a crumb.
const CRUMB: f32 = 4.0;
/// The underside of snow lies within this many units behind its face, and along it to this cosine.
const BEHIND: f32 = 0.7;
const ALONG: f32 = 0.8;
/// An error of this many units does not show, so no triangle is spent on it.
const UNSEEN: f32 = 0.04;
/// Units of error for each unit by which a normal changes.
const NORMAL_WEIGHT: f32 = 0.12;

/// Simplified snow swells by this share of its error, up to so many units.
const SWELLING: f32 = 0.4;
const MOST_SWELLING: f32 = 0.15;

/// The area of the piece that each triangle belongs to.
fn piece_areas(mesh: &Mesh, triangles: &[[u32; 3]]) -> Vec<f32> {
    let pieces = components(mesh.vertices.len(), triangles.iter().copied());
    let mut areas = vec![0.0; pieces.len()];
    for &triangle in triangles {
        areas[pieces[triangle[0] as usize] as usize] +=
            triangle::cross(mesh.corners(triangle)).length() / 2.0;
    }
    triangles.iter().map(|triangle| areas[pieces[triangle[0] as usize] as usize]).collect()
}

/// Drops the crumbs, and the underside of the snow where that is behind the faces that it lies on.
pub fn visible(snow: &Mesh, model: &Mesh, bvh: &Bvh, settings: &CapSettings) -> Mesh {
    let is_hidden = |&Vertex { position, normal, .. }: &Vertex| {
        normal.dot(settings.sky) < 0.0
            && bvh.nearest(position, &RayDirection::new(-normal)).is_some_and(|hit| {
                let face =
                    model.vertices[model.triangles[hit.triangle as usize][0] as usize].normal;
                let skyward = face * face.dot(settings.sky).signum();
                hit.distance < BEHIND
                    && skyward.dot(normal) < -ALONG
                    && settings.kept_on(face) > 0.0
            })
    };
    let hidden: Vec<bool> = snow.vertices.par_iter().map(is_hidden).collect();
    let triangles = snow.triangles.iter().zip(piece_areas(snow, &snow.triangles));
    let shown = triangles.filter(|&(triangle, area)| {
        area >= CRUMB && !triangle.iter().all(|&index| hidden[index as usize])
    });
    snow.select(shown.map(|(&triangle, _)| triangle))
}

/// Simplifies all the caps to one error, the least at which they have `most` triangles between them.
pub fn simplify(caps: &[Mesh], most: usize) -> Vec<Mesh> {
    let mut whole = Mesh::default();
    let mut ends = Vec::new();
    for cap in caps {
        whole.append(cap);
        ends.push(whole.vertices.len() as u32);
    }
    let floats = |of: fn(&Vertex) -> Vec3| -> Vec<f32> {
        whole.vertices.iter().flat_map(|vertex| of(vertex).to_array()).collect()
    };
    let positions = floats(|vertex| vertex.position);
    let normals = floats(|vertex| vertex.normal);
    let stride = size_of::<Vec3>();
    let vertices = VertexData { positions: &positions, count: whole.vertices.len(), stride };
    let shading = Attributes { data: &normals, stride, weights: &[NORMAL_WEIGHT; 3], count: 3 };
    let mut reached = 0.0;
    let mut simplified = |triangles: &[[u32; 3]], target: usize, error: f32| {
        if triangles.len() <= target {
            return triangles.to_vec();
        }
        let target = SimplifyTarget {
            target_index_count: 3 * target,
            target_error: error,
            options: SIMPLIFY_ERROR_ABSOLUTE,
        };
        let all = triangles.as_flattened();
        let mut kept = vec![0; all.len()];
        let (count, error) =
            simplify_with_attributes(&mut kept, all, &vertices, &shading, None, &target);
        reached = error;
        kept[..count].as_chunks().0.to_vec()
    };
    let mut triangles = simplified(&whole.triangles, 0, UNSEEN);
    if triangles.len() > most {
        triangles = simplified(&whole.triangles, most, f32::MAX);
    }
    // Each piece needs a few triangles, so too many pieces lose the smallest.
    let areas = piece_areas(&whole, &triangles);
    if triangles.len() > most {
        let mut sorted = areas.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let mut areas = areas.iter();
        triangles.retain(|_| areas.next().is_some_and(|&area| area > sorted[most]));
    }
    let mut by_cap = vec![Vec::new(); caps.len()];
    for triangle in triangles {
        let cap = ends.partition_point(|&end| end <= triangle[0]);
        by_cap[cap].push(triangle.map(|index| index + caps[cap].vertices.len() as u32 - ends[cap]));
    }
    let mut caps: Vec<Mesh> =
        caps.iter().zip(by_cap).map(|(cap, triangles)| cap.select(triangles)).collect();
    // Flat triangles cut inside a round surface, where the model's corners would show through.
    let swelling = (SWELLING * reached).min(MOST_SWELLING);
    for vertex in caps.iter_mut().flat_map(|cap| &mut cap.vertices) {
        vertex.position += vertex.normal * swelling;
    }
    caps
}
