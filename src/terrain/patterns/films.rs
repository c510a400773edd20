//! The pictures of films. Their colours only shade their material's own, and their alphas cut them out.

use super::periodic::{fractal, noise, warped};
use super::texel::{Texel, drawn, normal_map};
use super::water;
use crate::base::geometry::{Dressing, TrackKind};
use crate::base::math::color::{to_byte, to_srgb};
use crate::base::math::{Seed, ramp, smoothstep};
use crate::base::raster::Raster;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The shade at the bottom of a deep dent, where the sky's light has been through the snow.
const DENTED: Vec3 = Vec3::new(0.42, 0.52, 0.7);
/// Metres from one footprint to the next.
const STRIDE: f32 = 0.7;
/// The alpha beside a track. It is so nearly enough that a thin track still shows from afar, where pixels blend.
const BESIDE: f32 = 0.45;
/// A patchy film is whole from this cover up.
pub const WHOLE: f32 = 0.8;

#[derive(Serialize, Deserialize)]
pub struct FilmPictures {
    pub color: Raster<[u8; 3]>,
    pub alphas: Vec<u8>,
    /// The fringe has none of its own.
    pub normal: Option<Raster<[u8; 3]>>,
}

/// The metres across its pictures, and along them.
pub fn size(film: Dressing) -> Vec2 {
    match film {
        Dressing::Fringe | Dressing::Icicle => Vec2::splat(7.0),
        Dressing::Rim => Vec2::splat(4.0),
        Dressing::Ice => Vec2::splat(water::ICE_SIZE),
        Dressing::Water => Vec2::splat(9.0),
        Dressing::Drift => Vec2::new(52.0, 26.0),
        Dressing::Packed => Vec2::new(3.5, 14.0),
        Dressing::Tracks(TrackKind::Foot) => Vec2::new(0.7, 12.0 * STRIDE),
        Dressing::Tracks(TrackKind::Ski | TrackKind::Sled) => Vec2::new(1.3, 12.0 * STRIDE),
        Dressing::Tracks(TrackKind::Tyre) => Vec2::new(2.1, 4.8),
    }
}

/// The alpha of a vertex where a film covers this share of the surface. It may be negative, so that the film ends
/// before a far vertex.
#[inline]
pub fn alpha(cover: f32) -> f32 {
    Dressing::CUTOFF + (1.0 - Dressing::CUTOFF) * cover.clamp(-1.0, 1.0)
}

/// Its pictures are so many times coarser than they should be.
pub fn draw(film: Dressing, coarseness: usize) -> FilmPictures {
    let metres = size(film);
    macro_rules! film {
        ($pixels:expr, $texel:expr) => {
            drawn!($pixels.map(|side: usize| side / coarseness), |place| $texel(
                place,
                (place - Vec2::X * 0.5) * metres
            ))
        };
    }
    let drawn = match film {
        Dressing::Fringe | Dressing::Icicle => film!([512, 512], fringe),
        Dressing::Rim => film!([256, 256], fringe),
        Dressing::Ice => film!([1024, 1024], ice),
        Dressing::Water => film!([256, 256], ripples),
        Dressing::Drift => film!([1024, 512], drift),
        Dressing::Packed => film!([256, 1024], packed),
        Dressing::Tracks(TrackKind::Foot) => film!([64, 1024], feet),
        Dressing::Tracks(TrackKind::Ski) => film!([128, 1024], skis),
        Dressing::Tracks(TrackKind::Sled) => film!([128, 1024], sled),
        Dressing::Tracks(TrackKind::Tyre) => film!([256, 512], tyres),
    };
    FilmPictures {
        color: Raster::from_fn_parallel(drawn.width, drawn.height, |x, y| {
            to_srgb(drawn[(x, y)].0.shade)
        }),
        alphas: drawn.values.iter().map(|&(_, alpha)| to_byte(alpha)).collect(),
        normal: (film != Dressing::Fringe)
            .then(|| normal_map(&drawn, |own| own.0.height, size(film))),
    }
}

/// The alpha of a pixel that shows once the cover reaches a noise's rank, which is even from 0 to 1.
#[inline(always)]
fn ranked(noise: f32) -> f32 {
    Dressing::CUTOFF / alpha(WHOLE * (0.5 + 0.5 * noise / (noise * noise + 0.5).sqrt()))
}

/// Patches, with specks between them. Each film's texel is given its place on the unit square, and its metres from
/// the middle of the first row.
#[inline(always)]
fn fringe(place: Vec2, _: Vec2) -> (Texel, f32) {
    let bent = warped(1, place, [9, 9], 0.02);
    let patches = fractal(2, bent, [7, 7], 4, 0.62);
    let specks = 0.3 * noise(5, bent, [101, 101]) + 0.22 * noise(6, place, [190, 190]);
    (Texel { height: 0.0, shade: Vec3::ONE, roughness: 1.0 }, ranked(patches + specks))
}

#[inline(always)]
fn ice(place: Vec2, _: Vec2) -> (Texel, f32) {
    (water::ice(place), 1.0)
}

#[inline(always)]
fn ripples(place: Vec2, _: Vec2) -> (Texel, f32) {
    (water::ripples(place), 1.0)
}

#[inline(always)]
fn drift(place: Vec2, _: Vec2) -> (Texel, f32) {
    let (texel, lie) = water::drift(place);
    (texel, ranked(lie))
}

