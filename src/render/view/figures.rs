//! The page that shows where each figure of another page comes from.

use std::collections::HashMap;

use serde::Serialize;

use super::{Link, Verdict, caveat_notes, evidence_url, expression, receipt_url};
use crate::fact::expression::Expr;
use crate::fact::{Depth, Fact, Measure, Step, Value, Working};
use crate::project::{Config, Page};
use crate::prose::{Figure, Findings, Standing, Syntax};
use crate::reading::Label;
use crate::render::address::{FIGURE_PREFIX, case_url, is_embed};
use crate::render::encode;
use crate::report::{Comparison, Report};
use crate::text::{capitalized, distinct, short};
use crate::version::{Cited, Ledger};

#[derive(Serialize)]
pub struct FiguresView {
    pub figures: Vec<Derivation>,
    /// Each distinct rule once; a figure names its own by number.
    pub rules: Vec<Vec<String>>,
    pub attributed: Vec<Attributed>,
}

#[derive(Serialize)]
pub struct Derivation {
    pub key: String,
    pub value: String,
    /// The verdict that it is a count of.
    pub verdict: Option<Verdict>,
    pub about: String,
    /// What it is about: its skill, model, case and so on.
    pub subject: String,
    /// The report, or the version of it, that the fact belongs to.
    pub report: Option<String>,
    pub report_url: Option<String>,
    pub superseded: bool,
    pub caveats: Vec<String>,
    /// Counting from 1.
    pub rule: Option<usize>,
    pub steps: Vec<StepView>,
    /// The same for readers: the result with its formula, then what went into it.
    pub result: Input,
    pub inputs: Vec<Input>,
    /// Everywhere that the text has this figure.
    pub places: Vec<Place>,
}

/// A value in a working.
#[derive(Default, Serialize)]
pub struct Input {
    pub name: String,
    /// With its arithmetic.
    pub value: String,
    /// What the operation did with it, such as "counted".
    pub mark: String,
    pub notes: Vec<String>,
    /// Its places in the evidence. A file that is not published has no `url`.
    pub sources: Vec<Link>,
}

/// Where a figure stands in the text.
#[derive(Serialize)]
pub struct Place {
    /// The words around it.
    pub text: String,
    /// What to add to the text's address: `#` and the figure's id, or nothing if it has none.
    pub fragment: String,
}

#[derive(Serialize)]
pub struct StepView {
    pub level: usize,
    pub text: String,
    pub hash: Option<String>,
    pub url: Option<String>,
}

#[derive(Serialize)]
pub struct Attributed {
    pub text: String,
    pub reason: String,
    pub fragment: String,
}

/// Each figure of a page, with the id of its link: `at:KEY`, then `at:KEY:2` for the next of the
/// same fact. So an id stays as it is while other figures come and go. A figure has none if it is
/// in alt text or a tooltip, or in a caption, which a template may show any number of times.
pub fn ids_in_text<'a>(page: &Page, findings: &'a Findings) -> Vec<(&'a Figure, Option<String>)> {
    let images = findings.references.iter().filter(|link| link.syntax == Syntax::Image);
    let images = images.filter(|image| !is_embed(&image.target));
    let mut without_ids: Vec<_> = page.captions.iter().map(|caption| caption.span()).collect();
    without_ids.extend(images.map(|image| image.origin.clone()));
    without_ids.sort_by_key(|span| span.start);

    let mut counts = HashMap::new();
    let mut id = |figure: &'a Figure| {
        let name = match &figure.standing {
            Standing::Checked { key, agrees: true } => key.as_str(),
            Standing::Attributed(Some(_)) => "attributed",
            _ => return None,
        };
        let before = without_ids.partition_point(|span| span.start <= figure.span.start);
        let around = without_ids[..before].last().filter(|span| figure.span.start < span.end);
        if figure.is_in_tooltip || around.is_some() {
            return None;
        }
        let count = counts.entry(name).or_insert(0);
        *count += 1;
        let repeat = if *count == 1 { String::new() } else { format!(":{count}") };
        Some(format!("{FIGURE_PREFIX}{name}{repeat}"))
    };
    findings.figures.iter().map(|figure| (figure, id(figure))).collect()
}

