//! The engine for users' rulesets as the evaluator reads them. Options that are sums are solved by parts.

use crate::base::budget::Reclaim;
use crate::base::{Budget, Count, Error, Memo, Result};
use crate::cgt::{Canonical, Player};
use crate::games::scripted::{Key, Rules, Scripted, Term, Terms};
use crate::games::{Game, Position};
use crate::solve::engine::{Case, Engine, Method};
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{
    Edge, Interner, NimberOptions, NimberSearch, NimberSpace, Space, ValueOptions, ValueSearch, ValueSpace, WinSearch,
    WinSpace,
};
use crate::solve::{Solver, line};
use itertools::Itertools;
use smallvec::smallvec;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A guess at what the arguments of a position keep alive, unless they are packed.
const BYTES_PER_BOXED: usize = 192;
/// Which kind of word the other word of a key is.
const PACKED: u64 = 0;
const NUMBERED: u64 = 2;

/// The searches of the rulesets in use. Threads share them, and the budget may drop one that is idle.
#[derive(Default)]
pub struct Memos(Arc<KeptSearches>);

#[derive(Default)]
struct KeptSearches(Mutex<Vec<Arc<RulesetSearches>>>);

struct RulesetSearches {
    rules: Weak<dyn Rules>,
    numbers: Interner<Key>,
    outcomes: WinSearch<Scratch>,
    nimbers: NimberSearch<Scratch>,
    values: ValueSearch<Scratch>,
}

impl KeptSearches {
    fn lock(&self) -> MutexGuard<'_, Vec<Arc<RulesetSearches>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reclaim for KeptSearches {
    fn release_some(&self) -> bool {
        let idle = self.lock().extract_if(.., |searches| Arc::strong_count(searches) == 1).next();
        idle.is_some()
    }
}

impl Memos {
    fn of(&self, rules: &Arc<dyn Rules>, budget: &Budget) -> Arc<RulesetSearches> {
        let (mut kept, rules) = (self.0.lock(), Arc::downgrade(rules));
        if let Some(searches) = kept.iter().find(|searches| searches.rules.ptr_eq(&rules)) {
            return searches.clone();
        }
        budget.reclaim_from(Arc::downgrade(&self.0) as _);
        kept.retain(|searches| searches.rules.strong_count() > 0);
        kept.push(Arc::new(RulesetSearches {
            rules,
            numbers: Interner::new(BYTES_PER_BOXED, budget),
            outcomes: WinSearch::with_key_words(2, budget),
            nimbers: NimberSearch::with_key_words(2, budget),
            values: ValueSearch::with_key_words(2, budget),
        }));
        kept[kept.len() - 1].clone()
    }
}

/// A sum of positions. Only a search for the winner meets any but one position of the ruleset, a turn or a stage.
#[derive(Clone)]
struct PlainState {
    terms: Terms,
    player: Player,
    /// How many options of its runs earlier stages have passed, and how many stages there were.
    passed: usize,
    stage: u32,
}

impl PlainState {
    fn of(key: Key, player: Player) -> Self {
        Self::of_sum(smallvec![Term::Own(key)], player)
    }

    fn of_sum(terms: Terms, player: Player) -> Self {
        Self { terms, player, passed: 0, stage: 0 }
    }

    fn own_key(&self) -> Option<&Key> {
        if let [Term::Own(key)] = &self.terms[..] { Some(key) } else { None }
    }
}

/// The nimbers of the packed keys in runs, which are looked up too often to go to the table each time.
type Scratch = Memo<u64, u32>;

struct PlainSpace<'a> {
    root: &'a Scripted,
    searches: &'a RulesetSearches,
    solver: &'a Solver,
}

