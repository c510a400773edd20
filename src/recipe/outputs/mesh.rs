//! The `mesh` section.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{
    BoolOr, Either, Fraction, Integer, NotNegative, Number, Positive,
};
use crate::parts::maps::PixelGrid;
use crate::terrain::field::{ColumnRect, Lattice, Terrain};
use crate::terrain::level::{
    Container, MeshSettings, PictureFormat, SnowAttribute, TextureSettings,
};
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MeshKeys {
    /// Lattice spacing in metres. Default: the pixel size, or without a heightmap 1/128 of the longest side.
    cell_size: Option<Positive>,
    /// Cells along the side of a chunk. Default 128.
    chunk_cells: Option<Integer<2, 2048>>,
    /// How far the mesh may be from the full surface, in metres. 0 keeps all of it. Default: a tenth of a cell.
    max_error: Option<NotNegative>,
    /// Raises `max_error` until detail level 0 has at most this many triangles. Not with `region`.
    max_triangles: Option<Integer<1, { 1 << 40 }>>,
    /// How many detail levels. Each allows four times the error of the last. Default 1.
    lods: Option<Integer<1, 8>>,
    /// Also write a collision mesh.
    collision: Option<BoolOr<CollisionKeys>>,
    /// `[x0, z0, x1, z1]`, half-open: bake only the chunks that this overlaps.
    region: Option<[Number; 4]>,
    /// Add walls on the level's rim and a floor, making a watertight solid. Default `false`.
    closed: Option<bool>,
    /// Keep the creases and corners of edits, with normals that part there. Default `true`.
    sharp: Option<bool>,
    /// The floor's height. Default: two cells under the lowest ground or cave.
    floor: Option<Number>,
    /// One file a chunk, with its own textures, in place of one file a level. Default `false`.
    split: Option<bool>,
    /// Colour, normal and occlusion textures on open ground. `false` uses vertex colours alone.
    textures: Option<BoolOr<TextureKeys>>,
    /// Use `EXT_meshopt_compression`, which not every engine reads. Default `false`.
    compress: Option<bool>,
    /// Default `glb`.
    format: Option<Container>,
    /// Where vertices carry their metres of snow; `false` leaves it out. Default `_SNOW`.
    snow_attribute: Option<BoolOr<SnowAttribute>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TextureKeys {
    /// Pixels along the level's longer side. Default: one a lattice column.
    size: Option<Integer<2, 32_769>>,
    /// Default `png`.
    format: Option<PictureFormat>,
}

impl TextureKeys {
    fn lower(self, at: &Cursor, lattice: &Lattice, chunk_cells: i32) -> Result<TextureSettings> {
        let size = self.size.map(|size| size.0);
        let density = PixelGrid::of_textures(lattice, size).pixels_per_column();
        let cells = lattice.rect.cells().min(glam::IVec2::splat(chunk_cells));
        let pixels = (density * cells.as_dvec2()).max_element();
        let most = TextureSettings::MAX_SIDE;
        // A chunk among others may need a pixel to spare on each side.
        let spare = if cells == lattice.rect.cells() { 1.0 } else { 3.0 };
        if pixels.round() + spare > most as f64 {
            return Err(at.key("size").error(format_args!(
                "gives one chunk {:.0} pixels a side, and a texture has at most {most}; lower it, or lower mesh.chunk_cells",
                pixels + spare
            )));
        }
        Ok(TextureSettings { size, format: self.format.unwrap_or(PictureFormat::Png) })
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CollisionKeys {
    /// How far it may be from the full surface, in metres. Default: `mesh.max_error`.
    max_error: Option<NotNegative>,
    /// A node for each material of a chunk, for footsteps and grip. Default `false`.
    by_material: Option<bool>,
    /// The share of the snow's depth that one stands on. Default 1.
    snow: Option<Fraction>,
}

impl MeshKeys {
    pub fn cell_size(&self) -> Option<f64> {
        self.cell_size.map(|size| size.0)
    }

    pub fn floor(&self) -> Option<f64> {
        self.floor.map(|floor| floor.0)
    }

    /// Whether it has a floor, which must lie under all the ground.
    pub fn has_floor(&self) -> bool {
        self.closed == Some(true) || self.floor.is_some()
    }

    pub fn texture_size(&self) -> Option<usize> {
        let Some(Either::Second(keys)) = &self.textures else { return None };
        keys.size.map(|size| size.0)
    }

    fn chunk_cells(&self) -> i32 {
        self.chunk_cells.map_or(128, |cells| cells.0 as i32)
    }

    /// The columns of the chunks that `region` overlaps, if there is one.
    pub fn region(
        &self,
        at: &Cursor,
        lattice: &Lattice,
        origin: DVec2,
    ) -> Result<Option<ColumnRect>> {
        let Some(region) = self.region else { return Ok(None) };
        let cells = self.chunk_cells();
        let chunks = overlapped(&at.key("region"), region, cells, lattice, origin)?;
        Ok(Some(ColumnRect { min: chunks.min * cells, max: (chunks.max + 1) * cells }))
    }

    pub fn lower(
        self,
        at: &Cursor,
        written: bool,
        terrain: &Terrain,
        origin: DVec2,
    ) -> Result<MeshSettings> {
        let lattice = &terrain.lattice;
        let mut settings = MeshSettings::full(lattice.rect, self.chunk_cells());
        settings.written = written;
        settings.closed = self.closed.unwrap_or(false);
        settings.sharp = self.sharp.unwrap_or(true);
        settings.split = self.split.unwrap_or(false);
        settings.compress = self.compress.unwrap_or(false);
        settings.container = self.format.unwrap_or(Container::Glb);
        settings.snow_attribute = BoolOr::unless_off(self.snow_attribute);
        settings.textures = BoolOr::unless_off(self.textures)
            .filter(|_| written && terrain.ground.is_some())
            .map(|keys| keys.lower(&at.key("textures"), lattice, settings.chunk_cells))
            .transpose()?;
        settings.max_error = self.max_error.map_or(lattice.cell / 10.0, |error| error.0);
        settings.max_triangles = self.max_triangles.map(|most| most.0 as u64);
        settings.lods = self.lods.map_or(1, |lods| lods.0);
        if let Some(keys) = self.collision.and_then(|key| BoolOr::unless_off(Some(key))) {
            settings.collides = true;
            settings.collision = Some(keys.max_error.map_or(settings.max_error, |error| error.0));
            settings.collides_by_material = keys.by_material.unwrap_or(false);
            settings.firm_snow = keys.snow.map_or(1.0, |share| share.0 as f32);
        }
        if settings.lods > 1 && settings.max_error == 0.0 && settings.max_triangles.is_none() {
            return Err(at
                .key("lods")
                .error("would all be the full surface, since mesh.max_error is 0; raise that"));
        }
        if let Some(region) = self.region {
            if settings.max_triangles.is_some() {
                return Err(at.key("max_triangles").error("would give each `region` its own error, and cracks; set mesh.max_error instead"));
            }
            settings.chunks =
                overlapped(&at.key("region"), region, settings.chunk_cells, lattice, origin)?;
        }
        Ok(settings)
    }
}

/// The indices of the chunks that a half-open region overlaps.
fn overlapped(
    at: &Cursor,
    region: [Number; 4],
    chunk_cells: i32,
    lattice: &Lattice,
    origin: DVec2,
) -> Result<ColumnRect> {
    let [x0, z0, x1, z1] = region.map(|side| side.0);
    // A side that lies on a chunk's edge must not take in the neighbour through rounding.
    let column = |x, z| ((DVec2::new(x, z) - origin) / lattice.spacing * 1e6).round() / 1e6;
    let min = column(x0, z0).max(lattice.rect.min.as_dvec2());
    let max = column(x1, z1).min(lattice.rect.max.as_dvec2());
    if min.cmpge(max).any() {
        let [from, to] = lattice.corners(lattice.rect).map(|corner| origin + corner);
        return Err(at.error(format_args!(
            "must be [x0, z0, x1, z1] and overlap the level, which is [{}, {}, {}, {}]",
            from.x, from.y, to.x, to.y
        )));
    }
    let cells = f64::from(chunk_cells);
    Ok(ColumnRect {
        min: (min / cells).floor().as_ivec2(),
        max: (max / cells).ceil().as_ivec2() - 1,
    })
}
