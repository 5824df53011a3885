//! The helpers that code calls. `compiled.rs` says what each takes and gives.

use super::answers::{Answers, Unanswered};
use super::{Fault, Instance, Part};
use crate::base::limits;
use crate::compiler::code::{Heap, Helpers, STATUS};
use crate::compiler::typed::compiled::{Compiled, GraphHelper, Helper, header, status};
use crate::compiler::typed::data::{Boxes, Memory, Subgraph, Whole};
use crate::eval::Value;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The graphs that are kept at hand.
const MOST_WHOLES: usize = 1 << 10;
/// About what it costs to find an answer that is not in its cache, and to work on a graph.
const TURNS_PER_QUERY: i64 = 30;
const TURNS_PER_GRAPH_HELPER: i64 = 30;

/// What the helpers of one thread keep.
pub struct Workspace {
    pub parts: Vec<Part>,
    /// The states of those parts, one after another.
    pub packed: Vec<u64>,
    pub widest_state: usize,
    /// The work done, in turns of loops.
    pub turns: i64,
    pub answers: Answers,
    /// Why the status is `HALTED`.
    pub fault: Option<Fault>,
    state_width: usize,
    spare: Vec<i64>,
    wholes: FxHashMap<i64, Whole>,
}

impl Workspace {
    pub fn new(compiled: &Compiled) -> Self {
        Self {
            parts: Vec::new(),
            packed: Vec::new(),
            widest_state: 0,
            turns: 0,
            answers: Answers::new(compiled),
            fault: None,
            state_width: compiled.state.width(),
            spare: Vec::new(),
            wholes: FxHashMap::default(),
        }
    }
}

pub struct Services<'a> {
    pub instance: &'a Instance,
    pub workspace: &'a mut Workspace,
}

impl Helpers for Services<'_> {
    #[inline(always)]
    fn help(&mut self, helper: usize, arguments: [i64; 4], heap: &mut Heap) -> i64 {
        if helper == Helper::ADD_OPTION {
            return self.add_option(arguments, heap).into();
        }
        self.run(&self.instance.compiled.helpers[helper], arguments, heap)
            .unwrap_or_else(|unanswered| self.stop(unanswered, heap))
    }
}

