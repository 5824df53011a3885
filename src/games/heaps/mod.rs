//! Games on heaps of sticks: Nim, subtraction games, and the games that have a code.

mod rules;

pub use rules::HeapRules;

use super::{Flow, Game, Move, MoveSite, Position, Visit};
use crate::base::text::counted;
use crate::base::{Budget, Count, Result};
use crate::cgt::Player;
use itertools::Itertools;

/// An emptied heap stays, so that the others keep their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Heaps {
    pub rules: HeapRules,
    pub sizes: Vec<Count>,
}

impl Heaps {
    pub fn nim(sizes: Vec<Count>) -> Result<Position> {
        Ok(Position::new(Self { rules: HeapRules::Nim, sizes }))
    }

    /// One heap on its own.
    pub fn single(rules: &HeapRules, size: Count) -> Position {
        Position::new(Self { rules: rules.clone(), sizes: vec![size] })
    }

    pub fn subtraction(amounts: Vec<Count>, sizes: Vec<Count>) -> Result<Position> {
        Ok(Position::new(Self { rules: HeapRules::subtraction(amounts)?, sizes }))
    }

    pub fn octal(code: &str, sizes: Vec<Count>) -> Result<Position> {
        Ok(Position::new(Self { rules: HeapRules::octal(code)?, sizes }))
    }

    fn moves(&self) -> impl Iterator<Item = Move> {
        self.sizes
            .iter()
            .enumerate()
            .flat_map(|(heap, size)| self.rules.moves(heap, size))
    }

    /// The position after a move, which is taken to be legal.
    fn making(&self, chosen: &Move) -> Position {
        let mut next = self.clone();
        if let Some((heap, take, splits)) = chosen.heap_parts() {
            next.sizes[heap] -= take + splits.iter().sum::<Count>();
            next.sizes.splice(heap..heap, splits.iter().cloned());
        }
        Position::new(next)
    }

    /// Why a move is illegal, if it is.
    fn objection(&self, heap: usize, take: &Count, splits: &[Count]) -> Option<String> {
        let Some(size) = self.sizes.get(heap) else {
            return Some(format!("the position has {}, numbered from 1", counted(self.sizes.len(), "heap", "heaps")));
        };
        let sticks = counted(take, "stick", "sticks");
        if take + splits.iter().chain(splits.last()).sum::<Count>() > *size {
            return Some(format!("that heap has only {}", counted(size, "stick", "sticks")));
        }
        if self.rules.digit(take) == 0 {
            return Some(format!("no move takes {sticks}"));
        }
        let heaps_left = usize::from(take < size) + splits.len();
        let left = ["nothing", "one heap", "two heaps", "three heaps"][heaps_left];
        (!self.rules.allows(take, heaps_left as u8)).then(|| format!("a move that takes {sticks} cannot leave {left}"))
    }

    fn legal<'a>(&self, chosen: &'a Move) -> Result<(usize, &'a Count, &'a [Count])> {
        let parts = chosen
            .heap_parts()
            .filter(|&(heap, take, splits)| self.objection(heap, take, splits).is_none());
        parts.ok_or_else(Move::foreign)
    }
}

/// A move as it was typed.
struct Typed {
    take: Count,
    heap: usize,
    leaving: Vec<Count>,
}

impl Typed {
    fn read(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let (take, heap, rest) = match words[..] {
            ["take", take, "from", "heap", heap, ref rest @ ..] => (take, heap, rest),
            _ => return None,
        };
        let leaving = match *rest {
            [] => vec![],
            ["leaving", first, "and", second] => vec![first, second],
            ["leaving", first, second, "and", third] => vec![first, second, third],
            _ => return None,
        };
        let leaving = leaving.into_iter().map(|size| size.parse().ok()).collect::<Option<_>>()?;
        Some(Self {
            take: take.parse().ok()?,
            heap: heap.parse::<usize>().ok()?.wrapping_sub(1),
            leaving,
        })
    }
}

impl Game for Heaps {
    fn ruleset(&self) -> &str {
        match self.rules {
            HeapRules::Nim => "nim",
            HeapRules::Subtraction(_) => "subtraction",
            HeapRules::Octal(_) | HeapRules::Extended { .. } => "octal",
        }
    }

    fn each_move(&self, _: Player, _: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        Move::visit_all(self.moves().map(|listed| (listed.clone(), self.making(&listed))), visit)
    }

    fn describe_all(&self, player: Player, budget: &Budget) -> Result<Vec<String>> {
        Move::describe_each(self, player, self.moves(), budget)
    }

    fn site(&self, chosen: &Move) -> Option<MoveSite> {
        chosen.heap_parts().map(|(heap, ..)| MoveSite::Heap(heap))
    }

    fn describe(&self, _: Player, chosen: &Move, _: &Budget) -> Result<String> {
        let (heap, take, splits) = self.legal(chosen)?;
        let rest = &self.sizes[heap] - take - splits.iter().sum::<Count>();
        let leaving = match splits {
            [] => String::new(),
            _ => format!(", leaving {} and {rest}", splits.iter().join(", ")),
        };
        Ok(format!("take {take} from heap {}{leaving}", heap + 1))
    }

    fn script(&self, _: &Budget) -> Result<String> {
        let hexadecimal = |digits: &[u8]| digits.iter().map(|digit| format!("{digit:X}")).join("");
        let code = |digits: &[u8], end: &str| format!("\"{:X}.{:0<1}\"", digits[0], hexadecimal(&digits[1..]) + end);
        let rules = match &self.rules {
            HeapRules::Nim => None,
            HeapRules::Subtraction(amounts) => Some(format!("[{}]", amounts.iter().join(", "))),
            HeapRules::Octal(digits) | HeapRules::Extended { digits, repeated: 0 } => Some(code(digits, "")),
            HeapRules::Extended { digits, repeated } => Some(code(digits, &format!("[{repeated:X}]"))),
        };
        let mut arguments = rules.into_iter().chain(self.sizes.iter().map(Count::to_string));
        Ok(format!("{}({})", self.ruleset(), arguments.join(", ")))
    }

    fn after(&self, _: Player, chosen: &Move, _: &Budget) -> Result<Position> {
        self.legal(chosen).map(|_| self.making(chosen))
    }

    fn read_move(&self, _: Player, text: &str, _: &Budget) -> Result<Move> {
        let Typed { take, heap, leaving } = Typed::read(text).ok_or_else(|| {
            Move::illegal(text, "that is not how a move on heaps reads")
                .with_advice("write \"take 2 from heap 1\", and add \", leaving 3 and 4\" to split it")
        })?;
        if let Some(size) = self.sizes.get(heap).filter(|_| !leaving.is_empty())
            && &take + leaving.iter().sum::<Count>() != *size
        {
            return Err(Move::illegal(text, format!("that heap has {}", counted(size, "stick", "sticks"))));
        }
        let splits = leaving
            .into_iter()
            .filter(|size| !size.is_zero())
            .sorted()
            .dropping_back(1)
            .collect_vec();
        match self.objection(heap, &take, &splits) {
            Some(reason) => Err(Move::illegal(text, reason)),
            None => Ok(Move::on_heap(heap, &take, &splits)),
        }
    }
}
