//! `play_area`.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{MapPlace, map_place};
use crate::export::paths::WALLS_NODE;
use crate::terrain::level::{Level, PlayArea};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayAreaKeys {
    /// `[x, z]` of its north-west corner. Default: the level's.
    min: Option<MapPlace>,
    /// `[x, z]` of its south-east corner. Default: the level's.
    max: Option<MapPlace>,
    /// Put unseen walls round it, in the collision mesh. Default `true`.
    walls: Option<bool>,
}

impl PlayAreaKeys {
    /// `root` is the recipe's.
    pub fn lower(
        self,
        root: &Cursor,
        level: &Level,
        warnings: &mut Vec<String>,
    ) -> Result<PlayArea> {
        let at = root.key("play_area");
        let lattice = &level.terrain.lattice;
        let rim = lattice.corners(lattice.rect);
        let min = self.min.map_or(rim[0], |min| (map_place(min) - level.origin).max(rim[0]));
        let max = self.max.map_or(rim[1], |max| (map_place(max) - level.origin).min(rim[1]));
        let structures = root.key("structures").node().map_or(&[][..], |node| node.members());
        if min.cmpge(max).any() {
            let [from, to] = rim.map(|corner| level.origin + corner);
            return Err(at.error(format_args!("must have its `min` under its `max`, and overlap the level, which runs from {from} to {to}")));
        } else if structures.iter().any(|(name, _)| name.eq_ignore_ascii_case(WALLS_NODE)) {
            return Err(at.error("has a node of this name, and so has a structure; rename that"));
        } else if level.mesh.max_error == 0.0
            && level.mesh.max_triangles.is_none()
            && [min, max] != rim
        {
            warnings.push("play_area makes the backdrop no cheaper while mesh.max_error is 0, which keeps the full surface; raise that".into());
        }
        Ok(PlayArea { corners: [min, max], has_walls: self.walls.unwrap_or(true) })
    }
}
