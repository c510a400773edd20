use super::prelude::*;
use crate::base::geometry::Fit;
use crate::scatter::{Collision, Spawn};
use crate::terrain::snow::cap::{CapKeys, CapValue};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "spawn_step")]
pub struct Keys {
    /// glTF files, one chosen for each point by weight. A point takes its model's bounds.
    models: Option<Vec<PathOr<ModelKeys>>>,
    /// Write the models with `EXT_mesh_gpu_instancing`. Default `false`.
    instanced: Option<bool>,
    /// Snow on the models wherever the ground has some: `true`, a depth in their own units, or its keys.
    snow: Option<CapValue>,
    /// What the models collide as. Default: their own collision nodes, if they have any.
    collider: Option<BoolOr<Fit>>,
    /// In place of `models`: the name of an empty node for each point, with its attributes.
    marker: Option<String>,
    /// In place of `models`: a line through the points.
    spline: Option<LineKeys>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ModelKeys {
    /// A glTF file.
    #[serde(rename = "path")]
    _path: LabelPath,
    /// Its share of the points, against the others'. Default 1.
    weight: Option<NotNegative>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LineKeys {
    /// Join the last point to the first. Default `false`.
    closed: Option<bool>,
    /// An expression to put the points in order by. Default: the order that they were made in.
    order: Option<Formula>,
}

/// The model that `at` names, and its size.
pub(super) fn prop(
    at: &Cursor,
    is_instanced: bool,
    collision: Collision,
    scope: &mut Scope,
) -> Result<(Spawn, Vec3)> {
    let (index, prop) = scope.prop(at)?;
    Ok((
        Spawn::Prop { prop: numbered(index, at)?, is_instanced, collision },
        prop.model.pose(None).mesh.bounds().size().as_vec3(),
    ))
}

/// What a `collider` asks for, which `at` holds.
pub(super) fn collision(
    key: Option<BoolOr<Fit>>,
    at: &Cursor,
    scope: &mut Scope,
) -> Result<Collision> {
    match key {
        None => Ok(Collision::Authored),
        Some(Either::First(false)) => Ok(Collision::Nothing),
        Some(Either::First(true)) => {
            Err(at.error("must be `false`, or one of \"trunk\", \"box\", \"hull\" and \"mesh\""))
        }
        Some(Either::Second(fit)) => {
            scope.fit_colliders();
            Ok(Collision::Fitted(fit))
        }
    }
}

fn numbered(index: usize, at: &Cursor) -> Result<u16> {
    u16::try_from(index).map_err(|_| at.error("is one of over 65,536 models or names; use fewer"))
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let seed = scope.seed;
    let given = ["instanced", "snow", "collider"]
        .map(|key| at.key(key))
        .into_iter()
        .find(|at| at.node().is_some());
    if let Some(at) = given.filter(|_| keys.models.is_none()) {
        return Err(at.error("goes only with `models`; remove it"));
    }
    let collision = collision(keys.collider, &at.key("collider"), scope)?;
    match (keys.models, keys.marker, keys.spline) {
        (Some(models), None, None) => {
            let mut choices = Vec::new();
            let mut total = 0.0;
            let snow_at = at.key("snow");
            for (model, at) in models.into_iter().zip(at.key("models").items()) {
                total += model.keys().weight.map_or(1.0, |weight| weight.0);
                let (mut spawn, size) =
                    prop(&at, keys.instanced.unwrap_or(false), collision, scope)?;
                if let (Spawn::Prop { prop, .. }, Some(snow)) =
                    (&mut spawn, keys.snow.as_ref().and_then(CapKeys::of))
                {
                    *prop = numbered(scope.snowy_prop(*prop, &snow, &snow_at)?, &at)?;
                }
                choices.push((total, (spawn, size)));
            }
            if total == 0.0 {
                return Err(at.key("models").error("needs a model with a weight above 0"));
            }
            changing(false, move |point| {
                let draw = point.seed_for(seed).between(0.0, total);
                (point.spawn, point.bounds) =
                    choices[choices.partition_point(|&(sum, _)| sum <= draw)].1;
            })
        }
        (None, Some(name), None) => {
            let marker = Spawn::Marker(numbered(scope.marker(&name), at)?);
            changing(false, move |point| point.spawn = marker)
        }
        (None, None, Some(line)) => {
            let order = line
                .order
                .map(|_| Expression::new(&at.key("spline").key("order"), scope, seed))
                .transpose()?;
            Ok(Box::new(move |points, world| {
                let mut knots: Vec<_> = points
                    .iter()
                    .map(|point| {
                        (order.as_ref().map_or(0.0, |order| order.value(point).x), point.position)
                    })
                    .collect();
                knots.sort_by(|a, b| a.0.total_cmp(&b.0));
                let closing = knots.first().filter(|_| line.closed == Some(true));
                let spline = (knots.len() > 1)
                    .then(|| knots.iter().chain(closing).map(|&(_, position)| position).collect());
                world.splines.lock().extend(spline);
                Ok(points)
            }))
        }
        _ => Err(at.error("needs exactly one of `models`, `marker` and `spline`")),
    }
}
