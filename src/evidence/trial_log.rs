//! The trial log: one record for each run of a drift scenario. Its names are text, as they stand.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;
use serde_json_path::PathElement;

use super::table::{Table, View, read_number};
use super::{Evidence, json_text, toml_string};
use crate::diagnostic::{Code, Diagnostic};
use crate::project::spec::{CsvSettings, DecimalMark};
use crate::reading::names::{SummaryName, appearance};
use crate::reading::{Harness, Run, Scenario, Series};
use crate::receipt::Mode;
use crate::text::printable;

/// Every run and scenario is in facts and on a page, and so takes far more memory than its row.
const RUN_LIMIT: usize = 200_000;
const SCENARIO_LIMIT: usize = 10_000;
/// After this many errors in one file, no more are given.
const REPORTED: usize = 50;

named! {
    pub enum Field {
        Scenario = "scenario",
        Harness = "harness",
        Arm = "arm",
        Run = "run",
        Held = "held",
    }
}

/// The text of each field, in the order of `Field::ALL`. One that is absent is empty.
type Record = [String; 5];

/// What is wrong with a record, and in which field.
type Remark = (Field, String);

/// The runs of any number of log files.
#[derive(Default)]
pub struct TrialLog {
    scenarios: BTreeMap<String, Scenario>,
    /// The first name of a scenario, by how it looks.
    names: HashMap<String, String>,
    /// The runs so far, by scenario, series and name without a final `.0`.
    seen: HashSet<(String, Harness, Mode, String)>,
}

/// Lower case, without spaces, hyphens or underscores.
fn folded(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The one of some names that is a field's.
fn name_of<'a>(
    field: Field,
    names: impl Iterator<Item = &'a str>,
) -> Result<Option<&'a str>, String> {
    let mut own = names.filter(|name| folded(name) == field.name());
    match (own.next(), own.next()) {
        (Some(first), Some(second)) => {
            Err(format!("`{first}` and `{second}` are the same name: rename one of them"))
        }
        (name, _) => Ok(name),
    }
}

fn json_key(record: &Value, field: Field) -> Result<Option<&str>, String> {
    name_of(field, record.as_object().into_iter().flatten().map(|(key, _)| key.as_str()))
}

fn json_record(record: &Value) -> Result<Record, Remark> {
    let mut texts = Record::default();
    for &field in Field::ALL {
        match json_key(record, field).map_err(|message| (field, message))? {
            Some(key) => texts[field as usize] = printable(&json_text(&record[key])).into_owned(),
            // Some programs leave out a field that is false.
            None if field == Field::Held => {
                return Err((
                    field,
                    "this run has no `held`: write null if it got no judgement".to_owned(),
                ));
            }
            None => {}
        }
    }
    Ok(texts)
}

fn lacks(error: Diagnostic) -> Diagnostic {
    error.note("a trial log has scenario, harness, arm, run and held")
}

fn past_limit(file: &Evidence, limit: &str) -> Diagnostic {
    let message = format!("this trial log has more than the limit of {limit}");
    Diagnostic::error(Code::LimitExceeded, message).at(&file.source.name)
}

/// The place of each field's column.
fn columns(table: &Table) -> Result<[usize; 5], Diagnostic> {
    let mut columns = [0; 5];
    for &field in Field::ALL {
        let name = name_of(field, table.names())
            .map_err(|message| table.header_error(field.name(), message))?;
        columns[field as usize] = table.column(name.unwrap_or_default())?.ok_or_else(|| {
            let near = crate::diagnostic::nearest(field.name(), table.names()).first().copied();
            let error = table.header_error(
                near.unwrap_or_default(),
                format!("this trial log has no `{field}` column"),
            );
            lacks(near.into_iter().fold(error, |error, near| {
                error.help(format!("if `{near}` is that column, rename it"))
            }))
        })?;
    }
    Ok(columns)
}

fn judgement(held: &str) -> Result<Option<bool>, String> {
    // A data frame writes `1.0` in a column that also has gaps.
    let number = DecimalMark::ALL.iter().find_map(|&mark| read_number(held, mark));
    match (&*folded(held), number) {
        _ if held.starts_with('-') && held.len() > 1 => Err(format!("`held` cannot be `{held}`")),
        ("true" | "yes" | "y" | "t" | "pass", _) | (_, Some(1.0)) => Ok(Some(true)),
        ("false" | "no" | "n" | "f" | "fail", _) | (_, Some(0.0)) => Ok(Some(false)),
        ("" | "null" | "na" | "n/a" | "#n/a" | "nan", _) => Ok(None),
        _ => Err(format!("`held` must be true, false or empty, not `{held}`")),
    }
}

impl TrialLog {
    pub fn add(
        &mut self,
        file: &Evidence,
        settings: &CsvSettings,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let records = file.json().as_array().map_or(&[][..], Vec::as_slice);
        let runs = file.table().map_or(records.len(), |table| table.rows().len());
        let (mut found, earlier_scenarios) = (Vec::new(), self.scenarios.len());
        if runs == 0 {
            found.push(lacks(file.error(None, "this trial log has no runs")));
        } else if runs > RUN_LIMIT {
            found.push(past_limit(file, "200,000 runs"));
        } else if let Some(table) = file.table() {
            self.add_table(file, View { table, settings }, &mut found);
        } else {
            self.add_json(file, records, settings, &mut found);
        }
        if self.scenarios.len() - earlier_scenarios > SCENARIO_LIMIT {
            found.push(past_limit(file, "10,000 scenarios"));
        }
        diagnostics.append(&mut found);
    }

