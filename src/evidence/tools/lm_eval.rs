//! lm-evaluation-harness: `results_<time>.json`, and any `samples_<task>_<time>.jsonl` beside it.
//!
//! Each metric under each filter is a metric here. The tasks that were asked for are the groups
//! or, where that was one group of tasks, its subtasks are.

use std::collections::BTreeMap;

use super::naming::{Entrant, remark_on_settings, settings, tell_apart};
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number, name_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::file_name;
use crate::json::Json;
use crate::number::{average, round};
use crate::reading::{Better, MetricUnit, Score};
use crate::text::{counted, distinct};

pub const FORMAT: Format = Format {
    signs: "n-shot.*= versions.*= config.model doc_id doc_hash#",
    parts: "results group_subtasks n-samples.*.effective higher_is_better model_name \
        config.model_args config.num_fewshot configs.*.metric_list.higher_is_better \
        configs.*.metric_list.metric configs.*.metric_list.aggregation \
        configs.*.filter_list.name configs.*.metadata.revision configs.*.metadata.peft \
        filter metrics *=",
    owns: |Log { json, .. }| match json.items().first() {
        Some(line) => !line.get("doc_id").is_null() && !line.get("doc_hash").is_null(),
        None => {
            let has = |key| matches!(json.get(key), Json::Object(_));
            has("n-shot") || (has("versions") && json.get("config").member("model").is_some())
        }
    },
    read,
};

/// The metrics that are means where a task does not say.
const MEANS: [&str; 4] = ["acc", "acc_norm", "acc_mutual_info", "exact_match"];

/// The metrics of which less is better, where a file does not say.
const LOSSES: [&str; 6] =
    ["ppl", "perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte", "ter"];

/// A metric and a filter.
type Key<'a> = (&'a str, &'a str);

/// One run of the harness.
struct Job<'a> {
    /// Its results or, if there are only samples, the first of those.
    log: &'a Log,
    /// By task.
    samples: BTreeMap<&'a str, &'a Log>,
}

/// A file's run, as its folder and the time in its name; and its task, which stands before that time.
fn run_and_task(log: &Log) -> ((&str, &str), &str) {
    let (folder, stem) = log.folder_and_stem();
    let is_time = |(_, time): &(&str, &str)| {
        time.len() > 10 && time.starts_with(|c: char| c.is_ascii_digit())
    };
    let (start, time) = stem.rsplit_once('_').filter(is_time).unwrap_or((stem, ""));
    ((folder, time), start.strip_prefix("samples_").unwrap_or(start))
}

impl<'a> Job<'a> {
    fn of(&self, block: &str, task: &str) -> &'a Json<'a> {
        self.log.json.get(block).get(task)
    }

    /// The tasks below a group, at any depth, or the task itself.
    fn leaves(&self, task: &'a str) -> Vec<&'a str> {
        let (mut pending, mut seen, mut leaves) =
            (vec![task], foldhash::HashSet::default(), Vec::new());
        while let Some(task) = pending.pop() {
            match self.of("group_subtasks", task).items() {
                _ if !seen.insert(task) => {}
                [] => leaves.push(task),
                below => pending.extend(below.iter().rev().filter_map(Json::as_str)),
            }
        }
        leaves
    }

    /// The tasks and groups that have a figure, and are in no group that has one.
    fn tops(&self) -> Vec<&'a str> {
        let named = self.log.json.get("results").members().map(|(task, _)| task);
        let all = distinct(named.chain(self.samples.keys().copied()));
        let all: Vec<_> = all
            .into_iter()
            .filter(|task| !self.keys(task).is_empty())
            .map(|task| (task, self.leaves(task)))
            .collect();
        let groups: Vec<_> = all.iter().filter(|(task, leaves)| leaves[..] != [*task]).collect();
        let is_inside = |task: &str, own: &[&str]| {
            groups.iter().any(|(group, leaves)| {
                // Of two groups of the same tasks, one stands for both.
                let is_wider = leaves.len() > own.len() || own == [task] || *group < task;
                is_wider && own.iter().all(|leaf| leaves.contains(leaf))
            })
        };
        all.iter().filter(|(task, own)| !is_inside(task, own)).map(|(task, _)| *task).collect()
    }

