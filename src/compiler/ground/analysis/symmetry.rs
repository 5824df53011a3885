//! The symmetries of a program: the automorphisms of a graph that spells out all its terms and moves. They are found in
//! the rules and not in the board, so rules that look at labels lose just those that they break, and swaps of colours
//! are among them.

use super::KeyPart;
use super::recoding::numeric_variables;
use crate::base::{Budget, Result};
use crate::cgt::Player;
use crate::compiler::ground::{Node, Operator, Program, Term, Terms, Variable};
use crate::graph::{Chain, Network, Permutation, generated_group};
use crate::solve::kernel::marks::mark;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::sync::Arc;

/// A larger graph takes longer to label than most searches gain.
const MOST_VERTICES: usize = 100_000;
/// The group is listed only this far.
pub const MOST_LISTED: usize = 1_000;

/// For each part of a key and each of its codes, the part and the code that it goes to.
pub type KeyPermutation = Vec<Vec<(usize, usize)>>;

/// A stabiliser chain, and the part and code of each point that it permutes.
type ChainOnCodes = (Arc<Chain>, Vec<(usize, usize)>);

#[derive(Default)]
pub struct Symmetries {
    /// All but the identity, unless there are too many to list. The generators come first.
    members: Vec<Vec<u32>>,
    generators: usize,
    /// The part and code of each point that the members permute.
    points: Vec<(usize, usize)>,
    /// For a group that is too large to list.
    pub chain: Option<ChainOnCodes>,
}

impl Symmetries {
    pub fn of(program: &Program, key: &[KeyPart], budget: &Budget) -> Result<Self> {
        let graph = RuleGraph::of(program);
        if graph.colors.len() > MOST_VERTICES {
            return Ok(Self::default());
        }
        let edges = graph.edges.iter().copied();
        let automorphisms = Network::new(true, graph.colors.clone(), edges).symmetry(budget)?.generators;

        // Each code of each part of the key is named by a vertex, and moves with it.
        let mut names = IndexSet::<_, FxBuildHasher>::default();
        let mut points = Vec::new();
        for (index, part) in key.iter().enumerate() {
            for (code, name) in graph.names_in(&program.terms, part).into_iter().enumerate() {
                names.insert(name);
                points.push((index, code));
            }
        }
        let on_points = automorphisms.iter().filter_map(|automorphism| {
            let images: FxHashMap<u32, u32> = automorphism.iter().copied().collect();
            let image = |&(vertex, tag): &(usize, usize)| {
                names.get_index_of(&(images.get(&(vertex as u32)).map_or(vertex, |&image| image as usize), tag))
            };
            let moved = (0..).zip(&names).map(|(point, name)| Some((point, image(name)? as u32)));
            moved
                .filter(|pair| pair.is_none_or(|(point, image)| point != image))
                .collect::<Option<Vec<_>>>()
        });
        let generators = on_points.filter(|moved| !moved.is_empty()).unique().collect_vec();

        let members: Vec<Vec<u32>> = generated_group(points.len(), generators.clone(), budget)
            .skip(1)
            .take(MOST_LISTED)
            .try_collect()?;
        let is_too_large = members.len() + 1 > budget.tuning().largest_listed_group;
        let chain = if is_too_large {
            chain_of(&points, &generators, budget)?
        } else {
            None
        };
        Ok(Self { members, generators: generators.len(), points, chain })
    }

    /// The order of the group, or some number above `MOST_LISTED`.
    pub fn count(&self) -> usize {
        self.members.len() + 1
    }

    /// Up to `most` members: generators, and then those that move least, which do the most to sort a key step by step.
    pub fn selection(&self, most: usize) -> Vec<KeyPermutation> {
        let moved = |member: &Vec<u32>| (0..).zip(member).filter(|&(point, &image)| point != image).count();
        let ranked = self
            .members
            .iter()
            .enumerate()
            .sorted_by_key(|&(at, member)| (at >= self.generators, moved(member)));
        let permutation = |(_, member): (usize, &Vec<u32>)| {
            let images = self.points.iter().zip(member).chunk_by(|(point, _)| point.0);
            images
                .into_iter()
                .map(|(_, part)| part.map(|(_, &image)| self.points[image as usize]).collect())
                .collect()
        };
        ranked.take(most).map(permutation).collect()
    }
}

