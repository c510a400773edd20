//! `NAME_walk.tscn`: the level, with a sun, a sky and a walker.

use super::tree::{self, NodePath, Properties, Tree, floats, rows, string, transform};
use crate::export::paths::Output;
use crate::pictures::sprites::toward;
use crate::scatter::surfaces_under;
use crate::scene::Scene;
use crate::spec::{Sun, View};
use crate::terrain::level::Level;
use glam::{DVec2, DVec3, Mat3, Quat, Vec3, Vec3Swizzles};

pub const WALKER: &str = include_str!("walker.gd");

/// The walker's height and the height of its eyes, in metres.
const HEIGHT: f32 = 1.8;
const EYES: f32 = 1.7;
/// It starts this many metres up, since a collider may lie over the full surface.
const DROP: f64 = 0.3;

/// `earlier` is the file that this one replaces, if any.
pub fn walk_scene(scene: &Scene, views: &[View], earlier: &[u8]) -> String {
    let level = &*scene.level;
    let name = format!("{}_walk", level.name);
    let mut tree = Tree::default();
    let root = tree.root(&name, Vec::new());
    let baked = tree.external("PackedScene", &Output::Scene.path(&level.name));
    tree.instance(&root, "Level", &baked);
    let sun = views
        .first()
        .map_or_else(|| toward(&Sun::OVER_SHOULDER, 0.0), |view| toward(&view.sun, view.yaw()));
    light(&mut tree, &root, sun);
    walker(&mut tree, &root, level, start(scene, views));
    if level.mesh.play_area.is_none() {
        rim(&mut tree, &root, level);
    }
    tree.finish(&tree::uid_of(earlier).unwrap_or_else(|| tree::uid(&name)))
}

fn plain(properties: &[(&'static str, &str)]) -> Properties {
    properties.iter().map(|&(name, value)| (name, value.into())).collect()
}

fn placed(rotation: Quat, place: DVec3) -> (&'static str, String) {
    ("transform", transform(rows(rotation, Vec3::ONE), place))
}

/// Snow needs a tone curve that keeps its highlights, a sky to make its shadows blue, and haze for distance.
fn light(tree: &mut Tree, root: &NodePath, toward_sun: Vec3) {
    let colors = plain(&[
        ("sky_top_color", "Color(0.25, 0.43, 0.74, 1)"),
        ("sky_horizon_color", "Color(0.72, 0.8, 0.9, 1)"),
        ("ground_bottom_color", "Color(0.66, 0.71, 0.8, 1)"),
        ("ground_horizon_color", "Color(0.72, 0.8, 0.9, 1)"),
    ]);
    let material = tree.resource("ProceduralSkyMaterial", colors);
    let sky = tree.resource("Sky", vec![("sky_material", material)]);
    let mut environment = plain(&[
        ("background_mode", "2"),
        ("tonemap_mode", "2"),
        ("tonemap_exposure", "1.1"),
        ("tonemap_white", "3.0"),
        ("fog_enabled", "true"),
        ("fog_light_color", "Color(0.7, 0.78, 0.9, 1)"),
        ("fog_density", "0.0003"),
        ("fog_sky_affect", "0.0"),
    ]);
    environment.push(("sky", sky));
    let environment = tree.resource("Environment", environment);
    tree.node(root, "Sky", "WorldEnvironment", vec![("environment", environment)]);
    // A light shines along its -Z.
    let right = Vec3::Y.cross(toward_sun).normalize_or(Vec3::X);
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, toward_sun.cross(right), toward_sun));
    let mut sun = plain(&[
        ("light_color", "Color(1, 0.97, 0.87, 1)"),
        ("light_energy", "1.3"),
        ("shadow_enabled", "true"),
        ("directional_shadow_max_distance", "300.0"),
        ("directional_shadow_blend_splits", "true"),
    ]);
    let script = tree.resource("GDScript", vec![("script/source", string(include_str!("sun.gd")))]);
    sun.extend([placed(rotation, DVec3::ZERO), ("script", script)]);
    tree.node(root, "Sun", "DirectionalLight3D", sun);
}

