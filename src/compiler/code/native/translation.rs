//! Translates one routine to Cranelift's instructions. Only `pointer` and `look_up` turn a word into an address.

use super::Link;
use crate::compiler::code::heap::{BLOCK, SMALLEST};
use crate::compiler::code::{
    Binary, Checked, HELPER_ARGUMENTS, Instruction, Label, Register, Routine, STATUS, Table, Unary, Word,
};
use crate::solve::kernel::marks::mark;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{AbiParam, Block, Function, InstBuilder, MemFlagsData, Signature, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use std::mem::offset_of;

/// No access can trap, and none is known to be aligned to its size.
const ACCESS: MemFlagsData = MemFlagsData::new().with_notrap();

/// A branch over so few instructions costs more than they do, if it is as hard to predict as most in rules are.
const MOST_SKIPPED: usize = 6;

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    routines: &'a [FuncId],
    registers: Vec<Variable>,
    labels: Vec<Block>,
    exit: Block,
    heap: Value,
    mask: Value,
    link: Value,
    /// While a branch is replaced by conditional moves: its condition, and the truth with which it would have jumped.
    skipped_if: Option<(Value, bool)>,
}

/// That of a function of words.
pub fn signature(module: &JITModule, parameters: usize, has_result: bool) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(I64); parameters];
    signature.returns = vec![AbiParam::new(I64); usize::from(has_result)];
    signature
}

