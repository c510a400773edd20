//! What a structure hides from the tops of the columns around it.

use super::Grid;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Exposure {
    /// Shares, from 0 to 1.
    pub snow: f32,
    pub sky: f32,
    /// The height of the structure in the column's cell; minus infinity if it is not there.
    pub top: f32,
    /// The height of its lowest point in that cell; infinity if it is not there.
    pub underside: f32,
}

impl Exposure {
    pub const OPEN: Self =
        Self { snow: 1.0, sky: 1.0, top: f32::NEG_INFINITY, underside: f32::INFINITY };
}

pub type Shelter = Arc<Grid<Exposure>>;
