//! Puts a question to the rules unrolled for one board, which pays only for a long search.

use super::analysed::Analysed;
use super::built_in::BuiltIn;
use super::searches::{AllowanceSpent, Run};
use super::unrolled_game::{MOST_WORDS, UnrolledSearches, UnrolledStop};
use super::{Asked, Attempt, list_plainly};
use crate::base::text::{counted, grouped};
use crate::base::{Budget, Result, lock};
use crate::cgt::Player;
use crate::compiler::ground::analysis::MOST_LISTED;
use crate::compiler::ground::{Program, TooMuchWork};
use crate::compiler::lower::lowered::{Encoding, Lowered, Lowering};
use crate::compiler::lower::{Effort, lower};
use crate::compiler::obstacle::Obstacle;
use crate::eval::value::ScriptedRules;
use crate::games::scripted::{Key, Scripted, Term};
use crate::games::{Convention, Misere};
use crate::solve::kernel::marks::mark;
use crate::solve::solver::{Answer, Method, Question, Strategy};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// What an analysis counts towards the work of unrolling.
const WORK_PER_ANALYSIS: usize = 40_000;

/// A ruleset unrolled for one board.
struct Unrolled {
    rules: Arc<ScriptedRules>,
    convention: Convention,
    encoding: Box<dyn Encoding>,
    program: Program,
    /// How many terms and moves that has.
    size: usize,
    /// A game that is Kayles as it stands needs no analysis.
    kayles: Option<BuiltIn>,
    analysed: Mutex<Option<Arc<Analysed>>>,
}

/// An unrolled ruleset that has room for a position, and the position's codes there.
struct Encoded {
    unrolled: Arc<Unrolled>,
    codes: Vec<usize>,
}

/// What came of one search.
enum Round {
    Over(Attempt),
    /// Some position has these options, which lie outside the ranges that were guessed.
    Overflowed(Vec<Key>),
}

impl Unrolled {
    /// An analysis that covers the state with these codes, and the state's codes there. A new one covers `parent` too.
    fn analysed(
        &self,
        codes: &[usize],
        parent: Option<&[usize]>,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<(Arc<Analysed>, Vec<usize>)> {
        let kept = lock(&self.analysed).clone();
        if let Some(kept) = &kept
            && let Some(recoded) = kept.encode(codes)
        {
            return Ok((kept.clone(), recoded));
        }
        let mut roots = kept.map_or_else(Vec::new, |kept| kept.roots.clone());
        roots.push(codes.to_vec());
        roots.extend(parent.map(<[usize]>::to_vec));
        let mut program = self.program.clone();
        program.terms.most_work = program.terms.work() + effort.most;
        effort.spent += WORK_PER_ANALYSIS;
        let analysed = Arc::new(Analysed::of(program, roots, self.convention, budget)?);
        *lock(&self.analysed) = Some(analysed.clone());
        let recoded = analysed.encode(codes).expect("an analysis covers its roots");
        Ok((analysed, recoded))
    }
}

impl Asked<'_> {
    /// Also says how much of the `most_work` of unrolling it has spent. A program of more terms than
    /// `largest_worth_running` is searched only if its analysis has found a shortcut. That is rare, so if it `may_wait`,
    /// such a program is not even analysed.
    pub fn search_unrolled(
        &self,
        most_work: usize,
        largest_worth_running: usize,
        may_wait: bool,
    ) -> Result<(Attempt, usize)> {
        let mut effort = Effort { spent: 0, most: most_work };
        let mut encoded = self.unrolled(&mut effort)?;
        loop {
            let Encoded { unrolled, codes } = match encoded {
                Ok(encoded) => encoded,
                Err(_) if effort.spent > effort.most => return Ok((Attempt::Unfinished, effort.spent)),
                Err(obstacle) => return Ok((Attempt::Refused(obstacle), effort.spent)),
            };
            if may_wait && unrolled.kayles.is_none() && unrolled.size > largest_worth_running {
                mark("put off an analysis");
                return Ok((Attempt::Unfinished, effort.spent));
            }
            let round = self.search_once(&unrolled, &codes, &mut effort, largest_worth_running);
            if !matches!(round, Ok(Round::Over(Attempt::Answered(_)))) {
                self.case.solver.searches().remove_shared(&*unrolled);
            }
            if round.as_ref().is_err_and(|error| error.reason::<TooMuchWork>().is_some()) {
                mark("gave up an analysis");
                return Ok((Attempt::Unfinished, effort.spent + most_work));
            }
            match round? {
                Round::Over(attempt) => return Ok((attempt, effort.spent)),
                Round::Overflowed(keys) => {
                    mark("widened after a search");
                    encoded = self.encoded(unrolled.encoding.widened(&keys, &mut effort)?);
                }
            }
        }
    }

