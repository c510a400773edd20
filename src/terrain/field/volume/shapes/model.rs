use super::form::Form;
use crate::base::geometry::{DistanceGrid, triangle};
use crate::base::math::Bounds;
use crate::base::memo::Keyed;
use glam::{DVec3, Vec3};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Less than this many square voxels are lost unseen.
const LEAST_LOST: f64 = 16.0;

/// A part that sampling loses. Its area and bounds are in the model's own units.
pub struct LostPart<'a> {
    pub name: &'a str,
    pub area: f64,
    /// Holds the faces that are lost.
    pub bounds: Bounds,
}

/// Triangles taken as a solid. Clones share the triangles and their sampled distances.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Model {
    triangles: Keyed<Vec<[Vec3; 3]>>,
    /// What warnings call each run of the triangles, and its length.
    parts: Keyed<Vec<(String, usize)>>,
    bounds: Bounds,
    /// The size of its voxels, in quarter octaves of its longest side. Set by `fit`.
    step: i32,
    /// The distances of the triangles at that step.
    #[serde(skip)]
    grid: Option<Arc<DistanceGrid>>,
    /// The grid of each step so far, so that copies of like scale share one.
    #[serde(skip)]
    grids: Arc<Mutex<BTreeMap<i32, Arc<DistanceGrid>>>>,
}

impl Model {
    pub fn new(parts: Vec<(String, Vec<[Vec3; 3]>)>) -> Self {
        let triangles: Vec<[Vec3; 3]> =
            parts.iter().flat_map(|(_, triangles)| triangles).copied().collect();
        let parts: Vec<_> = parts.into_iter().map(|(name, own)| (name, own.len())).collect();
        let bounds = Bounds::around(triangles.as_flattened().iter().map(|p| p.as_dvec3()));
        let (triangles, parts) = (triangles.into(), parts.into());
        Self { triangles, parts, bounds, step: 0, grid: None, grids: Arc::default() }
    }

    /// Samples the distance finely enough for cells of this size, in the model's own units.
    pub(in crate::terrain::field) fn fit(&mut self, cell: f64) {
        let longest = self.bounds.size().max_element();
        let voxel = cell.min(longest / 8.0).max(DistanceGrid::finest_voxel(&self.bounds));
        let step = (libm::log2(voxel / longest) * 4.0 + 1e-6).floor() as i32;
        let known = self.grids.lock().get(&step).cloned();
        let voxel = longest * libm::exp2(f64::from(step) / 4.0);
        let grid = known
            .unwrap_or_else(|| Arc::new(DistanceGrid::new(&self.triangles, &self.bounds, voxel)));
        self.grids.lock().insert(step, grid.clone());
        self.grid = Some(grid);
        self.step = step;
    }

    /// Identifies its grid, which is the same for models that were sampled alike.
    pub fn sampling(&self) -> Option<*const DistanceGrid> {
        self.grid.as_ref().map(Arc::as_ptr)
    }

    /// The parts that have faces with no sampled solid beside them, over an area that would show.
    pub fn lost_parts(&self) -> Vec<LostPart<'_>> {
        let Some(grid) = &self.grid else { return Vec::new() };
        let mut triangles = self.triangles.iter();
        let lost = self.parts.iter().map(|(name, count)| {
            let mut part = LostPart { name, area: 0.0, bounds: Bounds::EMPTY };
            for &corners in triangles.by_ref().take(*count) {
                let (normal, length) = triangle::cross(corners).as_dvec3().normalize_and_length();
                let has_solid = |p: DVec3| {
                    [-0.5, 0.5, -1.5, 1.5]
                        .iter()
                        .any(|voxels| grid.distance(p + normal * (voxels * grid.voxel)) < 0.0)
                };
                let count = (length / (8.0 * grid.voxel * grid.voxel)).ceil() as u32;
                for p in triangle::spread(corners, count)
                    .map(|p| p.as_dvec3())
                    .filter(|&p| !has_solid(p))
                {
                    part.area += length / 2.0 / f64::from(count);
                    part.bounds = part.bounds.union(&Bounds { min: p, max: p });
                }
            }
            part
        });
        lost.filter(|part| part.area > LEAST_LOST * grid.voxel * grid.voxel).collect()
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