    /// A task's metrics and filters, in the order of its configuration.
    fn keys(&self, task: &'a str) -> Vec<Key<'a>> {
        // Before version 0.4 there were no filters.
        let is_old = self.log.json.get("n-shot").is_null();
        let stated = self.of("results", task).members();
        let stated =
            stated.filter_map(|(key, _)| key.split_once(',').or(is_old.then_some((key, "none"))));
        let mut keys: Vec<Key> =
            stated.filter(|(metric, _)| !metric.ends_with("_stderr")).collect();
        if let (true, Some(samples)) =
            (self.log.json.get("results").is_null(), self.samples.get(task))
        {
            // Nothing says how these are summed up, so only those that are surely means are read.
            let each = samples.json.items().iter().flat_map(|line| {
                let filter = line.get("filter").as_str().unwrap_or("none");
                MEANS
                    .into_iter()
                    .filter(|metric| line.member(metric).is_some())
                    .map(move |metric| (metric, filter))
            });
            keys = distinct(each);
        }
        let config = self.of("configs", self.leaves(task).first().unwrap_or(&task));
        let place = |list: &str, field: &str, name: &str| {
            config
                .get(list)
                .items()
                .iter()
                .position(|own| own.get(field).as_str() == Some(name))
                .unwrap_or(usize::MAX)
        };
        keys.sort_by_key(|(metric, filter)| {
            (place("metric_list", "metric", metric), place("filter_list", "name", filter))
        });
        keys
    }

    fn figure(&self, task: &str, (metric, filter): Key, ending: &str) -> Option<f64> {
        let (results, name) = (self.of("results", task), format!("{metric}{ending}"));
        results.member(&format!("{name},{filter}")).or(results.member(&name))?.1.number()
    }

    fn size(&self, task: &str) -> Option<f64> {
        self.of("n-samples", task).get("effective").number()
    }

    /// One setting of a task's metric.
    fn setting(&self, task: &str, metric: &str, name: &str) -> &'a Json<'a> {
        let list = self.of("configs", task).get("metric_list").items();
        let own = list.iter().find(|own| own.get("metric").as_str() == Some(metric));
        own.map_or(&Json::Null, |own| own.get(name))
    }

    fn is_mean(&self, task: &str, metric: &str) -> bool {
        let way = self.setting(task, metric, "aggregation").as_str();
        way.map_or(MEANS.contains(&metric), |way| way == "mean")
    }

    /// A task's lines of samples, by document and filter.
    fn documents(
        &self,
        task: &'a str,
    ) -> Result<BTreeMap<String, BTreeMap<&'a str, &'a Json<'a>>>, Diagnostic> {
        let mut documents: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        let Some(log) = self.samples.get(task) else { return Ok(documents) };
        let filters = distinct(self.keys(task).into_iter().map(|(_, filter)| filter));
        for line in log.json.items() {
            // Earlier versions do not name a line's filter.
            let only = filters.first().copied().filter(|_| filters.len() == 1);
            let Some(filter) = line.get("filter").as_str().or(only) else { continue };
            let id =
                name_of(line.get("doc_id")).ok_or_else(|| log.error("a line has no `doc_id`"))?;
            if documents.entry(id.clone()).or_default().insert(filter, line).is_some() {
                return Err(
                    log.error(format!("document {id} is there twice, under the filter `{filter}`"))
                );
            }
        }
        Ok(documents)
    }

