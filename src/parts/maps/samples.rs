//! What the top of each column looks like.

use super::texel::Texel;
use super::{PixelRegion, resample};
use crate::base::geometry::{Dressing, MaterialId, Mesh, Tiling};
use crate::base::math::{Bounds, lerp, ramp};
use crate::parts::mesh::{Appearance, Palette};
use crate::terrain::field::{ColumnRect, Grid};
use crate::terrain::level::Level;
use crate::terrain::surface::{self, Crossing, Patch, occlusion};
use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};

/// Columns from an edit over which occlusion passes from the colour to its own texture.
const HANDOVER: i32 = 5;

/// The columns that a chunk's pixel regions are made from.
pub struct ColumnSamples<'a> {
    pub(super) level: &'a Level,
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
        let mut columns = Vec::with_capacity(count);
        let mut heights = Vec::with_capacity(count);
        let mut slopes = [Vec::with_capacity(count), Vec::with_capacity(count)];
        let nothing = Texel { normal: Vec3::Y, sky: 1.0, light: 1.0, ..Texel::default() };
        let mut row = Vec::with_capacity(rect.width());
        for z in rect.min.y..=rect.max.y {
            let first = rect.min.with_y(z);
            samples.is_all_open &=
                patch.tops.row(first, rect.width()).iter().all(|top| top.is_open);
            row.clear();
            row.extend((first.x..rect.max.x + 1).map(|x| highest(patch, first.with_x(x))));
            let tops = || row.iter().map(Option::as_ref);
            columns.extend(
                tops().map(|top| top.map_or(nothing, |&top| samples.texel(&patch.ledged(top)))),
            );
            heights.extend(tops().map(|top| top.map_or(1e30, |top| top.position.y as f32)));
            for (slopes, axis) in slopes.iter_mut().zip([0, 2]) {
                let slope = |top: &Crossing| top.normal[axis] * (-1.0 / top.normal.y.max(0.05));
                slopes.extend(tops().map(|top| top.map_or(0.0, slope)));
            }
        }
        if occluded {
            let sky = occlusion::open_sky(patch, rect, &heights, &slopes);
            columns.iter_mut().zip(sky).for_each(|(column, sky)| column.sky = sky);
            level
                .terrain
                .each_sheltered(rect, |at, exposure| columns[rect.index(at)].sky *= exposure.sky);
        }
        Self { columns, ..samples }
    }

    /// The same columns on a patch without their snow, under the same sky.
    pub fn on(&self, summer: &'a Patch<'a>) -> Self {
        let mut bare = Self::new(self.level, summer, self.rect, false);
        bare.columns.iter_mut().zip(&self.columns).for_each(|(bare, snowy)| bare.sky = snowy.sky);
        bare
    }

    /// Gives the vertices of open ground their occlusion.
    pub fn occlude(&self, mesh: &mut Mesh) {
        for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.open) {
            let around = self.patch.lattice().columns_around(vertex.position.as_dvec3());
            let sky = |&(at, weight): &(IVec2, f32)| {
                self.columns[self.rect.index(self.rect.nearest(at))].sky * weight
            };
            vertex.light *= occlusion::light(around.iter().map(sky).sum());
        }
    }

    /// Moves occlusion into the colour of open ground beside edits. Vertex colours hold theirs, so the
    /// two then match in any light.
    pub fn hand_over_occlusion(&mut self) {
        if !self.patch.solid.has_edits() {
            return;
        }
        let held = self.rect.grown(HANDOVER).clipped(self.patch.lattice().rect);
        let is_open = |at: IVec2| self.patch.tops[self.patch.tops.rect.nearest(at)].is_open;
        let is_outline =
            |&at: &IVec2| !is_open(at) && ColumnRect::around(at, 1).columns().any(is_open);
        let mut shares = Grid::filled(self.rect, 0.0f32);
        for edited in held.columns().filter(is_outline) {
            for at in ColumnRect::around(edited, HANDOVER).clipped(self.rect).columns() {
                shares[at] =
                    shares[at].max(ramp(HANDOVER as f32, 1.5, (at - edited).as_vec2().length()));
            }
        }
        for (column, share) in
            self.columns.iter_mut().zip(shares.values).filter(|(_, share)| *share > 0.0)
        {
            column.light = lerp(1.0, occlusion::light(column.sky), share);
            column.sky = lerp(column.sky, 1.0, share);
        }
    }

    #[inline]
    fn texel(&self, top: &Crossing) -> Texel {
        let Appearance { coat, color, material, cover: snow } = self.palette.look(top);
        let color = color + self.palette.color(&coat, top.position.xz());
        let [bare, white] =
            [material, MaterialId::SNOW].map(|id| &self.level.materials[usize::from(id.0)]);
        let roughness = lerp(bare.roughness, white.roughness, snow);
        let mask = f32::from(bare.is_masked);
        Texel { color, normal: top.normal, snow, sky: 1.0, light: 1.0, roughness, mask, solid: 1.0 }
    }

    /// A region's pixels, row by row, of whatever is highest.
    pub(super) fn tops(&self, region: &PixelRegion) -> Vec<Texel> {
        let mut pixels = self.pixels(&self.columns, region);
        self.flood(&mut pixels, region);
        let lattice = self.patch.lattice();
        let [across, down] = &region.places;
        for structure in &self.level.structures {
            let Bounds { min, max } = structure.bounds;
            let within = |places: &[f64], low: f64, high: f64| {
                places.partition_point(|&at| at < low)..places.partition_point(|&at| at <= high)
            };
            let [min, max] = [min, max].map(|corner| corner.xz() / lattice.spacing);
            for (x, y) in within(down, min.y, max.y)
                .flat_map(|y| within(across, min.x, max.x).map(move |x| (x, y)))
            {
                let column = DVec2::new(across[x], down[y]);
                let ground = self.patch.height(self.rect.nearest(column.round().as_ivec2()));
                if let Some(top) = structure
                    .surfaces(column * lattice.spacing)
                    .next()
                    .filter(|top| top.position.y > ground)
                {
                    let snow = f32::from(top.material == MaterialId::SNOW);
                    let pixel = &mut pixels[y * across.len() + x];
                    *pixel = Texel {
                        color: top.color + self.palette.color(&top.coat, DVec2::ZERO),
                        normal: top.normal,
                        snow,
                        sky: top.light,
                        solid: 1.0,
                        ..*pixel
                    };
                }
            }
        }
        pixels
    }

    /// Lays any water over a region's pixels, with the mean of its snow.
    fn flood(&self, pixels: &mut [Texel], region: &PixelRegion) {
        let Some((columns, ground)) =
            self.patch.solid.water().zip(self.level.terrain.ground.as_ref())
        else {
            return;
        };
        let lattice = self.patch.lattice();
        let [across, down] = &region.places;
        let places = down.iter().flat_map(|&z| across.iter().map(move |&x| DVec2::new(x, z)));
        for (pixel, column) in pixels.iter_mut().zip(places) {
            let (at, place) =
                (self.rect.nearest(column.round().as_ivec2()), column * lattice.spacing);
            let is_covered =
                !self.patch.tops[at].is_open && self.patch.tops[at].height > columns[at].surface;
            let Some((number, _)) = ground.flood_at(place).filter(|_| !is_covered) else {
                continue;
            };
            let water = &ground.waters[number];
            let sheet = self.level.material_of(Dressing::of_water(water.is_frozen));
            let material = sheet.unwrap_or(water.material).of(&self.level.materials);
            let snow = f32::from(water.is_frozen)
                * water.snow_at(self.level.seed, place, -columns[at].shore, lattice.cell as f32);
            let bare = material.tiling.as_ref().map_or(material.color, Tiling::mean_color);
            let color = bare.lerp(MaterialId::SNOW.of(&self.level.materials).color, snow);
            *pixel = Texel { color, normal: Vec3::Y, snow, solid: 1.0, ..*pixel };
        }
    }

    /// A region's pixels of open ground alone. It spreads a column into whatever stands beside it, so that
    /// filtering brings no snow from a roof down to the ground.
    pub(super) fn open_ground(&self, region: &PixelRegion) -> Vec<Texel> {
        if self.is_all_open {
            return self.pixels(&self.columns, region);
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
                    *pixel = Texel { sky: pixel.sky, light: pixel.light, ..self.texel(&ground) };
                }
            }
        }
        pixels
    }

    /// The ground at a place, if it is open on all sides.
    fn between_columns(&self, place: DVec2) -> Option<Crossing> {
        let min = place.floor().as_ivec2();
        let max = place.ceil().as_ivec2();
        let open = |x, z| highest(self.patch, IVec2::new(x, z)).filter(|top| top.open);
        let across = place - place.floor();
        let row = |z| Some(open(min.x, z)?.towards(&open(max.x, z)?, across.x));
        Some(row(min.y)?.towards(&row(max.y)?, across.y))
    }
}

/// The top of a column's snow or solid, whichever is higher.
#[inline]
pub(super) fn highest(patch: &Patch, at: IVec2) -> Option<Crossing> {
    let column = patch.signs[at];
    if patch.tops[at].is_open {
        Some(surface::top_crossing(patch, at))
    } else {
        column.has_solid().then(|| surface::vertical_crossing(patch, at, column.highest, 0.0))
    }
}
