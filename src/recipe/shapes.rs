//! The shapes that an edit may hold.

use super::syntax::Cursor;
use super::values::{Either, ListOr, NotNegative, Positive, Vector, vector};
use crate::field::{
    Cuboid, Cylinder, Edit, Operation, Placement, Segment, Shape, Solid, Sphere, Torus,
};
use anyhow::Result;
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

/// Exactly one shape, centred on its origin, with its axis along Y.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShapeKeys {
    /// A ball.
    sphere: Option<SphereKeys>,
    /// A box.
    r#box: Option<BoxKeys>,
    /// A cylinder.
    cylinder: Option<RoundKeys>,
    /// A ring lying flat.
    torus: Option<TorusKeys>,
    /// A tube through points, with round ends.
    tube: Option<TubeKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SphereKeys {
    /// Metres.
    radius: Positive,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BoxKeys {
    /// Full extents along X, Y and Z.
    size: [Positive; 3],
    /// The radius of its edges. Default 0.
    round: Option<NotNegative>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RoundKeys {
    /// Metres, at the base.
    radius: Positive,
    /// Full height, half of it above the origin.
    height: Positive,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TorusKeys {
    /// From the axis to the middle of the tube.
    radius: Positive,
    /// Half the thickness of the tube.
    tube_radius: Positive,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TubeKeys {
    /// Two or more points along its middle.
    points: Vec<Vector>,
    /// One radius, or one for each point.
    radius: ListOr<Vec<Positive>, Positive>,
}

impl ShapeKeys {
    pub fn lower(&self, at: &Cursor, placement: Placement) -> Result<Solid> {
        if at.node().is_none_or(|node| node.members().len() != 1) {
            return Err(
                at.error("must hold exactly one shape, such as {\"sphere\": {\"radius\": 5}}")
            );
        }
        let shape = if let Some(SphereKeys { radius }) = self.sphere {
            Shape::Sphere(Sphere { radius: radius.0 })
        } else if let Some(keys) = &self.r#box {
            keys.lower(&at.key("box"))?
        } else if let Some(RoundKeys { radius, height }) = self.cylinder {
            Shape::Cylinder(Cylinder { radius: radius.0, half_height: height.0 / 2.0 })
        } else if let Some(TorusKeys { radius, tube_radius }) = self.torus {
            Shape::Torus(Torus { radius: radius.0, tube_radius: tube_radius.0 })
        } else if let Some(keys) = &self.tube {
            return keys.lower(&at.key("tube"), placement);
        } else {
            return Err(at.error("holds a shape that is null; give it its keys"));
        };
        Ok(Solid::Shape(shape, placement))
    }
}

impl BoxKeys {
    fn lower(&self, at: &Cursor) -> Result<Shape> {
        let half_size = DVec3::from_array(self.size.map(|side| side.0 / 2.0));
        let (round, most) = (self.round.map_or(0.0, |round| round.0), half_size.min_element());
        if round > most {
            return Err(at.key("round").error(format_args!(
                "must be at most half the shortest side, {most}, but is {round}"
            )));
        }
        Ok(Shape::Cuboid(Cuboid { half_size, round }))
    }
}

impl TubeKeys {
    fn lower(&self, at: &Cursor, placement: Placement) -> Result<Solid> {
        let count = self.points.len();
        if count < 2 {
            return Err(at
                .key("points")
                .error(format_args!("needs at least 2 points, but has {count}")));
        }
        let radii = match &self.radius {
            Either::First(radii) if radii.len() != count => {
                return Err(at.key("radius").error(format_args!(
                    "must be one number or {count}, one a point, but has {}",
                    radii.len()
                )));
            }
            Either::First(radii) => radii.clone(),
            Either::Second(radius) => vec![*radius; count],
        };
        let knot = |(&point, radius): (&Vector, Positive)| {
            (placement.apply(vector(point)), radius.0 * placement.scale)
        };
        let knots: Vec<_> = self.points.iter().zip(radii).map(knot).collect();
        let segment = |ends: &[(DVec3, f64)]| {
            Solid::Shape(Shape::Segment(Segment::new(ends[0], ends[1])), Placement::IDENTITY)
        };
        Ok(Solid::Group(
            knots.windows(2).map(|ends| Edit::new(Operation::Add, segment(ends))).collect(),
        ))
    }
}
