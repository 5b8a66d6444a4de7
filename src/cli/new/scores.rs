//! The scaffold for scores: a column that names its tool, or one with a mapping that was guessed.

use std::sync::Arc;

use super::{Inputs, New, Scaffold, column, draft, quoted};
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Fatal};
use crate::evidence::guess::{Proposal, Setting, propose};
use crate::evidence::tools::{ArmKind, is_telling};
use crate::evidence::{Evidence, Store};
use crate::files::{file_name, resolve};
use crate::project::spec::{ReportType, Tool};
use crate::report::Report;
use crate::text::{cut_short, listed, printable};

/// A setting from the command line as TOML. Most are texts, which need no quotes there.
fn typed((name, value): &(String, String)) -> Setting {
    let last = name.rsplit('.').next().unwrap_or(name);
    let is_toml = value.starts_with(['[', '{']) || name == "total" || name.starts_with("values.");
    let value = match last {
        _ if is_toml => printable(value).into_owned(),
        "skip" | "keep" | "missing" => format!("[{}]", quoted(value)),
        "folders" => {
            format!("[{}]", Vec::from_iter(value.split(',').map(str::trim).map(quoted)).join(", "))
        }
        _ => quoted(value),
    };
    match name.split_once('.') {
        Some((table @ ("values" | "lost"), key)) => {
            (table.to_owned(), format!("{{ {} = {value} }}", quoted(key)))
        }
        _ => (printable(name).into_owned(), value),
    }
}

fn lines(prefix: &str, settings: &[Setting]) -> String {
    let line = |(name, value): &Setting| {
        format!("{}{name} = {value}\n", if name.starts_with("csv.") { "" } else { prefix })
    };
    settings.iter().map(line).collect()
}

/// The setting that names two arms: those of `--models`, or else with the one to compare with first.
fn arms(args: &New, mut arms: Vec<String>) -> Result<String, Fatal> {
    arms.sort_by_key(|arm| ArmKind::of(arm));
    match if args.models.is_empty() { &arms[..] } else { &args.models[..] } {
        [from, to] => Ok(format!(
            "arms = [{}, {}]  # the difference is the second minus the first\n",
            quoted(from),
            quoted(to)
        )),
        _ => Err(Fatal::usage(format!(
            "a paired report is of two arms, which --models names; these results have {}",
            listed(&arms)
        ))),
    }
}

/// Whether `--type` or `--models` asks for a paired report, or for a leaderboard.
fn wants_pair(args: &New) -> Result<Option<bool>, Fatal> {
    match (args.kind, args.models.is_empty()) {
        (None, true) => Ok(None),
        (None | Some(ReportType::Paired), _) => Ok(Some(true)),
        (Some(ReportType::Leaderboard), true) => Ok(Some(false)),
        (Some(ReportType::Leaderboard), false) => {
            Err(Fatal::usage("a leaderboard has every model, so leave out --models"))
        }
        (Some(kind), _) => Err(Fatal::usage(format!(
            "these files make a `paired` report or a `leaderboard`, and not `{kind}`"
        ))),
    }
}

