//! Gives a level the materials that its snow brings with it, and opens the banks of ploughed roads at junctions.

use crate::base::geometry::{Dressing, Material, MaterialId, Tiling, TilingPicture, TriangleBvh};
use crate::base::math::ramp;
use crate::base::memo::{Keyed, Memo};
use crate::spec::LevelSpec;
use crate::terrain::level::Level;
use crate::terrain::patterns::films;
use crate::terrain::snow::cap::CapKeys;
use crate::terrain::snow::trail::{self, Floor, Mark};
use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use std::collections::BTreeSet;

/// Metres from a bed's edge to the middle of its bank, and over which that falls towards a road that is not ploughed.
const BANK: f64 = 1.0;
const OPENING: f32 = 1.5;

/// Their pictures are so many times coarser than they should be.
pub fn add_materials(spec: &mut LevelSpec, coarseness: usize, memo: &impl Memo) -> Result<()> {
    let Level { snow, materials, .. } = &mut spec.draft;
    let mut wanted = BTreeSet::new();
    if let Some(snow) = snow {
        let marks = snow.stretches.iter().map(|own| own.mark);
        wanted.extend(
            marks.filter(|mark| mark.plough.is_none_or(|own| own.left > 0.0)).map(|mark| mark.film),
        );
        wanted.extend((snow.fringe > 0.0).then_some(Dressing::Fringe));
        wanted.extend(snow.icicles.map(|_| Dressing::Icicle));
    }
    let has_icicles = spec
        .structures
        .iter()
        .any(|own| own.snow.and_then(CapKeys::of).and_then(CapKeys::has_icicles) == Some(true));
    wanted.extend(has_icicles.then_some(Dressing::Icicle));
    if materials.len() + wanted.len() > 1 << u8::BITS {
        return Err(spec.snow_key.error(format_args!(
            "needs {} materials of its own, for its fringe, tracks and icicles, and a level may have 256; merge some",
            wanted.len()
        )));
    }
    let snow = MaterialId::SNOW.of(materials).clone();
    for dressing in wanted {
        let tiling =
            (dressing != Dressing::Icicle).then(|| tiling(dressing, &snow, coarseness, memo));
        materials.push(Material { tiling, ..dressing.material(&snow) });
    }
    Ok(())
}

fn tiling(film: Dressing, snow: &Material, coarseness: usize, memo: &impl Memo) -> Tiling {
    let drawn =
        memo.run("film", (film, coarseness), |(film, coarseness)| films::draw(film, coarseness));
    let color = TilingPicture {
        alphas: drawn.alphas.clone(),
        ..TilingPicture::new(drawn.color.clone(), true)
    };
    let normal = drawn.normal.clone().map(|own| Keyed::from(TilingPicture::new(own, false)));
    Tiling {
        color: Some(color.into()),
        normal: normal.or_else(|| snow.tiling.as_ref()?.normal.clone()),
        ..Tiling::blank(films::size(film).y.into(), snow.color)
    }
}

/// Where ploughed roads meet, each bed cuts through the other's banks anyway.
pub fn open_banks(Level { snow, roads, .. }: &mut Level) {
    let Some(snow) = snow.as_mut().filter(|snow| !snow.stretches.is_empty()) else { return };
    let others = roads.iter().filter(|road| road.plough.is_none()).flat_map(|road| {
        let mark = Mark {
            film: Dressing::Packed,
            half_width: road.width / 2.0,
            floor: Floor::Ground,
            plough: None,
        };
        trail::stretches(&road.corners(), road.is_closed, mark)
    });
    let others: Vec<_> = others.collect();
    let bvh = TriangleBvh::new(others.iter().map(|own| {
        let [from, to] = own.ends.map(|end| end.position.as_vec3());
        let reach = own.mark.half_width as f32 + OPENING;
        [from.min(to) - reach, from.max(to) + reach, from]
    }));
    let mut stretches = snow.stretches.to_vec();
    for stretch in stretches.iter_mut().filter(|own| own.mark.plough.is_some()) {
        for (station, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let station = &mut stretch.ends[station];
            let place = station.position.xz()
                + station.side * (2.0 * side as f64 - 1.0) * (stretch.mark.half_width + BANK);
            let p = Vec3::new(place.x as f32, 0.0, place.y as f32);
            bvh.find(p, p, |number| {
                let outside = others[number].distance_to(place) - others[number].mark.half_width;
                station.banks[side] = station.banks[side].min(ramp(0.0, OPENING, outside as f32));
                false
            });
        }
    }
    snow.stretches = stretches.into();
}