    /// The position of the same rules whose options are being asked about, if any. What serves it serves them all.
    fn parent(&self) -> Option<Key> {
        let (rules, key) = ScriptedRules::of(Misere::inside(self.case.solver.parent()?))?;
        (Arc::ptr_eq(&rules, self.rules) && key != self.key).then(|| key.clone())
    }

    /// What is kept for this board, widened if need be, or else a new unrolling.
    fn unrolled(&self, effort: &mut Effort) -> Result<Result<Encoded, Obstacle>> {
        let cache = self.case.solver.searches();
        let has_board = |kept: &Unrolled| {
            Arc::ptr_eq(&kept.rules, self.rules)
                && kept.convention == self.convention()
                && kept.encoding.has_board_of(self.key)
        };
        if let Some(unrolled) = cache.share(has_board) {
            if let Some(codes) = unrolled.encoding.encode(self.key) {
                return Ok(Ok(Encoded { unrolled, codes }));
            }
            cache.remove_shared(&*unrolled);
            let parent = self.parent().filter(|key| unrolled.encoding.has_board_of(key));
            let keys = Vec::from_iter(parent.into_iter().chain([self.key.clone()]));
            return Ok(self.encoded(unrolled.encoding.widened(&keys, effort)?));
        }
        if let Some(parent) = self.parent()
            && let Ok(lowered) = lower(self.rules, &parent, effort)?
            && lowered.encoding.has_board_of(self.key)
            && lowered.encoding.encode(self.key).is_some()
        {
            mark("unrolled for all options");
            return Ok(self.encoded(Ok(lowered)));
        }
        Ok(self.encoded(lower(self.rules, self.key, effort)?))
    }

    fn encoded(&self, lowering: Lowering) -> Result<Encoded, Obstacle> {
        let Lowered { program, encoding } = lowering?;
        let Some(codes) = encoding.encode(self.key) else {
            return Err(Obstacle::of_size("its arguments change their shape"));
        };
        let unrolled = Arc::new(Unrolled {
            rules: self.rules.clone(),
            convention: self.convention(),
            encoding,
            kayles: BuiltIn::kayles(&program).filter(|_| self.convention().is_by_last_move()),
            size: program.size(),
            program,
            analysed: Mutex::default(),
        });
        let budget = self.case.budget();
        self.case
            .solver
            .searches()
            .put_shared(&unrolled, budget.tuning().searches_kept, budget);
        Ok(Encoded { unrolled, codes })
    }

    fn search_once(
        &self,
        unrolled: &Unrolled,
        codes: &[usize],
        effort: &mut Effort,
        largest_worth_running: usize,
    ) -> Result<Round> {
        let budget = self.case.budget();
        let answered = |answer: Answer| Ok(Round::Over(Attempt::Answered(answer)));

        // 1. A game that is recognised goes straight to its engine.
        if let Some(answer) = self.ask_engine(unrolled.kayles.as_ref(), codes)? {
            return answered(answer);
        }
        let encoding = &unrolled.encoding;
        let parent = self
            .parent()
            .filter(|key| encoding.has_board_of(key))
            .and_then(|key| encoding.encode(&key));
        let (analysed, recoded) = unrolled.analysed(codes, parent.as_deref(), effort, budget)?;
        if let Some(game) = &analysed.built_in
            && let Some(parent) = parent.and_then(|codes| analysed.encode(&codes))
        {
            game.expect_options_of(&parent, budget)?;
        }
        if let Some(answer) = self.search_before_table(&analysed, &recoded)? {
            return answered(answer);
        }
        if let Some(answer) = self.ask_engine(analysed.built_in.as_ref(), &recoded)? {
            return answered(answer);
        }

        // 2. Any other is searched, with what the analysis has found.
        let Some(searches) = analysed.searches(&recoded, budget)? else {
            return Ok(refusal(format!("a position takes more than {} bits", 64 * MOST_WORDS)));
        };
        if *self.question == Question::Method {
            let mut method = self.analysed_method(searches, &analysed);
            if encoding.ignores_edge_order() {
                method.remarks.push("ignores the order of edges".to_owned());
            }
            if let Some(kinds) = searches.kind_count(&Run::new(self.case, None), &recoded)? {
                method.remarks.push(format!("{} of part", counted(kinds, "kind", "kinds")));
            }
            return answered(Answer::Method(method));
        }
        let has_shortcut = searches.findings().merges_positions() || searches.is_pursuit();
        if !has_shortcut && analysed.size > largest_worth_running {
            mark("typed code is shorter");
            return Ok(refusal("its loops are quicker than the rules written out"));
        }
        let stopped = match searches.answer(&Run::new(self.case, None), &recoded, self.question) {
            Ok(answer) => return answered(answer),
            Err(error) => error,
        };

        // 3. The plain rules say what it means that the search has stopped.
        budget.check()?;
        match stopped.reason() {
            None => Err(stopped),
            Some(UnrolledStop::Cycle) => {
                mark("searched again for a true cycle");
                Ok(refusal("only exact keys can show that a position repeats"))
            }
            Some(UnrolledStop::Fault { codes, mover }) => {
                mark("met a fault");
                let mut codes = codes.clone();
                analysed.recoding.decode(&mut codes);
                let game = Scripted {
                    rules: self.rules.clone(),
                    key: unrolled.encoding.decode(&codes)?,
                };
                at_fault(&game, *mover, unrolled).or_else(|error| self.after_mistake(error).map(Round::Over))
            }
        }
    }

