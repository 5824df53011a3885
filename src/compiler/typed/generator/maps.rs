//! Maps: a list of keys beside a list of values. A key is an integer, or else the number of its box.

use super::lists::List;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Word};
use crate::compiler::typed::data::{SequenceKind, Type};
use crate::compiler::typed::knowledge::Task;
use crate::eval::code::Items;

fn types_of(map: &Typed) -> (&Type, &Type) {
    match &map.ty {
        Type::Map(key, value) => (key, value),
        other => unreachable!("{other} is no map"),
    }
}

impl Generator<'_> {
    pub(super) fn values_of(map: &Typed) -> List {
        List {
            kind: SequenceKind::List,
            item: types_of(map).1.clone(),
            address: map.words[1],
            length: map.words[2],
        }
    }

    fn key_codes(map: &Typed) -> List {
        List {
            item: Type::Int,
            address: map.words[0],
            ..Self::values_of(map)
        }
    }

    fn map_of(&self, key: &Type, keys: Word, values: List) -> Step<Typed> {
        match Type::map(key.clone(), values.item) {
            Type::Boxed => self.unsupported("the keys of a map are positions"),
            ty => Ok(Typed::new(ty, [keys, values.address, values.length])),
        }
    }

    fn code_of_key(&mut self, key: Typed) -> Step<Word> {
        if key.ty == Type::Int {
            return Ok(key.word());
        }
        Ok(self.convert(key, &Type::Boxed)?.word())
    }

    pub(super) fn each_entry(
        &mut self,
        map: &Typed,
        visit: &mut dyn FnMut(&mut Self, Typed, Typed) -> Step<()>,
    ) -> Step<()> {
        self.sees_key_order = true;
        let values = Self::values_of(map);
        self.repeat(values.length, |this, index| {
            let value = this.item(&values, index)?;
            let code = this.item(&Self::key_codes(map), index)?;
            let key = match types_of(map).0 {
                Type::Int => code,
                ty => this.ask_for(ty, Task::Identity, &[Typed::boxed(code.word()).into()])?,
            };
            visit(this, key, value)
        })
    }

    /// The index of a key's code, or else the length. Keys are often consecutive, so it tries that guess first.
    fn index_of_code(&mut self, codes: &List, code: Word) -> Step<Word> {
        let first = self.code.load(codes.address);
        let guess = self.code.subtract(code, first);
        let index = self.code.variable(guess);
        self.skippable(|this, found| {
            let try_index = |this: &mut Self, tried: Word| {
                let own = this.item(codes, tried)?.word();
                let is_found = this.code.binary(Binary::Equal, own, code);
                this.code.jump_if(is_found, found);
                Ok(())
            };
            this.skippable(|this, outside| {
                this.code.require(Binary::Below, guess, codes.length, outside);
                try_index(this, guess)
            })?;
            this.repeat(codes.length, |this, tried| {
                this.code.set(index, tried);
                try_index(this, tried)
            })?;
            this.code.set(index, codes.length);
            Ok(())
        })?;
        Ok(index.into())
    }

    /// The map in a type whose keys could be this one, the key's code, and its index or else the length.
    fn find_key(&mut self, map: &Typed, key: &Operand) -> Step<(Typed, Word, Word)> {
        let key = self.present(key)?;
        let key_type = types_of(map).0.join(&key.ty);
        let wider = self.map_of(&key_type, map.words[0], Self::values_of(map))?.ty;
        let map = self.convert(map.clone(), &wider)?;
        let key = self.convert(key, &key_type)?;
        let code = self.code_of_key(key)?;
        let index = self.index_of_code(&Self::key_codes(&map), code)?;
        Ok((map, code, index))
    }

    pub(super) fn has_key(&mut self, map: &Typed, key: &Operand) -> Step<Word> {
        let (map, _, index) = self.find_key(map, key)?;
        Ok(self.code.binary(Binary::Less, index, Self::values_of(&map).length))
    }

    pub(super) fn value_at(&mut self, map: &Typed, key: &Operand) -> Step<Typed> {
        let (map, _, index) = self.find_key(map, key)?;
        let values = Self::values_of(&map);
        self.ensure(Binary::Less, index, values.length);
        self.item(&values, index)
    }

    /// A new key goes at the end.
    pub(super) fn with_entry(&mut self, map: &Typed, key: &Operand, value: Typed) -> Step<Typed> {
        let (map, code, index) = self.find_key(map, key)?;
        let key_type = types_of(&map).0;
        let values = Self::values_of(&map);
        let mut branches = Vec::new();
        for is_new in [false, true] {
            self.skippable(|this, other| {
                let is_old = this.code.binary(Binary::Less, index, values.length);
                this.code.branch(is_old, is_new, other);
                let changed = if is_new {
                    let keys = this.appended(Self::key_codes(&map), Typed::int(code))?;
                    let values = this.appended(values.clone(), value.clone())?;
                    this.map_of(key_type, keys.address, values)?
                } else {
                    let values = this.replace_item(values.clone(), index, value.clone(), false)?;
                    this.map_of(key_type, map.words[0], values)?
                };
                let label = this.code.jump_ahead();
                branches.push((label, changed));
                Ok(())
            })?;
        }
        self.merge(branches)
    }

    fn appended(&mut self, list: List, item: Typed) -> Step<List> {
        let last = self.list_of(list.kind, vec![item])?;
        self.concatenate(vec![list, last])
    }

    /// The code fails if a key comes twice.
    pub(super) fn map_literal(&mut self, entries: &Items) -> Step<Typed> {
        let mut keys = self.list_builder("keys");
        let mut values = self.list_builder("values");
        self.each_written(entries, &mut |this, entry| {
            let [key, value] = <[Typed; 2]>::try_from(this.unpack(&entry, 2)?).ok().expect("it has two items");
            let key = this.fit(&mut keys.item, key)?;
            let code = this.code_of_key(key)?;
            let so_far = List { item: Type::Int, ..Self::built(&keys) };
            let index = this.index_of_code(&so_far, code)?;
            this.ensure(Binary::Equal, index, so_far.length);
            this.push(&keys, &[code]);
            let value = this.fit(&mut values.item, value)?;
            this.push(&values, &value.words);
            Ok(())
        })?;
        let keys = Self::built(&keys);
        self.map_of(&keys.item, keys.address, Self::built(&values))
    }
}
