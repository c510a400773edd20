//! The snow on a rectangle of columns.

use super::{NearWall, SnowPlane};
use crate::terrain::field::{ColumnRect, Grid, Top};
use glam::IVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SnowColumn {
    /// Metres over the column's top.
    pub depth: f32,
    /// The share of its snow that a drip line has left it, and that shows beside a cliff.
    pub fade: f32,
}

pub struct SnowLayer {
    pub columns: Grid<SnowColumn>,
    /// `None` until some column is near a wall, which keeps open ground quick.
    walls: Option<Grid<NearWall>>,
}

impl SnowLayer {
    pub fn bare(rect: ColumnRect) -> Self {
        Self { columns: Grid::filled(rect, SnowColumn { depth: 0.0, fade: 1.0 }), walls: None }
    }

    #[inline]
    pub fn near_wall(&self, at: IVec2) -> &NearWall {
        self.walls.as_ref().map_or(&NearWall::None, |walls| &walls[at])
    }

    #[inline]
    pub fn is_near_wall(&self, at: IVec2) -> bool {
        !matches!(self.near_wall(at), NearWall::None)
    }

    pub(super) fn set_near_wall(&mut self, at: IVec2, wall: NearWall, depth: f32) {
        let rect = self.columns.rect;
        self.walls.get_or_insert_with(|| Grid::filled(rect, NearWall::None))[at] = wall;
        self.columns[at].depth = depth;
    }

    /// Metres of snow that a column would have, were there no brink near.
    #[inline]
    pub fn unrounded_depth(&self, at: IVec2) -> f32 {
        match self.near_wall(at) {
            NearWall::Brink(brink) => brink.plane.depth * self[at].fade,
            _ => self[at].depth,
        }
    }

    /// A column's top, if it has snow.
    pub fn plane(&self, tops: &Grid<Top>, at: IVec2) -> Option<SnowPlane> {
        let Top { height, slope, .. } = tops[at];
        let depth = self[at].depth;
        (depth > 0.0).then_some(SnowPlane { top: height, slope, depth })
    }

    /// A column's top, if it has snow and is gentle.
    pub fn gentle_plane(&self, tops: &Grid<Top>, at: IVec2) -> Option<SnowPlane> {
        self.plane(tops, at).filter(|_| tops[at].is_gentle())
    }
}

impl std::ops::Index<IVec2> for SnowLayer {
    type Output = SnowColumn;

    #[inline]
    fn index(&self, at: IVec2) -> &SnowColumn {
        &self.columns[at]
    }
}
