//! Columns of scores: read by their mapping, and gathered for a comparison with their metrics.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;
use toml::Spanned;

use super::{Column, Plan, Reader, Sources, all, slips};
use crate::evidence::{Fault, Mapping, Naming, ScoreReader, Scores};
use crate::markdown::plain;
use crate::project::spec::{ColumnSpec, MetricFields, ReportSpec, ReportType, ScoresSpec};
use crate::reading::{Metric, MetricUnit, Observations, Role};
use crate::text::{distinct, listed, printable};

/// The observations of a column's files.
pub(super) fn read(
    column: &ColumnSpec,
    spec: &Spanned<ScoresSpec>,
    report: &ReportSpec,
    paths: &[&str],
    reader: &mut Reader,
) -> Option<Scores> {
    let (span, spec) = (spec.span(), spec.get_ref());
    if let Some(fault) = fault(spec, report) {
        return reader.refuse(span, fault);
    }
    let of_path = spec.records.as_ref().map_or(span.clone(), Spanned::span);
    let mapping = match Mapping::new(spec, spec.metrics(&report.metric), &column.csv) {
        Ok(mapping) => mapping,
        Err(message) => return reader.refuse(of_path, message),
    };
    reader.reads_index |= mapping.reads_index();
    let mut scores = ScoreReader::new(&mapping, naming(column.name.get_ref(), spec, report));
    let files = paths.iter().map(|path| reader.evidence(path)).collect::<Option<Vec<_>>>()?;
    files.iter().for_each(|file| scores.survey(file));
    for file in files {
        reader.rests_on(&file);
        match scores.add(&file) {
            Ok(()) => {}
            Err(Fault::Path(message)) => return reader.refuse(of_path, message),
            Err(Fault::File(error)) => {
                return reader.fail(error.note(reader.read_for(column.name.get_ref(), span)));
            }
        }
    }
    match scores.finish() {
        Ok(scores) => Some(scores),
        Err(message) => reader.refuse(span, message),
    }
}

pub(super) fn ranks(report: &ReportSpec) -> bool {
    *report.kind.get_ref() == ReportType::Leaderboard
}

/// What is wrong with a mapping, whatever its files hold.
fn fault(spec: &ScoresSpec, report: &ReportSpec) -> Option<String> {
    let sources = |role: Role| {
        spec.folders.iter().filter(|own| **own == role).count()
            + usize::from(spec.field(role).is_some())
            + usize::from(spec.file == Some(role))
    };
    if let Some(role) = Role::ALL.iter().find(|role| sources(**role) > 1) {
        return Some(format!("`scores` names the {role} twice"));
    }
    if let Some(role) =
        [Role::Arm, Role::Skill].into_iter().find(|role| ranks(report) && spec.names(*role))
    {
        return Some(format!(
            "a leaderboard has no {role}: name what it ranks as `model`, and a category of cases as `group`"
        ));
    }
    if spec.value.starts_with('*') != Role::ALL.iter().any(|&role| spec.field(role) == Some("*")) {
        return Some("`*` stands for each other field, so it goes in `value` and in one name, as `model = \"*\"`".to_owned());
    }
    if spec.variant.is_some() && !spec.names(Role::Model) {
        return Some("a `variant` is of a model, so name the `model` too".to_owned());
    }
    let of_metric = |metric: MetricFields| match metric {
        _ if metric.of.is_some() && metric.value.contains("[].") => {
            Some("a `value` that is over a list has its own total, and takes no `of`")
        }
        _ if metric.unit == Some(MetricUnit::Percent)
            && (metric.of.is_some() || metric.value.contains("[].")) =>
        {
            Some("a count out of a total is a score from 0 to 1, so its `unit` cannot be `percent`")
        }
        _ if metric.stderr.is_some() && (spec.names(Role::Case) || !ranks(report)) => Some(
            "`stderr` is for a leaderboard's aggregates; with cases, the interval comes from them",
        ),
        _ => None,
    };
    spec.metrics(&report.metric).into_iter().find_map(of_metric).map(str::to_owned)
}

fn naming<'a>(column: &'a str, spec: &ScoresSpec, report: &'a ReportSpec) -> Naming<'a> {
    if ranks(report) {
        let has_model = spec.names(Role::Model) || report.column.len() > 1;
        // Only an aggregate has a standard error, so its key names a benchmark and not a case.
        let is_stated = spec.metrics(&report.metric).iter().any(|metric| metric.stderr.is_some());
        let key = match (has_model, is_stated) {
            (false, _) => Role::Model,
            (true, true) => Role::Group,
            (true, false) => Role::Case,
        };
        return Naming {
            column,
            defaults: vec![(Role::Model, column)],
            key,
            allows_aggregates: true,
        };
    }
    let skill =
        report.skill.as_ref().map(|name| name.get_ref().trim()).filter(|name| !name.is_empty());
    let defaults = [(Role::Arm, column)].into_iter().chain(skill.map(|name| (Role::Skill, name)));
    Naming { column, defaults: defaults.collect(), key: Role::Case, allows_aggregates: false }
}

/// The observations of all the columns of a comparison.
pub(super) struct Gathered<'a> {
    pub all: Cow<'a, Observations>,
    columns: Vec<(&'a Column, &'a Scores)>,
    mappings: Vec<&'a ScoresSpec>,
}

