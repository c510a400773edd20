//! `snowbake matte`.

use super::{Exit, say};
use crate::pictures::sprites::matte::{are_swapped, matte};
use crate::read::picture::decode;
use crate::recipe::Files;
use crate::store::{Disk, has_extension, replace_file};
use crate::write::picture::encode_png;
use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "tga"];

pub fn run(black: &Path, white: &Path, out: &Path) -> Result<Exit> {
    for input in [black, white] {
        ensure!(input.exists(), "{} does not exist; check the path", input.display());
        ensure!(
            Disk::default().identity(input) != Disk::default().identity(out),
            "{} is one of the captures; give -o another path",
            out.display()
        );
    }
    let count = match (black.is_dir(), white.is_dir()) {
        (true, true) => matte_folders(black, white, out)?,
        (false, false) => {
            ensure!(
                has_extension(out, &["png"]),
                "{} will be a PNG; end -o in .png",
                out.display()
            );
            write(out, &matte_pair(black, white)?)?;
            1
        }
        _ => bail!(
            "only one of {} and {} is a folder; give two pictures or two folders",
            black.display(),
            white.display()
        ),
    };
    say(&format!(
        "Wrote {count} picture{} to {}",
        if count == 1 { "" } else { "s" },
        out.display()
    ));
    Ok(Exit::Done)
}

/// Pairs pictures by their paths within the folders, and returns how many pairs there were.
fn matte_folders(black: &Path, white: &Path, out: &Path) -> Result<usize> {
    let names = pictures_under(black, out)?;
    let over_white = pictures_under(white, out)?;
    if let Some(name) = names.symmetric_difference(&over_white).next() {
        let (has, lacks) = if names.contains(name) { (black, white) } else { (white, black) };
        bail!(
            "{} has no partner in {}; capture it there or remove it",
            has.join(name).display(),
            lacks.display()
        );
    }
    ensure!(!names.is_empty(), "{} holds no PNG, JPEG or TGA; check the path", black.display());
    let target = |name: &Path| out.join(name).with_extension("png");
    let mut taken = BTreeSet::new();
    for path in names.iter().map(|name| target(name)) {
        ensure!(
            taken.insert(path.to_string_lossy().to_lowercase()),
            "two captures would share the path {}; rename one",
            path.display()
        );
    }
    // Nothing is written until every pair has proved good.
    let outcomes: Vec<_> =
        names.par_iter().map(|name| matte_pair(&black.join(name), &white.join(name))).collect();
    let pictures = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
    names.iter().zip(pictures).try_for_each(|(name, bytes)| write(&target(name), &bytes))?;
    Ok(names.len())
}

/// Paths from `root`, at any depth. Links to folders are not followed, and `out` is left out.
fn pictures_under(root: &Path, out: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let unreadable = || format!("cannot read {}", root.join(&folder).display());
        for entry in fs::read_dir(root.join(&folder)).with_context(unreadable)? {
            let entry = entry.with_context(unreadable)?;
            let name = folder.join(entry.file_name());
            if entry.file_type().with_context(unreadable)?.is_dir() {
                if Disk::default().identity(&entry.path()) != Disk::default().identity(out) {
                    folders.push(name);
                }
            } else if has_extension(&name, &PICTURE_EXTENSIONS) {
                found.insert(name);
            }
        }
    }
    Ok(found)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, |file| Ok(file.write_all(bytes)?))
}

/// The bytes of a PNG.
fn matte_pair(black: &Path, white: &Path) -> Result<Vec<u8>> {
    let read = |path: &Path| {
        let picture = Disk::default().read(path).and_then(|bytes| decode(&bytes));
        picture.map_err(|error| anyhow!("{} {error:#}", path.display()))
    };
    let dark = read(black)?;
    let light = read(white)?;
    let black = black.display();
    let white = white.display();
    ensure!(
        dark.whole() == light.whole(),
        "{black} is {} x {}, but {white} is {} x {}; capture both at one size",
        dark.width,
        dark.height,
        light.width,
        light.height
    );
    ensure!(
        !are_swapped(&dark, &light),
        "{black} is brighter than {white}; give the capture over black first"
    );
    encode_png(&matte(&dark, &light))
}
