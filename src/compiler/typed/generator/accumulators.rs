//! Variables whose type is the join of all that is put in them.

use super::loops::Visit;
use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::Register;
use crate::compiler::typed::data::Type;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The type of several values, such as the items of a list. If it widens after code has used it, the next pass starts
/// from the wider one.
pub struct CommonType {
    pub ty: Type,
    key: u64,
    is_used: bool,
}

pub struct Accumulator {
    common: CommonType,
    registers: Vec<Register>,
}

impl Accumulator {
    /// Whether no value of another type has been put in it so far.
    pub fn holds_only(&self, ty: &Type) -> bool {
        self.common.ty.join(ty) == *ty
    }
}

impl<'a> Generator<'a> {
    /// `role` tells apart those of one expression.
    pub(super) fn common_type(&mut self, role: &'static str) -> CommonType {
        let key = FxBuildHasher.hash_one((self.location.context, self.location.node, role));
        let ty = self.knowledge.accumulators.get(&key).cloned().unwrap_or_default();
        CommonType { ty, key, is_used: false }
    }

    pub(super) fn fit(&mut self, common: &mut CommonType, value: Typed) -> Step<Typed> {
        let ty = common.ty.widened(&value.ty);
        if ty != common.ty && common.is_used {
            self.is_stale = true;
            self.knowledge.accumulators.insert(common.key, ty.clone());
        }
        common.ty = ty;
        common.is_used = true;
        self.convert(value, &common.ty)
    }

    pub(super) fn accumulator(&mut self, role: &'static str) -> Accumulator {
        Accumulator { common: self.common_type(role), registers: Vec::new() }
    }

    fn registers_of(&mut self, accumulator: &mut Accumulator) -> Vec<Register> {
        let width = self.width(&accumulator.common.ty);
        accumulator.registers.resize_with(width, || self.code.register());
        accumulator.registers.clone()
    }

    pub(super) fn assign(&mut self, accumulator: &mut Accumulator, value: &Operand) -> Step<()> {
        let value = self.typed(value)?;
        let value = self.fit(&mut accumulator.common, value)?;
        for (register, word) in self.registers_of(accumulator).into_iter().zip(value.words) {
            self.code.set(register, word);
        }
        Ok(())
    }

    /// A copy of its value, which a later assignment leaves alone.
    pub(super) fn read(&mut self, accumulator: &mut Accumulator) -> Step<Operand> {
        accumulator.common.is_used = true;
        if accumulator.common.ty == Type::Never {
            return self.fail();
        }
        let words = self
            .registers_of(accumulator)
            .into_iter()
            .map(|register| self.code.variable(register).into());
        Ok(Typed::new(accumulator.common.ty.clone(), words.collect_vec()).into())
    }

    /// Starts from `start`, and replaces it by the result of `step` for each item that `items` goes through.
    pub(super) fn fold(
        &mut self,
        role: &'static str,
        start: &Operand,
        items: impl FnOnce(&mut Self, &mut Visit<'_, 'a>) -> Step<()>,
        mut step: impl FnMut(&mut Self, Operand, Operand) -> Step<Operand>,
    ) -> Step<Operand> {
        let mut total = self.accumulator(role);
        self.assign(&mut total, start)?;
        items(self, &mut |this, item| {
            let so_far = this.read(&mut total)?;
            let next = step(this, so_far, item)?;
            this.assign(&mut total, &next)
        })?;
        self.read(&mut total)
    }
}
