//! The neighbours of a point in a triangulation.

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
        let Some(at) = self.points().iter().position(|&point| point == old) else { return };
        let before = *self;
        self.count = at as u32;
        for &point in new.iter().chain(&before.points()[at + 1..]) {
            self.points[self.count as usize] = point;
            self.count += 1;
        }
    }

    /// Chains the far sides of a point's triangles. They close up unless it is on the outline.
    fn from_sides(sides: &[[u32; 2]]) -> Option<Self> {
        let mut ring = Self { count: sides.len() as u32, ..Self::default() };
        let mut next = sides.first()?[0];
        for slot in ring.points.get_mut(..sides.len())? {
            *slot = next;
            next = sides.iter().find(|side| side[0] == next)?[1];
        }
        (next == ring.points[0]).then_some(ring)
    }
}

/// The ring of each of `count` points.
pub fn rings(count: usize, triangles: &[[u32; 3]]) -> Vec<Ring> {
    let mut sides = vec![([[0; 2]; MAX_NEIGHBOURS], 0); count];
    for &[a, b, c] in triangles {
        for (point, side) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            let (list, used) = &mut sides[point as usize];
            list[(*used).min(MAX_NEIGHBOURS - 1)] = side;
            *used += 1;
        }
    }
    sides
        .iter()
        .map(|(list, used)| list.get(..*used).and_then(Ring::from_sides).unwrap_or_default())
        .collect()
}