/// One lane: two polished ruts with a little dirt in them, and loose snow between.
#[inline(always)]
fn packed(place: Vec2, at: Vec2) -> (Texel, f32) {
    let across = at.x + 0.07 * noise(1, place, [1, 2]);
    let rut = smoothstep(0.36, 0.1, (across.abs() - 0.78).abs() + 0.05 * noise(2, place, [9, 14]));
    let streaks =
        fractal(3, Vec2::new(place.x + 0.02 * noise(1, place, [1, 2]), place.y), [22, 3], 3, 0.75);
    let crumbs = fractal(4, place, [26, 100], 2, 0.7);
    let tread = noise(5, place, [24, 230]);
    let dirt =
        (rut * (0.55 + 0.4 * streaks + 0.25 * noise(6, place, [3, 5])) + 0.1 * streaks + 0.12)
            .clamp(0.0, 1.0);
    let texel = Texel {
        height: -0.035 * rut + 0.007 * streaks + 0.008 * (1.0 - rut) * crumbs + 0.003 * rut * tread,
        shade: Vec3::ONE.lerp(Vec3::new(0.5, 0.51, 0.55), dirt) * (0.97 + 0.03 * crumbs),
        roughness: 1.0,
    };
    (texel, ranked(streaks * 0.6 + 0.5 * crumbs + rut - 0.3))
}

/// A dent of some `depth`, whose edge is so many metres away, with the snow that it pushed aside.
fn pressed(place: Vec2, outside: f32, depth: f32) -> (Texel, f32) {
    let crumbs = fractal(7, place, [22, 170], 2, 0.6);
    let outside = outside + 0.007 * crumbs;
    let sunk = smoothstep(0.012, -0.022, outside);
    let rim = smoothstep(0.0, 0.018, outside) * smoothstep(0.055, 0.018, outside);
    // Its walls are darker than its middle.
    let shade = sunk * (1.0 - 0.35 * ramp(-0.018, -0.05, outside)) * (depth / 0.06).sqrt();
    let texel = Texel {
        height: depth * (rim * (0.16 + 0.12 * crumbs) - sunk) + 0.002 * crumbs,
        shade: Vec3::ONE.lerp(DENTED, shade),
        roughness: 1.0,
    };
    (texel, BESIDE + (1.0 - BESIDE) * ramp(0.06, 0.0, outside + 0.012 * crumbs))
}

/// The metres to the nearest of a walker's prints, which are so far to either side.
fn boots(at: Vec2, apart: f32) -> f32 {
    let step = (at.y / STRIDE).floor();
    let chance = |part: i64| Seed::new(step as u64).with(part).unit() - 0.5;
    let side = 2.0 * (step % 2.0) - 1.0;
    let middle =
        Vec2::new(side * apart + 0.05 * chance(0), (step + 0.5) * STRIDE + 0.1 * chance(1));
    let own = Vec2::from_angle(0.14 * side + 0.2 * chance(2)).rotate(at - middle);
    let sole = (own - Vec2::Y * own.y.clamp(-0.1, 0.085)).length()
        - 0.052
        - 0.012 * ramp(-0.03, 0.06, own.y);
    // The heel has scuffed the snow on its way in.
    let scuff = (own - Vec2::Y * own.y.clamp(-0.22, -0.1)).length()
        - 0.035 * ramp(-0.26, -0.1, own.y)
        + 0.008;
    sole.min(scuff)
}

/// The metres to the nearer of two grooves, which wander a little.
fn grooves(place: Vec2, at: Vec2, apart: f32, width: f32) -> f32 {
    let wander = 0.015 * noise(8 + i32::from(at.x > 0.0), Vec2::new(0.3, place.y), [1, 4]);
    (at.x.abs() - apart + wander).abs() - width / 2.0
}

fn feet(place: Vec2, at: Vec2) -> (Texel, f32) {
    pressed(place, boots(at, 0.1), 0.06)
}

fn skis(place: Vec2, at: Vec2) -> (Texel, f32) {
    let plant = (at.y / (2.0 * STRIDE)).floor();
    let chance = Seed::new(plant as u64).unit() - 0.5;
    let pole = Vec2::new(
        (2.0 * (plant % 2.0) - 1.0) * (0.46 + 0.08 * chance),
        (plant + 0.5 + 0.3 * chance) * 2.0 * STRIDE,
    );
    let basket = ((at - pole) * Vec2::new(1.0, 0.6)).length() - 0.04;
    pressed(place, grooves(place, at, 0.12, 0.08).min(basket), 0.045)
}

fn sled(place: Vec2, at: Vec2) -> (Texel, f32) {
    pressed(place, grooves(place, at, 0.32, 0.055).min(boots(at, 0.08)), 0.05)
}

fn tyres(place: Vec2, at: Vec2) -> (Texel, f32) {
    let outside = grooves(place, at, 0.76, 0.22);
    let (mut texel, alpha) = pressed(place, outside, 0.04);
    // Chevrons, 8 cm apart.
    let phase = ((at.y + 0.7 * outside) / 0.08).rem_euclid(1.0);
    let lug = smoothstep(0.15, 0.3, (phase - 0.5).abs()) * ramp(0.0, -0.02, outside);
    texel.height += 0.009 * lug;
    texel.shade = texel.shade.lerp(Vec3::ONE, 0.5 * lug);
    (texel, alpha)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fringe_covers_about_what_its_vertices_ask() {
        let FilmPictures { alphas, .. } = draw(Dressing::Fringe, 2);
        let shown = |cover: f32| {
            let shows = |own: &&u8| f32::from(**own) / 255.0 * alpha(cover) >= Dressing::CUTOFF;
            alphas.iter().filter(shows).count() as f32 / alphas.len() as f32
        };
        assert_eq!([shown(0.0), shown(WHOLE + 0.01)], [0.0, 1.0]);
        assert!((shown(0.2) - 0.25).abs() < 0.12 && (shown(0.6) - 0.75).abs() < 0.12);
    }
}
