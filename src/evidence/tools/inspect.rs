//! Inspect's logs, as `.eval` or JSON. A model is a system, a task a group and an epoch a run.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::log::Members;
use super::naming::{Entrant, remark_on_settings, settings, tell_apart};
use super::reducer::Reducer;
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number, name_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::file_name;
use crate::json::{Broken, Json, Shape};
use crate::reading::Score;
use crate::text::{cut_short, distinct};

pub const FORMAT: Format = Format {
    signs: "eval.task eval.model",
    parts: "status invalidated eval.eval_id eval.task_id eval.created eval.solver eval.task_args \
        eval.model_generate_config eval.config.epochs_reducer eval.scorers.name \
        results.headline results.scores.name results.scores.scorer results.scores.reducer \
        results.scores.metrics.*.name results.scores.metrics.*.value \
        results.scores.metrics.*.group \
        samples.id samples.epoch samples.error# samples.scores.*.value \
        reductions.scorer reductions.reducer reductions.samples.sample_id reductions.samples.value",
    owns: |Log { json, .. }| {
        ["task", "model"].iter().all(|key| json.get("eval").get(key).as_str().is_some())
    },
    read,
};

/// An `.eval` archive in the shape of a log in JSON. Its summaries have every score, so no
/// transcript is unpacked. A log that was cut off has only its journal.
pub fn unpack(zip: &mut Members, shape: &Shape) -> Result<Json<'static>, Broken> {
    let header = match zip.skim("header.json", shape)? {
        None => zip.skim("_journal/start.json", shape)?,
        header => header,
    };
    let Some(Json::Object(mut log)) = header else {
        return Err(Broken("this archive is no Inspect log: it has no header".to_owned()));
    };
    log.retain(|(key, _)| key != "samples" && key != "reductions");
    if let Some(shape) = shape.get("samples") {
        let mut names = zip.names();
        let is_whole = names.iter().any(|name| name == "summaries.json");
        names.retain(|name| {
            name.starts_with(if is_whole { "summaries.json" } else { "_journal/summaries/" })
        });
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let mut samples = Vec::new();
        for name in names.iter().filter(|name| name.ends_with(".json")) {
            if let Some(Json::Array(mut more)) = zip.skim(name, shape)? {
                samples.append(&mut more);
            }
        }
        log.push(("samples".into(), Json::Array(samples)));
    }
    if let Some(shape) = shape.get("reductions") {
        log.extend(zip.skim("reductions.json", shape)?.map(|json| ("reductions".into(), json)));
    }
    Json::object(log).map_err(|key| Broken(format!("duplicate key {key:?}")))
}

fn text<'a>(log: &'a Log, key: &str) -> &'a str {
    log.json.get("eval").get(key).as_str().unwrap_or_default()
}

fn status(log: &Log) -> &str {
    log.json.get("status").as_str().unwrap_or("started")
}

fn entrant(log: &Log) -> Entrant<'_> {
    let eval = log.json.get("eval");
    let solver = eval.get("solver").as_str().map(|name| format!("solver={name}"));
    let given = settings(eval.get("task_args")).chain(settings(eval.get("model_generate_config")));
    Entrant {
        name: text(log, "model").to_owned(),
        task: text(log, "task"),
        settings: given.chain(solver).collect(),
    }
}

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    let logs = without_replaced(logs, sheet);
    let mut entrants: Vec<Entrant> = logs.iter().map(|log| entrant(log)).collect();
    // A model goes without its provider, unless that is what tells it from another.
    let models = distinct(logs.iter().map(|log| text(log, "model")));
    for own in &mut entrants {
        if models.iter().filter(|model| file_name(model) == file_name(&own.name)).count() == 1 {
            own.name = file_name(&own.name).to_owned();
        }
    }
    remark_on_settings(&entrants, sheet);
    let mut views: Vec<Vec<View>> = logs.iter().map(|log| views(log)).collect();
    // Logs of one task are set side by side on one score: that of the first to have results.
    let mut headlines = HashMap::default();
    let mut by_results: Vec<usize> = (0..logs.len()).collect();
    by_results.sort_by_key(|&place| views[place].iter().all(|view| view.result.is_none()));
    for place in by_results {
        let Some(first) = views[place].first() else { continue };
        let title = headlines.entry(text(logs[place], "task")).or_insert(first.title.clone());
        match views[place].iter().position(|view| view.title == *title) {
            Some(at) => views[place][..=at].rotate_right(1),
            None if sheet.column.metric.is_some() => {}
            None => {
                let message =
                    format!("this log has no score “{title}”, as another of its task does");
                return Err(logs[place]
                    .error(message)
                    .help("name a score that both have, as the column's `metric`"));
            }
        }
    }
    let by_epoch = views.iter().flatten().all(|view| view.reducer == "mean");
    for ((log, views), system) in logs.iter().zip(&views).zip(tell_apart(&entrants)) {
        if status(log) != "success" {
            sheet.stopped_early(log, &format!("its status is {}", status(log)));
        } else if log.json.get("invalidated").as_bool() == Some(true) {
            sheet.stopped_early(log, "some of its samples were invalidated");
        }
        let task = text(log, "task");
        let names = Names { system: &system, group: Some(task), ..Names::default() };
        let headline = headlines.get(task).map_or("score", String::as_str);
        let headline = sheet.metric(log, headline, None)?;
        read_log(log, views, names, headline, by_epoch, sheet)?;
    }
    Ok(())
}

