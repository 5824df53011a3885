//! `explain`: the verdict, every move's own, a line of play, and a theorem's witness.

use super::solve::VALUE_LENGTH;
use crate::base::text::grouped;
use crate::base::{Result, Sheet};
use crate::cgt::Player;
use crate::eval::event::Account;
use crate::eval::{Event, Machine, Value};
use crate::games::{Flow, Position};

/// Moves past this many are not even counted.
const COUNTED_MOVES: usize = 10_000;
const LINE_LENGTH: usize = 24;

impl Machine<'_> {
    pub(in crate::eval) fn explain(&mut self, subject: &Value) -> Result<()> {
        self.solve(subject)?;
        let position: Position = subject.to()?;
        let mut sheets = self.solver().witness(&position)?;
        for &player in position.movers() {
            sheets.extend([self.moves_sheet(&position, player)?, self.line_sheet(&position, player)?]);
        }
        sheets.retain(|sheet| !sheet.title.is_empty());
        self.report(Event::Explained(Account { summary: String::new(), sheets }))
    }

    fn moves_sheet(&self, position: &Position, player: Player) -> Result<Sheet> {
        let (solver, whose) =
            (self.solver(), if position.is_impartial() { "Moves".into() } else { format!("{player}'s moves") });
        let mut sheet = Sheet::new(whose, &["move", "it", "leaves"]);
        let flow = position.each_move(player, self.budget(), &mut |listed, option| {
            self.budget().check()?;
            let mut row = Vec::new();
            if !sheet.is_full() {
                let solution = solver.solve(&option)?;
                let verdict = if solution.outcome.favours(player.opponent()) { "loses" } else { "wins" };
                let value = solution
                    .value
                    .map_or(String::new(), |value| format!(", value {}", value.abbreviated(VALUE_LENGTH)));
                row = vec![
                    position.describe(player, &listed, self.budget())?,
                    verdict.into(),
                    format!("{}{value}", solution.outcome),
                ];
            }
            sheet.push(|| row);
            Ok(if sheet.rows.len() + sheet.omitted < COUNTED_MOVES { Flow::Continue(()) } else { Flow::Break(()) })
        })?;
        if flow.is_break() {
            sheet.title += &format!(" (only the first {} are counted)", grouped(COUNTED_MOVES));
        } else if sheet.rows.is_empty() {
            sheet = Sheet::new(format!("{}: none", sheet.title), &[]);
        }
        Ok(sheet)
    }

    fn line_sheet(&self, position: &Position, first: Player) -> Result<Sheet> {
        let line = self.solver().principal_line(position, first, LINE_LENGTH + 1)?;
        let start = if position.is_impartial() { String::new() } else { format!(", with {first} first") };
        let mut sheet = match line.len() {
            0 => return Ok(Sheet::default()),
            1..=LINE_LENGTH => Sheet::new(format!("A line of best play{start}"), &[]),
            _ => Sheet::new(format!("The first {LINE_LENGTH} moves of a line of best play{start}"), &[]),
        };
        for (index, ply) in line.iter().take(LINE_LENGTH).enumerate() {
            let mover =
                if position.is_impartial() { ["next", "previous"][index % 2].into() } else { ply.player.to_string() };
            let words = ply.words(self.solver())?;
            sheet.push(|| vec![format!("{}.", index + 1), mover, words]);
        }
        Ok(sheet)
    }
}