/// What hovering over a figure shows.
pub fn preview(cited: &Cited, ledger: &Ledger) -> String {
    let fact = &cited.fact;
    let report = fact.subject.report.as_deref();
    let found = report.and_then(|id| ledger.facts.reports.get(id));
    let label = fact.counted_label().map(|label| format!(" · {}", plain(fact, label, found).words));
    let (about, subject) = described(fact, found, ledger);
    let mut lines = vec![format!("{}{}", headline(fact), label.unwrap_or_default()), about + "."];
    let mut place = vec![subject];
    place.extend(report.map(|id| format!("Report {id}")));
    place.retain(|part| !part.is_empty());
    if !place.is_empty() {
        lines.push(place.join(" · "));
    }
    lines.extend(
        cited
            .superseded_by
            .map(|next| format!("Superseded by v{} on {}.", next.version, next.date)),
    );
    lines.extend(caveat_notes(ledger.caveats(fact)));
    lines.join("\n")
}

impl StepView {
    fn of(step: Step, ledger: &Ledger, config: &Config) -> Self {
        let in_archive =
            step.receipt.as_deref().filter(|hash| ledger.facts.archive.get(hash).is_some());
        let file_url = step.file.as_deref().and_then(|path| evidence_url(path, config));
        Self {
            url: in_archive.map(receipt_url).or(file_url),
            hash: step.receipt.as_deref().map(|hash| short(hash).to_owned()),
            level: step.level.min(3),
            text: step.text,
        }
    }
}

/// A verdict that a fact counts, in the words that its report's page has for it.
fn plain(fact: &Fact, label: Label, report: Option<&Report>) -> Verdict {
    let is_its = |it: &&Comparison| {
        fact.subject.comparison.as_deref().is_none_or(|name| it.plan.name == name)
    };
    let comparison = report.and_then(|report| report.comparisons().find(is_its));
    comparison.filter(|_| !fact.subject.control).map_or(label.into(), |it| Verdict::of(it, label))
}

/// A name in a working as a reader would say it: `$['runs'][0]` is "runs › 1".
fn readable(name: &str) -> String {
    let Some(path) = name.strip_prefix("$[") else {
        return name.split_once("/figure/").map_or(name, |(_, figure)| figure).to_owned();
    };
    let step = |step: &str| {
        step.parse::<usize>().map_or(step.trim_matches('\'').to_owned(), |at| (at + 1).to_string())
    };
    path.trim_end_matches(']').split("][").map(step).collect::<Vec<_>>().join(" › ")
}

impl Input {
    /// The first of some steps, with those below it as its notes. `case` is the one that the
    /// figure is of, and `shared` is where all of its working was read.
    fn of(
        steps: &[Step],
        case: Option<&str>,
        shared: &[&Step],
        ledger: &Ledger,
        config: &Config,
    ) -> Self {
        let (own, name) = (&steps[0], steps[0].name.clone().unwrap_or_default());
        let (mark, words) = (&own.text[..name.start], &own.text[name.clone()]);
        let mut read: Vec<&Step> = steps.iter().filter(|step| is_source(step)).collect();
        if read.is_empty() {
            read.extend(shared.iter().filter(|_| shared.len() <= 2));
        }
        let source = |step: &Step| {
            let Some(hash) = &step.receipt else {
                let path = step.file.clone()?;
                return Some((evidence_url(&path, config).unwrap_or_default(), path));
            };
            let receipt = &ledger.facts.archive.get(hash)?.receipt;
            let mut ids =
                words.split(", ").map(|part| part.trim_start_matches("case ")).chain(case);
            let case = ids.find(|id| receipt.cases.iter().any(|case| case.id == *id));
            // A case's own box has the receipt's verdict, which may answer another question.
            let url =
                case.map_or_else(|| receipt_url(hash), |case| case_url(receipt, case) + "/scores");
            Some((url, format!("{} on {}", receipt.skill, receipt.model)))
        };
        let sources = distinct(read.into_iter().filter_map(source));
        let notes = steps[1..].iter().filter(|step| {
            step.level == own.level + 1 && (step.name.is_some() || !is_source(step))
        });
        let note = |step: &Step| match &step.name {
            Some(name) => [
                &step.text[..name.start],
                &readable(&step.text[name.clone()]),
                &step.text[name.end..],
            ]
            .concat(),
            None => step.text.clone(),
        };
        Self {
            name: readable(words),
            value: own.text[name.end..].trim_start_matches(": ").to_owned(),
            mark: mark.trim_end_matches(": ").to_owned(),
            notes: notes.map(note).collect(),
            sources: sources.into_iter().map(|(url, text)| Link { url, text }).collect(),
        }
    }

