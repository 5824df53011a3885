//! The routines that the search runs, each made of some of the ruleset's lines. They follow `eval/ruleset/`.

use super::loops::Consumer;
use super::operand::{Operand, Typed};
use super::{Generator, Step, Stop};
use crate::base::{deeper, limits};
use crate::cgt::Player;
use crate::compiler::code::{Binary, Word};
use crate::compiler::ending::Ending;
use crate::compiler::obstacle::Obstacle;
use crate::compiler::typed::compiled::{Entry, Helper, MOVE_NUMBERS, header};
use crate::compiler::typed::data::Type;
use crate::compiler::typed::knowledge::{Recipe, Task};
use crate::eval::Value;
use crate::eval::code::{Clause, Function, Node, Op, Rule};
use crate::games::Convention;

/// A first guess at `Knowledge::arguments`. Without it, the first pass would take all of a position to be the board.
pub fn arguments_sure_to_change(ruleset: &Function) -> Vec<Option<Type>> {
    let mut types = vec![None; ruleset.parameters.len()];
    for line in ruleset.lines() {
        if let Rule::Option { result, .. } = line {
            note_changes(result, ruleset, &mut types);
        }
    }
    types
}

fn note_changes(node: &Node, ruleset: &Function, types: &mut [Option<Type>]) {
    let given: Vec<(usize, &Node)> = match &node.op {
        Op::Next(next) => next.changed.iter().map(|(index, value)| (*index, value)).collect(),
        Op::Call(callee, site) if matches!(callee.op, Op::Local(slot) if Some(slot) == ruleset.own_slot) => site
            .values
            .iter()
            .take(types.len().min(site.values.len() - site.names.len()))
            .enumerate()
            .collect(),
        _ => Vec::new(),
    };
    for (index, value) in given {
        if !matches!(value.op, Op::Local(slot) if slot == index) {
            types[index] = Some(Type::Never);
        }
    }
    for part in node.parts().unwrap_or_default().0 {
        deeper(|| note_changes(part, ruleset, types));
    }
}

