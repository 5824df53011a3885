//! Games in which the players claim elements in turn. In Maker-Maker, the first to own one of some sets wins. In
//! Maker-Breaker, who has won once all are claimed depends monotonically on who has which, and the rules may end the game
//! sooner, but only once that is settled.

use crate::base::deeper;
use crate::cgt::Player;
use crate::compiler::ground::{Codes, Ending, Node, Program, Substitution, Term, Terms, Variable, Walk};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A set of elements.
type Elements = Codes;

const MOST_ELEMENTS: usize = 256;
const MOST_SETS: usize = 300_000;
/// A larger family is not searched for sets that contain others, nor multiplied out.
const MOST_SETS_COMPARED: usize = 5_000;
const MOST_STEPS: usize = 20_000_000;

#[derive(Clone, Copy)]
struct Element {
    variable: Variable,
    /// Its code once Left has claimed it, and once Right has.
    claimed: [u32; 2],
}

pub struct ClaimingGame {
    /// `None` in Maker-Maker, where both players are makers.
    pub maker: Option<Player>,
    /// A maker wins by claiming all the elements of one.
    pub sets: Vec<Vec<usize>>,
    elements: Vec<Element>,
}

impl ClaimingGame {
    pub fn of(program: &mut Program) -> Option<Self> {
        let elements = elements_of(program).filter(|elements| elements.len() <= MOST_ELEMENTS)?;
        let (maker, sets) = match Self::maker_maker(program, &elements) {
            Some(sets) => (None, sets),
            None => Self::maker_breaker(program, &elements).map(|(maker, sets)| (Some(maker), sets))?,
        };
        let members = |set: &Elements| set.members().map(|member| member as usize).collect();
        Some(Self { maker, sets: sets.iter().map(members).collect(), elements })
    }

    /// The sets, if each player wins just by owning one of the same family, and a full board is otherwise drawn.
    fn maker_maker(program: &mut Program, elements: &[Element]) -> Option<Vec<Elements>> {
        let terms = &mut program.terms;
        let ((is_drawn, Ending::Draw), wins) = program.ends.split_last()? else {
            return None;
        };
        if *is_drawn != is_full(terms, elements) {
            return None;
        }
        let mut families = [Vec::new(), Vec::new()];
        for &(condition, ending) in wins {
            let Ending::WonBy(maker) = ending else { return None };
            let mut expansion = Expansion {
                counts_free_elements: true,
                ..Expansion::new(terms, elements, maker)
            };
            families[maker as usize].extend(expansion.sets(condition)?);
        }
        let [left, right] = families.map(|sets| sets.into_iter().sorted_by_key(|set| set.0).dedup().collect_vec());
        (left == right).then_some(left)
    }

    fn maker_breaker(program: &mut Program, elements: &[Element]) -> Option<(Player, Vec<Elements>)> {
        let terms = &mut program.terms;

        // 1. When has each player won?
        let mut has_won = [Term::FALSE; 2];
        let mut goes_on = Term::TRUE;
        for &(condition, ending) in &program.ends {
            let Ending::WonBy(winner) = ending else { return None };
            let decides = terms.and(goes_on, condition);
            has_won[winner as usize] = terms.or(has_won[winner as usize], decides);
            goes_on = terms.and(goes_on, !condition);
        }

        // 2. A full board must have a winner, and an earlier one must be sure to have won there too.
        let [left_wins, right_wins] = has_won.map(|truth| filled(terms, elements, truth, Player::Right));
        let at_best = filled(terms, elements, left_wins, Player::Left);
        let is_early = !is_full(terms, elements);
        let objections = [
            [!left_wins, !right_wins, Term::TRUE],
            [has_won[0], !left_wins, is_early],
            [has_won[1], at_best, is_early],
        ];
        let is_refuted = |objection| {
            let objection = terms.all(objection);
            terms.is_impossible(objection)
        };
        if !objections.into_iter().all(is_refuted) {
            return None;
        }

        // 3. Maker is the player with fewer winning sets. Finding them also shows that more elements never hurt.
        let goals = [(Player::Left, left_wins), (Player::Right, !left_wins)];
        let family = |(maker, wins)| Some((maker, Expansion::new(terms, elements, maker).sets(wins)?));
        goals.into_iter().filter_map(family).min_by_key(|family| family.1.len())
    }

