//! The interpreter's answers to queries, kept in the lower half of the heap.
//!
//! Each site has a hash table of all its answers. If its keys are flat, it also has a direct-mapped cache in the heap, which
//! the code reads itself. So a query on a vertex soon costs a few loads, as a table would in a solver written by hand.

use super::{Fault, Instance};
use crate::base::{Error, ErrorKind};
use crate::compiler::code::Heap;
use crate::compiler::typed::compiled::{Compiled, Site};
use crate::compiler::typed::data::{BitWriter, Layout, Memory, StoreError, Type};
use crate::compiler::typed::knowledge::Lesson;
use crate::compiler::typed::slowness;
use crate::eval::Value;
use crate::solve::kernel::marks::mark;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const SMALLEST_CACHE: usize = 16;
const LARGEST_CACHE: usize = 1 << 16;

/// Why a query has no answer.
pub enum Unanswered {
    /// The interpreter has failed, or has given what the code cannot take.
    Refused,
    NoRoom,
    Halted(Fault),
}

pub struct Answers {
    sites: Vec<SiteAnswers>,
    /// Where the next answer goes.
    top: i64,
    pub is_full: bool,
    packed_key: Vec<u64>,
}

#[derive(Default)]
struct SiteAnswers {
    /// By the packed key.
    addresses: FxHashMap<SmallVec<[u64; 2]>, i64>,
    cache_entries: usize,
    times_asked: usize,
}

impl From<Error> for Unanswered {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Interrupted => Self::Halted(Fault::Failed(error)),
            _ => Self::Refused,
        }
    }
}

impl Answers {
    pub fn new(compiled: &Compiled) -> Self {
        Self {
            sites: compiled.sites.iter().map(|_| SiteAnswers::default()).collect(),
            top: compiled.reserved,
            is_full: false,
            packed_key: Vec::new(),
        }
    }

    pub fn forget(&mut self, compiled: &Compiled, heap: &mut Heap) {
        mark("forgot the answers to queries");
        for site in &mut self.sites {
            site.addresses.clear();
            site.cache_entries = 0;
        }
        self.top = compiled.reserved;
        heap.slice_mut(0, self.top as usize).fill(0);
    }

    /// The address of the answer for the key that the code has put in place. `entry` is where its cache has missed.
    pub fn ask(&mut self, instance: &Instance, index: usize, entry: i64, heap: &mut Heap) -> Result<i64, Unanswered> {
        let site = &instance.compiled.sites[index];
        let key: SmallVec<[i64; 8]> = heap.slice(site.key_address, site.key.width()).into();
        self.packed_key.clear();
        let mut bits = BitWriter::new(&mut self.packed_key);
        site.key.pack(&key, heap, &mut bits);
        bits.finish();
        let packed = SmallVec::from_slice(&self.packed_key);
        let address = match self.sites[index].addresses.get(&packed) {
            Some(&address) => address,
            None => {
                let answer = self.interpret(instance, index, &key, heap)?;
                let address = self.keep(instance, site, &answer, heap)?;
                self.sites[index].addresses.insert(packed, address);
                address
            }
        };
        if key.is_empty() {
            heap.set(site.cache_address, address);
        } else if site.key.is_flat() {
            if self.sites[index].cache_entries > 0 {
                heap.set(entry, address);
                heap.slice_mut(entry + 1, key.len()).copy_from_slice(&key);
            }
            self.grow_cache(index, site, heap)?;
        }
        Ok(address)
    }

    fn interpret(&mut self, instance: &Instance, index: usize, key: &[i64], heap: &Heap) -> Result<Value, Unanswered> {
        let site = &instance.compiled.sites[index];
        self.sites[index].times_asked += 1;
        slowness::note_query(instance, site, self.sites[index].times_asked)?;
        let Layout::Tuple(layouts) = &site.key else {
            unreachable!("a key is a tuple")
        };
        let mut changing = SmallVec::<[Value; 4]>::new();
        let mut at = 0;
        for layout in layouts {
            changing.push(layout.read(&key[at..], heap, &instance.boxes)?);
            at += layout.width();
        }
        Ok(instance
            .board
            .answer(&site.query, &mut changing.into_iter(), &instance.compiled.knowledge)?)
    }

    fn keep(&mut self, instance: &Instance, site: &Site, answer: &Value, heap: &mut Heap) -> Result<i64, Unanswered> {
        let mut memory = self.memory(heap);
        let mut words = Vec::new();
        let stored = site.answer.store(answer, &mut words, &mut memory, &instance.boxes);
        let stored = stored.and_then(|()| memory.push(&words));
        instance.budget.check()?;
        match stored {
            Ok(address) => {
                self.top = memory.top;
                Ok(address)
            }
            Err(StoreError::NoRoom) => Err(self.no_room()),
            Err(StoreError::Failed(_)) => Err(Unanswered::Halted(Fault::Beyond)),
            Err(StoreError::Misfit) => Err(misfit(site, answer)),
        }
    }

    fn memory<'h>(&self, heap: &'h mut Heap) -> Memory<'h> {
        Memory { top: self.top, limit: heap.size() as i64 / 2, heap }
    }

    fn no_room(&mut self) -> Unanswered {
        self.is_full = true;
        Unanswered::NoRoom
    }

    /// Keeps a cache at most half full. A new one starts empty.
    fn grow_cache(&mut self, index: usize, site: &Site, heap: &mut Heap) -> Result<(), Unanswered> {
        let SiteAnswers { addresses, cache_entries, .. } = &self.sites[index];
        let room_needed = if site.key.width() == 1 {
            addresses.len()
        } else {
            2 * addresses.len()
        };
        if room_needed <= *cache_entries || *cache_entries >= LARGEST_CACHE {
            return Ok(());
        }
        let entries = SMALLEST_CACHE.max(4 * cache_entries);
        let words = entries * (1 + site.key.width());
        let table = self.memory(heap).allocate(words).map_err(|_| self.no_room())?;
        self.top += words as i64;
        self.sites[index].cache_entries = entries;
        heap.slice_mut(table, words).fill(0);
        heap.slice_mut(site.cache_address, 2)
            .copy_from_slice(&[table, entries as i64 - 1]);
        Ok(())
    }
}

fn misfit(site: &Site, answer: &Value) -> Unanswered {
    let lesson = match &site.needed {
        None => Lesson::Answer(site.query.clone(), answer.clone()),
        Some(needed) if needed.join(&Type::of(answer)) == *needed => Lesson::Universe(needed.clone(), answer.clone()),
        Some(_) => return Unanswered::Refused,
    };
    Unanswered::Halted(Fault::Lesson(lesson))
}
