//! Hands a compiled game to the search by kinds of part.

use super::game::PackedGame;
use crate::base::Result;
use crate::cgt::Player;
use crate::games::Bonus;
use crate::solve::engines::kinds::{self, Splitting};
use std::ops::ControlFlow::Continue;

pub type Catalog = kinds::Catalog<Vec<u64>>;

pub struct CompiledParts<'a, G: PackedGame> {
    game: &'a G,
    registers: G::Registers,
}

impl<'a, G: PackedGame> CompiledParts<'a, G> {
    pub fn of(game: &'a G) -> Self {
        Self { game, registers: game.registers() }
    }

    /// Whether a third of the moves leave several parts. Where it takes many moves to cut a board, the parts are countless.
    pub fn is_brittle(&mut self, root: &G::Words) -> bool {
        let options = Player::BOTH.map(|mover| self.successors(root, mover)).concat();
        let splitting = options.iter().filter(|(option, _)| self.parts(option).len() > 1);
        3 * splitting.count() >= options.len()
    }

    fn successors(&mut self, words: &G::Words, mover: Player) -> Vec<(G::Words, Bonus)> {
        let mut options = Vec::new();
        assert!(self.game.enter(&mut self.registers, words, mover), "rules that may fail do not split");
        _ = self.game.each_successor(&mut self.registers, words, mover, |next| {
            options.push((next.words, Bonus { points: next.points, again: next.again }));
            Continue(())
        });
        options
    }
}

impl<G: PackedGame> Splitting for CompiledParts<'_, G> {
    type Position = G::Words;
    type Key = Vec<u64>;

    fn parts(&mut self, words: &G::Words) -> Vec<(Vec<u64>, G::Words)> {
        let Self { game, registers } = self;
        let mut parts = Vec::new();
        game.each_part(registers, words.clone(), |part, _| parts.push((vec![0; game.key_words()], part)));
        for (key, part) in &mut parts {
            game.write_key(registers, part, key, true);
        }
        parts
    }

    fn options(&mut self, part: &G::Words, mover: Player) -> Result<Option<Vec<(G::Words, Bonus)>>> {
        Ok(Some(self.successors(part, mover)))
    }
}
