//! An occupation game as a table of its blocks against its moves.

use super::sites;
use crate::base::text::abbreviated;
use crate::base::{Budget, Count, Result, limits};
use crate::games::Flow;
use crate::games::occupation::{Occupation, Share};
use crate::picture::{Figure, Removal, Row};

/// Further moves are only counted.
pub(super) const SHOWN_MOVES: usize = 60;

pub(super) fn figure(game: &Occupation, scope: &str, budget: &Budget) -> Result<Figure> {
    limits::DRAWN_HEAPS.admit(game.counts.len())?;
    let blocks = game
        .rules
        .blocks()
        .iter()
        .zip(&game.counts)
        .enumerate()
        .map(|(index, (block, count))| Row {
            site: sites::heap(scope, index),
            name: abbreviated(&block.name.to_string(), 24),
            sticks: count.clone(),
        });
    let figures = |amount: &Count| abbreviated(&amount.to_string(), 12);
    let amount = |share: &Share| match &share.most {
        _ if share.is_exact() => figures(&share.least),
        Some(most) => format!("{}..{}", figures(&share.least), figures(most)),
        None => format!("{}+", figures(&share.least)),
    };
    let shapes = game.rules.moves.shapes();
    let mut moves = Vec::new();
    for (index, shape) in shapes.iter().take(SHOWN_MOVES).enumerate() {
        moves.push(Removal {
            site: sites::removal(scope, index),
            words: abbreviated(&game.rules.parts_in_words(shape), 100),
            amounts: shape.0.iter().map(|share| (share.block, amount(share))).collect(),
            is_open: game.each_removal(index, budget, &mut |_, _| Ok(Flow::Break(())))?.is_break(),
        });
    }
    Ok(Figure::Blocks {
        blocks: blocks.collect(),
        omitted: shapes.len() - moves.len(),
        moves,
    })
}