impl Generator<'_> {
    /// Gives the routine of each entry.
    pub(super) fn write_routines(&mut self) -> Step<Vec<(Entry, usize)>> {
        let rules = self.board.rules.clone();
        let lines = rules.closure.function.lines();
        let has = |test: fn(&Rule) -> bool| lines.iter().any(test);
        self.traits.has_ends = has(|line| matches!(line, Rule::Ends { .. }));
        let players = &Player::BOTH[..if rules.kind.has_same_moves { 1 } else { 2 }];
        let mut entries: Vec<Entry> = players.iter().map(|&player| Entry::Moves(player)).collect();
        if self.traits.has_ends {
            entries.push(Entry::Ending);
        }
        if has(|line| matches!(line, Rule::Score(_))) {
            entries.push(Entry::Score);
        }
        // The number of moves is a guide only where a player without one loses.
        if matches!(rules.kind.convention, Convention::Normal | Convention::ExtraMoves) {
            entries.extend(players.iter().map(|&player| Entry::Count(player)));
        }

        self.first_subroutine = entries.len();
        for &entry in &entries {
            self.write_routine(&entry.name(rules.kind.has_same_moves), |this| this.write_entry(entry, lines))?;
        }
        while let Some(function) = self.subroutines.get_index(self.routines.len() - entries.len()).cloned() {
            self.write_subroutine(&function)?;
        }
        self.check_endless(lines)?;
        Ok(entries.into_iter().zip(0..).collect())
    }

    /// Who wins endless play must not depend on the position, and the search takes it from the root.
    fn check_endless(&mut self, lines: &[Rule]) -> Step<()> {
        for line in lines {
            if let Rule::Endless(winner) = line {
                let is_board = |slot: usize| self.knowledge.arguments.get(slot).is_some_and(Option::is_none);
                if !winner.free_slots().is_some_and(|slots| slots.into_iter().all(is_board)) {
                    let obstacle = Obstacle::lasting("the winner of endless play may depend on the position");
                    return Err(Stop::Refused(obstacle.at(&winner.place)));
                }
            }
        }
        Ok(())
    }

    fn enter_position(&mut self) {
        self.frame = self.own_frame();
        let mut address = header::STATE;
        for (slot, ty) in self.knowledge.arguments.clone().into_iter().enumerate() {
            self.frame[slot] = match ty {
                None => Operand::Fixed(self.knowledge.fixed(Recipe::Argument(slot))),
                Some(ty) => {
                    let words = self.code.load_all(address.into(), self.width(&ty));
                    address += words.len() as i64;
                    Typed::new(ty, words).into()
                }
            };
        }
    }

    fn write_entry(&mut self, entry: Entry, lines: &[Rule]) -> Step<()> {
        self.enter_position();
        let is_used = |line: &Rule| match (entry, line) {
            (Entry::Ending, Rule::Ends { .. }) | (Entry::Score, Rule::Score(_)) => true,
            (Entry::Moves(mover) | Entry::Count(mover), Rule::Option { player, .. }) => {
                player.is_none_or(|own| own == mover)
            }
            (Entry::Moves(_), Rule::Definition(_)) => true,
            _ => false,
        };
        let end = lines.iter().rposition(is_used).map_or(0, |last| last + 1);
        let count = self.code.variable(0);
        for (number, line) in lines[..end].iter().enumerate() {
            match line {
                Rule::Definition(step) => self.run(step)?,
                _ if !is_used(line) => {}
                Rule::Ends { winner, condition } => self.write_ending(condition, winner.as_ref())?,
                Rule::Score(node) => {
                    let points = self.points(node)?;
                    self.code.store(header::RESULT, points);
                }
                Rule::Option { clauses, .. } if matches!(entry, Entry::Count(_)) => {
                    self.each_binding(clauses, Consumer::ListsMoves, &mut |this| {
                        this.code.update(count, Binary::Add, 1);
                        Ok(())
                    })?;
                    self.code.store(header::RESULT, count);
                }
                Rule::Option { result, scoring, again, clauses, .. } => {
                    self.each_binding(clauses, Consumer::ListsMoves, &mut |this| {
                        let number = this.move_number(number, clauses);
                        this.add_option(result, scoring.as_ref(), number, *again)
                    })?;
                }
                _ => unreachable!("no entry uses any other line"),
            }
        }
        Ok(())
    }

    fn write_ending(&mut self, condition: &Node, winner: Option<&Node>) -> Step<()> {
        self.skippable(|this, goes_on| {
            this.jump_when(condition, false, goes_on)?;
            let code = match winner.map(|winner| this.eval(winner)).transpose()? {
                None => Ending::NoMoves.code().into(),
                Some(winner) => match this.as_constant(&winner) {
                    Some(Value::Outcome(winner)) if let Some(ending) = Ending::won_by(winner) => {
                        this.traits.may_draw |= ending == Ending::Draw;
                        ending.code().into()
                    }
                    _ => {
                        this.traits.may_draw = true;
                        this.ask_for(&Type::Int, Task::Ending, &[winner])?.word()
                    }
                },
            };
            this.code.store(header::RESULT, code);
            this.code.leave();
            Ok(())
        })
    }

    fn points(&mut self, node: &Node) -> Step<Word> {
        let points = self.eval_int(node)?;
        let most = limits::POINTS.most as i64;
        let raised = self.code.add(points, most);
        self.ensure(Binary::Below, raised, 2 * most + 1);
        Ok(points)
    }

    /// A number by which the search can know a move again in other positions: a hash of its line and what that has bound.
    fn move_number(&mut self, line: usize, clauses: &[Clause]) -> Word {
        let mut number = Word::from(line as i64);
        for clause in clauses {
            let Clause::For(pattern, _) = clause else { continue };
            for slot in pattern.slots() {
                let Operand::Typed(bound) = self.frame[slot].clone() else { continue };
                let words = match bound.place {
                    Some(place) => vec![place],
                    None if self.layout(&bound.ty).is_flat() => bound.words,
                    None => continue,
                };
                for word in words {
                    number = self.code.multiply(number, 37);
                    number = self.code.add(number, word);
                }
            }
        }
        self.code.binary(Binary::And, number, MOVE_NUMBERS as i64 - 1)
    }

    fn add_option(&mut self, result: &Node, scoring: Option<&Node>, number: Word, again: bool) -> Step<()> {
        let option = self.eval_typed(result)?;
        let option = self.convert(option, &Type::Game)?;
        let points = scoring.map_or(Ok(0.into()), |node| self.points(node))?;
        let doubled = self.code.multiply(number, 2);
        let tag = self.code.add(doubled, i64::from(again));
        let succeeded = self.help(Helper::AddOption, &[option.words[0], option.words[1], points, tag]);
        self.fail_unless(succeeded);
        Ok(())
    }
}
