//! What a tool's module writes down: runs, their values, and the summaries that its files state.

use foldhash::HashSet;

use super::Log;
use super::Remark;
use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::scores::LARGEST;
use crate::number::round;
use crate::project::spec::{ColumnSpec, Tool};
use crate::reading::{
    Better, Dimensions, MetricUnit, Observation, Observations, Role, Score, Values,
};
use crate::text::printable;

const METRIC_LIMIT: usize = 100;

/// Whose a run is. A system is what is ranked or paired: a model, a prompt or an arm.
#[derive(Clone, Copy, Default)]
pub struct Names<'n> {
    pub system: &'n str,
    pub group: Option<&'n str>,
    pub case: Option<&'n str>,
    pub run: Option<&'n str>,
}

#[derive(Clone)]
pub struct Measured {
    pub title: String,
    /// Where the tool says.
    pub unit: Option<MetricUnit>,
    pub better: Option<Better>,
}

/// A summary in a file: of one system, on one group or on all.
pub struct Stated<'a> {
    pub log: &'a Log,
    pub names: Dimensions,
    pub metric: usize,
    /// Absent where the tool could work none out.
    pub value: Option<f64>,
    pub stderr: Option<f64>,
    /// Whether the tool means it as the mean of the runs.
    pub is_mean: bool,
    /// Whether it is the one that the tool puts first.
    pub is_headline: bool,
    /// How far rounding may have moved it.
    pub tolerance: f64,
}

/// What is known of a run besides its names and values.
#[derive(Clone, Copy)]
pub struct Run {
    /// The metric that the tool puts first for it.
    pub headline: usize,
    pub is_error: bool,
}

pub struct Sheet<'a> {
    pub tool: Tool,
    pub column: &'a ColumnSpec,
    /// What was tested, such as a skill or a suite.
    pub subject: Option<String>,
    pub metrics: Vec<Measured>,
    /// The one that the column puts first.
    pub chosen: Option<usize>,
    /// A system has the role of a model.
    pub all: Observations,
    pub runs: Vec<Run>,
    pub stated: Vec<Stated<'a>>,
    pub remarks: Vec<Remark>,
    seen: HashSet<Dimensions>,
}

impl<'a> Sheet<'a> {
    pub fn new(tool: Tool, column: &'a ColumnSpec) -> Self {
        Self {
            tool,
            column,
            subject: None,
            metrics: Vec::new(),
            chosen: None,
            all: Observations::default(),
            runs: Vec::new(),
            stated: Vec::new(),
            remarks: Vec::new(),
            seen: HashSet::default(),
        }
    }

    /// The place of the metric with this title, which is added if it is new.
    pub fn metric(
        &mut self,
        log: &Log,
        title: &str,
        unit: Option<MetricUnit>,
    ) -> Result<usize, Diagnostic> {
        let title = printable(title);
        if let Some(place) = self.metrics.iter().position(|own| own.title == title) {
            return Ok(place);
        }
        if self.metrics.len() == METRIC_LIMIT {
            let message =
                format!("these results have more than the limit of {METRIC_LIMIT} metrics");
            return Err(log.error(message));
        }
        let better = unit.and_then(MetricUnit::better);
        self.metrics.push(Measured { title: title.into_owned(), unit, better });
        self.all.values.push(Values::default());
        Ok(self.metrics.len() - 1)
    }

    pub fn dimensions(&mut self, Names { system, group, case, run }: Names) -> Dimensions {
        [(Role::Model, Some(system)), (Role::Group, group), (Role::Case, case), (Role::Run, run)]
            .into_iter()
            .fold(Dimensions::default(), |names, (role, name)| {
                names.with(role, name.map(|name| self.all.intern(&printable(name))))
            })
    }

