//! All the code that a search of one program runs.

use super::{Assembled, Assembler, Endings, Guards, KeyPlan, Keys, Layout, Numbers, PartPlan, Parts, Registers, Side};
use crate::base::{Budget, Lease, Result};
use crate::cgt::Player;
use crate::compiler::ground::analysis::{self, Freezing, MOST_LISTED, Symmetries, Termination, Transitions};
use crate::compiler::ground::{Ending, Program, Term};
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;

/// How many states are tried, to see whether forgetting makes any of them equal.
const STATES_SAMPLED: usize = 1_000;
/// Forgetting is worth its time if it saves one key in this many, since a long search saves far more than a short one.
const LEAST_PART_SAVED: usize = 50;

/// A point that one move would earn counts this many times as much as one that the score may yet give.
const WEIGHT_OF_OFFER: i64 = 2;

/// What the analysis found, and the code uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub is_analysed: bool,
    /// The order of the group, as `Symmetries::count` gives it.
    pub symmetries: usize,
    /// Whether keys are canonical images, found without listing the group.
    pub labels_canonically: bool,
    /// Whether keys leave out the variables that can no longer matter.
    pub drops_irrelevant: bool,
    /// Whether keys and parts allow for variables that no move can change any longer.
    pub has_freezing: bool,
    pub splits: bool,
    pub always_ends: bool,
    /// Whether moves earn at once some of what the `score` line counts.
    pub credits_score: bool,
    /// Whether the walks that guards take run side by side.
    pub batches_walks: bool,
}

impl Findings {
    /// Whether different positions can share an answer.
    pub fn merges_positions(self) -> bool {
        self.symmetries > 1 || self.drops_irrelevant || self.splits
    }
}

pub struct Code<const WORDS: usize> {
    pub layout: Layout,
    pub assembled: Assembled,
    /// Left's moves, and Right's unless they are the same.
    sides: Vec<Side<WORDS>>,
    pub endings: Endings,
    /// What the `score` line gives, and 1 if it fails.
    pub score: Numbers<2>,
    /// The part of Left's score that earlier moves have earned, and which `score` leaves out.
    pub credit: Numbers<1>,
    pub keys: Keys,
    pub parts: Option<Parts>,
    /// About how many moves Left has, and how many Right has.
    pub mobility: Numbers<2>,
    /// Whether that counts many moves that are not legal.
    pub overcounts_moves: bool,
    /// A guess at the points that Left can soon earn, and at Right's.
    pub points_in_view: Numbers<2>,
    /// How much can still change.
    pub potential: Numbers<1>,
    pub length_bounds: Option<Numbers<2>>,
    pub score_bounds: Option<Numbers<2>>,
    /// Whether the game is the same with the players swapped.
    pub is_impartial: bool,
    pub may_draw: bool,
    pub findings: Findings,
    _tables: Lease,
}

/// The part of the work that only a long search repays.
struct Analysis {
    forgetful: Option<KeyPlan>,
    parts: Option<PartPlan>,
    potential: Term,
    length_bounds: Option<[Term; 2]>,
    score_bounds: Option<[Term; 2]>,
    termination: Termination,
    has_freezing: bool,
    credit: Term,
    points_in_view: [Term; 2],
}

