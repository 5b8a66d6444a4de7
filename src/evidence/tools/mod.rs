//! Other tools' results, each read as that tool's own source reads it.
//!
//! 1. A [`Log`] is what a tool's [`Format`] keeps of a file.
//! 2. The tool's module writes its runs on a [`Sheet`], with each summary that its files state.
//! 3. The sheet holds the summaries against the runs, and gives observations.

mod finish;
mod inspect;
mod lm_eval;
mod log;
mod naming;
mod plugin_eval;
mod promptfoo;
mod reducer;
mod sheet;
mod skill_creator;
mod swe_bench;
mod terminal_bench;

use std::path::Path;

pub use finish::{Remark, ToolScores, key_of};
pub use log::Log;
pub use naming::{ArmKind, is_telling};
use sheet::Sheet;
pub use skill_creator::workspace_files;

use crate::diagnostic::{Diagnostic, FileName};
use crate::json::{Json, Shape};
use crate::project::spec::{ColumnSpec, Tool};

/// How one tool's files are told and read.
struct Format {
    /// The parts of a file that `owns` looks at, as paths of a [`Shape`].
    signs: &'static str,
    /// The other parts that `read` needs.
    parts: &'static str,
    owns: fn(&Log) -> bool,
    read: for<'a> fn(&[&'a Log], &mut Sheet<'a>) -> Result<(), Diagnostic>,
}

fn format(tool: Tool) -> Format {
    match tool {
        Tool::Inspect => inspect::FORMAT,
        Tool::Promptfoo => promptfoo::FORMAT,
        Tool::LmEval => lm_eval::FORMAT,
        Tool::SweBench => swe_bench::FORMAT,
        Tool::TerminalBench => terminal_bench::FORMAT,
        Tool::SkillCreator => skill_creator::FORMAT,
        Tool::PluginEval => plugin_eval::FORMAT,
    }
}

/// The tool that wrote a file, if it is known.
pub fn tool_of(path: &str, location: &Path, name: FileName) -> Result<Option<Tool>, Diagnostic> {
    let shape = Shape::of(Tool::ALL.iter().map(|&tool| format(tool).signs));
    let log = Log::read(path, location, name, &shape, 1)?;
    Ok(Tool::ALL.iter().copied().find(|&tool| (format(tool).owns)(&log)))
}

/// Nothing if the file is not one of the tool's results.
pub(super) fn open(
    tool: Tool,
    path: &str,
    location: &Path,
    name: FileName,
) -> Result<Option<Log>, Diagnostic> {
    let Format { signs, parts, owns, .. } = format(tool);
    let log = Log::read(path, location, name, &Shape::of([signs, parts]), usize::MAX)?;
    Ok(owns(&log).then_some(log))
}

/// The scores in a tool's files, under a column's settings.
pub fn read<'a>(
    tool: Tool,
    logs: &[&'a Log],
    column: &'a ColumnSpec,
) -> Result<ToolScores, Diagnostic> {
    let mut sheet = Sheet::new(tool, column);
    (format(tool).read)(logs, &mut sheet)?;
    sheet.finish(logs)
}

/// A name, which may be written as a number.
fn name_of(json: &Json) -> Option<String> {
    let text = json.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
    text.or_else(|| Some(json.as_f64()?.to_string()))
}

trait Number {
    /// A number, which may be in quotes; or true as 1 and false as 0.
    fn number(&self) -> Option<f64>;
}

impl Number for Json<'_> {
    fn number(&self) -> Option<f64> {
        let quoted = || self.as_str()?.trim().parse().ok().filter(|x: &f64| x.is_finite());
        self.as_f64().or(self.as_bool().map(f64::from)).or_else(quoted)
    }
}
