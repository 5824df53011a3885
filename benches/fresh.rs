//! The baseline for `fresh.py`: six games coded by hand, each with the one or two insights that its author would have.
//! It reads the name of a game and its sizes from standard input.
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write_u64(&mut self, word: u64) {
        let wide = u128::from(self.0 ^ word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
        self.0 = wide as u64 ^ (wide >> 64) as u64;
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Memo<K, V> = HashMap<K, V, BuildHasherDefault<Mixer>>;

fn members(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(member)
    })
}

/// Normal play. `options` lists them best first, or gives `None` if one wins at once.
fn wins<K: Copy + Eq + Hash>(at: K, memo: &mut Memo<K, bool>, options: &impl Fn(K) -> Option<Vec<K>>) -> bool {
    if let Some(&known) = memo.get(&at) {
        return known;
    }
    let Some(next) = options(at) else { return true };
    let is_won = next.iter().any(|option| memo.get(option) == Some(&false))
        || next.iter().any(|&option| !wins(option, memo, options));
    memo.insert(at, is_won);
    is_won
}

/// A position has five bits for each row.
fn chomp(rows: u32, columns: u64) -> String {
    fn nimber(at: u64, memo: &mut Memo<u64, u8>) -> u8 {
        if let Some(&known) = memo.get(&at) {
            return known;
        }
        let mut is_reached = [false; 256];
        for length in 0..at & 31 {
            // Each bite is the one in the row above, with one more row cut.
            let mut option = at;
            for row in (0..12).rev().filter(|row| at >> (5 * row) & 31 > length) {
                option = option & !(31 << (5 * row)) | length << (5 * row);
                if option != 0 {
                    is_reached[usize::from(nimber(option, memo))] = true;
                }
            }
        }
        let mex = is_reached.iter().take_while(|&&is_reached| is_reached).count() as u8;
        memo.insert(at, mex);
        mex
    }
    nimber((0..rows).map(|row| columns << (5 * row)).sum(), &mut Memo::default()).to_string()
}

/// Bitboards with a spare column, null windows, and first the moves that leave the fewest replies.
fn othello(rows: u32, columns: u32) -> String {
    struct Solver {
        cells: u64,
        steps: [u32; 8],
        bounds: Memo<(u64, u64), (i8, i8)>,
    }
    impl Solver {
        fn run(&self, from: u64, through: u64, step: u32) -> u64 {
            (0..4).fold(0, |run, _| (from | run).rotate_left(step) & through)
        }

        fn moves(&self, mine: u64, yours: u64) -> u64 {
            let ends = self.steps.iter().fold(0, |ends, &step| ends | self.run(mine, yours, step).rotate_left(step));
            ends & self.cells & !(mine | yours)
        }

        fn reaches(&mut self, mine: u64, yours: u64, goal: i8) -> bool {
            let moves = self.moves(mine, yours);
            if moves == 0 && self.moves(yours, mine) == 0 {
                return mine.count_ones() as i8 - yours.count_ones() as i8 >= goal;
            }
            if moves == 0 {
                return !self.reaches(yours, mine, 1 - goal);
            }
            let (low, high) = self.bounds.get(&(mine, yours)).copied().unwrap_or((-64, 64));
            if low >= goal || high < goal {
                return low >= goal;
            }
            let mut options = Vec::with_capacity(16);
            for cell in members(moves) {
                let runs = self.steps.iter().map(|&step| (self.run(1 << cell, yours, step), step));
                let turned = runs.filter(|&(run, step)| run.rotate_left(step) & mine != 0).fold(0, |all, run| all | run.0);
                let next = (yours ^ turned, mine | turned | 1 << cell);
                options.push((self.moves(next.0, next.1).count_ones(), next));
            }
            options.sort_by_key(|option| option.0);
            let is_reached = options.iter().any(|&(_, next)| !self.reaches(next.0, next.1, 1 - goal));
            self.bounds.insert((mine, yours), if is_reached { (goal, high) } else { (low, goal - 1) });
            is_reached
        }
    }
    let width = columns + 1;
    let cell = |row: u32, column: u32| 1u64 << (row * width + column);
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| cell(row, column))).sum();
    let mut discs = [0; 2];
    for row in [rows / 2 - 1, rows / 2] {
        for column in [columns / 2 - 1, columns / 2] {
            discs[(row + column) as usize % 2] |= cell(row, column);
        }
    }
    let steps = [1, width - 1, width, width + 1, 63, 65 - width, 64 - width, 63 - width];
    let mut solver = Solver { cells, steps, bounds: Memo::default() };
    let (mut low, mut high) = (-40i8, 40i8);
    while low < high {
        let goal = (low + high + 1).div_euclid(2);
        if solver.reaches(discs[1], discs[0], goal) {
            low = goal;
        } else {
            high = goal - 1;
        }
    }
    low.to_string()
}

