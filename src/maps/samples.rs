//! What the top of each column looks like.

use super::texel::Texel;
use super::{PixelRegion, occlusion, resample};
use crate::field::ColumnRect;
use crate::geometry::MaterialId;
use crate::level::Level;
use crate::math::lerp;
use crate::mesh::Palette;
use crate::surface::Crossing;
use crate::surface::{self, Patch};
use glam::{DVec2, IVec2, Vec3};

/// The columns that a chunk's pixel regions are made from.
pub struct ColumnSamples<'a> {
    level: &'a Level,
    patch: &'a Patch<'a>,
    palette: Palette<'a>,
    rect: ColumnRect,
    columns: Vec<Texel>,
    is_all_open: bool,
}

impl<'a> ColumnSamples<'a> {
    /// The columns that a patch must hold to sample `rect` with occlusion.
    pub fn reach(rect: ColumnRect) -> ColumnRect {
        rect.grown(occlusion::REACH)
    }

    pub fn new(level: &'a Level, patch: &'a Patch<'a>, rect: ColumnRect, occluded: bool) -> Self {
        let palette = Palette::new(level);
        let count = rect.width() * rect.height();
        let mut samples =
            Self { level, patch, palette, rect, columns: Vec::new(), is_all_open: true };
        let mut columns = vec![Texel { normal: Vec3::Y, sky: 1.0, ..Texel::default() }; count];
        let mut heights = vec![1e30; count];
        let mut slopes = [vec![0.0; count], vec![0.0; count]];
        for z in rect.min.y..=rect.max.y {
            for at in (rect.min.x..rect.max.x + 1).map(|x| IVec2::new(x, z)) {
                samples.is_all_open &= patch.tops[at].is_open;
                let (Some(top), index) = (samples.top(at), rect.index(at)) else { continue };
                let per_rise = -1.0 / top.normal.y.max(0.05);
                columns[index] = samples.texel(&top);
                heights[index] = top.position.y as f32;
                slopes[0][index] = top.normal.x * per_rise;
                slopes[1][index] = top.normal.z * per_rise;
            }
        }
        if occluded {
            let sky = occlusion::open_sky(patch, rect, &heights, &slopes);
            columns.iter_mut().zip(sky).for_each(|(column, sky)| column.sky = sky);
        }
        Self { columns, ..samples }
    }

    #[inline]
    fn top(&self, at: IVec2) -> Option<Crossing> {
        let column = self.patch.signs[at];
        if self.patch.tops[at].is_open {
            Some(surface::top_crossing(self.patch, at))
        } else {
            column
                .has_solid()
                .then(|| surface::vertical_crossing(self.patch, at, column.highest, 0.0))
        }
    }

    #[inline]
    fn texel(&self, top: &Crossing) -> Texel {
        let (color, material, snow) = self.palette.look(top);
        let [bare, white] =
            [material, MaterialId::SNOW].map(|id| &self.level.materials[usize::from(id.0)]);
        let roughness = lerp(bare.roughness, white.roughness, snow);
        let mask = f32::from(bare.is_masked);
        Texel { color, normal: top.normal, snow, sky: 1.0, roughness, mask, solid: 1.0 }
    }

    /// A region's pixels, row by row, of whatever is highest.
    pub(super) fn tops(&self, region: &PixelRegion) -> Vec<Texel> {
        self.pixels(&self.columns, region)
    }

    /// The same for open ground alone. It spreads a column into whatever stands beside it, so that
    /// filtering brings no snow from a roof down to the ground.
    pub(super) fn open_ground(&self, region: &PixelRegion) -> Vec<Texel> {
        if self.is_all_open {
            return self.tops(region);
        }
        let is_open = |at: &IVec2| self.patch.tops[*at].is_open;
        let mut columns = self.columns.clone();
        for at in self.rect.columns().filter(|at| !is_open(at)) {
            let around = ColumnRect::around(at, 1).clipped(self.rect);
            let count = around.columns().filter(is_open).count();
            let mut mean = Texel::default();
            for next in around.columns().filter(is_open) {
                mean.add(&self.columns[self.rect.index(next)], 1.0 / count as f32);
                columns[self.rect.index(at)] = mean;
            }
        }
        self.pixels(&columns, region)
    }

    fn pixels(&self, columns: &[Texel], region: &PixelRegion) -> Vec<Texel> {
        let mut pixels = resample::resample(columns, self.rect, region);
        // Pixels finer than the lattice can show more of a colormap, and sharper snow lines.
        if region.footprint.max_element() < 1.0 {
            let [across, down] = &region.places;
            let places = down.iter().flat_map(|&z| across.iter().map(move |&x| DVec2::new(x, z)));
            for (pixel, place) in pixels.iter_mut().zip(places) {
                if let Some(ground) = self.between_columns(place) {
                    *pixel = Texel { sky: pixel.sky, ..self.texel(&ground) };
                }
            }
        }
        pixels
    }

    /// The ground at a place, if it is open on all sides.
    fn between_columns(&self, place: DVec2) -> Option<Crossing> {
        let min = place.floor().as_ivec2();
        let max = place.ceil().as_ivec2();
        let open = |x, z| self.top(IVec2::new(x, z)).filter(|top| top.open);
        let across = place - place.floor();
        let row = |z| Some(open(min.x, z)?.towards(&open(max.x, z)?, across.x));
        Some(row(min.y)?.towards(&row(max.y)?, across.y))
    }
}
