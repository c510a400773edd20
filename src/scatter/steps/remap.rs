use super::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "remap_step")]
pub struct Keys {
    /// The range that it has. Values beyond it count as its ends.
    from: [Number; 2],
    /// The range that it gets. Default `[0, 1]`.
    to: Option<[Number; 2]>,
    /// What is changed. Default `density`.
    attribute: Option<String>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let target = scope.numeric(keys.attribute.as_deref(), &at.key("attribute"))?;
    let [low, high] = keys.to.map_or([0.0, 1.0], |range| range.map(|end| end.0));
    let [start, end] = keys.from.map(|end| end.0);
    if start == end {
        return Err(at.key("from").error("needs two different ends"));
    }
    adjusting(target, move |_, value| {
        low + (high - low) * ((value - start) / (end - start)).clamp(DVec3::ZERO, DVec3::ONE)
    })
}
