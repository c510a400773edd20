//! Lowers points until all of their base is on or in the ground beneath the snow.

use super::Spawn;
use super::point::Point;
use super::probe::surfaces_under;
use crate::base::geometry::model::Prop;
use crate::base::math::sin_cos;
use crate::terrain::level::Level;
use glam::{DVec3, Vec3, Vec3Swizzles};
use std::sync::Arc;

/// A model's base is what lies within this share of its height from its lowest point.
const BASE: f32 = 0.05;
/// The places at which a base is measured: around its outline, and then in its middle.
const FEET: usize = 9;

fn feet(base: &[Vec3]) -> [Vec3; FEET] {
    let lowest = base.iter().fold(f32::MAX, |lowest, p| lowest.min(p.y));
    let mut feet: [Vec3; FEET] = std::array::from_fn(|n| {
        let (sin, cos) = sin_cos(45.0 * n as f64);
        let outward = |p: &&Vec3| f64::from(p.x) * sin + f64::from(p.z) * cos;
        base.iter()
            .max_by(|a, b| outward(a).total_cmp(&outward(b)))
            .map_or(Vec3::ZERO, |p| p.with_y(lowest))
    });
    feet[FEET - 1] = feet[..FEET - 1].iter().sum::<Vec3>() / (FEET - 1) as f32;
    feet
}

fn feet_of(prop: &Prop) -> [Vec3; FEET] {
    let mesh = prop.model.pose(None).mesh;
    let bounds = mesh.bounds();
    let highest = bounds.min.y as f32 + BASE * bounds.size().y as f32;
    feet(
        &mesh
            .vertices
            .iter()
            .map(|vertex| vertex.position)
            .filter(|p| p.y <= highest)
            .collect::<Vec<_>>(),
    )
}

pub fn sink(level: &Level, props: &[Arc<Prop>], points: &mut [Point]) {
    let mut sinking: Vec<&mut Point> =
        points.iter_mut().filter(|point| point.sink.is_some()).collect();
    if sinking.is_empty() {
        return;
    }
    let bare = |prop: &Arc<Prop>| feet_of(prop.bare.map_or(prop, |bare| &props[usize::from(bare)]));
    let of_props: Vec<_> = props.iter().map(bare).collect();
    let square = feet(
        &[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, z)| Vec3::new(x, 0.0, z)),
    );
    let foot = |point: &Point, n: usize| -> DVec3 {
        let local = match point.spawn {
            Spawn::Prop { prop, .. } => of_props[usize::from(prop)][n],
            _ => square[n] * point.bounds,
        };
        point.position + (point.rotation * (local * point.scale)).as_dvec3()
    };
    let found = surfaces_under(level, sinking.len() * FEET, |index| {
        let point = &*sinking[index / FEET];
        (
            foot(point, index % FEET).xz(),
            if point.under.is_sheltered { point.position.y } else { f64::INFINITY },
        )
    });
    for (point, unders) in sinking.iter_mut().zip(found.chunks(FEET)) {
        let gaps = unders.iter().enumerate().filter_map(|(n, under)| {
            under.map(|under| foot(point, n).y - (under.height - f64::from(under.snow)))
        });
        if let Some((gap, offset)) = gaps.reduce(f64::max).zip(point.sink) {
            point.position.y += f64::from(offset) - gap;
        }
    }
}
