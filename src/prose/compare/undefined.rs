//! Footnotes and reference links that nothing defines, which Markdown leaves as they were typed.

use std::sync::LazyLock;

use regex::Regex;

use super::pass::Pass;
use crate::diagnostic::{Code, Diagnostic};
use crate::prose::extract::Format;
use crate::prose::scan::Passage;

/// `[^note]`, or `[text][label]` and `[label][]`. A lone `[label]` is as likely to be "[sic]".
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[(?<note>\^[^\[\]]+)\]|\[(?<text>[^\[\]]+)\]\[(?<label>[^\[\]^]*)\]")
        .expect("valid")
});

impl Pass<'_> {
    pub(super) fn undefined_references(&mut self, passage: &Passage) {
        let (block, source) = (passage.block, self.prose.source);
        if self.format_of(passage) != Format::Markdown || block.is_tooltip {
            return;
        }
        for found in REFERENCE.captures_iter(&block.text) {
            let range = found.get_match().range();
            let span = block.span(range.clone());
            let code = block.code.partition_point(|code| code.end <= range.start);
            let is_code = block.code.get(code).is_some_and(|code| code.contains(&range.start));
            let is_escaped = source.text.get(..span.start).is_some_and(|it| it.ends_with('\\'));
            if is_code || is_escaped {
                continue;
            }
            let note = found.name("note");
            let (message, definition) = if let Some(note) = note {
                ("this footnote is not defined", format!("[{}]: its text", note.as_str()))
            } else {
                let (text, label) = (&found["text"], &found["label"]);
                // Neither `rows[i][j]` nor the sources "[1][2]" is meant as a link.
                let is_index = block.text[..range.start].ends_with(char::is_alphanumeric);
                if is_index || [text, label].iter().all(|part| part.parse::<u32>().is_ok()) {
                    continue;
                }
                let label = if label.is_empty() { text } else { label };
                ("this link's reference is not defined", format!("[{label}]: its address"))
            };
            let is_exempt = self.exempt.contains(span.start);
            let warning = Diagnostic::warning(Code::BrokenLink, message).at(source.locate(span));
            let help = format!("add a line `{definition}`, or write `\\[` to keep the brackets");
            // The link may have been a citation, whose text then goes unchecked.
            if note.is_some() || is_exempt {
                self.report(warning.help(help));
            } else {
                self.report_unchecked(warning.help(help));
            }
        }
    }
}
