//! `NAME.tscn`. Its script, `level.gd`, takes the meshes out of the glTF files as the scene loads, since
//! only Godot knows what it has named their nodes.

use super::tree::{self, NodePath, Tree, array, dictionary, floats, rows, string, transform};
use crate::export::manifest::Manifest;
use crate::export::paths::{self, MeshVariant, Output, list};
use crate::parts::Fixture;
use crate::scatter::{MIRROR, PlacedLayer, Pose, Scattered, Spawn};
use crate::scene::Scene;
use crate::terrain::level::Level;
use crate::write::points::Attributes;
use anyhow::Result;
use glam::{DVec3, IVec2, Quat, Vec3, Vec3Swizzles};
use std::collections::{BTreeMap, BTreeSet};

pub const SCRIPT: &str = include_str!("level.gd");

/// Props are batched in squares of so many metres, and of at least so many cells.
const AREA: f64 = 256.0;
const AREA_CELLS: f64 = 64.0;

/// `manifest` lists the files of the scene's pieces. `earlier` is the file that this one replaces, if any.
pub fn scene(
    Scene { level, fixtures, scattered, .. }: &Scene,
    manifest: &Manifest,
    earlier: &[u8],
) -> Result<String> {
    let mut tree = Tree::default();
    let parts: Vec<_> = manifest.pieces().collect();
    let script = tree.external("Script", &Output::SceneScript.path(&level.name));
    let lods = array((0..level.mesh.lods).map(|lod| {
        let files: BTreeSet<&str> = parts.iter().map(|(_, lods)| &*lods[lod].file).collect();
        array(files.into_iter().map(|file| tree.external("PackedScene", file)))
    }));
    let errors = parts.iter().map(|(name, lods)| {
        (name.as_str(), floats("PackedFloat32Array", lods.iter().map(|lod| lod.max_error as f32)))
    });
    let mut properties = vec![("script", script), ("lods", lods), ("errors", dictionary(errors))];
    let [min, max] = level.play_corners().map(|corner| (corner + level.origin).as_vec2());
    properties.push((
        "play_area",
        floats("Rect2", [min, max - min].into_iter().flat_map(|own| own.to_array())),
    ));
    if scattered.has_props() {
        properties
            .push(("models", tree.external("PackedScene", &Output::SceneModels.path(&level.name))));
    }
    let root = tree.root(&level.name, properties);
    tree.node(&root, "Terrain", "Node3D", Vec::new());
    tree.grouped(&root, "Snow", "snow");
    let collision = tree.node(&root, "Collision", "Node3D", Vec::new());
    for file in collision_files(level, fixtures, manifest) {
        let scene = tree.external("PackedScene", &file);
        tree.instance(&collision, &paths::model_node(&file), &scene);
    }
    let scatter = tree.node(&root, "Scatter", "Node3D", Vec::new());
    let area = AREA.max(AREA_CELLS * level.terrain.lattice.cell);
    let mut writer = Writer { tree, scattered, area };
    for layer in &scattered.layers {
        writer.layer(&scatter, layer)?;
    }
    // A project refers to its main scene by this alone. Godot changes it where two scenes have the same.
    let own = || tree::uid(&level.name);
    Ok(writer.tree.finish(&tree::uid_of(earlier).unwrap_or_else(own)))
}

fn collision_files(level: &Level, fixtures: &[Fixture], manifest: &Manifest) -> BTreeSet<String> {
    let chunks = manifest.chunks.iter().map(|chunk| {
        let own = level.mesh.split.then_some(IVec2::new(chunk.x, chunk.z));
        list::mesh_files(level, own, MeshVariant::Collision)[0]
    });
    let nodes: Vec<_> = fixtures.iter().map(list::node_of).collect();
    let fixtures =
        nodes.iter().map(|node| list::fixture_files(level, node, MeshVariant::Collision)[0]);
    let files = chunks.chain(fixtures).map(|file| file.path(&level.name));
    let written: BTreeSet<&str> = manifest.files.iter().map(|file| &*file.path).collect();
    files.filter(|file| written.contains(file.as_str())).collect()
}

