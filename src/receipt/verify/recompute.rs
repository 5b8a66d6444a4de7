//! The stages of the recomputation, in order, and the `Receipt` that they make.

use chrono::NaiveDate;
use foldhash::{HashSet, HashSetExt};

use super::cases::{self, CaseRows};
use super::format::Format;
use super::node::{Checked, Node};
use super::row::Row;
use super::warnings::warnings;
use super::{aggregates, economics, status};
use crate::diagnostic::{Diagnostic, any_error};
use crate::json::Json;
use crate::receipt::Check;
use crate::receipt::band::Band;
use crate::receipt::case::{Case, Exclusion};
use crate::receipt::declared::Declared;
use crate::receipt::economics::Economics;
use crate::receipt::judge::Judge;
use crate::receipt::mode::Mode;
use crate::receipt::verified::{FakeToolCalls, Receipt};
use crate::text::printable;

/// What the stages work out.
struct Recomputed<'a> {
    judge: Judge,
    cases: Vec<CaseRows<'a>>,
    incomplete: bool,
    fake_tool_calls: Vec<FakeToolCalls>,
    aggregates: [Option<Band>; 3],
    economics: Option<Economics>,
    declared: Vec<Declared>,
}

/// Every faulty row goes into `found`. After the rows, the first fault ends the work, since the
/// later ones would follow from it.
pub fn recompute(root: &Node, hash: &str, found: &mut Vec<Diagnostic>) -> Checked<Option<Receipt>> {
    let format = Format::read(root, found)?;
    let results = root.get("results");
    let list = results.get("cases");
    let rows = read_rows(&list, format, found)?;
    if any_error(found) {
        return Ok(None);
    }
    let declared_economics = economics::declared(root, format)?;
    let economics = match declared_economics {
        Some(_) => None,
        None => economics::recompute(root, &rows, format, found)?,
    };
    let unusual = warnings(root, &rows, format).collect::<Vec<_>>();
    let judge = judge(&root.get("run"), &rows)?;

    let cases = cases::read(root, rows, format)?;
    let incomplete = status::check_completeness(root, &cases, format)?;
    let fake_tool_calls = status::check_fake_tool_calls(root, &cases)?;
    let aggregates = aggregates::check(root, &cases, format)?;
    let mut declared = declared_scores(&cases, format);
    declared.extend(declared_economics.map(Declared::Economics));
    found.extend(unusual);

    let recomputed =
        Recomputed { judge, cases, incomplete, fake_tool_calls, aggregates, economics, declared };
    receipt(root, hash, format, recomputed).map(Some)
}

fn read_rows<'a>(
    list: &'a Node<'a>,
    format: Format,
    found: &mut Vec<Diagnostic>,
) -> Checked<Vec<Row<'a>>> {
    let mut rows = Vec::with_capacity(list.json.items().len());
    if list.is_null() && format.without_scores {
        return Ok(rows);
    }
    let mut seen = HashSet::with_capacity(rows.capacity());
    for node in list.items()? {
        let name = (node.json.get("id").as_str(), node.json.get("mode").as_str());
        match Row::read(node, format) {
            Ok(row) if seen.insert(name) => rows.push(row),
            Ok(_) => found.push(node.invalid("has a duplicate row")),
            Err(error) => found.push(error),
        }
    }
    Ok(rows)
}

fn declared_scores(cases: &[CaseRows], format: Format) -> Vec<Declared> {
    let (mut declared, mut rounded) = (Vec::new(), Vec::new());
    if format.without_scores {
        declared.push(Declared::SourceFigures);
    }
    for case in cases {
        let id = || printable(case.id).into_owned();
        if matches!(case.excluded, Some(Exclusion::Declared(_))) {
            declared.push(Declared::Exclusion { case: id() });
        }
        if Mode::ALL.iter().filter_map(|mode| case.row(*mode)).any(|row| row.band_is_declared) {
            rounded.push(id());
        }
    }
    if !rounded.is_empty() {
        declared.push(Declared::RoundedScores { cases: rounded });
    }
    declared
}

