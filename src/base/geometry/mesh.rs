use super::{Coat, Material, MaterialId, Projection, triangle, weld};
use crate::base::math::{Bounds, lerp, turn_normal};
use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    /// Metres from the level's origin.
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear. Painting adds the colour of its coat to this, and takes that coat away.
    pub color: Vec3,
    pub coat: Coat,
    /// Metres of snow; 0 where sheltered.
    pub snow: f32,
    /// Above 0 where snow shows, and 0 where it ends. For separate snow, it is the most metres that the
    /// rounded edge leaves. On a film, it is the alpha.
    pub lip: f32,
    /// The share of its colour that occlusion leaves, where no texture holds that.
    pub light: f32,
    /// What shows here: snow, where that hides the solid.
    pub material: MaterialId,
    /// Whether this is the heightmap's own top surface.
    pub open: bool,
    /// Whether it lies on a sharp edge, where `normal` is only the mean of the faces that meet.
    pub is_crease: bool,
    pub cliff: OnCliff,
}

/// Where a vertex lies among a cliff's beds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnCliff {
    No,
    Ledge,
    /// A ledge's inner edge, and its outer one.
    Foot,
    Brink,
    /// Faces have vertices of their own.
    Face,
}

impl Vertex {
    /// A white vertex that is no part of a terrain.
    pub fn plain(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            color: Vec3::ONE,
            coat: Coat::NONE,
            snow: 0.0,
            lip: -1.0,
            light: 1.0,
            material: MaterialId::GROUND,
            open: false,
            is_crease: false,
            cliff: OnCliff::No,
        }
    }

    /// The same in another material and coat, with no colour of its own.
    #[inline]
    #[must_use]
    pub fn coated(self, material: MaterialId, coat: Coat) -> Self {
        Self { material, coat, color: Vec3::ZERO, ..self }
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
            coat: self.coat.towards(&other.coat, share),
            snow: lerp(self.snow, other.snow, share),
            lip: lerp(self.lip, other.lip, share),
            light: lerp(self.light, other.light, share),
            material: self.material,
            open: self.open && other.open,
            is_crease: self.is_crease && other.is_crease,
            cliff: if self.cliff == other.cliff || other.cliff == OnCliff::No {
                self.cliff
            } else {
                OnCliff::Ledge
            },
        }
    }
}

/// Triangles wind anticlockwise, seen from the air.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Where each vertex lies on a film's pictures. It is empty in a mesh without films.
    pub uvs: Vec<Vec2>,
}

impl Mesh {
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, uvs: Vec::new() }
    }

    /// Triangles that share no vertex.
    pub fn of_faces(faces: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut mesh = Self::default();
        for corners in faces {
            let normal = triangle::cross(corners).normalize_or_zero();
            let triangle = corners.map(|p| mesh.push(Vertex::plain(p, normal)));
            mesh.triangles.push(triangle);
        }
        mesh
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

    /// Whether a triangle follows the heightmap.
    #[inline]
    pub fn is_open(&self, triangle: [u32; 3]) -> bool {
        let corners = triangle.iter().map(|&index| &self.vertices[index as usize]);
        corners.into_iter().all(|vertex| vertex.open && vertex.cliff == OnCliff::No)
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

    /// The corners of each triangle.
    pub fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|&corners| self.corners(corners))
    }

    pub fn bounds(&self) -> Bounds {
        let grow =
            |(min, max): (Vec3, Vec3), v: &Vertex| (min.min(v.position), max.max(v.position));
        let (min, max) = self.vertices.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
        Bounds { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    #[must_use]
    pub fn moved(mut self, transform: Mat4) -> Self {
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = turn_normal(transform, vertex.normal);
        }
        self
    }

    pub fn push(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&other.vertices);
        if !(self.uvs.is_empty() && other.uvs.is_empty()) {
            self.uvs.resize(offset as usize, Vec2::ZERO);
            self.uvs.extend_from_slice(&other.uvs);
            self.uvs.resize(self.vertices.len(), Vec2::ZERO);
        }
        self.triangles
            .extend(other.triangles.iter().map(|triangle| triangle.map(|index| index + offset)));
    }

    /// Welds it, and drops the triangles of no area, as where rounding has brought two corners together.
    #[must_use]
    pub fn cleaned(mut self) -> Self {
        self.weld();
        let has_area = |corners: &[u32; 3]| triangle::cross(self.corners(*corners)) != Vec3::ZERO;
        self.select(self.triangles.iter().copied().filter(has_area))
    }

    /// Doubles the vertices that faces project along different axes, and returns each one's projection.
    pub fn project(&mut self) -> Vec<Projection> {
        let mut copies = vec![[u32::MAX; Projection::COUNT]; self.vertices.len()];
        let mut projected = Self::default();
        let mut projections = Vec::new();
        for &corners in &self.triangles {
            let projection = Projection::facing(triangle::cross(self.corners(corners)));
            let corners = corners.map(|index| {
                let copy = &mut copies[index as usize][projection.index()];
                if *copy == u32::MAX {
                    *copy = projected.push(self.vertices[index as usize]);
                    projections.push(projection);
                }
                *copy
            });
            projected.triangles.push(corners);
        }
        *self = projected;
        projections
    }

    /// The triangles whose flags are set, as a mesh of their own.
    pub fn select_where(&self, flags: Vec<bool>) -> Self {
        self.select(self.triangles.iter().zip(flags).filter_map(|(&own, flag)| flag.then_some(own)))
    }

    /// Some triangles as a mesh of their own, with vertices in order of first use.
    pub fn select(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut renamed = vec![u32::MAX; self.vertices.len()];
        let triangles = triangles.into_iter();
        let count = triangles.size_hint().0;
        let mut part = Self {
            vertices: Vec::with_capacity(self.vertices.len().min(3 * count)),
            triangles: Vec::with_capacity(count),
            uvs: Vec::new(),
        };
        for mut triangle in triangles {
            for index in &mut triangle {
                let new = &mut renamed[*index as usize];
                if *new == u32::MAX {
                    *new = part.push(self.vertices[*index as usize]);
                    part.uvs.extend(self.uvs.get(*index as usize));
                }
                *index = *new;
            }
            part.triangles.push(triangle);
        }
        part
    }
}
