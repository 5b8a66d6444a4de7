//! Markup that hides a figure from the checker: a citation or a reference link that Markdown leaves
//! as it was typed, and a number in the address of a shields.io badge.

use std::sync::LazyLock;

use chrono::Month;
use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use super::pass::Pass;
use crate::diagnostic::Code;
use crate::prose::extract::{Block, Format, Link, covers};
use crate::prose::scan::{Cursor, Passage};

/// `[^note]`, or `[text][label]` and `[label][]`. A lone `[label]` is as likely to be "[sic]".
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[(?<note>\^[^\[\]]+)\]|\[(?<text>[^\[\]]+)\]\[(?<label>[^\[\]^]*)\]")
        .expect("valid")
});

/// A count, a share or a score. It is not an id with leading zeros, or a version such as 1.2.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[-+−]?(?:(?:0|[1-9][0-9,]*)(?:/[0-9]+)?|[0-9.]+%|0\.[0-9]+)$").expect("valid")
});

impl Pass<'_> {
    /// `[3](fig:a key)`.
    pub(super) fn broken_citations(&mut self, passage: &Passage) {
        let (tokens, message) = (&passage.tokens, "this citation is not read as a link");
        let help = match self.format_of(passage) {
            Format::Html => {
                "Markdown is not read inside a block of HTML: cite with \
                 <span data-fig=\"KEY\">…</span>, or put a blank line after the opening tag"
            }
            _ => "in Markdown a key has no spaces, and a reason stands in straight quotes",
        };
        for Cursor { at, .. } in tokens.all().filter(|it| it.is("] ( fig :")) {
            self.report(
                self.error(Code::InvalidCitation, passage.span(at + 1..at + 4), message).help(help),
            );
        }
    }

    pub(super) fn undefined_references(&mut self, passage: &Passage) {
        let (block, source) = (passage.block, self.prose.source);
        if self.format_of(passage) != Format::Markdown || block.is_tooltip {
            return;
        }
        for found in REFERENCE.captures_iter(&block.text) {
            let range = found.get_match().range();
            let span = block.span(range.clone());
            let is_escaped = source.text.get(..span.start).is_some_and(|it| it.ends_with('\\'));
            if covers(&block.code, range.start) || is_escaped {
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
            // The link may have been a citation, whose text then goes unchecked.
            let is_error =
                self.strictness.numbers && note.is_none() && !covers(&self.exempt, span.start);
            let help = format!("add a line `{definition}`, or write `\\[` to keep the brackets");
            self.report_as(is_error, source.error(Code::BrokenLink, span, message).help(help));
        }
    }

    pub(super) fn numbers_in_badges(&mut self, block: &Block) {
        const HELP: &str =
            "use one of the site's own badges, or give a reason: [![…](…)](fig:none \"why\")";
        for Link { target, range, origin, .. } in &block.links {
            let is_around = |it: &Link| it.range.start <= range.start && range.end <= it.range.end;
            let is_reason = |it: &Link| it.citation() == Some("none") && is_around(it);
            let Some(words) = message_of_badge(target) else { continue };
            if !has_figure(&words) || block.links.iter().any(is_reason) {
                continue;
            } else if covers(&self.exempt, origin.start) {
                self.findings.counts.attributed += 1;
                continue;
            }
            let message = format!("nothing checks “{words}” in this badge's address");
            let error = self.error(Code::UncheckedFigure, origin.clone(), message);
            self.report_unchecked(error.help(HELP));
        }
    }
}

/// Whether a badge's words have a figure. The day and the year beside a month are none.
fn has_figure(message: &str) -> bool {
    let mut words = message.split([' ', '(', ')', '|']).map(|it| it.trim_end_matches(','));
    let is_dated = words.clone().any(|word| word.parse::<Month>().is_ok());
    let is_of_date = |word: &str| is_dated && matches!(word.parse(), Ok(1..=31 | 1900..2100));
    words.any(|word| FIGURE.is_match(word) && !is_of_date(word))
}

/// What a badge says after its label, if its address spells that out.
fn message_of_badge(address: &str) -> Option<String> {
    if !address.contains("shields.io/") {
        return None;
    }
    let url = Url::parse(address).ok()?;
    if url.path().starts_with("/static/") {
        return Some(url.query_pairs().find(|(name, _)| name == "message")?.1.into_owned());
    }
    // `label-message-colour` or `message-colour`, where `--` is a dash and `_` a space.
    let path = url.path().strip_prefix("/badge/")?.replace("--", "%2D").replace('_', " ");
    let message = path.rsplit('-').nth(1)?;
    Some(percent_decode_str(message).decode_utf8_lossy().into_owned())
}
