//! Films: copies of a surface's own triangles, lifted a little and cut out by alpha. The share that shows follows
//! the alpha of their vertices, so an edge is ragged at any distance, in any renderer.

mod fringe;
mod trails;
mod vertex;

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::{Mesh, Sheet};

pub const KIND: PartKind = PartKind {
    make,
    look: Look::Material,
    sheet: Some(Sheet::Loose),
    is_snow: true,
    is_floor: false,
    tag: Some("film"),
};

fn make(surface: &mut Simplified) -> Mesh {
    let mut films = trails::make(surface);
    films.append(&fringe::make(surface));
    films
}
