//! Comparing, simplifying and adding canonical forms, with a cache for each.

use super::dyadic::{Dyadic, Stop};
use super::shape::Shape;
use super::{Canonical, Player};
use crate::base::{Budget, Memo, Result, deeper};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::hash::Hash;

/// About what one level of recursion takes on the stack.
const BYTES_PER_LEVEL: usize = 2048;

/// One thread's calculator. Its caches start afresh when they outgrow their share of the memory.
pub struct Arithmetic {
    pub(super) budget: Budget,
    depth: usize,
    /// Whether one shape is at most another plus a number.
    order: Memo<(u64, u64, Dyadic), bool>,
    sums: Memo<(u64, u64), Canonical>,
    negatives: Memo<u64, Canonical>,
}

/// What one recursive operation has worked out so far.
pub(super) type Known<K = Canonical> = Memo<K, Canonical>;

/// A form that is no number, on its way to being canonical.
struct Unsimplified {
    sides: [Vec<Canonical>; 2],
    stops: [Stop; 2],
    /// Whether a player likes the form at least as much as a value.
    liked: FxHashMap<(Player, Canonical), bool>,
}

impl Arithmetic {
    pub(super) fn new(budget: &Budget) -> Self {
        let order = Memo::new(budget, 4);
        let sums = Memo::new(budget, 4);
        let negatives = Memo::new(budget, 16);
        Self { budget: budget.clone(), depth: 0, order, sums, negatives }
    }

