//! Meshes a chunk: for engines, for collision, for pictures and for scatter.

use super::collision;
use super::lod::Lod;
use super::mesh::cliffs::carve;
use super::mesh::closing::{clip, close::close};
use super::mesh::{MeshSource, OpenCells, Purpose, Simplifier, extract};
use super::roles::{self, Role, Simplified, is_close, snow};
use crate::base::geometry::Mesh;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
use crate::terrain::surface::Patch;
use glam::Vec3;

/// The error of a mesh for pictures, as a share of their pixels.
const PIXEL_ERROR: f64 = 0.3;

pub struct Mesher<'a> {
    source: MeshSource<'a>,
    /// Where walls close the solid, if they do.
    rim: Option<ColumnRect>,
}

impl<'a> Mesher<'a> {
    /// `patch` holds the [`Level::mesh_reach`] of `rect`. If the snow is separate, it is the summer one.
    pub fn new(level: &'a Level, patch: &'a Patch<'a>, rect: ColumnRect) -> Self {
        let rim = level.mesh.closed.then_some(level.terrain.lattice.rect);
        Self { source: MeshSource::new(level, patch, rect), rim }
    }

    /// The parts at each detail level, and the collision mesh if the level has one.
    pub fn lods_and_collider(&self) -> (Vec<Lod>, Option<Mesh>) {
        let settings = &self.source.level.mesh;
        let purpose = |lod: usize| if lod == 0 { Purpose::Display } else { Purpose::Distant };
        let wanted: Vec<_> =
            (0..settings.lods).map(|lod| (settings.bound(lod), purpose(lod))).collect();
        let surfaces = self.simplified(settings.max_error, &wanted);
        let collider = settings.collision.map(|bound| self.collider(bound, &surfaces[0].0));
        let lods = surfaces
            .into_iter()
            .zip(wanted)
            .map(|(own, wanted)| self.lod(own, settings.max_error, wanted));
        (lods.collect(), collider)
    }

    /// The parts within one bound, with the border that the bound `border` allows.
    pub fn one_lod(&self, border: f64, bound: f64, purpose: Purpose) -> Lod {
        self.lod(self.simplified(border, &[(bound, purpose)]).remove(0), border, (bound, purpose))
    }

    /// A mesh and its error for each wanted bound, all with the same border.
    fn simplified(&self, border: f64, wanted: &[(f64, Purpose)]) -> Vec<(Mesh, f64)> {
        let is_closed = self.rim.is_some();
        let purpose = wanted[0].1;
        if border == 0.0 {
            return vec![(self.source.extract(is_closed, purpose, |_| false), 0.0); wanted.len()];
        }
        Simplifier::with(&self.source, (border, purpose), is_closed, |simplifier| {
            wanted.iter().map(|&(bound, purpose)| simplifier.mesh(bound, purpose)).collect()
        })
    }

    fn lod(
        &self,
        (mut mesh, error): (Mesh, f64),
        border: f64,
        (bound, purpose): (f64, Purpose),
    ) -> Lod {
        let source = &self.source;
        let bound = bound + source.leeway();
        if source.level.terrain.cliffs().is_some() {
            source.cut_borders(&mut mesh, bound);
            mesh = carve(source, mesh, border, bound);
        }
        let is_close = purpose != Purpose::Distant && is_close(source.patch.lattice(), bound);
        let parts = roles::make(Simplified {
            source,
            mesh,
            bound,
            is_close,
            parts: Vec::new(),
            rim: self.rim,
        });
        Lod { parts, error }
    }

    /// Nothing collides in the backdrop.
    fn collider(&self, bound: f64, drawn: &Mesh) -> Mesh {
        let MeshSource { level, rect, .. } = self.source;
        if self.source.leeway() > 0.0 {
            return Mesh::default();
        }
        let mesh = match level
            .snow
            .as_ref()
            .filter(|snow| !snow.is_separate && level.mesh.firm_snow < 1.0)
        {
            // Merged snow is one surface with the ground, which is meshed again under less of it.
            Some(snow) => {
                let trodden = snow.thinned(level.mesh.firm_snow, level.materials.len());
                let patch = Patch::new(&level.terrain, Some(&trodden), level.mesh_reach(rect));
                Mesher::new(level, &patch, rect).surface_to_stand_on(bound, drawn)
            }
            None => self.surface_to_stand_on(bound, drawn),
        };
        let mesh = if level.mesh.collides_by_material {
            collision::labelled(&self.source, mesh)
        } else {
            mesh
        };
        close(mesh, level, rect, self.rim)
    }

