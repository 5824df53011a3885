//! Puts a question to the typed code of a ruleset, and compiles it again for as long as it has something to learn.

use super::searches::{AllowanceSpent, Run, Searches};
use super::typed_game::{TypedGame, TypedStop};
use super::typed_state::{LongState, SHORT_WORDS, ShortState, TypedState};
use super::{Asked, Attempt};
use crate::base::{Error, Result, lock};
use crate::cgt::Player;
use crate::compiler::obstacle::Obstacle;
use crate::compiler::typed::{Compiled, Fault, FixedValues, Instance, Knowledge, Lesson, compile};
use crate::eval::Value;
use crate::eval::code::Function;
use crate::eval::value::ScriptedRules;
use crate::games::scripted::{Key, Scripted};
use crate::games::{Convention, Misere, Position};
use crate::solve::kernel::marks::mark;
use crate::solve::solver::line::repetition;
use crate::solve::solver::{Answer, Question};
use std::mem::{Discriminant, discriminant};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

/// How many rulesets keep their code.
const MOST_CODES_KEPT: usize = 64;
/// One question restarts its search at most so often. Far fewer lessons are usual.
const MOST_LESSONS: usize = 1_000;

/// What all the boards of one ruleset share.
pub struct SharedCode {
    function: Arc<Function>,
    /// Arguments of other sorts get code of their own, so that neither is slowed by the other's types.
    sorts: Vec<Sort>,
    latest: Mutex<Option<Arc<Compiled>>>,
    /// How many positions of a board are searched before its rules are unrolled. It grows with what that has cost.
    pub patience: AtomicI64,
}

