//! The rules of snow, worked out for one column at a time from the plain solid. The fast rules are
//! held to this, so each new rule belongs here too.

use super::rules::brink::{FLAT_SLOPE, MAX_BEND};
use super::rules::drip_line::{self, MOST_RISE, weight};
use super::rules::{material, verge};
use super::{Brink, ColumnGrid, Snow, SnowPlane, SnowyField};
use crate::base::math::ramp;
use crate::terrain::field::reference::PlainSolid;
use crate::terrain::field::{ColumnRect, Grid, Lattice, Terrain, Top, Tops};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use isomesh::Sdf;

pub struct PlainSnow<'a> {
    pub solid: PlainSolid<'a>,
    pub tops: Grid<Top>,
    lattice: &'a Lattice,
    snow: &'a Snow,
    /// The Y index of the highest air that has solid over it.
    highest_cave: Grid<Option<i32>>,
}

impl<'a> PlainSnow<'a> {
    pub fn new(terrain: &'a Terrain, snow: &'a Snow) -> Self {
        let solid = PlainSolid::new(terrain);
        let lattice = &terrain.lattice;
        let tops = Grid::from_fn(lattice.rect, |at| solid.top(at, snow.tops));
        let highest_cave = Grid::from_fn(lattice.rect, |at| {
            solid.highest(at, solid.highest(at, lattice.ceiling, true)?, false)
        });
        Self { solid, tops, lattice, snow, highest_cave }
    }

    /// Metres of snow on a column.
    pub fn depth(&self, at: IVec2) -> f32 {
        let top = self.tops[at];
        if self.snow.tops == Tops::Heightmap || !top.exists() {
            return self.kept_depth(at);
        }
        let cell = self.lattice.cell as f32;
        let mut depth = self.kept_depth(at).max(self.burial(at));
        if let Some(brink) = self.brink(at) {
            depth = brink.plane.top - top.height + brink.depth(cell);
        } else if !top.is_open && !top.is_gentle() {
            let lips = self.around(at, 1).filter_map(|near| {
                let lip = Brink { nearness: 1.0, ..self.brink(near)? };
                Some(lip.plane.extended(self.lattice, at - near).top + lip.depth(cell) - top.height)
            });
            depth = lips.filter(|&lip| lip > 0.0).fold(depth, f32::min);
        }
        depth
            * drip_line::kept(self.shelter(at), top.slope)
            * verge::kept(self.lattice, &self.tops, at)
    }

    /// Metres of snow that fall on a column, before any is shed.
    #[cfg(test)]
    pub fn snowfall(&self, at: IVec2) -> f32 {
        self.open_depth(at, Vec2::ZERO)
    }

    /// Whether a column's snow rounds off towards a brink.
    #[cfg(test)]
    pub fn is_rounded(&self, at: IVec2) -> bool {
        self.snow.tops == Tops::Volume && self.tops[at].exists() && self.brink(at).is_some()
    }

    fn around(&self, at: IVec2, reach: i32) -> impl Iterator<Item = IVec2> + use<> {
        ColumnRect::around(at, reach).clipped(self.lattice.rect).columns()
    }

    /// The depth that a column would have at some slope, with no wall near.
    fn open_depth(&self, at: IVec2, slope: Vec2) -> f32 {
        let Snow { depth, factor, map, line, shed, weathered, .. } = self.snow;
        let top = self.tops[at];
        let line = line.map_or(1.0, |[from, to]| ramp(from, to, top.height));
        let map = map.as_ref().map_or(1.0, |map| {
            map.taps(self.lattice.place(at)).map_or(0.0, |taps| map.raster.mix(taps, |value| value))
        });
        let degrees = libm::atanf(slope.length()).to_degrees();
        let shed = shed.map_or(0.0, |[from, to]| ramp(from, to, degrees));
        let fallen = match weathered {
            Some(weathered) => weathered.depth(self.lattice.place(at), *factor),
            None => depth * factor * line * map,
        };
        if top.exists() { fallen * (1.0 - shed) } else { 0.0 }
    }

