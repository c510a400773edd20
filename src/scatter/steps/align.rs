use super::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "align_step")]
pub struct Keys {
    /// 0 leaves a point as it is, and 1 turns its +Y to the surface's normal. Default 1.
    amount: Option<Fraction>,
}

pub fn lower(keys: Keys, _: &Cursor, _: &mut Scope) -> Result<Step> {
    let amount = keys.amount.map_or(1.0, |amount| amount.0 as f32);
    changing(false, move |point| {
        let lean =
            Quat::from_rotation_arc((point.rotation * Vec3::Y).normalize(), point.under.normal);
        point.rotation = (Quat::IDENTITY.slerp(lean, amount) * point.rotation).normalize();
    })
}
