//! A tileset for Tiled: one picture of equal cells, in each of which the pivot is at the same place.

use super::sheet::{Sheet, SheetFrame};
use glam::{IVec2, UVec2};
use serde_json::{Value, json};

/// All in pixels.
pub struct Cells {
    pub size: UVec2,
    /// From a cell's top left.
    pub pivot: IVec2,
    pub columns: u32,
    pub spacing: u32,
    pub count: u32,
}

impl Cells {
    pub fn corner(&self, number: u32) -> UVec2 {
        UVec2::new(number % self.columns, number / self.columns) * (self.size + self.spacing)
    }

    pub fn picture_size(&self) -> UVec2 {
        UVec2::new(self.columns, self.count.div_ceil(self.columns)) * (self.size + self.spacing)
            - self.spacing
    }
}

/// Its tiles are the sheet's frames in order. The first of a clip plays it.
pub fn tileset(sheet: &Sheet, cells: &Cells, image: &str) -> Value {
    let named = |(id, frame): (usize, &SheetFrame)| json!({ "id": id, "properties": [{ "name": "frame", "type": "string", "value": frame.key }] });
    let mut tiles: Vec<_> = sheet.frames.iter().enumerate().map(named).collect();
    for run in sheet.runs.iter().filter(|run| run.is_clip) {
        let step = |id: usize| json!({ "tileid": id, "duration": (1000.0 / run.fps).round().max(1.0) as u64 });
        tiles[run.frames.start]["animation"] = run.frames.clone().map(step).collect();
    }
    let mut tileset = json!({
        "type": "tileset",
        "version": "1.8",
        "name": sheet.paths.level,
        "image": image,
        "imagewidth": cells.picture_size().x,
        "imageheight": cells.picture_size().y,
        "tilewidth": cells.size.x,
        "tileheight": cells.size.y,
        "tilecount": cells.count,
        "columns": cells.columns,
        "margin": 0,
        "spacing": cells.spacing,
    });
    if let Some(width) = sheet.shared.diamond.map(|width| width as i32) {
        // Tiled puts a tile's bottom left corner on that of the diamond's box. The pivot belongs in the middle.
        let offset = [width / 2 - cells.pivot.x, cells.size.y as i32 - cells.pivot.y - width / 4];
        tileset["tileoffset"] = json!({ "x": offset[0], "y": offset[1] });
        tileset["grid"] =
            json!({ "orientation": "isometric", "width": width, "height": width / 2 });
    }
    tileset["tiles"] = tiles.into();
    tileset
}
