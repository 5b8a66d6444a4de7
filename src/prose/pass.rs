//! One pass over one text, and the verdict on each figure that has been bound to a fact.

use std::collections::HashMap;
use std::ops::Range;

use super::agree::{self, Correction, Disagreement};
use super::claim::Claim;
use super::context::Paragraph;
use super::extract::{Block, Role};
use super::surroundings::{Outline, Surroundings};
use super::{Checker, Edit, Figure, Findings, Prose, Standing, Syntax, apply, fix};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Fact, LookupError, Value};
use crate::reading::{DEFAULT_FLOOR, Label};
use crate::version::Cited;

/// Looking for what the author meant is costly, so only so many diagnostics in a file get it.
const SUGGESTIONS: usize = if cfg!(fuzzing) { 0 } else { 40 };

/// What has become of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Free,
    /// In a link to a source outside the site: this one of the block's links.
    Sourced(usize),
    /// Accounted for.
    Taken,
}

pub struct Pass<'a> {
    pub checker: &'a Checker<'a>,
    pub prose: &'a Prose<'a>,
    pub findings: Findings,
    facts: HashMap<String, Result<Cited<'a>, LookupError>>,
    suggestions_left: usize,
    /// The facts that have been searched for suggestions, by their prefix.
    pub searched: HashMap<String, Vec<Fact>>,
}

/// One block's state, as the stages work through it.
pub struct Work<'a> {
    pub paragraph: &'a Paragraph<'a>,
    pub around: Surroundings,
    pub uses: Vec<Use>,
    /// Why a number that looks like a tally was not bound, by its token.
    pub hints: HashMap<usize, String>,
    /// Each cited count of a verdict: its first token, and its key without the label.
    pub cited_tallies: Vec<(usize, String)>,
    /// The last cited tally that was said of a named report: its end, its label and that report.
    pub listing: Option<(usize, Label, String)>,
}

/// A figure and the fact that it is bound to.
pub struct Binding<'a> {
    pub cited: Cited<'a>,
    pub tokens: Range<usize>,
    pub link: Option<(Syntax, Range<usize>)>,
    /// Whether to drop the fact's sign.
    pub absolute: bool,
    /// Whether `--fix` may rewrite it, even if it is stale. An unmarked tally's may be history.
    pub fixable: Fixable,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fixable {
    Always,
    UnlessStale,
    Never,
}

impl Binding<'_> {
    pub fn view(&self, value: &Value) -> Value {
        match *value {
            Value::Number(kind, x) if self.absolute => Value::Number(kind, x.abs()),
            Value::Band(kind, mean, sd) if self.absolute => Value::Band(kind, mean.abs(), sd),
            Value::Range(kind, a, b) if self.absolute => {
                Value::Range(kind, a.abs().min(b.abs()), a.abs().max(b.abs()))
            }
            _ => value.clone(),
        }
    }
}

impl<'a> Pass<'a> {
    pub fn new(checker: &'a Checker<'a>, prose: &'a Prose<'a>) -> Self {
        Self {
            checker,
            prose,
            findings: Findings::default(),
            facts: HashMap::new(),
            suggestions_left: SUGGESTIONS,
            searched: HashMap::new(),
        }
    }

    pub fn run(mut self, blocks: &[Block]) -> Findings {
        let mut outline = Outline::default();
        for group in blocks.chunk_by(|a, b| matches!(a.role, Role::Cell(_)) && a.role == b.role) {
            let paragraphs: Vec<_> = group
                .iter()
                .map(|block| Paragraph::scan(block, self.checker, self.prose))
                .collect();
            let around = outline.enter(&paragraphs, self.prose.page.report());
            for paragraph in &paragraphs {
                let uses = vec![Use::Free; paragraph.tokens.len()];
                let work = &mut Work {
                    paragraph,
                    around: around.clone(),
                    uses,
                    hints: HashMap::new(),
                    cited_tallies: Vec::new(),
                    listing: None,
                };
                self.citations(work);
                self.tallies(work);
                self.loose_numbers(work);
            }
        }
        self.findings
    }

