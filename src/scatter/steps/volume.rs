use super::prelude::*;
use crate::base::math::Bounds;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "volume_step")]
pub struct Keys {
    /// Points a cubic metre.
    per_m3: Positive,
    /// A list of edits, as in `volume`, that starts from air.
    #[serde(rename = "edits")]
    _edits: Option<Edits>,
    /// In place of `edits`: the `name` of one of the level's edits.
    edit: Option<String>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let region = region(at, keys.edit, scope)?;
    let bounds = region(scope.level).bounds;
    let seed = scope.seed;
    let side = libm::cbrt(keys.per_m3.0).recip();
    if !bounds.size().is_finite() {
        return Err(at.error("has a solid that is empty or has no end; `add` a shape, or bound it with an `intersect`"));
    }
    let ends = move |bounds: Bounds| [bounds.min, bounds.max].map(|corner| (corner / side).floor());
    let [first, last] = ends(bounds);
    scope.most += (last - first + 1.0).element_product();
    source(move |level| {
        let region = region(level);
        let [first, last] = ends(region.bounds).map(|cube| cube.as_i64vec3());
        let cubes = (first.z..=last.z).into_par_iter().flat_map_iter(|z| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| [x, y, z]))
        });
        let offer = |cube: [i64; 3]| {
            let point_seed = cube.into_iter().fold(seed, |seed, index| seed.with(index));
            Point::new(
                (DVec3::from(cube.map(|index| index as f64)) + random_place(point_seed)) * side,
                point_seed,
            )
        };
        settled(
            level,
            cubes.map(offer).filter(|point| region.contains(point.position)).collect(),
            false,
        )
    })
}