    /// Adds a run, with the metrics that it has a value of.
    pub fn add(
        &mut self,
        log: &Log,
        names: Names,
        run: Run,
        values: impl IntoIterator<Item = (usize, Option<Score>)>,
    ) -> Result<(), Diagnostic> {
        let (names, at) = (self.dimensions(names), self.runs.len());
        if !self.seen.insert(names) {
            return Err(log.error(format!("{} is there twice", self.all.words(names))));
        }
        for (metric, score) in values {
            let Some(score) = score else { continue };
            let Measured { title, unit, .. } = &self.metrics[metric];
            let number = score.number();
            if number.abs() > LARGEST || unit.is_some_and(|unit| !unit.allows(number)) {
                let whose = self.all.words(names);
                return Err(log.error(format!("“{title}” cannot be {number}, as it is in {whose}")));
            }
            let scores = &mut self.all.values[metric].scores;
            scores.resize(at, None);
            scores.push(Some(score));
        }
        let observation = self.observation(log, names);
        self.all.all.push(observation);
        self.runs.push(run);
        Ok(())
    }

    pub fn observation(&mut self, log: &Log, names: Dimensions) -> Observation {
        let column = self.all.intern(self.column.name.get_ref());
        Observation { names, column, file: self.all.intern(&log.path), place: 0 }
    }

    /// Adds a stated mean, and gives it back so that more can be said of it.
    pub fn state(
        &mut self,
        log: &'a Log,
        names: Names,
        metric: usize,
        value: Option<f64>,
    ) -> &mut Stated<'a> {
        let (value, names) = (value.filter(|value| value.abs() <= LARGEST), self.dimensions(names));
        // Some tools work in single precision.
        let tolerance = 1e-6 * value.map_or(1.0, |value| value.abs().max(1.0));
        let (stderr, is_mean, is_headline) = (None, true, false);
        self.stated.push_mut(Stated {
            log,
            names,
            metric,
            value,
            stderr,
            is_mean,
            is_headline,
            tolerance,
        })
    }

    /// Adds a detail to the remark with this summary, which is made if it is new.
    pub fn remark(
        &mut self,
        code: Code,
        summary: impl Into<String>,
        detail: String,
    ) -> &mut Remark {
        let summary = summary.into();
        let place =
            self.remarks.iter().position(|own| own.summary == summary).unwrap_or_else(|| {
                self.remarks.push(Remark { code, summary, details: Vec::new(), is_aside: false });
                self.remarks.len() - 1
            });
        let remark = &mut self.remarks[place];
        remark.details.push(printable(&detail).into_owned());
        remark
    }

    pub fn stopped_early(&mut self, log: &Log, why: &str) {
        let summary = crate::evidence::STOPPED_EARLY;
        self.remark(Code::PartialEvidence, summary, format!("{}: {why}", log.path));
    }

    /// Fails if a file states a count or a mean that its own runs do not give.
    pub fn check(
        &mut self,
        log: &Log,
        what: &str,
        stated: Option<f64>,
        ours: f64,
    ) -> Result<(), Diagnostic> {
        match stated {
            Some(stated) if (stated - ours).abs() > 1e-6 => self.differs(log, what, stated, ours),
            _ => Ok(()),
        }
    }

    /// An error, unless the column says why a file's summary is not that of its runs.
    pub fn differs(
        &mut self,
        log: &Log,
        what: &str,
        stated: f64,
        ours: f64,
    ) -> Result<(), Diagnostic> {
        let (tool, [stated, ours]) = (self.tool.words(), [stated, ours].map(|x| round(x, 6)));
        let finding =
            printable(&format!("{tool} states {stated} for {what}, but the results give {ours}"))
                .into_owned();
        let Some(why) = &self.column.mismatch else {
            return Err(Diagnostic::error(Code::RecomputeMismatch, finding).at(&log.name).help(
                "restore the file or, to go by its results and show both figures, give the reason in the column: `mismatch = \"…\"`",
            ));
        };
        let why = crate::markdown::clause(why);
        let summary = format!("Some figures are not those that {tool} states: {why}.");
        self.remark(Code::ToolCounting, summary, format!("{}: {finding}", log.path));
        Ok(())
    }
}