    /// For each element, who has claimed it in the state with these codes.
    pub fn owners(&self, codes: &[usize]) -> Vec<Option<Player>> {
        let owner = |element: &Element| {
            Player::BOTH
                .into_iter()
                .find(|&player| element.claimed[player as usize] as usize == codes[element.variable])
        };
        self.elements.iter().map(owner).collect()
    }

    pub fn element_count(&self) -> usize {
        self.elements.len()
    }
}

/// Each variable must have three codes: free, and claimed by either player with a move that does nothing else.
fn elements_of(program: &Program) -> Option<Vec<Element>> {
    let terms = &program.terms;
    let mut claims = FxHashMap::<Variable, [Option<(u32, u32)>; 2]>::default();
    if !program.may_fail() {
        for listed in program.moves.iter() {
            let ((variable, free), [effect]) = (terms.atom(listed.guard)?, &listed.effects[..]) else {
                return None;
            };
            let is_claim = effect.variable == variable && effect.when == Term::TRUE && terms.size(variable) == 3;
            let claim = (free.sole()?, terms.constant(effect.value)? as u32);
            let earlier = claims.entry(variable).or_default()[listed.player? as usize].replace(claim);
            if !(is_claim && !listed.again && listed.points == Term::ZERO && earlier.is_none()) {
                return None;
            }
        }
    }
    let element = |&variable: &Variable| {
        let [left, right] = *claims.get(&variable)?;
        let (free, left) = left?;
        let (same, right) = right?;
        (free == same && [free, left, right].iter().all_unique())
            .then_some(Element { variable, claimed: [left, right] })
    };
    program.variables.iter().map(element).collect()
}

fn is_full(terms: &mut Terms, elements: &[Element]) -> Term {
    let is_claimed = |element: &Element| terms.is_among(element.variable, element.claimed.into_iter().collect());
    let claimed = elements.iter().map(is_claimed).collect_vec();
    terms.all(claimed)
}

/// What `truth` would be if `taker` had all the free elements.
fn filled(terms: &mut Terms, elements: &[Element], truth: Term, taker: Player) -> Term {
    let leaf = |terms: &mut Terms, node: &Node| {
        let Element { variable, claimed } =
            *elements.iter().find(|element| Some(element.variable) == node.variable())?;
        let own = claimed[taker as usize];
        let other = claimed[taker.opponent() as usize];
        let is_other = terms.is(variable, other as usize);
        Some(match node {
            Node::Is(_, codes) => terms.if_else(is_other, codes.has(other).into(), codes.has(own).into()),
            _ => terms.sum(own.into(), [(is_other, i64::from(other) - i64::from(own))]),
        })
    };
    Substitution::new(elements.iter().map(|element| element.variable), leaf).apply(terms, truth)
}

/// Writes a monotone truth about a full board as the sets of elements that make it hold.
struct Expansion<'a> {
    terms: &'a Terms,
    elements: &'a [Element],
    index: FxHashMap<Variable, usize>,
    maker: Player,
    /// Whether the truth is about any board, so that it must not tell a free element from the opponent's.
    counts_free_elements: bool,
    steps: usize,
}

impl<'a> Expansion<'a> {
    fn new(terms: &'a Terms, elements: &'a [Element], maker: Player) -> Self {
        let index = elements
            .iter()
            .enumerate()
            .map(|(index, element)| (element.variable, index))
            .collect();
        Self {
            terms,
            elements,
            index,
            maker,
            counts_free_elements: false,
            steps: MOST_STEPS,
        }
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.checked_sub(steps)?;
        Some(())
    }

    fn sets(&mut self, truth: Term) -> Option<Vec<Elements>> {
        self.spend(1)?;
        let terms = self.terms;
        if let Some((variable, codes)) = terms.atom(truth) {
            let index = self.index[&variable];
            let is_owned = codes.has(self.elements[index].claimed[self.maker as usize]);
            return (is_owned && (!self.counts_free_elements || codes.count() == 1))
                .then(|| vec![Elements::only(index as u32)]);
        }
        match (terms.node(truth), truth.is_negated()) {
            (Node::True, is_false) => Some(if is_false { Vec::new() } else { vec![Elements::EMPTY] }),
            (Node::And(operands), false) => operands.iter().try_fold(vec![Elements::EMPTY], |so_far, &operand| {
                let sets = deeper(|| self.sets(operand))?;
                self.product(&so_far, &sets)
            }),
            (Node::And(operands), true) => self.union(operands.iter().map(|&operand| !operand)),
            (Node::Reached(..), false) => self.union([truth].into_iter()),
            _ => None,
        }
    }

