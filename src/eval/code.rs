//! Code: a syntax tree in which every name has become a constant, a slot of the frame, or a global's cell.

use super::{Builtin, Value};
use crate::base::Place;
use crate::cgt::Player;
use crate::graph::Label;
use crate::syntax::ast::{Arithmetic, Comparison, Directive, Name};
use std::sync::{Arc, OnceLock, Weak};

/// One top-level definition. Defining the name again makes a new cell, so older code keeps its meaning.
pub type Cell = Arc<OnceLock<Value>>;

#[derive(Clone)]
pub struct Node {
    pub op: Op,
    pub place: Place,
    /// The slots that the function around does not read after this.
    pub dead_after: Slots,
}

/// Some of the first slots of a frame, as bits.
pub type Slots = u64;

impl Node {
    pub fn new(op: Op, place: &Place) -> Self {
        Self { op, place: place.clone(), dead_after: 0 }
    }

    /// Whether this calls a built-in that has no result worth using, such as one that writes a file.
    pub fn is_for_effect(&self) -> bool {
        self.builtin().is_some_and(|builtin| builtin.is_for_effect)
    }

    /// The terms of a sum such as `a + b + c`. Any other expression is its own only term.
    pub fn summands(&self) -> Vec<&Self> {
        match &self.op {
            Op::Arithmetic(first, rest) if rest.iter().all(|link| link.0 == Arithmetic::Add) => {
                [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect()
            }
            _ => vec![self],
        }
    }

    /// The built-in that this calls by its name.
    pub fn builtin(&self) -> Option<&'static Builtin> {
        match &self.op {
            Op::Call(callee, _) if let Op::Constant(Value::Builtin(builtin)) = callee.op => Some(builtin),
            _ => None,
        }
    }
}

#[derive(Clone)]
#[repr(u8)]
pub enum Op {
    Constant(Value),
    Local(usize),
    Global(Cell),
    /// A function defined further down. The link is weak, because that function may refer back.
    Later(Weak<OnceLock<Value>>),
    Nimber(Box<Node>),
    Negate(Box<Node>),
    Not(Box<Node>),
    Arithmetic(Box<Node>, Vec<(Arithmetic, Node)>),
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    All(Vec<Node>),
    Any(Vec<Node>),
    If(Vec<(Node, Node)>, Box<Node>),
    /// Makes a function, a generator or a ruleset.
    Close(Arc<Function>),
    Call(Box<Node>, Arguments),
    Next(Box<Next>),
    Index(Box<Node>, Box<Node>),
    Tuple(Vec<Node>),
    List(Items),
    Map(Items),
    Set(Items),
    Form(Box<[Items; 2]>),
    Reduce {
        subject: Box<Node>,
        target: Name,
        using: Option<Box<Node>>,
    },
    Graph {
        directed: bool,
        lines: Vec<GraphLine>,
    },
    Occupation(Vec<super::occupation_code::Line>),
}

/// The arguments of a call. Those with names come last.
#[derive(Clone, Default)]
pub struct Arguments {
    pub values: Vec<Node>,
    pub names: Vec<Name>,
}

/// `next(name: value, …)`. Each parameter of the ruleset is in just one of the lists, by its index.
#[derive(Clone)]
pub struct Next {
    /// The slot that holds the ruleset.
    pub ruleset: usize,
    /// The parameters that stay as they are, each with the slot that holds it in this frame.
    pub kept: Vec<(usize, usize)>,
    /// The parameters that are replaced, in the order written.
    pub changed: Vec<(usize, Node)>,
}

#[derive(Clone)]
pub struct Items {
    pub items: Vec<Node>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone)]
pub enum Clause {
    For(Pattern, Node),
    If(Node),
}

#[derive(Clone)]
pub enum Pattern {
    Local(usize, Arc<str>),
    Tuple(Vec<Pattern>, Place),
}