impl Services<'_> {
    #[cold]
    fn stop(&mut self, unanswered: Unanswered, heap: &mut Heap) -> i64 {
        match unanswered {
            _ if let Err(error) = self.instance.budget.check() => {
                self.workspace.fault = Some(Fault::Failed(error));
                heap.set(STATUS, status::HALTED);
            }
            Unanswered::Refused => {}
            Unanswered::NoRoom => heap.set(STATUS, status::NO_ROOM),
            Unanswered::Halted(fault) => {
                self.workspace.fault = Some(fault);
                heap.set(STATUS, status::HALTED);
            }
        }
        0
    }

    #[inline(always)]
    fn add_option(&mut self, [first, count, points, number]: [i64; 4], heap: &Heap) -> bool {
        let Workspace { parts, packed, widest_state, state_width, .. } = self.workspace;
        let part = |words: Range<usize>, foreign: Option<u32>, has_more: bool| Part {
            words,
            foreign,
            id: (number >> 1) as u32,
            points,
            again: number & 1 == 1,
            has_more,
        };
        for index in 0..count {
            let record = heap.slice(first + index * (1 + *state_width as i64), 1 + *state_width);
            let start = packed.len();
            let foreign = (record[0] as u32).checked_sub(1);
            if foreign.is_none() {
                self.instance.packing.pack(&record[1..], heap, packed);
                *widest_state = (packed.len() - start).max(*widest_state);
            } else {
                packed.push(0);
            }
            parts.push(part(start..packed.len(), foreign, index + 1 < count));
        }
        if count == 0 {
            let Ok(zero) = self.instance.boxes.number(&Value::Int(0)) else {
                return false;
            };
            parts.push(part(packed.len()..packed.len() + 1, Some(zero as u32), false));
            packed.push(0);
        }
        parts.len() <= limits::MOVES.most
    }

    #[inline(never)]
    fn run(&mut self, helper: &Helper, [a, b, c, d]: [i64; 4], heap: &mut Heap) -> Result<i64, Unanswered> {
        let Self { instance, workspace } = self;
        instance.budget.check()?;
        Ok(match helper {
            Helper::Poll => {
                workspace.turns += a;
                1
            }
            Helper::AddOption => unreachable!("`help` adds options itself"),
            Helper::Evaluate(fixed) => instance.board.value(*fixed, &instance.compiled.knowledge).map(|_| 1)?,
            Helper::Ask(site) => {
                workspace.turns += TURNS_PER_QUERY;
                workspace.answers.ask(instance, *site, a, heap)?
            }
            Helper::Compare(layout) => {
                layout.compare(heap.slice(a, layout.width()), heap.slice(b, layout.width()), heap) as i64
            }
            Helper::Sort { list, key } => {
                list.sort(key, [a, b], heap, &mut workspace.spare);
                1
            }
            Helper::DropRepeats(list) => list.drop_repeats([a, b], heap, &mut workspace.spare),
            Helper::Merge { list, keeps } => {
                let length = list.merge([a, b], [c, d], *keeps, heap, &mut workspace.spare);
                give_list(&workspace.spare, length, heap)?
            }
            Helper::Contains => {
                let part = heap.slice(c, d as usize);
                (part.is_empty() || heap.slice(a, b as usize).windows(part.len()).any(|window| window == part)).into()
            }
            Helper::Graph(helper) => {
                workspace.turns += TURNS_PER_GRAPH_HELPER;
                self.on_graph(*helper, [a, b, c], heap)?
            }
        })
    }

    fn on_graph(&mut self, helper: GraphHelper, [address, a, b]: [i64; 3], heap: &mut Heap) -> Result<i64, Unanswered> {
        let Workspace { wholes, spare, .. } = self.workspace;
        let graph = Subgraph::of_words(heap.slice(address, Subgraph::WORDS));
        if wholes.len() > MOST_WHOLES {
            wholes.clear();
        }
        let whole = match helper {
            GraphHelper::Complete if a == graph.whole => return Ok(1),
            GraphHelper::Complete => {
                whole_numbered(a, wholes, &self.instance.boxes);
                whole_numbered(graph.whole, wholes, &self.instance.boxes);
                let moved = graph.moved_into(&wholes[&graph.whole], &wholes[&a], a);
                return give_graph(moved, address, heap);
            }
            _ => whole_numbered(graph.whole, wholes, &self.instance.boxes),
        };
        let mut list_of = |indices: &mut dyn Iterator<Item = usize>, heap: &mut Heap| {
            spare.clear();
            spare.extend(indices.map(|index| index as i64));
            give_list(spare, spare.len() as i64, heap)
        };
        let seen = self.instance.compiled.traits.edge_detail_seen;
        let changed = match helper {
            GraphHelper::Vertices => return list_of(&mut graph.vertices(whole), heap),
            GraphHelper::Edges => return list_of(&mut graph.edges(whole), heap),
            GraphHelper::Neighbors => return list_of(&mut graph.neighbors(whole, a as usize), heap),
            GraphHelper::Components => {
                spare.clear();
                spare.extend(graph.components(whole).flat_map(Subgraph::words));
                return give_list(spare, (spare.len() / Subgraph::WORDS) as i64, heap);
            }
            GraphHelper::IsConnected => return Ok(graph.is_connected(whole).into()),
            GraphHelper::IsBipartite => return Ok(graph.is_bipartite(whole).into()),
            GraphHelper::Degree if !graph.has_vertex(a as usize) => return Ok(-1),
            GraphHelper::Degree => return Ok(graph.degree(whole, a as usize) as i64),
            GraphHelper::Distance => {
                return Ok(graph.distance(whole, a as usize, b as usize).map_or(-1, |steps| steps as i64));
            }
            GraphHelper::Complete => unreachable!("this takes two wholes, and has been done"),
            GraphHelper::Complement => Some(graph.complement(whole)),
            GraphHelper::AddEdge => graph.add_edge(whole, a as usize, seen),
            GraphHelper::Induced => graph.induced(whole, heap.slice(a, b as usize)),
            GraphHelper::RemoveVertices => graph.remove_vertices(whole, heap.slice(a, b as usize)),
            GraphHelper::RemoveEdges => graph.remove_edges(whole, heap.slice(a, b as usize)),
            GraphHelper::KeepEdges => graph.keep_edges(whole, heap.slice(a, b as usize)),
        };
        give_graph(changed, address, heap)
    }
}

fn whole_numbered<'w>(number: i64, wholes: &'w mut FxHashMap<i64, Whole>, boxes: &Boxes) -> &'w Whole {
    wholes.entry(number).or_insert_with(|| match boxes.value(number) {
        Value::Board(board) => Whole::new(board),
        _ => unreachable!("a subgraph is part of a graph"),
    })
}

/// Puts a changed graph in the place of the old one, unless the change has failed.
fn give_graph(changed: Option<Subgraph>, address: i64, heap: &mut Heap) -> Result<i64, Unanswered> {
    let words = changed.ok_or(Unanswered::Refused)?.words();
    heap.slice_mut(address, Subgraph::WORDS).copy_from_slice(&words);
    Ok(1)
}

/// Puts a new list on top of the heap, and gives its address.
fn give_list(words: &[i64], length: i64, heap: &mut Heap) -> Result<i64, Unanswered> {
    let mut memory = Memory {
        top: heap.get(header::TOP),
        limit: heap.get(header::LIMIT),
        heap,
    };
    let address = memory.push(words).map_err(|_| Unanswered::NoRoom)?;
    let top = memory.top;
    heap.set(header::TOP, top);
    heap.set(header::LENGTH, length);
    Ok(address)
}
