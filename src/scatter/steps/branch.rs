use super::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "branch_step")]
pub struct Keys {
    /// An expression that is true or false, for each point or for all.
    #[serde(rename = "if")]
    _condition: Formula,
    /// Steps for the points where it is true.
    #[serde(rename = "then")]
    _then: Option<Steps>,
    /// Steps for the others.
    #[serde(rename = "else")]
    _otherwise: Option<Steps>,
}

pub fn lower(_: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let condition = Expression::condition(&at.key("if"), scope)?;
    super::switch::route(condition, vec![(vec![DVec3::ONE], at.key("then"))], at.key("else"), scope)
}
