//! Writes encoded chunks and their textures as glTF files.

use crate::formats::gltf::{EncodedChunk, Image, Textures, terrain_document};
use crate::formats::picture::encode;
use crate::level::{Container, Level, PictureFormat};
use crate::maps::{Surface, TilePictures};
use crate::paths::{self, Layer};
use crate::store::Outputs;
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The kinds of mesh that each chunk has, from detail level 0 to collision.
pub fn layers(level: &Level) -> impl Iterator<Item = Layer> {
    (0..level.mesh.lods).map(Layer::Lod).chain(level.mesh.collision.map(|_| Layer::Collision))
}

/// A tile's textures. Detail levels differ only in their normals.
pub struct EncodedTile {
    pub number: usize,
    color: Image,
    surface: Image,
    normals: Vec<Image>,
}

impl EncodedTile {
    /// `stem` starts the names of its pictures.
    pub fn new(
        number: usize,
        stem: &str,
        pictures: &TilePictures,
        format: PictureFormat,
    ) -> Result<Self> {
        let image =
            |path: String, bytes: Result<Vec<u8>>| Ok(Image { path, format, bytes: bytes? });
        let path = |layer| paths::texture(&layer_stem(stem, layer), format);
        let surface = || match &pictures.surface {
            Surface::Occlusion(picture) => encode(picture, format),
            Surface::OcclusionAndRoughness(picture) => encode(picture, format),
        };
        let normals =
            pictures.normals.par_iter().enumerate().map(|(lod, picture)| {
                image(paths::normal_map_of(&path(lod)), encode(picture, format))
            });
        let ((color, surface), normals) = rayon::join(
            || rayon::join(|| encode(&pictures.color, format), surface),
            || normals.collect::<Result<_>>(),
        );
        Ok(Self {
            number,
            color: image(path(0), color)?,
            surface: image(paths::occlusion_map_of(&path(0)), surface)?,
            normals: normals?,
        })
    }

    pub fn bytes(&self) -> u64 {
        [&self.color, &self.surface, &self.normals[0]].map(|at| at.bytes.len() as u64).iter().sum()
    }
}

fn layer_stem(stem: &str, lod: usize) -> String {
    paths::layer_stem(stem, Layer::Lod(lod))
}

/// Writes a file for each layer. `chunks` holds each chunk's meshes, in the order of [`layers`].
pub fn write(
    level: &Level,
    outputs: &Outputs,
    stem: &str,
    chunks: &[Vec<EncodedChunk>],
    tiles: &[EncodedTile],
) -> Result<()> {
    let container = level.mesh.container;
    let layers: Vec<_> = layers(level).collect();
    layers.into_par_iter().enumerate().try_for_each(|(index, layer)| {
        let meshes: Vec<_> =
            chunks.iter().map(|meshes| &meshes[index]).filter(|mesh| !mesh.is_empty()).collect();
        if meshes.is_empty() {
            return Ok(());
        }
        let embedded = container == Container::Glb;
        let textures: BTreeMap<_, _> = tiles
            .iter()
            .filter_map(|EncodedTile { number, color, surface, normals }| {
                Some((*number, Textures { color, surface, normal: normals.get(index)?, embedded }))
            })
            .collect();
        let document = terrain_document(level, &meshes, &textures)?;
        let file = paths::mesh(stem, layer, container);
        if embedded {
            let pieces = document.into_glb().with_context(|| format!("cannot write {file}"))?;
            return outputs.put_pieces(&file, &pieces);
        }
        let buffer = paths::buffer_of(&file);
        let (json, binary) = document.into_gltf(paths::file_name(&buffer))?;
        outputs.put(&file, &json)?;
        outputs.put_pieces(&buffer, &binary)
    })?;
    let loose = tiles.iter().filter(|_| container == Container::Gltf);
    loose
        .flat_map(|tile| [&tile.color, &tile.surface].into_iter().chain(&tile.normals))
        .try_for_each(|image| outputs.put(&paths::beside(stem, &image.path), &image.bytes))
}
