//! Code that asks the interpreter, and looks for the answer in a cache first.

use super::operand::{Operand, Typed};
use super::{Generator, Step};
use crate::compiler::code::{Binary, Word};
use crate::compiler::edge_order::{BLIND_BUILTINS, EdgeDetail};
use crate::compiler::typed::compiled::{Helper, Site};
use crate::compiler::typed::data::Type;
use crate::compiler::typed::knowledge::{ByAddress, ByFile, Expression, Fixed, Form, NodeId, Query, Recipe, Task};
use crate::eval::Value;
use crate::eval::code::{Node, Op};
use crate::eval::value::{ScriptedRules, contents};
use crate::syntax::ast::Comparison;
use itertools::Itertools;
use std::sync::Arc;

/// The built-ins that take about as long as reading their arguments.
const BRIEF_BUILTINS: [&str; 5] = ["vertices", "edges", "set", "len", "slice"];
/// An odd number near 2^64 over the golden ratio, as in Fibonacci hashing.
const MIXER: i64 = 0x9e37_79b9_7f4a_7c15_u64.cast_signed();

/// With this factor between the words of a key, two pairs of small numbers seldom have one hash.
const STRIDE: i64 = 131;
const TURNS_PER_LOOK_UP: i64 = 2;

/// Whether it is safe to work out a fixed expression before play reaches it. Another might take for ever.
fn is_brief(node: &Node) -> bool {
    let Some((parts, clauses)) = node.parts() else {
        return false;
    };
    let is_own_part_brief = match node.op {
        Op::Call(..) => node.builtin().is_some_and(|builtin| BRIEF_BUILTINS.contains(&builtin.name())),
        Op::Close(_) | Op::Reduce { .. } => false,
        _ => true,
    };
    is_own_part_brief && clauses.is_empty() && parts.into_iter().all(|part| crate::base::deeper(|| is_brief(part)))
}

fn mentions_ruleset(form: &Form) -> bool {
    match form {
        Form::Itself => true,
        Form::Closure(_, captured) => captured.iter().any(mentions_ruleset),
        Form::Typed(ty) => ty.has(&|part| *part == Type::Game),
        Form::Fixed(_) => false,
    }
}

