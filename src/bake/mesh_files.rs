//! Writes encoded chunks and their textures as glTF files.

use crate::base::geometry::TilingPicture;
use crate::export::paths::{self, MeshVariant, Output, Texture, list};
use crate::parts::maps::{SurfacePicture, TilePictures};
use crate::read::picture::decode_own_png;
use crate::store::Outputs;
use crate::terrain::level::{Container, Level, PictureFormat};
use crate::write::gltf::{EncodedChunk, Image, Textures, TilingImages, terrain_document};
use crate::write::picture::encode;
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A tile's textures. LODs differ only in their normals.
pub struct EncodedTile {
    number: usize,
    images: Vec<(Texture, Output<'static>, Image)>,
}

impl EncodedTile {
    pub fn new(
        level_name: &str,
        number: usize,
        textures: Vec<Output<'static>>,
        pictures: &TilePictures,
    ) -> Result<Self> {
        Self::of_files(level_name, number, textures, |_, texture, format| {
            match (texture, &pictures.surface) {
                (Texture::Color, _) => encode(&pictures.color, format),
                (Texture::Normal { lod }, _) => encode(&pictures.normals[lod], format),
                (_, SurfacePicture::Occlusion(picture)) => encode(picture, format),
                (_, SurfacePicture::OcclusionAndRoughness(picture)) => encode(picture, format),
            }
        })
    }

    /// `file` gives the bytes of each, by its path.
    pub fn of_files(
        level_name: &str,
        number: usize,
        textures: Vec<Output<'static>>,
        file: impl Fn(&str, Texture, PictureFormat) -> Result<Vec<u8>> + Sync,
    ) -> Result<Self> {
        let image = |output: Output<'static>| {
            let Output::Texture { chunk, texture, format, .. } = output else {
                bail!("{output:?} is no texture")
            };
            let buffer = Output::Buffer { chunk, layer: MeshVariant::Lod(0) }.path(level_name);
            let path: String = paths::relative_to(&buffer, &output.path(level_name)).into();
            let bytes = file(&path, texture, format)?;
            Ok((texture, output, Image { path, format, bytes }))
        };
        Ok(Self { number, images: textures.into_par_iter().map(image).collect::<Result<_>>()? })
    }

    /// The pictures again, unless JPEG has lost some of them.
    pub fn decoded(&self) -> Option<TilePictures> {
        let [(_, _, color), (_, _, surface), normals @ ..] = &self.images[..] else { return None };
        let first = || {
            let plain = decode_own_png(&surface.bytes).map(SurfacePicture::Occlusion);
            let surface = plain.or_else(|| {
                decode_own_png(&surface.bytes).map(SurfacePicture::OcclusionAndRoughness)
            });
            decode_own_png(&color.bytes).zip(surface)
        };
        let normals = || {
            normals
                .par_iter()
                .map(|(.., image)| decode_own_png(&image.bytes))
                .collect::<Option<_>>()
        };
        let (first, normals) = rayon::join(first, normals);
        first.zip(normals).map(|((color, surface), normals)| TilePictures {
            color,
            surface,
            normals,
        })
    }

    /// The textures that a layer is drawn with, if it is drawn.
    fn of_layer(&self, layer: MeshVariant, embedded: bool) -> Option<Textures<'_>> {
        let MeshVariant::Lod(lod) = layer else { return None };
        let find = |wanted: Texture| {
            self.images.iter().find(|(texture, ..)| *texture == wanted).map(|(.., image)| image)
        };
        Some(Textures {
            color: find(Texture::Color)?,
            surface: find(Texture::Occlusion)?,
            normal: find(Texture::Normal { lod })?,
            embedded,
        })
    }

    /// What it adds to the file of LOD 0.
    pub fn bytes(&self) -> u64 {
        let images =
            self.of_layer(MeshVariant::Lod(0), true).map(|at| [at.color, at.surface, at.normal]);
        images.iter().flatten().map(|image| image.bytes.len() as u64).sum()
    }
}

/// Encodes the pictures of tiling materials, and writes those that are files of their own.
pub fn tilings(level: &Level, outputs: &Outputs) -> Result<TilingImages> {
    let embedded = list::embeds_tilings(level);
    let image = |(output, picture): (Output, &Arc<TilingPicture>)| {
        let (format, bytes) = match &picture.jpeg {
            Some(bytes) => (PictureFormat::Jpeg, bytes.clone()),
            None => (PictureFormat::Png, encode(picture.mipmap.picture(), PictureFormat::Png)?),
        };
        if !embedded {
            outputs.put(output, &bytes)?;
        }
        // Chunks' own files are one folder down.
        let path =
            format!("{}{}", if level.mesh.split { "../" } else { "" }, output.path(&level.name));
        Ok((picture.clone(), Image { path, format, bytes }))
    };
    let images = list::tilings(level).into_par_iter().map(image).collect::<Result<_>>()?;
    Ok(TilingImages { images, embedded })
}

/// Writes a file for each layer, under the names that `files` gives. `meshes` holds each chunk's or
/// structure's, in the order of [`list::layers`].
pub fn write<'a>(
    level: &Level,
    outputs: &Outputs,
    files: impl Fn(MeshVariant) -> Vec<Output<'a>> + Sync,
    meshes: &[Vec<EncodedChunk>],
    tiles: &[EncodedTile],
    tilings: &TilingImages,
) -> Result<()> {
    let embedded = level.mesh.container == Container::Glb;
    let layers: Vec<_> = list::layers(level).collect();
    layers.into_par_iter().enumerate().try_for_each(|(index, layer)| {
        let meshes: Vec<_> =
            meshes.iter().map(|layers| &layers[index]).filter(|mesh| !mesh.is_empty()).collect();
        if meshes.is_empty() {
            return Ok(());
        }
        let textures: BTreeMap<_, _> = tiles
            .iter()
            .filter_map(|tile| Some((tile.number, tile.of_layer(layer, embedded)?)))
            .collect();
        let document = terrain_document(level, &meshes, &textures, tilings)?;
        let files = files(layer);
        if let [file, buffer] = files[..] {
            let (json, binary) = document.into_gltf(paths::file_name(&buffer.path(&level.name)))?;
            outputs.put(file, &json)?;
            return outputs.put_pieces(buffer, &binary);
        }
        let unwritable = || format!("cannot write {}", files[0].path(&level.name));
        outputs.put_pieces(files[0], &document.into_glb().with_context(unwritable)?)
    })?;
    let mut loose = tiles.iter().filter(|_| !embedded).flat_map(|tile| &tile.images);
    loose.try_for_each(|(_, output, image)| outputs.put(*output, &image.bytes))
}
