//! `sprites.directions` and `sprites.snap`.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Either, Integer, ListOr, Number, Positive, kind};
use crate::export::paths;
use crate::spec::turnaround;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// There are no more angle folders.
const MAX_DIRECTIONS: usize = 360;

pub type DirectionKeys =
    ListOr<Vec<Number>, Either<{ kind::OBJECT }, YawRange, Integer<1, { MAX_DIRECTIONS as u64 }>>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct YawRange {
    /// The first yaw.
    from: Number,
    /// The last yaw, unless it is a full turn from the first.
    to: Number,
    /// Degrees between yaws.
    step: Positive,
    /// In place of `sprites.snap`.
    snap: Option<Positive>,
}

pub fn lower(
    keys: Option<DirectionKeys>,
    mut snap: Option<Positive>,
    at: &Cursor,
) -> Result<Vec<f64>> {
    let mut yaws: Vec<f64> = match keys {
        None => turnaround::even_yaws(8),
        Some(Either::First(yaws)) => yaws.iter().map(|yaw| yaw.0).collect(),
        Some(Either::Second(Either::Second(count))) => turnaround::even_yaws(count.0),
        Some(Either::Second(Either::First(range))) => {
            snap = range.snap.or(snap);
            let yaws = turnaround::ranged_yaws(range.from.0, range.to.0, range.step.0);
            let yaws: Vec<_> = yaws.take(MAX_DIRECTIONS + 1).collect();
            if yaws.len() > MAX_DIRECTIONS {
                let message = format!("makes over {MAX_DIRECTIONS} directions: raise it");
                return Err(at.key("step").error(message));
            }
            yaws
        }
    };
    if yaws.is_empty() {
        return Err(at.error("is empty: list a yaw, or set `sprites` to false"));
    }
    if let Some(Positive(step)) = snap {
        yaws = turnaround::snapped_yaws(&yaws, step);
    }
    let mut taken = BTreeMap::new();
    for (index, &yaw) in yaws.iter().enumerate() {
        let folder = paths::angle_folder(yaw);
        if let Some(earlier) = taken.insert(folder.clone(), yaw) {
            let clash = format!("{yaw}, which would share the name {folder} with {earlier}");
            return Err(match at.item(index) {
                item if item.node().is_some() && snap.is_none() => {
                    item.error(format_args!("is {clash}: drop one of them"))
                }
                _ => at.error(format_args!("has {clash}: keep yaws a degree apart")),
            });
        }
    }
    Ok(yaws)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_steps_never_share_a_folder() {
        for count in 1..=MAX_DIRECTIONS {
            let folders: std::collections::BTreeSet<_> =
                turnaround::even_yaws(count).into_iter().map(paths::angle_folder).collect();
            assert_eq!(folders.len(), count);
        }
    }
}