/// The logs by model, and then oldest first. A retry takes the place of the log that failed, and
/// a log that was converted to the other format is read once.
fn without_replaced<'a>(logs: &[&'a Log], sheet: &mut Sheet) -> Vec<&'a Log> {
    let mut logs = logs.to_vec();
    logs.sort_by_key(|log| (status(log) == "success", text(log, "created")));
    let (mut later, mut kept): (HashMap<String, &Log>, _) = (HashMap::default(), Vec::new());
    for log in logs.into_iter().rev() {
        let Entrant { name, task, settings } = entrant(log);
        let id = |key| {
            Some(text(log, key)).filter(|id| !id.is_empty()).map(|id| format!("{key} {id} {name}"))
        };
        let [copy, retry, rerun] =
            [id("eval_id"), id("task_id"), Some(format!("{:?}", (&name, task, settings)))];
        let find = |key: &Option<String>| later.get(key.as_ref()?).copied();
        if find(&copy).is_some_and(|other| other.json.get("results") == log.json.get("results")) {
            continue;
        }
        if let Some(other) = find(&retry).or(find(&rerun)).filter(|_| status(log) != "success") {
            let summary = "Some logs did not finish, and another of the same task and model is read in their place.";
            sheet.remark(
                Code::ToolCounting,
                summary,
                format!("{}: replaced by {}", log.path, other.path),
            );
            continue;
        }
        later.extend([copy, retry, rerun].into_iter().flatten().map(|key| (key, log)));
        kept.push(log);
    }
    kept.sort_by_key(|log| (text(log, "model"), text(log, "created"), &log.path));
    kept
}

/// One scorer, or one key of its values, under one reducer.
struct View<'a> {
    title: String,
    scorer: &'a str,
    key: &'a str,
    reducer: &'a str,
    /// The metric that sums it up, and all of its metrics.
    result: Option<(&'a Json<'a>, &'a Json<'a>)>,
}

/// Whether a metric is one of Inspect's own means.
fn is_mean(metric: &Json) -> bool {
    matches!(metric.get("name").as_str(), Some("accuracy" | "mean"))
        && metric.get("group").is_null()
}

/// Those of a log's results, with the headline first. Without results, those that its samples have.
fn views<'a>(log: &'a Log) -> Vec<View<'a>> {
    let (results, eval) = (log.json.get("results"), log.json.get("eval"));
    let reducers = eval.get("config").get("epochs_reducer").items();
    let usual = reducers.first().and_then(Json::as_str).unwrap_or("mean");
    let view = |scorer: &'a str, key: &'a str, reducer: &'a str, result| {
        let mut title = if key == scorer { key.to_owned() } else { format!("{scorer} {key}") };
        if reducer != "mean" {
            title += &format!(" ({reducer})");
        }
        View { title, scorer, key, reducer, result }
    };
    let (headline, mut views) = (results.get("headline"), Vec::new());
    for score in results.get("scores").items() {
        let Some(key) = score.get("name").as_str() else { continue };
        let scorer = score.get("scorer").as_str().unwrap_or(key);
        let is_headline = [("scorer", "scorer"), ("score", "name"), ("reducer", "reducer")]
            .iter()
            .all(|(named, own)| headline.get(named).as_str() == score.get(own).as_str());
        let metrics = score.get("metrics");
        let is_spread = |name: &str| name.contains("stderr") || ["std", "var"].contains(&name);
        let each = metrics.members().filter(|(name, _)| !is_spread(name));
        let main = each.min_by_key(|&(name, metric)| {
            let is_named = is_headline && headline.get("metric").as_str() == Some(name);
            (!is_named, !is_mean(metric), name != "all")
        });
        let Some((name, main)) = main else { continue };
        let reducer = score.get("reducer").as_str().unwrap_or("mean");
        let mut own = view(scorer, key, reducer, Some((main, metrics)));
        if !is_mean(main) && name != "all" {
            own.title += &format!(" {name}");
        }
        views.insert(if is_headline { 0 } else { views.len() }, own);
    }
    if views.is_empty() {
        let scores = log
            .json
            .get("samples")
            .items()
            .iter()
            .flat_map(|sample| sample.get("scores").members());
        let keys = scores.flat_map(|(scorer, score)| match score.get("value") {
            value @ Json::Object(_) => value.members().map(|(key, _)| (scorer, key)).collect(),
            Json::Null => Vec::new(),
            _ => vec![(scorer, scorer)],
        });
        views
            .extend(distinct(keys).into_iter().map(|(scorer, key)| view(scorer, key, usual, None)));
        let listed = eval.get("scorers").items();
        let place = |scorer| listed.iter().position(|own| own.get("name").as_str() == Some(scorer));
        views.sort_by_key(|view| place(view.scorer).unwrap_or(usize::MAX));
    }
    let mut titles = foldhash::HashSet::default();
    views.retain(|view| titles.insert(view.title.clone()));
    views
}

