//! Runs code on symbols. What does not depend on the state is left to the ordinary machine.

use super::symbol::{Guarded, Symbol};
use super::{Effort, MOST_CALLS};
use crate::base::{Error, Place, deeper};
use crate::compiler::edge_uses::EdgeUses;
use crate::compiler::ground::{Term, Terms};
use crate::compiler::obstacle::{Obstacle, TOO_LONG};
use crate::eval::code::{Action, Arguments, Body, Clause, Function, Items, Next, Node, Op, Pattern, Step};
use crate::eval::value::{Closure, Nested, ScriptedRules};
use crate::eval::{Machine, Value};
use rustc_hash::FxHashSet;
use std::sync::Arc;

const STEPS_PER_PLAIN_OPERATION: usize = 4;
/// This bounds the memory of the terms, whatever effort is allowed.
const MOST_TERM_WORK: usize = 8_000_000;

/// Why an expression has no symbol.
pub enum LowerError {
    /// The plain reading fails wherever it gets here.
    Fault,
    Obstacle(Obstacle),
    /// The budget was stopped.
    Failed(Error),
}

pub type LowerResult<T> = Result<T, LowerError>;

/// Receives an item, with the condition for it to be there. That condition is on the path meanwhile.
pub type Visit<'v, 'e, 'm> = dyn FnMut(&mut Evaluator<'e, 'm>, Term, Symbol) -> LowerResult<()> + 'v;

impl LowerError {
    pub fn because(reason: impl Into<String>) -> Self {
        Self::Obstacle(Obstacle::lasting(reason))
    }

    pub fn too_large(reason: impl Into<String>) -> Self {
        Self::Obstacle(Obstacle::of_size(reason))
    }

    /// Says what to write instead.
    pub fn with_advice(mut self, advice: &'static str) -> Self {
        if let Self::Obstacle(obstacle) = &mut self {
            obstacle.advice = Some(advice);
        }
        self
    }

    pub fn at(self, place: &Place) -> Self {
        if let Self::Obstacle(obstacle) = self {
            Self::Obstacle(obstacle.at(place))
        } else {
            self
        }
    }
}

pub struct Evaluator<'e, 'm> {
    pub machine: &'e mut Machine<'m>,
    pub rules: &'e Arc<ScriptedRules>,
    pub terms: Terms,
    pub frame: Vec<Symbol>,
    /// What holds wherever the plain reading gets to the code in hand.
    path: Vec<Term>,
    /// What must also hold, for an `any` or `all` that has not yet stopped.
    pub undecided: Vec<Term>,
    /// Where the plain reading fails.
    faults: Vec<Term>,
    calls: usize,
    /// What earlier rounds have spent, and the steps of this one.
    effort: Effort,
    /// Whether the rules have been seen to build strings.
    pub joins_strings: bool,
    /// The sequences of the `for` clauses in which an item may come more than once, by their addresses.
    pub repeatable_sources: FxHashSet<*const Node>,
    pub edge_uses: EdgeUses,
    /// How many pieces the move line in hand may move at once, if the game is endless. Otherwise it is 0.
    pub joint_pieces: u32,
    /// Whether some loop has gone through its items `by_rank`.
    pub has_ranked: bool,
}

impl<'e, 'm> Evaluator<'e, 'm> {
    pub fn new(machine: &'e mut Machine<'m>, rules: &'e Arc<ScriptedRules>, effort: Effort) -> Self {
        Self {
            machine,
            rules,
            terms: Default::default(),
            frame: Default::default(),
            path: Default::default(),
            undecided: Default::default(),
            faults: Default::default(),
            calls: 0,
            effort,
            joins_strings: false,
            repeatable_sources: FxHashSet::default(),
            edge_uses: EdgeUses::of(&rules.closure.function),
            joint_pieces: 0,
            has_ranked: false,
        }
    }

    pub fn spent(&self) -> usize {
        self.effort.spent.saturating_add(self.terms.work())
    }

