//! Subset Sum, Nim and subtraction games as occupation games (Liu).

use super::reading::{Oracle, Reading};
use super::{Image, Ingredients, Preserved, Solution, Subject, SubsetSum};
use crate::base::{Count, Result};
use crate::cgt::Player;
use crate::games::occupation::{BlockName, Formula, Operator, Rules, Shape, Share};
use crate::games::{HeapRules, Heaps, Move, Position};
use crate::graph::Label;
use crate::solve::Solver;
use itertools::Itertools;
use std::sync::Arc;

fn indexed(family: &str, index: usize) -> BlockName {
    BlockName { label: family.into(), indices: vec![index.into()] }
}

pub fn from_heaps(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let heaps = subject.downcast::<Heaps>();
    let mut rules = Rules::default();
    let is_nim = heaps.rules == HeapRules::Nim;
    for (index, size) in heaps.sizes.iter().enumerate() {
        solver.budget().check()?;
        let pile = rules.declare(indexed("pile", index + 1), size.clone())?;
        if is_nim {
            rules.allow_move(vec![Share::some(pile)])?
        } else {
            heaps
                .rules
                .takes(size)
                .try_for_each(|take| rules.allow_move(vec![Share::exactly(pile, take)]))?
        }
    }
    let read = |chosen: &Move| match chosen {
        Move::Remove(taken) if let [(heap, take)] = &taken[..] => {
            Some(Move::Heap { heap: *heap, take: take.clone(), split: Count::ZERO })
        }
        _ => None,
    };
    let by = format!("a block for each heap (Liu, Example {})", if is_nim { "1.4" } else { "1.3" });
    Ok(Image::copy(rules.start(None)?, &by, read))
}

pub fn from_subset_sum(subject: &Subject, _: &Ingredients, solver: &Solver) -> Result<Image> {
    let SubsetSum { items, target } = subject.downcast();
    let n = items.len();
    let mut rules = Rules::default();
    let mut block = |name: &str, size: Count| rules.declare(Label::from(name).into(), size);
    let v = block("V", n.into())?;
    let w = block("W", n.into())?;
    let l = block("L", 2 * n * target + (n - 1))?;
    let one = |block| Share::exactly(block, Count::ONE);
    for (index, item) in items.iter().enumerate() {
        solver.budget().check()?;
        let whole = Share::exactly(rules.declare(indexed("Y", index), item.clone())?, item.clone());
        for from_l in [Count::ZERO, 2 * n * item] {
            rules.allow_move(vec![one(v), whole.clone(), Share::exactly(l, from_l)])?;
        }
    }
    rules.allow_move(vec![one(w), one(l)])?;
    let lead = Operator::Sum.of([Formula::Count(w), Operator::Negate.of([Formula::Count(v)])]);
    rules.require(Operator::AtMost.of([Formula::Number(0.into()), lead.clone()]), None);
    rules.require(Operator::AtMost.of([lead, Formula::Number(1.into())]), None);

    let position = rules.start(None)?;
    let start = position.clone();
    let reading = Reading::Solution(Box::new(move |oracle, solver| read_subset(&start, l, 2 * n, oracle, solver)));
    let by = "the game of Liu's Definition 2.1".to_owned();
    Ok(Image { position, by, preserves: Preserved::Outcome, reading })
}

/// Plays the winning line, in which every reply is forced. What it takes from the block `l` is `scale` times an item.
fn read_subset(
    start: &Position,
    l: usize,
    scale: usize,
    oracle: &Oracle<'_>,
    solver: &Solver,
) -> Result<Option<Solution>> {
    let mut position = start.clone();
    let mut subset = Vec::new();
    let budget = solver.budget();
    loop {
        let Some(winning) = oracle(&position)? else {
            return Ok(None);
        };
        if let Move::Remove(taken) = &winning {
            subset.extend(Some(Shape::amount_in(taken, l) / scale).filter(|item| !item.is_zero()));
        }
        match position
            .after(Player::Left, &winning, budget)?
            .options(Player::Left, budget)?
            .pop()
        {
            Some((_, reply)) => position = reply,
            None => break,
        }
    }
    let words = if subset.is_empty() {
        "the empty subset".to_owned()
    } else {
        format!("{} = {}", subset.iter().join(" + "), subset.iter().sum::<Count>())
    };
    let label = |item: Count| i64::try_from(&item).map_or_else(|_| Label::Number(Arc::new(item.into())), Label::Int);
    Ok(Some(Solution {
        words,
        data: Label::List(subset.into_iter().map(label).collect()),
    }))
}
