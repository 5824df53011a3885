//! The standard games and other definitions that are written in ngame, as text. `eval` runs a file when a script first
//! uses one of its names.
//!
//! Blank lines divide a file into paragraphs. One that is public begins with comments: what it is, `# >` and an example,
//! and what that prints. The others are the file's own helpers.

use itertools::Itertools;
use std::sync::LazyLock;

/// What the name of each file starts with, in an error.
pub const FOLDER: &str = "<library>/";

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($($name:literal),*) => {
        &[$(File { name: concat!($name, ".ngame"), text: include_str!(concat!($name, ".ngame")) }),*]
    };
}

/// The files, in the order of the reference.
static SECTIONS: &[(&str, &[File])] = &[
    ("The library: named graphs", files!("named_graphs")),
    (
        "The library: invariants of graphs",
        files!("invariants", "domination", "total_domination", "coloring", "marking", "cops_and_robbers"),
    ),
    (
        "The library: games with a goal or a score",
        files!(
            "hex",
            "shannon_switching",
            "maker_breaker_domination",
            "clique",
            "van_der_waerden",
            "sim",
            "dots_and_boxes",
            "strings_and_coins"
        ),
    ),
    (
        "The library: games that the last move wins",
        files!(
            "domineering",
            "clobber",
            "nogo",
            "hackenbush",
            "digraph_placement",
            "grim",
            "graph_chomp",
            "geodetic"
        ),
    ),
    ("The library: values", files!("tiny")),
    ("The library: reductions", files!("reductions")),
];

/// A public definition.
pub struct Declaration {
    pub section: &'static str,
    pub file: &'static File,
    pub name: &'static str,
    pub signature: &'static str,
    pub about: String,
    /// A script, and what it prints.
    pub example: (&'static str, &'static str),
}

pub fn declarations() -> &'static [Declaration] {
    static ALL: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
        let files = SECTIONS
            .iter()
            .flat_map(|&(section, files)| files.iter().map(move |file| (section, file)));
        files.flat_map(|(section, file)| declared_in(section, file)).collect()
    });
    &ALL
}

pub fn find(name: &str) -> Option<&'static Declaration> {
    declarations().iter().find(|declaration| declaration.name == name)
}

fn declared_in(section: &'static str, file: &'static File) -> Vec<Declaration> {
    let lines = file.text.lines().collect_vec();
    let declaration = |paragraph: &[&'static str]| {
        let (about, rest) = paragraph.split_at(paragraph.iter().position(|line| line.starts_with("# > "))?);
        let [example, output, definition, ..] = *rest else {
            return None;
        };
        let signature = signature(definition.split_once(' ')?.1)?;
        Some(Declaration {
            section,
            file,
            name: signature.split('(').next()?,
            signature,
            about: about.iter().filter_map(|line| line.strip_prefix("# ")).join(" "),
            example: (example.strip_prefix("# > ")?, output.strip_prefix("# ")?),
        })
    };
    lines.split(|line| line.is_empty()).filter_map(declaration).collect()
}

/// The name that starts `definition`, with its parameters if it has any.
fn signature(definition: &str) -> Option<&str> {
    let mut depth = 0;
    let end = definition.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ' ' && depth == 0
    });
    Some(&definition[..end?])
}
