//! The one table of the sizes at which a search changes its method.
//!
//! No setting changes an answer, only the time that it takes. Each budget carries a copy of the table. Tests lower the
//! thresholds, so that small boards take the paths of large ones, and benchmarks set them with `--tune NAME=VALUE`.

use super::text::closest;
use super::{Error, Result};

/// Declares each threshold once: its meaning, its name, its default, and the other values that random tests try.
macro_rules! thresholds {
    ($($(#[$meaning:meta])* $name:ident: $default:expr, tried [$($tried:expr),*];)*) => {
        #[derive(Clone, Debug)]
        pub struct Tuning {
            $($(#[$meaning])* pub $name: usize,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Tuning {
            /// The name of each threshold, with the values that random tests try besides its default.
            pub const TRIED: &[(&str, &[usize])] = &[$((stringify!($name), &[$($tried),*]),)*];

            fn field(&mut self, name: &str) -> Option<&mut usize> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

thresholds! {

    // The kernel

    /// A question that takes fewer batches of positions is not worth waking other threads for.
    batches_alone: 8, tried [0, 1];

    /// Until a thread has searched this many positions, every entry goes to the shared table.
    positions_all_shared: 30_000, tried [0];

    /// In the key of a component, a vertex with a longer code is written a bit at a time.
    longest_short_code: 63, tried [0, 5];

    /// No packed state is narrower than this. Raising it runs the code for large boards on small ones.
    fewest_words: 1, tried [2, 4, 16, 65];

    /// The cache holds this many idle searches of each kind.
    searches_kept: 4, tried [1];

    /// A key is compared with its images under at most this many automorphisms. More cost more than they save.
    most_automorphisms: 32, tried [2];

    /// On a board of more words, the tables that apply an automorphism cost more than they save.
    most_words_permuted: 4, tried [0];

    /// An endless game with fewer states is listed sooner than it is searched for a short win.
    states_before_short_wins: 1_024, tried [0];

    /// An attractor passes over all nodes for a few newcomers so often, before it finds the predecessors of each node.
    passes_before_predecessors: 24, tried [0];

    /// A search for a named winner that has taken this many positions takes a quarter as many to look for a short win.
    positions_before_short_wins: 120_000, tried [0, 200];

    // Stores and shards

    /// A question that takes fewer positions is not worth a look into the store.
    positions_unrecorded: 4_096, tried [0];

    /// A search that cannot be shared is left to one shard, once it has taken this many batches.
    batches_in_every_shard: 256, tried [1];

    /// At the start of a search, an entry goes to the store if it took this many positions to find.
    least_work_kept: 16, tried [2];

    /// A thread sends its records to the store after this many batches of positions.
    batches_per_exchange: 16, tried [1];

    /// A position that takes less work is done before other shards could hear of it.
    least_work_shared: 1 << 14, tried [16];

    /// A shard searches this much before it leaves anything to those that have not started.
    least_share: 1 << 18, tried [0];

    // Token games

    /// A board with fewer sticks is searched sooner than it is folded.
    fewest_sticks_folded: 48, tried [0];

    /// With a wider key, a position that has one move, or a token on a new place, is not looked up.
    words_always_keyed: 8, tried [0];

    /// This keeps the planes of the dense table in the processor's cache.
    most_words_per_plane: 1 << 10, tried [0, 4];

    /// If every heap is lower, the dense table would use too few bits of each word.
    lowest_dense_heap: 6, tried [1, 2];

    /// For each stick, this much of the dense table's work buys the search before it one position.
    dense_work_per_stick: 1_000, tried [1, 20, usize::MAX];

    /// A search of fewer positions is quicker to repeat than to keep.
    token_positions_worth_keeping: 5_000, tried [0];

    /// With larger heaps, nimbers are large, and asking for each in turn costs more than taking every mex.
    largest_packed_heap_for_nimbers: 12, tried [2];

    /// A board of over 16 words is packed only if its mean heap is at most this.
    largest_mean_heap_when_wide: 4, tried [0];

    /// A board with more sites is left to the plain search. Lowering this shows what the token search gains.
    most_sites_searched: usize::MAX, tried [usize::MAX];

    // Kayles

    /// A component of at most this many vertices, and never more than 12, is solved in a plain array.
    largest_tiny_kayles: 12, tried [0, 2];

    /// A component of at most this many vertices, and never more than 255, is searched as a bit set.
    largest_packed_kayles: 255, tried [2, 6];

    /// A shorter strip is as quick to search as a bit set.
    shortest_strip: 65, tried [3];

    /// Each thread keeps the nimbers of parts of at most this many vertices to itself.
    largest_cached_part: 14, tried [2];

    /// A part that takes more positions is left to the kernel, and so for a while are others of its size.
    most_endgame_positions: 1 << 15, tried [3];

    /// This is enough to encode the parts of a grid. A part that needs more is keyed by its plain set.
    key_bits_per_vertex: 5, tried [1, 20];

    /// In misère play, a smaller board is searched sooner than its components are listed.
    smallest_misere_sum: 25, tried [0];

    /// A misère board with more different components than this, for each vertex, gains too little from them.
    components_per_vertex: 12, tried [0, 1];

    /// A search of fewer positions is not worth a place in the cache.
    kayles_positions_worth_keeping: 32, tried [0];

    /// A smaller board is searched sooner than all its options are tried for a mirror.
    smallest_for_mirror_moves: 32, tried [0];

    /// On an irregular board, a proof about this nimber or a larger one costs about as much as an exhaustive search.
    least_nimber_unpruned: 3, tried [0, 1];

    /// A misère sum with a larger heap gets no catalog, which would hold every option of every smaller heap.
    largest_misere_heap: 1_000, tried [3];

    // Misère sums and loopy games

    /// A part of a misère sum with more options in its whole game is searched without a catalog.
    most_misere_options: 200_000, tried [0, 20];

    /// A misère sum of fewer parts is searched sooner than its quotient is found.
    fewest_parts_for_quotient: 4, tried [1];

    /// The quotient of a misère sum is tried for this many steps, however small its search looks.
    least_quotient_steps: 2_000, tried [0];

    /// In a cycle of more positions, sidling goes some rounds before it leaps.
    largest_leap_at_once: 48, tried [0];

    /// A loopy game with more positions in one cycle is compared as it is, without its value.
    largest_loopy_component: 2_000, tried [0];

    // Other built-in games

    /// How many bits of each word hold the sizes of blocks.
    occupation_bits_per_word: 64, tried [1];

    /// An occupation game lists this many options at first, and then as many again as all before.
    first_occupation_stage: 256, tried [1];

    /// For the winner of Snort, a region with more vertices is better searched than valued.
    largest_valued_region: 12, tried [0, 3];

    /// Col's values are all simple, so its regions are valued up to this size, and at any size if they have few cycles.
    largest_valued_col_region: 16, tried [0, 3];

    /// A placement game with fewer moves is searched sooner than its board is cut.
    fewest_moves_cut: 32, tried [0];

    /// To cut a board, two lanes are joined if they make a block of at most this many moves.
    largest_paired_lanes: 56, tried [4, 8];

    /// Such blocks are joined again while they have at most this many moves.
    largest_block: 24, tried [0, 6];

    /// Where an option of a placement game typically takes this many positions, it is ranked by the replies to it.
    least_work_looked_into: 40, tried [0];

    /// In a placement game, a component with at most this many moves is cheaper to value than to search.
    largest_valued_component: 12, tried [0, 2];

    /// Before a poset game is sieved for its winner, a search gets one position for so many of the table's.
    table_entries_per_position: 400, tried [1];

    /// A poset game with more elements is not sieved.
    largest_poset: 1_000, tried [20];

    /// The search of a positional game on fewer elements is not worth keeping.
    fewest_elements_kept: 12, tried [0];

    /// A positional game on fewer elements is searched sooner than its symmetries are found.
    fewest_elements_for_symmetries: 16, tried [0];

    /// A search of fewer positions is not worth a place in the cache.
    occupation_positions_worth_keeping: 64, tried [0];

    /// A smaller block of an occupation game has too few counts to share proofs between.
    smallest_pool: 16, tried [2];

    /// The symmetries of a positional game with more sets take too long to find.
    most_sets_for_symmetries: 100_000, tried [4];

    /// The images of the elements under the symmetries that are kept are at most this many.
    most_images: 1 << 17, tried [1 << 8];

    // Users' rulesets

    /// The plain search lists this many options at first, and then twice as many each time.
    first_plain_stage: 4, tried [1];

    /// The most positions in the table of a ruleset that splits heaps.
    largest_heap_table: 1 << 24, tried [0];
    /// Code becomes machine code once it has run this many instructions for each that it has.
    steps_before_machine_code: 1_000, tried [0, usize::MAX];

    /// The analysis of a small ruleset takes about as long as a search of this many positions.
    positions_before_analysis: 2_000, tried [0, 20, usize::MAX];

    /// Unrolling the rules for a board is tried with an eighth of this work, then with all, and last with six times it.
    usual_unrolling_work: 8_000_000, tried [0, 2_000];
    /// Unrolled rules of this many terms and moves take as long as typed code does on an ordinary position. Rules that are
    /// slower than their typed code are searched only if their analysis has found a shortcut.
    most_terms_per_work: 5_000, tried [0];
    /// A ruleset on a graph that only loses vertices is left to the plain reading on one with at most this many.
    largest_interpreted_graph: 10, tried [0];

    /// A ruleset with more symmetries than this gets canonical keys from a stabiliser chain.
    largest_listed_group: 1_000, tried [1];

    /// The plain search tests a smaller nimber by the winner beside a Nim heap, and finds a larger one as a mex.
    smallest_nimber_by_mex: 4, tried [1];

    /// Two ways to find the nimber of a compiled ruleset are each tried for this many positions, on each of a few lines.
    positions_in_trial: 1_000, tried [10];

    /// For the winner of a partisan ruleset, a part with at most this many variables is replaced by its value.
    largest_valued_part: 6, tried [0, 2];

    /// A game that can fall into more parts than this is not searched by their kinds.
    most_parts_sorted: 40_000, tried [0, 20];

    /// A compiled state of at most this many bits gets a cell of its own for its answer.
    most_dense_bits: 24, tried [0];

    /// Each thread keeps the answers for this many recent states of a compiled game whose keys are costly.
    recent_answers: 1 << 17, tried [0, 4];

    /// A string that rules build gets a variable for each letter once it has taken more values than this.
    most_whole_strings: 64, tried [1];

    /// Fewer walks in the guards of a player's moves are taken one at a time.
    fewest_walks_batched: 12, tried [0, usize::MAX];

    /// Where an option typically takes this many positions, it is ranked by its legal moves, however costly their guards.
    least_work_for_counting: 8, tried [0];

    /// A line that moves several pieces at once, in more ways than this, is written out by the ranks of their steps.
    most_joint_moves: 4_096, tried [0];
}

impl Tuning {
    pub fn set(&mut self, name: &str, value: usize) -> Result<()> {
        let Some(field) = self.field(name) else {
            let meant = closest(name, Self::TRIED.iter().map(|(known, _)| *known));
            let hint = meant.map(|meant| format!("did you mean `{meant}`?"));
            return Err(Error::mistake(format!("there is no threshold `{name}`")).with_hint(hint));
        };
        *field = value;
        // These two searches cannot hold more vertices than their defaults allow.
        let defaults = Self::default();
        self.largest_tiny_kayles = self.largest_tiny_kayles.min(defaults.largest_tiny_kayles);
        self.largest_packed_kayles = self.largest_packed_kayles.min(defaults.largest_packed_kayles);
        Ok(())
    }
}

#[cfg(test)]
thread_local! {
    /// The table that the new budgets of one test start with.
    pub static FORCED: std::cell::RefCell<Tuning> = Default::default();
}
