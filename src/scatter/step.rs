//! A checked step, and what it may read as it runs.

use super::point::Point;
use crate::terrain::level::Level;
use anyhow::{Result, ensure};
use glam::DVec3;
use parking_lot::Mutex;

/// The most points in all layers together.
pub const MAX_POINTS: f64 = 1.2e7;

/// What a running step may read.
pub struct World<'a> {
    pub level: &'a Level,
    /// The points of the layers that have run, by their place in the plan.
    pub layers: &'a [Vec<Point>],
    pub splines: Mutex<Vec<Vec<DVec3>>>,
}

pub type Step = Box<dyn Fn(Vec<Point>, &World) -> Result<Vec<Point>> + Send + Sync>;

/// Runs steps in turn.
pub fn sequence(steps: Vec<Step>) -> Step {
    Box::new(move |points, world| {
        steps.iter().try_fold(points, |points, step| {
            let points = step(points, world)?;
            ensure!(
                points.len() as f64 <= 1.5 * MAX_POINTS,
                "makes over {MAX_POINTS} points; thin it out"
            );
            Ok(points)
        })
    })
}
