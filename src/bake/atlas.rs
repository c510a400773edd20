//! Packs the sheets of baked levels onto shared pages.

use super::tileset::tileset;
use crate::base::raster::{Picture, Rect};
use crate::export::paths::{self, Pattern, SheetPaths};
use crate::pictures::sprites::{Frame, Page, atlas, empty};
use crate::spec::{Clip, Pass, SheetFormat, SheetRules, Sun};
use crate::store::Folder;
use crate::write::atlas::{Description, Entry};
use crate::write::picture::decode_pass;
use crate::write::sheet::{Run, SAME_SCALE, Shared, Sheet, SheetFrame};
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
    /// What each frame shared with the rest of its own sheet.
    shared: Vec<Shared>,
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
                let meta = &page.meta;
                let further = Pass::FURTHER
                    .into_iter()
                    .filter_map(|pass| Some((pass, meta.passes.get(&pass.suffix()[1..])?)));
                let picture = |(pass, name): (Pass, &String)| {
                    let picture = decode_pass(&read(&paths::beside(path, name))?, pass);
                    Ok((pass, picture.map_err(|error| anyhow!("{place}: {name} {error}"))?))
                };
                let pictures = Pass::ALWAYS
                    .into_iter()
                    .zip([&meta.image, &meta.normal_map])
                    .chain(further)
                    .map(picture);
                self.add_page(page, &Frame(pictures.collect::<Result<_>>()?)).with_context(
                    || format!("{place}: {path} does not fit its picture; bake it again"),
                )?;
            }
        }
        Ok(())
    }

    fn add_page(&mut self, page: &Description, pictures: &Frame) -> Result<()> {
        for (key, entry) in &page.frames {
            let entry: Entry = serde_json::from_value(entry.clone())?;
            let on_page = Rect::from(entry.frame);
            let canvas = Rect::from(entry.source_size);
            let crop = Rect::from(entry.sprite_source_size);
            let holds = |outer: Rect, inner: Rect| {
                outer.union(inner) == outer && inner.width * inner.height > 0
            };
            ensure!(
                pictures.0.values().all(|picture| holds(picture.whole(), on_page))
                    && holds(canvas, crop),
                "see {key:?}"
            );
            key.split('/').try_for_each(paths::check_characters)?;
            let cut = |picture: &Picture| {
                Picture::from_fn(on_page.width, on_page.height, |x, y| {
                    picture[(on_page.x + x, on_page.y + y)]
                })
            };
            self.pictures.push(Frame(
                pictures.0.iter().map(|(&pass, picture)| (pass, cut(picture))).collect(),
            ));
            self.shared.push(Shared {
                radius: page.meta.depth_range.map_or(0.0, |range| range[1]),
                diamond: page.meta.isometric.map(|own| Rect::from(own).width),
            });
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
                pixels_per_meter: page.meta.pixels_per_meter,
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

    /// Gives every frame the passes that any has, and one range of depth. Returns those, and what else they share.
    fn even_out(&mut self) -> (Vec<Pass>, Shared) {
        let passes: BTreeSet<_> =
            self.pictures.iter().flat_map(|frame| frame.0.keys().copied()).collect();
        let radius = self.shared.iter().map(|own| own.radius).fold(0.0, f32::max);
        for (frame, own) in self.pictures.iter_mut().zip(&self.shared) {
            let depths =
                frame.0.get_mut(&Pass::Depth).into_iter().flat_map(|picture| &mut picture.values);
            for pixel in depths.filter(|pixel| pixel[3] > 0) {
                let from_pivot = f32::from(u16::from_le_bytes([pixel[0], pixel[1]])) - 32_767.5;
                [pixel[0], pixel[1]] =
                    ((from_pivot * (own.radius / radius) + 32_768.0) as u16).to_le_bytes();
            }
            let Rect { width, height, .. } = frame[Pass::Color].whole();
            for &pass in &passes {
                frame.0.entry(pass).or_insert_with(|| Picture::filled(width, height, empty(pass)));
            }
        }
        // Props on an isometric map need not be tiles themselves.
        let diamond = self.shared.iter().find_map(|own| own.diamond);
        (passes.into_iter().collect(), Shared { radius, diamond })
    }

    /// Says so if the frames differ in scale.
    pub fn doubt(&self) -> Option<String> {
        let by_scale =
            |a: &&SheetFrame, b: &&SheetFrame| a.pixels_per_meter.total_cmp(&b.pixels_per_meter);
        let [least, most] =
            [self.frames.iter().min_by(by_scale)?, self.frames.iter().max_by(by_scale)?];
        (most.pixels_per_meter > least.pixels_per_meter * (1.0 + SAME_SCALE)).then(|| {
            let [least, most] = [least, most].map(|own| format!("{} pixels a metre in {:?}", own.pixels_per_meter as f32, own.key));
            format!("the levels differ in scale, from {least} to {most}; for one scale, bake them with sprites.pixels_per_meter")
        })
    }

    /// The name and the bytes of each file of the atlas `stem`.
    pub fn pack(
        mut self,
        stem: &str,
        rules: &SheetRules,
        formats: &[SheetFormat],
        is_tileset: bool,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let (passes, shared) = self.even_out();
        let Self { pictures, mut frames, runs, .. } = self;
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
        let sheet = Sheet { paths, passes: &passes, pages, frames, runs, shared, is_atlas: true };
        let of_page = |(number, page): (usize, &Page)| -> Result<Vec<(String, Vec<u8>)>> {
            let painted = passes.iter().map(|&pass| {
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
            painted.chain(described).collect()
        };
        let mut files =
            packed.pages.par_iter().enumerate().map(of_page).collect::<Result<Vec<_>>>()?;
        files.extend(is_tileset.then(|| tileset(&sheet, &pictures, rules)).transpose()?);
        Ok(files
            .into_iter()
            .flatten()
            .map(|(path, bytes)| (paths::file_name(&path).into(), bytes))
            .collect())
    }
}
