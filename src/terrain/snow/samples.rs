//! Seeded random snow for property tests. Every key of snow belongs here.

use super::settings::{Melt, Snow, Weather, Wind};
use super::weather::weathered;
use crate::base::memo::Memory;
use crate::base::raster::{Draped, Raster};
use crate::terrain::field::samples::{Dice, random_terrain};
use crate::terrain::field::{Terrain, Tops};

pub fn random_snowy_terrain(number: u64) -> (Terrain, Snow) {
    let mut dice = Dice::new(number);
    let terrain = random_terrain(&mut dice);
    let mut snow = Snow::uniform(dice.roll(-0.5, 3.5).max(0.0) as f32);
    let (min, max) = terrain.footprint();
    let patches = Raster::from_fn(9, 9, |x, z| dice.waves(z * 4, x * 4).max(0.0));
    snow.map = dice.one_in(2.0).then(|| Draped::covering(patches, min, max));
    snow.line = dice.one_in(3.0).then_some([8.0, 14.0]);
    snow.shed = dice.one_in(3.0).then_some([35.0, 60.0]);
    if terrain.ground.is_some() && dice.one_in(4.0) {
        snow.tops = Tops::Heightmap;
    }
    if dice.one_in(5.0) {
        snow.on_materials = vec![1.0, 1.0, 1.0, 1.0, 0.0, 0.5];
    }
    if dice.one_in(4.0) {
        snow.weather = random_weather(&mut dice, terrain.lattice.cell);
        snow = weathered(snow, &terrain, terrain.lattice.rect, &Memory::default());
    }
    (terrain, snow)
}

/// All four rules, for cells of this size.
pub fn random_weather(dice: &mut Dice, cell: f64) -> Weather {
    Weather {
        wind: Some(Wind { from: dice.roll(0.0, 360.0), strength: dice.roll(0.1, 1.0) }),
        slide: Some(dice.roll(25.0, 50.0)),
        settle: Some(cell * dice.roll(0.5, 12.0)),
        melt: Some(Melt {
            amount: dice.roll(0.1, 0.6) as f32,
            azimuth: dice.roll(0.0, 360.0),
            elevation: dice.roll(10.0, 90.0),
        }),
    }
}
