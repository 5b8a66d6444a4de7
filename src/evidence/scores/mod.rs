//! Scores from any table, JSON or JSON Lines file, by the mapping that a column gives.
//!
//! ```text
//! scores = { case = "task", arm = "arm", run = "attempt", value = "passed" }
//!
//! task,arm,attempt,passed
//! paging,rule,1,true      →  case paging, arm rule, run 1: a score of 1
//! paging,rule,2,          →  case paging, arm rule, run 2: lost
//! ```
//!
//! `from_table` and `from_json` each give [`Record`]s, and this file turns those into scores.

mod from_json;
mod from_table;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::table::{View, flag};
use super::{Evidence, Fault, Query, json_text, toml_string};
use crate::diagnostic::Diagnostic;
use crate::project::spec::{CsvSettings, Role, ScoresSpec};
use crate::reading::names::{SummaryName, same_letters};
use crate::reading::paired::Score;
use crate::text::{cut_short, printable};

/// Every record is in facts and their workings, and so takes far more memory than its row.
const RECORD_LIMIT: usize = 200_000;
/// Sums of that many scores stay within what a fact can hold.
const LARGEST: f64 = 1e9;

/// One run of one case.
#[derive(Debug, Clone)]
pub struct ScoreRecord {
    pub skill: Option<String>,
    pub model: Option<String>,
    pub arm: Option<String>,
    pub case: String,
    pub run: Option<String>,
    /// Absent if the run was lost.
    pub score: Option<Score>,
    /// The path below the receipts folder.
    pub file: Arc<str>,
    /// Among the records that the mapping selects from that file.
    pub place: usize,
}

/// A row of a table, or a value in JSON.
trait Record {
    /// A field as text, which is empty if it has no value. Absent if there is no such field.
    fn text(&self, field: &str) -> Result<Option<String>, Diagnostic>;
    /// A field that has a value, as a number. Absent if it is a word.
    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic>;
    /// For a field such as `checks[].passed`, the sum of its values out of how many there are.
    fn share(&self, _field: &str) -> Option<Result<Option<Score>, Diagnostic>> {
        None
    }
    /// Its key, if it is a member of an object.
    fn key(&self) -> Option<String> {
        None
    }
    fn error(&self, field: &str, message: String) -> Diagnostic;
    /// The error for a field that it does not have.
    fn lacks(&self, field: &str) -> Diagnostic;
}

/// Gives `read` the records that a mapping selects from a file.
fn with_records<T>(
    file: &Arc<Evidence>,
    spec: &ScoresSpec,
    csv: &CsvSettings,
    query: Option<&Query>,
    read: impl FnOnce(&[&dyn Record]) -> T,
) -> Result<T, Fault> {
    fn erased<R: Record>(records: &[R]) -> Vec<&dyn Record> {
        records.iter().map(|record| record as &dyn Record).collect()
    }
    let Some(table) = file.table() else {
        let file = from_json::respelled(file, spec, query).map_err(Fault::File)?;
        return Ok(read(&erased(&from_json::records(&file, query)?)));
    };
    let view = View { table, settings: csv };
    let numbers = from_table::number_columns(view, spec).map_err(Fault::File)?;
    let rows = from_table::rows(file, view, query)?.into_iter();
    let records: Vec<_> =
        rows.map(|row| from_table::TableRecord { view, row, numbers: &numbers }).collect();
    Ok(read(&erased(&records)))
}

/// Reads the files of one column.
pub struct ScoreReader<'a> {
    spec: &'a ScoresSpec,
    csv: &'a CsvSettings,
    query: Option<Rc<Query>>,
    records: Vec<ScoreRecord>,
    /// The skill, model, arm, case and run of each record so far.
    seen: HashSet<[Option<String>; 5]>,
    /// The fields of `lost` that some record has.
    lost_fields: HashSet<&'a str>,
}

impl<'a> ScoreReader<'a> {
    /// Fails if `records` is not a JSONPath.
    pub fn new(spec: &'a ScoresSpec, csv: &'a CsvSettings) -> Result<Self, String> {
        let query = spec.records.as_ref().map(|path| Query::parse(path.get_ref())).transpose()?;
        Ok(Self {
            spec,
            csv,
            query: query.map(Rc::new),
            records: Vec::new(),
            seen: HashSet::new(),
            lost_fields: HashSet::new(),
        })
    }

