//! The search of every other positional game, an element at a time. It uses only cut-offs that hold with a bias.

use super::family::Family;
use super::potential::Potential;
use crate::base::digest::Digester;
use crate::base::{Bits, Budget, Lease, Result};
use crate::cgt::Player;
use crate::games::positional::PositionalRules;
use crate::solve::kernel::marks::mark;
use crate::solve::kernel::{Edge, Space, WinSpace};

pub struct Claims<const WORDS: usize> {
    family: Family<WORDS>,
    rules: PositionalRules,
    bias: [usize; 2],
    /// For the sets of each player.
    potentials: [Potential; 2],
}

/// Elements that are in no open set are left out.
#[derive(Clone, Copy)]
pub struct State<const WORDS: usize> {
    free: Bits<WORDS>,
    owned: [Bits<WORDS>; 2],
    /// How many free elements are left out. Only in Avoider-Enforcer would a player claim one.
    spare: u16,
    mover: Player,
    /// How many elements the mover has yet to claim in this move.
    quota: u16,
    /// Whose sets the question is about. In Maker-Maker a draw counts as a win for the other player.
    maker: Player,
}

pub struct Scratch<const WORDS: usize> {
    /// The sets that each player may yet complete.
    open: [Vec<Bits<WORDS>>; 2],
    /// For each element, the free ones that are in all of its open sets.
    fellows: Vec<Bits<WORDS>>,
    weights: Vec<f32>,
    _lease: Lease,
}

impl<const WORDS: usize> Claims<WORDS> {
    pub fn new(family: Family<WORDS>, rules: PositionalRules, bias: [usize; 2]) -> Self {
        let bias = bias.map(|amount| amount.min(family.order));
        let potentials = match rules {
            PositionalRules::AvoiderEnforcer => [[1, 1]; 2],
            _ => [bias, [bias[1], bias[0]]],
        };
        Self {
            potentials: potentials.map(|bias| Potential::new(bias, family.order)),
            family,
            rules,
            bias,
        }
    }

    /// A position in which the game is not over.
    pub fn root(&self, free: Bits<WORDS>, owned: [Bits<WORDS>; 2], mover: Player, maker: Player) -> State<WORDS> {
        State {
            free,
            owned,
            spare: 0,
            mover,
            quota: self.bias[mover as usize] as u16,
            maker,
        }
    }

    /// The move that claims `element`, or a spare one if that is empty.
    #[inline(always)]
    fn claim(&self, scratch: &Scratch<WORDS>, state: &State<WORDS>, element: Bits<WORDS>) -> Edge<State<WORDS>> {
        let mut next = *state;
        next.owned[state.mover as usize] |= element;
        let mut live = Bits::EMPTY;
        for player in Player::BOTH {
            let blocked = if player == state.mover { Bits::EMPTY } else { element };
            let open = scratch.open[player as usize].iter().filter(|set| !set.meets(blocked));
            let used = open.fold(Bits::EMPTY, |used, &set| used | set);
            next.owned[player as usize] &= used;
            live |= used;
        }
        next.free &= live & !element;
        if self.rules == PositionalRules::AvoiderEnforcer {
            next.spare = state.spare + state.free.count() as u16 - next.free.count() as u16 - 1;
        }
        next.quota -= 1;
        if next.quota == 0 {
            next.mover = state.mover.opponent();
            next.quota = self.bias[next.mover as usize] as u16;
        }
        Edge { keeps_turn: next.mover == state.mover, ..Edge::to(next, 0) }
    }

    /// Whether the potential shows that the maker completes no set.
    #[inline(always)]
    fn is_safe(&self, scratch: &Scratch<WORDS>, state: &State<WORDS>) -> bool {
        let maker = state.maker as usize;
        let potential = &self.potentials[state.maker as usize];
        let sum = scratch.open[maker]
            .iter()
            .map(|&set| potential.weight((set & state.free).count() as usize))
            .sum();
        match self.rules {
            PositionalRules::AvoiderEnforcer => self.bias[0] == 1 && potential.is_safe(sum, true),
            _ if usize::from(state.quota) < self.bias[state.mover as usize] => false,
            _ => potential.is_safe(sum, state.mover == state.maker),
        }
    }

    /// Those of the `candidates` that no other is as good as. If every open set with one element has another too, an
    /// avoider or enforcer prefers the first, and anyone else the second.
    #[inline(always)]
    fn undominated(&self, scratch: &mut Scratch<WORDS>, free: Bits<WORDS>, candidates: Bits<WORDS>) -> Bits<WORDS> {
        let Scratch { open, fellows, weights, .. } = scratch;
        candidates.each(|element| (fellows[element as usize], weights[element as usize]) = (free, 0.0));
        for (sets, potential) in open.iter().zip(&self.potentials) {
            for &set in sets {
                let weight = potential.weight((set & free).count() as usize) as f32;
                (set & candidates).each(|element| {
                    fellows[element as usize] &= set;
                    weights[element as usize] += weight;
                });
            }
        }
        let mut kept = candidates;
        for element in candidates.members() {
            let others = fellows[element as usize] & kept & !Bits::only(element);
            if kept.has(element) && !others.is_empty() {
                mark("a dominated claim");
                kept &= !if self.rules == PositionalRules::AvoiderEnforcer {
                    others
                } else {
                    Bits::only(element)
                };
            }
        }
        kept
    }
}

