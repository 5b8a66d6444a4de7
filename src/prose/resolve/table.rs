//! Gives each cell of a table what its headers say.
//!
//! ```text
//! | Skill (Report 7) | Heron 2  | Heron 3  |     the corner, and the columns' headers
//! |                  | Baseline | Baseline |     a second row of headers
//! | Short skills                           |     a group, for the rows below it
//! | api-docs         | 0.72     | 0.74     |     a row's label, and its figures
//! ```

use super::clue::{Clue, Context, MOST_MENTIONS, Scope, Tie};
use crate::prose::extract::{Cell, Role};
use crate::prose::scan::{Facet, Form, Passage, Said};
use crate::receipt::Mode;
use crate::term::Word;

/// The most blocks of one header cell that are read.
const MOST_BLOCKS: usize = 4;

/// One block of a cell.
#[derive(Clone, Copy)]
struct Part<'p, 'a> {
    cell: Cell,
    passage: &'p Passage<'a>,
}

impl<'a> Part<'_, 'a> {
    fn has_number(&self) -> bool {
        let is_number = |form: &Form| matches!(form, Form::Citation(_) | Form::Number(_));
        self.passage.figures.iter().any(|figure| is_number(&figure.form))
    }

    fn has_word(&self, words: &[Word]) -> bool {
        self.passage.sentences.iter().any(|sentence| sentence.words.has_any(words))
    }

    fn clues(&self) -> Vec<Clue<'a>> {
        Clue::all_in(self.passage, 0..self.passage.tokens.len(), Scope::Header, Tie::Firm)
    }
}

/// What one column's headers say.
#[derive(Default)]
struct Header<'a> {
    clues: Vec<Clue<'a>>,
    is_unclear: bool,
    is_supposed: bool,
    is_verdict: bool,
    /// Whether the names below it are not their rows' subjects: "Judge", "Compared with".
    is_aside: bool,
}

impl<'a> Header<'a> {
    fn of(column: usize, header_rows: &[&[Part<'_, 'a>]]) -> Self {
        let mut header = Self::default();
        for (place, row) in header_rows.iter().enumerate() {
            let mut above: Vec<_> =
                row.iter().filter(|part| part.cell.columns().contains(&column)).collect();
            if above.is_empty() && place + 1 < header_rows.len() {
                // Markdown has no spans, so an upper header is followed by empty cells.
                above.extend(row.iter().rfind(|part| (1..column).contains(&part.cell.column)));
            }
            for part in
                above.into_iter().filter(|part| !part.passage.block.is_tooltip).take(MOST_BLOCKS)
            {
                header.clues.extend(part.clues());
                header.is_unclear |= !part.passage.is_all_known() || part.has_number();
                header.is_supposed |= part.has_word(&[Word::Supposing, Word::Rerun]);
                header.is_verdict |= part.has_word(&[Word::Verdict]);
                header.is_aside |= part.has_word(&[Word::Contrast, Word::Judging]);
            }
        }
        header
    }

    /// Makes a bare "Δ" the change in what the columns before it have: a lift after two arms, the
    /// baseline's move after two baselines.
    fn follow(&mut self, before: &[Self]) {
        let is_what = |clue: &&Clue| matches!(clue.facet(), Facet::Measure | Facet::Arm);
        let Some(change) = self.clues.iter().find(|clue| clue.facet() == Facet::Change) else {
            return;
        };
        let (words, all) =
            (change.words, before.iter().flat_map(|header| &header.clues).filter(is_what));
        if self.clues.iter().any(|clue| is_what(&clue)) {
            return;
        }
        let mut said: Vec<Said> = all.map(|clue| clue.said.clone()).collect();
        let has = |arm| said.contains(&Said::Arm(arm));
        // Beside a placebo as well, it could be the difference of any two arms.
        let is_lift = has(Mode::Baseline) && has(Mode::WithSkill) && !has(Mode::Placebo);
        let is_named_pair = said.iter().filter(|it| it.facet() == Facet::Arm).count() == 2
            && said.iter().any(|it| matches!(it, Said::NamedArm(_)));
        if is_lift || is_named_pair {
            self.clues.retain(|clue| !clue.is(Word::Change));
            said = vec![Said::Word(Word::Lift)];
        }
        self.clues.extend(
            said.into_iter().map(|said| Clue::new(said, words, Scope::Neighbour, Tie::Firm)),
        );
    }

    /// The run that a cell below this header names with a bare number.
    fn run(&self, part: &Part) -> Option<u32> {
        let is_run = matches!(&self.clues[..], [only] if only.words.eq_ignore_ascii_case("run"));
        part.passage
            .block
            .text
            .trim()
            .parse()
            .ok()
            .filter(|_| is_run && part.passage.block.links.is_empty())
    }
}

/// A row is one of the headers if it says so, or if it is at the top and neither has nor names anything.
fn is_header_row(place: usize, row: &[Part]) -> bool {
    if place > 0 && is_group_row(row) {
        return false;
    }
    let names_a_row = |part: &Part| {
        let has_subject = part.passage.mentions.iter().any(|mention| mention.facet().is_subject());
        part.cell.column == 0 && (has_subject || !part.passage.figures.is_empty())
    };
    let looks_like_one =
        place < 2 && !row.iter().any(|part| part.has_number() || names_a_row(part));
    looks_like_one || row.iter().all(|part| part.cell.is_header)
}

fn is_group_row(row: &[Part]) -> bool {
    row.iter().all(|part| part.cell.column == 0 && !part.has_number())
}

struct Table<'p, 'a> {
    /// By column.
    headers: Vec<Header<'a>>,
    /// The last row that was only a title.
    group: &'p [Part<'p, 'a>],
    /// The cells that stand in the current row, with those that reach down into it.
    row: Vec<Part<'p, 'a>>,
}

