//! Which lattice points are inside, stored as each column's sign changes.
//!
//! A sign change is a Y index whose sign differs from that of the index under it.
//!
//! ```text
//!   air     <- highest
//!   solid
//!   solid   <- underside
//!   air
//!   air     <- a third change
//!   solid
//! ```

use super::{ColumnRect, Grid};
use glam::IVec2;

#[derive(Clone, Copy, Debug)]
pub struct ColumnSigns {
    /// The highest change, from which the column is air.
    pub highest: i32,
    /// The change under the highest.
    pub underside: i32,
    /// The start and length of its changes in [`Signs::listed`]. Empty unless it has two or more.
    listed: (u32, u32),
}

impl ColumnSigns {
    /// Stands for a change that a column does not have. It is under every Y index.
    pub const NONE: i32 = i32::MIN / 2;

    /// Solid under `highest` and air from there up.
    #[inline]
    pub const fn single(highest: i32) -> Self {
        Self { highest, underside: Self::NONE, listed: (0, 0) }
    }

    pub fn has_solid(&self) -> bool {
        self.highest != Self::NONE
    }

    /// Whether there is air under its highest solid.
    #[inline]
    pub fn has_overhang(&self) -> bool {
        self.underside != Self::NONE
    }
}

#[derive(Clone, Debug)]
pub struct Signs {
    pub columns: Grid<ColumnSigns>,
    listed: Vec<i32>,
}

impl Signs {
    pub fn new(columns: Grid<ColumnSigns>) -> Self {
        Self { columns, listed: Vec::new() }
    }

    /// A column's sign changes, from the bottom up.
    #[inline]
    pub fn changes<'s>(&'s self, column: &'s ColumnSigns) -> &'s [i32] {
        match column.listed {
            (_, 0) if column.has_solid() => std::slice::from_ref(&column.highest),
            (start, count) => &self.listed[start as usize..][..count as usize],
        }
    }

    #[inline]
    pub fn is_inside(&self, column: &ColumnSigns, y_index: i32) -> bool {
        if y_index >= column.underside {
            return y_index < column.highest;
        }
        let changes = self.changes(column);
        (changes.len() - changes.partition_point(|&change| change <= y_index)) % 2 == 1
    }

    /// `changes` run from the bottom up.
    pub fn set(&mut self, at: IVec2, changes: &[i32]) {
        self.columns[at] = match *changes {
            [] => ColumnSigns::single(ColumnSigns::NONE),
            [only] => ColumnSigns::single(only),
            [.., underside, highest] => {
                let listed = (self.listed.len() as u32, changes.len() as u32);
                self.listed.extend_from_slice(changes);
                ColumnSigns { highest, underside, listed }
            }
        };
    }

    /// How many lattice edges change sign, on and between those columns of `rect` that are `counted`.
    pub fn crossed_edges(&self, rect: ColumnRect, counted: impl Fn(IVec2) -> bool) -> u64 {
        let mut merged = Vec::new();
        let mut total = 0;
        for at in rect.columns() {
            let own = self.changes(&self[at]);
            total += if counted(at) { own.len() as u64 } else { 0 };
            for next in [at + IVec2::X, at + IVec2::Y] {
                if rect.contains(next) && (counted(at) || counted(next)) {
                    // From the top down, two columns differ between every other pair of changes.
                    merged.clear();
                    merged.extend(own.iter().chain(self.changes(&self[next])));
                    merged.sort_unstable();
                    total += merged
                        .rchunks_exact(2)
                        .map(|pair: &[i32]| (pair[1] - pair[0]) as u64)
                        .sum::<u64>();
                }
            }
        }
        total
    }

    /// Makes a range of a column's points solid.
    pub fn fill(&mut self, at: IVec2, solid: std::ops::Range<i32>) {
        if solid.is_empty() {
            return;
        }
        let column = self.columns[at];
        let old = self.changes(&column);
        let mut new: Vec<i32> =
            old.iter().copied().filter(|&change| change < solid.start).collect();
        new.extend((!self.is_inside(&column, solid.start - 1)).then_some(solid.start));
        new.extend((!self.is_inside(&column, solid.end)).then_some(solid.end));
        new.extend(old.iter().filter(|&&change| change > solid.end));
        self.set(at, &new);
    }
}

impl std::ops::Index<IVec2> for Signs {
    type Output = ColumnSigns;

    #[inline]
    fn index(&self, at: IVec2) -> &ColumnSigns {
        &self.columns[at]
    }
}
