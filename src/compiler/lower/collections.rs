//! Lists, tuples, sets and maps whose contents depend on the state: building them, going through them, and indexing.

use super::MOST_ITEMS;
use super::evaluator::{Evaluator, LowerError, LowerResult, Visit};
use super::symbol::{Entries, Guarded, Symbol};
use crate::base::Place;
use crate::compiler::ground::Term;
use crate::eval::Value;
use crate::games::Flow;
use itertools::Itertools;
use std::rc::Rc;

impl<'e, 'm> Evaluator<'e, 'm> {
    pub fn list(&mut self, items: Vec<Guarded<Symbol>>) -> LowerResult<Symbol> {
        match items
            .iter()
            .map(|(guard, item)| item.known().filter(|_| *guard == Term::TRUE).cloned())
            .collect()
        {
            Some(values) => self.plainly(|_| Value::list(values)).map(Symbol::Known),
            None => Ok(Symbol::List(items.into_iter().filter(|item| item.0 != Term::FALSE).collect())),
        }
    }

    pub fn tuple(&mut self, items: Vec<Symbol>) -> LowerResult<Symbol> {
        match Symbol::all_known(&items) {
            Some(values) => self.plainly(|_| Value::tuple(values)).map(Symbol::Known),
            None => Ok(Symbol::Tuple(items.into())),
        }
    }

    pub fn sequence(&mut self, items: Vec<Symbol>, is_tuple: bool) -> LowerResult<Symbol> {
        if is_tuple {
            self.tuple(items)
        } else {
            self.list(items.into_iter().map(|item| (Term::TRUE, item)).collect())
        }
    }

    pub fn map(&mut self, entries: Entries<Symbol>) -> LowerResult<Symbol> {
        match Symbol::all_known(entries.values()) {
            Some(values) => self
                .plainly(|_| Value::map(entries.into_keys().zip(values).collect()))
                .map(Symbol::Known),
            None => Ok(Symbol::Map(Rc::new(entries))),
        }
    }

    pub fn map_of(&mut self, pairs: &[Guarded<Symbol>]) -> LowerResult<Symbol> {
        let unknown_keys = || {
            LowerError::because("the keys of this map depend on the position")
                .with_advice("give the map every key from the start")
        };
        let entry = |(guard, pair): &Guarded<Symbol>| match pair.fixed_items().as_deref() {
            Some([Symbol::Known(key), value]) => Ok((key.clone(), (*guard, value.clone()))),
            _ => Err(unknown_keys()),
        };
        let entries: Entries<Guarded<Symbol>> = pairs.iter().map(entry).collect::<LowerResult<_>>()?;
        if pairs.iter().all(|pair| pair.0 == Term::TRUE) {
            return self.map(entries.into_iter().map(|(key, entry)| (key, entry.1)).collect());
        }
        if entries.len() == pairs.len() {
            Ok(Symbol::PartialMap(Rc::new(entries)))
        } else {
            Err(unknown_keys())
        }
    }

    /// The set of `members`, which are distinct and in order.
    pub fn set(&mut self, mut members: Vec<Guarded<Value>>) -> LowerResult<Symbol> {
        members.retain(|member| member.0 != Term::FALSE);
        // Which of two equal members a set holds depends on the order in which they came, and no symbol records that.
        if members.iter().any(|(_, member)| member.has_look_alikes()) {
            return Err(LowerError::because("a set of maps, graphs or positions depends on the position"));
        }
        if members.iter().any(|member| member.0 != Term::TRUE) {
            return Ok(Symbol::Set(members.into()));
        }
        self.plainly(|_| Value::set(members.into_iter().map(|member| member.1).collect()))
            .map(Symbol::Known)
    }

    /// The set of any values, each of which may be listed under several conditions.
    pub fn set_of_values(&mut self, mut members: Vec<Guarded<Value>>) -> LowerResult<Symbol> {
        self.spend(members.len())?;
        // Only data has an order that agrees with its equality.
        if members.iter().any(|member| member.1.is_callable() || member.1.is_game()) {
            return Err(LowerError::because("a set of games or functions depends on the position"));
        }
        members.sort_by(|a, b| a.1.cmp(&b.1));
        let merged = members.chunk_by(|a, b| a.1 == b.1).map(|same| match same {
            [only] => only.clone(),
            _ => (self.terms.any(same.iter().map(|member| member.0)), same[0].1.clone()),
        });
        let merged = merged.collect();
        self.set(merged)
    }

    pub fn set_of(&mut self, items: Vec<Guarded<Symbol>>) -> LowerResult<Symbol> {
        let members = self.possible_values(&items)?;
        self.set_of_values(members)
    }

