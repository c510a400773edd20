//! What rays are traced against, and what they find there.

use crate::base::geometry::model::{AlphaMode, PbrMaterial, PosedMesh};
use crate::base::geometry::rays::{Bvh, Hit, RayDirection};
use crate::base::geometry::{Material, MaterialId, MaterialKind, Mesh, Projection, Vertex};
use crate::base::math::Bounds;
use crate::parts::maps::TerrainTexture;
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::sync::Arc;

/// How far off its surface a ray starts, as a share of the scene's radius: well above rounding.
const CLEARANCE: f32 = 2e-5;
/// A ray gives up after passing through this many surfaces.
const MAX_LAYERS: usize = 32;
/// The share of sunlight that gets through one face of ice. It is not bent.
const THROUGH_ICE: f32 = 0.8;

/// The colour of solid that is cut through.
const SECTION: Vec3 = Vec3::new(0.05, 0.045, 0.045);

/// How far along a ray a height is, unless the ray leads away from it.
#[inline]
fn to_height(origin: Vec3, direction: Vec3, height: f32) -> Option<f32> {
    Some((height - origin.y) / direction.y).filter(|distance| (0.0..f32::MAX).contains(distance))
}

/// Triangles ready to trace. Scene space has its origin at the centre of their bounds, so that a
/// level far from its own origin keeps its precision.
pub struct TracedScene {
    mesh: Mesh,
    materials: Vec<Material>,
    /// The posed mesh's vertices and triangles come last in the mesh. These belong to them.
    texturing: Vec<(Vec2, f32)>,
    posed_materials: Vec<Arc<PbrMaterial>>,
    /// Whether any light may pass through each triangle. It is empty if none does.
    see_through: Vec<bool>,
    bvh: Bvh,
    /// The ground's texture, placed in scene space, and whether each triangle is drawn with it.
    terrain_texture: Option<(TerrainTexture, Vec<bool>)>,
    /// The height in scene space above which nothing is drawn.
    cut: Option<f32>,
    /// Where the scene's origin is, in the space that the mesh was given in.
    pub center: Vec3,
    /// The box that holds everything, in scene space.
    pub bounds: Bounds,
    /// The radius of a sphere about the origin that holds everything.
    pub radius: f32,
}

/// A point that a ray reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    /// Where further rays start: just off the surface, on the side that was hit.
    pub origin: Vec3,
    /// The smooth normal, on the side that was hit.
    pub normal: Vec3,
    /// The triangle's own normal, likewise.
    pub facet: Vec3,
    pub albedo: Vec3,
    pub emission: Vec3,
    /// Whether its emission is only its plain colour, which shows in any light.
    pub is_unlit: bool,
    pub mask: f32,
    pub opacity: f32,
    pub kind: MaterialKind,
    pub roughness: f32,
    pub ior: f32,
    /// Whether it is matte under a polish, as the surface of a lake is drawn.
    pub is_glazed: bool,
    /// Whether the ray came from the air.
    pub is_front: bool,
    position: Vec3,
    /// The level's material here; `None` on anything but terrain.
    material: Option<MaterialId>,
}

impl Surface {
    /// Mirrors a direction back out, if it would enter the facet.
    #[inline]
    pub fn away_from_facet(&self, direction: Vec3) -> Vec3 {
        direction - self.facet * (2.0 * direction.dot(self.facet).min(0.0))
    }
}

