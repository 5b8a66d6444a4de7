//! Warnings for what has changed, or can change, on a published page outside its record.

use super::citations::{SHOWN, checked_keys, embedded_facts};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::fact::{Key, Measure};
use crate::project::{Page, ReportSource};
use crate::prose::{Checker, Figure, Findings, Prose, Standing};
use crate::source::Source;
use crate::text::counted;
use crate::version::{Ledger, Record};

/// Warnings for the figures on published pages that can change, or have changed, with no amendment
/// because no record holds them. `pages` is what was found in each of the project's pages.
pub fn unfrozen(analysis: &Analysis, checker: &Checker, pages: &[Findings]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (page, findings) in analysis.pages.iter().zip(pages) {
        let history = page.kind.report().and_then(|id| analysis.ledger.histories.get(id));
        let Some((last, text)) = history.and_then(|it| it.last().zip(it.texts.last())) else {
            continue;
        };
        let published = Published { last, page, findings, ledger: &analysis.ledger };
        let is_edited = text.text != page.source.text;
        let then = if is_edited { read_frozen(last, text, checker) } else { None };
        if last.snapshot.cited.is_some() {
            warnings.extend(published.added(&Findings::default()));
        } else if let Some(then) = &then {
            // Format 1 holds no cited facts, but its frozen text still says what they were.
            warnings.extend(published.added(then));
            warnings.extend(published.changed_since(then));
        }
        if let Some(then) = &then {
            warnings.extend(published.newly_attributed(then, text));
            warnings.extend(published.replaced(then));
        }
    }
    warnings
}

fn read_frozen(record: &Record, text: &Source, checker: &Checker) -> Option<Findings> {
    let source = Source::new(text.name.clone(), &text.text);
    let page = ReportSource::parse(&record.report, source).ok()?.page;
    Some(checker.check(&Prose { as_of: Some(&record.version), ..Prose::from(&page) }))
}

/// A figure as it is written, however its lines are wrapped.
fn words<'a>(figure: &Figure, source: &'a Source) -> Vec<&'a str> {
    source.text.get(figure.span.clone()).unwrap_or_default().split_whitespace().collect()
}

/// A published report's page as it is now, with its last record.
struct Published<'a> {
    last: &'a Record,
    page: &'a Page,
    findings: &'a Findings,
    ledger: &'a Ledger,
}

impl Published<'_> {
    fn warning(&self, code: Code, at: impl Into<Location>, message: String) -> Diagnostic {
        let help = format!("run `driftpress amend {} --note \"…\"`", self.last.report);
        Diagnostic::warning(code, message).at(at).help(help)
    }

    /// Whether a fact is in the record, or follows from what is, or cannot change at all.
    fn is_frozen(&self, text: &str) -> bool {
        let (key, snapshot) = (Key::parse(text), &self.last.snapshot);
        if key.version.is_some() || key.receipt().is_some() {
            return true;
        }
        let whole = Key::whole_and_part(text).map_or(text, |(whole, _)| whole);
        let is_in = |facts: &std::collections::BTreeMap<String, _>| {
            facts.contains_key(text) || facts.contains_key(whole)
        };
        if key.owner != self.last.report {
            return snapshot.cited.as_ref().is_some_and(|cited| is_in(&cited.0));
        }
        // A named figure may be made of anything. Any other new fact follows from frozen evidence.
        is_in(&snapshot.facts)
            || self.ledger.get(text).is_ok_and(|it| it.fact.measure != Measure::Figure)
    }

    /// A warning for what the page shows, and neither the record nor the text found in `then` has.
    fn added(&self, then: &Findings) -> Option<Diagnostic> {
        let mut added = Vec::new();
        for figure in &self.findings.figures {
            if let Standing::Checked { key, .. } = &figure.standing
                && !self.is_frozen(key)
                && !checked_keys(then).any(|old| old == key)
            {
                added.push((key, &figure.span));
            }
        }
        for link in &self.findings.references {
            let facts = embedded_facts(&link.target, &self.last.report, self.ledger);
            // A newer driftpress may know more facts about the same chart, but not mostly new ones.
            let frozen = facts.iter().filter(|fact| self.is_frozen(&fact.key)).count();
            if 2 * frozen < facts.len()
                && !then.references.iter().any(|it| it.target == link.target)
            {
                added.push((&link.target, &link.origin));
            }
        }
        let (&(key, span), Record { report, version, .. }) = (added.first()?, self.last);
        let message = format!(
            "{key} is not frozen by v{version} of Report {report}, so it could change with no amendment"
        );
        let at = self.page.source.locate(span.clone());
        let mut warning = self.warning(Code::UnfrozenFigure, at, message).key(key);
        if added.len() > 1 {
            warning = warning.note(format!("nor is {}", counted(added.len() - 1, "other figure")));
        }
        Some(warning)
    }

    /// A warning for a figure that is attributed to another source, and that the frozen `text` does
    /// not have. No fact stands behind it, so only the text can show that it has changed.
    fn newly_attributed(&self, then: &Findings, text: &Source) -> Option<Diagnostic> {
        let is_attributed = |figure: &&Figure| matches!(figure.standing, Standing::Attributed(_));
        let old = then.figures.iter().filter(is_attributed);
        let mut old: Vec<_> = old.map(|figure| (words(figure, text), &figure.standing)).collect();
        for figure in self.findings.figures.iter().filter(is_attributed) {
            let new = (words(figure, &self.page.source), &figure.standing);
            let Some(place) = old.iter().position(|old| *old == new) else {
                let Record { report, version, .. } = self.last;
                let message = format!(
                    "this figure is not in v{version} of Report {report}, and no amendment says so"
                );
                let at = self.page.source.locate(figure.span.clone());
                return Some(self.warning(Code::UnfrozenFigure, at, message));
            };
            old.swap_remove(place);
        }
        None
    }

    /// A warning if the page has lost a figure of the frozen text, and gained another. Both may be
    /// true of their facts, and yet a reader finds a different number there.
    fn replaced(&self, then: &Findings) -> Option<Diagnostic> {
        let (old, new) = super::replaced::find(then, self.findings, self.last, self.ledger)?;
        let Record { report, version, .. } = self.last;
        let message = format!(
            "a figure of v{version} of Report {report} has given way to another, and no amendment says so"
        );
        let at = self.page.source.locate(new.span.clone());
        let warning = self.warning(Code::UnfrozenFigure, at, message);
        Some(warning.note(format!("v{version} said “{}”", old.sentence)))
    }

    /// A warning if the frozen text, in which `then` was found, is no longer true of another's fact.
    fn changed_since(&self, then: &Findings) -> Option<Diagnostic> {
        let Record { report, version, .. } = self.last;
        let is_history_now = |key: &str| {
            let mut now = checked_keys(self.findings).filter(|it| Key::parse(it).current() == key);
            now.next().is_some_and(|first| first != key) && now.all(|other| other != key)
        };
        let mut notes = Vec::new();
        for figure in &then.figures {
            if let Standing::Checked { key, agrees: false } = &figure.standing
                && Key::parse(key).owner != report
                && !is_history_now(key)
                && let Ok(now) = self.ledger.get(key)
            {
                let said = &figure.sentence;
                notes
                    .push(format!("{key} is now {}, and v{version} said “{said}”", now.fact.value));
            }
        }
        if notes.is_empty() {
            return None;
        }
        let message = format!(
            "what Report {report} cites from elsewhere has changed since v{version} was published, and no amendment says so"
        );
        let warning = self.warning(Code::UnamendedChange, &self.page.source.name, message);
        Some(notes.into_iter().take(SHOWN).fold(warning, Diagnostic::note))
    }
}
