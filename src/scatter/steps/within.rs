use super::prelude::*;
use crate::base::math::Bounds;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "within_step")]
pub struct Keys {
    /// The lowest corner of a box.
    min: Option<Vector>,
    /// Its highest corner.
    max: Option<Vector>,
    /// A list of edits, as in `volume`, that starts from air.
    edits: Option<Edits>,
    /// The `name` of one of the level's edits.
    edit: Option<String>,
    /// Keep what is outside instead. Default `false`.
    outside: Option<bool>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let region = (keys.edits.is_some() || keys.edit.is_some())
        .then(|| region(at, keys.edit, scope))
        .transpose()?;
    if region.is_none() && keys.min.or(keys.max).is_none() {
        return Err(at.error("needs `min`, `max`, `edits` or `edit`"));
    }
    let bounds = Bounds {
        min: keys.min.map_or(DVec3::NEG_INFINITY, vector),
        max: keys.max.map_or(DVec3::INFINITY, vector),
    };
    let outside = keys.outside.unwrap_or(false);
    Ok(Box::new(move |points, world| {
        let region = region.as_ref().map(|region| region(world.level));
        let is_inside = |p| bounds.contains(p) && region.as_ref().is_none_or(|own| own.contains(p));
        let verdicts =
            points.par_iter().map(|point| is_inside(point.position) != outside).collect();
        Ok(kept(points, verdicts))
    }))
}
