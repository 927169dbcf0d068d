//! Tracks which vertices are connected as edges are added.

/// Union-find with path halving.
pub(crate) struct Components {
    parents: Vec<u32>,
}

impl Components {
    pub(crate) fn new(vertices: usize) -> Self {
        Self {
            parents: (0..vertices as u32).collect(),
        }
    }

    /// Links two vertices, and says whether they were apart.
    pub(crate) fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
        a != b
    }

    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let grandparent = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }
}
