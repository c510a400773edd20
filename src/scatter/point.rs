use super::Spawn;
use crate::base::geometry::MaterialId;
use crate::base::math::Seed;
use glam::{DVec3, Quat, Vec3};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Point {
    /// Metres from the world's origin, not the level's.
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// From 0 to 1.
    pub density: f32,
    /// Its full size, before `scale`.
    pub bounds: Vec3,
    pub color: Vec3,
    pub seed: Seed,
    pub under: Under,
    /// Whether it keeps to the surface when it is moved sideways.
    pub is_grounded: bool,
    /// Whether it was put on water, and so may stay there.
    pub is_afloat: bool,
    /// If it is to be sunk into the ground once its model is known, the metres to stay above that.
    pub sink: Option<f32>,
    pub spawn: Spawn,
    /// Named attributes, each with the hash of its name.
    values: Vec<(u64, DVec3)>,
}

/// The surface under a point.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Under {
    pub height: f64,
    pub normal: Vec3,
    pub snow: f32,
    /// What lies under the snow.
    pub material: MaterialId,
    pub is_sheltered: bool,
    /// Whether it is the surface of water, frozen or not.
    pub is_water: bool,
    /// The height of the bare solid, under any snow or water, and the Y of its normal.
    pub ground_height: f64,
    pub ground_cos: f32,
}

impl Under {
    /// What a point over nothing has.
    pub const NOTHING: Self = Self {
        height: 0.0,
        normal: Vec3::Y,
        snow: 0.0,
        material: MaterialId::GROUND,
        is_sheltered: false,
        is_water: false,
        ground_height: 0.0,
        ground_cos: 1.0,
    };
}

impl Point {
    pub fn new(position: DVec3, seed: Seed) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            density: 1.0,
            bounds: Vec3::ONE,
            color: Vec3::ONE,
            seed,
            under: Under::NOTHING,
            is_grounded: false,
            is_afloat: false,
            sink: None,
            spawn: Spawn::Nothing,
            values: Vec::new(),
        }
    }

    pub fn facing(position: DVec3, rotation: Quat, seed: Seed) -> Self {
        Self { rotation, ..Self::new(position, seed) }
    }

    /// Whether it has a higher random priority than another of the same list.
    #[inline]
    pub fn outranks(&self, other: &Self, step: Seed) -> bool {
        (self.seed_for(step), std::ptr::from_ref(self))
            > (other.seed_for(step), std::ptr::from_ref(other))
    }

    /// A seed of this point's own, for the step whose seed is `step`.
    #[inline]
    pub fn seed_for(&self, step: Seed) -> Seed {
        self.seed.with(step.bits() as i64)
    }

    /// A copy with a seed of its own, moved by `offset` along this point's axes.
    pub fn child(&self, step: Seed, number: usize, offset: Vec3) -> Self {
        Self {
            position: self.position + (self.rotation * offset).as_dvec3(),
            seed: self.seed_for(step).with(number as i64),
            ..self.clone()
        }
    }

    /// Whether it keeps to a surface that has open sky over it.
    #[inline]
    pub fn is_on_top(&self) -> bool {
        self.is_grounded && !self.under.is_sheltered
    }

    /// Its size in metres.
    pub fn size(&self) -> Vec3 {
        (self.bounds * self.scale).abs()
    }

    /// Two points on open ground are as far apart as on a map, so that a slope packs them no closer.
    #[inline]
    pub fn offset_to(&self, other: &Self) -> DVec3 {
        let offset = other.position - self.position;
        if self.is_on_top() && other.is_on_top() { offset.with_y(0.0) } else { offset }
    }

    pub fn value(&self, name: u64) -> Option<DVec3> {
        self.values.iter().find(|own| own.0 == name).map(|own| own.1)
    }

    pub fn set_value(&mut self, name: u64, value: DVec3) {
        match self.values.iter_mut().find(|own| own.0 == name) {
            Some(own) => own.1 = value,
            None => {
                self.values.reserve_exact(1);
                self.values.push((name, value));
            }
        }
    }
}