impl<const WORDS: usize> Space for Claims<WORDS> {
    type State = State<WORDS>;
    type Scratch = Scratch<WORDS>;

    fn scratch(&self, budget: &Budget) -> Result<Scratch<WORDS>> {
        let order = self.family.order;
        let mut lease = budget.lease();
        lease.grow(2 * size_of_val(&self.family.sets[..]))?;
        let fellows = vec![Bits::EMPTY; order];
        let weights = vec![0.0; order];
        Ok(Scratch { open: Default::default(), fellows, weights, _lease: lease })
    }

    fn identify(&self, name: &mut Digester) -> bool {
        name.item((self.family.order, &self.family.sets, self.rules, self.bias));
        true
    }

    fn key_words(&self) -> usize {
        2 * WORDS + 1
    }

    #[inline(always)]
    fn key(&self, _: &mut Scratch<WORDS>, state: &State<WORDS>, key: &mut [u64]) {
        let symmetry = self
            .family
            .least_symmetry([state.owned[0], state.owned[1], state.free], state.free.count());
        for (words, owned) in key.chunks_exact_mut(WORDS).zip(state.owned) {
            words.copy_from_slice(&self.family.image(symmetry, owned | state.free).0);
        }
        let counts = u64::from(state.spare) << 16 | u64::from(state.quota);
        key[2 * WORDS] = counts << 2 | (state.mover as u64) << 1 | state.maker as u64;
    }
}

impl<const WORDS: usize> WinSpace for Claims<WORDS> {
    #[inline(always)]
    fn options(
        &self,
        scratch: &mut Scratch<WORDS>,
        state: &State<WORDS>,
        options: &mut Vec<Edge<State<WORDS>>>,
    ) -> Result<Option<bool>> {
        expand(self, scratch, state, options)
    }
}

/// This is not inlined, so that its many sets take no room on the stack of a deep search.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2+avx2"))
)]
fn expand<const WORDS: usize>(
    space: &Claims<WORDS>,
    scratch: &mut Scratch<WORDS>,
    state: &State<WORDS>,
    options: &mut Vec<Edge<State<WORDS>>>,
) -> Result<Option<bool>> {
    // 1. Find the open sets, and for each player the one that is nearest to complete.
    let mut live = Bits::EMPTY;
    let mut nearest = [None; 2];
    for &player in space.rules.completers() {
        let open = &mut scratch.open[player as usize];
        let within = state.free | state.owned[player as usize];
        open.clear();
        open.extend(space.family.sets.iter().filter(|set| set.is_subset(within)));
        live = open.iter().fold(live, |live, &set| live | set & state.free);
        nearest[player as usize] = open.iter().map(|&set| set & state.free).min_by_key(|set| set.count());
    }
    let within = |player: Player, quota: usize| nearest[player as usize].filter(|set| set.count() as usize <= quota);

    // 2. See whether the game is as good as over.
    let is_avoided = space.rules == PositionalRules::AvoiderEnforcer;
    if is_avoided && within(Player::Left, 0).is_some() {
        return Ok(Some(state.mover == Player::Right));
    }
    if !is_avoided && within(state.mover, state.quota.into()).is_some() {
        return Ok(Some(true));
    }
    if nearest[state.maker as usize].is_none() || space.is_safe(scratch, state) {
        mark(if nearest[state.maker as usize].is_none() {
            "no open set"
        } else {
            "a safe potential"
        });
        return Ok(Some((state.mover == state.maker) == is_avoided));
    }

    // 3. An avoider or enforcer claims spare elements first. Anyone else must first block a threat.
    if is_avoided && (state.spare > 0 || live != state.free) {
        mark("a spare element");
        options.push(space.claim(scratch, state, Bits::EMPTY));
        return Ok(None);
    }
    let opponent = state.mover.opponent();
    let threat = within(opponent, space.bias[opponent as usize]).filter(|_| !is_avoided);
    if threat.is_some() {
        mark("a forced block");
    }
    for element in space.undominated(scratch, state.free, threat.unwrap_or(live)).members() {
        let weight = scratch.weights[element as usize].to_bits().cast_signed();
        let rank = if is_avoided { weight } else { -weight };
        options.push(Edge { rank, ..space.claim(scratch, state, Bits::only(element)) });
    }
    Ok(None)
}
