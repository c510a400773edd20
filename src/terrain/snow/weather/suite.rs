//! Holds each rule to its plain version and to its promises, on seeded random levels.

use super::relief::Relief;
use super::shadow::Ray;
use super::{apply, reach, reference, survey};
use crate::base::math::{heading, ramp};
use crate::base::raster::Raster;
use crate::terrain::field::samples::Dice;
use crate::terrain::field::{Grid, Ground, Terrain};
use crate::terrain::snow::samples::{random_snowy_terrain, random_weather};
use crate::terrain::snow::{Snow, Weather};
use glam::DVec2;

/// The four rules, each by itself.
fn apart(all: Weather) -> [Weather; 4] {
    let none = Weather::default();
    [
        Weather { wind: all.wind, ..none },
        Weather { slide: all.slide, ..none },
        Weather { settle: all.settle, ..none },
        Weather { melt: all.melt, ..none },
    ]
}

/// Steep hills with cells of 0.1 m to 100 m, in a basin that no snow leaves.
fn basin(dice: &mut Dice) -> Terrain {
    let cell = libm::pow(10.0, dice.roll(-1.0, 2.0));
    let heights = Raster::from_fn(70, 61, |x, z| {
        let inset = x.min(z).min(69 - x).min(60 - z) as f32;
        cell as f32 * (12.0 + 7.0 * dice.waves(x, z)) * -ramp(16.0, 28.0, inset)
    });
    Terrain::new(Some(Ground::new(heights, DVec2::splat(cell))), Vec::new(), None, None).unwrap()
}

fn surveyed(snow: &Snow, weather: Weather, terrain: &Terrain) -> (Relief, Grid<f32>) {
    survey::survey(
        &Snow { weather, weathered: None, ..snow.clone() },
        terrain,
        terrain.lattice.rect,
    )
}

#[test]
fn each_rule_matches_its_plain_version() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let (terrain, snow) = match seed % 3 {
            0 => (basin(&mut dice), Snow::uniform(1.5)),
            _ => random_snowy_terrain(seed),
        };
        for weather in apart(random_weather(&mut dice, terrain.lattice.cell)) {
            let (relief, mut depths) = surveyed(&snow, weather, &terrain);
            let expected = match weather {
                Weather { wind: Some(wind), .. } => reference::wind(wind, &relief, &depths),
                Weather { slide: Some(slope), .. } => reference::slide(slope, &relief, &depths),
                Weather { settle: Some(reach), .. } => reference::settle(reach, &relief, &depths),
                Weather { melt, .. } => reference::melt(melt.unwrap(), &relief, &depths),
            };
            apply(&weather, &relief, &mut depths);
            for at in depths.rect.columns() {
                let [found, expected] = [depths[at], expected[at]];
                let is_close = (found - expected).abs() < 2e-3 * (1.0 + expected);
                assert!(is_close, "seed {seed}, {weather:?}, at {at}: {found} for {expected}");
            }
        }
    }
}

#[test]
fn moving_snow_makes_and_loses_none() {
    let volume = |depths: &Grid<f32>| depths.values.iter().map(|&d| f64::from(d)).sum::<f64>();
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let terrain = basin(&mut dice);
        let cell = terrain.lattice.cell;
        let all = Weather { melt: None, ..random_weather(&mut dice, cell) };
        let [wind, slide, settle, _] = apart(all);
        for weather in [wind, slide, settle, all] {
            let snow = Snow::uniform(cell.min(2.0) as f32);
            let (relief, before) = surveyed(&snow, weather, &terrain);
            let mut after = before.clone();
            apply(&weather, &relief, &mut after);
            assert!(after.values != before.values, "seed {seed}: {weather:?} did nothing");
            assert!(after.values.iter().all(|&depth| depth >= 0.0), "seed {seed}, {weather:?}");
            let kept = volume(&after) / volume(&before);
            assert!((kept - 1.0).abs() < 1e-3, "seed {seed}: {weather:?} keeps {kept}");
        }
    }
}

#[test]
fn no_rule_reads_beyond_its_stated_reach() {
    for (seed, cell) in (0..).zip([5.0, 12.0, 30.0, 100.0]) {
        let mut dice = Dice::new(seed);
        let rules = apart(random_weather(&mut dice, cell));
        // A long slope that falls away from a peak, which is there or not.
        let [low, high] = [0.0, 900.0].map(|peak| {
            let height = |x, z| cell as f32 * (4.0 * dice.waves(x, z) - 0.9 * x as f32);
            let heights = Raster::from_fn(500, 9, |x, z| height(x, z) + peak * f32::from(x == 0));
            let ground = Ground::new(heights, DVec2::splat(cell));
            Terrain::new(Some(ground), Vec::new(), None, None).unwrap()
        });
        for weather in rules {
            let [low_snow, high_snow] = [&low, &high].map(|terrain| {
                let (relief, mut depths) = surveyed(&Snow::uniform(1.0), weather, terrain);
                apply(&weather, &relief, &mut depths);
                depths
            });
            let changed = low_snow.rect.columns().filter(|&at| low_snow[at] != high_snow[at]);
            let farthest = changed.map(|at| at.x).max().unwrap();
            assert!(farthest <= reach(&weather, &low.lattice), "{farthest}: {weather:?}");
        }
    }
}

#[test]
fn a_ray_keeps_near_its_line_in_any_direction() {
    for azimuth in (0..360).step_by(7) {
        let toward = heading(azimuth.into());
        let ray = Ray::new(DVec2::ONE, toward, 0.5, 300.0, f32::INFINITY);
        let columns = reference::along(&ray);
        for &(offset, drop) in &columns {
            let offset = offset.as_dvec2();
            assert!(offset.perp_dot(toward).abs() < 1.0 + 0.3 * offset.length().sqrt());
            assert!((f64::from(drop) - 0.5 * offset.dot(toward)).abs() < 1e-3);
        }
        let steps = (300.0 * toward.abs().max_element()) as i32;
        let is_met = |step| columns.iter().any(|(offset, _)| offset.abs().max_element() == step);
        assert!((1..=steps).all(|step| is_met(step) || is_met(step + 1) || step == steps));
    }
}