impl View<'_> {
    /// A score's value as Inspect makes it a number. A word that it does not know is 0, and is
    /// added to `unknown`.
    fn number(&self, score: &Json, unknown: &mut Vec<String>) -> Option<f64> {
        let value = match score.get("value") {
            value @ Json::Object(_) => value.get(self.key),
            value => value,
        };
        let Some(word) = value.as_str() else { return value.number() };
        Some(match (word, word.to_lowercase().as_str()) {
            ("C", _) | (_, "yes" | "true") => 1.0,
            ("P", _) => 0.5,
            ("I" | "N", _) | (_, "no" | "false") => 0.0,
            _ => value.number().unwrap_or_else(|| {
                unknown.push(cut_short(word, 20));
                0.0
            }),
        })
    }

    /// The reduced scores that the log holds, by sample.
    fn reductions<'l>(&self, log: &'l Log) -> HashMap<String, &'l Json<'static>> {
        let is_own = |own: &&Json| {
            own.get("scorer").as_str() == Some(self.scorer)
                && own.get("reducer").as_str() == Some(self.reducer)
        };
        let own = log.json.get("reductions").items().iter().filter(is_own);
        let scores = own.flat_map(|own| own.get("samples").items());
        scores.filter_map(|score| Some((name_of(score.get("sample_id"))?, score))).collect()
    }
}

fn read_log<'a>(
    log: &'a Log,
    views: &[View],
    names: Names,
    headline: usize,
    by_epoch: bool,
    sheet: &mut Sheet<'a>,
) -> Result<(), Diagnostic> {
    let metrics = views.iter().map(|view| sheet.metric(log, &view.title, None));
    let metrics: Vec<usize> = metrics.collect::<Result<_, _>>()?;
    for (view, &metric) in views.iter().zip(&metrics) {
        let Some((main, all)) = view.result else { continue };
        let stated = sheet.state(log, names, metric, main.get("value").number());
        (stated.is_mean, stated.is_headline) = (is_mean(main), metric == headline);
        stated.stderr = all.get("stderr").get("value").number().filter(|_| is_mean(main));
    }
    // A sample that was run again is there twice, and the later one counts.
    let mut samples: BTreeMap<String, BTreeMap<u32, &Json>> = BTreeMap::new();
    for sample in log.json.get("samples").items() {
        let id = name_of(sample.get("id")).ok_or_else(|| log.error("a sample has no `id`"))?;
        let epoch = sample.get("epoch").number().unwrap_or(1.0) as u32;
        samples.entry(id).or_default().insert(epoch, sample);
    }
    if samples.is_empty() && views.is_empty() {
        return Err(log
            .error(format!("this log has no results, and its status is {}", status(log)))
            .help("run it again with `inspect eval-retry`, or take it out"));
    }
    let stored: Vec<_> = views.iter().map(|view| view.reductions(log)).collect();
    let (mut unknown, has_epochs) = (Vec::new(), samples.values().any(|epochs| epochs.len() > 1));
    for (id, epochs) in &samples {
        let epochs: Vec<(&u32, &&Json)> = epochs.iter().collect();
        for part in epochs.chunks(if by_epoch { 1 } else { epochs.len() }) {
            let mut values = Vec::new();
            for ((view, &metric), stored) in views.iter().zip(&metrics).zip(&stored) {
                let scores =
                    part.iter().filter_map(|(_, own)| own.get("scores").member(view.scorer));
                let numbers: Vec<_> =
                    scores.map(|(_, score)| view.number(score, &mut unknown)).collect();
                let value = match (Reducer::named(view.reducer), stored.get(id)) {
                    (Some(reducer), Some(_)) if !reducer.is_open(&numbers) => {
                        reducer.reduce(&numbers)
                    }
                    (_, Some(score)) => view.number(score, &mut unknown),
                    (reducer, None) => reducer.and_then(|reducer| reducer.reduce(&numbers)),
                };
                values.push((metric, value.map(Score::plain)));
            }
            let run = (by_epoch && has_epochs).then(|| part[0].0.to_string());
            let is_error = part.iter().all(|(_, sample)| !sample.get("error").is_null());
            let names = Names { case: Some(id), run: run.as_deref(), ..names };
            sheet.add(log, names, Run { headline, is_error }, values)?;
        }
    }
    if !unknown.is_empty()
        && views.iter().all(|view| view.result.is_none_or(|(main, _)| is_mean(main)))
    {
        let summary =
            "Inspect gives 0 to a score that it cannot read as a number, and so does this report.";
        sheet.remark(
            Code::ToolCounting,
            summary,
            format!("{}: {} such as “{}”", log.path, unknown.len(), unknown[0]),
        );
    }
    Ok(())
}
