//! Makes the meshes of structures, and finds what they and the terrain hide from one another.

mod footing;
mod shade;
mod shelter;
mod solid;
mod surroundings;

pub use footing::{face_roads, settle};
pub use surroundings::surroundings_reach;

use crate::base::geometry::model::Model;
use crate::base::geometry::{Coat, Dressing, MaterialId, Mesh, Vertex};
use crate::base::memo::{Keyed, Memo};
use crate::spec::{StructureForm, StructureSpec};
use crate::terrain::field::{ColumnRect, Lattice};
use crate::terrain::level::{Level, Structure, StructureBody};
use crate::terrain::snow::cap::{self, CapKeys, CapSettings, Faces, Sorted};
use crate::terrain::snow::fallen_at;
use crate::terrain::surface::occlusion;
use anyhow::Result;
use glam::{DVec3, Mat4, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;
use std::sync::Arc;
use surroundings::Surroundings;

/// The level's snow is put on a structure up to this share of its longest side, and down to this one.
const SNOW_SHARES: [f64; 2] = [0.002, 0.25];

/// Keeps the structures that may shelter some columns or belong to them, and those that may shelter these.
pub fn keep_near(structures: &mut Vec<StructureSpec>, lattice: &Lattice, window: ColumnRect) {
    let reaches = |structure: &&StructureSpec| {
        // Its snow may be as deep as it is wide.
        let columns = ((2.0 * structure.radius + structure.reach()) / lattice.cell).min(1e6) as i32
            + occlusion::REACH
            + 2;
        window.grown(columns).contains(lattice.column_near(structure.position))
    };
    let wanted: Vec<_> =
        structures.iter().filter(reaches).map(|own| (own.position, own.reach())).collect();
    structures.retain(|own| {
        wanted.iter().any(|&other| are_near((own.position, own.reach()), other, lattice))
    });
}

/// Each is a structure's position and radius.
fn are_near(a: (DVec3, f64), b: (DVec3, f64), lattice: &Lattice) -> bool {
    (a.0 - b.0).xz().abs().max_element() <= a.1 + b.1 + surroundings_reach(lattice)
}

/// Each structure as one mesh at LOD 0, in its own frame, and what it is drawn as.
pub fn mesh(
    structures: &[StructureSpec],
    level: &Level,
    memo: &(impl Memo + Sync),
) -> Result<Vec<(Mesh, StructureBody)>> {
    let bodies: Vec<_> = structures.par_iter().map(|spec| body(&spec.form, level, memo)).collect();
    match structures.iter().zip(&bodies).find(|(_, (bare, _))| bare.triangles.is_empty()) {
Some((spec, _)) => Err(spec.key.error("has no surface: its solid is thinner than a cell, or all carved away; lower its `cell_size`")),
None => Ok(bodies),
}
}

/// Puts the structures in their places, and has them and the level's ground shelter one another.
pub fn raise(
    structures: &[StructureSpec],
    bodies: Vec<(Mesh, StructureBody)>,
    level: &mut Level,
    memo: &(impl Memo + Sync),
    warnings: &mut Vec<String>,
) -> Result<()> {
    let standing = structures
        .par_iter()
        .zip(bodies)
        .map(|(spec, (bare, body))| (stand(spec, bare, &body), body));
    let (bare, bodies): (Vec<_>, Vec<_>) = standing.unzip();
    let finish = |(number, body): (usize, StructureBody)| {
        let spec = &structures[number];
        let is_near = |other: &StructureSpec| {
            are_near(
                (spec.position, spec.radius),
                (other.position, other.radius),
                &level.terrain.lattice,
            )
        };
        let others =
            (0..bare.len()).filter(|&other| other != number && is_near(&structures[other]));
        let others: Vec<_> = others.map(|other| &bare[other]).collect();
        let around = Surroundings::of(&bare[number], &others, level, memo);
        let mut warnings = Vec::new();
        let mesh = bare[number].bare.clone();
        let settings = snow_settings(spec, &mesh, level, &mut warnings);
        let snow = settings.map_or_else(Mesh::default, |settings| {
            let settings = CapSettings { icicles: None, ..settings };
            let faces =
                Faces { cover: around.cover.to_vec(), ..faces(spec, &mesh, level, &settings) };
            (*memo.run("structure's snow", (&mesh, &faces, settings), snow_on)).clone()
        });
        let icicles = settings
            .map(|settings| icicles_on(spec, [&mesh, &snow], &settings, level))
            .unwrap_or_default();
        let mut structure = shaded(spec, body, [mesh, snow], &around);
        structure.icicles = icicles;
        let structure = Keyed::from(structure);
        Ok((shelter::shelter(&structure, &level.terrain, memo), structure, warnings))
    };
    for raised in bodies.into_par_iter().enumerate().map(finish).collect::<Vec<Result<_>>>() {
        let (shelter, structure, own) = raised?;
        level.terrain.shelters.extend(shelter);
        level.structures.push(structure);
        warnings.extend(own);
    }
    Ok(())
}

/// A structure in its place, without snow or detail levels.
fn stand(spec: &StructureSpec, bare: Mesh, body: &StructureBody) -> Keyed<Structure> {
    let outline = StructureBody::Meshed { lods: Vec::new(), is_solid: body.is_solid() };
    Structure::new(
        String::new(),
        spec.rotation,
        spec.position.as_vec3(),
        outline,
        [bare, Mesh::default()],
    )
    .into()
}

/// A structure of a body, its bare mesh and its snow, darkened by what is around it.
fn shaded(
    spec: &StructureSpec,
    mut body: StructureBody,
    mut meshes: [Mesh; 2],
    around: &Surroundings,
) -> Structure {
    let darken = |mesh: &mut Mesh| {
        mesh.vertices.iter_mut().for_each(|vertex| vertex.light *= around.light_at(vertex.position))
    };
    if around.casts_shade() {
        meshes.iter_mut().for_each(darken);
        match &mut body {
            StructureBody::Meshed { lods, .. } => {
                lods.iter_mut().for_each(|(mesh, _)| darken(mesh))
            }
            StructureBody::Authored(prop) => {
                Arc::make_mut(prop).model.darken(|point| around.light_at(point))
            }
        }
    }
    Structure::new(spec.name.clone(), spec.rotation, spec.position.as_vec3(), body, meshes)
}

/// What a structure is drawn as, and that as one mesh at LOD 0.
fn body(form: &StructureForm, level: &Level, memo: &impl Memo) -> (Mesh, StructureBody) {
    let count = level.mesh.lods;
    let (lods, is_solid) = match form {
        StructureForm::Authored(prop) => {
            return (flattened(&prop.model), StructureBody::Authored(prop.clone()));
        }
        StructureForm::Volume(own) => {
            let own = Level { materials: level.materials.clone(), ..(**own).clone() }.unpainted();
            (
                memo.run("structure", (own, count), |(own, count)| solid::solid(&own, count))
                    .to_vec(),
                true,
            )
        }
        StructureForm::Repainted(mesh, id) => {
            let mesh = memo.run("repainted", (mesh, *id), repainted);
            (vec![((*mesh).clone(), 0.0); count], false)
        }
    };
    (lods[0].0.clone(), StructureBody::Meshed { lods, is_solid })
}

fn snow_settings(
    spec: &StructureSpec,
    bare: &Mesh,
    level: &Level,
    warnings: &mut Vec<String>,
) -> Option<CapSettings> {
    let bounds = bare.bounds();
    let middle = spec.position + (spec.rotation * bounds.center().as_vec3()).as_dvec3();
    let [least, most] = SNOW_SHARES.map(|share| share * bounds.size().max_element());
    // Its roofs are taken for open level ground.
    let fallen = level.snow.as_ref().map(|snow| {
        let melted = snow.weather.melt.map_or(0.0, |melt| melt.amount);
        f64::from(fallen_at(snow, middle.xz(), middle.y as f32) - melted)
    });
    let depth = fallen.filter(|&depth| depth > least).map(|depth| depth.min(most));
    let keys = spec.snow.as_ref().map_or(depth.map(|_| CapKeys::default()), CapKeys::of)?;
    let keys = depth.into_iter().fold(keys, CapKeys::or_depth);
    let settings = keys.lower_for(
        &spec.snow_key,
        bare,
        &bare.faces().collect::<Vec<_>>(),
        level.seed,
        warnings,
    );
    // Snow falls in the level's frame. A turn about Y must change nothing, not even by rounding.
    let sky = spec.rotation.inverse() * settings.sky;
    Some(CapSettings {
        icicles: match keys.has_icicles() {
            Some(_) => settings.icicles,
            None => level.snow.as_ref().and_then(|snow| snow.icicles),
        },
        sky: if sky.abs_diff_eq(Vec3::Y, 1e-5) { Vec3::Y } else { sky },
        ..settings
    })
}

/// What holds its snow, as one part. `mesh` is all of it.
fn faces(spec: &StructureSpec, mesh: &Mesh, level: &Level, settings: &CapSettings) -> Faces {
    let StructureForm::Authored(prop) = &spec.form else {
        return Faces::of_mesh(mesh, &level.materials, &spec.bare, settings);
    };
    let faces = Sorted::new(&prop.model, &prop.model.rest_primitives(), &spec.bare, settings).faces;
    Faces { parts: vec![faces.parts.concat()], ..faces }
}

/// A model at rest, with the colours of its materials in its vertices.
fn flattened(model: &Model) -> Mesh {
    let posed = model.pose(None);
    let mut mesh = posed.mesh.clone();
    for (corners, material) in posed.mesh.triangles.iter().zip(&posed.materials) {
        for index in corners.map(|index| index as usize) {
            let (uv, alpha) = posed.texturing[index];
            mesh.vertices[index].color =
                material.at(uv, Vec4::from((posed.mesh.vertices[index].color, alpha))).0;
        }
    }
    mesh
}

/// A mesh in one of the level's materials, with its occlusion.
fn repainted((mesh, material): (&Mesh, MaterialId)) -> Mesh {
    let mut mesh = mesh.clone();
    mesh.vertices
        .iter_mut()
        .for_each(|vertex| *vertex = vertex.coated(material, Coat::of(material, 0.0)));
    shade::Shader::new(&mesh).shade(&mut mesh);
    mesh
}

fn snow_on((bare, faces, settings): (&Mesh, &Faces, CapSettings)) -> Mesh {
    let mut snow = cap::caps(faces, &settings).remove(0);
    for vertex in &mut snow.vertices {
        let coated = vertex.coated(MaterialId::SNOW, Coat::of(MaterialId::SNOW, 0.0));
        *vertex = Vertex { snow: settings.depth, ..coated };
    }
    shade::Shader::new(bare).shade_snow(&mut snow);
    snow
}

/// They hang in the level's frame, clear of its ground and the snow on that.
fn icicles_on(
    spec: &StructureSpec,
    meshes: [&Mesh; 2],
    settings: &CapSettings,
    level: &Level,
) -> Mesh {
    let Some(material) = level.material_of(Dressing::Icicle).filter(|_| settings.icicles.is_some())
    else {
        return Mesh::default();
    };
    let upright = Mat4::from_quat(spec.rotation);
    let [bare, snow] = meshes.map(|mesh| mesh.clone().moved(upright));
    let floor = |p: Vec3| {
        let place = spec.position.xz() + p.xz().as_dvec2();
        let ground = level
            .terrain
            .ground
            .as_ref()
            .map_or(f32::NEG_INFINITY, |ground| ground.height_at(place));
        ground + 2.0 * settings.depth - spec.position.y as f32
    };
    let faces = Faces { parts: vec![bare.faces().collect()], ..Faces::default() };
    let mut mesh =
        cap::icicles(&faces, &[snow], settings, &floor).remove(0).moved(upright.transpose());
    mesh.vertices
        .iter_mut()
        .for_each(|vertex| *vertex = vertex.coated(material, Coat::of(material, 0.0)));
    mesh
}