    /// Adds a file's records, up to its first fault.
    pub fn add(&mut self, file: &Arc<Evidence>) -> Result<(), Fault> {
        let query = self.query.clone();
        with_records(file, self.spec, self.csv, query.as_deref(), |records| {
            self.add_all(file, records)
        })?
        .map_err(Fault::File)
    }

    /// An error at one field of a record that was read from `file`.
    pub fn error_at(
        &self,
        file: &Arc<Evidence>,
        place: usize,
        field: &str,
        message: &str,
    ) -> Option<Diagnostic> {
        let locate =
            |records: &[&dyn Record]| Some(records.get(place)?.error(field, message.to_owned()));
        with_records(file, self.spec, self.csv, self.query.as_deref(), locate).ok()?
    }

    /// The records of all files. Fails if the mapping names a field that none has.
    pub fn finish(self) -> Result<Vec<ScoreRecord>, String> {
        match self.spec.lost.keys().find(|field| !self.lost_fields.contains(field.as_str())) {
            Some(field) => Err(format!("`lost` names the field `{field}`, which no record has")),
            None if self.records.is_empty() => {
                Err("`skip` leaves this column no record".to_owned())
            }
            None => Ok(self.records),
        }
    }

    fn add_all(&mut self, file: &Evidence, records: &[&dyn Record]) -> Result<(), Diagnostic> {
        if records.is_empty() {
            let error = file.error(None, "this file has no records of scores");
            return Err(match &self.spec.records {
                Some(path) => error.note(format!("`{}` selects nothing in it", path.get_ref())),
                None => error,
            });
        }
        if self.records.len() + records.len() > RECORD_LIMIT {
            return Err(file.error(None, "this column has more than the limit of 200,000 scores"));
        }
        let path: Arc<str> = file.path.as_str().into();
        for (place, &record) in records.iter().enumerate() {
            if self.is_skipped(&path, record) {
                continue;
            }
            let scored =
                self.read(&path, place, record).map_err(|error| self.with_hint(error, record))?;
            self.check_is_new(&scored, record)?;
            self.records.push(scored);
        }
        Ok(())
    }

    /// Adds to an error in a record that it may be a total, if its case is named like one.
    fn with_hint(&self, error: Diagnostic, record: &dyn Record) -> Diagnostic {
        match self.name(Role::Case, "", record).ok().flatten().or_else(|| record.key()) {
            Some(case) if SummaryName::of(&case).is_some() => error.help(format!(
                "if this is a total, set `skip = [{}]` in `scores`",
                toml_string(&case)
            )),
            _ => error,
        }
    }

    /// Whether `skip` has one of a record's names. A total need not have the others.
    fn is_skipped(&self, path: &str, record: &dyn Record) -> bool {
        if self.spec.skip.is_empty() {
            return false;
        }
        let names = Role::ALL.iter().filter_map(|&role| self.name(role, path, record).ok()?);
        names.chain(record.key()).any(|name| self.spec.skip.contains(&name))
    }

    fn read(
        &mut self,
        file: &Arc<str>,
        place: usize,
        record: &dyn Record,
    ) -> Result<ScoreRecord, Diagnostic> {
        let score = if self.is_lost(record)? { None } else { self.score(record)? };
        let name = |role| self.name(role, file, record);
        let case = name(Role::Case)?.or_else(|| record.key()).ok_or_else(|| {
            record
                .error("", "nothing says which case this record is of".to_owned())
                .help("name the field in `scores`, as in `case = \"task\"`")
        })?;
        Ok(ScoreRecord {
            skill: name(Role::Skill)?,
            model: name(Role::Model)?,
            arm: name(Role::Arm)?,
            case,
            run: name(Role::Run)?,
            score,
            file: Arc::clone(file),
            place,
        })
    }

