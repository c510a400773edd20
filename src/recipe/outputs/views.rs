//! The `views` section.

use super::sprites::SunKeys;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Either, Integer, Number, Positive, TextOr};
use crate::export::paths::check_name;
use crate::spec::{Spot, Standpoint, Sun, View};
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

const WIDEST_FOV: f64 = 170.0;
const MAX_VIEWS: usize = 256;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewKeys {
    /// `[x, y, z]`, or `[x, z]` for 1.7 m over the top surface.
    #[schemars(length(min = 2, max = 3))]
    eye: Vec<Number>,
    /// What is in the middle of the picture: a place written as `eye` is, or the name of a structure, a lake or a marker.
    target: TextOr<String, Vec<Number>>,
    /// The vertical field of view, in degrees. Default 55.
    fov: Option<Positive>,
    /// Width and height in pixels. Default `[960, 540]`.
    size: Option<[Integer<1, 8192>; 2]>,
    /// Default: low, and over the viewer's left shoulder. An `azimuth` is fixed to the world.
    sun: Option<SunKeys>,
    /// A height above which nothing is drawn.
    cut: Option<Number>,
}

pub fn lower(at: &Cursor, given: BTreeMap<String, ViewKeys>) -> Result<Vec<View<Standpoint>>> {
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
        keys.lower(&at, name)
    };
    given.into_iter().map(lower).collect()
}

impl ViewKeys {
    fn lower(self, at: &Cursor, name: String) -> Result<View<Standpoint>> {
        let eye = point(&at.key("eye"), &self.eye)?;
        let target = match self.target {
            Either::First(name) => {
                Standpoint { spot: Spot::Named(name), key: at.key("target").origin() }
            }
            Either::Second(parts) => point(&at.key("target"), &parts)?,
        };
        let fov = self.fov.map_or(55.0, |fov| fov.0);
        let cut = self.cut.map(|cut| cut.0);
        if !(0.01..=WIDEST_FOV).contains(&fov) {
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

fn point(at: &Cursor, parts: &[Number]) -> Result<Standpoint> {
    let (x, y, z) = match *parts {
        [x, y, z] => (x, Some(y.0), z),
        [x, z] => (x, None, z),
        _ => return Err(at.error("must be [x, y, z], or [x, z] to stand on the top surface")),
    };
    Ok(Standpoint { spot: Spot::At { place: DVec2::new(x.0, z.0), y }, key: at.origin() })
}
