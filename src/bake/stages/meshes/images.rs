//! The encoded pictures that mesh files hold or name.

use crate::bake::stages::repaint::{UNREADABLE, repainted};
use crate::base::geometry::TilingPicture;
use crate::base::memo::Keyed;
use crate::export::paths::{self, MeshVariant, Output, list};
use crate::parts::maps::Patchwork;
use crate::read::gltf::Beside;
use crate::store::Outputs;
use crate::terrain::level::{Level, PictureFormat};
use crate::write::gltf::{Image, Textures, TilingImages, Written};
use crate::write::picture::encode_png;
use anyhow::{Context, Result, bail};
use rayon::prelude::*;

/// The place of the normals of LOD 0 among a tile's textures. Colour and occlusion come before.
const FIRST_NORMALS: usize = 2;

/// A tile's textures, in the order of [`list::textures`]. LODs differ only in their normals.
pub struct EncodedTile {
    pub images: Vec<(Output<'static>, Image)>,
}

/// `bytes` gives the file of a texture, by its path from the mesh's file.
fn image(
    level: &Level,
    output: Output<'static>,
    bytes: impl FnOnce(&str, PictureFormat) -> Result<Vec<u8>>,
) -> Result<(Output<'static>, Image)> {
    let Output::Texture { chunk, format, .. } = output else { bail!("{output:?} is no texture") };
    let buffer = Output::Buffer { chunk, variant: MeshVariant::Lod(0) }.path(&level.name);
    let path: String = paths::relative_to(&buffer, &output.path(&level.name)).into();
    Ok((output, Image { bytes: bytes(&path, format)?, path, format }))
}

impl EncodedTile {
    /// The `pictures` are painted over the `old` tile, if there is one.
    pub fn painted(
        level: &Level,
        outputs: &[Output<'static>],
        pictures: &Patchwork,
        old: Option<Self>,
    ) -> Result<Self> {
        let images = outputs.par_iter().enumerate().map(|(number, &output)| {
            let old = old.as_ref().map(|old| &old.images[number].1.bytes[..]);
            image(level, output, |_, format| repainted(pictures, number, old, format))
        });
        Ok(Self { images: images.collect::<Result<_>>()? })
    }

    /// Takes a tile out of the `files` of the last bake's variants, if it is there.
    pub fn copied(
        level: &Level,
        outputs: &[Output<'static>],
        files: &[Option<Written>],
        beside: Beside,
    ) -> Option<Self> {
        let images = outputs.iter().enumerate().map(|(number, &output)| {
            let file = files.get(number.saturating_sub(FIRST_NORMALS))?.as_ref()?;
            image(level, output, |path, _| file.image(path, beside).context(UNREADABLE)).ok()
        });
        Some(Self { images: images.collect::<Option<_>>()? })
    }

    /// The textures that a variant is drawn with, if it is drawn.
    pub fn of_variant(&self, variant: MeshVariant, embedded: bool) -> Option<Textures<'_>> {
        let MeshVariant::Lod(lod) = variant else { return None };
        let [color, surface, normal] =
            [0, 1, FIRST_NORMALS + lod].map(|number| &self.images[number].1);
        Some(Textures { color, surface, normal, embedded })
    }

    /// What it adds to the file of LOD 0.
    pub fn bytes(&self) -> u64 {
        self.images[..=FIRST_NORMALS].iter().map(|(_, image)| image.bytes.len() as u64).sum()
    }
}

/// Encodes the pictures of tiling materials, and writes those that are files of their own.
pub fn tilings(level: &Level, outputs: &Outputs) -> Result<TilingImages> {
    let embedded = list::embeds_tilings(level);
    let image = |(output, picture): (Output, &Keyed<TilingPicture>)| {
        let (format, bytes) = match &picture.jpeg {
            Some(bytes) => (PictureFormat::Jpeg, bytes.clone()),
            None if picture.alphas.is_empty() => {
                (PictureFormat::Png, encode_png(picture.mipmap.picture())?)
            }
            None => (PictureFormat::Png, encode_png(&picture.with_alphas())?),
        };
        if !embedded {
            outputs.put_pieces(output, &[&bytes])?;
        }
        // Chunks' own files are one folder down.
        let path =
            format!("{}{}", if level.mesh.split { "../" } else { "" }, output.path(&level.name));
        Ok((picture.clone(), Image { path, format, bytes }))
    };
    let images = list::tilings(level).into_par_iter().map(image).collect::<Result<_>>()?;
    Ok(TilingImages { images, embedded })
}
