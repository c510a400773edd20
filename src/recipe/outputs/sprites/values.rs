//! Kinds of value that several of the sprite keys take.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Integer, Number};
use anyhow::Result;

/// Up to the longest side of a texture that graphics cards commonly take.
pub type Pixels<const MIN: u64> = Integer<MIN, 16_384>;

pub fn above_horizon(angle: Option<Number>, at: &Cursor) -> Result<Option<f64>> {
    match angle.map(|angle| angle.0) {
        Some(degrees) if degrees.abs() > 90.0 => {
            Err(at.error(format_args!("must be from -90 to 90, but is {degrees}")))
        }
        degrees => Ok(degrees),
    }
}
