//! A tally as words and a picture, drawn from its facts.

use serde::Serialize;

use super::members::{Member, members};
use super::{Verdict, caveat_notes};
use crate::fact::{Fact, Kind, List, PrintedTally, Subject};
use crate::reading::{Label, Question};
use crate::receipt::Mode;
use crate::report::{Comparison, Report, Rollup, Row, Unit};
use crate::text::{count_of, counted, distinct};
use crate::version::{Ledger, Record, verdicts};

/// Above this total, the picture is a bar rather than a square for each unit.
const MOST_SQUARES: usize = 60;
/// The room beside a count for the names of its rows, in bytes.
const ROOM_FOR_NAMES: usize = 320;

#[derive(Serialize)]
pub struct TallyView {
    /// "10 skills" or, where runs repeat, "30 readings of 10 skills".
    pub total: String,
    /// The same in plain words, such as "30 runs".
    pub whole: String,
    pub words: String,
    pub squares: bool,
    pub parts: Vec<Part>,
    /// A sentence on the rows that it leaves out.
    pub uncounted: Option<String>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct Part {
    pub verdict: Verdict,
    pub count: usize,
    /// "3 improved".
    pub text: String,
    /// What the verdict means, where its words do not say.
    pub meaning: Option<String>,
    /// The rows that have it: all of them, or none if they do not fit. Only on a report's own page.
    pub members: Vec<Member>,
}

impl Part {
    pub fn new(verdict: Verdict, count: usize) -> Self {
        let text = count_of(count, verdict.words);
        Self { verdict, count, text, meaning: None, members: Vec::new() }
    }

    pub fn with_members(mut self, members: Vec<Member>) -> Self {
        if members.iter().map(|member| member.name.len()).sum::<usize>() <= ROOM_FOR_NAMES {
            self.members = members;
        }
        self
    }
}

impl TallyView {
    pub fn of_parts(unit: Unit, parts: Vec<Part>) -> Self {
        let total = parts.iter().map(|part| part.count).sum();
        Self {
            total: unit.counted(total),
            whole: unit.counted(total),
            words: parts.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(", "),
            squares: total <= MOST_SQUARES,
            parts,
            uncounted: None,
            caveats: Vec::new(),
        }
    }

    fn new(tally: PrintedTally, verdict: impl Fn(Label) -> Verdict) -> Self {
        // That nothing regressed is news. That nothing was inconclusive is not.
        let measured =
            tally.parts.iter().any(|&(label, count)| Label::Measured.includes(label) && count > 0);
        let tally = tally.without_zeros(|label| {
            measured && (label.is_up() || label.is_down() || label == Label::Failed)
        });
        let parts = tally.parts.iter().map(|&(label, count)| {
            let mut part = Part::new(verdict(label).toward(tally.better), count);
            if let (Some(refused), Label::NotMeasured) = (tally.refused, label) {
                let refused = Part::new(verdict(Label::Refused), refused).text;
                (part.text, part.meaning) = (format!("{} ({refused})", part.text), Some(refused));
            }
            part
        });
        let mut view = Self::of_parts(tally.unit, parts.collect());
        if view.parts.is_empty() {
            view.words = "nothing is counted".to_owned();
        }
        if tally.unit == Unit::Cells {
            view.whole = counted(tally.total, "skill–model pair");
        }
        view
    }

    pub fn of(comparison: &Comparison, ledger: &Ledger) -> Self {
        let caveats = caveat_notes(ledger.caveats_under(&format!("{}/tally", comparison.key)));
        if comparison.plan.rollup == Rollup::Runs && comparison.has_trial_arms() {
            return Self { caveats, ..Self::of_parts(Unit::Runs, parts_by_arm(comparison)) };
        }
        let printed = PrintedTally::of(ledger.facts.of_comparison(comparison), List::Tally);
        let (total, unit, repeats) = (printed.total, printed.unit, comparison.repeats());
        let mut tally =
            Self { caveats, ..Self::new(printed, |label| Verdict::of(comparison, label)) };
        tally.whole = counted(total, super::finding::noun(comparison));
        let left_out = distinct(comparison.uncounted.iter().map(Row::title));
        tally.uncounted = match left_out.len() {
            0 => None,
            1..=4 => Some(format!("Shown, but not counted: {}.", left_out.join("; "))),
            all => Some(format!(
                "Shown, but not counted: {}; and {} more.",
                left_out[..3].join("; "),
                all - 3
            )),
        };
        if repeats > 0 {
            tally.total = format!("{total} readings of {}", unit.counted(total - repeats));
        }
        let falls = comparison.hidden_falls();
        tally.mention_hidden_falls(falls.len(), falls.first().map(|fall| fall.delta));
        tally
    }

