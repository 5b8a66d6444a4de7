//! What names each cell of a table: its row's other cells, and the headers above it.

use std::collections::BTreeMap;

use super::query::{Query, Reach};
use crate::prose::extract::{Cell, Link, Role};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Passage, Said, Spot};
use crate::term::Word;

/// What the row or the column of a cell says.
#[derive(Clone, Default)]
pub struct Line<'a> {
    pub query: Query<'a>,
    /// The place among the table's blocks of its last header.
    pub header: Option<usize>,
    /// A citation in its header.
    pub link: Option<&'a Link>,
    /// Whether its headers have words that the checker does not know.
    pub has_unknown: bool,
}

/// Where a cell of the table's body is.
#[derive(Clone, Copy)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

#[derive(Default)]
pub struct Layout<'a> {
    /// For each block. None for a header.
    pub places: Vec<Option<Place>>,
    pub rows: BTreeMap<usize, Line<'a>>,
    pub columns: BTreeMap<usize, Line<'a>>,
    /// What the first header says of the whole table, with what stands around that.
    pub around: Query<'a>,
    /// For each row, the columns of the cells that name something, and what they name.
    names: BTreeMap<usize, Vec<(usize, Query<'a>)>>,
    /// The blocks whose numbers only label their rows.
    labels: Vec<usize>,
}

/// Whether a cell has a figure, a verdict or a citation.
fn is_data(cell: &Passage) -> bool {
    cell.all().any(|it| it.is_number() || it.letter == VERDICT || it.link.is_some())
}

fn is_header(number: usize, row: &[(usize, Cell)], passages: &[Passage]) -> bool {
    let is_of_body = |&(place, cell): &(usize, Cell)| {
        let own = &passages[place];
        is_data(own) || (cell.column == 0 && own.all().any(|it| it.is_measured()))
    };
    (row.iter().all(|(_, cell)| cell.is_header) && (number == 0 || row.len() > 1))
        || (number < 2 && row.len() > 1 && !row.iter().any(is_of_body))
}

impl<'a> Line<'a> {
    /// Adds a header, whose words come before those that are already there.
    fn add(&mut self, place: usize, passage: &Passage<'a>, wanted: impl Fn(Facet) -> bool) {
        let own = Query::of(passage.all().filter(|it| !it.is_aside), Reach::Header);
        let query = own.keeping(|clue| wanted(clue.facet)).above(&self.query);
        let link = passage.terms.iter().find_map(|term| term.link);
        let link = link.filter(|link| link.target.contains('*')).or(self.link);
        (self.query, self.header, self.link) = (query, Some(place), link);
    }
}

