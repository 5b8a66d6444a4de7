//! `facts` and `explain`.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::args::OutputFormat;
use super::{Outcome, Session};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::fact::{Depth, Fact, Key, LookupError};
use crate::prose::Strictness;
use crate::render::data::FactJson;
use crate::text::capitalized;
use crate::version::{Cited, Ledger};

/// The fact under a key, or else an error that suggests near ones.
fn find<'a>(key: &str, ledger: &'a Ledger, outcome: &mut Outcome) -> Option<Cited<'a>> {
    let found = ledger.get(key);
    if let Err(LookupError::Unknown(message)) = &found {
        let near = ledger.neighbours(key);
        outcome.diagnostics.push(
            Diagnostic::error(Code::UnknownFact, message)
                .key(key)
                .suggest(key, near.iter().map(String::as_str)),
        );
    }
    found.ok()
}

fn bare(key: &str) -> &str {
    key.trim_start_matches("fig:").trim_end_matches("?abs").trim_end_matches('/')
}

fn put_facts(facts: &[Fact], ledger: &Ledger, outcome: &mut Outcome) {
    let entries = facts
        .iter()
        .map(|fact| (&fact.key, FactJson { value: &fact.value, caveats: ledger.caveats(fact) }));
    outcome.put("facts", entries.collect::<BTreeMap<_, _>>());
}

pub fn list(
    prefix: &str,
    search: Option<&str>,
    session: &Session,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
    outcome.put("facts", serde_json::Map::new());
    let analysis = session.analyse_quietly(outcome)?;
    let (ledger, prefix) = (&analysis.ledger, bare(prefix));
    let mut facts = ledger.under(prefix);
    if facts.is_empty() && !prefix.is_empty() {
        // A prefix may also end in the middle of a segment.
        facts = ledger.under(Key::parent(prefix));
        facts.retain(|fact| fact.key.starts_with(prefix));
        if facts.is_empty() {
            facts.extend(find(prefix, ledger, outcome).map(|cited| cited.fact));
        }
    }
    if let Some(query) = search {
        facts = analysis.checker(Strictness::default()).search(query, facts);
        // An object's members have no order.
        outcome.put("ranking", facts.iter().map(|fact| &fact.key).collect::<Vec<_>>());
        if facts.is_empty() {
            outcome.summary.push(format!("no fact has all of the words “{query}”"));
        }
    }
    if session.global.format == OutputFormat::Json {
        put_facts(&facts, ledger, outcome);
        return Ok(());
    }
    let width = facts.iter().map(|fact| fact.key.chars().count()).max().unwrap_or(0).min(64);
    for fact in &facts {
        let caveats: String = ledger
            .caveats(fact)
            .iter()
            .map(|caveat| format!("  (caveat in v{})", caveat.version))
            .collect();
        writeln!(outcome.text, "{:<width$}  {}{caveats}", fact.key, fact.value).ok();
    }
    Ok(())
}

/// How a fact follows from the evidence: as text, and for programs.
pub fn explanation(cited: &Cited, ledger: &Ledger) -> (String, serde_json::Value) {
    let (fact, steps) = (&cited.fact, ledger.working(cited).outline(Depth::Samples));
    let rules = if fact.measure.is_ruled() { ledger.rules(cited) } else { Vec::new() };
    let (about, subject) = (fact.about(), fact.subject.words());
    let of = if subject.is_empty() { String::new() } else { format!("\nOf {subject}.") };
    let mut paragraphs =
        vec![format!("{} = {}\n{}.{of}", fact.key, fact.value, capitalized(&about))];
    paragraphs.extend(ledger.caveats(fact).iter().map(ToString::to_string));
    paragraphs.extend(rules.clone());
    let lines = steps.iter().map(|step| {
        let receipt = step.receipt.as_ref().map(|hash| format!("receipt {hash}: "));
        format!("{}{}{}", "  ".repeat(step.level), receipt.unwrap_or_default(), step.text)
    });
    paragraphs.extend(lines.reduce(|all, line| all + "\n" + &line));
    let derivation = serde_json::json!({
        "key": fact.key, "about": about, "subject": subject, "rules": rules, "steps": steps,
    });
    (paragraphs.join("\n\n") + "\n", derivation)
}

pub fn explain(key: &str, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let analysis = session.analyse_quietly(outcome)?;
    let ledger = &analysis.ledger;
    let Some(cited) = find(bare(key), ledger, outcome) else { return Ok(()) };
    let (text, derivation) = explanation(&cited, ledger);
    outcome.text = text;
    outcome.put("derivation", derivation);
    put_facts(&[cited.fact], ledger, outcome);
    Ok(())
}
