//! Code as text, for people who want to see what their rules became.

use super::{Binary, Checked, Instruction, Label, Register, Routine, Unary, Word};
use itertools::Itertools;
use std::fmt::{self, Display};

/// `helper` gives the name of each helper, and how many arguments it takes.
pub fn listing(routines: &[Routine], helper: &dyn Fn(usize) -> (String, usize)) -> Vec<String> {
    let mut lines = Vec::new();
    for routine in routines {
        lines.push(format!("{}:", routine.name));
        for instruction in &routine.instructions {
            match instruction {
                Instruction::Cold => {}
                Instruction::Label(label) => lines.push(format!("  {label}:")),
                _ => lines.push(format!("    {}", in_words(instruction, routines, helper))),
            }
        }
    }
    lines
}

fn in_words(instruction: &Instruction, routines: &[Routine], helper_at: &dyn Fn(usize) -> (String, usize)) -> String {
    match instruction {
        Instruction::Move(target, word) => format!("{target} = {word}"),
        Instruction::Unary(target, operation, word) => format!("{target} = {}({word})", operation.name()),
        Instruction::Binary(target, operation, a, b) => format!("{target} = {a} {} {b}", operation.symbol()),
        Instruction::Checked(target, operation, a, b, overflow) => {
            format!("{target} = {a} {} {b}, or on overflow go to {overflow}", operation.symbol())
        }
        Instruction::Select { target, condition, then, otherwise } => {
            format!("{target} = if {condition} then {then} else {otherwise}")
        }
        Instruction::LookUp { target, word, .. } => format!("{target} = look_up({word})"),
        Instruction::Load { target, address } => format!("{target} = [{address}]"),
        Instruction::Store { address, word } => format!("[{address}] = {word}"),
        Instruction::Copy { to, from, count } => format!("copy {count} words from [{from}] to [{to}]"),
        Instruction::Label(_) | Instruction::Cold => unreachable!("these only mark places in the code"),
        Instruction::Jump(label) => format!("go to {label}"),
        Instruction::Branch { condition, truth: true, label } => format!("if {condition} go to {label}"),
        Instruction::Branch { condition, truth: false, label } => format!("unless {condition} go to {label}"),
        Instruction::Call { routine, argument, too_deep } => {
            format!("call {} on {argument}, or if too deep go to {too_deep}", routines[*routine].name)
        }
        Instruction::Help { target, helper, arguments } => {
            let (name, count) = helper_at(*helper);
            format!("{target} = {name}({})", arguments[..count].iter().format(", "))
        }
        Instruction::Return => "return".to_owned(),
    }
}

impl Display for Register {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "r{}", self.0)
    }
}

impl Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "L{}", self.0)
    }
}

impl Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(out),
            Self::Constant(number) => number.fmt(out),
        }
    }
}

impl Unary {
    fn name(self) -> &'static str {
        match self {
            Self::CountOnes => "count_ones",
            Self::TrailingZeros => "trailing_zeros",
        }
    }
}

impl Binary {
    fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "//",
            Self::Remainder => "%",
            Self::And => "&",
            Self::AndNot => "& not",
            Self::Or => "|",
            Self::Xor => "xor",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Min => "min",
            Self::Max => "max",
            Self::Equal => "==",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Below => "below",
        }
    }
}

impl Checked {
    fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
        }
    }
}
