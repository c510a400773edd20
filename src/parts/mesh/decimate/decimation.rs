//! What there is to simplify.

use super::Witness;
use crate::base::geometry::Mesh;

/// A mesh to simplify, and the points that the result must stay near.
pub struct Decimation<'a> {
    pub mesh: &'a Mesh,
    /// For each vertex that may be removed, the point that then stands for it.
    pub removable: Vec<Option<Witness>>,
    /// Further points, each with the triangle that covers it.
    pub witnesses: Vec<(Witness, u32)>,
    /// How far the result may be from the full surface, in metres.
    pub tolerance: f32,
    pub cell: f32,
    /// Under separate snow, the metres by which its edge may move.
    pub snow_edge: Option<f32>,
    /// Whether a vertex goes only if it is in the plane of every triangle that takes its place. That needs
    /// no witnesses and is far quicker, but bounds each step and not their sum: keep the tolerance tiny.
    pub only_flats: bool,
    /// Whether colour and shading count, as well as shape.
    pub is_seen: bool,
}
