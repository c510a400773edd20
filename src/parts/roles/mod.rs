//! The kinds of part that a chunk has, one a file.

mod kind;
mod lake_bed;
pub mod snow;
mod solid;

pub use kind::{Look, PartKind, Simplified};

use crate::base::geometry::Mesh;
use serde::{Deserialize, Serialize};
use std::ops::Deref;

const KINDS: &[PartKind] = &[solid::KIND, snow::KIND, lake_bed::KIND];

/// What a mesh is to its chunk or structure. It reads as its [`PartKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role(u8);

impl Role {
    pub const SOLID: Self = Self(0);
    pub const SNOW: Self = Self(1);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..KINDS.len() as u8).map(Self)
    }
}

impl Deref for Role {
    type Target = PartKind;

    fn deref(&self) -> &PartKind {
        &KINDS[usize::from(self.0)]
    }
}

/// One part of each kind. The solid is made last, because it takes the mesh that the others read.
pub fn make(mut surface: Simplified) -> Vec<(Role, Mesh)> {
    let mut parts: Vec<_> =
        Role::all().rev().map(|role| (role, (role.make)(&mut surface))).collect();
    parts.reverse();
    parts
}
