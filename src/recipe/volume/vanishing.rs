//! Warns of what the lattice is too coarse to hold.

use crate::terrain::field::{Edit, Operation, Shape, Solid};
use glam::DVec3;
use std::collections::BTreeSet;

/// More thin edits than this are only counted.
const NAMED_THIN_EDITS: usize = 5;

/// Each written edit that shapes the solid, by its key and name, with its least width in metres.
pub struct Thicknesses(pub(super) Vec<(String, f64)>);

impl Thicknesses {
    pub fn least(&self) -> f64 {
        self.0.iter().map(|&(_, thickness)| thickness).fold(f64::INFINITY, f64::min)
    }

    /// `key` is the one that sets the cell size. A feature under two cells thick may break up or vanish.
    pub fn warnings(&self, cell: f64, key: &str) -> Vec<String> {
        let mut thin: Vec<_> =
            self.0.iter().filter(|(_, thickness)| *thickness < 2.0 * cell * (1.0 - 1e-9)).collect();
        thin.sort_by(|a, b| a.1.total_cmp(&b.1));
        let warning = |(edit, thickness): &&(String, f64)| {
            let cell = cell as f32;
            let thickness = *thickness as f32;
            format!(
                "{edit} is {thickness} m thick, under two cells of {cell} m, and may break up or vanish; a {key} of {} would hold it",
                thickness / 2.0
            )
        };
        let more = thin.len().checked_sub(NAMED_THIN_EDITS).filter(|&more| more > 0);
        let more = more.map(|more| format!("{more} more edits are under two cells thick"));
        thin.iter().take(NAMED_THIN_EDITS).map(warning).chain(more).collect()
    }
}

/// Names the parts of models that enclose no solid once they are sampled.
pub fn lost_parts(edits: &[Edit], origin: DVec3) -> Vec<String> {
    let mut pending: Vec<&Edit> = edits.iter().rev().collect();
    let mut seen = BTreeSet::new();
    let mut warnings = Vec::new();
    while let Some(edit) = pending.pop() {
        match &edit.solid {
            _ if edit.operation == Operation::Paint => {}
            Solid::Group(inner) => pending.extend(inner.iter().rev()),
            Solid::Shape(Shape::Model(model), placement) if seen.insert(model.sampling()) => {
                warnings.extend(model.lost_parts().iter().map(|part| {
                    let DVec3 { x, y, z } = placement.apply(part.bounds.center()) + origin;
                    format!(
                        "{:.3} m² of {} vanishes, around ({x:.2}, {y:.2}, {z:.2}), because it is thinner than a cell or encloses nothing; give it a thickness, or lower mesh.cell_size",
                        part.area * placement.scale * placement.scale, part.name
                    )
                }));
            }
            Solid::Shape(..) => {}
        }
    }
    let more = warnings.drain(NAMED_THIN_EDITS.min(warnings.len())..).count();
    warnings.extend((more > 0).then(|| format!("{more} more parts of models vanish")));
    warnings
}
