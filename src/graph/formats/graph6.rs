//! McKay's graph6, sparse6 and digraph6: a graph to a line, six bits to a character.

use super::ReadOptions;
use super::input::Input;
use crate::base::text::{counted, grouped};
use crate::base::{Budget, Count, Error, Result};
use crate::graph::{Board, Graph};
use itertools::Itertools;
use smallvec::SmallVec;

const ZERO: u8 = b'?';
const HEADERS: [&[u8]; 3] = [b">>graph6<<", b">>sparse6<<", b">>digraph6<<"];

type Edges = SmallVec<[(usize, usize); 64]>;

/// What a line holds, without its header. That is nothing for a blank line or a comment.
pub(super) fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let line = HEADERS.iter().find_map(|header| line.strip_prefix(*header)).unwrap_or(line);
    if line.starts_with(b"#") { &[] } else { line }
}

/// The lines that hold something.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !content(line.as_bytes()).is_empty())
}

/// Whether the line has a header, or the characters and length of a graph.
pub(super) fn is_graph(line: &[u8]) -> bool {
    line.starts_with(b">>") || Line::new(content(line)).is_ok()
}

pub(super) fn read(input: &Input) -> Result<Vec<Board<Count>>> {
    let graph = |line: &str| parse(content(line.as_bytes()), input.options, input.budget);
    lines(input.text())
        .map(|line| graph(line).map(Board::from).map_err(|fault| input.blame(fault, line)))
        .collect()
}

/// The graph that a pasted string stands for.
pub fn from_graph6(text: &str, budget: &Budget) -> Result<Graph> {
    parse(content(text.as_bytes()), &ReadOptions::default(), budget)
}

/// The graph in the `content` of a line.
pub(super) fn parse(content: &[u8], options: &ReadOptions, budget: &Budget) -> Result<Graph> {
    let line = Line::new(content)?;
    let directed = options.agreed_direction(line.kind == Kind::Directed)?;
    Graph::admit(line.order, 0, budget)?;
    let edges = if line.kind == Kind::Sparse {
        line.sparse_edges(budget)?
    } else {
        line.dense_edges(budget)?
    };
    Ok(Graph::numbered(directed, line.order as usize, edges))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Dense,
    Sparse,
    Directed,
}

impl Kind {
    /// How many bits the matrix has, in the two formats that hold one.
    pub fn matrix_bits(self, order: u64) -> u64 {
        if self == Self::Directed {
            order.saturating_mul(order)
        } else {
            order.saturating_mul(order.max(1) - 1) / 2
        }
    }
}

/// How many bits sparse6 takes for a vertex.
fn vertex_width(order: u64) -> u32 {
    u64::BITS - order.saturating_sub(1).leading_zeros()
}

struct Line<'a> {
    kind: Kind,
    order: u64,
    body: &'a [u8],
}

impl<'a> Line<'a> {
    fn new(content: &'a [u8]) -> Result<Self> {
        let (kind, rest) = match content {
            [b':', rest @ ..] => (Kind::Sparse, rest),
            [b'&', rest @ ..] => (Kind::Directed, rest),
            [b';', ..] => {
                let fault = Error::mistake("expected a whole graph, found incremental sparse6");
                return Err(fault.with_advice("convert the file with nauty's `copyg -s`"));
            }
            _ => (Kind::Dense, content),
        };
        if let Some(at) = rest.iter().position(|byte| !(ZERO..=b'~').contains(byte)) {
            let found = String::from_utf8_lossy(&rest[at..]).chars().next().unwrap_or_default();
            return Err(Error::mistake(format!("expected the graph6 characters '?' to '~', found {found:?}")));
        }
        let digits = match rest {
            [b'~', b'~', ..] => 2..8,
            [b'~', ..] => 1..4,
            _ => 0..1,
        };
        let cut_off = || Error::mistake("expected the number of vertices, found the end of the line");
        let order = rest.get(digits.clone()).ok_or_else(cut_off)?;
        let order = order.iter().fold(0, |order, byte| order << 6 | u64::from(byte - ZERO));
        let body = &rest[digits.end..];
        let length = kind.matrix_bits(order).div_ceil(6);
        if kind != Kind::Sparse && body.len() as u64 != length {
            let wanted = counted(length, "character", "characters");
            let order = counted(order, "vertex", "vertices");
            return Err(Error::mistake(format!(
                "expected {wanted} of edges for {order}, found {}",
                grouped(body.len())
            )));
        }
        Ok(Self { kind, order, body })
    }

