use super::prelude::*;

/// The other layers' names.
pub type Keys = Vec<String>;

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let layer = |(n, name)| {
        scope.seed = scope.seed.with(1);
        super::layer::lower(name, &at.item(n), scope)
    };
    keys.into_iter().enumerate().map(layer).collect::<Result<_>>().map(crate::scatter::sequence)
}
