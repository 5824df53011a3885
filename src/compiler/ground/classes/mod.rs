//! Classes of games that have engines of their own, recognised by the structure of their programs.

mod factored;
mod maker_breaker;
mod placement;
mod token;

pub use factored::{Factored, PieceStep};
pub use maker_breaker::MakerBreaker;
pub use placement::{ArcKayles, Placement};
pub use token::{TokenLink, TokenWalk};