/// The context of each block of one table. `outer` is the table's own.
pub fn contexts<'a>(passages: &[Passage<'a>], outer: &Context<'a>) -> Vec<Context<'a>> {
    let parts: Vec<Part> = passages
        .iter()
        .filter_map(|passage| match passage.block.role {
            Role::Cell(cell) => Some(Part { cell, passage }),
            _ => None,
        })
        .collect();
    let rows: Vec<&[Part]> = parts.chunk_by(|a, b| a.cell.row == b.cell.row).collect();
    let head = rows
        .iter()
        .enumerate()
        .take(4)
        .take_while(|(place, row)| is_header_row(*place, row))
        .count();
    let columns = parts.iter().map(|part| part.cell.column + 1).max().unwrap_or(0);
    let mut headers: Vec<Header> = Vec::new();
    for column in 0..columns {
        let mut header = Header::of(column, &rows[..head]);
        header.follow(&headers[column.saturating_sub(2).max(1).min(column)..]);
        headers.push(header);
    }
    let mut table = Table { headers, group: &[], row: Vec::new() };
    let mut contexts = Vec::with_capacity(parts.len());
    for (place, row) in rows.iter().enumerate() {
        if place >= head && columns > 1 && is_group_row(row) {
            table.group = row;
        }
        table.row.retain(|part| place > head && part.cell.rows().contains(&row[0].cell.row));
        table.row.extend(row.iter().filter(|part| !part.passage.block.is_tooltip));
        table.row.truncate(MOST_MENTIONS);
        for part in *row {
            let mut context = if place < head { Context::default() } else { table.context(part) };
            context.is_unclear |= place < head || part.passage.block.is_tooltip;
            let mentions =
                table.row.iter().flat_map(|other| &other.passage.mentions).take(MOST_MENTIONS);
            for id in mentions.filter_map(|mention| mention.said.report()) {
                context.add_report(id);
            }
            context.surround(outer);
            contexts.push(context);
        }
    }
    contexts
}

impl<'a> Table<'_, 'a> {
    fn context(&self, own: &Part) -> Context<'a> {
        let header = &self.headers[own.cell.column];
        let mut context = Context {
            is_unclear: header.is_unclear,
            is_supposed: header.is_supposed,
            is_verdict_column: header.is_verdict,
            is_row_label: header.run(own).is_some(),
            ..Context::default()
        };
        let mut near: Vec<Clue> = Vec::new();
        for other in self.row.iter().filter(|other| other.cell != own.cell) {
            let label = self.label(other, own);
            // A name under "Worst case" or "Runner-up" may be what the cells after it are about.
            if label.is_empty() && other.passage.figures.is_empty() {
                let mut names = other.clues();
                names
                    .retain(|clue| matches!(clue.facet(), Facet::Skill | Facet::Case | Facet::Run));
                context.is_unclear |= names.iter().any(|clue| {
                    clue.facet() != Facet::Skill || other.cell.column < own.cell.column
                });
                names.retain(|_| other.cell.column < own.cell.column);
                near.extend(names.into_iter().map(|clue| Clue { tie: Tie::Loose, ..clue }));
            }
            near.extend(label);
        }
        let is_named = near.iter().any(|clue| matches!(clue.facet(), Facet::Skill | Facet::Case));
        for first in self.row.iter().filter(|first| first.cell.column == 0 && own.cell.column > 0) {
            let is_rank = is_named && first.passage.mentions.is_empty();
            // "Total" is of the rows above, which may be only some.
            let says_nothing = first.clues().is_empty() && first.passage.figures.is_empty();
            context.is_unclear |= (!first.passage.is_all_known() || says_nothing) && !is_rank;
            context.is_supposed |= first.has_word(&[Word::Supposing, Word::Rerun]);
            context.is_verdict_column |= first.has_word(&[Word::Verdict]);
        }
        let mut group: Vec<Clue> = self.group.iter().flat_map(Part::clues).collect();
        context.is_unclear |= self.group.iter().any(|part| !part.passage.is_all_known());
        // The corner's noun is what the rows are, and not what the figures count.
        let corner = self.headers[0].clues.iter().filter(|clue| clue.facet() != Facet::Noun);
        let mut corner: Vec<Clue> = corner.filter(|_| own.cell.column > 0).cloned().collect();
        if self.headers[0].is_supposed {
            corner.clear();
        }
        if header.is_unclear {
            // Under "Published earlier" or "Runner-up", a figure may not be its row's.
            for clue in near.iter_mut().chain(&mut group).chain(&mut corner) {
                let is_row_name = matches!(clue.facet(), Facet::Skill | Facet::Case);
                if clue.tie == Tie::Firm {
                    clue.tie = if is_row_name { Tie::Loose } else { Tie::Taken };
                }
            }
        }
        context.add(header.clues.iter().cloned().chain(near));
        context.add(group);
        context.add(corner);
        context
    }

    /// What another cell of its row says of a cell.
    fn label(&self, other: &Part<'_, 'a>, own: &Part) -> Vec<Clue<'a>> {
        let header = &self.headers[other.cell.column];
        if let Some(run) = header.run(other) {
            return vec![Clue::new(
                Said::Run(run),
                &other.passage.block.text,
                Scope::Header,
                Tie::Firm,
            )];
        }
        let is_first = other.cell.column == 0;
        let is_label = is_first || (other.passage.is_all_known() && !header.is_unclear);
        if !is_label || other.has_number() || header.is_aside {
            return Vec::new();
        }
        let mut clues = other.clues();
        if !is_first {
            let is_before = other.cell.column < own.cell.column && other.passage.figures.is_empty();
            clues.retain(|clue| clue.facet().is_subject() || is_before);
        }
        clues
    }
}
