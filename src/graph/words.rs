//! The board of the word game, in which each word starts with the last letter of the one before.

use super::{Graph, Label};
use crate::base::text::quoted;
use crate::base::{Budget, Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// An arc from each word to every other that starts with its last letter. A repeated word counts once.
pub fn word_graph<'a>(words: impl IntoIterator<Item = &'a str>, budget: &Budget) -> Result<Graph> {
    let words: Vec<&str> = words.into_iter().unique().collect();
    let ends: Vec<(char, char)> = words.iter().map(|word| budget.check().and(end_letters(word))).try_collect()?;
    let mut starting: FxHashMap<char, Vec<usize>> = FxHashMap::default();
    for (word, &(first, _)) in ends.iter().enumerate() {
        starting.entry(first).or_default().push(word);
    }
    let replies = |word: usize| starting.get(&ends[word].1).map_or(&[][..], Vec::as_slice);
    Graph::admit(words.len(), (0..words.len()).map(|word| replies(word).len() as u64).sum::<u64>(), budget)?;
    let arcs = (0..words.len()).flat_map(|word| replies(word).iter().map(move |&reply| (word, reply)));
    Ok(Graph::new(
        true,
        words.iter().map(|&word| Label::from(word)),
        arcs.filter(|(word, reply)| word != reply),
    ))
}

fn end_letters(word: &str) -> Result<(char, char)> {
    // Decomposing takes accents off; composing what is left puts Korean syllables together again.
    let bare = word
        .chars()
        .filter(|&letter| is_letter(letter) || is_combining_mark(letter))
        .nfkd();
    let bare = bare.filter(|&letter| is_letter(letter)).nfc();
    // Going by way of capitals turns a final sigma into the ordinary one.
    let mut letters = bare.flat_map(char::to_uppercase).flat_map(char::to_lowercase).map(plain);
    let no_letters = || Error::mistake(format!("expected a word with a letter in it, found {}", quoted(word)));
    let first = letters.next().ok_or_else(no_letters)?;
    Ok((first, letters.last().unwrap_or(first)))
}

/// Unicode counts apostrophe-like modifiers and the Japanese length mark as letters; players do not.
fn is_letter(letter: char) -> bool {
    letter.is_alphabetic() && !is_combining_mark(letter) && !matches!(letter, '\u{2b0}'..='\u{2ff}' | 'ー')
}

/// Folds what Unicode does not: strokes through a letter, and katakana to hiragana.
fn plain(letter: char) -> char {
    match letter {
        'đ' => 'd',
        'ħ' => 'h',
        'ł' => 'l',
        'ø' => 'o',
        'ŧ' => 't',
        'ァ'..='ヶ' => char::from_u32(letter as u32 - 'ァ' as u32 + 'ぁ' as u32).unwrap_or(letter),
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_are_ignored() {
        let words = [
            "Åland",
            "Bogota\u{301}!",
            "St. Kitts (2)",
            "Łódź",
            "Σάμος",
            "Straße",
            "서울",
            "コーヒー",
        ];
        let ends = words.map(|word| end_letters(word).map(|(first, last)| format!("{first}{last}")).unwrap());
        assert_eq!(ends, ["ad", "ba", "ss", "lz", "σσ", "se", "서울", "こひ"]);
        assert!(end_letters("42").is_err());
    }

    #[test]
    fn no_word_answers_itself() {
        let graph = word_graph(["Alaska", "Arizona", "Ohio", "Alaska", "Iowa"], &Budget::default()).unwrap();
        assert_eq!(graph.edges().collect_vec(), [(0, 1), (1, 0), (3, 0), (3, 1)]);
    }
}
