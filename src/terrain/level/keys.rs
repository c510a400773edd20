//! Keys of a level, and of its parts. Fields are named one by one, so that a new one cannot be forgotten.

use super::{Body, Level, Structure};
use crate::base::geometry::Material;
use crate::base::math::{Key, KeyHasher};
use crate::base::raster::{Draped, Pixel, Pixels, Rect};
use crate::terrain::field::{
    ColumnRect, Exposure, Ground, Lattice, PrunedEdits, SplatLayer, Terrain,
};
use crate::terrain::snow::Snow;
use bytemuck::NoUninit;
use glam::DVec2;

impl Level {
    /// Of what decides the surface and its look everywhere.
    pub fn surface_key(&self) -> Key {
        let Self {
            name: _,
            origin: _,
            seed,
            terrain,
            snow,
            materials,
            colormap,
            roads: _,
            structures: _,
            mesh,
            maps,
        } = self;
        let Terrain { lattice, ground, edits: _, splat: _, shelters: _, bounds, floor } = terrain;
        let Lattice { spacing, cell, rect, bottom, ceiling: _ } = lattice;
        let mut hasher = KeyHasher::new();
        hasher.settings((seed, spacing, cell, rect, lattice.edge_margin()));
        hasher.settings(materials.iter().map(Material::key).collect::<Vec<_>>());
        if let Some(Ground { heights, pixel_size, range, holes, file_pixel_size, earthworks }) =
            ground
        {
            hasher.settings((heights, pixel_size, holes, file_pixel_size, earthworks));
            hasher.settings(mesh.closed.then_some(range.0));
        }
        // These follow the lowest point of the level, and most surfaces come nowhere near them.
        if mesh.closed
            || *floor > bounds.min.y - cell
            || ground.as_ref().is_none_or(|ground| ground.holes.is_some())
        {
            hasher.settings((floor, bottom));
        }
        if let Some(
            own @ Snow {
                depth,
                factor,
                map: _,
                map_peak: _,
                line,
                shed,
                tops,
                on_materials,
                is_separate,
                weather,
                weathered: _,
            },
        ) = snow
        {
            hasher.settings((
                depth,
                factor,
                line,
                shed,
                tops,
                on_materials,
                is_separate,
                weather,
                own.opaque_depth(),
            ));
        }
        if colormap.is_some() {
            hasher.settings((
                mesh.textures.map(|textures| textures.size),
                maps.as_ref().map(|maps| maps.size),
            ));
        }
        hasher.finish()
    }

    /// Of all the ground, edits, maps and shelter on some columns.
    pub fn key_of(&self, rect: ColumnRect) -> Key {
        let Terrain { lattice, ground, edits, splat, shelters, .. } = &self.terrain;
        let corners = [lattice.place(rect.min), lattice.place(rect.max)];
        let mut hasher = KeyHasher::new();
        hasher.settings(rect);
        if let Some(ground) = ground {
            // A slope is taken over the file's pixels.
            let wider = [corners[0] - ground.file_pixel_size, corners[1] + ground.file_pixel_size];
            let pixels =
                Rect::around(wider.map(|corner| corner / ground.pixel_size), ground.heights.size());
            hash_pixels(&mut hasher, &ground.heights, pixels);
            ground.holes.iter().for_each(|holes| hash_pixels(&mut hasher, holes, pixels));
            if let Some(earthworks) = &ground.earthworks {
                hasher.data(&earthworks.part(pixels).map(|kind| kind as u8).values);
            }
        }
        let shaft = lattice.shaft(rect);
        PrunedEdits::new(edits, &shaft).hash(&shaft, &mut hasher);
        for SplatLayer { material, weights, is_on_top } in &splat.0 {
            hash_draped(hasher.settings((material, is_on_top)), weights, corners);
        }
        self.colormap.iter().for_each(|map| hash_draped(hasher.settings("colormap"), map, corners));
        if let Some(snow) = &self.snow {
            snow.map.iter().for_each(|map| hash_draped(hasher.settings("snow"), map, corners));
            if let Some(weathered) = &snow.weathered {
                hash_draped(&mut hasher, &weathered.depths, corners);
                let columns = |sun: &Pixels<u8>| weathered.depths.drape.under(corners, sun.size());
                weathered.sun.iter().for_each(|sun| hash_pixels(&mut hasher, sun, columns(sun)));
            }
        }
        for shelter in shelters.iter().filter(|shelter| !shelter.rect.clipped(rect).is_empty()) {
            let part = shelter.part(shelter.rect.clipped(rect));
            hasher
                .settings(part.rect)
                .data(&part.map(|&Exposure { snow, sky, top }| [snow, sky, top]).values);
        }
        hasher.finish()
    }
}

fn hash_pixels<T: Pixel + NoUninit>(hasher: &mut KeyHasher, pixels: &Pixels<T>, rect: Rect) {
    hasher.data(&pixels.part(rect).values);
}

fn hash_draped<T: Pixel + NoUninit>(hasher: &mut KeyHasher, map: &Draped<T>, corners: [DVec2; 2]) {
    hash_pixels(
        hasher.settings((map.drape, &map.raster)),
        &map.raster,
        map.drape.under(corners, map.raster.size()),
    );
}

impl Structure {
    pub fn key(&self) -> Key {
        let mut hasher = KeyHasher::new();
        hasher.settings((
            &self.name,
            self.rotation,
            self.position,
            self.bare.packed().key(),
            self.snow.packed().key(),
        ));
        match &self.body {
            Body::Meshed { lods, is_solid } => {
                hasher.settings(is_solid);
                lods.iter()
                    .for_each(|(mesh, error)| _ = hasher.settings((mesh.packed().key(), error)));
            }
            Body::Authored { source, .. } => {
                source
                    .beside
                    .values()
                    .chain([&source.file])
                    .for_each(|bytes| _ = hasher.data(bytes));
            }
        }
        hasher.finish()
    }
}
