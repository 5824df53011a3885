//! The description of every predefined name, whether it is written in Rust or in the prelude.

use super::{CONSTANTS, PRELUDE, SECTIONS};

pub struct Entry {
    pub section: &'static str,
    pub signature: &'static str,
    pub about: &'static str,
    /// A script, and what it prints.
    pub example: Option<(&'static str, &'static str)>,
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

pub fn entries() -> impl Iterator<Item = Entry> {
    let builtins = SECTIONS.iter().flat_map(|&(section, builtins)| {
        builtins.iter().map(move |builtin| Entry {
            section,
            signature: builtin.signature,
            about: builtin.about,
            example: Some(builtin.example),
        })
    });
    let constants =
        CONSTANTS.iter().map(|&(signature, about, _)| Entry { section: "Constants", signature, about, example: None });
    builtins.chain(PRELUDE.split("\n\n").filter_map(from_prelude)).chain(constants)
}

/// Each definition of the prelude comes after three comments: what it is, an example, and what that prints.
fn from_prelude(paragraph: &'static str) -> Option<Entry> {
    let mut lines = paragraph.lines();
    let mut after = |mark: &str| lines.next()?.strip_prefix(mark);
    let (about, example) = (after("# ")?, (after("# > ")?, after("# ")?));
    let signature = lines.next()?.split_once(' ')?.1.split(" =").next()?;
    Some(Entry { section: "The prelude", signature, about, example: Some(example) })
}
