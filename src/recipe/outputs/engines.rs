//! `engines`.

use crate::base::syntax::Cursor;
use crate::terrain::level::MeshSettings;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EngineKey {
    /// Godot 4: `NAME.tscn`, and what it needs.
    Godot,
}

/// Whether to write a scene for Godot, which collides unless the recipe says not to. `at` is the recipe.
pub fn lower(at: &Cursor, engines: &[EngineKey], mesh: &mut MeshSettings) -> Result<bool> {
    if !engines.contains(&EngineKey::Godot) {
        return Ok(false);
    } else if !mesh.written {
        return Err(at
            .key("mesh")
            .error("is off, but a scene for Godot needs it; remove this key, or `engines`"));
    } else if mesh.compress {
        return Err(at
            .key("mesh")
            .key("compress")
            .error("makes files that Godot cannot read; remove this key, or `engines`"));
    }
    mesh.collides |= at.key("mesh").key("collision").node().is_none();
    Ok(true)
}
