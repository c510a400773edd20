use glam::DMat4;
use glam::{DVec3, Mat4, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// All the triangles of a GLB file. Positions are relative to `origin`.
#[derive(Default)]
pub struct Glb {
    pub origin: DVec3,
    pub nodes: Vec<String>,
    pub positions: Vec<DVec3>,
    pub normals: Vec<Vec3>,
    pub snow: Vec<f32>,
    /// Of the primitives that have them.
    pub uvs: Vec<[f32; 2]>,
    /// `None` where a vertex takes its colour from a texture.
    pub colors: Vec<Option<Vec3>>,
    pub triangles: Vec<[usize; 3]>,
}

type Bits = [u64; 3];

fn bits(p: DVec3) -> Bits {
    (p + 0.0).to_array().map(f64::to_bits)
}

/// The height of a triangle that faces up, if it lies over or under `p`.
fn height_over([a, b, c]: [DVec3; 3], p: DVec3) -> Option<f64> {
    let area = |p: DVec3, q: DVec3, r: DVec3| (q - p).cross(r - p).y;
    let weights = DVec3::new(area(p, b, c), area(a, p, c), area(a, b, p)) / area(a, b, c);
    (area(a, b, c) > 0.0 && weights.min_element() > -1e-3)
        .then(|| weights.dot(DVec3::new(a.y, b.y, c.y)))
}

/// Those of a node and of all under it, each with its transform.
fn primitives<'a>(node: &gltf::Node<'a>, parent: DMat4) -> Vec<(gltf::Primitive<'a>, DMat4)> {
    let placed = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
    let own = node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).map(|own| (own, placed));
    own.chain(node.children().flat_map(|child| primitives(&child, placed))).collect()
}

impl Glb {
    pub fn read(bytes: &[u8]) -> Self {
        Self::part(bytes, |_, _| true)
    }

    /// All but the film of dust round the snow.
    pub fn without_fringe(bytes: &[u8]) -> Self {
        Self::part(bytes, |_, material| material != "snow_fringe")
    }

