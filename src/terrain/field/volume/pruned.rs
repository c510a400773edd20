//! The fast evaluator: the edits that matter inside one box.
//!
//! Far edits are dropped by their bounds and by interval arithmetic, after Keeter, "Massively
//! Parallel Rendering of Complex Closed-Form Implicit Surfaces" (2020). Inside the box, values
//! equal the reference's bit for bit.

use super::edit::{AIR, influence_of};
use crate::base::geometry::MaterialId;
use crate::base::math::Bounds;
use crate::terrain::field::{Edit, GroundPlane, Operation, Placement, Shape, Solid, upward};
use glam::{DVec3, Vec3};

/// The step over which a sharp normal is taken, in cells: well inside the margin that vertices keep.
const SHARP_STEP: f64 = 0.002;
const TETRAHEDRON: [DVec3; 4] = [
    DVec3::new(1.0, 1.0, 1.0),
    DVec3::new(1.0, -1.0, -1.0),
    DVec3::new(-1.0, 1.0, -1.0),
    DVec3::new(-1.0, -1.0, 1.0),
];

/// An edit, followed by the `inner` steps that are left of its group.
#[derive(Clone, Copy)]
struct Step<'a> {
    edit: &'a Edit,
    inner: usize,
}

#[derive(Clone, Default)]
pub struct PrunedEdits<'a> {
    steps: Vec<Step<'a>>,
}

/// The least and greatest value inside a box.
pub type Interval = (f64, f64);

/// Each outermost step, with the steps of its group.
#[inline]
fn outermost<'s, 'a>(
    mut steps: &'s [Step<'a>],
) -> impl Iterator<Item = (&'a Edit, &'s [Step<'a>])> {
    std::iter::from_fn(move || {
        let (step, rest) = steps.split_first()?;
        let (inner, after) = rest.split_at(step.inner);
        steps = after;
        Some((step.edit, inner))
    })
}

/// An intersection clears whatever lies beyond it, so it matters everywhere.
#[inline]
fn matters(edit: &Edit, region: &Bounds) -> bool {
    edit.influence.overlaps(region) || edit.operation == Operation::Intersect
}

/// Copies of the edits that may reach into a box, which give the same field there.
pub fn edits_within(edits: &[Edit], region: &Bounds) -> Vec<Edit> {
    let copy = |edit: &Edit| match &edit.solid {
        Solid::Shape(..) => edit.clone(),
        Solid::Group(inner) => {
            let inner = edits_within(inner, region);
            Edit {
                influence: influence_of(&inner),
                solid: Solid::Group(inner),
                name: None,
                ..*edit
            }
        }
    };
    edits.iter().filter(|edit| matters(edit, region)).map(copy).collect()
}

/// The range of a shape's smooth distance inside a box.
#[inline]
fn distances(shape: &Shape, placement: &Placement, region: &Bounds) -> Interval {
    let middle = placement.distance(shape, region.center());
    // The slack covers rounding in the distance functions.
    let spread = region.size().length() * 0.500_001 * shape.form().lipschitz_bound();
    (middle - spread, middle + spread)
}

/// Whether a shape is out of reach of a box that its bounds overlap. Those of a long, slanting one
/// hold mostly air.
fn passes_by(edit: &Edit, region: &Bounds) -> bool {
    let Solid::Shape(shape, placement) = &edit.solid else { return false };
    let (near, _) = distances(shape, placement, &edit.influence.intersection(region));
    near - edit.displacement() >= edit.reach && edit.operation != Operation::Intersect
}

impl<'a> PrunedEdits<'a> {
    pub fn new(edits: &'a [Edit], region: &Bounds) -> Self {
        let mut pruned = Self::default();
        pruned.extend(edits, region);
        pruned
    }

    fn extend(&mut self, edits: &'a [Edit], region: &Bounds) {
        for edit in edits.iter().filter(|edit| matters(edit, region)) {
            let start = self.steps.len();
            self.steps.push(Step { edit, inner: 0 });
            if let Solid::Group(inner) = &edit.solid {
                self.extend(inner, region);
                self.steps[start].inner = self.steps.len() - start - 1;
            }
        }
    }

    /// The edits that may reach into a box.
    pub fn overlapping(&self, region: &Bounds) -> Self {
        self.filtered(&|edit| matters(edit, region) && !passes_by(edit, region))
    }

    /// The edits that are `wanted`, in groups too.
    fn filtered(&self, wanted: &impl Fn(&Edit) -> bool) -> Self {
        fn keep<'a>(steps: &[Step<'a>], wanted: &impl Fn(&Edit) -> bool, kept: &mut Vec<Step<'a>>) {
            for (edit, inner) in outermost(steps).filter(|(edit, _)| wanted(edit)) {
                let start = kept.len();
                kept.push(Step { edit, inner: 0 });
                keep(inner, wanted, kept);
                kept[start].inner = kept.len() - start - 1;
                let is_air = matches!(edit.solid, Solid::Group(_)) && kept[start].inner == 0;
                if is_air && edit.operation != Operation::Intersect {
                    kept.pop();
                }
            }
        }
        let mut steps = Vec::new();
        keep(&self.steps, wanted, &mut steps);
        Self { steps }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether a model may shape the field at `p`.
    fn has_model_at(&self, p: DVec3) -> bool {
        let is_model = |edit: &Edit| matches!(edit.solid, Solid::Shape(Shape::Model(_), _));
        self.steps.iter().any(|step| is_model(step.edit) && step.edit.influence.contains(p))
    }

    /// The normal at a point itself, which turns at once at a crease. The ground is a plane there. `None`
    /// on a model, whose sampled distances have no creases but do have facets.
    pub fn sharp_normal(&self, ground: GroundPlane, p: DVec3, cell: f64) -> Option<Vec3> {
        let step = SHARP_STEP * cell;
        let up = upward(ground.slope).as_dvec3();
        let distance = ground.distance(p.y);
        // The corners of a tetrahedron give a centred gradient from four values.
        let offsets = TETRAHEDRON.map(|corner| corner * step);
        let values = self.values(
            offsets.map(|offset| distance + up.dot(offset)),
            offsets.map(|offset| p + offset),
        );
        let gradient: DVec3 = TETRAHEDRON
            .iter()
            .zip(values)
            .map(|(&corner, value)| corner * value.min(4.0 * cell))
            .sum();
        gradient.try_normalize().filter(|_| !self.has_model_at(p)).map(|normal| normal.as_vec3())
    }

    /// Holds every point at which an edit changes the field.
    pub fn influence(&self) -> Bounds {
        outermost(&self.steps).fold(Bounds::EMPTY, |all, (edit, _)| match edit.operation {
            Operation::Intersect => Bounds::EVERYTHING,
            Operation::Paint => all,
            _ => all.union(&edit.influence),
        })
    }

    /// The edits that matter in a smaller box, and the field's range there given the ground's.
    pub fn narrow(&self, region: &Bounds, ground: Interval) -> (Self, Interval) {
        let mut kept = Vec::new();
        let range = narrow(&self.steps, region, ground, &mut kept);
        (Self { steps: kept }, range)
    }

    /// The field at `p`, where the ground's distance is `ground`.
    #[inline]
    pub fn value(&self, ground: f64, p: DVec3) -> f64 {
        self.values([ground], [p])[0]
    }

    /// The same at a few points, which is quicker than at each in turn.
    #[inline]
    pub fn values<const N: usize>(&self, grounds: [f64; N], points: [DVec3; N]) -> [f64; N] {
        values(&self.steps, grounds, &points)
    }

    /// The material of the surface at `p`. Paint keeps `slack` metres of a surface that it touches.
    pub fn material(&self, ground: f64, p: DVec3, slack: f64) -> MaterialId {
        material(&self.steps, ground, p, slack).1
    }
}

