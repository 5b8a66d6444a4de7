//! What a report's page takes from elsewhere, and whether that is still what was published.

use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::fact::{Fact, Key, Measure};
use crate::project::{Page, ReportSource};
use crate::prose::{Checker, Figure, Findings, Prose, Standing, Strictness};
use crate::source::Source;
use crate::text::{counted, distinct};
use crate::version::{Citations, Ledger, Record};

/// How many facts a diagnostic names.
const SHOWN: usize = 5;

/// The facts that are not report `id`'s own, and that its figures, charts and tables show.
pub fn cited_in(findings: &Findings, id: &str, ledger: &Ledger) -> Citations {
    let keys = checked_keys(findings).chain(findings.counts_beside.iter().map(String::as_str));
    let keys = distinct(keys.filter(|key| Key::parse(key).owner != id));
    let figures = keys.into_iter().filter_map(|key| Some(ledger.get(key).ok()?.fact));
    let embedded =
        findings.references.iter().flat_map(|link| embedded_facts(&link.target, id, ledger));
    Citations(figures.chain(embedded).map(|fact| (fact.key, fact.value)).collect())
}

/// The same, for a page that has not been checked yet.
pub fn cited_by(page: &Page, analysis: &Analysis) -> Citations {
    let findings = analysis.checker(Strictness::default()).check(&page.into());
    cited_in(&findings, page.kind.report().unwrap_or_default(), &analysis.ledger)
}

fn checked_keys(findings: &Findings) -> impl Iterator<Item = &str> {
    findings.figures.iter().filter_map(|figure| match &figure.standing {
        Standing::Checked { key, .. } => Some(key.as_str()),
        Standing::Attributed(_) => None,
    })
}

/// The facts behind a link such as `chart:8/tally`, if it is to a report other than `id`.
fn embedded_facts(target: &str, id: &str, ledger: &Ledger) -> Vec<Fact> {
    let Some(("chart" | "table", key)) = target.split_once(':') else { return Vec::new() };
    let owner = Key::parse(key).owner;
    if owner == id || !ledger.facts.reports.contains_key(owner) {
        return Vec::new();
    }
    // The slash lets a headline be named. The other endings are layouts of a whole comparison.
    let with_slash = format!("{}/", key.trim_end_matches('/'));
    let key = ledger.facts.canonical(&with_slash);
    let key = ["/by-model/", "/pooled/", "/"].iter().find_map(|end| key.strip_suffix(end));
    let mut facts = ledger.facts.under(key.unwrap_or(owner));
    if key == Some(owner) {
        facts.retain(|it| it.subject.comparison.is_none() && it.measure != Measure::Figure);
    }
    facts
}

/// An error if a fact that `last` froze from elsewhere has changed, unless the page now quotes it
/// as history.
pub(super) fn changed(last: &Record, page: &Page, analysis: &Analysis) -> Option<Diagnostic> {
    let (published, ledger) = (last.snapshot.cited.as_ref()?, &analysis.ledger);
    let changes_with = |now: Citations| published.changes(&now.with_dropped(published, ledger));
    // The page is read only if a value differs, which is rare.
    if changes_with(Citations::default()).is_empty() {
        return None;
    }
    let findings = analysis.checker(Strictness::default()).check(&page.into());
    let changes = changes_with(cited_in(&findings, &last.report, ledger));
    let (first, Record { report: id, version, .. }) = (changes.first()?, last);
    let message = format!(
        "what Report {id} cites from elsewhere has changed since v{version} was published, and no amendment says so"
    );
    let mut error = Diagnostic::error(Code::UnamendedChange, message).key(&first.key);
    for change in changes.iter().take(SHOWN) {
        error = error.note(format!("{}: {}", change.key, change.words()));
    }
    if changes.len() > SHOWN {
        error = error.note(format!("and {}", counted(changes.len() - SHOWN, "other fact")));
    }
    error = error
        .help(format!("bring its text up to date, then run `driftpress amend {id} --note \"…\"`"));
    // A chart or a table cannot be of an old version.
    let mut embedded =
        findings.references.iter().flat_map(|link| embedded_facts(&link.target, id, ledger));
    let is_drawn = embedded.any(|fact| changes.iter().any(|change| change.key == fact.key));
    if changes.len() <= SHOWN && !is_drawn {
        let old = changes.iter().map(|change| ledger.key_of_frozen(&change.key, last));
        if let Some(old) = old.collect::<Option<Vec<_>>>() {
            error = error.help(format!(
                "or keep what was published, with no amendment: cite it as fig:{}",
                old.join(" and fig:")
            ));
        }
    }
    Some(error)
}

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
        warnings.extend(then.and_then(|then| published.newly_attributed(&then, text)));
    }
    warnings
}

fn read_frozen(record: &Record, text: &Source, checker: &Checker) -> Option<Findings> {
    let source = Source::new(text.name.clone(), &text.text);
    let page = ReportSource::parse(&record.report, source).ok()?.page;
    Some(checker.check(&Prose { as_of: Some(&record.version), ..Prose::from(&page) }))
}

/// A published report's page as it is now, with its last record.
struct Published<'a> {
    last: &'a Record,
    page: &'a Page,
    findings: &'a Findings,
    ledger: &'a Ledger,
}

impl Published<'_> {
    fn help(&self) -> String {
        format!("run `driftpress amend {} --note \"…\"`", self.last.report)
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
        let mut warning = self.page.source.error(Code::UnfrozenFigure, span.clone(), message);
        if added.len() > 1 {
            warning = warning.note(format!("nor is {}", counted(added.len() - 1, "other figure")));
        }
        Some(Diagnostic { severity: Severity::Warning, ..warning.key(key).help(self.help()) })
    }

    /// A warning for a figure that is attributed to another source, and that the frozen `text` does
    /// not have. No fact stands behind it, so only the text can show that it has changed.
    fn newly_attributed(&self, then: &Findings, text: &Source) -> Option<Diagnostic> {
        let numbers = |source: &Source, figure: &Figure| {
            let written = source.text.get(figure.span.clone()).unwrap_or_default();
            written
                .chars()
                .filter(|c| c.is_ascii_digit() || "+-−.".contains(*c))
                .collect::<String>()
        };
        let old: Vec<_> = then.figures.iter().map(|figure| numbers(text, figure)).collect();
        let is_new = |figure: &&Figure| {
            matches!(figure.standing, Standing::Attributed(_))
                && !old.contains(&numbers(&self.page.source, figure))
        };
        let figure = self.findings.figures.iter().find(is_new)?;
        let Record { report, version, .. } = self.last;
        let message = format!(
            "this figure is not in v{version} of Report {report}, and no amendment says so"
        );
        let warning = self.page.source.error(Code::UnfrozenFigure, figure.span.clone(), message);
        Some(Diagnostic { severity: Severity::Warning, ..warning.help(self.help()) })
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
        let warning = Diagnostic::warning(Code::UnamendedChange, message);
        let warning = notes.into_iter().take(SHOWN).fold(warning, Diagnostic::note);
        Some(warning.at(&self.page.source.name).help(self.help()))
    }
}