impl Generator<'_> {
    /// Whether the interpreter takes the whole of `node`.
    pub(super) fn is_interpreted(&self, node: &Node) -> bool {
        let id = NodeId::of(node);
        let is_fixed = |slots: Vec<usize>| slots.iter().all(|&slot| self.frame[slot].is_fixed());
        self.knowledge.interpreted.contains(&id)
            || !self.knowledge.never_interpreted.contains(&id) && node.free_slots().is_some_and(is_fixed)
    }

    /// Leaves the whole of `node` to the interpreter.
    pub(super) fn interpret(&mut self, node: &Node) -> Step<Operand> {
        let Some(free_slots) = node.free_slots() else {
            return self.unsupported("an occupation game is written out in the rules");
        };
        let inputs = free_slots.iter().map(|&slot| self.frame[slot].clone()).collect_vec();
        let frame_size = self.frame.len();
        let copy = || Arc::new(Expression { node: node.clone(), free_slots, frame_size });
        let expression = self.knowledge.expressions.entry(NodeId::of(node)).or_insert_with(copy).clone();
        let answer = self.ask(Task::Expression(ByAddress(expression)), &inputs)?;

        // The interpreter's positions count as another game's, so those of this ruleset had better be made by code.
        if self.peek(&answer).is_some_and(|value| self.is_own_position(&value)) {
            self.is_stale |= self.knowledge.never_interpreted.insert(NodeId::of(node));
        }
        Ok(answer)
    }

    fn is_own_position(&self, value: &Value) -> bool {
        let Value::Position(position) = value else { return false };
        match ScriptedRules::of(position) {
            Some((rules, _)) => Arc::ptr_eq(&rules, &self.board.rules),
            None => contents(value).iter().any(|part| self.is_own_position(part)),
        }
    }

    /// A query on these operands, and the words of its key.
    fn query(&mut self, task: Task, operands: &[Operand]) -> Step<(Query, Vec<Word>)> {
        let mut key = Vec::new();
        let inputs: Vec<Form> = operands.iter().map(|operand| self.split(operand, &mut key)).try_collect()?;
        if inputs.iter().any(mentions_ruleset) {
            return self.unsupported("one of its positions is used other than as the result of a move");
        }
        let holds_maps = |ty: &Type| ty.has(&|part| matches!(part, Type::Map(..)));
        self.sees_key_order |= inputs.iter().flat_map(Form::types).any(holds_maps);
        let holds_graphs = |ty: &Type| ty.has(&|part| *part == Type::Graph);
        if inputs.iter().flat_map(Form::types).any(holds_graphs) && !self.is_blind_to_edge_order(&task, operands) {
            self.see_edges(EdgeDetail::Order);
        }
        Ok((Query { task, inputs, place: ByFile(self.location.place.clone()) }, key))
    }

    fn is_blind_to_edge_order(&self, task: &Task, operands: &[Operand]) -> bool {
        match (task, operands) {
            (Task::Call(_), [callee, ..]) => {
                matches!(self.as_constant(callee), Some(Value::Builtin(builtin)) if BLIND_BUILTINS.contains(&builtin.name()))
            }
            // This asks whether the graph has a vertex.
            (Task::Compare(Comparison::In | Comparison::NotIn), [_, Operand::Typed(graph)]) => graph.ty == Type::Graph,
            _ => false,
        }
    }

    /// The interpreter's answer. It is fixed if the operands are.
    pub(super) fn ask(&mut self, task: Task, operands: &[Operand]) -> Step<Operand> {
        let (query, key) = self.query(task, operands)?;
        if operands.iter().all(Operand::is_fixed) {
            return self.fixed_answer(query, operands);
        }
        let ty = self.knowledge.answer_type(&query);
        self.look_up(query, &key, ty, false).map(Operand::Typed)
    }

    /// The same, where the code fails unless the answer has this type.
    pub(super) fn ask_for(&mut self, ty: &Type, task: Task, operands: &[Operand]) -> Step<Typed> {
        let (query, key) = self.query(task, operands)?;
        self.look_up(query, &key, ty.clone(), true)
    }

    fn fixed_answer(&mut self, query: Query, operands: &[Operand]) -> Step<Operand> {
        let may_run_early = match &query.task {
            Task::Expression(expression) => is_brief(&expression.0.node),
            Task::Items => self
                .peek(&operands[0])
                .is_some_and(|sequence| sequence.known_length().is_some()),
            Task::Call(_) | Task::ItemsOfCall(_) => false,
            _ => true,
        };
        let fixed = self.knowledge.fixed(Recipe::Answer(query));
        if may_run_early && operands.iter().all(|operand| self.peek(operand).is_some()) {
            // A mistake here counts only if play gets here.
            let value = self.board.value(fixed, self.knowledge);
            self.budget.check()?;
            if let Ok(value) = value
                && operands.iter().all(|operand| self.as_constant(operand).is_some())
            {
                return Ok(self.constant(value));
            }
        }

        // The plain reading would meet a mistake here even if it never used the value.
        let is_done = self.reserve(1);
        self.skippable(|this, after| {
            let flag = this.code.load(is_done);
            this.code.jump_if(flag, after);
            let succeeded = this.help(Helper::Evaluate(fixed), &[]);
            this.fail_unless(succeeded);
            this.code.store(is_done, 1);
            Ok(())
        })?;
        Ok(Operand::Fixed(fixed))
    }

    /// The words of a fixed value.
    pub(super) fn load_fixed(&mut self, fixed: Fixed, wanted: Option<&Type>) -> Step<Typed> {
        let operand = Operand::Fixed(fixed);
        let (query, _) = self.query(Task::Identity, std::slice::from_ref(&operand))?;
        let ty = match (wanted, self.peek(&operand)) {
            (Some(ty), value) => {
                value.inspect(|value| self.knowledge.universes.admit(ty, value));
                ty.clone()
            }
            (None, Some(value)) => self.knowledge.admit_answer(&query, &value),
            (None, None) => self.knowledge.answer_type(&query),
        };
        let constant = self
            .as_constant(&operand)
            .and_then(|value| self.layout(&ty).constant_words(&value, self.budget));
        let typed = match constant {
            Some(words) => Typed::new(ty, words.into_iter().map(Word::from).collect_vec()),
            None => self.look_up(query, &[], ty, wanted.is_some())?,
        };
        Ok(Typed { origin: Some(fixed), ..typed })
    }

    fn site(&mut self, query: Query, ty: &Type, is_needed: bool) -> usize {
        let answer = self.layout(ty);
        let needed = is_needed.then(|| ty.clone());
        let is_same = |site: &Site| site.query == query && site.needed == needed && site.answer == answer;
        if let Some(index) = self.sites.iter().position(is_same) {
            return index;
        }
        let key = self.layout(&Type::Tuple(query.inputs.iter().flat_map(Form::types).cloned().collect()));
        let key_address = self.reserve(key.width());
        let cache_address = self.reserve(2);
        self.sites.push(Site { query, key, key_address, answer, needed, cache_address });
        self.sites.len() - 1
    }

    fn look_up(&mut self, query: Query, key: &[Word], ty: Type, is_needed: bool) -> Step<Typed> {
        let index = self.site(query, &ty, is_needed);
        let Site { key_address, cache_address, .. } = self.sites[index];
        let is_cached = self.sites[index].key.is_flat();
        let answer = self.code.register();
        let [miss, hit] = [(); 2].map(|()| self.code.label());

        self.code.update(self.draft.turns, Binary::Add, TURNS_PER_LOOK_UP);
        let entry = if is_cached { self.cache_entry(cache_address, key) } else { 0.into() };
        if is_cached {
            let words = self.code.load_all(entry, 1 + key.len());
            for (&cached, &wanted) in words[1..].iter().zip(key) {
                self.code.require(Binary::Equal, cached, wanted, miss);
            }
            self.code.set(answer, words[0]);
            self.code.jump_if(answer, hit);
        }

        self.code.place(miss);
        self.code.cold();
        self.code.store_all(key_address.into(), key);
        let found = self.help(Helper::Ask(index), &[entry]);
        self.code.cold();
        self.fail_unless(found);
        self.code.cold();
        self.code.set(answer, found);

        self.code.place(hit);
        if ty == Type::Never {
            return self.fail();
        }
        let words = self.code.load_all(answer.into(), self.width(&ty));
        Ok(Typed::new(ty, words))
    }

    /// Until a site has a table, this is the address 0. That holds the status, which reads as an empty entry.
    fn cache_entry(&mut self, cache_address: i64, key: &[Word]) -> Word {
        if key.is_empty() {
            return cache_address.into();
        }
        let mut hash = Word::from(0);
        for &word in key {
            let shifted = self.code.multiply(hash, STRIDE);
            let spread = self.spread(word);
            hash = self.code.add(shifted, spread);
        }
        let table = self.code.load(cache_address);
        let mask = self.code.load(cache_address + 1);
        let index = self.code.binary(Binary::And, hash, mask);
        let offset = self.code.multiply(index, 1 + key.len() as i64);
        self.code.add(table, offset)
    }

    /// A hash that leaves small numbers as they are, so that vertices never collide.
    fn spread(&mut self, word: Word) -> Word {
        let high = self.code.binary(Binary::ShiftRight, word, 14);
        let mixed = self.code.multiply(high, MIXER);
        let mixed = self.code.binary(Binary::ShiftRight, mixed, 44);
        self.code.binary(Binary::Xor, word, mixed)
    }
}