pub struct Function {
    /// Its name, or the text of a nameless one.
    pub name: Arc<str>,
    /// These take the first slots of the frame.
    pub parameters: Vec<Arc<str>>,
    /// One for each parameter. A default runs in the function's own frame, once the parameters before it are set.
    pub defaults: Vec<Option<Node>>,
    pub slots: usize,
    pub captures: Vec<Capture>,
    /// The slot through which it calls itself, if it does.
    pub own_slot: Option<usize>,
    pub body: Body,
    pub origin: Origin,
}

impl Function {
    /// The lines of a ruleset. Any other function has none.
    pub fn lines(&self) -> &[Rule] {
        if let Body::Rules(lines) = &self.body { lines } else { &[] }
    }
}

/// Where code is written, and what its names refer to. Together they are all that it means.
pub struct Origin {
    pub place: Place,
    /// The names that it takes from outside any frame.
    pub mentions: Vec<Mention>,
    /// The names of the slots of the frame that it runs in.
    pub locals: Vec<(Arc<str>, usize)>,
}

#[derive(Clone)]
pub struct Mention {
    pub name: Arc<str>,
    /// The byte at which it stands.
    pub at: usize,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    Constant(Value),
    Global(Cell),
    Later(Weak<OnceLock<Value>>),
    /// A file that a statement writes.
    File,
}

impl Meaning {
    /// Its value, if it has one yet.
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Global(cell) => cell.get().cloned(),
            Self::Later(cell) => cell.upgrade()?.get().cloned(),
            Self::File => None,
        }
    }
}

/// A value copied from a slot of the enclosing frame to a slot of the function's own.
pub struct Capture {
    pub outer: usize,
    pub inner: usize,
    /// What the function calls it, unless only `next` uses it.
    pub name: Option<Arc<str>>,
}

pub enum Body {
    /// Statements, and the result if there is one.
    Block(Vec<Step>, Option<Node>),
    Generator(Node, Vec<Clause>),
    Rules(Vec<Rule>),
}

pub enum Rule {
    Definition(Step),
    /// The result, the wording, the places and the points all see the names that the clauses bind.
    Option {
        player: Option<Player>,
        result: Node,
        wording: Vec<Node>,
        places: Vec<Node>,
        scoring: Option<Node>,
        again: bool,
        clauses: Vec<Clause>,
    },
    Board(Node),
    Ends {
        winner: Option<Node>,
        condition: Node,
    },
    Score(Node),
    Endless(Node),
    /// The player who always starts.
    First(Player, Place),
    /// The names of Left and Right.
    Players([Arc<str>; 2], Place),
}

pub struct Step {
    pub action: Action,
    pub place: Place,
}

pub enum Action {
    Let(Pattern, Node),
    For(Vec<Clause>, Vec<Step>),
    Print(Vec<Node>),
    Assert(Node, Vec<Clause>, Origin),
    Verify(Node, Vec<Clause>, Origin),
    /// The slot that keeps the subject, so that it can become `_`.
    Directive(Directive, Node, Option<Node>, usize),
    Show(Node, usize),
}

/// A statement at the top of a script, with its frame's size and the slots that it leaves behind as globals.
#[derive(Default)]
pub struct TopLevel {
    pub step: Option<Step>,
    pub slots: usize,
    pub exports: Vec<Export>,
    /// The user's own statement, which is not set for one that an import brought in.
    pub written: Option<Place>,
}

pub struct Export {
    pub name: Arc<str>,
    pub cell: Cell,
    /// Not set when an earlier statement has filled the cell.
    pub slot: Option<usize>,
}

#[derive(Clone)]
pub enum GraphLine {
    Start(LabelCode, Place),
    Walk(Vec<GraphStep>, Vec<Clause>),
}

#[derive(Clone)]
pub struct GraphStep {
    pub label: LabelCode,
    pub heap: Option<Box<Node>>,
    pub edge_heap: Option<Box<Node>>,
}

#[derive(Clone)]
pub enum LabelCode {
    Fixed(Label),
    Computed(Box<Node>),
}