    /// Under separate snow it keeps its bound from the snow that is `drawn` too, unless it is the finer of
    /// the two. It has what is left of the bound after that mesh's error, or else that mesh's own triangles.
    fn surface_to_stand_on(&self, bound: f64, drawn: &Mesh) -> Mesh {
        let MeshSource { level, blanket, .. } = self.source;
        let own = |bound| self.simplified(bound, &[(bound, Purpose::Collision)]).remove(0).0;
        let mesh = match bound - level.mesh.max_error {
            spare if blanket.is_none() || spare < 0.0 => own(bound),
            spare if spare > level.mesh.max_error => own(spare),
            _ => drawn.clone(),
        };
        let finest = bound.min(level.mesh.max_error);
        let mesh = carve(&self.source, mesh, finest, finest);
        let mut mesh = snow::on_top(&self.source, mesh, self.rim.is_some());
        if blanket.is_some() {
            collision::tread(&mut mesh, level);
        }
        mesh
    }
}

/// A chunk's parts at each detail level, without the occlusion of open ground.
#[cfg(any(test, feature = "bench"))]
pub fn lods(level: &Level, rect: ColumnRect) -> Vec<Lod> {
    let patch = level.patch(level.mesh_reach(rect)).into_summer();
    let (lods, _) = Mesher::new(level, &patch, rect).lods_and_collider();
    lods.into_iter().map(|lod| lod.painted(level)).collect()
}

/// The bound of a mesh for pictures whose pixels are this many metres wide.
pub fn picture_bound(pixel: f64) -> f64 {
    pixel * PIXEL_ERROR
}

/// Meshes a chunk for a picture alone, as part of one closed solid.
pub fn picture_parts(level: &Level, rect: ColumnRect, border: f64, bound: f64) -> Lod {
    let patch = level.patch(level.snow_reach(rect)).into_summer();
    let mesher = Mesher { rim: Some(level.baked_rect()), ..Mesher::new(level, &patch, rect) };
    mesher.one_lod(border, bound, Purpose::Picture).painted(level)
}

/// Makes the same of parts that were meshed for engines. Unless those are closed already, the ground must
/// have no holes, which would lack walls.
pub fn picture_solid(level: &Level, rect: ColumnRect, mut lod: Lod) -> Lod {
    let rim = level.baked_rect();
    for (role, part) in lod.parts.iter_mut().filter(|_| !level.mesh.closed) {
        let mut mesh = std::mem::take(part);
        if *role == Role::SNOW {
            let bare: Vec<_> =
                mesh.vertices.iter().map(|at| at.position - Vec3::Y * at.snow).collect();
            snow::wall_in(&mut mesh, &bare, &level.terrain.lattice, rim);
        }
        *part = match role.sheet {
            None => close(mesh, level, rect, Some(rim)),
            Some(_) if !mesh.uvs.is_empty() => mesh,
            Some(_) => clip::above(mesh, clip::Floor::of(&level.terrain)),
        };
    }
    lod.painted(level)
}

/// The full-detail triangles that are on top over `rect`, less most of those of open ground.
pub fn edited_surface(level: &Level, patch: &Patch, rect: ColumnRect) -> Mesh {
    let summer = patch.summer();
    let source = MeshSource::new(level, summer.as_ref().unwrap_or(patch), rect);
    let open = OpenCells::new(source.patch, rect, &level.materials, 0.0, None);
    // Scatter is the same in any region, so the rim of one does not hold creases back.
    let sharp_within = level.mesh.sharp.then_some(level.terrain.lattice.rect);
    let mut mesh = extract(source.patch, rect, &source.palette, false, sharp_within, |cell| {
        open.contains(cell)
    });
    source.lay_snow(&mut mesh);
    snow::on_top(&source, mesh, false)
}
