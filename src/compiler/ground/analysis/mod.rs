//! What can be learnt about a game from its program alone, before any search.

mod crediting;
mod freezing;
mod interaction;
mod invariants;
mod measures;
mod recoding;
mod relevance;
mod specializing;
mod symmetry;
mod tokens;
mod transitions;

pub use crediting::credit_score;
pub use freezing::Freezing;
pub use interaction::InteractionGraph;
pub use invariants::remove_idle_effects;
pub use measures::{length_bounds, outlook, points_on_offer, potential, score_bounds};
pub use recoding::Recoding;
pub use relevance::{KeyPart, Prospects, relevant_parts};
pub use specializing::specialize_moves;
pub use symmetry::{KeyPermutation, MOST_LISTED, Symmetries};
pub use transitions::{Termination, Transitions};
