//! Finds the triangles that alpha cuts out, such as leaves, and the part of each that is opaque.

use crate::base::geometry::model::{AlphaMode, PbrMaterial, Primitive, RestPrimitive};
use crate::base::geometry::{components, triangle, weld};
use glam::{Mat3, Vec2, Vec3, Vec4};
use std::collections::BTreeMap;

/// The most probes of alpha along a side. They are otherwise two texels apart.
const MOST_PROBES: f32 = 96.0;
/// A triangle that is opaque over this share only touches the edge of its picture.
const SOLID: f32 = 0.97;
/// A polygon over this share of its triangle is not worth its further corners.
const LARGEST_PART: f32 = 0.4;

pub struct Card {
    pub node: usize,
    pub material: usize,
    pub triangle: [u32; 3],
    pub face: Mat3,
    pub uvs: [Vec2; 3],
    /// A convex polygon round all that is opaque, as weights of the corners.
    pub polygon: Vec<Vec3>,
}

impl Card {
    pub fn middle(&self) -> Vec3 {
        self.polygon.iter().sum::<Vec3>() / self.polygon.len() as f32
    }

    pub fn fan(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        (2..self.polygon.len() as u32).map(|last| [0, last - 1, last])
    }
}

/// The solid triangles of a primitive, and its cards. A sheet that is mostly cards is all cards.
pub fn cards(
    rest: &RestPrimitive,
    primitive: &Primitive,
    pbr: &PbrMaterial,
) -> (Vec<[u32; 3]>, Vec<Card>) {
    let triangles: Vec<_> = rest.drawn().collect();
    let Some(texture) = pbr.texture.as_ref().filter(|_| pbr.alpha_mode != AlphaMode::Opaque) else {
        return (triangles, Vec::new());
    };
    let uvs =
        |corners: [u32; 3]| Vec3::AXES.map(|weights| primitive.texturing_at(corners, weights).0);
    // Foliage uses a few pieces of its picture many times.
    let name = |corners| uvs(corners).map(|uv| uv.to_array().map(f32::to_bits));
    let mut probed = BTreeMap::new();
    let welded = weld(&rest.positions);
    let sheets =
        components(welded.len(), triangles.iter().map(|own| own.map(|at| welded[at as usize])));
    let sheet = |corners: [u32; 3]| sheets[welded[corners[0] as usize] as usize] as usize;
    let mut cut_less_solid = vec![0.0; sheets.len()];
    for &corners in &triangles {
        let (is_cut, _) = probed.entry(name(corners)).or_insert_with(|| {
            let [a, b, c] = uvs(corners);
            let span = texture.transform.transform_vector2((a.max(b).max(c)) - a.min(b).min(c));
            let texels = span.length() * texture.picture.width.max(texture.picture.height) as f32;
            opaque_part((texels / 2.0).clamp(4.0, MOST_PROBES) as u32, |weights| {
                pbr.at(a * weights.x + b * weights.y + c * weights.z, Vec4::ONE).1 >= 0.5
            })
        });
        let area = triangle::cross(rest.face(corners)).length();
        cut_less_solid[sheet(corners)] += if *is_cut { area } else { -area };
    }
    let (cut, solid): (Vec<_>, Vec<_>) = triangles
        .iter()
        .partition(|&&own| probed[&name(own)].0 || cut_less_solid[sheet(own)] > 0.0);
    let card = |triangle: [u32; 3]| Card {
        node: rest.node,
        material: primitive.material,
        triangle,
        face: Mat3::from_cols_array_2d(&rest.face(triangle).map(Vec3::into)),
        uvs: uvs(triangle).map(|uv| texture.transform.transform_point2(uv)),
        polygon: probed[&name(triangle)].1.clone(),
    };
    (solid, cut.into_iter().map(card).filter(|card| card.polygon.len() > 2).collect())
}

/// Whether a triangle is cut out, and a polygon round the rest, from so many probes a side.
fn opaque_part(count: u32, is_opaque: impl Fn(Vec3) -> bool) -> (bool, Vec<Vec3>) {
    let step = (count as f32).recip();
    let probes = (0..=count).flat_map(|u| (0..=count - u).map(move |v| [u, v, count - u - v]));
    let opaque: Vec<_> = probes
        .map(|own| Vec3::from(own.map(|part| part as f32)) * step)
        .filter(|&at| is_opaque(at))
        .collect();
    let mut polygon = Vec3::AXES.to_vec();
    // The bounds along each weight, and along the difference of each two.
    let ways =
        (0..3).flat_map(|axis| [Vec3::AXES[axis], Vec3::AXES[axis] - Vec3::AXES[(axis + 1) % 3]]);
    for way in ways.flat_map(|way| [way, -way]) {
        let most = opaque.iter().map(|at| at.dot(way)).fold(-9.0, f32::max) + step * way.length();
        let mut inside = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [first, second] = [from, to].map(|end| most - end.dot(way));
            inside.extend((first >= 0.0).then_some(from));
            inside.extend((first * second < 0.0).then(|| from.lerp(to, first / (first - second))));
        }
        polygon = inside;
    }
    if polygon.windows(2).map(|ends| ends[0].cross(ends[1]).dot(polygon[0]).abs()).sum::<f32>()
        > LARGEST_PART
    {
        polygon = Vec3::AXES.into();
    }
    ((opaque.len() as f32) < SOLID * ((count + 1) * (count + 2) / 2) as f32, polygon)
}
