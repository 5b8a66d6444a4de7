//! An author's Markdown as HTML, with each figure turned into a link to its derivation.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use super::embed::Embed;
use super::view::figures::preview;
use super::{Document, Site, encode};
use crate::diagnostic::Diagnostic;
use crate::project::{Inline, Target};
use crate::prose::{Edit, Figure, Standing, Syntax, apply, inline_offsets, markdown_options};
use crate::text::escape_html;

/// The ids that the built-in templates give their own sections on a report's page.
const REPORT_IDS: [&str; 8] =
    ["main", "results", "charts", "cases", "cautions", "rule", "record", "amendments"];

/// A setting that is prose, without its markup.
pub fn plain(inline: &Inline) -> String {
    let events: Vec<_> = Parser::new_ext(inline.get_ref(), markdown_options()).collect();
    crate::text::printable(text_of(events.iter()).trim()).into_owned()
}

fn text_of<'e>(events: impl Iterator<Item = &'e Event<'e>>) -> String {
    let pieces = events.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.as_ref(),
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => " ",
        _ => "",
    });
    pieces.collect()
}

fn html(markup: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(CowStr::from(markup.into()))
}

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
    fn url(&self, url: &str) -> Option<String> {
        let frozen = self.document.record.is_some();
        match Target::authored(url, &self.document.page().kind, self.site.config) {
            Target::Internal { .. } if url.starts_with('#') && !frozen => Some(url.to_owned()),
            Target::Internal { address, tail } => {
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
    fn wraps(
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
            let [href, rest] = self.attributes(figure)?;
            Some(if figure.linked {
                (range, format!("<span {rest}>"), "</span>")
            } else {
                (range, format!("<a href=\"{href}\" {rest}>"), "</a>")
            })
        });
        wraps.collect()
    }

    /// Raw HTML with its links resolved and its figures marked.
    fn raw(&self, text: &str, span: &Range<usize>, place: &dyn Fn(usize) -> usize) -> String {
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
        let is_embed = |at: usize| matches!(events.get(at), Some((Event::Start(Tag::Image { dest_url, .. }), _)) if Embed::is_target(dest_url));
        // The page's title is its one top heading.
        let demote = usize::from(events.iter().any(|(event, _)| {
            matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))
        }));
        let lower = |level: HeadingLevel| {
            HeadingLevel::try_from(level as usize + demote).unwrap_or(HeadingLevel::H6)
        };
        let reserved = if self.document.page().kind.report().is_some() {
            &REPORT_IDS[..]
        } else {
            &REPORT_IDS[..1]
        };
        let mut ids =
            Ids { taken: reserved.iter().map(|id| (*id).to_owned()).collect(), repeats: 0 };
        let mut out: Vec<Event> = Vec::with_capacity(events.len());
        // What ends each open paragraph, link and image, and how many images are open.
        let (mut ends, mut in_alt): (Vec<Option<Event>>, usize) = (Vec::new(), 0);
        for (at, (event, range)) in events.iter().enumerate() {
            let span = origin(range.start)..origin(range.end);
            let place = |offset: usize| local(offset).saturating_sub(range.start);
            let mut open = |start: Option<Event<'static>>, end: Option<Event<'static>>| {
                out.extend(start);
                ends.push(end);
            };
            match event.clone() {
                Event::Start(Tag::Paragraph) if is_embed(at + 1) => open(None, None),
                Event::Start(Tag::Paragraph) => {
                    open(Some(Event::Start(Tag::Paragraph)), Some(Event::End(TagEnd::Paragraph)))
                }
                Event::Start(Tag::Link { .. } | Tag::Image { .. }) if in_alt > 0 => {
                    open(None, None)
                }
                Event::Start(Tag::Image { dest_url, .. }) if is_embed(at) => {
                    let figure = self.site.embed(&dest_url, self.document, self.root)?;
                    open(
                        Some(html(format!("<figure class=\"embed\">\n{figure}<figcaption>"))),
                        Some(html("</figcaption></figure>\n")),
                    );
                }
                Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                    match self.url(&dest_url) {
                        Some(url) => {
                            in_alt += 1;
                            open(
                                Some(Event::Start(
                                    Tag::Image { link_type, dest_url: url.into(), title, id }
                                        .into_static(),
                                )),
                                Some(Event::End(TagEnd::Image)),
                            );
                        }
                        None => open(None, None),
                    }
                }
                Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                    let figure = self.cited.get(&span.start);
                    let url = if link_type == LinkType::Email {
                        Some(format!("mailto:{dest_url}"))
                    } else {
                        self.url(&dest_url)
                    };
                    let attributes = figure.and_then(|figure| self.attributes(figure)).or_else(|| {
                        let class = if figure.is_some() { "class=\"fig attributed\" data-preview=\"Not checked against a receipt: its source is linked.\"" } else { "" };
                        let title = if title.is_empty() { String::new() } else { format!(" title=\"{}\"", escape_html(&title)) };
                        Some([escape_html(&url?), format!("{class}{title}")])
                    });
                    // Links do not nest.
                    let nested = figure.is_some_and(|figure| figure.linked);
                    let start = attributes.map(|[href, rest]| {
                        let tag =
                            if nested { "span".to_owned() } else { format!("a href=\"{href}\"") };
                        html(format!("<{tag} {}", rest.trim()).trim_end().to_owned() + ">")
                    });
                    let end = start.as_ref().map(|_| html(if nested { "</span>" } else { "</a>" }));
                    open(start, end);
                }
                Event::End(TagEnd::Paragraph | TagEnd::Link | TagEnd::Image) => {
                    let end = ends.pop().flatten();
                    in_alt -= usize::from(end == Some(Event::End(TagEnd::Image)));
                    out.extend(end);
                }
                Event::Text(text) if in_alt == 0 && *text == markdown[range.clone()] => {
                    let mut done = 0;
                    for (part, start, end) in self.wraps(&text, &span, &place) {
                        let piece =
                            |range: Range<usize>| Event::Text(text[range].to_owned().into());
                        out.extend([
                            piece(done..part.start),
                            html(start),
                            piece(part.clone()),
                            html(end),
                        ]);
                        done = part.end;
                    }
                    out.push(Event::Text(text[done..].to_owned().into()));
                }
                Event::Html(text) | Event::InlineHtml(text) if *text == markdown[range.clone()] => {
                    out.push(html(self.raw(&text, &span, &place)))
                }
                Event::Start(Tag::Heading { level, id, classes, .. }) => {
                    let inside = events[at..]
                        .iter()
                        .map(|(event, _)| event)
                        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
                    let id = id.unwrap_or_else(|| ids.for_heading(&text_of(inside)).into());
                    out.push(Event::Start(Tag::Heading {
                        level: lower(level),
                        id: Some(id),
                        classes,
                        attrs: Vec::new(),
                    }));
                }
                Event::End(TagEnd::Heading(level)) => {
                    out.push(Event::End(TagEnd::Heading(lower(level))))
                }
                event @ Event::Start(Tag::Table(_)) => out.extend([
                    html(
                        "<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"Table\">",
                    ),
                    event,
                ]),
                event @ Event::End(TagEnd::Table) => out.extend([event, html("</div>\n")]),
                Event::TaskListMarker(done) => {
                    out.push(Event::Text(if done { "☑ " } else { "☐ " }.into()))
                }
                Event::FootnoteReference(name) => out
                    .push(Event::FootnoteReference(format!("note-{}", name.to_lowercase()).into())),
                Event::Start(Tag::FootnoteDefinition(name)) => out.push(Event::Start(
                    Tag::FootnoteDefinition(format!("note-{}", name.to_lowercase()).into()),
                )),
                event => out.push(event),
            }
        }
        let mut written = String::with_capacity(markdown.len() * 2);
        pulldown_cmark::html::push_html(&mut written, out.into_iter());
        Ok(written.replace("\r\n", "\n"))
    }
}

struct Ids {
    taken: HashSet<String>,
    repeats: usize,
}

impl Ids {
    /// A heading's words in lower case with hyphens between them, and a number if that is taken.
    fn for_heading(&mut self, text: &str) -> String {
        let kept: String = text
            .to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric() || c.is_whitespace() || *c == '-')
            .collect();
        let base = kept.split_whitespace().collect::<Vec<_>>().join("-");
        let mut id = base.clone();
        while id.is_empty() || !self.taken.insert(id.clone()) {
            self.repeats += 1;
            id = format!("{base}-{}", self.repeats);
        }
        id
    }
}
