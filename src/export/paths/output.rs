//! Each kind of file that a level has, and its path.

use super::Pattern;
use crate::base::geometry::MaterialId;
use crate::spec::{Clip, Pass, SheetFormat};
use crate::terrain::level::{Container, HeightFormat, PictureFormat};
use glam::IVec2;

/// One file of a level. A `chunk` is given where it has files of its own. Pages, frames and tiles
/// count from 0.
#[derive(Clone, Copy, Debug)]
pub enum Output<'a> {
    Mesh {
        chunk: Option<IVec2>,
        variant: MeshVariant,
        container: Container,
    },
    /// The binary data beside a `.gltf` file.
    Buffer {
        chunk: Option<IVec2>,
        variant: MeshVariant,
    },
    /// `tile` is given where there are several.
    Texture {
        chunk: Option<IVec2>,
        tile: Option<usize>,
        texture: Texture,
        format: PictureFormat,
    },
    /// A picture of a tiling material, named for the first that uses it.
    Tiling {
        material: MaterialId,
        role: TextureRole,
        format: PictureFormat,
    },
    View(&'a str),
    /// A fixture's own file, under `split`; or the buffer beside that, if there is no container.
    Fixture {
        name: &'a str,
        variant: MeshVariant,
        container: Option<Container>,
    },
    Map(Map),
    Heights(Elevation, HeightFormat),
    Holes,
    /// The picture of the weights of materials `4n` to `4n + 3`.
    Weights(usize),
    Scene,
    SceneScript,
    /// The level with light and someone to play as.
    WalkScene,
    WalkerScript,
    /// Each prop of the scene, once.
    SceneModels,
    Points,
    Props,
    Preview,
    Sheet {
        clip: &'a Clip,
        page: usize,
        pass: Pass,
    },
    /// Godot's describes every page, and is named for the first.
    Description {
        clip: &'a Clip,
        page: usize,
        format: SheetFormat,
    },
    Frame {
        clip: &'a Clip,
        yaw: f64,
        frame: usize,
        pass: Pass,
    },
}

/// One of the kinds of mesh that a level has, each in files of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshVariant {
    Lod(usize),
    Collision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    Color,
    Occlusion,
    Normal { lod: usize },
}

/// What a picture of a tiling material holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureRole {
    Color,
    Normal,
    Roughness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    Color,
    Normal,
    Snow,
    Occlusion,
}

/// What a picture for an engine's own terrain measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elevation {
    /// The height of the ground with its snow.
    Top,
    Ground,
    SnowDepth,
}

impl Output<'_> {
    /// Its path in the folder of the level `name`.
    pub fn path(&self, name: &str) -> String {
        // Of two patterns, the second is for a chunk's own files.
        let of_chunk =
            |chunk: Option<IVec2>, [whole, own]: [Pattern; 2], suffix: String| match chunk {
                None => whole.fill(name, &suffix),
                Some(IVec2 { x, y: z }) => own.fill(name, &format!("_x{x}_z{z}{suffix}")),
            };
        match *self {
            Self::Mesh { chunk, variant, container: Container::Glb } => {
                of_chunk(chunk, [Pattern::GLB, Pattern::CHUNK_GLB], variant.suffix())
            }
            Self::Mesh { chunk, variant, container: Container::Gltf } => {
                of_chunk(chunk, [Pattern::GLTF, Pattern::CHUNK_GLTF], variant.suffix())
            }
            Self::Buffer { chunk, variant } => {
                of_chunk(chunk, [Pattern::BUFFER, Pattern::CHUNK_BUFFER], variant.suffix())
            }
            Self::Texture { chunk, tile, texture, format } => {
                let patterns = match format {
                    PictureFormat::Png => [Pattern::PNG_TEXTURE, Pattern::CHUNK_PNG_TEXTURE],
                    PictureFormat::Jpeg => [Pattern::JPEG_TEXTURE, Pattern::CHUNK_JPEG_TEXTURE],
                };
                let tile = tile.map_or(String::new(), |number| format!("_t{number}"));
                of_chunk(chunk, patterns, tile + &texture.suffix())
            }
            Self::Tiling { material, role, format } => {
                let pattern = match format {
                    PictureFormat::Png => Pattern::PNG_TEXTURE,
                    PictureFormat::Jpeg => Pattern::JPEG_TEXTURE,
                };
                let role = match role {
                    TextureRole::Color => "",
                    TextureRole::Normal => Map::Normal.suffix(),
                    TextureRole::Roughness => "_roughness",
                };
                pattern.fill(name, &format!("_m{}{role}", material.0))
            }
            Self::Fixture { name: own, variant, container } => {
                let pattern = match container {
                    Some(Container::Glb) => Pattern::CHUNK_GLB,
                    Some(Container::Gltf) => Pattern::CHUNK_GLTF,
                    None => Pattern::CHUNK_BUFFER,
                };
                pattern.fill(name, &format!("_{own}{}", variant.suffix()))
            }
            Self::View(view) => Pattern::VIEW.fill(view, ""),
            Self::Map(map) => Pattern::MAP.fill(name, map.suffix()),
            Self::Heights(elevation, format) => {
                let pattern = match format {
                    HeightFormat::Png => Pattern::MAP,
                    HeightFormat::Raw => Pattern::RAW_MAP,
                    HeightFormat::Exr => Pattern::EXR_MAP,
                };
                let suffix = match elevation {
                    Elevation::Top => "_height",
                    Elevation::Ground => "_ground",
                    Elevation::SnowDepth => "_depth",
                };
                pattern.fill(name, suffix)
            }
            Self::Holes => Pattern::MAP.fill(name, "_holes"),
            Self::Weights(number) => Pattern::MAP.fill(name, &format!("_weights_{number}")),
            Self::Scene => Pattern::SCENE.fill(name, ""),
            Self::SceneScript => Pattern::SCENE_SCRIPT.fill(name, ""),
            Self::WalkScene => Pattern::SCENE.fill(name, "_walk"),
            Self::WalkerScript => Pattern::SCENE_SCRIPT.fill(name, "_walker"),
            Self::SceneModels => Pattern::SCENE_MODELS.fill(name, "_models"),
            Self::Points => Pattern::POINTS.fill(name, ""),
            Self::Props => Pattern::GLB.fill(name, "_props"),
            Self::Preview => Pattern::PREVIEW.fill(name, ""),
            Self::Sheet { clip, page, pass } => {
                Pattern::SHEET.fill(name, &(page_suffix(clip, page) + pass.suffix()))
            }
            Self::Description { clip, page, format } => {
                let pattern = match format {
                    SheetFormat::TexturePacker => Pattern::TEXTURE_PACKER,
                    SheetFormat::Godot => Pattern::SPRITE_FRAMES,
                    SheetFormat::Aseprite => Pattern::ASEPRITE,
                };
                pattern.fill(name, &page_suffix(clip, page))
            }
            Self::Frame { clip, yaw, frame, pass } => {
                let suffix = frame_suffix(clip, frame) + pass.suffix();
                Pattern::FRAME.fill_numbered(name, &suffix, whole_degrees(yaw))
            }
        }
    }
}

