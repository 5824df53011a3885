//! An unrolled program as a game to search.

use super::game::{Measure, PackedGame, Successor, Traits};
use super::pursuit::Pursuit;
use super::searches::{Run, Searches};
use crate::base::digest::Digester;
use crate::base::{Budget, Error, Result, lock};
use crate::cgt::Player;
use crate::compiler::ending::Ending;
use crate::compiler::ground::Program;
use crate::compiler::ground::analysis::Transitions;
use crate::compiler::ground::classes::Factored;
use crate::compiler::ground::packed::{self, Code, Field, Findings, Layout, Registers};
use crate::solve::kernel::Score;
use crate::solve::kernel::marks::mark;
use crate::solve::solver::{Answer, Question};
use std::ops::ControlFlow;
use std::sync::Mutex;

pub const MOST_WORDS: usize = 16;

/// Why a search has ended with neither an answer nor an error for the user. It is the `reason` of an `Error`.
pub enum UnrolledStop {
    /// The program cannot stand for the rules in the state with these codes, with this player to move.
    Fault { codes: Vec<usize>, mover: Player },
    /// Play has come back to a key, which may be that of a symmetric position.
    Cycle,
}

/// The searches of a program, for any width of state.
pub trait UnrolledSearches: Send + Sync {
    fn findings(&self) -> Findings;

    /// Whether all the places of one piece are taken at once.
    fn is_pursuit(&self) -> bool;

    /// How many kinds of part can come of the state with these codes, if its winner is found by those.
    fn kind_count(&self, run: &Run<'_>, codes: &[usize]) -> Result<Option<usize>>;

    /// Answers a question about the state with these codes, which is the position of the run.
    fn answer(&self, run: &Run<'_>, codes: &[usize], question: &Question) -> Result<Answer>;
}

/// The searches with the narrowest states that hold the program's, if any do. See `Code::new` for the arguments.
pub fn searches(
    program: Program,
    transitions: Option<&Transitions>,
    factored: Option<Factored>,
    root: &[usize],
    budget: &Budget,
) -> Result<Option<Box<dyn UnrolledSearches>>> {
    match Layout::of(&program).words.max(budget.tuning().fewest_words) {
        ..=2 => OfWidth::<2>::boxed(program, transitions, factored, root, budget),
        3..=MOST_WORDS => OfWidth::<MOST_WORDS>::boxed(program, transitions, factored, root, budget),
        _ => Ok(None),
    }
}

struct OfWidth<const WORDS: usize> {
    searches: Searches<UnrolledGame<WORDS>>,
    /// An endless game in which one piece moves on its own, and its analysis so far.
    factored: Option<Factored>,
    pursuit: Mutex<Option<Pursuit>>,
}

impl<const WORDS: usize> OfWidth<WORDS> {
    fn boxed(
        mut program: Program,
        transitions: Option<&Transitions>,
        factored: Option<Factored>,
        root: &[usize],
        budget: &Budget,
    ) -> Result<Option<Box<dyn UnrolledSearches>>> {
        let Some(code) = Code::<WORDS>::new(&mut program, transitions, root, budget)? else {
            return Ok(None);
        };
        mark(if WORDS == MOST_WORDS { "wide states" } else { "narrow states" });
        let searches = Searches::new(UnrolledGame::new(program, code));
        Ok(Some(Box::new(Self { searches, factored, pursuit: Mutex::default() })))
    }

    /// Gives `None` unless the game is a pursuit, and the question needs all its positions.
    fn answer_as_pursuit(&self, run: &Run<'_>, codes: &[usize], question: &Question) -> Result<Option<Answer>> {
        if matches!(question, Question::WinsWithin(..)) {
            return Ok(None);
        }
        // An analysis that an error has cut short is dropped.
        let kept = lock(&self.pursuit).take();
        let pursuit = match (kept, &self.factored) {
            (None, Some(game)) => Pursuit::new(game.clone(), run.case.position.endless_winner()?, run.budget)?,
            (kept, _) => kept,
        };
        let Some(mut pursuit) = pursuit else { return Ok(None) };
        let answer = super::searches::answer_by_fate(question, |first, wants_moves| {
            pursuit.fate(codes, first, wants_moves, run.budget)
        })?;
        *lock(&self.pursuit) = Some(pursuit);
        Ok(Some(answer))
    }
}

impl<const WORDS: usize> UnrolledSearches for OfWidth<WORDS> {
    fn findings(&self) -> Findings {
        self.searches.game.code.findings
    }

    fn is_pursuit(&self) -> bool {
        self.factored.is_some()
    }

    fn kind_count(&self, run: &Run<'_>, codes: &[usize]) -> Result<Option<usize>> {
        let catalog = self.searches.catalog(run, &self.searches.game.code.layout.pack(codes))?;
        Ok(catalog.map(|(catalog, _)| catalog.search.kind_count()))
    }

    fn answer(&self, run: &Run<'_>, codes: &[usize], question: &Question) -> Result<Answer> {
        if let Some(answer) = self.answer_as_pursuit(run, codes, question)? {
            return Ok(answer);
        }

        let game = &self.searches.game;
        let root = game.code.layout.pack(codes);
        if !game.code.findings.credits_score {
            return self.searches.answer(run, &root, question);
        }

        // A search finds only what is still to be earned.
        let [credit] = game.code.credit.of(&mut game.registers(), &root);
        let question = match *question {
            Question::ScoresAtLeast(first, bound) => &Question::ScoresAtLeast(first, bound - credit),
            _ => question,
        };
        Ok(match self.searches.answer(run, &root, question)? {
            Answer::Score(score) => Answer::Score(score + credit),
            answer => answer,
        })
    }
}

struct UnrolledGame<const WORDS: usize> {
    /// What the code was made from, by which a store knows it.
    program: Program,
    code: Code<WORDS>,
    traits: Traits,
    turn: [u64; WORDS],
}

impl<const WORDS: usize> UnrolledGame<WORDS> {
    fn new(program: Program, code: Code<WORDS>) -> Self {
        let findings = code.findings;
        let Field { word, shift, .. } = code.layout.turn;
        let traits = Traits {
            is_impartial: code.is_impartial,
            may_draw: code.may_draw,
            always_ends: findings.always_ends,
            splits: code.parts.is_some(),
            has_sums: false,
            overcounts_moves: code.overcounts_moves && !code.is_impartial,
            has_symmetries: findings.symmetries > 1,
            images: code.keys.image_count(),
            move_numbers: code.side(Player::Left).move_count().max(code.side(Player::Right).move_count()),
            state_bytes: code.layout.bytes(),
            has_costly_keys: findings.merges_positions(),
            dense_bits: (findings.is_analysed && !findings.drops_irrelevant).then_some(64 * word as u32 + shift),
        };
        let mut turn = [0; WORDS];
        code.layout.turn.write(&mut turn, 1);
        Self { program, code, traits, turn }
    }
}

#[inline(always)]
fn successor<const WORDS: usize>(next: packed::Successor<WORDS>) -> Successor<[u64; WORDS]> {
    let packed::Successor { state, id, points, again } = next;
    Successor {
        words: state,
        id,
        points,
        again,
        foreign: None,
        has_more: false,
    }
}

impl<const WORDS: usize> PackedGame for UnrolledGame<WORDS> {
    type Words = [u64; WORDS];
    type Registers = Registers;

    const LEAST_WORK_FOR_HINTS: f32 = 0.0;
    const HAS_QUICK_ENDINGS: bool = true;
    const MAY_SPLIT: bool = true;

    #[inline(always)]
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn registers(&self) -> Registers {
        self.code.assembled.registers()
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((&self.program, self.code.findings.is_analysed, self.code.findings.drops_irrelevant));
        true
    }

    #[inline(always)]
    fn mover(&self, words: &[u64; WORDS]) -> Player {
        self.code.mover(words)
    }

    #[inline(always)]
    fn pass_turn(&self, words: &mut [u64; WORDS]) {
        *words = std::array::from_fn(|at| words[at] ^ self.turn[at]);
    }

    #[inline(always)]
    fn first_words<'w>(&self, words: &'w [u64; WORDS]) -> &'w [u64] {
        words
    }