    /// Each value that one of `items` may have, with the condition for that.
    pub fn possible_values(&mut self, items: &[Guarded<Symbol>]) -> LowerResult<Vec<Guarded<Value>>> {
        let mut values = Vec::with_capacity(items.len());
        for (guard, item) in items {
            match item {
                Symbol::Known(value) => values.push((*guard, value.clone())),
                _ => values.extend(
                    self.values_of(item)?
                        .into_iter()
                        .map(|(when, value)| (self.terms.and(*guard, when), value)),
                ),
            }
        }
        Ok(values)
    }

    /// Shows `visit` each item that a sequence, a map or a string may have, in order.
    pub fn each(&mut self, sequence: &Symbol, visit: &mut Visit<'_, 'e, 'm>) -> LowerResult<()> {
        let mut show = |this: &mut Self, guard: Term, item: Symbol| {
            this.spend(1)?;
            this.under(guard, |this| visit(this, guard, item)).map(drop)
        };
        let known = |value: &Value| Symbol::Known(value.clone());
        match sequence {
            Symbol::Known(value) => {
                let (values, has_failed) = self.known_items(value)?;
                for value in values {
                    show(self, Term::TRUE, Symbol::Known(value))?;
                }
                if has_failed { Err(LowerError::Fault) } else { Ok(()) }
            }
            Symbol::Set(members) => members.iter().try_for_each(|(guard, member)| show(self, *guard, known(member))),
            Symbol::List(items) => items.iter().try_for_each(|(guard, item)| show(self, *guard, item.clone())),
            Symbol::Tuple(items) | Symbol::Text(items) => {
                items.iter().try_for_each(|item| show(self, Term::TRUE, item.clone()))
            }
            Symbol::Map(entries) => entries.keys().try_for_each(|key| show(self, Term::TRUE, known(key))),
            Symbol::PartialMap(entries) => entries.iter().try_for_each(|(key, entry)| show(self, entry.0, known(key))),
            Symbol::Cases(cases) => cases.iter().try_for_each(|(when, case)| {
                let mut within = |this: &mut Self, guard, item| match this.terms.and(*when, guard) {
                    Term::FALSE => Ok(()),
                    both => visit(this, both, item),
                };
                self.under(*when, |this| this.each(case, &mut within)).map(drop)
            }),
            _ => self.generate(sequence, visit),
        }
    }

    /// The items of a known sequence up to its end or its first mistake, and whether it made one.
    fn known_items(&mut self, sequence: &Value) -> LowerResult<(Vec<Value>, bool)> {
        let mut values = Vec::new();
        let listed = self.plainly(|machine| {
            machine.each(sequence, &mut |_, value| {
                values.push(value);
                Ok(if values.len() > MOST_ITEMS {
                    Flow::Break(())
                } else {
                    Flow::Continue(())
                })
            })
        });
        match listed {
            Ok(Flow::Break(())) => Err(LowerError::too_large("this sequence is too long to write out")),
            Err(LowerError::Fault) => Ok((values, true)),
            listed => listed.map(|_| (values, false)),
        }
    }

    pub fn items(&mut self, sequence: &Symbol) -> LowerResult<Vec<Guarded<Symbol>>> {
        let mut items = Vec::new();
        self.each(sequence, &mut |_, guard, item| {
            items.push((guard, item));
            Ok(())
        })?;
        Ok(items)
    }

    pub fn count(&mut self, items: &[Guarded<Symbol>]) -> Term {
        self.terms.sum(0, items.iter().map(|item| (item.0, 1)))
    }

    pub fn has_length(&mut self, items: &[Guarded<Symbol>], length: usize) -> Term {
        let count = self.count(items);
        let length = self.terms.number(length as i64);
        self.terms.equal(count, length)
    }

    /// The `length` items of a sequence, for a pattern.
    pub fn unpack(&mut self, symbol: &Symbol, length: usize) -> LowerResult<Vec<Symbol>> {
        if let Some(items) = symbol.fixed_items() {
            return if items.len() == length {
                Ok(items.to_vec())
            } else {
                Err(LowerError::Fault)
            };
        }
        match symbol {
            Symbol::Cases(cases) => {
                let part = |this: &mut Self, at| {
                    this.by_cases(cases, |this, case| Ok(this.unpack(case, length)?.swap_remove(at)))
                };
                (0..length).map(|at| part(self, at)).collect()
            }
            Symbol::List(_) | Symbol::Set(_) | Symbol::Known(Value::Set(_)) => {
                let items = self.items(symbol)?;
                let fits = self.has_length(&items, length);
                self.fail_if(!fits);
                (0..length).map(|at| self.nth(&items, at)).collect()
            }
            _ => Err(LowerError::Fault),
        }
    }

