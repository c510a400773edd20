//! The splines that steps lay points along, inside or away from.

use crate::base::math::nearest_share;
use crate::base::math::spline::path;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Either, Integer, Number, TextOr};
use crate::terrain::level::Level;
use anyhow::Result;
use glam::{DVec2, DVec3, Quat, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CurveKeys {
    /// Two or more `[x, z]`, for a line on the surface, or `[x, y, z]`, for one through the air.
    #[serde(default)]
    pub points: Vec<Vec<Number>>,
    /// In place of the other keys: the middle of a road, by its `name` or its number from 0.
    pub road: Option<TextOr<String, Integer<0, { 1 << 32 }>>>,
    /// Follow a spline through the points. Default `false`.
    pub smooth: Option<bool>,
    /// Join the last point to the first. Default `false`.
    pub closed: Option<bool>,
}

#[derive(Clone)]
pub struct Curve {
    pub corners: Vec<DVec3>,
    /// Metres along it to each corner.
    distances: Vec<f64>,
    pub is_closed: bool,
    /// Whether it has no heights of its own.
    pub is_draped: bool,
    /// The number of the road that it follows.
    pub road: Option<usize>,
}

impl CurveKeys {
    pub fn lower(&self, at: &Cursor, level: &Level) -> Result<Curve> {
        let Some(wanted) = &self.road else { return self.through_points(at) };
        if !self.points.is_empty() || self.smooth.or(self.closed).is_some() {
            return Err(at.key("road").error("gives the whole curve; remove the keys beside it"));
        }
        let road = match wanted {
            Either::First(name) => {
                level.roads.iter().position(|road| road.name.as_ref() == Some(name))
            }
            Either::Second(number) => Some(number.0).filter(|&own| own < level.roads.len()),
        };
        let road = road.ok_or_else(|| {
            at.key("road").error(format_args!(
                "is not the `name` or the number of any of the {} in `roads`",
                level.roads.len()
            ))
        })?;
        Ok(Curve::of_road(level, road))
    }

    fn through_points(&self, at: &Cursor) -> Result<Curve> {
        let is_draped = self.points.first().is_some_and(|point| point.len() == 2);
        let point = |parts: &Vec<Number>| match parts[..] {
            [x, z] if is_draped => Some(DVec3::new(x.0, 0.0, z.0)),
            [x, y, z] if !is_draped => Some(DVec3::new(x.0, y.0, z.0)),
            _ => None,
        };
        let points = self
            .points
            .iter()
            .map(point)
            .collect::<Option<Vec<_>>>()
            .filter(|points| points.windows(2).any(|pair| pair[0] != pair[1]));
        let points = points.ok_or_else(|| {
            at.key("points").error("needs 2 or more different points, all [x, z] or all [x, y, z]")
        })?;
        let is_closed = self.closed.unwrap_or(false);
        let corners = path(&points, is_closed, self.smooth == Some(true));
        Ok(Curve::new(corners.into_iter().map(|(p, _)| p).collect(), is_closed, is_draped))
    }
}

/// Turns +X along a direction, and keeps +Z level.
pub fn heading(direction: DVec3) -> Quat {
    let yaw = libm::atan2(-direction.z, direction.x);
    let pitch = libm::atan2(direction.y, direction.xz().length());
    Quat::from_rotation_y(yaw as f32) * Quat::from_rotation_z(pitch as f32)
}

impl Curve {
    fn new(mut corners: Vec<DVec3>, is_closed: bool, is_draped: bool) -> Self {
        corners.dedup();
        let mut distances = vec![0.0];
        corners.windows(2).for_each(|side| {
            distances.push(distances[distances.len() - 1] + side[0].distance(side[1]))
        });
        Self { corners, distances, is_closed, is_draped, road: None }
    }

    fn of_road(level: &Level, number: usize) -> Self {
        let road = &level.roads[number];
        let corners = road.corners().into_iter().map(|p| p + level.offset()).collect();
        Self { road: Some(number), ..Self::new(corners, road.is_closed, true) }
    }

    /// The same on the finished level, where a road has found its way.
    pub fn on(&self, level: &Level) -> Self {
        self.road.map_or_else(|| self.clone(), |number| Self::of_road(level, number))
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// Metres along it to each of its corners, the first and last included.
    pub fn corner_distances(&self) -> &[f64] {
        &self.distances
    }

    /// The point so many metres along, and the direction there.
    pub fn at(&self, distance: f64) -> (DVec3, DVec3) {
        let side = self
            .distances
            .partition_point(|&start| start <= distance)
            .clamp(1, self.corners.len() - 1)
            - 1;
        let direction = (self.corners[side + 1] - self.corners[side]).normalize_or(DVec3::X);
        (self.corners[side] + direction * (distance - self.distances[side]), direction)
    }

    /// On the map, if it is draped.
    pub fn distance_to(&self, p: DVec3) -> f64 {
        let p = if self.is_draped { p.with_y(0.0) } else { p };
        let to_side = |side: &[DVec3]| {
            let offset = p - side[0];
            let along = side[1] - side[0];
            (offset - along * nearest_share(offset, along)).length()
        };
        self.corners.windows(2).map(to_side).fold(f64::INFINITY, f64::min)
    }

    /// Its outline on the map.
    pub fn outline(&self) -> Vec<DVec2> {
        self.corners.iter().map(|corner| corner.xz()).collect()
    }
}
