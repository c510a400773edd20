//! Noise that repeats over the unit square. `cells` is the number of features along each side.
//!
//! All here is in 32 bits and has no branch, not even a check for overflow, so that a row of texels is drawn
//! eight at a time.

use crate::base::math::lerp;
use glam::{IVec2, Vec2};

/// Random bits, named by what they are for.
#[derive(Clone, Copy)]
pub struct Hash(pub u32);

impl Hash {
    /// Other bits for each `part`.
    #[inline(always)]
    pub fn with(self, part: i32) -> Self {
        let mut bits = self.0 ^ (part as u32).wrapping_mul(0x9e37_79b1);
        bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
        bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
        Self(bits ^ bits >> 16)
    }

    #[inline(always)]
    fn of_cell(salt: i32, cell: IVec2) -> Self {
        Self((salt << 20 | cell.x << 10 | cell.y) as u32).with(1)
    }

    /// Uniform in `0..1`.
    #[inline(always)]
    pub fn unit(self) -> f32 {
        (self.0 >> 8) as i32 as f32 / (1 << 24) as f32
    }

    /// Each part is in `-1..1`.
    #[inline(always)]
    pub fn vector(self) -> Vec2 {
        Vec2::new(((self.0 << 16) as i32 >> 16) as f32, (self.0 as i32 >> 16) as f32)
            * (1.0 / 32_768.0)
    }
}

/// The whole part of a small number. One that is whole may give the one before.
#[inline(always)]
pub fn whole_part(value: f32) -> i32 {
    /// A sum with this has no fraction, and the integer in its low bits.
    const SHIFT: f32 = (3 << 22) as f32;
    (value - 0.5 + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

/// `glam` calls `libm` for a root, which cannot be vectorised.
#[inline(always)]
pub fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

/// `cell` is within one period of `0..cells`.
#[inline(always)]
pub fn wrap(cell: i32, cells: i32) -> i32 {
    cell.wrapping_add(if cell < 0 { cells } else { 0 }).wrapping_sub(if cell >= cells {
        cells
    } else {
        0
    })
}

/// The cell that holds a place, and how far across it that lies.
#[inline(always)]
fn locate(place: Vec2, cells: IVec2) -> (IVec2, Vec2) {
    let scaled = place * cells.as_vec2();
    let cell = IVec2::new(whole_part(scaled.x), whole_part(scaled.y));
    (cell, scaled - cell.as_vec2())
}

#[inline(always)]
fn hash_at(salt: i32, cell: IVec2, cells: IVec2) -> Hash {
    Hash::of_cell(salt, IVec2::new(wrap(cell.x, cells.x), wrap(cell.y, cells.y)))
}

#[inline(always)]
fn gradient(salt: i32, cell: IVec2, cells: IVec2, corner: IVec2, across: Vec2) -> f32 {
    hash_at(salt, cell.wrapping_add(corner), cells).vector().dot(across - corner.as_vec2())
}

/// Gradient noise (Perlin, 2002), about `-1..1`.
#[inline(always)]
pub fn noise(salt: i32, place: Vec2, cells: [i32; 2]) -> f32 {
    let cells = IVec2::from(cells);
    // Without the shift, every octave would be 0 along the square's edges.
    let shift = Vec2::new(0.31, 0.57) * (salt % 3 + 1) as f32 / cells.as_vec2();
    let (cell, across) = locate(place + shift, cells);
    let ease = across * across * across * (across * (across * 6.0 - 15.0) + 10.0);
    let north = lerp(
        gradient(salt, cell, cells, IVec2::ZERO, across),
        gradient(salt, cell, cells, IVec2::X, across),
        ease.x,
    );
    let south = lerp(
        gradient(salt, cell, cells, IVec2::Y, across),
        gradient(salt, cell, cells, IVec2::ONE, across),
        ease.x,
    );
    2.0 * lerp(north, south, ease.y)
}

/// Up to four octaves of [`noise`], each twice as fine as the last and `gain` times as strong.
#[inline(always)]
pub fn fractal(salt: i32, place: Vec2, cells: [i32; 2], octaves: i32, gain: f32) -> f32 {
    assert!(octaves <= 4);
    // Written out, since a loop within would keep the loop over texels from being vectorised.
    macro_rules! sum {
        ($($octave:literal)+) => {{
            let mut sum = 0.0;
            $(if $octave < octaves {
                let cells = [cells[0] << $octave, cells[1] << $octave];
                sum = noise(salt * 16 + $octave, place, cells) + gain * sum;
            })+
            sum
        }};
    }
    sum!(3 2 1 0)
}

/// A place, moved by up to `reach`.
#[inline(always)]
pub fn warped(salt: i32, place: Vec2, cells: [i32; 2], reach: f32) -> Vec2 {
    place + Vec2::new(noise(salt, place, cells), noise(salt + 1, place, cells)) * reach
}

/// A scattered point, as seen from a place.
#[derive(Clone, Copy)]
pub struct VoronoiSite {
    pub hash: Hash,
    /// From it to the place, in cells.
    pub offset: Vec2,
    pub distance: f32,
}

/// The two points nearest to a place, of one in each cell (Worley, 1996).
#[inline(always)]
pub fn nearest_sites(salt: i32, place: Vec2, cells: [i32; 2]) -> [VoronoiSite; 2] {
    let cells = IVec2::from(cells);
    let (cell, across) = locate(place, cells);
    let mut best = [VoronoiSite { hash: Hash(0), offset: Vec2::ZERO, distance: f32::MAX }; 2];
    macro_rules! visit {
        ($($step:expr),+) => {$(
            let step = IVec2::from($step);
            let hash = hash_at(salt, cell.wrapping_add(step), cells);
            let offset = across - (step.as_vec2() + 0.5 + 0.45 * hash.vector());
            let own = VoronoiSite { hash, offset, distance: offset.length_squared() };
            let [first, other] = in_order(best[0], own);
            best = [first, in_order(best[1], other)[0]];
        )+};
    }
    visit!([-1, -1], [0, -1], [1, -1], [-1, 0], [0, 0], [1, 0], [-1, 1], [0, 1], [1, 1]);
    best[0].distance = best[0].distance.sqrt();
    best[1].distance = best[1].distance.sqrt();
    best
}

#[inline(always)]
fn in_order(a: VoronoiSite, b: VoronoiSite) -> [VoronoiSite; 2] {
    if b.distance < a.distance { [b, a] } else { [a, b] }
}
