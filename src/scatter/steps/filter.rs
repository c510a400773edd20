use super::prelude::*;

pub type Keys = Formula;

pub fn lower(_: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let condition = Expression::condition(at, scope)?;
    keeping(move |point| condition.holds(point))
}
