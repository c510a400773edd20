use super::prelude::*;
use crate::scatter::variable::Variable;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "bounds_step")]
pub struct Keys {
    /// The new full size: a number, or `[x, y, z]`.
    size: Option<Triple>,
    /// Then a factor on it: a number, or `[x, y, z]`.
    scale: Option<Triple>,
}

pub fn lower(keys: Keys, _: &Cursor, _: &mut Scope) -> Result<Step> {
    let size = keys.size.map(triple);
    let scale = keys.scale.map_or(DVec3::ONE, triple);
    adjusting(Variable::Bounds, move |_, bounds| size.unwrap_or(bounds) * scale)
}
