//! Finds where the views stand.

use crate::parts::mesh::{ColumnSurface, sounding};
use crate::scatter::surfaces_under;
use crate::spec::{Standpoint, View};
use crate::terrain::level::Level;
use anyhow::Result;
use glam::{DVec3, Vec3Swizzles};

/// Metres from the ground to a standing player's eyes.
const EYE_HEIGHT: f64 = 1.7;

pub fn place(view: View<Standpoint>, level: &Level, warnings: &mut Vec<String>) -> Result<View> {
    let View { name, fov, size, sun, cut, .. } = view;
    let [mut eye, target] = [&view.eye, &view.target].map(|at| point(at, level, warnings));
    // A change to the level may bury an eye, and that is no reason to stop its bake.
    if let Some(floor) = floor_over(level, eye).filter(|_| cut.is_none_or(|cut| eye.y <= cut)) {
        warnings.push(format!(
            "{} is inside the solid or its snow, so the view is from the floor over it, at {floor:.2} m; `snowbake inspect RECIPE --at X,Z` lists the floors",
            view.eye.key.path
        ));
        eye.y = floor + EYE_HEIGHT;
    }
    if eye.distance(target) < 1e-6 {
        return Err(view.target.key.error("is where the eye is; move one of them"));
    }
    Ok(View { name, eye, target, fov, size, sun, cut })
}

fn point(
    &Standpoint { place, y, ref key }: &Standpoint,
    level: &Level,
    warnings: &mut Vec<String>,
) -> DVec3 {
    let local = place - level.origin;
    let standing = || {
        let ground = surfaces_under(level, 1, |_| (place, f64::INFINITY))[0].map(|top| top.height);
        let built =
            level.structures.iter().filter_map(|structure| structure.surfaces(local).next());
        let top = built.map(|top| top.position.y.into()).chain(ground).reduce(f64::max);
        if top.is_none() {
            let cause = level.column_at(place).map_or_else(
                |error| error.to_string(),
                |_| "has nothing under it to stand on; move it".into(),
            );
            warnings.push(format!(
                "{} {cause}, or write [x, y, z]. It is put as high as the level's top",
                key.path
            ));
        }
        top.unwrap_or(level.terrain.bounds.max.y) + EYE_HEIGHT
    };
    DVec3::new(local.x, y.unwrap_or_else(standing), local.y)
}

/// The height of the surface over a point that is buried in each of the columns around it.
fn floor_over(level: &Level, p: DVec3) -> Option<f64> {
    level.column_at(level.origin + p.xz()).ok().filter(|_| p.y > level.terrain.floor)?;
    let top = |layer: &ColumnSurface| layer.height + f64::from(layer.snow);
    let floors = level.terrain.lattice.columns_around(p).map(|(column, _)| {
        let layers = sounding(level, column);
        layers.iter().rfind(|layer| top(layer) > p.y).filter(|layer| layer.is_floor).map(top)
    });
    floors.into_iter().try_fold(f64::MIN, |highest, floor| Some(highest.max(floor?)))
}
