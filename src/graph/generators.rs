//! The standard families of graphs. Vertices are numbered from 0, row by row.

use super::Graph;
use crate::base::{Budget, Error, Result};

/// Builds a graph that is known to have `size` edges, unless it is too large.
fn family(order: usize, size: usize, edges: impl Iterator<Item = (usize, usize)>, budget: &Budget) -> Result<Graph> {
    Graph::admit(order, size, budget)?;
    let mut listed = Vec::with_capacity(size);
    for edge in edges {
        budget.check()?;
        listed.push(edge);
    }
    debug_assert_eq!(listed.len(), size);
    Ok(Graph::numbered(false, order, listed))
}

/// How many pairs there are among `n` things. Like every size here it saturates, to be refused later.
fn pairs(n: usize) -> usize {
    n.saturating_mul(n.saturating_sub(1)) / 2
}

pub fn path(n: usize, budget: &Budget) -> Result<Graph> {
    grid(1, n, budget)
}

/// A cycle of one vertex is a loop, and one of two is a pair of parallel edges.
pub fn cycle(n: usize, budget: &Budget) -> Result<Graph> {
    family(n, n, (0..n).map(|v| (v, (v + 1) % n)), budget)
}

pub fn complete(n: usize, budget: &Budget) -> Result<Graph> {
    family(n, pairs(n), (0..n).flat_map(|u| (u + 1..n).map(move |v| (u, v))), budget)
}

pub fn complete_bipartite(m: usize, n: usize, budget: &Budget) -> Result<Graph> {
    let edges = (0..m).flat_map(|u| (m..m + n).map(move |v| (u, v)));
    family(m.saturating_add(n), m.saturating_mul(n), edges, budget)
}

/// The hub 0 and `n` leaves.
pub fn star(n: usize, budget: &Budget) -> Result<Graph> {
    complete_bipartite(1, n, budget)
}

/// The hub 0, joined to each vertex of a cycle of `n`.
pub fn wheel(n: usize, budget: &Budget) -> Result<Graph> {
    let edges = (1..=n).map(|v| (0, v)).chain((1..=n).map(|v| (v, v % n + 1)));
    family(n.saturating_add(1), n.saturating_mul(2), edges, budget)
}

pub fn grid(rows: usize, columns: usize, budget: &Budget) -> Result<Graph> {
    let order = rows.saturating_mul(columns);
    let size = order.saturating_sub(rows).saturating_add(order.saturating_sub(columns));
    let right = move |v: usize| (!(v + 1).is_multiple_of(columns)).then_some((v, v + 1));
    let down = move |v: usize| (v + columns < order).then_some((v, v + columns));
    family(order, size, (0..order).flat_map(|v| [right(v), down(v)]).flatten(), budget)
}

/// The Cartesian product of two cycles.
pub fn torus(rows: usize, columns: usize, budget: &Budget) -> Result<Graph> {
    let order = rows.saturating_mul(columns);
    let edges = (0..order).flat_map(|v| [(v, v - v % columns + (v + 1) % columns), (v, (v + columns) % order)]);
    family(order, order.saturating_mul(2), edges, budget)
}

pub fn hypercube(dimension: usize, budget: &Budget) -> Result<Graph> {
    let order = 2usize.saturating_pow(dimension.min(64) as u32);
    let edges = (0..order)
        .flat_map(|v| (0..dimension).map(move |bit| (v, v ^ 1 << bit)))
        .filter(|(u, v)| u < v);
    family(order, (order / 2).saturating_mul(dimension), edges, budget)
}

/// The generalised Petersen graph: an outer cycle `0..n`, spokes, and inner vertices joined `k` apart.
pub fn petersen(n: usize, k: usize, budget: &Budget) -> Result<Graph> {
    if n < 3 {
        return Err(Error::mistake(format!("expected at least 3 outer vertices, found {n}")).about("n"));
    }
    if k == 0 || k >= n {
        return Err(Error::mistake(format!("expected a step from 1 to {}, found {k}", n - 1)).about("k"));
    }
    // Stepping half way round would give each inner edge twice.
    let inner = if n - k == k { k } else { n };
    let edges = ((0..n).map(|v| (v, (v + 1) % n)))
        .chain((0..n).map(|v| (v, n + v)))
        .chain((0..inner).map(|v| (n + v, n + (v + k) % n)));
    family(n.saturating_mul(2), n.saturating_mul(2).saturating_add(inner), edges, budget)
}

/// The squares of an `n` by `n` board, joined where a queen can move.
pub fn queens(n: usize, budget: &Budget) -> Result<Graph> {
    let size = pairs(n).saturating_mul(n.saturating_mul(10).saturating_sub(2)) / 3;
    let later = move |square: usize| {
        let row = square / n;
        let column = square % n;
        let below = (1..n - row).flat_map(move |step| {
            let columns = [
                column.checked_sub(step),
                Some(column),
                Some(column + step).filter(|&to| to < n),
            ];
            columns.into_iter().flatten().map(move |to| (row + step) * n + to)
        });
        (square + 1..(row + 1) * n).chain(below).map(move |other| (square, other))
    };
    let order = n.saturating_mul(n);
    family(order, size, (0..order).flat_map(later), budget)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;

    type Family = fn(usize, &Budget) -> Result<Graph>;

    const FAMILIES: [(Family, usize, usize); 11] = [
        (path, 5, 4),
        (cycle, 5, 5),
        (complete, 5, 10),
        (star, 6, 5),
        (wheel, 6, 10),
        (hypercube, 32, 80),
        (queens, 25, 160),
        (|n, budget| complete_bipartite(n, 3, budget), 8, 15),
        (|n, budget| grid(n, 3, budget), 15, 22),
        (|n, budget| torus(3, n, budget), 15, 30),
        (|n, budget| petersen(n.max(3), 2, budget), 10, 15),
    ];

    #[test]
    fn families_have_their_sizes_and_refuse_huge_ones() {
        let budget = Budget::default();
        for (make, order, size) in FAMILIES {
            // `family` compares each predicted size with the edges listed.
            for n in 0..8 {
                make(n, &budget).unwrap();
            }
            let graph = make(5, &budget).unwrap();
            assert_eq!((graph.vertex_count(), graph.edge_count()), (order, size));
            assert_eq!((0..order).map(|v| graph.neighbors(v).len()).sum::<usize>(), 2 * size);
            for huge in [1 << 30, usize::MAX] {
                assert_eq!(make(huge, &budget).unwrap_err().kind(), ErrorKind::Limit);
            }
        }
    }

    #[test]
    fn boards_are_numbered_row_by_row() {
        let budget = Budget::default();
        assert_eq!(grid(2, 3, &budget).unwrap().neighbors(1), [0, 2, 4]);
        assert_eq!(torus(3, 4, &budget).unwrap().neighbors(3), [0, 2, 7, 11]);
        assert_eq!(queens(3, &budget).unwrap().neighbors(1), [0, 2, 3, 4, 5, 7]);
    }
}
