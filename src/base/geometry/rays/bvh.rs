//! A bounding volume hierarchy laid out for vector code: eight boxes a node, eight triangles a leaf.

use crate::base::geometry::Mesh;
use crate::base::math::Bounds;
use glam::Vec3;
use obvhs::aabb::Aabb;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use rayon::prelude::*;

pub const LANES: usize = 8;

/// Marks a child as an index into the packets rather than the nodes.
pub const PACKET: u32 = 1 << 31;

/// Boxes grow by this share of the largest coordinate, so that rounding lets no ray slip past one.
const BOX_MARGIN: f32 = 4e-6;

/// From this many triangles, it is worth building on several threads.
const MANY_TRIANGLES: usize = 1 << 16;

#[repr(align(32))]
pub struct Node {
    /// The low then the high side along X, Y and Z. Unused lanes are inside out, and never hit.
    pub sides: [[[f32; LANES]; 2]; 3],
    pub children: [u32; LANES],
}

impl Node {
    const EMPTY: Self = Self {
        sides: [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; 3],
        children: [0; LANES],
    };

    fn set(&mut self, lane: usize, child: u32, bounds: &Aabb, margin: f32) {
        self.children[lane] = child;
        for (axis, [low, high]) in self.sides.iter_mut().enumerate() {
            low[lane] = bounds.min[axis] - margin;
            high[lane] = bounds.max[axis] + margin;
        }
    }
}

/// Unused lanes repeat the last triangle.
#[repr(align(32))]
pub struct Packet {
    /// The triangles' coordinates, indexed by axis, then corner, then lane.
    pub corners: [[[f32; LANES]; 3]; 3],
    pub triangles: [u32; LANES],
}

pub struct Bvh {
    /// The root comes first.
    pub nodes: Vec<Node>,
    pub packets: Vec<Packet>,
    pub simd: fearless_simd::Level,
}

impl Bvh {
    pub fn new(mesh: &Mesh) -> Self {
        let bounds = mesh.bounds();
        let margin = BOX_MARGIN * bounds.min.abs().max(bounds.max.abs()).max_element() as f32;
        let triangles: Vec<u32> = (0..mesh.triangles.len() as u32).collect();
        if triangles.len() < MANY_TRIANGLES {
            return Self::of(mesh, &triangles, margin).0;
        }
        // A large mesh is cut into one part for each lane of the root, and those are built at once.
        let mut parts = vec![triangles];
        while parts.len() < LANES {
            parts = parts.into_par_iter().flat_map_iter(|part| halves(mesh, part)).collect();
        }
        let parts = parts.into_par_iter().with_max_len(1).map(|part| Self::of(mesh, &part, margin));
        let mut whole = Self::of(mesh, &[], margin).0;
        for (lane, (part, bounds)) in parts.collect::<Vec<_>>().into_iter().enumerate() {
            let firsts = [whole.nodes.len() as u32, whole.packets.len() as u32];
            whole.nodes[0].set(lane, firsts[0], &bounds, margin);
            let moved = |child: u32| child + firsts[usize::from(child & PACKET != 0)];
            let nodes = part.nodes.into_iter();
            whole
                .nodes
                .extend(nodes.map(|node| Node { children: node.children.map(moved), ..node }));
            whole.packets.extend(part.packets);
        }
        whole
    }

    /// The hierarchy of some triangles, and their bounds.
    fn of(mesh: &Mesh, triangles: &[u32], margin: f32) -> (Self, Aabb) {
        let mut bvh = Self { nodes: vec![], packets: vec![], simd: fearless_simd::Level::new() };
        if triangles.is_empty() {
            bvh.nodes.push(Node::EMPTY);
            return (bvh, Aabb::empty());
        }
        let tree = BinaryTree::new(mesh, triangles, margin);
        bvh.add_node(&tree, 0);
        (bvh, *tree.nodes[0].aabb())
    }

    fn add_node(&mut self, tree: &BinaryTree, root: usize) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        for (lane, child) in tree.best_cut(root).into_iter().enumerate() {
            let added = if tree.fits_a_packet(child) {
                self.add_packet(tree, child)
            } else {
                self.add_node(tree, child)
            };
            self.nodes[index].set(lane, added, tree.nodes[child].aabb(), tree.margin);
        }
        index as u32
    }

    fn add_packet(&mut self, tree: &BinaryTree, root: usize) -> u32 {
        let mut triangles = [0; LANES];
        tree.fill_with_triangles(root, &mut triangles);
        let mut corners = [[[0.0; LANES]; 3]; 3];
        for (lane, &triangle) in triangles.iter().enumerate() {
            let points = tree.mesh.corners(tree.mesh.triangles[triangle as usize]);
            for (corner, point) in points.into_iter().enumerate() {
                (0..3).for_each(|axis| corners[axis][corner][lane] = point[axis]);
            }
        }
        self.packets.push(Packet { corners, triangles });
        (self.packets.len() as u32 - 1) | PACKET
    }
}

