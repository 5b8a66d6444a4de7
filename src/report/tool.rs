//! A column of another tool's results.

use rayon::prelude::*;
use toml::Spanned;

use super::scores::ranks;
use super::{Reader, all};
use crate::diagnostic::Code;
use crate::evidence::Scores;
use crate::evidence::tools::{self, Log, ToolScores};
use crate::project::spec::{ColumnSpec, ReportSpec, Tool};
use crate::reading::Role;
use crate::text::printable;

/// Fails if a column has settings that do not go with its `tool`, or its lack of one.
pub(super) fn check_settings(spec: &ColumnSpec, reader: &mut Reader) -> Option<()> {
    let tool = spec.tool.as_ref().map(|tool| *tool.get_ref());
    let has_own = spec.metric.is_some()
        || spec.better.is_some()
        || spec.errors.is_some()
        || spec.mismatch.is_some();
    let fault = match tool {
        Some(_) if spec.scores.is_some() => {
            "a column has a `tool` or a `scores` mapping, and not both"
        }
        None if has_own => {
            "`metric`, `better`, `errors` and `mismatch` are for a column with a `tool`"
        }
        _ if spec.total.is_some() && tool != Some(Tool::SweBench) => {
            "`total` is for SWE-bench's results"
        }
        _ if spec.mismatch.as_ref().is_some_and(|why| why.get_ref().trim().is_empty()) => {
            "say in `mismatch` why the figures differ"
        }
        _ => return Some(()),
    };
    reader.refuse(spec.name.span(), fault)
}

/// Files that are not the tool's results, such as the index of a folder of logs, are passed over.
pub(super) fn read(
    column: &ColumnSpec,
    tool: &Spanned<Tool>,
    report: &ReportSpec,
    paths: &[&str],
    reader: &mut Reader,
) -> Option<Scores> {
    let (span, tool, store) = (tool.span(), *tool.get_ref(), reader.store);
    let why = reader.read_for(column.name.get_ref(), span.clone());
    let opened: Vec<_> = paths
        .par_iter()
        .filter(|path| Log::may_be(path))
        .map(|path| store.log(tool, path))
        .collect();
    let opened = all(opened
        .into_iter()
        .map(|log| log.map_or_else(|error| reader.fail(error.note(&why)), Some)))?;
    let logs: Vec<&Log> = opened.iter().flatten().map(|log| &**log).collect();
    if logs.is_empty() {
        let message = format!("none of these files is a result of {}", tool.words());
        return reader.fail(reader.source.error(Code::NoMatch, column.files.span(), message));
    }
    reader
        .logs
        .extend(logs.iter().map(|log| (log.path.clone(), (log.hash(), log.fingerprint.clone()))));
    let ToolScores { mut observations, metrics, subject, remarks } =
        match tools::read(tool, &logs, column) {
            Ok(scores) => scores,
            Err(error) => return reader.fail(error.note(why)),
        };
    if !ranks(report) {
        if observations.name(0, Role::Case).is_none() {
            let error = reader.invalid(span, "these results are aggregates, with no cases to pair");
            return reader.fail(error.help("set `type = \"leaderboard\"`"));
        }
        // Systems are the arms, and each group is a row.
        let skill = report.skill.as_ref().map(|name| name.get_ref().clone()).or(subject);
        let skill =
            observations.intern(&printable(skill.as_ref().unwrap_or(column.name.get_ref())));
        for each in &mut observations.all {
            let (system, group) = (each.names.get(Role::Model), each.names.get(Role::Group));
            each.names = each
                .names
                .without(&[Role::Model, Role::Group])
                .with(Role::Arm, system)
                .with(Role::Skill, group.or(Some(skill)));
        }
    }
    Some(Scores { observations, written: Vec::new(), of_tool: Some((metrics, remarks)) })
}
