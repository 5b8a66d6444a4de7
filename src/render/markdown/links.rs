//! Where an author's links lead, and the links that figures become.

use std::ops::Range;

use super::Writer;
use crate::project::Target;
use crate::prose::{Edit, Figure, Standing, apply};
use crate::render::encode;
use crate::render::view::figures::preview;
use crate::text::escape_html;

const SOURCED: &str = r#" class="fig attributed" data-preview="Not checked against a receipt: its source is linked.""#;

impl Writer<'_> {
    /// The tags around the Markdown link that starts at `offset`. None if it is to stay plain text.
    pub(super) fn link(
        &self,
        offset: usize,
        url: &str,
        title: &str,
    ) -> Option<(String, &'static str)> {
        let figure = self.cited.get(&offset);
        match figure.and_then(|figure| Some((figure, self.attributes(figure)?))) {
            Some((figure, attributes)) => Some(tags(figure, attributes)),
            None => {
                let (href, title) = (escape_html(&self.url(url)?), escape_html(title));
                let class = if figure.is_some() { SOURCED } else { "" };
                let title = if title.is_empty() { title } else { format!(" title=\"{title}\"") };
                Some((format!("<a href=\"{href}\"{class}{title}>"), "</a>"))
            }
        }
    }

    /// The attributes of a figure's link, with `href` first. None if it is to stay plain text.
    fn attributes(&self, figure: &Figure) -> Option<[String; 2]> {
        let ledger = self.site.ledger;
        let (anchor, class, preview) = match &figure.standing {
            Standing::Checked { key, agrees: true } => {
                let cited = ledger.get(key).ok()?;
                let superseded = if cited.superseded_by.is_some() { " superseded" } else { "" };
                let caveat =
                    if ledger.caveats(&cited.fact).is_empty() { "" } else { " has-caveat" };
                (key.as_str(), format!("fig{superseded}{caveat}"), preview(&cited, ledger))
            }
            Standing::Attributed(Some(reason)) => (
                "attributed",
                "fig attributed".to_owned(),
                format!("Not checked against a receipt: {reason}"),
            ),
            _ => return None,
        };
        let href =
            format!("{}{}#{}", self.root, encode(&self.document.figures_address()), encode(anchor));
        Some([
            href,
            format!(
                "class=\"{class}\" data-preview=\"{}\"",
                escape_html(&preview).replace('\n', "&#10;")
            ),
        ])
    }

    /// Where a link leads from this page. A frozen text cannot be mended, so its dead links are dropped.
    pub(super) fn url(&self, url: &str) -> Option<String> {
        let frozen = self.document.record.is_some();
        match self.site.resolve(url, &self.document.page().kind) {
            Target::Internal { .. } if url.starts_with('#') && !frozen => Some(url.to_owned()),
            Target::Internal { address, tail, .. } => {
                let address = self.site.plan.find(&address)?;
                Some(format!(
                    "{}{}{}",
                    self.root,
                    encode(&address),
                    if frozen { "" } else { &tail }
                ))
            }
            _ => (!url.starts_with("fig:")).then(|| url.to_owned()),
        }
    }

    /// The unmarked figures that start in a part of the source, each as the part of `text` to
    /// wrap and the tags to wrap it in. `place` takes an offset in the source to one in `text`.
    pub(super) fn wraps(
        &self,
        text: &str,
        span: &Range<usize>,
        place: &dyn Fn(usize) -> usize,
    ) -> Vec<(Range<usize>, String, &'static str)> {
        let first = self.unmarked.partition_point(|figure| figure.span.start < span.start);
        let inside =
            self.unmarked[first..].iter().take_while(|figure| figure.span.start < span.end);
        let mut done = 0;
        let wraps = inside.filter_map(|figure| {
            let range = place(figure.span.start)..place(figure.span.end.min(span.end));
            text.get(range.clone()).filter(|_| range.start >= done)?;
            done = range.end;
            let (start, end) = tags(figure, self.attributes(figure)?);
            Some((range, start, end))
        });
        wraps.collect()
    }

    /// Raw HTML with its links resolved and its figures marked.
    pub(super) fn raw(
        &self,
        text: &str,
        span: &Range<usize>,
        place: &dyn Fn(usize) -> usize,
    ) -> String {
        let mut edits = Vec::new();
        for (range, open, close) in self.wraps(text, span, place) {
            let in_tag =
                text[..range.start].rfind(['<', '>']).is_some_and(|at| text[at..].starts_with('<'));
            let end = text[range.clone()].find('<').map_or(range.end, |at| range.start + at);
            if !in_tag {
                edits.extend([
                    Edit { span: range.start..range.start, text: open },
                    Edit { span: end..end, text: close.to_owned() },
                ]);
            }
        }
        let references = &self.document.findings().references;
        let first = references.partition_point(|reference| reference.origin.start < span.start);
        let links =
            references[first..].iter().take_while(|reference| reference.origin.end <= span.end);
        let links = links.map(|link| {
            (
                &link.origin,
                format!(
                    "\"{}\"",
                    escape_html(&self.url(&link.target).unwrap_or_else(|| self.root.to_owned()))
                ),
            )
        });
        let citations = text
            .match_indices("fig:")
            .filter_map(|(at, _)| self.cited.get(&(span.start + at)))
            .filter_map(|figure| {
                let value = self.attributes(figure).map_or_else(
                    || format!("\"{}\"", self.root),
                    |[href, rest]| format!("\"{href}\" {rest}"),
                );
                Some((&figure.link.as_ref()?.1, value))
            });
        for (origin, value) in links.chain(citations) {
            let (start, end) = (place(origin.start), place(origin.end));
            let quotes =
                usize::from(text.get(..start).is_some_and(|before| before.ends_with(['"', '\''])));
            if text.get(start - quotes..end + quotes).is_some() {
                edits.push(Edit { span: start - quotes..end + quotes, text: value });
            }
        }
        apply(text, &edits)
    }
}

/// Links do not nest, so a figure inside one gets only its preview.
fn tags(figure: &Figure, [href, rest]: [String; 2]) -> (String, &'static str) {
    if figure.linked {
        (format!("<span {rest}>"), "</span>")
    } else {
        (format!("<a href=\"{href}\" {rest}>"), "</a>")
    }
}
