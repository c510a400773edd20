//! Water on the lattice: which columns it covers, and how far each is from the shore.

use super::{Clearance, ColumnRect, Grid, Ground, Lattice};
use glam::{DVec2, DVec3, IVec2};

/// Cells from the shore beyond which all is one, to snow and to the mesh of the ground.
pub const SHORE_REACH: i32 = Clearance::REACH as i32;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy, Debug)]
pub struct WaterColumn {
    /// The height of the water's surface, on a column that it covers or that is beside one. NaN on most others.
    pub surface: f32,
    /// Metres from that down to the ground. It is negative on a bank.
    pub depth: f32,
    /// Which of the ground's waters that is, or is nearest.
    pub water: u16,
    pub is_wet: bool,
    /// Whether it is dry, and beside a wet column.
    pub is_bank: bool,
    /// Cells from the shoreline, which are negative in the water.
    pub shore: f32,
}

/// The columns of `rect`, with their distances from the shore up to `reach` cells. It reads the ground one column
/// beyond that. `None` if no water is near.
pub fn water_columns(
    ground: &Ground,
    lattice: &Lattice,
    rect: ColumnRect,
    reach: i32,
) -> Option<Grid<WaterColumn>> {
    let wide = rect.grown(reach + 1).clipped(lattice.rect);
    let mut columns = flooded(ground, lattice, wide, reach as f32)?;
    let wet: Vec<_> = wide.columns().filter(|&at| columns[at].is_wet).collect();
    for &at in &wet {
        let own = columns[at];
        for near in ColumnRect::around(at, 1).clipped(wide).columns() {
            let bank = &mut columns[near];
            // Lakes come before rivers, and have the last word, so that they stay level.
            if !bank.is_wet && (bank.surface.is_nan() || own.water < bank.water) {
                (bank.surface, bank.water) = (own.surface, own.water);
                bank.depth = ground.depth_under(own.surface, lattice.place(near));
            }
            bank.is_bank = !bank.is_wet;
        }
    }
    for (at, step) in wet.into_iter().flat_map(|at| SIDES.map(|step| (at, step))) {
        if !wide.contains(at + step) || columns[at + step].is_wet {
            continue;
        }
        let (water, shore) = (columns[at].water, shoreline(&columns, [at, at + step]));
        for near in ColumnRect::around(at, reach + 1).clipped(rect).columns() {
            let own = &mut columns[near];
            let distance = near.as_dvec2().distance(shore) as f32;
            if distance < own.shore {
                own.shore = distance;
                own.water = if own.surface.is_nan() { water } else { own.water };
            }
        }
    }
    let mut columns = columns.part(rect);
    columns.values.iter_mut().filter(|own| own.is_wet).for_each(|own| own.shore = -own.shore);
    Some(columns)
}

/// Where the shoreline passes between a wet column and a dry one, counted in columns.
pub fn shoreline(columns: &Grid<WaterColumn>, [wet, dry]: [IVec2; 2]) -> DVec2 {
    let share = columns[wet].depth / (columns[wet].depth - columns[dry].depth.min(0.0));
    wet.as_dvec2().lerp(dry.as_dvec2(), share.into())
}

/// Each column with the highest water that has a surface there.
fn flooded(
    ground: &Ground,
    lattice: &Lattice,
    rect: ColumnRect,
    shore: f32,
) -> Option<Grid<WaterColumn>> {
    let dry = WaterColumn {
        surface: f32::NAN,
        depth: f32::NAN,
        water: 0,
        is_wet: false,
        is_bank: false,
        shore,
    };
    let mut columns = None;
    for (water, number) in ground.waters.iter().zip(0..) {
        for [min, max] in water.tracts(lattice.corners(rect)) {
            let columns = columns.get_or_insert_with(|| Grid::filled(rect, dry));
            let [min, max] = [(min / lattice.spacing).ceil(), (max / lattice.spacing).floor()]
                .map(|at| at.as_ivec2());
            for at in (ColumnRect { min, max }).clipped(rect).columns() {
                let (own, place) = (&mut columns[at], lattice.place(at));
                if let Some(surface) =
                    water.surface_at(place).filter(|&y| own.surface.is_nan() || y > own.surface)
                {
                    let depth = ground.depth_under(surface, place);
                    *own = WaterColumn {
                        surface,
                        depth,
                        water: number,
                        is_wet: depth > Ground::SHALLOWEST,
                        ..dry
                    };
                }
            }
        }
    }
    columns
}

/// Points along the shoreline of the water of this number, about a pixel apart.
pub fn shore_of(ground: &Ground, number: usize) -> impl Iterator<Item = DVec3> {
    let water = &ground.waters[number];
    let pixels = water.surfaces.pixels().filter(|own| !own.1.is_nan());
    pixels.flat_map(move |(at, surface)| {
        let place = at.as_dvec2() * water.pixel_size;
        let depth = ground.depth_under(surface, place);
        SIDES.into_iter().filter(move |_| depth > 0.0).filter_map(move |step| {
            let next = (at + step).as_dvec2() * water.pixel_size;
            let beyond = ground.depth_under(surface, next);
            let shore = place.lerp(next, (depth / (depth - beyond)).into());
            (beyond <= 0.0).then(|| DVec3::new(shore.x, surface.into(), shore.y))
        })
    })
}
