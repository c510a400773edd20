use super::prelude::*;

/// Attribute names, and their expressions. All are worked out before any is set.
pub type Keys = std::collections::BTreeMap<String, Formula>;

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let expressions: Vec<_> = keys
        .keys()
        .map(|name| Expression::new(&at.key(name), scope, scope.seed.with_text(name)))
        .collect::<Result<_>>()?;
    let target = |(name, value): (&String, &Expression)| {
        let (origin, name, value) = (at.key(name).origin(), name.clone(), value.clone());
        scope
            .check(move |all| all.put(&name, value.kind(all)?).map_err(|fault| origin.error(fault)))
    };
    let targets: Vec<_> = keys.keys().zip(&expressions).map(target).collect::<Result<_>>()?;
    changing(targets.iter().any(|target| target.moves()), move |point| {
        let values: Vec<DVec3> =
            expressions.iter().map(|expression| expression.value(point)).collect();
        targets.iter().zip(values).for_each(|(target, value)| target.set(point, value));
    })
}
