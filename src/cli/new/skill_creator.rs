//! skill-creator's `benchmark.json`, or its workspace of gradings:
//!
//! ```text
//! iteration-2/<case>/with_skill/run-1/grading.json      the run-N folder is optional
//! ```

use std::path::Path;

use super::other_tools::{ResultFile, list, mapping, row_and_arms};
use super::{Scaffold, column, quoted};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::project::spec::ReportType;
use crate::text::{distinct, listed};

/// The names of arms: of the one that is compared with, and of the one that is tested.
const FIRST_ARMS: [&str; 5] =
    ["without_skill", "without-skill", "baseline", "old_skill", "old-skill"];
const SECOND_ARMS: [&str; 4] = ["with_skill", "with-skill", "new_skill", "new-skill"];

/// `named` is the path that the user gave, which may hold the skill's name.
pub fn scaffold(
    folder: &str,
    files: &[ResultFile],
    named: &Path,
) -> Result<Option<Scaffold>, Fatal> {
    // Each iteration tests another text of the skill, so only the last is read.
    let last = files.iter().filter_map(iteration).max();
    let files: Vec<&ResultFile> = files.iter().filter(|file| iteration(file) == last).collect();
    let is_benchmark = |file: &&&ResultFile| {
        let run = &file.json()["runs"][0];
        run["configuration"].is_string() && run["result"].is_object()
    };
    let skill = skill_of_folder(named);
    let mut found = match files.iter().filter(is_benchmark).collect::<Vec<_>>()[..] {
        [] => workspace(folder, &files, &skill)?,
        [file] => Some(benchmark(folder, file, &skill)?),
        _ => return Err(Fatal::usage("there are several benchmarks there, so name one file")),
    };
    if let (Some(scaffold), Some(number)) = (&mut found, last) {
        scaffold.why += &format!("; iteration-{number} is the last");
    }
    Ok(found)
}

fn iteration(file: &ResultFile) -> Option<u32> {
    file.path.split('/').find_map(|part| part.strip_prefix("iteration-")?.parse().ok())
}

/// skill-creator works in a folder named `<skill>-workspace`.
fn skill_of_folder(named: &Path) -> String {
    let name = named.iter().rev().find_map(|part| part.to_str()?.strip_suffix("-workspace"));
    name.unwrap_or("the-skill").to_owned()
}

/// The two arms to compare: those with a known name, or else the first two.
fn two_arms<'a>(arms: &[&'a str]) -> Result<[&'a str; 2], Fatal> {
    let known =
        |names: &[&str]| names.iter().find_map(|name| arms.iter().copied().find(|arm| arm == name));
    let (from, to) = (known(&FIRST_ARMS), known(&SECOND_ARMS));
    let from = from.or_else(|| arms.iter().copied().find(|arm| Some(*arm) != to));
    let to = to.or_else(|| arms.iter().copied().find(|arm| Some(*arm) != from));
    match from.zip(to) {
        Some((from, to)) => Ok([from, to]),
        None => Err(Fatal::usage(format!(
            "these results have only the arm {}, so there is nothing to compare",
            listed(arms)
        ))),
    }
}

fn benchmark(folder: &str, file: &ResultFile, skill: &str) -> Result<Scaffold, Fatal> {
    let runs = list(&file.json()["runs"]);
    let arms = two_arms(&distinct(runs.iter().filter_map(|run| run["configuration"].as_str())))?;
    let all_have = |field: &str| runs.iter().all(|run| !run[field].is_null());
    let count = |field: &str| distinct(runs.iter().map(|run| &run[field])).len();
    let has_names = all_have("eval_name") && count("eval_name") >= count("eval_id");
    let mut scores = vec![
        ("records", quoted("$.runs[*]")),
        ("case", quoted(if has_names { "eval_name" } else { "eval_id" })),
        ("arm", quoted("configuration")),
    ];
    if all_have("run_number") {
        scores.push(("run", quoted("run_number")));
    }
    if runs.iter().any(|run| run["result"]["total"].is_number()) {
        scores.extend([("value", quoted("result.passed")), ("of", quoted("result.total"))]);
    } else {
        scores.push(("value", quoted("result.pass_rate")));
    }
    // The name is left as `<skill-name>` unless the author passes one.
    let named = file.json()["metadata"]["skill_name"]
        .as_str()
        .filter(|name| !name.is_empty() && !name.starts_with('<'));
    Ok(Scaffold {
        kind: ReportType::Paired,
        why: format!(
            "{} is a skill-creator benchmark, whose cases were each run in two arms",
            file.path
        ),
        settings: row_and_arms(named.unwrap_or(skill), arms)
            + &column("benchmark", folder, &file.pattern())
            + &mapping(&scores),
        files: vec![file.path.clone()],
    })
}

/// Where a grading is in a workspace.
struct Place<'a> {
    /// The folders above the case's.
    base: String,
    arm: &'a str,
    has_run: bool,
}

fn place(path: &str) -> Option<Place<'_>> {
    let (above, arm, has_run) = match path.split('/').collect::<Vec<_>>()[..] {
        [ref above @ .., _, arm, run, "grading.json"] if run.starts_with("run-") => {
            (above.to_vec(), arm, true)
        }
        [ref above @ .., _, arm, "grading.json"] if !arm.starts_with("run-") => {
            (above.to_vec(), arm, false)
        }
        _ => return None,
    };
    Some(Place { base: above.iter().map(|folder| format!("{folder}/")).collect(), arm, has_run })
}

/// The arm that a grading says that it is of, or that a part of its path names.
fn arm_of(file: &ResultFile) -> Option<&str> {
    let in_path =
        FIRST_ARMS.iter().chain(&SECOND_ARMS).copied().find(|arm| file.path.contains(arm));
    file.json()["configuration"].as_str().or(in_path)
}

/// Nothing unless the gradings are of several arms. Those of one arm are trials.
fn workspace(folder: &str, files: &[&ResultFile], skill: &str) -> Result<Option<Scaffold>, Fatal> {
    let gradings: Vec<&ResultFile> =
        files.iter().copied().filter(|file| file.json()["expectations"].is_array()).collect();
    if distinct(gradings.iter().map(|file| arm_of(file))).len() < 2 {
        return Ok(None);
    }
    let places: Option<Vec<Place>> = gradings.iter().map(|file| place(&file.path)).collect();
    let Some(places) =
        places.filter(|places| places.iter().all(|place| place.base == places[0].base))
    else {
        let error = Diagnostic::error(
            Code::Usage,
            "these gradings are of several arms, and counting them together would mean nothing",
        );
        return Err(error.help("put them in folders <case>/<arm>/[run-N/]grading.json, or write a `scores` mapping").into());
    };
    let mut settings =
        row_and_arms(skill, two_arms(&distinct(places.iter().map(|place| place.arm)))?);
    for has_run in distinct(places.iter().map(|place| place.has_run)) {
        let (name, pattern, folders) = if has_run {
            ("repeated-gradings", "*/*/run-*/grading.json", r#"["case", "arm", "run"]"#)
        } else {
            ("gradings", "*/*/grading.json", r#"["case", "arm"]"#)
        };
        settings += &column(name, &format!("{folder}{}", places[0].base), pattern);
        settings += &mapping(&[
            ("folders", folders.to_owned()),
            ("value", quoted("expectations[].passed")),
        ]);
    }
    Ok(Some(Scaffold {
        kind: ReportType::Paired,
        why: "this is a skill-creator workspace, with a folder for each case and arm".to_owned(),
        settings,
        files: gradings.iter().map(|file| file.path.clone()).collect(),
    }))
}