    fn dense_edges(&self, budget: &Budget) -> Result<Edges> {
        let size: usize = self.body.iter().map(|byte| (byte - ZERO).count_ones() as usize).sum();
        Graph::admit(self.order, size, budget)?;
        let order = self.order as usize;
        let is_directed = self.kind == Kind::Directed;
        let row_length = |row: usize| if is_directed { order } else { row };
        let mut edges = Edges::with_capacity(size);
        let mut row = 0;
        let mut row_start = 0;
        for (byte, first_bit) in self.body.iter().zip((0u64..).step_by(6)) {
            let mut bits = (byte - ZERO) << 2;
            while bits != 0 {
                let bit = first_bit + u64::from(bits.leading_zeros());
                bits ^= 0x80 >> bits.leading_zeros();
                while bit >= row_start + row_length(row) as u64 {
                    row_start += row_length(row) as u64;
                    row += 1;
                }
                if row >= order {
                    return Err(Error::mistake("expected the last character to be padded with zeros, found an edge"));
                }
                let column = (bit - row_start) as usize;
                edges.push(if is_directed { (row, column) } else { (column, row) });
            }
        }
        Ok(edges)
    }

    fn sparse_edges(&self, budget: &Budget) -> Result<Edges> {
        let width = vertex_width(self.order);
        let mut edges = Edges::new();
        let mut current = 0;
        let mut pending = 0u64;
        let mut held = 0;
        for (index, byte) in self.body.iter().enumerate() {
            // Padding is made of ones, and some programs write more of it than is needed.
            if current >= self.order && *byte != b'~' {
                return Err(Error::mistake("expected the line to end after the last vertex, found more"));
            }
            if index % 4096 == 0 {
                Graph::admit(self.order, edges.len(), budget)?;
            }
            pending = pending << 6 | u64::from(byte - ZERO);
            held += 6;
            while held > width {
                held -= width + 1;
                let other = pending >> held & ((1 << width) - 1);
                current += pending >> (held + width) & 1;
                if other > current {
                    current = other;
                } else if current < self.order {
                    edges.push((other as usize, current as usize));
                }
            }
        }
        if held >= 6 && pending.trailing_ones() < held {
            return Err(Error::mistake("expected the rest of an edge, found the end of the line"));
        }
        Ok(edges)
    }
}

/// Bits, packed six to a character.
#[derive(Default)]
struct Packer {
    sextets: Vec<u8>,
    bits: u64,
}

impl Packer {
    fn set(&mut self, bit: u64) {
        self.sextets[(bit / 6) as usize] |= 32 >> (bit % 6);
    }

    fn push_zeros(&mut self, count: u64) {
        self.bits += count;
        self.sextets.resize(self.bits.div_ceil(6) as usize, 0);
    }

    fn push(&mut self, number: u64, width: u32) {
        self.push_zeros(width.into());
        for bit in (0..width).filter(|bit| number >> bit & 1 == 1) {
            self.set(self.bits - 1 - u64::from(bit));
        }
    }

    fn push_sparse(&mut self, graph: &Graph) {
        let order = graph.vertex_count() as u64;
        let width = vertex_width(order);
        let mut current = 0;
        for (high, low) in graph.edges().map(|(a, b)| (a.max(b) as u64, a.min(b) as u64)).sorted_unstable() {
            if high > current + 1 {
                self.push(1 << width | high, width + 1);
            }
            self.push(u64::from(high == current + 1) << width | low, width + 1);
            current = high;
        }
        let padding = (self.bits.next_multiple_of(6) - self.bits) as u32;
        // Ones alone could spell a loop at the last vertex.
        let leading_zero = padding > width && order == 1 << width && current + 2 == order;
        self.push((1 << (padding - u32::from(leading_zero))) - 1, padding);
    }
}

/// The line for a graph that the format can hold, without a line end.
pub(super) fn write(graph: &Graph, kind: Kind) -> String {
    let order = graph.vertex_count() as u64;
    let mut packer = Packer::default();
    match order {
        0..63 => packer.push(order, 6),
        63..258_048 => packer.push(63 << 18 | order, 24),
        _ => packer.push(4095 << 36 | order, 48),
    }
    if kind == Kind::Sparse {
        packer.push_sparse(graph);
    } else {
        let start = packer.bits;
        packer.push_zeros(kind.matrix_bits(order));
        for (tail, head) in graph
            .edges()
            .map(|ends| graph.parallel_class(ends))
            .map(|(a, b)| (a as u64, b as u64))
        {
            packer.set(
                start
                    + if kind == Kind::Directed {
                        tail * order + head
                    } else {
                        kind.matrix_bits(head) + tail
                    },
            );
        }
    }
    let mark = match kind {
        Kind::Dense => None,
        Kind::Sparse => Some(':'),
        Kind::Directed => Some('&'),
    };
    mark.into_iter()
        .chain(packer.sextets.iter().map(|sextet| char::from(sextet + ZERO)))
        .collect()
}
