//! The built-ins. Each is declared once; help, completion, the reference and a test all come from that declaration.

mod call;
mod cells;
mod decimals;
mod figures;
mod gadgets;
mod graph_families;
mod graph_files;
mod graph_parts;
mod lists;
mod neighborhoods;
mod numbers;
mod occupation;
mod periods;
mod pictures;
mod positional;
mod positions;
mod proofs;
mod questions;
mod read_table;
mod reductions;
pub mod reference;
mod rows;
mod tables;
mod text;
mod token_games;
mod values;
mod workbench;

pub use call::Call;
pub use graph_parts::edge_name;
pub use questions::board_of;

use super::Value;
use super::call::Parameters;
use crate::base::Result;
use crate::cgt::{Canonical, Outcome};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The built-ins, in the order of the reference.
pub static SECTIONS: &[(&str, &[Builtin])] = &[
    ("Numbers", numbers::BUILTINS),
    ("Lists, sets and maps", lists::BUILTINS),
    ("Text and files", text::BUILTINS),
    ("Standard graphs", graph_families::BUILTINS),
    ("Parts of graphs, and new graphs from old", graph_parts::BUILTINS),
    ("Neighbours and distances", neighborhoods::BUILTINS),
    ("Graph files", graph_files::BUILTINS),
    ("Token games", token_games::BUILTINS),
    ("Occupation games", occupation::BUILTINS),
    ("Positional games", positional::BUILTINS),
    ("Other positions", positions::BUILTINS),
    ("Questions about positions", questions::BUILTINS),
    ("The theory of values", values::BUILTINS),
    ("Proofs", proofs::BUILTINS),
    ("Reductions", reductions::BUILTINS),
    ("Gadgets", gadgets::BUILTINS),
    ("Periods", periods::BUILTINS),
    ("Experiments", workbench::BUILTINS),
    ("Pictures", pictures::BUILTINS),
    ("Figures", figures::BUILTINS),
    ("Tables and TeX", tables::BUILTINS),
];

/// A name that stands for a value: the name, what it is, and the value.
type Constant = (&'static str, &'static str, fn() -> Value);

pub const CONSTANTS: &[Constant] = &[
    ("N", "The outcome in which the next player wins.", || Outcome::N.into()),
    ("P", "The outcome in which the previous player wins.", || Outcome::P.into()),
    ("L", "The outcome in which Left wins, or the player Left.", || Outcome::L.into()),
    ("R", "The outcome in which Right wins, or the player Right.", || Outcome::R.into()),
    ("D", "The outcome of a game that is drawn, or the `winner` of one.", || Value::Draw),
    ("up", "The game `{0 | *}`.", || Canonical::up().into()),
    ("down", "The game `{* | 0}`.", || Canonical::down().into()),
];

pub struct Builtin {
    /// `name(required, optional: default)`. A last parameter `items...` takes any further arguments.
    pub signature: &'static str,
    pub about: &'static str,
    /// A script, and what it prints.
    pub example: (&'static str, &'static str),
    /// Whether it is called for what it does, and gives only `none`.
    pub is_for_effect: bool,
    run: fn(&mut Call<'_, '_>) -> Result<Value>,
}

const fn builtin(
    signature: &'static str,
    about: &'static str,
    example: (&'static str, &'static str),
    run: fn(&mut Call<'_, '_>) -> Result<Value>,
) -> Builtin {
    Builtin { signature, about, example, is_for_effect: false, run }
}

impl Builtin {
    const fn for_effect(self) -> Self {
        Self { is_for_effect: true, ..self }
    }

    /// Whether its first argument is the path of a file.
    pub fn starts_with_path(&'static self) -> bool {
        self.parameters().names.first() == Some(&"path")
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&'static self) -> &'static Parameters<'static> {
        static BY_ADDRESS: LazyLock<FxHashMap<usize, Parameters>> = LazyLock::new(|| {
            all().map(|builtin| (std::ptr::from_ref(builtin).addr(), builtin.read_signature())).collect()
        });
        &BY_ADDRESS[&std::ptr::from_ref(self).addr()]
    }

    fn read_signature(&self) -> Parameters<'static> {
        let list = &self.signature[self.name().len() + 1..self.signature.len() - 1];
        let declared = || list.split(", ").filter(|parameter| !parameter.is_empty() && !parameter.ends_with("..."));
        Parameters {
            names: declared().filter_map(|parameter| parameter.split(':').next()).collect(),
            required: declared().filter(|parameter| !parameter.contains(':')).count(),
            variadic: list.contains("..."),
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    SECTIONS.iter().flat_map(|section| section.1)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(Builtin::name).chain(CONSTANTS.iter().map(|constant| constant.0))
}

pub fn find(name: &str) -> Option<Value> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Builtin>> =
        LazyLock::new(|| all().map(|builtin| (builtin.name(), builtin)).collect());
    let constant = || CONSTANTS.iter().find(|constant| constant.0 == name).map(|constant| constant.2());
    BY_NAME.get(name).map(|builtin| Value::Builtin(builtin)).or_else(constant)
}
