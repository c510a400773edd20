//! The props that pictures show.

use crate::base::geometry::Mesh;
use crate::base::geometry::model::PosedMesh;
use crate::scatter::{Instance, Scattered, Spawn};
use crate::scene::gaps;
use glam::DVec3;

/// The most triangles of props in a picture, which bounds its memory.
const MAX_TRIANGLES: usize = 4_000_000;
/// A prop whose longest side is under this share of a pixel is left out.
const SMALLEST: f64 = 0.25;

/// Props and structures lose their snow once a clip has left less than this share of the ground's.
pub const THAWED: f64 = 0.4;

pub struct ShownProps<'a> {
    /// Each prop at rest.
    models: Vec<PosedMesh>,
    /// For each, the number of the one that it becomes in a thaw.
    thawed: Vec<usize>,
    /// Points, each with the number of its prop.
    shown: Vec<(usize, &'a Instance)>,
    origin: DVec3,
    /// Says so if there were too many to show.
    pub warning: Option<String>,
}

impl<'a> ShownProps<'a> {
    /// `pixel` gives the width of a pixel at a place, counted from the `origin`. A warning calls the
    /// pictures by this `name`.
    pub fn new(
        scattered: &'a Scattered,
        origin: DVec3,
        name: &str,
        pixel: impl Fn(DVec3) -> f64,
    ) -> Self {
        let models: Vec<_> = scattered.props.iter().map(|prop| prop.model.pose(None)).collect();
        let sizes: Vec<_> = models.iter().map(|posed| posed.mesh.bounds().size()).collect();
        let visible = |instance: &'a Instance| {
            let Spawn::Prop { prop, .. } = instance.spawn else { return None };
            // Rays find the shade.
            let prop = scattered.props[usize::from(prop)].lit.unwrap_or(prop);
            let size = sizes[usize::from(prop)] * instance.scale.abs().as_dvec3();
            (size.max_element() >= SMALLEST * pixel(instance.position - origin))
                .then_some((usize::from(prop), instance))
        };
        let mut shown: Vec<_> = scattered.instances().filter_map(visible).collect();
        let wanted = shown.len();
        let cost = |&(prop, _): &(usize, _)| models[prop].materials.len();
        thin(&mut shown, cost, MAX_TRIANGLES);
        let warning = (shown.len() < wanted).then(|| {
            format!(
                "{name} show {} of {wanted} props, because they hold at most {MAX_TRIANGLES} triangles of them; use simpler models, or fewer",
                shown.len()
            )
        });
        let thawed = scattered
            .props
            .iter()
            .enumerate()
            .map(|(own, prop)| prop.bare.map_or(own, usize::from))
            .collect();
        Self { models, thawed, shown, origin, warning }
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    /// All the props as one posed mesh. Grounded ones come down to `ground`, whatever snow it has lost. If
    /// that is `None` it is the mesh that was written, and they have come down to it already.
    pub fn standing_on(&self, ground: Option<&Mesh>, snow_factor: f64) -> PosedMesh {
        let mut all = PosedMesh::default();
        let places: Vec<_> =
            self.shown.iter().map(|(_, own)| (own.position - self.origin).as_vec3()).collect();
        let gaps = ground.filter(|_| !self.is_empty()).map(|mesh| gaps(mesh, &places, f32::MAX));
        for (number, &(prop, instance)) in self.shown.iter().enumerate() {
            let gaps = gaps.as_ref().filter(|_| instance.is_grounded);
            let drop = gaps.map_or(instance.drop, |gaps| gaps[number]);
            all.append(
                &self.models[if snow_factor < THAWED { self.thawed[prop] } else { prop }],
                instance.transform(self.origin, drop),
            );
        }
        all
    }
}

/// Keeps an even share of the items, whose costs sum to `most` or less.
fn thin<T>(items: &mut Vec<T>, cost: impl Fn(&T) -> usize, most: usize) {
    let total: usize = items.iter().map(&cost).sum();
    if total <= most {
        return;
    }
    // Each item adds `most / total` of its cost to a credit, and is kept once the credit covers its
    // cost. Both are multiplied by `total`, to stay whole.
    let mut credit = 0;
    items.retain(|item| {
        let earned = cost(item) as u128 * most as u128;
        let price = cost(item) as u128 * total as u128;
        credit += earned;
        let is_kept = credit >= price;
        credit -= if is_kept { price } else { 0 };
        is_kept
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_is_even_and_meets_the_limit() {
        let mut items: Vec<_> = (1..=12).collect();
        thin(&mut items, |_| 10, 120);
        assert_eq!(items.len(), 12);
        thin(&mut items, |_| 10, 40);
        assert_eq!(items, [3, 6, 9, 12]);
    }
}
