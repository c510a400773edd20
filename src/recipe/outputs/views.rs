//! The `views` section.

use super::sprites::SunKeys;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Integer, Number, Positive};
use crate::export::paths::check_name;
use crate::parts::mesh::{ColumnSurface, sounding};
use crate::scatter::surfaces_under;
use crate::spec::{Sun, View};
use crate::terrain::level::Level;
use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Metres from the ground to a standing player's eyes.
const EYE_HEIGHT: f64 = 1.7;
const WIDEST_FOV: f64 = 170.0;
const MAX_VIEWS: usize = 256;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewKeys {
    /// `[x, y, z]`, or `[x, z]` for 1.7 m over the top surface.
    #[schemars(length(min = 2, max = 3))]
    eye: Vec<Number>,
    /// What is in the middle of the picture, written as `eye` is.
    #[schemars(length(min = 2, max = 3))]
    target: Vec<Number>,
    /// The vertical field of view, in degrees. Default 55.
    fov: Option<Positive>,
    /// Width and height in pixels. Default `[960, 540]`.
    size: Option<[Integer<1, 8192>; 2]>,
    /// Default: low, and over the viewer's left shoulder. An `azimuth` is fixed to the world.
    sun: Option<SunKeys>,
    /// A height above which nothing is drawn.
    cut: Option<Number>,
}

pub fn lower(
    at: &Cursor,
    given: BTreeMap<String, ViewKeys>,
    level: &Level,
    warnings: &mut Vec<String>,
) -> Result<Vec<View>> {
    if given.len() > MAX_VIEWS {
        return Err(at.error(format_args!("may hold {MAX_VIEWS} views; remove some")));
    }
    let mut taken = BTreeSet::new();
    let lower = |(name, keys): (String, ViewKeys)| {
        let at = at.key(&name);
        check_name(&name).map_err(|error| at.error(format_args!("{error}; rename it")))?;
        if !taken.insert(name.to_lowercase()) {
            return Err(at.error("differs from another view only in letter case, so they would share a file; rename it"));
        }
        keys.lower(&at, name, level, warnings)
    };
    given.into_iter().map(lower).collect()
}

impl ViewKeys {
    fn lower(
        self,
        at: &Cursor,
        name: String,
        level: &Level,
        warnings: &mut Vec<String>,
    ) -> Result<View> {
        let mut eye = point(&at.key("eye"), &self.eye, level, warnings)?;
        let target = point(&at.key("target"), &self.target, level, warnings)?;
        let fov = self.fov.map_or(55.0, |fov| fov.0);
        let cut = self.cut.map(|cut| cut.0);
        // A change to the level may bury an eye, and that is no reason to stop its bake.
        if let Some(floor) = floor_over(level, eye).filter(|_| cut.is_none_or(|cut| eye.y <= cut)) {
            warnings.push(format!(
                "{} is inside the solid or its snow, so the view is from the floor over it, at {floor:.2} m; `snowbake inspect RECIPE --at X,Z` lists the floors",
                at.key("eye").path()
            ));
            eye.y = floor + EYE_HEIGHT;
        }
        if eye.distance(target) < 1e-6 {
            return Err(at.key("target").error("is where the eye is; move one of them"));
        } else if !(0.01..=WIDEST_FOV).contains(&fov) {
            return Err(at
                .key("fov")
                .error(format_args!("must be from 0.01 to {WIDEST_FOV}, but is {fov}")));
        }
        let has_azimuth = at.key("sun").key("azimuth").node().is_some();
        let default = Sun { follows_camera: !has_azimuth, ..Sun::OVER_SHOULDER };
        let sun = self.sun.map_or(Ok(default), |keys| keys.lower(&at.key("sun"), default))?;
        let size = self.size.map_or([960, 540], |size| size.map(|side| side.0));
        Ok(View { name, eye, target, fov, size, sun, cut })
    }
}

/// From the level's origin.
fn point(
    at: &Cursor,
    parts: &[Number],
    level: &Level,
    warnings: &mut Vec<String>,
) -> Result<DVec3> {
    let (place, y) = match *parts {
        [x, y, z] => (DVec2::new(x.0, z.0), y.0),
        [x, z] => {
            let place = DVec2::new(x.0, z.0);
            let ground =
                surfaces_under(level, 1, |_| (place, f64::INFINITY))[0].map(|top| top.height);
            let built = level
                .structures
                .iter()
                .filter_map(|structure| structure.surfaces(place - level.origin).next());
            let top = built.map(|top| top.position.y.into()).chain(ground).reduce(f64::max);
            if top.is_none() {
                let cause = level.column_at(place).map_or_else(
                    |error| error.to_string(),
                    |_| "has nothing under it to stand on; move it".into(),
                );
                warnings.push(format!(
                    "{} {cause}, or write [x, y, z]. It is put as high as the level's top",
                    at.path()
                ));
            }
            (place, top.unwrap_or(level.terrain.bounds.max.y) + EYE_HEIGHT)
        }
        _ => return Err(at.error("must be [x, y, z], or [x, z] to stand on the top surface")),
    };
    let place = place - level.origin;
    Ok(DVec3::new(place.x, y, place.y))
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
