//! What is kept while one text is checked.

use std::ops::Range;

use foldhash::HashMap;

use super::mendable::Quotation;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::prose::extract::{Format, Link, covers};
use crate::prose::findings::{Figure, Findings, Standing};
use crate::prose::input::{Prose, Strictness};
use crate::prose::resolve::Catalog;
use crate::prose::scan::Passage;

pub struct Pass<'a> {
    pub catalog: &'a Catalog<'a>,
    pub prose: &'a Prose<'a>,
    pub strictness: Strictness,
    /// The parts of the source between `off` and `on` markers.
    pub exempt: Vec<Range<usize>>,
    pub findings: Findings,
    /// By key.
    pub quotations: HashMap<String, Vec<Quotation>>,
    /// The number of the table, list or paragraph that is being checked.
    pub group: usize,
    pub unknown_keys: usize,
}

impl<'a> Pass<'a> {
    pub fn new(catalog: &'a Catalog<'a>, prose: &'a Prose, strictness: Strictness) -> Self {
        let (exempt, findings, quotations, group, unknown_keys) = Default::default();
        Self { catalog, prose, strictness, exempt, findings, quotations, group, unknown_keys }
    }

    pub fn is_exempt(&self, passage: &Passage, token: usize) -> bool {
        covers(&self.exempt, passage.span(token..token + 1).start)
    }

    pub fn error(&self, code: Code, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.prose.source.error(code, span, message)
    }

    /// The language that a passage is written in, which decides how to cite in it.
    pub fn format_of(&self, passage: &Passage) -> Format {
        if passage.block.is_raw_html { Format::Html } else { self.prose.format }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.findings.diagnostics.push(diagnostic);
    }

    /// Reports something as an error, or else as a warning.
    pub fn report_as(&mut self, is_error: bool, diagnostic: Diagnostic) {
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        self.report(Diagnostic { severity, ..diagnostic });
    }

    /// Counts and reports a figure that nothing checks, which is an error only under `strict`.
    pub fn report_unchecked(&mut self, diagnostic: Diagnostic) {
        self.findings.counts.unchecked += 1;
        self.report_as(self.strictness.numbers, diagnostic);
    }

    /// Notes a figure whose fact cannot be had, because something that it rests on is faulty.
    pub fn report_blocked(&mut self, span: Range<usize>, key: &str) {
        let message = format!("this figure cannot be checked while what {key} rests on is faulty");
        let error = self.error(Code::UncheckedFigure, span, message).key(key);
        self.findings.counts.unchecked += 1;
        self.findings.blocked.push(error.help("`driftpress check` says what is wrong"));
    }

    /// Notes a figure that is accounted for by its link's source, or by a reason.
    pub fn attribute(&mut self, passage: &Passage, link: &Link, reason: Option<String>) {
        self.findings.counts.attributed += 1;
        self.findings.figures.push(Figure {
            standing: Standing::Attributed(reason),
            span: passage.block.span(link.range.clone()),
            link: Some((link.syntax, link.origin.clone())),
            linked: false,
            is_in_tooltip: passage.block.is_tooltip,
            sentence: passage.quote(&passage.tokens.within(&link.range)),
        });
    }
}
