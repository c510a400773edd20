//! Draws the pictures of the materials that have a built-in pattern.

use crate::base::geometry::{Material, MaterialId, TilingPicture};
use crate::base::memo::{Keyed, Memo};
use crate::terrain::patterns::Pattern;
use std::collections::BTreeMap;

/// The pixels along a picture that only has to differ from those of other patterns and colours.
pub const SWATCH: usize = 16;

/// `side` is the pattern's own if it is `None`.
pub fn draw(
    materials: &mut [Material],
    wanted: &[(Pattern, MaterialId)],
    side: Option<usize>,
    memo: &impl Memo,
) {
    let mut users = BTreeMap::<Pattern, Vec<usize>>::new();
    wanted.iter().for_each(|&(pattern, id)| users.entry(pattern).or_default().push(id.0.into()));
    for (pattern, users) in users {
        let colors: Vec<_> = users.iter().map(|&user| materials[user].color).collect();
        let input = (pattern, side.unwrap_or(pattern.side()), colors);
        let drawn =
            memo.run("pattern", input, |(pattern, side, colors)| pattern.draw(side, &colors));
        let normal = Keyed::from(TilingPicture::new(drawn.normal.clone(), false));
        let roughness = Keyed::from(TilingPicture::of_roughness(&drawn.roughness));
        for (user, pixels) in users.into_iter().zip(&drawn.colors) {
            let Material { color, tiling: Some(tiling), .. } = &mut materials[user] else {
                continue;
            };
            tiling.color = Some(TilingPicture::new(pixels.clone(), true).into());
            tiling.normal = Some(normal.clone());
            tiling.roughness = Some(roughness.clone());
            *color = tiling.mean_color();
        }
    }
}
