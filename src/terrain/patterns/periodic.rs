//! Noise that repeats over the unit square. `cells` is the number of features along each side.

use crate::base::math::{Seed, lerp};
use glam::{IVec2, Vec2};

/// The cell that holds a place, and how far across it that lies.
#[inline]
fn locate(place: Vec2, cells: IVec2) -> (IVec2, Vec2) {
    let scaled = place * cells.as_vec2();
    // No place is a whole period before the square, so this rounds down.
    let cell = (scaled + cells.as_vec2()).as_ivec2() - cells;
    (cell, scaled - cell.as_vec2())
}

/// `cell` is within one period of the square.
#[inline]
fn wrapped(cell: IVec2, cells: IVec2) -> IVec2 {
    cell + cells * (IVec2::from(cell.cmplt(IVec2::ZERO)) - IVec2::from(cell.cmpge(cells)))
}

#[inline]
fn seed_of(salt: i64, cell: IVec2) -> Seed {
    const { Seed::new(0) }.with(salt << 40 | i64::from(cell.x) << 20 | i64::from(cell.y))
}

/// Each part is in `-1..1`.
#[inline]
pub fn random_vector(seed: Seed) -> Vec2 {
    let bits = seed.bits();
    Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32_768.0
}

/// Gradient noise (Perlin, 2002), about `-1..1`.
#[inline(always)]
pub fn noise(salt: i64, place: Vec2, cells: [i32; 2]) -> f32 {
    let cells = IVec2::from(cells);
    // Without the shift, every octave would be 0 along the square's edges.
    let shift = Vec2::new(0.31, 0.57) * (salt % 3 + 1) as f32 / cells.as_vec2();
    let (cell, across) = locate(place + shift, cells);
    let corners = [wrapped(cell, cells), wrapped(cell + 1, cells)];
    let corner = |x: usize, y: usize| {
        random_vector(seed_of(salt, IVec2::new(corners[x].x, corners[y].y)))
            .dot(across - Vec2::new(x as f32, y as f32))
    };
    let ease = across * across * across * (across * (across * 6.0 - 15.0) + 10.0);
    let row = |y: usize| lerp(corner(0, y), corner(1, y), ease.x);
    2.0 * lerp(row(0), row(1), ease.y)
}

/// Octaves of [`noise`], each twice as fine as the last and `gain` times as strong.
#[inline(always)]
pub fn fractal(salt: i64, place: Vec2, cells: [i32; 2], octaves: i64, gain: f32) -> f32 {
    let mut sum = 0.0;
    // A plain loop is unrolled, so that each octave's cells are constants.
    for octave in (0..octaves).rev() {
        sum =
            noise(salt * 16 + octave, place, [cells[0] << octave, cells[1] << octave]) + gain * sum;
    }
    sum
}

/// A place, moved by up to `reach`.
#[inline(always)]
pub fn warped(salt: i64, place: Vec2, cells: [i32; 2], reach: f32) -> Vec2 {
    place + Vec2::new(noise(salt, place, cells), noise(salt + 1, place, cells)) * reach
}

/// A scattered point, as seen from a place.
#[derive(Clone, Copy)]
pub struct VoronoiSite {
    pub seed: Seed,
    /// From it to the place, in cells.
    pub offset: Vec2,
    pub distance: f32,
}

/// The two points nearest to a place, of one in each cell (Worley, 1996).
#[inline(always)]
pub fn nearest_sites(salt: i64, place: Vec2, cells: [i32; 2]) -> [VoronoiSite; 2] {
    let cells = IVec2::from(cells);
    let (cell, across) = locate(place, cells);
    let sites: [_; 9] = std::array::from_fn(|n| {
        let step = IVec2::new(n as i32 % 3, n as i32 / 3) - 1;
        let seed = seed_of(salt, wrapped(cell + step, cells));
        (seed, across - (step.as_vec2() + 0.5 + 0.45 * random_vector(seed)))
    });
    // Distances are in the order of their bits. With the site's number under those, no branch is needed.
    let ranks = (0..9).map(|n| u64::from(sites[n].1.length_squared().to_bits()) << 4 | n as u64);
    let best = ranks.fold([u64::MAX; 2], |[a, b], rank| [a.min(rank), b.min(a.max(rank))]);
    best.map(|rank| {
        let (seed, offset) = sites[(rank & 15) as usize];
        VoronoiSite { seed, offset, distance: offset.length() }
    })
}