/// Where the walker's feet start, from the level's origin, and the way that it looks. That is at the marker `spawn`,
/// or else at the eye of the first view that is in the play area, or else in the middle of that.
fn start(scene: &Scene, views: &[View]) -> (DVec3, DVec2) {
    let level = &*scene.level;
    let [min, max] = level.play_corners();
    let markers = scene.scattered.markers().filter(|(name, _)| *name == "spawn");
    let markers = markers
        .map(|(_, own)| (own.position - level.offset(), (own.rotation * Vec3::Z).xz().as_dvec2()));
    let eyes = views
        .iter()
        .map(|view| (view.eye - DVec3::Y * f64::from(EYES), (view.target - view.eye).xz()));
    let top = |place: DVec2| {
        surfaces_under(level, 1, |_| (level.origin + place, f64::INFINITY))[0].map(|top| top.height)
    };
    let found = markers.chain(eyes).find(|(p, _)| p.xz().clamp(min, max) == p.xz());
    found.unwrap_or_else(|| {
        let middle = min.midpoint(max);
        let built = level.structures.iter().filter_map(|own| own.surfaces(middle).next());
        let height = built.map(|top| top.position.y.into()).chain(top(middle)).reduce(f64::max);
        (DVec3::new(middle.x, height.unwrap_or(level.terrain.bounds.max.y), middle.y), DVec2::NEG_Y)
    })
}

fn walker(tree: &mut Tree, root: &NodePath, level: &Level, (feet, way): (DVec3, DVec2)) {
    let script = tree.external("Script", &Output::WalkerScript.path(&level.name));
    let lift = DROP + level.mesh.collision.unwrap_or(level.mesh.max_error);
    // A camera looks along its -Z.
    let yaw = Quat::from_rotation_y(libm::atan2(-way.x, -way.y) as f32);
    let mut body = plain(&[("floor_max_angle", "0.873"), ("floor_snap_length", "0.5")]);
    body.extend([placed(yaw, level.offset() + feet + DVec3::Y * lift), ("script", script)]);
    let walker = tree.node(root, "Walker", "CharacterBody3D", body);
    let capsule = tree.resource(
        "CapsuleShape3D",
        vec![("radius", "0.35".into()), ("height", HEIGHT.to_string())],
    );
    let raised = |height: f32| placed(Quat::IDENTITY, DVec3::Y * f64::from(height));
    tree.node(&walker, "Shape", "CollisionShape3D", vec![raised(HEIGHT / 2.0), ("shape", capsule)]);
    let far = (1.5 * level.terrain.bounds.size().length()).max(4000.0) as f32;
    let mut camera = plain(&[("current", "true"), ("fov", "65.0"), ("near", "0.2")]);
    camera.extend([raised(EYES), ("far", format!("{far:.1}"))]);
    tree.node(&walker, "Camera", "Camera3D", camera);
}

/// Keeps the walker on a level that has no play area to do so.
fn rim(tree: &mut Tree, root: &NodePath, level: &Level) {
    let body = tree.node(root, "Rim", "StaticBody3D", Vec::new());
    let [min, max] = level.play_corners().map(|corner| corner + level.origin);
    let middle = min.midpoint(max);
    let sides =
        [("West", DVec2::X), ("North", DVec2::Y), ("East", DVec2::NEG_X), ("South", DVec2::NEG_Y)];
    for (name, inward) in sides {
        let plane = floats("Plane", [inward.x as f32, 0.0, inward.y as f32, 0.0]);
        let shape = tree.resource("WorldBoundaryShape3D", vec![("plane", plane)]);
        let place = middle - inward * (max - middle);
        let place = DVec3::new(place.x, level.terrain.bounds.center().y, place.y);
        tree.node(
            &body,
            name,
            "CollisionShape3D",
            vec![placed(Quat::IDENTITY, place), ("shape", shape)],
        );
    }
}