impl Analysis {
    /// A state has room for so many `words`.
    fn of(program: &mut Program, transitions: &Transitions, words: usize, budget: &Budget) -> Result<Self> {
        let termination = transitions.termination(program, budget)?;
        let is_small = program.variables.iter().all(|&variable| program.terms.is_small(variable));
        // Bounds and offers are read off the rules as they are written, before the moves take over any of the score.
        let score_bounds = analysis::score_bounds(program, transitions);
        let offers = Player::BOTH.map(|player| analysis::points_on_offer(program, player));
        let credit = analysis::credit_score(program, transitions, budget)?;
        let terms = &mut program.terms;
        let score_bounds = score_bounds.map(|bounds| bounds.map(|bound| terms.sum(0, [(bound, 1), (credit, -1)])));
        let outlook = analysis::outlook(terms, transitions, credit);
        let points_in_view = [(offers[0], 1), (offers[1], -1)]
            .map(|(offer, sign)| terms.sum(0, [(offer, WEIGHT_OF_OFFER), (outlook, sign)]));

        let may_split = is_small && termination == Termination::EveryMoveAdvances;
        let freezing = if may_split {
            Freezing::of(program, transitions)
        } else {
            Freezing::default()
        };
        let relevant = is_small
            .then(|| analysis::relevant_parts(program, transitions, &freezing))
            .flatten();
        let parts = relevant
            .as_ref()
            .filter(|_| may_split)
            .and_then(|relevant| PartPlan::of(program, transitions, &freezing, relevant, words));
        Ok(Self {
            forgetful: relevant.map(|relevant| KeyPlan::of(program, relevant)),
            parts,
            potential: analysis::potential(program, transitions),
            length_bounds: analysis::length_bounds(program, transitions, termination),
            score_bounds,
            termination,
            has_freezing: !freezing.is_empty(),
            credit,
            points_in_view,
        })
    }
}

impl<const WORDS: usize> Code<WORDS> {
    /// Without `transitions` nothing is analysed, and a key is the state itself. `root` is a typical state.
    /// Gives `None` if the tables would take too much of the memory.
    pub fn new(
        program: &mut Program,
        transitions: Option<&Transitions>,
        root: &[usize],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        // 1. Build every term that is needed.
        let analysis = transitions
            .map(|transitions| Analysis::of(program, transitions, WORDS, budget))
            .transpose()?;
        // A line of one player's may give no move, and still be a mistake for that player alone.
        let [left_fault, right_fault] = program.faults.moves;
        let has_same_moves = program.moves.iter().all(|listed| listed.player.is_none()) && left_fault == right_fault;
        let players = &Player::BOTH[..if has_same_moves { 1 } else { 2 }];
        let guards = Vec::from_iter(players.iter().map(|&player| Guards::of(program, player, budget)));
        let moves =
            [0, players.len() - 1].map(|side| program.terms.sum(0, guards[side].cheap.iter().map(|&guard| (guard, 1))));
        let mobility = if analysis.is_some() { moves } else { [Term::ZERO; 2] };
        let points_in_view = analysis.as_ref().map_or([Term::ZERO; 2], |analysis| analysis.points_in_view);
        let potential = analysis.as_ref().map_or(Term::ZERO, |analysis| analysis.potential);
        let credit = analysis.as_ref().map_or(Term::ZERO, |analysis| analysis.credit);
        if program.terms.has_overflowed() {
            return Ok(None);
        }

        // 2. Assemble the rules.
        let layout = Layout::of(program);
        let mut code = Assembler::new(&program.terms, &layout.fields, WORDS, budget);
        let sides = Vec::from_iter(
            players
                .iter()
                .zip(&guards)
                .map(|(&player, guards)| Side::new(program, player, guards, &mut code)),
        );
        let endings = Endings::new(program, &mut code);
        budget.check()?;

        // 3. Choose the keys, and find their symmetries.
        let whole = KeyPlan::whole(program);
        let forgetful = analysis
            .as_ref()
            .and_then(|analysis| analysis.forgetful.as_ref())
            .filter(|plan| {
                let keys = Keys::new(plan, &Symmetries::default(), &layout, &mut code);
                code.tables.bytes().is_none()
                    || plan.words() < whole.words()
                    || saves_keys(&sides, &endings, &keys, layout.pack(root), code.assembled(budget).registers())
            });
        let mut plan = forgetful.unwrap_or(&whole);
        let symmetries_of = |plan: &KeyPlan| Symmetries::of(program, &plan.parts, budget);
        let mut symmetries = analysis.as_ref().map(|_| symmetries_of(plan)).transpose()?;
        // A huge group saves more than forgetting does. It can be used only on a short key, and is slow on a longer one.
        let is_long = plan.parts.len() > 2 * whole.parts.len();
        if forgetful.is_some()
            && symmetries
                .as_ref()
                .is_some_and(|found| found.count() > MOST_LISTED && (is_long || found.chain.is_none()))
            && let of_whole @ Symmetries { chain: Some(_), .. } = symmetries_of(&whole)?
        {
            plan = &whole;
            symmetries = Some(of_whole);
        }
        let keys = Keys::new(plan, symmetries.as_ref().unwrap_or(&Symmetries::default()), &layout, &mut code);

        // 4. Assemble the rest.
        let parts = analysis
            .as_ref()
            .and_then(|analysis| Some(Parts::new(analysis.parts.as_ref()?, &layout, &mut code)));
        let mut bounds =
            |pick: fn(&Analysis) -> Option<[Term; 2]>| Some(Numbers::new(pick(analysis.as_ref()?)?, &mut code));
        let length_bounds = bounds(|all| all.length_bounds);
        let score_bounds = bounds(|all| all.score_bounds);
        let mobility = Numbers::new(mobility, &mut code);
        let points_in_view = Numbers::new(points_in_view, &mut code);
        let potential = Numbers::new([potential], &mut code);
        let score = Numbers::new([program.score, program.faults.score], &mut code);
        let credits_score = credit != Term::ZERO;
        let credit = Numbers::new([credit], &mut code);
        let (Some(bytes), mut tables) = (code.tables.bytes(), budget.lease()) else {
            return Ok(None);
        };
        tables.grow(bytes)?;
        let findings = Findings {
            is_analysed: analysis.is_some(),
            labels_canonically: symmetries.as_ref().is_some_and(|symmetries| symmetries.chain.is_some()),
            symmetries: symmetries.map_or(1, |symmetries| symmetries.count()),
            drops_irrelevant: plan.drops_irrelevant(),
            has_freezing: analysis.as_ref().is_some_and(|analysis| analysis.has_freezing),
            splits: parts.is_some(),
            credits_score,
            batches_walks: guards.iter().any(|guards| !guards.batches.is_empty()),
            always_ends: analysis.is_some_and(|analysis| analysis.termination != Termination::NotProved),
        };
        let names_player =
            program.ends.iter().any(|end| matches!(end.1, Ending::WonBy(_))) || program.score != Term::ZERO;
        Ok(Some(Self {
            assembled: code.assembled(budget),
            layout,
            sides,
            endings,
            score,
            credit,
            keys,
            parts,
            mobility,
            overcounts_moves: guards.iter().any(Guards::have_costly_parts),
            points_in_view,
            potential,
            length_bounds,
            score_bounds,
            is_impartial: has_same_moves && !names_player,
            may_draw: program.ends.iter().any(|end| end.1 == Ending::Draw),
            findings,
            _tables: tables,
        }))
    }

