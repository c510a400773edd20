//! `snowbake atlas`.

use super::args::{AtlasArgs, AtlasFormat};
use super::{Exit, say};
use crate::bake::Gathered;
use crate::export::paths;
use crate::spec::{SheetFormat, SheetLayout, SheetRules};
use crate::store::{Folder, baked_levels, replace_set};
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeSet;

pub fn run(args: &AtlasArgs) -> Result<Exit> {
    let stem = args.out.file_name().unwrap_or_default().to_string_lossy();
    paths::check_name(&stem).map_err(|error| anyhow!("the last part of -o {error}"))?;
    let mut gathered = Gathered::default();
    let mut seen = BTreeSet::new();
    for path in &args.baked {
        let levels = if path.join(paths::MANIFEST).is_file() {
            vec![path.clone()]
        } else {
            baked_levels(path)
        };
        ensure!(
            !levels.is_empty(),
            "{} holds no baked level; name a bake's output folder",
            path.display()
        );
        for level in levels {
            if seen.insert(level.canonicalize()?) {
                gathered.add_level(&Folder::new(level))?;
            }
        }
    }
    let rules = SheetRules {
        layout: SheetLayout::Packed,
        max_size: args.max_size.into(),
        padding: args.padding.into(),
        ..SheetRules::DEFAULT
    };
    let formats = args.formats.iter().filter_map(|format| match format {
        AtlasFormat::Json => Some(SheetFormat::TexturePacker),
        AtlasFormat::Godot => Some(SheetFormat::Godot),
        AtlasFormat::Aseprite => Some(SheetFormat::Aseprite),
        AtlasFormat::Tiled => None,
    });
    let formats = Vec::from_iter(formats.collect::<BTreeSet<_>>());
    gathered.doubt().inspect(|doubt| say(&format!("warning: {doubt}")));
    let files =
        gathered.pack(&stem, &rules, &formats, args.formats.contains(&AtlasFormat::Tiled))?;
    replace_set(&Folder::new(args.out.with_file_name("")), &stem, &files)?;
    say(&format!("Wrote {} files, from {}.png on.", files.len(), args.out.display()));
    Ok(Exit::Done)
}
