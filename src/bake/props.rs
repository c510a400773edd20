//! Writes what a scatter came to.

use crate::formats::gltf::{has_props, props_document};
use crate::formats::points;
use crate::level::Level;
use crate::paths;
use crate::scatter::{Scattered, Spawn};
use crate::store::Outputs;
use anyhow::{Result, anyhow};

/// About how many bytes these take in a file.
const POINT_BYTES: usize = 190;
const ATTRIBUTE_BYTES: usize = 25;
const NODE_BYTES: usize = 170;
const INSTANCE_BYTES: usize = 40;

pub fn count(scattered: &Scattered) -> u64 {
    scattered.layers.iter().map(|layer| layer.instances.len() as u64).sum()
}

/// `drops` holds, for each point of each layer, the metres that its prop is lowered by.
pub fn write(
    level: &Level,
    scattered: &Scattered,
    drops: &[Vec<f32>],
    outputs: &Outputs,
) -> Result<()> {
    let props = || {
        if !has_props(scattered) {
            return Ok(());
        }
        let file = paths::props(&level.name);
        let pieces = props_document(level, scattered, drops)?.into_glb().map_err(|_| {
            anyhow!("{file} would pass 4 GiB, the limit of a GLB file: spawn fewer props, or make them instanced")
        })?;
        outputs.put_pieces(&file, &pieces)
    };
    let points = || outputs.put_pieces(&paths::points(&level.name), &points::encode(scattered)?);
    let (props, points) = rayon::join(props, points);
    props.and(points)
}

/// Lists the files that [`write`] would write, and returns an estimate of their bytes.
pub fn plan(name: &str, scattered: &Scattered, files: &mut Vec<String>) -> usize {
    files.push(paths::points(name));
    files.extend(has_props(scattered).then(|| paths::props(name)));
    let models = scattered.props.iter().flat_map(|prop| prop.beside.values().chain([&prop.file]));
    let points = scattered.layers.iter().flat_map(|layer| &layer.instances).map(|instance| {
        let node = match instance.spawn {
            Spawn::Nothing => 0,
            Spawn::Prop { is_instanced: true, .. } => INSTANCE_BYTES,
            _ => NODE_BYTES,
        };
        POINT_BYTES + ATTRIBUTE_BYTES * instance.values.len() + node
    });
    models.map(Vec::len).chain(points).sum()
}