impl<'a> Gathered<'a> {
    /// Fails if two columns have the same run.
    pub fn of(
        plan: &Plan,
        spec: &'a ReportSpec,
        columns: &'a [Column],
        reader: &mut Reader,
    ) -> Option<Self> {
        let mappings = plan
            .columns
            .iter()
            .filter_map(|&place| Some(spec.column[place].scores.as_ref()?.get_ref()));
        let columns: Vec<_> = plan
            .columns
            .iter()
            .filter_map(|&place| Some((&columns[place], columns[place].scores()?)))
            .collect();
        if let Some((column, _)) =
            columns.iter().find(|(_, scores)| scores.of_tool.is_some() && columns.len() > 1)
        {
            let error = reader.invalid(
                column.span.clone(),
                "a column with a `tool` shares a comparison with no other",
            );
            return reader.fail(error.help("list all of the tool's files in one column, or give each column its own [[comparison]]"));
        }
        let mut all = Cow::Borrowed(&columns.first()?.1.observations);
        let mut seen = HashSet::default();
        for (column, scores) in &columns[1..] {
            all.to_mut().append(&scores.observations);
            if let Some(twice) = all.all[seen.len()..].iter().find(|each| !seen.insert(each.names))
            {
                let message =
                    format!("{} is in this column and in an earlier one", all.words(twice.names));
                return reader.fail(reader.invalid(column.span.clone(), message).help(
                    "to read the columns apart, give each its own [[comparison]]; to pool them, name a field that tells their records apart as `run`",
                ));
            }
        }
        Some(Self { all, columns, mappings: mappings.collect() })
    }

    /// Whether a field or a folder gives some column's records a name in this role.
    pub fn names(&self, role: Role) -> bool {
        self.mappings.iter().any(|mapping| mapping.names(role))
            || (role == Role::Arm && self.columns[0].1.of_tool.is_some())
    }

    /// The column of the first observation that has no name in a role.
    pub fn column_without(&self, role: Role) -> Option<&'a Column> {
        let lacks = |scores: &Scores| {
            scores.observations.all.iter().any(|each| each.names.get(role).is_none())
        };
        Some(self.columns.iter().find(|(_, scores)| lacks(scores))?.0)
    }

    /// Refuses a probable slip, and gives each metric. `arms` are the two that are compared, if any.
    pub fn checked(
        &mut self,
        arms: Option<[&str; 2]>,
        plan: &Plan,
        spec: &ReportSpec,
        reader: &mut Reader,
    ) -> Option<Vec<Metric>> {
        let metrics = if let Some((metrics, _)) = &self.columns[0].1.of_tool {
            // Nobody typed a tool's files, so nothing in them is taken for a slip.
            metrics.clone()
        } else {
            slips::check_names(&self.all, arms, spec, reader)?;
            all((0..self.all.values.len()).map(|place| self.metric(place, plan, spec, reader)))?
        };
        if self.all.groups_share_a_case() {
            self.all.to_mut().name_cases_by_group();
        }
        Some(metrics)
    }

    fn metric(
        &self,
        place: usize,
        plan: &Plan,
        spec: &ReportSpec,
        reader: &mut Reader,
    ) -> Option<Metric> {
        let fields: Vec<MetricFields> =
            self.mappings.iter().map(|mapping| mapping.metrics(&spec.metric)[place]).collect();
        let units =
            distinct(self.columns.iter().filter_map(|(_, scores)| scores.written[place].unit));
        let ways = distinct(fields.iter().filter_map(|fields| fields.better));
        if units.len() > 1 || ways.len() > 1 {
            let what = if units.len() > 1 { "units" } else { "settings of `better`" };
            let message = format!("the columns of this comparison have different {what}");
            let help = "make them alike, or give each column its own [[comparison]]";
            return reader.fail(reader.invalid(plan.span.clone(), message).help(help));
        }
        let stated = units.first().copied();
        slips::check_scales(&self.columns, place, stated, spec, reader)?;
        slips::check_values(&self.all, place, stated, spec, reader)?;

        // A further metric may be a cost or an error rate, so nothing is assumed of a fraction.
        let further = place.checked_sub(1).map(|place| &spec.metric[place]);
        let mut scores = self.all.values[place].scores.iter().flatten();
        let is_score = scores.all(|score| match further {
            Some(_) => score.things(MetricUnit::Score).is_some(),
            None => MetricUnit::Score.allows(score.number()),
        });
        let unit = stated.unwrap_or(if is_score { MetricUnit::Score } else { MetricUnit::Number });
        slips::check_errors(&self.all, place, unit, spec, reader)?;
        let by_default = if further.is_some() { stated } else { Some(unit) };
        let name: Arc<str> = further.map_or(Metric::FIRST, |metric| metric.name.get_ref()).into();
        let title = match fields.iter().find_map(|fields| fields.title.as_ref()) {
            Some(title) => plain(title),
            None if further.is_some() => name.to_string(),
            None => listed(&distinct(fields.iter().map(field_words))),
        };
        Some(Metric {
            name,
            title,
            unit,
            better: ways.first().copied().or(by_default.and_then(MetricUnit::better)),
        })
    }

    /// What the observations at some places were read from.
    pub fn sources(&self, places: &[usize]) -> Sources {
        let each = || places.iter().map(|&at| self.all.all[at]);
        let texts = |ids: Vec<_>| ids.into_iter().map(|id| Arc::clone(self.all.text(id))).collect();
        Sources {
            columns: texts(distinct(each().map(|each| each.column))),
            files: texts(distinct(each().map(|each| each.file))),
            entries: Vec::new(),
        }
    }
}

/// "passed", or "passed of total": the fields without the way to them.
fn field_words(fields: &MetricFields) -> String {
    let last = |field: &str| printable(field.rsplit('.').next().unwrap_or(field)).into_owned();
    match fields.of {
        Some(of) => format!("{} of {}", last(fields.value), last(of)),
        None if fields.value == "*" => Metric::FIRST.to_owned(),
        None => last(fields.value),
    }
}
