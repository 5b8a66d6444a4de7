//! Goes through a text, a block or a table at a time.

use foldhash::HashSet;
use rayon::prelude::*;

use super::pass::{Pass, Use, Work};
use super::pasted::stand_for_different_things;
use crate::diagnostic::{Code, Diagnostic};
use crate::project::{Config, Target};
use crate::prose::extract::{Block, Exempt, Role, Syntax};
use crate::prose::findings::{Findings, Reference};
use crate::prose::grammar;
use crate::prose::input::{Prose, Strictness};
use crate::prose::resolve::{Catalog, Layout, Outline, Owner, Place, Query, Scene};
use crate::prose::scan::{Facet, Passage, Said, Scanner, class};
use crate::text::counted;
use crate::version::Ledger;

/// The most items of a list that are read as the members which its lead-in speaks of.
const MOST_MEMBERS: usize = 100;
const SCANNED_AT_ONCE: usize = 1024;

pub struct Walk<'a> {
    scanner: &'a Scanner<'a>,
    pass: Pass<'a>,
}

fn in_one_table(a: &Block, b: &Block) -> bool {
    matches!((a.role, b.role), (Role::Cell(a), Role::Cell(b)) if a.table == b.table)
}

impl<'a> Walk<'a> {
    pub fn new(
        ledger: &'a Ledger,
        config: &'a Config,
        scanner: &'a Scanner<'a>,
        prose: &'a Prose<'a>,
        strictness: Strictness,
        exempt: Exempt,
    ) -> Self {
        let frozen = prose.page.report().zip(prose.as_of).map(|(id, version)| Owner {
            report: id.into(),
            version: Some(version.to_string().into()),
        });
        let pass = Pass {
            ledger,
            config,
            prose,
            strictness,
            exempt,
            catalog: Catalog::new(ledger, frozen),
            findings: Findings::default(),
            quotations: Default::default(),
            group: 0,
            unknown_keys: 0,
            looked_up: Default::default(),
            tested: Default::default(),
        };
        Self { scanner, pass }
    }

