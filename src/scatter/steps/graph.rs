use super::prelude::*;

/// A file of steps, or these keys. The file's steps and parameters are in place by now.
pub type Keys = PathOr<GraphKeys>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GraphKeys {
    /// A file that holds a list of steps, or `{"params": defaults, "steps": list}`.
    #[serde(rename = "path")]
    _path: Option<FilePath>,
    /// In place of `path`: the steps themselves.
    #[serde(rename = "steps")]
    _steps: Option<Steps>,
    /// Parameters for these steps, over the file's own and the recipe's.
    #[serde(rename = "params")]
    _params: Option<std::collections::BTreeMap<String, Formula>>,
}

pub fn lower(_: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let steps = at.key("steps");
    let outer = scope.params.len();
    steps.node().ok_or_else(|| at.error("needs a `path` or `steps`"))?;
    scope.params.extend(at.key("params").node().cloned());
    let step = scope.steps(&steps);
    scope.params.truncate(outer);
    step
}
