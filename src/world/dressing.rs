//! Gives a level the materials that its snow and its water bring with them.

use crate::base::geometry::{Dressing, Material, MaterialId, Tiling, TilingPicture};
use crate::base::memo::{Keyed, Memo};
use crate::spec::LevelSpec;
use crate::terrain::level::Level;
use crate::terrain::patterns::films;
use crate::terrain::snow::cap::CapKeys;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// Their pictures are so many times coarser than they should be.
pub fn add_materials(spec: &mut LevelSpec, coarseness: usize, memo: &impl Memo) -> Result<()> {
    let mut wanted: BTreeMap<_, _> =
        of_snow(spec).into_iter().map(|own| (own, MaterialId::SNOW)).collect();
    let Level { snow, materials, .. } = &mut spec.draft;
    for water in &spec.waters {
        wanted.insert(Dressing::of_water(water.is_frozen), water.material);
        let has_rim = !water.is_frozen && (snow.is_some() || water.snow > 0.0);
        wanted.extend(has_rim.then_some((Dressing::Rim, MaterialId::ICE)));
        wanted.extend((water.snow > 0.0).then_some((Dressing::Drift, MaterialId::SNOW)));
    }
    if materials.len() + wanted.len() > 1 << u8::BITS {
        return Err(spec.recipe_key.error(format_args!(
            "needs {} more materials, for its water and its snow's fringe, tracks and icicles, and a level may have 256; merge some",
            wanted.len()
        )));
    }
    for (dressing, from) in wanted {
        let from = from.of(materials).clone();
        let mut material = dressing.material(&from);
        if let Some(own) = &material.tiling {
            // The user's pictures of ice or water stay.
            material.color = own.tint;
        } else if dressing != Dressing::Icicle {
            material.tiling = Some(tiling(dressing, &material, &from, coarseness, memo));
        }
        materials.push(material);
    }
    Ok(())
}

fn of_snow(spec: &LevelSpec) -> BTreeSet<Dressing> {
    let mut wanted = BTreeSet::new();
    if let Some(snow) = &spec.draft.snow {
        let marks = snow.stretches.iter().map(|own| own.mark);
        wanted.extend(
            marks.filter(|mark| mark.plough.is_none_or(|own| own.left > 0.0)).map(|mark| mark.film),
        );
        wanted.extend((snow.fringe > 0.0).then_some(Dressing::Fringe));
        wanted.extend(snow.icicles.map(|_| Dressing::Icicle));
    }
    let has_icicles = spec.structures.iter().any(|own| {
        own.snow.as_ref().and_then(|keys| CapKeys::of(keys)?.has_icicles()) == Some(true)
    });
    wanted.extend(has_icicles.then_some(Dressing::Icicle));
    wanted
}

/// A film without a normal map has that of the material that it is made `from`.
fn tiling(
    film: Dressing,
    own: &Material,
    from: &Material,
    coarseness: usize,
    memo: &impl Memo,
) -> Tiling {
    let drawn =
        memo.run("film", (film, coarseness), |(film, coarseness)| films::draw(film, coarseness));
    let color = TilingPicture {
        alphas: drawn.alphas.clone(),
        ..TilingPicture::new(drawn.color.clone(), true)
    };
    let normal = drawn.normal.clone().map(|own| Keyed::from(TilingPicture::new(own, false)));
    Tiling {
        color: Some(color.into()),
        normal: normal.or_else(|| from.tiling.as_ref()?.normal.clone()),
        ..Tiling::blank(films::size(film).y.into(), own.color)
    }
}
