//! Reduces Markdown, HTML or plain text to blocks of the words that a reader sees, each byte of
//! which remembers where it stands in the source.

pub mod admonition;
mod html;
mod markdown;
pub mod marker;
mod plain;
mod table;

use std::ops::Range;

use self::marker::Marker;
pub use self::table::Cell;
use self::table::Grid;
use crate::project::{Inline, inline_offsets};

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
    fn new(target: &str, title: &str, origin: Range<usize>, syntax: Syntax) -> Self {
        let (target, title) = (target.trim().to_owned(), title.trim().to_owned());
        Self { range: 0..0, target, title, origin, syntax }
    }

    /// What follows `fig:`, if this is a citation.
    pub fn citation(&self) -> Option<&str> {
        let (scheme, key) = self.target.split_at_checked(4)?;
        (scheme.eq_ignore_ascii_case("fig:") && self.syntax != Syntax::Image).then_some(key.trim())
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
    /// The parts that are struck out, or in a `<q>`, whose quotation marks are not in the text.
    pub disowned: Vec<Range<usize>>,
    pub role: Role,
    /// Whether it is a title or an alt text of something in the block after it.
    pub is_tooltip: bool,
    /// Whether it is in a block of HTML inside Markdown, where Markdown is not read.
    pub is_raw_html: bool,
    /// Whether it is in an element, such as `<svg>`, that a `<span>` would break.
    pub takes_no_tags: bool,
}

/// Adds a range to sorted ones, joining it to the last if they touch.
fn extend(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    match ranges.last_mut() {
        Some(last) if last.end == range.start => last.end = range.end,
        _ => ranges.push(range),
    }
}

/// Whether one of some sorted ranges has an offset.
pub fn covers(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= at);
    ranges.get(next).is_some_and(|range| range.contains(&at))
}

impl Block {
    pub fn citations(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| link.citation().is_some())
    }

    pub fn cell(&self) -> Option<Cell> {
        if let Role::Cell(cell) = self.role { Some(cell) } else { None }
    }

    /// Where all of it stands in the source.
    pub fn whole(&self) -> Range<usize> {
        self.span(0..self.text.len())
    }

    /// The source that a part of the text came from.
    pub fn span(&self, range: Range<usize>) -> Range<usize> {
        let after_last = self.origins.last().map_or(0, |origin| origin.1);
        let start = self.origins.get(range.start).map_or(after_last, |origin| origin.0);
        let end = if range.is_empty() { start } else { self.origins[range.end - 1].1.max(start) };
        start as usize..end as usize
    }
}

/// A text, as its reader meets it.
pub type Extracted = (Vec<Block>, Vec<Marker>);

struct OpenLink {
    link: Link,
    /// The HTML element that it ends with, or nothing for a Markdown link.
    element: String,
    /// How many elements of that name are open inside it.
    depth: usize,
}

/// How many elements are open that do each thing to their text.
#[derive(Default)]
struct Depths {
    code: usize,
    disowned: usize,
    hidden: usize,
    tagless: usize,
    superscript: usize,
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
    in_footnote: bool,
    depths: Depths,
    html: html::State,
}

impl Builder {
    fn push_char(&mut self, c: char, origin: Range<usize>) {
        let block = &mut self.block;
        let last = block.text.chars().next_back().unwrap_or(' ');
        let c = match c {
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => return,
            // A thin space after a digit may separate thousands.
            '\u{2009}' | '\u{202f}' if last.is_ascii_digit() => '\u{202f}',
            '\u{2010}' | '\u{2011}' | '\u{2012}' | '\u{fe63}' | '\u{ff0d}' => '-',
            c if c.is_whitespace() && last == ' ' => return,
            c if c.is_whitespace() => ' ',
            c => c,
        };
        let start = block.text.len();
        block.text.push(c);
        block.takes_no_tags |= self.depths.tagless > 0;
        block.origins.resize(block.text.len(), (origin.start as u32, origin.end as u32));
        if self.depths.code > 0 && !self.open.iter().any(|open| open.link.citation().is_some()) {
            extend(&mut block.code, start..block.text.len());
        }
        if self.depths.disowned > 0 {
            extend(&mut block.disowned, start..block.text.len());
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
        match self.lists {
            _ if self.in_footnote => Role::Aside,
            0 => Role::Text,
            depth => Role::Item(depth),
        }
    }

    /// Adds text that stands in the source exactly as given, at `offset`.
    fn push_verbatim(&mut self, text: &str, offset: usize) {
        for (at, c) in text.char_indices() {
            self.push_char(c, offset + at..offset + at + c.len_utf8());
        }
    }

    /// Adds text that `span` of `source` was decoded into.
    fn push(&mut self, text: &str, source: &str, span: Range<usize>) {
        let raw = source.get(span.clone()).unwrap_or_default();
        match raw.rfind(text).filter(|_| !raw.starts_with('&') || raw == text) {
            Some(at) => self.push_verbatim(text, span.start + at),
            None => text.chars().for_each(|c| self.push_char(c, span.clone())),
        }
    }

    fn open_link(&mut self, mut link: Link, element: &str) {
        if self.open.len() == OPEN_LINKS {
            self.close_link(0);
        }
        link.range.start = self.block.text.len();
        self.open.push(OpenLink { link, element: element.to_owned(), depth: 0 });
    }

    fn close_link(&mut self, place: usize) {
        let mut link = self.open.remove(place).link;
        link.range.end = self.block.text.len();
        self.block.links.push(link);
    }

    fn close_links(&mut self, is_ended: impl Fn(&OpenLink) -> bool) {
        while let Some(place) = self.open.iter().position(&is_ended) {
            self.close_link(place);
        }
    }

    /// Ends the block. An HTML link around several blocks goes on into the next; a citation ends
    /// with the first that has text.
    fn flush(&mut self) {
        let end = self.block.text.len();
        self.open.retain_mut(|OpenLink { link, .. }| {
            let range = std::mem::take(&mut link.range.start)..end;
            let has_text = !range.is_empty();
            self.block.links.extend(has_text.then(|| Link { range, ..link.clone() }));
            !has_text || link.citation().is_none()
        });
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
        let blocks = aside.finish().0.into_iter();
        self.blocks.extend(blocks.map(|block| Block { is_tooltip: true, ..block }));
    }

    fn finish(mut self) -> Extracted {
        self.close_links(|_| true);
        self.flush();
        (self.blocks, self.markers)
    }
}

/// The blocks of a setting that is prose.
fn of_inline(source: &str, inline: &Inline) -> Vec<Block> {
    let offsets = inline_offsets(source, inline);
    let origin = |at: usize| offsets[at.min(offsets.len() - 1)];
    let (mut blocks, _) = read(inline.get_ref(), Format::Markdown, &[], 0);
    for block in &mut blocks {
        block.role = Role::Aside;
        for (start, end) in &mut block.origins {
            (*start, *end) = (origin(*start as usize) as u32, origin(*end as usize) as u32);
        }
        for link in &mut block.links {
            link.origin = origin(link.origin.start)..origin(link.origin.end);
        }
    }
    blocks
}

/// The blocks of a file's `front` matter, then of its text from `body` on.
pub fn read(text: &str, format: Format, front: &[&Inline], body: usize) -> Extracted {
    let mut builder = Builder::default();
    builder.blocks.extend(front.iter().flat_map(|inline| of_inline(text, inline)));
    match format {
        Format::Markdown => markdown::extract(&mut builder, text, body),
        Format::Html => html::extract(&mut builder, &text[body..], body),
        Format::Plain => plain::extract(&mut builder, text, body),
    }
    builder.finish()
}
