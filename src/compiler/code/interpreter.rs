//! Runs code one instruction at a time. This defines what machine code must do.

use super::{Heap, Helpers, Instruction, Routine, STATUS, Word};

/// Calls within calls. A deeper recursion is left to whoever wrote the code.
const DEEPEST: usize = 500;

pub struct Interpreter {
    pub routines: Vec<Routine>,
    /// For each routine and label, the index of the instruction after it.
    targets: Vec<Vec<usize>>,
}

/// A routine that is running.
#[derive(Clone, Copy)]
struct Frame {
    routine: usize,
    next: usize,
    /// Where its registers start.
    base: usize,
}

/// Why a routine has stopped for now.
enum Exit {
    Call { routine: usize, argument: i64 },
    Return,
}

impl Interpreter {
    pub fn new(routines: Vec<Routine>) -> Self {
        let mut targets = Vec::new();
        for routine in &routines {
            let mut own = vec![0; routine.labels];
            for (index, instruction) in routine.instructions.iter().enumerate() {
                if let Instruction::Label(label) = instruction {
                    own[label.0 as usize] = index + 1;
                }
            }
            targets.push(own);
        }
        Self { routines, targets }
    }

    /// Says how many instructions it has run. `registers` only saves an allocation.
    pub fn run(&self, routine: usize, heap: &mut Heap, helpers: &mut dyn Helpers, registers: &mut Vec<i64>) -> usize {
        let mut callers = Vec::new();
        let mut frame = self.enter(routine, 0, 0, registers);
        let mut steps = 0;
        loop {
            let may_call = callers.len() < DEEPEST;
            match self.resume(&mut frame, may_call, &mut registers[..], heap, helpers, &mut steps) {
                Exit::Call { routine, argument } => {
                    callers.push(frame);
                    let base = frame.base + self.routines[frame.routine].registers;
                    frame = self.enter(routine, argument, base, registers);
                }
                Exit::Return => match callers.pop() {
                    Some(caller) if heap.get(STATUS) == 0 => frame = caller,
                    _ => return steps,
                },
            }
        }
    }

    fn enter(&self, routine: usize, argument: i64, base: usize, registers: &mut Vec<i64>) -> Frame {
        let end = base + self.routines[routine].registers;
        if registers.len() < end {
            registers.resize(end, 0);
        }
        registers[base] = argument;
        Frame { routine, next: 0, base }
    }

    fn resume(
        &self,
        frame: &mut Frame,
        may_call: bool,
        registers: &mut [i64],
        heap: &mut Heap,
        helpers: &mut dyn Helpers,
        steps: &mut usize,
    ) -> Exit {
        let instructions = &self.routines[frame.routine].instructions;
        let targets = &self.targets[frame.routine];
        let registers = &mut registers[frame.base..];
        loop {
            let instruction = &instructions[frame.next];
            frame.next += 1;
            *steps += 1;
            let read = |word: Word| match word {
                Word::Register(register) => registers[register.0 as usize],
                Word::Constant(number) => number,
            };
            match *instruction {
                Instruction::Move(target, word) => registers[target.0 as usize] = read(word),
                Instruction::Unary(target, operation, word) => {
                    registers[target.0 as usize] = operation.apply(read(word));
                }
                Instruction::Binary(target, operation, a, b) => {
                    registers[target.0 as usize] = operation.apply(read(a), read(b));
                }
                Instruction::Checked(target, operation, a, b, overflow) => match operation.apply(read(a), read(b)) {
                    Some(result) => registers[target.0 as usize] = result,
                    None => frame.next = targets[overflow.0 as usize],
                },
                Instruction::Select { target, condition, then, otherwise } => {
                    registers[target.0 as usize] = read(if read(condition) != 0 { then } else { otherwise });
                }
                Instruction::LookUp { target, ref table, word } => {
                    let entries = table
                        .iter()
                        .zip(read(word).to_le_bytes())
                        .map(|(row, byte)| row[usize::from(byte)]);
                    registers[target.0 as usize] = entries.fold(0, |union, entry| union | entry).cast_signed();
                }
                Instruction::Load { target, address } => registers[target.0 as usize] = heap.get(read(address)),
                Instruction::Store { address, word } => heap.set(read(address), read(word)),
                Instruction::Copy { to, from, count } => heap.copy(read(to), read(from), read(count)),
                Instruction::Label(_) | Instruction::Cold => {}
                Instruction::Jump(label) => frame.next = targets[label.0 as usize],
                Instruction::Branch { condition, truth, label } => {
                    if (read(condition) != 0) == truth {
                        frame.next = targets[label.0 as usize];
                    }
                }
                Instruction::Call { routine, argument, .. } if may_call => {
                    return Exit::Call { routine, argument: read(argument) };
                }
                Instruction::Call { too_deep, .. } => frame.next = targets[too_deep.0 as usize],
                Instruction::Help { target, helper, arguments } => {
                    registers[target.0 as usize] = helpers.help(helper, arguments.map(read), heap);
                    if heap.get(STATUS) != 0 {
                        return Exit::Return;
                    }
                }
                Instruction::Return => return Exit::Return,
            }
        }
    }
}
