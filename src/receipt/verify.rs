//! Turns a file into a [`Receipt`], or says why it is not one.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;

use super::node::{Checked, Node};
use super::oddities;
use super::rows::Row;
use super::{Band, Case, Economics, Judge, Lift, Mode, Receipt, Spread};
use crate::diagnostic::{Code, Diagnostic, any_error};
use crate::json::Json;
use crate::source::Source;
use crate::text::{printable, sha256};

/// A schema version, compared by component: 0.16 is later than 0.7.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Schema(u32, u32);

impl Schema {
    const NEWEST: Self = Self(0, 16);

    fn read(node: &Node) -> Checked<Self> {
        let parts: Option<Vec<u32>> = node
            .json
            .as_str()
            .and_then(|text| text.split('.').map(|part| part.parse().ok()).collect());
        match parts.as_deref() {
            Some(&[major, minor, ..]) if (major, minor) != (0, 0) => Ok(Self(major, minor)),
            _ => Err(node.expected("a version in quotes, such as \"0.6\"")),
        }
    }

    pub fn at_least(self, minor: u32) -> bool {
        self >= Self(0, minor)
    }

    pub fn is_newer(self) -> bool {
        self > Self::NEWEST
    }
}

/// Verifies one JSON file. Gives nothing, and adds no error, if it does not claim to be a receipt.
pub fn verify(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Receipt> {
    let json =
        Json::parse(source, Code::InvalidReceipt).map_err(|error| diagnostics.push(error)).ok()?;
    json.member("receipt_hash").or(json.member("schema_version"))?;
    let root = Node::root(&json, source);
    let mut found = Vec::new();
    let hash = sha256(json.canonical(Some("receipt_hash"), source.text.len()));
    let receipt = recompute(&root, &hash, &mut found).unwrap_or_else(|error| {
        found.push(error);
        None
    });
    let sealed = root.get("receipt_hash");
    match sealed.json.as_str() {
        Some(sealed) if sealed == hash => {}
        Some(_) => {
            let mut error = Diagnostic::error(
                Code::HashMismatch,
                "this receipt has changed since it was sealed",
            )
            .at(sealed.location())
            .label(format!("its contents hash to {hash}"));
            // What no longer recomputes follows from the same edit, and helps to find it.
            for clue in found.extract_if(.., |found| found.code == Code::RecomputeMismatch) {
                error = error.note(clue.message);
            }
            found.insert(0, error);
        }
        None => {
            found = vec![
                sealed
                    .expected("a sha256 in hex")
                    .note("a file with `schema_version` is held to be a receipt"),
            ]
        }
    }
    let sound = !any_error(&found);
    diagnostics.append(&mut found);
    receipt.filter(|_| sound)
}

/// Each stage runs only if the one before agreed, since its faults would follow from that one's.
fn recompute(root: &Node, hash: &str, found: &mut Vec<Diagnostic>) -> Checked<Option<Receipt>> {
    let version = root.get("schema_version");
    let schema = Schema::read(&version)?;
    if schema.is_newer() {
        let Schema(major, minor) = Schema::NEWEST;
        let message = format!(
            "schema {} is newer than {major}.{minor}, the newest that driftpress knows",
            version.text()?
        );
        let warning = Diagnostic::warning(Code::NewerSchema, message).at(version.location());
        found
            .push(warning.note("the hash covers everything, but only known fields are recomputed"));
    }
    let (results, run) = (root.get("results"), root.get("run"));
    let list = results.get("cases");
    let sampled = root.json.get("generation_sampled").as_bool() == Some(true);
    let mut rows = Vec::with_capacity(list.json.items().len());
    let mut seen = HashSet::with_capacity(rows.capacity());
    for node in list.items()? {
        match Row::read(node, schema, sampled) {
            Ok(_)
                if !seen.insert((node.json.get("id").as_str(), node.json.get("mode").as_str())) =>
            {
                found.push(node.invalid("has a duplicate row"));
            }
            Ok(row) => rows.push(row),
            Err(error) => found.push(error),
        }
    }
    if any_error(found) {
        return Ok(None);
    }

    let lost = rows.iter().filter(|row| row.arm.band.is_none()).count();
    let incomplete = run.get("status").optional_str()?.is_some_and(|status| status != "complete");
    if lost > 0 && !incomplete {
        return Err(run.get("status").mismatch(&Json::String("incomplete".into())));
    }
    run.get("failed_case_count").counts(lost)?;
    let all: Vec<&Row> = rows.iter().collect();
    check_summaries(root, &all).or_else(|error| {
        // From 0.6 no published receipt shows whether a lost row drops its whole case.
        let gone: HashSet<_> =
            rows.iter().filter(|row| row.arm.band.is_none()).map(|row| &row.id).collect();
        let paired: Vec<&Row> = rows.iter().filter(|row| !gone.contains(&row.id)).collect();
        if schema.at_least(6) && check_summaries(root, &paired).is_ok() {
            Ok(())
        } else {
            Err(error)
        }
    })?;
    let aggregates =
        [Mode::WithSkill, Mode::Baseline, Mode::Placebo].map(|mode| aggregate(&all, mode));
    let economics = Economics::verify(root, &rows, schema, found)?;

    found.extend(oddities::warnings(root, &rows));
    let (skill, suite) = (root.get("skill"), root.get("suite"));
    let suite_cases = suite.get("case_count");
    let harness = run.json.get("harness");
    let harness: Vec<_> =
        ["name", "version"].iter().filter_map(|part| harness.get(part).as_str()).collect();
    let with_skill = rows.iter().filter(|row| row.mode == Some(Mode::WithSkill));
    let checks: Vec<_> = with_skill.flat_map(|row| row.node.json.get("checks").items()).collect();
    let passed = checks.iter().filter(|check| check.get("pass").as_bool() == Some(true)).count();
    Ok(Some(Receipt {
        hash: hash.to_owned(),
        schema: version.text()?,
        skill: skill.get("name").text()?,
        skill_hash: skill.get("content_hash").text()?,
        skill_tokens: skill.get("tokens").count()?,
        suite_hash: suite.get("suite_hash").text()?,
        suite_cases: suite_cases.count()?.ok_or_else(|| suite_cases.expected("a whole number"))?,
        model: run.get("model_id").text()?,
        model_released: date(run.json.get("model_release_date")),
        // The format's own default, from before the field existed.
        provider: run.get("provider").optional_text()?.unwrap_or_else(|| "anthropic".to_owned()),
        surface: run.get("surface").optional_text()?,
        runner: run.get("runner_version").optional_text()?,
        harness: (!harness.is_empty()).then(|| printable(&harness.join(" ")).into_owned()),
        date: date(run.json.get("date_utc")),
        judge: judge(&run.get("judge"), &rows)?,
        level: root.get("verification_level").text()?,
        answered_by_model: run.json.get("answered_by").get("kind").as_str() == Some("model"),
        incomplete,
        states_lift: !root.json.get("comparison").get("delta").is_null(),
        checks: (passed, checks.len()),
        cases: cases(rows),
        economics,
        aggregates,
    }))
}

fn aggregate(rows: &[&Row], mode: Mode) -> Option<Band> {
    let bands = rows.iter().filter(|row| row.mode == Some(mode)).filter_map(|row| row.arm.band);
    Band::over(&bands.map(|band| band.mean).collect::<Vec<_>>(), Spread::Cases)
}

fn check_summaries(root: &Node, rows: &[&Row]) -> Checked {
    let (results, placebo) = (root.get("results"), root.get("placebo"));
    let blocks = [
        (results.get("aggregates"), root.get("comparison"), Mode::Baseline, "baseline_score"),
        (placebo.get("aggregates"), placebo.get("comparison"), Mode::Placebo, "placebo_score"),
    ];
    for (aggregates, comparison, other, other_score) in blocks {
        if aggregates.is_null() && comparison.is_null() {
            continue;
        }
        aggregates.object().and(comparison.object())?;
        let with = check_aggregate(&aggregates, rows, Mode::WithSkill)?;
        let without = check_aggregate(&aggregates, rows, other)?;
        let lift = Lift::between(without, with);
        comparison.get("with_skill_score").is(with.map(|band| band.mean))?;
        comparison.get(other_score).is(without.map(|band| band.mean))?;
        comparison.get("delta").is(lift.map(|lift| lift.delta))?;
        // Before 0.6 a single case stored a spread of 0 rather than none.
        let spread =
            with.zip(without).map(|(b, a)| crate::number::r6((b.sd * b.sd + a.sd * a.sd).sqrt()));
        comparison.get("delta_uncertainty").is(spread)?;
        if lift.is_some_and(|lift| lift.band.is_some()) {
            comparison.get("delta_uncertainty_unavailable").says(None)?;
        }
    }
    Ok(())
}

fn check_aggregate(aggregates: &Node, rows: &[&Row], mode: Mode) -> Checked<Option<Band>> {
    let (stored, band) = (aggregates.get(mode.name()), aggregate(rows, mode));
    stored.object()?;
    let measured = || rows.iter().filter(|row| row.mode == Some(mode) && row.arm.band.is_some());
    let with_outcome = |outcome| measured().filter(|row| row.outcome == Some(outcome)).count();
    stored.get("case_count").counts(measured().count())?;
    stored.get("pass_count").counts(with_outcome("pass"))?;
    stored.get("borderline_count").counts(with_outcome("borderline"))?;
    stored.get("mean_score").is(band.map(|band| band.mean))?;
    stored.get("stddev").is(band.map_or(0.0, |band| band.sd))?;
    Ok(band)
}

fn judge(stored: &Node, rows: &[Row]) -> Checked<Judge> {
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

fn date(json: &Json) -> Option<NaiveDate> {
    json.as_str()?.get(..10)?.parse().ok()
}

/// Groups rows into cases, in the order in which each first appears.
fn cases(rows: Vec<Row>) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::with_capacity(rows.len().div_ceil(2));
    let mut places = HashMap::with_capacity(cases.capacity());
    for row in rows {
        let Some(mode) = row.mode else { continue };
        let place = *places.entry(row.node.json.get("id").as_str()).or_insert(cases.len());
        if place == cases.len() {
            cases.push(Case { id: row.id, rubric: None, arms: [None, None, None] });
        }
        let case = &mut cases[place];
        if case.rubric.is_none() {
            let rubric = row.node.json.get("judge").get("rubric_hash").as_str();
            case.rubric = rubric.map(|hash| printable(hash).into_owned());
        }
        case.arms[mode as usize] = Some(row.arm);
    }
    cases
}
