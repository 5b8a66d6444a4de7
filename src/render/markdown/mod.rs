//! An author's Markdown as HTML, with each figure turned into a link to its derivation.

mod errors;
mod footnotes;
mod heading_ids;
mod links;
mod raw;
mod rewrite;
mod text;
mod unmarked;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use pulldown_cmark::Event;

pub use self::heading_ids::REPORT_IDS;
use self::links::Mark;
use self::rewrite::Rewriter;
use super::view::figures::ids_in_text;
use super::{Document, Site};
use crate::diagnostic::Diagnostic;
use crate::markdown::{parse, plain};
use crate::project::{Inline, inline_offsets};
use crate::prose::Syntax;
use crate::text::escape_html;

fn html(markup: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(markup.into().into())
}

pub struct Writer<'a> {
    site: &'a Site<'a>,
    document: &'a Document<'a>,
    root: &'a str,
    /// The figures that are links, by where the link starts.
    cited: BTreeMap<usize, Mark<'a>>,
    /// The figures that are to become links, in order.
    unmarked: Vec<Mark<'a>>,
    written_ids: RefCell<HashSet<String>>,
}

impl<'a> Writer<'a> {
    pub fn new(site: &'a Site<'a>, document: &'a Document<'a>, root: &'a str) -> Self {
        let (mut cited, mut unmarked) = (BTreeMap::new(), Vec::new());
        for (figure, id) in ids_in_text(document.page(), &document.findings) {
            match &figure.link {
                Some((Syntax::Link | Syntax::Attribute, origin)) => {
                    cited.insert(origin.start, Mark { figure, id });
                }
                _ if figure.is_in_tooltip => {}
                _ => unmarked.push(Mark { figure, id }),
            }
        }
        Self { site, document, root, cited, unmarked, written_ids: RefCell::default() }
    }

    pub fn body(&self) -> Result<String, Diagnostic> {
        let page = self.document.page();
        self.write(page.markdown(), &|at| page.body + at, &|at| at - page.body)
    }

    /// A setting that is prose, without a paragraph around it.
    pub fn inline(&self, inline: &Inline) -> String {
        let offsets = inline_offsets(&self.document.page().source.text, inline);
        let written =
            self.write(inline.get_ref(), &|at| offsets[at.min(offsets.len() - 1)], &|at| {
                offsets.partition_point(|offset| *offset < at)
            });
        let written = written.unwrap_or_default();
        let one_paragraph = written
            .trim_end()
            .strip_prefix("<p>")
            .and_then(|rest| rest.strip_suffix("</p>"))
            .filter(|inner| !inner.contains("<p>"));
        one_paragraph.map_or_else(|| escape_html(&plain(inline)), str::to_owned)
    }

    /// `origin` takes an offset in `markdown` to one in the source, and `local` takes it back.
    fn write(
        &self,
        markdown: &str,
        origin: &dyn Fn(usize) -> usize,
        local: &dyn Fn(usize) -> usize,
    ) -> Result<String, Diagnostic> {
        let figures: Vec<_> = self
            .unmarked_in(&(origin(0)..origin(markdown.len())))
            .iter()
            .map(|mark| (local(mark.figure.span.start)..local(mark.figure.span.end), mark))
            .collect();
        let events = text::joined(parse(markdown), markdown);
        let events = text::with_bare_links(events, markdown, |url| self.is_safe_to_link(url));
        let events = self.with_figure_links(events, markdown, &figures);
        let (whole, all) = (origin(0)..origin(markdown.len()), self.document.errors.iter());
        let own = all.filter(|(span, _)| whole.contains(&span.start));
        let own = own.map(|(span, why)| (local(span.start)..local(span.end), why.as_str()));
        let events = errors::marked(events, markdown, own.collect());
        let events = Rewriter::new(self, &events).rewrite(markdown, origin, local)?;
        let events = footnotes::moved_to_foot(events);
        let mut written = String::with_capacity(markdown.len() * 2);
        pulldown_cmark::html::push_html(&mut written, events.into_iter());
        Ok(written.replace("\r\n", "\n"))
    }

    /// The unmarked figures that start in a part of the source.
    fn unmarked_in(&self, span: &Range<usize>) -> &[Mark<'a>] {
        let before = |at: usize| self.unmarked.partition_point(|mark| mark.figure.span.start < at);
        &self.unmarked[before(span.start)..before(span.end.max(span.start))]
    }
}
