//! Copies a model into a document as one mesh at rest, with its materials and their textures.

use super::document::Document;
use super::rewrite::snow_material;
use super::stream::PLAIN;
use crate::base::geometry::model::{Prop, RestPrimitive};
use crate::read::gltf::Asset;
use anyhow::{Context, Result, bail};
use glam::{Vec2, Vec4};
use gltf_json::image::MimeType;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::root::Get;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Image, Index, Material, Mesh, Root, Texture};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// What has been copied so far, by the hash of its content, so that models share what they can.
#[derive(Default)]
pub struct Copied(BTreeMap<(&'static str, [u8; 32]), u32>);

impl Copied {
    fn once<T>(&mut self, content: &[u8], add: impl FnOnce() -> Index<T>) -> Index<T> {
        let key = (std::any::type_name::<T>(), *blake3::hash(content).as_bytes());
        Index::new(*self.0.entry(key).or_insert_with(|| add().value() as u32))
    }
}

struct Importer<'a, 'b> {
    document: &'a mut Document<'b>,
    copied: &'a mut Copied,
    prop: &'a Prop,
    asset: &'a Asset<'a>,
}

/// Errors carry on from the model's name.
pub fn import(
    document: &mut Document,
    copied: &mut Copied,
    prop: &Prop,
    name: String,
) -> Result<Index<Mesh>> {
    let asset = &Asset::open(&prop.source.file, &|path| prop.source.read(path))?;
    let mut importer = Importer { document, copied, prop, asset };
    let at_rest = prop.model.rest_primitives();
    let primitives = at_rest.iter().map(|rest| importer.primitive(rest)).collect::<Result<_>>()?;
    Ok(document.mesh(name, primitives))
}

impl Importer<'_, '_> {
    fn primitive(&mut self, rest: &RestPrimitive) -> Result<Primitive> {
        let asset = self.asset;
        // Snow is not in the file.
        let source = asset.root.meshes.get(rest.mesh).map(|mesh| &mesh.primitives[rest.primitive]);
        let find = |name| source?.attributes.get(&Valid(name)).copied();
        let mut streams =
            vec![(Semantic::Positions, PLAIN.positions(rest.positions.iter().copied())?)];
        if !rest.normals.is_empty() {
            streams.push((Semantic::Normals, PLAIN.normals(rest.normals.iter().copied())?));
            if let Some(tangents) = find(Semantic::Tangents) {
                let tangents = rest.tangents(asset.shading(tangents)?.into_iter().map(Vec4::from));
                let tangents = tangents.iter().map(Vec4::to_array);
                streams.push((Semantic::Tangents, PLAIN.floats(tangents)?));
            }
        }
        for (set, uvs) in (0..).map_while(|set| Some((set, find(Semantic::TexCoords(set))?))) {
            let uvs = asset.shading(uvs)?.into_iter().map(Vec2::from);
            streams.push((Semantic::TexCoords(set), PLAIN.texture_coordinates(uvs)?));
        }
        let colors = &self.prop.model.meshes[rest.mesh][rest.primitive].colors;
        if !colors.is_empty() {
            let colors = colors.iter().map(|color| color.clamp(Vec4::ZERO, Vec4::ONE).to_array());
            streams.push((Semantic::Colors(0), PLAIN.floats(colors)?));
        }
        if streams.iter().any(|(_, stream)| stream.count != rest.positions.len()) {
            bail!("has attributes of different lengths; export it again");
        }
        let indices = PLAIN.indices(&rest.triangles, rest.positions.len())?;
        Ok(Primitive {
            attributes: streams
                .into_iter()
                .map(|(name, stream)| (Valid(name), self.document.keep(stream)))
                .collect(),
            indices: Some(self.document.keep(indices)),
            material: match source {
                Some(source) => {
                    source.material.map(|material| self.material(material)).transpose()?
                }
                None => Some(self.share(serde_json::from_value(snow_material())?)?),
            },
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        })
    }

    fn share<T: Serialize>(&mut self, item: T) -> Result<Index<T>>
    where
        Root: AsMut<Vec<T>> + Get<T>,
    {
        let content = serde_json::to_vec(&item)
            .context("has an invalid sampler or material; export it again")?;
        Ok(self.copied.once(&content, || self.document.root.push(item)))
    }

    fn material(&mut self, index: Index<Material>) -> Result<Index<Material>> {
        let mut material = serde_json::to_value(self.asset.get(index)?).with_context(|| {
            format!("has an invalid value in material {index}; export it again")
        })?;
        self.relink(&mut material)?;
        self.share(serde_json::from_str(&material.to_string())?)
    }

    /// Copies the textures that part of a material names, and declares its extensions. By glTF's
    /// convention, which extensions follow, the key of a texture ends in `Texture`.
    fn relink(&mut self, value: &mut Value) -> Result<()> {
        let entries = value.as_object_mut().into_iter().flatten();
        for (key, value) in entries.filter(|(key, _)| *key != "extras") {
            if key == "extensions" {
                for (name, _) in value.as_object().into_iter().flatten() {
                    self.document.uses_extension(name);
                }
            } else if let Some(index) = value["index"].as_u64().filter(|_| key.ends_with("Texture"))
            {
                value["index"] = self.texture(Index::new(index as u32))?.value().into();
            }
            self.relink(value)?;
        }
        Ok(())
    }

    fn texture(&mut self, index: Index<Texture>) -> Result<Index<Texture>> {
        let asset = self.asset;
        let texture = self.asset.get(index)?;
        let sampler = texture.sampler.map(|sampler| {
            let sampler = asset.get(sampler)?.clone();
            self.share(gltf_json::texture::Sampler { extensions: None, ..sampler })
        });
        let sampler = sampler.transpose()?;
        let source = self.image(asset.source(texture)?)?;
        self.share(Texture {
            name: texture.name.clone(),
            sampler,
            source,
            extensions: None,
            extras: None,
        })
    }

    fn image(&mut self, index: Index<Image>) -> Result<Index<Image>> {
        let bytes = self.asset.image(index, &|path| self.prop.source.read(path))?;
        let mime = match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, ..] => "image/jpeg",
            _ => bail!(
                "has a texture, image {index}, that is neither PNG nor JPEG; convert it to one"
            ),
        };
        let name = self.asset.get(index)?.name.clone();
        Ok(self.copied.once(&bytes, || {
            let view = self.document.view(bytes.clone());
            let buffer_view = Some(self.document.root.push(view));
            let mime_type = Some(MimeType(mime.into()));
            self.document.root.push(Image {
                buffer_view,
                mime_type,
                name,
                uri: None,
                extensions: None,
                extras: None,
            })
        }))
    }
}
