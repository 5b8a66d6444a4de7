//! An author's Markdown, changed just enough to be read away from the project.
//!
//! A citation such as `[+0.13](fig:…)` becomes its text, a link becomes absolute, and a placed
//! table becomes a Markdown table. Comments are left out. Everything else stays as it was typed.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::comments;
use crate::edit::{Edit, apply};
use crate::markdown::options;
use crate::project::Target;
use crate::prose::{Figure, Standing, Syntax};
use crate::render::address::is_embed;
use crate::render::embed::Embed;
use crate::render::view::caveat_notes;
use crate::render::{Document, Site, encode};
use crate::text::{distinct, escape_html, escape_markdown};

struct Rewriter<'a> {
    site: &'a Site<'a>,
    document: &'a Document<'a>,
    /// The whole file, front matter included. Every span is in this.
    source: &'a str,
    edits: Vec<Edit>,
}

/// An element that has started and not yet ended.
struct Open<'a> {
    tag: Tag<'a>,
    span: Range<usize>,
    /// Where the last thing inside it ends.
    content_end: Option<usize>,
}

impl Site<'_> {
    /// A document's text, and then a note for each figure that its page marks.
    pub(super) fn prose(&self, document: &Document) -> String {
        let page = document.page();
        let front_matter = Edit { span: 0..page.body, text: String::new() };
        let (source, edits) = (page.source.text.as_str(), vec![front_matter]);
        let mut rewriter = Rewriter { site: self, document, source, edits };
        rewriter.markdown(page.body);
        rewriter.leave_out_unseen(page.body);
        rewriter.html_attributes();
        let notes = rewriter.mark_figures();
        let text = apply(source, &rewriter.edits).replace("\r\n", "\n");
        let mut blocks = vec![text.trim_start_matches('\n').trim_end().to_owned()];
        blocks.extend(notes);
        blocks.join("\n\n")
    }
}

