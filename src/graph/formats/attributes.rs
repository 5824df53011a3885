//! The attributes of a vertex, an edge or a graph that matter to ngame.

use super::Attribute;
use super::input::{Input, Word};

#[derive(Clone, Debug, Default)]
pub(super) struct Attributes<'a> {
    /// With the rank of the attribute that gave it.
    pub heap: Option<(u8, Word<'a>)>,
    /// With the index in `LABELS` of the attribute that gave it.
    pub label: Option<(u8, Word<'a>)>,
    pub start: Option<Word<'a>>,
    /// Whether the file's picture has an arrow at the tail, and at the head.
    pub arrows: [Option<bool>; 2],
    /// Whether such an arrow has the shape `none`, which DOT sets apart from the direction.
    pub hidden_arrows: [Option<bool>; 2],
}

/// The attributes that usually name a vertex. The later one wins.
pub(super) const LABELS: [&str; 2] = ["name", "label"];

impl Attribute {
    /// How good a match the attribute or column `name` is, if it is one. Of the `usual` ones, the later is better.
    pub(super) fn rank(&self, name: &str, usual: [&str; 2]) -> Option<u8> {
        match self {
            Self::Usual => usual
                .iter()
                .position(|usual| name.eq_ignore_ascii_case(usual))
                .map(|rank| rank as u8),
            Self::Named(named) => name.eq_ignore_ascii_case(named).then_some(0),
            Self::Ignored => None,
        }
    }
}

impl<'a> Attributes<'a> {
    /// Notes an attribute, if it matters.
    pub fn set(&mut self, input: &Input, name: &str, value: Word<'a>) {
        // In DOT, `\N` stands for the vertex's own id.
        let is_name = !matches!(value.text.trim(), "" | "\\N");
        let heap = input.heap_rank(name).map(|rank| (rank, value.clone()));
        let label = input
            .options
            .labels
            .rank(name, LABELS)
            .filter(|_| is_name)
            .map(|rank| (rank, value.clone()));
        let start = (heap.is_none() && name.eq_ignore_ascii_case("start")).then_some(value);
        self.overlay(&Self { heap, label, start, ..Self::default() });
    }

    /// A weight in the place that a format sets aside for one.
    pub fn weighing(input: &Input, weight: Option<Word<'a>>) -> Self {
        let heap = weight
            .filter(|_| input.options.weights == Attribute::Usual)
            .map(|word| (0, word));
        Self { heap, ..Self::default() }
    }

    /// Takes over whatever `later` sets.
    pub fn overlay(&mut self, later: &Self) {
        let rank = |ranked: &Option<(u8, Word)>| ranked.as_ref().map(|(rank, _)| *rank);
        for (own, later) in [(&mut self.heap, &later.heap), (&mut self.label, &later.label)] {
            if rank(later) >= rank(own) {
                own.clone_from(later);
            }
        }
        self.start = later.start.clone().or(self.start.take());
        for end in 0..2 {
            self.arrows[end] = later.arrows[end].or(self.arrows[end]);
            self.hidden_arrows[end] = later.hidden_arrows[end].or(self.hidden_arrows[end]);
        }
    }

    pub fn has_arrows(&self) -> bool {
        self.arrows.iter().chain(&self.hidden_arrows).any(Option::is_some)
    }

    /// Whether an arrow is seen at the tail, and at the head, of an edge that is `directed` or not.
    pub fn drawn_arrows(&self, directed: bool) -> [bool; 2] {
        [0, 1].map(|end| self.arrows[end].unwrap_or(directed && end == 1) && self.hidden_arrows[end] != Some(true))
    }
}
