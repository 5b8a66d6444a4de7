//! A text that is open in the editor, and places in it as the protocol gives them.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use super::workspace::Place;
use crate::check::{Text, Texts, format_of};
use crate::cli::args::Global;
use crate::diagnostic::{Diagnostic, FileName};
use crate::files::resolve;
use crate::project::CONFIG_FILE;
use crate::prose::Asked;
use crate::source::Source;

pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub source: Source,
    pub place: Place,
}

/// Whether a text is of those that are read only with `--drafts`.
fn is_draft(below_root: &Path, text: &str) -> bool {
    let mut settings =
        text.lines().skip(1).take_while(|line| !matches!(line.trim(), "+++" | "---"));
    let says_so = |line: &str| {
        let mut words = line.split([' ', '=', ':']).filter(|it| !it.is_empty());
        (words.next(), words.next()) == (Some("draft"), Some("true"))
    };
    below_root.iter().any(|name| name.to_string_lossy().ends_with("-draft"))
        || settings.any(says_so)
}

impl Document {
    /// None unless it is prose, in a file that belongs to a project: the nearest above it, or else the server's own.
    pub fn new(uri: &str, text: &str, version: Option<i64>, global: &Global) -> Option<Self> {
        let path = resolve(&Url::parse(uri).ok()?.to_file_path().ok()?);
        format_of(&path)?;
        let above = path.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file());
        let root = above.map(Path::to_owned).or_else(|| global.selection().find_root())?;
        let drafts =
            global.drafts || path.strip_prefix(&root).is_ok_and(|below| is_draft(below, text));
        let mut source = Source::new(FileName::typed(&path), text);
        source.path = path;
        Some(Self { uri: uri.to_owned(), version, source, place: Place { root, drafts } })
    }

    pub fn check(&self, texts: &Texts, asked: Asked) -> Result<Text, Diagnostic> {
        texts.check(self.source.with_text(&self.source.text), asked)
    }

    /// The protocol counts lines from 0, and a line's characters in UTF-16.
    pub fn position(&self, offset: usize) -> Value {
        let (text, line) = (&self.source.text, self.source.line_of(offset));
        let before = &text[self.source.line_start(line)..text.floor_char_boundary(offset)];
        json!({ "line": line - 1, "character": before.encode_utf16().count() })
    }

    pub fn range(&self, span: &Range<usize>) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// A position past the end of its line is at that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let [line, mut left] =
            [&position["line"], &position["character"]].map(|it| it.as_u64().map(|it| it as usize));
        let start = self.source.line_start(line?.saturating_add(1));
        let fits = |c: &char| {
            left = left.and_then(|it| it.checked_sub(c.len_utf16()));
            left.is_some() && !matches!(c, '\n' | '\r')
        };
        Some(
            start
                + self.source.text[start..]
                    .chars()
                    .take_while(fits)
                    .map(char::len_utf8)
                    .sum::<usize>(),
        )
    }

    pub fn span(&self, range: &Value) -> Option<Range<usize>> {
        Some(self.offset(&range["start"])?..self.offset(&range["end"])?)
    }
}
