//! The packets of chunks, structures and models, of the places where they stand, and of shared pictures.

use super::look::{Look, Sampled};
use super::{Packer, Packet};
use crate::base::geometry::MaterialKind;
use crate::base::geometry::model::{Model, Wrap};
use crate::base::math::Bounds;
use crate::base::memo::Key;
use crate::export::paths::MeshVariant;
use crate::parts::Piece;
use crate::parts::maps::{Patchwork, Unwrap, varies_in_roughness};
use crate::terrain::level::Level;
use crate::write::gltf::{EncodedPiece, EncodedPrimitive, MaterialKey, NodeNames, PLAIN, Stream};
use glam::Mat4;
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;
use serde_json::{Map, Value, json};

impl Packer {
    fn stream(&mut self, stream: &Stream) -> Value {
        let span = self.array(&stream.bytes);
        json!({ "span": span, "type": stream.component.as_gl_enum(), "size": stream.shape.multiplicity(), "count": stream.count })
    }

    /// One without a `lod` is drawn at every detail level, and one without a `look` is a collider.
    fn primitive(
        &mut self,
        (attributes, indices): (&[(Semantic, Stream)], &Stream),
        look: Option<Look>,
        lod: Option<usize>,
        is_snow: bool,
    ) {
        let ranges = attributes.iter().filter_map(|(_, stream)| stream.range).flatten();
        self.bounds = self.bounds.union(&Bounds::around(ranges.map(|end| end.as_dvec3())));
        if look.is_some() && lod.is_none_or(|lod| lod == 0) {
            self.triangles += indices.count / 3;
        }
        let attributes: Map<_, _> = attributes
            .iter()
            .map(|(name, stream)| (Valid(name.clone()).to_string(), self.stream(stream)))
            .collect();
        let indices = self.stream(indices);
        self.primitives.push(json!({ "attributes": attributes, "indices": indices, "look": look, "lod": lod, "isSnow": is_snow }));
    }

    /// A model at rest.
    fn model(&mut self, model: &Model) {
        let looks: Vec<_> = model.materials.iter().map(|own| Look::authored(own, self)).collect();
        for rest in model.rest_primitives().into_iter().filter(|rest| !rest.positions.is_empty()) {
            let own = &model.meshes[rest.mesh][rest.primitive];
            let mut attributes = vec![
                (Semantic::Positions, PLAIN.positions(rest.positions.iter().copied())),
                (Semantic::Normals, PLAIN.floats(rest.normals.iter().copied())),
                (Semantic::TexCoords(0), PLAIN.floats(own.uvs.iter().copied())),
                (Semantic::Colors(0), PLAIN.floats(own.colors.iter().copied())),
            ];
            attributes.retain(|(_, stream)| stream.count > 0);
            let indices = PLAIN.indices(&rest.triangles, rest.positions.len());
            let is_snow = model.node_name(rest.node).ends_with("_snow")
                && ["snow", "icicle"].contains(&&*model.materials[own.material].material.name);
            self.primitive(
                (&attributes, &indices),
                Some(looks[own.material].clone()),
                None,
                is_snow,
            );
        }
    }

    /// The look of open ground at each detail level.
    fn ground(&mut self, key: Key, level: &Level, textures: &Patchwork) -> Vec<Look> {
        let size = [textures.rect.width, textures.rect.height];
        let pictures = (0..textures.blanks.len()).map(|number| {
            let bytes = textures.take(number, None);
            let name = self.picture(Key::of(&(key, number)), size, &bytes, number == 0);
            Some(Sampled::plain(name, Wrap::Clamp))
        });
        let pictures: Vec<_> = pictures.collect();
        let varies = varies_in_roughness(&level.materials);
        let look = |normal_map: &Option<Sampled>| Look {
            roughness: if varies { 1.0 } else { level.materials[0].roughness },
            kind: MaterialKind::Diffuse,
            color_map: pictures[0].clone(),
            occlusion_map: pictures[1].clone(),
            roughness_map: pictures[1].clone().filter(|_| varies),
            normal_map: normal_map.clone(),
            ..Look::plain(&level.materials[0])
        };
        pictures.iter().skip(2).map(look).collect()
    }
}

/// A chunk or a structure, with the arrays that its glTF files have. The `level` must not compress them.
pub fn piece_packet(
    key: Key,
    level: &Level,
    piece: &Piece,
    textures: Option<(Unwrap, &Patchwork)>,
) -> Packet {
    let mut packer = Packer::default();
    let mut ground = Vec::new();
    let drawn = (0..piece.lods.len()).map(Some);
    for lod in drawn.chain(piece.collider.is_some().then_some(None)) {
        let variant = lod.map_or(MeshVariant::Collision, MeshVariant::Lod);
        let tile = textures.map(|(unwrap, _)| (0, unwrap));
        let encoded = EncodedPiece::new(level, piece, &NodeNames::default(), variant, tile);
        if let Some((_, pictures)) = textures.filter(|_| ground.is_empty() && encoded.is_textured())
        {
            ground = packer.ground(key, level, pictures);
        }
        for EncodedPrimitive { kind, attributes, indices } in encoded.primitives() {
            let look = kind.material.map(|material| match material {
                MaterialKey::Textured(_) => ground[lod.unwrap_or(0)].clone(),
                MaterialKey::Colored(id) => Look::plain(id.of(&level.materials)),
                MaterialKey::Tiling(id) => Look::tiling(id.of(&level.materials)),
            });
            let lod = lod.filter(|_| piece.lods.len() > 1);
            packer.primitive((attributes, indices), look, lod, kind.role.is_snow);
        }
    }
    piece.placed.iter().flat_map(|own| &own.model).for_each(|prop| packer.model(&prop.model));
    packer.finish(key)
}

pub fn model_packet(key: Key, model: &Model) -> Packet {
    let mut packer = Packer::default();
    packer.model(model);
    packer.finish(key)
}

/// The pictures of all a level's tiling materials.
pub fn tilings_packet(key: Key, level: &Level) -> Packet {
    let mut packer = Packer::default();
    for tiling in level.materials.iter().filter_map(|material| material.tiling.as_ref()) {
        for (own, is_srgb) in
            [(&tiling.color, true), (&tiling.normal, false), (&tiling.roughness, false)]
        {
            if let Some(own) = own {
                let picture = own.with_alphas();
                let size = [picture.width, picture.height];
                packer.picture(Key::of(own), size, picture.values.as_flattened(), is_srgb);
            }
        }
    }
    packer.finish(key)
}

/// Its one array has the three upper rows of each transform.
pub fn places_packet(transforms: impl Iterator<Item = Mat4>) -> Packet {
    let rows: Vec<_> = transforms.flat_map(|own| [0, 1, 2].map(|row| own.row(row))).collect();
    let mut packer = Packer::default();
    packer.array(bytemuck::cast_slice(&rows));
    packer.finish(Key::of(&rows))
}
