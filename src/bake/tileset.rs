//! Lays the frames of an atlas out as a tileset.

use crate::base::raster::Picture;
use crate::export::paths::{tileset_file, tileset_picture};
use crate::pictures::sprites::{Frame, empty};
use crate::spec::{Pass, SheetRules};
use crate::write;
use crate::write::picture::encode_pass;
use crate::write::sheet::{Sheet, SheetFrame};
use crate::write::tiled::{self, Cells};
use anyhow::{Result, ensure};
use glam::{IVec2, UVec2};

/// The name and the bytes of each file. `pictures` are the sheet's frames, trimmed.
pub fn tileset(
    sheet: &Sheet,
    pictures: &[Frame],
    rules: &SheetRules,
) -> Result<Vec<(String, Vec<u8>)>> {
    let pair = |x: usize, y: usize| IVec2::new(x as i32, y as i32);
    let start = |frame: &SheetFrame| pair(frame.crop.x, frame.crop.y) - frame.pivot.as_ivec2();
    let end = |frame: &SheetFrame| start(frame) + pair(frame.crop.width, frame.crop.height);
    let min = sheet.frames.iter().map(start).fold(IVec2::MAX, IVec2::min);
    let size = (sheet.frames.iter().map(end).fold(IVec2::MIN, IVec2::max) - min).as_uvec2();
    let count = sheet.frames.len() as u32;
    let with = |columns| Cells { size, pivot: -min, columns, spacing: rules.padding as u32, count };
    let cells = (1..=count)
        .map(with)
        .min_by_key(|cells| cells.picture_size().max_element())
        .unwrap_or(with(1));
    let UVec2 { x: width, y: height } = cells.picture_size();
    ensure!(
        width.max(height) as usize <= rules.max_size,
        "a tileset is one picture, and {count} tiles of {} x {} need {width} x {height}; raise --max-size, or name fewer levels",
        size.x,
        size.y
    );
    let stem = sheet.paths.level;
    let mut files = Vec::new();
    for &pass in sheet.passes {
        let mut picture = Picture::filled(width as usize, height as usize, empty(pass));
        for ((frame, own), number) in sheet.frames.iter().zip(pictures).zip(0..) {
            let corner = cells.corner(number) + (start(frame) - min).as_uvec2();
            picture.paste(&own[pass], corner.x as usize, corner.y as usize);
        }
        files.push((tileset_picture(stem, pass), encode_pass(&picture, pass)?));
    }
    let described = tiled::tileset(sheet, &cells, &tileset_picture(stem, Pass::Color));
    files.push((tileset_file(stem), write::json(&described)?));
    Ok(files)
}
