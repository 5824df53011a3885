//! Numbers as spreadsheets save them, with a point or a comma before the decimals and the other between thousands.

use crate::base::text::decimal;
use dashu_ratio::RBig;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The number that `text` is, in a file with this mark.
    pub fn read(self, text: &str) -> Option<RBig> {
        let (mark, between_thousands) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        // Some locales save a typographic minus sign.
        let text = text.replacen('\u{2212}', "-", 1);
        let (whole, decimals) = text.split_at(text.find(mark).unwrap_or(text.len()));
        if decimals.contains(between_thousands) || !has_sound_groups(whole, between_thousands) {
            return None;
        }
        decimal(&(whole.replace(between_thousands, "") + &decimals.replace(mark, ".")))
    }
}

/// Whether the `separator` stands only between groups of three digits, as in 1,200,000.
fn has_sound_groups(whole: &str, separator: char) -> bool {
    let Some((first, later)) = whole.trim_start_matches('-').split_once(separator) else {
        return true;
    };
    let is_three_digits = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len()) && !first.starts_with('0') && later.split(separator).all(is_three_digits)
}

/// The mark that some cell shows, as `1,5` does. If none does, or two disagree, this gives a cell that is in doubt.
pub fn decimal_mark_of<'a>(cells: impl Iterator<Item = &'a str>) -> Result<DecimalMark, &'a str> {
    let mut shown = None;
    let mut doubtful = None;
    for cell in cells.filter(|cell| cell.contains(['.', ','])) {
        let mark = match (DecimalMark::Point.read(cell), DecimalMark::Comma.read(cell)) {
            (Some(_), None) => DecimalMark::Point,
            (None, Some(_)) => DecimalMark::Comma,
            (Some(_), Some(_)) => {
                doubtful.get_or_insert(cell);
                continue;
            }
            (None, None) => continue,
        };
        if shown.replace(mark).is_some_and(|earlier| earlier != mark) {
            return Err(cell);
        }
    }
    match (shown, doubtful) {
        (Some(mark), _) => Ok(mark),
        (None, Some(cell)) => Err(cell),
        (None, None) => Ok(DecimalMark::Point),
    }
}
