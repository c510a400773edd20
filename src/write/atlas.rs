//! Reads a page's description in TexturePacker's form, as a bake wrote it.

use crate::base::raster::Rect;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Description {
    /// Each is an [`Entry`]. They are in order.
    pub frames: Map<String, Value>,
    pub meta: Meta,
}

#[derive(Deserialize)]
pub struct Meta {
    pub image: String,
    pub normal_map: String,
    /// The files of further passes, by name.
    #[serde(default)]
    pub passes: BTreeMap<String, String>,
    pub depth_range: Option<[f32; 2]>,
    pub pixels_per_meter: f64,
    pub isometric: Option<Area>,
    /// Only a clip has one.
    pub fps: Option<f64>,
    #[serde(default, rename = "loop")]
    pub loops: bool,
    #[serde(default, rename = "related_multi_packs")]
    pub further_pages: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub frame: Area,
    pub sprite_source_size: Area,
    pub source_size: Area,
    pub pivot: Fractions,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Area {
    #[serde(default)]
    x: u16,
    #[serde(default)]
    y: u16,
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
pub struct Fractions {
    pub x: f32,
    pub y: f32,
}

impl From<Area> for Rect {
    fn from(Area { x, y, w, h }: Area) -> Self {
        Self { x: x.into(), y: y.into(), width: w.into(), height: h.into() }
    }
}
