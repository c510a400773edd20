//! What a recipe says about snow on terrain.

use super::bank::Bank;
use super::icicles::Icicles;
use super::trail::Stretch;
use super::weathered::Weathered;
use crate::base::raster::Draped;
use crate::terrain::field::Tops;
use anyhow::{Result, ensure};
use glam::DVec2;
use std::sync::Arc;

/// Snow this many metres thick hides anything.
const OPAQUE: f32 = 0.15;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Snow {
    /// Metres where the map is 1, or everywhere without a map.
    pub depth: f32,
    pub map: Option<Draped<f32>>,
    /// Multiplies every depth, for the frames of a snowfall or a thaw.
    pub factor: f32,
    /// The map's greatest value, or 1 without a map.
    pub map_peak: f32,
    /// Heights between which snow grows from nothing to its depth.
    pub line: Option<[f32; 2]>,
    /// Slopes, in degrees, between which snow thins to nothing.
    pub shed: Option<[f32; 2]>,
    pub tops: Tops,
    /// A factor for each `MaterialId`. Empty if they are all 1.
    pub on_materials: Vec<f32>,
    /// Whether it is drawn as a surface of its own, over the bare solid.
    pub is_separate: bool,
    /// The metres over which separate snow breaks into patches and dust, beyond its edge.
    pub fringe: f32,
    pub icicles: Option<Icicles>,
    /// Of tracks and ploughed roads.
    pub stretches: Arc<[Stretch]>,
    pub weather: Weather,
    /// What the weather made of the fall, once it has run. It takes the place of the map and the line.
    pub weathered: Option<Weathered>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Weather {
    pub wind: Option<Wind>,
    /// The steepest slope that snow rests on, in degrees.
    pub slide: Option<f64>,
    /// Metres over which snow fills hollows.
    pub settle: Option<f64>,
    pub melt: Option<Melt>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Wind {
    /// An azimuth.
    pub from: f64,
    /// From 0 to 1.
    pub strength: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Melt {
    /// Metres that open level ground loses.
    pub amount: f32,
    /// The azimuth and elevation of the sun at noon, in degrees.
    pub azimuth: f64,
    pub elevation: f64,
}

impl Snow {
    /// The deepest snow, in cells.
    pub const MAX_CELLS: f64 = 16_384.0;
    /// The widest fringe, in cells.
    pub const MAX_FRINGE: f64 = 20.0;

    pub fn uniform(depth: f32) -> Self {
        Self {
            depth,
            factor: 1.0,
            map: None,
            map_peak: 1.0,
            line: None,
            shed: None,
            tops: Tops::Volume,
            on_materials: Vec::new(),
            is_separate: false,
            fringe: 0.0,
            icicles: None,
            stretches: Arc::default(),
            weather: Weather::default(),
            weathered: None,
        }
    }

    /// The same with a share of its depth, on each of so many materials.
    #[must_use]
    pub fn thinned(&self, share: f32, materials: usize) -> Self {
        let factor = |id: usize| share * self.on_materials.get(id).unwrap_or(&1.0);
        Self { on_materials: (0..materials).map(factor).collect(), ..self.clone() }
    }

    /// The part of it between two corners.
    #[must_use]
    pub fn share(&self, corners: [DVec2; 2]) -> Self {
        Self {
            map: self.map.as_ref().map(|map| map.share(corners)),
            weathered: self.weathered.as_ref().map(|snow| snow.share(corners)),
            stretches: self.stretches.iter().filter(|own| own.reaches(corners)).copied().collect(),
            ..self.clone()
        }
    }

    /// How many columns from a point the snow may be, that its fringe or its bank depends on.
    pub fn dressing_reach(&self, cell: f64) -> i32 {
        let columns =
            |metres: f64| if metres > 0.0 { (metres / cell).ceil() as i32 + 2 } else { 0 };
        let has_banks = self.stretches.iter().any(|own| own.mark.plough.is_some());
        columns(1.5 * f64::from(self.fringe)).max(if has_banks {
            columns(Bank::widest(cell)) + 6
        } else {
            0
        })
    }

    /// Forgets how deep the level's snow gets. That shows on other columns only if all of it is thin, or in
    /// a thaw.
    pub fn narrow(&mut self) {
        if self.factor >= 1.0 {
            self.map_peak = self.map_peak.min(4.0 * OPAQUE / self.depth);
        }
        self.weathered.iter_mut().for_each(|snow| snow.deepest = 0.0);
    }

    /// No column has more than this.
    pub fn deepest(&self) -> f32 {
        self.scaled(self.weathered.as_ref().map_or(self.depth * self.map_peak, |snow| snow.deepest))
    }

    /// The most snow that falls on any column, before drifts and piles add to it.
    fn deepest_fall(&self) -> f32 {
        self.scaled(self.depth * self.map_peak)
    }

    fn scaled(&self, depth: f32) -> f32 {
        depth * self.factor.max(1.0) * self.on_materials.iter().copied().fold(1.0, f32::max)
    }

    /// Metres of snow that hide what is under it. A level whose snow is all thin still shows it.
    pub fn opaque_depth(&self) -> f32 {
        (0.4 * self.deepest_fall()).clamp(f32::MIN_POSITIVE, OPAQUE)
    }

    /// Whether deeper snow elsewhere would change how this looks.
    pub fn is_all_thin(&self) -> bool {
        self.opaque_depth() < OPAQUE
    }

    /// Metres of snow that a thaw hides, on average. Thinner snow is just as white, so without this
    /// it would all vanish in the last frame.
    pub fn thaw(&self) -> f32 {
        let left = self.factor.min(1.0);
        self.deepest_fall() * left * (1.0 - left)
    }

    /// Refuses snow that is too deep for a lattice with cells of this size.
    pub fn check_depth(&self, cell: f64) -> Result<()> {
        let deepest = f64::from(self.deepest());
        ensure!(
            deepest / cell <= Self::MAX_CELLS,
            "snow up to {deepest} m deep is too much for cells of {cell} m: lower snow.depth or raise mesh.cell_size"
        );
        Ok(())
    }
}
