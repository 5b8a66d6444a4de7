//! What names each cell of a table: its row's other cells, and the headers above it.

use std::collections::BTreeMap;

use crate::prose::extract::{Cell, Link};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Passage, Query, Reach, Said};

/// A figure, a verdict or a citation.
pub const DATA: Like = Like(|it| it.is(NUMBER | VERDICT | IN_LINK));

/// What the row or the column of a cell says.
#[derive(Clone, Default)]
pub struct Line<'a> {
    pub query: Query,
    /// The place among the table's blocks of its last header, and that header's text.
    pub header: usize,
    pub text: &'a str,
    /// A citation in its header.
    pub link: Option<&'a Link>,
    /// Whether its headers have words that the checker does not know.
    pub has_unknown: bool,
    /// Whether it is called "Average".
    pub is_average: bool,
}

#[derive(Default)]
pub struct Layout<'a> {
    /// For each block, where it is in the table's body.
    pub places: Vec<Option<Cell>>,
    pub rows: BTreeMap<usize, Line<'a>>,
    pub columns: BTreeMap<usize, Line<'a>>,
    /// For each row, the columns of the cells that name something, and what they name.
    names: BTreeMap<usize, Vec<(usize, Query)>>,
}

/// The cells of a row, each with the place of its block.
type Row = Vec<(usize, Cell)>;

fn is_header(number: usize, row: &Row, passages: &[Passage]) -> bool {
    let is_of_body = |&(place, cell): &(usize, Cell)| {
        passages[place].all().has(DATA | (SUBJECT & (cell.column == 0)))
    };
    (row.iter().all(|(_, cell)| cell.is_header) && (number == 0 || row.len() > 1))
        || (number < 2 && row.len() > 1 && !row.iter().any(is_of_body))
}

impl<'a> Line<'a> {
    /// Adds a header, whose words come before those that are already there.
    fn add(&mut self, place: usize, passage: &Passage<'a>, wanted: impl Fn(Facet) -> bool) {
        let own = Query::of(passage.all().each(!ASIDE), Reach::Header);
        self.query = own.keeping(|clue| wanted(clue.facet)).above(&self.query);
        let link = passage.terms.iter().find_map(|term| term.link);
        self.link = link.filter(|link| link.target.contains('*')).or(self.link);
        (self.header, self.text) = (place, passage.block.text.trim());
        self.is_average = passage.terms.len() == 1 && passage.at(0).is(Word::Average);
    }
}

