//! A ruleset as code, with all that its helpers need to know. It holds nothing of any one board.

use super::data::{Layout, Type};
use super::knowledge::{Fixed, Knowledge, NodeId, Query};
use crate::cgt::Player;
use crate::compiler::code::Executable;
use crate::compiler::edge_order::EdgeDetail;
use itertools::Itertools;

/// The heap starts with `STATUS` and these words. Then come the words that the code has reserved, the answers to queries,
/// and from the middle on what one run of a routine builds.
pub mod header {
    /// Where the next list goes, and where they must end.
    pub const TOP: i64 = 1;
    pub const LIMIT: i64 = 2;
    /// What a routine gives, and how many turns of its loops it has not told `Helper::Poll` of.
    pub const RESULT: i64 = 3;
    pub const TURNS: i64 = 4;
    /// The length of the list that a helper gives.
    pub const LENGTH: i64 = 5;
    /// The arguments of the position that change.
    pub const STATE: i64 = 6;
}

/// The values of `STATUS`.
pub mod status {
    /// A helper has stopped the code, and knows why.
    pub const HALTED: i64 = 1;
    pub const NO_ROOM: i64 = 2;
    /// This and the later ones are indices into `Compiled::failures`.
    pub const FIRST_FAILURE: i64 = 3;
}

/// The routines that the search runs on a position, which come first among all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Gives 0 if play goes on, and otherwise the `code` of an ending.
    Ending,
    Score,
    /// Hands each option to `Helper::AddOption`.
    Moves(Player),
    /// Gives the number of moves, without making them.
    Count(Player),
}

impl Entry {
    pub fn name(self, has_same_moves: bool) -> String {
        let of = |player: Player| if has_same_moves { String::new() } else { format!(" of {player}") };
        match self {
            Self::Ending => "ending".to_owned(),
            Self::Score => "score".to_owned(),
            Self::Moves(player) => format!("moves{}", of(player)),
            Self::Count(player) => format!("number of moves{}", of(player)),
        }
    }
}

/// Moves are numbered below this power of two. Several may share a number, which only steers the search.
pub const MOVE_NUMBERS: usize = 256;

/// What code asks of Rust. A list is passed as its address and length, and any other value as the address of its words.
/// Those that can fail give 0 then.
#[derive(Clone, Debug, PartialEq)]
pub enum Helper {
    /// Takes how many turns the loops have made, and stops the code if the budget is stopped.
    Poll,
    /// Works out a fixed value, which may fail.
    Evaluate(Fixed),
    /// Takes the address of the entry that a site's cache has missed, and gives that of the answer. It may fail.
    Ask(usize),
    /// Takes a list of parts, the points, and twice the number of the move, plus 1 for `again`. It may fail.
    AddOption,
    /// Gives -1, 0 or 1.
    Compare(Layout),
    /// These two take a list that nothing else holds, and change it. The second gives its new length.
    Sort {
        list: Layout,
        key: Layout,
    },
    DropRepeats(Layout),
    /// See `Layout::merge`.
    Merge {
        list: Layout,
        keeps: [bool; 3],
    },
    /// Whether the first string contains the second.
    Contains,
    Graph(GraphHelper),
}

impl Helper {
    /// `AddOption` is always the first helper, since it is called too often to be looked up.
    pub const ADD_OPTION: usize = 0;
}

/// Each takes a graph first. Vertices and edges are indices in the whole graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphHelper {
    Vertices,
    Edges,
    Components,
    IsConnected,
    IsBipartite,
    /// These take a vertex. `Neighbors` needs one that is there, and `Degree` gives -1 for one that is not.
    Neighbors,
    Degree,
    /// Takes two vertices that are there, and gives -1 if there is no way.
    Distance,
    /// Takes the number of a complete graph, and makes that the whole, as the next two need. It may fail.
    Complete,
    Complement,
    /// Takes the code of a pair, and may fail.
    AddEdge,
    /// These take a list, change the graph's words, and may fail.
    Induced,
    RemoveVertices,
    RemoveEdges,
    KeepEdges,
}

/// A query as code asks it, with a cache of its answers in the heap.
pub struct Site {
    pub query: Query,
    /// Those of the inputs that change, whose words the code puts at `key_address`.
    pub key: Layout,
    pub key_address: i64,
    pub answer: Layout,
    /// The type that the code needs, unless it takes whatever type the answers have.
    pub needed: Option<Type>,
    /// Two words. If the key has no words, the first is the address of the answer. If it is flat, they are the address of
    /// a table and its mask. An entry of that table is the address of an answer, and then the key.
    pub cache_address: i64,
}

/// What holds for all positions.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub has_ends: bool,
    pub may_draw: bool,
    /// Whether an option may be anything but one position of the ruleset, such as a sum or another game.
    pub has_sums: bool,
    /// Whether the state holds a map, and nothing looks at the order of any map's keys.
    pub ignores_key_order: bool,
    /// Whether the rules call `add_edges`, be it compiled or not.
    pub adds_edges: bool,
    /// How much the rules see of the edges of a graph that changes.
    pub edge_detail_seen: EdgeDetail,
}

pub struct Compiled {
    pub knowledge: Knowledge,
    pub executable: Executable,
    /// The index of each entry's routine.
    pub entries: Vec<(Entry, usize)>,
    pub helpers: Vec<Helper>,
    pub sites: Vec<Site>,
    /// For each way in which the code gives up, the expression that the interpreter could take instead.
    pub failures: Vec<Option<NodeId>>,
    /// The tuple of the arguments that change.
    pub state: Layout,
    /// Where the reserved words end.
    pub reserved: i64,
    pub traits: Traits,
}

impl Compiled {
    pub fn ignores_edge_order(&self) -> bool {
        self.traits.edge_detail_seen < EdgeDetail::Order && self.helpers.contains(&Helper::Graph(GraphHelper::Complete))
    }

    /// The argument that is a graph, if the code changes the edges of no graph.
    pub fn shrinking_graph(&self) -> Option<usize> {
        use GraphHelper::{Complete, KeepEdges, RemoveEdges};
        let changes_edges = |helper: &Helper| matches!(helper, Helper::Graph(RemoveEdges | KeepEdges | Complete));
        if self.traits.adds_edges || self.helpers.iter().any(changes_edges) {
            return None;
        }
        self.knowledge.arguments.iter().position(|ty| *ty == Some(Type::Graph))
    }

    /// The places of the arguments that are part of the state.
    pub fn changing_arguments(&self) -> impl Iterator<Item = usize> {
        self.knowledge.arguments.iter().positions(Option::is_some)
    }

    #[inline]
    pub fn routine(&self, entry: Entry) -> Option<usize> {
        self.entries.iter().find(|(own, _)| *own == entry).map(|&(_, routine)| routine)
    }
}
