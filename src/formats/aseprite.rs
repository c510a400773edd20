//! A page's description in the hash form that Aseprite exports.

use super::sheet::{Sheet, area, size};
use crate::level::Pass;
use crate::paths::file_name;
use serde_json::{Map, Value, json};

/// Frames are keyed "0", "1" and so on, because Phaser skips any others. A tag marks each direction.
pub fn describe(sheet: &Sheet, page: usize) -> Value {
    let placements = &sheet.pages[page].placements;
    let duration = (1000.0 / sheet.clip.fps).round().max(1.0) as u64;
    let frames: Map<_, _> = (placements.iter().enumerate())
        .map(|(index, placement)| {
            let mut entry = sheet.entry(placement);
            entry["duration"] = duration.into();
            (index.to_string(), entry)
        })
        .collect();
    let mut tags = Vec::new();
    for run in placements.chunk_by(|a, b| sheet.yaw_of(a.frame) == sheet.yaw_of(b.frame)) {
        let from = run[0].frame - placements[0].frame;
        let mut tag = json!({
            "name": sheet.paths.animation_key(sheet.yaw_of(run[0].frame)),
            "from": from,
            "to": from + run.len() - 1,
            "direction": "forward",
            "color": "#000000ff",
        });
        if !sheet.clip.loops {
            tag["repeat"] = "1".into();
        }
        tags.push(tag);
    }
    let [x, y] = sheet.pivot.round().as_ivec2().to_array();
    let key = json!({ "frame": 0, "bounds": area(sheet.canvas), "pivot": { "x": x, "y": y } });
    json!({
        "frames": frames,
        "meta": {
            "app": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "image": file_name(&sheet.paths.picture(page, Pass::Color)),
            "normal_map": file_name(&sheet.paths.picture(page, Pass::Normal)),
            "format": "RGBA8888",
            "size": size(sheet.pages[page].size),
            "scale": "1",
            "frameTags": tags,
            "layers": [],
            "slices": [{ "name": "pivot", "color": "#0000ffff", "keys": [key] }],
        },
    })
}