    fn entrant(&self, task: &'a str) -> Entrant<'a> {
        let (json, leaf) = (&self.log.json, self.leaves(task).first().copied().unwrap_or(task));
        let folder = Some(file_name(self.log.folder_and_stem().0)).filter(|name| !name.is_empty());
        // Earlier versions name the model only among its arguments, where a key may stand too.
        let arguments = json.get("config").get("model_args").as_str().unwrap_or_default();
        let argument = |name| arguments.split(',').find(|own| own.split('=').next() == Some(name));
        let given =
            argument("pretrained").or(argument("model")).and_then(|own| own.split_once('='));
        let name = name_of(json.get("model_name"))
            .or(given.map(|(_, name)| name.to_owned()))
            .or(name_of(json.get("config").get("model")))
            .unwrap_or_else(|| folder.unwrap_or("model").replace("__", "/"));
        let shots = self.of("n-shot", leaf).number().or(self.of("config", "num_fewshot").number());
        let weights = ["revision", "peft"].into_iter().filter_map(argument).map(str::to_owned);
        let metadata = settings(self.of("configs", leaf).get("metadata"));
        Entrant {
            name,
            task,
            settings: metadata
                .chain(weights)
                .chain(shots.map(|shots| format!("shots={shots}")))
                .collect(),
        }
    }
}

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    let (samples, results): (Vec<&Log>, Vec<&Log>) =
        logs.iter().partition(|log| matches!(log.json, Json::Array(_)));
    let mut jobs: Vec<Job> =
        results.iter().map(|log| Job { log, samples: BTreeMap::new() }).collect();
    for log in samples {
        let ((folder, time), task) = run_and_task(log);
        let beside = |time| jobs.iter().position(|job| run_and_task(job.log).0 == (folder, time));
        let place = beside(time).or(beside("")).unwrap_or(jobs.len());
        if place == jobs.len() {
            jobs.push(Job { log, samples: BTreeMap::new() });
        }
        if jobs[place].samples.insert(task, log).is_some() {
            return Err(
                log.error(format!("another file has samples of `{task}` for the same results"))
            );
        }
    }
    let tops: Vec<(&Job, &str)> =
        jobs.iter().flat_map(|job| job.tops().into_iter().map(move |task| (job, task))).collect();
    let entrants: Vec<Entrant> = tops.iter().map(|(job, task)| job.entrant(task)).collect();
    let systems = tell_apart(&entrants);
    remark_on_settings(&entrants, sheet);
    let is_one = distinct(tops.iter().map(|(_, task)| task)).len() == 1;
    for (&(job, top), system) in tops.iter().zip(&systems) {
        let (leaves, keys) = (job.leaves(top), job.keys(top));
        let is_split = is_one && leaves.len() > 1;
        let names = Names { system, group: Some(top).filter(|_| !is_split), ..Names::default() };
        if leaves[..] != [top] {
            keys.iter().try_for_each(|&key| check_group(job, top, key, sheet))?;
        }
        let headline = metric(job, top, keys[0], sheet)?;
        state(job, top, names, headline, sheet)?;
        let mut parts = Vec::new();
        for &task in &leaves {
            let names = Names { group: names.group.or(Some(task)), ..names };
            if is_split {
                state(job, task, names, headline, sheet)?;
            }
            parts.push((task, names, job.documents(task)?));
        }
        let is_whole = |task, count: usize| {
            count > 0 && job.size(task).is_none_or(|size| size == count as f64)
        };
        let has_all = parts.iter().all(|(task, _, documents)| is_whole(*task, documents.len()));
        for (task, names, documents) in parts {
            let keys: Vec<Key> =
                job.keys(task).into_iter().filter(|key| job.is_mean(task, key.0)).collect();
            let value = |lines: &BTreeMap<&str, &Json>, (metric, filter): Key| {
                lines.get(filter)?.get(metric).number()
            };
            let Some(&log) = job.samples.get(task) else { continue };
            for &key in keys.iter().filter(|_| !(has_all && (is_split || task == top))) {
                let ours = average(&Vec::from_iter(
                    documents.values().filter_map(|lines| value(lines, key)),
                ));
                let Some((stated, ours)) = job.figure(task, key, "").zip(ours) else { continue };
                let what = format!("“{}” of {system} on {task}", title(key));
                if is_whole(task, documents.len()) {
                    sheet.check(log, &what, Some(stated), ours)?;
                    continue;
                }
                let summary = "Some files of samples do not have the documents that were run, so they disagree with the stated results, which are the ones shown.";
                let (size, has) =
                    (job.size(task).unwrap_or_default(), counted(documents.len(), "document"));
                let [stated, ours] = [stated, ours].map(|x| round(x, 4));
                sheet.remark(
                    Code::PartialEvidence,
                    summary,
                    format!(
                        "{what}: {stated} is stated for {size}, and {} gives {ours} for {has}",
                        log.path
                    ),
                );
            }
            let metrics = keys
                .iter()
                .map(|&key| metric(job, task, key, sheet))
                .collect::<Result<Vec<_>, _>>()?;
            for (id, lines) in documents.iter().filter(|_| has_all) {
                let case =
                    if is_split || task == top { id.clone() } else { format!("{task}.{id}") };
                let values = metrics
                    .iter()
                    .zip(&keys)
                    .map(|(&metric, &key)| (metric, value(lines, key).map(Score::plain)));
                sheet.add(
                    log,
                    Names { case: Some(&case), ..names },
                    Run { headline, is_error: false },
                    values,
                )?;
            }
        }
    }
    Ok(())
}

