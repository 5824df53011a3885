//! Reads the lines of a ruleset as affine forms, and finds their symmetries by substitution.

use crate::eval::Value;
use crate::eval::code::{Clause, Function, Node, Op, Pattern, Rule};
use crate::syntax::ast::{Arithmetic, Comparison};
use itertools::Itertools;

pub const MOST_ARGUMENTS: usize = 4;
const MOST_LOOPS: usize = 3;
pub const VARIABLES: usize = MOST_ARGUMENTS + MOST_LOOPS;
/// With these bounds, and that on the size of a table, the value of no form overflows.
pub const LARGEST_NUMBER: i64 = 1 << 24;
const LARGEST_FACTOR: i64 = 1 << 6;

/// A constant plus multiples of the arguments, and then of the variables of a line's loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Affine {
    pub constant: i64,
    pub factors: [i64; VARIABLES],
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    /// The first and the last value of each loop's variable.
    pub loops: Vec<[Affine; 2]>,
    /// None may be negative, or read the innermost loop's variable.
    pub guards: Vec<Affine>,
    /// The arguments of each part of the option.
    pub parts: Vec<Vec<Affine>>,
}

#[derive(Clone)]
pub struct AffineRules {
    pub lines: Vec<Line>,
    /// For each argument, whether some move changes it.
    pub is_heap: Vec<bool>,
    /// Pairs of arguments whose exchange does not change the game.
    pub exchanges: Vec<[usize; 2]>,
}

impl Affine {
    pub fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub fn variable(index: usize) -> Self {
        Self {
            constant: 0,
            factors: std::array::from_fn(|at| i64::from(at == index)),
        }
    }

    /// This plus a multiple of another.
    pub fn plus(self, factor: i64, other: Self) -> Self {
        Self {
            constant: self.constant + factor * other.constant,
            factors: std::array::from_fn(|at| self.factors[at] + factor * other.factors[at]),
        }
    }

    fn as_constant(self) -> Option<i64> {
        (self.factors == [0; VARIABLES]).then_some(self.constant)
    }

    fn substituted(self, images: &[Self; VARIABLES]) -> Self {
        let terms = self.factors.into_iter().zip(images);
        terms.fold(Self::constant(self.constant), |total, (factor, image)| total.plus(factor, *image))
    }

    /// `slots` has the slot of each variable that is in scope.
    fn of(node: &Node, slots: &[Option<usize>]) -> Option<Self> {
        let of_number = |value: &Value| {
            if let Value::Int(number) = *value {
                Some(Self::constant(number))
            } else {
                None
            }
        };
        let form = match &node.op {
            Op::Constant(value) => of_number(value)?,
            Op::Global(cell) => of_number(cell.get()?)?,
            Op::Local(slot) => Self::variable(slots.iter().position(|own| *own == Some(*slot))?),
            Op::Negate(operand) => Self::default().plus(-1, Self::of(operand, slots)?),
            Op::Arithmetic(first, rest) => {
                let mut total = Self::of(first, slots)?;
                for (operator, operand) in rest {
                    total = total.combined(*operator, Self::of(operand, slots)?)?.if_small()?;
                }
                total
            }
            _ => return None,
        };
        form.if_small()
    }

    fn combined(self, operator: Arithmetic, other: Self) -> Option<Self> {
        match (operator, self.as_constant(), other.as_constant()) {
            (Arithmetic::Add, ..) => Some(self.plus(1, other)),
            (Arithmetic::Subtract, ..) => Some(self.plus(-1, other)),
            (Arithmetic::Multiply, Some(factor), _) => Some(Self::default().plus(factor, other)),
            (Arithmetic::Multiply, _, Some(factor)) => Some(Self::default().plus(factor, self)),
            _ => None,
        }
    }

    fn if_small(self) -> Option<Self> {
        let is_small = self.factors.iter().all(|factor| factor.abs() <= LARGEST_FACTOR);
        (is_small && (-LARGEST_NUMBER..=LARGEST_NUMBER).contains(&self.constant)).then_some(self)
    }
}

impl Line {
    fn of(result: &Node, clauses: &[Clause], ruleset: &Function) -> Option<Self> {
        let count = ruleset.parameters.len();
        let mut slots = (0..MOST_ARGUMENTS).map(|slot| (slot < count).then_some(slot)).collect_vec();
        let mut line = Self { loops: Vec::new(), guards: Vec::new(), parts: Vec::new() };
        for clause in clauses {
            match clause {
                Clause::If(condition) => line.add_guards(condition, &slots)?,
                Clause::For(Pattern::Local(slot, _), source) if slots.len() < VARIABLES => {
                    line.loops.push(bounds_of(source, &slots)?);
                    slots.push(Some(*slot));
                }
                Clause::For(..) => return None,
            }
        }
        for call in result.summands() {
            line.parts.push(arguments_of(call, &slots, ruleset)?);
        }
        let reads_innermost = |guard: &Affine| !line.loops.is_empty() && guard.factors[slots.len() - 1] != 0;
        (!line.guards.iter().any(reads_innermost)).then(|| line.sorted())
    }

