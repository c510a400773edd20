use super::form::Form;
use crate::geometry::DistanceGrid;
use crate::math::Bounds;
use glam::{DVec3, Vec3};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Triangles taken as a solid. Clones share the triangles and their sampled distances.
#[derive(Clone, Debug)]
pub struct Model {
    triangles: Arc<[[Vec3; 3]]>,
    bounds: Bounds,
    /// By quarter octave of voxel size, so that copies of like scale share one.
    grids: Arc<Mutex<BTreeMap<i32, Arc<DistanceGrid>>>>,
    /// Set by `fit`.
    grid: Option<Arc<DistanceGrid>>,
}

impl Model {
    pub fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let bounds = Bounds::around(triangles.as_flattened().iter().map(|p| p.as_dvec3()));
        Self { triangles: triangles.into(), bounds, grids: Arc::default(), grid: None }
    }

    /// Samples the distance finely enough for cells of this size, in the model's own units.
    pub(in crate::field) fn fit(&mut self, cell: f64) {
        let longest = self.bounds.size().max_element();
        let voxel = cell.min(longest / 8.0).max(DistanceGrid::finest_voxel(&self.bounds));
        let step = (libm::log2(voxel / longest) * 4.0 + 1e-6).floor() as i32;
        let grids = || self.grids.lock().unwrap_or_else(PoisonError::into_inner);
        let known = grids().get(&step).cloned();
        let voxel = longest * libm::exp2(f64::from(step) / 4.0);
        let grid = known
            .unwrap_or_else(|| Arc::new(DistanceGrid::new(&self.triangles, &self.bounds, voxel)));
        grids().insert(step, grid.clone());
        self.grid = Some(grid);
    }
}

impl Form for Model {
    fn distance(&self, p: DVec3) -> f64 {
        self.grid.as_ref().map_or(f64::INFINITY, |grid| grid.distance(p))
    }

    fn support(&self, direction: DVec3) -> f64 {
        (self.bounds.min * direction).max(self.bounds.max * direction).element_sum()
    }

    fn thickness(&self) -> f64 {
        self.bounds.size().min_element()
    }

    fn lipschitz_bound(&self) -> f64 {
        DistanceGrid::LIPSCHITZ_BOUND
    }
}
