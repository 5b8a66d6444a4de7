//! What a comparison found, as one sentence made from its facts.

use super::tally::TallyView;
use super::{Verdict, board, paired};
use crate::fact::{Facts, Kind};
use crate::reading::{Arms, Label, Question};
use crate::render::names::Names;
use crate::render::verdict::share;
use crate::report::{Column, Comparison, Method, Report, Rollup, Row, Unit};
use crate::text::{capitalized, counted, distinct, listed};

/// How a count stands in a sentence.
pub struct Frame<'a> {
    /// What does the verbs, as in "the score rose in 2 of 9 runs". Empty for "2 of 9 skills helped".
    pub subject: &'a str,
    pub preposition: &'a str,
    /// One of the things that are counted.
    pub noun: &'a str,
    /// What follows the first count.
    pub aside: &'a str,
}

impl Frame<'_> {
    /// "the score rose in 2 of 9 runs and fell in none, with no clear change in 7".
    pub fn say(&self, parts: &[(Verdict, usize)]) -> String {
        let Self { subject, preposition, noun, aside } = *self;
        let total: usize = parts.iter().map(|(_, count)| count).sum();
        let (mut deeds, mut states): (Vec<_>, Vec<_>) =
            parts.iter().copied().partition(|(verdict, _)| is_deed(verdict.label));
        states.retain(|(_, count)| *count > 0);
        deeds.sort_by_key(|(_, count)| *count == 0);
        if deeds.first().is_some_and(|(_, count)| *count == 0) {
            deeds.clear();
        } else if deeds.first().is_some_and(|(_, count)| *count == total) {
            deeds.truncate(1);
        }
        let mut is_first = true;
        let mut clause = |&(verdict, count): &(Verdict, usize)| {
            let words = match verdict.label {
                Label::NotMeasured => "no measurement".to_owned(),
                Label::Inconclusive if verdict.words == "inconclusive" => {
                    "no conclusion".to_owned()
                }
                Label::Mixed if verdict.words.contains(" and ") => {
                    format!("both {}", verdict.words)
                }
                Label::More | Label::Less if verdict.words.starts_with("clearly") => {
                    format!("was {}", verdict.words)
                }
                _ => verdict.words.to_owned(),
            };
            let amount = match count {
                _ if std::mem::take(&mut is_first) => {
                    let share = share(count, total, words.starts_with("no "));
                    format!("{share} {noun}{}{aside}", if total == 1 { "" } else { "s" })
                }
                0 => "none".to_owned(),
                _ => count.to_string(),
            };
            if subject.is_empty() && is_deed(verdict.label) {
                format!("{amount} {words}")
            } else {
                format!("{words} {preposition} {amount}")
            }
        };
        let [deeds, states] =
            [deeds, states].map(|parts| listed(&Vec::from_iter(parts.iter().map(&mut clause))));
        let deeds = if deeds.is_empty() { deeds } else { format!("{subject} {deeds}") };
        match (deeds.trim(), &*states) {
            ("", "") => "nothing is counted".to_owned(),
            ("", _) if states.starts_with("no ") => format!("there was {states}"),
            ("", _) => format!("there were {states}"),
            (deeds, "") => deeds.to_owned(),
            (deeds, _) => format!("{deeds}, with {states}"),
        }
    }
}

/// Whether a verdict's words are a verb.
fn is_deed(label: Label) -> bool {
    use Label::*;
    label.is_up()
        || label.is_down()
        || matches!(label, Mixed | Durable | Suggestive | ResistsDrift | WorseWithSkill)
}

pub fn finding(
    report: &Report,
    comparison: &Comparison,
    tally: &TallyView,
    names: &Names,
) -> String {
    let sentence = match (&comparison.method, &comparison.rows[..]) {
        (Method::Ranking(_), _) => {
            return names.titled(&board::finding(comparison).unwrap_or_default());
        }
        (_, []) => "No result here is counted".to_owned(),
        (Method::Paired(_), [only]) => {
            let (name, facts) = (only.title(), Facts::of_row(report, comparison, only));
            let (words, figures) = (
                Verdict::of_row(comparison, only).words,
                paired::figures(report, comparison, only, &facts),
            );
            format!("{name}: {words}{}{figures}", if figures.is_empty() { "" } else { ", with " })
        }
        _ if comparison.plan.rollup == Rollup::Runs => {
            let texts: Vec<_> =
                tally.parts.iter().filter(|it| it.count > 0).map(|it| &*it.text).collect();
            if comparison.has_trial_arms() {
                listed(&texts)
            } else {
                format!("Of {}, {}", tally.whole, listed(&texts))
            }
        }
        _ => capitalized(&of_counts(report, comparison, tally, names)),
    };
    names.titled(&sentence) + "."
}

