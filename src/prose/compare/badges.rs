//! Numbers that are typed into the address of a shields.io badge, which shows them to the reader.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use super::pass::Pass;
use crate::diagnostic::{Code, Diagnostic};
use crate::prose::extract::Block;

/// A count, a share or a score. It is not an id with leading zeros, or a version such as 1.2.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[-+−]?(?:(?:0|[1-9][0-9,]*)(?:/[0-9]+)?|[0-9.]+%|0\.[0-9]+)$").expect("valid")
});

impl Pass<'_> {
    /// Only ever a warning, as many badges are about other things than the evidence.
    pub(super) fn numbers_in_badges(&mut self, block: &Block) {
        for link in &block.links {
            let Some(message) = message_of_badge(&link.target) else { continue };
            let has_reason = block.links.iter().any(|around| {
                around.citation() == Some("none")
                    && around.range.start <= link.range.start
                    && link.range.end <= around.range.end
            });
            let mut words = message.split([' ', '(', ')', '|']).map(|it| it.trim_end_matches(','));
            if has_reason || !words.any(|word| FIGURE.is_match(word)) {
                continue;
            }
            let message = format!("nothing checks “{message}” in this badge's address");
            let warning = Diagnostic::warning(Code::UncheckedFigure, message)
                .at(self.prose.source.locate(link.origin.clone()))
                .help(
                    "use one of the site's own badges, or give a reason: [![…](…)](fig:none \"why\")",
                );
            self.findings.counts.unchecked += 1;
            self.report(warning);
        }
    }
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