impl PlainSpace<'_> {
    fn ask<T>(root: &Scripted, case: Case<'_>, question: impl FnOnce(&PlainSpace<'_>) -> Result<T>) -> Result<T> {
        let searches = &case.solver.caches.rulesets.of(&root.rules, case.budget());
        // The kernel finds the cycles within one search, and the line those that pass through another ruleset.
        line::through(case.position, case.budget(), || question(&PlainSpace { root, searches, solver: case.solver }))
    }

    fn game(&self, node: &PlainState) -> Scripted {
        self.root.at(node.own_key().expect("only a position of the ruleset has its options listed"))
    }

    /// In an impartial game, Left stands for both.
    fn turn(&self, player: Player) -> Player {
        if self.root.is_impartial() { Player::Left } else { player }
    }

    fn nimber(&self, term: &Term) -> Result<Count> {
        let Term::Own(key) = term else { return self.solver.nimber(&self.root.sum(std::slice::from_ref(term))?) };
        self.searches
            .nimbers
            .nimber(self, &PlainState::of(key.clone(), Player::Left), self.solver.budget())
            .map(Count::from)
    }

    fn value(&self, term: &Term) -> Result<Canonical> {
        let Term::Own(key) = term else { return self.solver.value(&self.root.sum(std::slice::from_ref(term))?) };
        self.searches.values.value(
            self,
            &PlainState::of(key.clone(), Player::Left),
            self.solver.values(),
            self.solver.budget(),
        )
    }

    fn wins_sum(&self, terms: &[Term], first: Player) -> Result<bool> {
        if let [Term::Other(position)] = terms {
            return self.solver.wins(position, first);
        }
        if self.root.is_impartial() {
            return Ok(!terms.iter().try_fold(Count::ZERO, |sum, term| Ok(sum ^ self.nimber(term)?))?.is_zero());
        }
        let add = |sum, term| self.solver.values().add(&sum, &self.value(term)?);
        Ok(terms.iter().try_fold(Canonical::ZERO, add)?.outcome().favours(first))
    }
}

impl Space for PlainSpace<'_> {
    type State = PlainState;
    type Scratch = Scratch;
    /// So that a mistake in the rules is always reported, or never.
    const USES_THREADS: bool = false;

    fn scratch(&self, budget: &Budget) -> Result<Scratch> {
        Ok(Memo::new(budget, 4 * budget.most_threads()))
    }

    fn key_words(&self) -> usize {
        2
    }

    fn key(&self, _: &mut Scratch, node: &PlainState, key: &mut [u64]) {
        let (word, kind) = match node.own_key().filter(|_| node.stage == 0) {
            Some(&Key::Packed(word)) => (word, PACKED),
            Some(boxed) => (self.searches.numbers.number(boxed), NUMBERED),
            None => (self.searches.numbers.unused_number(), NUMBERED),
        };
        key.copy_from_slice(&[word, kind | node.player as u64]);
    }

    fn may_cycle(&self) -> bool {
        true
    }

    fn cycle_error(&self, cycle: &[PlainState]) -> Error {
        let positions = cycle.iter().filter(|node| node.stage == 0).map(|node| Position::new(self.game(node)));
        // With the turn in the state, a cycle of odd length comes twice.
        line::repetition(&positions.unique().collect_vec(), self.solver.budget()).unwrap_or_else(|error| error)
    }
}

