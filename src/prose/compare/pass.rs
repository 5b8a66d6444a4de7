//! What is kept while one text is checked.

use std::collections::HashMap;
use std::ops::Range;

use super::pasted::Quotation;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::fact::{Fact, LookupError, Value};
use crate::project::Config;
use crate::prose::extract::{Exempt, Format, Link};
use crate::prose::findings::{Figure, Findings, Standing};
use crate::prose::input::{Prose, Strictness};
use crate::prose::resolve::{Context, Selector, Statement, Suggester, Unbound};
use crate::prose::scan::Passage;
use crate::reading::Label;
use crate::version::{Cited, Ledger};

/// What has become of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Free,
    /// In a link to a source outside the site: this one of the block's links.
    Sourced(usize),
    /// Accounted for.
    Taken,
}

/// One block, as the stages work through it.
pub struct Work<'p, 'a> {
    pub passage: &'p Passage<'a>,
    pub context: &'p Context<'a>,
    /// For each token.
    pub uses: Vec<Use>,
    /// For each token, whether it is in the text of a link that is no citation.
    pub linked: Vec<bool>,
    /// For each figure that is a citation, its fact.
    pub cited: Vec<Option<Fact>>,
    /// Why a figure was not bound, by its place among the block's.
    pub unbound: HashMap<usize, Unbound<'a>>,
}

impl<'p, 'a> Work<'p, 'a> {
    pub fn statement(&self, index: usize) -> Statement<'p, 'a> {
        Statement::new(self.passage, index, self.context)
    }

    /// The facts that the other figures of a figure's sentence cite, each with its place.
    pub fn cited_beside(&self, index: usize) -> impl Iterator<Item = (usize, &Fact)> {
        const REACH: usize = 12;
        let sentence =
            move |index: usize| self.passage.clauses[self.passage.settings[index].clause].sentence;
        let near = index.saturating_sub(REACH)..self.cited.len().min(index + REACH);
        let beside =
            near.filter(move |other| *other != index && sentence(*other) == sentence(index));
        beside.filter_map(|other| Some((other, self.cited[other].as_ref()?)))
    }
}

pub struct Pass<'a> {
    pub ledger: &'a Ledger,
    pub config: &'a Config,
    pub prose: &'a Prose<'a>,
    pub strictness: Strictness,
    pub exempt: Exempt,
    pub selector: Selector<'a>,
    pub suggester: Suggester<'a>,
    pub findings: Findings,
    /// By key.
    pub quotations: HashMap<String, Vec<Quotation>>,
    /// The number of the table, list or paragraph that is being checked.
    pub group: usize,
    pub unknown_keys: usize,
    pub looked_up: HashMap<String, Result<Cited<'a>, LookupError>>,
}

impl<'a> Pass<'a> {
    /// A fact by its key. In a frozen text, it is as it was then.
    pub fn fact(&mut self, text: &str) -> Result<Cited<'a>, LookupError> {
        let ledger = self.ledger;
        let key = match self.prose.page.report().zip(self.prose.as_of) {
            Some((id, version)) => ledger.key_as_of(text, id, version),
            None => text.to_owned(),
        };
        self.looked_up.entry(key).or_insert_with_key(|key| ledger.get(key)).clone()
    }

    /// The count of a label in the tally that a fact is of, or else in its report's headline.
    pub fn count_beside(&mut self, fact: &Fact, label: Label) -> Option<usize> {
        let count = self.fact(&fact.key_of_count(label)).ok()?.fact;
        self.findings.counts_beside.push(count.key);
        match count.value {
            Value::Count { n, .. } => Some(n),
            _ => None,
        }
    }

    /// An error at some tokens.
    pub fn error(
        &self,
        code: Code,
        passage: &Passage,
        tokens: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.prose.source.error(code, passage.span(tokens), message)
    }

    /// The language that a passage is written in, which decides how to cite in it.
    pub fn format_of(&self, passage: &Passage) -> Format {
        if passage.block.is_raw_html { Format::Html } else { self.prose.format }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.findings.diagnostics.push(diagnostic);
    }

    /// Reports something that nothing checks, which is an error only under `strict`.
    pub fn report_unchecked(&mut self, diagnostic: Diagnostic) {
        let severity = if self.strictness.numbers { Severity::Error } else { Severity::Warning };
        self.report(Diagnostic { severity, ..diagnostic });
    }

    /// Notes a figure whose fact cannot be had, because something that it rests on is faulty.
    pub fn block(&mut self, span: Range<usize>, key: &str) {
        let message = format!("this figure cannot be checked while what {key} rests on is faulty");
        let error = self.prose.source.error(Code::UncheckedFigure, span, message).key(key);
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
