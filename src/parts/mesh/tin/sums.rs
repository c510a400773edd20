//! A summed-area table over a chunk's columns.

use glam::IVec2;

pub struct Sums {
    /// With a row and a column of zeros before.
    sums: Vec<u32>,
    stride: usize,
}

impl Sums {
    /// `values` run row by row, to the column `last`.
    pub fn new(last: IVec2, mut values: impl Iterator<Item = u32>) -> Self {
        let stride = last.x as usize + 2;
        let mut sums = vec![0; stride * (last.y as usize + 2)];
        for row in (stride..sums.len()).step_by(stride) {
            let mut in_row = 0;
            for (index, value) in (row + 1..row + stride).zip(&mut values) {
                in_row += value;
                sums[index] = sums[index - stride] + in_row;
            }
        }
        Self { sums, stride }
    }

    /// Over a box of columns, both ends included.
    #[inline]
    pub fn within(&self, min: IVec2, max: IVec2) -> u32 {
        let sum = |x: i32, z: i32| self.sums[z as usize * self.stride + x as usize];
        sum(max.x + 1, max.y + 1) + sum(min.x, min.y)
            - sum(min.x, max.y + 1)
            - sum(max.x + 1, min.y)
    }
}
