//! A leaderboard: a row for each model, ranked by the first metric and read against the leader.

mod caution;
mod words;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;

pub(super) use self::caution::cautions;
use super::scores::Gathered;
use super::{Basis, Column, Method, Plan, Reader, Row, RowId, RowKind};
use crate::project::spec::ReportSpec;
use crate::reading::ranking::{Estimate, Ranks, Sample, Versus};
use crate::reading::{Label, Metric, Observations, Role, ScoredArm};
use crate::text::distinct;

/// What all the models of a leaderboard have in common.
#[derive(Debug)]
pub struct Board {
    /// The first is the one that it is ranked by.
    pub metrics: Vec<Metric>,
    /// Whether its records are aggregates, and not the results of cases.
    pub is_stated: bool,
    /// Each case that any model has, with its group. For aggregates, each group is its own case.
    pub cases: BTreeMap<Arc<str>, Option<Arc<str>>>,
    /// In the order of the files.
    pub groups: Vec<Arc<str>>,
    /// How many names of runs there are.
    pub runs: usize,
    /// Of the counted models, once they are asked for.
    ranks: Mutex<HashMap<Ranked, Ranks>>,
}

/// What models are ranked on: a metric, by its place, and a case, group or run, or else the whole.
pub type Ranked = (usize, Option<(Role, Arc<str>)>);

/// One model on a leaderboard.
#[derive(Debug)]
pub struct Standing {
    pub title: String,
    /// One for each metric.
    pub samples: Vec<Sample>,
    pub estimates: Vec<Option<Estimate>>,
    /// How many of the board's cases, or groups of aggregates, it has no score for.
    pub lacking: usize,
    /// Absent for a leader, and where the two have no case in common.
    pub gap: Option<Gap>,
    /// For its groups and then its runs, their means on each metric, once they are asked for.
    parts: [OnceLock<Vec<Means>>; 2],
}

/// By the name of a group or a run.
type Means = HashMap<Arc<str>, f64>;

/// A model against the leader, on the first metric.
#[derive(Debug)]
pub struct Gap {
    pub leader: Arc<str>,
    pub verdict: Label,
    pub interval: Option<[f64; 2]>,
}

impl Standing {
    fn of(all: &Observations, places: &[usize], board: &Board, title: String) -> Option<Self> {
        let name = all.name(places[0], Role::Model)?;
        let by = if board.is_stated { Role::Group } else { Role::Case };
        // Two models' only aggregates are of the same thing, whatever the models are called.
        let whole: Arc<str> = WHOLE.into();
        let sample = |metric: usize| {
            let error = |&at: &usize| {
                Some((
                    all.name(at, by).unwrap_or(&whole).clone(),
                    *all.values[metric].errors.get(&at)?,
                ))
            };
            let mut arm = ScoredArm::of(&whole, all, places, metric, by);
            arm.name = Arc::clone(name);
            Sample {
                arm,
                stated: board.is_stated.then(|| places.iter().filter_map(error).collect()),
                overall: all.values[metric].overall.get(name).copied(),
            }
        };
        let samples: Vec<Sample> = (0..board.metrics.len()).map(sample).collect();
        let estimates = samples
            .iter()
            .zip(&board.metrics)
            .map(|(sample, metric)| sample.estimate(metric.unit))
            .collect();
        let lacking = board.cases.len().saturating_sub(samples[0].arm.means().len());
        Some(Self { title, samples, estimates, lacking, gap: None, parts: Default::default() })
    }

    pub fn name(&self) -> &Arc<str> {
        &self.samples[0].arm.name
    }

    pub fn mean(&self, metric: usize) -> Option<f64> {
        Some(self.estimates[metric].as_ref()?.mean)
    }

    /// Its mean over one case, group or run.
    pub fn part_mean(&self, board: &Board, metric: usize, role: Role, name: &str) -> Option<f64> {
        if role == Role::Case {
            return self.samples[metric].arm.case(name)?.mean();
        }
        let means = |sample| {
            board
                .split(sample, role)
                .into_iter()
                .filter_map(|(name, part)| Some((name.clone(), part.arm.mean()?)))
                .collect()
        };
        let all = self.parts[usize::from(role == Role::Run)]
            .get_or_init(|| self.samples.iter().map(means).collect());
        all[metric].get(name).copied()
    }
}