    pub fn spend(&mut self, steps: usize) -> LowerResult<()> {
        self.effort.spent = self.effort.spent.saturating_add(steps);
        self.machine.budget().check().map_err(LowerError::Failed)?;
        if self.spent() > self.effort.most || self.terms.work() > MOST_TERM_WORK {
            return Err(LowerError::too_large(TOO_LONG));
        }
        if self.terms.has_overflowed() {
            return Err(LowerError::too_large("a number that depends on the position may need more than 62 bits"));
        }
        Ok(())
    }

    /// The result of the ordinary machine. Its mistakes count only where play really gets to them.
    pub fn plainly<T>(&mut self, run: impl FnOnce(&mut Machine<'m>) -> crate::base::Result<T>) -> LowerResult<T> {
        self.effort.spent += STEPS_PER_PLAIN_OPERATION;
        run(self.machine).map_err(|_| {
            self.machine
                .budget()
                .check()
                .map_or_else(LowerError::Failed, |()| LowerError::Fault)
        })
    }

    /// Runs code that is reached only where `condition` holds. Gives `None` if it never is, or always fails.
    pub fn under<T>(
        &mut self,
        condition: Term,
        run: impl FnOnce(&mut Self) -> LowerResult<T>,
    ) -> LowerResult<Option<T>> {
        if condition == Term::FALSE {
            return Ok(None);
        }
        self.path.push(condition);
        let result = run(self);
        self.path.pop();
        match result {
            Err(LowerError::Fault) => {
                self.fail_if(condition);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Whether the code in hand is reached and `condition` holds.
    pub fn reached_with(&mut self, condition: Term) -> Term {
        if condition == Term::FALSE {
            return condition;
        }
        self.terms
            .all(self.path.iter().chain(&self.undecided).copied().chain([condition]))
    }

    /// Whether `condition` may hold where the code in hand is reached.
    pub fn is_possible(&mut self, condition: Term) -> bool {
        let reached = self.reached_with(condition);
        !self.terms.is_impossible(reached)
    }

    pub fn fail_if(&mut self, condition: Term) {
        let fault = self.reached_with(condition);
        if fault != Term::FALSE {
            self.faults.push(fault);
        }
    }

    /// Where the code since the last call fails.
    pub fn take_faults(&mut self) -> Term {
        let mut faults = std::mem::take(&mut self.faults);
        faults.retain(|&fault| !self.terms.is_impossible(fault));
        if faults.is_empty() { Term::FALSE } else { self.terms.any(faults) }
    }

    pub fn eval(&mut self, node: &Node) -> LowerResult<Symbol> {
        if let Op::Local(slot) = node.op {
            return Ok(self.frame[slot].clone());
        }
        self.spend(1)
            .and_then(|()| deeper(|| self.operate(node)))
            .map_err(|stop| stop.at(&node.place))
    }

    fn eval_all(&mut self, nodes: &[Node]) -> LowerResult<Vec<Symbol>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    pub fn condition(&mut self, node: &Node) -> LowerResult<Term> {
        let symbol = self.eval(node)?;
        self.truth_of(&symbol)
    }

    fn operate(&mut self, node: &Node) -> LowerResult<Symbol> {
        match &node.op {
            Op::Local(slot) => Ok(self.frame[*slot].clone()),
            Op::Constant(_) | Op::Global(_) | Op::Later(_) => {
                self.plainly(|machine| machine.eval(node)).map(Symbol::Known)
            }
            Op::Negate(operand) => self.eval(operand).and_then(|operand| self.negate(&operand)),
            Op::Not(operand) => Ok(Symbol::truth(!self.condition(operand)?)),
            Op::Arithmetic(first, rest) => rest.iter().try_fold(self.eval(first)?, |total, (operator, operand)| {
                let operand = self.eval(operand)?;
                self.arithmetic(*operator, &total, &operand)
            }),
            Op::Compare(first, rest) => {
                let mut left = self.eval(first)?;
                let links = self.conjunction(rest, |this, (comparison, operand)| {
                    let right = this.eval(operand)?;
                    this.compare(*comparison, &std::mem::replace(&mut left, right.clone()), &right)
                });
                links.map(Symbol::truth)
            }
            Op::All(operands) => self.conjunction(operands, Self::condition).map(Symbol::truth),
            Op::Any(operands) => Ok(Symbol::truth(!self.conjunction(operands, |this, one| Ok(!this.condition(one)?))?)),
            Op::If(branches, otherwise) => self.choose(branches, otherwise),
            Op::Close(function) if !matches!(function.body, Body::Rules(_)) => self.close(function),
            Op::Call(callee, site) => {
                self.note_repeatable_sources(node);
                let callee = self.eval(callee)?;
                let arguments = self.eval_all(&site.values)?;
                self.call(&callee, arguments, site, &node.place)
            }
            Op::Next(next) => self.next(next),
            Op::Index(subject, key) => {
                let subject = self.eval(subject)?;
                let index = self.eval(key)?;
                self.index(&subject, &index, &key.place)
            }
            Op::Tuple(items) => self.eval_all(items).and_then(|items| self.tuple(items)),
            Op::List(items) => self.comprehension(items).and_then(|items| self.list(items)),
            Op::Set(items) => self.comprehension(items).and_then(|items| self.set_of(items)),
            Op::Map(items) => self.comprehension(items).and_then(|pairs| self.map_of(&pairs)),
            _ => self.on_known_frame(node),
        }
    }

    /// Leaves an expression of any other kind, such as a graph that is written out, to the machine.
    fn on_known_frame(&mut self, node: &Node) -> LowerResult<Symbol> {
        let is_known = |slots: Vec<usize>| slots.iter().all(|&slot| self.frame[slot].known().is_some());
        if !node.free_slots().is_some_and(is_known) {
            return Err(LowerError::because(
                "a graph, a game or a ruleset that is written out depends on the position",
            ));
        }
        let frame = self
            .frame
            .iter()
            .map(|symbol| symbol.known().cloned().unwrap_or_default())
            .collect();
        self.plainly(|machine| Machine::new(machine.context, machine.caller, frame).eval(node))
            .map(Symbol::Known)
    }

    /// Whether `test` holds of every item. As with `and`, each is tested only where those before it passed.
    pub fn conjunction<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> LowerResult<Term>,
    ) -> LowerResult<Term> {
        let start = self.undecided.len();
        let mut result = Ok(());
        for item in items {
            match self.under(Term::TRUE, |this| test(this, item)) {
                Ok(truth) => self.undecided.push(truth.unwrap_or(Term::FALSE)),
                Err(stop) => result = Err(stop),
            }
            if result.is_err() || self.undecided.last() == Some(&Term::FALSE) {
                break;
            }
        }
        let truths = self.undecided.drain(start..);
        result.map(|()| {
            if truths.len() == 1 {
                truths.as_slice()[0]
            } else {
                self.terms.all(truths)
            }
        })
    }

    fn choose(&mut self, branches: &[(Node, Node)], otherwise: &Node) -> LowerResult<Symbol> {
        let [(condition, result), later @ ..] = branches else {
            return self.eval(otherwise);
        };
        let condition = self.condition(condition)?;
        let then = self.under(condition, |this| this.eval(result))?;
        let rest = self.under(!condition, |this| deeper(|| this.choose(later, otherwise)))?;
        self.merge(
            [(condition, then), (!condition, rest)]
                .into_iter()
                .filter_map(|(when, case)| Some((when, case?)))
                .collect(),
        )
    }

    fn close(&mut self, function: &Arc<Function>) -> LowerResult<Symbol> {
        let captures = || function.captures.iter().map(|capture| &self.frame[capture.outer]);
        let Some(values) = Symbol::all_known(captures()) else {
            return Ok(Symbol::Closure(function.clone(), captures().cloned().collect()));
        };
        let closure = Arc::new(Closure {
            function: function.clone(),
            captured: self.plainly(|_| Nested::of(values))?,
        });
        let is_generator = matches!(function.body, Body::Generator(..));
        Ok(Symbol::Known(if is_generator {
            Value::Generator(closure)
        } else {
            Value::Function(closure)
        }))
    }

    fn is_own(&self, callee: &Symbol) -> bool {
        matches!(callee, Symbol::Known(Value::Ruleset(rules)) if Arc::ptr_eq(rules, self.rules))
    }

    fn next(&mut self, Next { ruleset, kept, changed }: &Next) -> LowerResult<Symbol> {
        if !self.is_own(&self.frame[*ruleset]) {
            return Err(LowerError::because("this is a position of another ruleset"));
        }
        let mut arguments = vec![Symbol::Known(Value::None); kept.len() + changed.len()];
        for (index, node) in changed {
            arguments[*index] = self.eval(node)?;
        }
        for &(index, slot) in kept.iter() {
            arguments[index] = self.frame[slot].clone();
        }
        Ok(Symbol::Position(arguments.into()))
    }

    pub fn call(
        &mut self,
        callee: &Symbol,
        arguments: Vec<Symbol>,
        site: &Arguments,
        place: &Place,
    ) -> LowerResult<Symbol> {
        if let (Some(function), false) = (callee.known(), self.is_own(callee))
            && let Some(values) = Symbol::all_known(&arguments)
        {
            return self
                .plainly(|machine| machine.call_with(function, values, site, place))
                .map(Symbol::Known);
        }
        let known = |closure: &Closure| closure.captured.iter().cloned().map(Symbol::Known).collect::<Vec<_>>();
        match callee {
            Symbol::Known(Value::Builtin(builtin)) => self.builtin(builtin, &arguments, site, place),
            Symbol::Known(Value::Function(closure)) => {
                self.inline(callee, &closure.function, &known(closure), arguments, site)
            }
            Symbol::Closure(function, captures) => self.inline(callee, function, captures, arguments, site),
            Symbol::Known(Value::Ruleset(rules)) if self.is_own(callee) => {
                self.inline(callee, &rules.closure.function, &known(&rules.closure), arguments, site)
            }
            Symbol::Known(Value::Ruleset(_)) => Err(LowerError::because("this is a position of another ruleset")),
            Symbol::Cases(cases) => {
                self.by_cases(cases, |this, callee| this.call(callee, arguments.clone(), site, place))
            }
            _ => Err(LowerError::Fault),
        }
    }

    /// The frame of `function`, with its first slots from `arguments`.
    pub fn frame_for(
        itself: &Symbol,
        function: &Function,
        captures: &[Symbol],
        mut arguments: Vec<Symbol>,
    ) -> Vec<Symbol> {
        arguments.resize(function.slots, Symbol::Known(Value::None));
        for (capture, symbol) in function.captures.iter().zip(captures) {
            arguments[capture.inner] = symbol.clone();
        }
        if let Some(slot) = function.own_slot {
            arguments[slot] = itself.clone();
        }
        arguments
    }

    fn in_frame<T>(&mut self, frame: Vec<Symbol>, run: impl FnOnce(&mut Self) -> LowerResult<T>) -> LowerResult<T> {
        if self.calls == MOST_CALLS {
            return Err(LowerError::because("this function calls itself, as often as the position says")
                .with_advice("use `fold` or `reachable`, or list the results before the ruleset"));
        }
        self.spend(frame.len() / 4)?;
        let outer = std::mem::replace(&mut self.frame, frame);
        self.calls += 1;
        let result = run(self);
        self.calls -= 1;
        self.frame = outer;
        result
    }

    fn inline(
        &mut self,
        itself: &Symbol,
        function: &Function,
        captures: &[Symbol],
        mut arguments: Vec<Symbol>,
        site: &Arguments,
    ) -> LowerResult<Symbol> {
        let named = arguments.split_off(arguments.len() - site.names.len());
        let later = function.parameters.get(arguments.len()..).ok_or(LowerError::Fault)?;
        if !site.names.iter().all(|name| later.contains(&name.text)) {
            return Err(LowerError::Fault);
        }
        let first_later = arguments.len();
        self.in_frame(Self::frame_for(itself, function, captures, arguments), |this| {
            for (parameter, slot) in later.iter().zip(first_later..) {
                this.frame[slot] = match site.names.iter().position(|name| name.text == *parameter) {
                    Some(given) => named[given].clone(),
                    None => this.eval(function.defaults[slot].as_ref().ok_or(LowerError::Fault)?)?,
                };
            }
            match &function.body {
                Body::Block(steps, result) => {
                    for step in steps.iter() {
                        this.run(step)?;
                    }
                    result
                        .as_ref()
                        .map_or(Ok(Symbol::Known(Value::None)), |result| this.eval(result))
                }
                Body::Rules(_) => Ok(Symbol::Position(this.frame[..function.parameters.len()].into())),
                Body::Generator(..) => Err(LowerError::Fault),
            }
        })
    }

    pub fn run(&mut self, step: &Step) -> LowerResult<()> {
        match &step.action {
            Action::Let(pattern, value) => self.eval(value).and_then(|symbol| self.bind(pattern, symbol)),
            Action::Assert(claim, clauses, _) => self.each_binding(clauses, Term::TRUE, &mut |this, _| {
                this.condition(claim).map(|holds| this.fail_if(!holds))
            }),
            _ => Err(LowerError::because("only `let`, `fn` and `assert` statements are analysed").at(&step.place)),
        }
    }

    fn bind(&mut self, pattern: &Pattern, symbol: Symbol) -> LowerResult<()> {
        match pattern {
            Pattern::Local(slot, _) => self.frame[*slot] = symbol,
            Pattern::Tuple(parts, place) => {
                let items = self.unpack(&symbol, parts.len()).map_err(|stop| stop.at(place))?;
                for (part, item) in parts.iter().zip(items) {
                    self.bind(part, item)?;
                }
            }
        }
        Ok(())
    }

    fn comprehension(&mut self, Items { items, clauses }: &Items) -> LowerResult<Vec<Guarded<Symbol>>> {
        let mut found = Vec::new();
        self.each_binding(clauses, Term::TRUE, &mut |this, guard| {
            items
                .iter()
                .try_for_each(|item| this.eval(item).map(|symbol| found.push((guard, symbol))))
        })?;
        Ok(found)
    }

    /// Binds the names of `clauses` in every way that may pass, and gives `visit` the condition for each to do so.
    pub fn each_binding(
        &mut self,
        clauses: &[Clause],
        guard: Term,
        visit: &mut dyn FnMut(&mut Self, Term) -> LowerResult<()>,
    ) -> LowerResult<()> {
        let mut proceed = |this: &mut Self, more: Term| match this.terms.and(guard, more) {
            Term::FALSE => Ok(()),
            guard => deeper(|| this.each_binding(&clauses[1..], guard, visit)),
        };
        match clauses.first() {
            None => visit(self, guard),
            Some(Clause::If(condition)) => {
                let holds = self.condition(condition)?;
                self.under(holds, |this| proceed(this, holds)).map(drop)
            }
            Some(Clause::For(pattern, source)) => {
                let sequence = self.eval_source(source)?;
                let sequence = self.by_rank(&sequence)?.unwrap_or(sequence);
                let listed = self.each(&sequence, &mut |this, is_there, item| {
                    this.bind(pattern, item)?;
                    proceed(this, is_there)
                });
                listed.map_err(|stop| stop.at(&source.place))
            }
        }
    }

    /// Shows `visit` the items of a generator that depends on the state.
    pub fn generate(&mut self, generator: &Symbol, visit: &mut Visit<'_, 'e, 'm>) -> LowerResult<()> {
        let Symbol::Closure(function, captures) = generator else {
            return Err(LowerError::Fault);
        };
        let Body::Generator(item, clauses) = &function.body else {
            return Err(LowerError::Fault);
        };
        let mut consumer = self.frame.clone();
        self.in_frame(Self::frame_for(generator, function, captures, Vec::new()), |this| {
            this.each_binding(clauses, Term::TRUE, &mut |this, guard| {
                let symbol = this.eval(item)?;
                std::mem::swap(&mut this.frame, &mut consumer);
                let result = visit(this, guard, symbol);
                std::mem::swap(&mut this.frame, &mut consumer);
                result
            })
        })
    }
}
