//! The kinds of part that a chunk has, one a file.

mod backing;
mod banks;
mod films;
mod hem;
mod icicles;
mod kind;

pub mod snow;
mod solid;

pub use kind::{Look, PartKind, Simplified, is_close};

use crate::base::geometry::Mesh;
use serde::{Deserialize, Serialize};
use std::ops::Deref;

const KINDS: &[PartKind] =
    &[solid::KIND, snow::KIND, backing::KIND, banks::KIND, films::KIND, icicles::KIND];

/// What a mesh is to its chunk or structure. It reads as its [`PartKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role(u8);

/// Each is its place in `KINDS`.
impl Role {
    pub const SOLID: Self = Self(0);
    pub const SNOW: Self = Self(1);
    pub const FILMS: Self = Self(4);
    pub const ICICLES: Self = Self(5);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..KINDS.len() as u8).map(Self)
    }
}

impl Deref for Role {
    type Target = PartKind;

    fn deref(&self) -> &PartKind {
        &KINDS[usize::from(self.0)]
    }
}

/// One part of each kind, in order. The solid is made last, because it takes the mesh that the others read.
pub fn make(mut surface: Simplified) -> Vec<(Role, Mesh)> {
    for kind in &KINDS[1..] {
        let part = (kind.make)(&mut surface);
        surface.parts.push((kind.is_floor, part));
    }
    let solid = (KINDS[0].make)(&mut surface);
    let others = surface.parts.into_iter().map(|(_, mesh)| mesh);
    Role::all().zip([solid].into_iter().chain(others)).collect()
}
