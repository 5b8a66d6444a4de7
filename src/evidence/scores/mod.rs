//! Observations from any table, JSON or JSON Lines file, by the mapping that a column gives.
//!
//! ```text
//! scores = { case = "task", arm = "arm", run = "attempt", value = "passed" }
//!
//! task,arm,attempt,passed
//! paging,rule,1,true      →  case paging, arm rule, run 1: a score of 1
//! paging,rule,2,          →  case paging, arm rule, run 2: lost
//! ```
//!
//! `from_table` and `from_json` each give [`Record`]s. This file reads their names, and `value`
//! their metrics.

mod from_json;
mod from_table;
mod record;
mod value;

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub(super) use self::from_json::beside;
use self::record::{Across, Record};
pub(super) use self::value::{LARGEST, is_no_number, with_unit};
use self::value::{ValueReader, Written};
use super::table::View;
use super::tools::Remark;
use super::{Evidence, Fault, Query, toml_string};
use crate::diagnostic::Diagnostic;
use crate::project::spec::{CsvSettings, MetricFields, ScoresSpec};
use crate::reading::names::{SummaryName, same_letters};
use crate::reading::{Dimensions, Metric, Observation, Observations, Role, Values};
use crate::text::printable;

/// Every record stays in memory for the workings.
const RECORD_LIMIT: usize = 2_000_000;

/// What a mapping calls a first column that has no name, as pandas writes its index.
pub const INDEX: &str = "(index)";

/// Where a column's scores are in its files.
pub struct Mapping<'a> {
    spec: &'a ScoresSpec,
    metrics: Vec<MetricFields<'a>>,
    csv: &'a CsvSettings,
    query: Option<Query>,
}

impl<'a> Mapping<'a> {
    /// Fails if `records` is not a JSONPath.
    pub fn new(
        spec: &'a ScoresSpec,
        metrics: Vec<MetricFields<'a>>,
        csv: &'a CsvSettings,
    ) -> Result<Self, String> {
        let query = spec.records.as_ref().map(|path| Query::parse(path.get_ref())).transpose()?;
        Ok(Self { spec, metrics, csv, query })
    }

    fn numeric_fields(&self) -> impl Iterator<Item = &String> {
        self.metrics.iter().flat_map(|metric| metric.numbers())
    }

    fn fields(&self) -> impl Iterator<Item = &str> {
        let lost = self.metrics.iter().flat_map(|metric| metric.lost.keys());
        let names = Role::ALL.iter().filter_map(|&role| self.spec.field(role));
        names.chain(self.numeric_fields().chain(lost).chain(&self.spec.variant).map(String::as_str))
    }

    pub fn reads_index(&self) -> bool {
        self.fields().any(|field| field == INDEX)
    }

    /// Whether records take this name from their order.
    fn is_numbered(&self, role: Role) -> bool {
        matches!(role, Role::Case | Role::Run)
            && self.spec.field(role).is_some_and(|own| own == "#")
    }

    /// Whether `*` stands for a field: one that the mapping neither names nor skips.
    fn is_across(&self, name: &str) -> bool {
        self.spec.value.starts_with('*')
            && !self.spec.skip.iter().any(|own| own == name)
            && !self
                .fields()
                .any(|own| same_letters(own, name) || own.split('.').next() == Some(name))
    }

    /// Gives `visit` each record that it selects from a file, with its place. Says how many there are.
    fn each_record(
        &self,
        file: &Arc<Evidence>,
        mut visit: impl FnMut(usize, &dyn Record) -> Result<(), Diagnostic>,
    ) -> Result<usize, Fault> {
        let (query, mut count) = (self.query.as_ref(), 0);
        let mut visit = |record: &dyn Record| {
            let mut one = |record: &dyn Record| visit(count, record).map(|()| count += 1);
            if !self.spec.value.starts_with('*') {
                return one(record);
            }
            let mut names = record
                .names(self.spec.value != "*")
                .into_iter()
                .filter(|name| self.is_across(name));
            names.try_for_each(|name| one(&Across { record, name }))
        };
        let Some(table) = file.table() else {
            let file = from_json::respelled(file, self.fields(), query).map_err(Fault::File)?;
            let records = from_json::records(&file, query)?;
            records.iter().try_for_each(|record| visit(record)).map_err(Fault::File)?;
            return Ok(count);
        };
        let view = View { table, settings: self.csv };
        let across = || table.names().filter(|name| self.is_across(name));
        let numeric = self.numeric_fields().map(String::as_str).chain(across());
        let fields = &from_table::Fields::of(view, self.fields().chain(across()), numeric)
            .map_err(Fault::File)?;
        for row in from_table::rows(file, view, query)? {
            visit(&from_table::TableRecord { fields, row }).map_err(Fault::File)?;
        }
        Ok(count)
    }

