//! The options of a part, and the order in which they are tried.

use super::Packed;
use super::facts::Facts;
use crate::p;
use crate::solve::bits::Bits;

/// What a move leaves: the largest part is asked a question, and the others have their nimbers found.
#[derive(Clone, Copy)]
pub struct Choice<const WORDS: usize> {
    pub largest: Bits<WORDS>,
    /// The parts whose nimbers are not yet in `offset`.
    pub others: Bits<WORDS>,
    pub offset: u32,
    /// What is known of `largest`.
    pub facts: Facts,
    /// Where the worker keeps the name of `largest`, once it has one.
    pub name: Option<u32>,
    pub ends: [u8; 2],
    effort: i32,
}

impl<const WORDS: usize> Choice<WORDS> {
    /// Whether the option has this nimber, if that is known.
    #[inline(always)]
    pub fn verdict(&self, nimber: u32) -> Option<bool> {
        self.facts.verdict(nimber ^ self.offset).filter(|_| self.others.is_empty())
    }

    #[inline(always)]
    pub fn nimber(&self) -> Option<u32> {
        self.facts.nimber().filter(|_| self.others.is_empty()).map(|nimber| nimber ^ self.offset)
    }

    /// The option of least rank is the first to be asked whether it has this nimber.
    #[inline(always)]
    pub fn rank(&self, nimber: u32) -> u16 {
        let wanted = nimber ^ self.offset;
        let open = self.facts.open_below(wanted) as i32;
        let ruled_out = wanted.min(31) as i32 - open;
        let is_solved = self.facts.nimber().is_some();
        let rank =
            if is_solved { p(7) * self.others.count() as i32 } else { self.effort + p(6) * open - p(9) * ruled_out };
        (rank + 4096).clamp(0, u16::MAX.into()) as u16
    }
}

impl<const WORDS: usize> Packed<WORDS> {
    /// Adds the options of `part` to `choices`. `cheap` gives the nimber of a part that needs no search.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        part: Bits<WORDS>,
        choices: &mut Vec<Choice<WORDS>>,
        mut cheap: impl FnMut(Bits<WORDS>, u32) -> Option<u32>,
    ) {
        let (field, first) = (&self.field, choices.len());
        let mut remoteness = [0u8; 256];
        if field.splits && p(5) != 0 {
            self.measure_remoteness(part, &mut remoteness);
        }
        field.each_move(part, |ends, rest| {
            let (mut rest, mut offset) = field.without_strays(self.likeness.tidied(rest));
            let (mut largest, mut size, mut others) = (Bits::EMPTY, 0, Bits::EMPTY);
            let mut facts = Facts::exactly(u32::from(field.is_misere && rest.is_empty()));
            while let Some(part) = field.next_part(&mut rest) {
                let count = part.count();
                match cheap(part, count) {
                    Some(nimber) => offset ^= nimber,
                    None if count > size => (others, largest, size, facts) = (others | largest, part, count, Facts(0)),
                    None => others |= part,
                }
            }
            let remoteness: i32 = ends.iter().map(|&end| i32::from(remoteness[end as usize % 256])).sum();
            let mut effort = p(14) * size as i32 + p(7) * others.count() as i32 + p(5) * remoteness;
            if p(10) != 0 {
                effort += p(10) * (field.reach.tally(largest).1 & largest).count() as i32;
            }
            if p(11) != 0 {
                effort += p(11) * ends.iter().map(|&end| (field.near[end as usize] & part).count() as i32).sum::<i32>();
            }
            choices.push(Choice {
                largest,
                others,
                offset,
                facts,
                name: None,
                ends: ends.map(|end| end as u8),
                effort,
            });
        });
        if part.count() >= p(12) as u32 {
            self.favour_symmetry(part, &mut choices[first..]);
        }
    }

    /// How far each vertex is from being central: the most steps to one of a few vertices on the rim.
    #[inline(always)]
    fn measure_remoteness(&self, part: Bits<WORDS>, remoteness: &mut [u8; 256]) {
        let mut from = part.least();
        for sweep in 0..p(15) {
            let (mut reached, mut layer, mut steps) = (from, from, 0);
            while !layer.is_empty() {
                if sweep > 0 {
                    layer.each(|vertex| {
                        remoteness[vertex as usize % 256] = remoteness[vertex as usize % 256].max(steps)
                    });
                }
                from = layer.least();
                layer = self.field.reach.around(layer) & part & !reached;
                reached |= layer;
                steps += 1;
            }
        }
    }

    /// A symmetric option has fewer different moves, and most of them are answered by their images.
    #[inline(always)]
    fn favour_symmetry(&self, part: Bits<WORDS>, choices: &mut [Choice<WORDS>]) {
        for mirror in &self.likeness.mirrors {
            let unmatched = part & !mirror.image(part);
            for choice in choices.iter_mut().filter(|choice| !choice.largest.meets(unmatched)) {
                if choice.facts.nimber().is_none() && mirror.image(choice.largest) == choice.largest {
                    choice.effort -= p(13);
                    if mirror.pairs(choice.largest) {
                        choice.facts = Facts::exactly(0);
                    }
                }
            }
        }
    }
}
