//! Writes one routine, and works out at once whatever depends only on constants.

use super::{Binary, Checked, HELPER_ARGUMENTS, Instruction, Label, Register, Routine, Table, Unary, Word};
use std::sync::Arc;

pub struct Builder {
    instructions: Vec<Instruction>,
    registers: u32,
    labels: u32,
}

/// A point in the code written so far.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Default for Builder {
    fn default() -> Self {
        Self { instructions: Vec::new(), registers: 1, labels: 0 }
    }
}

impl Builder {
    pub const ARGUMENT: Word = Word::Register(Register(0));

    pub fn finish(mut self, name: &str) -> Routine {
        self.instructions.push(Instruction::Return);
        assert!(self.has_all_labels(), "{name} jumps to a label that is not in it");
        Routine {
            name: name.to_owned(),
            instructions: self.instructions,
            registers: self.registers as usize,
            labels: self.labels as usize,
        }
    }

    fn has_all_labels(&self) -> bool {
        let mut is_placed = vec![false; self.labels as usize];
        for instruction in &self.instructions {
            if let Instruction::Label(label) = instruction {
                is_placed[label.0 as usize] = true;
            }
        }
        self.instructions.iter().all(|instruction| match instruction {
            Instruction::Checked(.., label)
            | Instruction::Jump(label)
            | Instruction::Branch { label, .. }
            | Instruction::Call { too_deep: label, .. } => is_placed[label.0 as usize],
            _ => true,
        })
    }

    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.instructions.len())
    }

    /// Takes back the code after `mark`.
    pub fn cut(&mut self, mark: Mark) {
        self.instructions.truncate(mark.0);
    }

    /// A register that nothing has been written to.
    pub fn register(&mut self) -> Register {
        self.registers += 1;
        Register(self.registers - 1)
    }

    /// A register that starts as `word`, and may be set again.
    pub fn variable(&mut self, word: impl Into<Word>) -> Register {
        let register = self.register();
        self.set(register, word);
        register
    }

    pub fn set(&mut self, register: Register, word: impl Into<Word>) {
        self.instructions.push(Instruction::Move(register, word.into()));
    }

    /// Replaces a register by the result of an operation on it.
    pub fn update(&mut self, register: Register, operation: Binary, word: impl Into<Word>) {
        self.instructions
            .push(Instruction::Binary(register, operation, register.into(), word.into()));
    }

    fn result_of(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Word {
        let target = self.register();
        self.instructions.push(instruction(target));
        target.into()
    }

    pub fn unary(&mut self, operation: Unary, word: impl Into<Word>) -> Word {
        match word.into() {
            Word::Constant(number) => operation.apply(number).into(),
            word => self.result_of(|target| Instruction::Unary(target, operation, word)),
        }
    }

    /// The result may be one of the operands, so it is good only until that is set again.
    pub fn binary(&mut self, operation: Binary, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        use Binary::{Add, And, AndNot, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        use Word::Constant;
        match (operation, a.into(), b.into()) {
            (_, Constant(a), Constant(b)) => operation.apply(a, b).into(),
            (Add | Or | Xor, Constant(0), other) | (Multiply, Constant(1), other) => other,
            (Add | Subtract | Or | Xor | AndNot | ShiftLeft | ShiftRight, other, Constant(0)) => other,
            (Multiply, other, Constant(1)) => other,
            (Multiply | And, _, Constant(0)) | (Multiply | And, Constant(0), _) => Constant(0),
            (_, a, b) => self.result_of(|target| Instruction::Binary(target, operation, a, b)),
        }
    }

    pub fn add(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.binary(Binary::Add, a, b)
    }

    pub fn subtract(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.binary(Binary::Subtract, a, b)
    }

    pub fn multiply(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.binary(Binary::Multiply, a, b)
    }

    pub fn not(&mut self, truth: impl Into<Word>) -> Word {
        self.binary(Binary::Equal, truth, 0)
    }

    pub fn checked(&mut self, operation: Checked, a: Word, b: Word, overflow: Label) -> Word {
        if let (Word::Constant(a), Word::Constant(b)) = (a, b)
            && let Some(result) = operation.apply(a, b)
        {
            return result.into();
        }
        self.result_of(|target| Instruction::Checked(target, operation, a, b, overflow))
    }

    pub fn select(&mut self, condition: Word, then: impl Into<Word>, otherwise: impl Into<Word>) -> Word {
        let then = then.into();
        let otherwise = otherwise.into();
        match condition {
            Word::Constant(0) => otherwise,
            Word::Constant(_) => then,
            Word::Register(_) => self.result_of(|target| Instruction::Select { target, condition, then, otherwise }),
        }
    }

    pub fn look_up(&mut self, table: Arc<Table>, word: Word) -> Word {
        self.result_of(|target| Instruction::LookUp { target, table, word })
    }

    pub fn load(&mut self, address: impl Into<Word>) -> Word {
        self.result_of(|target| Instruction::Load { target, address: address.into() })
    }

    /// Loads consecutive words.
    pub fn load_all(&mut self, address: Word, count: usize) -> Vec<Word> {
        let mut words = Vec::new();
        for offset in 0..count as i64 {
            let address = self.add(address, offset);
            words.push(self.load(address));
        }
        words
    }

    pub fn store(&mut self, address: impl Into<Word>, word: impl Into<Word>) {
        self.instructions
            .push(Instruction::Store { address: address.into(), word: word.into() });
    }

    pub fn store_all(&mut self, address: Word, words: &[Word]) {
        for (&word, offset) in words.iter().zip(0..) {
            let address = self.add(address, offset);
            self.store(address, word);
        }
    }

    /// What follows the destination may be overwritten, so it must be the newest part of the heap.
    pub fn copy(&mut self, to: Word, from: Word, count: Word) {
        if count != Word::Constant(0) {
            self.instructions.push(Instruction::Copy { to, from, count });
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.instructions
            .pop_if(|last| matches!(*last, Instruction::Jump(next) if next == label));
        self.instructions.push(Instruction::Label(label));
    }

    /// A label for the code that comes next.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    /// Says that the code which comes next is seldom run, so that machine code keeps it out of the way.
    pub fn cold(&mut self) {
        self.instructions.push(Instruction::Cold);
    }

    pub fn jump(&mut self, label: Label) {
        self.instructions.push(Instruction::Jump(label));
    }

    /// Jumps to a new label, which the caller places later.
    pub fn jump_ahead(&mut self) -> Label {
        let label = self.label();
        self.jump(label);
        label
    }

    pub fn branch(&mut self, condition: impl Into<Word>, truth: bool, label: Label) {
        match condition.into() {
            Word::Constant(number) if (number != 0) == truth => self.jump(label),
            Word::Constant(_) => {}
            condition => self.instructions.push(Instruction::Branch { condition, truth, label }),
        }
    }

    pub fn jump_if(&mut self, condition: impl Into<Word>, label: Label) {
        self.branch(condition, true, label);
    }

    pub fn jump_unless(&mut self, condition: impl Into<Word>, label: Label) {
        self.branch(condition, false, label);
    }

    /// Goes on if the comparison holds, and otherwise jumps.
    pub fn require(&mut self, comparison: Binary, a: impl Into<Word>, b: impl Into<Word>, otherwise: Label) {
        let holds = self.binary(comparison, a, b);
        self.jump_unless(holds, otherwise);
    }

    pub fn call(&mut self, routine: usize, argument: Word, too_deep: Label) {
        self.instructions.push(Instruction::Call { routine, argument, too_deep });
    }

    pub fn help(&mut self, helper: usize, given: &[Word]) -> Word {
        let mut arguments = [Word::Constant(0); HELPER_ARGUMENTS];
        arguments[..given.len()].copy_from_slice(given);
        self.result_of(|target| Instruction::Help { target, helper, arguments })
    }

    pub fn leave(&mut self) {
        self.instructions.push(Instruction::Return);
    }
}
