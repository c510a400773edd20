//! A sheet or an atlas as its descriptions see it, and TexturePacker's hash form, which Pixi and Phaser
//! read.

use crate::base::raster::Rect;
use crate::export::paths::{SheetPaths, file_name};
use crate::spec::{Pass, SheetFormat};
use glam::Vec2;
use serde_json::{Map, Value, json};
use std::ops::Range;

/// Scales that differ by this share are one.
pub const SAME_SCALE: f64 = 1e-4;

pub struct Sheet<'a> {
    pub paths: SheetPaths<'a>,
    pub passes: &'a [Pass],
    /// The width and height of each page.
    pub pages: Vec<[usize; 2]>,
    /// The frames, sorted by page.
    pub frames: Vec<SheetFrame>,
    /// The runs in order. Each frame is in exactly one.
    pub runs: Vec<Run>,
    pub shared: Shared,
    /// Whether it is an atlas, whose clips each have their own timing.
    pub is_atlas: bool,
}

pub struct SheetFrame {
    pub key: String,
    pub page: usize,
    /// The untrimmed canvas, the part of it that is kept, and where that is on the page.
    pub canvas: Rect,
    pub crop: Rect,
    pub on_page: Rect,
    /// Pixels from the canvas's top left.
    pub pivot: Vec2,
    pub pixels_per_meter: f64,
}

/// One direction of a still or a clip.
#[derive(Clone)]
pub struct Run {
    pub key: String,
    /// The name of its animation in Godot.
    pub name: String,
    pub frames: Range<usize>,
    pub is_clip: bool,
    pub fps: f64,
    pub loops: bool,
}

/// What all the frames share.
#[derive(Clone, Copy)]
pub struct Shared {
    /// The depth pass runs from this many metres behind the pivot to as many before it.
    pub radius: f32,
    /// The pixels across an isometric tile.
    pub diamond: Option<usize>,
}

impl Sheet<'_> {
    pub fn frames_on(&self, page: usize) -> Range<usize> {
        let first_of = |page: usize| self.frames.partition_point(|frame| frame.page < page);
        first_of(page)..first_of(page + 1)
    }

    /// The pixels per metre of every frame, unless they differ.
    pub fn scale(&self) -> Option<f64> {
        let first = self.frames.first()?.pixels_per_meter;
        self.frames
            .iter()
            .all(|frame| (frame.pixels_per_meter / first - 1.0).abs() <= SAME_SCALE)
            .then_some(first)
    }

    pub(super) fn file(&self, page: usize, pass: Pass) -> String {
        file_name(&self.paths.picture(page, pass)).into()
    }

    /// What both JSON forms say of a page.
    pub(super) fn meta(&self, page: usize) -> Value {
        let mut meta = json!({
            "app": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "image": self.file(page, Pass::Color),
            "normal_map": self.file(page, Pass::Normal),
            "format": "RGBA8888",
            "size": size(self.pages[page]),
            "scale": "1",
        });
        for &pass in self.passes.iter().filter(|pass| !Pass::ALWAYS.contains(pass)) {
            meta["passes"][&pass.suffix()[1..]] = self.file(page, pass).into();
        }
        let Shared { radius, diamond } = self.shared;
        if self.passes.contains(&Pass::Depth) {
            meta["depth_range"] = json!([-radius, radius]);
        }
        if let Some(width) = diamond {
            meta["isometric"] = size([width, width / 2]);
        }
        meta
    }
}

impl SheetFrame {
    /// What both JSON forms say of it. Pixi reads `anchor`, and other loaders `pivot`.
    pub(super) fn entry(&self) -> Value {
        let Rect { width, height, .. } = self.canvas;
        let pivot = json!({
            "x": f64::from(self.pivot.x) / width as f64,
            "y": f64::from(self.pivot.y) / height as f64,
        });
        json!({
            "frame": area(self.on_page),
            "rotated": false,
            "trimmed": self.crop != self.canvas,
            "spriteSourceSize": area(self.crop),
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
    let own = sheet.frames_on(page);
    let scale = sheet.scale();
    let entry = |frame: &SheetFrame| {
        let mut entry = frame.entry();
        if scale.is_none() {
            entry["pixels_per_meter"] = frame.pixels_per_meter.into();
        }
        (frame.key.clone(), entry)
    };
    let frames: Map<_, _> = sheet.frames[own.clone()].iter().map(entry).collect();
    let mut document = json!({ "frames": frames });
    let mut meta = sheet.meta(page);
    let clips = || sheet.runs.iter().filter(|run| run.is_clip);
    // A direction is listed whole, on the page where it starts.
    let starting = || clips().filter(|run| own.contains(&run.frames.start));
    if let Some(scale) = scale {
        meta["pixels_per_meter"] = scale.into();
    }
    if let Some(first) = clips().next() {
        let keys = |run: &Run| {
            sheet.frames[run.frames.clone()].iter().map(|frame| frame.key.clone()).collect()
        };
        document["animations"] =
            starting().map(|run| (run.key.clone(), keys(run))).collect::<Map<_, _>>().into();
        if !sheet.is_atlas {
            meta["fps"] = first.fps.into();
            meta["loop"] = first.loops.into();
        } else {
            let timing =
                |run: &Run| (run.key.clone(), json!({ "fps": run.fps, "loop": run.loops }));
            meta["animations"] = starting().map(timing).collect::<Map<_, _>>().into();
        }
    }
    // Pixi loads every page that a page names, so only the first names the others.
    if page == 0 && sheet.pages.len() > 1 {
        let name =
            |page| file_name(&sheet.paths.description(SheetFormat::TexturePacker, page)).to_owned();
        meta["related_multi_packs"] = (1..sheet.pages.len()).map(name).collect();
    }
    document["meta"] = meta;
    document
}