    /// The primitives that are `wanted`, by the names of their node and their material.
    pub fn part(bytes: &[u8], wanted: impl Fn(&str, &str) -> bool) -> Self {
        let file = gltf::Gltf::from_slice(bytes).unwrap();
        let root = file.default_scene().unwrap().nodes().next().unwrap();
        let mut glb = Self {
            origin: Vec3::from(root.transform().decomposed().0).as_dvec3(),
            ..Self::default()
        };
        for node in root.children() {
            glb.nodes.push(node.name().unwrap().into());
            for (primitive, placed) in primitives(&node, DMat4::IDENTITY) {
                if !wanted(node.name().unwrap(), primitive.material().name().unwrap_or_default()) {
                    continue;
                }
                let reader = primitive.reader(|_| file.blob.as_deref());
                let first = glb.positions.len();
                glb.positions.extend(
                    reader
                        .read_positions()
                        .unwrap()
                        .map(|p| placed.transform_point3(Vec3::from(p).into())),
                );
                glb.normals.extend(reader.read_normals().into_iter().flatten().map(Vec3::from));
                glb.uvs
                    .extend(reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32()));
                glb.colors.extend(
                    reader
                        .read_colors(0)
                        .into_iter()
                        .flat_map(|colors| colors.into_rgb_f32())
                        .map(|c| Some(c.into())),
                );
                glb.colors.resize(glb.positions.len(), None);
                if let Some(snow) = primitive.get(&gltf::Semantic::Extras("SNOW".into())) {
                    glb.snow.extend(
                        gltf::accessor::Iter::<f32>::new(snow, |_| file.blob.as_deref()).unwrap(),
                    );
                }
                let indices: Vec<usize> = match reader.read_indices() {
                    Some(indices) => {
                        indices.into_u32().map(|index| first + index as usize).collect()
                    }
                    None => (first..glb.positions.len()).collect(),
                };
                glb.triangles.extend(indices.as_chunks().0);
            }
        }
        glb
    }

    pub fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.positions[index]))
    }

    /// The edges of one triangle, welded by position. Panics on a non-manifold edge or a flat triangle.
    pub fn open_edges(&self) -> Vec<[DVec3; 2]> {
        let mut edges = BTreeSet::new();
        for [a, b, c] in self.faces() {
            assert!((b - a).cross(c - a).length() > 0.0, "no area at {a}");
            for (from, to) in [(a, b), (b, c), (c, a)] {
                assert!(
                    edges.insert([bits(from), bits(to)]),
                    "{from} to {to} is used twice one way"
                );
            }
        }
        let open = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        open.map(|ends| ends.map(|end| DVec3::from_array(end.map(f64::from_bits)))).collect()
    }

    /// Panics unless the only open edges are on the sides of the bounds.
    pub fn assert_no_cracks(&self) {
        let min = self.positions.iter().copied().fold(DVec3::INFINITY, DVec3::min);
        let max = self.positions.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max);
        for [from, to] in self.open_edges() {
            let on = |side: DVec3| {
                [0, 2].iter().any(|&axis| from[axis] == side[axis] && to[axis] == side[axis])
            };
            assert!(on(min) || on(max), "a crack from {from} to {to}");
        }
    }

    /// Panics unless the vertices at each place have one normal, or part as on a crease.
    pub fn assert_normals_agree(&self) {
        let mut places = BTreeMap::<Bits, Vec<Vec3>>::new();
        for (&position, &normal) in self.positions.iter().zip(&self.normals) {
            places.entry(bits(position)).or_default().push(normal);
        }
        for (place, normals) in places {
            let parts = normals.iter().any(|a| normals.iter().any(|b| a.dot(*b) < 0.971));
            assert!(
                parts || normals.iter().all(|normal| *normal == normals[0]),
                "{normals:?} at {:?}",
                place.map(f64::from_bits)
            );
        }
    }

    /// The least cosine between the normals of two triangles that share a side: -1 at a fold.
    pub fn sharpest_turn(&self) -> f64 {
        let mut facings = BTreeMap::new();
        for [a, b, c] in self.faces() {
            let facing = (b - a).cross(c - a).normalize();
            facings.extend([[a, b], [b, c], [c, a]].map(|side| (side.map(bits), facing)));
        }
        let turns = facings
            .iter()
            .filter_map(|(&[from, to], own)| Some(facings.get(&[to, from])?.dot(*own)));
        turns.fold(1.0, f64::min)
    }

    /// Positive if the triangles face outward.
    pub fn volume(&self) -> f64 {
        let apex = self.positions[0];
        self.faces().map(|[a, b, c]| (a - apex).dot((b - apex).cross(c - apex)) / 6.0).sum()
    }

    /// Of a watertight mesh: 2 for each piece, less 2 for each handle.
    pub fn euler_characteristic(&self) -> i64 {
        assert_eq!(self.open_edges(), Vec::<[DVec3; 2]>::new());
        let points: BTreeSet<Bits> = self.positions.iter().map(|&p| bits(p)).collect();
        points.len() as i64 - self.triangles.len() as i64 / 2
    }

    /// How far a point is from the nearest triangle.
    pub fn distance(&self, p: DVec3) -> f64 {
        let to_face = |[a, b, c]: [DVec3; 3]| {
            let normal = (b - a).cross(c - a).normalize();
            let sides = [(a, b), (b, c), (c, a)];
            if sides.iter().all(|&(from, to)| (to - from).cross(p - from).dot(normal) >= 0.0) {
                return (p - a).dot(normal).abs();
            }
            let to_side = |(from, to): (DVec3, DVec3)| {
                p.distance(from.lerp(
                    to,
                    ((p - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0),
                ))
            };
            sides.map(to_side).into_iter().fold(f64::MAX, f64::min)
        };
        self.faces().fold(f64::MAX, |least, face @ [a, b, c]| {
            let to_box = p.distance_squared(p.clamp(a.min(b).min(c), a.max(b).max(c)));
            if to_box < least * least { least.min(to_face(face)) } else { least }
        })
    }

    /// The highest surface over a place in the world.
    pub fn top_at(&self, x: f64, z: f64) -> f64 {
        let p = DVec3::new(x, 0.0, z) - self.origin;
        self.faces().filter_map(|corners| height_over(corners, p)).fold(f64::NEG_INFINITY, f64::max)
            + self.origin.y
    }

    /// The highest surface over each column of a square lattice, row by row.
    pub fn tops(&self, [width, height]: [u32; 2], spacing: f64) -> Vec<f64> {
        let mut tops = vec![f64::NEG_INFINITY; (width * height) as usize];
        for corners in self.faces() {
            let [a, b, c] = corners.map(|p| p / DVec3::new(spacing, 1.0, spacing));
            let min = (a.min(b).min(c) - 1e-3).ceil();
            let max = (a.max(b).max(c) + 1e-3).floor();
            for z in (min.z as u32..=max.z as u32).filter(|&z| z < height) {
                for x in (min.x as u32..=max.x as u32).filter(|&x| x < width) {
                    if let Some(y) = height_over([a, b, c], DVec3::new(x.into(), 0.0, z.into())) {
                        let top = &mut tops[(z * width + x) as usize];
                        *top = top.max(y);
                    }
                }
            }
        }
        tops
    }
}
