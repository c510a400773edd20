//! Spends the triangles where they show.

use super::CapSettings;
use super::depth::Ball;
use super::tile::Cut;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, Vertex, components, triangle};
use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_VERTEX_LOCK, SimplifyTarget, VertexData,
    simplify_with_attributes,
};
use rayon::prelude::*;

/// A piece of snow with less surface than this, in square units, is a crumb.
const CRUMB: f32 = 4.0;
/// The underside of snow lies within this many units behind its face, and along it to this cosine.
const BEHIND: f32 = 0.7;
const ALONG: f32 = 0.65;
/// An error of this many units does not show, so no triangle is spent on it. Facets are meant to show.
const UNSEEN: f32 = 0.05;
const FACET: f32 = 0.3;
/// One of this many hardly shows, and gets only a third of the budget.
const SLIGHT: f32 = 0.12;
/// Units of error for each unit by which a normal changes.
const NORMAL_WEIGHT: f32 = 0.12;
/// Simplified snow is kept so many units over the faces that it lies on.
const LEAST_COVER: f32 = 0.18;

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
pub fn simplify(cuts: &[Cut], most: usize, is_faceted: bool) -> Vec<Mesh> {
    let caps: Vec<_> = cuts.iter().map(|cut| &cut.snow).collect();
    let mut whole = Mesh::default();
    let mut ends = Vec::new();
    let mut locks = Vec::new();
    for Cut { snow, pins, .. } in cuts {
        let first = whole.vertices.len();
        whole.append(snow);
        ends.push(whole.vertices.len() as u32);
        locks.resize(whole.vertices.len(), 0);
        pins.iter().for_each(|&pin| locks[first + pin as usize] = SIMPLIFY_VERTEX_LOCK);
    }
    let floats = |of: fn(&Vertex) -> Vec3| -> Vec<f32> {
        whole.vertices.iter().flat_map(|vertex| of(vertex).to_array()).collect()
    };
    let positions = floats(|vertex| vertex.position);
    let normals = floats(|vertex| vertex.normal);
    let stride = size_of::<Vec3>();
    let vertices = VertexData { positions: &positions, count: whole.vertices.len(), stride };
    let (error, weight) = if is_faceted { (FACET, 0.0) } else { (UNSEEN, NORMAL_WEIGHT) };
    let shading = Attributes { data: &normals, stride, weights: &[weight; 3], count: 3 };
    let simplified = |triangles: &[[u32; 3]], target: usize, error: f32| {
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
        let (count, _) =
            simplify_with_attributes(&mut kept, all, &vertices, &shading, Some(&locks), &target);
        kept[..count].as_chunks().0.to_vec()
    };
    let steps = [(0, error), (most / 3, SLIGHT), (most, f32::MAX)];
    let mut triangles = steps
        .into_iter()
        .fold(whole.triangles.clone(), |own, (target, error)| simplified(&own, target, error));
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
    caps.iter().zip(by_cap).map(|(cap, triangles)| cap.select(triangles)).collect()
}

/// Flat triangles cut inside a round surface. This pushes out those that the model would show through.
pub fn cover_up<'a>(cap: &mut Mesh, balls: &'a [Ball], is_fixed: impl Fn(Vec3) -> bool) {
    let bvh = Bvh::new(cap);
    let shortfall = |(ball, way): (&Ball, Vec3)| {
        let hit = bvh.nearest(ball.position + way, &RayDirection::new(-way.normalize()))?;
        let corners = cap.triangles[hit.triangle as usize];
        let facing = triangle::cross(cap.corners(corners)).normalize_or_zero();
        (hit.distance < BEHIND && facing.dot(way.normalize()) > 0.3)
            .then_some((corners, hit.distance))
    };
    // A spike ends well over its last sample.
    let ways =
        |ball: &'a Ball| [(ball, ball.normal * LEAST_COVER), (ball, Vec3::Y * 2.0 * LEAST_COVER)];
    let whole = balls.par_iter().filter(|ball| ball.is_whole);
    let shortfalls: Vec<_> = whole.flat_map_iter(ways).filter_map(shortfall).collect();
    let mut pushes = vec![0f32; cap.vertices.len()];
    for (corners, distance) in shortfalls {
        corners.iter().for_each(|&at| pushes[at as usize] = pushes[at as usize].max(distance));
    }
    for (vertex, push) in
        cap.vertices.iter_mut().zip(pushes).filter(|(own, _)| !is_fixed(own.position))
    {
        vertex.position += vertex.normal * push;
    }
}
