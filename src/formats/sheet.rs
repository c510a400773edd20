//! A sheet as its descriptions see it, and TexturePacker's hash form, which Pixi and Phaser read.

use crate::level::Pass;
use crate::level::{Clip, SheetFormat};
use crate::paths::{SheetPaths, file_name};
use crate::raster::Rect;
use crate::sprites::{Page, Placement};
use glam::Vec2;
use serde_json::{Map, Value, json};

/// Frames are numbered through each direction in turn.
pub struct Sheet<'a> {
    pub paths: &'a SheetPaths<'a>,
    pub clip: &'a Clip,
    pub yaws: &'a [f64],
    pub pages: &'a [Page],
    /// The untrimmed canvas.
    pub canvas: Rect,
    /// Pixels from the canvas's top left.
    pub pivot: Vec2,
    pub pixel_metres: f32,
}

impl Sheet<'_> {
    pub fn yaw_of(&self, frame: usize) -> f64 {
        self.yaws[frame / self.clip.states.len()]
    }

    pub fn key_of(&self, frame: usize) -> String {
        self.paths.frame_key(self.yaw_of(frame), frame % self.clip.states.len())
    }

    /// What both JSON forms say of a frame. Pixi reads `anchor`, and other loaders `pivot`.
    pub(super) fn entry(&self, &Placement { crop, on_page, .. }: &Placement) -> Value {
        let Rect { width, height, .. } = self.canvas;
        let pivot = json!({
            "x": f64::from(self.pivot.x) / width as f64,
            "y": f64::from(self.pivot.y) / height as f64,
        });
        json!({
            "frame": area(on_page),
            "rotated": false,
            "trimmed": crop != self.canvas,
            "spriteSourceSize": area(crop),
            "sourceSize": size([width, height]),
            "anchor": pivot,
            "pivot": pivot,
        })
    }
}

pub(super) fn area(Rect { x, y, width, height }: Rect) -> Value {
    json!({ "x": x, "y": y, "w": width, "h": height })
}

pub(super) fn size([width, height]: [usize; 2]) -> Value {
    json!({ "w": width, "h": height })
}

pub fn texture_packer(sheet: &Sheet, page: usize) -> Value {
    let Sheet { paths, clip, pages, .. } = *sheet;
    let placements = &pages[page].placements;
    let frames: Map<_, _> =
        placements.iter().map(|at| (sheet.key_of(at.frame), sheet.entry(at))).collect();
    let mut document = json!({ "frames": frames });
    let mut meta = json!({
        "app": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "image": file_name(&paths.picture(page, Pass::Color)),
        "normal_map": file_name(&paths.picture(page, Pass::Normal)),
        "format": "RGBA8888",
        "size": size(pages[page].size),
        "scale": "1",
        "pixels_per_meter": sheet.pixel_metres.recip(),
    });
    if clip.name.is_some() {
        // A direction is listed whole, on the page where it starts.
        let length = clip.states.len();
        let starts = placements.iter().map(|at| at.frame).filter(|frame| frame % length == 0);
        let animation = |start: usize| {
            let keys: Value = (start..start + length).map(|frame| sheet.key_of(frame)).collect();
            (paths.animation_key(sheet.yaw_of(start)), keys)
        };
        document["animations"] = starts.map(animation).collect::<Map<_, _>>().into();
        meta["fps"] = clip.fps.into();
        meta["loop"] = clip.loops.into();
    }
    // Pixi loads every page that a page names, so only the first names the others.
    if page == 0 && pages.len() > 1 {
        let name =
            |page| file_name(&paths.description(SheetFormat::TexturePacker, page)).to_owned();
        meta["related_multi_packs"] = (1..pages.len()).map(name).collect();
    }
    document["meta"] = meta;
    document
}
