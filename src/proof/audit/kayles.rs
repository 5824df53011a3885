//! Node Kayles and Arc Kayles on sets of vertices, which are the bits of a number.

use super::require;
use crate::base::{Count, Result};
use crate::games::{Kayles, KaylesRules};
use dashu_base::BitTest;
use itertools::Itertools;

pub struct KaylesBoard {
    /// The game with every vertex left.
    pub whole: Kayles,
    pub is_misere: bool,
    /// The neighbours of each vertex. A loop counts only in Arc Kayles.
    pub near: Vec<Count>,
    /// The vertices that each move names, in the order of the rules.
    choices: Vec<(usize, usize)>,
}

/// The vertices of a set, in ascending order.
pub fn members(set: &Count) -> impl Iterator<Item = usize> {
    set.as_words().iter().enumerate().flat_map(|(at, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        let start = at * dashu_int::Word::BITS as usize;
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| start + rest.trailing_zeros() as usize)
    })
}

impl KaylesBoard {
    pub fn new(game: &Kayles, is_misere: bool) -> Self {
        let whole = Kayles { alive: vec![true; game.alive.len()], ..game.clone() };
        let is_arc = game.rules == KaylesRules::Arc;
        let mut near = Vec::new();
        for vertex in 0..game.alive.len() {
            let neighbors = game.graph.neighbors(vertex).into_iter();
            near.push(Self::set_of(neighbors.filter(|&other| is_arc || other != vertex)));
        }
        let ends = |choice| if is_arc { game.graph.ends(choice) } else { (choice, choice) };
        let choices = whole.choices().map(ends).collect();
        Self { whole, is_misere, near, choices }
    }

    pub fn set_of(vertices: impl IntoIterator<Item = usize>) -> Count {
        let mut set = Count::ZERO;
        for vertex in vertices {
            set.set_bit(vertex);
        }
        set
    }

    /// What each move leaves of the vertices `left`.
    pub fn options<'a>(&'a self, left: &'a Count) -> impl Iterator<Item = Count> {
        let legal = self.choices.iter().filter(|(one, other)| left.bit(*one) && left.bit(*other));
        legal.map(move |&(one, other)| self.after(left, one, other))
    }

    /// A move deletes the vertices that it names, and in Node Kayles their neighbours too.
    fn after(&self, left: &Count, one: usize, other: usize) -> Count {
        let mut rest = match self.whole.rules {
            KaylesRules::Node => left ^ (left & &self.near[one]),
            KaylesRules::Arc => left.clone(),
        };
        rest.clear_bit(one);
        rest.clear_bit(other);
        rest
    }

    /// Shows `visit` the components in which there is a move, by their least vertices. A misère game stays whole.
    pub fn each_part(&self, mut left: Count, mut visit: impl FnMut(Count)) {
        if self.is_misere {
            return visit(left);
        }
        while let Some(least) = left.trailing_zeros() {
            // The component is flooded out of `left`, so it is what `left` has lost afterwards.
            let before = left.clone();
            let mut fringe = Self::set_of([least]);
            let has_move = self.whole.rules == KaylesRules::Node || !(&left & &self.near[least]).is_zero();
            while !fringe.is_zero() {
                left ^= &fringe;
                fringe = members(&fringe).fold(Count::ZERO, |all, vertex| all | &self.near[vertex]) & &left;
            }
            if has_move {
                visit(before ^ &left);
            }
        }
    }

    /// The set onto which `images` maps the vertices of `left`, if that is an isomorphism.
    pub fn image(&self, left: &Count, images: &[usize]) -> Result<Count> {
        let vertices = members(left).collect_vec();
        let is_on_board = images.len() == vertices.len() && images.iter().all(|&image| image < self.near.len());
        require(is_on_board, "it does not give each vertex an image on the board")?;
        let target = Self::set_of(images.iter().copied());
        require(target.count_ones() == vertices.len(), "two vertices have the same image")?;
        let image_of = |vertex| images[vertices.partition_point(|&earlier| earlier < vertex)];
        for (&vertex, &image) in vertices.iter().zip(images) {
            let neighbors = left & &self.near[vertex];
            let images_of_neighbors = Self::set_of(members(&neighbors).map(image_of));
            require(images_of_neighbors == &target & &self.near[image], "the map is no isomorphism")?;
        }
        Ok(target)
    }

    /// Checks that the second player can answer each move with its image, which no move deletes along with it.
    pub fn check_pairing(&self, left: &Count, images: &[usize]) -> Result<()> {
        require(!self.is_misere, "a pairing is for normal play")?;
        require(self.image(left, images)? == *left, "the map leaves the position")?;
        let pairs = members(left).zip(images.iter().copied()).collect_vec();
        let is_pair = |&(vertex, image): &(usize, usize)| {
            vertex != image && !self.near[vertex].bit(image) && pairs.binary_search(&(image, vertex)).is_ok()
        };
        require(pairs.iter().all(is_pair), "the map does not swap vertices in pairs that are no neighbours")
    }
}
