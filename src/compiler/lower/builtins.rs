//! The built-ins that have a symbolic form. Any other is run on each value that its arguments may have.

use super::MOST_ITEMS;
use super::evaluator::{Evaluator, LowerError, LowerResult};
use super::symbol::{Guarded, Symbol};
use crate::base::Place;
use crate::compiler::edge_order::ADVICE_ON_ORDER;
use crate::compiler::ground::{Operator, Term};
use crate::eval::code::{Arguments, Body};
use crate::eval::{Builtin, Value};
use itertools::Itertools;
use std::cmp::Ordering::{Equal, Less};

impl Evaluator<'_, '_> {
    pub fn builtin(
        &mut self,
        builtin: &'static Builtin,
        given: &[Symbol],
        site: &Arguments,
        place: &Place,
    ) -> LowerResult<Symbol> {
        let parameters = builtin.parameters();
        self.plainly(|_| parameters.check(builtin.signature, given.len(), site))?;
        let (unnamed, named) = given.split_at(given.len() - site.names.len());
        if builtin.name() == "slice"
            && !unnamed.is_empty()
            && let Some(slice) = self.slice(builtin, given, site, place)?
        {
            return Ok(slice);
        }
        if let ("edges", [Symbol::Subgraph(subgraph)]) = (builtin.name(), given)
            && self.edge_uses.detail_seen(site) > subgraph.detail
        {
            return Err(LowerError::because("this depends on how the edges were added").with_advice(ADVICE_ON_ORDER));
        }
        let compiled = if parameters.variadic {
            match (builtin.name(), unnamed, named) {
                (name, _, []) => self.on_items(name, unnamed)?,
                (name @ ("min" | "max"), [items], [by]) if items.known().is_none() => {
                    self.extreme_by(items, by, name == "max", place)?
                }
                _ => None,
            }
        } else {
            let by_name = |name: &&str| site.names.iter().position(|given| *given.text == **name).map(|at| &named[at]);
            let later = parameters.names[unnamed.len()..].iter().map(by_name);
            self.on_arguments(builtin.name(), &unnamed.iter().map(Some).chain(later).collect_vec(), place)?
        };
        if let Some(result) = compiled {
            return Ok(result);
        }
        // Only the machine can run a generator for a built-in, so one that depends on the state becomes a list first.
        let mut operands = given.to_vec();
        for operand in &mut operands {
            if matches!(operand, Symbol::Closure(function, _) if matches!(function.body, Body::Generator(..))) {
                *operand = self.items(operand).and_then(|items| self.list(items))?;
            }
        }
        self.by_values(&operands, |machine, values| {
            machine.call_with(&Value::Builtin(builtin), values.to_vec(), site, place)
        })
    }

    /// Slices a string, list or tuple of a known length. The built-in itself slices its places, for each value of the bounds.
    fn slice(
        &mut self,
        builtin: &'static Builtin,
        given: &[Symbol],
        site: &Arguments,
        place: &Place,
    ) -> LowerResult<Option<Symbol>> {
        let whole = &given[0];
        let items = match whole {
            Symbol::Text(letters) => Some(letters.clone()),
            Symbol::List(_) | Symbol::Tuple(_) => whole.fixed_items(),
            _ => None,
        };
        let Some(items) = items else {
            return Ok(None);
        };
        let mut operands = given.to_vec();
        operands[0] = Symbol::Known(self.plainly(|_| Value::range(0.into()..items.len().into()))?);
        let places = self.by_values(&operands, |machine, values| {
            machine.call_with(&Value::Builtin(builtin), values.to_vec(), site, place)
        })?;
        self.index(whole, &places, place).map(Some)
    }

