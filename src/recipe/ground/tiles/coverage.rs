//! The pixels of a map that some tile has already given a value.

use super::map_pixel::MapPixel;

/// Pixels along the side of a block, which has one word for each row.
const SIDE: usize = u64::BITS as usize;

/// Only blocks that are partly covered take room.
#[derive(Clone, Default)]
struct Block {
    rows: Option<Box<[u64; SIDE]>>,
    count: usize,
}

pub struct Coverage {
    blocks: Vec<Block>,
    across: usize,
}

impl Coverage {
    pub fn new([width, height]: [usize; 2]) -> Self {
        let across = width.div_ceil(SIDE);
        Self { blocks: vec![Block::default(); across * height.div_ceil(SIDE)], across }
    }

    pub fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.count).sum()
    }

    /// Covers the pixels from `(x, y)` eastwards for which `row` has data. `visit` is shown each run of those
    /// that were not covered before, with its X.
    pub fn claim<T: MapPixel>(
        &mut self,
        (mut x, y): (usize, usize),
        mut row: &[T],
        mut visit: impl FnMut(usize, &[T]),
    ) {
        while let Some(part) =
            row.split_off(..row.len().min(SIDE - x % SIDE)).filter(|part| !part.is_empty())
        {
            let has_voids = part.iter().fold(false, |any, pixel| any | pixel.is_void());
            let data = match has_voids {
                true => part.iter().rfold(0, |bits, pixel| bits << 1 | u64::from(!pixel.is_void())),
                false => ones(part.len()),
            };
            let block = &mut self.blocks[y / SIDE * self.across + x / SIDE];
            let mut won = block.claim(y % SIDE, data << (x % SIDE)) >> (x % SIDE);
            while won != 0 {
                let start = won.trailing_zeros() as usize;
                let end = start + (won >> start).trailing_ones() as usize;
                visit(x + start, &part[start..end]);
                won &= !ones(end);
            }
            x += part.len();
        }
    }
}

/// A word whose lowest bits are set, from 1 to all of them.
fn ones(count: usize) -> u64 {
    u64::MAX >> (SIDE - count)
}

impl Block {
    /// Returns those of the bits that are new.
    fn claim(&mut self, row: usize, bits: u64) -> u64 {
        if self.count == SIDE * SIDE || bits == 0 {
            return 0;
        }
        let taken = &mut self.rows.get_or_insert_with(|| Box::new([0; SIDE]))[row];
        let won = bits & !*taken;
        *taken |= won;
        self.count += won.count_ones() as usize;
        self.rows.take_if(|_| self.count == SIDE * SIDE);
        won
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_goes_to_the_first_row_that_has_data_for_it() {
        let mut coverage = Coverage::new([200, 1]);
        let mut map = [0.0; 200];
        let mut first = [1.0; 100];
        first[40..45].fill(f32::NAN);
        for (x, row) in [(30, &first[..]), (0, &[2.0; 190])] {
            coverage.claim((x, 0), row, |x, run| map[x..][..run.len()].copy_from_slice(run));
        }
        let runs: Vec<_> = map.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
        assert_eq!(runs, [(2.0, 30), (1.0, 40), (2.0, 5), (1.0, 55), (2.0, 60), (0.0, 10)]);
        assert_eq!(coverage.count(), 190);
    }
}
