//! Pins what a scatter spawns: a batch for each prop of each layer, and the names of markers.

use super::board::{Board, Item, Shown};
use crate::base::memo::Key;
use crate::scatter::{Instance, Scattered, Spawn};
use crate::terrain::level::Level;
use crate::write::packet::{model_packet, places_packet};
use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;

/// Props are thinned evenly to about this many triangles.
const MOST_TRIANGLES: usize = 3_000_000;
/// The most markers that the page names.
const MOST_MARKERS: usize = 200;

pub fn pin(board: &Board, scattered: &Scattered, level: &Level, shown: &mut Shown) -> Result<()> {
    let mut batches = BTreeMap::<(&str, usize), Vec<&Instance>>::new();
    for layer in &scattered.layers {
        for instance in &layer.instances {
            match instance.spawn {
                Spawn::Prop { prop, .. } => {
                    batches.entry((&layer.name, prop.into())).or_default().push(instance)
                }
                Spawn::Marker(text) if shown.markers.len() < MOST_MARKERS => {
                    let name = &scattered.strings[usize::from(text)];
                    shown.markers.push(
                        json!({ "name": name, "position": instance.position - level.offset() }),
                    );
                }
                _ => {}
            }
        }
    }
    shown.instances = scattered.instances().count();
    let costs = batches
        .iter()
        .map(|((_, prop), all)| scattered.props[*prop].model.triangle_count() * all.len());
    let step = costs.sum::<usize>().div_ceil(MOST_TRIANGLES).max(1);
    if step > 1 {
        shown.warnings.push(format!("the page shows one prop in {step}, since it holds about {MOST_TRIANGLES} triangles of them"));
    }
    let keys: Vec<_> = scattered.props.par_iter().map(|prop| Key::of(&prop.model)).collect();
    for ((layer, prop), instances) in batches {
        let model = &scattered.props[prop].model;
        let shape = board.shape(keys[prop], || Ok(model_packet(keys[prop], model)))?;
        let transforms =
            instances.into_iter().step_by(step).map(|own| own.transform(level.offset(), own.drop));
        let places = Some(places_packet(transforms).into());
        board.pin(
            format!("props {prop} {layer}"),
            Item { shape, places, layer: Some(layer.into()) },
        );
    }
    Ok(())
}
