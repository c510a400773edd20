//! What a rule of snow is, and what it may read.

use crate::terrain::field::{BareSolid, ColumnRect, Grid, Top, Tops};
use crate::terrain::snow::{Snow, SnowLayer};
use glam::{IVec2, Vec2};

pub struct Rule {
    /// How many columns away something can be and still change a column's snow, through this rule
    /// or the ones before it.
    pub reach: i32,
    /// Changes the snow that the rules before it left.
    pub apply: fn(&SnowSite, &mut SnowLayer),
}

/// A rectangle of columns for snow to lie on.
pub struct SnowSite<'a> {
    pub snow: &'a Snow,
    pub solid: &'a BareSolid<'a>,
    pub tops: &'a Grid<Top>,
}

impl SnowSite<'_> {
    /// The columns of the site within `reach` of one.
    pub fn around(&self, at: IVec2, reach: i32) -> impl Iterator<Item = IVec2> + use<> {
        ColumnRect::around(at, reach).clipped(self.tops.rect).columns()
    }

    /// The rise over run that a column sheds its snow by: that of its top, unless the weather has
    /// buried that under a gentler slope, as an apron does the foot of a cliff.
    #[inline]
    pub fn shedding_slope(&self, at: IVec2) -> Vec2 {
        let bare = self.tops[at].slope;
        let Some(weathered) = &self.snow.weathered else { return bare };
        weathered.eased(self.solid.lattice(), at, bare)
    }

    /// Whether snow can meet the walls and overhangs of edits here.
    pub fn has_walls(&self) -> bool {
        self.snow.tops == Tops::Volume && self.solid.has_edits()
    }
}