    /// "Of 5 skills: 3 improved, 2 regressed."
    pub fn sentence(&self) -> String {
        format!("Of {}: {}.", self.whole, self.words)
    }

    /// What must be said wherever the tally is: the rows that it leaves out, and its caveats.
    pub fn remarks(&self) -> impl Iterator<Item = &String> {
        self.uncounted.iter().chain(&self.caveats)
    }

    /// "0 hurt" is true of rows, and must not be read as true of their cases.
    fn mention_hidden_falls(&mut self, falls: usize, steepest: Option<f64>) {
        let is_down = |part: &&mut Part| part.verdict.label.is_down();
        let Some(part) = self.parts.iter_mut().find(is_down).filter(|_| falls > 0) else { return };
        let mut remark =
            format!("overall; in the others, {} got worse", counted(falls, "single case"));
        remark.extend(
            steepest.map(|steepest| format!(", by up to {}", Kind::Score.show(steepest.abs()))),
        );
        let text = format!("{} ({remark})", part.text);
        self.words = self.words.replacen(&part.text, &text, 1);
        (part.text, part.meaning) = (text, Some(remark));
    }

    /// The tally, with the rows behind each count.
    pub fn named(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        let mut tally = Self::of(comparison, ledger);
        let named = tally.parts.into_iter().map(|part| {
            let members = members(report, comparison, part.verdict.label);
            part.with_members(members)
        });
        tally.parts = named.collect();
        tally
    }

    /// The tally that a record holds for one comparison, which has no name if it is the headline.
    pub fn published(
        record: &Record,
        comparison: Option<&str>,
        question: Question,
        ledger: &Ledger,
    ) -> Self {
        let facts = ledger.published(record).iter().filter(|fact| {
            fact.subject.comparison.as_deref() == comparison && fact.subject.column.is_none()
        });
        let mut tally = PrintedTally::of(facts, List::Tally);
        tally.parts.sort();
        let unit = tally.unit;
        let mut tally = Self::new(tally, |label| Verdict::plain(label, question));
        if unit != Unit::Cases {
            let falls = published_hidden_falls(ledger.published(record), comparison);
            tally.mention_hidden_falls(falls, None);
        }
        tally
    }
}

/// How many cases of a published comparison fell in rows whose verdict does not say so.
fn published_hidden_falls(facts: &[Fact], comparison: Option<&str>) -> usize {
    let whole = Subject { comparison: comparison.map(Into::into), ..Subject::default() };
    let fallen = verdicts(facts, &whole, true).filter(|(_, verdict)| verdict.is_down());
    let fallen: Vec<Fact> = fallen.map(|(case, _)| case.clone()).collect();
    let quiet = verdicts(facts, &whole, false).filter(|(_, verdict)| !verdict.tells_of_a_fall());
    quiet.map(|(row, _)| verdicts(&fallen, &row.subject, true).count()).sum()
}

/// Runs with the skill and runs without it are different things, and are never added up.
fn parts_by_arm(comparison: &Comparison) -> Vec<Part> {
    let series = || comparison.scenarios().flat_map(|scenario| &scenario.series);
    let mut parts = Vec::new();
    for arm in distinct(series().map(|series| series.arm)) {
        let of_arm = || series().filter(|series| series.arm == arm);
        let total: usize = of_arm().map(|series| series.runs.len()).sum();
        let under = match arm {
            Some(Mode::WithSkill) => " with the skill",
            Some(Mode::Baseline) => " without the skill",
            Some(Mode::Placebo) => " with the placebo",
            None => "",
        };
        for label in [Label::Passed, Label::Failed, Label::NotMeasured] {
            let count = of_arm().map(|series| series.count(label)).sum();
            if count > 0 {
                parts.push(Part {
                    text: format!("{count} of {} {}{under}", counted(total, "run"), label.words()),
                    meaning: Some(format!("of {}{under}", counted(total, "run"))),
                    ..Part::new(label.into(), count)
                });
            }
        }
    }
    parts
}
