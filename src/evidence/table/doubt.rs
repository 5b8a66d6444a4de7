//! Lines of a table that could be read in two ways. Each is an error until a setting says which.

use super::View;
use super::line::Line;
use crate::diagnostic::Diagnostic;
use crate::evidence::{CODE, toml_string};

/// How a line was read.
#[derive(Clone, Copy, PartialEq)]
pub enum Guess {
    Comment,
    OneRow,
    /// A line above the header, which could be the header itself.
    Title,
}

pub struct Doubt {
    guess: Guess,
    offset: usize,
    /// What a setting knows it by: the first line of its first filled cell.
    label: String,
}

impl Doubt {
    pub fn new(guess: Guess, line: &Line) -> Self {
        let label = line.cells().find_map(|cell| cell.lines().next()).unwrap_or_default();
        Self { guess, offset: line.offset, label: label.to_owned() }
    }
}

impl View<'_> {
    /// Fails at the first doubtful line. A reader that `names_columns` finds out for itself whether
    /// the header is the right line.
    pub fn check_doubts(self, names_columns: bool) -> Result<(), Diagnostic> {
        let is_settled = |doubt: &&Doubt| match doubt.guess {
            Guess::Title if names_columns => true,
            Guess::Title | Guess::Comment => self.settings.skip.contains(&doubt.label),
            Guess::OneRow => self.settings.keep.contains(&doubt.label),
        };
        let Some(doubt) = self.table.doubts.iter().find(|doubt| !is_settled(doubt)) else {
            return Ok(());
        };
        let label = toml_string(&doubt.label);
        let (message, help) = match doubt.guess {
            Guess::Comment => (
                "this line starts like a comment, but has as many cells as a row",
                format!(
                    "to leave it out, set `csv.skip = [{label}]`; to have it read, put quotes around its first cell"
                ),
            ),
            Guess::OneRow => (
                "quotes make one row of these lines, although each has the cells of a whole row",
                format!(
                    "if they are one row, set `csv.keep = [{label}]`; otherwise remove the stray quotes"
                ),
            ),
            Guess::Title => (
                "this line could be a title, or the header",
                format!(
                    "if it is a title, set `csv.skip = [{label}]`; otherwise give it a name for every column"
                ),
            ),
        };
        let source = &self.table.source;
        Err(source.error(CODE, doubt.offset..source.text.len(), message).help(help))
    }
}
