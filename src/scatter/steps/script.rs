use super::prelude::*;
use crate::scatter::script::{Entry, Script, Source, on_cells, on_points};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A Rhai file, or these keys.
pub type Keys = PathOr<ScriptKeys>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "script_step")]
pub struct ScriptKeys {
    /// A Rhai file that defines `point(p)` or `generate(cell)`.
    #[serde(rename = "path")]
    _path: FilePath,
    /// Values for `param(NAME)`, over those of the sub-graph and the recipe.
    #[serde(rename = "params")]
    _params: Option<BTreeMap<String, Formula>>,
    /// The farthest on the map that it looks, or moves a point, in metres. Default 0.
    reach: Option<NotNegative>,
    /// For `generate`: metres along the side of each square. Default 64.
    cell: Option<Positive>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let ScriptKeys { reach, cell, .. } = keys.keys();
    let own = at.key("params").node().into_iter().flat_map(|own| own.members()).cloned();
    let params = scope.all_params().into_iter().chain(own).collect();
    let source = Source::new(at.file()?.display().to_string(), scope.script(at)?, &params)?;
    let given = scope.attributes().named().map(|(name, _)| name.into()).collect();
    source.words.iter().for_each(|word| scope.attributes().open(word));
    let script = Arc::new(Script {
        layers: layers(&source, at, scope)?,
        source,
        params,
        reach: reach.map_or(0.0, |reach| reach.0),
        seed: scope.seed,
        layer: scope.layer_name(),
        given,
    });
    if script.source.entry == Entry::Point {
        return match cell {
            Some(_) => Err(at
                .key("cell")
                .error("goes only with a script that defines `generate`; remove it")),
            None => Ok(Box::new(move |points, world| on_points(&script, points, world))),
        };
    }
    let side = cell.map_or(64.0, |cell| cell.0);
    let (min, max) = scope.level.terrain.footprint();
    let [first, last] = [min, max].map(|corner| ((corner + scope.level.origin) / side).floor());
    // How many points each makes is known only as it runs.
    scope.most += (last - first + 1.0).element_product();
    let corners = [first, last].map(|corner| corner.as_i64vec2());
    Ok(Box::new(move |points, world| on_cells(&script, corners, side, points, world)))
}

/// The layers that `near` may name. Where its layer is worked out, that is any whose name the script holds.
fn layers(
    source: &Source,
    at: &Cursor,
    scope: &mut Scope,
) -> Result<BTreeMap<String, Option<usize>>> {
    let is_worked_out = source.layers.contains(&None);
    let held = source.words.iter().filter(|word| is_worked_out && scope.has_layer(word));
    let names: Vec<_> = source.layers.iter().flatten().chain(held).collect();
    let mut layers = BTreeMap::new();
    for name in names {
        // One that is no layer is refused at its place in the script.
        if *name == scope.layer_name() {
            layers.insert(name.clone(), None);
        } else if scope.has_layer(name) {
            layers.insert(name.clone(), Some(scope.layer(name, at)?.0));
        }
    }
    Ok(layers)
}
