//! The keys of snow on a model, which `model` and `spawn` share.

use super::model::rigid_primitives;
use super::shape::thinnest;
use super::{Bare, CapSettings, ModelSnow};
use crate::base::geometry::Mesh;
use crate::base::geometry::model::Model;
use crate::base::math::color::to_srgb;
use crate::base::math::{Bounds, Seed, sin_cos};
use crate::base::syntax::values::{
    BoolOr, Color, Either, Fraction, Integer, NotNegative, Positive, TextOr, Vector, kind, vector,
};
use crate::base::syntax::{Cursor, Origin};
use crate::terrain::snow::icicles::{IcicleKeys, Icicles};
use crate::terrain::snow::wind_keys::WindKeys;
use anyhow::Result;
use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

/// The default depth, as a share of the model's longest side.
const DEPTH: f64 = 1.0 / 25.0;
/// The deepest snow that a model holds, as a share of its width from above.
const DEEPEST: f64 = 1.0 / 3.0;
/// Degrees by which the strongest wind tilts the fall.
const FULL_TILT: f64 = 50.0;
const FEWEST_TRIANGLES: usize = 600;

/// `true`, a depth, or the keys.
pub type CapValue = BoolOr<Either<{ kind::NUMBER }, Positive, CapKeys>>;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CapKeys {
    /// On a level top under open sky. Default: 1/25 of the model's longest side.
    depth: Option<Positive>,
    /// `[from, to]`: between these slopes, in degrees, faces lose their snow. Default `[60, 85]`.
    shed: Option<[NotNegative; 2]>,
    /// Below 1, the snow draws back into rounded patches that hold this share. Default 1.
    cover: Option<Fraction>,
    /// Tilts the fall, so that windward faces catch more.
    wind: Option<WindKeys>,
    /// An upper limit. Default: twice the model's, and at least 600.
    max_triangles: Option<Integer<4, { 1 << 32 }>>,
    /// Hang from eaves that have snow over them. Default: none, or on a structure those of the level's `snow`.
    icicles: Option<BoolOr<IcicleKeys>>,
    /// What gets no snow: names of materials or nodes, in which `*` is any text; colours; and boxes.
    bare: Option<Vec<TextOr<String, BoxKeys>>>,
    /// It joins other models along its outline from above, where its snow is cut flat. Default `false`.
    tile: Option<bool>,
    /// Default `smooth`.
    style: Option<SnowStyle>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BoxKeys {
    /// The lowest X, Y and Z, in the model's space.
    min: Vector,
    /// The highest.
    max: Vector,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SnowStyle {
    /// Rounded.
    Smooth,
    /// Few facets, shaded flat.
    Flat,
}

impl CapKeys {
    /// `None` for `false`.
    pub fn of(value: &CapValue) -> Option<Self> {
        match value {
            Either::First(is_on) => is_on.then(Self::default),
            Either::Second(Either::First(depth)) => Some(Self::default().or_depth(depth.0)),
            Either::Second(Either::Second(keys)) => Some(keys.clone()),
        }
    }

    pub fn lower(
        &self,
        at: &Cursor,
        model: &Model,
        seed: Seed,
        warnings: &mut Vec<String>,
    ) -> Result<ModelSnow> {
        let faces: Vec<_> =
            rigid_primitives(model).iter().flat_map(|rest| rest.corners()).collect();
        let bare = self.check(at)?;
        Ok(ModelSnow {
            cap: self.lower_for(&at.origin(), &model.pose(None).mesh, &faces, seed, warnings),
            bare,
        })
    }

    /// The same keys, with this depth unless they have their own.
    #[must_use]
    pub fn or_depth(self, depth: f64) -> Self {
        Self { depth: self.depth.or(Some(Positive(depth))), ..self }
    }

    /// Whether they ask for icicles, if they say.
    pub fn has_icicles(&self) -> Option<bool> {
        self.icicles.map(|key| Icicles::of(Some(key), 1.0).is_some())
    }

    /// Checks what can be checked without the mesh, and returns what stays bare.
    pub fn check(&self, at: &Cursor) -> Result<Vec<Bare>> {
        let [from, to] = self.shed.map_or([0.0; 2], |ends| ends.map(|end| end.0 as f32));
        if from > to {
            return Err(at
                .key("shed")
                .error(format_args!("must rise, but goes from {from} to {to}; swap them")));
        }
        let lower = |(key, at): (&TextOr<String, BoxKeys>, Cursor)| match key {
            Either::First(text) if text.starts_with('#') => {
                Ok(Bare::Color(to_srgb(at.decode::<Color>()?.0)))
            }
            Either::First(name) => Ok(Bare::Name(name.clone())),
            Either::Second(BoxKeys { min, max }) if vector(*min).cmpgt(vector(*max)).any() => {
                Err(at.error("has a `min` that is beyond its `max`; swap them"))
            }
            Either::Second(BoxKeys { min, max }) => {
                Ok(Bare::Box(Bounds { min: vector(*min), max: vector(*max) }))
            }
        };
        self.bare.iter().flatten().zip(at.key("bare").items()).map(lower).collect()
    }

    /// For the `faces` of a `whole` mesh that may hold snow.
    pub fn lower_for(
        &self,
        at: &Origin,
        whole: &Mesh,
        faces: &[[Vec3; 3]],
        seed: Seed,
        warnings: &mut Vec<String>,
    ) -> CapSettings {
        let size = whole.bounds().size();
        let width = size.x.max(size.z).max(1e-3 * size.y);
        let is_tile = self.tile == Some(true);
        // Tiles of one set are alike in width, and not in height.
        let default = DEPTH * if is_tile { width } else { size.max_element() };
        let depth = self.depth.map_or(default, |depth| depth.0).min(DEEPEST * width);
        let shed = self.shed.map_or([60.0, 85.0], |ends| ends.map(|end| end.0 as f32));
        let sky = self.wind.map(WindKeys::lower).map_or(Vec3::Y, |wind| {
            let (east, south) = sin_cos(wind.from);
            let (lean, rise) = sin_cos(FULL_TILT * wind.strength);
            DVec3::new(east * lean, rise, south * lean).as_vec3()
        });
        let default_triangles = (2 * whole.triangles.len()).max(FEWEST_TRIANGLES);
        let mut settings = CapSettings {
            depth: depth as f32,
            shed,
            cover: self.cover.map_or(1.0, |cover| cover.0 as f32),
            sky,
            max_triangles: self.max_triangles.map_or(default_triangles, |most| most.0),
            icicles: Icicles::of(self.icicles, depth as f32),
            seed,
            is_tile,
            is_faceted: self.style == Some(SnowStyle::Flat),
        };
        let least = thinnest(faces.iter().copied(), &settings);
        if least == 0.0 {
            let cause = if faces.is_empty() {
                "is all skinned or morphed"
            } else {
                "has no face that looks up"
            };
            warnings.push(format!("{} leaves a model bare, because it {cause}", at.path));
        } else if settings.depth < least {
            settings.depth = least;
            warnings.push(format!("{} is {least:.3e} deep and not {depth:e}, the thinnest that a model of its size can have", at.path));
        }
        settings
    }
}