/// A row and its mirror image share an entry. The row is "oo." again and again.
fn duotaire(repeats: u32) -> String {
    fn nimber(pegs: u64, length: u32, memo: &mut Memo<u64, u8>) -> u8 {
        let key = pegs.min(pegs.reverse_bits() >> (64 - length));
        if let Some(&known) = memo.get(&key) {
            return known;
        }
        let jumps = pegs >> 1 & (pegs ^ pegs >> 2) & (u64::MAX >> (66 - length));
        let reached = members(jumps).fold(0u64, |reached, at| reached | 1 << nimber(pegs ^ 7 << at, length, memo));
        memo.insert(key, reached.trailing_ones() as u8);
        reached.trailing_ones() as u8
    }
    nimber((0..repeats).map(|at| 3 << (3 * at)).sum(), 3 * repeats, &mut Memo::default()).to_string()
}

/// Only the unused cards matter, and the tops of the piles of patience sorting in each direction.
fn monotone(cards: u32, rising: u32, falling: u32) -> String {
    let options = |(unused, low_tops, high_tops): (u64, u64, u64)| {
        let mut next = Vec::new();
        for card in members(unused) {
            let above = low_tops >> card << card;
            let below = high_tops & ((1 << card) - 1);
            let low = low_tops ^ (above & above.wrapping_neg()) | 1 << card;
            let high = high_tops ^ below.checked_ilog2().map_or(0, |top| 1 << top) | 1 << card;
            if low.count_ones() >= rising || high.count_ones() >= falling {
                return None;
            }
            next.push((unused ^ 1 << card, low, high));
        }
        Some(next)
    };
    if wins(((1 << cards) - 1, 0, 0), &mut Memo::default(), &options) { "N" } else { "P" }.to_owned()
}

/// A position is the set of the sums so far, as bits. At the start, all numbers from `least_named` on are sums.
fn sylver(least_named: u32) -> String {
    fn nimber(sums: u64, memo: &mut Memo<u64, u8>) -> u8 {
        if let Some(&known) = memo.get(&sums) {
            return known;
        }
        let mut reached = 0u128;
        for coin in members(!sums & !3) {
            let multiples = (0..6).map(|power| coin << power).take_while(|&multiple| multiple < 64);
            reached |= 1 << nimber(multiples.fold(sums, |sums, multiple| sums | sums << multiple), memo);
        }
        memo.insert(sums, reached.trailing_ones() as u8);
        reached.trailing_ones() as u8
    }
    nimber(u64::MAX << least_named | 1, &mut Memo::default()).to_string()
}

/// The board is turned round after each move. A pawn one step from the far row wins, so it must be taken at once.
fn pawns(rows: u32, columns: u32) -> String {
    let width = columns + 1;
    let row = |index: u32| ((1u64 << columns) - 1) << (index * width);
    let cells: u64 = (0..rows).map(row).sum();
    let turned = |set: u64| set.reverse_bits() >> (65 - rows * width);
    let options = |(mine, yours): (u64, u64)| {
        if mine & row(rows - 2) != 0 {
            return None;
        }
        let threats = yours & row(1);
        let mut next = Vec::with_capacity(16);
        for (step, blocked) in [(width - 1, mine), (width + 1, mine), (width, mine | yours)] {
            for to in members(mine << step & cells & !blocked).filter(|to| threats & !(1 << to) == 0) {
                let option = (turned(yours & !(1 << to)), turned(mine ^ 1 << to ^ 1 << (to - step)));
                next.push((yours >> to & 1, to, option));
            }
        }
        next.sort_by_key(|&(takes, to, _)| std::cmp::Reverse((takes, to)));
        Some(next.into_iter().map(|option| option.2).collect())
    };
    let start = row(0) | row(1);
    if wins((start, turned(start)), &mut Memo::default(), &options) { "L" } else { "R" }.to_owned()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("standard input");
    let (game, sizes) = input.split_once(' ').expect("a game and its sizes");
    let sizes: Vec<u32> = sizes.split_whitespace().map(|size| size.parse().expect("a number")).collect();
    let answer = match (game, &sizes[..]) {
        ("chomp", &[rows, columns]) => chomp(rows, columns.into()),
        ("othello", &[rows, columns]) => othello(rows, columns),
        ("duotaire", &[repeats]) => duotaire(repeats),
        ("monotone", &[cards, rising, falling]) => monotone(cards, rising, falling),
        ("sylver", &[least_named]) => sylver(least_named),
        ("pawns", &[rows, columns]) => pawns(rows, columns),
        _ => panic!("unknown game {input}"),
    };
    println!("{answer}");
}
