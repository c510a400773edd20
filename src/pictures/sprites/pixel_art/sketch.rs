//! A frame of pixel art that has yet to be lit.

use super::palette::{Rgb, rgb};
use crate::base::math::color::{to_byte, to_srgb};
use crate::base::raster::Raster;
use crate::pictures::render::Crisp;
use crate::pictures::sprites::frame::{Frame, empty};
use crate::spec::Pass;
use glam::Vec3;

pub const SIDES: [[isize; 2]; 4] = [[0, 1], [-1, 0], [1, 0], [0, -1]];
pub const CORNERS: [[isize; 2]; 4] = [[-1, -1], [1, -1], [-1, 1], [1, 1]];

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// One that `joins` is at the edge of a tile, where the next one starts.
    Surface {
        light: u8,
        joins: bool,
    },
    Outline,
    Other,
}

pub struct Sketch {
    pub(super) frame: Frame,
    pub(super) marks: Raster<Mark>,
    /// Where the ground is in shadow. It is empty if that is not shown.
    pub(super) shadow: Vec<bool>,
    /// The colour of full light.
    pub(super) sun: Vec3,
}

impl Sketch {
    /// `store` gives the bytes of a pixel in any pass but colour.
    pub fn new(
        traced: &Raster<Option<Crisp>>,
        passes: &[Pass],
        store: impl Fn(&Crisp, Pass) -> [u8; 4],
        joins: impl Fn(&Crisp) -> bool,
        sun: Vec3,
    ) -> Self {
        let shown = traced.map(|own| own.filter(|own| own.pixel.alpha > 0.0));
        let stored = |own: Crisp, pass: Pass| {
            let [r, g, b] = to_srgb(own.pixel.color);
            if pass == Pass::Color { [r, g, b, 255] } else { store(&own, pass) }
        };
        let picture = |&pass: &Pass| {
            (pass, shown.map(|own| own.map_or(empty(pass), |own| stored(own, pass))))
        };
        let mark = |own: Crisp| Mark::Surface { light: to_byte(own.light), joins: joins(&own) };
        let marks = shown.map(|own| own.map_or(Mark::Other, mark));
        Self { frame: Frame(passes.iter().map(picture).collect()), marks, shadow: Vec::new(), sun }
    }

    /// `hidden` is 0 or 1 at each pixel. It goes in the shadow's pass, and under the colour if it `is_shown`.
    pub fn cast_shadow(&mut self, hidden: &Raster<f32>, is_shown: bool) {
        if let Some(picture) = self.frame.0.get_mut(&Pass::Shadow) {
            *picture = hidden.map(|share| [0, 0, 0, to_byte(share)]);
        }
        self.shadow = hidden.values.iter().filter(|_| is_shown).map(|&share| share > 0.0).collect();
    }

    /// The pixels at some steps from one, where those are on the canvas.
    pub(super) fn around<const N: usize>(
        &self,
        at: usize,
        steps: [[isize; 2]; N],
    ) -> impl Iterator<Item = usize> + use<N> {
        let Raster { width, height, .. } = self.marks;
        steps.into_iter().filter_map(move |[x, y]| {
            let x = (at % width).checked_add_signed(x).filter(|&x| x < width)?;
            Some((at / width).checked_add_signed(y).filter(|&y| y < height)? * width + x)
        })
    }

    pub(super) fn is_surface(&self, at: usize) -> bool {
        matches!(self.marks.values[at], Mark::Surface { .. })
    }

    /// Changes a pixel in every pass that follows the subject: to be as another is, or to be empty.
    fn copy(&mut self, from: Option<usize>, to: usize, mark: Mark) {
        for (&pass, picture) in self.frame.0.iter_mut().filter(|(pass, _)| **pass != Pass::Shadow) {
            let is_dark = pass == Pass::Emissive && mark == Mark::Outline;
            picture.values[to] = from.map_or(empty(pass), |from| {
                if is_dark { [0, 0, 0, 255] } else { picture.values[from] }
            });
        }
        self.marks.values[to] = mark;
    }

    /// Drops specks, fills pinholes, and may draw an outline. That has no corners, and so is never two pixels thick.
    pub(super) fn clean(&mut self, is_outlined: bool) {
        for at in 0..self.marks.values.len() {
            if self.is_surface(at) {
                if !self
                    .around(at, SIDES)
                    .chain(self.around(at, CORNERS))
                    .any(|own| self.is_surface(own))
                {
                    self.copy(None, at, Mark::Other);
                }
            } else if at > 0
                && self.is_surface(at - 1)
                && self.around(at, SIDES).filter(|&own| self.is_surface(own)).count() == 4
            {
                self.copy(Some(at - 1), at, self.marks.values[at - 1]);
            }
        }
        for at in (0..self.marks.values.len()).filter(|_| is_outlined) {
            if matches!(self.marks.values[at], Mark::Surface { joins: false, .. }) {
                for beside in self.around(at, SIDES) {
                    if self.marks.values[beside] == Mark::Other {
                        self.copy(Some(at), beside, Mark::Outline);
                    }
                }
            }
        }
    }

    /// Changes the colour of each pixel that shows, given its mark and its place.
    pub(super) fn recolor(&mut self, color: impl Fn(Rgb, Mark, [usize; 2]) -> Rgb) {
        let Some(Raster { width, values, .. }) = self.frame.0.get_mut(&Pass::Color) else { return };
        for (at, pixel) in values.iter_mut().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let own = color(rgb(*pixel), self.marks.values[at], [at % *width, at / *width]);
            pixel[..3].copy_from_slice(&own);
        }
    }

    pub(super) fn color(&self, at: usize) -> [u8; 4] {
        self.frame[Pass::Color].values[at]
    }

    pub(super) fn set_color(&mut self, at: usize, color: [u8; 4]) {
        self.frame.0.entry(Pass::Color).and_modify(|picture| picture.values[at] = color);
    }
}