    /// A table takes as long for an easy win as for a hard one, so a search gets a part of that time first.
    fn search_before_table(&self, analysed: &Analysed, codes: &[usize]) -> Result<Option<Answer>> {
        let is_about_winner = matches!(self.question, Question::HasNimber(nimber) if nimber.is_zero());
        let Some(game) = analysed.built_in.as_ref().filter(|_| is_about_winner) else {
            return Ok(None);
        };
        // A search that may be given up takes no part in a store's sharing of work.
        let budget = self.case.budget().without_purpose();
        let tuning = budget.tuning();
        let positions = game.table_size(codes, &budget)? / tuning.table_entries_per_position;
        if positions <= tuning.positions_before_analysis {
            return Ok(None);
        }
        let allowance = analysed.allowance.get_or_init(|| AtomicI64::new(positions as i64));
        if allowance.load(Relaxed) <= 0 {
            return Ok(None);
        }
        let Some(searches) = analysed.searches(codes, &budget)? else {
            return Ok(None);
        };
        let run = Run {
            budget: &budget,
            allowance: Some(allowance),
            ..Run::new(self.case, None)
        };
        mark("searched before a table");
        match searches.answer(&run, codes, self.question) {
            Err(error) if error.reason::<AllowanceSpent>().is_some() => Ok(None),
            result => result.map(Some),
        }
    }

    fn ask_engine(&self, recognised: Option<&BuiltIn>, codes: &[usize]) -> Result<Option<Answer>> {
        match recognised {
            Some(game) if self.case.solver.strategy() == Strategy::Best => game.answer(codes, self.case, self.question),
            _ => Ok(None),
        }
    }

    fn analysed_method(&self, searches: &dyn UnrolledSearches, analysed: &Analysed) -> Method {
        let found = searches.findings();
        let mut method = self.method();
        if found.symmetries > MOST_LISTED {
            method.remarks.push(format!("over {} symmetries", grouped(MOST_LISTED)));
        } else if found.symmetries > 1 {
            method.remarks.push(format!("{} symmetries", grouped(found.symmetries)));
        }
        if found.labels_canonically {
            method.remarks.push("canonical labelling".to_owned());
        }
        if found.drops_irrelevant {
            method.remarks.push("forgets what no longer matters".to_owned());
        }
        if found.has_freezing && (found.drops_irrelevant || found.splits) {
            method.remarks.push("sees what can no longer change".to_owned());
        }
        if found.credits_score {
            method.remarks.push("counts the score as it is made".to_owned());
        }
        if found.batches_walks {
            method.remarks.push("tests all moves at once".to_owned());
        }
        if searches.is_pursuit() {
            method.remarks.push("takes all places of a piece at once".to_owned());
        }
        if found.splits && self.convention() == Convention::Normal {
            method.remarks.push("splits into parts".to_owned());
        }
        // At a fault, play leaves the ranges for which the analysis holds.
        method.proves_termination = found.always_ends && !analysed.may_fail();
        method
    }
}

fn refusal(reason: impl Into<String>) -> Round {
    Round::Over(Attempt::Refused(Obstacle::of_size(reason)))
}

/// Runs the plain rules where the program has a fault. Unless they fail too, it must have no room for some option.
fn at_fault(game: &Scripted, mover: Player, unrolled: &Unrolled) -> Result<Round> {
    let mut outside = Vec::new();
    for term in list_plainly(game, mover)?.iter().flatten() {
        if let Term::Own(key) = term
            && unrolled.encoding.encode(&key).is_none()
        {
            outside.push(key);
        }
    }
    if outside.is_empty() {
        return Ok(refusal("the unrolled rules cannot follow the plain ones in some position"));
    }
    Ok(Round::Overflowed(outside))
}
