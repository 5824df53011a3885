//! Reasoning by cases. An operation that has no symbolic form is run by the ordinary machine on each value that its
//! operands may have, which serves for anything at all on labels and small numbers.

use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::strings::joined;
use super::symbol::{Entries, Guarded, Symbol, have_same_keys};
use crate::base::deeper;
use crate::compiler::ground::{Codes, Operands, Operator, Term};
use crate::eval::value::Exact;
use crate::eval::{Machine, Value};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// The most combinations of values that one operation is run on.
const MOST_CASES: usize = 4_096;
/// A set or a list with more uncertain members is not taken apart into cases.
const MOST_UNCERTAIN: usize = 6;

fn too_many() -> LowerError {
    LowerError::because("this cannot be written out, and what it is given may have too many values to try each")
        .with_advice("on the state, use only the built-ins that the manual lists under \"What the analysis finds\"")
}

impl<'m> Evaluator<'_, 'm> {
    pub fn by_cases<T>(
        &mut self,
        cases: &[Guarded<T>],
        mut run: impl FnMut(&mut Self, &T) -> LowerResult<Symbol>,
    ) -> LowerResult<Symbol> {
        let mut results = Vec::with_capacity(cases.len());
        // A case that the way here rules out might take very long.
        let context = if cases.len() > 2 { self.reached_with(Term::TRUE) } else { Term::TRUE };
        for (when, case) in cases {
            self.spend(1)?;
            if self.terms.and(context, *when) == Term::FALSE {
                continue;
            }
            results.extend(
                self.under(*when, |this| deeper(|| run(this, case)))?
                    .map(|result| (*when, result)),
            );
        }
        self.merge(results)
    }

    /// Runs a plain operation on every combination of the values of `operands`.
    pub fn by_values(
        &mut self,
        operands: &[Symbol],
        mut run: impl FnMut(&mut Machine<'m>, &[Value]) -> crate::base::Result<Value>,
    ) -> LowerResult<Symbol> {
        let combinations = self.combinations(operands)?;
        self.by_cases(&combinations, |this, values| this.plainly(|machine| run(machine, values)).map(Symbol::Known))
    }

    fn combinations(&mut self, operands: &[Symbol]) -> LowerResult<Vec<Guarded<Vec<Value>>>> {
        operands.iter().try_fold(vec![(Term::TRUE, Vec::new())], |so_far, operand| {
            let values = deeper(|| self.values_of(operand))?;
            self.spend(so_far.len().saturating_mul(values.len()))?;
            let pairs = so_far
                .iter()
                .cartesian_product(&values)
                .filter_map(|((earlier, before), (when, value))| {
                    let both = self.terms.and(*earlier, *when);
                    (both != Term::FALSE).then(|| (both, [&before[..], std::slice::from_ref(value)].concat()))
                });
            Some(pairs.take(MOST_CASES + 1).collect_vec())
                .filter(|all| all.len() <= MOST_CASES)
                .ok_or_else(too_many)
        })
    }

    /// The values that a symbol may have, each with the condition for it.
    pub fn values_of(&mut self, symbol: &Symbol) -> LowerResult<Vec<Guarded<Value>>> {
        match symbol {
            Symbol::Known(value) => Ok(vec![(Term::TRUE, value.clone())]),
            Symbol::Truth(truth) => Ok(vec![(!*truth, false.into()), (*truth, true.into())]),
            Symbol::Number(number) => self.values_of_number(*number),
            Symbol::Cases(cases) => {
                let mut values = Vec::new();
                for (when, case) in cases.iter() {
                    values.extend(
                        self.values_of(case)?
                            .into_iter()
                            .map(|(also, value)| (self.terms.and(*when, also), value)),
                    );
                }
                values.retain(|value| value.0 != Term::FALSE);
                Ok(values)
            }
            Symbol::Tuple(items) => self.assembled(items, Value::tuple),
            Symbol::Text(letters) => self.assembled(letters, |letters| joined(&letters)),
            Symbol::Subgraph(_) => Err(LowerError::because("this cannot be written out for a graph that changes")),
            Symbol::Map(entries) => {
                let values = entries.values().cloned().collect_vec();
                self.assembled(&values, |values| Value::map(entries.keys().cloned().zip(values).collect()))
            }
            Symbol::Set(members) => {
                let items = members
                    .iter()
                    .map(|(when, member)| (*when, Symbol::Known(member.clone())))
                    .collect_vec();
                self.selections(&items, Value::set)
            }
            Symbol::List(items) => self.selections(items, Value::list),
            Symbol::PartialMap(_) => Err(LowerError::because("the keys of this map depend on the position")
                .with_advice("give the map every key from the start")),
            Symbol::Closure(..) => {
                Err(LowerError::because("a function that depends on the position is passed to a built-in")
                    .with_advice("write it as a comprehension"))
            }
            Symbol::Position(_) => Err(LowerError::because("the next position must be the whole result of a move")),
        }
    }

    fn values_of_number(&mut self, number: Term) -> LowerResult<Vec<Guarded<Value>>> {
        if let Some((variable, table)) = self.terms.table(number) {
            let by_value = (0..).zip(table).sorted_by_key(|pair| pair.1).chunk_by(|pair| pair.1);
            let codes = by_value
                .into_iter()
                .map(|(value, codes)| (codes.map(|pair| pair.0).collect::<Codes>(), value));
            return Ok(codes
                .map(|(codes, value)| (self.terms.is_among(variable, codes), value.into()))
                .collect());
        }
        let (least, most) = self.terms.range(number);
        if most.abs_diff(least) >= MOST_CASES as u64 {
            return Err(too_many());
        }
        let mut values = Vec::new();
        for value in least..=most {
            self.spend(1)?;
            let constant = self.terms.number(value);
            values
                .extend(Some((self.terms.equal(number, constant), value.into())).filter(|case| case.0 != Term::FALSE));
        }
        Ok(values)
    }

    fn assembled(
        &mut self,
        parts: &[Symbol],
        build: impl Fn(Vec<Value>) -> crate::base::Result<Value>,
    ) -> LowerResult<Vec<Guarded<Value>>> {
        self.combinations(parts)?
            .into_iter()
            .map(|(when, parts)| Ok((when, self.plainly(|_| build(parts))?)))
            .collect()
    }

    /// The values of a collection whose items may each be missing.
    fn selections(
        &mut self,
        items: &[Guarded<Symbol>],
        build: fn(Vec<Value>) -> crate::base::Result<Value>,
    ) -> LowerResult<Vec<Guarded<Value>>> {
        if items.iter().filter(|item| item.0 != Term::TRUE).count() > MOST_UNCERTAIN {
            return Err(too_many());
        }
        let parts = items
            .iter()
            .flat_map(|(is_there, item)| [Symbol::truth(*is_there), item.clone()])
            .collect_vec();
        self.assembled(&parts, |parts| {
            build(
                parts
                    .into_iter()
                    .tuples()
                    .filter(|(is_there, _)| *is_there == true.into())
                    .map(|pair| pair.1)
                    .collect(),
            )
        })
    }

    /// One symbol for cases of which exactly one holds.
    pub fn merge(&mut self, cases: Vec<Guarded<Symbol>>) -> LowerResult<Symbol> {
        let Some((_, first)) = cases.first() else {
            return Err(LowerError::Fault);
        };
        if cases.iter().all(|case| case.1.is_same(first)) {
            return Ok(first.clone());
        }
        self.spend(cases.len())?;
        if let Some(truths) = cases
            .iter()
            .map(|(when, case)| Some((*when, case.as_truth()?)))
            .collect::<Option<Vec<_>>>()
        {
            return Ok(Symbol::truth(self.merge_truths(&truths)));
        }
        if let Some(sets) = cases.iter().map(|case| case.1.as_set()).collect::<Option<Vec<_>>>() {
            return self.merge_sets(&cases, &sets);
        }
        if let Some(merged) = self.merge_by_parts(&cases)? {
            return Ok(merged);
        }
        let mut known = IndexMap::<Exact, Operands, FxBuildHasher>::default();
        let mut others = Vec::new();
        for (when, case) in cases {
            let inner = if let Symbol::Cases(inner) = case {
                inner.to_vec()
            } else {
                vec![(Term::TRUE, case)]
            };
            for (also, case) in inner {
                match (self.terms.and(when, also), case) {
                    (Term::FALSE, _) => {}
                    (both, Symbol::Known(value)) => known.entry(Exact(value)).or_default().push(both),
                    other => others.push(other),
                }
            }
        }
        let known = known
            .into_iter()
            .map(|(Exact(value), ways)| (self.terms.any(ways), Symbol::Known(value)));
        let mut cases = known.chain(others).collect_vec();
        if cases.len() > 1 {
            Ok(Symbol::Cases(cases.into()))
        } else {
            cases.pop().map(|only| only.1).ok_or(LowerError::Fault)
        }
    }

    fn merge_truths(&mut self, cases: &[Guarded<Term>]) -> Term {
        if let [(when, then), (other, otherwise)] = *cases
            && other == !when
        {
            return self.terms.if_else(when, then, otherwise);
        }
        if cases.iter().map(|case| case.1).all_equal() {
            return cases[0].1;
        }
        let ways: Operands = cases.iter().map(|&(when, truth)| self.terms.and(when, truth)).collect();
        self.terms.any(ways)
    }

    fn merge_sets(&mut self, cases: &[Guarded<Symbol>], sets: &[std::rc::Rc<[Guarded<Value>]>]) -> LowerResult<Symbol> {
        let mut members = Entries::<Vec<Guarded<Term>>>::default();
        for ((when, _), set) in cases.iter().zip(sets) {
            self.spend(set.len())?;
            for (is_in, member) in set.iter() {
                members.entry(member.clone()).or_default().push((*when, *is_in));
            }
        }
        members.sort_unstable_keys();
        let merged = members.into_iter().map(|(member, ways)| {
            if ways.len() == cases.len() {
                return (self.merge_truths(&ways), member);
            }
            let ways: Operands = ways.into_iter().map(|(when, is_in)| self.terms.and(when, is_in)).collect();
            (self.terms.any(ways), member)
        });
        let merged = merged.collect();
        self.set(merged)
    }

    /// Merges lists or strings of one length, or maps with the same keys, item by item. Known ones stay whole, as they may be labels.
    fn merge_by_parts(&mut self, cases: &[Guarded<Symbol>]) -> LowerResult<Option<Symbol>> {
        let symbols = || cases.iter().map(|case| &case.1);
        let mut merge_column =
            |column: Vec<Symbol>| deeper(|| self.merge(cases.iter().map(|case| case.0).zip(column).collect()));
        if symbols().all(|symbol| symbol.known().is_some()) {
            return Ok(None);
        }
        if let Some(maps) = symbols().map(Symbol::as_map).collect::<Option<Vec<_>>>()
            && maps.iter().all(|map| have_same_keys(map, &maps[0]))
        {
            let entry =
                |key: &Value| Ok((key.clone(), merge_column(maps.iter().map(|map| map[key].clone()).collect())?));
            let entries = maps[0].keys().map(entry).collect::<LowerResult<_>>()?;
            return self.map(entries).map(Some);
        }
        if symbols().any(Symbol::is_text)
            && let Some(rows) = symbols().map(Symbol::letters).collect::<Option<Vec<_>>>()
            && let Ok(length) = rows.iter().map(|row| row.len()).all_equal_value()
        {
            let columns = (0..length).map(|at| merge_column(rows.iter().map(|row| row[at].clone()).collect()));
            let letters = columns.collect::<LowerResult<_>>()?;
            return self.text(letters).map(Some);
        }
        let is_tuple = symbols().all(Symbol::is_tuple);
        let Some(rows) = symbols().map(Symbol::fixed_items).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        if !rows.iter().map(|row| row.len()).all_equal() || !is_tuple && !symbols().all(Symbol::is_list) {
            return Ok(None);
        }
        let columns = (0..rows[0].len()).map(|at| merge_column(rows.iter().map(|row| row[at].clone()).collect()));
        let items = columns.collect::<LowerResult<_>>()?;
        self.sequence(items, is_tuple).map(Some)
    }

    /// A symbol as a condition. Where it is anything else, the plain reading fails.
    pub fn truth_of(&mut self, symbol: &Symbol) -> LowerResult<Term> {
        match symbol {
            Symbol::Cases(cases) => self
                .by_cases(cases, |this, case| this.truth_of(case).map(Symbol::truth))?
                .as_truth()
                .ok_or(LowerError::Fault),
            _ => symbol.as_truth().ok_or(LowerError::Fault),
        }
    }

    /// The term of a symbol that is always a machine integer.
    pub fn as_number(&mut self, symbol: &Symbol) -> Option<Term> {
        match symbol {
            Symbol::Known(Value::Int(number)) if number.unsigned_abs() >> 60 == 0 => Some(self.terms.number(*number)),
            Symbol::Number(number) => Some(*number),
            Symbol::Cases(cases) => {
                let numbers: Vec<_> = cases
                    .iter()
                    .map(|(when, case)| Some((*when, self.as_number(case)?)))
                    .collect::<Option<_>>()?;
                let constants = numbers.iter().map(|&(when, number)| Some((when, self.terms.constant(number)?)));
                if let Some(constants) = constants.collect::<Option<Vec<_>>>() {
                    let least = constants.iter().map(|case| case.1).min()?;
                    return Some(
                        self.terms
                            .sum(least, constants.iter().map(|&(when, value)| (when, value - least))),
                    );
                }
                let chosen =
                    |rest: Guarded<Term>, (when, then)| (when, self.terms.apply(Operator::If, [when, then, rest.1]));
                numbers.into_iter().rev().reduce(chosen).map(|all| all.1)
            }
            _ => None,
        }
    }

    pub fn number(&self, number: Term) -> Symbol {
        self.terms
            .constant(number)
            .map_or(Symbol::Number(number), |known| Symbol::Known(known.into()))
    }
}
