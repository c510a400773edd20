//! The neighbours of a point in a triangulation.

use super::delaunay::Delaunay;

/// A point with more neighbours than this stays.
pub const MAX_NEIGHBOURS: usize = 15;

/// A point's neighbours, in turning order. Empty for a point that must stay, or is gone.
#[derive(Clone, Copy, Default)]
pub struct Ring {
    pub points: [u32; MAX_NEIGHBOURS],
    pub count: u32,
}

/// A place in a ring of `count`, given one that is under twice that.
#[inline]
pub fn wrapped(place: usize, count: usize) -> usize {
    if place < count { place } else { place - count }
}

impl Ring {
    pub fn points(&self) -> &[u32] {
        &self.points[..self.count as usize]
    }

    pub fn starting_at(&self, first: usize) -> Self {
        let mut turned = *self;
        let count = self.count as usize;
        (0..count).for_each(|n| turned.points[n] = self.points[wrapped(first + n, count)]);
        turned
    }

    /// Puts `new` in place of one neighbour.
    #[inline]
    pub fn replace(&mut self, old: u32, new: &[u32]) {
        // Whole arrays, without a branch: the places are not to be foreseen.
        let found =
            (0..MAX_NEIGHBOURS).fold(0u32, |bits, n| bits | u32::from(self.points[n] == old) << n);
        let at = found.trailing_zeros() as usize;
        if at >= self.count as usize {
            return;
        }
        let mut long = [0; 3 * MAX_NEIGHBOURS];
        long[..MAX_NEIGHBOURS].copy_from_slice(&self.points);
        long.copy_within(at + 1..at + 1 + MAX_NEIGHBOURS, at + new.len());
        long[at..].iter_mut().zip(new).for_each(|(slot, &point)| *slot = point);
        self.points.copy_from_slice(&long[..MAX_NEIGHBOURS]);
        self.count = self.count + new.len() as u32 - 1;
    }

    /// Walks around the start of a half-edge. That closes up unless it is on the outline.
    fn around(plane: &Delaunay, is_open: &[bool], first: u32) -> Option<Self> {
        let mut ring = Self::default();
        let mut edge = first;
        for slot in &mut ring.points {
            let (triangle, end, next) = plane.spoke(edge);
            *slot = end;
            ring.count += 1;
            edge = next.filter(|_| is_open[triangle as usize])?;
            if edge == first {
                return Some(ring);
            }
        }
        None
    }
}

/// The ring of each point, among the triangles that are open.
pub fn rings(plane: &Delaunay, is_open: &[bool]) -> Vec<Ring> {
    let ring = |first: u32| Ring::around(plane, is_open, first).unwrap_or_default();
    plane.first_spokes().into_iter().map(ring).collect()
}
