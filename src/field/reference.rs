//! The plain interpreter that every fast path is held to. It skips nothing.

use super::edit::AIR;
use super::ground::GroundPlane;
use super::{ColumnGrid, Edit, Patch, SnowyField, Solid, Terrain};
use glam::{DVec3, IVec2};
use isomesh::Sdf;

/// The field without snow at `p`, where the ground's distance is `start`.
pub fn value(edits: &[Edit], start: f64, p: DVec3) -> f64 {
    edits.iter().fold(start, |before, edit| {
        let smooth = match &edit.solid {
            Solid::Shape(shape, placement) => placement.distance(shape, p),
            Solid::Group(inner) => value(inner, AIR, p),
        };
        edit.combine(before, edit.roughened(smooth, p))
    })
}

/// The field without snow. X and Z count columns and Y is in metres, so that a square
/// [`ColumnGrid`] fits lattices whose cells are not square.
pub struct Base<'a> {
    terrain: &'a Terrain,
    planes: Vec<GroundPlane>,
}

impl<'a> Base<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let mut planes = Vec::new();
        if let Some(ground) = &terrain.ground {
            ground.planes(&terrain.lattice, terrain.lattice.rect, |plane| planes.push(plane));
        }
        Self { terrain, planes }
    }

    fn plane(&self, at: IVec2) -> Option<GroundPlane> {
        let rect = self.terrain.lattice.rect;
        self.planes.get(rect.index(rect.nearest(at))).copied()
    }

    #[cfg(test)]
    fn on_column(&self, at: IVec2, y: f64) -> f64 {
        self.sample([at.x.into(), y, at.y.into()])
    }

    /// The height that snow lies on in a column, by scanning down it and bisecting.
    #[cfg(test)]
    pub fn top(&self, at: IVec2) -> Option<f64> {
        let lattice = &self.terrain.lattice;
        if self.terrain.snow.as_ref().is_some_and(|snow| snow.tops == super::Tops::Heightmap) {
            let height = f64::from(self.plane(at).filter(GroundPlane::exists)?.height);
            return (self.on_column(at, height - 0.01 * lattice.cell) < 0.0).then_some(height);
        }
        let level = (lattice.bottom..=lattice.ceiling)
            .rev()
            .find(|&level| self.on_column(at, lattice.height(level)) < 0.0)?;
        let mut inside = lattice.height(level);
        let mut outside = lattice.height(level + 1);
        for _ in 0..40 {
            let middle = (inside + outside) / 2.0;
            *(if self.on_column(at, middle) < 0.0 { &mut inside } else { &mut outside }) = middle;
        }
        Some(outside)
    }
}

impl Sdf for Base<'_> {
    type Scalar = f64;

    fn sample(&self, [x, y, z]: [f64; 3]) -> f64 {
        let nearest = IVec2::new(x.round() as i32, z.round() as i32);
        let ground = self.plane(nearest).map_or(AIR, |plane| {
            let run = (glam::DVec2::new(x, z) - nearest.as_dvec2()) * self.terrain.lattice.spacing;
            plane.distance(y - plane.slope.as_dvec2().dot(run))
        });
        let spacing = self.terrain.lattice.spacing;
        value(&self.terrain.edits, ground, DVec3::new(x * spacing.x, y, z * spacing.y))
    }
}

/// The snowy field in lattice coordinates, where isomesh can extract it with cells of 1.
pub struct Field<'a> {
    snowy: SnowyField<Base<'a>>,
    cell: f64,
}

impl<'a> Field<'a> {
    /// Takes tops and depths from a patch of the whole level; [`Base::top`] checks those apart.
    pub fn new(terrain: &'a Terrain) -> anyhow::Result<Self> {
        const NO_SLAB: f32 = -1e30;
        let rect = terrain.lattice.rect;
        let patch = Patch::new(terrain, rect);
        let grid = |value: fn(&super::Column) -> f32| {
            let values = rect.columns().map(|at| value(patch.column(at))).collect();
            ColumnGrid::new(
                (rect.min.as_dvec2() - 0.5).to_array(),
                1.0,
                [rect.width(), rect.height()],
                values,
            )
        };
        let tops = grid(|column| if column.snow > 0.0 { column.top } else { NO_SLAB })?;
        let cell = terrain.lattice.cell;
        Ok(Self {
            snowy: SnowyField::new(Base::new(terrain), tops, grid(|column| column.snow)?, cell)?,
            cell,
        })
    }
}

impl Sdf for Field<'_> {
    type Scalar = f64;

    fn sample(&self, [x, y, z]: [f64; 3]) -> f64 {
        self.snowy.sample([x, y * self.cell, z])
    }
}
