//! The search for regions whose vertices fit in a few words, one bit each.
//!
//! It asks "has this part that nimber?" on the kernel (Lemoine and Viennot), which prunes well while the nimber is small.
//! `board.rs` makes the moves, and `space.rs` gives them keys and an order. Three searches of its own take over where the
//! kernel's table costs more than it saves: `small.rs` for parts of a few vertices, `endgames.rs` for the last moves on a
//! dense board, and `exhaustive.rs` for large nimbers on an irregular one.

mod board;
mod endgames;
mod exhaustive;
mod small;
mod space;

use crate::base::{Budget, Result};
use crate::games::KaylesRules;
use crate::solve::kernel::NimberSearch;
use crate::solve::kernel::marks::mark_width;
use exhaustive::ExhaustiveSearch;
use space::{KaylesSpace, Scratch};

/// A graph on the vertices below `order`, and the game that is played on it.
pub struct Subgraph<'a> {
    pub rules: KaylesRules,
    pub is_misere: bool,
    /// Whether a pairing strategy may stand in for search.
    pub may_pair: bool,
    pub order: usize,
    pub edges: &'a [(usize, usize)],
}

/// A search of one subgraph. A part is a component of what is left, or all that is left of a misère game.
pub trait PackedSearch: Send {
    fn has_nimber(&mut self, part: &[u32], nimber: u32, budget: &Budget) -> Result<bool>;

    fn nimber(&mut self, part: &[u32], budget: &Budget) -> Result<u32>;

    /// The ends of each move, the most promising first. The order owes nothing to earlier questions.
    fn moves(&self, part: &[u32]) -> Vec<[u8; 2]>;

    fn positions(&self) -> u64;
}

/// The search that suits `subgraph`.
pub fn search(subgraph: &Subgraph<'_>, budget: &Budget) -> Result<Box<dyn PackedSearch>> {
    Ok(match subgraph.order.div_ceil(64).max(budget.tuning().fewest_words) {
        ..=1 => match Pruned::<1>::new(subgraph, budget)? {
            pruned if ExhaustiveSearch::suits(&pruned.space.board) => {
                Box::new(PrunedThenExhaustive { pruned, exhaustive: None })
            }
            pruned => Box::new(pruned),
        },
        2 => Box::new(Pruned::<2>::new(subgraph, budget)?),
        _ => Box::new(Pruned::<4>::new(subgraph, budget)?),
    })
}

/// The kernel's search.
struct Pruned<const WORDS: usize> {
    space: KaylesSpace<WORDS>,
    search: NimberSearch<Scratch<WORDS>>,
}

impl<const WORDS: usize> Pruned<WORDS> {
    fn new(subgraph: &Subgraph<'_>, budget: &Budget) -> Result<Self> {
        mark_width(WORDS);
        let space = KaylesSpace::new(subgraph, budget)?;
        Ok(Self {
            search: NimberSearch::new(&space, budget).sparing_memory(),
            space,
        })
    }
}

impl<const WORDS: usize> PackedSearch for Pruned<WORDS> {
    fn has_nimber(&mut self, part: &[u32], nimber: u32, budget: &Budget) -> Result<bool> {
        let part = part.iter().copied().collect();
        if self.space.is_mirrored(part) {
            Ok(nimber == 0)
        } else {
            self.search.has_nimber(&self.space, &part, nimber, budget)
        }
    }

    fn nimber(&mut self, part: &[u32], budget: &Budget) -> Result<u32> {
        let part = part.iter().copied().collect();
        if self.space.is_mirrored(part) {
            Ok(0)
        } else {
            self.search.nimber(&self.space, &part, budget)
        }
    }

    fn moves(&self, part: &[u32]) -> Vec<[u8; 2]> {
        self.space.moves(part.iter().copied().collect())
    }

    fn positions(&self) -> u64 {
        self.search.positions()
    }
}

/// Prunes while the questions are about small nimbers, and then searches exhaustively, which answers all the rest.
struct PrunedThenExhaustive {
    pruned: Pruned<1>,
    exhaustive: Option<ExhaustiveSearch>,
}

impl PackedSearch for PrunedThenExhaustive {
    fn has_nimber(&mut self, part: &[u32], nimber: u32, budget: &Budget) -> Result<bool> {
        match self.exhaustive {
            None if nimber < budget.tuning().least_nimber_unpruned as u32 => {
                self.pruned.has_nimber(part, nimber, budget)
            }
            _ => Ok(self.nimber(part, budget)? == nimber),
        }
    }

    fn nimber(&mut self, part: &[u32], budget: &Budget) -> Result<u32> {
        let exhaustive = match &mut self.exhaustive {
            Some(exhaustive) => exhaustive,
            None => {
                for nimber in 0..budget.tuning().least_nimber_unpruned as u32 {
                    if self.pruned.has_nimber(part, nimber, budget)? {
                        return Ok(nimber);
                    }
                }
                // This gives the memory of the tables back.
                self.pruned.search = NimberSearch::new(&self.pruned.space, budget).sparing_memory();
                self.exhaustive.insert(ExhaustiveSearch::new(budget)?)
            }
        };
        exhaustive.nimber(&self.pruned.space.board, part.iter().copied().collect(), budget)
    }

    fn moves(&self, part: &[u32]) -> Vec<[u8; 2]> {
        self.pruned.moves(part)
    }

    fn positions(&self) -> u64 {
        self.pruned.positions() + self.exhaustive.as_ref().map_or(0, |exhaustive| exhaustive.positions)
    }
}
