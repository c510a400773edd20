//! Copies a model at rest into a document, as one mesh or node by node, with its materials and their textures.

use super::document::Document;
use super::rewrite::{sampler, snow_material};
use super::surface::Surface;
use crate::base::geometry::model::{PbrMaterial, Primitive, Prop, RestPrimitive};
use crate::read::gltf::Asset;
use crate::read::picture;
use crate::write::picture::encode_png;
use anyhow::{Context, Result, anyhow, bail};
use glam::{Mat4, Vec3, Vec4};
use gltf_json::image::MimeType;
use gltf_json::mesh::Semantic;
use gltf_json::root::Get;
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Extras, Image, Index, Material, Mesh, Node, Root, Texture};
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

/// All of a model as one mesh. Errors carry on from the model's name.
pub fn import(
    document: &mut Document,
    copied: &mut Copied,
    prop: &Prop,
    name: String,
) -> Result<Index<Mesh>> {
    let asset = &Asset::open(&prop.source.file, &|path| prop.source.read(path))?;
    Importer { document, copied, prop, asset }.mesh(name, &prop.model.rest_primitives())
}

/// A model's own nodes, each with these `extras`. Returns those at the top. Errors carry on from its name.
pub fn import_nodes(
    document: &mut Document,
    copied: &mut Copied,
    prop: &Prop,
    extras: &Extras,
) -> Result<Vec<Index<Node>>> {
    let model = &prop.model;
    let asset = &Asset::open(&prop.source.file, &|path| prop.source.read(path))?;
    let mut importer = Importer { document, copied, prop, asset };
    let primitives = model.node_primitives();
    let by_node: BTreeMap<_, _> =
        primitives.chunk_by(|a, b| a.node == b.node).map(|own| (own[0].node, own)).collect();
    let mut added = BTreeMap::<usize, Index<Node>>::new();
    let mut tops = Vec::new();
    // A root that only holds the recipe's `scale` is folded into its children.
    for &number in model.scene.iter().filter(|&&number| number < asset.root.nodes.len()) {
        let own = &model.nodes[number];
        let parent = own.parent.and_then(|parent| added.get(&parent).copied());
        let outer = own
            .parent
            .filter(|_| parent.is_none())
            .map_or(Vec3::ONE, |root| model.nodes[root].rest.scale);
        let mesh = by_node
            .get(&number)
            .map(|own| importer.mesh(model.node_name(number), own))
            .transpose()?;
        let mut node =
            Node { name: own.name.clone(), mesh, extras: extras.clone(), ..Node::default() };
        match own.matrix {
            Some(matrix) => {
                node.matrix = Some(Mat4::from_scale(outer) * matrix)
                    .filter(|&own| own != Mat4::IDENTITY)
                    .map(|own| own.to_cols_array())
            }
            None => {
                node.translation = Some((outer * own.rest.translation).into());
                node.rotation = Some(UnitQuaternion(
                    own.rest.rotation.to_array().map(|part| part.clamp(-1.0, 1.0)),
                ));
                node.scale = Some((outer * own.rest.scale).into());
            }
        }
        let root = &mut importer.document.root;
        let index = root.push(node);
        added.insert(number, index);
        parent
            .map_or(&mut tops, |parent| root.nodes[parent.value()].children.get_or_insert_default())
            .push(index);
    }
    Ok(tops)
}

impl Importer<'_, '_> {
    /// Primitives that can be drawn together become one.
    fn mesh(&mut self, name: String, primitives: &[RestPrimitive]) -> Result<Index<Mesh>> {
        let mut surfaces: Vec<Surface> = Vec::new();
        for rest in primitives {
            let own = self.surface(rest)?;
            match surfaces.iter_mut().find(|other| other.kind() == own.kind()) {
                Some(other) => other.append(own),
                None => surfaces.push(own),
            }
        }
        let primitives =
            surfaces.into_iter().map(|own| own.into_primitive(self.document)).collect();
        Ok(self.document.mesh(name, primitives))
    }

    fn surface(&mut self, rest: &RestPrimitive) -> Result<Surface> {
        let asset = self.asset;
        // Snow is not in the file.
        let source = asset.root.meshes.get(rest.mesh).map(|mesh| &mesh.primitives[rest.primitive]);
        let find = |name| source?.attributes.get(&Valid(name)).copied();
        let tangents = find(Semantic::Tangents).filter(|_| !rest.normals.is_empty());
        let tangents = tangents.map_or(Ok(Vec::new()), |tangents| asset.shading(tangents))?;
        let uv_sets =
            (0..).map_while(|set| find(Semantic::TexCoords(set))).map(|uvs| asset.shading(uvs));
        let mut uv_sets = uv_sets.collect::<Result<Vec<_>>>()?;
        let count = rest.positions.len();
        if uv_sets.iter().any(|uvs| uvs.len() != count) || ![0, count].contains(&tangents.len()) {
            bail!("has attributes of different lengths; export it again");
        }
        let model = &self.prop.model;
        let Primitive { colors, material, uvs, .. } = &model.meshes[rest.mesh][rest.primitive];
        if source.is_none() && !uvs.is_empty() {
            uv_sets.push(uvs.iter().map(|uv| uv.to_array()).collect());
        }
        Ok(Surface {
            positions: rest.positions.clone(),
            normals: rest.normals.clone(),
            tangents: rest
                .tangents(tangents.into_iter().map(Vec4::from))
                .iter()
                .map(Vec4::to_array)
                .collect(),
            uv_sets,
            colors: colors
                .iter()
                .map(|color| color.clamp(Vec4::ZERO, Vec4::ONE).to_array())
                .collect(),
            triangles: rest.triangles.clone(),
            material: match source {
                Some(source) => {
                    source.material.map(|material| self.material(material)).transpose()?
                }
                None => Some(self.snow(&model.materials[*material])?),
            },
        })
    }

    fn snow(&mut self, snow: &PbrMaterial) -> Result<Index<Material>> {
        let mut texture = None;
        if let Some(own) = &snow.texture {
            let source = self.embed(encode_png(&own.picture)?, None);
            let sampler = Some(self.share(sampler(own))?);
            texture = Some(
                self.share(Texture {
                    name: None,
                    sampler,
                    source,
                    extensions: None,
                    extras: None,
                })?
                .value(),
            );
        }
        self.share(serde_json::from_value(snow_material(&snow.material, texture))?)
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
        // Other forms become PNG, so that the file needs no extension.
        let is_plain = bytes.starts_with(b"\x89PNG") || picture::is_jpeg(&bytes);

        let converted =
            (!is_plain).then(|| picture::decode(&bytes).and_then(|own| encode_png(&own)));
        let converted = converted
            .transpose()
            .map_err(|error| anyhow!("has a texture, image {index}, that {error:#}"))?;
        Ok(self.embed(converted.unwrap_or(bytes), self.asset.get(index)?.name.clone()))
    }

    /// `bytes` are a PNG or a JPEG.
    fn embed(&mut self, bytes: Vec<u8>, name: Option<String>) -> Index<Image> {
        let mime = if picture::is_jpeg(&bytes) { "image/jpeg" } else { "image/png" };
        self.copied.once(&bytes, || {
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
        })
    }
}
