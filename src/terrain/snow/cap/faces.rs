//! Sorts triangles by what snow does on them.

use super::CapSettings;
use super::bare::{Bare, swatches};
use super::cards::{Card, cards};
use crate::base::geometry::model::{Model, RestPrimitive};
use crate::base::geometry::{Material, Mesh, triangle};
use glam::{Mat3, Vec3};
use std::collections::BTreeMap;

/// A face that is bare in part is divided down to this share of the snow's depth.
const FINEST: f32 = 0.4;

pub type Face = [Vec3; 3];

/// All of them shelter one another.
#[derive(Clone, Default, serde::Serialize)]
pub struct Faces {
    /// Each gets a cap of its own.
    pub parts: Vec<Vec<Face>>,
    /// Snow tapers off beside these.
    pub bare: Vec<Face>,
    /// What else stands in the snow's way.
    pub cover: Vec<Face>,
}

pub struct Sorted {
    pub faces: Faces,
    /// The node of each part.
    pub nodes: Vec<usize>,
    pub(super) cards: Vec<Card>,
}

impl Sorted {
    /// `primitives` are some of the model's, in order of node.
    pub fn new(
        model: &Model,
        primitives: &[RestPrimitive],
        list: &[Bare],
        settings: &CapSettings,
    ) -> Self {
        let mut sorted = Self { faces: Faces::default(), nodes: Vec::new(), cards: Vec::new() };
        let is_named = |name: &str| list.iter().any(|own| own.names(name));
        let named = model.with_children(|node| is_named(&model.node_name(node)));
        let mut palettes = BTreeMap::new();
        for rest in primitives {
            if sorted.nodes.last() != Some(&rest.node) {
                sorted.nodes.push(rest.node);
                sorted.faces.parts.push(Vec::new());
            }
            let primitive = &model.meshes[rest.mesh][rest.primitive];
            let pbr = &model.materials[primitive.material];
            let palette =
                &*palettes.entry(primitive.material).or_insert_with(|| swatches(list, pbr));
            let is_all_bare = named[rest.node] || is_named(&pbr.material.name);
            let (solid, mut cut) = cards(rest, primitive, pbr);
            let is_bare = |corners: [u32; 3], weights: Vec3| {
                let (uv, tint) = primitive.texturing_at(corners, weights);
                let position =
                    Mat3::from_cols_array_2d(&rest.face(corners).map(Vec3::into)) * weights;
                let color = pbr.at(uv, tint).0;
                let swatch = palette.as_ref().zip(pbr.texture.as_ref());
                list.iter().any(|own| own.holds(position, color))
                    || swatch.is_some_and(|(palette, texture)| palette[texture.texel_at(uv)])
            };
            for corners in solid {
                sorted.faces.add(rest.face(corners), is_all_bare, list, settings, |weights| {
                    is_bare(corners, weights)
                });
            }
            cut.retain(|card| !is_all_bare && !is_bare(card.triangle, card.middle()));
            sorted.cards.append(&mut cut);
        }
        sorted
    }
}

impl Faces {
    /// One part, whose vertices name a level's `materials`.
    pub fn of_mesh(
        mesh: &Mesh,
        materials: &[Material],
        list: &[Bare],
        settings: &CapSettings,
    ) -> Self {
        let mut faces = Self { parts: vec![Vec::new()], ..Self::default() };
        for &corners in &mesh.triangles {
            let Material { name, color, .. } = mesh.material_of(corners).of(materials);
            let face = mesh.corners(corners);
            let position = |weights: Vec3| Mat3::from_cols(face[0], face[1], face[2]) * weights;
            let is_bare = |weights| list.iter().any(|own| own.holds(position(weights), *color));
            faces.add(face, list.iter().any(|own| own.names(name)), list, settings, is_bare);
        }
        faces
    }

    /// Adds a face to the last part, but for where it `is_bare`. That is asked with the weights of its corners.
    fn add(
        &mut self,
        face: Face,
        is_all_bare: bool,
        list: &[Bare],
        settings: &CapSettings,
        is_bare: impl Fn(Vec3) -> bool,
    ) {
        let mut pieces = Vec::new();
        let holds_snow = settings.kept_on(triangle::cross(face).normalize_or_zero()) > 0.0;
        if is_all_bare || !holds_snow || list.iter().all(|own| matches!(own, Bare::Name(_))) {
            pieces.push((face, is_all_bare));
        } else {
            // Far from the origin, rounding leaves nothing between two near corners.
            let finest = (FINEST * settings.depth).max(1e-5 * face[0].length());
            halve([face, Vec3::AXES], finest, &is_bare, &mut pieces);
        }
        for (piece, is_bare) in pieces {
            self.parts.last_mut().filter(|_| !is_bare).unwrap_or(&mut self.bare).push(piece);
        }
    }

    pub(super) fn solid(&self) -> impl Iterator<Item = Face> {
        self.parts.iter().flatten().chain(&self.bare).copied()
    }
}

/// Halves a piece, given by its corners and their weights, until no side is over `finest`. Halves that agree are
/// joined again.
fn halve(
    mut piece: [Face; 2],
    finest: f32,
    is_bare: &impl Fn(Vec3) -> bool,
    pieces: &mut Vec<(Face, bool)>,
) {
    let side = |first: usize| piece[0][first].distance(piece[0][(first + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
    if side(longest) <= finest {
        return pieces.push((piece[0], is_bare(piece[1].iter().sum::<Vec3>() / 3.0)));
    }
    piece.iter_mut().for_each(|corners| corners.rotate_left(longest));
    let first = pieces.len();
    halve(piece.map(|[a, b, c]| [a, a.midpoint(b), c]), finest, is_bare, pieces);
    halve(piece.map(|[a, b, c]| [a.midpoint(b), b, c]), finest, is_bare, pieces);
    if let [(_, one), (_, other)] = pieces[first..]
        && one == other
    {
        pieces.splice(first.., [(piece[0], one)]);
    }
}
