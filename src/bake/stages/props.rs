//! Writes what a scatter came to.

use crate::export::paths::{Output, list};
use crate::scatter::{Scattered, Spawn};
use crate::scene::Scene;
use crate::store::Outputs;
use crate::write::gltf::props_document;
use crate::write::points;
use anyhow::{Result, anyhow};
use rayon::prelude::*;

/// About how many bytes these take in a file.
const POINT_BYTES: usize = 190;
const ATTRIBUTE_BYTES: usize = 25;
const NODE_BYTES: usize = 170;
const INSTANCE_BYTES: usize = 40;

pub fn write(scene: &Scene, outputs: &Outputs) -> Result<()> {
    let Scene { level, scattered, .. } = scene;
    let write = |output: Output| {
        if let Output::Points = output {
            return outputs.put_pieces(output, &points::encode(scattered)?);
        }
        let pieces = props_document(scene)?.into_glb().map_err(|_| {
            let file = output.path(&level.name);
            anyhow!("{file} would pass 4 GiB, the limit of a GLB file: spawn fewer props, or make them instanced")
        })?;
        outputs.put_pieces(output, &pieces)
    };
    list::scatter(scattered).into_par_iter().try_for_each(|output| write(output).map(drop))
}

/// About how many bytes [`write`] would write.
pub fn estimate(scattered: &Scattered) -> usize {
    let models = scattered
        .props
        .iter()
        .flat_map(|prop| prop.source.beside.values().chain([&prop.source.file]));
    let points = scattered.instances().map(|instance| {
        let node = match instance.spawn {
            Spawn::Nothing => 0,
            Spawn::Prop { is_instanced: true, .. } => INSTANCE_BYTES,
            _ => NODE_BYTES,
        };
        POINT_BYTES + ATTRIBUTE_BYTES * instance.values.len() + node
    });
    models.map(Vec::len).chain(points).sum()
}
