//! Fingerprints all that decides what the tool bakes: its source, and its dependencies with their
//! versions and features. Every level's digest holds the fingerprint, so no other build takes that
//! level for fresh without baking it.

use std::fs;
use std::io::Result;
use std::path::Path;

fn main() -> Result<()> {
    // `cargo package` rewrites the manifest, and keeps the original beside it.
    let manifest =
        if Path::new("Cargo.toml.orig").exists() { "Cargo.toml.orig" } else { "Cargo.toml" };
    let mut hasher = blake3::Hasher::new();
    for path in [manifest, "Cargo.lock", "src"].map(Path::new) {
        println!("cargo::rerun-if-changed={}", path.display());
        feed(&mut hasher, path)?;
    }
    println!("cargo::rustc-env=SNOWBAKE_FINGERPRINT={}", hasher.finalize());
    Ok(())
}

/// Hashes a file, or all under a folder but the hidden files that editors leave.
fn feed(hasher: &mut blake3::Hasher, path: &Path) -> Result<()> {
    if path.is_file() {
        hasher.update(blake3::hash(&fs::read(path)?).as_bytes());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(fs::DirEntry::file_name);
    entries.iter().try_for_each(|entry| feed(hasher, &entry.path()))
}
