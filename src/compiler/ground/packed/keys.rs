//! The key of a packed state: what still matters of it, in one of its symmetric images.
//!
//! Of a small group, the image with the least fingerprint is taken. Of a larger one, a few members are applied for as long
//! as any makes the key smaller. That may stop short of the least, which only loses some sharing. A group that is too large
//! to list gives each key a canonical image, through its stabiliser chain.

use super::{Assembler, Field, Fingerprints, Layout, Lookups, Packing, Registers, Row};
use crate::compiler::ground::analysis::{KeyPart, KeyPermutation, Symmetries};
use crate::compiler::ground::{Program, Term};
use crate::graph::Chain;
use itertools::Itertools;
use smallvec::SmallVec;
use std::sync::Arc;

/// A larger group is not tried in full. Some of its members are, for as long as they make the key smaller.
const LARGEST_GROUP_TRIED: usize = 48;
const MEMBERS_TRIED_OF_LARGER: usize = 32;

/// How keys are made, before there is code for it.
pub struct KeyPlan {
    pub parts: Vec<KeyPart>,
    /// The last field is for the player to move.
    packing: Packing,
    /// The truth for each bit, unless the key is the state itself.
    bits: Option<Vec<Term>>,
}

impl KeyPlan {
    /// Keys that forget nothing.
    pub fn whole(program: &Program) -> Self {
        let parts = program.variables.iter().copied().map(KeyPart::Whole).collect_vec();
        Self {
            packing: Packing::of(parts.iter().map(|part| part.size(&program.terms)).chain([2])),
            parts,
            bits: None,
        }
    }

    pub fn of(program: &mut Program, mut parts: Vec<KeyPart>) -> Self {
        let terms = &mut program.terms;
        parts.retain(|part| part.size(terms) > 1);
        let packing = Packing::of(parts.iter().map(|part| part.size(terms)).chain([2]));
        let mut bits = vec![Term::FALSE; packing.bits()];
        for (part, field) in parts.iter().zip(&packing.fields) {
            for at in 0..field.bits {
                bits[64 * field.word + (field.shift + at) as usize] = part.bit(terms, at);
            }
        }
        Self { parts, packing, bits: Some(bits) }
    }

    pub fn drops_irrelevant(&self) -> bool {
        self.bits.is_some()
    }

    pub fn words(&self) -> usize {
        self.packing.words()
    }
}

pub struct Keys {
    pub words: usize,
    bits: Option<Row>,
    turn_in_state: Field,
    turn: Field,
    /// For each symmetry, the lookups for each word of a key's image.
    images: Vec<Vec<Lookups>>,
    /// The bits that no symmetry moves, and no lookup gives.
    fixed: Vec<u64>,
    /// These are there if the images are those of the whole group.
    fingerprints: Option<Fingerprints>,
    labelling: Option<Labelling>,
}

/// A key as a set of the points that a chain permutes. Each code of each part that can move is one, or else none if it is 0.
struct Labelling {
    chain: Arc<Chain>,
    /// For each part that can move, its field and the point for each of its codes.
    parts: Vec<(Field, Vec<Option<u16>>)>,
    /// The field and the code of each point.
    points: Vec<(Field, u64)>,
}

impl Labelling {
    fn new(chain: Arc<Chain>, points: &[(usize, usize)], fields: &[Field]) -> Self {
        let mut parts: Vec<(Field, Vec<Option<u16>>)> = Vec::new();
        for (&(part, code), point) in points.iter().zip(0..) {
            if parts.last().is_none_or(|last| last.0 != fields[part]) {
                parts.push((fields[part], vec![None; 1 << fields[part].bits]));
            }
            let last = parts.len() - 1;
            parts[last].1[code] = Some(point);
        }
        Self {
            chain,
            parts,
            points: points.iter().map(|&(part, code)| (fields[part], code as u64)).collect(),
        }
    }

    fn make_canonical(&self, key: &mut [u64]) {
        let mut set = SmallVec::<[u16; 64]>::new();
        for (field, points) in &self.parts {
            set.extend(points[field.read(key) as usize]);
            field.write(key, 0);
        }
        self.chain.make_canonical(&mut set);
        for point in set {
            let (field, code) = self.points[usize::from(point)];
            field.write(key, code);
        }
    }
}

