//! What stands around a block: its headings, the line that leads into it, and its page.

use super::scene::left_by;
use crate::prose::extract::Role;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Passage, Query, Reach, Said};

#[derive(Default)]
pub struct Outline {
    /// The report whose page it is.
    page: Query,
    /// Outermost first, each with its level, and with those above it under it.
    headings: Vec<(u8, Query)>,
    /// The paragraph before, then the item before at each depth of a list.
    leads: Vec<Query>,
    /// The first two reports that the text has named so far.
    reports: Vec<Said>,
}

impl Outline {
    pub fn new(report: Option<&str>) -> Self {
        let mut page = Query::default();
        report.into_iter().for_each(|id| _ = page.set(Said::Report(id.into()), Reach::Page));
        Self { page, ..Self::default() }
    }

    /// The context of the next block, or of all the cells of the next table.
    pub fn enter(&mut self, passage: &Passage) -> Query {
        let (role, is_tooltip) = (passage.block.role, passage.block.is_tooltip);
        let depth = match role {
            Role::Item(depth) => depth,
            Role::Cell(_) | Role::Caption => self.leads.len().min(2),
            _ => 0,
        };
        if let Role::Heading(level) = role {
            self.headings.retain(|(own, _)| *own < level);
        }
        let mut context = self.leads.iter().take(depth).next_back().cloned().unwrap_or_default();
        let headings = match self.headings.last() {
            Some((_, query)) if role != Role::Aside => query,
            _ => &self.page,
        };
        // A paragraph that is no lead-in says less of a list than its heading does.
        context.clues.retain(|it| {
            it.reach != Reach::Earlier || it.facet == Facet::Report || !headings.names(it.facet)
        });
        context.fill_from(headings);
        for said in passage.all().each(Facet::Report & !is_tooltip).flat_map(|it| &it.term().said) {
            if self.reports.len() < 2 && !self.reports.contains(said) {
                self.reports.push(said.clone());
            }
        }
        if let ([only], None) = (&self.reports[..], context.get(Facet::Report)) {
            context.set(only.clone(), Reach::Page);
        }
        match role {
            _ if is_tooltip => {}
            Role::Heading(level) => {
                let query = Query::of(passage.all().each(!ASIDE), Reach::Heading);
                // A heading's own report is not in doubt for those above it.
                let outer =
                    context.keeping(|it| it.facet != Facet::Report || !query.names(it.facet));
                self.headings.push((level, query.above(&outer).above(&self.page)));
                self.leads.clear();
            }
            Role::Cell(_) => self.leads.clear(),
            Role::Aside => {}
            Role::Text | Role::Item(_) | Role::Caption => self.lead(passage, depth),
        }
        context
    }

    /// Notes what a paragraph or an item says of the list or the table after it.
    fn lead(&mut self, passage: &Passage, depth: usize) {
        let Some(last) = passage.all().next_back() else { return };
        let mut query = Query::of(last.sentence().each(!ASIDE), Reach::Header);
        match passage.block.role {
            Role::Item(_) if !last.is(":") => query.clues.retain(|clue| clue.facet.is_subject()),
            Role::Text if !last.is(":") => {
                query
                    .clues
                    .retain(|it| !matches!(it.facet, Facet::Label | Facet::Noun | Facet::Doubt));
                query.clues.iter_mut().for_each(|clue| clue.reach = Reach::Earlier);
            }
            _ => {}
        }
        let earlier = passage.sentences().filter(|it| it.sentence != last.sentence);
        query.fill_from(&earlier.fold(Query::default(), |before, it| left_by(it, &before)));
        self.leads.truncate(depth);
        let outer = self.leads.last().cloned().unwrap_or_default();
        query.fill_from(&outer);
        self.leads.resize(depth, outer);
        // "Model: Heron 3" holds for the items after it.
        if last.is(NAME & prev(COLON & prev(NOUN & OPENING))) {
            self.leads.last_mut().into_iter().for_each(|lead| *lead = query.clone());
        }
        self.leads.push(query);
    }
}