    /// That, less what structures hide and the column's material does not keep.
    fn kept_depth(&self, at: IVec2) -> f32 {
        let top = self.tops[at];
        let weathered = self.snow.weathered.as_ref();
        let slope = weathered.map_or(top.slope, |snow| snow.eased(self.lattice, at, top.slope));
        let depth = self.open_depth(at, slope) * self.solid.terrain.exposure(at).snow;
        if depth == 0.0 || self.snow.on_materials.is_empty() {
            return depth;
        }
        let p = self.lattice.point(at, 0).with_y(top.height.into());
        let own = self.solid.material(self.solid.ground[at], p);
        depth * material::factor(self.snow, self.solid.terrain, own, p.xz(), top.slope)
    }

    /// The gentle snowy top of column `from`, extended to column `to`.
    fn plane(&self, from: IVec2, to: IVec2) -> Option<SnowPlane> {
        let top = self.tops[from];
        let plane = SnowPlane { top: top.height, slope: top.slope, depth: self.kept_depth(from) };
        (top.is_gentle() && plane.depth > 0.0).then(|| plane.extended(self.lattice, to - from))
    }

    /// How deep the snow in front of a steep column buries it.
    fn burial(&self, at: IVec2) -> f32 {
        let top = self.tops[at];
        if self.snow.shed.is_none() || top.is_open || top.is_gentle() {
            return 0.0;
        }
        let runs_into_solid = |plane: &SnowPlane| {
            let y_index = self.lattice.y_index_above(plane.top.into());
            plane.top <= top.height && self.highest_cave[at].is_none_or(|cave| y_index > cave + 1)
        };
        let weighted = self.around(at, 4).filter_map(|near| {
            let plane = self.plane(near, at).filter(runs_into_solid)?;
            let weight = 1.0 / (near - at).length_squared().pow(2) as f32;
            Some(Vec2::new(plane.top - top.height + plane.depth, 1.0) * weight)
        });
        let sum: Vec2 = weighted.sum();
        if sum.y > 0.0 { (sum.x / sum.y).min(self.open_depth(at, Vec2::ZERO)) } else { 0.0 }
    }

    fn is_straight(&self, at: IVec2, step: IVec2) -> bool {
        let slack = MAX_BEND * self.lattice.cell as f32;
        let next = self.lattice.rect.contains(at + step).then(|| self.tops[at + step].height);
        let miss = self.plane(at, at + step).zip(next).map(|(plane, next)| plane.top - next);
        self.tops[at].is_on(self.solid.ground[at], slack) || miss.is_some_and(|by| by.abs() < slack)
    }

