//! One body of water in one chunk.

use crate::base::geometry::{Dressing, MaterialId, Mesh, Vertex};
use crate::base::math::{heading, ramp};
use crate::terrain::field::{ColumnRect, Earthwork, Grid, Ground, Lattice, Water, WaterColumn};
use crate::terrain::level::Level;
use crate::terrain::patterns::films;
use crate::terrain::snow::fallen_at;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

/// The azimuth that drifts lie along where there is no wind.
const CALM: f64 = 240.0;

pub struct WaterSite<'a> {
    pub level: &'a Level,
    pub ground: &'a Ground,
    /// Those of the chunk, and two more around it.
    pub columns: &'a Grid<WaterColumn>,
    pub rect: ColumnRect,
    /// Which of the ground's waters it is.
    pub number: u16,
}

impl WaterSite<'_> {
    pub fn water(&self) -> &Water {
        &self.ground.waters[usize::from(self.number)]
    }

    pub fn lattice(&self) -> &Lattice {
        &self.level.terrain.lattice
    }

    /// Whether its sheet covers the cell whose north-west corner this is. A cell between two waters is the later one's.
    pub fn covers(&self, cell: IVec2) -> bool {
        let corners = ColumnRect { min: cell, max: cell + 1 };
        if corners.clipped(self.columns.rect) != corners {
            return false;
        }
        let all = || corners.columns().map(|at| self.columns[at]);
        // It runs on under a road.
        let is_dammed = || {
            all().all(|own| !own.surface.is_nan())
                && corners.columns().any(|at| {
                    self.ground.earthwork_at(self.lattice().place(at)) > Earthwork::Channel
                })
        };
        let wet = all().filter(|own| own.is_wet).map(|own| own.water).max();
        wet.or_else(|| all().map(|own| own.water).max().filter(|_| is_dammed()))
            == Some(self.number)
    }

    /// The metres of snow that fall at a point.
    pub fn fallen(&self, p: Vec3) -> f32 {
        self.level.snow.as_ref().map_or(0.0, |snow| fallen_at(snow, p.xz().as_dvec2(), p.y))
    }

    /// From 0 where no snow falls, to 1. A level that has none can still ask for some on its ice.
    pub fn winter(&self, p: Vec3) -> f32 {
        self.level.snow.as_ref().map_or(1.0, |snow| ramp(0.0, snow.opaque_depth(), self.fallen(p)))
    }

    /// A vertex in a material's own colour.
    pub fn vertex(&self, position: Vec3, normal: Vec3, material: MaterialId) -> Vertex {
        Vertex {
            material,
            color: material.of(&self.level.materials).color,
            ..Vertex::plain(position, normal)
        }
    }

    /// Lays the pictures of its vertices' materials on a mesh from above, with U along the wind.
    pub fn unwrap(&self, mesh: &mut Mesh) {
        let wind = self.level.snow.as_ref().and_then(|snow| snow.weather.wind);
        let along = heading(wind.map_or(CALM, |wind| wind.from));
        let uv = |vertex: &Vertex| -> Vec2 {
            let material = vertex.material.of(&self.level.materials);
            let size = match (material.dressing, &material.tiling) {
                (Some(film @ Dressing::Drift), _) => films::size(film).as_dvec2(),
                (_, tiling) => DVec2::splat(tiling.as_ref().map_or(1.0, |own| own.size)),
            };
            let place = vertex.position.xz().as_dvec2();
            (DVec2::new(along.dot(place), along.perp_dot(place)) / size).as_vec2()
        };
        mesh.uvs = mesh.vertices.iter().map(uv).collect();
    }
}
