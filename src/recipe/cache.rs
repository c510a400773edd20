//! Keeps the meshes of structures and of snow on props from one bake to the next.

use crate::base::geometry::{Mesh, PackedMesh};
use crate::base::math::{Key, KeyHasher};
use crate::terrain::snow::cap::{self, CapSettings};
use glam::Vec3;

pub trait Cache: Sync {
    fn get(&self, key: Key) -> Option<Vec<u8>>;

    /// Only what a bake puts is there for the next.
    fn put(&self, key: Key, bytes: Vec<u8>);
}

/// Keeps nothing.
impl Cache for () {
    fn get(&self, _: Key) -> Option<Vec<u8>> {
        None
    }

    fn put(&self, _: Key, _: Vec<u8>) {}
}

/// Meshes, each with its error.
pub fn meshes(
    cache: &dyn Cache,
    key: Key,
    make: impl FnOnce() -> Vec<(Mesh, f64)>,
) -> Vec<(Mesh, f64)> {
    let kept = cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let packed: Vec<(PackedMesh, f64)> = kept.unwrap_or_else(|| {
        make().into_iter().map(|(mesh, error)| (mesh.packed(), error)).collect()
    });
    postcard::to_stdvec(&packed).into_iter().for_each(|bytes| cache.put(key, bytes));
    packed.into_iter().map(|(mesh, error)| (mesh.unpacked(), error)).collect()
}

/// The snow on each part of a model.
pub fn caps(cache: &dyn Cache, parts: &[Vec<[Vec3; 3]>], settings: &CapSettings) -> Vec<Mesh> {
    let mut hasher = KeyHasher::new();
    let key =
        parts.iter().fold(hasher.settings(settings), |hasher, part| hasher.data(part)).finish();
    let make = || cap::caps(parts, settings).into_iter().map(|cap| (cap, 0.0)).collect();
    meshes(cache, key, make).into_iter().map(|(cap, _)| cap).collect()
}
