//! The outputs that a job asks for. Each stage writes its own part of this list.

use super::{Elevation, Map, MeshVariant, Output, Texture, TextureRole};
use crate::base::geometry::{MaterialId, TilingPicture};
use crate::parts::maps::TextureTile;
use crate::scatter::Scattered;
use crate::spec::{Clip, SheetFormat, Spec, SpriteSettings, Subject};
use crate::terrain::level::{Container, Level, PictureFormat};
use glam::IVec2;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A model with its snow.
pub const MODEL: Output =
    Output::Mesh { chunk: None, layer: MeshVariant::Lod(0), container: Container::Glb };

/// All but the further pages of sheets, which are known only once they are drawn. A chunk that turns
/// out empty is listed but not written.
pub fn all<'a>(job: &'a Spec, scattered: &Scattered) -> Vec<Output<'a>> {
    let mut outputs = Vec::new();
    match &job.subject {
        Subject::Terrain(level) => {
            outputs.extend([maps(level), heights(level), weights(level), meshes(level)].concat());
        }
        Subject::Model(model) => outputs.extend(model.source.as_ref().map(|_| MODEL)),
    }
    if job.scatter.is_some() {
        outputs.extend(scatter(scattered));
    }
    if job.is_for_godot {
        outputs.extend([Output::Scene, Output::SceneScript]);
        outputs.extend(scattered.has_props().then_some(Output::SceneModels));
    }
    if let Some(settings) = &job.sprites {
        outputs.extend(settings.clips.iter().flat_map(|each| clip(settings, each, 1)));
        outputs.extend(settings.preview.map(|_| Output::Preview));
    }
    outputs.extend(job.views.iter().map(|view| Output::View(&view.name)));
    outputs
}

pub fn maps(level: &Level) -> Vec<Output<'static>> {
    let maps = [Map::Color, Map::Snow, Map::Normal, Map::Occlusion].map(Output::Map);
    maps.into_iter().filter(|_| level.maps.is_some()).collect()
}

pub fn heights(level: &Level) -> Vec<Output<'static>> {
    let Some(format) = level.maps.as_ref().and_then(|maps| maps.heights) else { return Vec::new() };
    let elevations = [Elevation::Top, Elevation::Ground, Elevation::SnowDepth];
    elevations
        .map(|each| Output::Heights(each, format))
        .into_iter()
        .chain([Output::Holes])
        .collect()
}

pub fn weights(level: &Level) -> Vec<Output<'static>> {
    let is_wanted = level.maps.as_ref().is_some_and(|maps| maps.weights);
    (0..level.materials.len().div_ceil(4)).filter(|_| is_wanted).map(Output::Weights).collect()
}

fn meshes(level: &Level) -> Vec<Output<'_>> {
    let mesh = &level.mesh;
    let chunks = match mesh {
        _ if !mesh.written => Vec::new(),
        _ if mesh.split => level.chunks().iter().map(|chunk| Some(chunk.index)).collect(),
        _ => vec![None],
    };
    let tiles = match mesh.textures {
        Some(_) if mesh.container == Container::Glb => 0,
        Some(_) if mesh.split => 1,
        Some(settings) => TextureTile::plan(level, &settings).len(),
        None => 0,
    };
    let of_chunk = |chunk| {
        let files = layers(level).flat_map(move |layer| mesh_files(level, chunk, layer));
        files.chain((0..tiles).flat_map(move |tile| textures(level, chunk, tile, tiles)))
    };
    let tilings =
        tilings(level).into_iter().filter(|_| !embeds_tilings(level)).map(|(output, _)| output);
    let structures = level.baked_structures().filter(|_| mesh.written && mesh.split);
    let structures = structures.flat_map(|structure| {
        layers(level).flat_map(|layer| structure_files(level, &structure.name, layer))
    });
    chunks.into_iter().flat_map(of_chunk).chain(tilings).chain(structures).collect()
}

/// Whether the pictures of tiling materials are inside the mesh files. Chunks' own files share them.
pub fn embeds_tilings(level: &Level) -> bool {
    level.mesh.container == Container::Glb && !level.mesh.split
}

