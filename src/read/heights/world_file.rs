//! World files: the six terms of an affine map from pixels to coordinates, one a line.

use super::metadata::Placement;
use super::text::{excerpt, number};
use anyhow::{Context, Result, bail};
use glam::DVec2;

pub fn parse(text: &str) -> Result<Placement> {
    let term = |(index, word): (usize, &str)| {
        number(word).with_context(|| {
            format!("has `{}` for term {}; put a number there", excerpt(word), index + 1)
        })
    };
    let terms = text.split_whitespace().enumerate().map(term).collect::<Result<Vec<_>>>()?;
    let [dx, y_by_column, x_by_row, dy, x, y] = terms[..] else {
        bail!("has {} numbers, and a world file has six; export it again", terms.len());
    };
    Placement::affine(DVec2::new(x, y), DVec2::new(dx, y_by_column), DVec2::new(x_by_row, dy))
}
