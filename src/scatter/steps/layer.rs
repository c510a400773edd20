use super::prelude::*;

/// The other layer's name.
pub type Keys = String;

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let (layer, most) = scope.adopt(&keys, at)?;
    let seed = scope.seed;
    scope.most += most;
    Ok(Box::new(move |mut points, world| {
        points.extend(
            world.layers[layer].points.iter().map(|point| point.child(seed, 0, Vec3::ZERO)),
        );
        Ok(points)
    }))
}
