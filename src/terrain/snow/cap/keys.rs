//! The keys of snow on a model, which `model` and `spawn` share.

use super::CapSettings;
use super::model::rigid_parts;
use super::shape::thinnest;
use crate::base::geometry::Mesh;
use crate::base::geometry::model::Model;
use crate::base::math::{Seed, sin_cos};
use crate::base::syntax::values::{BoolOr, Either, Fraction, Integer, NotNegative, Positive, kind};
use crate::base::syntax::{Cursor, Origin};
use crate::terrain::snow::icicles::{IcicleKeys, Icicles};
use crate::terrain::snow::wind_keys::WindKeys;
use anyhow::Result;
use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

/// The default depth, as a share of the model's longest side.
const DEPTH: f64 = 1.0 / 25.0;
/// Degrees by which the strongest wind tilts the fall.
const FULL_TILT: f64 = 50.0;
const FEWEST_TRIANGLES: usize = 600;

/// `true`, a depth, or the keys.
pub type CapValue = BoolOr<Either<{ kind::NUMBER }, Positive, CapKeys>>;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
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
}

impl CapKeys {
    /// `None` for `false`.
    pub fn of(value: CapValue) -> Option<Self> {
        match value {
            Either::First(is_on) => is_on.then(Self::default),
            Either::Second(Either::First(depth)) => {
                Some(Self { depth: Some(depth), ..Self::default() })
            }
            Either::Second(Either::Second(keys)) => Some(keys),
        }
    }

    pub fn lower(
        self,
        at: &Cursor,
        model: &Model,
        seed: Seed,
        warnings: &mut Vec<String>,
    ) -> Result<CapSettings> {
        let faces: Vec<_> =
            rigid_parts(model).into_iter().flat_map(|(_, triangles)| triangles).collect();
        self.check(at)?;
        self.lower_for(&at.origin(), &model.pose(None).mesh, &faces, seed, warnings)
    }

    /// The same keys, with this depth unless they have their own.
    #[must_use]
    pub fn or_depth(self, depth: f64) -> Self {
        Self { depth: self.depth.or(Some(Positive(depth))), ..self }
    }

    /// Whether they ask for icicles, if they say.
    pub fn has_icicles(self) -> Option<bool> {
        self.icicles.map(|key| Icicles::of(Some(key), 1.0).is_some())
    }

    /// Checks what can be checked without the mesh.
    pub fn check(self, at: &Cursor) -> Result<()> {
        let [from, to] = self.shed.map_or([0.0; 2], |ends| ends.map(|end| end.0 as f32));
        let fault = format_args!("must rise, but goes from {from} to {to}; swap them");
        if from > to { Err(at.key("shed").error(fault)) } else { Ok(()) }
    }

    /// For the `faces` of a `whole` mesh that may hold snow.
    pub fn lower_for(
        self,
        at: &Origin,
        whole: &Mesh,
        faces: &[[Vec3; 3]],
        seed: Seed,
        warnings: &mut Vec<String>,
    ) -> Result<CapSettings> {
        let longest = whole.bounds().size().max_element();
        let depth = self.depth.map_or(DEPTH * longest, |depth| depth.0);
        let shed = self.shed.map_or([60.0, 85.0], |ends| ends.map(|end| end.0 as f32));
        if depth > longest {
            return Err(at.error(format_args!(
                "is {depth} deep, which would bury a model {longest:.3} across; lower it, to about {:.3}",
                DEPTH * longest
            )));
        }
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
            is_masked: false,
        };
        let least = thinnest(faces.iter(), &settings);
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
        Ok(settings)
    }
}
