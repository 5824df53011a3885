//! One thread of a packed search. It asks whether a part has a given nimber, as Lemoine and Viennot do: it has, if no
//! option has that nimber and the part has no smaller one.

use super::Packed;
use super::facts::Facts;
use super::naming::{Name, Speller, plain};
use super::options::Choice;
use super::small::Small;
use crate::base::{Budget, deeper};
use crate::p;
use crate::solve::bits::Bits;
use crate::solve::table::Key;
use crate::solve::team::Team;

/// How many positions a thread searches between looks at the budget and at the other threads.
const BATCH: u64 = 32;
/// No part has this nimber, and no fact rules it out, so asking about it finds the true one.
pub const ANY: u32 = u32::MAX >> 1;

/// What a thread keeps from one question to the next.
pub struct Desk<const WORDS: usize> {
    pub small: Small<WORDS>,
    pub speller: Speller,
}

/// Why a thread leaves a question open.
#[derive(Clone, Copy)]
enum Halt {
    /// The budget or the allowance has run out, or another thread has the answer.
    Stopped,
    /// Another thread has learnt something about the part at this depth of the path.
    Overtaken { depth: u32, facts: Facts },
}

/// A part on the path, and the nimber that its options are being searched for.
struct Step {
    name: Name,
    nimber: u32,
}

pub struct Worker<'a, const WORDS: usize> {
    search: &'a Packed<WORDS>,
    desk: &'a mut Desk<WORDS>,
    budget: &'a Budget,
    team: Option<&'a Team>,
    /// The worker stops after this many positions.
    pub allowance: u64,
    pub positions: u64,
    path: Vec<Step>,
    /// How much of the path is marked as busy.
    announced: usize,
    /// The options of each part on the path, the names of some, and the order in which the open ones are tried.
    choices: Vec<Choice<WORDS>>,
    names: Vec<Name>,
    agenda: Vec<u64>,
}

impl<'a, const WORDS: usize> Worker<'a, WORDS> {
    pub fn new(
        search: &'a Packed<WORDS>,
        desk: &'a mut Desk<WORDS>,
        budget: &'a Budget,
        team: Option<&'a Team>,
    ) -> Self {
        let (path, choices, names, agenda) = Default::default();
        Self {
            search,
            desk,
            budget,
            team,
            allowance: u64::MAX,
            positions: 0,
            path,
            announced: 0,
            choices,
            names,
            agenda,
        }
    }

    /// Facts that say whether `part` has the nimber `goal`, or `None` after a stop.
    pub fn run(&mut self, part: Bits<WORDS>, goal: u32) -> Option<Facts> {
        let facts = self.decide(part, goal).ok();
        self.budget.count_positions(self.positions % BATCH);
        facts
    }

