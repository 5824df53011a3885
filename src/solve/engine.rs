//! What an engine answers. Only `method`, `wins` and `nimber` are required; the rest default to asking about options.

use super::engines::{cyclic, scores};
use super::{Pace, Solver};
use crate::base::{Budget, Count, Result, TextTable};
use crate::cgt::{Canonical, Outcome, Player};
use crate::games::{Convention, Move, Payoff, Position};

/// How an outcome is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    /// Completes "solved by …". A theorem is named with its authors.
    pub name: &'static str,
    /// Tells apart the code that does the work. `verify` never lets the same run for both sides.
    pub engine: &'static str,
}

/// What `solve` reports.
#[derive(Clone, Debug)]
pub struct Solution {
    pub outcome: Outcome,
    /// A move for each player who wins by moving first. An impartial position lists only Left's.
    pub winning: Vec<(Player, Move)>,
    /// The value, where it came at no extra cost.
    pub value: Option<Canonical>,
    pub method: Method,
}

/// The position that a question is about, and the solver to ask about others.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub solver: &'a Solver,
    pub position: &'a Position,
}

impl<'a> Case<'a> {
    pub fn budget(self) -> &'a Budget {
        self.solver.budget()
    }
}

/// A way to solve one ruleset, implemented for the type of its positions. See `Solver` for what each question means.
///
/// A game that its last move does not decide is asked only `method`, `witness` and the questions from `winner` on.
pub trait Engine {
    fn method(&self, case: Case<'_>) -> Result<Method>;

    /// What else `solve` should say of the method.
    fn remarks(&self, _: Case<'_>) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn wins(&self, case: Case<'_>, first: Player) -> Result<bool>;

    fn nimber(&self, case: Case<'_>) -> Result<Count>;

    /// The nimber, if it costs no more than the outcome.
    fn free_nimber(&self, _: Case<'_>) -> Result<Option<Count>> {
        Ok(None)
    }

    /// The value in normal play. An engine for partisan positions overrides this.
    fn value(&self, case: Case<'_>) -> Result<Canonical> {
        match case.position.is_impartial() {
            true => self.nimber(case).map(Canonical::nimber),
            false => super::engines::generic::Generic.value(case),
        }
    }

    /// The value, if it costs no more than the outcome.
    fn free_value(&self, case: Case<'_>) -> Result<Option<Canonical>> {
        let has_nimber_value = case.position.is_impartial() && case.position.convention() == Convention::Normal;
        Ok(if has_nimber_value { self.free_nimber(case)?.map(Canonical::nimber) } else { None })
    }

    fn has_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<bool> {
        if nimber.is_zero() { Ok(!self.wins(case, Player::Left)?) } else { Ok(self.nimber(case)? == *nimber) }
    }

    fn move_to_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<Option<Move>> {
        if nimber.is_zero() {
            return self.winning_move(case, Player::Left);
        }
        case.position.find_move(Player::Left, case.budget(), |option| case.solver.has_nimber(option, nimber))
    }

    fn moves_to_nimber(&self, case: Case<'_>, nimber: &Count) -> Result<Vec<Move>> {
        if nimber.is_zero() {
            return self.winning_moves(case, Player::Left);
        }
        case.position.moves_where(Player::Left, case.budget(), |option| case.solver.has_nimber(option, nimber))
    }

    fn winning_move(&self, case: Case<'_>, player: Player) -> Result<Option<Move>> {
        if !self.wins(case, player)? {
            return Ok(None);
        }
        case.position.find_move(player, case.budget(), |option| Ok(!case.solver.wins(option, player.opponent())?))
    }

    fn winning_moves(&self, case: Case<'_>, player: Player) -> Result<Vec<Move>> {
        case.position.moves_where(player, case.budget(), |option| Ok(!case.solver.wins(option, player.opponent())?))
    }

    fn solve(&self, case: Case<'_>) -> Result<Solution> {
        self.solve_by_moves(case)
    }

    /// What `solve` does by default.
    fn solve_by_moves(&self, case: Case<'_>) -> Result<Solution> {
        let players = &Player::BOTH[..if case.position.is_impartial() { 1 } else { 2 }];
        let (mut wins, mut winning) = (Vec::new(), Vec::new());
        for &player in players {
            let found = self.winning_move(case, player)?;
            // In misère play, a player with no move wins without one.
            wins.push(found.is_some() || case.position.convention().stuck_player_wins() && self.wins(case, player)?);
            winning.extend(found.map(|found| (player, found)));
        }
        let outcome = Outcome::of(wins[0], wins[players.len() - 1]);
        Ok(Solution { outcome, winning, value: self.free_value(case)?, method: self.method(case)? })
    }

    /// Whether the answer rests on a symmetry that play soon breaks, so that positions nearby may be out of reach.
    fn rests_on_symmetry(&self, _: Case<'_>) -> Result<bool> {
        Ok(false)
    }

    /// Whether play from a position with a user's rules is sure to end.
    fn is_known_to_end(&self, _: Case<'_>) -> Result<bool> {
        Ok(false)
    }

    fn witness(&self, _: Case<'_>) -> Result<Vec<TextTable>> {
        Ok(Vec::new())
    }

    fn winner(&self, case: Case<'_>, first: Player) -> Result<Option<Player>> {
        match case.position.convention() {
            Convention::Endless => Ok(cyclic::fate(case, first)?.winner),
            _ => scores::winner(case, first),
        }
    }

    fn score(&self, case: Case<'_>, first: Player) -> Result<Payoff> {
        scores::score(case, first)
    }

    fn scores_at_least(&self, case: Case<'_>, first: Player, bound: Payoff) -> Result<bool> {
        scores::at_least(case, first, bound)
    }

    fn game_length(&self, case: Case<'_>, first: Pace) -> Result<usize> {
        scores::game_length(case, first)
    }

    fn remoteness(&self, case: Case<'_>, first: Player) -> Result<Option<usize>> {
        match case.position.convention() {
            Convention::Endless => Ok(cyclic::fate(case, first)?.remoteness()),
            _ => scores::remoteness(case, first),
        }
    }

    fn moves_to_draw(&self, case: Case<'_>, first: Player) -> Result<Option<usize>> {
        Ok(cyclic::fate(case, first)?.moves_to_draw())
    }
}
