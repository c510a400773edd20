//! Lays a picture over a frame.

use crate::base::math::color::{from_srgb, to_byte, to_srgb};
use crate::base::raster::Picture;
use crate::spec::Overlay;

/// The canvas must have [`Overlay::room`].
pub fn lay_over(canvas: &mut Picture, overlay: &Overlay) {
    let Overlay { picture, anchor, margin, opacity } = overlay;
    let left = start(anchor[0], canvas.width - picture.width, *margin);
    let top = start(anchor[1], canvas.height - picture.height, *margin);
    for y in 0..picture.height {
        for x in 0..picture.width {
            let below = &mut canvas[(left + x, top + y)];
            *below = over(picture[(x, y)], *opacity, *below);
        }
    }
}

/// Where the overlay starts along an axis with `spare` pixels beside it.
fn start(anchor: usize, spare: usize, margin: usize) -> usize {
    match anchor {
        0 => margin,
        1 => spare / 2,
        _ => spare - margin,
    }
}

/// Porter and Duff's "over", in linear light, from and to straight alpha.
fn over(above: [u8; 4], opacity: f32, below: [u8; 4]) -> [u8; 4] {
    let light = |[r, g, b, _]: [u8; 4]| from_srgb([r, g, b]);
    let cover = f32::from(above[3]) / 255.0 * opacity;
    if to_byte(cover) == 0 {
        return below;
    }
    let showing = f32::from(below[3]) / 255.0 * (1.0 - cover);
    let [r, g, b] = to_srgb((light(above) * cover + light(below) * showing) / (cover + showing));
    [r, g, b, to_byte(cover + showing)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_keeps_alpha_straight() {
        assert_eq!(over([200, 90, 10, 255], 0.5, [0; 4]), [200, 90, 10, 128]);
        assert_eq!(over([255; 4], 0.5, [0, 0, 0, 255]), [188, 188, 188, 255]);
        assert_eq!(over([255, 0, 0, 128], 1.0, [0, 0, 255, 128]), [213, 0, 156, 192]);
        assert_eq!(over([9, 9, 9, 0], 1.0, [0; 4]), [0; 4]);
    }

    #[test]
    fn the_margin_counts_from_the_anchored_edge() {
        assert_eq!([0, 1, 2].map(|anchor| start(anchor, 11, 2)), [2, 5, 9]);
    }
}