    /// An outline's result, and a row for each of its inputs.
    fn all(steps: &[Step], fact: &Fact, ledger: &Ledger, config: &Config) -> (Self, Vec<Self>) {
        let case = fact.subject.case.as_deref();
        let (inputs, others): (Vec<_>, Vec<_>) = steps[1..]
            .chunk_by(|_, next| next.level > 1)
            .partition(|steps| steps[0].name.is_some());
        let own: Vec<Step> =
            steps[..1].iter().chain(others.into_iter().flatten()).cloned().collect();
        let shared: Vec<&Step> = own.iter().filter(|step| is_source(step)).collect();
        let inputs: Vec<_> = inputs
            .into_iter()
            .map(|steps| Self::of(steps, case, &shared, ledger, config))
            .collect();
        let mut result = Self::of(&own, case, &[], ledger, config);
        if !inputs.is_empty() && inputs.iter().all(|input| !input.sources.is_empty()) {
            result.sources.clear();
        }
        (result, inputs)
    }

    /// A row for each fact that an expression reads, in place of its outline's.
    fn read_by(whole: &Fact, result: &mut Self, ledger: &Ledger, config: &Config) -> Vec<Self> {
        const MOST_ROWS: usize = 200;
        /// Past this, a row has no arithmetic and no link.
        const MOST_WORKED: usize = 60;
        let keys = distinct(ledger.read_by(&whole.key).into_iter().map(|fact| fact.key));
        let row = |key: &String| {
            let cited = ledger.get(key).ok()?;
            let fact = &cited.fact;
            let mut row = Self { value: headline(fact), ..Self::default() };
            if keys.len() <= MOST_WORKED {
                let steps = ledger.working(&cited).outline(Depth::Cases);
                row = Self::of(&steps, fact.subject.case.as_deref(), &[], ledger, config);
            }
            let mut name = expression::name(fact, fact, ledger);
            let report = fact.subject.report.as_ref().filter(|_| whole.subject.report.is_none());
            name.extend(report.map(|id| format!(", in Report {id}")));
            Some(Self { name, notes: Vec::new(), ..row })
        };
        let left = keys.len().saturating_sub(MOST_ROWS);
        let value = if whole.measure == Measure::Test { "" } else { &result.value }.to_owned();
        let notes = Vec::from_iter((left > 0).then(|| format!("{left} more are not listed.")));
        *result = Self { value, notes, ..Self::default() };
        keys.iter().take(MOST_ROWS).filter_map(row).collect()
    }
}

fn is_source(step: &Step) -> bool {
    step.receipt.is_some() || step.file.is_some()
}

/// A fact's value as tables show it, but a count with its total. The working has more places.
fn headline(fact: &Fact) -> String {
    match fact.value {
        Value::Count { .. } => fact.value.to_string(),
        _ if fact.part.is_some() => fact.value.rounded(),
        _ => fact.measure.cell(&fact.value),
    }
}

/// What a fact is, and what it is of. An expression's sentence has both.
fn described(fact: &Fact, report: Option<&Report>, ledger: &Ledger) -> (String, String) {
    match Expr::is_formula(&fact.key).then(|| fact.key.parse()) {
        Some(Ok(own)) => (capitalized(&expression::words(&own, ledger)), String::new()),
        _ => (capitalized(&fact.about()), subject(fact, report)),
    }
}

