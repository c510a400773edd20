//! Holds the fast evaluator and mesher to the reference, on seeded random terrain.

use super::mesh::{Palette, extract};
use super::oracle::{Edge, edge_under};
use crate::base::geometry::{Audit, Mesh, TriangleBvh, Vertex, triangle};
use crate::terrain::field::{Lattice, Tops};
use crate::terrain::level::{Chunk, Level, MeshSettings};
use crate::terrain::snow::Snow;
use crate::terrain::snow::reference::PlainSnow;
use glam::{DVec3, IVec3, Vec3, Vec3Swizzles};
use isomesh::marching_cubes::MarchingCubes;
use isomesh::{MeshBuffer, RuntimeShape3, Sdf};
use std::collections::BTreeSet;

const SEEDS: std::ops::Range<u64> = 0..150;

fn fast_meshes(level: &Level) -> Vec<Mesh> {
    let mesh =
        |rect| extract(&level.patch(rect), rect, &Palette::new(level), true, None, |_| false);
    level.chunks().iter().map(|chunk| mesh(chunk.rect)).collect()
}

/// The reference's sign alone, so that isomesh puts each vertex in the middle of its edge.
struct Signs<F>(F);

impl<F: Sdf<Scalar = f64>> Sdf for Signs<F> {
    type Scalar = f64;

    fn sample(&self, p: [f64; 3]) -> f64 {
        if self.0.sample(p) < 0.0 { -1.0 } else { 1.0 }
    }

    fn gradient(&self, _: [f64; 3]) -> [f64; 3] {
        [0.0, 1.0, 0.0]
    }
}

#[test]
fn fast_mesher_and_dense_isomesh_cut_the_same_edges() {
    for seed in SEEDS {
        let level = Level::random(seed, 11);
        let Lattice { rect, bottom, ceiling, spacing, cell, .. } = level.terrain.lattice;
        let top = ceiling + 8;
        let shape = RuntimeShape3::new([
            rect.width() as u32,
            (top - bottom + 1) as u32,
            rect.height() as u32,
        ])
        .unwrap();
        let field = Signs(
            PlainSnow::new(&level.terrain, level.snow.as_ref().unwrap()).into_field().unwrap(),
        );
        let mut dense = MeshBuffer::<f64>::new();
        let origin = IVec3::new(rect.min.x, bottom, rect.min.y).as_dvec3();
        MarchingCubes::new().extract(&field, &shape, origin.into(), 1.0, &mut dense).unwrap();
        let expected: BTreeSet<Edge> =
            dense.positions.iter().filter_map(|&p| edge_under(p.into())).collect();

        let meshes = fast_meshes(&level);
        let vertices = meshes.iter().flat_map(|mesh| &mesh.vertices);
        let found: BTreeSet<Edge> = vertices
            .filter_map(|v| {
                edge_under(v.position.as_dvec3() / DVec3::new(spacing.x, cell, spacing.y))
            })
            .collect();
        assert!(
            found == expected,
            "seed {seed}: {:?}",
            found.symmetric_difference(&expected).next()
        );
    }
}

#[test]
fn column_tops_are_those_of_a_plain_scan() {
    for seed in SEEDS {
        let level = Level::random(seed, 11);
        let lattice = &level.terrain.lattice;
        let plain = PlainSnow::new(&level.terrain, level.snow.as_ref().unwrap());
        let patch = level.patch(lattice.rect);
        for at in lattice.rect.columns() {
            let [found, expected] = [patch.tops[at], plain.tops[at]];
            assert_eq!(
                (found.height, found.is_open),
                (expected.height, expected.is_open),
                "seed {seed} at {at}"
            );
            assert!(!found.exists() || found.slope == expected.slope, "seed {seed} at {at}");
        }
        let misses = |&at: &glam::IVec2| {
            let top = f64::from(patch.tops[at].height);
            let [under, over] =
                [-0.02, 0.02].map(|by| plain.solid.on_column(at, top + by * lattice.cell));
            top.is_finite()
                && level.snow.as_ref().unwrap().tops == Tops::Volume
                && !(under < 0.0 && over >= 0.0)
        };
        // A sliver of solid may be thinner than the test's reach.
        assert!(lattice.rect.columns().filter(misses).count() <= 2, "seed {seed}");
    }
}

#[test]
fn snow_always_rests_on_a_point_of_the_solid() {
    for seed in SEEDS {
        let mut level = Level::random(seed, 11);
        level.snow = Some(Snow { tops: Tops::Heightmap, ..Snow::uniform(3.0) });
        let lattice = &level.terrain.lattice;
        let patch = level.patch(lattice.rect);
        for at in lattice.rect.columns().filter(|&at| patch.snow[at].depth > 0.0) {
            let under = lattice.y_index_above(patch.tops[at].height.into()) - 1;
            assert!(
                patch.solid.signs.is_inside(&patch.solid.signs[at], under),
                "seed {seed} at {at}"
            );
        }
    }
}

