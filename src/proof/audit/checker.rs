//! What each step means, and what it needs to be true.
//!
//! The checker keeps a *path* of parts, from the claim's position down to the part *in hand*. The steps `start` and `move`
//! enter a part. Every other step but `stay` and `end` states a fact about the part in hand, which is checked against the facts
//! so far, and leaves it. A proof is accepted only at `end`, and only if the facts then give the claim.

use super::facts::Facts;
use super::format::{ClaimedAnswer, Step};
use super::parts::{BYTES_PER_POSITION, Choice, Part, Parts, Split};
use super::{require, token};
use crate::base::text::abbreviated;
use crate::base::{Budget, Count, Error, ErrorKind, Lease, Result, limits};
use crate::cgt::Player;
use crate::games::token::TokenGame;
use crate::games::{Bonus, Convention, Payoff, Position, payoff_of};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// A part that the proof has entered and not yet left.
pub struct Frame {
    part: Part,
    mover: Player,
    lacks_nimber: bool,
    /// Its moves, once a step has needed them all.
    choices: Option<Arc<Vec<Choice>>>,
}

pub struct Checker {
    pub parts: Parts,
    pub facts: Facts,
    /// The position of the claim.
    pub root: Split,
    /// The parts, with their movers, that wait for a `stay`. They are no facts yet, and no other step sees them.
    pub held: IndexSet<(Part, Player), FxBuildHasher>,
    pub path: Vec<Frame>,
    pub steps: u64,
    answer: ClaimedAnswer,
    has_points: bool,
    budget: Budget,
    lease: Lease,
}

/// What `player` gets of Left's payoff.
fn share(player: Player, payoff: Payoff) -> Payoff {
    payoff * payoff_of(Some(player))
}

/// That `player` can force at least `payoff` for themselves when `first` starts. A win is 1, a draw 0 and a loss -1.
#[derive(Clone, Copy)]
pub struct Goal {
    pub first: Player,
    pub player: Player,
    pub payoff: Payoff,
}

impl ClaimedAnswer {
    /// What must be shown of a claim that is not about a nimber.
    pub fn goals(&self) -> Vec<Goal> {
        match *self {
            Self::Outcome([if_left_starts, if_right_starts]) => [
                goals_of_winner(Player::Left, if_left_starts),
                goals_of_winner(Player::Right, if_right_starts),
            ]
            .concat(),
            Self::Winner(first, winner) => goals_of_winner(first, winner),
            Self::Score(first, score) => goals_of_payoff(first, score),
            Self::Nimber(_) => Vec::new(),
        }
    }
}

fn goals_of_winner(first: Player, winner: Option<Player>) -> Vec<Goal> {
    match winner {
        Some(player) => vec![Goal { first, player, payoff: 1 }],
        None => goals_of_payoff(first, 0),
    }
}

/// Left's payoff is exact if each player can force their share of it.
fn goals_of_payoff(first: Player, payoff: Payoff) -> Vec<Goal> {
    let goal = |player| Goal { first, player, payoff: share(player, payoff) };
    vec![goal(Player::Left), goal(Player::Right)]
}

impl Checker {
    pub fn new(position: &Position, answer: ClaimedAnswer, budget: &Budget) -> Result<Self> {
        let mut parts = Parts::new(budget);
        Ok(Self {
            root: parts.split(position)?,
            parts,
            facts: Facts::new(budget),
            held: IndexSet::default(),
            steps: 0,
            answer,
            has_points: position.convention() == Convention::Points,
            path: Vec::new(),
            budget: budget.clone(),
            lease: budget.lease(),
        })
    }

    pub fn apply(&mut self, step: &Step) -> Result<()> {
        self.steps += 1;
        let checked = self.check(step);
        // After a stop, comparisons of values give up, so no verdict can be trusted.
        self.budget.check()?;
        checked.map_err(|error| self.with_part_in_hand(error))
    }

    /// Says where a step has failed.
    fn with_part_in_hand(&self, error: Error) -> Error {
        if error.kind() == ErrorKind::Failed
            && let Some(top) = self.path.last()
            && let Ok(label) = self.parts.position(&top.part).label(&self.budget)
        {
            return error.in_position(abbreviated(&label, 400));
        }
        error
    }