#[inline(always)]
fn values<const N: usize>(steps: &[Step], mut field: [f64; N], points: &[DVec3; N]) -> [f64; N] {
    for (edit, inner) in outermost(steps) {
        let smooth = match &edit.solid {
            Solid::Shape(shape, placement) => placement.distances(shape, *points),
            Solid::Group(_) => group_values(inner, points),
        };
        for n in 0..N {
            field[n] = edit.combine(field[n], edit.roughened(smooth[n], points[n]));
        }
    }
    field
}

/// Stands apart so that the recursion does not keep [`values`] from being inlined.
#[inline(never)]
fn group_values<const N: usize>(steps: &[Step], points: &[DVec3; N]) -> [f64; N] {
    values(steps, [AIR; N], points)
}

fn material(steps: &[Step], start: f64, p: DVec3, slack: f64) -> (f64, MaterialId) {
    outermost(steps).fold((start, MaterialId::GROUND), |(before, found), (edit, inner)| {
        let (smooth, own) = match &edit.solid {
            Solid::Shape(shape, placement) => (placement.distance(shape, p), edit.material),
            Solid::Group(_) => material(inner, AIR, p, slack),
        };
        let distance = edit.roughened(smooth, p);
        let slack = if edit.operation == Operation::Paint { slack } else { 0.0 };
        let owns = distance < edit.reach && edit.owns(before, distance - slack);
        (edit.combine(before, distance), if owns { own } else { found })
    })
}

fn narrow<'a>(
    steps: &[Step<'a>],
    region: &Bounds,
    start: Interval,
    kept: &mut Vec<Step<'a>>,
) -> Interval {
    outermost(steps).filter(|(edit, _)| matters(edit, region)).fold(
        start,
        |(low, high), (edit, inner)| {
            let first = kept.len();
            kept.push(Step { edit, inner: 0 });
            let (near, far) = match &edit.solid {
                Solid::Shape(shape, placement) => distances(shape, placement, region),
                Solid::Group(_) => narrow(inner, region, (AIR, AIR), kept),
            };
            let near = near - edit.displacement();
            let far = far + edit.displacement();
            kept[first].inner = kept.len() - first - 1;
            if near >= edit.reach && edit.operation != Operation::Intersect {
                kept.truncate(first);
            }
            let (lowering, raising) =
                if edit.operation == Operation::Subtract { (far, near) } else { (near, far) };
            (edit.combine(low, lowering), edit.combine(high, raising))
        },
    )
}
