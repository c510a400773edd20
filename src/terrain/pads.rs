//! Levels the ground under structures, by cut and fill.

use super::field::{Earthwork, Ground, SplatLayer};
use crate::base::geometry::{MaterialId, Outline};
use crate::base::math::color::to_byte;
use crate::base::math::{ramp, smoothstep};
use crate::base::raster::Sparse;
use glam::{DVec2, IVec2};
use std::collections::BTreeMap;

pub struct Pad {
    /// What stands on it.
    pub base: Outline,
    pub height: f32,
    /// Metres of level ground round the base.
    pub margin: f64,
    /// Metres over which cut and fill then return to the ground.
    pub shoulder: f64,
    pub material: Option<MaterialId>,
}

/// What the pads make of one pixel.
#[derive(Clone, Copy, Default)]
struct Levelled {
    /// The sum of their weighted heights, and that of the weights.
    sum: DVec2,
    strength: f32,
    /// The height of the highest that has a base on it.
    footing: Option<f32>,
}

/// The ground under a base depends on the pixels within so many of it, which is a cell's diagonal.
const FOOTING: f64 = 1.42;

/// Moves the ground, and returns the pads' materials. No side of a `cell` of the lattice is longer than that.
pub fn level(ground: &mut Ground, pads: &[Pad], cell: f64) -> Vec<SplatLayer> {
    let pixel = ground.pixel_size.max_element();
    let footing = FOOTING * if cell > 1.01 * pixel { cell + pixel } else { pixel };
    let mut pixels = Sparse::new(Levelled::default());
    let mut covers = BTreeMap::<MaterialId, BTreeMap<[i32; 2], u8>>::new();
    for pad in pads {
        let flat = footing.max(pad.margin + pixel / 2.0);
        let reach = flat + pad.shoulder;
        let [min, max] = pad.base.extent();
        for at in ground.pixels_between([min - reach - pixel, max + reach + pixel]).columns() {
            let distance = pad.base.distance(at.as_dvec2() * ground.pixel_size);
            let strength = smoothstep(reach.max(1.001 * flat) as f32, flat as f32, distance as f32);
            let own = pixels.get_mut(at);
            // Level ground outweighs any shoulder that reaches over it.
            let weight = f64::from(strength / (1.02 - strength));
            own.sum += DVec2::new(pad.height.into(), 1.0) * weight * weight;
            own.strength = own.strength.max(strength);
            if distance <= footing {
                own.footing = Some(own.footing.map_or(pad.height, |other| other.max(pad.height)));
            }
            if let Some(material) = pad.material {
                let cover = covers.entry(material).or_default().entry(at.into()).or_default();
                *cover =
                    to_byte(ramp(1.0, -1.0, ((distance - pad.margin) / pixel) as f32)).max(*cover);
            }
        }
    }
    let moved = |(at, own): (IVec2, Levelled)| {
        if let Some(height) = own.footing {
            return Some((at, height, Earthwork::Footing));
        }
        // Water and the bed of a road give way only to a base.
        let place = at.as_dvec2() * ground.pixel_size;
        let is_free = own.strength > 0.0
            && ground.earthwork_at(place) != Earthwork::Bed
            && ground.flood_at(place).is_none();
        is_free.then(|| {
            let natural = ground.height_of(at);
            let kind = if own.strength == 1.0 { Earthwork::Bed } else { Earthwork::Shoulder };
            (at, natural + ((own.sum.x / own.sum.y) as f32 - natural) * own.strength, kind)
        })
    };
    let moved: Vec<_> = pixels.pixels().filter_map(moved).collect();
    ground.reshape(&moved);
    let layer = |(material, covers): (_, BTreeMap<[i32; 2], u8>)| {
        ground.paint(material, covers.into_iter().map(|(at, cover)| (at.into(), cover)))
    };
    covers.into_iter().map(layer).collect()
}