/// The chain leaves out the parts that never move. It leaves out the code 0 too, unless that goes to some other code.
fn chain_of(points: &[(usize, usize)], generators: &[Permutation], budget: &Budget) -> Result<Option<ChainOnCodes>> {
    let moves = || {
        generators
            .iter()
            .flatten()
            .map(|&(point, image)| (points[point as usize], points[image as usize]))
    };
    let moving_parts: FxHashSet<usize> = moves().map(|((part, _), _)| part).collect();
    let keeps_zero = moves().all(|((_, code), (_, image))| (code == 0) == (image == 0));
    let is_kept = |&&(part, code): &&(usize, usize)| moving_parts.contains(&part) && !(keeps_zero && code == 0);
    let kept: IndexSet<(usize, usize), FxBuildHasher> = points.iter().filter(is_kept).copied().collect();
    let renumbered = |point: u32| kept.get_index_of(&points[point as usize]).map(|index| index as u32);
    let on_kept = |moved: &Permutation| {
        moved
            .iter()
            .filter_map(|&(point, image)| renumbered(point).zip(renumbered(image)))
            .collect()
    };
    let chain = Chain::new(kept.len(), &generators.iter().map(on_kept).collect_vec(), budget)?;
    Ok(chain.map(|chain| {
        mark("canonical keys");
        (Arc::new(chain), kept.into_iter().collect())
    }))
}

/// What a vertex or an edge of the graph stands for. Only like can go to like.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Color {
    Variable,
    /// A code. One that arithmetic reads keeps its number.
    Code(Option<usize>),
    /// Something that stays where it is.
    Fixed(usize),
    Constant(i64),
    Among,
    Below(i64),
    And,
    Sum(i64),
    Apply(Operator),
    Walk,
    IsConnected,
    WalkVertex,
    Arc,
    Move(Option<Player>, bool),
    Effect,
    /// An edge to an operand: its role or factor, and whether it is negated.
    Operand(i64, bool),
}

#[derive(Default)]
struct RuleGraph {
    palette: IndexSet<Color, FxBuildHasher>,
    colors: Vec<u32>,
    edges: Vec<(usize, usize, u32)>,
    /// The vertex of each variable. Those of a small one's codes follow it.
    variables: FxHashMap<Variable, usize>,
    /// The vertex of each node, and of each negated atom, and whether it stands for the negation.
    terms: FxHashMap<Term, (usize, bool)>,
}

impl RuleGraph {
    fn of(program: &Program) -> Self {
        let mut graph = Self::default();
        let terms = &program.terms;
        let numeric = numeric_variables(program);
        for &variable in &program.variables {
            let is_small = terms.is_small(variable);
            let vertex = graph.vertex(if is_small {
                Color::Variable
            } else {
                Color::Fixed(graph.colors.len())
            });
            graph.variables.insert(variable, vertex);
            for code in 0..if is_small { terms.size(variable) } else { 0 } {
                let code = graph.vertex(Color::Code(numeric.contains(&variable).then_some(code)));
                graph.edge(code, 0, (vertex, false));
            }
        }
        for term in terms.below(program.roots()) {
            if terms.atom(term).is_none() {
                let vertex = graph.node(terms, term);
                graph.terms.insert(term, (vertex, false));
            }
        }
        for condition in program.conditions() {
            let vertex = graph.vertex(Color::Fixed(graph.colors.len()));
            graph.operand(terms, vertex, 0, condition);
        }
        for listed in &program.moves {
            let vertex = graph.vertex(Color::Move(listed.player, listed.again));
            graph.operand(terms, vertex, 0, listed.guard);
            graph.operand(terms, vertex, 1, listed.points);
            for effect in &listed.effects {
                let mut source = vertex;
                let code = terms.constant(effect.value).filter(|_| terms.is_small(effect.variable));
                if effect.when != Term::TRUE || code.is_none() {
                    source = graph.vertex(Color::Effect);
                    graph.edge(vertex, 2, (source, false));
                    graph.operand(terms, source, 0, effect.when);
                }
                if code.is_none() {
                    graph.operand(terms, source, 1, effect.value);
                }
                let target = graph.variables[&effect.variable] + code.map_or(0, |code| 1 + code as usize);
                graph.edge(source, 3, (target, false));
            }
        }
        graph
    }

    fn vertex(&mut self, color: Color) -> usize {
        self.colors.push(self.palette.insert_full(color).0 as u32);
        self.colors.len() - 1
    }