/// What stands in the place of a case, for an aggregate that is in no group.
const WHOLE: &str = "as stated";

pub(super) fn read(
    plan: &Plan,
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<(Method, Vec<Row>)> {
    let mut scores = Gathered::of(plan, spec, columns, reader)?;
    for role in [Role::Case, Role::Group] {
        if let Some(column) =
            scores.column_without(role).filter(|_| !scores.all.names(role).is_empty())
        {
            let error = reader.invalid(
                column.span.clone(),
                format!("these scores have no {role}, and others of this leaderboard do"),
            );
            return reader.fail(error.help("models are ranked together only on the same footing: give each kind its own [[comparison]]"));
        }
    }
    let metrics = scores.checked(None, plan, spec, reader)?;
    let all = &*scores.all;
    let board = Board::of(all, metrics);
    let title = |name: &str| {
        let column = columns
            .iter()
            .find(|column| *column.name == *name)
            .and_then(|column| column.title.as_deref());
        reader.titles.get(name).map_or(column.unwrap_or(name), |title| title.get_ref()).to_owned()
    };
    let by_model = all.grouped(0..all.all.len(), |each| each.names.get(Role::Model));
    let titled: Vec<_> = by_model
        .iter()
        .filter_map(|places| Some((places, title(all.name(places[0], Role::Model)?))))
        .collect();
    let names = titled
        .iter()
        .filter_map(|(places, title)| Some((&**all.name(places[0], Role::Model)?, title.as_str())));
    if let Some(message) = title_clash(names) {
        let error = reader.invalid(plan.span.clone(), message);
        return reader.fail(error.help(
            "give it a title of its own, in `[titles]` of driftpress.toml or in its column",
        ));
    }
    let read = |(places, title): (&Vec<usize>, _)| {
        Some((Standing::of(all, places, &board, title)?, scores.sources(places)))
    };
    let mut models: Vec<_> = titled.into_par_iter().filter_map(read).collect();

    let is_counted =
        |model: &Standing| !spec.uncounted.keys().any(|name| **name.get_ref() == **model.name());
    let counted = models.iter().filter(|(model, _)| is_counted(model));
    let ranks = Ranks::new(counted.filter_map(|(model, _)| model.mean(0)), board.metrics[0].better);
    let rank = |model: &Standing| model.mean(0).map_or(usize::MAX, |mean| ranks.of(mean));
    models.sort_by_cached_key(|(model, _)| (!is_counted(model), rank(model), model.name().clone()));

    let is_leader = |model: &Standing| is_counted(model) && rank(model) == 1;
    let leaders: Vec<&Standing> =
        models.iter().map(|(model, _)| model).take_while(|model| is_leader(model)).collect();
    // Of several leaders, the one that says most decides, so that their names do not.
    let weight = |verdict: Label| match verdict {
        _ if verdict == board.labels()[2] => 0,
        Label::NoSeparation => 2,
        Label::NotMeasured => 3,
        _ => 1,
    };
    let read = |model: &Standing| match model.mean(0) {
        None => (Label::NotMeasured, Some("none of its runs has a value"), None),
        Some(_) if is_leader(model) => (board.labels()[0], None, None),
        Some(_) => {
            let each = leaders.iter().map(|leader| board.against(model, leader));
            let clearest = each.min_by_key(|(verdict, ..)| weight(*verdict));
            clearest.unwrap_or((Label::NotMeasured, Some("no model leads"), None))
        }
    };
    let readings: Vec<_> = models.par_iter().map(|(model, _)| read(model)).collect();
    let rows =
        models.into_iter().zip(readings).map(|((model, sources), (verdict, withheld, gap))| {
            let id = RowId::new(RowKind::Model, model.name());
            Row {
                withheld: withheld.map(str::to_owned),
                ..Row::new(id, verdict, sources, Basis::Ranked(Standing { gap, ..model }))
            }
        });
    let rows = rows.collect();
    Some((Method::Ranking(board), rows))
}

/// What is wrong, if readers would take one model for another. Each is a name and a title.
fn title_clash<'a>(models: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Option<String> {
    let mut owners: HashMap<String, &str> =
        models.clone().map(|(name, _)| (name.to_lowercase(), name)).collect();
    models.filter(|(name, title)| name != title).find_map(|(name, title)| {
        let owner = *owners.entry(title.trim().to_lowercase()).or_insert(name);
        (owner != name).then(|| {
            format!(
                "the model `{name}` has the title “{title}”, which is also what `{owner}` is called"
            )
        })
    })
}

