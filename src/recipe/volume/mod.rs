//! The `volume` list. Each written edit is checked once, as a template for all of its copies.

mod shapes;
mod vanishing;

pub use vanishing::lost_parts;

use super::{Files, materials, read_model};
use crate::base::geometry::model::RestPrimitive;
use crate::base::geometry::{Material, MaterialId};
use crate::base::math::{Seed, rotation};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Integer, NotNegative, Number, Positive, Vector, vector};
use crate::terrain::field::{
    Body, Model, Operation, Placement, Repeat, Roughen, Shape, Template, Volume,
};
use anyhow::Result;
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use shapes::{ShapeKeys, ShapeSource};
use std::collections::BTreeMap;
use std::path::PathBuf;
use vanishing::Thicknesses;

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
    /// Gives what is inside the shape this edit's material.
    paint: Option<ShapeKeys>,
    /// One factor, applied before `rotate` and `at`. Default 1.
    scale: Option<Positive>,
    /// Degrees about X, then Y, then Z.
    rotate: Option<Vector>,
    /// Where the shape's origin goes.
    at: Option<Vector>,
    /// Count Y from the heightmap; for a tube, point by point. Default `false`.
    on_ground: Option<bool>,
    /// Metres of fillet where the shape meets the solid. Default 0.
    blend: Option<NotNegative>,
    /// Makes the surface craggy.
    roughen: Option<RoughenKeys>,
    /// Makes copies.
    repeat: Option<RepeatKeys>,
    /// The material of the faces that it makes. Default: its group's, or else `rock`.
    material: Option<String>,
    /// Names it in warnings, and for `scatter`.
    name: Option<String>,
}

/// What a volume may refer to.
pub struct Surroundings<'a> {
    pub files: &'a dyn Files,
    pub materials: &'a [Material],
    /// Whether there is a heightmap for `on_ground`.
    pub has_ground: bool,
    pub seed: Seed,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RoughenKeys {
    /// The farthest that the surface moves in or out, in metres.
    amplitude: NotNegative,
    /// Metres from one bump to the next. Default: eight times the amplitude.
    wavelength: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RepeatKeys {
    /// How many, the original included.
    count: Integer<1, 100_000>,
    /// How far each copy is from the last.
    step: Option<Vector>,
    /// Degrees from one copy to the next, about the enclosing group's Y axis.
    turn: Option<Number>,
}

pub struct CheckedVolume {
    pub volume: Volume,
    pub thicknesses: Thicknesses,
    /// The least that a repeat steps along any axis, in metres, which on stairs is a riser.
    pub least_step: f64,
}

struct Reader<'a> {
    around: &'a Surroundings<'a>,
    models: BTreeMap<PathBuf, Model>,
    thicknesses: Vec<(String, f64)>,
    least_step: f64,
}

/// A list that is written in world coordinates, in a level with this origin.
pub fn lower(at: &Cursor, around: &Surroundings, origin: DVec3) -> Result<CheckedVolume> {
    lower_in(at, around, Placement { position: -origin, ..Placement::IDENTITY }, MaterialId::ROCK)
}

/// A list in a frame of its own. Edits that name no material take `material`.
pub fn lower_in(
    at: &Cursor,
    around: &Surroundings,
    placement: Placement,
    material: MaterialId,
) -> Result<CheckedVolume> {
    let mut reader = Reader {
        around,
        models: BTreeMap::new(),
        thicknesses: Vec::new(),
        least_step: f64::INFINITY,
    };
    let templates = reader.list(at, placement.scale)?;
    Ok(CheckedVolume {
        volume: Volume { templates, placement, material },
        least_step: reader.least_step,
        thicknesses: Thicknesses(reader.thicknesses),
    })
}

