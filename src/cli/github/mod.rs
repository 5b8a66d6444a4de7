//! Diagnostics for GitHub Actions.
//!
//! GitHub shows only ten annotations of a kind for each step, and its log prints an annotation
//! without its place. So each diagnostic is also a plain line, for the log and the job summary:
//!
//! ```text
//! error[figure-mismatch] reports/essays/a.md:4:17: Report 7 has 1 regressed, not 2
//! ```

mod job_summary;

pub use self::job_summary::JobSummary;
use crate::diagnostic::{Diagnostic, Hint, Severity};
use crate::text::printable;

pub struct Message<'a> {
    pub found: &'a Diagnostic,
    /// Its file, as seen from the current folder.
    pub path: Option<String>,
}

impl Message<'_> {
    /// The workflow command that shows the diagnostic beside its line in a pull request.
    pub fn annotation(&self) -> String {
        let found = self.found;
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut properties = Vec::new();
        properties.extend(self.path.as_ref().map(|path| format!("file={}", property(path))));
        properties.extend(found.position().map(|at| format!("line={},col={}", at.line, at.column)));
        properties.push(format!("title={}", found.code));
        let hints = found.hints.iter().filter_map(Hint::text).map(data);
        let lines: Vec<_> = [data(&found.message)].into_iter().chain(hints).collect();
        let kind = if found.severity == Severity::Note { "notice" } else { found.severity.name() };
        format!("::{kind} {}::{}", properties.join(","), lines.join("%0A"))
    }

    /// One line, which starts with the severity and never with the user's text.
    pub fn line(&self) -> String {
        let found = self.found;
        let place = match (&self.path, found.position()) {
            (Some(path), Some(at)) => format!(" {path}:{}:{}", at.line, at.column),
            (Some(path), None) => format!(" {path}"),
            (None, _) => String::new(),
        };
        let line = format!("{}[{}]{place}: {}", found.severity.name(), found.code, found.message);
        printable(&line).into_owned()
    }
}

/// A line that the runner will print rather than obey. It reads `::` at the start of a line, and
/// `##[` anywhere in one, as the start of a command.
pub fn as_log_text(line: &str) -> String {
    // A carriage return would start another line.
    let line = line.replace('\r', " ").replace("##[", "## [");
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

#[cfg(test)]
mod tests {
    use super::as_log_text;

    #[test]
    fn both_forms_of_command_are_broken_up_and_other_text_is_kept() {
        assert_eq!(as_log_text("  ::warning::a"), "  : :warning::a");
        assert_eq!(as_log_text("a\r::warning::b"), "a ::warning::b");
        assert_eq!(as_log_text("a ###[warning]b"), "a ### [warning]b");
        assert_eq!(as_log_text("std::fs ## [1]"), "std::fs ## [1]");
    }
}