    #[inline(always)]
    fn key<'n>(&self, name: &'n Name) -> Key<'n> {
        Key::new(&name[..self.search.width])
    }

    #[inline(always)]
    fn known(&self, name: &Name) -> Facts {
        Facts(self.search.table.get(self.key(name)).unwrap_or(0))
    }

    #[inline(never)]
    fn name(&mut self, part: Bits<WORDS>) -> Name {
        let Packed { field, likeness, width, .. } = self.search;
        if field.splits
            && part.count() <= p(16) as u32
            && let Some(name) = self.desk.speller.spell(field.trimmed(part), *width)
        {
            return name;
        }
        let is_early = p(17) as usize * part.count() as usize >= field.near.len();
        plain(if is_early { likeness.least_image(part) } else { part }, *width)
    }

    fn decide(&mut self, part: Bits<WORDS>, goal: u32) -> Result<Facts, Halt> {
        let name = self.name(part);
        self.settle(part, &name, self.known(&name), goal)
    }

    /// Adds to `facts` until they say whether `part` has the nimber `goal`.
    fn settle(&mut self, part: Bits<WORDS>, name: &Name, mut facts: Facts, goal: u32) -> Result<Facts, Halt> {
        if facts.verdict(goal).is_some() {
            return Ok(facts);
        }
        self.positions += 1;
        if self.positions.is_multiple_of(BATCH) {
            self.look_around()?;
        }
        let (depth, first, named, started) = (self.path.len(), self.choices.len(), self.names.len(), self.positions);
        let (field, small) = (&self.search.field, &mut self.desk.small);
        self.search.expand(part, &mut self.choices, |part, size| small.cheap(field, part, size));
        self.path.push(Step { name: *name, nimber: 0 });
        let mut levels = || self.try_nimbers(first, &mut facts, goal);
        let settled = if depth % 16 == 0 { deeper(levels) } else { levels() };
        self.path.truncate(depth);
        self.choices.truncate(first);
        self.names.truncate(named);
        if let Some(team) = self.team {
            facts = facts.and(self.known(name));
            if self.announced > depth {
                self.announced = depth;
                team.release(self.key(name).hash());
            }
        }
        self.search.table.insert(self.key(name), facts.0, self.positions - started);
        settled.map(|()| facts)
    }

    /// Rules out one nimber after another. The first that no option has is the part's own.
    #[inline(always)]
    fn try_nimbers(&mut self, first: usize, facts: &mut Facts, goal: u32) -> Result<(), Halt> {
        let (depth, listed) = (self.path.len() - 1, self.agenda.len());
        for nimber in 0.. {
            let reached = self.choices[first..].iter().filter_map(Choice::nimber);
            *facts = reached.fold(*facts, |facts, reached| facts.and(Facts::other_than(reached)));
            if facts.verdict(goal).is_some() {
                break;
            }
            if facts.verdict(nimber).is_some() {
                continue;
            }
            self.path[depth].nimber = nimber;
            let found = self.has_option(first, nimber, goal);
            self.agenda.truncate(listed);
            *facts = facts.and(match found {
                Ok(found) => found,
                Err(Halt::Overtaken { depth: decided, facts }) if decided as usize == depth => facts,
                Err(halt) => return Err(halt),
            });
            if self.announced > depth {
                self.search.table.insert(self.key(&self.path[depth].name), facts.0, self.positions);
            }
        }
        Ok(())
    }

    /// Searches the options for `nimber`, which is the least that the part may have. One that has `goal` will do too.
    #[inline(always)]
    fn has_option(&mut self, first: usize, nimber: u32, goal: u32) -> Result<Facts, Halt> {
        let found = |choice: &Choice<WORDS>| {
            choice.nimber().filter(|&own| own == nimber || own == goal && own < 31).map(Facts::other_than)
        };

        // 1. List the options that may have it, the most promising first.
        let start = self.agenda.len();
        for (index, choice) in self.choices.iter().enumerate().skip(first) {
            match choice.verdict(nimber) {
                Some(true) => return Ok(Facts::other_than(nimber)),
                Some(false) => {}
                None => self.agenda.push(u64::from(choice.rank(nimber)) << 32 | index as u64),
            }
        }
        self.agenda[start..].sort_unstable();

        let (mut next, mut surveyed, end) = (start, start, self.agenda.len());
        let mut batch = p(8) as usize;
        while next < self.agenda.len() {
            // 2. Look the next few up together, and let what is known of them decide their order.
            if next == surveyed && next < end {
                surveyed = end.min(next + batch);
                batch = p(18) as usize;
                for place in next..surveyed {
                    let name = self.name_of(self.agenda[place] as u32 as usize);
                    self.search.table.prefetch(self.key(&self.names[name]));
                }
                for place in next..surveyed {
                    let index = self.agenda[place] as u32 as usize;
                    let choice = self.refreshed(index);
                    if let Some(found) = found(&choice) {
                        return Ok(found);
                    }
                    self.agenda[place] = u64::from(choice.rank(nimber)) << 32 | index as u64;
                }
                self.agenda[next..surveyed].sort_unstable();
            }

            // 3. Search one. If another thread is at it, it goes to the end of the list.
            let index = self.agenda[next] as u32 as usize;
            next += 1;
            if self.choices[index].verdict(nimber).is_some() {
                continue;
            }
            if next > start + p(20) as usize && next <= end && self.is_busy(index) {
                self.agenda.push(index as u64);
                continue;
            }
            self.examine(index, nimber)?;
            if let Some(found) = found(&self.choices[index]) {
                return Ok(found);
            }
        }
        Ok(Facts::exactly(nimber))
    }

    /// Where the name of an option's largest part is kept.
    #[inline(always)]
    fn name_of(&mut self, index: usize) -> usize {
        let Choice { name, largest, .. } = self.choices[index];
        if let Some(place) = name {
            return place as usize;
        }
        let name = self.name(largest);
        self.choices[index].name = Some(self.names.len() as u32);
        self.names.push(name);
        self.names.len() - 1
    }

    /// An option, with what the table now knows of its largest part.
    #[inline(always)]
    fn refreshed(&mut self, index: usize) -> Choice<WORDS> {
        let name = self.name_of(index);
        self.choices[index].facts = self.choices[index].facts.and(self.known(&self.names[name]));
        self.choices[index]
    }

    /// Finds out whether an option has `nimber`.
    #[inline(always)]
    fn examine(&mut self, index: usize, nimber: u32) -> Result<(), Halt> {
        let Choice { mut others, mut offset, .. } = self.choices[index];
        while let Some(part) = self.search.field.next_part(&mut others) {
            offset ^= self.nimber(part)?;
        }
        (self.choices[index].others, self.choices[index].offset) = (Bits::EMPTY, offset);
        let (Choice { largest, facts, .. }, name) = (self.refreshed(index), self.name_of(index));
        let facts = self.settle(largest, &{ self.names[name] }, facts, nimber ^ offset)?;
        self.choices[index].facts = facts;
        if let Some(nimber) = facts.nimber()
            && largest.count() <= p(4) as u32
        {
            self.desk.small.insert(largest, nimber);
        }
        Ok(())
    }

    fn nimber(&mut self, part: Bits<WORDS>) -> Result<u32, Halt> {
        let nimber = self.decide(part, ANY)?.nimber().expect("only the nimber itself settles `ANY`");
        self.desk.small.insert(part, nimber);
        Ok(nimber)
    }

    #[inline(always)]
    fn is_busy(&mut self, index: usize) -> bool {
        self.team.is_some_and(|team| {
            let name = self.name_of(index);
            team.is_busy(self.key(&self.names[name]).hash())
        })
    }

    #[cold]
    fn look_around(&mut self) -> Result<(), Halt> {
        self.budget.count_positions(BATCH);
        if self.team.is_some_and(Team::is_done) || self.positions >= self.allowance || self.budget.check().is_err() {
            return Err(Halt::Stopped);
        }
        let Some(team) = self.team else { return Ok(()) };
        for (depth, step) in self.path.iter().enumerate() {
            let facts = self.known(&step.name);
            if facts.verdict(step.nimber).is_some() {
                return Err(Halt::Overtaken { depth: depth as u32, facts });
            }
            team.claim(self.key(&step.name).hash());
            self.announced = self.announced.max(depth + 1);
        }
        Ok(())
    }
}