impl Reader<'_> {
    /// `scale` is that of the enclosing groups.
    fn list(&mut self, at: &Cursor, scale: f64) -> Result<Vec<Template>> {
        at.items().map(|at| self.template(&at, scale)).collect()
    }

    /// Each file is read once, however many edits use it.
    fn model(&mut self, at: &Cursor) -> Result<Model> {
        let file = self.around.files.identity(&at.file()?);
        if !self.models.contains_key(&file) {
            let model = read_model(at, self.around.files, |asset, _| asset.model(None))?;
            let primitives = model.rest_primitives();
            let parts = primitives.chunk_by(|a, b| a.node == b.node).map(|of_node| {
                let name = format!("{:?} in {}", model.node_name(of_node[0].node), at.path());
                (name, of_node.iter().flat_map(RestPrimitive::corners).collect())
            });
            self.models.insert(file.clone(), Model::new(parts.collect()));
        }
        Ok(self.models[&file].clone())
    }

    fn template(&mut self, at: &Cursor, outer_scale: f64) -> Result<Template> {
        let keys: EditKeys = at.decode()?;
        let operations = [
            ("add", Operation::Add, &keys.add),
            ("subtract", Operation::Subtract, &keys.subtract),
            ("intersect", Operation::Intersect, &keys.intersect),
            ("paint", Operation::Paint, &keys.paint),
        ];
        let mut given = operations
            .into_iter()
            .filter_map(|(key, operation, shape)| Some((key, operation, shape.as_ref()?)));
        let (Some((key, operation, shape)), None) = (given.next(), given.next()) else {
            return Err(
                at.error("must have exactly one of `add`, `subtract`, `intersect` and `paint`")
            );
        };
        let on_ground = keys.on_ground.unwrap_or(false);
        let scale = keys.scale.map_or(1.0, |scale| scale.0);
        if on_ground && !self.around.has_ground {
            return Err(at
                .key("on_ground")
                .error("needs a heightmap, and neither a level without one nor the inside of a structure has any; remove it"));
        } else if operation == Operation::Paint && keys.blend.is_some() {
            return Err(at.key("blend").error("rounds a join, and `paint` makes none; remove it"));
        } else if keys.repeat.is_some_and(|repeat| repeat.step.is_none() && repeat.turn.is_none()) {
            return Err(at.key("repeat").error("needs a `step` or a `turn`"));
        } else if !(1e-9..=1e9).contains(&(scale * outer_scale)) {
            return Err(at.key("scale").error(
                "makes a scale beyond 1e-9 to 1e9 with those of its groups; bring it nearer to 1",
            ));
        }

        let measured = self.thicknesses.len();
        let shape_at = at.key(key);
        let body = match shape.lower(&shape_at)? {
            ShapeSource::Body(body) => body,
            ShapeSource::Model => Body::Shape(Shape::Model(self.model(&shape_at.key("model"))?)),
            ShapeSource::Group => {
                Body::Group(self.list(&shape_at.key("group"), scale * outer_scale)?)
            }
        };
        if operation == Operation::Paint {
            self.thicknesses.truncate(measured);
        } else if let Some(thickness) = body.thickness() {
            let name = keys.name.as_ref().map(|name| format!(" ({name:?})")).unwrap_or_default();
            self.thicknesses
                .push((format!("{}{name}", at.path()), thickness * scale * outer_scale));
        }
        let steps = keys.repeat.and_then(|repeat| repeat.step).into_iter().flatten();
        let steps = steps.map(|step| step.0.abs() * outer_scale).filter(|&step| step > 0.0);
        self.least_step = steps.fold(self.least_step, f64::min);
        let material = keys
            .material
            .map(|name| materials::find(&at.key("material"), &name, self.around.materials));
        let [turn, position] =
            [keys.rotate, keys.at].map(|parts| parts.map_or(DVec3::ZERO, vector));
        Ok(Template {
            operation,
            body,
            placement: Placement { scale, rotation: rotation(turn), position },
            on_ground,
            blend: keys.blend.map_or(0.0, |blend| blend.0),
            roughen: keys.roughen.filter(|own| own.amplitude.0 > 0.0).map(|own| Roughen {
                amplitude: own.amplitude.0,
                wavelength: own.wavelength.map_or(8.0 * own.amplitude.0, |length| length.0),
                seed: self.around.seed,
            }),
            repeat: keys.repeat.map(|own| Repeat {
                count: own.count.0,
                step: own.step.map_or(DVec3::ZERO, vector),
                turn: own.turn.map_or(0.0, |turn| turn.0),
            }),
            material: material.transpose()?,
            name: keys.name.map(Into::into),
        })
    }
}