/// Adds what the receipt records of its run to what was recomputed.
fn receipt(root: &Node, hash: &str, format: Format, recomputed: Recomputed) -> Checked<Receipt> {
    let (skill, suite, run) = (root.get("skill"), root.get("suite"), root.get("run"));
    let level = root.get("verification_level").text()?;
    let text_hash =
        |node: Node| if level == "TESTED" { node.text().map(Some) } else { node.optional_text() };
    // Before 0.15 the runner tested only skills, and only by putting them in the prompt.
    let or_before_0_15 = |node: Node, implied: &str| -> Checked<Option<String>> {
        let is_implied = node.is_null() && !format.at_least(15) && !format.imported;
        if is_implied { Ok(Some(implied.to_owned())) } else { node.optional_text() }
    };
    let suite_cases = suite.get("case_count");
    let preset = run.json.get("preset");
    Ok(Receipt {
        hash: hash.to_owned(),
        schema: root.get("schema_version").text()?,
        skill: skill.get("name").text()?,
        recorded_skill: None,
        withdrawn: None,
        skill_hash: text_hash(skill.get("content_hash"))?,
        suite_hash: text_hash(suite.get("suite_hash"))?,
        skill_tokens: skill.get("tokens").count()?,
        unit: or_before_0_15(skill.get("unit"), "skill")?,
        delivery: or_before_0_15(run.get("delivery"), "injected")?,
        suite_cases: suite_cases.count()?.ok_or_else(|| suite_cases.expected("a whole number"))?,
        model: run.get("model_id").text()?,
        model_released: date(run.json.get("model_release_date")),
        // The format's own default, from before the field existed.
        provider: run.get("provider").optional_text()?.unwrap_or_else(|| "anthropic".to_owned()),
        surface: run.get("surface").optional_text()?,
        runner: run.get("runner_version").optional_text()?,
        harness: harness(run.json.get("harness")),
        date: date(run.json.get("date_utc")),
        instant: run.json.get("date_utc").as_str().and_then(|text| text.parse().ok()),
        judge: recomputed.judge,
        level,
        preset: (!preset.is_null())
            .then(|| printable(preset.as_str().unwrap_or("unnamed")).into_owned()),
        answered_by_model: run.json.get("answered_by").get("kind").as_str() == Some("model"),
        incomplete: recomputed.incomplete,
        states_lift: !root.json.get("comparison").get("delta").is_null(),
        checks: checks(&recomputed.cases),
        cases: into_cases(recomputed.cases),
        fake_tool_calls: recomputed.fake_tool_calls,
        economics: recomputed.economics,
        declared: recomputed.declared,
        aggregates: recomputed.aggregates,
    })
}

/// `collect` would keep the rows' far larger allocation for as long as the receipt lives.
fn into_cases(rows: Vec<CaseRows>) -> Vec<Case> {
    let mut cases = Vec::with_capacity(rows.len());
    cases.extend(rows.into_iter().map(CaseRows::into_case));
    cases
}

fn judge(run: &Node, rows: &[Row]) -> Checked<Judge> {
    let stored = run.get("judge");
    let named = stored.json.get("model_id").as_str();
    let mut models: Vec<&str> = rows.iter().filter_map(|row| row.judge).chain(named).collect();
    models.sort_unstable();
    models.dedup();
    Ok(Judge {
        model: (!models.is_empty()).then(|| printable(&models.join(", ")).into_owned()),
        samples: stored.get("samples").count()?,
        template: stored.get("prompt_template_hash").optional_text()?,
        temperature: stored.get("temperature").amount()?,
    })
}

/// The with-skill rows' checks.
fn checks(cases: &[CaseRows]) -> Vec<Check> {
    let mut checks = Vec::new();
    for case in cases {
        let Some(row) = case.row(Mode::WithSkill) else { continue };
        checks.extend(row.node.json.get("checks").items().iter().map(|check| Check {
            case: printable(case.id).into_owned(),
            name: printable(check.get("name").as_str().unwrap_or("unnamed")).into_owned(),
            passed: check.get("pass").as_bool() == Some(true),
        }));
    }
    checks.shrink_to_fit();
    checks
}

fn harness(json: &Json) -> Option<String> {
    let parts: Vec<_> =
        ["name", "version"].iter().filter_map(|part| json.get(part).as_str()).collect();
    (!parts.is_empty()).then(|| printable(&parts.join(" ")).into_owned())
}

fn date(json: &Json) -> Option<NaiveDate> {
    json.as_str()?.get(..10)?.parse().ok()
}
