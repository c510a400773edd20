//! The top surface, as the weather sees it.

use super::span::Span;
use crate::terrain::field::{Grid, Shelter};
use glam::DVec2;
use std::borrow::Cow;

pub struct Relief {
    /// Metres between columns along X and Z.
    pub spacing: DVec2,
    /// The height of what snow lies on. A column without a top has that of the ground around it.
    pub floor: Grid<f32>,
    /// `None` if nothing stands over the floor.
    pub skyline: Option<Grid<f32>>,
    /// Metres from the lowest of those heights to the highest.
    pub range: f32,
    /// The share of its snow that each top is too steep to hold, in 255ths. `None` without slides.
    pub loose: Option<Grid<u8>>,
    pub shelters: Vec<Shelter>,
    pub spans: Vec<Span>,
}

impl Relief {
    /// The height of the highest thing in each column, structures included, unless they only span it.
    pub fn skyline(&self) -> &Grid<f32> {
        self.skyline.as_ref().unwrap_or(&self.floor)
    }

    /// The height of what stands in the way of the wind and the sun from the ground up.
    pub fn walls(&self) -> Cow<'_, Grid<f32>> {
        let mut walls = Cow::Borrowed(self.skyline());
        // Snow lies on the span of an edit, so the skyline has that.
        for span in self.spans.iter().filter(|span| self.skyline()[span.at] == span.top) {
            walls.to_mut()[span.at] = span.base;
        }
        walls
    }

    pub fn cell(&self) -> f64 {
        self.spacing.min_element()
    }
}
