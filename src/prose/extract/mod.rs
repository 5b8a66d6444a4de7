//! Reduces Markdown, HTML or plain text to blocks of the words that a reader sees, each byte of
//! which remembers where it stands in the source.

pub mod admonition;
mod html;
mod inline;
mod markdown;
mod marker;
mod plain;
mod table;

use std::ops::Range;

pub use self::marker::{Exempt, Marker};
pub use self::table::Cell;
use self::table::Grid;
use crate::project::Inline;

/// Open links are carried from block to block, so their number is bounded.
const OPEN_LINKS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Html,
    Plain,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Text,
    Heading(u8),
    Cell(Cell),
    /// A table's caption.
    Caption,
    /// An item of a list, and how many lists it is in.
    Item(usize),
    /// Front matter or a footnote: under no heading.
    Aside,
}

/// How a link was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Link,
    Image,
    /// An `href` or `src` attribute.
    Attribute,
    DataFig,
}

#[derive(Debug, Clone)]
pub struct Link {
    /// Its text, in the block.
    pub range: Range<usize>,
    pub target: String,
    pub title: String,
    /// In the source: the whole of a Markdown link, or an attribute's value.
    pub origin: Range<usize>,
    pub syntax: Syntax,
}

impl Link {
    /// What follows `fig:`, if this is a citation.
    pub fn citation(&self) -> Option<&str> {
        let (scheme, key) =
            self.target.split_at_checked(4).filter(|_| self.syntax != Syntax::Image)?;
        scheme.eq_ignore_ascii_case("fig:").then_some(key.trim())
    }
}

#[derive(Debug, Default)]
pub struct Block {
    /// With each run of white space as one plain space.
    pub text: String,
    /// For each byte, where its character starts and ends in the source.
    origins: Vec<(u32, u32)>,
    /// In order of their start.
    pub links: Vec<Link>,
    pub code: Vec<Range<usize>>,
    struck: Vec<Range<usize>>,
    /// The parts in a `<q>`, whose quotation marks are not in the text.
    pub quoted: Vec<Range<usize>>,
    pub role: Role,
    /// Whether it is a title or an alt text of something in the block after it.
    pub is_tooltip: bool,
    /// Whether it is in a block of HTML inside Markdown, where Markdown is not read.
    pub is_raw_html: bool,
}

/// Adds a range to sorted ones, joining it to the last if they touch.
fn extend(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    match ranges.last_mut() {
        Some(last) if last.end == range.start => last.end = range.end,
        _ => ranges.push(range),
    }
}

impl Block {
    pub fn is_struck(&self, at: usize) -> bool {
        let next = self.struck.partition_point(|range| range.end <= at);
        self.struck.get(next).is_some_and(|range| range.contains(&at))
    }

    /// The source that a part of the text came from.
    pub fn span(&self, range: Range<usize>) -> Range<usize> {
        let after_last = self.origins.last().map_or(0, |origin| origin.1);
        let start = self.origins.get(range.start).map_or(after_last, |origin| origin.0);
        let end = if range.is_empty() { start } else { self.origins[range.end - 1].1.max(start) };
        start as usize..end as usize
    }
}

struct OpenLink {
    link: Link,
    /// The HTML element that it ends with, and how many of that name are open inside it.
    element: Option<(String, usize)>,
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    block: Block,
    markers: Vec<Marker>,
    open: Vec<OpenLink>,
    role: Role,
    /// The tables that are open, outermost first, and how many there have been.
    grids: Vec<Grid>,
    tables: usize,
    /// How many lists are open.
    lists: usize,
    /// How many elements are open whose text is code.
    code: usize,
    /// How many are open whose text is struck out.
    struck: usize,
    quoted: usize,
    html: html::State,
}

impl Builder {
    fn push_char(&mut self, c: char, origin: Range<usize>) {
        let block = &mut self.block;
        let after_digit = block.text.ends_with(|c: char| c.is_ascii_digit());
        let c = match c {
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => return,
            // A thin space after a digit may separate thousands.
            '\u{2009}' | '\u{202f}' if after_digit => '\u{202f}',
            '\u{2010}' | '\u{2011}' | '\u{2012}' | '\u{fe63}' | '\u{ff0d}' => '-',
            c if c.is_whitespace() && (block.text.is_empty() || block.text.ends_with(' ')) => {
                return;
            }
            c if c.is_whitespace() => ' ',
            c => c,
        };
        let start = block.text.len();
        block.text.push(c);
        block.origins.resize(block.text.len(), (origin.start as u32, origin.end as u32));
        if self.code > 0 && !self.open.iter().any(|open| open.link.citation().is_some()) {
            extend(&mut block.code, start..block.text.len());
        }
        if self.struck > 0 {
            extend(&mut block.struck, start..block.text.len());
        }
        if self.quoted > 0 {
            extend(&mut block.quoted, start..block.text.len());
        }
    }