impl TracedScene {
    /// `materials` must hold every material that the mesh names.
    pub fn new(mut mesh: Mesh, materials: &[Material], posed: PosedMesh) -> Self {
        let is_clear = |material: &Material| material.kind == MaterialKind::Refractive;
        let own =
            mesh.triangles.iter().map(|&corners| is_clear(mesh.material_of(corners).of(materials)));
        let of_model =
            |pbr: &Arc<PbrMaterial>| pbr.alpha_mode != AlphaMode::Opaque || is_clear(&pbr.material);
        let mut see_through: Vec<bool> = own.chain(posed.materials.iter().map(of_model)).collect();
        if !see_through.contains(&true) {
            see_through = Vec::new();
        }
        mesh.append(&posed.mesh);
        let given = if mesh.vertices.is_empty() {
            Bounds::around([glam::DVec3::ZERO])
        } else {
            mesh.bounds()
        };
        let center = given.center().as_vec3();
        mesh.vertices.iter_mut().for_each(|vertex| vertex.position -= center);
        Self {
            bvh: Bvh::new(&mesh),
            mesh,
            terrain_texture: None,
            cut: None,
            texturing: posed.texturing,
            posed_materials: posed.materials,
            see_through,
            center,
            materials: materials.to_vec(),
            bounds: given.moved(-center.as_dvec3()),
            radius: given.size().length() as f32 * 0.5,
        }
    }

    /// Lays a terrain texture, placed as the mesh was given, on the triangles that take textures.
    #[must_use]
    pub fn with_terrain_texture(self, mut terrain_texture: TerrainTexture) -> Self {
        terrain_texture.first -= self.center.xz().as_dvec2();
        let takes_texture = |&triangle: &[u32; 3]| self.mesh.is_textured(triangle, &self.materials);
        let is_textured = self.mesh.triangles
            [..self.mesh.triangles.len() - self.posed_materials.len()]
            .iter()
            .map(takes_texture)
            .collect();
        Self { terrain_texture: Some((terrain_texture, is_textured)), ..self }
    }