    /// A fact by its key. In a frozen text, the page's own report is as it was then.
    pub fn fact(&mut self, key: &str) -> Result<Cited<'a>, LookupError> {
        let frozen = self.prose.as_of.zip(self.prose.page.report());
        let own = frozen.and_then(|(version, id)| {
            Some(format!("{id}@{version}/{}", key.strip_prefix(id)?.strip_prefix('/')?))
        });
        let ledger = self.checker.ledger;
        self.facts
            .entry(own.unwrap_or_else(|| key.to_owned()))
            .or_insert_with_key(|key| ledger.get(key))
            .clone()
    }

    /// The count of another label in the same tally.
    pub fn sibling(&mut self, key: &str, label: Label) -> Option<usize> {
        let (tally, _) = key.rsplit_once('/')?;
        if let Value::Count { n, .. } = self.fact(&format!("{tally}/{label}")).ok()?.fact.value {
            Some(n)
        } else {
            None
        }
    }

    pub fn may_suggest(&mut self) -> bool {
        let allowed = self.suggestions_left > 0;
        self.suggestions_left -= usize::from(allowed);
        allowed
    }

    /// An error at some tokens.
    pub fn error(
        &self,
        code: Code,
        paragraph: &Paragraph,
        tokens: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.prose.source.error(code, paragraph.block.span(paragraph.tokens.range(tokens)), message)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.findings.diagnostics.push(diagnostic);
    }

    /// Notes a figure whose fact cannot be had, because something that it rests on is faulty.
    pub fn block(&mut self, span: Range<usize>, key: &str) {
        let message = format!("this figure cannot be checked while what {key} rests on is faulty");
        let error = self.prose.source.error(Code::UncheckedFigure, span, message).key(key);
        self.findings.counts.unchecked += 1;
        self.findings.blocked.push(error.help("`driftpress check` says what is wrong"));
    }

    pub fn record(&mut self, paragraph: &Paragraph, binding: &Binding, agrees: bool) {
        self.findings.counts.checked += 1;
        self.findings.figures.push(Figure {
            standing: Standing::Checked { key: binding.cited.fact.key.clone(), agrees },
            span: paragraph.block.span(paragraph.tokens.range(binding.tokens.clone())),
            link: binding.link.clone(),
            linked: paragraph.linked[binding.tokens.start],
            sentence: paragraph.quote(&binding.tokens),
        });
    }

    /// Compares a claim with its fact. `named_class` is a class that the text gives as the total.
    pub fn judge_claim(
        &mut self,
        paragraph: &Paragraph,
        binding: &Binding<'a>,
        claim: &Claim,
        named_class: Option<Label>,
    ) {
        let fact = &binding.cited.fact;
        let label = fact.counted_label();
        // Priced and saving cells are by nature shares of the cleared ones. Any other class must be
        // named, or a wrong total could pass as one.
        let class = named_class
            .or(label.and_then(|label| label.classes().find(|class| *class == Label::Cleared)));
        let agrees = self.judge(paragraph, binding, |pass, cited| {
            let class = class
                .filter(|_| claim.second.is_some())
                .and_then(|class| pass.sibling(&cited.fact.key, class));
            let mut value = binding.view(&cited.fact.value);
            if let (Value::Count { of, .. }, Some(_)) = (&mut value, named_class.and(class)) {
                *of = class;
            }
            let outcome = agree::check(claim, &value, class.as_slice(), paragraph.tokens.text);
            let negative = cited.fact.value.scalar().is_some_and(|(_, x)| x < 0.0);
            if binding.absolute && negative { agree::unsigned(claim, outcome) } else { outcome }
        });
        if agrees && matches!(fact.value.scalar(), Some((crate::fact::Kind::Move, _))) {
            let floor = self.floor_of(&fact.key);
            if agree::crosses_floor(claim, &fact.value, floor) {
                let message = format!("rounding carries this figure across the floor of {floor}");
                let warning =
                    self.error(Code::FloorRounding, paragraph, binding.tokens.clone(), message);
                let warning = warning
                    .label(format!("{} is {}", fact.key, fact.value))
                    .key(&fact.key)
                    .help("quote it to more places");
                self.report(Diagnostic {
                    severity: crate::diagnostic::Severity::Warning,
                    ..warning
                });
            }
        }
    }

    fn floor_of(&mut self, key: &str) -> f64 {
        let prefixes: Vec<usize> = key.match_indices('/').take(2).map(|(at, _)| at).collect();
        let floor = prefixes
            .into_iter()
            .rev()
            .find_map(|end| self.fact(&format!("{}/floor", &key[..end])).ok()?.fact.value.scalar());
        floor.map_or(DEFAULT_FLOOR, |(_, floor)| floor)
    }

    /// Records a figure as checked, and reports it if `check` fails on its fact. Says whether it agrees.
    pub fn judge(
        &mut self,
        paragraph: &Paragraph,
        binding: &Binding<'a>,
        mut check: impl FnMut(&mut Self, &Cited<'a>) -> Result<(), Disagreement>,
    ) -> bool {
        let outcome = check(self, &binding.cited);
        self.record(paragraph, binding, outcome.is_ok());
        let Err(disagreement) = outcome else { return true };
        let fact = &binding.cited.fact;
        let (tokens, range) = (&paragraph.tokens, paragraph.tokens.range(binding.tokens.clone()));
        let written = &tokens.text
            [range.start..tokens.text.floor_char_boundary(range.end.min(range.start + 200))];
        let corrections: &[Correction] = match &disagreement {
            Disagreement::Value(corrections) => corrections,
            Disagreement::Form(_) => &[],
        };
        let message = match (
            fact.counted_label(),
            &fact.value,
            fact.key.split('/').collect::<Vec<_>>().as_slice(),
        ) {
            (Some(label), Value::Count { n, of }, [report, "tally", _]) => {
                let figure: Vec<_> =
                    binding.tokens.clone().filter(|at| tokens.number(*at).is_some()).collect();
                let (quoted, total) = match figure[..] {
                    [first, .., last] => (
                        &tokens.text[tokens.range(first..last + 1)],
                        of.map(|of| format!(" of {of}")),
                    ),
                    [only]
                        if tokens.number(only).is_some_and(|numeral| numeral.is_count())
                            && only == binding.tokens.start =>
                    {
                        (tokens.text_of(only), None)
                    }
                    _ => (written, of.map(|of| format!(" of {of}"))),
                };
                let has =
                    label.after(*n).replacen(' ', &format!("{} ", total.unwrap_or_default()), 1);
                format!("Report {} has {has}, not {quoted}", report.replace('@', " v"))
            }
            _ => format!("{} is {}, not {written}", fact.key, fact.value),
        };
        let earlier = self.checker.ledger.earlier(&fact.key);
        let once_true = earlier.into_iter().find(|then| check(self, then).is_ok());
        let stale = once_true.as_ref().and_then(|then| then.record.zip(then.superseded_by));
        let code = if stale.is_some() { Code::StaleFigure } else { Code::FigureMismatch };
        let mut error = self
            .error(code, paragraph, binding.tokens.clone(), message)
            .key(&fact.key)
            .label(format!("{} is {}", fact.key, fact.value));
        if let Disagreement::Form(why) = disagreement {
            error = error.note(why);
        }
        if let Some((then, next)) = stale {
            error = error.note(format!(
                "“{written}” was true of v{}, which v{} superseded on {}",
                then.version, next.version, next.date
            ));
        } else if let Some(last) = once_true.as_ref().and_then(|then| then.record) {
            error = error.note(format!(
                "“{written}” is what v{} published; the report has changed since",
                last.version
            ));
        }
        let inside = corrections.iter().map(|(at, text)| {
            Some(Edit {
                span: at.start.checked_sub(range.start)?..at.end - range.start,
                text: text.clone(),
            })
        });
        if let Some(inside) = inside
            .collect::<Option<Vec<_>>>()
            .filter(|edits| !edits.is_empty() && written.len() == range.len())
        {
            let history = once_true
                .as_ref()
                .map(|then| format!(", or cite the old figure as fig:{}", then.fact.key));
            error = error.help(format!(
                "write \"{}\"{}",
                apply(written, &inside),
                history.unwrap_or_default()
            ));
        }
        if binding.fixable == Fixable::Always
            || (binding.fixable == Fixable::UnlessStale && once_true.is_none())
        {
            self.findings
                .fixes
                .extend(fix::edits(paragraph.block, &self.prose.source.text, corrections));
        }
        self.report(error);
        false
    }
}
