//! Calls. A function is inlined, unless it calls itself or the code has grown long, and then it gets a routine.

use super::operand::{Operand, Typed};
use super::{Generator, Step, Stop};
use crate::compiler::code::{Builder, Word};
use crate::compiler::obstacle::Obstacle;
use crate::compiler::typed::compiled::Helper;
use crate::compiler::typed::data::Type;
use crate::compiler::typed::knowledge::{ByAddress, Fixed, Form, Recipe, Signature, Task};
use crate::eval::Value;
use crate::eval::code::{Arguments, Body, Function, Next, Node, Op};
use crate::syntax::ast::Name;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

const TURNS_PER_CALL: i64 = 10;
const DEEPEST_INLINING: usize = 16;
/// In instructions.
const LONGEST_ROUTINE_INLINED_INTO: usize = 20_000;

/// A function that a call has been found to name, with what it has captured.
struct Callee {
    function: ByAddress<Function>,
    captured: Vec<Operand>,
}

impl Generator<'_> {
    pub(super) fn call_at(&mut self, callee: &Node, site: &Arguments) -> Step<Operand> {
        if let Op::Constant(Value::Builtin(builtin)) = callee.op {
            if builtin.is_for_effect {
                let obstacle = Obstacle::lasting("its rules do more than work out values");
                return Err(Stop::Refused(obstacle.at(&self.location.place)));
            }
            return self.builtin(builtin, site);
        }
        let callee = self.eval(callee)?;
        let arguments = self.eval_all(&site.values)?;
        self.call(&callee, arguments, &site.names)
    }

    /// `names` are those of the last arguments.
    pub(super) fn call(&mut self, callee: &Operand, arguments: Vec<Operand>, names: &[Name]) -> Step<Operand> {
        if self.is_itself(callee)? {
            let mut frame = self.own_frame();
            let function = self.board.rules.closure.function.clone();
            let arguments = self.in_frame(&mut frame, |this| this.arrange(&function, arguments, names))?;
            return self.own_position(arguments).map(Operand::from);
        }
        let Some(Callee { function, captured }) = self.find_function(callee)? else {
            let names = names.iter().map(|name| name.text.clone()).collect();
            return self.ask(Task::Call(names), &[vec![callee.clone()], arguments].concat());
        };
        let itself = Operand::Closure(function.clone(), captured.clone());
        let mut frame = self.new_frame(&function, &captured, &itself);
        let is_inlined = !self.open_calls.contains(&function)
            && self.open_calls.len() < DEEPEST_INLINING
            && self.code.len() < LONGEST_ROUTINE_INLINED_INTO;
        self.in_frame(&mut frame, |this| {
            let arguments = this.arrange(&function.0, arguments, names)?;
            if is_inlined {
                this.body_of(&function)
            } else {
                this.call_routine(&function, &[captured, arguments].concat()).map(Operand::from)
            }
        })
    }

    /// Whether it is the ruleset. On another board, a fixed value may be something else, and then the code fails.
    fn is_itself(&mut self, callee: &Operand) -> Step<bool> {
        match self.peek(callee) {
            Some(Value::Ruleset(rules)) if Arc::ptr_eq(&rules, &self.board.rules) => {
                self.ask_for(&Type::None, Task::IsItself, std::slice::from_ref(callee))?;
                Ok(true)
            }
            _ => Ok(matches!(callee, Operand::Itself)),
        }
    }

    fn find_function(&mut self, callee: &Operand) -> Step<Option<Callee>> {
        if let Operand::Closure(function, captured) = callee {
            let is_function = matches!(function.0.body, Body::Block(..));
            return Ok(is_function.then(|| Callee { function: function.clone(), captured: captured.clone() }));
        }
        let Some(Value::Function(closure)) = self.peek(callee) else {
            return Ok(None);
        };
        let function = ByAddress(closure.function.clone());
        let callee = std::slice::from_ref(callee);
        self.ask(Task::IsClosureOf(function.clone()), callee)?;
        let captured = (0..closure.captured.len()).map(|index| self.ask(Task::Captured(index), callee));
        Ok(Some(Callee { captured: captured.try_collect()?, function }))
    }

    /// A frame with all but the arguments in place.
    pub(super) fn new_frame(
        &mut self,
        function: &ByAddress<Function>,
        captured: &[Operand],
        itself: &Operand,
    ) -> Vec<Operand> {
        self.knowledge.functions.insert(function.clone());
        let mut frame = vec![self.constant(Value::None); function.0.slots];
        for (capture, value) in function.0.captures.iter().zip(captured) {
            frame[capture.inner] = value.clone();
        }
        if let Some(slot) = function.0.own_slot {
            frame[slot] = itself.clone();
        }
        frame
    }

    /// The same for the ruleset.
    pub(super) fn own_frame(&mut self) -> Vec<Operand> {
        let function = ByAddress(self.board.rules.closure.function.clone());
        let recipes = (0..function.0.captures.len()).map(Recipe::Capture);
        let captured = recipes.map(|recipe| Operand::Fixed(self.knowledge.fixed(recipe))).collect_vec();
        self.new_frame(&function, &captured, &Operand::Itself)
    }

    /// Puts the arguments in the present frame, with defaults for those left out, and gives them in order.
    fn arrange(&mut self, function: &Function, arguments: Vec<Operand>, names: &[Name]) -> Step<Vec<Operand>> {
        let count = function.parameters.len();
        let unnamed = arguments.len() - names.len();
        let mut is_given = vec![false; count];
        for (index, argument) in arguments.into_iter().enumerate() {
            let slot = match index.checked_sub(unnamed) {
                None => Some(index),
                Some(named) => function.parameters.iter().position(|own| *own == names[named].text),
            };
            let Some(slot) = slot.filter(|&slot| slot < count && !is_given[slot]) else {
                return self.fail();
            };
            is_given[slot] = true;
            self.frame[slot] = argument;
        }
        for slot in (0..count).filter(|&slot| !is_given[slot]) {
            match &function.defaults[slot] {
                Some(default) if self.open_defaults < DEEPEST_INLINING => {
                    self.open_defaults += 1;
                    let value = self.eval(default);
                    self.open_defaults -= 1;
                    self.frame[slot] = value?;
                }
                _ => return self.fail(),
            }
        }
        Ok(self.frame[..count].to_vec())
    }

    /// The result of a function whose frame is the present one.
    fn body_of(&mut self, function: &ByAddress<Function>) -> Step<Operand> {
        let Body::Block(steps, result) = &function.0.body else {
            unreachable!("only a block is called")
        };
        let outer = self.location.context;
        self.location.context = FxBuildHasher.hash_one((outer, self.location.node));
        self.open_calls.push(function.clone());
        let result = steps.iter().try_for_each(|step| self.run(step)).and_then(|()| match result {
            Some(result) => self.eval(result),
            None => Ok(self.constant(Value::None)),
        });
        self.open_calls.pop();
        self.location.context = outer;
        result
    }

    /// The inputs and then the result pass through one block of words.
    fn call_routine(&mut self, function: &ByAddress<Function>, inputs: &[Operand]) -> Step<Typed> {
        let known = self.knowledge.signatures.get(function).cloned();
        let mut words = Vec::new();
        let mut signature = known.clone().unwrap_or_default();
        if known.is_none() {
            signature.inputs = inputs.iter().map(|input| self.split(input, &mut words)).try_collect()?;
        } else {
            for (form, input) in signature.inputs.iter_mut().zip(inputs) {
                self.pass(form, input, &mut words)?;
            }
        }
        self.is_stale |= known.is_some_and(|known| known.inputs != signature.inputs);
        self.knowledge.signatures.insert(function.clone(), signature.clone());

        let width = self.width(&signature.result);
        let block = Word::from(self.reserve(words.len().max(width)));
        self.code.store_all(block, &words);
        let too_deep = self.failure();
        let routine = self.first_subroutine + self.subroutines.insert_full(function.clone()).0;
        self.code.call(routine, block, too_deep);
        if signature.result == Type::Never {
            return self.fail();
        }
        Ok(Typed::new(signature.result, self.code.load_all(block, width)))
    }

    /// Appends the words of an input, after widening its form to fit.
    fn pass(&mut self, form: &mut Form, input: &Operand, words: &mut Vec<Word>) -> Step<()> {
        match (&mut *form, input) {
            (Form::Fixed(known), Operand::Fixed(given)) if known == given => {}
            (Form::Itself, Operand::Itself) => {}
            (Form::Closure(known, forms), Operand::Closure(given, captured)) if known == given => {
                for (form, input) in forms.iter_mut().zip(captured) {
                    self.pass(form, input, words)?;
                }
            }
            (Form::Closure(..) | Form::Itself, _) => return self.unsupported("a function is used as a value"),
            (Form::Fixed(_) | Form::Typed(_), _) => {
                let input = self.typed(input)?;
                let ty = form.types().into_iter().fold(input.ty.clone(), |ty, known| known.widened(&ty));
                words.extend(self.convert(input, &ty)?.words);
                *form = Form::Typed(ty);
            }
        }
        Ok(())
    }

    pub(super) fn write_subroutine(&mut self, function: &ByAddress<Function>) -> Step<()> {
        let Signature { inputs, result: known } = self.knowledge.signatures[function].clone();
        self.write_routine(&function.0.name, |this| {
            this.help(Helper::Poll, &[TURNS_PER_CALL.into()]);
            let width = inputs.iter().flat_map(Form::types).map(|ty| this.width(ty)).sum();
            let mut words = this.code.load_all(Builder::ARGUMENT, width).into_iter();
            let inputs = inputs.iter().map(|form| this.assemble(form, &mut words)).collect_vec();
            let (captured, arguments) = inputs.split_at(function.0.captures.len());
            this.frame = this.new_frame(function, captured, &Operand::Closure(function.clone(), captured.to_vec()));
            this.frame[..arguments.len()].clone_from_slice(arguments);

            let result = this.body_of(function)?;
            let result = this.typed(&result)?;
            let ty = known.widened(&result.ty);
            if ty != known {
                this.is_stale = true;
                this.knowledge.signatures.entry(function.clone()).or_default().result = ty.clone();
            }
            let result = this.convert(result, &ty)?;
            this.code.store_all(Builder::ARGUMENT, &result.words);
            Ok(())
        })
    }

    pub(super) fn next(&mut self, Next { ruleset, kept, changed }: &Next) -> Step<Typed> {
        if !self.is_itself(&self.frame[*ruleset].clone())? {
            return self.unsupported("it moves by the `next` of another ruleset");
        }
        let mut arguments = vec![Operand::Itself; kept.len() + changed.len()];
        for (index, node) in changed {
            arguments[*index] = self.eval(node)?;
        }
        for &(index, slot) in kept {
            arguments[index] = self.frame[slot].clone();
        }
        self.own_position(arguments)
    }

    fn own_position(&mut self, arguments: Vec<Operand>) -> Step<Typed> {
        let mut record = vec![Word::from(0)];
        for (index, argument) in arguments.iter().enumerate() {
            let is_own = |fixed: Fixed| *self.knowledge.recipe(fixed) == Recipe::Argument(index);
            if matches!(*argument, Operand::Fixed(fixed) if is_own(fixed)) && self.knowledge.arguments[index].is_none()
            {
                continue;
            }
            let argument = self.typed(argument)?;
            if argument.ty.has(&|part| *part == Type::Game) {
                return self.unsupported("an argument holds one of its own positions");
            }
            let known = self.knowledge.arguments[index].clone();
            let ty = known.clone().unwrap_or_default().widened(&argument.ty);
            self.is_stale |= known.as_ref() != Some(&ty);
            self.knowledge.arguments[index] = Some(ty.clone());
            record.extend(self.convert(argument, &ty)?.words);
        }
        Ok(self.game_of_one_part(&record))
    }
}
