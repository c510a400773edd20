//! How much of a level the bake of a region reads.

use crate::base::syntax::Cursor;
use crate::parts::maps::PixelGrid;
use crate::recipe::outputs::mesh::MeshKeys;
use crate::recipe::snow::SnowKeys;
use crate::terrain::field::{ColumnRect, Lattice};
use crate::terrain::level::{Level, MapSettings};
use crate::terrain::snow::weather;
use crate::terrain::surface::{Patch, occlusion};
use anyhow::Result;
use glam::{DVec2, IVec2};

pub struct ReadScope<'a> {
    /// The recipe.
    pub at: &'a Cursor<'a>,
    pub mesh: &'a MeshKeys,
    pub snow: Option<&'a SnowKeys>,
    pub maps: Option<&'a MapSettings>,
    pub has_sprites: bool,
    /// Whether anything may read the level anywhere.
    pub is_whole: bool,
}

impl ReadScope<'_> {
    /// Whether large maps may leave memory. Reading them back is slow beside a coarse or partial bake, and
    /// for what passes over their pixels many times.
    pub fn may_stow(&self) -> bool {
        let within = [
            ("heightmap", "cliffs"),
            ("heightmap", "splat"),
            ("mesh", "cell_size"),
            ("mesh", "region"),
        ];
        let within = within.map(|(section, key)| self.at.key(section).key(key));
        let sections = ["roads", "water", "structures"].map(|key| self.at.key(key));
        within.iter().chain(&sections).all(|key| key.node().is_none())
    }

    /// The columns that are read, and their corners in metres, on a heightmap of this extent. `None` for all.
    pub fn window(
        &self,
        extent: DVec2,
        pixel_size: DVec2,
        origin: DVec2,
    ) -> Result<Option<(ColumnRect, [DVec2; 2])>> {
        let (spacing, cells) = Lattice::fit(extent, pixel_size, self.mesh.cell_size());
        if self.is_whole || cells.max_element() > Lattice::MAX_INDEX.into() {
            return Ok(None);
        }
        let rect = ColumnRect { min: IVec2::ZERO, max: cells.as_ivec2() };
        let lattice = Lattice::new(spacing, rect, [0, 0]);
        let Some(baked) = self.mesh.region(&self.at.key("mesh"), &lattice, origin)? else {
            return Ok(None);
        };

        let maps = self.maps.map(|maps| PixelGrid::of_maps(&lattice, maps.size));
        let layouts =
            maps.into_iter().chain([PixelGrid::of_textures(&lattice, self.mesh.texture_size())]);
        let pictures = if self.has_sprites {
            Level::PICTURE_REACH
        } else {
            layouts.map(|layout| layout.reach()).fold(0, i32::max)
        };
        let weather =
            self.snow.map(|keys| keys.weather(&self.at.key("snow"), &lattice)).transpose()?;
        let weather = weather.map_or(0, |weather| weather::reach(&weather, &lattice));
        let read =
            Patch::reads(baked.grown(pictures + 1 + occlusion::REACH)).grown(weather).clipped(rect);
        let corners = [lattice.place(read.min) - pixel_size, lattice.place(read.max) + pixel_size];
        Ok((read != rect).then_some((read, corners)))
    }
}