    /// An error at one field of a record that was read from `file`.
    pub fn error_at(
        &self,
        file: &Arc<Evidence>,
        place: usize,
        field: &str,
        message: &str,
    ) -> Option<Diagnostic> {
        let stop = |at, record: &dyn Record| {
            if at == place { Err(record.error(field, message.to_owned())) } else { Ok(()) }
        };
        if let Err(Fault::File(error)) = self.each_record(file, stop) { Some(error) } else { None }
    }

    /// The name that a field or a folder gives, if it has one for this role.
    fn name<'r>(
        &self,
        role: Role,
        path: &'r str,
        record: &'r dyn Record,
    ) -> Result<Option<Cow<'r, str>>, Diagnostic> {
        if let Some(field) = self.spec.field(role).filter(|_| !self.is_numbered(role)) {
            let across = record.across().filter(|_| field == "*").map(Cow::from);
            let name = across.or_else(|| record.text(field)).ok_or_else(|| record.lacks(field))?;
            if name.is_empty() {
                return Err(record
                    .error(field, format!("`{field}` is empty, so this record has no {role}")));
            }
            return Ok(Some(name));
        }
        if self.spec.file == Some(role) {
            return Ok(std::path::Path::new(path).file_stem().map(|stem| stem.to_string_lossy()));
        }
        let Some(up) = self.spec.folders.iter().rev().position(|own| *own == role) else {
            return Ok(None);
        };
        match path.rsplit('/').nth(up + 1) {
            Some(folder) => Ok(Some(folder.into())),
            None => Err(record
                .error("", format!("this file is in too few folders for one to name its {role}"))),
        }
    }

    /// Whether `skip` has one of a record's names. A total need not have the others.
    fn skips(&self, path: &str, record: &dyn Record) -> bool {
        let names = Role::ALL.iter().filter_map(|&role| self.name(role, path, record).ok()?);
        !self.spec.skip.is_empty()
            && names
                .chain(record.key().map(Cow::from))
                .any(|name| self.spec.skip.iter().any(|own| *own == name))
    }

    /// Adds to an error in a record that it may be a total, if it is named like one.
    fn with_hint(&self, error: Diagnostic, record: &dyn Record) -> Diagnostic {
        let names = [Role::Case, Role::Model]
            .into_iter()
            .filter_map(|role| self.name(role, "", record).ok()?);
        match names.chain(record.key().map(Cow::from)).find(|name| SummaryName::of(name).is_some())
        {
            Some(name) => error.help(format!(
                "if this is a total, set `skip = [{}]` in `scores`",
                toml_string(&name)
            )),
            None => error,
        }
    }
}

/// What a column's records are called where they do not say.
pub struct Naming<'a> {
    pub column: &'a str,
    /// A name for each of some roles.
    pub defaults: Vec<(Role, &'a str)>,
    /// What the key of a record that is an object's member names.
    pub key: Role,
    /// Whether a record may be an aggregate, which has no case.
    pub allows_aggregates: bool,
}

/// The observations of a column.
#[derive(Debug)]
pub struct Scores {
    pub observations: Observations,
    /// One for each metric.
    pub written: Vec<Written>,
    /// Where a tool wrote its files: their metrics, and what is to be said of its counting.
    pub of_tool: Option<(Vec<Metric>, Vec<Remark>)>,
}

/// Reads the files of one column.
pub struct ScoreReader<'a> {
    mapping: &'a Mapping<'a>,
    naming: Naming<'a>,
    metrics: Vec<ValueReader<'a>>,
    found: Observations,
    seen: HashSet<Dimensions>,
    /// By model, its only `variant`, or none if it has several.
    variants: HashMap<String, Option<String>>,
    /// How many records have had the same names so far, where `#` numbers them.
    repeats: HashMap<Dimensions, usize>,
}

impl<'a> ScoreReader<'a> {
    pub fn new(mapping: &'a Mapping<'a>, naming: Naming<'a>) -> Self {
        let each = mapping.metrics.iter().enumerate();
        let metrics =
            each.map(|(place, &fields)| ValueReader::new(fields, place == 0, mapping.csv.decimal));
        let mut found = Observations::default();
        found.values.resize_with(mapping.metrics.len(), Values::default);
        Self {
            mapping,
            naming,
            metrics: metrics.collect(),
            found,
            seen: HashSet::default(),
            variants: HashMap::default(),
            repeats: HashMap::default(),
        }
    }

    /// Notes which models have several variants. Call it for every file before any is added, which
    /// is when a fault is reported.
    pub fn survey(&mut self, file: &Arc<Evidence>) {
        let Some(field) = &self.mapping.spec.variant else { return };
        let note = |_, record: &dyn Record| {
            if let Ok(Some(model)) = self.mapping.name(Role::Model, &file.path, record) {
                let own = record.text(field).map(Cow::into_owned);
                let known = self.variants.entry(model.into_owned()).or_insert_with(|| own.clone());
                known.take_if(|known| Some(&*known) != own.as_ref());
            }
            Ok(())
        };
        self.mapping.each_record(file, note).ok();
    }

