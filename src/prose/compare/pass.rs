//! What is kept while one text is checked.

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::agree::is_either_way;
use super::mendable::Quotation;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Kind, LookupError, Value};
use crate::prose::extract::{Format, Link, covers};
use crate::prose::findings::{Figure, Findings, Standing};
use crate::prose::grammar::Reading;
use crate::prose::input::{Prose, Strictness};
use crate::prose::resolve::{Catalog, Owner, Scene};
use crate::prose::scan::{Claim, Passage, Scanner, Spot};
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
    pub scene: Scene<'p, 'a>,
    /// Whether it is a table's header, whose verdicts claim nothing.
    pub is_header: bool,
    /// Whether its number only labels its row.
    pub is_label: bool,
    /// For each token.
    pub uses: Vec<Use>,
    /// For each token, whether it is in the text of a link that is no citation.
    pub linked: Vec<bool>,
    /// For each term, the fact that it cites.
    pub cited: Vec<Option<Fact>>,
    /// For each term, whether a citation or a reading accounts for it.
    pub taken: Vec<bool>,
    /// What has been read and is still to be judged, and what could not be.
    pub readings: Vec<Reading<'a>>,
    pub unread: HashMap<usize, Reading<'a>>,
}

impl Work<'_, '_> {
    /// Accounts for each bound in a term's clause that an expression has too: "two score above 80%",
    /// "the top three".
    pub fn take_bounds(&mut self, own: Spot, expression: &Expr) {
        let kinds = [Kind::Score, Kind::Percent, Kind::Money, Kind::Seconds, Kind::Milliseconds];
        let numbers = expression.numbers();
        for (term, claim) in own.clause().filter_map(|it| Some((it, it.term().claim()?))) {
            let bare = Claim { bound: None, ..claim.clone() };
            let is_it =
                |x: &f64| kinds.iter().any(|it| is_either_way(&bare, &Value::Number(*it, *x)));
            let is_bound = claim.bound.is_some() || term.follows(&["than"]);
            let is_places = matches!(expression, Expr::Call(Function::Top | Function::Bottom, all) if term.magnitude() == Some((all.len() - 1).into()));
            // A list of them has an order too, which is not read.
            let is_top = is_places && term.is_near(own, 1) && self.scene.members.is_empty();
            if is_top || (is_bound && numbers.iter().any(is_it)) {
                self.uses[term.tokens.clone()].fill(Use::Taken);
                self.taken[term.at] = true;
            }
        }
    }
}

/// Whether a test holds of each thing that it selects, and the values that decide it.
pub type Tested = Rc<(Vec<bool>, String)>;

pub struct Pass<'a> {
    pub ledger: &'a Ledger,
    pub scanner: &'a Scanner<'a>,
    pub prose: &'a Prose<'a>,
    pub strictness: Strictness,
    /// The parts of the source between `off` and `on` markers.
    pub exempt: Vec<Range<usize>>,
    pub catalog: Catalog<'a>,
    pub findings: Findings,
    /// By key.
    pub quotations: HashMap<String, Vec<Quotation>>,
    /// Where each correction starts that `--fix` may make.
    pub sure_corrections: HashSet<usize>,
    /// The number of the table, list or paragraph that is being checked.
    pub group: usize,
    pub unknown_keys: usize,
    pub looked_up: HashMap<String, Result<Cited<'a>, LookupError>>,
    pub tested: HashMap<String, Option<Tested>>,
}

impl<'a> Pass<'a> {
    pub fn new(
        ledger: &'a Ledger,
        scanner: &'a Scanner<'a>,
        prose: &'a Prose<'a>,
        strictness: Strictness,
        exempt: Vec<Range<usize>>,
    ) -> Self {
        let frozen = prose.page.report().zip(prose.as_of).map(|(id, version)| Owner {
            report: id.into(),
            version: Some(version.to_string().into()),
        });
        Self {
            ledger,
            scanner,
            prose,
            strictness,
            exempt,
            catalog: Catalog::new(ledger, frozen),
            findings: Findings::default(),
            quotations: Default::default(),
            sure_corrections: Default::default(),
            group: 0,
            unknown_keys: 0,
            looked_up: Default::default(),
            tested: Default::default(),
        }
    }

    pub fn is_exempt(&self, passage: &Passage, token: usize) -> bool {
        !self.exempt.is_empty() && covers(&self.exempt, passage.span(token..token + 1).start)
    }

    /// What a key or an expression means here. In a frozen text, it is as it was then.
    pub fn key_now(&self, text: &str) -> String {
        match self.prose.page.report().zip(self.prose.as_of) {
            Some((id, version)) => self.ledger.as_of(text, id, version),
            None => text.to_owned(),
        }
    }

    /// A fact by a key that the text has.
    pub fn fact(&mut self, text: &str) -> Result<Cited<'a>, LookupError> {
        let (ledger, key) = (self.ledger, self.key_now(text));
        self.looked_up.entry(key).or_insert_with_key(|key| ledger.get(key)).clone()
    }

    pub fn test(&mut self, text: &str) -> Option<Tested> {
        let (ledger, key) = (self.ledger, self.key_now(text));
        let evaluate =
            |key: &String| ledger.evaluate_text(key).ok().map(|it| Rc::new((it.tests, it.reason)));
        self.tested.entry(key).or_insert_with_key(evaluate).clone()
    }

    /// The count of a label in the tally that a fact is of, or else in its report's headline.
    pub fn count_beside(&mut self, fact: &Fact, label: Label) -> Option<usize> {
        let count = self.fact(&fact.key_of_count(label)).ok()?.fact;
        self.findings.counts_beside.push(count.key);
        if let Value::Count { n, .. } = count.value { Some(n) } else { None }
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
