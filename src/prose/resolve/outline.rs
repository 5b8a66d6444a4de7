//! What stands around a block: its headings, the line that leads into it, and its page.

use super::query::{Query, Reach};
use super::scene::after;
use crate::fact::Name;
use crate::prose::extract::Role;
use crate::prose::scan::class::NOUN;
use crate::prose::scan::{Facet, Passage, Said, Spot};

#[derive(Default)]
pub struct Outline<'a> {
    /// The report whose page it is.
    page: Query<'a>,
    /// Outermost first, each with its level, and with those above it under it.
    headings: Vec<(u8, Query<'a>)>,
    /// The paragraph before, then the item before at each depth of a list.
    leads: Vec<Query<'a>>,
    /// The first two reports that the text has named so far.
    reports: Vec<Said>,
}

impl<'a> Outline<'a> {
    pub fn new(report: Option<&str>) -> Self {
        let mut page = Query::default();
        report.into_iter().for_each(|id| _ = page.set(Said::Report(Name::from(id)), Reach::Page));
        Self { page, ..Self::default() }
    }

    /// The context of the next block, or of all the cells of the next table.
    pub fn enter(&mut self, passage: &Passage<'a>) -> Query<'a> {
        let role = passage.block.role;
        let depth = match role {
            Role::Item(depth) => depth,
            Role::Cell(_) | Role::Caption => self.leads.len().min(2),
            _ => 0,
        };
        if let Role::Heading(level) = role {
            self.headings.retain(|(own, _)| *own < level);
        }
        let mut context = self.leads.iter().take(depth).next_back().cloned().unwrap_or_default();
        let headings = self.headings.last().filter(|_| role != Role::Aside);
        // A paragraph that is no lead-in says less of a list than its heading does.
        let is_headed = |facet| headings.is_some_and(|(_, query)| query.names(facet));
        context.clues.retain(|it| {
            it.reach != Reach::Earlier || it.facet == Facet::Report || !is_headed(it.facet)
        });
        context.under(headings.map_or(&self.page, |(_, query)| query));
        let named = passage.all().filter(|it| it.names(Facet::Report) && !passage.block.is_tooltip);
        for said in named.flat_map(|it| &it.term().said) {
            if self.reports.len() < 2 && !self.reports.contains(said) {
                self.reports.push(said.clone());
            }
        }
        if let ([only], None) = (&self.reports[..], context.get(Facet::Report)) {
            context.set(only.clone(), Reach::Page);
        }
        if !passage.block.is_tooltip {
            self.note(passage, depth, &context);
        }
        context
    }

    fn note(&mut self, passage: &Passage<'a>, depth: usize, context: &Query<'a>) {
        let mut query = Query::default();
        match passage.block.role {
            Role::Heading(level) => {
                query.fill(passage.all().filter(|it| !it.is_aside), Reach::Heading);
                // A heading's own report is not in doubt for those above it.
                let has_report = query.names(Facet::Report);
                query.under(&context.keeping(|it| !(has_report && it.facet == Facet::Report)));
                query.under(&self.page);
                self.headings.push((level, query));
                self.leads.clear();
            }
            Role::Cell(_) => self.leads.clear(),
            Role::Aside => {}
            Role::Text | Role::Item(_) | Role::Caption => {
                let Some(last) = passage.all().next_back() else { return };
                let (role, has_colon) = (passage.block.role, last.is(&[":"]));
                query.fill(last.sentence().filter(|it| !it.is_aside), Reach::Header);
                if !has_colon && matches!(role, Role::Item(_)) {
                    query.clues.retain(|clue| clue.facet.is_subject());
                } else if !has_colon && role == Role::Text {
                    query.clues.retain(|clue| {
                        !matches!(clue.facet, Facet::Label | Facet::Noun | Facet::Doubt)
                    });
                    query.clues.iter_mut().for_each(|clue| clue.reach = Reach::Earlier);
                }
                let before = passage.all().take(last.sentence.start);
                let firsts = before.filter(|it| it.at == it.sentence.start);
                let earlier = firsts.fold(Query::default(), |before, it| after(it, &before));
                query.under(&earlier);
                self.leads.truncate(depth);
                query.under(self.leads.last().unwrap_or(&Query::default()));
                self.leads.resize(depth, self.leads.last().cloned().unwrap_or_default());
                // "Model: Heron 3" holds for the items after it.
                let is_key = |it: Spot| it.at == last.sentence.start && it.letter == NOUN;
                if last.prev().is(&[":"]) && last.said.is_some() && is_key(last.prev().prev()) {
                    self.leads.last_mut().into_iter().for_each(|lead| *lead = query.clone());
                }
                self.leads.push(query);
            }
        }
    }
}