    /// `arguments` are in the order of the parameters.
    fn on_arguments(
        &mut self,
        name: &str,
        arguments: &[Option<&Symbol>],
        place: &Place,
    ) -> LowerResult<Option<Symbol>> {
        let result = match (name, arguments) {
            ("any", [Some(items)]) => Symbol::truth(self.finds(items, |this, item| this.truth_of(&item))?),
            ("all", [Some(items)]) => Symbol::truth(!self.finds(items, |this, item| Ok(!this.truth_of(&item)?))?),
            ("len", [Some(items)]) if !matches!(items, Symbol::Cases(_)) => {
                let count = self.items(items).map(|items| self.count(&items))?;
                self.number(count)
            }
            ("abs", [Some(Symbol::Number(number))]) => {
                let negative = self.terms.sum(0, [(*number, -1)]);
                let size = self.terms.apply(Operator::Max, [*number, negative, Term::ZERO]);
                self.number(size)
            }
            ("list", [Some(items)])
            | ("keys", [Some(items @ (Symbol::Map(_) | Symbol::PartialMap(_)))])
            | ("sort", [Some(items @ Symbol::Set(_)), None]) => self.items(items).and_then(|items| self.list(items))?,
            ("set", [Some(items)]) => self.items(items).and_then(|items| self.set_of(items))?,
            ("reverse", [Some(items)]) => self
                .items(items)
                .and_then(|items| self.list(items.into_iter().rev().collect()))?,
            ("sort", [Some(items), None]) => return self.sorted(items),
            ("values", [Some(Symbol::Map(entries))]) => self.sequence(entries.values().cloned().collect(), false)?,
            ("values", [Some(Symbol::PartialMap(entries))]) => self.list(entries.values().cloned().collect())?,
            ("items", [Some(Symbol::Map(entries))]) => {
                self.pairs(entries.iter().map(|(key, value)| (key.clone(), value.clone())))?
            }
            ("enumerate", [Some(items)]) if let Some(items) = items.fixed_items().or_else(|| items.letters()) => {
                self.pairs((0..).map(Value::Int).zip(items.iter().cloned()))?
            }
            ("replace", [Some(subject), Some(key), Some(value)]) => return self.replace(subject, key, value),
            ("subsets", [Some(items), Some(Symbol::Known(Value::Int(size @ 0..)))])
                if !matches!(items, Symbol::Cases(_) | Symbol::Text(_)) =>
            {
                self.subsets(items, *size as usize)?
            }
            ("fold", [Some(items), Some(start), Some(step)]) => self.fold(items, start, step, place)?,
            _ => return self.on_graph(name, arguments),
        };
        Ok(Some(result))
    }

    /// A built-in that takes its items one by one, or as one sequence.
    fn on_items(&mut self, name: &str, arguments: &[Symbol]) -> LowerResult<Option<Symbol>> {
        let items = match arguments {
            _ if name == "zip" => return self.zip(arguments),
            [Symbol::Cases(_) | Symbol::Map(_) | Symbol::PartialMap(_) | Symbol::Text(_)] => return Ok(None),
            [only] if !matches!(only, Symbol::Number(_) | Symbol::Truth(_)) => self.items(only)?,
            _ => arguments.iter().map(|argument| (Term::TRUE, argument.clone())).collect(),
        };
        if let "min" | "max" = name
            && items.iter().all(|item| item.1.known().is_some())
        {
            return self.extreme_of_known(items, name == "max");
        }
        let numbers = items
            .iter()
            .map(|(guard, item)| Some((*guard, self.as_number(item)?)))
            .collect::<Option<Vec<_>>>();
        let Some(numbers) = numbers.filter(|numbers| !numbers.is_empty()) else {
            return Ok(None);
        };
        let ranges = numbers.iter().map(|number| self.terms.range(number.1));
        let (least, most) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        // An item that is not there counts as a number that changes nothing.
        let (operator, neutral) = match name {
            "sum" => (None, 0),
            "product" => (Some(Operator::Product), 1),
            "xor" if least >= 0 => (Some(Operator::Xor), 0),
            "min" => (Some(Operator::Min), most),
            "max" => (Some(Operator::Max), least),
            _ => return Ok(None),
        };
        if let Some(Operator::Min | Operator::Max) = operator {
            let has_item = self.terms.any(numbers.iter().map(|number| number.0));
            self.fail_if(!has_item);
        }
        let neutral = self.terms.number(neutral);
        let operands = numbers
            .iter()
            .map(|&(guard, number)| self.terms.apply(Operator::If, [guard, number, neutral]))
            .collect_vec();
        let result = match operator {
            Some(operator) => self.terms.apply(operator, operands),
            None => self.terms.sum(0, operands.into_iter().map(|operand| (operand, 1))),
        };
        Ok(Some(self.number(result)))
    }

    /// The least or greatest of known items that may be missing: the first that is there, in their order.
    fn extreme_of_known(&mut self, mut items: Vec<Guarded<Symbol>>, is_greatest: bool) -> LowerResult<Option<Symbol>> {
        items.sort_by(|a, b| a.1.known().cmp(&b.1.known()));
        let is_in_order =
            |(a, b): (&Value, &Value)| !a.is_game() && matches!(self.machine.order(a, b), Ok(Some(Less | Equal)));
        if !items.iter().filter_map(|item| item.1.known()).tuple_windows().all(is_in_order) {
            return Ok(None);
        }
        if is_greatest {
            items.reverse();
        }
        self.nth(&items, 0).map(Some)
    }