    fn edge(&mut self, from: usize, role: i64, (to, is_negated): (usize, bool)) {
        self.edges
            .push((from, to, self.palette.insert_full(Color::Operand(role, is_negated)).0 as u32));
    }

    fn operand(&mut self, terms: &Terms, from: usize, role: i64, operand: Term) {
        if let Some((variable, codes)) = terms.atom(operand).filter(|_| !self.terms.contains_key(&operand)) {
            // An atom is spelt out by its codes, or by the others if they are fewer.
            let others = terms.all_codes(variable) & !codes;
            let is_negated = others.count() < codes.count();
            let first = self.variables[&variable] + 1;
            let listed = if is_negated { others } else { codes };
            let vertex = listed.sole().map(|code| first + code as usize).unwrap_or_else(|| {
                let vertex = self.vertex(Color::Among);
                listed.each(|code| self.edge(vertex, 0, (first + code as usize, false)));
                vertex
            });
            self.terms.insert(operand, (vertex, is_negated));
        }
        self.edge(from, role, self.place(operand));
    }

    fn place(&self, term: Term) -> (usize, bool) {
        self.terms
            .get(&term)
            .copied()
            .unwrap_or_else(|| (self.terms[&term.positive()].0, true))
    }

    /// Adds a node that is no atom, after its operands.
    fn node(&mut self, terms: &Terms, term: Term) -> usize {
        let node = terms.node(term);
        let vertex = match *node {
            Node::Reached(walk, at) => return self.place(walk).0 + 1 + at,
            Node::Code(variable) => return self.variables[&variable],
            Node::True | Node::Is(..) => self.vertex(Color::Among),
            Node::Number(number) => self.vertex(Color::Constant(number)),
            Node::Below(_, bound) => self.vertex(Color::Below(bound)),
            Node::And(_) => self.vertex(Color::And),
            Node::Sum(constant, _) => self.vertex(Color::Sum(constant)),
            Node::Apply(operator, _) => self.vertex(Color::Apply(operator)),
            Node::Walk(_) => self.vertex(Color::Walk),
            Node::IsConnected(_) => self.vertex(Color::IsConnected),
        };
        match node {
            Node::Below(variable, _) => self.edge(vertex, 0, (self.variables[variable], false)),
            Node::Sum(_, multiples) => {
                for &(part, factor) in multiples.iter() {
                    self.operand(terms, vertex, factor, part);
                }
            }
            Node::Apply(operator, operands) if !operator.is_commutative() => {
                for (&operand, role) in operands.iter().zip(0..) {
                    self.operand(terms, vertex, role, operand);
                }
            }
            Node::Walk(walk) | Node::IsConnected(walk) => {
                let members = walk.starts.iter().map(|_| self.vertex(Color::WalkVertex)).collect_vec();
                for (&member, (&start, &within)) in members.iter().zip(walk.starts.iter().zip(&walk.within)) {
                    self.edge(member, 0, (vertex, false));
                    self.operand(terms, member, 1, start);
                    self.operand(terms, member, 2, within);
                }
                for &(tail, head, holds) in &walk.arcs {
                    let mut source = members[tail];
                    if holds != Term::TRUE {
                        source = self.vertex(Color::Arc);
                        self.edge(members[tail], 3, (source, false));
                        self.operand(terms, source, 1, holds);
                    }
                    self.edge(source, 4, (members[head], false));
                }
            }
            _ => {
                for operand in node.operands() {
                    self.operand(terms, vertex, 0, operand);
                }
            }
        }
        vertex
    }

    /// A vertex and a tag for each code of a part of the key. A large variable never moves, and has none.
    fn names_in(&self, terms: &Terms, part: &KeyPart) -> Vec<(usize, usize)> {
        match part {
            KeyPart::Whole(variable) if !terms.is_small(*variable) => vec![(self.variables[variable], 0)],
            KeyPart::Whole(variable) => (1..=terms.size(*variable))
                .map(|at| (self.variables[variable] + at, 0))
                .collect(),
            KeyPart::Changing { variable, codes, .. } => {
                let places = [0].into_iter().chain(codes.iter().map(|code| code + 1));
                places.map(|at| (self.variables[variable] + at, 1)).collect()
            }
            KeyPart::Open { conjunction, .. } => {
                let (vertex, is_negated) = self.place(*conjunction);
                [2, 3].map(|tag| (vertex, tag + 2 * usize::from(is_negated))).into()
            }
        }
    }
}