    fn brink(&self, at: IVec2) -> Option<Brink> {
        let top = self.tops[at];
        let cell = self.lattice.cell as f32;
        let flatter = self.around(at, 1).filter(|_| !top.is_open).filter_map(|near| {
            self.plane(near, at).filter(|plane| {
                plane.slope.length() < FLAT_SLOPE.min(top.slope.length() - MAX_BEND / 2.0)
                    && (0.0..cell).contains(&(plane.top - top.height))
                    && self.is_straight(near, near - at)
            })
        });
        let over_corner = flatter.min_by(|a, b| a.slope.length().total_cmp(&b.slope.length()));
        let plane = over_corner.or(self.plane(at, at))?;
        let walls = self.around(at, 2).filter_map(|near| self.wall(at, plane, near));
        let (to_wall, outward) = walls.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))?;
        let nearness = 1.0 - (to_wall.dot(outward) as f32).max(0.0) / (Brink::WIDTH * cell);
        let mut brink = Brink { plane, nearness, outward: outward.as_vec2() };
        brink.plane.top = plane.top.min(top.height + (plane.depth - brink.depth(cell)));
        let is_corner = over_corner.is_some() || self.is_straight(at, -outward.round().as_ivec2());
        (nearness > 0.0 && is_corner).then_some(brink)
    }

    /// The way from `at` to a wall that its top ends in before column `near`, and the wall's normal.
    fn wall(&self, at: IVec2, plane: SnowPlane, near: IVec2) -> Option<(DVec2, DVec2)> {
        let lattice = self.lattice;
        let ground = self.solid.ground[near];
        let y = f64::from(plane.extended(lattice, near - at).top) - Brink::UNDER_TOP * lattice.cell;
        let is_edited = !self.tops[at].is_open || (!self.tops[near].is_open && ground.exists());
        if !is_edited || f64::from(self.tops[near].height) > y - lattice.cell {
            return None;
        }
        let normal = self.solid.normal(ground, lattice.point(near, 0).with_y(y), 0.02);
        let outward = normal.xz().normalize();
        let run = lattice.place(near) - lattice.place(at);
        let gap = self.solid.on_column(near, y).min(run.length());
        (normal.y.abs() < 0.5).then_some((run - outward * gap, outward))
    }

    /// The weighted share of the columns around one that have a floor and a roof at its height.
    fn shelter(&self, at: IVec2) -> f32 {
        let lattice = self.lattice;
        let top = self.tops[at];
        let shelters = |&roof: &IVec2| {
            let Some(cave) = self.highest_cave[roof] else { return false };
            let rise = top.slope.dot((lattice.place(roof) - lattice.place(at)).as_vec2());
            let rise = f64::from(rise).clamp(-MOST_RISE * lattice.cell, MOST_RISE * lattice.cell);
            let air = lattice.y_index_above(f64::from(top.height) + rise + 0.5 * lattice.cell);
            f64::from(top.height) < lattice.height(cave + 1)
                && air <= cave
                && !self.solid.is_inside(roof, air)
                && (air - 6..air).any(|floor| self.solid.is_inside(roof, floor))
        };
        let total: f32 = ColumnRect::around(IVec2::ZERO, 4).columns().map(weight).sum();
        self.around(at, 4).filter(shelters).map(|roof| weight(roof - at) / total).sum()
    }

    /// The snowy field in lattice coordinates, where isomesh can extract it with cells of 1.
    pub fn into_field(self) -> anyhow::Result<impl Sdf<Scalar = f64>> {
        const NO_SLAB: f32 = -1e30;
        let Lattice { rect, cell, .. } = *self.lattice;
        let depths = Grid::from_fn(rect, |at| self.depth(at));
        let tops =
            Grid::from_fn(rect, |at| if depths[at] > 0.0 { self.tops[at].height } else { NO_SLAB });
        let [tops, depths] = [tops, depths].map(|grid| {
            let origin = (rect.min.as_dvec2() - 0.5).to_array();
            ColumnGrid::new(origin, 1.0, [rect.width(), rect.height()], grid.values)
        });
        let snowy = SnowyField::new(ByColumn(self.solid), tops?, depths?, cell)?;
        Ok(ByCell(snowy, cell))
    }
}

/// X and Z count columns, so that a square [`ColumnGrid`] fits a lattice whose cells are not square.
struct ByColumn<'a>(PlainSolid<'a>);

impl Sdf for ByColumn<'_> {
    type Scalar = f64;

    fn sample(&self, [x, y, z]: [f64; 3]) -> f64 {
        let lattice = &self.0.terrain.lattice;
        let nearest = lattice.rect.nearest(DVec2::new(x, z).round().as_ivec2());
        let place = DVec2::new(x, z) * lattice.spacing;
        let mut ground = self.0.ground[nearest];
        ground.height += ground.slope.dot((place - lattice.place(nearest)).as_vec2());
        self.0.value(ground, DVec3::new(place.x, y, place.y))
    }
}

/// Y counts cells of the given size.
struct ByCell<F>(F, f64);

impl<F: Sdf<Scalar = f64>> Sdf for ByCell<F> {
    type Scalar = f64;

    fn sample(&self, [x, y, z]: [f64; 3]) -> f64 {
        self.0.sample([x, y * self.1, z])
    }
}
