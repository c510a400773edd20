//! How much of the sky a point sees: by the horizon on open ground, and by sectors anywhere else.

mod horizon;
mod rays;
mod sectors;

pub use horizon::open_sky;
pub use rays::REACH;
pub use sectors::Sectors;

/// The share of the light that the surfaces which hide the sky give back.
const BOUNCE: f32 = 0.65;
/// What is left deep in a cave, so that its shape still shows.
const DARKEST: f32 = 0.05;

/// The factor on a colour that sees this share of the sky. A colour darkens sunlight as well, so it
/// darkens less than an occlusion texture does.
#[inline]
pub fn light(sky: f32) -> f32 {
    let sky = sky.clamp(0.0, 1.0);
    1.0 - (1.0 - DARKEST) * (1.0 - sky / (1.0 - BOUNCE * (1.0 - sky)))
}
