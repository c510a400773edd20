//! A sheet's description in TexturePacker's hash form, which Pixi and Phaser read.

use crate::raster::Rect;
use crate::sprites::{Page, Placement, Turnaround};
use serde::{Serialize, Serializer};

/// What the files of one page are called, relative to its description.
pub struct PageNames {
    pub image: String,
    pub normal_map: String,
    /// The descriptions of the sheet's other pages.
    pub related: Vec<String>,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(serialize_with = "in_order")]
    frames: Vec<(&'a str, Entry)>,
    meta: Meta<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    frame: Area,
    rotated: bool,
    trimmed: bool,
    sprite_source_size: Area,
    source_size: Size,
    /// Pixi reads `anchor`, and other loaders `pivot`.
    anchor: Fraction,
    pivot: Fraction,
}

#[derive(Serialize)]
struct Meta<'a> {
    app: &'static str,
    version: &'static str,
    image: &'a str,
    normal_map: &'a str,
    format: &'static str,
    size: Size,
    scale: &'static str,
    pixels_per_meter: f32,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    related_multi_packs: &'a [String],
}

#[derive(Serialize)]
struct Area {
    x: usize,
    y: usize,
    w: usize,
    h: usize,
}

impl From<Rect> for Area {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, w: width, h: height }
    }
}

#[derive(Serialize)]
struct Size {
    w: usize,
    h: usize,
}

/// Of the untrimmed canvas, from its top left.
#[derive(Clone, Copy, Serialize)]
struct Fraction {
    x: f64,
    y: f64,
}

fn in_order<S: Serializer>(frames: &[(&str, Entry)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(frames.iter().map(|(key, entry)| (key, entry)))
}

/// `keys` names every frame of `drawn`, on this page or not.
pub fn texture_packer<'a>(
    page: &Page,
    names: &'a PageNames,
    drawn: &Turnaround,
    keys: &'a [String],
) -> impl Serialize + use<'a> {
    let entry = |&Placement { frame, crop, on_page }: &Placement| {
        let canvas = drawn.frames[frame].color.whole();
        let pivot = Fraction {
            x: f64::from(drawn.pivot.x) / canvas.width as f64,
            y: f64::from(drawn.pivot.y) / canvas.height as f64,
        };
        let entry = Entry {
            frame: on_page.into(),
            rotated: false,
            trimmed: crop != canvas,
            sprite_source_size: crop.into(),
            source_size: Size { w: canvas.width, h: canvas.height },
            anchor: pivot,
            pivot,
        };
        (keys[frame].as_str(), entry)
    };
    let meta = Meta {
        app: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        image: &names.image,
        normal_map: &names.normal_map,
        format: "RGBA8888",
        size: Size { w: page.pictures.color.width, h: page.pictures.color.height },
        scale: "1",
        pixels_per_meter: drawn.pixel_metres.recip(),
        related_multi_packs: &names.related,
    };
    Document { frames: page.placements.iter().map(entry).collect(), meta }
}