#[test]
fn signs_foretell_the_vertices_and_skipped_chunks_are_empty() {
    for seed in SEEDS.step_by(2) {
        let mut level = Level::random(seed, 200);
        let rect = level.terrain.lattice.rect;
        let patch = level.patch(rect);
        let mesh = extract(&patch, rect, &Palette::new(&level), true, None, |_| false);
        let foretold = patch.signs.crossed_edges(rect, |_| true) as f64;
        // Under ground, a wall may run down to the bottom, which no pair of sign changes shows.
        if level.terrain.ground.is_none() {
            assert!(
                (foretold - mesh.vertices.len() as f64).abs() <= 0.02 * foretold,
                "seed {seed}"
            );
        }
        drop(patch);
        level.mesh = MeshSettings::full(rect, 4);
        let in_chunks: usize = fast_meshes(&level).iter().map(|mesh| mesh.triangles.len()).sum();
        assert_eq!(in_chunks, mesh.triangles.len(), "seed {seed}");
    }
}

#[test]
fn chunk_size_changes_no_vertex() {
    for seed in SEEDS.step_by(3) {
        let [small, large] = [7, 64].map(|cells| {
            let meshes = fast_meshes(&Level::random(seed, cells));
            meshes
                .iter()
                .flat_map(|mesh| &mesh.vertices)
                .map(|vertex| format!("{vertex:?}"))
                .collect::<BTreeSet<_>>()
        });
        assert!(
            small == large,
            "seed {seed}: {:?}",
            small.symmetric_difference(&large).take(2).collect::<Vec<_>>()
        );
    }
}

#[test]
fn closed_solids_are_watertight() {
    for (seed, pixel) in SEEDS.flat_map(|seed| [0.0, 0.3, 3.0, 30.0].map(|pixel| (seed, pixel))) {
        let level = Level::random(seed, 11);
        let bound = super::picture_bound(pixel);
        let solid =
            |chunk: &Chunk| super::picture_parts(&level, chunk.rect, bound, bound).solid().clone();
        let mesh = joined(level.chunks().iter().map(solid));
        let mut audit = Audit::of_mesh(&mesh, None);
        assert_eq!(
            (audit.edge_faults(), audit.degenerate_triangles),
            Default::default(),
            "seed {seed} at {pixel}"
        );
        assert!(mesh.vertices.iter().all(|vertex| vertex.normal.is_normalized()), "seed {seed}");
    }
}

fn joined(parts: impl IntoIterator<Item = Mesh>) -> Mesh {
    let mut whole = Mesh::default();
    parts.into_iter().for_each(|part| whole.append(&part));
    whole.weld();
    whole.select(whole.triangles.iter().copied())
}

/// Whether `p` is within `reach` of a mesh.
fn reaches(mesh: &Mesh) -> impl Fn(Vec3, f32) -> bool {
    let bvh = TriangleBvh::new(mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)));
    move |p, reach| {
        bvh.find(p - reach, p + reach, |index| {
            triangle::nearest(p, mesh.corners(mesh.triangles[index])).1 <= reach * reach
        })
        .is_some()
    }
}