impl Rewriter<'_> {
    fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit { span, text: text.into() });
    }

    fn markdown(&mut self, body: usize) {
        let in_source = |span: &Range<usize>| body + span.start..body + span.end;
        let parser = Parser::new_ext(&self.source[body..], options());
        let mut open: Vec<Open> = Vec::new();
        for (event, span) in parser.into_offset_iter() {
            let mut span = in_source(&span);
            match event {
                Event::Start(tag) => {
                    open.push(Open { tag, span, content_end: None });
                    continue;
                }
                Event::End(_) => span = open.pop().map_or(span, |ended| self.element(ended)),
                _ => {}
            }
            if let Some(parent) = open.last_mut() {
                parent.content_end = Some(span.end);
            }
        }
    }

    /// Takes out comments, and the definitions of links: each link gets its target inline, and one
    /// such as `[//]: # (a note)` is a comment too.
    fn leave_out_unseen(&mut self, body: usize) {
        let markdown = &self.source[body..];
        for span in
            comments::in_markdown(markdown).into_iter().chain(comments::definitions(markdown))
        {
            self.replace(body + span.start..body + span.end, "");
        }
    }

    /// Rewrites an element if it needs that, and gives its whole span.
    fn element(&mut self, Open { tag, mut span, content_end }: Open) -> Range<usize> {
        let (opening, link_type, url, title) = match tag {
            Tag::Link { link_type, dest_url, title, .. } => ("[", link_type, dest_url, title),
            Tag::Image { link_type, dest_url, title, .. } => ("![", link_type, dest_url, title),
            Tag::Heading { id: Some(_), .. } => {
                self.drop_heading_id(content_end.unwrap_or(span.start)..span.end);
                return span;
            }
            _ => return span,
        };
        if link_type == LinkType::Collapsed && self.source[span.end..].starts_with("[]") {
            span.end += "[]".len();
        }
        let start = span.start..span.start + opening.len();
        let end = content_end.unwrap_or(start.end)..span.end;
        if url.starts_with("fig:") {
            self.unlink(start, end);
        } else if is_embed(&url) {
            self.embed(start, end, &url);
        } else if !matches!(link_type, LinkType::Autolink | LinkType::Email) {
            let title = escape_markdown(&title).replace('"', "\\\"");
            let title = if title.is_empty() { title } else { format!(" \"{title}\"") };
            self.replace(end, format!("]({}{title})", self.url(&url)));
        }
        span
    }

    /// `{#id}` is not CommonMark, and would be shown.
    fn drop_heading_id(&mut self, after_text: Range<usize>) {
        if let Some(brace) = self.source[after_text.clone()].find('}') {
            self.replace(after_text.start..after_text.start + brace + 1, "");
        }
    }

    /// What stands before `offset` on its line.
    fn line_before(&self, offset: usize) -> &str {
        self.source[..offset].rsplit('\n').next().unwrap_or_default()
    }

    fn unlink(&mut self, start: Range<usize>, end: Range<usize>) {
        // At the start of a line, "3." would now start a list.
        let starts_list = !self.line_before(start.start).contains(char::is_alphanumeric)
            && self.source[start.end..end.start].bytes().all(|byte| byte.is_ascii_digit())
            && self.source[end.end..].starts_with(['.', ')']);
        self.replace(start, "");
        self.replace(end, if starts_list { "\\" } else { "" });
    }

    /// Keeps the caption, and follows it with the table or a link to the chart.
    fn embed(&mut self, start: Range<usize>, end: Range<usize>, target: &str) {
        let embed = Embed::resolve(target, self.site.ledger).ok();
        let text = match embed.and_then(|embed| self.site.embed_as_markdown(&embed)) {
            Some(blocks) => {
                // Inside a list or a quotation, every line needs the same indent.
                let before = self.line_before(start.start).chars();
                let indent: String = before.map(|c| if c == '>' { c } else { ' ' }).collect();
                format!("\n\n{blocks}\n").replace('\n', &format!("\n{indent}"))
            }
            None => {
                format!(" ([see the chart]({}))", self.site.markdown_url(&self.document.address))
            }
        };
        self.replace(start, "");
        self.replace(end, text);
    }

    /// Where a link leads, spelled so that it works from anywhere and ends no Markdown early.
    fn url(&self, link: &str) -> String {
        let site = self.site;
        let url = match site.resolve(link, &self.document.page().kind) {
            Target::Internal { address, tail, .. } => {
                site.absolute(&site.plan.find(&address).unwrap_or(address)) + &tail
            }
            Target::External | Target::Other => link.to_owned(),
        };
        let mut safe = String::with_capacity(url.len());
        for c in url.chars() {
            if " ()<>|\\'".contains(c) {
                safe += &format!("%{:02X}", u32::from(c));
            } else {
                safe.push(c);
            }
        }
        safe
    }

    /// The `href` and `src` of raw HTML. A citation there leads to its derivation.
    fn html_attributes(&mut self) {
        let findings = &self.document.findings;
        for reference in findings.references.iter().filter(|it| it.syntax == Syntax::Attribute) {
            self.replace(reference.origin.clone(), escape_html(&self.url(&reference.target)));
        }
        for figure in &findings.figures {
            if let Some((Syntax::Attribute, origin)) = &figure.link
                && self.source.get(origin.clone()).is_some_and(|link| link.starts_with("fig:"))
            {
                let anchor = match &figure.standing {
                    Standing::Checked { key, .. } => encode(key),
                    Standing::Attributed(_) => "attributed".to_owned(),
                };
                let page = self.site.markdown_url(&self.document.figures_address());
                self.replace(origin.clone(), format!("{page}#{anchor}"));
            }
        }
    }

    /// Puts a dagger after each figure that needs a note, and gives the notes.
    fn mark_figures(&mut self) -> Vec<String> {
        let mut notes = Vec::new();
        for figure in &self.document.findings.figures {
            let remarks = self.remarks(figure);
            if let Some(text) = self.source.get(figure.span.clone())
                && !remarks.is_empty()
            {
                let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
                notes.push(escape_markdown(&format!("† “{text}”: {}", remarks.join(" "))));
                self.replace(figure.span.end..figure.span.end, "†");
            }
        }
        distinct(notes)
    }

    /// Why a figure is not simply a current fact.
    fn remarks(&self, figure: &Figure) -> Vec<String> {
        let ledger = self.site.ledger;
        let cited = match &figure.standing {
            Standing::Checked { key, .. } => ledger.get(key).ok(),
            Standing::Attributed(Some(why)) => {
                return vec![format!("Not checked against a receipt: {why}")];
            }
            Standing::Attributed(None) => None,
        };
        let Some(cited) = cited else { return Vec::new() };
        let mut remarks = caveat_notes(ledger.caveats(&cited.fact));
        if cited.superseded_by.is_some() {
            remarks.insert(0, "From a version of its report that is now superseded.".to_owned());
        }
        remarks
    }
}