    /// Runs one level of a recursion, which a large multiple of up can make deeper than the memory allows.
    pub(super) fn descend<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.afford(self.depth.saturating_mul(BYTES_PER_LEVEL))?;
        self.depth += 1;
        let answer = deeper(|| level(self));
        self.depth -= 1;
        answer
    }

    pub(super) fn nothing_known<K: Eq + Hash>(&self) -> Known<K> {
        Memo::new(&self.budget, 4)
    }

    /// Runs one level of a recursive operation, unless its result is known.
    pub(super) fn remembered<K: Eq + Hash>(
        &mut self,
        known: &mut Known<K>,
        key: K,
        level: impl FnOnce(&mut Self, &mut Known<K>) -> Result<Canonical>,
    ) -> Result<Canonical> {
        if let Some(result) = known.get(&key) {
            return Ok(result.clone());
        }
        let result = self.descend(|this| level(this, known))?;
        known.insert(key, result.clone(), result.bytes())?;
        Ok(result)
    }

    /// Left's options and Right's, each changed in some way.
    pub(super) fn map_options(
        &mut self,
        value: &Canonical,
        mut change: impl FnMut(&mut Self, Player, &Canonical) -> Result<Canonical>,
    ) -> Result<[Vec<Canonical>; 2]> {
        let mut sides = [Vec::new(), Vec::new()];
        for player in Player::BOTH {
            for option in value.listed_options(player)? {
                self.budget.check()?;
                sides[player as usize].push(change(self, player, &option)?);
            }
        }
        Ok(sides)
    }

    #[inline]
    pub fn at_most(&mut self, a: &Canonical, b: &Canonical) -> Result<bool> {
        self.shape_at_most(a.shape(), b.shape(), &b.shift - &a.shift)
    }

    /// Whether `player` likes `a` at least as much as `b`.
    #[inline]
    pub fn prefers(&mut self, player: Player, a: &Canonical, b: &Canonical) -> Result<bool> {
        if player == Player::Left {
            self.at_most(b, a)
        } else {
            self.at_most(a, b)
        }
    }

    /// Whether `a` is at most `b + lead`. The stops settle most cases, and all those with a number.
    #[inline]
    fn shape_at_most(&mut self, a: Option<&Shape>, b: Option<&Shape>, lead: Dyadic) -> Result<bool> {
        let (a, b) = match (a, b) {
            (None, None) => return Ok(lead >= Dyadic::ZERO),
            (Some(a), None) => return Ok(a.left_stop <= Stop::on(lead)),
            (None, Some(b)) => return Ok(Stop::ZERO <= b.right_stop.shifted(&lead)),
            (Some(a), Some(b)) => (a, b),
        };
        let lowest = b.right_stop.shifted(&lead);
        if a.right_stop > lowest || a.left_stop > b.left_stop.shifted(&lead) {
            return Ok(false);
        }
        if a.id == b.id || a.left_stop <= lowest {
            return Ok(true);
        }
        self.search_order(a, b, lead)
    }

    fn search_order(&mut self, a: &Shape, b: &Shape, lead: Dyadic) -> Result<bool> {
        if let (Some(a), Some(b)) = (&a.name, &b.name) {
            return Ok(a.plus(&b.negative()).sign() == Some(Ordering::Less));
        }
        let key = (a.id, b.id, lead);
        if let Some(&known) = self.order.get(&key) {
            return Ok(known);
        }
        let lead = &key.2;
        let holds = self.descend(|this| {
            for option in a.options(Player::Left)?.iter() {
                if this.shape_at_most(Some(b), option.shape(), &option.shift - lead)? {
                    return Ok(false);
                }
            }
            for option in b.options(Player::Right)?.iter() {
                if this.shape_at_most(option.shape(), Some(a), -&(&option.shift + lead))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        self.order.insert(key, holds, 0)?;
        Ok(holds)
    }

    /// Adds `option` to options of `player` of which none dominates another, and keeps them so.
    pub fn offer(&mut self, player: Player, best: &mut Vec<Canonical>, option: Canonical) -> Result<()> {
        self.budget.check()?;
        if best.contains(&option) {
            return Ok(());
        }
        let mut index = 0;
        while index < best.len() {
            if self.prefers(player, &best[index], &option)? {
                return Ok(());
            }
            if self.prefers(player, &option, &best[index])? {
                _ = best.swap_remove(index)
            } else {
                index += 1
            }
        }
        best.push(option);
        Ok(())
    }

    /// The value of the game with these options for Left and for Right.
    pub fn with_options(&mut self, options: [Vec<Canonical>; 2]) -> Result<Canonical> {
        let mut sides = [Vec::new(), Vec::new()];
        for (player, options) in Player::BOTH.into_iter().zip(options) {
            for option in options {
                self.offer(player, &mut sides[player as usize], option)?;
            }
        }
        self.with_best(sides)
    }

    /// The same, for options gathered by `offer`.
    pub fn with_best(&mut self, sides: [Vec<Canonical>; 2]) -> Result<Canonical> {
        let stops = match stops_of(&sides) {
            [Some(left), Some(right)] if left > right => [left, right],
            [low, high] => return Ok(Canonical::dyadic(Dyadic::simplest(low.as_ref(), high.as_ref()))),
        };
        let mut form = Unsimplified { sides, stops, liked: FxHashMap::default() };
        for player in Player::BOTH {
            self.bypass(&mut form, player)?;
        }
        Ok(Canonical::of_simplified(form.sides, form.stops))
    }

    /// Replaces each reversible option of `player` by what they could do after the reply that reverses it.
    fn bypass(&mut self, form: &mut Unsimplified, player: Player) -> Result<()> {
        let mut unchecked = form.sides[player as usize].clone();
        while let Some(option) = unchecked.pop() {
            // A number that is not dominated is not reversible either.
            let Some(shape) = option.shape() else { continue };
            let Some(index) = form.sides[player as usize].iter().position(|kept| *kept == option) else {
                continue;
            };
            for reply in shape.options(player.opponent())?.iter() {
                let reply = reply.shifted(&option.shift);
                if self.prefers_form(player, form, &reply)? {
                    let side = &mut form.sides[player as usize];
                    side.swap_remove(index);
                    for next in reply.listed_options(player)? {
                        self.offer(player, side, next.clone())?;
                        unchecked.push(next);
                    }
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether `player` likes the form at least as much as `value`.
    fn prefers_form(&mut self, player: Player, form: &mut Unsimplified, value: &Canonical) -> Result<bool> {
        let stops = Player::BOTH.map(|first| value.stop(first));
        let (high, low) = if player == Player::Left {
            (&form.stops, &stops)
        } else {
            (&stops, &form.stops)
        };
        if low[0] > high[0] || low[1] > high[1] {
            return Ok(false);
        }
        let Some(shape) = value.shape().filter(|_| low[0] > high[1]) else {
            return Ok(true);
        };
        let key = (player, value.clone());
        if let Some(&known) = form.liked.get(&key) {
            return Ok(known);
        }
        let holds = self.descend(|this| {
            for threat in &form.sides[player.opponent() as usize] {
                if this.prefers(player, value, threat)? {
                    return Ok(false);
                }
            }
            for option in shape.options(player)?.iter() {
                if this.prefers_form(player.opponent(), form, &option.shifted(&value.shift))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        form.liked.insert(key, holds);
        Ok(holds)
    }

    pub fn add(&mut self, a: &Canonical, b: &Canonical) -> Result<Canonical> {
        let (Some(first), Some(second)) = (a.shape(), b.shape()) else {
            return Ok(if a.shape.is_some() {
                a.shifted(&b.shift)
            } else {
                b.shifted(&a.shift)
            });
        };
        let shift = &a.shift + &b.shift;
        let key = (first.id.min(second.id), first.id.max(second.id));
        if let Some(known) = self.sums.get(&key) {
            return Ok(known.shifted(&shift));
        }
        let sum = match (&first.name, &second.name) {
            (Some(first), Some(second)) => Canonical::up_star(first.plus(second)),
            _ => self.descend(|this| this.add_shapes([a, b].map(|part| part.shifted(&-&part.shift))))?,
        };
        self.sums.insert(key, sum.clone(), sum.bytes())?;
        Ok(sum.shifted(&shift))
    }

    fn add_shapes(&mut self, parts: [Canonical; 2]) -> Result<Canonical> {
        let mut sides = [Vec::new(), Vec::new()];
        for player in Player::BOTH {
            for (moved, other) in parts.iter().filter_map(Canonical::shape).zip(parts.iter().rev()) {
                for option in moved.options(player)?.iter() {
                    let sum = self.add(option, other)?;
                    self.offer(player, &mut sides[player as usize], sum)?;
                }
            }
        }
        self.with_best(sides)
    }

    pub fn subtract(&mut self, a: &Canonical, b: &Canonical) -> Result<Canonical> {
        let negative = self.negate(b)?;
        self.add(a, &negative)
    }

    /// `value`, made better by `gain` for `player`.
    pub(super) fn credit(&mut self, player: Player, value: &Canonical, gain: &Canonical) -> Result<Canonical> {
        if player == Player::Left {
            self.add(value, gain)
        } else {
            self.subtract(value, gain)
        }
    }

    pub fn negate(&mut self, value: &Canonical) -> Result<Canonical> {
        let shift = -&value.shift;
        let Some(shape) = value.shape() else {
            return Ok(Canonical::dyadic(shift));
        };
        if let Some(known) = self.negatives.get(&shape.id) {
            return Ok(known.shifted(&shift));
        }
        self.budget.check()?;
        let negative = match &shape.name {
            Some(name) => Canonical::up_star(name.negative()),
            None => {
                let mut negated = |player| -> Result<Vec<Canonical>> {
                    deeper(|| shape.side(player).iter().map(|option| self.negate(option)).collect())
                };
                let sides = [negated(Player::Right)?, negated(Player::Left)?];
                Canonical::of_simplified(sides, [-&shape.right_stop, -&shape.left_stop])
            }
        };
        self.negatives.insert(shape.id, negative.clone(), negative.bytes())?;
        Ok(negative.shifted(&shift))
    }
}

/// The stops of a form that is no number. If they do not cross, it is the simplest number between them.
pub(super) fn stops_of([left, right]: &[Vec<Canonical>; 2]) -> [Option<Stop>; 2] {
    let leaning = |stop: Stop, by: i8| Stop { lean: stop.lean + by, ..stop };
    [
        left.iter()
            .map(|option| option.stop(Player::Right))
            .max()
            .map(|stop| leaning(stop, 1)),
        right
            .iter()
            .map(|option| option.stop(Player::Left))
            .min()
            .map(|stop| leaning(stop, -1)),
    ]
}
