//! `replace` gives a new list, but where nothing else can hold the old one, the code changes that instead of a copy.
//!
//! That is so for the list that another `replace` has just given, and for the list of a `fold` whose step ends by replacing
//! one of its items. The second is how rules sow seeds or flip a row of stones.

use super::lists::List;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Word};
use crate::compiler::typed::data::Type;
use crate::compiler::typed::knowledge::{ByAddress, NodeId};
use crate::eval::code::{Body, Node, Op};
use crate::solve::kernel::marks::mark;

/// A list that nothing reads after this call of `replace`.
#[derive(Clone, Copy, PartialEq)]
pub struct OwnedList {
    address: Word,
    replacement: Option<NodeId>,
}

fn is_replacement(node: &Node) -> bool {
    node.builtin().is_some_and(|builtin| builtin.name() == "replace")
}

/// The calls of `replace` that can give the value of `result`, if it is otherwise the function's first argument.
fn final_replacements(result: &Node) -> Option<Vec<NodeId>> {
    match &result.op {
        Op::Local(0) => Some(Vec::new()),
        Op::If(branches, otherwise) => {
            let mut all = crate::base::deeper(|| final_replacements(otherwise))?;
            for (_, then) in branches {
                all.extend(crate::base::deeper(|| final_replacements(then))?);
            }
            Some(all)
        }
        _ => is_replacement(result).then(|| vec![NodeId::of(result)]),
    }
}

impl Generator<'_> {
    /// A copy of the `start` of a fold, and the call of `replace` in its `step` that may change that copy, if there is one.
    pub(super) fn copy_to_change(&mut self, start: &Operand, step: &Operand) -> Step<Option<(Operand, NodeId)>> {
        let Operand::Closure(ByAddress(function), _) = step else { return Ok(None) };
        // The default of a third parameter could call the step, and then read the list.
        let (Body::Block(_, Some(result)), 2) = (&function.body, function.parameters.len()) else {
            return Ok(None);
        };
        // Of two calls, one might be left to the interpreter, whose answers are kept and so must never change.
        let Some(&[replacement]) = final_replacements(result).as_deref() else {
            return Ok(None);
        };
        let start = self.typed(start)?;
        if !matches!(start.ty, Type::Sequence(..)) {
            return Ok(None);
        }
        let list = self.as_list(start)?;
        Ok(Some((self.concatenate(vec![list])?.into_typed().into(), replacement)))
    }

    /// Calls the `step` of a fold whose start came from `copy_to_change`.
    pub(super) fn step_in_place(
        &mut self,
        step: &Operand,
        replacement: NodeId,
        so_far: Operand,
        item: Operand,
    ) -> Step<Operand> {
        let owned = match &so_far {
            Operand::Typed(list) => Some(OwnedList { address: list.word(), replacement: Some(replacement) }),
            _ => None,
        };
        let outer = std::mem::replace(&mut self.folded_list, owned);
        let next = self.call(step, vec![so_far, item], &[]);
        self.folded_list = outer;
        next
    }

    /// Whether the `replace` that is being written may change `list`, which is the value that `node` has just given.
    pub(super) fn is_owned(&self, node: &Node, list: &Typed) -> bool {
        if !matches!(list.ty, Type::Sequence(..)) {
            return false;
        }
        let is_new = is_replacement(node) && self.last_replaced == Some(list.word());
        is_new || self.folded_list == Some(OwnedList { address: list.word(), replacement: self.location.node })
    }

    pub(super) fn replace_item(&mut self, list: List, index: Word, value: Typed, is_owned: bool) -> Step<List> {
        self.ensure(Binary::Below, index, list.length);
        let item = list.item.join(&value.ty);
        let value = self.convert(value, &item)?;
        let mut list = self.with_items_of(list, &item)?;
        // An item that holds an address might hold that of this very list.
        if is_owned && self.layout(&item).is_flat() {
            mark("replaced in place");
        } else {
            list = self.concatenate(vec![list])?;
        }
        let address = self.item_address(&list, index);
        self.code.store_all(address, &value.words);
        self.last_replaced = Some(list.address);
        Ok(list)
    }
}
