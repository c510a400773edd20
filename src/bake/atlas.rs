//! Packs the sheets of baked levels onto shared pages.

use crate::base::raster::{Picture, Rect};
use crate::export::paths::{self, Pattern, SheetPaths};
use crate::pictures::sprites::{Frame, Page, atlas};
use crate::read::picture::decode;
use crate::spec::{Clip, Pass, SheetFormat, SheetRules, Sun};
use crate::store::Folder;
use crate::write::atlas::{Description, Entry};
use crate::write::sheet::{Run, Sheet, SheetFrame};
use crate::write::{describe, picture};
use anyhow::{Context, Result, anyhow, ensure};
use glam::Vec2;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The frames of some sheets. Each is trimmed, and not yet placed.
#[derive(Default)]
pub struct Gathered {
    pictures: Vec<Frame>,
    frames: Vec<SheetFrame>,
    runs: Vec<Run>,
}

impl Gathered {
    /// Adds every sheet of a baked level.
    pub fn add_level(&mut self, folder: &Folder) -> Result<()> {
        let place = folder.path().display();
        let manifest = folder
            .manifest()?
            .with_context(|| format!("{place} has no whole {}; bake it again", paths::MANIFEST))?;
        let is = |pattern: Pattern, path: &str| pattern.suffix(&manifest.name, path).is_some();
        let read = |path: &str| {
            let is_whole =
                manifest.files.iter().any(|file| file.path == path && folder.holds(file));
            ensure!(
                is_whole,
                "{place}: {} is missing or altered; bake it again",
                path.escape_debug()
            );
            folder.read(path)
        };
        let mut pages = Vec::new();
        for path in manifest.files.iter().map(|file| &file.path) {
            if is(Pattern::TEXTURE_PACKER, path) && !is(Pattern::ASEPRITE, path) {
                let page: Description = serde_json::from_slice(&read(path)?)
                    .with_context(|| format!("{place}: {path} is no sheet"))?;
                pages.push((path, page));
            }
        }
        ensure!(
            !pages.is_empty() || manifest.stats.frames == 0,
            "{place} has sheets without their JSON; bake it with `json` in sprites.formats"
        );
        let further: BTreeSet<_> =
            pages.iter().flat_map(|(_, page)| &page.meta.further_pages).collect();
        for (path, first) in
            pages.iter().filter(|(path, _)| !further.contains(&paths::file_name(path).to_owned()))
        {
            let named =
                |name: &String| pages.iter().find(|(path, _)| paths::file_name(path) == name);
            for page in [first]
                .into_iter()
                .chain(first.meta.further_pages.iter().filter_map(named).map(|(_, page)| page))
            {
                let [color, normal] = [&page.meta.image, &page.meta.normal_map].map(|name| {
                    decode(&read(&paths::beside(path, name))?)
                        .map_err(|error| anyhow!("{place}: {name} {error}"))
                });
                self.add_page(page, [color?, normal?]).with_context(|| {
                    format!("{place}: {path} does not fit its picture; bake it again")
                })?;
            }
        }
        Ok(())
    }

    fn add_page(&mut self, page: &Description, pictures: [Picture; 2]) -> Result<()> {
        for (key, entry) in &page.frames {
            let entry: Entry = serde_json::from_value(entry.clone())?;
            let on_page = Rect::from(entry.frame);
            let canvas = Rect::from(entry.source_size);
            let crop = Rect::from(entry.sprite_source_size);
            let holds = |outer: Rect, inner: Rect| {
                outer.union(inner) == outer && inner.width * inner.height > 0
            };
            ensure!(
                pictures.iter().all(|picture| holds(picture.whole(), on_page))
                    && holds(canvas, crop),
                "see {key:?}"
            );
            key.split('/').try_for_each(paths::check_characters)?;
            let cut = |picture: &Picture| {
                Picture::from_fn(on_page.width, on_page.height, |x, y| {
                    picture[(on_page.x + x, on_page.y + y)]
                })
            };
            self.pictures
                .push(Frame(Pass::ALWAYS.into_iter().zip(pictures.iter().map(cut)).collect()));
            let pivot = (Vec2::new(
                entry.pivot.x * canvas.width as f32,
                entry.pivot.y * canvas.height as f32,
            ))
            .round();
            let number = self.frames.len();
            self.frames.push(SheetFrame {
                key: key.clone(),
                page: 0,
                canvas,
                crop,
                on_page,
                pivot,
            });

            // A clip's frames end in their number.
            let clip = page.meta.fps.and(key.rsplit_once('_')).map(|(clip, _)| clip);
            match self.runs.last_mut() {
                Some(run) if run.is_clip && Some(run.key.as_str()) == clip => run.frames.end += 1,
                _ => self.runs.push(Run {
                    key: clip.unwrap_or(key).into(),
                    name: clip.unwrap_or(key).into(),
                    frames: number..number + 1,
                    is_clip: clip.is_some(),
                    fps: page.meta.fps.unwrap_or(1.0),
                    loops: page.meta.loops,
                }),
            }
        }
        Ok(())
    }

    /// The name and the bytes of each file of the atlas `stem`.
    pub fn pack(
        self,
        stem: &str,
        rules: &SheetRules,
        formats: &[SheetFormat],
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let Self { pictures, mut frames, runs } = self;
        ensure!(!frames.is_empty(), "no level there has sprites; bake some first");
        let mut keys = BTreeSet::new();
        if let Some(twice) = runs.iter().find(|run| !keys.insert(&run.key)) {
            return Err(anyhow!(
                "two levels have the frames {:?}; give one another `name`",
                twice.key
            ));
        }
        for SheetFrame { key, crop: Rect { width, height, .. }, .. } in &frames {
            ensure!(
                *width.max(height) <= rules.largest_frame(),
                "the frame {key:?} is {width} x {height}, which with its extrusion does not fit a page of {}; raise --max-size",
                rules.max_size
            );
        }
        let packed = atlas::pack(&pictures, runs.iter().map(|run| run.frames.len()), rules);
        for (frame, &(page, on_page)) in frames.iter_mut().zip(&packed.places) {
            frame.page = page;
            frame.on_page = on_page;
        }
        let paths = SheetPaths { level: stem, clip: &Clip::still(Sun::DEFAULT) };
        let pages = packed.pages.iter().map(|page| page.size).collect();
        let sheet = Sheet { paths, passes: &Pass::ALWAYS, pages, frames, runs, shared: None };
        let of_page = |(number, page): (usize, &Page)| -> Result<Vec<(String, Vec<u8>)>> {
            let painted = Pass::ALWAYS.map(|pass| {
                Ok((
                    sheet.paths.picture(number, pass),
                    picture::encode_pass(&page.paint(&pictures, pass, rules.extrude), pass)?,
                ))
            });
            let described =
                formats.iter().filter(|&&format| number == 0 || format != SheetFormat::Godot);
            let described = described.map(|&format| {
                Ok((sheet.paths.description(format, number), describe(&sheet, format, number)?))
            });
            painted.into_iter().chain(described).collect()
        };
        let files = packed.pages.par_iter().enumerate().map(of_page).collect::<Result<Vec<_>>>()?;
        Ok(files
            .into_iter()
            .flatten()
            .map(|(path, bytes)| (paths::file_name(&path).into(), bytes))
            .collect())
    }
}
