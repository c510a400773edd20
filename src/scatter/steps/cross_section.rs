use super::prelude::*;

/// Each is `[right, up]`: metres along a point's Z and Y. The attribute `section` counts them from 0.
pub type Keys = Vec<[Number; 2]>;

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let seed = scope.seed;
    let section = scope.target("section", Kind::Number, at)?;
    let offsets: Vec<Vec3> =
        keys.iter().map(|[right, up]| Vec3::new(0.0, up.0 as f32, right.0 as f32)).collect();
    scope.most *= offsets.len() as f64;
    scope.length *= offsets.len() as f64;
    let offsets: std::sync::Arc<[Vec3]> = offsets.into();
    dividing(move |_| {
        let offsets = offsets.clone();
        (offsets.len() as f64, move |point: &Point, n: usize| {
            let mut copy = point.child(seed, n, offsets[n]);
            section.set(&mut copy, DVec3::splat(n as f64));
            copy
        })
    })
}
