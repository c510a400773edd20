//! A bounding volume hierarchy laid out for vector code: eight boxes a node, eight triangles a leaf.

use crate::base::geometry::Mesh;
use glam::Vec3;
use obvhs::aabb::Aabb;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

pub const LANES: usize = 8;

/// Marks a child as an index into the packets rather than the nodes.
pub const PACKET: u32 = 1 << 31;

/// Boxes grow by this share of the largest coordinate, so that rounding lets no ray slip past one.
const BOX_MARGIN: f32 = 4e-6;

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
        let mut bvh = Self { nodes: vec![], packets: vec![], simd: fearless_simd::Level::new() };
        if mesh.triangles.is_empty() {
            bvh.nodes.push(Node::EMPTY);
        } else {
            bvh.add_node(&BinaryTree::new(mesh), 0);
        }
        bvh
    }

    fn add_node(&mut self, tree: &BinaryTree, root: usize) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        for (lane, child) in tree.widest_cut(root).into_iter().enumerate() {
            self.nodes[index].children[lane] = if tree.fits_a_packet(child) {
                self.add_packet(tree, child)
            } else {
                self.add_node(tree, child)
            };
            let bounds = tree.nodes[child].aabb();
            for (axis, [low, high]) in self.nodes[index].sides.iter_mut().enumerate() {
                low[lane] = bounds.min[axis] - tree.margin;
                high[lane] = bounds.max[axis] + tree.margin;
            }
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

/// The two-way tree that is collapsed into a [`Bvh`], with one triangle a leaf.
struct BinaryTree<'a> {
    mesh: &'a Mesh,
    nodes: Vec<Bvh2Node>,
    leaf_triangles: Vec<u32>,
    /// Triangles under each node.
    counts: Vec<u32>,
    margin: f32,
}

impl<'a> BinaryTree<'a> {
    fn new(mesh: &'a Mesh) -> Self {
        let around =
            |[a, b, c]: [Vec3; 3]| Aabb::new(a.min(b).min(c).into(), a.max(b).max(c).into());
        let boxes: Vec<Aabb> = mesh.triangles.iter().map(|&t| around(mesh.corners(t))).collect();
        let built = PlocBuilder::with_capacity(boxes.len()).build(
            PlocSearchDistance::Minimum,
            &boxes,
            (0..boxes.len() as u32).collect(),
            SortPrecision::U64,
            0,
        );
        let whole = built.nodes[0].aabb();
        let margin = BOX_MARGIN * whole.min.abs().max(whole.max.abs()).max_element();
        // The builder puts children after their parents.
        let mut counts = vec![1; built.nodes.len()];
        for (index, node) in built.nodes.iter().enumerate().rev().filter(|(_, n)| !n.is_leaf()) {
            let first = node.first_index as usize;
            debug_assert!(first > index);
            counts[index] = counts[first] + counts[first + 1];
        }
        Self { mesh, nodes: built.nodes, leaf_triangles: built.primitive_indices, counts, margin }
    }

    fn fits_a_packet(&self, node: usize) -> bool {
        self.counts[node] as usize <= LANES
    }

    /// Up to eight nodes that hold all of `root`, found by opening the largest again and again.
    fn widest_cut(&self, root: usize) -> Vec<usize> {
        let mut cut = Vec::with_capacity(LANES);
        cut.push(root);
        while cut.len() < LANES {
            let area = |node: usize| self.nodes[node].aabb().half_area();
            let openable = cut.iter_mut().filter(|node| !self.fits_a_packet(**node));
            let Some(largest) = openable.max_by(|a, b| area(**a).total_cmp(&area(**b))) else {
                break;
            };
            let first = self.nodes[*largest].first_index as usize;
            *largest = first;
            cut.push(first + 1);
        }
        cut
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
