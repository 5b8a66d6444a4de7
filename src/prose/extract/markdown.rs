use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::{Builder, Role, Syntax, html};
use crate::markdown::parse;

/// The lines of an HTML block, without the list indents and quote marks between them.
#[derive(Default)]
struct HtmlBlock {
    text: String,
    /// Where each line starts, in `text` and in the source.
    lines: Vec<(usize, usize)>,
}

impl HtmlBlock {
    fn origin(&self, at: usize) -> usize {
        let line = self.lines.partition_point(|(start, _)| *start <= at).saturating_sub(1);
        self.lines.get(line).map_or(0, |(start, origin)| origin + at - start)
    }
}

/// The kinds of block that the parser is in.
#[derive(Default)]
struct Place {
    in_code_block: bool,
    in_footnote: bool,
    in_table_head: bool,
}

impl Place {
    fn enter(&mut self, builder: &mut Builder, tag: &Tag) {
        end_block(builder);
        self.in_code_block = matches!(tag, Tag::CodeBlock(_));
        self.in_footnote |= matches!(tag, Tag::FootnoteDefinition(_));
        self.in_table_head |= *tag == Tag::TableHead;
        match tag {
            Tag::Table(_) => builder.open_table(),
            Tag::TableRow | Tag::TableHead => builder.grid().next_row(),
            Tag::List(_) => builder.lists += 1,
            _ => {}
        }
        builder.role = match tag {
            Tag::Heading { level, .. } => Role::Heading(*level as u8),
            Tag::TableCell => Role::Cell(builder.grid().next_cell(1, 1, self.in_table_head)),
            _ if self.in_footnote => Role::Aside,
            _ => builder.running_role(),
        };
    }

    fn leave(&mut self, builder: &mut Builder, end: TagEnd) {
        end_block(builder);
        self.in_code_block = false;
        match end {
            TagEnd::FootnoteDefinition => self.in_footnote = false,
            TagEnd::TableHead => self.in_table_head = false,
            TagEnd::Table => drop(builder.grids.pop()),
            TagEnd::List(_) => builder.lists = builder.lists.saturating_sub(1),
            _ => {}
        }
        builder.role = if self.in_footnote { Role::Aside } else { builder.running_role() };
    }
}

pub(super) fn extract(builder: &mut Builder, source: &str, body: usize) {
    let (mut place, mut raw) = (Place::default(), HtmlBlock::default());
    for (event, span) in parse(&source[body..]) {
        let span = body + span.start..body + span.end;
        match event {
            Event::Text(text) if !place.in_code_block && !builder.html.is_hidden() => {
                builder.push(&text, source, span)
            }
            Event::Code(text) => {
                builder.code += 1;
                builder.push(&text, source, span);
                builder.code -= 1;
            }
            Event::SoftBreak | Event::HardBreak | Event::FootnoteReference(_) => {
                builder.push_char(' ', span)
            }
            Event::Html(_) => {
                raw.lines.push((raw.text.len(), span.start));
                raw.text.push_str(&source[span]);
            }
            Event::End(TagEnd::HtmlBlock) => {
                let raw = std::mem::take(&mut raw);
                let first = builder.blocks.len();
                html::extract(builder, &raw.text, &|at| raw.origin(at));
                builder.flush();
                for block in &mut builder.blocks[first..] {
                    block.is_raw_html = true;
                }
            }
            Event::InlineHtml(_) => {
                html::extract(builder, &source[span.clone()], &|at| span.start + at)
            }
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                start_link(
                    builder,
                    source,
                    &format!("{scheme}{dest_url}"),
                    &title,
                    span,
                    Syntax::Link,
                );
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                builder.push_char(' ', span.start..span.start);
                start_link(builder, source, &dest_url, &title, span, Syntax::Image);
            }
            Event::End(end @ (TagEnd::Link | TagEnd::Image)) => {
                if let Some(place) = builder.open.iter().rposition(|open| open.element.is_none()) {
                    builder.close_link(place);
                }
                if end == TagEnd::Image {
                    builder.push_char(' ', span.end..span.end);
                }
            }
            Event::Start(Tag::Strikethrough) => builder.struck += 1,
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::End(TagEnd::Strikethrough) => {
                builder.struck = builder.struck.saturating_sub(1);
                builder.push_char(' ', span.end..span.end);
            }
            Event::Start(tag) => place.enter(builder, &tag),
            Event::End(end) => place.leave(builder, end),
            _ => {}
        }
    }
}

/// A tag left open in one paragraph must not hide the paragraphs after it.
fn end_block(builder: &mut Builder) {
    if !builder.block.text.is_empty() {
        while !builder.open.is_empty() {
            builder.close_link(0);
        }
    }
    builder.flush();
    (builder.code, builder.struck, builder.quoted, builder.html) = Default::default();
}

fn start_link(
    builder: &mut Builder,
    source: &str,
    target: &str,
    title: &str,
    span: Range<usize>,
    syntax: Syntax,
) {
    builder.open_link(target, title, span.clone(), syntax, None);
    // A citation's title is the reason for it, and is not checked itself.
    if !title.is_empty() && builder.open.last().is_some_and(|open| open.link.citation().is_none()) {
        builder.aside(|aside| aside.push(title, source, span));
    }
}