impl Board {
    /// The place of a mean among `all`, which are the counted models' on the same thing.
    pub fn rank(&self, mean: f64, on: Ranked, all: impl Iterator<Item = f64>) -> usize {
        let better = self.metrics[on.0].better;
        let mut ranks = self.ranks.lock().unwrap_or_else(PoisonError::into_inner);
        ranks.entry(on).or_insert_with(|| Ranks::new(all, better)).of(mean)
    }

    fn of(all: &Observations, metrics: Vec<Metric>) -> Self {
        let is_stated = all.name(0, Role::Case).is_none();
        let by = if is_stated { Role::Group } else { Role::Case };
        let pairs = distinct(
            all.all
                .iter()
                .filter_map(|each| Some((each.names.get(by)?, each.names.get(Role::Group)))),
        );
        let text = |id| Arc::clone(all.text(id));
        let cases = pairs.into_iter().map(|(case, group)| (text(case), group.map(text))).collect();
        let groups = all.names(Role::Group).into_iter().cloned().collect();
        Self {
            metrics,
            is_stated,
            cases,
            groups,
            runs: all.names(Role::Run).len(),
            ranks: Mutex::default(),
        }
    }

    /// The leader's verdict, that of the models near it, that of those clearly not, and the rest.
    pub fn labels(&self) -> Vec<Label> {
        use Label::*;
        match self.metrics[0].better {
            Some(_) => vec![Leads, NoSeparation, Behind, NotMeasured],
            None => vec![Highest, NoSeparation, Less, NotMeasured],
        }
    }

    /// A model's verdict, why it has none, and what it rests on.
    fn against(
        &self,
        model: &Standing,
        leader: &Standing,
    ) -> (Label, Option<&'static str>, Option<Gap>) {
        let Metric { unit, better, .. } = self.metrics[0];
        let Some(versus) = Versus::of(&model.samples[0], &leader.samples[0], unit) else {
            return (
                Label::NotMeasured,
                Some("it has nothing in common with the leader to be compared on"),
                None,
            );
        };
        let gap = Gap {
            leader: Arc::clone(leader.name()),
            verdict: versus.verdict(),
            interval: versus.interval(),
        };
        let withheld = match &versus {
            Versus::Paired(pairing) => pairing.why_unread(),
            Versus::Stated(_) => {
                gap.interval.is_none().then_some("its aggregate or the leader's has no interval")
            }
        };
        let is_loss = better.and_then(|better| better.is_gain(gap.verdict)) == Some(false);
        (if is_loss { Label::Behind } else { gap.verdict }, withheld, Some(gap))
    }

    /// A model's runs by their group, their case or their own name.
    pub fn split<'a>(&'a self, sample: &'a Sample, by: Role) -> BTreeMap<&'a Arc<str>, Sample> {
        sample.split(|case, run| match by {
            Role::Group => self.cases.get(case)?.as_ref(),
            Role::Case => (!self.is_stated).then_some(case),
            _ => run,
        })
    }

    /// Whether a model's figure may be the mean of several aggregates, which no file states.
    pub fn averages_aggregates(&self) -> bool {
        self.is_stated && (self.groups.len() > 1 || self.runs > 1)
    }

    /// What one of [`Self::cases`] is.
    pub fn noun(&self) -> &'static str {
        if self.is_stated { "group" } else { "case" }
    }
}