struct Writer<'a> {
    tree: Tree,
    scattered: &'a Scattered,
    area: f64,
}

impl Writer<'_> {
    fn layer(&mut self, parent: &NodePath, layer: &PlacedLayer) -> Result<()> {
        let named = vec![("metadata/layer", string(&layer.name))];
        let own = self.tree.node(parent, &layer.name, "Node3D", named);
        let mut batches = BTreeMap::<(u16, [i32; 2], bool), Vec<f32>>::new();
        for (number, instance) in layer.instances.iter().enumerate() {
            match instance.spawn {
                Spawn::Nothing => {}
                Spawn::Prop { prop, .. } => {
                    let area = (instance.position.xz() / self.area).floor().as_ivec2();
                    let place =
                        (instance.position - self.corner(area)).as_vec3() - Vec3::Y * instance.drop;
                    let Pose { place, rotation, scale } = instance.in_batch(place);
                    let rows = rows(rotation, scale).into_iter().zip(place.to_array());
                    let batch =
                        batches.entry((prop, area.into(), instance.is_mirrored())).or_default();
                    batch.extend(rows.flat_map(|(row, place)| row.extend(place).to_array()));
                }
                Spawn::Marker(text) => {
                    let name = &self.scattered.strings[usize::from(text)];
                    let attributes = serde_json::to_value(Attributes::of(layer, instance))?;
                    let properties = vec![
                        (
                            "transform",
                            transform(
                                rows(instance.rotation.normalize(), instance.scale),
                                instance.position,
                            ),
                        ),
                        ("metadata/marker", string(name)),
                        ("metadata/attributes", tree::variant(&attributes)),
                    ];
                    self.tree.node(&own, &format!("{name}_{number}"), "Marker3D", properties);
                }
            }
        }
        for ((prop, area, is_mirrored), buffer) in batches {
            self.batch(&own, prop, area.into(), is_mirrored, buffer);
        }
        for (number, line) in layer.splines.iter().enumerate() {
            self.path(&own, number, line);
        }
        Ok(())
    }

    fn corner(&self, area: IVec2) -> DVec3 {
        DVec3::new(area.x.into(), 0.0, area.y.into()) * self.area
    }

    fn batch(
        &mut self,
        parent: &NodePath,
        number: u16,
        area: IVec2,
        is_mirrored: bool,
        buffer: Vec<f32>,
    ) {
        let multimesh = vec![
            ("transform_format", "1".into()),
            ("instance_count", (buffer.len() / 12).to_string()),
            ("buffer", floats("PackedFloat32Array", buffer)),
        ];
        let prop = &self.scattered.props[usize::from(number)];
        let models = [number, prop.bare.unwrap_or(number)];
        let multimesh = self.tree.resource("MultiMesh", multimesh);
        let scale = if is_mirrored { MIRROR } else { Vec3::ONE };
        let properties = vec![
            ("transform", transform(rows(Quat::IDENTITY, scale), self.corner(area))),
            ("multimesh", multimesh.clone()),
            ("metadata/winter", multimesh),
            ("metadata/models", array(models.map(|model| string(&paths::library_node(model))))),
        ];
        let ending = if is_mirrored { "_mirrored" } else { "" };
        let name = format!("{}_x{}_z{}{ending}", paths::model_node(&prop.label), area.x, area.y);
        self.tree.node(parent, &name, "MultiMeshInstance3D", properties);
    }

    fn path(&mut self, parent: &NodePath, number: usize, line: &[DVec3]) {
        // Each point comes after its two handles.
        let points = line.iter().flat_map(|point| [Vec3::ZERO, Vec3::ZERO, point.as_vec3()]);
        let data = [
            ("points", floats("PackedVector3Array", points.flat_map(|point| point.to_array()))),
            ("tilts", floats("PackedFloat32Array", line.iter().map(|_| 0.0))),
        ];
        let curve = vec![("_data", dictionary(data)), ("point_count", line.len().to_string())];
        let curve = self.tree.resource("Curve3D", curve);
        self.tree.node(parent, &format!("spline_{number}"), "Path3D", vec![("curve", curve)]);
    }
}
