//! What a report's page takes from elsewhere, and whether that is still what was published.

use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, MOST_NAMED};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Key, Measure};
use crate::project::Page;
use crate::prose::{Findings, Standing, Strictness};
use crate::text::distinct;
use crate::version::{Change, Citations, Ledger, Record};

/// The facts that a page's figures, charts and tables show, but for those that report `id` lists.
pub fn cited_in(findings: &Findings, id: &str, ledger: &Ledger) -> Citations {
    let keys = checked_keys(findings).chain(findings.counts_beside.iter().map(String::as_str));
    let is_on_demand =
        |key: &str| ledger.facts.locate(key).is_some_and(|(_, group, _)| !group.is_listed());
    let is_frozen = |key: &str| Key::parse(key).owner != id || is_on_demand(key);
    let keys = distinct(keys.filter(|key| Expr::is_formula(key) || is_frozen(key)));
    let figures = keys.into_iter().flat_map(|key| ledger.read_by(key));
    let figures = figures.filter(|fact| is_frozen(&fact.key));
    let embedded =
        findings.references.iter().flat_map(|link| embedded_facts(&link.target, id, ledger));
    figures.chain(embedded).collect()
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
    let key = ["/by-model/", "/pooled/", "/by-group/", "/by-case/", "/by-cost/", "/"]
        .iter()
        .find_map(|end| key.strip_suffix(end));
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
    error = error
        .first_notes(changes.iter().map(Change::with_key), "fact")
        .help(format!("bring its text up to date, then run `driftpress amend {id} --note \"…\"`"));
    // A chart or a table cannot be of an old version.
    let mut embedded =
        findings.references.iter().flat_map(|link| embedded_facts(&link.target, id, ledger));
    let is_drawn = embedded.any(|fact| changes.iter().any(|change| change.key == fact.key));
    if changes.len() <= MOST_NAMED && !is_drawn {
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
