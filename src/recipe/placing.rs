//! The keys that say how a structure stands: `at`, `face` and `pad`.

use super::materials;
use crate::base::math::heading;
use crate::base::syntax::values::{
    Azimuth, BoolOr, Either, ListOr, MapPlace, NotNegative, Number, TextOr, map_place,
};
use crate::base::syntax::{Cursor, nearest};
use crate::spec::{PadSpec, StructureSpec};
use crate::terrain::level::Level;
use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

/// The most cells of a pad's margin and shoulder together.
const WIDEST_PAD: f64 = 1024.0;

pub type FaceKey = ListOr<MapPlace, TextOr<String, Number>>;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PadKeys {
    /// Metres of level ground round the base. Default 1.
    margin: Option<NotNegative>,
    /// Metres over which cut and fill return to the ground. Default: as many as they need.
    shoulder: Option<NotNegative>,
    /// Of the level ground. Default: the ground's own.
    material: Option<String>,
}

/// A structure's position in the world, and whether its Y counts from the ground. `at` is the structure.
pub fn position(
    at: &Cursor,
    parts: Option<&[Number]>,
    on_ground: Option<bool>,
    level: &Level,
) -> Result<(DVec3, bool)> {
    let (position, key) = match parts.unwrap_or(&[Number(0.0); 3]) {
        [_, _] if on_ground == Some(false) => {
            return Err(at
                .key("on_ground")
                .error("is false, but `at` has no height; write [x, y, z]"));
        }
        [x, z] => (DVec3::new(x.0, 0.0, z.0), Some("at")),
        [x, y, z] => (DVec3::new(x.0, y.0, z.0), (on_ground == Some(true)).then_some("on_ground")),
        _ => return Err(at.key("at").error("must be [x, y, z], or [x, z] to stand on the ground")),
    };
    match key {
        Some(key) if level.terrain.ground.is_none() => Err(at
            .key(key)
            .error("needs a heightmap, and the level has none; give `at` as [x, y, z] alone")),
        _ => Ok((position, key.is_some())),
    }
}

pub fn pad(
    at: &Cursor,
    key: Option<BoolOr<PadKeys>>,
    on_ground: bool,
    level: &Level,
) -> Result<Option<PadSpec>> {
    let is_certain = key.is_some();
    let Some(keys) = BoolOr::unless_off(key).filter(|_| is_certain || on_ground) else {
        return Ok(None);
    };
    let margin = keys.margin.map_or(1.0, |margin| margin.0);
    let shoulder = keys.shoulder.map(|shoulder| shoulder.0);
    let widest = WIDEST_PAD * level.terrain.lattice.cell;
    if level.terrain.ground.is_none() {
        return Err(at.error("levels the heightmap, and the level has none; remove it"));
    } else if is_certain && margin + shoulder.unwrap_or(0.0) > widest {
        return Err(at.error(format_args!(
            "may reach {WIDEST_PAD} cells, which is {widest} m; lower its `margin` or `shoulder`"
        )));
    }
    let material =
        keys.material.map(|name| materials::find(&at.key("material"), &name, &level.materials));
    Ok(Some(PadSpec { is_certain, margin, shoulder, material: material.transpose()? }))
}

/// Turns the structure of this number as its `face` says, which `at` holds. A road's line is not known yet.
pub fn face(
    at: &Cursor,
    key: FaceKey,
    number: usize,
    structures: &mut [StructureSpec],
    level: &Level,
) -> Result<()> {
    let own = structures[number].position.xz();
    let way: DVec2 = match key {
        Either::First(place) => map_place(place) - level.origin - own,
        Either::Second(Either::Second(degrees)) => heading(degrees.0),
        Either::Second(Either::First(name)) if name == structures[number].name => {
            return Err(at.error("names the structure itself, which cannot face itself; name another, or give an azimuth"));
        }
        Either::Second(Either::First(name)) => {
            let road = level.roads.iter().position(|road| road.name.as_ref() == Some(&name));
            match (
                structures.iter().find(|other| other.name == name),
                road,
                Azimuth::of_compass(&name),
            ) {
                (Some(other), ..) => other.position.xz() - own,
                (_, Some(road), _) => {
                    structures[number].faces_road = Some((road, at.origin()));
                    return Ok(());
                }
                (.., Some(azimuth)) => heading(azimuth.0),
                _ => {
                    let roads = level.roads.iter().filter_map(|road| road.name.as_deref());
                    let others = structures
                        .iter()
                        .map(|other| &*other.name)
                        .filter(|&other| other != structures[number].name);
                    let nearest =
                        nearest(&name, others.chain(roads).chain(["nw"])).unwrap_or_default();
                    return Err(at.error(format_args!("is {name:?}, which is no structure, road or compass point; the nearest is {nearest:?}")));
                }
            }
        }
    };
    structures[number].turn_towards(way, &at.origin())
}
