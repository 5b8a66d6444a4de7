//! The sentences, on any page, that a change to a report bears on.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::fact::Key;
use crate::fact::expression::Expr;
use crate::project::Page;
use crate::prose::{Changed, Checker, Findings, Reason, Reread, Standing, Strictness};
use crate::version::diff::Difference;

/// A line of prose that cites a changed fact.
#[derive(Serialize)]
pub struct Sentence {
    pub file: String,
    pub line: usize,
    pub text: String,
    keys: Vec<String>,
    /// Whether its figures agree with the report as it is now.
    pub agrees: bool,
}

/// A sentence that may have become false, though no check fails.
#[derive(Serialize)]
pub struct ToReread {
    pub file: String,
    pub line: usize,
    pub text: String,
    pub reason: Reason,
    /// The line on which its paragraph starts.
    #[serde(skip)]
    pub paragraph: usize,
}

/// A project's pages, each checked when it is first asked about.
pub struct Pages<'a> {
    pub analysis: &'a Analysis,
    checker: Checker<'a>,
    findings: Vec<OnceLock<Findings>>,
}

impl<'a> Pages<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let checker = analysis.checker(Strictness::default());
        Self {
            analysis,
            findings: analysis.pages.iter().map(|_| OnceLock::new()).collect(),
            checker,
        }
    }

    fn findings(&self, place: usize) -> &Findings {
        self.findings[place].get().unwrap_or_else(|| {
            // Made outside the lock, so that no thread of the pool waits for another.
            let findings = self.checker.check(&(&self.analysis.pages[place]).into());
            self.findings[place].get_or_init(|| findings)
        })
    }

    /// What is found in a report's own text.
    pub fn of_report(&self, id: &str) -> Option<&Findings> {
        let place = self.analysis.pages.iter().position(|page| page.kind.report() == Some(id))?;
        Some(self.findings(place))
    }

    /// Those that cite what changed in report `id`, and those to read again.
    pub fn sentences(&self, id: &str, difference: &Difference) -> (Vec<Sentence>, Vec<ToReread>) {
        if difference.is_empty() {
            return Default::default();
        }
        let pages = self.analysis.pages.par_iter().enumerate();
        let (cited, reread): (Vec<_>, Vec<_>) = pages
            .map(|(place, page)| self.of_page(page, self.findings(place), id, difference))
            .unzip();
        let mut reread = Vec::from_iter(reread.into_iter().flatten());
        // The report's own text is the likeliest to be about what changed.
        let own = self.analysis.page_of(id).map(|page| page.source.name.as_str());
        reread.sort_by_key(|it: &ToReread| (it.reason, Some(&*it.file) != own));
        (cited.into_iter().flatten().collect(), reread)
    }

    fn of_page(
        &self,
        page: &Page,
        findings: &Findings,
        id: &str,
        difference: &Difference,
    ) -> (Vec<Sentence>, Vec<ToReread>) {
        let (source, mut cited, mut figures) = (&page.source, Vec::<Sentence>::new(), Vec::new());
        // Other pages that cite a third report's fact are no part of this report's change.
        let is_moved = |key: &str| {
            let is_about_it = Key::parse(key).owner == id || page.kind.report() == Some(id);
            is_about_it && difference.touches(key)
        };
        for figure in &findings.figures {
            let Standing::Checked { key, agrees } = &figure.standing else { continue };
            let read =
                if Expr::is_formula(key) { self.analysis.ledger.read_by(key) } else { Vec::new() };
            if !is_moved(key) && !read.iter().any(|fact| is_moved(&fact.key)) {
                continue;
            }
            figures.push(figure.span.start);
            let line = source.line_of(figure.span.start);
            match cited.last_mut() {
                Some(last) if last.line == line => {
                    last.keys.push(key.clone());
                    // The line is shown at its first wrong figure.
                    if last.agrees && !agrees {
                        (last.agrees, last.text) = (false, figure.sentence.clone());
                    }
                }
                _ => cited.push(Sentence {
                    file: source.name.to_string(),
                    line,
                    text: figure.sentence.clone(),
                    keys: vec![key.clone()],
                    agrees: *agrees,
                }),
            }
        }
        let changed = Changed { report: id, moved: &difference.moved, figures };
        let placed = |Reread { reason, start, paragraph, text }| {
            let [line, paragraph] = [start, paragraph].map(|at| source.line_of(at));
            ToReread { file: source.name.to_string(), line, text, reason, paragraph }
        };
        (cited, self.checker.to_reread(&page.into(), &changed).into_iter().map(placed).collect())
    }
}
