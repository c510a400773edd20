use super::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "grid_step")]
pub struct Keys {
    /// Metres between points: a number, or `[x, y, z]`.
    spacing: Triple,
    /// The first point. Without `min` and `max`, the grid lies on the surface of the whole level.
    min: Option<Vector>,
    /// The far corner.
    max: Option<Vector>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let spacing = triple(keys.spacing);
    let seed = scope.seed;
    let level = scope.level;
    let on_map = |place: DVec2| DVec3::new(place.x + level.origin.x, 0.0, place.y + level.origin.y);
    let (min, max) = match (keys.min.map(vector), keys.max.map(vector)) {
        _ if spacing.min_element() <= 0.0 => {
            return Err(at.key("spacing").error("must be above 0"));
        }
        (None, None) => (on_map(level.terrain.footprint().0), on_map(level.terrain.footprint().1)),
        (Some(min), Some(max)) if min.cmple(max).all() => (min, max),
        _ => {
            return Err(at.error(
                "needs both `min` and `max`, with no part of `min` the greater, or neither",
            ));
        }
    };
    let counts = ((max - min) / spacing + 1e-9).floor() + 1.0;
    let is_draped = keys.min.is_none();
    scope.most += counts.element_product();
    source(move |level| {
        let [width, height, depth] = counts.as_i64vec3().to_array();
        let point = |n: i64| {
            let [x, y, z] = [n % width, n / width % height, n / width / height];
            Point::new(
                min + DVec3::new(x as f64, y as f64, z as f64) * spacing,
                seed.with(x).with(y).with(z),
            )
        };
        settled(level, (0..width * height * depth).map(point).collect(), is_draped)
    })
}