pub fn translate(
    routine: &Routine,
    routines: &[FuncId],
    module: &mut JITModule,
    function: &mut Function,
    scratch: &mut FunctionBuilderContext,
) {
    let target = module.target_config();
    let mut builder = FunctionBuilder::new(function, scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[heap, mask, link, argument] = builder.block_params(entry) else {
        unreachable!("a routine has four parameters")
    };
    let mut translator = Translator {
        registers: (0..routine.registers).map(|_| builder.declare_var(I64)).collect(),
        labels: (0..routine.labels).map(|_| builder.create_block()).collect(),
        exit: builder.create_block(),
        builder,
        module,
        routines,
        heap,
        mask,
        link,
        skipped_if: None,
    };
    translator.write(Register(0), argument);

    let mut is_reached = true;
    for (index, instruction) in routine.instructions.iter().enumerate() {
        if let Instruction::Label(label) = *instruction {
            translator.skipped_if = None;
            let block = translator.block(label);
            if is_reached {
                translator.builder.ins().jump(block, &[]);
            }
            translator.builder.switch_to_block(block);
            is_reached = true;
        } else if let Instruction::Branch { condition, truth, label } = *instruction
            && is_reached
            && is_short_way_to(label, &routine.instructions[index + 1..])
        {
            mark("conditional moves");
            translator.skipped_if = Some((translator.read(condition), truth));
        } else if is_reached {
            translator.instruction(instruction);
            is_reached = !matches!(instruction, Instruction::Jump(_) | Instruction::Return);
        }
    }

    let Translator { mut builder, exit, .. } = translator;
    builder.switch_to_block(exit);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(target);
}

/// Whether `instructions` come to `label` after a few that are quick and touch only registers.
fn is_short_way_to(label: Label, instructions: &[Instruction]) -> bool {
    let is_quick = |instruction: &&Instruction| match instruction {
        Instruction::Binary(_, operation, ..) => !matches!(operation, Binary::Divide | Binary::Remainder),
        _ => matches!(instruction, Instruction::Move(..) | Instruction::Unary(..) | Instruction::Select { .. }),
    };
    let quick = instructions.iter().take(MOST_SKIPPED).take_while(is_quick).count();
    let label_of = |instruction: &Instruction| {
        if let Instruction::Label(own) = *instruction {
            Some(own)
        } else {
            None
        }
    };
    instructions[quick..].iter().map_while(label_of).any(|own| own == label)
}

impl Translator<'_> {
    fn block(&self, label: Label) -> Block {
        self.labels[label.0 as usize]
    }

    fn read(&mut self, word: Word) -> Value {
        match word {
            Word::Register(register) => self.builder.use_var(self.registers[register.0 as usize]),
            Word::Constant(number) => self.builder.ins().iconst(I64, number),
        }
    }

    fn write(&mut self, register: Register, value: Value) {
        self.builder.def_var(self.registers[register.0 as usize], value);
    }

    /// Like `write`, for `Builder::set` and `Builder::update`. Any other instruction has a new register as its target,
    /// which no code reads unless that instruction has run.
    fn assign(&mut self, register: Register, mut value: Value) {
        if let Some((condition, truth)) = self.skipped_if {
            let old = self.read(register.into());
            let [then, otherwise] = if truth { [old, value] } else { [value, old] };
            value = self.builder.ins().select(condition, then, otherwise);
        }
        self.write(register, value);
    }

    /// Where the word with this address lies.
    fn pointer(&mut self, address: Value) -> Value {
        let place = self.builder.ins().band(address, self.mask);
        let bytes = self.builder.ins().ishl_imm_u(place, 3);
        self.builder.ins().iadd(self.heap, bytes)
    }

    fn pointer_to(&mut self, address: Word) -> Value {
        if let Word::Constant(small) = address
            && (0..SMALLEST as i64).contains(&small)
        {
            return self.builder.ins().iadd_imm_s(self.heap, 8 * small);
        }
        let address = self.read(address);
        self.pointer(address)
    }

    /// Jumps if `condition` has this `truth`, and otherwise goes on.
    fn branch(&mut self, condition: Value, truth: bool, target: Block) {
        let next = self.builder.create_block();
        let [then, otherwise] = if truth { [target, next] } else { [next, target] };
        self.builder.ins().brif(condition, then, &[], otherwise, &[]);
        self.builder.seal_block(next);
        self.builder.switch_to_block(next);
    }

    fn exit_if_stopped(&mut self) {
        let pointer = self.pointer_to(STATUS.into());
        let status = self.builder.ins().load(I64, ACCESS, pointer, 0);
        self.branch(status, true, self.exit);
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Move(target, word) => {
                let value = self.read(word);
                self.assign(target, value);
            }
            Instruction::Unary(target, operation, word) => {
                let value = self.read(word);
                let result = match operation {
                    Unary::CountOnes => self.builder.ins().popcnt(value),
                    Unary::TrailingZeros => self.builder.ins().ctz(value),
                };
                self.write(target, result);
            }
            Instruction::Binary(target, operation, a, b) => {
                let is_update = a == target.into();
                let [a, b] = [a, b].map(|word| self.read(word));
                let result = self.binary(operation, a, b);
                if is_update {
                    self.assign(target, result);
                } else {
                    self.write(target, result);
                }
            }
            Instruction::Checked(target, operation, a, b, overflow) => {
                let [a, b] = [a, b].map(|word| self.read(word));
                let (result, overflows) = match operation {
                    Checked::Add => self.builder.ins().sadd_overflow(a, b),
                    Checked::Subtract => self.builder.ins().ssub_overflow(a, b),
                    Checked::Multiply => self.builder.ins().smul_overflow(a, b),
                };
                self.branch(overflows, true, self.block(overflow));
                self.write(target, result);
            }
            Instruction::Select { target, condition, then, otherwise } => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|word| self.read(word));
                let result = self.builder.ins().select(condition, then, otherwise);
                self.write(target, result);
            }
            Instruction::LookUp { target, ref table, word } => {
                let result = self.look_up(table, word);
                self.write(target, result);
            }
            Instruction::Load { target, address } => {
                let pointer = self.pointer_to(address);
                let value = self.builder.ins().load(I64, ACCESS, pointer, 0);
                self.write(target, value);
            }
            Instruction::Store { address, word } => {
                let pointer = self.pointer_to(address);
                let value = self.read(word);
                self.builder.ins().store(ACCESS, value, pointer, 0);
            }
            Instruction::Copy { to, from, count } => self.copy(to, from, count),
            Instruction::Label(_) => unreachable!("a label starts a block"),
            Instruction::Cold => {
                let current = self.builder.current_block().expect("code is written to some block");
                if self.builder.func.layout.entry_block() != Some(current) {
                    self.builder.set_cold_block(current);
                }
            }
            Instruction::Jump(label) => {
                let block = self.block(label);
                self.builder.ins().jump(block, &[]);
            }
            Instruction::Branch { condition, truth, label } => {
                let condition = self.read(condition);
                self.branch(condition, truth, self.block(label));
            }
            Instruction::Call { routine, argument, too_deep } => self.call(routine, argument, too_deep),
            Instruction::Help { target, helper, arguments } => {
                let result = self.help(helper, arguments);
                self.write(target, result);
                self.exit_if_stopped();
            }
            Instruction::Return => _ = self.builder.ins().jump(self.exit, &[]),
        }
    }

    fn binary(&mut self, operation: Binary, a: Value, b: Value) -> Value {
        let code = self.builder.ins();
        match operation {
            Binary::Add => code.iadd(a, b),
            Binary::Subtract => code.isub(a, b),
            Binary::Multiply => code.imul(a, b),
            Binary::Divide | Binary::Remainder => self.divide(operation, a, b),
            Binary::And => code.band(a, b),
            Binary::AndNot => code.band_not(a, b),
            Binary::Or => code.bor(a, b),
            Binary::Xor => code.bxor(a, b),
            Binary::ShiftLeft => code.ishl(a, b),
            Binary::ShiftRight => code.ushr(a, b),
            Binary::Min => code.smin(a, b),
            Binary::Max => code.smax(a, b),
            Binary::Equal => self.compare(IntCC::Equal, a, b),
            Binary::Less => self.compare(IntCC::SignedLessThan, a, b),
            Binary::AtMost => self.compare(IntCC::SignedLessThanOrEqual, a, b),
            Binary::Below => self.compare(IntCC::UnsignedLessThan, a, b),
        }
    }

    fn compare(&mut self, comparison: IntCC, a: Value, b: Value) -> Value {
        let truth = self.builder.ins().icmp(comparison, a, b);
        self.builder.ins().uextend(I64, truth)
    }

    /// The quotient of a negative number is the complement of its complement's, so the division needs no sign.
    fn divide(&mut self, operation: Binary, dividend: Value, divisor: Value) -> Value {
        let one = self.builder.ins().iconst(I64, 1);
        let divisor = self.builder.ins().smax(divisor, one);
        let sign = self.builder.ins().sshr_imm_u(dividend, 63);
        let size = self.builder.ins().bxor(dividend, sign);
        let quotient = self.builder.ins().udiv(size, divisor);
        let quotient = self.builder.ins().bxor(quotient, sign);
        if operation == Binary::Divide {
            return quotient;
        }
        let multiple = self.builder.ins().imul(quotient, divisor);
        self.builder.ins().isub(dividend, multiple)
    }

    /// A byte cannot lead outside its row.
    fn look_up(&mut self, table: &Table, word: Word) -> Value {
        let word = self.read(word);
        let start = self
            .builder
            .ins()
            .iconst(I64, std::ptr::from_ref(table).expose_provenance() as i64);
        let mut union = self.builder.ins().iconst(I64, 0);
        for (row, index) in table.iter().zip(0..) {
            if row.iter().all(|&entry| entry == 0) {
                continue;
            }
            let shifted = self.builder.ins().ushr_imm_u(word, 8 * index);
            let byte = self.builder.ins().band_imm_u(shifted, 0xff);
            let offset = self.builder.ins().ishl_imm_u(byte, 3);
            let pointer = self.builder.ins().iadd(start, offset);
            let entry = self
                .builder
                .ins()
                .load(I64, ACCESS, pointer, (index as usize * size_of_val(row)) as i32);
            union = self.builder.ins().bor(union, entry);
        }
        union
    }

    /// Each block starts within the heap, which has one block to spare at its end.
    fn copy(&mut self, to: Word, from: Word, count: Word) {
        let [to, from, count] = [to, from, count].map(|word| self.read(word));
        let [again, done] = [(); 2].map(|()| self.builder.create_block());
        let offset = self.builder.append_block_param(again, I64);
        let zero = self.builder.ins().iconst(I64, 0);
        let is_due = self.builder.ins().icmp(IntCC::SignedLessThan, zero, count);
        self.builder.ins().brif(is_due, again, &[zero.into()], done, &[]);

        self.builder.switch_to_block(again);
        let [to, from] = [to, from].map(|start| {
            let address = self.builder.ins().iadd(start, offset);
            self.pointer(address)
        });
        let places: [i32; BLOCK / 2] = std::array::from_fn(|pair| 16 * pair as i32);
        let pairs = places.map(|place| self.builder.ins().load(I64X2, ACCESS, from, place));
        for (pair, place) in pairs.into_iter().zip(places) {
            self.builder.ins().store(ACCESS, pair, to, place);
        }
        let next = self.builder.ins().iadd_imm_s(offset, BLOCK as i64);
        let is_due = self.builder.ins().icmp(IntCC::SignedLessThan, next, count);
        self.builder.ins().brif(is_due, again, &[next.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    fn call(&mut self, routine: usize, argument: Word, too_deep: Label) {
        let limit = self
            .builder
            .ins()
            .load(I64, ACCESS, self.link, offset_of!(Link, stack_limit) as i32);
        let stack = self.builder.ins().get_stack_pointer(I64);
        let is_full = self.builder.ins().icmp(IntCC::UnsignedLessThan, stack, limit);
        self.branch(is_full, true, self.block(too_deep));
        let callee = self.module.declare_func_in_func(self.routines[routine], self.builder.func);
        let argument = self.read(argument);
        self.builder.ins().call(callee, &[self.heap, self.mask, self.link, argument]);
        self.exit_if_stopped();
    }

    fn help(&mut self, helper: usize, arguments: [Word; HELPER_ARGUMENTS]) -> Value {
        let signature = self
            .builder
            .import_signature(signature(self.module, 2 + HELPER_ARGUMENTS, true));
        let trampoline = self
            .builder
            .ins()
            .load(I64, ACCESS, self.link, offset_of!(Link, trampoline) as i32);
        let mut values = vec![self.link, self.builder.ins().iconst(I64, helper as i64)];
        values.extend(arguments.map(|word| self.read(word)));
        let call = self.builder.ins().call_indirect(signature, trampoline, &values);
        self.builder.inst_results(call)[0]
    }
}
