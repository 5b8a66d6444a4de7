//! Finds the claims in prose, works out which facts each is about, and compares them.
//!
//! 1. `extract` reduces Markdown, HTML or plain text to blocks: paragraphs, headings, cells.
//! 2. `scan` divides each block into terms: a name, an amount, a verdict, a measure.
//! 3. `resolve` makes a query of the terms around a claim, which selects facts.
//! 4. `grammar` reads each clause as an expression over those facts.
//! 5. `compare` holds each citation and each reading against its facts, and says what is wrong.
//!
//! Each imports only from those before it. The words that they know are in `vocabulary.toml`.

mod compare;
mod extract;
mod findings;
mod grammar;
mod input;
mod resolve;
mod scan;
mod vocabulary;

pub use compare::apply;
pub use extract::{Format, Syntax};
pub use findings::{Counts, Edit, Figure, Findings, Reference, Standing};
pub use input::{Prose, Strictness};
pub use scan::check_aliases;

use self::extract::{Exempt, Extracted, Marker};
use self::scan::Scanner;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::Fact;
use crate::project::{Config, PageKind};
use crate::source::Source;
use crate::version::Ledger;

/// The largest text that is checked, in bytes.
const SIZE_LIMIT: usize = 16 << 20;

fn read(prose: &Prose, text: &str) -> Result<Extracted, Diagnostic> {
    let source = prose.source;
    let too_large = || {
        let message = format!("this text is larger than the limit of {} MiB", SIZE_LIMIT >> 20);
        Diagnostic::error(Code::LimitExceeded, message).at(&source.name)
    };
    // An HTML file may be mostly scripts and images, so only its text counts.
    if prose.format != Format::Html && source.text.len() > SIZE_LIMIT {
        return Err(too_large());
    }
    if let Some(error) = source.conflict(Code::InvalidPage) {
        return Err(error);
    }
    let text = extract::read(text, prose.format, prose.inlines.iter().copied(), prose.body);
    if text.blocks.iter().map(|block| block.text.len()).sum::<usize>() > SIZE_LIMIT {
        return Err(too_large());
    }
    Ok(text)
}

pub struct Checker<'a> {
    ledger: &'a Ledger,
    config: &'a Config,
    scanner: Scanner<'a>,
    strictness: Strictness,
}

impl<'a> Checker<'a> {
    pub fn new(ledger: &'a Ledger, config: &'a Config, strictness: Strictness) -> Self {
        Self { ledger, config, scanner: Scanner::new(&ledger.facts, config), strictness }
    }

    /// Checks a page of the site.
    pub fn check(&self, prose: &Prose) -> Findings {
        self.check_with(prose, &prose.source.text, Exempt::nothing)
    }

    /// Checks a file that is not a page of the site, and so may have `off` and `on` markers.
    pub fn check_other(&self, prose: &Prose) -> Findings {
        let text = &prose.source.text;
        let is_markdown = prose.format == Format::Markdown;
        let text = if is_markdown { extract::admonition::as_quotes(text) } else { text.into() };
        self.check_with(prose, &text, Exempt::between)
    }

    fn check_with(
        &self,
        prose: &Prose,
        text: &str,
        exempt: fn(&[Marker], &Source, &mut Vec<Diagnostic>) -> Exempt,
    ) -> Findings {
        let Extracted { blocks, markers } = match read(prose, text) {
            Ok(read) => read,
            Err(error) => return Findings { diagnostics: vec![error], ..Findings::default() },
        };
        let mut faults = Vec::new();
        let exempt = exempt(&markers, prose.source, &mut faults);
        let Self { ledger, config, scanner, strictness } = self;
        let walk = compare::Walk::new(ledger, config, scanner, prose, *strictness, exempt);
        let mut findings = walk.run(&blocks);
        findings.diagnostics.extend(faults);
        findings
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.position().map(|at| (at.line, at.column)));
        findings.figures.sort_by_key(|figure| figure.span.start);
        findings.references.sort_by_key(|reference| reference.origin.start);
        findings.references.dedup_by_key(|reference| reference.origin.start);
        findings
    }

    /// Those of some facts that the words of a query describe, best first.
    pub fn search(&self, query: &str, among: Vec<Fact>) -> Vec<Fact> {
        let text = extract::read(&query.replace('\n', " "), Format::Plain, [].into_iter(), 0);
        let Some(block) = text.blocks.first() else { return among };
        let passage = self.scanner.scan(block, &PageKind::Home);
        resolve::search(&passage, among, &self.ledger.facts, compare::is_either_way)
    }
}