    fn product(&mut self, one: &[Elements], other: &[Elements]) -> Option<Vec<Elements>> {
        if one.len() * other.len() > MOST_SETS_COMPARED {
            return None;
        }
        self.minimal(one.iter().cartesian_product(other).map(|(&a, &b)| a | b).collect())
    }

    fn minimal(&mut self, mut sets: Vec<Elements>) -> Option<Vec<Elements>> {
        if (2..=MOST_SETS_COMPARED).contains(&sets.len()) {
            self.spend(sets.len() * sets.len() / 16)?;
            sets.sort_by_key(|set| set.count());
            let mut kept: Vec<Elements> = Vec::new();
            for set in sets {
                if kept.iter().all(|smaller| smaller.meets(!set)) {
                    kept.push(set);
                }
            }
            return Some(kept);
        }
        (sets.len() <= MOST_SETS).then_some(sets)
    }

    fn union(&mut self, ways: impl Iterator<Item = Term>) -> Option<Vec<Elements>> {
        let terms = self.terms;
        let mut sets = Vec::new();
        let mut goals = Vec::new();
        for way in ways {
            match *terms.node(way) {
                Node::Reached(walk, vertex) if !way.is_negated() => goals.push((walk, vertex)),
                _ => sets.extend(deeper(|| self.sets(way))?),
            }
        }
        goals.sort_unstable();
        for goals in goals.chunk_by(|a, b| a.0 == b.0) {
            let Node::Walk(walk) = terms.node(goals[0].0) else {
                return None;
            };
            let mut leaving = vec![Vec::new(); walk.starts.len()];
            for &(tail, head, holds) in walk.arcs.iter() {
                leaving[tail].push((head, holds));
            }
            let mut paths = Paths {
                walk,
                leaving,
                goals: goals.iter().map(|goal| goal.1).collect(),
                barred: vec![0; walk.starts.len()],
            };
            for (start, &is_start) in walk.starts.iter().enumerate().filter(|start| *start.1 != Term::FALSE) {
                let so_far = self.sets(is_start)?;
                self.extend(&mut paths, start, &so_far, &mut sets)?;
            }
        }
        self.minimal(sets)
    }

    /// Adds the sets for the paths that go on from `vertex` to a goal, except those with a short cut.
    fn extend(
        &mut self,
        paths: &mut Paths<'_>,
        vertex: usize,
        so_far: &[Elements],
        sets: &mut Vec<Elements>,
    ) -> Option<()> {
        if paths.goals.contains(&vertex) {
            sets.extend(so_far);
            return (sets.len() <= MOST_SETS).then_some(());
        }
        let onward = paths.leaving[vertex]
            .iter()
            .copied()
            .filter(|&(head, _)| paths.barred[head] == 0 && head != vertex)
            .collect_vec();
        let always = paths.leaving[vertex]
            .iter()
            .filter(|arc| arc.1 == Term::TRUE)
            .map(|arc| arc.0)
            .chain([vertex])
            .collect_vec();
        for &near in always.iter() {
            paths.barred[near] += 1;
        }
        for (head, holds) in onward {
            let is_start = paths.walk.starts[head];
            let is_within = paths.walk.within[head];
            if is_start != is_within && is_start != Term::TRUE && is_within != Term::FALSE {
                let arc = self.sets(holds)?;
                let step = self.sets(is_within)?;
                let further = self.product(so_far, &arc).and_then(|sets| self.product(&sets, &step))?;
                deeper(|| self.extend(paths, head, &further, sets))?;
            }
        }
        for &near in always.iter() {
            paths.barred[near] -= 1;
        }
        Some(())
    }
}

struct Paths<'a> {
    walk: &'a Walk,
    leaving: Vec<Vec<(usize, Term)>>,
    goals: Vec<usize>,
    /// For each vertex, how many on the path are it or lead straight to it.
    barred: Vec<u32>,
}
