//! Dresses a level with points, by rules.

mod placed;

pub use placed::{Attribute, Instance, Kind, PlacedLayer, Prop, Scattered, Spawn};

use crate::level::Level;
use anyhow::Result;

/// Every layer's steps, checked.
pub struct Plan;

impl Plan {
    pub fn run(&self, _level: &Level) -> Result<Scattered> {
        Ok(Scattered::default())
    }
}
