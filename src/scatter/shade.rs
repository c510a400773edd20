//! Darkens the props that stand in caves, as the ground there is. A glTF node has no colour of its own, so each
//! step of darkness is a copy of the prop.

use super::point::Point;
use super::{Scattered, Spawn};
use crate::base::geometry::model::Prop;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
use crate::terrain::surface::{Patch, occlusion};
use glam::IVec2;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The share of its colour that each step leaves a prop.
const STEP: f32 = 0.7;
/// Points share a patch in squares of so many columns.
const BLOCK: i32 = 64;

/// How many steps darker each point is.
pub fn steps(level: &Level, points: &[Point]) -> Vec<u8> {
    let lattice = &level.terrain.lattice;
    let mut blocks = BTreeMap::<[i32; 2], Vec<(usize, IVec2)>>::new();
    for (number, point) in points.iter().enumerate() {
        if point.under.is_sheltered && matches!(point.spawn, Spawn::Prop { .. }) {
            let column = lattice.column_near(point.position - level.offset());
            blocks
                .entry(column.div_euclid(IVec2::splat(BLOCK)).into())
                .or_default()
                .push((number, column));
        }
    }
    let of_block = |own: &Vec<(usize, IVec2)>| -> Vec<(usize, u8)> {
        let around = own.iter().map(|&(_, column)| ColumnRect::around(column, occlusion::REACH));
        let Some(rect) = around.reduce(ColumnRect::union) else { return Vec::new() };
        let patch = Patch::new(&level.terrain, None, rect);
        let sectors = occlusion::Sectors::new(&patch);
        let step = |point: &Point| {
            // One that is sunk into the floor has the light on that.
            let position =
                (point.position - level.offset()).with_y(point.position.y.max(point.under.height));
            let light = occlusion::light(sectors.sky_at(position.as_vec3(), point.under.normal));
            (libm::logf(light) / libm::logf(STEP)).round() as u8
        };
        own.iter().map(|&(number, _)| (number, step(&points[number]))).collect()
    };
    let mut steps = vec![0; points.len()];
    let found: Vec<_> = blocks.par_iter().flat_map_iter(|(_, own)| of_block(own)).collect();
    found.into_iter().for_each(|(number, step)| steps[number] = step);
    steps
}

/// Gives each darkened instance the copy that it needs.
pub fn darken(Scattered { layers, props, .. }: &mut Scattered) {
    let mut copies = BTreeMap::new();
    for instance in
        layers.iter_mut().flat_map(|layer| &mut layer.instances).filter(|own| own.shade > 0)
    {
        let Spawn::Prop { prop, .. } = &mut instance.spawn else { continue };
        *prop = *copies.entry((*prop, instance.shade)).or_insert_with(|| {
            let Ok(number) = u16::try_from(props.len()) else { return *prop };
            let mut copy = Prop { lit: Some(*prop), ..(*props[usize::from(*prop)]).clone() };
            copy.model.darken(|_| libm::powf(STEP, instance.shade.into()));
            props.push(copy.into());
            number
        });
    }
}
