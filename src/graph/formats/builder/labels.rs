//! Naming vertices by an attribute, in the formats that refer to them by ids.

use super::BoardBuilder;
use crate::base::text::quoted;
use crate::base::{Error, Result};
use crate::graph::Label;
use crate::graph::formats::Attribute;
use crate::graph::formats::attributes::LABELS;
use crate::graph::formats::input::Word;
use crate::graph::formats::spelling::label_from;
use indexmap::IndexSet;
use itertools::Itertools;

impl BoardBuilder<'_> {
    /// Each vertex that has a label apart from its id.
    fn labelled(&self) -> impl Iterator<Item = (usize, Label, &Word<'_>)> {
        let words = self
            .on_vertices
            .iter()
            .filter_map(|(&vertex, own)| Some((vertex, &own.label.as_ref()?.1)));
        words.map(|(vertex, word)| (vertex, label_from(word.text.trim()), word))
    }

    /// The vertex that a graph's attribute `start` means, by its id or by its label.
    pub fn named(&self, name: &Label, are_labels_usual: bool) -> Option<usize> {
        let by_label = self.labelled().filter(|own| own.1 == *name).exactly_one().ok().map(|own| own.0);
        if are_labels_usual || self.input.options.labels != Attribute::Usual {
            by_label.or(self.find(name))
        } else {
            self.find(name).or(by_label)
        }
    }

    /// Puts labels in the place of ids if the caller asks, or if the format does and each vertex has its own.
    pub fn apply_labels(&mut self, are_labels_usual: bool) -> Result<()> {
        let input = self.input;
        let file = &self.input.source.name;
        let Some(&(usual, ref first)) = self.on_vertices.values().find_map(|own| own.label.as_ref()) else {
            return Ok(());
        };
        let mut labels = Vec::from_iter(self.labels.iter().cloned());
        for (vertex, label, _) in self.labelled() {
            labels[vertex] = label;
        }
        let distinct: IndexSet<Label, _> = labels.iter().cloned().collect();
        let are_whole = distinct.len() == labels.len() && self.labelled().count() == labels.len();
        match input.options.labels {
            Attribute::Usual if !are_labels_usual => {
                // Ids such as `7` and `n7` were made up by a program.
                let is_made_up = |id: &Label| {
                    id.to_string()
                        .trim_matches('"')
                        .trim_start_matches('n')
                        .starts_with(char::is_numeric)
                };
                if are_whole && self.labels.iter().all(is_made_up) && !self.labels.iter().eq(&labels) {
                    let name = quoted(LABELS[usize::from(usual)]);
                    let warning =
                        input.fault(format!("the vertices are named by their ids, and {name} is ignored"), first.at);
                    input.warn(warning.with_hint(format!("pass `labels: {name}` to use it, or `labels: false`")));
                }
            }
            Attribute::Usual if !are_whole => {
                let message =
                    format!("not every vertex in {file} has a label of its own, so they are named by their ids");
                input.warn(Error::mistake(message).with_advice("pass `labels: false` if that is right"));
            }
            _ => match labels.iter().duplicates().next() {
                None => self.labels = distinct,
                Some(twice) => {
                    let at = self
                        .labelled()
                        .filter(|own| own.1 == *twice)
                        .last()
                        .map_or(first.at, |own| own.2.at);
                    let fault = input.fault(format!("two vertices have the label {}", twice.expression()), at);
                    return Err(fault.with_advice("pass `labels: false` to name the vertices by their ids"));
                }
            },
        }
        Ok(())
    }
}
