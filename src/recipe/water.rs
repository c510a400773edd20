//! The `water` section.

use super::ground::roads::knots;
use super::materials;
use crate::base::geometry::MaterialId;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Fraction, MapPlace, Number, Positive, map_place};
use crate::export::paths::{check_structure_names, water_node};
use crate::spec::{WaterKind, WaterSpec};
use crate::terrain::level::Level;
use crate::terrain::water::{River, RiverLine};
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

const MAX_WATERS: usize = 256;
/// The widest river, in cells.
const WIDEST: f64 = 256.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaterKeys {
    /// Fills a hollow.
    lake: Option<LakeKeys>,
    /// Floods the low ground that is joined to the level's rim.
    sea: Option<SeaKeys>,
    /// Cuts a channel that never climbs.
    river: Option<RiverKeys>,
    /// Default `true`.
    frozen: Option<bool>,
    /// The share of its ice that has snow on it. Default 0.3, on a level that has snow.
    snow: Option<Fraction>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LakeKeys {
    /// `[x, z]` in the hollow, or on ground that drains into it.
    at: MapPlace,
    /// The height of its surface. Default: that at which the hollow spills.
    level: Option<Number>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SeaKeys {
    /// The height of its surface.
    level: Number,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RiverKeys {
    /// `[x, z]` of its source. It finds its own way down, to other water or the rim.
    from: Option<MapPlace>,
    /// In place of `from`, two or more: `[x, z]` follows the ground, and `[x, y, z]` fixes the surface's height there.
    points: Option<Vec<Vec<Number>>>,
    /// Follow a spline through the points. Default `false`.
    smooth: Option<bool>,
    /// Default 4.
    width: Option<Positive>,
    /// Metres of water in its middle. Default 1.
    depth: Option<Positive>,
}

/// Whether the level needs the material `water`. `at` is the recipe's root.
pub fn needs_material(at: &Cursor, given: &BTreeMap<String, WaterKeys>) -> bool {
    let sections = ["heightmap", "volume", "roads", "structures", "sprites"];
    given.values().any(|keys| keys.frozen == Some(false))
        || sections.iter().filter_map(|key| at.key(key).node()).any(|node| node.holds_text("water"))
}

pub fn has_rivers(given: &BTreeMap<String, WaterKeys>) -> bool {
    given.values().any(|keys| keys.river.is_some())
}

/// `root` is the recipe's.
pub fn lower(
    root: &Cursor,
    given: BTreeMap<String, WaterKeys>,
    level: &Level,
) -> Result<Vec<WaterSpec>> {
    let at = root.key("water");
    if given.len() > MAX_WATERS {
        return Err(at.error(format_args!("may hold {MAX_WATERS} bodies of water; remove some")));
    } else if !given.is_empty() && level.terrain.ground.is_none() {
        return Err(at.error("lies on the heightmap, and the level has none; add one"));
    }
    check_structure_names(given.keys())
        .map_err(|(name, error)| at.key(name).error(format_args!("{error}; rename it")))?;
    let structures = root.key("structures").node().map_or(&[][..], |node| node.members());
    let lower = |(name, keys): (String, WaterKeys)| {
        let at = at.key(&name);
        let node = water_node(&name);
        if structures.iter().any(|(other, _)| other.to_lowercase() == node.to_lowercase()) {
            return Err(
                at.error(format_args!("is the node {node:?}, and so is a structure; rename one"))
            );
        }
        let is_frozen = keys.frozen.unwrap_or(true);
        Ok(WaterSpec {
            is_frozen,
            material: if is_frozen {
                MaterialId::ICE
            } else {
                materials::find(&at, "water", &level.materials)?
            },
            snow: keys
                .snow
                .map_or(if level.snow.is_some() { 0.3 } else { 0.0 }, |share| share.0 as f32),
            kind: keys.kind(&at, level)?,
            key: at.origin(),
            name,
        })
    };
    let mut waters = given.into_iter().map(lower).collect::<Result<Vec<_>>>()?;
    waters.sort_by_key(|own| matches!(own.kind, WaterKind::River(_)));
    Ok(waters)
}

/// A place that must be on the level, from its origin.
fn on_level(at: &Cursor, parts: MapPlace, level: &Level) -> Result<DVec2> {
    level.column_at(map_place(parts)).map_err(|error| at.error(error))?;
    Ok(map_place(parts) - level.origin)
}

impl WaterKeys {
    fn kind(self, at: &Cursor, level: &Level) -> Result<WaterKind> {
        match (self.lake, self.sea, self.river) {
            (Some(lake), None, None) => Ok(WaterKind::Lake {
                place: on_level(&at.key("lake").key("at"), lake.at, level)?,
                level: lake.level.map(|level| level.0 as f32),
            }),
            (None, Some(sea), None) => Ok(WaterKind::Sea { level: sea.level.0 as f32 }),
            (None, None, Some(river)) => river.lower(&at.key("river"), level).map(WaterKind::River),
            _ => Err(at.error("must have exactly one of `lake`, `sea` and `river`")),
        }
    }
}

impl RiverKeys {
    fn lower(self, at: &Cursor, level: &Level) -> Result<River> {
        let line = match (self.from, self.points) {
            (Some(_), None) if self.smooth.is_some() => {
                return Err(at.key("smooth").error("goes only with `points`; remove it"));
            }
            (Some(from), None) => RiverLine::From(on_level(&at.key("from"), from, level)?),
            (None, Some(points)) => RiverLine::Through {
                knots: knots(&at.key("points"), &points, level.origin, false)?,
                is_smooth: self.smooth.unwrap_or(false),
            },
            _ => return Err(at.error("must have exactly one of `from` and `points`")),
        };
        let width = self.width.map_or(4.0, |width| width.0);
        let widest = WIDEST * level.terrain.lattice.cell;
        if width > widest {
            return Err(at.key("width").error(format_args!(
                "may be {WIDEST} cells, which is {widest} m; lower it, or raise mesh.cell_size"
            )));
        }
        Ok(River { line, width, depth: self.depth.map_or(1.0, |depth| depth.0) })
    }
}
