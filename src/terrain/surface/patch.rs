//! Runs the stages before this one on a rectangle of columns, and holds what they made.
//!
//! A column's values depend on nothing but the level and its place, so patches agree bit for bit
//! wherever they overlap. That is what closes the seams between chunks.

use super::{Crossing, Ledges};
use crate::base::geometry::MaterialId;
use crate::terrain::field::{
    AIR, BareSolid, ColumnRect, ColumnSigns, Grid, Lattice, Signs, Terrain, Top, Tops, top_surface,
};
use crate::terrain::snow::{self, Blanket, Snow, SnowLayer, SnowSite};
use glam::IVec2;
use std::sync::Arc;

pub struct Patch<'a> {
    pub solid: Arc<BareSolid<'a>>,
    pub tops: Grid<Top>,
    pub snow: SnowLayer,
    /// The shape of separate snow.
    pub blanket: Option<Arc<Blanket>>,
    pub ledges: Option<Arc<Ledges>>,
    /// The sign changes of the solid and its snow together.
    pub signs: Signs,
    pub(super) settings: Option<&'a Snow>,
}

impl<'a> Patch<'a> {
    /// Its values are right on `wanted` and one column around it, as far as the level goes.
    pub fn new(terrain: &'a Terrain, settings: Option<&'a Snow>, wanted: ColumnRect) -> Self {
        let rect = wanted.grown(1 + snow::reach()).clipped(terrain.lattice.rect);
        let solid = BareSolid::new(terrain, rect);
        let tops = top_surface(&solid, settings.map_or(Tops::Volume, |snow| snow.tops));
        let (snow, blanket) = match settings {
            Some(snow) => snow::lay(&SnowSite { snow, solid: &solid, tops: &tops }),
            None => (SnowLayer::bare(rect), None),
        };
        let signs = snowy_signs(&solid, &tops, &snow);
        let ledges = Ledges::new(&solid, &tops, settings).map(Arc::new);
        Self {
            ledges,
            solid: solid.into(),
            tops,
            snow,
            blanket: blanket.map(Arc::new),
            signs,
            settings,
        }
    }

    /// The columns whose ground, edits and maps decide a patch.
    pub fn reads(wanted: ColumnRect) -> ColumnRect {
        wanted.grown(3 + snow::reach())
    }

    /// If the snow is separate: the same columns without it, which only its blanket then describes.
    pub fn summer(&self) -> Option<Self> {
        let tops = match self.settings.filter(|snow| snow.is_separate)?.tops {
            Tops::Volume => self.tops.clone(),
            Tops::Heightmap => top_surface(&self.solid, Tops::Volume),
        };
        let snow = SnowLayer::bare(tops.rect);
        Some(Self {
            solid: self.solid.clone(),
            tops,
            snow,
            blanket: self.blanket.clone(),
            ledges: self.ledges.clone(),
            signs: self.solid.signs.clone(),
            settings: None,
        })
    }

    /// Its [`Self::summer`], or itself if the snow is merged.
    #[must_use]
    pub fn into_summer(self) -> Self {
        self.summer().unwrap_or(self)
    }

    #[inline]
    pub fn lattice(&self) -> &'a Lattice {
        self.solid.lattice()
    }

    /// The height of a column's snow, or of its top where it is bare.
    #[inline]
    pub fn height(&self, at: IVec2) -> f32 {
        self.tops[at].height + self.snow[at].depth
    }

    /// A top of the field, as the beds of any cliff leave it.
    #[inline]
    pub fn ledged(&self, top: Crossing) -> Crossing {
        self.ledges.as_ref().map_or(top, |ledges| ledges.top(top))
    }

    /// The heights of one row, from `from` eastwards.
    #[inline]
    pub fn heights(&self, from: IVec2, count: usize) -> impl Iterator<Item = f32> {
        let columns = self.tops.row(from, count).iter().zip(self.snow.columns.row(from, count));
        columns.map(|(top, snow)| top.height + snow.depth)
    }

    /// The most metres by which 32-bit positions move the surface on some columns.
    pub fn rounding(&self, rect: ColumnRect) -> f64 {
        let lattice = self.lattice();
        let rows = (rect.min.y..=rect.max.y).map(|z| rect.min.with_y(z));
        let columns = rows.flat_map(|start| self.signs.columns.row(start, rect.width()));
        let extreme = |signs: &ColumnSigns| {
            let underside = if signs.has_overhang() { signs.underside.abs() } else { 0 };
            if signs.has_solid() { signs.highest.abs().max(underside) } else { 0 }
        };
        let highest = lattice.height(columns.map(extreme).fold(0, i32::max) + 1);
        let farthest = lattice.place(lattice.rect.min.abs().max(lattice.rect.max.abs()));
        2.0 * f64::from(f32::EPSILON) * (highest + farthest.max_element())
    }

    /// The material under a column's snow.
    #[inline]
    pub fn top_material(&self, at: IVec2) -> MaterialId {
        let top = self.lattice().point(at, 0).with_y(self.tops[at].height.into());
        self.solid.material(at, self.solid.ground[at], top)
    }

    /// The material under a column's snow, once the splat maps have been applied.
    #[inline]
    pub fn shown_material(&self, at: IVec2) -> MaterialId {
        self.solid.terrain.splat.choose(self.top_material(at), self.lattice().place(at))
    }

    /// Whether the middle of a cube's face is inside an edited solid. Open ground never counts, so
    /// that it is meshed the same with or without edits near.
    pub fn is_solid_between(&self, rect: ColumnRect, [low, high]: [i32; 2]) -> bool {
        if rect.columns().all(|at| self.tops[at].is_open && low >= self.signs[at].underside) {
            return false;
        }
        let lattice = self.lattice();
        let middle = (lattice.point(rect.min, low) + lattice.point(rect.max, high)) / 2.0;
        let ground: f64 = rect.columns().map(|at| self.solid.ground[at].distance(middle.y)).sum();
        let ground = ground / (rect.width() * rect.height()) as f64;
        self.solid.edits_near(rect.min).map_or(ground, |edits| edits.value(ground, middle)) < 0.0
    }

    /// Whether a point is solid only because of the ground, and would be air with the edits alone.
    pub fn is_earth(&self, at: IVec2, y_index: i32) -> bool {
        let p = self.lattice().point(at, y_index);
        self.solid.ground[at].exists()
            && self.signs.is_inside(&self.signs[at], y_index)
            && self.solid.edits_near(at).is_none_or(|edits| edits.value(AIR, p) >= 0.0)
    }
}

/// The solid's signs, with the points that each column's slab of snow holds.
fn snowy_signs(solid: &BareSolid, tops: &Grid<Top>, layer: &SnowLayer) -> Signs {
    let lattice = solid.lattice();
    let mut signs = solid.signs.clone();
    for (index, (top, column)) in tops.values.iter().zip(&layer.columns.values).enumerate() {
        if column.depth <= 0.0 {
            continue;
        }
        let end = lattice.y_index_above((top.height + column.depth).into());
        if top.is_open && !signs.columns.values[index].has_overhang() {
            signs.columns.values[index] = ColumnSigns::single(end);
        } else {
            let under = lattice.y_index_above(top.height.into()) - 1;
            let slab = snow::slab(lattice.height(under), top.height, column.depth, lattice.cell);
            let start = if slab < 0.0 { under } else { under + 1 };
            signs.fill(tops.rect.column(index), start..end);
        }
    }
    signs
}
