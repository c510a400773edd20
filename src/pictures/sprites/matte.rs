//! Recovers straight alpha from captures over black and over white.
//!
//! Over black a pixel is `alpha * colour`, and over white it is `1 - alpha` more. The sums are on
//! stored values, which is how most programs blend.

use crate::base::raster::Picture;

/// The alpha that one level of error in each capture gives an empty pixel.
const NOISE_FLOOR: u32 = 2;

/// The captures have one size. Their own alpha is not read.
pub fn matte(black: &Picture, white: &Picture) -> Picture {
    Picture::from_fn(black.width, black.height, |x, y| recover(black[(x, y)], white[(x, y)]))
}

/// Whether the capture over black is the brighter one, by more than noise.
pub fn are_swapped(black: &Picture, white: &Picture) -> bool {
    let gaps = black.values.iter().zip(&white.values).map(|(&black, &white)| gap(black, white));
    gaps.filter(|gap| gap.unsigned_abs() > 3 * NOISE_FLOOR).map(i64::from).sum::<i64>() < 0
}

/// Summed over the three channels.
fn gap(black: [u8; 4], white: [u8; 4]) -> i32 {
    (0..3).map(|channel| i32::from(white[channel]) - i32::from(black[channel])).sum()
}

fn recover(black: [u8; 4], white: [u8; 4]) -> [u8; 4] {
    let alpha = 255 - (gap(black, white).max(0) as u32 + 1) / 3;
    if alpha <= NOISE_FLOOR {
        return [0; 4];
    }
    let straight =
        |channel: usize| ((u32::from(black[channel]) * 255 + alpha / 2) / alpha).min(255);
    [straight(0), straight(1), straight(2), alpha].map(|value| value as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_comes_back_straight() {
        assert_eq!(recover([128, 64, 0, 255], [255, 191, 127, 255]), [255, 128, 0, 128]);
        assert_eq!(recover([10, 20, 30, 255], [9, 20, 30, 255]), [10, 20, 30, 255]);
    }

    #[test]
    fn one_level_of_error_in_an_empty_pixel_stays_empty() {
        assert_eq!(recover([1; 4], [254; 4]), [0; 4]);
        assert_eq!(recover([3; 4], [255; 4]), [255, 255, 255, 3]);
    }
}
