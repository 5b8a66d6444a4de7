//! Goes through a text, a block or a table at a time.

use foldhash::HashSet;
use rayon::prelude::*;

use super::pass::{Pass, Use, Work};
use crate::diagnostic::{Code, Diagnostic};
use crate::project::Target;
use crate::prose::extract::{Block, Link, Role, Syntax};
use crate::prose::findings::{Findings, Reference};
use crate::prose::grammar;
use crate::prose::input::Asked;
use crate::prose::resolve::{Layout, Outline, Place, Query, Scene};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Passage, Said, Spot};
use crate::text::counted;

/// The most items of a list that are read as the members which its lead-in speaks of.
const MOST_MEMBERS: usize = 100;
const SCANNED_AT_ONCE: usize = 256;

struct Cell {
    place: Place,
    /// Whether anything in it is checked, and what is said of the rest.
    is_checked: bool,
    unchecked: Vec<Diagnostic>,
}

fn in_one_table(a: &Block, b: &Block) -> bool {
    matches!((a.role, b.role), (Role::Cell(a), Role::Cell(b)) if a.table == b.table)
}

impl<'a> Pass<'a> {
    pub fn walk(mut self, blocks: &'a [Block]) -> Findings {
        let (page, scanner) = (self.prose.page, self.scanner);
        let (mut outline, mut was_item, mut done) = (Outline::new(page.about()), false, 0);
        let scan = |groups: &[&'a [Block]]| {
            let blocks = Vec::from_iter(groups.iter().copied().flatten());
            blocks.par_iter().with_min_len(64).map(|it| scanner.scan(it, page)).collect::<Vec<_>>()
        };
        let groups = Vec::from_iter(blocks.chunk_by(in_one_table));
        let mut batches = groups.chunks(SCANNED_AT_ONCE);
        let mut next = batches.next().map(scan);
        while let Some(scanned) = next.take() {
            // Scanning is half of the work and needs no context, so it runs ahead.
            rayon::in_place_scope(|scope| {
                if let Some(batch) = batches.next() {
                    scope.spawn(|_| next = Some(scan(batch)));
                }
                for passages in scanned.chunk_by(|a, b| in_one_table(a.block, b.block)) {
                    let is_item = matches!(passages[0].block.role, Role::Item(_));
                    self.group += usize::from(!(is_item && was_item));
                    (was_item, done) = (is_item, done + passages.len());
                    self.block_or_table(passages, outline.enter(&passages[0]), &blocks[done..]);
                }
            });
        }
        self.vouch_for_corrections();
        self.findings
    }

