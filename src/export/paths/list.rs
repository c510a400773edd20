//! The outputs that a recipe asks for. Each stage writes its own part of this list.

use super::{Elevation, Map, MeshVariant, Output, Texture, TextureRole, WALLS_NODE, water_node};
use crate::base::geometry::{MaterialId, TilingPicture};
use crate::base::memo::Keyed;
use crate::parts::Fixture;
use crate::parts::maps::textures::tiles;
use crate::scatter::Scattered;
use crate::spec::{Clip, SheetFormat, SpriteSettings, View};
use crate::terrain::level::{Container, Level, PictureFormat};
use glam::IVec2;
use std::collections::BTreeSet;

/// A model with its snow.
pub const MODEL: Output =
    Output::Mesh { chunk: None, variant: MeshVariant::Lod(0), container: Container::Glb };

pub const MAPS: [Output; 4] = [
    Output::Map(Map::Color),
    Output::Map(Map::Snow),
    Output::Map(Map::Normal),
    Output::Map(Map::Occlusion),
];

/// The files of a level, its fixtures and its views. A chunk that turns out empty is listed but not written.
pub fn planned<'a>(
    level: &Level,
    fixtures: &'a [(String, Vec<MeshVariant>)],
    views: &'a [View],
) -> Vec<Output<'a>> {
    let maps = level.maps.map_or(Vec::new(), |_| MAPS.into());
    let views = views.iter().map(|view| Output::View(&view.name)).collect();
    [maps, heights(level), weights(level), meshes(level, fixtures), views].concat()
}

/// Further pages of a sheet are known only once they are drawn.
pub fn sprites(settings: &SpriteSettings) -> Vec<Output<'_>> {
    let clips = settings.clips.iter().flat_map(|each| clip(settings, each, 1));
    clips.chain(settings.preview.map(|_| Output::Preview)).collect()
}

pub fn godot(scattered: &Scattered) -> Vec<Output<'static>> {
    let models = scattered.has_props().then_some(Output::SceneModels);
    [Output::Scene, Output::SceneScript, Output::WalkScene, Output::WalkerScript]
        .into_iter()
        .chain(models)
        .collect()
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
    (0..level.own_materials().len().div_ceil(4))
        .filter(|_| is_wanted)
        .map(Output::Weights)
        .collect()
}

fn meshes<'a>(level: &Level, fixtures: &'a [(String, Vec<MeshVariant>)]) -> Vec<Output<'a>> {
    let mesh = &level.mesh;
    let chunks = match mesh {
        _ if !mesh.written => Vec::new(),
        _ if mesh.split => level.chunks().iter().map(|chunk| Some(chunk.index)).collect(),
        _ => vec![None],
    };
    let tiles = match mesh.textures {
        Some(_) if mesh.container == Container::Glb => 0,
        Some(_) if mesh.split => 1,
        Some(_) => tiles(level).len(),
        None => 0,
    };
    let of_chunk = |chunk| {
        let files = variants(level).flat_map(move |variant| mesh_files(level, chunk, variant));
        files.chain((0..tiles).flat_map(move |tile| textures(level, chunk, tile, tiles)))
    };
    let tilings =
        tilings(level).into_iter().filter(|_| !embeds_tilings(level)).map(|(output, _)| output);
    let fixtures = fixtures.iter().filter(|_| mesh.written && mesh.split);
    let fixtures = fixtures.flat_map(|(name, own)| {
        own.iter().flat_map(|&variant| fixture_files(level, name, variant))
    });
    chunks.into_iter().flat_map(of_chunk).chain(tilings).chain(fixtures).collect()
}

/// The node of each fixture, with the variants that it has. The baked `structures` are given, as they may not stand yet.
pub fn fixtures(level: &Level, structures: Vec<String>) -> Vec<(String, Vec<MeshVariant>)> {
    let some = |is_drawn: bool, collides: bool| {
        variants(level)
            .filter(|&own| if own == MeshVariant::Collision { collides } else { is_drawn })
            .collect()
    };
    let waters = level.waters.iter().map(|own| (water_node(&own.name), some(true, own.is_frozen)));
    let walls = level
        .mesh
        .play_area
        .filter(|area| area.has_walls)
        .map(|_| (WALLS_NODE.into(), some(false, true)));
    structures.into_iter().map(|name| (name, some(true, true))).chain(waters).chain(walls).collect()
}

pub fn node_of(fixture: &Fixture) -> String {
    match fixture {
        Fixture::Structure(own) => own.name.clone(),
        Fixture::Water(own) => water_node(&own.facts.name),
        Fixture::Walls(_) => WALLS_NODE.into(),
    }
}

/// Whether the pictures of tiling materials are inside the mesh files. Chunks' own files share them.
pub fn embeds_tilings(level: &Level) -> bool {
    level.mesh.container == Container::Glb && !level.mesh.split
}

/// Each picture of a tiling material, once.
pub fn tilings(level: &Level) -> Vec<(Output<'static>, &Keyed<TilingPicture>)> {
    let mut listed: Vec<(Output, &Keyed<TilingPicture>)> = Vec::new();
    for (material, id) in level.materials.iter().zip(0..=u8::MAX).filter(|_| level.mesh.written) {
        let Some(tiling) = &material.tiling else { continue };
        let pictures = [
            (TextureRole::Color, &tiling.color),
            (TextureRole::Normal, &tiling.normal),
            (TextureRole::Roughness, &tiling.roughness),
        ];
        for (role, picture) in pictures {
            if let Some(picture) = picture
                && !listed.iter().any(|(_, other)| picture == *other)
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
pub fn variants(level: &Level) -> impl Iterator<Item = MeshVariant> {
    (0..level.mesh.lods)
        .map(MeshVariant::Lod)
        .chain(level.mesh.collides.then_some(MeshVariant::Collision))
}

/// The file of one variant, and then the buffer that it needs, if any.
pub fn mesh_files(
    level: &Level,
    chunk: Option<IVec2>,
    variant: MeshVariant,
) -> Vec<Output<'static>> {
    let container = level.mesh.container;
    let buffer = (container == Container::Gltf).then_some(Output::Buffer { chunk, variant });
    [Output::Mesh { chunk, variant, container }].into_iter().chain(buffer).collect()
}

/// The file that holds one variant of a fixture, and then its buffer, if any.
pub fn fixture_files<'a>(level: &Level, name: &'a str, variant: MeshVariant) -> Vec<Output<'a>> {
    if !level.mesh.split {
        return mesh_files(level, None, variant);
    }
    let container = level.mesh.container;
    let buffer = (container == Container::Gltf).then_some(None);
    [Some(container)]
        .into_iter()
        .chain(buffer)
        .map(|container| Output::Fixture { name, variant, container })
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
