//! The top-level `model`.

use super::sprites::{self, SpriteKeys};
use super::{Files, read_model};
use crate::job::{Job, Subject};
use crate::syntax::Cursor;

use anyhow::Result;

pub fn lower(
    name: &str,
    at: &Cursor,
    files: &dyn Files,
    sprites: Option<SpriteKeys>,
) -> Result<Job> {
    let has = |key: &Cursor| key.node().is_some();
    if let Some(terrain) = [at.key("heightmap").key("path"), at.key("volume")].into_iter().find(has)
    {
        return Err(terrain.error(
            "cannot go with `model`; to put a model in a level, use it as a shape in `volume`",
        ));
    }
    let sprites = sprites.ok_or_else(|| {
        at.key("sprites").error("is off, and a `model` has no other output; remove this key")
    })?;
    // Shared defaults may hold these for the levels in the same batch.
    let unused = ["heightmap", "snow", "materials", "mesh", "maps", "scatter"]
        .into_iter()
        .filter(|key| has(&at.key(key)));
    let warnings = unused.map(|key| format!("`{key}` does nothing to a `model`, which is drawn as it is; for that, use it as a shape in `volume`"));

    let model = read_model(&at.key("model"), files, |asset, beside| asset.model(Some(beside)))?;
    let sprites = sprites.lower(
        &at.key("sprites"),
        files,
        &sprites::Subject { most_snow: None, animations: &model.animations },
    )?;
    Ok(Job {
        name: name.into(),
        subject: Subject::Model(model),
        scatter: None,
        sprites: Some(sprites),
        warnings: warnings.collect(),
    })
}