    /// Adds a file's records, up to its first fault.
    pub fn add(&mut self, file: &Arc<Evidence>) -> Result<(), Fault> {
        let (mapping, path) = (self.mapping, file.path.as_str());
        let (column, source) = (self.found.intern(self.naming.column), self.found.intern(path));
        let count = mapping.each_record(file, |place, record| {
            if self.found.all.len() == RECORD_LIMIT {
                return Err(
                    file.error(None, "this column has more than the limit of 2,000,000 scores")
                );
            }
            if mapping.skips(path, record) {
                return Ok(());
            }
            let names = self.read_values(record).and_then(|()| self.read_names(path, record));
            let names = names.map_err(|error| mapping.with_hint(error, record))?;
            self.found.all.push(Observation { names, column, file: source, place: place as u32 });
            self.check_is_new(names, record)
        })?;
        if count > 0 {
            return Ok(());
        }
        let error = file.error(None, "this file has no records of scores");
        Err(Fault::File(match &mapping.spec.records {
            Some(path) => error.note(format!("`{}` selects nothing in it", path.get_ref())),
            None => error,
        }))
    }

    /// The observations of all files. Fails if the mapping names a field that no record has.
    pub fn finish(self) -> Result<Scores, String> {
        if let Some(field) = self.metrics.iter().find_map(ValueReader::unknown_field) {
            return Err(format!("`lost` names the field `{field}`, which no record has"));
        }
        if let Some(metric) = self.metrics.iter().find(|metric| metric.is_never_there()) {
            return Err(format!(
                "a [[metric]] names the field `{}`, which no record has",
                metric.fields.value
            ));
        }
        if self.found.all.is_empty() {
            return Err("`skip` leaves this column no record".to_owned());
        }
        Ok(Scores {
            observations: self.found,
            written: self.metrics.iter().map(|metric| metric.written).collect(),
            of_tool: None,
        })
    }

    /// A run that `scores` calls lost is lost for every metric.
    fn read_values(&mut self, record: &dyn Record) -> Result<(), Diagnostic> {
        let (at, mut is_run_lost) = (self.found.all.len(), false);
        for (place, (metric, values)) in
            self.metrics.iter_mut().zip(&mut self.found.values).enumerate()
        {
            let is_lost = metric.is_lost(record);
            is_run_lost |= is_lost && place == 0;
            let score = if is_lost || is_run_lost { None } else { metric.score(record, at)? };
            values.scores.push(score);
            if score.is_some() {
                values.errors.extend(metric.standard_error(record)?.map(|error| (at, error)));
            }
        }
        Ok(())
    }

    fn read_names(&mut self, path: &str, record: &dyn Record) -> Result<Dimensions, Diagnostic> {
        let (mut names, naming) = (Dimensions::default(), &self.naming);
        for &role in Role::ALL {
            let key = || (role == naming.key).then(|| record.key().map(Cow::from))?;
            let default = || Some(naming.defaults.iter().find(|(own, _)| *own == role)?.1.into());
            let mut name = self.mapping.name(role, path, record)?.or_else(key).or_else(default);
            if let (Role::Model, Some(model), Some(field)) =
                (role, &mut name, &self.mapping.spec.variant)
                && self.variants.get(&**model).is_some_and(Option::is_none)
            {
                let variant = record.text(field).ok_or_else(|| record.lacks(field))?;
                if !variant.is_empty() {
                    *model = format!("{model} ({variant})").into();
                }
            }
            names = names.with(role, name.map(|name| self.found.intern(&printable(&name))));
        }
        for &role in Role::ALL.iter().filter(|&&role| self.mapping.is_numbered(role)) {
            let number = self.repeats.entry(names).and_modify(|count| *count += 1).or_insert(1);
            names = names.with(role, Some(self.found.intern(&number.to_string())));
        }
        if names.get(Role::Case).is_none() && !naming.allows_aggregates {
            let error = record.error("", "nothing says which case this record is of".to_owned());
            return Err(error.help(
                "name the field in `scores`, as in `case = \"task\"`; for one result of each model, set `type = \"leaderboard\"`",
            ));
        }
        Ok(names)
    }

    fn check_is_new(&mut self, names: Dimensions, record: &dyn Record) -> Result<(), Diagnostic> {
        if self.seen.insert(names) {
            return Ok(());
        }
        let message = format!("{} is there twice", self.found.words(names));
        let error = record.error(self.mapping.spec.run.as_deref().unwrap_or(""), message);
        let roles = match (self.naming.allows_aggregates, names.get(Role::Run)) {
            (true, _) => "`model`, `variant`, `case`, `group` or `run`",
            (false, Some(_)) => "`arm`, `model` or `skill`",
            (false, None) => "`run` or `arm`",
        };
        Err(error.help(format!(
            "remove one or, if a field tells them apart, name it in `scores` as {roles}"
        )))
    }
}