    /// Points whose convex hull holds all that can be seen, in the space that the mesh was given in.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.mesh.vertices.iter().map(|vertex| vertex.position + self.center)
    }

    /// How far before the origin camera rays start.
    pub fn camera_distance(&self) -> f32 {
        self.radius * 1.01
    }

    /// Where a ray starts that passes through a surface.
    pub(super) fn behind(&self, surface: &Surface) -> Vec3 {
        // A film lies close over what is behind it.
        let share = if surface.opacity == 0.0 { 0.06 } else { 1.0 };
        surface.position - surface.facet * (self.radius * CLEARANCE * share)
    }

    /// Every surface along a ray, nearest first.
    #[inline]
    pub(super) fn layers(
        &self,
        origin: Vec3,
        direction: &RayDirection,
    ) -> impl Iterator<Item = Surface> {
        let mut origin = origin;
        std::iter::from_fn(move || {
            self.cast(origin, direction).inspect(|surface| origin = self.behind(surface))
        })
        .take(MAX_LAYERS)
    }

    /// The share of sunlight that comes along a ray.
    #[inline]
    pub(super) fn transmittance(&self, origin: Vec3, direction: &RayDirection) -> f32 {
        self.transmittances([(origin, direction)])[0]
    }

    /// The same for rays that lie close.
    #[inline]
    pub(super) fn transmittances<const N: usize>(
        &self,
        rays: [(Vec3, &RayDirection); N],
    ) -> [f32; N] {
        let blockers = self.bvh.blockers(rays);
        std::array::from_fn(|n| blockers[n].map_or(1.0, |blocker| self.past(blocker, rays[n])))
    }

    /// The share of sunlight that comes along a ray which meets this triangle.
    #[inline]
    fn past(&self, blocker: u32, (origin, direction): (Vec3, &RayDirection)) -> f32 {
        if self.cut.is_none() && !self.is_see_through(blocker) {
            return 0.0;
        }
        let through = |light: f32, surface: Surface| {
            let hides =
                if surface.kind == MaterialKind::Refractive { 1.0 - THROUGH_ICE } else { 1.0 };
            Some(light * (1.0 - surface.opacity * hides)).filter(|&light| light > 0.0)
        };
        self.layers(origin, direction).try_fold(1.0, through).unwrap_or(0.0)
    }

    #[inline]
    fn is_see_through(&self, triangle: u32) -> bool {
        self.see_through.get(triangle as usize) == Some(&true)
    }

    #[inline]
    pub(super) fn cast(&self, origin: Vec3, direction: &RayDirection) -> Option<Surface> {
        self.hit(origin, direction).map(|hit| self.surface(&hit, direction.unit))
    }

    /// What a ray hits first, under the cut.
    #[inline]
    pub(super) fn hit(&self, origin: Vec3, direction: &RayDirection) -> Option<Hit> {
        let Some(cut) = self.cut else { return self.bvh.nearest(origin, direction) };
        let skipped = if origin.y > cut { to_height(origin, direction.unit, cut)? } else { 0.0 };
        let hit = self.bvh.nearest(origin + direction.unit * skipped, direction);
        let hit = hit.map(|hit| Hit { distance: hit.distance + skipped, ..hit })?;
        (origin.y + direction.unit.y * hit.distance <= cut).then_some(hit)
    }

    /// Leaves out all that is above a height, in the space that the mesh was given in.
    pub fn cut_at(&mut self, height: Option<f64>) {
        self.cut = height.map(|height| height as f32 - self.center.y);
    }

    /// The face of the cut and its distance, where a ray comes down through that into the solid.
    #[inline]
    pub(super) fn section(&self, origin: Vec3, direction: Vec3) -> Option<(Surface, f32)> {
        let distance = to_height(origin, direction, self.cut.filter(|&cut| origin.y > cut)?)?;
        let position = origin + direction * distance;
        let over = self.bvh.nearest(position, &RayDirection::new(Vec3::Y));
        let roof = self.surface(&over?, Vec3::Y);
        let face = Surface {
            origin: position + Vec3::Y * (self.radius * CLEARANCE),
            normal: Vec3::Y,
            facet: Vec3::Y,
            albedo: SECTION,
            kind: MaterialKind::Diffuse,
            is_front: true,
            position,
            material: None,
            ..roof
        };
        (!roof.is_front && roof.material.is_some()).then_some((face, distance))
    }

    /// Lays a tiling material's pictures on a surface that a ray `width` metres wide has reached.
    #[inline]
    pub(super) fn add_tiling(&self, surface: &mut Surface, direction: Vec3, width: f32) {
        let Some(material) = surface.material.map(|id| id.of(&self.materials)) else { return };
        let Some(tiling) = &material.tiling else { return };
        let projection = Projection::facing(surface.facet);
        let place = tiling.place(projection, surface.position + self.center);
        // A glancing ray covers a long strip. This is the side of a square of its area.
        let footprint =
            width / (tiling.size as f32 * direction.dot(surface.facet).abs().max(0.01).sqrt());
        if let Some(color) = &tiling.color {
            let own = material.color.max(Vec3::splat(f32::MIN_POSITIVE));
            surface.albedo *= color.mipmap.sample(place, footprint) * tiling.tint / own;
        }
        if let Some(normal) = &tiling.normal {
            let bent = normal.mipmap.sample(place, footprint) * 2.0 - 1.0;
            let right = projection.tangent(surface.normal);
            let up = surface.normal.cross(right);
            surface.normal = (right * bent.x + up * bent.y + surface.normal * bent.z)
                .normalize_or(surface.normal);
        }
    }

    /// The first surface along a ray that is not cut out.
    pub(super) fn cast_visible(&self, origin: Vec3, direction: &RayDirection) -> Option<Surface> {
        self.layers(origin, direction).find(|surface| surface.opacity > 0.0)
    }

    /// The first surface along a ray that hides the sky.
    #[inline]
    pub(super) fn cast_opaque(&self, origin: Vec3, direction: &RayDirection) -> Option<Surface> {
        let hit = self.hit(origin, direction)?;
        if !self.is_see_through(hit.triangle) {
            return Some(self.surface(&hit, direction.unit));
        }
        self.layers(origin, direction)
            .find(|surface| surface.opacity >= 0.5 && surface.kind != MaterialKind::Refractive)
    }

    /// As [`Self::hit`], for rays that lie close.
    #[inline]
    pub(super) fn hits<const N: usize>(
        &self,
        rays: [(Vec3, &RayDirection); N],
    ) -> [Option<Hit>; N] {
        match self.cut {
            None => self.bvh.nearest_each(rays),
            Some(_) => rays.map(|(origin, direction)| self.hit(origin, direction)),
        }
    }

    /// The one place where a triangle's attributes become colour and normal.
    #[inline(always)]
    pub(super) fn surface(&self, hit: &Hit, direction: Vec3) -> Surface {
        let triangle = self.mesh.triangles[hit.triangle as usize];
        let vertex = |corner: usize| &self.mesh.vertices[triangle[corner] as usize];
        let a = vertex(0);
        let b = vertex(1);
        let c = vertex(2);
        let mix =
            |a: Vec3, b: Vec3, c: Vec3| a * hit.weights.x + b * hit.weights.y + c * hit.weights.z;
        let position = mix(a.position, b.position, c.position);
        let front =
            (b.position - a.position).cross(c.position - a.position).normalize_or(-direction);
        let side = if front.dot(direction) > 0.0 { -1.0 } else { 1.0 };
        let facet = front * side;
        // Rising to the curve that the normals imply keeps flat facets from shadowing each other:
        // Hanika, "Hacking the Shadow Terminator" (2021).
        let rise = |corner: &Vertex| {
            corner.normal * side * ((corner.position - position).dot(corner.normal) * side).max(0.0)
        };
        let lift = mix(rise(a), rise(b), rise(c));
        let clearance = self.radius * CLEARANCE - lift.dot(facet).min(0.0);
        let (mut albedo, mut normal, textured_mask) = match &self.terrain_texture {
            Some((terrain_texture, is_textured))
                if is_textured.get(hit.triangle as usize) == Some(&true) =>
            {
                let (color, normal, mask) = terrain_texture.at(position);
                (color, normal, Some(mask))
            }
            _ => (mix(a.color, b.color, c.color), mix(a.normal, b.normal, c.normal), None),
        };
        let mut is_unlit = false;
        let mut emission = Vec3::ZERO;
        let mut opacity = 1.0;
        let mut terrain_material = None;
        let material = match (hit.triangle as usize + self.posed_materials.len())
            .checked_sub(self.mesh.triangles.len())
        {
            None => terrain_material.insert(self.mesh.material_of(triangle)).of(&self.materials),
            Some(index) => {
                let pbr = &self.posed_materials[index];
                let first = self.mesh.vertices.len() - self.texturing.len();
                let positions = [a, b, c].map(|corner| corner.position);
                let [a, b, c] = triangle
                    .map(|index| self.texturing[index as usize - first])
                    .map(|(uv, alpha)| uv.extend(alpha));
                let texturing = mix(a, b, c);
                (albedo, opacity) = pbr.at(texturing.truncate(), albedo.extend(texturing.z));
                let uv = texturing.truncate();
                is_unlit = pbr.is_unlit;
                emission = if is_unlit { std::mem::take(&mut albedo) } else { pbr.emission_at(uv) };
                if pbr.normal_texture.is_some() {
                    normal = pbr.normal_at(
                        uv,
                        normal.normalize_or(front),
                        positions,
                        [a, b, c].map(Vec3::truncate),
                    );
                }
                &pbr.material
            }
        };
        let &Material { kind, roughness, ior, is_masked, .. } = material;
        let normal = normal.normalize_or(front) * side;
        Surface {
            position,
            origin: position + lift + facet * clearance,
            normal,
            facet,
            albedo,
            emission,
            is_unlit,
            mask: textured_mask.unwrap_or(is_masked.into()),
            opacity,
            kind,
            roughness,
            ior,
            is_glazed: kind == MaterialKind::Refractive && material.is_water_surface(),
            is_front: side > 0.0,
            material: terrain_material,
        }
    }
}
