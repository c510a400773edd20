//! Gives a model its snow, as a child of each node that carries some.

use super::{CapSettings, Faces, ModelSnow, Sorted, film};
use crate::base::geometry::model::{Model, Node, PbrMaterial, PosedMesh, Primitive, RestPrimitive};
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Dressing, Material, Mesh};
use crate::base::math::turn_normal;
use crate::terrain::snow::icicles::{Site, eaves};
use glam::{DVec3, Mat4, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// The name of the snow's material, and the ending of its nodes' names.
pub const MATERIAL: &str = "snow";
/// Rays along each side, by which coverage is measured.
const COVERAGE_RAYS: usize = 96;

/// The primitives at rest that are neither skinned nor morphed, nor held by a joint of a skin.
pub(super) fn rigid_primitives(model: &Model) -> Vec<RestPrimitive> {
    let skins = model.scene.iter().filter_map(|&node| model.nodes[node].skin);
    let joints: BTreeSet<_> =
        skins.flat_map(|skin| &model.skins[skin]).map(|joint| joint.node).collect();
    let held = model.with_children(|node| joints.contains(&node));
    let mut primitives = model.rest_primitives();
    primitives.retain(|rest| {
        let is_morphed = !model.meshes[rest.mesh][rest.primitive].morphs.is_empty();
        model.nodes[rest.node].skin.is_none() && !is_morphed && !held[rest.node]
    });
    primitives
}

/// The model as it was, with further nodes and meshes after its own. `caps` makes or recalls their snow.
pub fn snowed(
    model: &Model,
    ModelSnow { cap: settings, bare }: &ModelSnow,
    snow: &Material,
    caps: impl FnOnce(&Faces, &CapSettings) -> Vec<Mesh>,
) -> Model {
    let Sorted { faces, nodes, cards } =
        Sorted::new(model, &rigid_primitives(model), bare, settings);
    let mut snowy = model.clone();
    let mut add = |material: PbrMaterial| {
        snowy.materials.push(material.into());
        snowy.materials.len() - 1
    };
    let [plain, ice] =
        [snow.clone(), Dressing::Icicle.material(snow)].map(|own| add(PbrMaterial::plain(own)));
    let caps = caps(&faces, settings);
    let icicles = icicles(&faces, &caps, settings, &|_| f32::NEG_INFINITY);
    // By node, and then by material.
    let mut meshes = BTreeMap::<usize, BTreeMap<usize, Mesh>>::new();
    for ((node, cap), icicles) in nodes.into_iter().zip(caps).zip(icicles) {
        meshes.insert(node, [(plain, cap), (ice, icicles)].into());
    }
    let mut films = BTreeMap::new();
    for (card, film) in cards.iter().zip(film::films(&cards, &faces, settings)) {
        let own = || add(film::material(&model.materials[card.material], snow, settings.seed));
        let material = *films.entry(card.material).or_insert_with(own);
        meshes.entry(card.node).or_default().entry(material).or_default().append(&film);
    }
    let transforms = model.rest_transforms();
    for (node, mut own) in meshes {
        own.retain(|_, mesh| !mesh.triangles.is_empty());
        // A node that is scaled flat has no space of its own to put snow in.
        let to_node = transforms[node].as_dmat4().inverse().as_mat4();
        if !own.is_empty() && to_node.is_finite() {
            let name = format!("{}_{MATERIAL}", model.node_name(node));
            snowy.scene.push(snowy.nodes.len());
            snowy.nodes.push(Node {
                parent: Some(node),
                mesh: Some(snowy.meshes.len()),
                ..Node::named(name)
            });
            snowy.meshes.push(
                own.iter().map(|(&material, mesh)| primitive(mesh, to_node, material)).collect(),
            );
        }
    }
    snowy
}

/// The share of a model, seen from above, that is snow. Its triangles from the `first` on are that.
pub fn coverage(model: &PosedMesh, first: usize) -> f64 {
    let (bvh, bounds) = (Bvh::new(&model.mesh), model.mesh.bounds());
    let down = RayDirection::new(Vec3::NEG_Y);
    let past = 1e-5 * bounds.size().length() as f32;
    let is_snow = |ray: usize| {
        let [x, z] = [ray % COVERAGE_RAYS, ray / COVERAGE_RAYS]
            .map(|at| (at as f64 + 0.5) / COVERAGE_RAYS as f64);
        let mut from =
            (bounds.min + bounds.size() * DVec3::new(x, 1.0, z)).as_vec3() + Vec3::Y * past;
        let hits = std::iter::from_fn(|| {
            bvh.nearest(from, &down).inspect(|hit| from.y -= hit.distance + past)
        });
        let seen =
            hits.take(64).find(|hit| model.opacity(hit.triangle as usize, hit.weights) >= 0.5)?;
        Some(seen.triangle as usize >= first)
    };
    let seen: Vec<_> = (0..COVERAGE_RAYS.pow(2)).filter_map(is_snow).collect();
    let share = seen.iter().filter(|&&is_snow| is_snow).count() as f64 / seen.len().max(1) as f64;
    (share * 1e4).round() / 1e4
}

/// The icicles of each part, under their `caps`. None hangs under the `floor`, or under the lowest part.
pub fn icicles(
    faces: &Faces,
    caps: &[Mesh],
    settings: &CapSettings,
    floor: &dyn Fn(Vec3) -> f32,
) -> Vec<Mesh> {
    let Some(icicles) = settings.icicles else { return vec![Mesh::default(); caps.len()] };
    let mut whole = Mesh::of_faces(faces.solid());
    let (bare, lowest) = (whole.vertices.len(), whole.bounds().min.y as f32);
    caps.iter().for_each(|cap| whole.append(cap));
    whole.vertices[bare..].iter_mut().for_each(|vertex| vertex.snow = settings.depth);
    let floor = |p: Vec3| floor(p).max(lowest);
    let site = Site::new(&whole, &floor);
    faces
        .parts
        .iter()
        .map(|part| site.hang(&eaves(part.iter().copied()), icicles, settings.seed))
        .collect()
}

fn primitive(cap: &Mesh, transform: Mat4, material: usize) -> Primitive {
    let is_mirrored = transform.as_dmat4().determinant() < 0.0;
    let vertices = || cap.vertices.iter();
    Primitive {
        positions: vertices().map(|vertex| transform.transform_point3(vertex.position)).collect(),
        normals: vertices().map(|vertex| turn_normal(transform, vertex.normal)).collect(),
        triangles: cap
            .triangles
            .iter()
            .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
            .collect(),
        uvs: cap.uvs.clone(),
        colors: vertices().take(cap.uvs.len()).map(|vertex| Vec3::ONE.extend(vertex.lip)).collect(),
        material,
        ..Primitive::default()
    }
}