    /// The name that a field or a folder gives, if the mapping has one for this role.
    fn name(
        &self,
        role: Role,
        path: &str,
        record: &dyn Record,
    ) -> Result<Option<String>, Diagnostic> {
        if let Some(field) = self.spec.field(role) {
            let name = record.text(field)?.ok_or_else(|| record.lacks(field))?;
            if name.is_empty() {
                return Err(record
                    .error(field, format!("`{field}` is empty, so this record has no {role}")));
            }
            return Ok(Some(printable(&name).into_owned()));
        }
        let Some(up) = self.spec.folders.iter().rev().position(|own| *own == role) else {
            return Ok(None);
        };
        match path.rsplit('/').nth(up + 1) {
            Some(folder) => Ok(Some(printable(folder).into_owned())),
            None => Err(record
                .error("", format!("this file is in too few folders for one to name its {role}"))),
        }
    }

    fn is_lost(&mut self, record: &dyn Record) -> Result<bool, Diagnostic> {
        let mut is_lost = false;
        for (field, sign) in &self.spec.lost {
            let Some(text) = record.text(field)? else { continue };
            self.lost_fields.insert(field);
            let is_false = text == "0" || flag(&text) == Some(false);
            let is_sign = |sign: &Value| same_letters(&json_text(sign), &text);
            is_lost |= match sign {
                Value::Bool(true) => !text.is_empty() && !is_false,
                Value::Bool(false) => is_false,
                Value::Array(signs) => signs.iter().any(is_sign),
                sign => is_sign(sign),
            };
        }
        Ok(is_lost)
    }

    fn score(&self, record: &dyn Record) -> Result<Option<Score>, Diagnostic> {
        if let Some(share) = record.share(&self.spec.value) {
            return share;
        }
        let value = self.number(record, &self.spec.value)?;
        let Some(field) = &self.spec.of else { return Ok(value.map(Score::plain)) };
        match (value, self.number(record, field)?) {
            // Out of nothing: no check was graded.
            (None, _) | (Some(0.0), Some(0.0) | None) => Ok(None),
            (Some(value), Some(of)) if of > 0.0 && (value / of).abs() <= LARGEST => {
                Ok(Some(Score { value, of: Some(of) }))
            }
            (Some(value), _) => {
                Err(record
                    .error(field, format!("`{field}` must be above 0, to divide {value} by it")))
            }
        }
    }

    /// A field as a number. Absent if it has no value.
    fn number(&self, record: &dyn Record, field: &str) -> Result<Option<f64>, Diagnostic> {
        let text = record.text(field)?.ok_or_else(|| record.lacks(field))?;
        let number = match self.spec.values.get(&text) {
            Some(&number) => Some(number),
            None if text.is_empty() => return Ok(None),
            None => record.number(field)?.or(flag(&text).map(f64::from)),
        };
        let shown = cut_short(&text, 40);
        match number {
            Some(number) if number.abs() <= LARGEST => Ok(Some(number)),
            Some(_) => {
                Err(record.error(field, format!("`{shown}` is larger than the limit of 1e9")))
            }
            None => {
                let (word, name) = (toml_string(&shown), toml_string(field));
                let help = format!(
                    "in `scores`, give it a number with `values = {{ {word} = 1 }}`, or call the run lost with `lost = {{ {name} = {word} }}`"
                );
                Err(record
                    .error(field, format!("`{shown}` in `{field}` is not a score"))
                    .help(help))
            }
        }
    }

    fn check_is_new(
        &mut self,
        scored: &ScoreRecord,
        record: &dyn Record,
    ) -> Result<(), Diagnostic> {
        let ScoreRecord { skill, model, arm, case, run, .. } = scored.clone();
        if self.seen.insert([skill, model, arm, Some(case), run]) {
            return Ok(());
        }
        let error = record.error(
            self.spec.run.as_deref().unwrap_or(""),
            format!("{} is there twice", scored.words()),
        );
        Err(match scored.run {
            Some(_) => error.help(
                "remove one or, if a field tells them apart, map it as `arm`, `model` or `skill`",
            ),
            None => {
                error.help("name the field that tells them apart in `scores`, as `run` or `arm`")
            }
        })
    }
}

impl ScoreRecord {
    /// "run 2 of case paging (rule)".
    pub fn words(&self) -> String {
        let run = self.run.as_ref().map(|run| format!("run {run} of "));
        let arm = self.arm.as_ref().map(|arm| format!(" ({arm})"));
        format!("{}case {}{}", run.unwrap_or_default(), self.case, arm.unwrap_or_default())
    }
}
