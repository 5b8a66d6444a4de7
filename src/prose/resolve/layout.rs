//! What names each cell of a table: its row's other cells, and the headers above it.

use std::collections::BTreeMap;

use super::query::{Query, Reach};
use crate::prose::extract::{Cell, Link, Role};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Passage, Said};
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

fn has_figure(passage: &Passage) -> bool {
    passage.terms.iter().any(|term| term.is_number())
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
        let cells = || by_row.values().flatten();
        let (width, last) =
            cells().fold((0, 0), |(w, l), (_, it)| (it.columns().end.max(w), it.row.max(l)));
        let (places, rows, columns) =
            (vec![None; passages.len()], BTreeMap::new(), BTreeMap::new());
        let mut layout = Self {
            places,
            rows,
            columns,
            around: Query::default(),
            names: BTreeMap::new(),
            labels: Vec::new(),
        };
        let is_name = |place: usize| passages[place].terms.iter().any(|it| it.letter == NAME);
        let is_data = |place: usize| {
            has_figure(&passages[place])
                || passages[place].terms.iter().any(|it| it.letter == VERDICT || it.link.is_some())
        };
        let is_header = |(number, row): &(usize, &Vec<(usize, Cell)>)| {
            let is_named = |(place, cell): &(usize, Cell)| {
                cell.column == 0 && passages[*place].terms.iter().any(|it| it.is_measured())
            };
            (row.iter().all(|(_, cell)| cell.is_header) && (*number == 0 || row.len() > 1))
                || row
                    .iter()
                    .all(|it| !is_data(it.0) && !is_named(it) && (*number < 2 && row.len() > 1))
        };
        let headers = by_row.values().enumerate().take_while(is_header).count();
        let mut group = Line::default();
        for (number, (&row, cells)) in by_row.iter().enumerate() {
            for (next, &(place, cell)) in cells.iter().enumerate().filter(|_| number < headers) {
                // Markdown has no spans, so an empty header goes on from the one before it.
                let until = cells.get(next + 1).map_or(width, |(_, next)| next.column);
                let end = if number + 1 < headers && cell.columns().len() == 1 && cell.column > 0 {
                    until
                } else {
                    cell.columns().end
                };
                for line in cell.column..end {
                    let line = layout.columns.entry(line).or_default();
                    line.add(place, &passages[place], |_| true);
                    line.has_unknown |= passages[place].terms.iter().any(|it| it.letter == UNKNOWN);
                }
            }
            if let [(place, cell)] = cells[..]
                && number >= headers
                && (cell.columns().len() > 1
                    || (width > 1 && passages[place].terms.iter().any(|it| it.names(Facet::Group))))
                && !is_data(place)
            {
                group = Line::default();
                group.add(place, &passages[place], |_| true);
                continue;
            }
            for &(place, cell) in cells.iter().rev().filter(|_| number >= headers) {
                layout.places[place] = Some(Place { row, column: cell.column });
                let is_first = cell.column == 0
                    && layout.columns.get(&0).is_none_or(|it| !it.query.has(Word::Rank));
                let is_plain = !has_figure(&passages[place]);
                let is_short =
                    passages[place].terms.iter().filter(|it| it.letter != SILENT).count() <= 3;
                if is_first || (is_plain && is_short && !is_data(place)) {
                    let mut own = Line::default();
                    own.add(place, &passages[place], Facet::is_subject);
                    layout.names.entry(row).or_default().push((cell.column, own.query));
                    for spanned in cell.rows().take(last + 1 - row) {
                        let line = layout.rows.entry(spanned).or_insert_with(|| group.clone());
                        let is_noun = |facet| facet == Facet::Noun && is_name(place);
                        line.add(place, &passages[place], |facet| {
                            !is_noun(facet)
                                && (is_first || facet.is_subject() || facet == Facet::Measure)
                        });
                        line.has_unknown |= passages[place].all().any(|it| {
                            it.letter == UNKNOWN && (is_first || is_name(place))
                                || it.is(&["total"])
                                || it.has(Word::Average)
                                    && is_first
                                    && passages[place].terms.len() == 1
                        });
                    }
                }
            }
        }
        // A first column of 1, 2, 3… numbers the rows, which may be runs.
        let first = Vec::from_iter(by_row.values().skip(headers).filter_map(|row| row.first()));
        let is_in_order = first.iter().zip(1..).all(|((place, _), number): (_, u32)| {
            passages[*place].block.text.trim() == number.to_string()
        });
        let corner = layout.columns.get(&0).map(|it| &it.query);
        if is_in_order
            && first.len() > 1
            && corner.is_none_or(|it| !it.names(Facet::Label) && !it.has(Word::Rank))
        {
            let is_run = corner.is_some_and(|it| it.has(Word::Runs));
            for ((place, cell), number) in first.into_iter().zip(1..) {
                layout.labels.push(*place);
                layout.rows.get_mut(&cell.row).filter(|_| is_run).into_iter().for_each(|it| {
                    it.query.set(Said::Run(number), Reach::Header);
                });
            }
        }
        let corner = layout
            .columns
            .get(&0)
            .filter(|_| width > 1)
            .map(|line| line.query.clone())
            .filter(|it| !it.has(Word::Rank));
        layout.around = corner
            .unwrap_or_default()
            .keeping(|it| !matches!(it.facet, Facet::Noun | Facet::Label));
        let asks = layout.columns.values().find_map(|line| line.query.get(Facet::Question));
        layout.around.under(&Query { clues: Vec::from_iter(asks.cloned()) });
        layout.around.under(&context.clone().keeping(|clue| clue.facet != Facet::Noun));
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
