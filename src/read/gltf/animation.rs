//! Reads a file's animations.

use super::Asset;
use crate::base::geometry::model::{Animation, Channel, Interpolation, Property};
use anyhow::{Result, bail, ensure};
use gltf_json::animation as source;
use gltf_json::validation::Checked::Valid;

/// Words in a pointer to a part of a material that is drawn.
const DRAWN: [&str; 6] =
    ["baseColor", "diffuse", "emissive", "alphaCutoff", "metallicFactor", "roughnessFactor"];

impl Asset<'_> {
    /// One without a name goes by its number. One that cannot be played is no fault until it is asked for.
    pub(super) fn animation(&self, number: usize, animation: &source::Animation) -> Animation {
        let name = animation.name.clone().unwrap_or_else(|| number.to_string());
        let channels = animation
            .channels
            .iter()
            .filter_map(|channel| self.channel(animation, channel).transpose());
        match channels.collect() {
            Ok(channels) => Animation { name, channels, fault: None },
            Err(error) => {
                Animation { name, channels: Vec::new(), fault: Some(format!("{error:#}")) }
            }
        }
    }

    /// `None` if it changes nothing in a picture.
    fn channel(
        &self,
        animation: &source::Animation,
        channel: &source::Channel,
    ) -> Result<Option<Channel>> {
        let Some(sampler) = animation.samplers.get(channel.sampler.value()) else {
            return Ok(None);
        };
        let pointer =
            channel.target.extras.as_ref().and_then(|text| serde_json::from_str(text.get()).ok());
        let pointer: String = pointer.unwrap_or_default();
        let property = match channel.target.path {
            Valid(source::Property::Translation) => Property::Translation,
            Valid(source::Property::Rotation) => Property::Rotation,
            Valid(source::Property::Scale) => Property::Scale,
            Valid(source::Property::MorphTargetWeights) => Property::Weights,
            _ if pointer.ends_with("/KHR_node_visibility/visible") => Property::Visibility,
            _ if pointer.starts_with("/materials/")
                && DRAWN.iter().any(|word| pointer.contains(word)) =>
            {
                bail!(
                    "changes {}, and materials are drawn only at rest; export it without that",
                    pointer.escape_debug()
                )
            }
            _ => return Ok(None),
        };
        self.get(channel.target.node)?;
        let (width, values) = match property {
            Property::Translation | Property::Scale => {
                (Some(3), self.floats::<3>(sampler.output)?.into_flattened())
            }
            Property::Rotation => (Some(4), self.floats::<4>(sampler.output)?.into_flattened()),
            Property::Visibility => (Some(1), self.floats::<1>(sampler.output)?.into_flattened()),
            Property::Weights => (None, self.floats::<1>(sampler.output)?.into_flattened()),
        };
        let (interpolation, per_key) = match sampler.interpolation {
            Valid(source::Interpolation::Step) => (Interpolation::Step, 1),
            Valid(source::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = self.floats::<1>(sampler.input)?.into_flattened();
        let keys = times.len() * per_key;
        let fits = keys > 0 && values.len() == keys * width.unwrap_or(values.len() / keys);
        ensure!(fits && times.is_sorted(), "has keys that do not fit their times; export it again");
        Ok(Some(Channel {
            node: channel.target.node.value(),
            property,
            interpolation,
            times,
            values,
        }))
    }
}
