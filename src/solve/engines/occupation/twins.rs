//! Finds interchangeable blocks. Two are twins if swapping them maps moves to moves and states to states, so that states
//! that differ by such a swap can share a key.

use super::packed::{Cut, Slot};
use super::parts::Part;
use crate::base::{Budget, Result};
use crate::games::occupation::{Condition, Formula, Occupation, Shape, Share, Test};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A block is compared with only this many classes, so that a large regular board is not compared pair by pair.
const CLASSES_TRIED: usize = 64;

fn swap(a: usize, b: usize) -> impl Fn(usize) -> usize + Copy {
    move |index| {
        if index == a {
            b
        } else if index == b {
            a
        } else {
            index
        }
    }
}

/// The classes of two or more slots.
pub fn classes(
    game: &Occupation,
    part: &Part,
    slots: &[Slot],
    moves: &[Vec<Cut>],
    budget: &Budget,
) -> Result<Vec<Vec<usize>>> {
    let all_moves: FxHashSet<&[Cut]> = moves.iter().map(Vec::as_slice).collect();
    let mut moves_of = vec![Vec::new(); slots.len()];
    for cuts in moves.iter() {
        for cut in cuts.iter() {
            moves_of[cut.slot].push(&cuts[..]);
        }
    }
    let keeps_moves = |a: usize, b: usize| {
        moves_of[a].iter().chain(&moves_of[b]).all(|cuts| {
            let swapped = cuts
                .iter()
                .map(|cut| Cut { slot: swap(a, b)(cut.slot), ..*cut })
                .sorted()
                .collect_vec();
            all_moves.contains(&swapped[..])
        })
    };

    let conditions = || part.conditions.iter().map(|&index| &game.rules.conditions[index]);
    let renamed = |condition: &Condition, rename: &dyn Fn(usize) -> usize| match &condition.test {
        Test::Formula(formula) => Some(formula.renamed(rename)),
        Test::Predicate(_) => None,
    };
    let formulas: FxHashSet<Formula> = conditions().filter_map(|one| renamed(one, &|block| block)).collect();
    let keeps_states = |a: usize, b: usize| {
        let reads = |condition: &&Condition| [a, b].iter().any(|block| condition.blocks.binary_search(block).is_ok());
        let swapped = |shape: &Shape| {
            let shares = shape
                .0
                .iter()
                .map(|share| Share { block: swap(a, b)(share.block), ..share.clone() });
            Shape(shares.sorted_by_key(|share| share.block).collect())
        };
        conditions()
            .filter(reads)
            .all(|one| renamed(one, &swap(a, b)).is_some_and(|image| formulas.contains(&image)))
            && game
                .rules
                .listed
                .iter()
                .all(|list| list.shapes().iter().all(|one| list.shapes().contains(&swapped(one))))
    };

    let mut alike = IndexMap::<_, Vec<Vec<usize>>>::new();
    for (index, slot) in slots.iter().enumerate() {
        budget.check()?;
        let scale = slot.is_constrained.then_some((&slot.unit, &slot.residue));
        let classes = alike.entry((moves_of[index].len(), scale)).or_default();
        let is_twin = |class: &&mut Vec<usize>| {
            keeps_moves(class[0], index) && (!slot.is_constrained || keeps_states(slots[class[0]].block, slot.block))
        };
        match classes.iter_mut().rev().take(CLASSES_TRIED).find(is_twin) {
            Some(class) => class.push(index),
            None => classes.push(vec![index]),
        }
    }
    Ok(alike.into_values().flatten().filter(|class| class.len() > 1).collect())
}