    fn open_table(&mut self) {
        self.tables += 1;
        self.grids.push(Grid::new(self.tables));
    }

    /// The innermost open table. A row or a cell outside any starts one.
    fn grid(&mut self) -> &mut Grid {
        if self.grids.is_empty() {
            self.open_table();
        }
        let innermost = self.grids.len() - 1;
        &mut self.grids[innermost]
    }

    /// The role of text that is neither a heading nor a cell.
    fn running_role(&self) -> Role {
        if self.lists > 0 { Role::Item(self.lists) } else { Role::Text }
    }

    /// Adds text that stands in the source exactly as given, at `offset`.
    fn push_verbatim(&mut self, text: &str, offset: usize) {
        text.char_indices()
            .for_each(|(at, c)| self.push_char(c, offset + at..offset + at + c.len_utf8()));
    }

    /// Adds text that `span` of `source` was decoded into.
    fn push(&mut self, text: &str, source: &str, span: Range<usize>) {
        let raw = source.get(span.clone()).unwrap_or_default();
        match raw.rfind(text).filter(|_| !raw.starts_with('&') || raw == text) {
            Some(at) => self.push_verbatim(text, span.start + at),
            None => text.chars().for_each(|c| self.push_char(c, span.clone())),
        }
    }

    fn open_link(
        &mut self,
        target: &str,
        title: &str,
        origin: Range<usize>,
        syntax: Syntax,
        element: Option<&str>,
    ) {
        if self.open.len() == OPEN_LINKS {
            self.close_link(0);
        }
        let at = self.block.text.len();
        let link = Link {
            range: at..at,
            target: target.trim().to_owned(),
            title: title.trim().to_owned(),
            origin,
            syntax,
        };
        self.open.push(OpenLink { link, element: element.map(|name| (name.to_owned(), 0)) });
    }

    fn close_link(&mut self, place: usize) {
        let mut link = self.open.remove(place).link;
        link.range.end = self.block.text.len();
        self.block.links.push(link);
    }

    /// Ends the block. An HTML link around several blocks goes on into the next; a citation ends
    /// with the first that has text.
    fn flush(&mut self) {
        let end = self.block.text.len();
        for mut open in std::mem::take(&mut self.open) {
            let has_text = open.link.range.start < end;
            if has_text {
                self.block
                    .links
                    .push(Link { range: open.link.range.start..end, ..open.link.clone() });
            }
            if !has_text || open.link.citation().is_none() {
                open.link.range = 0..0;
                self.open.push(open);
            }
        }
        let mut block = std::mem::take(&mut self.block);
        if !block.text.is_empty() || !block.links.is_empty() {
            block.links.sort_by_key(|link| link.range.start);
            self.blocks.push(Block { role: self.role, ..block });
        }
    }

    /// Adds a block of its own, such as a tooltip, without ending the one that is open.
    fn aside(&mut self, fill: impl FnOnce(&mut Self)) {
        let role = if matches!(self.role, Role::Heading(_)) { Role::Text } else { self.role };
        let mut aside = Self { role, ..Self::default() };
        fill(&mut aside);
        let blocks = aside.finish().into_iter();
        self.blocks.extend(blocks.map(|block| Block { is_tooltip: true, ..block }));
    }

    fn finish(mut self) -> Vec<Block> {
        while !self.open.is_empty() {
            self.close_link(0);
        }
        self.flush();
        self.blocks
    }
}

/// A text, as its reader meets it.
pub struct Extracted {
    pub blocks: Vec<Block>,
    pub markers: Vec<Marker>,
}

/// The blocks of the `inlines` of a file's front matter, then of its text from `body` on.
pub fn read<'a>(
    text: &str,
    format: Format,
    inlines: impl Iterator<Item = &'a Inline>,
    body: usize,
) -> Extracted {
    let mut builder = Builder::default();
    builder.blocks.extend(inlines.flat_map(|inline| inline::blocks(text, inline)));
    match format {
        Format::Markdown => markdown::extract(&mut builder, text, body),
        Format::Html => html::extract(&mut builder, &text[body..], &|at| body + at),
        Format::Plain => plain::extract(&mut builder, text, body),
    }
    let markers = std::mem::take(&mut builder.markers);
    Extracted { blocks: builder.finish(), markers }
}