/// Reads the files as a leaderboard, to see whether they are a pair. Nothing if they cannot be read.
pub fn of_tool(
    args: &New,
    tool: Tool,
    folder: &str,
    inputs: &Inputs,
    analysis: &Analysis,
    store: &Store,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Scaffold>, Fatal> {
    let given: Vec<Setting> = args.set.iter().map(typed).collect();
    let mut settings = column(tool.name(), folder, &inputs.glob())
        + &format!("tool = \"{tool}\"\n")
        + &lines("", &given);
    let mut scaffold =
        Scaffold { kind: ReportType::Leaderboard, why: String::new(), settings, notes: Vec::new() };
    let wanted = wants_pair(args)?;
    let Some(report) = Report::read(
        &draft(args, &scaffold, analysis)?,
        store,
        &analysis.project.config,
        diagnostics,
    ) else {
        return Ok(None);
    };
    let Some(board) = report.headline().and_then(|headline| headline.board()) else {
        return Ok(None);
    };
    let all = report.columns[0]
        .scores()
        .map(|scores| scores.observations.names(crate::reading::Role::Model));
    let systems: Vec<String> = all.into_iter().flatten().map(|name| name.to_string()).collect();
    let what = match systems.len() {
        _ if board.is_stated => "aggregates, with no cases to pair".to_owned(),
        _ if board.groups.len() > 1 => {
            format!("of {} tasks, which a leaderboard shows as groups", board.groups.len())
        }
        1 => "of one system".to_owned(),
        count => format!("of {count} systems"),
    };
    scaffold.why = format!("these results of {} are {what}", tool.words());
    if wanted.unwrap_or(systems.len() == 2 && !board.is_stated && board.groups.len() <= 1) {
        // skill-creator works in a folder named `<skill>-workspace`.
        let home = resolve(&inputs.home.join("."));
        let skill = home.iter().rev().find_map(|part| part.to_str()?.strip_suffix("-workspace"));
        let skill = skill
            .filter(|_| tool == Tool::SkillCreator && inputs.paths[0].ends_with("grading.json"));
        settings = skill.map(|name| format!("skill = {}\n", quoted(name))).unwrap_or_default();
        scaffold.settings = settings + &arms(args, systems)? + &scaffold.settings;
        scaffold.kind = ReportType::Paired;
    }
    if let Some(iteration) = inputs.paths[0].split('/').find(|part| part.starts_with("iteration-"))
    {
        scaffold.notes.push(format!("read {iteration}, the last that is graded"));
    }
    Ok(Some(scaffold))
}

pub fn of_table(
    args: &New,
    folder: &str,
    inputs: &Inputs,
    files: &[Arc<Evidence>],
) -> Result<Scaffold, Fatal> {
    let wanted = wants_pair(args)?;
    let Proposal { mut scores, metrics, arms: pair, unread, across } =
        propose(files, &args.set, wanted)?;
    let is_given = |name: &str| args.set.iter().any(|(own, _)| own == name);
    let guessed = scores
        .iter()
        .filter(|(name, _)| !is_given(name))
        .map(|(name, value)| format!("{name} = {}", cut_short(value, 60)));
    let guessed: Vec<String> = guessed.collect();
    // Those that name a field are in the proposal, perhaps in the role that its type has for them.
    let roles = ["records", "value", "model", "arm", "variant", "case", "group", "run"];
    for (name, value) in
        args.set.iter().filter(|(name, _)| !roles.contains(&name.as_str())).map(typed)
    {
        match scores.iter_mut().find(|(own, _)| *own == name) {
            Some((_, list))
                if name != "folders"
                    && value.starts_with(['[', '{'])
                    && list.starts_with(&value[..1]) =>
            {
                let own = list.strip_suffix([']', '}']).unwrap_or(list);
                *list = format!("{}, {}", own.trim_end(), value[1..].trim_start())
            }
            Some((_, own)) => *own = value,
            None => scores.push((name, value)),
        }
    }
    let stem = file_name(&files[0].path).split('.').next();
    let mut settings = String::new();
    let (kind, why) = match pair {
        Some(pair) => {
            let skill =
                stem.filter(|stem| is_telling(stem) && files.len() == 1).unwrap_or("scores");
            if scores.iter().all(|(name, _)| name != "skill") {
                settings += &format!("skill = {}  # what was tested\n", quoted(skill));
            }
            settings += &arms(args, pair)?;
            (ReportType::Paired, "two arms were run on the same cases")
        }
        None if wanted == Some(true) => {
            return Err(Fatal::usage(
                "a paired report needs two arms on the same cases; name their fields with --set arm=FIELD --set case=FIELD",
            ));
        }
        None => (ReportType::Leaderboard, "the records are not of two arms on the same cases"),
    };
    settings += &column("scores", folder, &inputs.glob());
    let mut notes = Vec::new();
    if !guessed.is_empty() {
        settings += "# Guessed from the fields' names and what they hold. Check each line.\n";
        notes.push(format!("guessed {}; --set NAME=VALUE overrules a guess", guessed.join(", ")));
    }
    if !across.is_empty() {
        let fields = cut_short(&listed(&across), 400);
        notes.push(format!("* stands for {fields}; --set skip=FIELD leaves one out"));
    }
    settings += &lines("scores.", &scores);
    metrics.iter().for_each(|metric| settings += &format!("\n[[metric]]\n{}", lines("", metric)));
    if !unread.is_empty() {
        settings +=
            &format!("\n# A [[metric]] could also read {}.\n", cut_short(&listed(&unread), 400));
    }
    Ok(Scaffold { kind, why: why.to_owned(), settings, notes })
}
