//! `KHR_draco_mesh_compression`. Each primitive is unpacked into plain accessors as its file is opened.

use super::accessor::largest;
use super::asset::DRACO;
use super::{Asset, Beside};
use anyhow::{Context, Result, anyhow, ensure};
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Index, buffer};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The most bytes that all of a file's primitives may unpack to.
const MAX_BYTES: usize = 1 << 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: Index<buffer::View>,
    /// The number by which Draco knows each attribute.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

impl<'a> Asset<'a> {
    /// Errors carry on from the file's name.
    pub fn open(bytes: &'a [u8], beside: Beside) -> Result<Self> {
        let mut asset = Self::parse(bytes, beside)?;
        let mut meshes = std::mem::take(&mut asset.root.meshes);
        let mut room = MAX_BYTES;
        for (number, mesh) in meshes.iter_mut().enumerate() {
            for primitive in &mut mesh.primitives {
                asset.unpack_draco(primitive, &mut room).map_err(|error| {
                    anyhow!("has Draco data that cannot be read in mesh {number} ({error:#}); export it again")
                })?;
            }
        }
        asset.root.meshes = meshes;
        Ok(asset)
    }

    /// Points a primitive at its unpacked values, which take some of the `room` that is left.
    fn unpack_draco(&mut self, primitive: &mut Primitive, room: &mut usize) -> Result<()> {
        let Some(packed) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO))
        else {
            return Ok(());
        };
        let packed = Packed::deserialize(packed)?;
        let positions =
            primitive.attributes.get(&Valid(Semantic::Positions)).context("no positions")?;
        let positions = self.get(*positions)?.clone();
        // Writers round the counts of accessors a little, but a count in the stream that is far over them is damage.
        let corners =
            primitive.indices.map_or(Ok(&positions), |indices| self.get(indices))?.count.0;
        let limits = DecodeLimits::default()
            .with_max_faces(corners.min(*room as u64 / 12))
            .with_max_decoded_bytes(*room as u64);
        let mut mesh = Mesh::new();
        let mut stream = DecoderBuffer::new(self.view(packed.buffer_view)?).with_limits(limits);
        MeshDecoder::new().decode(&mut stream, &mut mesh)?;

        let mut add =
            |asset: &mut Self, like: Accessor, count: usize, component, bytes: Vec<u8>| {
                *room = room.checked_sub(bytes.len()).context("it unpacks to over 1 GiB")?;
                let component_type = Valid(GenericComponentType(component));
                let accessor =
                    Accessor { count: count.into(), component_type, normalized: false, ..like };
                anyhow::Ok(asset.add_accessor(accessor, bytes))
            };
        for (name, accessor) in &mut primitive.attributes {
            let Some(&id) = packed.attributes.get(name) else { continue };
            let stored = mesh.attribute_by_unique_id(id).context("an attribute is missing")?;
            let width = self.width(*accessor)?;
            ensure!(
                width == usize::from(stored.num_components()),
                "an attribute has the wrong type"
            );
            let like = self.get(*accessor)?.clone();
            let one = if stored.data_type().is_integral() { unit_of(&like) } else { 1.0 };
            let values = stored.read_f32s(mesh.num_points(), width).into_iter();
            let bytes = values.flat_map(|value| (value / one).to_le_bytes()).collect();
            *accessor = add(self, like, mesh.num_points(), ComponentType::F32, bytes)?;
        }
        let bytes =
            mesh.faces().iter().flatten().flat_map(|corner| corner.0.to_le_bytes()).collect();
        let like = Accessor { type_: Valid(Type::Scalar), ..positions };
        primitive.indices = Some(add(self, like, 3 * mesh.num_faces(), ComponentType::U32, bytes)?);
        primitive.mode = Valid(Mode::Triangles);
        Ok(())
    }
}

/// The whole number that stands for 1 in an accessor.
fn unit_of(accessor: &Accessor) -> f32 {
    match accessor.component_type {
        Valid(GenericComponentType(component)) if accessor.normalized => largest(component) as f32,
        _ => 1.0,
    }
}
