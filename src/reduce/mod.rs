//! Reductions: each builds a position from another, says what the two share, and reads play in the new one back.

mod arcs;
mod copies;
mod edge_games;
pub mod formula;
pub mod gadget;
mod kayles;
mod problem;
mod qbf;
mod reading;
mod route;
mod subset_sum;
#[cfg(test)]
mod tests;
mod to_occupation;
mod verify;

pub use arcs::{add_dead_ends, replace_arcs};
pub use copies::fresh;
pub use gadget::Gadget;
pub use problem::{Decidable, Problem};
pub use reading::{ReadBack, Solution};
pub use route::{map_of_reductions, reduce};
pub use subset_sum::SubsetSum;
pub use verify::Side;

use crate::base::text::counted;
use crate::games::occupation::Occupation;
use crate::games::{Misere, Position};
use crate::graph::Graph;
use reading::Reading;
use std::sync::Arc;

/// What a reduction starts from.
#[derive(Clone, Debug)]
pub enum Subject {
    Position(Position),
    Problem(Problem),
}

impl Subject {
    /// The name of its ruleset, in normal or misère play, or of its problem.
    pub fn name(&self) -> &str {
        match self {
            Self::Position(position) => Misere::inside(position).ruleset(),
            Self::Problem(problem) => problem.name(),
        }
    }

    fn downcast<T: 'static>(&self) -> &T {
        let any: &dyn std::any::Any = match self {
            Self::Position(position) => &**position,
            Self::Problem(problem) => &**problem,
        };
        any.downcast_ref().expect("a reduction is only given subjects of its own kind")
    }
}

/// What both sides of a reduction have in common, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preserved {
    /// A reduction that has not been proved, such as one by an unsound gadget.
    Unproved,
    Outcome,
    Value,
    Form,
}

impl Preserved {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Unproved => "nothing that is proved",
            Self::Outcome => "the outcome",
            Self::Value => "the value",
            Self::Form => "the game tree",
        }
    }
}

/// What follows `using`, for the step that puts a gadget on each arc.
#[derive(Clone)]
pub struct Ingredients {
    pub gadget: Arc<Gadget>,
    /// For Theorem 4.2, the positions that stand for heaps of 0, 1 and 2.
    pub stand_ins: Option<StandIns>,
    /// Whether the user wrote `using`.
    pub is_chosen: bool,
}

impl Ingredients {
    /// The user's gadget, with the name of the construction.
    fn chosen_gadget(&self) -> Option<(Arc<Gadget>, &'static str)> {
        let by = if self.gadget.rules.misere {
            "a copy of the gadget for each arc, and a dead end at each vertex, for misère play"
        } else {
            "a copy of the gadget for each arc"
        };
        self.is_chosen.then(|| (self.gadget.clone(), by))
    }
}

#[derive(Clone)]
pub struct StandIns {
    pub positions: [Position; 3],
    /// Lets through positions that are only equal to 0, * and *2.
    pub merely_equal: bool,
}

/// What one reduction built.
pub struct Image {
    pub position: Position,
    /// The construction, with its source.
    pub by: String,
    pub preserves: Preserved,
    reading: Reading,
}

impl Image {
    /// The size of the new position, in words.
    pub fn size(&self) -> String {
        let of_graph = |graph: &Graph| {
            let (edge, edges) = if graph.is_directed() { ("arc", "arcs") } else { ("edge", "edges") };
            format!(
                "{}, {}",
                counted(graph.vertex_count(), "vertex", "vertices"),
                counted(graph.edge_count(), edge, edges)
            )
        };
        let position = Misere::inside(&self.position);
        (position.on_board().map(|board| of_graph(board.graph())))
            .or_else(|| position.downcast::<Occupation>().map(|game| game.rules.size()))
            .unwrap_or_else(|| "one position".to_owned())
    }
}

#[derive(Clone)]
pub struct Step {
    pub from: Subject,
    pub image: Arc<Image>,
    /// How to take this step from another position of the same ruleset.
    again: Option<(route::Build, Ingredients)>,
}

impl Step {
    /// A step by a user's own reduction.
    pub fn claimed(
        from: Subject,
        position: Position,
        by: String,
        preserves: Preserved,
        read: Option<Box<ReadBack>>,
    ) -> Self {
        let reading = read.map_or(Reading::Unknown, |read| Reading::by_user(&from, position.clone(), read));
        Self {
            from,
            image: Arc::new(Image { position, by, preserves, reading }),
            again: None,
        }
    }

    /// Whether this is a user's own reduction.
    pub fn is_claimed(&self) -> bool {
        self.again.is_none()
    }
}

/// A position that remembers how it was made. There is at least one step.
pub struct Reduced {
    pub steps: Vec<Step>,
}

impl Reduced {
    pub fn origin(&self) -> &Subject {
        &self.steps[0].from
    }

    pub fn position(&self) -> &Position {
        &self.steps[self.steps.len() - 1].image.position
    }
}