impl Keys {
    pub fn new(plan: &KeyPlan, symmetries: &Symmetries, layout: &Layout, code: &mut Assembler<'_>) -> Self {
        let fields = &plan.packing.fields;
        let words = plan.words();
        let is_whole_group = symmetries.count() <= LARGEST_GROUP_TRIED;
        let turn = fields[plan.parts.len()];
        let mut fixed = vec![0; words];
        let moving = fields[..plan.parts.len()]
            .iter()
            .map(|&field| if field.bits > 8 { Field::default() } else { field });
        let moving = moving.collect_vec();
        for field in fields.iter().filter(|&&field| field.bits > 8 || field == turn) {
            fixed[field.word] |= field.mask();
        }
        let image = |permutation: &KeyPermutation| {
            code.tables.mapping(&moving, words, |part, code| {
                permutation[part].get(code).map(|&(part, code)| (fields[part], code))
            })
        };
        let tried = symmetries.selection(if is_whole_group {
            LARGEST_GROUP_TRIED
        } else {
            MEMBERS_TRIED_OF_LARGER
        });
        let labelling = symmetries
            .chain
            .as_ref()
            .map(|(chain, points)| Labelling::new(chain.clone(), points, fields));
        let images = tried.iter().filter(|_| labelling.is_none()).map(image).collect_vec();
        let fingerprints = (is_whole_group && !images.is_empty()).then(|| Fingerprints::new(&moving, &tried));
        let bits = plan.bits.as_ref().map(|bits| Row::new(bits, code));
        Self {
            words,
            bits,
            turn_in_state: layout.turn,
            turn,
            images,
            fixed,
            fingerprints,
            labelling,
        }
    }

    pub fn image_count(&self) -> usize {
        self.images.len()
    }

    #[inline(always)]
    pub fn write<const WORDS: usize>(
        &self,
        registers: &mut Registers,
        state: &[u64; WORDS],
        key: &mut [u64],
        uses_symmetry: bool,
    ) {
        match &self.bits {
            None => {
                for (at, own) in state.iter().enumerate() {
                    if let Some(word) = key.get_mut(at) {
                        *word = *own;
                    }
                }
            }
            Some(bits) => {
                for (word, own) in key.iter_mut().zip(bits.of(registers, state)) {
                    *word = own;
                }
                key[self.turn.word] |= self.turn_in_state.read(state) << self.turn.shift;
            }
        }
        if let Some(labelling) = &self.labelling {
            labelling.make_canonical(key);
        } else if uses_symmetry && let Some(fingerprints) = &self.fingerprints {
            if let Some(index) = fingerprints.least_image(key) {
                self.apply(&self.images[index], key);
            }
        } else if uses_symmetry && !self.images.is_empty() {
            self.make_smaller(key);
        }
    }

    #[inline(always)]
    fn apply(&self, image: &[Lookups], key: &mut [u64]) {
        match *key {
            [only] => key[0] = self.word_of_image(image, &[only], 0),
            [first, second] => {
                key[0] = self.word_of_image(image, &[first, second], 0);
                key[1] = self.word_of_image(image, &[first, second], 1);
            }
            _ => {
                let own = SmallVec::<[u64; 16]>::from_slice(key);
                for (at, word) in key.iter_mut().enumerate() {
                    *word = self.word_of_image(image, &own, at);
                }
            }
        }
    }

    #[inline(always)]
    fn word_of_image(&self, image: &[Lookups], key: &[u64], at: usize) -> u64 {
        image[at].apply(key) | key[at] & self.fixed[at]
    }

    fn make_smaller(&self, key: &mut [u64]) {
        let mut own = SmallVec::<[u64; 16]>::from_slice(key);
        let mut tried = 0;
        let mut next = 0;
        while tried < self.images.len() {
            let image = &self.images[next];
            tried += 1;
            next = if next + 1 == self.images.len() { 0 } else { next + 1 };
            let word = |at: usize| self.word_of_image(image, &own, at);
            // Most images are told to be larger by their first word.
            let Some((first, differing)) = (0..key.len()).map(|at| (at, word(at))).find(|&(at, word)| word != key[at])
            else {
                continue;
            };
            if differing < key[first] {
                key[first] = differing;
                for (at, later) in key.iter_mut().enumerate().skip(first + 1) {
                    *later = word(at);
                }
                own.copy_from_slice(key);
                tried = 0;
            }
        }
    }
}
