//! Chooses what places a set of tiles: a `.vrt`, their georeference, or their names.

use super::grid::{Grid, GridKeys};
use super::layout::Layout;
use super::map_pixel::MapPixel;
use super::mosaic::Mosaic;
use super::names::Arrangement;
use super::placed;
use super::reader::Reader;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::Integer;
use anyhow::Result;
use glam::I64Vec2;

/// The value of `overlap`.
pub type Overlap = Integer<0, 4096>;

/// `at` is the section that names the tiles.
pub fn arrange<T: MapPixel>(
    at: &Cursor,
    reader: Reader<T>,
    arrangement: Arrangement,
) -> Result<Mosaic<T>> {
    let keys = GridKeys {
        overlap: at.key("overlap").if_given(Cursor::decode::<Overlap>)?.map(|pixels| pixels.0),
        runs_north: at.key("flip_tiles").if_given(Cursor::decode)?,
    };
    let (layout, cells) = match arrangement {
        Arrangement::Virtual(raster) => {
            let flip = at.key("flip_y");
            if flip.if_given(Cursor::decode)? == Some(true) {
                return Err(
                    flip.error("would turn each file of the VRT over in its place; remove it")
                );
            }
            (raster.layout, Vec::new())
        }
        Arrangement::Nothing => (placed::layout(&reader)?, Vec::new()),
        Arrangement::Numbered { cells, .. } if reader.tile(0)?.about.georeference.is_some() => {
            (placed::layout(&reader)?, cells)
        }
        Arrangement::Numbered { missing: Some(path), .. } if at.key("voids").node().is_none() => {
            return Err(at.error(format_args!(
                "lacks the tile {}; export it, or remove the tiles beyond it. If a heightmap is meant to have none there, set its `voids`",
                path.display()
            )));
        }
        Arrangement::Numbered { cells, .. } => {
            let grid = Grid::new(&reader, cells, keys)?;
            let layout = grid.layout().map_err(|fault| reader.error(fault))?;
            return Mosaic::new(reader, layout, Some(grid));
        }
    };
    check_agreement(at, keys, &layout, &cells)?;
    Mosaic::new(reader, layout, None)
}

/// Files that say where they lie need neither key, so one that says otherwise is a mistake. `cells` are the
/// numbers in their names, if they have any.
fn check_agreement(at: &Cursor, keys: GridKeys, layout: &Layout, cells: &[I64Vec2]) -> Result<()> {
    let shared = layout.summary().overlap;
    if keys.overlap.is_some_and(|given| given != shared && layout.tiles.len() > 1) {
        return Err(at.key("overlap").error(format_args!("is not needed, since the tiles are placed by their georeference, and by that they share {shared}; remove it")));
    }
    let rows = layout.tiles.iter().filter_map(|tile| Some((cells.get(tile.file)?.y, tile.rect.y)));
    let ends = rows.clone().min().zip(rows.max());
    let runs_north = match ends {
        Some((first, last)) if first.0 == last.0 => keys.runs_north == Some(true),
        ends => ends.is_some_and(|(first, last)| last.1 < first.1),
    };
    if keys.runs_north.is_some_and(|given| given != runs_north) {
        return Err(at
            .key("flip_tiles")
            .error("is at odds with the georeference that places these tiles; remove it"));
    }
    Ok(())
}