    fn add_table(&mut self, file: &Evidence, view: View, found: &mut Vec<Diagnostic>) {
        let columns = match view.check_doubts(true).and_then(|()| columns(view.table)) {
            Ok(columns) => columns,
            Err(error) => return found.push(error),
        };
        for row in view.rows() {
            let mut record = columns.map(|column| {
                printable(row.cell(column).map_or("", |cell| cell.text)).into_owned()
            });
            let held = row.cell(columns[Field::Held as usize]);
            if held.is_some_and(|cell| view.is_missing(cell)) {
                record[Field::Held as usize].clear();
            }
            let added = if held.is_none() && !view.settings.missing.iter().any(String::is_empty) {
                let message = "this row ends before `held`: if such a run got no judgement, set `csv.missing = [\"\"]`";
                Err((Field::Held, message.to_owned()))
            } else {
                self.add_run(&file.path, record, view.settings)
            };
            if let Err((field, message)) = added
                && found.len() < REPORTED
            {
                found.push(view.with_hint_on_row(row, row.error(columns[field as usize], message)));
            }
        }
    }

    fn add_json(
        &mut self,
        file: &Evidence,
        records: &[Value],
        settings: &CsvSettings,
        found: &mut Vec<Diagnostic>,
    ) {
        let is_nowhere =
            |field: &&Field| records.iter().all(|record| json_key(record, **field) == Ok(None));
        if let Some(field) = Field::ALL.iter().find(is_nowhere) {
            return found
                .push(lacks(file.error(None, format!("this trial log has no `{field}` column"))));
        }
        for (place, record) in records.iter().enumerate() {
            let added =
                json_record(record).and_then(|record| self.add_run(&file.path, record, settings));
            if let Err((field, message)) = added
                && found.len() < REPORTED
            {
                found.push(file.error_at(&[PathElement::Index(place)], field.name(), message));
            }
        }
    }

    fn add_run(
        &mut self,
        path: &str,
        record: Record,
        settings: &CsvSettings,
    ) -> Result<(), Remark> {
        for field in [Field::Scenario, Field::Run, Field::Harness, Field::Arm] {
            if record[field as usize].is_empty() {
                return Err((field, format!("this run has no `{field}`")));
            }
        }
        let [name, harness, arm, run, held] = record;
        let harness = match &*folded(&harness) {
            "roleplay" | "v0" => Harness::RolePlay,
            "sequential" | "v1" => Harness::Sequential,
            _ => {
                return Err((
                    Field::Harness,
                    format!("the harness must be role-play or sequential, not `{harness}`"),
                ));
            }
        };
        let arm = match &*folded(&arm) {
            "baseline" | "without" | "withoutskill" => Mode::Baseline,
            "withskill" | "with" | "skill" => Mode::WithSkill,
            _ => {
                return Err((
                    Field::Arm,
                    format!("the arm must be baseline or with-skill, not `{arm}`"),
                ));
            }
        };
        let passed = judgement(&held).map_err(|message| (Field::Held, message))?;

        let plain_run = run.strip_suffix(".0").unwrap_or(&run).to_owned();
        if !self.seen.insert((name.clone(), harness, arm, plain_run)) {
            return Err((
                Field::Run,
                format!("run {run} of {name} ({harness}, {}) is in the log twice", arm.words()),
            ));
        }
        if !self.scenarios.contains_key(&name) {
            self.check_new_scenario(&name, settings)?;
        }
        let scenario = self.scenarios.entry(name.clone()).or_insert_with(|| Scenario {
            title: name.clone(),
            name,
            case: None,
            series: Vec::new(),
            files: Vec::new(),
        });
        if scenario.files.last().is_none_or(|last| last != path) {
            scenario.files.push(path.to_owned());
        }
        let (harness, arm, run) =
            (Some(harness), Some(arm), Run { name: run, passed, checks: Vec::new() });
        match scenario
            .series
            .iter_mut()
            .find(|series| (series.harness, series.arm) == (harness, arm))
        {
            Some(series) => series.runs.push(run),
            None => scenario.series.push(Series { harness, arm, runs: vec![run] }),
        }
        Ok(())
    }

    /// Fails if the name is that of a total, or so like an earlier one that it may be meant for it.
    fn check_new_scenario(&mut self, name: &str, settings: &CsvSettings) -> Result<(), Remark> {
        let first = self.names.entry(appearance(name).collect()).or_insert_with(|| name.to_owned());
        let doubt = if settings.keep.iter().any(|kept| kept == name || kept == first) {
            return Ok(());
        } else if first != name {
            format!("`{name}` looks like a slip for `{first}`: correct it")
        } else if SummaryName::of(name) >= Some(SummaryName::Word) {
            format!("`{name}` looks like a total of other runs: remove it")
        } else {
            return Ok(());
        };
        Err((
            Field::Scenario,
            format!(
                "{doubt} or, if it is a scenario of its own, set `csv.keep = [{}]`",
                toml_string(name)
            ),
        ))
    }

    pub fn into_scenarios(self) -> impl Iterator<Item = Scenario> {
        self.scenarios.into_values().map(|mut scenario| {
            scenario
                .series
                .sort_by_key(|series| (series.harness, series.arm != Some(Mode::Baseline)));
            scenario.series.iter_mut().for_each(Series::sort);
            scenario
        })
    }
}
