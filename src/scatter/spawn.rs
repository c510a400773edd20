//! What a point stands for.

use crate::base::geometry::Fit;

/// What a prop collides as.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Collision {
    Nothing,
    /// The nodes that its author named for that, if there are any.
    Authored,
    Fitted(Fit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Spawn {
    Nothing,
    /// An index into the level's props. An instanced one uses `EXT_mesh_gpu_instancing`.
    Prop {
        prop: u16,
        is_instanced: bool,
        collision: Collision,
    },
    /// An empty node, named by an index into the level's names of markers.
    Marker(u16),
}
