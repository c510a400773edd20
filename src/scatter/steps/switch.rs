use super::prelude::*;
use std::collections::BTreeMap;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "switch_step")]
pub struct Keys {
    /// An expression, such as `params.quality` or an attribute.
    #[serde(rename = "on")]
    _on: Formula,
    /// Steps for each of its values.
    cases: BTreeMap<String, Steps>,
    /// Steps for any other value.
    #[serde(rename = "default")]
    _default: Option<Steps>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let on = Expression::new(&at.key("on"), scope, scope.seed)?;
    let mut cases = Vec::new();
    for name in keys.cases.keys() {
        let at = at.key("cases").key(name);
        let readings = [
            (Kind::String, Some(scope.text(name))),
            (Kind::Number, name.parse().ok()),
            (Kind::Bool, name.parse::<bool>().ok().map(f64::from)),
        ];
        let (on, origin) = (on.clone(), at.origin());
        // If a script decides the kind, the case matches however it is read.
        let values = scope.check(move |all| {
            let kind = on.kind(all)?;
            let fitting = readings.iter().filter(|own| kind.is_none_or(|kind| kind == own.0));
            let values: Vec<_> = fitting.filter_map(|own| own.1.map(DVec3::splat)).collect();
            match kind.filter(|_| values.is_empty()) {
                Some(kind) => {
                    Err(origin.error(format_args!("can never match, since `on` gives {kind}")))
                }
                None => Ok(values),
            }
        })?;
        cases.push((values, at));
    }
    route(on, cases, at.key("default"), scope)
}

/// Sends each point through the list for its value. Where the value is the same for all points, only
/// that list runs, so it may hold sources; the others are still checked.
pub(super) fn route(
    on: Expression,
    cases: Vec<(Vec<DVec3>, Cursor)>,
    default: Cursor,
    scope: &mut Scope,
) -> Result<Step> {
    let (values, mut lists): (Vec<Vec<DVec3>>, Vec<Cursor>) = cases.into_iter().unzip();
    lists.push(default);
    let choose = move |value: DVec3| {
        values.iter().position(|case| case.contains(&value)).unwrap_or(values.len())
    };
    let only = on.constant().map(&choose);
    let before = scope.most;
    let mut after = Vec::new();
    let mut steps = Vec::new();
    for list in &lists {
        scope.most = before;
        steps.push(scope.steps(list)?);
        after.push(scope.most);
    }
    scope.most = only
        .map_or(before + after.iter().map(|most| (most - before).max(0.0)).sum::<f64>(), |only| {
            after[only]
        });
    if let Some(only) = only {
        return Ok(steps.swap_remove(only));
    }
    Ok(Box::new(move |points, world| {
        let mut groups = vec![Vec::new(); steps.len()];
        points.into_iter().for_each(|point| groups[choose(on.value(&point))].push(point));
        let results: Vec<Vec<Point>> = steps
            .iter()
            .zip(groups)
            .map(|(step, group)| step(group, world))
            .collect::<Result<_>>()?;
        Ok(results.into_iter().flatten().collect())
    }))
}
