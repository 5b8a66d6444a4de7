//! Numbers that are typed into the address of a shields.io badge, which shows them to the reader.

use std::sync::LazyLock;

use chrono::Month;
use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use super::pass::Pass;
use crate::diagnostic::Code;
use crate::prose::extract::Block;

/// A count, a share or a score. It is not an id with leading zeros, or a version such as 1.2.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[-+−]?(?:(?:0|[1-9][0-9,]*)(?:/[0-9]+)?|[0-9.]+%|0\.[0-9]+)$").expect("valid")
});

impl Pass<'_> {
    pub(super) fn numbers_in_badges(&mut self, block: &Block) {
        for link in &block.links {
            let Some(message) = message_of_badge(&link.target) else { continue };
            let has_reason = block.links.iter().any(|around| {
                around.citation() == Some("none")
                    && around.range.start <= link.range.start
                    && link.range.end <= around.range.end
            });
            if has_reason || !has_figure(&message) {
                continue;
            }
            if self.exempt.contains(link.origin.start) {
                self.findings.counts.attributed += 1;
                continue;
            }
            let message = format!("nothing checks “{message}” in this badge's address");
            let error =
                self.prose.source.error(Code::UncheckedFigure, link.origin.clone(), message);
            self.findings.counts.unchecked += 1;
            self.report_unchecked(error.help(
                "use one of the site's own badges, or give a reason: [![…](…)](fig:none \"why\")",
            ));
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