    #[inline(always)]
    pub fn side(&self, player: Player) -> &Side<WORDS> {
        &self.sides[(player as usize).min(self.sides.len() - 1)]
    }

    #[inline(always)]
    pub fn mover(&self, state: &[u64; WORDS]) -> Player {
        if self.layout.turn.read(state) == 0 {
            Player::Left
        } else {
            Player::Right
        }
    }
}

/// Whether enough of the states that follow `root` share their keys.
fn saves_keys<const WORDS: usize>(
    sides: &[Side<WORDS>],
    endings: &Endings,
    keys: &Keys,
    root: [u64; WORDS],
    mut registers: Registers,
) -> bool {
    let mut pending = vec![(root, 0)];
    let mut states = FxHashSet::default();
    let mut distinct = FxHashSet::default();
    while let Some((state, side)) = pending.pop().filter(|_| states.len() < STATES_SAMPLED) {
        if endings.of(&mut registers, &state).is_some() || !states.insert(state) {
            continue;
        }
        let mut key = vec![0; keys.words];
        keys.write(&mut registers, &state, &mut key, false);
        distinct.insert(key);
        sides[side].enter(&mut registers, &state);
        if !sides[side].fault.holds(&mut registers) {
            let _ = sides[side].each_successor::<()>(&mut registers, &state, |next| {
                pending.push((next.state, (side + 1) % sides.len()));
                ControlFlow::Continue(())
            });
        }
    }
    (states.len() - distinct.len()) * LEAST_PART_SAVED >= states.len()
}
