//! A page's description in the hash form that Aseprite exports.

use super::sheet::{Sheet, area};
use serde_json::{Map, Value, json};

/// Frames are keyed "0", "1" and so on, because Phaser skips any others. A tag marks each direction.
pub fn describe(sheet: &Sheet, page: usize) -> Value {
    let own = sheet.frames_on(page);
    let mut frames = Map::new();
    let mut tags = Vec::new();
    let mut pivots = Vec::new();
    let mut last_pivot = None;
    for run in &sheet.runs {
        let from = frames.len();
        for index in run.frames.start.max(own.start)..run.frames.end.min(own.end) {
            let frame = &sheet.frames[index];
            if last_pivot.replace((frame.canvas, frame.pivot)) != last_pivot {
                let [x, y] = frame.pivot.round().as_ivec2().to_array();
                pivots.push(json!({ "frame": frames.len(), "bounds": area(frame.canvas), "pivot": { "x": x, "y": y } }));
            }
            let mut entry = frame.entry();
            entry["duration"] = ((1000.0 / run.fps).round().max(1.0) as u64).into();
            frames.insert(frames.len().to_string(), entry);
        }
        if frames.len() > from {
            let mut tag = json!({
                "name": run.key,
                "from": from,
                "to": frames.len() - 1,
                "direction": "forward",
                "color": "#000000ff",
            });
            if !run.loops {
                tag["repeat"] = "1".into();
            }
            tags.push(tag);
        }
    }
    let mut meta = sheet.meta(page);
    meta["frameTags"] = tags.into();
    meta["layers"] = json!([]);
    meta["slices"] = json!([{ "name": "pivot", "color": "#0000ffff", "keys": pivots }]);
    json!({ "frames": frames, "meta": meta })
}
