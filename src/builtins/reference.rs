//! The description of every predefined name, whether it is written in Rust or in the library.

use super::{CONSTANTS, SECTIONS};
use crate::library;

/// Our names, each with what books and other programs call the same thing.
const OTHER_WORDS: &[(&str, &[&str])] = &[
    (
        "nimber",
        &[
            "grundy",
            "grundyvalue",
            "grundynumber",
            "spraguegrundy",
            "sg",
            "nimvalue",
            "nimnumber",
        ],
    ),
    ("value", &["canonicalform", "gamevalue"]),
    ("outcome", &["outcomeclass"]),
    ("xor", &["nimsum"]),
    ("options", &["leftoptions", "rightoptions"]),
    ("positions", &["followers", "subpositions"]),
    ("winning_moves", &["bestmove", "bestmoves"]),
    ("vertices", &["nodes"]),
    ("path", &["pathgraph"]),
    ("cycle", &["cyclegraph"]),
    ("complete", &["completegraph"]),
    ("grid", &["gridgraph"]),
    ("petersen", &["petersengraph"]),
    ("subsets", &["combinations", "powerset"]),
    ("sort", &["sorted"]),
    ("len", &["length"]),
];

/// The built-in that others call `name`, in any case and with or without underscores.
pub fn our_word_for(name: &str) -> Option<&'static str> {
    let plain = name.replace(['_', '-', ' '], "").to_lowercase();
    OTHER_WORDS
        .iter()
        .find(|(_, others)| others.contains(&&*plain))
        .map(|row| row.0)
}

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
        CONSTANTS
            .iter()
            .map(|&(signature, about, _)| Entry { section: "Constants", signature, about, example: None });
    let written = library::declarations().iter().map(|declared| Entry {
        section: declared.section,
        signature: declared.signature,
        about: &declared.about,
        example: Some(declared.example),
    });
    builtins.chain(written).chain(constants)
}
