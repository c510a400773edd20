//! The `budgets` section.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::Integer;
use crate::export::manifest::Manifest;
use crate::recipe::Recipe;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

type Limit = Option<Integer<0, { 1 << 53 }>>;

/// Upper limits. A level that passes one is still written, and the exit status is 3.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Budgets {
    /// Triangles in detail level 0.
    triangles: Limit,
    /// Triangles in any one chunk of detail level 0.
    chunk_triangles: Limit,
    /// Scattered points.
    instances: Limit,
    /// Bytes in all files.
    bytes: Limit,
    /// Bytes in the largest file.
    file_bytes: Limit,
}

impl Recipe {
    /// These are read on their own, because a fresh level is held to them too.
    pub fn budgets(&self) -> Result<Budgets> {
        let at = Cursor::root(&self.root).key("budgets");
        Ok(at.if_given(Cursor::decode)?.unwrap_or_default())
    }
}

impl Budgets {
    /// A sentence for each limit that is passed.
    pub fn exceeded(&self, manifest: &Manifest) -> Vec<String> {
        let stats = &manifest.stats;
        let largest = manifest.files.iter().max_by_key(|file| file.bytes);
        let busiest = manifest.chunks.iter().max_by_key(|chunk| chunk.triangles);
        let figures = [
            ("triangles", self.triangles, Some(("the level", stats.triangles))),
            (
                "chunk_triangles",
                self.chunk_triangles,
                busiest.map(|chunk| (chunk.name.as_str(), chunk.triangles)),
            ),
            ("instances", self.instances, Some(("the level", stats.instances))),
            ("bytes", self.bytes, Some(("the level", stats.bytes))),
            ("file_bytes", self.file_bytes, largest.map(|file| (file.path.as_str(), file.bytes))),
        ];
        let over = figures.into_iter().filter_map(|(key, limit, posed)| {
            let limit = limit?.0 as u64;
            let (what, has) = posed?;
            (has > limit).then(|| format!("budgets.{key} is {limit}, but {what} has {has}"))
        });
        over.collect()
    }
}
