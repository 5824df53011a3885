//! Games in which one piece moves on its own, as the robber does in a pursuit. The other variables then form a smaller
//! game, and each of its states stands for all the places of that piece at once.

use crate::compiler::ground::{Codes, Ending, Move, Program, Term, Variable};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// With fewer places, taking them together saves little.
const FEWEST_PLACES: usize = 4;
/// The piece's moves may also write so many other variables, such as whose turn it is.
const MOST_WRITTEN_BESIDE: usize = 2;

/// What a move of the smaller game does to the piece.
#[derive(Clone, Default)]
pub struct PieceStep {
    /// Whether it may stay where it is.
    pub may_stay: bool,
    /// For each place, those from which it may go there. This is empty if it never moves.
    pub sources: Vec<Codes>,
}

#[derive(Clone)]
pub struct Factored {
    pub piece: Variable,
    /// The game of the other variables. It has no endings of its own.
    pub rest: Program,
    /// One for each of its moves.
    pub steps: Vec<PieceStep>,
    /// Each `ends` line, with its condition for each place of the piece.
    pub ends: Vec<(Vec<Term>, Ending)>,
}

impl Factored {
    pub fn of(program: &Program) -> Option<Self> {
        let terms = &program.terms;
        let may_be_piece = |variable: &Variable| terms.is_small(*variable) && terms.size(*variable) >= FEWEST_PLACES;
        let pieces = program
            .variables
            .iter()
            .copied()
            .filter(may_be_piece)
            .filter(|_| !program.may_fail());
        pieces
            .sorted_by_key(|&piece| terms.size(piece))
            .rev()
            .find_map(|piece| Self::by(piece, program.clone()))
    }

    /// About how many states the smaller game has, if its pieces all move without regard to each other.
    pub fn size_if_independent(&self) -> Option<f64> {
        let terms = &self.rest.terms;
        let pieces = self
            .rest
            .variables
            .iter()
            .copied()
            .filter(|&variable| !self.is_phase(variable))
            .collect_vec();
        let moves_one_piece = |listed: &Move| {
            let touched = terms.support(listed.consequences().chain([listed.guard])).into_iter();
            let touched = touched.chain(listed.effects.iter().map(|effect| effect.variable));
            touched.filter(|variable| pieces.contains(variable)).all_equal()
        };
        let are_pieces = pieces.iter().all(|&piece| terms.size(piece) >= FEWEST_PLACES);
        (are_pieces && self.rest.moves.iter().all(moves_one_piece))
            .then(|| pieces.iter().map(|&piece| terms.size(piece) as f64).product())
    }

    /// Whether a variable, such as whose turn it is, is read by most moves.
    fn is_phase(&self, variable: Variable) -> bool {
        let terms = &self.rest.terms;
        let reads = |listed: &&Move| terms.codes_allowed(listed.guard, variable).count() == 1;
        terms.is_small(variable) && 4 * self.rest.moves.iter().filter(reads).count() > 3 * self.rest.moves.len()
    }

    fn by(piece: Variable, mut rest: Program) -> Option<Self> {
        let terms = &mut rest.terms;
        let mut written_beside = Vec::new();
        let mut steps = IndexMap::<Move, PieceStep, FxBuildHasher>::default();
        for mut listed in std::mem::take(&mut rest.moves) {
            let from = terms.codes_allowed(listed.guard, piece);
            let target = match listed.effects_on(piece) {
                [] if from == terms.all_codes(piece) => None,
                [] => Some(from.sole()? as usize),
                [effect] if effect.when == Term::TRUE => Some(terms.constant(effect.value)? as usize),
                _ => return None,
            };
            let mut others = terms.conjuncts(listed.guard);
            others.retain(|conjunct| terms.atom(*conjunct).is_none_or(|atom| atom.0 != piece));
            listed.guard = terms.all(others);
            listed.effects.retain(|effect| effect.variable != piece);
            if terms.support(listed.consequences().chain([listed.guard])).contains(&piece) {
                return None;
            }
            written_beside.extend(listed.effects.iter().map(|effect| effect.variable).filter(|_| target.is_some()));
            let step = steps.entry(listed).or_default();
            match target {
                None => step.may_stay = true,
                Some(target) => {
                    step.sources.resize(terms.size(piece), Codes::EMPTY);
                    step.sources[target] |= from;
                }
            }
        }
        if written_beside.into_iter().unique().count() > MOST_WRITTEN_BESIDE {
            return None;
        }

        let places = (0..terms.size(piece)).map(|place| terms.is(piece, place)).collect_vec();
        let by_place = |(condition, ending)| {
            (places.iter().map(|&is_there| terms.assuming(is_there, condition)).collect(), ending)
        };
        let ends = std::mem::take(&mut rest.ends).into_iter().map(by_place).collect();
        rest.variables.retain(|&variable| variable != piece);
        let (moves, steps) = steps.into_iter().unzip();
        Some(Self { piece, rest: Program { moves, ..rest }, steps, ends })
    }
}
