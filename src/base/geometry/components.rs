//! The connected pieces of a mesh.

/// For each of `count` vertices, the lowest vertex that `triangles` join it to.
pub fn components(count: usize, triangles: impl IntoIterator<Item = [u32; 3]>) -> Vec<u32> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents: Vec<u32> = (0..count as u32).collect();
    for triangle in triangles {
        let roots = triangle.map(|vertex| root(&mut parents, vertex));
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| parents[root as usize] = lowest);
    }
    (0..count as u32).map(|vertex| root(&mut parents, vertex)).collect()
}
