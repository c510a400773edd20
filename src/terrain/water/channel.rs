//! Moves the heightmap's pixels to hold a river.
//!
//! ```text
//!   #####\
//!   ######\  cut                      fill
//!   #######\~~~~~~~~~~~~~~~~~~~~~~/--------\
//!   #########\__              __/###########\
//!   #############--------------#################
//! ```

use super::drainage::place_of;
use crate::base::math::{Seed, noise, share_along, smoothstep};
use crate::base::raster::Sparse;
use crate::terrain::field::{Earthwork, Ground};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres from the surface up to the lower bank.
pub const FREEBOARD: f64 = 0.3;
/// The rise over run of a bank.
const BANK: f64 = 0.8;
/// The pixels beyond the shore that have the surface's height, and those that are kept over it.
const TUCKED: f64 = 1.2;
const LEVEE: f64 = 2.2;
/// The most pixels over which a bank returns to the ground.
const WIDEST_BANK: f64 = 48.0;
/// The share of its width that a river gains in places.
const SWELL: f64 = 0.3;

pub struct Channel {
    pub half_width: f64,
    pub depth: f64,
}

/// The point of the river's middle that is nearest to a pixel.
#[derive(Clone, Copy)]
struct Nearest {
    distance: f32,
    surface: f32,
    /// The metres beyond the levee over which the bank returns to the ground.
    bank: f32,
}

impl Channel {
    /// `line` is the middle of the surface. Returns the surface's height on each pixel, and its area.
    pub fn dig(&self, ground: &mut Ground, line: &[DVec3]) -> (Sparse<f32>, f64) {
        let pixel = ground.pixel_size.max_element();
        let mut surfaces = Sparse::new(f32::NAN);
        let mut area = 0.0;
        let mut moved = Vec::new();
        for (at, nearest) in
            self.nearest(ground, line).pixels().filter(|own| own.1.distance.is_finite())
        {
            let place = place_of(ground, at);

            let swell = SWELL
                * f64::from(noise::slanted(Seed::new(0), place / (5.0 * self.half_width)))
                    .max(-0.1);
            let half_width = self.half_width * (1.0 + swell);
            let across = f64::from(nearest.distance) / half_width;
            let outside = (across - 1.0) * half_width;
            let [cut, fill] = match outside {
                ..0.0 => [self.depth * (across * across - 1.0); 2],
                _ => [
                    BANK * outside,
                    (BANK * outside).min(FREEBOARD) - BANK * (outside - LEVEE * pixel).max(0.0),
                ],
            }
            .map(|rise| nearest.surface + rise as f32);
            let natural = ground.height_of(at);
            // Nothing is filled in where there is water already.
            let is_flooded = ground.flood_at(place).is_some();
            let wanted = if is_flooded { natural.min(cut) } else { natural.min(cut).max(fill) };
            let strength = smoothstep(nearest.bank, 0.0, (outside - LEVEE * pixel) as f32);
            let height = natural + (wanted - natural) * strength;
            if !is_flooded && outside < TUCKED * pixel {
                *surfaces.get_mut(at) = nearest.surface;
                area += f64::from(outside < 0.0) * ground.pixel_size.element_product();
            }
            moved.extend((height != natural || outside < LEVEE * pixel).then_some((
                at,
                height,
                Earthwork::Channel,
            )));
        }
        ground.reshape(&moved);
        (surfaces, area)
    }

    fn nearest(&self, ground: &Ground, line: &[DVec3]) -> Sparse<Nearest> {
        let pixel = ground.pixel_size.max_element();
        let levee = self.half_width * (1.0 + SWELL) + LEVEE * pixel;
        let bank = |p: &DVec3| {
            let around =
                [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| p.xz() + way * levee);
            let most = around
                .map(|at| (f64::from(ground.height_at(at)) - p.y).abs())
                .into_iter()
                .fold(0.0, f64::max);
            (most / BANK).clamp(pixel, WIDEST_BANK * pixel)
        };
        let banks: Vec<_> = line.iter().map(bank).collect();
        let mut pixels = Sparse::new(Nearest { distance: f32::INFINITY, surface: 0.0, bank: 0.0 });
        for (ends, banks) in line.windows(2).zip(banks.windows(2)) {
            let [from, to] = [ends[0].xz(), ends[1].xz()];
            let reach = levee + banks[0].max(banks[1]);
            for at in ground.pixels_between([from.min(to) - reach, from.max(to) + reach]).columns()
            {
                let share = share_along(place_of(ground, at), [from, to]);
                let distance = place_of(ground, at).distance(from.lerp(to, share)) as f32;
                let own = pixels.get_mut(at);
                if distance < own.distance {
                    let mix = |a: f64, b: f64| (a + (b - a) * share) as f32;
                    *own = Nearest {
                        distance,
                        surface: mix(ends[0].y, ends[1].y),
                        bank: mix(banks[0], banks[1]),
                    };
                }
            }
        }
        pixels
    }
}
