//! From a sheet to observations whose figures are the tool's own.
//!
//! They are the runs, if those give every headline figure that the files state. Otherwise they are
//! the stated figures, as aggregates: for a metric that is no mean, or files without their runs.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Log;
use super::sheet::{Measured, Run, Sheet, Stated};
use crate::diagnostic::{Code, Diagnostic};
use crate::number::{average, round, signed};
use crate::project::metric_name_fault;
use crate::project::spec::ErroredRuns;
use crate::reading::{Better, Dimensions, Metric, MetricUnit, Observations, Role, Score, Values};
use crate::text::{counted, distinct, listed, segment};

/// What a reader should know of how a tool counts.
#[derive(Debug, Clone)]
pub struct Remark {
    pub code: Code,
    pub summary: String,
    pub details: Vec<String>,
    /// Whether it moves no figure of the headline, and so is the least of a report's doubts.
    pub is_aside: bool,
}

#[derive(Debug)]
pub struct ToolScores {
    /// Each system has the role of a model.
    pub observations: Observations,
    pub metrics: Vec<Metric>,
    /// What was tested, where the files say.
    pub subject: Option<String>,
    pub remarks: Vec<Remark>,
}

/// A metric's title as its name in keys.
pub fn key_of(title: &str) -> String {
    let title = title.replace('+', " plus ");
    let words = title.split(|c: char| !c.is_alphanumeric() && c != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let name = segment(&name);
    if metric_name_fault(&name).is_some() { format!("{name}-metric") } else { name.into_owned() }
}

impl Sheet<'_> {
    pub fn finish(mut self, logs: &[&Log]) -> Result<ToolScores, Diagnostic> {
        self.all.values.iter_mut().for_each(|values| values.scores.resize(self.runs.len(), None));
        self.choose_headline(logs[0])?;
        let unmatched = self.hold_against_runs()?;
        if self.runs.is_empty() || unmatched.iter().any(|&place| self.stated[place].is_headline) {
            self.take_stated();
        } else {
            unmatched.into_iter().for_each(|place| self.leave_out(place));
        }
        let order = self.order();
        let Some(&first) = order.first().filter(|&&first| self.scores(first).next().is_some())
        else {
            let title = order.first().map_or("score", |&first| &self.metrics[first].title);
            return Err(logs[0].error(format!("nothing in these results has a value of “{title}”")));
        };
        self.count_errors(first);

        let mut metrics: Vec<Metric> = Vec::new();
        for &place in &order {
            let Measured { title, unit, better } = self.metrics[place].clone();
            let by_values =
                if self.is_share(place) { MetricUnit::Score } else { MetricUnit::Number };
            let unit = unit.unwrap_or(by_values);
            let (name, better) = if place == first {
                (Metric::FIRST.to_owned(), self.column.better.or(better).or(unit.better()))
            } else if metrics.iter().any(|own| *own.name == key_of(&title)) {
                (format!("{}-{}", key_of(&title), metrics.len()), better)
            } else {
                (key_of(&title), better)
            };
            metrics.push(Metric { name: name.into(), title, unit, better });
        }
        let values = order.iter().map(|&place| std::mem::take(&mut self.all.values[place]));
        self.all.values = values.collect();
        // A lone group is what was tested, and neither it nor a lone run is a part of that.
        if let [group] = self.all.names(Role::Group)[..] {
            self.subject = Some(group.to_string());
        }
        let lone =
            [Role::Group, Role::Run].into_iter().filter(|&role| self.all.names(role).len() == 1);
        let lone: Vec<Role> = lone.collect();
        self.all.all.iter_mut().for_each(|each| each.names = each.names.without(&lone));
        let mut remarks = self.remarks;
        for remark in &mut remarks {
            remark.details = distinct(remark.details.drain(..));
        }
        Ok(ToolScores { observations: self.all, metrics, subject: self.subject, remarks })
    }

    fn scores(&self, metric: usize) -> impl Iterator<Item = &Score> {
        self.all.values[metric].scores.iter().flatten()
    }

    fn is_share(&self, metric: usize) -> bool {
        self.scores(metric).all(|score| MetricUnit::Score.allows(score.number()))
    }

    /// The column's `metric` takes the place of the tool's first.
    fn choose_headline(&mut self, log: &Log) -> Result<(), Diagnostic> {
        let Some(name) = &self.column.metric else { return Ok(()) };
        let is_named = |own: &Measured| own.title == *name || key_of(&own.title) == *name;
        let Some(chosen) = self.metrics.iter().position(is_named) else {
            let known = self.metrics.iter().map(|own| format!("`{}`", key_of(&own.title)));
            let error = log.error(format!("these results have no metric `{name}`"));
            return Err(error.note(format!("they have {}", listed(&Vec::from_iter(known)))));
        };
        self.chosen = Some(chosen);
        self.runs.iter_mut().for_each(|run| run.headline = chosen);
        self.stated.iter_mut().for_each(|own| own.is_headline = own.metric == chosen);
        Ok(())
    }

    /// "“match” of heron-2 on quiz".
    fn words(&self, stated: &Stated) -> String {
        let name = |role| stated.names.get(role).map(|id| self.all.text(id));
        let whose = name(Role::Model).map(|name| format!(" of {name}")).unwrap_or_default();
        let part = name(Role::Case).or(name(Role::Group)).map(|name| format!(" on {name}"));
        format!("“{}”{whose}{}", self.metrics[stated.metric].title, part.unwrap_or_default())
    }

    /// The mean of the case means of some runs, and the mean of the runs themselves.
    fn means(&self, places: &[usize], score: impl Fn(usize) -> Option<f64>) -> Option<[f64; 2]> {
        let mean =
            |places: &[usize]| average(&Vec::from_iter(places.iter().filter_map(|&at| score(at))));
        let cases =
            self.all.grouped(places.iter().copied(), |each| each.names.without(&[Role::Run]));
        Some([average(&Vec::from_iter(cases.iter().filter_map(|case| mean(case))))?, mean(places)?])
    }

    /// Fails if a stated mean is not that of its runs. Gives the places of the other summaries that
    /// the runs do not give.
    fn hold_against_runs(&mut self) -> Result<Vec<usize>, Diagnostic> {
        let wanted: HashSet<Dimensions> = self.stated.iter().map(|own| own.names).collect();
        let mut parts: HashMap<Dimensions, Vec<usize>> = HashMap::default();
        for (at, each) in self.all.all.iter().enumerate() {
            let roles = [Role::Run, Role::Case, Role::Group];
            let mut wider = [1, 2, 3].map(|count| each.names.without(&roles[..count])).to_vec();
            wider.dedup();
            for names in wider.into_iter().filter(|names| wanted.contains(names)) {
                parts.entry(names).or_default().push(at);
            }
        }
        let mut unmatched = Vec::new();
        for place in 0..self.stated.len() {
            let stated = &self.stated[place];
            let Some(value) = stated.value else { continue };
            let scores = &self.all.values[stated.metric].scores;
            let places = parts.get(&stated.names).map_or(&[][..], Vec::as_slice);
            let is_near = |ours: f64| (ours - value).abs() <= stated.tolerance;
            let (log, what) = (stated.log, self.words(stated));
            match self.means(places, |at| scores[at].map(Score::number)) {
                Some([by_case, _]) if is_near(by_case) => {}
                Some([by_case, pooled]) if is_near(pooled) => {
                    let summary = format!(
                        "Some cases have more runs than others. {} gives each run the same weight, as a pooled figure does here; a mean here gives it to each case.",
                        self.tool.words()
                    );
                    let [value, by_case] = [value, by_case].map(|x| round(x, 4));
                    self.remark(
                        Code::ToolCounting,
                        summary,
                        format!("{what}: {value} by run, and {by_case} by case"),
                    );
                }
                Some([by_case, _]) if stated.is_mean => self.differs(log, &what, value, by_case)?,
                _ => unmatched.push(place),
            }
        }
        Ok(unmatched)
    }

    /// Takes away a further metric whose runs do not give the tool's figure, and says that figure.
    fn leave_out(&mut self, place: usize) {
        let stated = &self.stated[place];
        let detail =
            format!("{}: {}", self.words(stated), round(stated.value.unwrap_or_default(), 4));
        if self.runs.iter().all(|run| run.headline != stated.metric) {
            self.all.values[stated.metric].scores.fill(None);
        }
        let summary = format!(
            "{} states further figures that are no mean of its runs. They are in no table here.",
            self.tool.words()
        );
        self.remark(Code::ToolCounting, summary, detail).is_aside = true;
    }

    /// Puts the stated figures in the place of the runs. A system that has none keeps an empty row.
    fn take_stated(&mut self) {
        let (stated, mut places) = (std::mem::take(&mut self.stated), HashMap::default());
        let (ran, runs) = (std::mem::take(&mut self.all.all), std::mem::take(&mut self.runs));
        self.all.values.fill(Values::default());
        let has_groups = stated.iter().any(|own| own.names.get(Role::Group).is_some());
        for own in stated.iter().filter(|own| own.names.get(Role::Case).is_none()) {
            if let (true, None, Some(system)) =
                (has_groups, own.names.get(Role::Group), own.names.get(Role::Model))
            {
                let system = Arc::clone(self.all.text(system));
                self.all.values[own.metric]
                    .overall
                    .extend(own.value.map(|value| (system, (value, own.stderr))));
                continue;
            }
            let at = *places.entry(own.names).or_insert(self.runs.len());
            if at == self.runs.len() {
                let observation = self.observation(own.log, own.names);
                self.all.all.push(observation);
                self.runs.push(Run { headline: own.metric, is_error: false });
            }
            if own.is_headline {
                self.runs[at].headline = own.metric;
            }
            let values = &mut self.all.values[own.metric];
            values.scores.resize(values.scores.len().max(at + 1), None);
            values.scores[at] = own.value.map(Score::plain);
            values.errors.extend(own.stderr.map(|error| (at, error)));
        }
        for (mut each, run) in ran.into_iter().zip(runs) {
            each.names = each.names.without(&[Role::Case, Role::Run]);
            if *places.entry(each.names).or_insert(self.runs.len()) == self.runs.len() {
                self.all.all.push(each);
                self.runs.push(Run { is_error: false, ..run });
            }
        }
        self.all.values.iter_mut().for_each(|values| values.scores.resize(self.runs.len(), None));
    }

    /// The metrics that have a value, the headline first. Where groups have different headlines,
    /// that is a new metric, which takes each group's own. A share is never averaged with another kind.
    fn order(&mut self) -> Vec<usize> {
        // On one group, all systems are read by one metric.
        let (chosen, mut firsts) = (self.chosen, HashMap::default());
        for (run, each) in self.runs.iter_mut().zip(&self.all.all) {
            run.headline = chosen
                .unwrap_or(*firsts.entry(each.names.get(Role::Group)).or_insert(run.headline));
        }
        let mut heads = distinct(self.runs.iter().map(|run| run.headline));
        let is_gain =
            |&head: &usize| self.is_share(head) && self.metrics[head].better != Some(Better::Lower);
        heads = if heads.iter().any(is_gain) {
            heads.into_iter().filter(is_gain).collect()
        } else {
            heads.into_iter().take(1).collect()
        };
        if heads.len() > 1 {
            let mut mixed = Values::default();
            for (at, run) in self.runs.iter().enumerate() {
                let own = heads.contains(&run.headline).then(|| &self.all.values[run.headline]);
                mixed.scores.push(own.and_then(|own| own.scores[at]));
                mixed.errors.extend(own.and_then(|own| Some((at, *own.errors.get(&at)?))));
            }
            let titles: Vec<&str> = heads.iter().map(|&head| &*self.metrics[head].title).collect();
            let title = titles.join(" or ");
            heads = vec![self.metrics.len()];
            self.metrics.push(Measured { title, unit: None, better: None });
            self.all.values.push(mixed);
        }
        let has_value = |place: &usize| self.scores(*place).next().is_some();
        distinct(heads.into_iter().chain((0..self.metrics.len()).filter(has_value)))
    }

    /// Says how runs that ended in an error are counted, with the figure by the other way.
    fn count_errors(&mut self, first: usize) {
        if self.runs.iter().all(|run| !run.is_error) {
            return;
        }
        let (tool, scores) = (self.tool.words(), &self.all.values[first].scores);
        let errored = || (0..self.runs.len()).filter(|&at| self.runs[at].is_error);
        let is_scored = errored().any(|at| scores[at].is_some());
        let own = |at: usize| scores[at].map(Score::number);
        let other = |at: usize| match self.runs[at].is_error {
            true => (!is_scored).then_some(0.0),
            false => own(at),
        };
        let other_way = if is_scored { "without them" } else { "if they had scored 0" };
        let (mut details, mut sides) = (Vec::new(), Vec::new());
        for places in self.all.grouped(0..self.runs.len(), |each| each.names.get(Role::Model)) {
            let Some(name) = self.all.name(places[0], Role::Model) else { continue };
            let means =
                [self.means(&places, own), self.means(&places, other)].map(|it| Some(it?[0]));
            let [ours, others] =
                means.map(|it| it.map_or("no score".to_owned(), |x| round(x, 3).to_string()));
            let count = places.iter().filter(|&&at| self.runs[at].is_error).count();
            if count > 0 {
                let of = counted(places.len(), "run");
                details.push(format!(
                    "{name}: {count} of {of}; {ours} by {tool}, and {others} {other_way}"
                ));
            }
            sides.push((name, means));
        }
        if let [(from, [Some(a), Some(b)]), (to, [Some(c), Some(d)])] = sides[..] {
            let [ours, others] = [c - a, d - b].map(|gap| signed(gap, 2));
            details.push(format!("{to} minus {from}: {ours} by {tool}, and {others} {other_way}"));
        }
        let is_lost = is_scored && self.column.errors == Some(ErroredRuns::Lost);
        let summary = match (is_scored, is_lost) {
            (false, _) => {
                format!("{tool} leaves out runs that ended in an error, and so does this report.")
            }
            (true, false) => format!(
                "{tool} counts runs that ended in an error or did not finish, and so does this report."
            ),
            (true, true) => format!(
                "{tool} counts runs that ended in an error or did not finish. This report leaves them out."
            ),
        };
        for at in errored().filter(|_| is_lost).collect::<Vec<_>>() {
            self.all.values.iter_mut().for_each(|values| values.scores[at] = None);
        }
        for detail in details {
            self.remark(Code::ToolCounting, &summary, detail);
        }
    }
}
