//! Keyframes, timed as glTF times them.

use crate::base::math::quaternion;
use glam::{Quat, Vec3};

/// What an animation can change about a node.
#[derive(Clone, Debug, serde::Serialize)]
pub struct NodePose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The weight of each of its mesh's morph targets.
    pub weights: Vec<f32>,
    /// Whether it and its children show, if its parent does.
    pub is_visible: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
    /// Why it cannot be played, carrying on from its name.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    Visibility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key holds a tangent in, a value and a tangent out.
    Cubic,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds, rising; at least one.
    pub times: Vec<f32>,
    /// As many numbers for each time.
    pub values: Vec<f32>,
}

impl Animation {
    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last()).copied().fold(0.0, f32::max)
    }
}

impl Channel {
    /// The first and last values hold before and after their keys.
    fn sample(&self, time: f32) -> Vec<f32> {
        let after = self.times.partition_point(|&key| key <= time);
        let from = after.saturating_sub(1);
        let to = after.min(self.times.len() - 1);
        let span = self.times[to] - self.times[from];
        let stride = self.values.len() / self.times.len();
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        let a = &self.values[from * stride..][..stride];
        let b = &self.values[to * stride..][..stride];
        match self.interpolation {
            Interpolation::Step => a.to_vec(),
            Interpolation::Linear if self.property == Property::Rotation => {
                quaternion(a).slerp(quaternion(b), t).to_array().to_vec()
            }
            Interpolation::Linear => a.iter().zip(b).map(|(a, b)| a + (b - a) * t).collect(),
            Interpolation::Cubic => {
                let width = stride / 3;
                let s = 1.0 - t;
                let eased = t * t * (3.0 - 2.0 * t);
                let part = |n: usize| {
                    a[width + n] * (1.0 - eased)
                        + b[width + n] * eased
                        + span * t * s * (a[2 * width + n] * s - b[n] * t)
                };
                (0..width).map(part).collect()
            }
        }
    }

    pub(super) fn apply(&self, time: f32, pose: &mut NodePose) {
        let value = self.sample(time);
        match self.property {
            Property::Translation => pose.translation = Vec3::from_slice(&value),
            Property::Rotation => pose.rotation = quaternion(&value),
            Property::Scale => pose.scale = Vec3::from_slice(&value),
            Property::Weights => pose.weights = value,
            Property::Visibility => pose.is_visible = value[0] > 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(property: Property, interpolation: Interpolation, values: &[f32]) -> Channel {
        Channel { node: 0, property, interpolation, times: vec![1.0, 3.0], values: values.to_vec() }
    }

    #[test]
    fn keys_hold_at_the_ends_and_blend_between() {
        let at = |interpolation, values: &[f32]| {
            [0.0, 1.5, 3.0, 9.0]
                .map(|time| channel(Property::Weights, interpolation, values).sample(time)[0])
        };
        assert_eq!(at(Interpolation::Step, &[2.0, 10.0]), [2.0, 2.0, 10.0, 10.0]);
        assert_eq!(at(Interpolation::Linear, &[2.0, 10.0]), [2.0, 4.0, 10.0, 10.0]);
        assert_eq!(
            at(Interpolation::Cubic, &[0.0, 2.0, 4.0, 4.0, 10.0, 0.0]),
            [2.0, 4.0, 10.0, 10.0]
        );
        assert_eq!(at(Interpolation::Cubic, &[0.0, 2.0, 0.0, 0.0, 10.0, 0.0])[1], 3.25);
    }

    #[test]
    fn rotations_take_the_short_way_at_an_even_pace() {
        let keys = [Quat::IDENTITY, -Quat::from_rotation_y(2.0)].map(|key| key.to_array());
        let turned = quaternion(
            &channel(Property::Rotation, Interpolation::Linear, keys.as_flattened()).sample(1.5),
        );
        assert!(turned.abs_diff_eq(Quat::from_rotation_y(0.5), 1e-5));
    }
}
