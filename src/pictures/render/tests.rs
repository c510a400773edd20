use super::*;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Material, MaterialKind, Mesh, Vertex};
use crate::base::math::{Seed, sin_cos};
use glam::Vec3;
use glam::{DVec3, Vec2};

/// A white globe about `center`, of radius 1.
fn ball(center: Vec3) -> Mesh {
    const STEPS: u32 = 48;
    let mut mesh = Mesh::default();
    for ring in 0..=STEPS {
        let (across, up) = sin_cos(f64::from(ring) * 180.0 / f64::from(STEPS));
        for step in 0..STEPS {
            let (east, south) = sin_cos(f64::from(step) * 360.0 / f64::from(STEPS));
            let normal = DVec3::new(east * across, up, south * across).as_vec3();
            let position = center + normal;
            let here = mesh.push(Vertex::plain(position, normal));
            let next = ring * STEPS + (step + 1) % STEPS;
            if ring < STEPS {
                mesh.triangles
                    .extend([[here, here + STEPS, next], [next, here + STEPS, next + STEPS]]);
            }
        }
    }
    mesh
}

fn balls(centers: &[Vec3], kind: MaterialKind) -> TracedScene {
    let mut mesh = Mesh::default();
    centers.iter().for_each(|&center| mesh.append(&ball(center)));
    let material = Material { roughness: 0.0, kind, ..Material::matte("white", [255; 3]) };
    TracedScene::new(mesh, &[material], Default::default())
}

/// From the south, 16 pixels a metre, with the scene's centre in the middle of pixel (32, 32).
fn photograph(scene: &TracedScene, lights: Lights) -> Raster<Pixel> {
    let camera =
        Camera::new(Orientation::new(0.0, 0.0), [65; 2], 1.0 / 16.0, Vec3::ZERO, Vec2::splat(32.5));
    render(scene, &Shot { camera, lights, supersample: 2 }, |pixel| pixel)
}

fn sun_alone(toward: Vec3) -> Lights {
    Lights::new(toward, Vec3::ONE, Vec3::ZERO, Vec3::ZERO)
}

#[test]
fn white_under_a_uniform_sky_neither_gains_nor_loses_light_at_any_alpha() {
    for kind in [MaterialKind::Diffuse, MaterialKind::Reflective, MaterialKind::Refractive] {
        let scene = balls(&[Vec3::ZERO, Vec3::X * 1.9, Vec3::new(1.0, 1.6, 0.3)], kind);
        let picture = photograph(&scene, Lights::new(Vec3::Y, Vec3::ZERO, Vec3::ONE, Vec3::ONE));
        assert!(picture.values.iter().any(|pixel| (0.1..0.3).contains(&pixel.alpha)));
        for pixel in picture.values.iter().filter(|pixel| pixel.alpha > 0.0) {
            assert!(pixel.color.abs_diff_eq(Vec3::ONE, 1e-4), "{kind:?}: {pixel:?}");
        }
    }
}

#[test]
fn clear_ice_over_nothing_is_as_opaque_as_it_is_reflective() {
    let picture = photograph(&balls(&[Vec3::ZERO], MaterialKind::Refractive), Lights::flat());
    let middle = picture[(32, 32)].alpha;
    let rim = picture[(47, 32)].alpha;
    assert!((0.07..0.085).contains(&middle) && rim > 3.0 * middle && rim < 1.0, "{middle} {rim}");
}

#[test]
fn a_far_off_ball_has_true_normals_and_no_acne() {
    let sun = Vec3::new(-0.6, 0.64, 0.48);
    let picture = photograph(&balls(&[Vec3::X * 1000.0], MaterialKind::Diffuse), sun_alone(sun));
    for (index, pixel) in picture.values.iter().enumerate() {
        let at = Vec2::new((index % 65) as f32 - 32.0, 32.0 - (index / 65) as f32) / 16.0;
        if at.length() < 0.9 {
            let normal = at.extend((1.0 - at.length_squared()).sqrt());
            assert!(pixel.normal.angle_between(normal) < 1f32.to_radians(), "{at}: {pixel:?}");
            assert!((pixel.color.x - normal.dot(sun).max(0.0)).abs() < 0.03, "{at}: {pixel:?}");
        }
    }
    assert_eq!(picture[(0, 0)], Pixel::EMPTY);
}

#[test]
fn shadows_are_blue() {
    let scene = balls(&[Vec3::ZERO, Vec3::new(0.0, 2.0, 2.0)], MaterialKind::Diffuse);
    let sun = Vec3::new(0.0, 1.0, 1.0).normalize();
    let picture = photograph(&scene, Lights::daylight(sun, Vec3::ONE));
    let lit = picture[(32, 5)].color;
    let shaded = picture[(32, 37)].color;
    assert!(lit.x > 1.0 && shaded.x < 0.3 && shaded.z > 1.5 * shaded.x, "{lit} {shaded}");
}

#[test]
fn hold_outs_and_empty_scenes_leave_alpha_0() {
    for scene in [balls(&[Vec3::ZERO], MaterialKind::Absorbing), balls(&[], MaterialKind::Diffuse)]
    {
        assert!(photograph(&scene, sun_alone(Vec3::Y)).values.iter().all(|p| *p == Pixel::EMPTY));
    }
}

#[test]
fn no_ray_leaks_through_a_corner_or_an_edge_on_any_instruction_set() {
    let mesh = ball(Vec3::ZERO);
    let fastest = Bvh::new(&mesh);
    let plainest = Bvh { simd: fearless_simd::Level::baseline(), ..Bvh::new(&mesh) };
    for (index, &triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, _] = mesh.corners(triangle);
        let aside =
            Vec3::from_array([0, 1, 2].map(|axis| Seed::new(index as u64).with(axis).unit() - 0.5));
        for (origin, target) in [(Vec3::ZERO, a), (aside, a), (aside, (a + b) * 0.5)] {
            let direction = RayDirection::new((target - origin).normalize());
            let hit = fastest.nearest(origin, &direction);
            assert!(
                hit.is_some_and(|hit| (hit.distance - origin.distance(target)).abs() < 1e-4),
                "{target}"
            );
            assert!(fastest.blocks(origin, &direction));
            assert_eq!(hit, plainest.nearest(origin, &direction));
        }
    }
}

#[test]
fn the_nearest_of_many_layers_is_found() {
    let mut mesh = Mesh::default();
    (0..40).for_each(|layer| mesh.append(&ball(Vec3::Z * (layer as f32 * -0.001))));
    let hit = Bvh::new(&mesh).nearest(Vec3::Z * 3.0, &RayDirection::new(-Vec3::Z));
    assert!((hit.unwrap().distance - 2.0).abs() < 1e-5);
}

#[test]
fn a_bundle_finds_what_its_rays_find_alone() {
    let bvh = Bvh::new(&ball(Vec3::ZERO));
    for trial in 0..500 {
        let random = |part| {
            Vec3::from_array(
                [0, 1, 2].map(|axis| Seed::new(trial).with(part).with(axis).unit() - 0.5),
            )
        };
        let way = random(0).normalize();
        let spread = (trial % 2) as f32 * 0.1;
        let directions =
            [6, 7, 8, 9].map(|ray| RayDirection::new((way + random(ray) * spread).normalize()));
        let origins = [1, 2, 3, 4].map(|ray| random(5) * 2.0 + random(ray) * 0.2 - way * 3.0);
        let rays = [0, 1, 2, 3].map(|ray| (origins[ray], &directions[ray]));
        assert_eq!(bvh.nearest_each(rays), rays.map(|(origin, own)| bvh.nearest(origin, own)));
    }
}
