//! Whether neighbouring tiles share their edges.

use crate::base::raster::Raster;
use bytemuck::NoUninit;

/// Stands for the outermost lines on one side of a tile.
#[derive(Clone, Copy)]
pub struct Edge {
    hash: blake3::Hash,
    /// Whether the picture changes towards it. Flat ground agrees across a seam, shared or not.
    tells: bool,
}

/// For X and then Y: the near side and the far one.
pub type Edges = [[Edge; 2]; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seam {
    Shared,
    Flat,
    Differs,
}

/// Each is so many `lines` deep.
pub fn edges<T: NoUninit>(tile: &Raster<T>, lines: usize) -> Edges {
    [0, 1].map(|axis| {
        let count = [tile.width, tile.height][axis];
        let lines = lines.clamp(1, count);
        let hash = |first: usize, lines: usize| {
            let pixels: Vec<T> = match axis {
                0 => {
                    (0..tile.height).flat_map(|y| &tile.row(y)[first..][..lines]).copied().collect()
                }
                _ => tile.values[first * tile.width..][..lines * tile.width].into(),
            };
            blake3::hash(bytemuck::cast_slice(&pixels))
        };
        let inner = 1.min(count - 1);
        [
            Edge { hash: hash(0, lines), tells: hash(0, 1) != hash(inner, 1) },
            Edge {
                hash: hash(count - lines, lines),
                tells: hash(count - 1, 1) != hash(count - 1 - inner, 1),
            },
        ]
    })
}

/// `after` is the next tile along the axis.
pub fn between(before: &Edges, after: &Edges, axis: usize) -> Seam {
    let [far, near] = [before[axis][1], after[axis][0]];
    if far.hash != near.hash {
        Seam::Differs
    } else if far.tells && near.tells {
        Seam::Shared
    } else {
        Seam::Flat
    }
}