    #[inline(always)]
    fn ending(&self, registers: &mut Registers, words: &[u64; WORDS]) -> Option<Ending> {
        self.code.endings.of(registers, words)
    }

    #[inline(always)]
    fn enter(&self, registers: &mut Registers, words: &[u64; WORDS], mover: Player) -> bool {
        let side = self.code.side(mover);
        side.enter(registers, words);
        !side.fault.holds(registers)
    }

    #[inline(always)]
    fn each_successor(
        &self,
        registers: &mut Registers,
        words: &[u64; WORDS],
        mover: Player,
        mut visit: impl FnMut(Successor<[u64; WORDS]>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.code.side(mover).each_successor(
            registers,
            words,
            #[inline(always)]
            |next| visit(successor(next)),
        )
    }

    #[inline(always)]
    fn score(&self, registers: &mut Registers, words: &[u64; WORDS]) -> Option<Score> {
        let [score, fault] = self.code.score.of(registers, words);
        (fault == 0).then_some(score)
    }

    fn fault(&self, _: &mut Registers, words: &[u64; WORDS], mover: Player) -> Error {
        let codes = self.code.layout.unpack(words);
        Error::stopped("the unrolled rules have stopped", UnrolledStop::Fault { codes, mover })
    }

    fn cycle(&self, _: &[[u64; WORDS]]) -> Error {
        Error::stopped("the unrolled rules have stopped", UnrolledStop::Cycle)
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        self.code.keys.words
    }

    #[inline(always)]
    fn write_key(&self, registers: &mut Registers, words: &[u64; WORDS], key: &mut [u64], uses_symmetry: bool) {
        self.code.keys.write(registers, words, key, uses_symmetry);
    }

    #[inline(always)]
    fn each_part(&self, registers: &mut Registers, words: [u64; WORDS], mut visit: impl FnMut([u64; WORDS], u32)) {
        match &self.code.parts {
            Some(parts) => parts.each(registers, &words, visit),
            None => visit(words, 1),
        }
    }

    #[inline(always)]
    fn take_small_parts(
        &self,
        registers: &mut Registers,
        words: &mut [u64; WORDS],
        largest: u32,
        small: &mut Vec<[u64; WORDS]>,
    ) -> bool {
        self.code
            .parts
            .as_ref()
            .is_none_or(|parts| parts.take_small(registers, words, largest, small))
    }

    #[inline(always)]
    fn mobility(&self, registers: &mut Registers, words: &[u64; WORDS]) -> [i64; 2] {
        self.code.mobility.of(registers, words)
    }

    #[inline(always)]
    fn points_in_view(&self, registers: &mut Registers, words: &[u64; WORDS]) -> [i64; 2] {
        self.code.points_in_view.of(registers, words)
    }

    #[inline(always)]
    fn potential(&self, registers: &mut Registers, words: &[u64; WORDS]) -> i64 {
        self.code.potential.of(registers, words)[0]
    }

    #[inline(always)]
    fn bounds(&self, registers: &mut Registers, words: &[u64; WORDS], measure: Measure) -> Option<[Score; 2]> {
        let bounds = match measure {
            Measure::Points => &self.code.score_bounds,
            Measure::Length => &self.code.length_bounds,
        };
        Some(bounds.as_ref()?.of(registers, words))
    }
}
