//! `snowbake inspect --at`.

use super::args::StatsFormat;
use super::{Exit, print};
use crate::bake::{Sounding, sound};
use crate::recipe::Input;
use crate::write;
use anyhow::{Result, ensure};
use glam::DVec2;
use serde_json::json;
use std::path::PathBuf;

pub fn run(paths: &[PathBuf], places: &[DVec2], format: Option<StatsFormat>) -> Result<Exit> {
    let of_recipe = |(path, &place): (&PathBuf, &DVec2)| {
        let is_recipe = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        ensure!(
            is_recipe,
            "{} is not a recipe; --at reads one, such as level.bake.json",
            path.display()
        );
        sound(&Input::Recipe(path.clone()), place)
    };
    let pairs = paths.iter().flat_map(|path| places.iter().map(move |place| (path, place)));
    let columns = pairs.map(of_recipe).collect::<Result<Vec<_>>>()?;
    print(&match format {
        Some(StatsFormat::Json) => write::json(&json!({ "columns": columns }))?,
        _ => columns.iter().map(table).collect::<Vec<_>>().join("\n").into_bytes(),
    })?;
    Ok(Exit::Done)
}

fn table(Sounding { name, at: [x, z], surfaces }: &Sounding) -> String {
    let mut text = format!("{name} at {x}, {z}\n");
    for surface in surfaces {
        let material = surface.material.escape_debug().to_string();
        let snow = if surface.snow > 0.0 {
            format!("{:.2} m of snow", surface.snow)
        } else {
            "no snow".into()
        };
        text +=
            &format!("  {:<8}{:>9.2} m  {material:<10}  {snow}\n", surface.kind, surface.height);
    }
    if surfaces.is_empty() { text + "  nothing but air\n" } else { text }
}