/// Divides triangles about evenly, across the axis along which a sample of them is most spread.
fn halves(mesh: &Mesh, triangles: Vec<u32>) -> [Vec<u32>; 2] {
    let place =
        |&triangle: &u32| mesh.vertices[mesh.triangles[triangle as usize][0] as usize].position;
    let mut some: Vec<Vec3> = triangles.iter().step_by(256).map(place).collect();
    let axis = Bounds::around(some.iter().map(|at| at.as_dvec3())).size().max_position();
    some.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
    let middle = some.get(some.len() / 2).map_or(0.0, |at| at[axis]);
    triangles.into_par_iter().partition::<Vec<_>, Vec<_>, _>(|own| place(own)[axis] < middle).into()
}

/// The least cost of two nodes that share some lanes, and how many the first then has.
#[inline]
fn best_split([first, second]: [[f32; LANES]; 2], lanes: usize) -> (f32, usize) {
    let splits = (1..lanes).map(|share| (first[share - 1] + second[lanes - share - 1], share));
    splits.fold((f32::INFINITY, 1), |best, own| if own.0 < best.0 { own } else { best })
}

/// The two-way tree that is collapsed into a [`Bvh`], with one triangle a leaf.
struct BinaryTree<'a> {
    mesh: &'a Mesh,
    nodes: Vec<Bvh2Node>,
    leaf_triangles: Vec<u32>,
    /// Triangles under each node.
    counts: Vec<u32>,
    /// For each node, and each number of lanes from 1: the least area of all the wide nodes that are needed under it,
    /// if it may take so many. Rays meet nodes in proportion to their areas.
    costs: Vec<[f32; LANES]>,
    margin: f32,
}

impl<'a> BinaryTree<'a> {
    fn new(mesh: &'a Mesh, triangles: &[u32], margin: f32) -> Self {
        let around =
            |[a, b, c]: [Vec3; 3]| Aabb::new(a.min(b).min(c).into(), a.max(b).max(c).into());
        let boxes: Vec<Aabb> = triangles
            .iter()
            .map(|&own| around(mesh.corners(mesh.triangles[own as usize])))
            .collect();
        let built = PlocBuilder::with_capacity(boxes.len()).build(
            PlocSearchDistance::VeryLow,
            &boxes,
            (0..boxes.len() as u32).collect(),
            SortPrecision::U64,
            0,
        );
        // The builder puts children after their parents.
        let mut counts = vec![1; built.nodes.len()];
        let mut costs = vec![[0.0; LANES]; built.nodes.len()];
        for (index, node) in built.nodes.iter().enumerate().rev().filter(|(_, n)| !n.is_leaf()) {
            let first = node.first_index as usize;
            debug_assert!(first > index);
            counts[index] = counts[first] + counts[first + 1];
            if counts[index] as usize > LANES {
                let halves = [costs[first], costs[first + 1]];
                let whole = node.aabb().half_area() + best_split(halves, LANES).0;
                costs[index] =
                    std::array::from_fn(|more| best_split(halves, more + 1).0.min(whole));
            }
        }
        let leaf_triangles =
            built.primitive_indices.iter().map(|&own| triangles[own as usize]).collect();
        Self { mesh, nodes: built.nodes, leaf_triangles, counts, costs, margin }
    }

    fn fits_a_packet(&self, node: usize) -> bool {
        self.counts[node] as usize <= LANES
    }

    /// The cheapest eight nodes or fewer that hold all of `root`: Ylitie, Karras and Laine, "Efficient Incoherent Ray
    /// Traversal on GPUs Through Compressed Wide BVHs" (2017).
    fn best_cut(&self, root: usize) -> Vec<usize> {
        let mut cut = Vec::with_capacity(LANES);
        self.share_out(root, LANES, true, &mut cut);
        cut
    }

    fn share_out(&self, node: usize, lanes: usize, is_root: bool, cut: &mut Vec<usize>) {
        let is_whole = !is_root && self.costs[node][lanes - 1] >= self.costs[node][0];
        if is_whole || self.fits_a_packet(node) {
            return cut.push(node);
        }
        let first = self.nodes[node].first_index as usize;
        let (_, share) = best_split([self.costs[first], self.costs[first + 1]], lanes);
        self.share_out(first, share, false, cut);
        self.share_out(first + 1, lanes - share, false, cut);
    }

    /// Lists the triangles under `root`, repeating the last to the end of `lanes`.
    fn fill_with_triangles(&self, root: usize, lanes: &mut [u32]) {
        let first = self.nodes[root].first_index as usize;
        if self.nodes[root].is_leaf() {
            return lanes.fill(self.leaf_triangles[first]);
        }
        let (left, right) = lanes.split_at_mut(self.counts[first] as usize);
        self.fill_with_triangles(first, left);
        self.fill_with_triangles(first + 1, right);
    }
}
