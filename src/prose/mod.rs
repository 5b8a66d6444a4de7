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
mod reread;
mod resolve;
mod scan;
mod vocabulary;

pub use extract::{Format, Link, Syntax};
pub use findings::{Counts, Figure, Findings, Standing};
pub use input::{Asked, Prose, Strictness};
pub use reread::{Changed, Reason, Reread};
pub use scan::check_aliases;

use self::extract::{Extracted, marker};
use self::scan::Scanner;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::Fact;
use crate::project::{Config, PageKind};
use crate::version::Ledger;

/// The largest text that is checked, in bytes.
const SIZE_LIMIT: usize = 16 << 20;

fn read(prose: &Prose, text: &str) -> Result<Extracted, Diagnostic> {
    let source = prose.source;
    let limit = |size: usize| {
        let message = format!("this text is larger than the limit of {} MiB", SIZE_LIMIT >> 20);
        let error = Diagnostic::error(Code::LimitExceeded, message).at(&source.name);
        if size > SIZE_LIMIT { Err(error) } else { Ok(()) }
    };
    // An HTML file may be mostly scripts and images, so only its text counts.
    limit(if prose.format == Format::Html { 0 } else { source.text.len() })?;
    source.conflict(Code::InvalidPage).map_or(Ok(()), Err)?;
    let (blocks, markers) = extract::read(text, prose.format, &prose.inlines, prose.body);
    limit(blocks.iter().map(|block| block.text.len()).sum())?;
    Ok((blocks, markers))
}

pub struct Checker<'a> {
    ledger: &'a Ledger,
    scanner: Scanner<'a>,
    strictness: Strictness,
}

impl<'a> Checker<'a> {
    pub fn new(ledger: &'a Ledger, config: &'a Config, strictness: Strictness) -> Self {
        Self { ledger, scanner: Scanner::new(&ledger.facts, config), strictness }
    }

    pub fn check(&self, prose: &Prose) -> Findings {
        let text = match prose.format {
            Format::Markdown if !prose.is_page => {
                extract::admonition::as_quotes(&prose.source.text)
            }
            _ => prose.source.text.as_str().into(),
        };
        let (blocks, markers) = match read(prose, &text) {
            Ok(read) => read,
            Err(error) => return Findings { diagnostics: vec![error], ..Findings::default() },
        };
        let exempt = if prose.is_page { marker::refused } else { marker::between };
        let (exempt, faults) = exempt(&markers, prose.source);
        let catalog = resolve::Catalog::new(self.ledger, prose.page.report().zip(prose.as_of));
        let pass = compare::Pass { exempt, ..compare::Pass::new(&catalog, prose, self.strictness) };
        let mut findings = pass.walk(&self.scanner, &blocks);
        findings.diagnostics.extend(faults);
        findings.diagnostics.sort_by_key(|it| it.position().map(|at| (at.line, at.column)));
        findings.figures.sort_by_key(|figure| figure.span.start);
        let links = blocks.into_iter().flat_map(|block| block.links);
        findings.references.extend(links.filter(|link| link.citation().is_none()));
        findings.references.sort_by_key(|link| link.origin.start);
        findings.references.dedup_by_key(|link| link.origin.start);
        findings
    }

    /// The sentences of a page to read again after a change.
    pub fn to_reread(&self, prose: &Prose, changed: &Changed) -> Vec<Reread> {
        let (blocks, _) = read(prose, &prose.source.text).unwrap_or_default();
        reread::sentences(&blocks, &self.scanner, prose.page, changed)
    }

    /// Those of some facts that the words of a query describe, best first.
    pub fn search(&self, query: &str, among: Vec<Fact>) -> Vec<Fact> {
        let (blocks, _) = extract::read(&query.replace('\n', " "), Format::Plain, &[], 0);
        let Some(block) = blocks.first() else { return among };
        let passage = self.scanner.scan(block, &PageKind::Home);
        resolve::search(&passage, among, &self.ledger.facts, compare::is_either_way)
    }
}