fn title((metric, filter): Key) -> String {
    if filter == "none" { metric.to_owned() } else { format!("{metric} ({filter})") }
}

fn metric(job: &Job, task: &str, key: Key, sheet: &mut Sheet) -> Result<usize, Diagnostic> {
    let place =
        sheet.metric(job.log, &title(key), MEANS.contains(&key.0).then_some(MetricUnit::Score))?;
    let said =
        [job.of("higher_is_better", task).get(key.0), job.setting(task, key.0, "higher_is_better")];
    if let Some(is_higher) =
        said.into_iter().find_map(Json::as_bool).or(LOSSES.contains(&key.0).then_some(false))
    {
        sheet.metrics[place].better = Some(if is_higher { Better::Higher } else { Better::Lower });
    }
    Ok(place)
}

/// Writes down the figures of a task, or of a group, whose tasks may not be weighed by their size.
fn state<'a>(
    job: &Job<'a>,
    task: &'a str,
    names: Names,
    headline: usize,
    sheet: &mut Sheet<'a>,
) -> Result<(), Diagnostic> {
    for key in job.keys(task) {
        let metric = metric(job, task, key, sheet)?;
        let stated = sheet.state(job.log, names, metric, job.figure(task, key, ""));
        stated.stderr = job.figure(task, key, "_stderr");
        stated.is_mean = job.leaves(task) == [task] && job.is_mean(task, key.0);
        stated.is_headline = metric == headline;
    }
    Ok(())
}

/// A group's figure is the mean of its tasks', which may be weighed by their size.
fn check_group<'a>(
    job: &Job<'a>,
    group: &'a str,
    key: Key,
    sheet: &mut Sheet,
) -> Result<(), Diagnostic> {
    let means = |tasks: Vec<&'a str>| {
        let size = |task| {
            job.leaves(task).into_iter().map(|leaf| job.size(leaf).unwrap_or(1.0)).sum::<f64>()
        };
        let (values, sizes): (Vec<f64>, Vec<f64>) = tasks
            .into_iter()
            .filter_map(|task| Some((job.figure(task, key, "")?, size(task))))
            .unzip();
        let weighed = values.iter().zip(&sizes).map(|(value, size)| value * size).sum::<f64>()
            / sizes.iter().sum::<f64>();
        average(&values).map(|plain| [weighed, plain])
    };
    let below = job.of("group_subtasks", group).items().iter().filter_map(Json::as_str).collect();
    let ours: Vec<f64> =
        [job.leaves(group), below].into_iter().filter_map(means).flatten().collect();
    match (job.figure(group, key, ""), ours.first()) {
        (Some(stated), Some(&first))
            if !ours.iter().any(|own| (own - stated).abs() <= 1e-6 * stated.abs().max(1.0)) =>
        {
            sheet.differs(job.log, &format!("“{}” on {group}", title(key)), stated, first)
        }
        _ => Ok(()),
    }
}
