//! What a structure hides from the tops of the columns around it.

use super::Grid;
use std::sync::Arc;

/// Shares, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure {
    pub snow: f32,
    pub sky: f32,
}

impl Exposure {
    pub const OPEN: Self = Self { snow: 1.0, sky: 1.0 };
}

pub type Shelter = Arc<Grid<Exposure>>;