    /// The first item with the least or the greatest of the integers that `by` gives.
    fn extreme_by(
        &mut self,
        items: &Symbol,
        by: &Symbol,
        is_greatest: bool,
        place: &Place,
    ) -> LowerResult<Option<Symbol>> {
        if matches!(items, Symbol::Map(_) | Symbol::PartialMap(_) | Symbol::Cases(_) | Symbol::Text(_))
            || by.known() == Some(&Value::None)
        {
            return Ok(None);
        }
        let mut keyed = Vec::new();
        self.each(items, &mut |this, guard, item| {
            let key = this.call(by, vec![item.clone()], &Arguments::default(), place)?;
            keyed.push(
                this.as_number(&key)
                    .map(|key| (guard, this.terms.sum(0, [(key, if is_greatest { -1 } else { 1 })]), item)),
            );
            Ok(())
        })?;
        let Some(keyed) = keyed.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let has_item = self.terms.any(keyed.iter().map(|item| item.0));
        self.fail_if(!has_item);
        let mut cases = Vec::new();
        for (at, (guard, key, item)) in keyed.iter().enumerate() {
            self.spend(keyed.len())?;
            let mut is_best = vec![*guard];
            for (other, &(is_there, rival, _)) in keyed.iter().enumerate() {
                let is_beaten = if other < at {
                    !self.terms.less(*key, rival)
                } else {
                    self.terms.less(rival, *key)
                };
                is_best.push(!self.terms.and(is_there, is_beaten));
            }
            cases.extend(Some((self.terms.all(is_best), item.clone())).filter(|case| case.0 != Term::FALSE));
        }
        self.merge(cases).map(Some)
    }

    /// Sorts integers by a network of comparisons.
    fn sorted(&mut self, items: &Symbol) -> LowerResult<Option<Symbol>> {
        let numbers = items
            .fixed_items()
            .and_then(|items| items.iter().map(|item| self.as_number(item)).collect());
        let Some(mut numbers): Option<Vec<Term>> = numbers else {
            return Ok(None);
        };
        self.spend(numbers.len() * numbers.len())?;
        for at in (1..numbers.len()).flat_map(|end| (0..end).rev()) {
            let pair = [numbers[at], numbers[at + 1]];
            numbers[at] = self.terms.apply(Operator::Min, pair);
            numbers[at + 1] = self.terms.apply(Operator::Max, pair);
        }
        self.sequence(numbers.into_iter().map(|number| self.number(number)).collect(), false)
            .map(Some)
    }

    fn pairs(&mut self, pairs: impl Iterator<Item = (Value, Symbol)>) -> LowerResult<Symbol> {
        let pairs = pairs
            .map(|(first, second)| self.tuple(vec![Symbol::Known(first), second]))
            .try_collect()?;
        self.sequence(pairs, false)
    }

    fn zip(&mut self, lists: &[Symbol]) -> LowerResult<Option<Symbol>> {
        let Some(lists) = lists.iter().map(Symbol::fixed_items).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let length = lists.iter().map(|list| list.len()).min().unwrap_or(0);
        let rows = (0..length)
            .map(|at| self.tuple(lists.iter().map(|list| list[at].clone()).collect()))
            .try_collect()?;
        self.sequence(rows, false).map(Some)
    }

    fn subsets(&mut self, items: &Symbol, size: usize) -> LowerResult<Symbol> {
        let mut subsets = Vec::new();
        let is_set = items.as_set().is_some();
        let items = self.items(items)?;
        for chosen in items.iter().cloned().combinations(size.min(items.len() + 1)) {
            if subsets.len() == MOST_ITEMS {
                return Err(LowerError::too_large("there may be too many subsets to write out"));
            }
            let (guards, chosen): (Vec<Term>, Vec<Symbol>) = chosen.into_iter().unzip();
            self.spend(size)?;
            let chosen = chosen.into_iter().map(|item| (Term::TRUE, item)).collect();
            subsets.push((self.terms.all(guards), if is_set { self.set_of(chosen)? } else { self.list(chosen)? }));
        }
        self.list(subsets)
    }

    fn fold(&mut self, items: &Symbol, start: &Symbol, step: &Symbol, place: &Place) -> LowerResult<Symbol> {
        let mut total = start.clone();
        self.each(items, &mut |this, guard, item| {
            let next = this.call(step, vec![total.clone(), item], &Arguments::default(), place)?;
            let cases = [(guard, next), (!guard, total.clone())];
            this.merge(cases.into_iter().filter(|case| case.0 != Term::FALSE).collect())
                .map(|merged| total = merged)
        })?;
        Ok(total)
    }
}
