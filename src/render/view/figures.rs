//! The page that shows where each figure of another page comes from.

use std::collections::HashMap;

use serde::Serialize;

use super::{Verdict, caveat_notes, evidence_url, receipt_url};
use crate::fact::{Depth, Fact, Step, Value, Working};
use crate::project::{Config, Page};
use crate::prose::{Figure, Findings, Standing, Syntax};
use crate::render::address::is_embed;
use crate::render::encode;
use crate::report::Report;
use crate::text::{capitalized, short};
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
    /// Everywhere that the text has this figure.
    pub places: Vec<Place>,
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

/// How the id of a figure in the text starts.
pub const ID_PREFIX: &str = "at:";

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
        Some(format!("{ID_PREFIX}{name}{repeat}"))
    };
    findings.figures.iter().map(|figure| (figure, id(figure))).collect()
}

/// What hovering over a figure shows.
pub fn preview(cited: &Cited, ledger: &Ledger) -> String {
    let fact = &cited.fact;
    let label = fact.counted_label().map(|label| format!(" · {}", label.words()));
    let mut lines = vec![
        format!("{}{}", headline(fact), label.unwrap_or_default()),
        format!("{}.", capitalized(&fact.about())),
    ];
    let report = fact.subject.report.as_deref();
    let mut place = vec![subject(fact, report.and_then(|id| ledger.facts.reports.get(id)))];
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

/// A fact's value as tables show it, but a count with its total. The working has more places.
fn headline(fact: &Fact) -> String {
    match fact.value {
        Value::Count { .. } => fact.value.to_string(),
        _ if fact.part.is_some() => fact.value.rounded(),
        _ => fact.measure.cell(&fact.value),
    }
}

/// What a fact is of, with titles in place of the names that keys use.
fn subject(fact: &Fact, report: Option<&Report>) -> String {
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
        let steps = working.outline(Depth::Cases);
        Self {
            key: fact.key.clone(),
            value: headline(fact),
            verdict: fact.counted_label().map(Verdict::from),
            about: capitalized(&fact.about()),
            subject: subject(fact, report),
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
