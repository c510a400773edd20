//! The triangles of a model that are drawn in one call.

use super::document::Document;
use super::stream::PLAIN;
use glam::Vec3;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material};

/// Triangles of one material, with a value of each attribute for every position or for none.
#[derive(Default)]
pub struct Surface {
    pub material: Option<Index<Material>>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<[f32; 4]>,
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    pub colors: Vec<[f32; 4]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// Surfaces of one kind can be drawn in one call.
    pub fn kind(&self) -> (Option<Index<Material>>, [bool; 3], usize) {
        (
            self.material,
            [self.normals.is_empty(), self.tangents.is_empty(), self.colors.is_empty()],
            self.uv_sets.len(),
        )
    }

    pub fn append(&mut self, other: Self) {
        let first = self.positions.len() as u32;
        self.triangles
            .extend(other.triangles.iter().map(|corners| corners.map(|index| first + index)));
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.tangents.extend(other.tangents);
        self.colors.extend(other.colors);
        self.uv_sets.iter_mut().zip(other.uv_sets).for_each(|(own, more)| own.extend(more));
    }

    pub fn into_primitive(self, document: &mut Document) -> Primitive {
        let mut streams = vec![
            (Semantic::Positions, PLAIN.positions(self.positions.iter().copied())),
            (Semantic::Normals, PLAIN.normals(self.normals.into_iter())),
            (Semantic::Tangents, PLAIN.floats(self.tangents.into_iter())),
        ];
        streams.extend(
            (0..)
                .zip(self.uv_sets)
                .map(|(set, uvs)| (Semantic::TexCoords(set), PLAIN.floats(uvs.into_iter()))),
        );
        streams.push((Semantic::Colors(0), PLAIN.floats(self.colors.into_iter())));
        streams.retain(|(_, stream)| stream.count > 0);
        Primitive {
            attributes: streams
                .into_iter()
                .map(|(name, stream)| (Valid(name), document.keep(stream)))
                .collect(),
            indices: Some(document.keep(PLAIN.indices(&self.triangles, self.positions.len()))),
            material: self.material,
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        }
    }
}