/// Each picture of a tiling material, once.
pub fn tilings(level: &Level) -> Vec<(Output<'static>, &Arc<TilingPicture>)> {
    let mut listed: Vec<(Output, &Arc<TilingPicture>)> = Vec::new();
    for (material, id) in level.materials.iter().zip(0..=u8::MAX).filter(|_| level.mesh.written) {
        let Some(tiling) = &material.tiling else { continue };
        let pictures = [
            (TextureRole::Color, &tiling.color),
            (TextureRole::Normal, &tiling.normal),
            (TextureRole::Roughness, &tiling.roughness),
        ];
        for (role, picture) in pictures {
            if let Some(picture) = picture
                && !listed.iter().any(|(_, other)| Arc::ptr_eq(picture, other))
            {
                let format =
                    if picture.jpeg.is_some() { PictureFormat::Jpeg } else { PictureFormat::Png };
                listed.push((Output::Tiling { material: MaterialId(id), role, format }, picture));
            }
        }
    }
    listed
}

/// The kinds of mesh that each chunk has, from LOD 0 to collision.
pub fn layers(level: &Level) -> impl Iterator<Item = MeshVariant> {
    (0..level.mesh.lods)
        .map(MeshVariant::Lod)
        .chain(level.mesh.collision.map(|_| MeshVariant::Collision))
}

/// The file of one layer, and then the buffer that it needs, if any.
pub fn mesh_files(level: &Level, chunk: Option<IVec2>, layer: MeshVariant) -> Vec<Output<'static>> {
    let container = level.mesh.container;
    let buffer = (container == Container::Gltf).then_some(Output::Buffer { chunk, layer });
    [Output::Mesh { chunk, layer, container }].into_iter().chain(buffer).collect()
}

/// The same for a structure.
pub fn structure_files<'a>(level: &Level, name: &'a str, layer: MeshVariant) -> Vec<Output<'a>> {
    if !level.mesh.split {
        return mesh_files(level, None, layer);
    }
    let container = level.mesh.container;
    let buffer = (container == Container::Gltf).then_some(None);
    [Some(container)]
        .into_iter()
        .chain(buffer)
        .map(|container| Output::Structure { name, layer, container })
        .collect()
}

/// The textures of tile `number` of `count`. A GLB holds them inside, under these names.
pub fn textures(
    level: &Level,
    chunk: Option<IVec2>,
    number: usize,
    count: usize,
) -> Vec<Output<'static>> {
    let Some(format) = level.mesh.textures.map(|settings| settings.format) else {
        return Vec::new();
    };
    let tile = (count > 1).then_some(number);
    let normals = (0..level.mesh.lods).map(|lod| Texture::Normal { lod });
    let textures = [Texture::Color, Texture::Occlusion].into_iter().chain(normals);
    textures.map(|texture| Output::Texture { chunk, tile, texture, format }).collect()
}

pub fn scatter(scattered: &Scattered) -> Vec<Output<'static>> {
    scattered
        .spawns_anything()
        .then_some(Output::Props)
        .into_iter()
        .chain([Output::Points])
        .collect()
}

/// The files of a clip whose sheet has so many pages.
pub fn clip<'a>(settings: &SpriteSettings, clip: &'a Clip, pages: usize) -> Vec<Output<'a>> {
    let mut outputs = Vec::new();
    for page in 0..pages {
        outputs.extend(settings.passes.iter().map(|&pass| Output::Sheet { clip, page, pass }));
        let formats =
            settings.formats.iter().filter(|&&format| page == 0 || format != SheetFormat::Godot);
        outputs.extend(formats.map(|&format| Output::Description { clip, page, format }));
    }
    for &yaw in settings.yaws.iter().filter(|_| settings.loose) {
        for frame in 0..clip.states.len() {
            outputs.extend(settings.passes.iter().map(|&pass| Output::Frame {
                clip,
                yaw,
                frame,
                pass,
            }));
        }
    }
    outputs
}

/// A clip's name, and a path that it could share with an earlier clip at any number of pages.
pub fn shared_sprite_path(settings: &SpriteSettings) -> Option<(&str, String)> {
    let mut taken = BTreeSet::new();
    settings.clips.iter().find_map(|each| {
        // No page is empty. `_p2` is always kept, so that one more direction breaks no recipe.
        let most_pages = (settings.yaws.len() * each.states.len()).max(2);
        let mut paths = clip(settings, each, most_pages).into_iter().map(|file| file.path("NAME"));
        let shared = paths.find(|path| !taken.insert(path.to_lowercase()))?;
        Some((each.name.as_deref()?, shared))
    })
}
