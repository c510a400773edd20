//! The cross-section of the snow beside a ploughed road.
//!
//! ```text
//!            ,-.
//!           /   `-.            the hump holds what was cleared
//!          /       `~~~~~~~
//!   ______/                    left on the bed
//!   ########################
//! ```

use crate::base::math::lerp;

/// Along the hump's width: its share of its height, and that of the fallen snow under it.
pub const PROFILE: [(f32, [f32; 2]); 6] = [
    (0.0, [0.0, 0.0]),
    (0.14, [0.55, 0.7]),
    (0.3, [0.95, 1.0]),
    (0.48, [1.0, 1.0]),
    (0.72, [0.5, 1.0]),
    (1.0, [0.0, 1.0]),
];
/// The hump's area, and that which its face lacks of the fallen snow, as shares of their boxes.
const HUMP_AREA: f32 = 0.584;
const FACE_AREA: f32 = 0.115;
/// The mean metres by which a bank's foot stands back from the bed.
pub const SETBACK: f32 = 0.15;
/// A hump's height over its width.
const STEEPNESS: f32 = 0.42;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Plough {
    /// The metres of packed snow that stay on the bed.
    pub left: f32,
    /// The share of the rest that is piled beside it.
    pub banks: f32,
}

#[derive(Clone, Copy)]
pub struct Bank {
    /// All in metres.
    pub fallen: f32,
    pub width: f32,
    pub height: f32,
}

impl Bank {
    /// In metres, on cells of this size.
    pub fn widest(cell: f64) -> f64 {
        (24.0 * cell).min(8.0)
    }

    /// Beside a road on which so many metres have `fallen`.
    pub fn new(plough: Plough, half_width: f64, fallen: f32, cell: f64) -> Self {
        let area = plough.banks * (fallen - plough.left).max(0.0) * half_width as f32;
        let width = (area / (HUMP_AREA * STEEPNESS))
            .sqrt()
            .max(0.8 + fallen)
            .min(Self::widest(cell) as f32);
        let lacking = ((FACE_AREA * width + SETBACK) * fallen).min(area);
        Self { fallen, width, height: (area + lacking) / (HUMP_AREA * width) }
    }

    /// The metres of snow at a distance from the bed, with so many times the hump.
    pub fn depth(&self, distance: f32, hump: f32) -> f32 {
        let share = (distance / self.width).clamp(0.0, 1.0);
        let next = PROFILE.partition_point(|point| point.0 < share).max(1);
        let [(from, before), (to, after)] = [PROFILE[next - 1], PROFILE[next]];
        let part =
            |number: usize| lerp(before[number], after[number], (share - from) / (to - from));
        part(0) * hump * self.height + part(1) * self.fallen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bank_holds_half_of_what_was_cleared() {
        for (fallen, half_width) in [(0.2, 1.5), (0.6, 3.0), (2.0, 2.0), (2.0, 10.0)] {
            let bank = Bank::new(Plough { left: 0.05, banks: 1.0 }, half_width, fallen, 1.0);
            let gained: f32 =
                (0..1000).map(|n| (bank.depth(n as f32 / 100.0, 1.0) - fallen) / 100.0).sum();
            let share = (gained - SETBACK * fallen) / ((fallen - 0.05) * half_width as f32);
            assert!((0.95..1.05).contains(&share), "{share}");
        }
    }
}