/// What a fact is of, with titles in place of the names that keys use.
pub(super) fn subject(fact: &Fact, report: Option<&Report>) -> String {
    let mut subject = (*fact.subject).clone();
    let title = |name: &str| Some(format!("“{}”", report?.heading_of(name)?).into());
    for name in [&mut subject.comparison, &mut subject.scenario, &mut subject.arm_name]
        .into_iter()
        .flatten()
    {
        if let Some(title) = title(name) {
            *name = title;
        }
    }
    subject.words_in_report()
}

/// An arm that is a column of scores goes by that column's title.
fn title_arms(working: &mut Working, report: &Report) {
    let mut columns = report.columns.iter().filter(|column| column.holds_scores());
    if let Some(column) = columns.find(|column| *column.name == working.name) {
        working.name = column.heading().to_owned();
    }
    for input in &mut working.inputs {
        title_arms(input, report);
    }
}

impl Derivation {
    fn of(cited: &Cited, rule: Option<usize>, ledger: &Ledger, config: &Config) -> Self {
        let fact = &cited.fact;
        let report = fact.subject.report.as_deref().and_then(|id| ledger.facts.reports.get(id));
        let version =
            cited.record.map(|record| format!(" v{}", record.version)).unwrap_or_default();
        let mut working = ledger.working(cited);
        if let Some(report) = report {
            title_arms(&mut working, report);
        }
        // A count's inputs are in the words that stand over it.
        let steps = working.outline_in_words(Depth::Cases, &|label| match fact.counted_label() {
            Some(_) => plain(fact, label, report).words,
            None => label.words(),
        });
        let (mut result, mut inputs) = Input::all(&steps, fact, ledger, config);
        if Expr::is_formula(&fact.key) {
            inputs = Input::read_by(fact, &mut result, ledger, config);
        }
        let (about, subject) = described(fact, report, ledger);
        Self {
            result,
            inputs,
            key: fact.key.clone(),
            value: headline(fact),
            verdict: fact.counted_label().map(|label| plain(fact, label, report)),
            about,
            subject,
            report: report.map(|report| format!("{}{version}", report.id)),
            report_url: report.map(|report| {
                cited.record.map_or_else(|| report.address(), |record| record.address())
            }),
            superseded: cited.superseded_by.is_some(),
            caveats: caveat_notes(ledger.caveats(fact)),
            rule,
            steps: steps.into_iter().map(|step| StepView::of(step, ledger, config)).collect(),
            places: Vec::new(),
        }
    }
}

impl FiguresView {
    pub fn of(page: &Page, findings: &Findings, ledger: &Ledger, config: &Config) -> Self {
        let mut view = Self { figures: Vec::new(), rules: Vec::new(), attributed: Vec::new() };
        let mut derived = HashMap::new();
        for (figure, id) in ids_in_text(page, findings) {
            let text = figure.sentence.clone();
            let fragment = id.map(|id| format!("#{}", encode(&id))).unwrap_or_default();
            match &figure.standing {
                Standing::Checked { key, agrees: true } => {
                    let place =
                        derived.entry(key).or_insert_with(|| view.derive(key, ledger, config));
                    if let Some(place) = *place {
                        view.figures[place].places.push(Place { text, fragment });
                    }
                }
                Standing::Attributed(Some(reason)) => {
                    view.attributed.push(Attributed { text, reason: reason.clone(), fragment })
                }
                _ => {}
            }
        }
        view
    }

    /// Adds a fact's derivation, and gives its place among the others.
    fn derive(&mut self, key: &str, ledger: &Ledger, config: &Config) -> Option<usize> {
        let cited = ledger.get(key).ok()?;
        let own = ledger.rules(&cited);
        if !own.is_empty() && !self.rules.contains(&own) {
            self.rules.push(own.clone());
        }
        let rule = self.rules.iter().position(|rule| *rule == own).map(|place| place + 1);
        self.figures.push(Derivation::of(&cited, rule, ledger, config));
        Some(self.figures.len() - 1)
    }
}