    pub fn run(mut self, blocks: &'a [Block]) -> Findings {
        let (page, scanner) = (self.pass.prose.page, self.scanner);
        let (mut outline, mut was_item) = (Outline::new(page.about()), false);
        let mut done = 0;
        // Scanning is half of the work, and needs no context.
        let scan = |some: &'a [Block]| {
            some.par_iter().with_min_len(64).map(|it| scanner.scan(it, page)).collect::<Vec<_>>()
        };
        let mut scanned = blocks.chunks(SCANNED_AT_ONCE).flat_map(scan);
        for group in blocks.chunk_by(in_one_table) {
            let is_item = matches!(group[0].role, Role::Item(_));
            self.pass.group += usize::from(!(is_item && was_item));
            (was_item, done) = (is_item, done + group.len());

            let passages: Vec<_> = scanned.by_ref().take(group.len()).collect();
            let context = outline.enter(&passages[0]);
            if matches!(group[0].role, Role::Cell(_)) {
                self.table(&passages, &context);
            } else {
                let mut work = self.start(&passages[0], context);
                work.scene.members = self.members(&passages[0], &blocks[done..]);
                self.read(&mut work);
                self.finish(&mut work);
            }
        }
        let mut findings = self.pass.findings;
        for quotations in
            self.pass.quotations.into_values().filter(|all| !stand_for_different_things(all))
        {
            findings.fixes.extend(quotations.into_iter().filter_map(|quotation| quotation.edits));
        }
        findings
    }

    /// The names that start the items which follow a lead-in, if they say no more than that.
    fn members(&self, lead: &Passage, after: &'a [Block]) -> Vec<Said> {
        let depth = if let Role::Item(depth) = lead.block.role { depth } else { 0 };
        let has_claim = |passage: &Passage| {
            passage.terms.iter().any(|it| matches!(it.letter, class::VERDICT | class::DIRECTION))
        };
        let items =
            after.iter().take_while(|it| has_claim(lead) && it.role == Role::Item(depth + 1));
        let name = |block| {
            let item = self.scanner.scan(block, self.pass.prose.page);
            let first = item.terms.iter().find(|it| it.letter != class::SILENT)?;
            first.said.clone().filter(|it| it.facet() != Facet::Report && !has_claim(&item))
        };
        items.take(MOST_MEMBERS).map(name).collect::<Option<_>>().unwrap_or_default()
    }

    fn read(&mut self, work: &mut Work<'_, 'a>) {
        self.pass.citations(work);
        if !work.is_header && !work.is_label {
            work.readings =
                grammar::read(&work.scene, &mut self.pass.catalog, &work.cited, &mut work.taken);
        }
    }

    fn finish(&mut self, work: &mut Work<'_, 'a>) {
        self.pass.unmarked(work);
        self.pass.unchecked(work);
        self.pass.numbers_in_badges(work.passage.block);
        self.pass.undefined_references(work.passage);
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
        self.pass.bind_table(&layout, &mut works);
        // A column of names or ticks under "Winner" or "Helped?" has no figure to report.
        let has_figure = |it: &Work| {
            it.passage
                .all()
                .any(|it| it.is_number() || it.letter == class::VERDICT || it.link.is_some())
        };
        let figured: HashSet<_> = works
            .iter()
            .zip(&layout.places)
            .filter(|(it, _)| has_figure(it))
            .filter_map(|(_, it)| Some((*it)?.column))
            .collect();
        let is_named = passages.iter().any(|it| it.all().any(|it| it.is_measured()));
        for (_, line) in layout
            .columns
            .iter()
            .filter(|(column, _)| is_named && **column > 0 && !figured.contains(*column))
        {
            line.header.into_iter().for_each(|it| self.pass.header_claim(&works[it]));
        }

        // Each cell's place, whether anything in it is checked, and what is said of the rest.
        let mut cells: Vec<(Place, bool, Vec<Diagnostic>)> = Vec::new();
        for (work, place) in works.iter_mut().zip(&layout.places) {
            let (before, checked) =
                (self.pass.findings.diagnostics.len(), self.pass.findings.counts.checked);
            self.finish(work);
            let (findings, Some(place)) = (&mut self.pass.findings, *place) else { continue };
            let is_unchecked =
                |it: &mut Diagnostic| matches!(it.code, Code::UncheckedFigure | Code::UnreadClaim);
            let unchecked = findings.diagnostics.extract_if(before.., is_unchecked).collect();
            cells.push((place, findings.counts.checked > checked, unchecked));
        }
        for line in ["column", "row"] {
            let of = |it: &Place| if line == "row" { it.row } else { it.column };
            cells.sort_by_key(|(place, ..)| of(place));
            for cells in cells.chunk_by_mut(|a, b| of(&a.0) == of(&b.0)) {
                let is_unbound = !cells.iter().any(|(_, is_checked, _)| *is_checked);
                if is_unbound && cells.iter().filter(|(.., all)| !all.is_empty()).count() > 1 {
                    let mut all =
                        Vec::from_iter(cells.iter_mut().flat_map(|(.., all)| all.drain(..)));
                    all.sort_by_key(|it| !it.is_error());
                    let more =
                        format!("nor {} in this {line}", counted(all.len() - 1, "other figure"));
                    let help = format!(
                        "to check the whole {line}, cite a pattern in its header: [Lift](fig:7/skill/*/new/lift)"
                    );
                    self.pass.report(all.swap_remove(0).note(more).help(help));
                }
            }
        }
        self.pass.findings.diagnostics.extend(cells.into_iter().flat_map(|(.., all)| all));
    }

    /// Notes a block's links.
    fn start<'p>(&mut self, passage: &'p Passage<'a>, context: Query<'a>) -> Work<'p, 'a> {
        let (pass, length) = (&mut self.pass, passage.tokens.len());
        let (mut uses, mut linked) = (vec![Use::Free; length], vec![false; length]);
        for (place, link) in
            passage.block.links.iter().enumerate().filter(|(_, link)| link.citation().is_none())
        {
            let (target, text) = (link.target.clone(), passage.tokens.within(&link.range));
            let is_external =
                Target::authored(&target, pass.prose.page, pass.config) == Target::External;
            if is_external && link.syntax != Syntax::Image {
                uses[text.clone()].fill(Use::Sourced(place));
            }
            linked[text].fill(true);
            pass.findings.references.push(Reference {
                target,
                origin: link.origin.clone(),
                syntax: link.syntax,
            });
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
