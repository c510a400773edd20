//! The `tracks` list, and the ploughed roads beside it.

use crate::base::geometry::{Dressing, TrackKind};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Integer, Number, TextOr};
use crate::scatter::CurveKeys;
use crate::terrain::level::Level;
use crate::terrain::patterns::films;
use crate::terrain::snow::trail::{self, Floor, Mark, Stretch};
use anyhow::Result;
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

/// The most stretches of all tracks and ploughed roads.
const MAX_STRETCHES: f64 = 5e5;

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

/// Puts them on the level's snow, if it has any. `at` is the recipe's root.
pub fn lower(at: &Cursor, tracks: Vec<TrackKeys>, level: &mut Level) -> Result<()> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut add = |at: Cursor, line: Vec<DVec3>, is_closed: bool, mark: Mark| {
        let length = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        if (stretches.len() + line.len()) as f64 + trail::count(length, &mark) > MAX_STRETCHES {
            return Err(at.error(
                "takes the tracks and ploughed roads past what can be built; shorten them",
            ));
        }
        stretches.extend(trail::stretches(&line, is_closed, mark));
        Ok(())
    };
    for (road, at) in
        level.roads.iter().zip(at.key("roads").items()).filter(|(road, _)| road.plough.is_some())
    {
        let mark = Mark {
            film: Dressing::Packed,
            half_width: road.width / 2.0,
            floor: Floor::Ground,
            plough: road.plough,
        };
        add(at, road.corners(), road.is_closed, mark)?;
    }
    for (TrackKeys { kind, points, road, smooth, closed }, at) in
        tracks.into_iter().zip(at.key("tracks").items())
    {
        let is_on_road = road.is_some();
        let curve = CurveKeys { points, road, smooth, closed }.lower(&at, level)?;
        let floor = match (is_on_road, curve.is_draped) {
            (true, _) => Floor::Ground,
            (_, true) => Floor::Any,
            _ => Floor::Own,
        };
        let film = Dressing::Tracks(kind);
        let mark =
            Mark { film, half_width: f64::from(films::size(film).x) / 2.0, floor, plough: None };
        add(
            at,
            curve.corners.iter().map(|corner| corner - level.offset()).collect(),
            curve.is_closed,
            mark,
        )?;
    }
    if let Some(snow) = &mut level.snow {
        // Merged snow keeps off a cleared bed by the rule of its materials.
        if snow.on_materials.is_empty() && level.roads.iter().any(|road| road.is_cleared) {
            snow.on_materials = vec![1.0; level.materials.len()];
        }
        snow.stretches = stretches.into();
    }
    Ok(())
}
