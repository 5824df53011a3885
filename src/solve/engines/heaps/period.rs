//! Finding where a list starts to repeat.

/// Item n + `period` equals item n, for every n from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub period: usize,
    pub preperiod: usize,
}

/// The period that holds furthest back from the end of a list, given backwards; of several, the shortest.
/// This is the Z algorithm, in linear time.
pub fn longest_repeat<T: PartialEq>(backwards: &[T]) -> Period {
    let length = backwards.len();
    let mut matched = vec![0u32; length];
    let mut start = 0;
    let mut end = 0;
    let mut period = length;
    let mut longest = 0;
    for shift in 1..length {
        if length - shift <= longest {
            break;
        }
        let mut run = if shift < end {
            (matched[shift - start] as usize).min(end - shift)
        } else {
            0
        };
        if shift + run >= end {
            run += backwards[run..]
                .iter()
                .zip(&backwards[shift + run..])
                .take_while(|(a, b)| a == b)
                .count();
            start = shift;
            end = shift + run;
        }
        matched[shift] = run as u32;
        if run > longest {
            period = shift;
            longest = run;
        }
    }
    Period { period, preperiod: length - period - longest }
}

/// So many items that repeat earlier ones are no accident, however long the list.
const CONVINCING: usize = 10;

/// The period that explains most of a list. This is evidence, not proof, so the list must end in two rounds of it, and
/// the items that repeat must be many or outnumber the preperiod.
pub fn observed_period<T: PartialEq>(list: &[T]) -> Option<Period> {
    let found = longest_repeat(&list.iter().rev().collect::<Vec<_>>());
    let repeated = list.len() - found.preperiod - found.period;
    (repeated >= found.period && repeated >= CONVINCING.min(found.preperiod + 1)).then_some(found)
}