#[test]
fn simplified_meshes_keep_their_bound_and_topology_and_do_not_cross() {
    for seed in SEEDS {
        let mut level = Level::random(seed, 16);
        level.mesh.closed = true;
        // Ground lies around this height, and flat ground on it.
        if seed % 4 == 0 && level.terrain.ground.is_some() {
            level.terrain.floor = 10.0 + (seed % 3) as f64 * 0.7;
        }
        let bake = |level: &Level| -> Vec<_> {
            level.chunks().into_iter().flat_map(|chunk| super::lods(level, chunk.rect)).collect()
        };
        let full = joined(bake(&level).into_iter().map(|lod| lod.solid().clone()));
        level.mesh.max_error = [0.1, 0.25, 1.0][seed as usize % 3] * level.terrain.lattice.cell;
        let lods = bake(&level);
        let bound = level.mesh.max_error as f32;
        assert!(lods.iter().all(|lod| lod.error <= level.mesh.max_error), "seed {seed}");
        let simple = joined(lods.into_iter().map(|lod| lod.solid().clone()));
        let euler = |mesh: &Mesh| 2 * mesh.vertices.len() as i64 - mesh.triangles.len() as i64;
        assert_eq!(euler(&simple), euler(&full), "seed {seed}");

        let near_simple = reaches(&simple);
        let near_full = reaches(&full);
        let floor = level.terrain.floor as f32;
        // A column is measured from its true height, which its vertex may be a margin from.
        let margin = |v: &Vertex| f32::from(v.open) * 0.02 * level.terrain.lattice.cell as f32;
        let is_bounded = |v: &Vertex| {
            let column = v.position.xz().as_dvec2() / level.terrain.lattice.spacing;
            !v.open || v.position.y == floor || column.abs_diff_eq(column.round(), 1e-4)
        };
        assert!(
            full.vertices
                .iter()
                .all(|v| !is_bounded(v) || near_simple(v.position, bound + margin(v))),
            "seed {seed}"
        );
        let is_built = |triangle: &&[u32; 3]| {
            triangle.iter().all(|&index| !simple.vertices[index as usize].open)
        };
        let mut rim = level.terrain.bounds.grown(-0.01);
        rim.min.y = rim.min.y.max(level.terrain.floor + 0.01);
        for [a, b, c] in
            simple.triangles.iter().filter(is_built).map(|&triangle| simple.corners(triangle))
        {
            let samples = [(a + b + c) / 3.0, a.midpoint(b), b.midpoint(c), c.midpoint(a)];
            assert!(
                samples.iter().all(|&p| !rim.contains(p.as_dvec3()) || near_full(p, 2.0 * bound)),
                "seed {seed}"
            );
        }
        let positions: Vec<[f64; 3]> =
            simple.vertices.iter().map(|v| v.position.as_dvec3().into()).collect();
        let crossings =
            isomesh::validate::self_intersections(&positions, simple.triangles.as_flattened(), 4.0);
        assert_eq!(crossings.map(|report| report.pairs).ok(), Some(Vec::new()), "seed {seed}");
    }
}

#[test]
fn any_detail_level_meets_any_other() {
    for seed in SEEDS.step_by(2) {
        let mut level = Level::random(seed, 9);
        level.mesh.closed = true;
        level.mesh.max_error = 0.1;
        level.mesh.lods = 3;
        let pick =
            |(n, chunk): (usize, Chunk)| super::lods(&level, chunk.rect)[n % 3].solid().clone();
        let mesh = joined(level.chunks().into_iter().enumerate().map(pick));
        let mut audit = Audit::of_mesh(&mesh, None);
        assert_eq!(
            (audit.edge_faults(), audit.degenerate_triangles),
            Default::default(),
            "seed {seed}"
        );
    }
}

#[test]
fn separate_snow_is_sound_and_within_the_bound_across_chunks_and_detail_levels() {
    let mut snowy = 0;
    for seed in 0..60 {
        let mut level = Level::random(seed, 11);
        level.snow.iter_mut().for_each(|snow| snow.is_separate = true);
        level.mesh.max_error = 0.1 * level.terrain.lattice.cell;
        level.mesh.lods = 2;
        level.mesh.closed = seed % 2 == 0;
        let mut audit = Audit::default();
        for (number, chunk) in level.chunks().into_iter().enumerate() {
            let lods = super::lods(&level, chunk.rect);
            assert!(lods[0].error <= level.mesh.max_error, "seed {seed}: {}", lods[0].error);
            let lod = &lods[number % 2];
            snowy += lod.joined(|role| role.is_snow).triangles.len();
            audit.holes.extend(level.patch(chunk.rect).solid.holes(chunk.rect));
            for (role, mesh) in lod.parts.iter().filter(|(_, mesh)| !mesh.triangles.is_empty()) {
                assert!(
                    mesh.vertices
                        .iter()
                        .all(|v| v.normal.is_normalized() && v.position.is_finite())
                );
                audit.join(Audit::of_mesh(mesh, role.sheet));
            }
        }
        let faults = audit.edge_faults();
        assert_eq!(
            [faults.cracks, faults.non_manifold, audit.degenerate_triangles],
            [0; 3],
            "seed {seed}"
        );
    }
    assert!(snowy > 10_000, "{snowy}");
}

#[test]
fn a_chunk_made_from_its_share_is_that_of_the_whole_level() {
    for seed in SEEDS {
        let mut level = Level::random(seed, 11);
        level.snow.iter_mut().for_each(|snow| snow.is_separate = seed % 3 == 0);
        level.mesh.closed = seed % 4 == 0;
        for chunk in level.chunks() {
            let input = super::ChunkInput::new(&level, chunk, super::TilePlace::alone(chunk.rect));
            let own = input.bake(None, |_| {}).unwrap().piece.lods;
            assert!(own[0].parts == super::lods(&level, chunk.rect)[0].parts, "seed {seed}");
        }
    }
}
