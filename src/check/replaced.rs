//! Finds a figure of a published text that has given way to another.
//!
//! Figures are paired off twice. First go those that both texts take from one fact with one value.
//! Of the rest, whatever reads the same goes too, since a figure may have got a citation or another
//! key. If both texts then have something left, one has taken the other's place.

use std::collections::HashMap;
use std::ops::Range;

use crate::fact::{Key, Value};
use crate::prose::{Findings, Standing};
use crate::version::{Ledger, Record};

/// A checked or an unchecked figure.
pub struct Shown<'a> {
    pub span: &'a Range<usize>,
    pub sentence: &'a str,
    /// Its fact and that fact's value, if it is checked.
    fact: Option<String>,
    /// What a reader takes from it: its numbers, and any verdict or name.
    readings: Vec<String>,
}

/// A figure that only the frozen text of `last` has, and one that only the text of today has.
pub fn find<'a>(
    then: &'a Findings,
    now: &'a Findings,
    last: &Record,
    ledger: &Ledger,
) -> Option<(Shown<'a>, Shown<'a>)> {
    let mut texts = [then, now].map(|findings| shown(findings, last, ledger));
    let by_fact: fn(&Shown) -> Vec<String> = |figure| Vec::from_iter(figure.fact.clone());
    for marks in [by_fact, |figure| figure.readings.clone()] {
        let [of_then, of_now] = texts.each_ref().map(|text| count(text, marks));
        take_away(&mut texts[0], of_now, marks);
        take_away(&mut texts[1], of_then, marks);
    }
    let [lost, gained] = texts.map(|text| text.into_iter().next());
    lost.zip(gained)
}

fn count(figures: &[Shown], marks: fn(&Shown) -> Vec<String>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for mark in figures.iter().flat_map(marks) {
        *counts.entry(mark).or_default() += 1;
    }
    counts
}

/// Removes the figures all of whose marks the `other` text has. Each of those serves only once.
fn take_away(
    figures: &mut Vec<Shown>,
    mut other: HashMap<String, usize>,
    marks: fn(&Shown) -> Vec<String>,
) {
    figures.retain(|figure| {
        let marks = marks(figure);
        let mut is_left = marks.is_empty();
        for mark in marks {
            match other.get_mut(&mark) {
                Some(count) if *count > 0 => *count -= 1,
                _ => is_left = true,
            }
        }
        is_left
    });
}

fn shown<'a>(findings: &'a Findings, last: &Record, ledger: &Ledger) -> Vec<Shown<'a>> {
    let mut shown = Vec::new();
    for figure in &findings.figures {
        let Standing::Checked { key, .. } = &figure.standing else { continue };
        // A fact counts as the record has it. A change in it since has an error of its own.
        let frozen = ledger.get(&ledger.key_as_of(key, &last.report, &last.version));
        let Ok(fact) = frozen.or_else(|_| ledger.get(key)).map(|cited| cited.fact) else {
            continue;
        };
        let mut readings = figure.numbers.clone();
        readings.extend(fact.counted_label().map(|label| label.name().to_owned()));
        if matches!(fact.value, Value::Label(_) | Value::Date(_) | Value::Text(_)) {
            readings = vec![fact.value.to_string()];
        }
        let fact = Some(format!("{} is {}", Key::parse(key).current(), fact.value));
        shown.push(Shown { span: &figure.span, sentence: &figure.sentence, fact, readings });
    }
    for figure in &findings.unchecked {
        let readings = figure.numbers.clone();
        shown.push(Shown { span: &figure.span, sentence: &figure.sentence, fact: None, readings });
    }
    shown
}