    /// The item that has `index` others before it, among those that are there.
    pub fn nth(&mut self, items: &[Guarded<Symbol>], index: usize) -> LowerResult<Symbol> {
        let count = self.count(items);
        let limit = self.terms.number(index as i64);
        let is_there = self.terms.less(limit, count);
        self.fail_if(!is_there);
        let mut cases = Vec::new();
        for (at, (guard, item)) in items.iter().enumerate().skip(index) {
            self.spend(at)?;
            let follows = self.has_length(&items[..at], index);
            cases.extend(Some((self.terms.and(*guard, follows), item.clone())).filter(|case| case.0 != Term::FALSE));
        }
        self.merge(cases)
    }

    pub fn index(&mut self, subject: &Symbol, key: &Symbol, place: &Place) -> LowerResult<Symbol> {
        if let (Symbol::List(places), true) = (key, subject.is_list())
            && places
                .iter()
                .all(|place| matches!(place.1, Symbol::Number(_) | Symbol::Known(Value::Int(_))))
        {
            let mut slice = Vec::new();
            self.each(key, &mut |this, guard, at| {
                this.index(subject, &at, place).map(|item| slice.push((guard, item)))
            })?;
            return self.list(slice);
        }
        let Symbol::Known(key) = key else {
            let keys = self.values_of(key)?;
            return self.by_cases(&keys, |this, key| this.index(subject, &Symbol::Known(key.clone()), place));
        };
        match (subject, key) {
            (Symbol::Known(value), _) => self.plainly(|machine| machine.index(value, key, place)).map(Symbol::Known),
            (Symbol::Map(entries), _) => entries.get(key).cloned().ok_or(LowerError::Fault),
            (Symbol::PartialMap(entries), _) => {
                let (is_there, value) = entries.get(key).ok_or(LowerError::Fault)?;
                self.fail_if(!*is_there);
                Ok(value.clone())
            }
            (Symbol::Cases(cases), _) => {
                self.by_cases(cases, |this, case| this.index(case, &Symbol::Known(key.clone()), place))
            }
            (Symbol::List(items), &Value::Int(index @ 0..))
                if let Some(before) = items.get(..=index as usize)
                    && before.iter().all(|item| item.0 == Term::TRUE) =>
            {
                Ok(items[index as usize].1.clone())
            }
            (Symbol::Text(letters), _) => {
                let places = self.places(letters.len(), key, place)?;
                self.pick_letters(letters, &places)
            }
            _ if let Some(items) = subject.fixed_items() => {
                let places = self.places(items.len(), key, place)?;
                let item =
                    |place: Value| place.to::<usize>().map(|at| items[at].clone()).map_err(|_| LowerError::Fault);
                match places.list_items() {
                    Some(slice) => self.sequence(slice.map(item).try_collect()?, subject.is_tuple()),
                    None => item(places.clone()),
                }
            }
            (Symbol::List(items), &Value::Int(index)) => match usize::try_from(index) {
                Ok(index) => self.nth(items, index),
                Err(_) => self.nth(&items.iter().rev().cloned().collect_vec(), !index as usize),
            },
            _ => self.by_values(std::slice::from_ref(subject), |machine, values| machine.index(&values[0], key, place)),
        }
    }

    /// The place or places that `key` picks from a sequence. The machine finds them, so that negative indices and slices
    /// mean the same here.
    fn places(&mut self, length: usize, key: &Value, place: &Place) -> LowerResult<Value> {
        self.plainly(|machine| machine.index(&Value::range(0.into()..length.into())?, key, place))
    }

    /// A list, tuple or map with `value` at one index or key.
    pub fn replace(&mut self, subject: &Symbol, key: &Symbol, value: &Symbol) -> LowerResult<Option<Symbol>> {
        let keys = self.values_of(key)?;
        let change = |this: &mut Self, item: &mut Symbol, when: Term| {
            let cases = [(when, value.clone()), (!when, item.clone())];
            this.merge(cases.into_iter().filter(|case| case.0 != Term::FALSE).collect())
                .map(|merged| *item = merged)
        };
        if let Some(entries) = subject.as_map() {
            let mut entries = Entries::clone(&entries);
            self.spend(entries.len())?;
            for (when, key) in keys {
                match entries.get_mut(&key) {
                    Some(item) => change(self, item, when)?,
                    None if when == Term::TRUE => _ = entries.insert(key, value.clone()),
                    None => {
                        return Err(LowerError::because("the keys of this map depend on the position")
                            .with_advice("give the map every key from the start"));
                    }
                }
            }
            return self.map(entries).map(Some);
        }
        let Some(mut items) = subject.fixed_items().map(|items| items.to_vec()) else {
            return Ok(None);
        };
        self.spend(items.len())?;
        for (when, key) in keys {
            match key.to::<usize>().ok().and_then(|index| items.get_mut(index)) {
                Some(item) => change(self, item, when)?,
                None => self.fail_if(when),
            }
        }
        self.sequence(items, subject.is_tuple()).map(Some)
    }
}