/// The sort of a value, and for a graph that of its labels.
type Sort = (&'static str, Option<Discriminant<crate::graph::Label>>);

fn sort_of(value: &Value) -> Sort {
    match value {
        Value::Board(board) => (value.kind(), board.graph.labels().next().map(discriminant)),
        _ => (value.kind(), None),
    }
}

/// The searches of one board, which later questions about it go on with.
pub struct TypedBoard {
    pub game: TypedGame,
    searches: TypedSearches,
    pub shared: Arc<SharedCode>,
    convention: Convention,
    pub progress: Arc<Progress>,
}

enum TypedSearches {
    Short(Searches<TypedGame<ShortState>>),
    Long(Searches<TypedGame<LongState>>),
}

impl TypedSearches {
    fn of(game: &TypedGame) -> Self {
        if game.key_words.max(game.instance.budget.tuning().fewest_words) <= SHORT_WORDS {
            Self::Short(Searches::new(game.with_key_words(game.key_words)))
        } else {
            Self::Long(Searches::new(game.with_key_words(game.key_words)))
        }
    }

    fn answer(&self, run: &Run<'_>, root: &[u64], question: &Question) -> Result<Answer> {
        match self {
            Self::Short(searches) => searches.answer(run, &ShortState::new(root, Player::Left), question),
            Self::Long(searches) => searches.answer(run, &LongState::new(root, Player::Left), question),
        }
    }
}

/// How far the questions about a board have got. It outlasts the code that they began with.
pub struct Progress {
    /// How many more positions are searched before the rules are unrolled.
    pub allowance: AtomicI64,
    pub unrollings: AtomicUsize,
    pub has_been_analysed: AtomicBool,
    size_to_match: OnceLock<usize>,
}

/// A board with room for the position that is asked about.
pub struct Seated {
    pub board: Arc<TypedBoard>,
    root: Vec<u64>,
}

impl TypedBoard {
    pub fn instance(&self) -> &Instance {
        &self.game.instance
    }

    fn is_board_of(&self, rules: &Arc<ScriptedRules>, arguments: &[Value], convention: Convention) -> bool {
        let Instance { board, compiled, .. } = self.instance();
        let pairs = board.arguments.iter().zip(arguments).zip(&compiled.knowledge.arguments);
        Arc::ptr_eq(&board.rules, rules)
            && self.convention == convention
            && pairs.into_iter().all(|((own, given), ty)| ty.is_some() || own.is_same(given))
    }

    /// The same board with other searches.
    fn with_game(&self, game: TypedGame) -> Arc<Self> {
        Arc::new(Self {
            searches: TypedSearches::of(&game),
            game,
            shared: self.shared.clone(),
            convention: self.convention,
            progress: self.progress.clone(),
        })
    }
}

impl Asked<'_> {
    /// The board that is kept for the position, or else a new one.
    pub fn seat(&self) -> Result<Result<Seated, Obstacle>> {
        let cache = self.case.solver.searches();
        let arguments = self.rules.arguments(self.key);
        if let Some(board) =
            cache.share(|kept: &TypedBoard| kept.is_board_of(self.rules, &arguments, self.convention()))
        {
            return match board.instance().pack(&arguments)? {
                Some(root) if root.len() <= board.game.key_words => Ok(Ok(Seated { board, root })),
                Some(root) => Ok(Ok(Seated { board: self.widened(&board, root.len()), root })),
                None => self.recompiled(&board, board.instance().compiled.knowledge.clone()),
            };
        }

        let shared = self.shared_code(&arguments);
        let latest = lock(&shared.latest).clone();
        let values = FixedValues::new(self.rules.clone(), arguments);
        let (game, root) = match self.game_for(latest, None, values, &shared)? {
            Ok(found) => found,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let progress = Arc::new(Progress {
            allowance: shared.patience.load(Relaxed).into(),
            unrollings: 0.into(),
            has_been_analysed: false.into(),
            size_to_match: OnceLock::new(),
        });
        let board = TypedBoard {
            searches: TypedSearches::of(&game),
            game,
            shared,
            convention: self.convention(),
            progress,
        };
        Ok(Ok(Seated { board: self.kept(Arc::new(board)), root }))
    }

    fn shared_code(&self, arguments: &[Value]) -> Arc<SharedCode> {
        let cache = self.case.solver.searches();
        let function = &self.rules.closure.function;
        let sorts = || arguments.iter().map(sort_of);
        let fits = |kept: &SharedCode| Arc::ptr_eq(&kept.function, function) && kept.sorts.iter().copied().eq(sorts());
        cache.share(fits).unwrap_or_else(|| {
            let shared = Arc::new(SharedCode {
                function: function.clone(),
                sorts: sorts().collect(),
                latest: Mutex::default(),
                patience: i64::try_from(self.case.budget().tuning().positions_before_analysis)
                    .unwrap_or(i64::MAX)
                    .into(),
            });
            cache.put_shared(&shared, MOST_CODES_KEPT, self.case.budget());
            shared
        })
    }

    /// A game and its root, from `existing` code if that has room for the root. New code starts from `knowledge`.
    fn game_for(
        &self,
        existing: Option<Arc<Compiled>>,
        knowledge: Option<Knowledge>,
        board: FixedValues,
        shared: &SharedCode,
    ) -> Result<Result<(TypedGame, Vec<u64>), Obstacle>> {
        let budget = self.case.budget();
        let is_new = existing.is_none();
        let compiled = match existing {
            Some(compiled) => compiled,
            None => match compile(knowledge.unwrap_or_default(), &board, budget)? {
                Ok(compiled) => lock(&shared.latest).insert(Arc::new(compiled)).clone(),
                Err(obstacle) => return Ok(Err(obstacle)),
            },
        };
        mark(if is_new { "compiled the rules" } else { "reused the code" });
        let instance = Instance::new(compiled, board, budget);
        match instance.pack(&instance.board.arguments)? {
            Some(root) => Ok(Ok((TypedGame::new(instance, root.len()), root))),
            None if is_new => Ok(Err(Obstacle::of_size("a position takes too much of the memory"))),
            None => self.game_for(None, Some(instance.compiled.knowledge.clone()), instance.board, shared),
        }
    }

    fn kept(&self, board: Arc<TypedBoard>) -> Arc<TypedBoard> {
        let budget = self.case.budget();
        self.case
            .solver
            .searches()
            .put_shared(&board, budget.tuning().searches_kept, budget);
        board
    }

    fn widened(&self, old: &TypedBoard, words: usize) -> Arc<TypedBoard> {
        mark("wider keys");
        self.case.solver.searches().remove_shared(old);
        self.kept(old.with_game(old.game.with_key_words(words + words / 4)))
    }

    fn recompiled(&self, old: &TypedBoard, knowledge: Knowledge) -> Result<Result<Seated, Obstacle>> {
        self.case.solver.searches().remove_shared(old);
        let values = old.instance().board.carried_over(self.rules.arguments(self.key));
        let found = self.game_for(None, Some(knowledge), values, &old.shared)?;
        Ok(found.map(|(game, root)| Seated { board: self.kept(old.with_game(game)), root }))
    }

    /// Searches within the board's allowance, if `is_limited`.
    pub fn search_typed(&self, seated: &mut Seated, is_limited: bool) -> Result<Attempt> {
        self.with_lessons(seated, |board, root| {
            if let Some(obstacle) = self.sums_in_the_way(&board.instance().compiled) {
                return Ok(Attempt::Refused(obstacle));
            }
            // A search that may be given up takes no part in a store's sharing of work.
            let budget = self.case.budget().without_purpose();
            let run = match is_limited {
                true => Run {
                    budget: &budget,
                    is_learning: board.progress.unrollings.load(Relaxed) > 0,
                    ..Run::new(self.case, Some(&board.progress.allowance))
                },
                false => Run::new(self.case, None),
            };
            match board.searches.answer(&run, root, self.question) {
                Err(error) if error.reason::<AllowanceSpent>().is_some() => Ok(Attempt::Unfinished),
                result => result.map(Attempt::Answered),
            }
        })
    }

    /// About how many terms an unrolled program may have, and still be as quick as the typed code.
    pub fn size_to_match(&self, Seated { board, root }: &Seated) -> usize {
        let terms_per_work = self.case.budget().tuning().most_terms_per_work as f64;
        let measure = || match board.game.play_at_random(root) {
            Ok(work_per_position) => (terms_per_work * work_per_position) as usize,
            Err(_) => usize::MAX,
        };
        *board.progress.size_to_match.get_or_init(measure)
    }

    /// Lets the code learn from some random play.
    pub fn rehearse(&self, seated: &mut Seated) -> Result<Result<(), Obstacle>> {
        let rehearsal = |board: &TypedBoard, root: &[u64]| board.game.play_at_random(root).map(|_| Attempt::Unfinished);
        Ok(match self.with_lessons(seated, rehearsal)? {
            Attempt::Refused(obstacle) => Err(obstacle),
            _ => Ok(()),
        })
    }

    /// Repeats `work` with better code, until it is no longer stopped.
    pub fn with_lessons(
        &self,
        seated: &mut Seated,
        work: impl Fn(&TypedBoard, &[u64]) -> Result<Attempt>,
    ) -> Result<Attempt> {
        for _ in 0..MOST_LESSONS {
            let stopped = match work(&seated.board, &seated.root) {
                Ok(attempt) => return Ok(attempt),
                Err(error) => error,
            };
            self.case.solver.searches().remove_shared(&*seated.board);
            self.case.budget().check()?;
            match self.after_stop(seated, stopped) {
                Ok(Ok(next)) => *seated = next,
                Ok(Err(obstacle)) => return Ok(Attempt::Refused(obstacle)),
                Err(error) => return self.after_mistake(error),
            }
        }
        Ok(Attempt::Refused(Obstacle::of_size("the types of its values do not settle")))
    }

    /// A sum is solved by its parts, which tell only who wins normal play.
    pub fn sums_in_the_way(&self, compiled: &Compiled) -> Option<Obstacle> {
        use Question::{HasNimber, Method, Nimber, Value, Winner};
        let is_about_winning = matches!(self.question, Winner(_) | Nimber | HasNimber(_) | Value | Method);
        let is_won = matches!(self.convention(), Convention::Normal | Convention::NamedWinner | Convention::ExtraMoves);
        (compiled.traits.has_sums && !(is_about_winning && is_won)).then(|| {
            Obstacle::of_question("a move leads to a sum or to another game, in a question that parts do not answer")
        })
    }

    fn after_stop(&self, Seated { board, root }: &Seated, stopped: Error) -> Result<Result<Seated, Obstacle>> {
        let game_at = |key: &Key| Scripted { rules: self.rules.clone(), key: key.clone() };
        let (key, mover, fault) = match stopped.reason() {
            None => return Err(stopped),
            Some(TypedStop::Wider(words)) => {
                return Ok(Ok(Seated { board: self.widened(board, *words), root: root.clone() }));
            }
            Some(TypedStop::Cycle(keys)) => {
                let is_misere = self.convention() == Convention::Misere;
                let positions = keys.iter().map(|key| Position::new(game_at(key)));
                let cycle: Vec<Position> = positions.map(|own| if is_misere { Misere::of(own) } else { own }).collect();
                return Err(repetition(&cycle, self.case.budget()));
            }
            Some(TypedStop::Fault { key, mover, fault }) => (key, *mover, fault),
        };

        // If the rules have made a mistake here, the plain reading says which.
        if !matches!(fault, Fault::Lesson(Lesson::Answer(..) | Lesson::Universe(..))) {
            mark("typed code failed");
            super::list_plainly(&game_at(key), mover)?;
        }
        let instance = board.instance();
        let mut knowledge = instance.compiled.knowledge.clone();
        match fault {
            Fault::Lesson(lesson) if knowledge.learn(lesson, &instance.board) => self.recompiled(board, knowledge),
            _ => Ok(Err(Obstacle::of_size("the compiled rules cannot follow the plain ones in some position"))),
        }
    }
}