    fn check(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Start { mover, part } => {
                require(self.path.is_empty(), "the position before it has not been left")?;
                self.enter(&self.root.clone(), *part, *mover)
            }
            Step::Move { index, part } => {
                let choice = self.choice(index)?;
                self.enter(&choice.to, *part, choice.next(self.top()?.mover))
            }
            Step::Stay(player, payoff) => self.check_stay(*player, *payoff),
            Step::End => {
                require(self.path.is_empty() && self.held.is_empty(), "a position is still open")?;
                require(self.proves_claim(), "the steps before it do not prove the claim")
            }
            _ => {
                self.conclude(step)?;
                self.path.pop();
                Ok(())
            }
        }
    }

    /// Checks a step that states a fact about the part in hand.
    fn conclude(&mut self, step: &Step) -> Result<()> {
        let top = self.top()?;
        let part = top.part.clone();
        let mover = top.mover;
        let is_about_payoffs = matches!(step, Step::Force(..) | Step::Hold);
        require(top.lacks_nimber == is_about_payoffs, "it is about another kind of game")?;
        match (step, &part) {
            (Step::Nimber(nimber), _) => {
                self.check_mex(&part, nimber)?;
                self.facts.add_nimber(&part, nimber.clone())
            }
            (Step::Not { nimber, index }, _) => {
                let option = self.choice(index)?.to;
                let has_it = self.facts.nimber(&option) == Some(Count::from(*nimber));
                require(has_it, "that move is not known to leave this nimber")?;
                self.facts.refute(&part, *nimber)
            }
            (Step::Force(player, payoff), _) => {
                require(self.forced(*player)? >= Some(*payoff), "the moves here are not known to give that much")?;
                self.facts.add_payoff(part, mover, *player, *payoff)
            }
            (Step::Hold, _) => {
                self.lease.grow(BYTES_PER_POSITION)?;
                require(self.held.insert((part, mover)), "this position is held already")
            }
            (Step::Image(images), &Part::Kayles { board, ref left }) => {
                let left = self.parts.kayles_board(board).image(left, images)?;
                self.facts.add_image(&part, &Part::Kayles { board, left })
            }
            (Step::Pairing(images), Part::Kayles { board, left }) => {
                self.parts.kayles_board(*board).check_pairing(left, images)?;
                self.facts.add_nimber(&part, Count::ZERO)
            }
            _ => {
                let nimber = self.nimber_by_theorem(step, &part)?;
                self.facts.add_nimber(&part, nimber)
            }
        }
    }

    /// Checks the witness of a theorem about token games, and gives the nimber that follows from it.
    fn nimber_by_theorem(&self, step: &Step, part: &Part) -> Result<Count> {
        let position = self.parts.position(part);
        // The theorems are for normal play. A misère position only holds a `TokenGame`, and so is refused here.
        match (step, position.downcast::<TokenGame>()) {
            (Step::Xor, Some(game)) => token::xor(game, &self.budget),
            (Step::Matching { barriers, pairs }, Some(game)) => {
                token::check_matching(game, *barriers, pairs, &self.budget)?;
                Ok(Count::ZERO)
            }
            (Step::Flow(amounts), Some(game)) => {
                token::check_flow(game, amounts, &self.budget)?;
                Ok(Count::ZERO)
            }
            _ => Err(Error::failed("it is about another game")),
        }
    }

    /// No option has `nimber`, and each smaller nimber is that of an option. With no move, misère play has nimber 1.
    fn check_mex(&mut self, part: &Part, nimber: &Count) -> Result<()> {
        let choices = self.choices()?;
        if choices.is_empty() {
            let is_misere = self.parts.position(part).convention().stuck_player_wins();
            return require(*nimber == Count::from(is_misere), "a position with no move has another nimber");
        }
        let size = match usize::try_from(nimber) {
            Ok(size) if size <= choices.len() => size,
            _ => return Err(Error::failed("there are fewer moves than that")),
        };
        // For each smaller nimber, whether some option is known to have it.
        let mut is_met = vec![false; size];
        for (index, Choice { to, .. }) in choices.iter().enumerate() {
            match self.facts.nimber(to) {
                Some(own) if own < *nimber => is_met[usize::try_from(own).expect("it is below a size")] = true,
                Some(own) if own > *nimber => {}
                None if self.facts.has_nimber(to, nimber) == Some(false) => {}
                _ => {
                    return Err(Error::failed(format!("move {index} is not known to leave another nimber")));
                }
            }
        }
        require(!is_met.contains(&false), "some smaller nimber is not known to be that of an option")
    }

    /// The most that `player` is known to be able to force from the part in hand.
    pub fn forced(&mut self, player: Player) -> Result<Option<Payoff>> {
        let choices = self.choices()?;
        let top = self.top()?;
        let known = |choice: &Choice| self.facts.payoff_after(choice, top.mover, player).map(|known| known.payoff);
        self.minimax(&top.part, top.mover, player, choices.iter().map(known))
    }

    /// What `player` gets, from what each move gives. `None` is unknown, and less than any number.
    fn minimax(
        &self,
        part: &Part,
        mover: Player,
        player: Player,
        payoffs: impl Iterator<Item = Option<Payoff>>,
    ) -> Result<Option<Payoff>> {
        let best = if mover == player { payoffs.max() } else { payoffs.min() };
        if let Some(best) = best {
            return Ok(best);
        }
        let ending = self.parts.position(part).ending(mover)?;
        Ok(Some(share(player, ending)))
    }

    /// The one circular step. `player` can keep play among the held positions until it ends well enough, or reaches a
    /// position that is known to; and if it goes on for ever, that is good enough too.
    fn check_stay(&mut self, player: Player, payoff: Payoff) -> Result<()> {
        require(!self.held.is_empty(), "no position is held")?;
        let held = std::mem::take(&mut self.held);
        for (part, mover) in &held {
            let position = self.parts.position(part);
            require(position.convention() == Convention::Endless, "only an `endless` game allows a circle")?;
            let if_endless = share(player, payoff_of(position.endless_winner()?));
            require(if_endless >= payoff, "play that never ends does not give that player so much")?;
            let choices = self.parts.choices(part, *mover)?;
            let known = |choice: &Choice| {
                if held.contains(&(choice.to.parts[0].clone(), choice.next(*mover))) {
                    Some(payoff)
                } else {
                    self.facts.payoff_after(choice, *mover, player).map(|known| known.payoff)
                }
            };
            if self.minimax(part, *mover, player, choices.iter().map(known))? < Some(payoff) {
                let label = abbreviated(&position.label(&self.budget)?, 400);
                return Err(Error::failed("play can leave the held positions for the worse").in_position(label));
            }
        }
        for (part, mover) in held {
            self.facts.add_payoff(part, mover, player, payoff)?;
        }
        Ok(())
    }

    fn proves_claim(&self) -> bool {
        let is_known = |goal: Goal| {
            let known = self.facts.payoff(&self.root, goal.first, goal.player);
            known.is_some_and(|known| known.payoff >= goal.payoff)
        };
        match &self.answer {
            ClaimedAnswer::Nimber(nimber) => self.facts.nimber(&self.root).as_ref() == Some(nimber),
            ClaimedAnswer::Score(..) if !self.has_points => false,
            answer => answer.goals().into_iter().all(is_known),
        }
    }

    fn top(&self) -> Result<&Frame> {
        self.path.last().ok_or_else(|| Error::failed("no position is in hand"))
    }

    fn enter(&mut self, split: &Split, part: usize, mover: Player) -> Result<()> {
        let part = split.parts.get(part).ok_or_else(|| Error::failed("there is no such part"))?;
        let part = self.facts.representative(part).clone();
        self.path
            .push(Frame { part, mover, lacks_nimber: split.lacks_nimber, choices: None });
        let depth = limits::LINE.admit(self.path.len())?;
        self.budget.afford(depth * BYTES_PER_POSITION)
    }

    /// Every move of the part in hand.
    pub fn choices(&mut self) -> Result<Arc<Vec<Choice>>> {
        let top = self.path.last_mut().ok_or_else(|| Error::failed("no position is in hand"))?;
        if let Some(listed) = &top.choices {
            return Ok(listed.clone());
        }
        let listed = Arc::new(self.parts.choices(&top.part, top.mover)?);
        top.choices = Some(listed.clone());
        Ok(listed)
    }

    /// One move of the part in hand. Kayles and token games find it without listing the others.
    pub fn choice(&mut self, index: &Count) -> Result<Choice> {
        let no_such_move = || Error::failed("there is no such move");
        let top = self.top()?;
        let small_index = usize::try_from(index).unwrap_or(usize::MAX);
        let to = match &top.part {
            Part::Kayles { board, left } if top.choices.is_none() => {
                let mut options = self.parts.kayles_board(*board).options(left);
                let rest = options.nth(small_index).ok_or_else(no_such_move)?;
                self.parts.kayles_split(*board, rest)
            }
            Part::Other(position) if let Some(game) = position.downcast::<TokenGame>() => {
                let option = token::option(game, index).ok_or_else(no_such_move)?;
                self.parts.split(&Position::new(option))?
            }
            _ => return self.choices()?.get(small_index).cloned().ok_or_else(no_such_move),
        };
        Ok(Choice { bonus: Bonus::default(), to })
    }
}