impl MeshVariant {
    fn suffix(self) -> String {
        match self {
            Self::Lod(0) => String::new(),
            Self::Lod(lod) => format!("_lod{lod}"),
            Self::Collision => "_collision".into(),
        }
    }
}

impl Texture {
    fn suffix(self) -> String {
        match self {
            Self::Color => String::new(),
            Self::Occlusion => Map::Occlusion.suffix().into(),
            Self::Normal { lod } => MeshVariant::Lod(lod).suffix() + Map::Normal.suffix(),
        }
    }
}

impl Map {
    fn suffix(self) -> &'static str {
        match self {
            Self::Color => "",
            Self::Normal => "_normal",
            Self::Snow => "_snow",
            Self::Occlusion => "_ao",
        }
    }
}

impl Pass {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Color => "",
            Self::Normal => "_normal",
            Self::Depth => "_depth",
            Self::Emissive => "_emissive",
            Self::Shadow => "_shadow",
            Self::Mask => "_mask",
        }
    }
}

fn page_suffix(clip: &Clip, page: usize) -> String {
    let clip = clip.name.as_ref().map_or(String::new(), |name| format!("_{name}"));
    if page == 0 { clip } else { format!("{clip}_p{}", page + 1) }
}

fn frame_suffix(clip: &Clip, frame: usize) -> String {
    clip.name.as_ref().map_or(String::new(), |name| format!("_{name}_{frame:04}"))
}

/// A yaw, rounded and wrapped into 0..359.
fn whole_degrees(yaw: f64) -> u32 {
    yaw.rem_euclid(360.0).round() as u32 % 360
}

pub fn angle_folder(yaw: f64) -> String {
    format!("Angle_{:03}", whole_degrees(yaw))
}

/// The names that descriptions give to the files and frames of one clip, or of an atlas.
pub struct SheetPaths<'a> {
    pub level: &'a str,
    pub clip: &'a Clip,
}

impl SheetPaths<'_> {
    pub fn picture(&self, page: usize, pass: Pass) -> String {
        Output::Sheet { clip: self.clip, page, pass }.path(self.level)
    }

    pub fn description(&self, format: SheetFormat, page: usize) -> String {
        Output::Description { clip: self.clip, page, format }.path(self.level)
    }

    /// Names one direction's frames.
    pub fn animation_key(&self, yaw: f64) -> String {
        format!("{}/{}{}", angle_folder(yaw), self.level, page_suffix(self.clip, 0))
    }

    /// Names a frame, after its loose picture.
    pub fn frame_key(&self, yaw: f64, frame: usize) -> String {
        format!("{}/{}{}", angle_folder(yaw), self.level, frame_suffix(self.clip, frame))
    }
}

/// The files of an atlas's tileset, beside its pages.
pub fn tileset_file(stem: &str) -> String {
    format!("{stem}.tsj")
}

pub fn tileset_picture(stem: &str, pass: Pass) -> String {
    format!("{stem}_tiles{}.png", pass.suffix())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Sun;

    #[test]
    fn yaws_are_rounded_and_wrapped_and_pages_count_from_1() {
        assert_eq!([22.5, -45.0, 359.6].map(angle_folder), ["Angle_023", "Angle_315", "Angle_000"]);
        let clip = &Clip { name: Some("run".into()), ..Clip::still(Sun::DEFAULT) };
        let sheet = SheetPaths { level: "v1.2###", clip };
        assert_eq!(sheet.picture(1, Pass::Normal), "sprites/v1.2###_run_p2_normal.png");
        assert_eq!(
            Output::Frame { clip, yaw: 45.0, frame: 7, pass: Pass::Color }.path(sheet.level),
            format!("sprites/{}.png", sheet.frame_key(45.0, 7))
        );
        assert_eq!(sheet.frame_key(45.0, 7), "Angle_045/v1.2###_run_0007");
    }
}
