//! Goes through a text, a block or a table at a time.

use foldhash::HashSet;
use rayon::prelude::*;

use super::pass::Pass;
use crate::diagnostic::{Code, Diagnostic};
use crate::prose::extract::{Block, Cell, Role};
use crate::prose::findings::Findings;
use crate::prose::grammar::{self, Readings};
use crate::prose::input::Asked;
use crate::prose::resolve::{DATA, Layout, Outline};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Passage, Said, Scanner};
use crate::text::counted;

/// The most items of a list that are read as the members which its lead-in speaks of.
const MOST_MEMBERS: usize = 100;
const SCANNED_AT_ONCE: usize = 256;

/// A cell, whether anything in it is checked, and what is said of the rest.
type Judged = (Cell, bool, Vec<Diagnostic>);

fn in_one_table(a: &Block, b: &Block) -> bool {
    a.cell().zip(b.cell()).is_some_and(|(a, b)| a.table == b.table)
}

/// The names that start the items which follow a lead-in, if they say no more than that.
fn members<'a>(
    lead: &Passage,
    after: &'a [Block],
    scan: impl Fn(&'a Block) -> Passage<'a>,
) -> Vec<Said> {
    let depth = if let Role::Item(depth) = lead.block.role { depth } else { 0 };
    let claim = VERDICT | DIRECTION | SUPERLATIVE;
    let is_lead = lead.all().has(claim | BOUNDED | QUANTIFIER);
    let items = after.iter().take_while(|it| is_lead && it.role == Role::Item(depth + 1));
    let name = |item: Passage| {
        let first = item.all().first(!SILENT);
        first.first(!Facet::Report & !item.all().has(claim))?.said.clone()
    };
    items.take(MOST_MEMBERS).map(scan).map(name).collect::<Option<_>>().unwrap_or_default()
}

impl<'p, 'a: 'p> Pass<'a> {
    pub fn walk(mut self, scanner: &Scanner, blocks: &[Block]) -> Findings {
        let page = self.prose.page;
        let (mut outline, mut was_item, mut done) = (Outline::new(page.about()), false, 0);
        let groups = Vec::from_iter(blocks.chunk_by(in_one_table));
        let mut batches = groups.chunks(SCANNED_AT_ONCE).map(|groups| {
            let blocks = Vec::from_iter(groups.iter().copied().flatten());
            blocks.par_iter().with_min_len(64).map(|it| scanner.scan(it, page)).collect::<Vec<_>>()
        });
        let mut next = batches.next();
        while let Some(mut scanned) = next.take() {
            // Scanning is half of the work and needs no context, so it runs ahead.
            rayon::in_place_scope(|scope| {
                if batches.len() > 0 {
                    scope.spawn(|_| next = batches.next());
                }
                for passages in scanned.chunk_by_mut(|a, b| in_one_table(a.block, b.block)) {
                    let is_item = matches!(passages[0].block.role, Role::Item(_));
                    self.group += usize::from(!(is_item && was_item));
                    (was_item, done) = (is_item, done + passages.len());
                    let (context, first) = (outline.enter(&passages[0]), &mut passages[0]);
                    if first.block.cell().is_some() {
                        self.table(&Layout::new(passages, &context), passages);
                    } else {
                        first.setting.members =
                            members(first, &blocks[done..], |it| scanner.scan(it, page));
                        first.place(context);
                        let readings = self.read(first);
                        self.finish(first, readings);
                    }
                }
            });
        }
        self.doubt_pasted();
        Findings { counts_beside: self.catalog.counts_beside.take(), ..self.findings }
    }

    fn read(&mut self, passage: &'p Passage) -> Readings<'p> {
        self.citations(passage);
        self.broken_citations(passage);
        let claims_nothing = passage.setting.is_header || passage.setting.is_label;
        if claims_nothing { Vec::new() } else { grammar::read(passage, self.catalog) }
    }

    fn finish(&mut self, passage: &Passage, readings: Readings) {
        self.rank_keys(passage, &readings);
        let unread = readings.into_iter().filter_map(|it| self.unmarked(it));
        let unread = unread.map(|it| (it.own.at, it)).collect();
        self.unchecked(passage, &unread);
        self.numbers_in_badges(passage.block);
        self.undefined_references(passage);
    }

    fn table(&mut self, layout: &Layout, passages: &[Passage]) {
        let mut readings = Vec::from_iter(passages.iter().map(|it| self.read(it)));
        self.bind_table(layout, passages, &mut readings);
        // A column of names or ticks under "Winner" or "Helped?" has no figure to report.
        let figured = passages.iter().zip(&layout.places).filter(|(it, _)| it.all().has(DATA));
        let (columns, rows): (HashSet<_>, HashSet<_>) =
            figured.filter_map(|(_, it)| it.map(|it| (it.column, it.row))).unzip();
        let is_named = passages.iter().flat_map(Passage::all).has(SUBJECT);
        let claim =
            (VERDICT | SUPERLATIVE | COMPARATIVE | Word::Level | Word::Rank) & !IN_LINK & is_named;
        let columns = layout.columns.range(1..).filter(|(at, _)| !columns.contains(at));
        let lines = columns.chain(layout.rows.iter().filter(|(at, _)| !rows.contains(at)));
        for word in lines.filter_map(|(_, line)| passages[line.header].all().first(claim)) {
            self.unread(word, None, None);
        }

        let mut cells = Vec::new();
        for ((passage, readings), place) in passages.iter().zip(readings).zip(&layout.places) {
            let (before, checked) = (self.findings.diagnostics.len(), self.findings.counts.checked);
            self.finish(passage, readings);
            // Whoever asks for links wants them for each cell.
            let (Some(cell), Asked::Nothing) = (place, &self.prose.asked) else { continue };
            let is_unchecked =
                |it: &mut Diagnostic| matches!(it.code, Code::UncheckedFigure | Code::UnreadClaim);
            let unchecked = self.findings.diagnostics.extract_if(before.., is_unchecked).collect();
            cells.push((*cell, self.findings.counts.checked > checked, unchecked));
        }
        self.fold(&mut cells, "column", |it| it.0.column);
        self.fold(&mut cells, "row", |it| it.0.row);
        self.findings.diagnostics.extend(cells.into_iter().flat_map(|(.., unchecked)| unchecked));
    }

    /// Reports once each column, or row, in which nothing is checked.
    fn fold(&mut self, cells: &mut [Judged], line: &str, number: fn(&Judged) -> usize) {
        const PATTERN: &str = "cite a pattern in its header: [Lift](fig:7/skill/*/new/lift)";
        cells.sort_by_key(number);
        for cells in cells.chunk_by_mut(|a, b| number(a) == number(b)) {
            let is_bound = cells.iter().any(|(_, is_checked, _)| *is_checked);
            if !is_bound && cells.iter().filter(|(.., it)| !it.is_empty()).count() > 1 {
                let mut all = Vec::from_iter(cells.iter_mut().flat_map(|(.., it)| it.drain(..)));
                all.sort_by_key(|it| !it.is_error());
                let more = format!("nor {} in this {line}", counted(all.len() - 1, "other figure"));
                let help = format!("to check the whole {line}, {PATTERN}");
                self.report(all.swap_remove(0).note(more).help(help));
            }
        }
    }
}
