use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::{Builder, Link, Role, Syntax, html};
use crate::markdown::parse;

pub(super) fn extract(builder: &mut Builder, source: &str, body: usize) {
    // A block of HTML, with spaces for the quote marks between its lines, and where it starts.
    let (mut raw, mut start) = (String::new(), 0);
    for (event, span) in parse(&source[body..]) {
        let span = body + span.start..body + span.end;
        match event {
            Event::Text(text) if builder.depths.hidden == 0 => builder.push(&text, source, span),
            Event::Code(text) => {
                builder.depths.code += 1;
                builder.push(&text, source, span);
                builder.depths.code -= 1;
            }
            Event::SoftBreak | Event::HardBreak | Event::FootnoteReference(_) => {
                builder.push_char(' ', span)
            }
            Event::Html(_) => {
                start = if raw.is_empty() { span.start } else { start };
                raw += &" ".repeat(span.start.saturating_sub(start + raw.len()));
                raw += &source[span];
            }
            Event::End(TagEnd::HtmlBlock) => {
                let first = builder.blocks.len();
                html::extract(builder, &std::mem::take(&mut raw), start);
                builder.flush();
                builder.blocks[first..].iter_mut().for_each(|block| block.is_raw_html = true);
            }
            Event::InlineHtml(_) => html::extract(builder, &source[span.clone()], span.start),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let target = format!("{scheme}{dest_url}");
                start_link(builder, source, Link::new(&target, &title, span, Syntax::Link));
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                builder.push_char(' ', span.start..span.start);
                start_link(builder, source, Link::new(&dest_url, &title, span, Syntax::Image));
            }
            Event::End(end @ (TagEnd::Link | TagEnd::Image)) => {
                if let Some(place) = builder.open.iter().rposition(|open| open.element.is_empty()) {
                    builder.close_link(place);
                }
                if end == TagEnd::Image {
                    builder.push_char(' ', span.end..span.end);
                }
            }
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::Start(Tag::Strikethrough) => builder.depths.disowned += 1,
            Event::End(TagEnd::Strikethrough) => {
                builder.depths.disowned = builder.depths.disowned.saturating_sub(1);
                builder.push_char(' ', span.end..span.end);
            }
            Event::Start(tag) => enter(builder, &tag),
            Event::End(end) => leave(builder, end),
            _ => {}
        }
    }
}

fn enter(builder: &mut Builder, tag: &Tag) {
    end_block(builder);
    match tag {
        Tag::Heading { level, .. } => builder.role = Role::Heading(*level as u8),
        Tag::CodeBlock(_) => builder.depths.hidden = 1,
        Tag::FootnoteDefinition(_) => builder.in_footnote = true,
        Tag::List(_) => builder.lists += 1,
        Tag::Table(_) => builder.open_table(),
        Tag::TableRow | Tag::TableHead => builder.grid().next_row(),
        Tag::TableCell => {
            let grid = builder.grid();
            builder.role = Role::Cell(grid.next_cell(1, 1, grid.row == 1));
        }
        _ => {}
    }
}

fn leave(builder: &mut Builder, end: TagEnd) {
    match end {
        TagEnd::FootnoteDefinition => builder.in_footnote = false,
        TagEnd::List(_) => builder.lists = builder.lists.saturating_sub(1),
        TagEnd::Table => drop(builder.grids.pop()),
        _ => {}
    }
    end_block(builder);
}

/// A tag left open in one paragraph must not hide the paragraphs after it.
fn end_block(builder: &mut Builder) {
    let has_text = !builder.block.text.is_empty();
    builder.close_links(|_| has_text);
    builder.flush();
    (builder.depths, builder.html) = Default::default();
    builder.role = builder.running_role();
}

fn start_link(builder: &mut Builder, source: &str, link: Link) {
    // A citation's title is the reason for it, and is not checked itself.
    if !link.title.is_empty() && link.citation().is_none() {
        builder.aside(|aside| aside.push(&link.title, source, link.origin.clone()));
    }
    builder.open_link(link, "");
}
