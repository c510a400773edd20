use super::{Material, MaterialId, weld};
use crate::base::math::{Bounds, Key, KeyHasher, lerp};
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Metres from the level's origin.
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear, with the material and any snow already in it.
    pub color: Vec3,
    /// Metres of snow; 0 where sheltered.
    pub snow: f32,
    /// Above 0 where snow shows, and 0 where it ends. For separate snow, it is the most metres that the
    /// rounded edge leaves.
    pub lip: f32,
    /// The share of its colour that occlusion leaves, where no texture holds that.
    pub light: f32,
    /// What shows here: snow, where that hides the solid.
    pub material: MaterialId,
    /// Whether this is the heightmap's own top surface.
    pub open: bool,
    /// Whether it lies on a sharp edge, where `normal` is only the mean of the faces that meet.
    pub is_crease: bool,
}

impl Vertex {
    /// A white vertex that is no part of a terrain.
    pub fn plain(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            color: Vec3::ONE,
            snow: 0.0,
            lip: -1.0,
            light: 1.0,
            material: MaterialId::GROUND,
            open: false,
            is_crease: false,
        }
    }

    /// Its normal as a corner of a triangle that faces this way.
    #[inline]
    pub fn normal_on(&self, facing: Vec3) -> Vec3 {
        if self.is_crease { facing.normalize_or(self.normal) } else { self.normal }
    }

    /// The point `share` of the way to another, in this one's material.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: self.normal.lerp(other.normal, share).normalize_or(self.normal),
            color: self.color.lerp(other.color, share),
            snow: lerp(self.snow, other.snow, share),
            lip: lerp(self.lip, other.lip, share),
            light: lerp(self.light, other.light, share),
            material: self.material,
            open: self.open && other.open,
            is_crease: self.is_crease && other.is_crease,
        }
    }
}

/// Triangles wind anticlockwise, seen from the air.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// A mesh as plain numbers, to be hashed or stored.
#[derive(Serialize, Deserialize)]
pub struct PackedMesh(Vec<[f32; 13]>, Vec<[u32; 3]>);

impl PackedMesh {
    pub fn key(&self) -> Key {
        KeyHasher::new().data(&self.0).data(&self.1).finish()
    }

    pub fn unpacked(self) -> Mesh {
        let vertex = |parts: [f32; 13]| {
            let [position, normal, color] =
                [0, 3, 6].map(|first| Vec3::from_slice(&parts[first..]));
            let [.., snow, lip, light, tags] = parts;
            let [material, open, is_crease, _] = (tags as u32).to_le_bytes();
            Vertex {
                position,
                normal,
                color,
                snow,
                lip,
                light,
                material: MaterialId(material),
                open: open > 0,
                is_crease: is_crease > 0,
            }
        };
        Mesh { vertices: self.0.into_iter().map(vertex).collect(), triangles: self.1 }
    }
}

impl Mesh {
    pub fn packed(&self) -> PackedMesh {
        let parts = |&Vertex {
                         position,
                         normal,
                         color,
                         snow,
                         lip,
                         light,
                         material,
                         open,
                         is_crease,
                     }: &Vertex| {
            let tags = u32::from_le_bytes([material.0, open.into(), is_crease.into(), 0]) as f32;
            let [[x, y, z], [i, j, k], [r, g, b]] =
                [position, normal, color].map(|vector| vector.to_array());
            [x, y, z, i, j, k, r, g, b, snow, lip, light, tags]
        };
        PackedMesh(self.vertices.iter().map(parts).collect(), self.triangles.clone())
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        let position = |index: u32| self.vertices[index as usize].position;
        [position(a), position(b), position(c)]
    }

    /// The material of most of a triangle's corners, or the last defined of three.
    #[inline]
    pub fn material_of(&self, triangle: [u32; 3]) -> MaterialId {
        let material = |corner: usize| self.vertices[triangle[corner] as usize].material;
        match [material(0), material(1), material(2)] {
            [a, b, c] if a == b || a == c => a,
            [_, b, c] if b == c => b,
            [a, b, c] => a.max(b).max(c),
        }
    }

    #[inline]
    pub fn is_open(&self, triangle: [u32; 3]) -> bool {
        triangle.iter().all(|&index| self.vertices[index as usize].open)
    }

    /// Whether a triangle takes its look from pictures laid from above, and not from its corners.
    #[inline]
    pub fn is_textured(&self, triangle: [u32; 3], materials: &[Material]) -> bool {
        self.is_open(triangle) && self.material_of(triangle).of(materials).is_drawn_from_above()
    }

    /// Makes triangles share the first of the vertices that have one position.
    pub fn weld(&mut self) -> Vec<u32> {
        let first = weld(&self.vertices.iter().map(|vertex| vertex.position).collect::<Vec<_>>());
        for index in self.triangles.as_flattened_mut() {
            *index = first[*index as usize];
        }
        first
    }

    pub fn bounds(&self) -> Bounds {
        let grow =
            |(min, max): (Vec3, Vec3), v: &Vertex| (min.min(v.position), max.max(v.position));
        let (min, max) = self.vertices.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
        Bounds { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    pub fn push(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&other.vertices);
        self.triangles
            .extend(other.triangles.iter().map(|triangle| triangle.map(|index| index + offset)));
    }

    /// Some triangles as a mesh of their own, with vertices in order of first use.
    pub fn select(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut renamed = vec![u32::MAX; self.vertices.len()];
        let triangles = triangles.into_iter();
        let count = triangles.size_hint().0;
        let mut part = Self {
            vertices: Vec::with_capacity(self.vertices.len().min(3 * count)),
            triangles: Vec::with_capacity(count),
        };
        for mut triangle in triangles {
            for index in &mut triangle {
                let new = &mut renamed[*index as usize];
                if *new == u32::MAX {
                    *new = part.push(self.vertices[*index as usize]);
                }
                *index = *new;
            }
            part.triangles.push(triangle);
        }
        part
    }
}
