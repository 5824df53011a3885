//! Game trees, and the list of options that stands for a position with no other picture.

use super::{brief, sites};
use crate::base::text::abbreviated;
use crate::base::{Result, deeper, limits};
use crate::cgt::Player;
use crate::games::{Move, Position};
use crate::picture::{Branch, Figure, Picture};
use crate::solve::Solver;

/// How many options of each player are listed.
pub(super) const LISTED_OPTIONS: usize = 20;
const WORDS_LENGTH: usize = 48;
/// In a game tree, a position that takes longer to write shows only its outcome.
const SCRIPT_LENGTH: usize = 24;

pub(super) fn has_moves(position: &Position, solver: &Solver) -> Result<bool> {
    let mut movers = position.movers().iter();
    movers.try_fold(false, |found, &player| Ok(found || !solver.first_options(position, player, 1)?.is_empty()))
}

/// A position and its first options, unsolved.
pub(super) fn options(position: &Position, scope: &str, solver: &Solver) -> Result<Vec<Branch>> {
    let mut branches = vec![Branch { label: brief(position, WORDS_LENGTH), ..Branch::default() }];
    for &player in position.movers() {
        let options = solver.first_options(position, player, LISTED_OPTIONS + 1)?;
        branches[0].has_more |= options.len() > LISTED_OPTIONS;
        for (index, (listed, option)) in options.iter().take(LISTED_OPTIONS).enumerate() {
            let words = position.describe(player, listed, solver.budget())?;
            branches.push(Branch {
                depth: 1,
                site: Some(sites::option(scope, player, index)),
                player: (!position.is_impartial()).then_some(player),
                words: telling(position, &words),
                label: brief(option, WORDS_LENGTH),
                ..Branch::default()
            });
        }
    }
    Ok(branches)
}

/// A move's words, unless they only repeat the position that it leads to.
fn telling(position: &Position, words: &str) -> String {
    if position.names_moves_by_options() {
        String::new()
    } else {
        abbreviated(words, WORDS_LENGTH)
    }
}

/// Every line of play from `position`, to `depth` moves, with the outcome of each position.
pub fn game_tree(position: &Position, depth: usize, solver: &Solver) -> Result<Picture> {
    let mut grown = Vec::new();
    grow(position, (Branch::default(), None), depth, solver, &mut grown)?;
    // Solving comes last, so that a tree that is too large is refused at once.
    let solved = |(mut branch, chosen, position): (Branch, Option<Move>, Position)| {
        let outcome = solver.outcome(&position)?;
        let script = brief(&position, SCRIPT_LENGTH);
        branch.label = if script.contains('…') {
            outcome.to_string()
        } else {
            format!("{script}: {outcome}")
        };
        if let Some(chosen) = chosen {
            branch.is_winning = solver.wins_by(branch.player.unwrap_or(Player::Left), &chosen, &position)?;
        }
        Ok(branch)
    };
    let branches = grown.into_iter().map(solved).collect::<Result<_>>()?;
    Ok(Picture::of(String::new(), Figure::Tree(branches)))
}

fn grow(
    position: &Position,
    (mut branch, chosen): (Branch, Option<Move>),
    last: usize,
    solver: &Solver,
    grown: &mut Vec<(Branch, Option<Move>, Position)>,
) -> Result<()> {
    limits::DRAWN_POSITIONS.admit(grown.len() + 1)?;
    let depth = branch.depth;
    branch.has_more = depth == last && has_moves(position, solver)?;
    grown.push((branch, chosen, position.clone()));
    if depth < last {
        for &player in position.movers().iter() {
            for (listed, option) in solver.first_options(position, player, limits::DRAWN_POSITIONS.most)? {
                let words = position.describe(player, &listed, solver.budget())?;
                let is_named = !brief(&option, SCRIPT_LENGTH).contains('…');
                let words = if is_named {
                    telling(position, &words)
                } else {
                    abbreviated(&words, WORDS_LENGTH)
                };
                let player = (!position.is_impartial()).then_some(player);
                let branch = Branch { depth: depth + 1, player, words, ..Branch::default() };
                deeper(|| grow(&option, (branch, Some(listed)), last, solver, grown))?;
            }
        }
    }
    Ok(())
}
