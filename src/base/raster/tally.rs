//! Counting pixels for a message.

use std::fmt;

/// How many pixels have some fault, and the first in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub count: usize,
    pub first: (usize, usize),
}

impl Tally {
    /// `None` if there are no pixels.
    pub fn of(mut pixels: impl Iterator<Item = (usize, usize)>) -> Option<Self> {
        pixels.next().map(|first| Self { count: 1 + pixels.count(), first })
    }

    /// Such as "3 voids, the first at pixel (4, 0)".
    pub fn describe(self, noun: &str) -> impl fmt::Display {
        match self {
            Self { count: 1, first: (x, y) } => format!("1 {noun}, at pixel ({x}, {y})"),
            Self { count, first: (x, y) } => {
                format!("{count} {noun}s, the first at pixel ({x}, {y})")
            }
        }
    }
}
