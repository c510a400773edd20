//! Meshes a volume in its own frame, as one closed surface without chunks.
//!
//! Its cells are far finer than most of it needs. So each block first loses the vertices of its flat faces,
//! which is quick, and only what is left is simplified as a whole.

use super::shade::Shader;
use crate::base::geometry::{Mesh, Vertex};
use crate::base::math::Bounds;
use crate::parts::mesh::{Decimation, Palette, Witness, borders, extract, part_normals};
use crate::spec::StructureForm;
use crate::terrain::field::{AIR, ColumnRect, GroundPlane, PrunedEdits};
use crate::terrain::level::Level;
use glam::DVec3;
use rayon::prelude::*;

/// The bound of LOD 0, and the most by which a flat face is uneven, in cells.
const ERROR: f64 = 0.1;
const FLAT: f64 = 0.004;
/// Colours are mottled as on a lattice with cells of this many metres.
const PATCH_CELL: f64 = 0.5;

/// Each LOD, with its error in metres. `own` is a level that holds just the volume, moved by
/// [`StructureForm::SHIFT`].
pub fn solid(own: &Level, lods: usize) -> Vec<(Mesh, f64)> {
    let cell = own.terrain.lattice.cell;
    let palette = Palette::new(own);
    let block = |rect: ColumnRect| {
        let full = extract(&own.patch(rect), rect, &palette, true, own.sharp_within(), |_| false);
        Decimation { only_flats: true, ..job(&full, FLAT * cell, cell) }.run().0
    };
    let blocks: Vec<Mesh> =
        own.chunks().par_iter().with_max_len(1).map(|chunk| block(chunk.rect)).collect();
    let mut whole = Mesh::default();
    blocks.iter().for_each(|block| whole.append(block));
    whole.weld();

    let mut made = Vec::new();
    let mut error = FLAT * cell;
    for lod in 0..lods {
        // Each is made from the one before, so their errors add up.
        let bound = ERROR * cell * f64::from(1 << (2 * lod));
        let (simplified, gap) = job(&whole, bound - error, cell).run_checked();
        whole = simplified;
        error += f64::from(gap);
        made.push((whole.clone(), error));
    }
    made.par_iter_mut().enumerate().for_each(|(lod, (mesh, _))| dress(own, mesh, lod));
    made
}

fn job(mesh: &Mesh, tolerance: f64, cell: f64) -> Decimation<'_> {
    Decimation {
        mesh,
        removable: mesh.vertices.iter().map(|&vertex| Some(Witness::new(vertex, false))).collect(),
        witnesses: Vec::new(),
        tolerance: tolerance as f32,
        cell: cell as f32,
        snow_edge: None,
        only_flats: false,
        is_seen: true,
    }
}

/// Gives a simplified mesh its borders, normals, coats and occlusion.
fn dress(own: &Level, mesh: &mut Mesh, lod: usize) {
    let cell = own.terrain.lattice.cell;
    let edits =
        |p: DVec3| PrunedEdits::new(&own.terrain.edits, &Bounds { min: p, max: p }.grown(cell));
    let palette = Palette::new(own).with_patches(PATCH_CELL);
    let shader = Shader::new(mesh);
    let material_at = |point: &Vertex| {
        let p = point.position.as_dvec3();
        edits(p).material(AIR, p, 0.05 * cell)
    };
    shader.refine(mesh, lod);
    borders::cut(mesh, &palette, borders::PRECISION * cell as f32, false, material_at);
    part_normals(mesh, cell as f32, |p| edits(p).sharp_normal(GroundPlane::NONE, p, cell));
    for vertex in &mut mesh.vertices {
        *vertex = palette.coated(*vertex, vertex.material);
    }
    shader.shade(mesh);
    mesh.vertices
        .iter_mut()
        .for_each(|vertex| vertex.position -= (StructureForm::SHIFT * cell).as_vec3());
}
