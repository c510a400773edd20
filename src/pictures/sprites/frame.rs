//! Turns rendered light into stored bytes.

use crate::base::math::color::{encode_normal, to_byte, to_srgb};
use crate::base::raster::{Picture, Raster};
use crate::pictures::render::Pixel;
use crate::spec::{Pass, SpriteSettings};
use glam::Vec3;
use std::collections::BTreeMap;

/// Light up to here is stored as it is.
const SHOULDER: f32 = 0.6;
/// The alpha of full shadow.
const SHADOW_ALPHA: f32 = 0.45;
/// Pixels over which colour spreads into the empty ones around it.
const BLEED: usize = 2;

/// A picture for each pass, all of one size and with straight alpha.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame(pub BTreeMap<Pass, Picture>);

impl std::ops::Index<Pass> for Frame {
    type Output = Picture;

    fn index(&self, pass: Pass) -> &Picture {
        &self.0[&pass]
    }
}

impl Frame {
    /// Makes pixels that are partly covered whole or empty, where it is known whether each `is_covered`.
    pub fn harden(&mut self, is_covered: impl Fn(usize, usize) -> Option<bool>) {
        let Raster { width, values, .. } = &self[Pass::Color];
        let partial = (0..values.len()).filter(|&at| (1..255).contains(&values[at][3]));
        let changes: Vec<_> =
            partial.filter_map(|at| Some((at, is_covered(at % width, at / width)?))).collect();
        for (&pass, picture) in self.0.iter_mut().filter(|(pass, _)| **pass != Pass::Shadow) {
            for &(at, is_covered) in &changes {
                let [first, second, third, _] = picture.values[at];
                let whole = [first, second, if pass == Pass::Depth { 255 } else { third }, 255];
                picture.values[at] = if is_covered { whole } else { empty(pass) };
            }
        }
    }
}

/// What a pass holds where there is nothing.
pub fn empty(pass: Pass) -> [u8; 4] {
    if pass == Pass::Normal { [128, 128, 255, 0] } else { [0; 4] }
}

/// Bends bright light toward 1 without reaching it, so that sunlit snow keeps its relief.
#[inline]
pub fn roll_off(light: Vec3) -> Vec3 {
    let over = (light - SHOULDER).max(Vec3::ZERO) / (1.0 - SHOULDER);
    let bent = over / (1.0 + over * over).map(f32::sqrt);
    light.min(Vec3::splat(SHOULDER)) + bent * (1.0 - SHOULDER)
}

/// A pixel of one pass. `nearness` runs from 0 to 1 over the range of the depth pass.
#[inline]
pub fn store(pass: Pass, pixel: &Pixel, nearness: f32, settings: &SpriteSettings) -> [u8; 4] {
    let alpha = to_byte(pixel.alpha);
    let [red, green, blue] = match pass {
        _ if alpha == 0 => return empty(pass),
        Pass::Color if settings.is_flat => to_srgb(pixel.color),
        Pass::Color => to_srgb(roll_off(pixel.color)),
        Pass::Normal => encode_normal(pixel.normal.with_y(pixel.normal.y * settings.green.sign())),
        Pass::Depth => {
            let [low, high] = ((nearness * f32::from(u16::MAX)).round() as u16).to_le_bytes();
            [low, high, alpha]
        }
        Pass::Emissive => to_srgb(pixel.emission),
        Pass::Mask => [to_byte(pixel.mask); 3],
        Pass::Shadow => return empty(pass),
    };
    [red, green, blue, alpha]
}

/// The shadow pass, from the share of the sun that is hidden at each pixel.
pub fn shadow_picture(hidden: &Raster<f32>) -> Picture {
    hidden.map(|share| [0, 0, 0, to_byte(SHADOW_ALPHA * share)])
}

/// Lays a picture over its black shadow, as an engine would blend the two.
pub fn lay_on_shadow(picture: &mut Picture, shadow: &Picture) {
    for (pixel, under) in
        picture.values.iter_mut().zip(&shadow.values).filter(|(_, under)| under[3] > 0)
    {
        let own = f32::from(pixel[3]) / 255.0;
        let both = own + (1.0 - own) * f32::from(under[3]) / 255.0;
        *pixel = pixel.map(|channel| (f32::from(channel) * own / both).round() as u8);
        pixel[3] = to_byte(both);
    }
}

/// Gives empty pixels the mean colour of the nearest that show. Filtering would otherwise mix black
/// into the subject's edge.
pub fn bleed(picture: &mut Picture) {
    let Raster { width, height, .. } = *picture;
    let mut has_color: Vec<bool> = picture.values.iter().map(|pixel| pixel[3] > 0).collect();
    for _ in 0..BLEED {
        let before = has_color.clone();
        for index in (0..before.len()).filter(|&index| !before[index]) {
            let near = |at: usize, end: usize| at.saturating_sub(1)..(at + 2).min(end);
            let mut sum = glam::UVec4::ZERO;
            for y in near(index / width, height) {
                for x in near(index % width, width).filter(|x| before[y * width + x]) {
                    sum += glam::U8Vec4::from(picture[(x, y)]).as_uvec4().with_w(1);
                }
            }
            if sum.w > 0 {
                picture.values[index] = (sum / sum.w).with_w(0).as_u8vec4().into();
                has_color[index] = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_bleeds_two_pixels_and_changes_no_alpha() {
        let mut picture =
            Picture::from_fn(5, 1, |x, _| if x == 0 { [200, 90, 10, 30] } else { [0; 4] });
        bleed(&mut picture);
        assert_eq!(
            picture.values,
            [[200, 90, 10, 30], [200, 90, 10, 0], [200, 90, 10, 0], [0; 4], [0; 4]]
        );
    }

    #[test]
    fn a_shadow_shows_only_through_what_does_not_cover_it() {
        let mut picture = Picture::from_fn(3, 1, |x, _| [200, 200, 200, [0, 128, 255][x]]);
        lay_on_shadow(&mut picture, &Picture::filled(3, 1, [0, 0, 0, 100]));
        assert_eq!(picture.values, [[0, 0, 0, 100], [144, 144, 144, 178], [200, 200, 200, 255]]);
    }

    #[test]
    fn the_brightest_snow_is_not_clipped() {
        let [dim, bright, brightest] = to_srgb(roll_off(Vec3::new(0.8, 1.0, 1.4)));
        assert!(dim + 10 < bright && bright + 5 < brightest && brightest < 255);
    }
}
