//! The driver that finds a score.
//!
//! A score is what the player to move will gain from here on, less what the opponent will. Draws, lengths of games and
//! remoteness are scores too. To ask "is it at least this target?" is a question with two answers, which prunes far better
//! than one for the number: a null-window search. The table keeps a lower and an upper bound for each position, so each such
//! search builds on the last, until the bounds meet. The method is the MTD of Plaat, Schaeffer, Pijls and de Bruin.

use super::journal::PlainEntries;
use super::marks::mark;
use super::search::Search;
use super::space::{Edge, Space, Trial};
use super::table::EntrySize;
use super::win::Stacks;
use super::worker::{Halt, KeyHandle, Tried, Worker};
use crate::base::{Budget, Result};

pub type Score = i64;

/// Stands for no bound. Every score must be far smaller.
pub const INFINITE: Score = 1 << 61;

/// Bounds that took fewer positions are of no use to a store, so the table is spared them if the space keeps them.
const LEAST_WORK_FOR_TABLE: u64 = 16;

const ENTRIES: PlainEntries = PlainEntries {
    driver: "score",
    merge: |one, other| Bounds::of_entry(one).and(Bounds::of_entry(other)).to_entry(),
};

pub trait ScoreSpace: Space {
    /// Appends the options of `state`, or gives its score, and then what it appended is ignored. With no option it is 0.
    fn options(
        &self,
        scratch: &mut Self::Scratch,
        state: &Self::State,
        options: &mut Vec<Edge<Self::State>>,
    ) -> Result<Option<Score>>;

    /// The score of `state`, if the game is over there.
    fn score_if_over(&self, scratch: &mut Self::Scratch, state: &Self::State) -> Result<Option<Score>> {
        self.options(scratch, state, &mut Vec::new())
    }

    /// What is known of the score without search. This is asked about every option, before its key is made.
    #[inline(always)]
    fn bounds(&self, _scratch: &mut Self::Scratch, _state: &Self::State) -> Bounds {
        Bounds::NONE
    }

    /// Whether the space has a place for the bounds of every state, which `kept` reads sooner than a key is made.
    #[inline(always)]
    fn keeps_bounds(&self) -> bool {
        false
    }

    #[inline(always)]
    fn kept(&self, _state: &Self::State) -> Bounds {
        Bounds::NONE
    }

    /// Offers the space the bounds that a search has found. If it says true, `kept` must give them from then on.
    #[inline(always)]
    fn keep(&self, _state: &Self::State, _bounds: Bounds) -> bool {
        false
    }

    /// Hears by how much the lower bound that the table has for an open option falls short of the target.
    #[inline(always)]
    fn hear_shortfall(&self, _option: &mut Edge<Self::State>, _shortfall: Score) {}

    /// The least is tried first. This is asked only about options that the bounds leave open.
    #[inline(always)]
    fn rank(&self, _scratch: &mut Self::Scratch, _state: &Self::State, option: &Edge<Self::State>) -> i32 {
        option.rank
    }
}

/// The least and the most that a score can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: Score,
    pub upper: Score,
}

impl Bounds {
    pub const NONE: Self = Self { lower: -INFINITE, upper: INFINITE };

    #[inline(always)]
    pub fn exactly(score: Score) -> Self {
        Self { lower: score, upper: score }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self {
            lower: self.lower.max(other.lower),
            upper: self.upper.min(other.upper),
        }
    }

    /// Whether they tell if the score is at least `target`.
    #[inline(always)]
    fn settle(self, target: Score) -> bool {
        self.lower >= target || self.upper < target
    }

    /// The bounds of an option, as its mover sees them.
    #[inline(always)]
    fn through<State>(self, option: &Edge<State>) -> Self {
        let (lower, upper) = if option.keeps_turn {
            (self.lower, self.upper)
        } else {
            (-self.upper, -self.lower)
        };
        Self { lower: lower + option.gain, upper: upper + option.gain }
    }

    /// A bound that does not fit 32 bits is weakened until it does.
    #[inline(always)]
    fn to_entry(self) -> u64 {
        let half = |lower: Score| u64::from((lower.clamp(i32::MIN.into(), i32::MAX.into()) as i32).cast_unsigned());
        half(self.lower) | half(-self.upper) << 32
    }

    #[inline(always)]
    fn of_entry(entry: u64) -> Self {
        let bound = |half: u64| {
            if half as i32 == i32::MIN {
                -INFINITE
            } else {
                Score::from(half as i32)
            }
        };
        Self { lower: bound(entry), upper: -bound(entry >> 32) }
    }
}

/// Answers any number of questions about one space, and remembers what it finds.
pub struct ScoreSearch<Scratch>(Search<Scratch>);

impl<Scratch: Send> ScoreSearch<Scratch> {
    pub fn new(space: &impl ScoreSpace<Scratch = Scratch>, budget: &Budget) -> Self {
        let settles = |entry, target| Bounds::of_entry(entry).settle(target);
        Self(Search::new(space.key_words(), EntrySize::Bits64, settles, budget))
    }

    /// Whether the player to move at `root` can score at least `target`.
    pub fn reaches<S>(&self, space: &S, root: &S::State, target: Score, budget: &Budget) -> Result<bool>
    where
        S: ScoreSpace<Scratch = Scratch>,
    {
        Ok(self.bounds(space, root, target, budget)?.lower >= target)
    }

