//! Reads play in a reduced position back as play in its origin.

use super::{Reduced, Step, Subject, route};
use crate::base::{Error, Result};
use crate::cgt::Player;
use crate::games::{Move, Position};
use crate::graph::Label;
use crate::solve::Solver;

/// Gives a winning move in any position of the game that a problem was reduced to.
pub type Oracle<'a> = dyn Fn(&Position) -> Result<Option<Move>> + 'a;

type ReadMove = dyn Fn(&Move) -> Option<Move> + Send + Sync;
type ReadLine = dyn Fn(&[Move], Player, &Solver) -> Result<Standing> + Send + Sync;
type ReadSolution = dyn Fn(&Oracle<'_>, &Solver) -> Result<Option<Solution>> + Send + Sync;

/// A user's way to read a move back: from the origin as it stands and the move in words, to what it stands for.
pub type ReadBack = dyn Fn(&Subject, &str) -> Result<Option<Label>> + Send + Sync;

pub enum Reading {
    /// Each move stands for one move of the origin.
    Moves(Box<ReadMove>),
    /// A line, with the player who began it, stands for a shorter line of the origin.
    Lines(Box<ReadLine>),
    /// The first player's winning line spells out a problem's solution.
    Solution(Box<ReadSolution>),
    Unknown,
}

impl Reading {
    /// For a position, `read` gives the origin's move in words. For a problem, it makes a solution of the first move.
    pub(super) fn by_user(from: &Subject, image: Position, read: Box<ReadBack>) -> Self {
        let origin = match from.clone() {
            Subject::Position(origin) => origin,
            problem => {
                return Self::Solution(Box::new(move |oracle, solver| {
                    let Some(winning) = oracle(&image)? else {
                        return Ok(None);
                    };
                    let data = read(&problem, &image.describe(Player::Left, &winning, solver.budget())?)?;
                    let data = data.unwrap_or(Label::List([].into()));
                    Ok(Some(Solution { words: format!("with {data}"), data }))
                }));
            }
        };
        Self::Lines(Box::new(move |line, first, solver| {
            let budget = solver.budget();
            let mut standing = Standing::default();
            let mut image = image.clone();
            let mut mover = first;
            let mut origin = origin.clone();
            let mut origins_mover = first;
            for chosen in line {
                let words = image.describe(mover, chosen, budget)?;
                let meaning = read(&Subject::Position(origin.clone()), &words)?;
                standing.is_midway = meaning.is_none();
                if let Some(meaning) = meaning {
                    let text = if let Label::Text(text) = &meaning {
                        text.to_string()
                    } else {
                        meaning.to_string()
                    };
                    let note = || format!("`read_back` gave this for the move \"{words}\"");
                    let meant = origin
                        .read_move(origins_mover, &text, budget)
                        .map_err(|error| error.with_note(note()))?;
                    origin = origin.after(origins_mover, &meant, budget)?;
                    origins_mover = origins_mover.opponent();
                    standing.moves.push(meant);
                }
                image = image.after(mover, chosen, budget)?;
                mover = mover.opponent();
            }
            Ok(standing)
        }))
    }
}

/// Where a line of play stands in the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub moves: Vec<Move>,
    /// Whether the last of the moves has only been begun.
    pub is_midway: bool,
    /// Whether play has since done something that stands for no move at all.
    pub has_strayed: bool,
}

/// The solution of a problem.
pub struct Solution {
    pub words: String,
    pub data: Label,
}

/// Reads a line of the last of `steps` back to the start of the first, if every step can.
fn read_back(steps: &[Step], line: &[Move], first: Player, solver: &Solver) -> Result<Option<Standing>> {
    let mut standing = Standing { moves: line.to_vec(), ..Standing::default() };
    for step in steps.iter().rev() {
        let earlier = match &step.image.reading {
            Reading::Moves(read) => {
                let moves: Vec<Move> = standing.moves.iter().map_while(read).collect();
                Standing {
                    has_strayed: moves.len() < standing.moves.len(),
                    moves,
                    is_midway: false,
                }
            }
            Reading::Lines(read) => read(&standing.moves, first, solver)?,
            Reading::Solution(_) | Reading::Unknown => return Ok(None),
        };
        let is_midway = earlier.is_midway || standing.is_midway;
        let has_strayed = earlier.has_strayed || standing.has_strayed;
        standing = Standing { moves: earlier.moves, is_midway, has_strayed };
    }
    Ok(Some(standing))
}

impl Reduced {
    /// The earliest position of the chain to which moves can be read back, and where `line` stands in it.
    pub fn standing(&self, line: &[Move], first: Player, solver: &Solver) -> Result<Option<(&Position, Standing)>> {
        let steps = &self.steps[usize::from(matches!(self.origin(), Subject::Problem(_)))..];
        let Some(Step { from: Subject::Position(origin), .. }) = steps.first() else {
            return Ok(None);
        };
        Ok(read_back(steps, line, first, solver)?.map(|standing| (origin, standing)))
    }

    /// Whether the origin is a problem whose solution can be read back through every step.
    pub fn has_answer(&self) -> bool {
        matches!(self.steps[0].image.reading, Reading::Solution(_)) && !self.steps[1..].iter().any(Step::is_claimed)
    }

    /// Fails if a user's reduction reads a winning move back as one that does not win.
    pub fn check_reading(&self, solver: &Solver) -> Result<()> {
        let image = self.position();
        let budget = solver.budget();
        let is_read_by_user = |step: &Step| step.is_claimed() && matches!(step.image.reading, Reading::Lines(_));
        if self.steps.iter().any(is_read_by_user) {
            for &player in image.movers().iter() {
                for winning in solver.winning_moves(image, player)? {
                    if let Some((origin, standing)) = self.standing(std::slice::from_ref(&winning), player, solver)?
                        && let Some(meant) = standing.moves.first()
                        && solver.wins(&origin.after(player, meant, budget)?, player.opponent())?
                    {
                        return Err(Error::failed("the reduction reads a winning move back as one that loses")
                            .with_note(format!(
                                "in the reduced position: {}",
                                image.describe(player, &winning, budget)?
                            ))
                            .with_note(format!("in the original: {}", origin.describe(player, meant, budget)?)));
                    }
                }
            }
        }
        Ok(())
    }

    /// The solution of the original problem, found by searching the reduced game. `None` if the first player loses.
    pub fn answer(&self, solver: &Solver) -> Result<Option<Solution>> {
        let first = &self.steps[0];
        let rest = &self.steps[1..];
        let builds: Option<Vec<_>> = rest.iter().map(|step| step.again.clone()).collect();
        let (Reading::Solution(read), Some(builds)) = (&first.image.reading, builds) else {
            return Ok(None);
        };
        let oracle = |position: &Position| {
            let steps = route::follow(&Subject::Position(position.clone()), builds.iter().cloned(), solver)?;
            let searched = steps.last().map_or(position, |last| &last.image.position);
            let Some(winning) = solver.winning_move(searched, Player::Left)? else {
                return Ok(None);
            };
            let meaning = |winning: Move| {
                read_back(&steps, &[winning], Player::Left, solver)
                    .map(|standing| standing?.moves.pop())
                    .transpose()
            };
            // In an edge game, a winning move may be a detour that leaves the position as it was.
            let meant = match meaning(winning) {
                None => solver.winning_moves(searched, Player::Left)?.into_iter().find_map(meaning),
                meant => meant,
            };
            meant.transpose()
        };
        read(&oracle, solver)
    }
}
