//! The `tracks` list.

use crate::base::geometry::TrackKind;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Integer, Number, TextOr};
use crate::scatter::CurveKeys;
use crate::spec::TrackSpec;
use crate::terrain::level::Level;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrackKeys {
    /// What made it.
    kind: TrackKind,
    /// Two or more `[x, z]`, for a track on any snow there, or `[x, y, z]`, for one on the floor at that height.
    #[serde(default)]
    points: Vec<Vec<Number>>,
    /// In place of `points`: the middle of a road, by its `name` or its number from 0.
    road: Option<TextOr<String, Integer<0, { 1 << 32 }>>>,
    /// Follow a spline through the points. Default `false`.
    smooth: Option<bool>,
    /// Join the last point to the first. Default `false`.
    closed: Option<bool>,
}

pub fn lower(at: &Cursor, tracks: Vec<TrackKeys>, level: &Level) -> Result<Vec<TrackSpec>> {
    let lower = |(TrackKeys { kind, points, road, smooth, closed }, at): (_, Cursor)| {
        let curve = CurveKeys { points, road, smooth, closed }.lower(&at, level)?;
        Ok(TrackSpec { kind, curve, key: at.origin() })
    };
    tracks.into_iter().zip(at.items()).map(lower).collect()
}
