//! The one cache of searches, kept so that the next question about a position or its options finds their tables.
//!
//! Most engines `take` a search out, use it with no lock held, and `put` it back. A search that many threads or nested
//! questions may use at once stays in the cache, and is `share`d. Either kind gives its memory back when the budget needs
//! it, but never while it is in use.

use crate::base::budget::Reclaim;
use crate::base::{Budget, lock};
use std::any::{Any, TypeId};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

enum Kept {
    Exclusive(Box<dyn Any + Send>),
    Shared(Arc<dyn Any + Send + Sync>),
}

impl Kept {
    fn search(&self) -> &dyn Any {
        match self {
            Self::Exclusive(search) => &**search,
            Self::Shared(search) => &**search,
        }
    }

    fn kind(&self) -> TypeId {
        self.search().type_id()
    }

    fn is_idle(&self) -> bool {
        match self {
            Self::Exclusive(_) => true,
            Self::Shared(search) => Arc::strong_count(search) == 1,
        }
    }
}

#[derive(Default)]
pub struct SearchCache(Arc<Searches>);

#[derive(Default)]
struct Searches {
    oldest_first: Mutex<Vec<Kept>>,
    /// Lets a sweep of tiny games pass an empty cache without taking its lock.
    count: AtomicUsize,
}

impl Searches {
    fn change<R>(&self, change: impl FnOnce(&mut Vec<Kept>) -> R) -> R {
        let mut kept = lock(&self.oldest_first);
        let result = change(&mut kept);
        self.count.store(kept.len(), Relaxed);
        result
    }

    /// Hands `action` the list, and the place of the newest search that `fits`.
    fn with_newest<T: Any, R>(&self, fits: impl Fn(&T) -> bool, action: fn(&mut Vec<Kept>, usize) -> R) -> Option<R> {
        if self.count.load(Relaxed) == 0 {
            return None;
        }
        self.change(|kept| {
            let place = kept.iter().rposition(|kept| kept.search().downcast_ref().is_some_and(&fits))?;
            Some(action(kept, place))
        })
    }
}

impl Reclaim for Searches {
    fn release_some(&self) -> bool {
        if self.count.load(Relaxed) == 0 {
            return false;
        }
        let oldest = self.change(|kept| kept.extract_if(.., |kept| kept.is_idle()).next());
        oldest.is_some()
    }
}

impl SearchCache {
    /// Removes the newest search that `fits`, which must not solve or lease anything.
    pub fn take<T: Any>(&self, fits: impl Fn(&T) -> bool) -> Option<Box<T>> {
        match self.0.with_newest(fits, Vec::remove)? {
            Kept::Exclusive(search) => search.downcast().ok(),
            Kept::Shared(_) => None,
        }
    }

    /// Keeps a search whose memory is leased from `budget`. This takes a lock, so leave out the tiny ones.
    pub fn put<T: Any + Send>(&self, search: Box<T>, budget: &Budget) {
        self.add(Kept::Exclusive(search), budget.tuning().searches_kept, budget);
    }

    /// The newest shared search that `fits`, which stays in the cache.
    pub fn share<T: Any + Send + Sync>(&self, fits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let shared = self.0.with_newest(fits, |kept, place| {
            kept[place..].rotate_left(1);
            match kept.last()? {
                Kept::Shared(search) => Some(search.clone()),
                Kept::Exclusive(_) => None,
            }
        });
        shared.flatten()?.downcast().ok()
    }

    /// Keeps a search for `share`, among at most `most` idle ones of its type.
    pub fn put_shared<T: Any + Send + Sync>(&self, search: &Arc<T>, most: usize, budget: &Budget) {
        self.add(Kept::Shared(search.clone()), most, budget);
    }

    /// Drops a shared search that is of no more use.
    pub fn remove_shared<T: Any>(&self, search: &T) {
        self.0.with_newest(|kept: &T| std::ptr::eq(kept, search), Vec::remove);
    }

    fn add(&self, search: Kept, most: usize, budget: &Budget) {
        budget.reclaim_from(Arc::downgrade(&self.0) as _);
        let kind = search.kind();
        let is_rival = |kept: &Kept| kept.kind() == kind && kept.is_idle();
        let _dropped_outside_the_lock = self.0.change(|kept| {
            kept.push(search);
            if kept.iter().filter(|kept| is_rival(kept)).count() <= most {
                return None;
            }
            kept.extract_if(.., |kept| is_rival(kept)).next()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Lease;

    fn leased(name: &'static str, budget: &Budget) -> (&'static str, Lease) {
        let mut lease = budget.lease();
        lease.grow(40).unwrap();
        (name, lease)
    }

    #[test]
    fn the_oldest_search_gives_its_memory_to_a_lease_that_needs_it() {
        let cache = SearchCache::default();
        let budget = Budget::new(100, 1);
        for name in ["old", "new"] {
            cache.put(Box::new(leased(name, &budget)), &budget);
        }
        budget.lease().grow(50).unwrap();
        let take = |name: &str| cache.take::<(&str, Lease)>(|search| search.0 == name).is_some();
        assert_eq!([take("old"), take("new"), take("new")], [false, true, false]);
    }

    #[test]
    fn a_shared_search_stays_while_it_is_in_use() {
        let cache = SearchCache::default();
        let budget = Budget::new(100, 1);
        let in_use = Arc::new(leased("in use", &budget));
        cache.put_shared(&in_use, 1, &budget);
        cache.put_shared(&Arc::new(leased("idle", &budget)), 1, &budget);
        budget.lease().grow(50).unwrap();
        let has = |name: &str| cache.share::<(&str, Lease)>(|search| search.0 == name).is_some();
        assert_eq!([has("in use"), has("idle")], [true, false]);
    }
}
