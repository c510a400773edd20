//! A checked step, and what it may read as it runs.

use super::attributes::Attributes;
use super::point::Point;
use crate::base::memo::Keyed;
use crate::terrain::level::Level;
use anyhow::{Result, ensure};
use glam::DVec3;
use parking_lot::Mutex;
use std::fmt;
use std::sync::Arc;

/// The most points in all layers together.
pub const MAX_POINTS: f64 = 1.2e7;

/// A layer that has run, as others read it.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Finished {
    pub points: Arc<[Point]>,
    pub attributes: Attributes,
}

/// What a running step may read, and what it may add to besides points.
pub struct World<'a> {
    pub level: &'a Keyed<Level>,
    /// By their place in the plan.
    pub layers: &'a [Finished],
    pub attributes: Mutex<Attributes>,
    pub splines: Mutex<Vec<Vec<DVec3>>>,
    pub printed: Mutex<Vec<String>>,
}

/// A step's error that has its own file and place. Any other carries on from the name of its layer.
#[derive(Debug)]
pub struct Located(pub String);

impl fmt::Display for Located {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Located {}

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