    fn add_guards(&mut self, condition: &Node, slots: &[Option<usize>]) -> Option<()> {
        let (first, rest) = match &condition.op {
            Op::All(operands) => return operands.iter().try_for_each(|operand| self.add_guards(operand, slots)),
            Op::Compare(first, rest) => (first, rest),
            _ => return None,
        };
        let mut left = Affine::of(first, slots)?;
        for (comparison, right) in rest {
            let right = Affine::of(right, slots)?;
            let [rise, fall] = [right.plus(-1, left), left.plus(-1, right)];
            match comparison {
                Comparison::Less => self.guards.push(rise.plus(-1, Affine::constant(1))),
                Comparison::Greater => self.guards.push(fall.plus(-1, Affine::constant(1))),
                Comparison::AtMost => self.guards.push(rise),
                Comparison::AtLeast => self.guards.push(fall),
                Comparison::Equal => self.guards.extend([rise, fall]),
                _ => return None,
            }
            left = right;
        }
        Some(())
    }

    fn sorted(mut self) -> Self {
        self.guards.sort();
        self.parts.sort();
        self
    }

    fn substituted(&self, images: &[Affine; VARIABLES]) -> Self {
        let image = |form: &Affine| form.substituted(images);
        let line = Self {
            loops: self.loops.iter().map(|bounds| bounds.each_ref().map(image)).collect(),
            guards: self.guards.iter().map(image).collect(),
            parts: self.parts.iter().map(|part| part.iter().map(image).collect()).collect(),
        };
        line.sorted()
    }

    /// Whether a loop gives the same options when it runs backwards, so that its first half is enough.
    pub fn is_mirrored(&self, index: usize) -> bool {
        let [first, last] = self.loops[index];
        let mut images = std::array::from_fn(Affine::variable);
        images[MOST_ARGUMENTS + index] = first.plus(1, last).plus(-1, images[MOST_ARGUMENTS + index]);
        self.substituted(&images) == *self
    }

    /// The line with two arguments exchanged, in each order of its loops.
    fn exchanged(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = Self> {
        (0..self.loops.len()).permutations(self.loops.len()).map(move |order| {
            let mut images = std::array::from_fn(Affine::variable);
            images.swap(a, b);
            for (new, &old) in order.iter().enumerate() {
                images[MOST_ARGUMENTS + old] = Affine::variable(MOST_ARGUMENTS + new);
            }
            let mut line = self.substituted(&images);
            line.loops = order.iter().map(|&old| line.loops[old]).collect();
            for part in &mut line.parts {
                part.swap(a, b);
            }
            line.sorted()
        })
    }
}

fn bounds_of(range: &Node, slots: &[Option<usize>]) -> Option<[Affine; 2]> {
    let Op::Arithmetic(first, rest) = &range.op else { return None };
    let (end, left_out) = match &rest[..] {
        [(Arithmetic::Through, end)] => (end, 0),
        [(Arithmetic::Until, end)] => (end, 1),
        _ => return None,
    };
    Some([
        Affine::of(first, slots)?,
        Affine::of(end, slots)?.plus(-1, Affine::constant(left_out)),
    ])
}

/// Those of a call of the ruleset, or of `next`.
fn arguments_of(call: &Node, slots: &[Option<usize>], ruleset: &Function) -> Option<Vec<Affine>> {
    let count = ruleset.parameters.len();
    match &call.op {
        Op::Call(callee, site) if matches!(callee.op, Op::Local(slot) if Some(slot) == ruleset.own_slot) => {
            if !site.names.is_empty() || site.values.len() != count {
                return None;
            }
            site.values.iter().map(|value| Affine::of(value, slots)).collect()
        }
        Op::Next(next) if Some(next.ruleset) == ruleset.own_slot => {
            let mut arguments = (0..count).map(Affine::variable).collect_vec();
            for (index, value) in &next.changed {
                arguments[*index] = Affine::of(value, slots)?;
            }
            Some(arguments)
        }
        _ => None,
    }
}

impl AffineRules {
    /// Gives `None` unless some move splits a position, and each argument that changes does so by the variable of a loop.
    pub fn of(ruleset: &Function) -> Option<Self> {
        let count = ruleset.parameters.len();
        let mut lines = Vec::new();
        for rule in ruleset.lines() {
            match rule {
                Rule::Option {
                    player: None, result, scoring: None, again: false, clauses, ..
                } if count <= MOST_ARGUMENTS => {
                    lines.push(Line::of(result, clauses, ruleset)?);
                }
                Rule::Board(_) | Rule::Players(..) | Rule::First(..) => {}
                _ => return None,
            }
        }

        let values_of = |index: usize| lines.iter().flat_map(|line| &line.parts).map(move |part| part[index]);
        let is_heap = (0..count)
            .map(|index| values_of(index).any(|value| value != Affine::variable(index)))
            .collect_vec();
        let reads_loop = |value: Affine| value.factors[MOST_ARGUMENTS..] != [0; MOST_LOOPS];
        let is_dense = (0..count).all(|index| !is_heap[index] || values_of(index).any(reads_loop));
        if !is_dense || lines.iter().all(|line| line.parts.len() == 1) {
            return None;
        }

        let is_symmetry = |pair: &[usize; 2]| {
            lines
                .iter()
                .all(|line| line.exchanged(*pair).any(|image| lines.contains(&image)))
        };
        let pairs = (0..count).filter(|&index| is_heap[index]).array_combinations();
        let exchanges = pairs.filter(is_symmetry).collect();
        Some(Self { lines, is_heap, exchanges })
    }
}
