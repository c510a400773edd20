//! What gets no snow.

use crate::base::geometry::model::{Model, PbrMaterial};
use crate::base::math::Bounds;
use crate::base::math::color::{from_srgb, to_srgb};
use crate::base::raster::Raster;
use glam::{U8Vec3, Vec3};

/// In levels of sRGB: how far a colour may be from one that was given, and from the next shade in a palette's gradient.
const SAME: u8 = 10;
const NEXT_SHADE: u8 = 6;
/// Shades of a colour point the same way in sRGB, to this cosine: 12°.
const HUE: f32 = 0.978;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Bare {
    /// Of a material, or of a node with its children. `*` stands for any text.
    Name(String),
    /// In sRGB.
    Color([u8; 3]),
    Box(Bounds),
}

fn gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    U8Vec3::from(a).chebyshev_distance(b.into())
}

impl Bare {
    pub(super) fn names(&self, name: &str) -> bool {
        let Self::Name(pattern) = self else { return false };
        let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inside = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
        let after = |name| {
            middle.split('*').try_fold(name, |name: &str, piece| Some(name.split_once(piece)?.1))
        };
        inside.and_then(after).is_some()
    }

    /// Whether it holds a point of this linear colour.
    pub(super) fn holds(&self, position: Vec3, color: Vec3) -> bool {
        match self {
            Self::Name(_) => false,
            Self::Color(own) => gap(*own, to_srgb(color)) <= SAME,
            Self::Box(bounds) => bounds.contains(position.as_dvec3()),
        }
    }

    /// Its name, if it has one that no material or node of a model has.
    pub fn missing_from(&self, model: &Model) -> Option<&str> {
        let Self::Name(pattern) = self else { return None };
        (!model.names().iter().any(|name| self.names(name))).then_some(pattern)
    }
}

/// Which texels of a material's picture have a listed colour, or are joined to one by a smooth run of its shades.
pub fn swatches(list: &[Bare], pbr: &PbrMaterial) -> Option<Raster<bool>> {
    let colors = list
        .iter()
        .filter_map(|own| if let Bare::Color(color) = own { Some(*color) } else { None });
    let picture = &pbr.texture.as_ref().filter(|_| colors.clone().count() > 0)?.picture;
    let drawn = picture.map(|[r, g, b, _]| to_srgb(from_srgb([r, g, b]) * pbr.material.color));
    let Raster { width, height, ref values } = drawn;
    let hue = |color: [u8; 3]| (U8Vec3::from(color).as_vec3() + 1.0).normalize();
    let mut found = Raster::filled(width, height, false);
    for color in colors {
        let mut open: Vec<_> =
            (0..values.len()).filter(|&at| gap(values[at], color) <= SAME).collect();
        while let Some(at) = open.pop() {
            if std::mem::replace(&mut found.values[at], true) {
                continue;
            }
            let x = at % width;
            let beside = [
                at - x.min(1),
                at + usize::from(x + 1 < width),
                at.wrapping_sub(width),
                at + width,
            ];
            let is_shade = |&own: &[u8; 3]| {
                gap(own, values[at]) <= NEXT_SHADE && hue(own).dot(hue(color)) > HUE
            };
            open.extend(beside.into_iter().filter(|&next| values.get(next).is_some_and(is_shade)));
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text_and_nothing_else_is_special() {
        let names = |pattern: &str, name| Bare::Name(pattern.into()).names(name);
        assert!(
            names("road*", "road")
                && names("*_a*b", "x_a_b")
                && names("[a]?", "[a]?")
                && names("**", "")
        );
        assert!(
            !names("road", "road_1")
                && !names("ab*ba", "aba")
                && !names("*b*a*", "ab")
                && !names("[a]", "a")
        );
    }
}
