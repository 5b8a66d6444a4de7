//! An author's Markdown as HTML, with each figure turned into a link to its derivation.

mod heading_ids;
mod links;
mod rewrite;

use std::collections::HashMap;

use pulldown_cmark::Parser;

use self::rewrite::Rewriter;
use super::{Document, Site};
use crate::diagnostic::Diagnostic;
use crate::markdown::{options as markdown_options, plain, text_of};
use crate::project::Inline;
use crate::prose::{Figure, Syntax, inline_offsets};
use crate::text::escape_html;

pub struct Writer<'a> {
    site: &'a Site<'a>,
    document: &'a Document<'a>,
    root: &'a str,
    /// The figures that are links, by where the link starts.
    cited: HashMap<usize, &'a Figure>,
    /// The figures that are to become links, in order.
    unmarked: Vec<&'a Figure>,
}

impl<'a> Writer<'a> {
    pub fn new(site: &'a Site<'a>, document: &'a Document<'a>, root: &'a str) -> Self {
        let (mut cited, mut unmarked) = (HashMap::new(), Vec::new());
        for figure in &document.findings().figures {
            match &figure.link {
                Some((Syntax::Link | Syntax::Attribute, origin)) => {
                    cited.insert(origin.start, figure);
                }
                _ => unmarked.push(figure),
            }
        }
        Self { site, document, root, cited, unmarked }
    }

    pub fn body(&self) -> Result<String, Diagnostic> {
        let page = self.document.page();
        self.write(&page.source.text[page.body..], &|at| page.body + at, &|at| at - page.body)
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
        let events: Vec<_> =
            Parser::new_ext(markdown, markdown_options()).into_offset_iter().collect();
        let rewritten = Rewriter::new(self, &events).rewrite(markdown, origin, local)?;
        let mut written = String::with_capacity(markdown.len() * 2);
        pulldown_cmark::html::push_html(&mut written, rewritten.into_iter());
        Ok(written.replace("\r\n", "\n"))
    }
}