    pub fn score<S: ScoreSpace<Scratch = Scratch>>(
        &self,
        space: &S,
        root: &S::State,
        budget: &Budget,
    ) -> Result<Score> {
        // Targets move away from the last bound in steps that double, but never past the middle of what is open.
        let mut known = Bounds::NONE;
        let mut target = 1;
        let mut step = 1;
        loop {
            known = known.and(self.bounds(space, root, target, budget)?);
            if known.lower >= known.upper {
                return Ok(known.lower);
            }
            let middle = known.lower + (known.upper - known.lower + 1) / 2;
            let is_reached = known.lower >= target;
            target = if is_reached {
                middle.min(known.lower + step)
            } else {
                middle.max(known.upper + 1 - step)
            };
            step = (2 * step).min(INFINITE);
        }
    }

    /// Bounds that settle `target`.
    fn bounds<S>(&self, space: &S, root: &S::State, target: Score, budget: &Budget) -> Result<Bounds>
    where
        S: ScoreSpace<Scratch = Scratch>,
    {
        self.0.run(space, budget, &ENTRIES, |worker| {
            let key = worker.make_key(root);
            let known = space
                .bounds(worker.scratch, root)
                .and(space.kept(root))
                .and(stored(worker, key));
            if known.settle(target) {
                return Ok(known);
            }
            search(worker, &mut Stacks::default(), root, key, known, target)
        })
    }
}

#[inline(always)]
fn stored<S: Space>(worker: &Worker<'_, S>, key: KeyHandle) -> Bounds {
    worker.look_up(key).map_or(Bounds::NONE, Bounds::of_entry)
}

/// Narrows the `known` bounds of a position until they settle `target`, and stores them.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2"))
)]
fn search<S: ScoreSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut Stacks<S::State>,
    state: &S::State,
    key: KeyHandle,
    known: Bounds,
    target: Score,
) -> Result<Bounds, Halt> {
    let before = worker.positions();
    worker.enter(key, target, stacks.bytes())?;
    let first = stacks.options.len();
    let found = best_option(worker, stacks, state, target).or_else(|Halt| worker.overtaken().map(Bounds::of_entry));
    let found = found.map(|found| found.and(known));
    stacks.truncate(first);
    let is_kept = found.is_ok_and(|found| worker.space.keep(state, found));
    if is_kept && worker.positions() - before < LEAST_WORK_FOR_TABLE && !worker.is_claimed() {
        mark("bounds kept by the space");
        worker.leave_without_entry();
    } else {
        worker.leave(state, found.ok().map(Bounds::to_entry));
    }
    found
}

#[inline(always)]
fn best_option<S: ScoreSpace>(
    worker: &mut Worker<'_, S>,
    stacks: &mut Stacks<S::State>,
    state: &S::State,
    target: Score,
) -> Result<Bounds, Halt> {
    // 1. List the options. The space may know the score without them.
    let space = worker.space;
    let first = stacks.options.len();
    let ending = space.options(worker.scratch, state, &mut stacks.options);
    if let Some(score) = worker.or_halt(ending)?.or((stacks.options.len() == first).then_some(0)) {
        return Ok(Bounds::exactly(score));
    }

    // The best bounds of the options that fall short. Once one reaches the target, the rest stay unbounded above.
    let mut best = Bounds::exactly(-INFINITE);
    let is_cutoff = |best: &mut Bounds, option: Bounds| {
        best.lower = best.lower.max(option.lower);
        best.upper = if option.lower >= target {
            INFINITE
        } else {
            best.upper.max(option.upper)
        };
        option.lower >= target
    };

    // 2. Drop the options that the space's own bounds settle.
    let mut end = first;
    for index in first..stacks.options.len() {
        let option = &stacks.options[index];
        let bounds = space.bounds(worker.scratch, &option.state).through(option);
        if !bounds.settle(target) {
            stacks.options.swap(end, index);
            end += 1;
        } else if is_cutoff(&mut best, bounds) {
            return Ok(best);
        }
    }
    stacks.options.truncate(end);

    // 3. Look up the others before searching any, and rank those that are still open.
    let has_keys = !space.keeps_bounds();
    if has_keys {
        stacks.make_keys(worker);
    }
    for index in first..end {
        let option = &stacks.options[index];
        let bounds = if has_keys {
            stored(worker, stacks.keys[index])
        } else {
            space.kept(&option.state)
        };
        let bounds = bounds.through(option);
        if !bounds.settle(target) {
            space.hear_shortfall(&mut stacks.options[index], target - bounds.lower);
            worker.schedule(index);
        } else if is_cutoff(&mut best, bounds) {
            return Ok(best);
        }
    }
    worker.rank_scheduled(
        #[inline(always)]
        |scratch, index| space.rank(scratch, state, &stacks.options[index]),
    );

    // 4. Search them until one reaches the target.
    worker.try_in_order(
        #[inline(always)]
        |worker, index, may_wait| {
            let option = stacks.options[index].clone();
            let key = if has_keys {
                stacks.keys[index]
            } else {
                worker.make_key(&option.state)
            };
            let before = worker.positions();
            let needed = target - option.gain;
            let its_target = if option.keeps_turn { needed } else { 1 - needed };
            let mut bounds = stored(worker, key).and(space.kept(&option.state));
            if !bounds.settle(its_target) {
                if may_wait && worker.is_busy(key) {
                    return Ok(Tried::Busy);
                }
                bounds = worker.descend(|worker| search(worker, stacks, &option.state, key, bounds, its_target))?;
                let work = worker.positions() - before;
                let was_best = bounds.through(&option).lower >= target;
                space.learn(worker.scratch, state, Trial { id: option.id, option: &option.state, was_best, work });
            }
            Ok(if is_cutoff(&mut best, bounds.through(&option)) {
                Tried::Cutoff
            } else {
                Tried::Next
            })
        },
    )?;
    Ok(best)
}