impl WinSpace for PlainSpace<'_> {
    fn options(&self, _: &mut Scratch, node: &PlainState, edges: &mut Vec<Edge<PlainState>>) -> Result<Option<bool>> {
        let Some(key) = node.own_key() else { return self.wins_sum(&node.terms, node.player).map(Some) };
        let (options, next) = (self.game(node).options(node.player)?, self.turn(node.player.opponent()));
        if node.stage == 0 {
            // A move back to the same position is refused even if another move would win first.
            let is_in_run = matches!(key, Key::Packed(word) if options.runs.iter().any(|run| run.contains(*word)));
            if is_in_run || options.terms.iter().any(|term| matches!(term, Term::Own(option) if option == key)) {
                return Err(self.cycle_error(std::slice::from_ref(node)));
            }
            edges.extend(options.outside_runs().map(|terms| Edge::to(PlainState::of_sum(terms.into(), next), 0)));
        }
        let (mut room, mut later) = (self.solver.budget().tuning().first_ruleset_stage << node.stage, None);
        let in_runs = options.runs.iter().flat_map(|run| (0..run.length).map(move |index| (run, index)));
        for (place, (run, index)) in in_runs.enumerate().skip(node.passed) {
            let word = run.keys(index).next().filter(|_| run.terms.len() == 1);
            match word.and_then(|word| self.searches.outcomes.known(&[word, PACKED | next as u64])) {
                Some(false) => return Ok(Some(true)),
                Some(true) => {}
                None if room == 0 => _ = later.get_or_insert(place),
                None => {
                    room -= 1;
                    edges.push(Edge::to(PlainState::of_sum(run.option(index), next), 0));
                }
            }
        }
        if let Some(passed) = later {
            mark("later stage");
            edges.push(Edge {
                keeps_turn: true,
                ..Edge::to(PlainState { passed, stage: node.stage + 1, ..node.clone() }, 0)
            });
        }
        Ok(None)
    }
}

impl NimberSpace for PlainSpace<'_> {
    #[inline(always)]
    fn options(&self, node: &PlainState, sums: &mut NimberOptions<'_, '_, Self>) -> Result<()> {
        let options = self.game(node).options(Player::Left)?;
        for terms in options.outside_runs() {
            let mut others = terms.iter().filter(|term| matches!(term, Term::Other(_)));
            let nimber = others.try_fold(Count::ZERO, |sum, term| Ok(sum ^ self.nimber(term)?))?;
            // No position has so many options that a larger nimber could matter to its mex.
            sums.add_nimber(u32::try_from(nimber).unwrap_or(u32::MAX).min(1 << 30));
            for term in terms {
                if let Term::Own(key) = term {
                    sums.add_part(PlainState::of(key.clone(), Player::Left), 0);
                }
            }
            _ = sums.finish(0);
        }
        for run in &options.runs {
            for index in 0..run.length {
                for word in run.keys(index) {
                    if let Some(&known) = sums.scratch().get(&word) {
                        sums.add_nimber(known);
                        continue;
                    }
                    let Some(nimber) = sums.solve(&PlainState::of(Key::Packed(word), Player::Left)) else {
                        return Ok(());
                    };
                    _ = sums.scratch().insert(word, nimber, 0);
                    sums.add_nimber(nimber);
                }
                _ = sums.finish(0);
            }
        }
        Ok(())
    }

    fn prefers_mex(&self) -> bool {
        true
    }
}

impl ValueSpace for PlainSpace<'_> {
    fn options(
        &self,
        _: &mut Scratch,
        node: &PlainState,
        player: Player,
        sums: &mut ValueOptions<PlainState>,
    ) -> Result<()> {
        for terms in self.game(node).options(player)?.iter() {
            for term in terms {
                match term {
                    Term::Own(key) => sums.add_part(PlainState::of(key, Player::Left)),
                    Term::Other(position) => sums.add_value(self.solver.value(&position)?),
                }
            }
            sums.finish();
        }
        Ok(())
    }
}

impl Engine for Scripted {
    fn method(&self, _: Case<'_>) -> Result<Method> {
        Ok(Method { name: "search of the ruleset's moves", engine: "scripted" })
    }

    fn wins(&self, case: Case<'_>, first: Player) -> Result<bool> {
        PlainSpace::ask(self, case, |space| {
            space.searches.outcomes.wins(space, &PlainState::of(self.key.clone(), space.turn(first)), case.budget())
        })
    }

    fn nimber(&self, case: Case<'_>) -> Result<Count> {
        PlainSpace::ask(self, case, |space| space.nimber(&Term::Own(self.key.clone())))
    }

    fn value(&self, case: Case<'_>) -> Result<Canonical> {
        if self.is_impartial() {
            return self.nimber(case).map(Canonical::nimber);
        }
        PlainSpace::ask(self, case, |space| space.value(&Term::Own(self.key.clone())))
    }
}
