#![cfg(target_os = "linux")]

use super::survey::{in_utm, plain_tiff};
use crate::support::{Project, assert_mentions};

#[test]
fn a_raster_too_large_for_memory_is_refused() {
    let project = Project::new();
    let mut sparse = in_utm(plain_tiff());
    for tag in [256, 257, 322, 323] {
        sparse = sparse.shorts(tag, &[16_385]);
    }
    sparse.tiles = vec![Vec::new()];
    project.write("a.tif", sparse.bytes());
    let output = project.run_within(1_000_000, &["bake", "-j", "2", "a.tif"]);
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["a.tif", "memory", "-outsize"]);
    assert_eq!(output.status.code(), Some(1));
}
