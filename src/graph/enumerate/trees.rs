//! Free trees, by the method of Wright, Richmond, Odlyzko and McKay.
//!
//! A rooted tree is the list of its vertices' depths in preorder, with the branches so ordered that the list is
//! greatest. The lists are run through downwards, and those are kept whose root is the centre.

use crate::base::{Result, limits};
use crate::graph::Graph;

/// All trees on some number of vertices, from the path to the star. Vertex 0 is a centre.
pub struct Trees {
    depths: Option<Vec<usize>>,
}

impl Trees {
    pub fn new(order: usize) -> Result<Self> {
        limits::LISTED_TREES.admit(order)?;
        Ok(Self {
            depths: Some((0..=order / 2).chain(1..).take(order).collect()),
        })
    }
}

/// Moves the vertex `at` up a level, and makes all that follows as great as it can be.
fn lower(depths: &mut [usize], at: usize) -> Option<()> {
    let parent = depths[..at].iter().rposition(|&depth| depth + 1 == depths[at])?;
    for vertex in at..depths.len() {
        depths[vertex] = depths[vertex - (at - parent)];
    }
    Some(())
}

/// The depths in the root's first branch, and in all the others.
fn branches(depths: &[usize]) -> (&[usize], &[usize]) {
    depths[1..].split_at(1 + depths[2..].iter().take_while(|&&depth| depth > 1).count())
}

fn height(depths: &[usize]) -> usize {
    depths.iter().copied().max().unwrap_or(0)
}

/// Whether the root is the centre; or, if there are two, the one on the greater half.
fn is_rooted_at_centre(depths: &[usize]) -> bool {
    let (first, others) = branches(depths);
    let sizes = (height(first) - 1, first.len() - 1).cmp(&(height(others), others.len()));
    sizes
        .then_with(|| first[1..].iter().map(|depth| depth - 1).cmp(others.iter().copied()))
        .is_le()
}

fn successor(mut depths: Vec<usize>) -> Option<Vec<usize>> {
    let last_deep = depths.iter().rposition(|&depth| depth > 1)?;
    lower(&mut depths, last_deep)?;
    while !is_rooted_at_centre(&depths) {
        // No tree with this first branch will do any more, so go on to the next branch.
        let end = branches(&depths).0.len();
        let fills_the_tree = depths[end] > 2;
        lower(&mut depths, end)?;
        if fills_the_tree {
            let order = depths.len();
            let height = height(&depths);
            depths.splice(order - height.., 1..=height);
        }
    }
    Some(depths)
}

impl Iterator for Trees {
    type Item = Graph;

    fn next(&mut self) -> Option<Graph> {
        let depths = self.depths.take()?;
        let mut latest_at_depth = vec![0; depths.len()];
        let edges = depths.iter().enumerate().skip(1).map(|(vertex, &depth)| {
            latest_at_depth[depth] = vertex;
            (latest_at_depth[depth - 1], vertex)
        });
        let tree = Graph::numbered(false, depths.len(), edges);
        self.depths = successor(depths);
        Some(tree)
    }
}
