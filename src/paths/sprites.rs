//! The paths of sheets and loose frames.

use super::{PREVIEW, normal_map_of};
use crate::level::{Clip, SheetFormat, SpriteSettings};
use std::collections::BTreeSet;

/// `Angle_` and the yaw, rounded and wrapped into 0..359.
pub fn angle_folder(yaw: f64) -> String {
    format!("Angle_{:03}", yaw.rem_euclid(360.0).round() as u32 % 360)
}

/// `stem` is a page's, or a frame's key.
pub fn sprite_picture(stem: &str) -> String {
    format!("sprites/{stem}.png")
}

/// The names of one clip's files and frames. Pages and frames count from 0.
pub struct SheetPaths {
    stem: String,
    is_still: bool,
}

impl SheetPaths {
    pub fn new(level: &str, clip: &Clip) -> Self {
        let stem = clip.name.as_ref().map_or(level.into(), |clip| format!("{level}_{clip}"));
        Self { stem, is_still: clip.name.is_none() }
    }

    fn page_stem(&self, page: usize) -> String {
        if page == 0 { self.stem.clone() } else { format!("{}_p{}", self.stem, page + 1) }
    }

    pub fn picture(&self, page: usize) -> String {
        sprite_picture(&self.page_stem(page))
    }

    pub fn normal_map(&self, page: usize) -> String {
        normal_map_of(&self.picture(page))
    }

    /// Godot's describes every page, and is named for the first.
    pub fn description(&self, format: SheetFormat, page: usize) -> String {
        let extension = match format {
            SheetFormat::TexturePacker => "json",
            SheetFormat::Godot => "tres",
            SheetFormat::Aseprite => "aseprite.json",
        };
        format!("sprites/{}.{extension}", self.page_stem(page))
    }

    /// Names one direction's frames in a description.
    pub fn animation_key(&self, yaw: f64) -> String {
        format!("{}/{}", angle_folder(yaw), self.stem)
    }

    /// A frame's name in a description, and the stem of its loose picture.
    pub fn frame_key(&self, yaw: f64, frame: usize) -> String {
        let key = self.animation_key(yaw);
        if self.is_still { key } else { format!("{key}_{frame:04}") }
    }
}

/// The files of a clip whose sheet has so many pages. Only the first page is certain before drawing.
pub fn clip_files(
    level: &str,
    settings: &SpriteSettings,
    clip: &Clip,
    pages: usize,
) -> Vec<String> {
    let sheet = SheetPaths::new(level, clip);
    let mut files = Vec::new();
    for page in 0..pages {
        files.extend([sheet.picture(page), sheet.normal_map(page)]);
        let formats =
            settings.formats.iter().filter(|&&format| page == 0 || format != SheetFormat::Godot);
        files.extend(formats.map(|&format| sheet.description(format, page)));
    }
    for &yaw in settings.yaws.iter().filter(|_| settings.loose) {
        for frame in 0..clip.states.len() {
            let picture = sprite_picture(&sheet.frame_key(yaw, frame));
            files.extend([normal_map_of(&picture), picture]);
        }
    }
    files
}

/// What the sprite stage is sure to write: all but the further pages of sheets.
pub fn sprite_files(level: &str, settings: &SpriteSettings) -> Vec<String> {
    let files = settings.clips.iter().flat_map(|clip| clip_files(level, settings, clip, 1));
    files.chain([PREVIEW.into()]).collect()
}

/// A clip's name, and a path that it could share with an earlier clip at any number of pages.
pub fn shared_sprite_path(settings: &SpriteSettings) -> Option<(&str, String)> {
    let mut taken = BTreeSet::new();
    settings.clips.iter().find_map(|clip| {
        // No page is empty. `_p2` is always kept, so that one more direction breaks no recipe.
        let most_pages = (settings.yaws.len() * clip.states.len()).max(2);
        let mut files = clip_files("NAME", settings, clip, most_pages).into_iter();
        let shared = files.find(|path| !taken.insert(path.to_lowercase()))?;
        Some((clip.name.as_deref()?, shared))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaws_are_rounded_and_wrapped_and_pages_count_from_1() {
        assert_eq!([22.5, -45.0, 359.6].map(angle_folder), ["Angle_023", "Angle_315", "Angle_000"]);
        let sheet = SheetPaths { stem: "a_run".into(), is_still: false };
        assert_eq!(
            [sheet.picture(0), sheet.normal_map(1)],
            ["sprites/a_run.png", "sprites/a_run_p2_normal.png"]
        );
        assert_eq!(sheet.frame_key(45.0, 7), "Angle_045/a_run_0007");
    }
}
