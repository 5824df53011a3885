//! Lines of play: all the optimal ones, a check of claimed ones, and the best that a losing player can do.

use super::Solver;
use crate::base::{Result, deeper};
use crate::cgt::Player;
use crate::games::{Flow, Move, Position};

/// How many moves, and replies to each, a losing player weighs.
const WEIGHED: usize = 24;

/// A move, with who made it and where.
#[derive(Clone, Debug)]
pub struct Ply {
    pub from: Position,
    pub player: Player,
    pub chosen: Move,
}

impl Ply {
    pub fn result(&self, solver: &Solver) -> Result<Position> {
        self.from.after(self.player, &self.chosen, solver.budget())
    }

    pub fn next_player(&self) -> Player {
        self.chosen.next_player(self.player)
    }

    pub fn words(&self, solver: &Solver) -> Result<String> {
        self.from.describe(self.player, &self.chosen, solver.budget())
    }
}

/// The lines, to the end of the game, in which a player who can win always does and the other tries every move.
pub struct Lines {
    solver: Solver,
    /// Whether the winner tries every winning move, or keeps to one strategy.
    every_win: bool,
    line: Vec<Ply>,
    /// For each ply of the line, the moves yet to be tried in its place, last first.
    untried: Vec<Vec<Move>>,
    root: Option<(Position, Player)>,
}

impl Lines {
    pub fn new(position: Position, first: Player, every_win: bool, solver: &Solver) -> Self {
        Self {
            solver: solver.clone(),
            every_win,
            line: Vec::new(),
            untried: Vec::new(),
            root: Some((position, first)),
        }
    }

    fn advance(&mut self) -> Result<Option<Vec<Ply>>> {
        let Some((mut position, mut player)) = self.root.take().map(Ok).or_else(|| self.branch()).transpose()? else {
            return Ok(None);
        };
        require_lines(&position)?;
        loop {
            let mut moves = match (self.solver.wins(&position, player)?, self.every_win) {
                (true, true) => self.solver.winning_moves(&position, player)?,
                (true, false) => Vec::from_iter(self.solver.winning_move(&position, player)?),
                (false, _) => position.moves_where(player, self.solver.budget(), |_| Ok(true))?,
            };
            moves.reverse();
            let Some(chosen) = moves.pop() else {
                return Ok(Some(self.line.clone()));
            };
            let ply = Ply { from: position, player, chosen };
            position = ply.result(&self.solver)?;
            player = player.opponent();
            self.line.push(ply);
            self.untried.push(moves);
        }
    }

    /// Changes the last ply that has an alternative, and drops those after it.
    fn branch(&mut self) -> Option<Result<(Position, Player)>> {
        while self.untried.pop_if(|moves| moves.is_empty()).is_some() {
            self.line.pop();
        }
        let ply = self.line.last_mut()?;
        ply.chosen = self.untried.last_mut()?.pop()?;
        Some(ply.result(&self.solver).map(|position| (position, ply.player.opponent())))
    }
}

impl Iterator for Lines {
    type Item = Result<Vec<Ply>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}

pub fn require_lines(position: &Position) -> Result<()> {
    position.convention().require_last_move("has no optimal sequence set")
}

/// Why a set of lines is no optimal sequence set: the last ply of `line`.
pub struct Fault {
    pub line: Vec<Ply>,
    /// A listed move that gives away a win, or else a deviation that does not lose.
    pub is_listed: bool,
}

impl Solver {
    /// The first fault in a claimed set of lines. Nothing is claimed about play after a line has ended.
    pub fn fault_in(&self, position: &Position, player: Player, lines: &[&[Move]]) -> Result<Option<Fault>> {
        require_lines(position)?;
        let listed = itertools::Itertools::unique(lines.iter().filter_map(|line| line.first())).collect::<Vec<_>>();
        let ply = |chosen: &Move| Ply { from: position.clone(), player, chosen: chosen.clone() };
        if !listed.is_empty() && self.wins(position, player)? {
            let winning = self.winning_moves(position, player)?;
            let blunder = listed.iter().copied().find(|chosen| !winning.contains(chosen));
            if let Some(chosen) = blunder.or(winning.iter().find(|chosen| !listed.contains(chosen))) {
                return Ok(Some(Fault { line: vec![ply(chosen)], is_listed: blunder.is_some() }));
            }
        }
        for chosen in listed {
            let rests: Vec<&[Move]> = lines
                .iter()
                .filter_map(|line| line.strip_prefix(std::slice::from_ref(chosen)))
                .collect();
            if let Some(mut fault) = deeper(|| self.fault_in(&ply(chosen).result(self)?, player.opponent(), &rests))? {
                fault.line.insert(0, ply(chosen));
                return Ok(Some(fault));
            }
        }
        Ok(None)
    }

    /// The first `most` moves of `player`, with their options.
    pub fn first_options(&self, position: &Position, player: Player, most: usize) -> Result<Vec<(Move, Position)>> {
        let mut options = Vec::new();
        let _ = position.each_move(player, self.budget(), &mut |listed, option| {
            options.push((listed, option));
            self.budget()
                .check()
                .map(|()| if options.len() < most { Flow::Continue(()) } else { Flow::Break(()) })
        })?;
        Ok(options)
    }

    /// A winning move if there is one. Otherwise one that does not let the game end at once, and that leaves the
    /// opponent the smallest share of winning replies.
    pub fn best_move(&self, position: &Position, player: Player) -> Result<Option<Move>> {
        if !position.convention().is_by_last_move() {
            return self.optimal_move(position, player);
        }
        if let Some(winning) = self.winning_move(position, player)? {
            return Ok(Some(winning));
        }
        // Two moves on, the mirror is gone, and the board may be far too large to search.
        if self.method(position)?.rests_on_symmetry {
            return Ok(self.principal_line(position, player, 1)?.pop().map(|ply| ply.chosen));
        }
        let mut scored = Vec::new();
        for (chosen, option) in self.first_options(position, player, WEIGHED)? {
            let replies = self.first_options(&option, player.opponent(), WEIGHED)?;
            let mut winning = 0;
            let mut ends = replies.is_empty();
            for (_, reply) in &replies {
                if !self.wins(reply, player)? {
                    winning += 1;
                    ends |= self.first_options(reply, player, 1)?.is_empty();
                }
            }
            scored.push(((ends, 1000 * winning / replies.len().max(1), WEIGHED - replies.len()), chosen));
        }
        Ok(scored.into_iter().min_by_key(|(score, _)| *score).map(|(_, chosen)| chosen))
    }

    /// At most `most` plies of perfect play, in which the loser keeps as many moves on the board as it can.
    pub fn principal_line(&self, position: &Position, mut player: Player, most: usize) -> Result<Vec<Ply>> {
        let mut position = position.clone();
        let mut line = Vec::new();
        while line.len() < most {
            let best = if position.convention().is_by_last_move() {
                self.winning_move(&position, player)?
            } else {
                self.optimal_move(&position, player)?
            };
            let mut scored = Vec::from_iter(best.map(|best| (0, best)));
            if scored.is_empty() {
                for (chosen, option) in self.first_options(&position, player, WEIGHED)? {
                    scored.push((WEIGHED - self.first_options(&option, player.opponent(), WEIGHED)?.len(), chosen));
                }
            }
            let Some((_, chosen)) = scored.into_iter().min_by_key(|(score, _)| *score) else {
                break;
            };
            let ply = Ply { from: position, player, chosen };
            position = ply.result(self)?;
            player = ply.next_player();
            line.push(ply);
        }
        Ok(line)
    }
}