impl<'a> Layout<'a> {
    pub fn new(passages: &[Passage<'a>], context: &Query<'a>) -> Self {
        let mut by_row: BTreeMap<usize, Vec<(usize, Cell)>> = BTreeMap::new();
        for (place, passage) in passages.iter().enumerate() {
            if let (Role::Cell(cell), false) = (passage.block.role, passage.block.is_tooltip) {
                by_row.entry(cell.row).or_default().push((place, cell));
            }
        }
        let cells = || by_row.values().flatten().map(|(_, cell)| cell);
        let width = cells().map(|it| it.columns().end).max().unwrap_or(0);
        let last = cells().map(|it| it.row).max().unwrap_or(0);
        let rows = Vec::from_iter(by_row.values());
        let headers = (0..rows.len()).take_while(|it| is_header(*it, rows[*it], passages)).count();
        let mut layout = Self { places: vec![None; passages.len()], ..Self::default() };
        for (number, cells) in rows[..headers].iter().enumerate() {
            for (next, &(place, cell)) in cells.iter().enumerate() {
                // Markdown has no spans, so an empty header goes on from the one before it.
                let until = cells.get(next + 1).map_or(width, |(_, next)| next.column);
                let goes_on = number + 1 < headers && cell.columns().len() == 1 && cell.column > 0;
                for line in if goes_on { cell.column..until } else { cell.columns() } {
                    let line = layout.columns.entry(line).or_default();
                    line.add(place, &passages[place], |_| true);
                    line.has_unknown |= passages[place].all().any(|it| it.letter == UNKNOWN);
                }
            }
        }
        let corner = layout.columns.get(&0).map(|it| it.query.clone()).unwrap_or_default();
        let (is_ranked, mut group) = (corner.has(Word::Rank), Line::default());
        for cells in &rows[headers..] {
            if let [(place, cell)] = cells[..]
                && let is_group = passages[place].all().any(|it| it.names(Facet::Group))
                && (cell.columns().len() > 1 || (width > 1 && is_group))
                && !is_data(&passages[place])
            {
                group = Line::default();
                group.add(place, &passages[place], |_| true);
                continue;
            }
            for &(place, cell) in cells.iter().rev() {
                layout.places[place] = Some(Place { row: cell.row, column: cell.column });
                let (own, is_first) = (&passages[place], cell.column == 0 && !is_ranked);
                let is_long = own.all().filter(|it| it.letter != SILENT).count() > 3;
                if !is_first && (is_long || is_data(own)) {
                    continue;
                }
                let mut names = Line::default();
                names.add(place, own, Facet::is_subject);
                layout.names.entry(cell.row).or_default().push((cell.column, names.query));
                let is_name = own.all().any(|it| it.letter == NAME);
                let is_wanted = |facet| match facet {
                    Facet::Noun => is_first && !is_name,
                    _ => is_first || facet.is_subject() || facet == Facet::Measure,
                };
                let is_average = matches!(&own.terms[..], [only] if only.has(Word::Average));
                let is_unknown =
                    |it: Spot| (it.letter == UNKNOWN && (is_first || is_name)) || it.is(&["total"]);
                for spanned in cell.rows().take(last + 1 - cell.row) {
                    let line = layout.rows.entry(spanned).or_insert_with(|| group.clone());
                    line.add(place, own, is_wanted);
                    line.has_unknown |= (is_first && is_average) || own.all().any(is_unknown);
                }
            }
        }
        // A first column of 1, 2, 3… numbers the rows, which may be runs.
        let first = Vec::from_iter(rows[headers..].iter().map(|row| row[0]).zip(1u32..));
        let text = |place: usize| passages[place].block.text.trim();
        let is_in_order = first.iter().all(|((place, _), it)| text(*place) == it.to_string());
        if is_in_order && first.len() > 1 && !corner.names(Facet::Label) && !is_ranked {
            for ((place, cell), number) in first {
                layout.labels.push(place);
                if let (Some(row), true) = (layout.rows.get_mut(&cell.row), corner.has(Word::Runs))
                {
                    row.query.set(Said::Run(number), Reach::Header);
                }
            }
        }
        if width > 1 && !is_ranked {
            layout.around = corner.keeping(|it| !matches!(it.facet, Facet::Noun | Facet::Label));
        }
        let asks = layout.columns.values().find_map(|line| line.query.get(Facet::Question));
        layout.around.under(&Query { clues: Vec::from_iter(asks.cloned()) });
        layout.around.under(&context.keeping(|clue| clue.facet != Facet::Noun));
        layout
    }

    pub fn is_label(&self, block: usize) -> bool {
        self.labels.binary_search(&block).is_ok()
    }

    /// What stands around one of the table's blocks.
    pub fn context(&self, block: usize) -> Query<'a> {
        let mut query = Query::default();
        if let Some(Place { row, column }) = self.places[block] {
            query = self.columns.get(&column).map(|line| line.query.clone()).unwrap_or_default();
            // Of two names of one kind in a row, the nearer on its left counts.
            let left = self.names.get(&row).into_iter().flatten().filter(|(own, _)| *own < column);
            left.for_each(|(_, names)| query.under(names));
            let line = self.rows.get(&row).filter(|line| line.header != Some(block));
            line.into_iter().for_each(|line| query.under(&line.query));
        }
        query.under(&self.around);
        query
    }
}
