//! Finds the vertices that share a position exactly.

use glam::Vec3;

/// A position's bits, with the two zeros made one.
pub type Point = [u32; 3];

pub fn point(p: Vec3) -> Point {
    (p + 0.0).to_array().map(f32::to_bits)
}

/// For each vertex, the first that has its position.
pub fn weld(positions: &[Vec3]) -> Vec<u32> {
    let mask = (positions.len() * 2).next_power_of_two() - 1;
    let mut table = vec![u32::MAX; mask + 1];
    let first = |(index, &position): (usize, &Vec3)| {
        let [x, y, z] = point(position).map(u64::from);
        let mixed = (x << 32 | z).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ y;
        let mut slot =
            ((mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as usize & mask;
        while table[slot] != u32::MAX && positions[table[slot] as usize] != position {
            slot = (slot + 1) & mask;
        }
        table[slot] = table[slot].min(index as u32);
        table[slot]
    };
    positions.iter().enumerate().map(first).collect()
}
