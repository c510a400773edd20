//! A glTF file opened for reading. Every index and length in it is checked before it is used.

use super::compression::{self, PackedView};
use super::tidy::tidy;
use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use gltf_json::root::Get;
use gltf_json::{Accessor, Index, Root, buffer};
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;
use std::sync::OnceLock;

/// The starts of the names of extensions that a file may require, because what they change is read,
/// is only a finer point of a material, or does not show in a picture.
const UNDERSTOOD: [&str; 27] = [
    compression::EXTENSIONS[0],
    compression::EXTENSIONS[1],
    DRACO,
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_",
    "KHR_animation_pointer",
    "KHR_node_",
    "EXT_mesh_gpu_instancing",
    "KHR_texture_basisu",
    // Of these only WebP is read. A texture that is stored only in another is refused when it is needed.
    "EXT_texture_",
    "MSFT_texture_dds",
    // Lights, sound, physics, scripts and metadata.
    "KHR_lights_",
    "EXT_lights_",
    "KHR_audio",
    "MSFT_audio_emitter",
    "KHR_physics_",
    "KHR_implicit_shapes",
    "OMI_",
    "KHR_interactivity",
    "KHR_xmp",
    "AGI_",
    "EXT_structural_metadata",
    "EXT_mesh_features",
    "EXT_instance_features",
    "EXT_mesh_manifold",
    "MSFT_lod",
];

pub const DRACO: &str = "KHR_draco_mesh_compression";

/// Reads a file that lies beside the model, by its relative path.
pub type Beside<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

pub struct Asset<'a> {
    pub root: Root,
    pub buffers: Vec<Cow<'a, [u8]>>,
    /// For each view that is compressed, its bytes once they are asked for; `None` if damaged.
    unpacked: Vec<OnceLock<Option<Vec<u8>>>>,
}

/// The JSON of a `.gltf` or `.glb` file, and the binary chunk of the latter.
pub fn split(bytes: &[u8]) -> Result<(Value, Option<&[u8]>)> {
    let word =
        |at: usize| bytes.get(at..)?.first_chunk().map(|&word| u32::from_le_bytes(word) as usize);
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    let (json, binary) = if bytes.starts_with(b"glTF") {
        ensure!(word(4) == Some(2), "is not glTF 2.0; export it as that");
        let json = chunk(12).filter(|_| word(8).is_some_and(|length| length <= bytes.len()));
        let json = json.context("is cut short; export it again")?;
        (json, chunk(20 + json.len()))
    } else {
        (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), None)
    };
    Ok((serde_json::from_slice(json).map_err(no_model)?, binary))
}

fn no_model(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("is not a glTF 2.0 model ({error}); export it as one")
}

/// `None` for embedded data.
pub fn relative_path(uri: &str) -> Option<String> {
    (!uri.starts_with("data:"))
        .then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"))
}

/// The relative paths of the files that a model needs. Other files need none.
pub fn files_beside(bytes: &[u8]) -> Vec<String> {
    let Ok((root, _)) = split(bytes) else { return Vec::new() };
    let holders = ["buffers", "images"].into_iter().filter_map(|list| root[list].as_array());
    holders.flatten().filter_map(|holder| relative_path(holder["uri"].as_str()?)).collect()
}

/// The bytes that a buffer's or an image's URI stands for.
pub fn fetch(uri: &str, beside: Beside) -> Result<Vec<u8>> {
    match (relative_path(uri), uri.split_once(";base64,")) {
        (Some(path), _) => {
            beside(&path).map_err(|error| anyhow!("needs {path} beside it, which {error:#}"))
        }
        (None, Some((_, text))) => base64::engine::general_purpose::STANDARD
            .decode(text)
            .context("has damaged embedded data; export it again"),
        (None, None) => bail!("embeds data that is not base64; export it again"),
    }
}

pub fn plain_view(buffer: usize, offset: usize, length: usize) -> buffer::View {
    buffer::View {
        buffer: Index::new(buffer as u32),
        byte_length: length.into(),
        byte_offset: Some(offset.into()),
        byte_stride: None,
        name: None,
        target: None,
        extensions: None,
        extras: None,
    }
}

impl<'a> Asset<'a> {
    /// The file as it is stored.
    pub(super) fn parse(bytes: &'a [u8], beside: Beside) -> Result<Self> {
        let (mut json, binary) = split(bytes)?;
        tidy(&mut json);
        let root: Root = serde_path_to_error::deserialize(json).map_err(no_model)?;
        if let Some(name) = root
            .extensions_required
            .iter()
            .find(|name| !UNDERSTOOD.iter().any(|start| name.starts_with(start)))
        {
            bail!(
                "needs the extension {}, which is not supported; export it without",
                name.escape_debug()
            );
        }
        let is_fallback = |buffer: &gltf_json::Buffer| {
            let added =
                buffer.extensions.as_ref().and_then(|all| compression::added_by(&all.others));
            added.is_some_and(|added| added["fallback"] == true)
        };
        let load = |buffer: &gltf_json::Buffer| match &buffer.uri {
            _ if is_fallback(buffer) => Ok(Cow::default()),
            Some(uri) => fetch(uri, beside).map(Cow::Owned),
            None => Ok(Cow::Borrowed(binary.unwrap_or_default())),
        };
        let unpacked = vec![OnceLock::new(); root.buffer_views.len()];
        let buffers = root.buffers.iter().map(load).collect::<Result<_>>()?;
        Ok(Self { buffers, unpacked, root })
    }

    /// Adds an accessor of tightly packed values, in a buffer of its own after the file's.
    pub(super) fn add_accessor(&mut self, accessor: Accessor, bytes: Vec<u8>) -> Index<Accessor> {
        let view = self.root.push(plain_view(self.buffers.len(), 0, bytes.len()));
        self.buffers.push(bytes.into());
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            sparse: None,
            ..accessor
        })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind =
            std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
        self.root
            .get(index)
            .with_context(|| format!("refers to {kind} {index}, which it lacks; export it again"))
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8]> {
        let view = self.get(index)?;
        if let Some(packed) =
            view.extensions.as_ref().and_then(|all| compression::added_by(&all.others))
        {
            let unpack = || {
                let packed = PackedView::deserialize(packed).ok()?;
                let buffer = self.buffers.get(packed.buffer)?;
                packed.unpack(buffer.get(packed.byte_offset..)?.get(..packed.byte_length)?)
            };
            return self.unpacked[index.value()].get_or_init(unpack).as_deref().with_context(|| {
                format!("has compressed data that cannot be read in buffer view {index}; export it again")
            });
        }
        let offset = view.byte_offset.map_or(0, |offset| offset.0);
        let length = view.byte_length.0;
        let bytes = self
            .buffers
            .get(view.buffer.value())
            .and_then(|buffer| buffer.get(offset as usize..)?.get(..length as usize));
        bytes.with_context(|| {
            format!("is cut short: buffer view {index} passes the end of its data; export it again")
        })
    }
}
