//! Undirected Edge Geography on a bipartite graph, by linear algebra over GF(2).
//!
//! Let M have a row for each vertex on the token's side and a column for each on the other. The position is P when the
//! token's row is a sum of other rows. Otherwise some sets of columns sum to 1 in that row alone, and the winning moves
//! go to their members. Parallel edges count modulo 2.

use super::equations::{Equation, System};
use super::{Proof, Theorem, exactly, vertex_name};
use crate::base::{Count, Result, TextTable};
use crate::games::token::Link;
use crate::solve::engines::token::reach::{Reach, open_links};
use crate::solve::solver::Method;
use itertools::Itertools;
use std::cell::RefCell;
use std::ops::RangeInclusive;

pub static THEOREM: Theorem = Theorem {
    method: Method::new("rank over GF(2), since the board is bipartite (Fraenkel, Scheinerman and Ullman)", "rank"),
    applies,
    prove,
};

struct Matrix<'a> {
    reach: &'a Reach<'a>,
    sides: Vec<bool>,
    /// The vertices of each side, and each vertex's index among them.
    vertices: [Vec<usize>; 2],
    numbers: Vec<usize>,
    /// The last vertex that a move was from, with the sets of columns that sum to 1 in its row alone.
    solved: RefCell<(Option<usize>, Option<System>)>,
}

fn sides(reach: &Reach<'_>) -> Option<Vec<bool>> {
    reach.sides(|_, _| true)
}

fn applies(reach: &Reach<'_>) -> bool {
    let game = reach.game;
    game.rules.sites_are_edges()
        && !game.graph.is_directed()
        && reach.live_heaps().all(Count::is_one)
        && sides(reach).is_some()
}

fn prove<'a>(reach: &'a Reach<'a>) -> Result<Box<dyn Proof + 'a>> {
    let sides = sides(reach).expect("the theorem applies only to a bipartite board");
    let mut vertices = [Vec::new(), Vec::new()];
    let mut numbers = vec![0; sides.len()];
    // Numbering by distance keeps the rows of a long or flat board short.
    for &vertex in &reach.places {
        let side = &mut vertices[usize::from(sides[vertex])];
        numbers[vertex] = side.len();
        side.push(vertex);
    }
    Ok(Box::new(Matrix { reach, sides, vertices, numbers, solved: RefCell::default() }))
}

impl Matrix<'_> {
    fn side(&self, side: bool) -> &[usize] {
        &self.vertices[usize::from(side)]
    }

    fn neighbors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        open_links(self.reach.game, vertex).map(|link| link.to)
    }

    fn row(&self, vertex: usize, sum: bool) -> Equation {
        Equation::new(&self.neighbors(vertex).map(|other| self.numbers[other]).collect_vec(), sum)
    }

    /// The sets of vertices on the other side that are next to the token an odd number of times, and to no other vertex.
    fn odd_sets(&self, token: usize) -> Result<Option<System>> {
        let rows = self
            .side(self.sides[token])
            .iter()
            .map(|&vertex| self.row(vertex, vertex == token));
        System::solve(self.side(!self.sides[token]).len(), rows, self.reach.budget)
    }

    /// The sets of rows that hold the token's and sum to zero.
    fn even_sets(&self, token: usize) -> Result<Option<System>> {
        let columns = self.side(!self.sides[token]).iter().map(|&vertex| self.row(vertex, false));
        let equations = [Equation::new(&[self.numbers[token]], true)].into_iter().chain(columns);
        System::solve(self.side(self.sides[token]).len(), equations, self.reach.budget)
    }

    fn sheet(&self, title: String, side: bool, set: &System) -> TextTable {
        let mut sheet = TextTable::new(title, &["vertex", "neighbours"]);
        for &vertex in self.side(side).iter().filter(|&&vertex| set.value(self.numbers[vertex])) {
            let neighbors = || self.neighbors(vertex).map(|other| vertex_name(self.reach, other)).join(", ");
            sheet.push(|| vec![vertex_name(self.reach, vertex), neighbors()]);
        }
        sheet
    }
}

impl Proof for Matrix<'_> {
    fn winning_leaves(&self, link: Link) -> Result<Option<RangeInclusive<Count>>> {
        let (one, other) = self.reach.game.graph.ends(link.site);
        let from = one + other - link.to;
        let column = self.numbers[link.to];
        let mut solved = self.solved.borrow_mut();
        if solved.0 != Some(from) {
            *solved = (None, None);
            *solved = (Some(from), self.odd_sets(from)?);
        }
        let Some(sets) = &solved.1 else { return Ok(None) };
        Ok((sets.value(column) || sets.is_free(column, self.reach.budget)?).then(|| exactly(Count::ZERO)))
    }

    fn witness(&self) -> Result<Vec<TextTable>> {
        let Some(token) = self.reach.game.token else {
            return Ok(Vec::new());
        };
        let name = vertex_name(self.reach, token);
        let side = self.sides[token];
        let sheet = match self.even_sets(token)? {
            Some(set) => Some(self.sheet(
                format!("Rows that sum to zero, with that of {name}: always move back to one"),
                side,
                &set,
            )),
            None => (self.odd_sets(token)?).map(|set| {
                self.sheet(format!("Columns whose sum is 1 only at {name}: always move to one"), !side, &set)
            }),
        };
        Ok(sheet.into_iter().collect())
    }
}
