//! Gives a model that was rewritten as one GLB the form of its source again.

use super::document::glb;
use super::rewrite::Writer;
use crate::base::geometry::model::ModelFiles;
use crate::read::gltf::asset::{fetch, relative_path, split};
use crate::read::gltf::tidy::objects;
use anyhow::{Context, Result};
use base64::Engine;
use serde_json::{Value, json};

fn data_uri(bytes: &[u8]) -> Value {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
    .into()
}

/// It refers to the source's files again, but for those that cannot `stay`, which are embedded. In a `.gltf` file,
/// so is the snow.
pub fn in_form_of(
    source: &ModelFiles,
    rewritten: &[u8],
    stays: impl Fn(&str) -> bool,
) -> Result<Vec<u8>> {
    let (mut own, _) = split(&source.file)?;
    let (root, binary) = split(rewritten)?;
    let mut writer = Writer { root, binary: binary.unwrap_or_default().into() };
    let stays = |uri: &str| relative_path(uri).is_none_or(|path| stays(&path));
    let read = |uri: &str| fetch(uri, &|path| source.read(path));
    let start = |view: &Value| view["byteOffset"].as_u64().unwrap_or(0) as usize;

    // The last views are those of the pictures that had a URI.
    let images = objects(&mut own, "images").enumerate();
    let images: Vec<_> = images
        .filter_map(|(at, image)| Some((at, image["uri"].as_str()?.to_owned(), image.take())))
        .collect();
    let views = writer.root["bufferViews"].as_array_mut().context("has no data")?;
    if let Some(first) = views.split_off(views.len().saturating_sub(images.len())).first() {
        writer.binary.truncate(start(first));
    }
    for (number, uri, image) in images {
        match stays(&uri) {
            true => writer.root["images"][number] = image,
            false => writer.root["images"][number]["bufferView"] = writer.view(&read(&uri)?).into(),
        }
    }
    let Writer { mut root, binary } = writer;
    if source.file.starts_with(b"glTF") {
        root["buffers"][0]["byteLength"] = binary.len().into();
        return Ok(glb(serde_json::to_vec(&root)?, vec![binary.into()])?.concat());
    }

    let mut buffers: Vec<_> = objects(&mut own, "buffers").map(Value::take).collect();
    for buffer in &mut buffers {
        if let Some(uri) = buffer["uri"].as_str().filter(|uri| !stays(uri)) {
            buffer["uri"] = data_uri(&read(uri)?);
        }
    }
    let mut views = objects(&mut own, "bufferViews");
    let mut added = None;
    for view in objects(&mut root, "bufferViews") {
        if let Some(own) = views.next() {
            *view = own.take();
        } else {
            let offset = start(view);
            view["byteOffset"] = (offset - *added.get_or_insert(offset)).into();
            view["buffer"] = buffers.len().into();
        }
    }
    let added = added.map(|start| &binary[start..]);
    buffers.extend(added.map(|bytes| json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) })));
    root["buffers"] = buffers.into();
    Ok(serde_json::to_vec_pretty(&root)?)
}
