//! The shapes that an edit may hold.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{
    Edits, Either, FileKeys, Fraction, ListOr, NotNegative, Number, PathOr, Positive, Vector,
    vector,
};
use crate::terrain::field::{Body, Tube};
use crate::terrain::field::{Cone, Cuboid, Cylinder, Plane, Prism, Shape, Sphere, Torus};
use anyhow::Result;
use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

/// What a shape's keys come to. A model or a group has yet to be read.
pub(super) enum ShapeSource {
    Body(Body),
    Model,
    Group,
}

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
    /// A cone that points up.
    cone: Option<RoundKeys>,
    /// A ring lying flat.
    torus: Option<TorusKeys>,
    /// A tube through points, with round ends.
    tube: Option<TubeKeys>,
    /// A polygon in XZ, extruded along Y.
    prism: Option<PrismKeys>,
    /// Everything behind a plane.
    plane: Option<PlaneKeys>,
    /// A glTF mesh, taken as a solid. It may have small holes.
    model: Option<PathOr<FileKeys>>,
    /// Edits that start from air, or a file that holds them.
    group: Option<Edits>,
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
    /// Follow a spline through the points. Default `false`.
    smooth: Option<bool>,
    /// Join the last point to the first. Default `false`.
    closed: Option<bool>,
    /// The share of its radius that a flat floor lies above its bottom. Default 0.
    floor: Option<Fraction>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PrismKeys {
    /// Three or more `[x, z]` corners, in order.
    outline: Vec<[Number; 2]>,
    /// Full height, half of it above the origin.
    height: Positive,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PlaneKeys {
    /// Points away from the solid. Default `[0, 1, 0]`.
    normal: Option<Vector>,
}

impl ShapeKeys {
    pub(super) fn lower(&self, at: &Cursor) -> Result<ShapeSource> {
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
            return keys.lower(&at.key("tube")).map(|tube| ShapeSource::Body(Body::Tube(tube)));
        } else if let Some(RoundKeys { radius, height }) = self.cone {
            Shape::Cone(Cone { radius: radius.0, half_height: height.0 / 2.0 })
        } else if let Some(keys) = &self.prism {
            keys.lower(&at.key("prism"))?
        } else if let Some(PlaneKeys { normal }) = self.plane {
            let normal = normal.map_or(DVec3::Y, vector).try_normalize();
            let normal = normal.ok_or_else(|| {
                at.key("plane").key("normal").error("must have a direction, such as [0, 1, 0]")
            })?;
            Shape::Plane(Plane { normal })
        } else if self.model.is_some() {
            return Ok(ShapeSource::Model);
        } else if self.group.is_some() {
            return Ok(ShapeSource::Group);
        } else {
            return Err(at.error("holds a shape that is null; give it its keys"));
        };
        Ok(ShapeSource::Body(Body::Shape(shape)))
    }
}

impl BoxKeys {
    fn lower(&self, at: &Cursor) -> Result<Shape> {
        let half_size = DVec3::from_array(self.size.map(|side| side.0 / 2.0));
        let round = self.round.map_or(0.0, |round| round.0);
        let most = half_size.min_element();
        if round > most {
            return Err(at.key("round").error(format_args!(
                "must be at most half the shortest side, {most}, but is {round}"
            )));
        }
        Ok(Shape::Cuboid(Cuboid { half_size, round }))
    }
}

impl PrismKeys {
    fn lower(&self, at: &Cursor) -> Result<Shape> {
        let outline: Vec<DVec2> = self.outline.iter().map(|[x, z]| DVec2::new(x.0, z.0)).collect();
        let prism = Prism { outline: outline.into(), half_height: self.height.0 / 2.0 };
        if prism.area() == 0.0 {
            return Err(at.key("outline").error(
                "encloses nothing; give 3 or more corners, in order, that are not in line",
            ));
        }
        Ok(Shape::Prism(prism))
    }
}

impl TubeKeys {
    fn lower(&self, at: &Cursor) -> Result<Tube> {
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
            Either::First(radii) => radii.iter().map(|radius| radius.0).collect(),
            Either::Second(radius) => vec![radius.0; count],
        };
        let points = self.points.iter().copied().map(vector).collect();
        Ok(Tube {
            points,
            radii,
            smooth: self.smooth.unwrap_or(false),
            closed: self.closed.unwrap_or(false),
            floor: self.floor.map_or(0.0, |share| share.0),
        })
    }
}