    fn block_or_table(&mut self, passages: &[Passage<'a>], context: Query<'a>, after: &'a [Block]) {
        if matches!(passages[0].block.role, Role::Cell(_)) {
            return self.table(passages, &context);
        }
        let mut work = self.start(&passages[0], context);
        work.scene.members = self.members(&passages[0], after);
        self.read(&mut work);
        self.finish(&mut work);
    }

    /// The names that start the items which follow a lead-in, if they say no more than that.
    fn members(&self, lead: &Passage, after: &'a [Block]) -> Vec<Said> {
        let depth = if let Role::Item(depth) = lead.block.role { depth } else { 0 };
        let is_bound = |it: Spot| it.claim().is_some_and(|it| it.bound.is_some());
        let says = |it: Spot| matches!(it.letter, VERDICT | DIRECTION | SUPERLATIVE);
        let is_lead = lead.all().any(|it| says(it) || is_bound(it) || it.letter == QUANTIFIER);
        let items = after.iter().take_while(|it| is_lead && it.role == Role::Item(depth + 1));
        let name = |block| {
            let item = self.scanner.scan(block, self.prose.page);
            let first = item.terms.iter().find(|it| it.letter != SILENT)?;
            first.said.clone().filter(|it| it.facet() != Facet::Report && !item.all().any(says))
        };
        items.take(MOST_MEMBERS).map(name).collect::<Option<_>>().unwrap_or_default()
    }

    fn read(&mut self, work: &mut Work<'_, 'a>) {
        self.citations(work);
        self.broken_citations(work.passage);
        if !work.is_header && !work.is_label {
            work.readings =
                grammar::read(&work.scene, &mut self.catalog, &work.cited, &mut work.taken);
        }
    }

    fn finish(&mut self, work: &mut Work<'_, 'a>) {
        self.rank_keys(work);
        self.unmarked(work);
        self.unchecked(work);
        self.numbers_in_badges(work.passage.block);
        self.undefined_references(work.passage);
    }

    fn table(&mut self, passages: &[Passage<'a>], context: &Query<'a>) {
        let layout = Layout::new(passages, context);
        let mut works = Vec::with_capacity(passages.len());
        for (block, passage) in passages.iter().enumerate() {
            let mut work = self.start(passage, layout.context(block));
            work.is_header = layout.places[block].is_none() && !passage.block.is_tooltip;
            work.is_label = layout.is_label(block);
            self.read(&mut work);
            works.push(work);
        }
        self.bind_table(&layout, &mut works);
        // A column of names or ticks under "Winner" or "Helped?" has no figure to report.
        let is_figure = |it: Spot| it.is_number() || it.letter == VERDICT || it.link.is_some();
        let figured = passages.iter().zip(&layout.places).filter(|(it, _)| it.all().any(is_figure));
        let (columns, rows): (HashSet<_>, HashSet<_>) =
            figured.filter_map(|(_, it)| it.map(|it| (it.column, it.row))).unzip();
        let is_named = passages.iter().flat_map(Passage::all).any(|it| it.is_measured());
        let columns = layout.columns.range(1..).filter(|(at, _)| !columns.contains(at));
        let lines = columns.chain(layout.rows.iter().filter(|(at, _)| !rows.contains(at)));
        for header in lines.filter_map(|(_, line)| line.header).filter(|_| is_named) {
            self.header_claim(&works[header]);
        }

        let mut cells = Vec::new();
        for (work, place) in works.iter_mut().zip(&layout.places) {
            let (before, checked) = (self.findings.diagnostics.len(), self.findings.counts.checked);
            self.finish(work);
            let Some(place) = *place else { continue };
            let is_unchecked =
                |it: &mut Diagnostic| matches!(it.code, Code::UncheckedFigure | Code::UnreadClaim);
            let unchecked = self.findings.diagnostics.extract_if(before.., is_unchecked).collect();
            let is_checked = self.findings.counts.checked > checked;
            cells.push(Cell { place, is_checked, unchecked });
        }
        // Whoever asks for links wants them for each cell.
        if matches!(self.prose.asked, Asked::Nothing) {
            self.fold(&mut cells, "column", |it| it.place.column);
            self.fold(&mut cells, "row", |it| it.place.row);
        }
        self.findings.diagnostics.extend(cells.into_iter().flat_map(|it| it.unchecked));
    }

    /// Reports once each column, or row, in which nothing is checked.
    fn fold(&mut self, cells: &mut [Cell], line: &str, number: fn(&Cell) -> usize) {
        const PATTERN: &str = "cite a pattern in its header: [Lift](fig:7/skill/*/new/lift)";
        cells.sort_by_key(number);
        for cells in cells.chunk_by_mut(|a, b| number(a) == number(b)) {
            let is_bound = cells.iter().any(|it| it.is_checked);
            if !is_bound && cells.iter().filter(|it| !it.unchecked.is_empty()).count() > 1 {
                let mut all =
                    Vec::from_iter(cells.iter_mut().flat_map(|it| it.unchecked.drain(..)));
                all.sort_by_key(|it| !it.is_error());
                let more = format!("nor {} in this {line}", counted(all.len() - 1, "other figure"));
                let help = format!("to check the whole {line}, {PATTERN}");
                self.report(all.swap_remove(0).note(more).help(help));
            }
        }
    }

    /// Notes a block's links.
    fn start<'p>(&mut self, passage: &'p Passage<'a>, context: Query<'a>) -> Work<'p, 'a> {
        let (length, links) = (passage.tokens.len(), passage.block.links.iter().enumerate());
        let (mut uses, mut linked) = (vec![Use::Free; length], vec![false; length]);
        for (place, link) in links.filter(|(_, link)| link.citation().is_none()) {
            let Link { target, origin, syntax, .. } = link.clone();
            let text = passage.tokens.within(&link.range);
            let to = Target::authored(&target, self.prose.page, self.scanner.config);
            if to == Target::External && syntax != Syntax::Image {
                uses[text.clone()].fill(Use::Sourced(place));
            }
            linked[text].fill(true);
            self.findings.references.push(Reference { target, origin, syntax });
        }
        Work {
            passage,
            scene: Scene::new(passage, context),
            is_header: false,
            is_label: false,
            uses,
            linked,
            cited: vec![None; passage.terms.len()],
            taken: vec![false; passage.terms.len()],
            readings: Vec::new(),
            unread: Default::default(),
        }
    }
}
