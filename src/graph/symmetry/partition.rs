//! Ordered partitions of the vertices, and colour refinement with undo.
//!
//! A cell is a range of places, named by its first. Every choice here depends on places and never on vertex numbers,
//! so isomorphic networks go through the same steps.

use super::Network;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Vertex {
    place: u32,
    cell: u32,
    /// A hash of the kinds of its links to the cell being processed; zero if it has none.
    weight: u64,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    end: u32,
    is_waiting: bool,
}

pub(super) struct Partition {
    pub order: Vec<u32>,
    vertices: Vec<Vertex>,
    cells: Vec<Cell>,
    /// The cells in the order they were made.
    history: Vec<u32>,
    waiting: Vec<u32>,
    touched: Vec<u32>,
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Partition {
    /// One cell for each colour, all waiting for `refine`.
    pub fn by_colour(colours: &[u32]) -> Self {
        let count = colours.len();
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.sort_by_key(|&vertex| colours[vertex as usize]);
        let mut vertices = vec![Vertex::default(); count];
        let mut cells = vec![Cell::default(); count];
        let mut history = Vec::with_capacity(count);
        let mut waiting = Vec::with_capacity(count);
        let mut cell = 0;
        for members in order.chunk_by(|&a, &b| colours[a as usize] == colours[b as usize]) {
            for (&v, place) in members.iter().zip(cell..) {
                vertices[v as usize] = Vertex { place, cell, weight: 0 };
            }
            cells[cell as usize] = Cell { end: cell + members.len() as u32, is_waiting: true };
            history.push(cell);
            waiting.push(cell);
            cell += members.len() as u32;
        }
        Self {
            order,
            vertices,
            cells,
            history,
            waiting,
            touched: Vec::with_capacity(count),
        }
    }

    pub fn cell_count(&self) -> usize {
        self.history.len()
    }

    pub fn is_discrete(&self) -> bool {
        self.cell_count() == self.order.len()
    }

    pub fn cell_of(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].cell
    }

    fn range(&self, cell: u32) -> Range<usize> {
        cell as usize..self.cells[cell as usize].end as usize
    }

    pub fn members(&self, cell: u32) -> &[u32] {
        &self.order[self.range(cell)]
    }

    /// The cells, in the order they were made.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.history.iter().copied()
    }

    /// Gives `vertex` a cell of its own, at the end of its old one.
    pub fn individualise(&mut self, vertex: u32) {
        let cell = self.cell_of(vertex);
        let last = self.cells[cell as usize].end - 1;
        self.put(vertex, last);
        self.cut(cell, last);
        self.wait(last);
    }

    /// Merges the latest cells back until there are only `cell_count`.
    pub fn undo(&mut self, cell_count: usize) {
        for cell in self.history.drain(cell_count..).rev() {
            let parent = self.vertices[self.order[cell as usize - 1] as usize].cell;
            let end = self.cells[cell as usize].end;
            for &v in self.order[cell as usize..end as usize].iter() {
                self.vertices[v as usize].cell = parent;
            }
            self.cells[parent as usize].end = end;
        }
    }

    /// Splits cells until their members look alike. `proceed` sees a hash of each step, and may call it off.
    pub fn refine(&mut self, network: &Network, mut proceed: impl FnMut(u64) -> bool) -> bool {
        let mut is_wanted = true;
        while let Some(cell) = self.waiting.pop() {
            self.cells[cell as usize].is_waiting = false;
            if is_wanted && !self.is_discrete() {
                is_wanted = proceed(self.split_by(cell, network));
            }
        }
        is_wanted
    }

    fn split_by(&mut self, splitter: u32, network: &Network) -> u64 {
        let mut touched = std::mem::take(&mut self.touched);
        for place in self.range(splitter) {
            for link in network.links(self.order[place]) {
                let weight = &mut self.vertices[link.to as usize].weight;
                if *weight == 0 {
                    touched.push(link.to);
                }
                // At most 2^25 terms below 2^38, so the sum neither overflows nor comes back to zero.
                let kind = mix(1, link.kind.into());
                *weight += (mix(kind, kind >> 32) >> 26) | 1;
            }
        }
        touched.sort_unstable_by_key(|&v| (self.vertices[v as usize].cell, self.vertices[v as usize].weight));
        let mut hash = u64::from(splitter);
        let mut rest = &touched[..];
        while let Some(&first) = rest.first() {
            let cell = self.cell_of(first);
            let (members, later) = rest.split_at(rest.iter().take_while(|&&v| self.cell_of(v) == cell).count());
            hash = mix(hash, self.split_cell(cell, members));
            rest = later;
        }
        for vertex in touched.drain(..) {
            self.vertices[vertex as usize].weight = 0;
        }
        self.touched = touched;
        hash
    }

    /// Moves the `touched` members, which are sorted by weight, to the end of `cell`, and cuts where weights differ.
    fn split_cell(&mut self, cell: u32, touched: &[u32]) -> u64 {
        let Cell { end, is_waiting } = self.cells[cell as usize];
        let from = end - touched.len() as u32;
        let made_before = self.cell_count();
        let mut hash = u64::from(from);
        for (&vertex, place) in touched.iter().zip(from..) {
            self.put(vertex, place);
        }
        let weight_at = |this: &Self, place: u32| this.vertices[this.order[place as usize] as usize].weight;
        for place in (from..end).rev() {
            hash = mix(hash, weight_at(self, place));
            if place > cell && weight_at(self, place) != weight_at(self, place - 1) {
                self.cut(cell, place);
            }
        }
        // Links to one piece follow from those to the others, so the largest need not be processed (Hopcroft).
        let pieces = self.history[made_before..].iter().copied().chain([cell]);
        let spared = if is_waiting {
            Some(cell)
        } else {
            pieces.max_by_key(|&piece| self.range(piece).len())
        };
        if spared != Some(cell) {
            self.wait(cell);
        }
        for index in made_before..self.cell_count() {
            if spared != Some(self.history[index]) {
                self.wait(self.history[index]);
            }
        }
        hash
    }

    fn put(&mut self, vertex: u32, place: u32) {
        let old = self.vertices[vertex as usize].place;
        let other = self.order[place as usize];
        self.order.swap(old as usize, place as usize);
        self.vertices[other as usize].place = old;
        self.vertices[vertex as usize].place = place;
    }

    /// Makes the places of `cell` from `at` on into a new cell.
    fn cut(&mut self, cell: u32, at: u32) {
        let end = std::mem::replace(&mut self.cells[cell as usize].end, at);
        self.cells[at as usize].end = end;
        for &vertex in self.order[at as usize..end as usize].iter() {
            self.vertices[vertex as usize].cell = at;
        }
        self.history.push(at);
    }

    fn wait(&mut self, cell: u32) {
        self.cells[cell as usize].is_waiting = true;
        self.waiting.push(cell);
    }
}
