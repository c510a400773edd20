//! The `volume` list.

use super::shapes::ShapeKeys;
use super::syntax::Cursor;
use super::values::{Later, NotNegative, Vector, vector};
use crate::field::{Edit, Operation, Placement};
use crate::math::rotation;
use anyhow::Result;
use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

/// One operation on one shape.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditKeys {
    /// Joins the shape to the solid.
    add: Option<ShapeKeys>,
    /// Carves the shape out of the solid.
    subtract: Option<ShapeKeys>,
    /// Keeps only what is inside the shape.
    intersect: Option<ShapeKeys>,
    /// Degrees about X, then Y, then Z.
    rotate: Option<Vector>,
    /// Where the shape's origin goes.
    at: Option<Vector>,
    /// Metres of fillet where the shape meets the solid. Default 0.
    blend: Option<NotNegative>,
}

/// The edits in level coordinates, which start at `origin`.
pub fn lower(at: &Cursor, origin: DVec2) -> Result<Vec<Edit>> {
    if at.node().is_some() {
        at.decode::<Vec<Later<()>>>()?;
    }
    let world = Placement { position: -DVec3::new(origin.x, 0.0, origin.y), ..Placement::IDENTITY };
    at.items().map(|at| at.decode::<EditKeys>()?.lower(&at, &world)).collect()
}

impl EditKeys {
    fn lower(self, at: &Cursor, outer: &Placement) -> Result<Edit> {
        let operations = [
            ("add", Operation::Add, &self.add),
            ("subtract", Operation::Subtract, &self.subtract),
            ("intersect", Operation::Intersect, &self.intersect),
        ];
        let mut given = operations
            .into_iter()
            .filter_map(|(key, operation, shape)| Some((key, operation, shape.as_ref()?)));
        let (Some((key, operation, shape)), None) = (given.next(), given.next()) else {
            return Err(at.error("must have exactly one of `add`, `subtract` and `intersect`"));
        };
        let [turn, position] =
            [self.rotate, self.at].map(|parts| parts.map_or(DVec3::ZERO, vector));
        let placement = outer.of(&Placement { scale: 1.0, rotation: rotation(turn), position });
        let mut edit = Edit::new(operation, shape.lower(&at.key(key), placement)?);
        edit.blend = self.blend.map_or(0.0, |blend| blend.0);
        Ok(edit)
    }
}
