//! Heights, holes and material weights, for an engine's own terrain. A pixel is a vertex there, so it
//! samples one point and averages nothing.

use super::canvas::Canvas;
use super::samples::highest;
use super::{PixelGrid, PixelRegion};
use crate::base::math::color::to_byte;
use crate::base::raster::{Raster, Tap};
use crate::parts::mesh::Palette;
use crate::terrain::field::{Grid, Tops, top_surface};
use crate::terrain::level::{Level, MapSettings, each_nearby};
use crate::terrain::surface::Patch;
use glam::{DVec2, Vec3, Vec4};
use std::convert::Infallible;
use std::ops::{Add, Mul, Sub};

const DEFAULT_SIDE: usize = 16_385;

/// Pictures of the heights with snow and without, in metres, and of the holes.
pub struct Heights {
    pub top: Raster<f32>,
    pub ground: Raster<f32>,
    pub holes: Raster<[u8; 1]>,
}

pub struct Heightfield<'a> {
    level: &'a Level,
    pub layout: PixelGrid,
}

impl<'a> Heightfield<'a> {
    pub fn new(level: &'a Level, settings: &MapSettings) -> Self {
        Self { level, layout: PixelGrid::new(&level.terrain.lattice, settings.size, DEFAULT_SIDE) }
    }

    /// Metres between pixels along X and Z.
    pub fn spacing(&self) -> DVec2 {
        self.level.terrain.lattice.spacing / self.layout.pixels_per_column()
    }

    /// World X and Z of the first pixel.
    pub fn origin(&self) -> DVec2 {
        let lattice = &self.level.terrain.lattice;
        let first = self.layout.cover(self.level.baked_rect());
        let skipped = DVec2::new(first.x as f64, first.y as f64) * self.spacing();
        self.level.origin + lattice.place(lattice.rect.min) + skipped
    }

    /// The heights if they are wanted, and so many pictures of weights, which sum to 255 on each pixel.
    pub fn sample(
        &self,
        has_heights: bool,
        pictures: usize,
    ) -> (Option<Heights>, Vec<Raster<[u8; 4]>>) {
        let level = self.level;
        let whole = level.baked_rect();
        let pixels = self.layout.cover(whole);
        let heights = has_heights.then(|| {
            let nothing = || Canvas::filled(pixels, f32::NAN);
            (nothing(), nothing(), Canvas::filled(pixels, [u8::MAX]))
        });
        let blank = |number| [if number == 0 { u8::MAX } else { 0 }, 0, 0, 0];
        let weights: Vec<_> =
            (0..pictures).map(|number| Canvas::filled(pixels, blank(number))).collect();
        let Ok(_) = each_nearby(
            &level.chunks(),
            |&chunk| chunk,
            |chunk| {
                let Some(region) = self.layout.region(chunk.rect, whole) else {
                    return Ok::<_, Infallible>(());
                };
                let patch = level.patch(region.columns);
                if let Some((top, ground, holes)) = &heights {
                    let points = interpolated(&region, &elevations(&patch, &region));
                    top.paint(region.pixel_rect, points.iter().map(|point| point.x));
                    ground.paint(region.pixel_rect, points.iter().map(|point| point.y));
                    holes.paint(
                        region.pixel_rect,
                        points.iter().map(|point| [to_byte(point.z.round())]),
                    );
                }
                paint_weights(level, &patch, &region, &weights);
                Ok(())
            },
        );
        let heights = heights.map(|(top, ground, holes)| {
            let [mut top, mut ground] = [top, ground].map(Canvas::finish);
            // Where there is nothing, a terrain must still have a height.
            let lowest = ground.range().0.min(level.terrain.bounds.max.y as f32);
            let values = top.values.iter_mut().chain(&mut ground.values);
            values.filter(|value| value.is_nan()).for_each(|value| *value = lowest);
            Heights { top, ground, holes: holes.finish() }
        });
        (heights, weights.into_iter().map(Canvas::finish).collect())
    }
}

/// Each column's height with snow in X and without in Y. Z is 1 for a hole.
fn elevations(patch: &Patch, region: &PixelRegion) -> Grid<Vec3> {
    let solid = top_surface(&patch.solid, Tops::Volume);
    let heightmap = patch.solid.terrain.ground.as_ref();
    let remaining = heightmap.map(|_| top_surface(&patch.solid, Tops::Heightmap));
    Grid::from_fn(region.columns, |at| {
        let ground = match heightmap {
            _ if solid[at].exists() => solid[at].height,
            Some(ground) => ground.height_at(patch.lattice().place(at)),
            None => f32::NAN,
        };
        let top = if solid[at].exists() { patch.height(at).max(ground) } else { ground };
        let ledge = patch
            .ledges
            .as_ref()
            .and_then(|_| highest(patch, at))
            .map(|top| [top, patch.ledged(top)]);
        let [top, ground] = match ledge.filter(|[plain, moved]| plain.position != moved.position) {
            Some([_, moved]) => [0.0, moved.snow].map(|snow| moved.position.y as f32 - snow),
            None => [top, ground],
        };
        let is_hole = !remaining.as_ref().unwrap_or(&solid)[at].exists();
        Vec3::new(top, ground, is_hole.into())
    })
}

fn paint_weights(level: &Level, patch: &Patch, region: &PixelRegion, pictures: &[Canvas<[u8; 4]>]) {
    let palette = Palette::new(level);
    // Rounding the running sum of each pixel keeps the total.
    let mut sums = vec![0.0; region.pixel_rect.width * region.pixel_rect.height];
    for (number, picture) in pictures.iter().enumerate() {
        let nothing = if number == 0 { Vec4::X } else { Vec4::ZERO };
        let columns = Grid::from_fn(region.columns, |at| {
            highest(patch, at)
                .map_or(nothing, |top| palette.weights(&patch.ledged(top), 4 * number))
        });
        let pixels =
            interpolated(region, &columns).into_iter().zip(&mut sums).map(|(weights, sum)| {
                weights.to_array().map(|weight| {
                    let before = to_byte(*sum);
                    *sum += weight.max(0.0);
                    to_byte(*sum) - before
                })
            });
        picture.paint(region.pixel_rect, pixels);
    }
}

/// A region's pixels, row by row.
fn interpolated<V>(region: &PixelRegion, columns: &Grid<V>) -> Vec<V>
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
{
    let rect = columns.rect;
    let taps = |axis: usize, count| -> Vec<Tap> {
        let places = region.places[axis].iter();
        places.map(|place| Tap::new(place - f64::from(rect.min[axis]), count)).collect()
    };
    let across = taps(0, rect.width());
    let value = |x: Tap, z: Tap| z.mix(|row| x.mix(|at| columns.values[row * rect.width() + at]));
    taps(1, rect.height())
        .into_iter()
        .flat_map(|z| across.iter().map(move |&x| value(x, z)))
        .collect()
}
