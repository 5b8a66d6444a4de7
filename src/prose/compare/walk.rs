//! Goes through a text, a block or a table at a time.

use std::collections::HashMap;

use super::pass::{Pass, Use, Work};
use super::pasted::stand_for_different_things;
use crate::project::{Config, Target};
use crate::prose::extract::{Block, Exempt, Role, Syntax};
use crate::prose::findings::{Findings, Reference};
use crate::prose::input::{Prose, Strictness};
use crate::prose::resolve::{Catalog, Context, Outline, Owner, Selector, Suggester};
use crate::prose::scan::{Passage, Scanner};
use crate::version::Ledger;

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
            selector: Selector { catalog: Catalog::new(ledger), names: &scanner.names, frozen },
            suggester: Suggester::default(),
            findings: Findings::default(),
            quotations: HashMap::new(),
            group: 0,
            unknown_keys: 0,
            looked_up: HashMap::new(),
        };
        Self { scanner, pass }
    }

    pub fn run(mut self, blocks: &'a [Block]) -> Findings {
        let page = self.pass.prose.page;
        let (mut outline, mut was_item) = (Outline::new(page.about()), false);
        for group in blocks.chunk_by(in_one_table) {
            let is_item = matches!(group[0].role, Role::Item(_));
            self.pass.group += usize::from(!(is_item && was_item));
            was_item = is_item;

            let passages: Vec<_> =
                group.iter().map(|block| self.scanner.scan(block, page)).collect();
            let contexts = outline.enter(&passages);
            let mut works: Vec<_> = passages
                .iter()
                .zip(&contexts)
                .map(|(passage, context)| self.start(passage, context))
                .collect();
            for work in &mut works {
                self.pass.citations(work);
            }
            self.pass.unmarked(&mut works);
            for work in &mut works {
                self.pass.unchecked(work);
                self.pass.numbers_in_badges(work.passage.block);
                self.pass.undefined_references(work.passage);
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

    /// Notes a block's links.
    fn start<'p>(&mut self, passage: &'p Passage<'a>, context: &'p Context<'a>) -> Work<'p, 'a> {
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
            context,
            uses,
            linked,
            cited: vec![None; passage.figures.len()],
            unbound: HashMap::new(),
        }
    }
}
