//! Finds the figures in prose, binds each to one fact, and compares them.
//!
//! `extract` reduces a file to blocks, `scan` splits a block into tokens, and `context` finds the
//! reports that it names. Then `cite` takes the citations, `tally` the unmarked tallies, and
//! `loose` every number that is left.

mod agree;
mod cite;
mod claim;
mod context;
mod doubt;
mod extract;
mod fix;
mod history;
mod label;
mod loose;
mod nouns;
mod pass;
mod scan;
mod setting;
mod surroundings;
mod tally;
mod vocabulary;

use std::iter::Sum;
use std::ops::Range;

pub use extract::{Format, Syntax, inline_offsets};
pub use fix::{Edit, apply};

use self::scan::Names;
use self::vocabulary::Vocabulary;
use crate::diagnostic::{Code, Diagnostic};
use crate::project::{Config, Inline, Page, PageKind};
use crate::source::Source;
use crate::version::{Ledger, Version};

/// The largest text that is checked, in bytes.
const SIZE_LIMIT: usize = 16 << 20;

/// A text to check.
pub struct Prose<'a> {
    pub source: &'a Source,
    pub format: Format,
    pub inlines: Vec<&'a Inline>,
    /// The offset at which its body starts.
    pub body: usize,
    /// The page that its links are relative to, and whose report is its own.
    pub page: &'a PageKind,
    /// For a frozen text, the version of its own report that it speaks of.
    pub as_of: Option<&'a Version>,
}

impl<'a> From<&'a Page> for Prose<'a> {
    fn from(page: &'a Page) -> Self {
        Self {
            source: &page.source,
            format: Format::Markdown,
            inlines: page.inlines().collect(),
            body: page.body,
            page: &page.kind,
            as_of: None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    pub checked: usize,
    pub attributed: usize,
    pub unchecked: usize,
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |a, b| Self {
            checked: a.checked + b.checked,
            attributed: a.attributed + b.attributed,
            unchecked: a.unchecked + b.unchecked,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// Bound to the fact with this key.
    Checked { key: String, agrees: bool },
    /// With the reason; none for a link to its source.
    Attributed(Option<String>),
}

/// A figure that is accounted for.
#[derive(Debug, Clone)]
pub struct Figure {
    pub standing: Standing,
    /// Its text in the source.
    pub span: Range<usize>,
    /// How its link was written, and where. None for an unmarked tally.
    pub link: Option<(Syntax, Range<usize>)>,
    /// Whether it is in the text of a link that is no citation.
    pub linked: bool,
    /// The sentence around it, cut short if it is long.
    pub sentence: String,
}

/// A link or an image that is no citation.
#[derive(Debug, Clone)]
pub struct Reference {
    pub target: String,
    pub origin: Range<usize>,
    pub syntax: Syntax,
}

#[derive(Debug, Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// An error for each figure that could not be checked because its fact may be faulty.
    pub blocked: Vec<Diagnostic>,
    pub counts: Counts,
    /// In order of their place in the source.
    pub figures: Vec<Figure>,
    pub references: Vec<Reference>,
    /// What `--fix` would do: for each wrong figure, its edits.
    pub fixes: Vec<Vec<Edit>>,
}

pub struct Checker<'a> {
    ledger: &'a Ledger,
    config: &'a Config,
    names: Names<'a>,
    vocabulary: Vocabulary,
    strict: bool,
}

impl<'a> Checker<'a> {
    pub fn new(ledger: &'a Ledger, config: &'a Config, strict: bool) -> Self {
        Self {
            ledger,
            config,
            names: Names::new(&ledger.facts, config),
            vocabulary: Vocabulary::new(&config.vocabulary),
            strict,
        }
    }

    pub fn check(&self, prose: &Prose) -> Findings {
        let source = prose.source;
        let too_large = (source.text.len() > SIZE_LIMIT).then(|| {
            let message = format!("this text is larger than the limit of {} MiB", SIZE_LIMIT >> 20);
            Diagnostic::error(Code::LimitExceeded, message).at(&source.name)
        });
        if let Some(error) = too_large.or_else(|| source.conflict(Code::InvalidPage)) {
            return Findings { diagnostics: vec![error], ..Findings::default() };
        }
        let blocks =
            extract::blocks(&source.text, prose.format, prose.inlines.iter().copied(), prose.body);
        let mut findings = pass::Pass::new(self, prose).run(&blocks);
        findings
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.position().map(|at| (at.line, at.column)));
        findings.figures.sort_by_key(|figure| figure.span.start);
        findings.references.sort_by_key(|reference| reference.origin.start);
        findings.references.dedup_by_key(|reference| reference.origin.start);
        findings
    }
}
