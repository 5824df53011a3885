//! The rules of Col and Snort on bitsets.

use super::set::Set;
use crate::cgt::Player;
use crate::games::ColoringRules;

/// The vertices open to Left, and those open to Right.
pub type Open<S> = [S; 2];

pub fn vertices<S: Set>(open: &Open<S>) -> S {
    open[0].or(&open[1])
}

pub struct Field<S> {
    pub rules: ColoringRules,
    pub neighbors: Vec<S>,
}

impl<S: Set> Field<S> {
    pub fn after(&self, open: &Open<S>, player: Player, vertex: usize) -> Open<S> {
        let mut next = open.clone();
        let barred = self.rules.barred_by(player) as usize;
        next[barred] = next[barred].without(&self.neighbors[vertex]);
        next.iter_mut().for_each(|side| side.remove(vertex));
        next
    }

    /// The neighbours that some move on `vertex` would close to someone. No other edge matters.
    pub fn linked(&self, open: &Open<S>, vertex: usize) -> S {
        let closed_by = |player: Player| &open[self.rules.barred_by(player) as usize];
        match (open[0].has(vertex), open[1].has(vertex)) {
            (true, true) => self.neighbors[vertex].and(&vertices(open)),
            (true, false) => self.neighbors[vertex].and(closed_by(Player::Left)),
            (false, _) => self.neighbors[vertex].and(closed_by(Player::Right)),
        }
    }

    /// Takes the component of its first vertex out of `open`.
    pub fn split_off(&self, open: &mut Open<S>) -> Option<Open<S>> {
        let first = vertices(open).first()?;
        let mut reached = S::empty(self.neighbors.len());
        reached.put(first);
        let mut frontier = reached.clone();
        while let Some(vertex) = frontier.pop() {
            let new = self.linked(open, vertex).without(&reached);
            (reached, frontier) = (reached.or(&new), frontier.or(&new));
        }
        let component = [open[0].and(&reached), open[1].and(&reached)];
        *open = [open[0].without(&reached), open[1].without(&reached)];
        Some(component)
    }
}
