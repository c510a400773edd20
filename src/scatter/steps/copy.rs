use super::prelude::*;
use crate::scatter::MAX_POINTS;
use crate::scatter::probe::reprobe;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "copy_step")]
pub struct Keys {
    /// The layer to copy. Its points count from the world's origin, and keep their own attributes.
    layer: String,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let (layer, most) = scope.adopt(&keys.layer, &at.key("layer"))?;
    let seed = scope.seed;
    scope.most *= most;
    Ok(Box::new(move |points, world| {
        // A script may have made more than the estimate went by.
        let total = points.len() as f64 * world.layers[layer].points.len() as f64;
        anyhow::ensure!(
            total <= MAX_POINTS,
            "would be copied into {total:.0} points, and the limit is {MAX_POINTS}; thin it out"
        );
        let onto = |host: &Point, part: &Point| {
            let mut copy = part.child(host.seed_for(seed), 0, Vec3::ZERO);
            copy.position =
                host.position + (host.rotation * (part.position.as_vec3() * host.scale)).as_dvec3();
            copy.rotation = host.rotation * part.rotation;
            copy.scale = (host.scale * part.scale).clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
            copy.under = host.under;
            copy.is_grounded = host.is_grounded;
            copy.density = host.density * part.density;
            copy
        };
        let copies = points.par_iter().flat_map_iter(|host| {
            world.layers[layer].points.iter().map(move |part| onto(host, part))
        });
        Ok(reprobe(world.level, copies.collect()))
    }))
}