impl<'a> Layout<'a> {
    /// Also places each of a table's blocks in what stands around it.
    pub fn new(passages: &mut [Passage<'a>], context: &Query) -> Self {
        let mut rows: BTreeMap<usize, Row> = BTreeMap::new();
        for (place, Passage { block, .. }) in passages.iter().enumerate() {
            if let (Some(cell), false) = (block.cell(), block.is_tooltip) {
                rows.entry(cell.row).or_default().push((place, cell));
            }
        }
        let rows = Vec::from_iter(rows.into_values());
        let width = rows.iter().flatten().map(|(_, it)| it.columns().end).max().unwrap_or(0);
        let headers = (0..rows.len()).take_while(|it| is_header(*it, &rows[*it], passages)).count();
        let (head, body) = rows.split_at(headers);
        let mut layout = Self { places: vec![None; passages.len()], ..Self::default() };
        layout.read_head(head, width, passages);
        let corner = layout.columns.get(&0).map(|it| it.query.clone()).unwrap_or_default();
        let is_ranked = corner.has(Word::Rank);
        layout.read_body(body, width, is_ranked, passages);

        // A first column of 1, 2, 3… numbers the rows, which may be runs.
        let first = || body.iter().map(|row| row[0]).zip(1u32..);
        let is_in_order =
            first().all(|((place, _), it)| passages[place].block.text.trim() == it.to_string());
        if is_in_order && body.len() > 1 && !corner.names(Facet::Label) && !is_ranked {
            for ((place, cell), number) in first() {
                passages[place].setting.is_label = true;
                if let (Some(row), true) = (layout.rows.get_mut(&cell.row), corner.has(Word::Runs))
                {
                    row.query.set(Said::Run(number), Reach::Header);
                }
            }
        }
        // The first header speaks of the whole table.
        let mut around = corner.keeping(|it| {
            width > 1 && !is_ranked && !matches!(it.facet, Facet::Noun | Facet::Label)
        });
        for line in layout.columns.values() {
            around.fill_from(&line.query.keeping(|it| it.facet == Facet::Question));
        }
        around.fill_from(&context.without(Facet::Noun));
        for (block, passage) in passages.iter_mut().enumerate() {
            passage.place(layout.headers_of(block).above(&around));
            passage.setting.is_header = layout.places[block].is_none() && !passage.block.is_tooltip;
        }
        layout
    }

    fn read_head(&mut self, rows: &[Row], width: usize, passages: &[Passage<'a>]) {
        for (number, cells) in rows.iter().enumerate() {
            for (next, &(place, cell)) in cells.iter().enumerate() {
                // Markdown has no spans, so an empty header goes on from the one before it.
                let until = cells.get(next + 1).map_or(width, |(_, next)| next.column);
                let goes_on =
                    number + 1 < rows.len() && cell.columns().len() == 1 && cell.column > 0;
                for line in if goes_on { cell.column..until } else { cell.columns() } {
                    let line = self.columns.entry(line).or_default();
                    line.add(place, &passages[place], |_| true);
                    line.has_unknown |= passages[place].all().has(UNKNOWN);
                }
            }
        }
    }

    fn read_body(&mut self, rows: &[Row], width: usize, is_ranked: bool, passages: &[Passage<'a>]) {
        let (last, mut group) = (rows.last().map_or(0, |it| it[0].1.row), Line::default());
        for cells in rows {
            if let [(place, cell)] = cells[..]
                && (cell.columns().len() > 1
                    || (width > 1 && passages[place].all().has(Facet::Group)))
                && !passages[place].all().has(DATA)
            {
                group = Line::default();
                group.add(place, &passages[place], |_| true);
                continue;
            }
            for &(place, cell) in cells.iter().rev() {
                self.places[place] = Some(cell);
                let (own, is_first) = (&passages[place], cell.column == 0 && !is_ranked);
                if !is_first && (own.all().each(!SILENT).count() > 3 || own.all().has(DATA)) {
                    continue;
                }
                let names = Query::of(own.all().each(!ASIDE), Reach::Header)
                    .keeping(|it| it.facet.is_subject());
                self.names.entry(cell.row).or_default().push((cell.column, names));
                let is_name = own.all().has(NAME);
                let is_wanted = |facet| match facet {
                    Facet::Noun => is_first && !is_name,
                    _ => is_first || facet.is_subject() || facet == Facet::Measure,
                };
                for spanned in cell.rows().take(last + 1 - cell.row) {
                    let line = self.rows.entry(spanned).or_insert_with(|| group.clone());
                    line.add(place, own, is_wanted);
                    line.has_unknown |= (is_first && line.is_average)
                        || own.all().has((UNKNOWN & (is_first || is_name)) | "total");
                }
            }
        }
    }

    /// What the column and the row of one of the table's blocks say.
    fn headers_of(&self, block: usize) -> Query {
        let Some(Cell { row, column, .. }) = self.places[block] else { return Query::default() };
        let mut query =
            self.columns.get(&column).map(|line| line.query.clone()).unwrap_or_default();
        // Of two names of one kind in a row, the nearer on its left counts.
        let left = self.names.get(&row).into_iter().flatten().filter(|(own, _)| *own < column);
        let line = self.rows.get(&row).filter(|line| line.header != block);
        left.map(|(_, names)| names)
            .chain(line.map(|it| &it.query))
            .for_each(|it| query.fill_from(it));
        query
    }
}