fn of_counts(report: &Report, comparison: &Comparison, tally: &TallyView, names: &Names) -> String {
    let (columns, question) = (|| report.columns_of(comparison), comparison.question());
    let models: Vec<_> = distinct(columns().flat_map(Column::models))
        .into_iter()
        .map(|it| names.title(it))
        .collect();
    let on = match models.len() {
        0 => String::new(),
        1..=3 => format!("on {}, ", listed(&models)),
        count => format!("on {count} models, "),
    };
    let (scope, subject) = match comparison.paired() {
        _ if question == Question::Move => {
            let sides: Vec<_> = columns().map(|column| names.title(column.heading())).collect();
            let is_of_some = comparison.plan.unit != Unit::Cases && has_several_cases(comparison);
            let score =
                if is_of_some { "scores on single cases" } else { "the score with the skill" };
            (format!("from {}, ", sides.join(" to ")), score.to_owned())
        }
        _ if question == Question::Help => (on, "the skill".to_owned()),
        Some(paired) => {
            let [from, to] = paired.arms.each_ref().map(|arm| report.arm_title(comparison, arm));
            (
                format!("on “{}”, {to} against {from}, ", paired.metric.title),
                "the figure".to_owned(),
            )
        }
        None if comparison.plan.arms == Arms::LIFT => (on, "the skill".to_owned()),
        None => (format!("{}, ", comparison.plan.arms.words()), "the score".to_owned()),
    };
    let falls = comparison.hidden_falls();
    let noun = noun(comparison);
    let said = if comparison.plan.rollup == Rollup::Value {
        of_value(comparison, noun)
    } else {
        // "Hurt in none" is true of rows, and must not be read as true of their cases.
        let parts = tally.parts.iter().filter(|part| part.count > 0 || falls.is_empty());
        let parts: Vec<_> = parts.map(|part| (part.verdict, part.count)).collect();
        let is_of_skills = noun == "skill";
        let frame = Frame {
            subject: if is_of_skills && question == Question::Help { "" } else { &subject },
            preposition: if is_of_skills { "for" } else { "in" },
            noun,
            aside: &who(comparison, &parts).unwrap_or_default(),
        };
        frame.say(&parts)
    };
    let fell = falls.first().map(|steepest| {
        let by = Kind::Score.show(steepest.delta.abs());
        let rest = if tally.parts.iter().any(|it| it.verdict.label.is_down() && it.count > 0) {
            "in the rest, "
        } else {
            ""
        };
        format!("; {rest}{} got worse, by up to {by}", counted(falls.len(), "single case"))
    });
    scope + &said + &fell.unwrap_or_default()
}

pub fn has_several_cases(comparison: &Comparison) -> bool {
    comparison.every_row().any(|row| row.case_verdicts().count() > 1)
}

/// One of the things that a tally counts, in plain words.
pub fn noun(comparison: &Comparison) -> &'static str {
    let rows = &comparison.rows;
    let is_one_model = || rows.iter().all(|row| row.id.model == rows[0].id.model);
    match (comparison.plan.unit, comparison.repeats()) {
        (Unit::Cases, 1..) if has_several_cases(comparison) => "case result",
        (_, 1..) => "run",
        (Unit::Cells, _) if is_one_model() => "skill",
        (Unit::Cells, _) => "skill–model pair",
        (unit, _) => unit.name().trim_end_matches('s'),
    }
}

/// " (api-docs)": the one or two skills, among several, that a sentence's first count is of.
fn who(comparison: &Comparison, parts: &[(Verdict, usize)]) -> Option<String> {
    let label = parts.iter().find(|(it, count)| *count > 0 && is_deed(it.label))?.0.label;
    let has = |row: &&Row| match comparison.plan.unit {
        Unit::Cases => row.case_verdicts().any(|verdict| verdict == label),
        _ => row.verdict == label,
    };
    let names = distinct(comparison.rows.iter().filter(has).map(|row| row.id.name.as_str()));
    let is_telling = comparison.rows.iter().any(|row| !names.contains(&&*row.id.name));
    (is_telling && names.len() <= 2).then(|| format!(" ({})", listed(&names)))
}

/// "the skill helped overall in 3 of 9 pairs, where 1,000 calls cost $1.20 to $8.00 more in 2 and …".
fn of_value(comparison: &Comparison, noun: &str) -> String {
    let with = |label| comparison.rows.iter().filter(move |row| row.verdict == label);
    let [priced, saving, hurt] =
        [Label::Priced, Label::Saving, Label::Regressed].map(|it| with(it).count());
    let costs = [(Label::Priced, "more"), (Label::Saving, "less")].into_iter().filter_map(
        |(label, way)| {
            let costs = with(label).filter_map(|row| Some(row.bands()?.cost_per_1k()?.abs()));
            let costs = crate::number::sorted(costs);
            let ends =
                distinct([costs.first()?, costs.last()?].map(|cost| Kind::Money.show(*cost)));
            let part = if costs.len() < priced + saving {
                format!(" in {}", costs.len())
            } else {
                String::new()
            };
            Some(format!("{} {way}{part}", ends.join(" to ")))
        },
    );
    let costs = listed(&costs.collect::<Vec<_>>());
    let mut said = match (priced + saving, comparison.rows.len()) {
        (helped, 1) => format!(
            "the skill {} overall",
            if helped == 1 { "helped" } else { "did not clearly help" }
        ),
        (helped, all) if noun == "skill" => {
            format!("{} skills helped overall", share(helped, all, false))
        }
        (helped, all) => {
            format!("the skill helped overall in {} {noun}s", share(helped, all, false))
        }
    };
    said.extend((hurt > 0).then(|| format!(" ({hurt} did worse)")));
    said.extend((!costs.is_empty()).then(|| format!(", where 1,000 calls cost {costs}")));
    said
}
