//! Follows a text's headings, lists and captions from block to block.

use super::clue::{Clue, Context, Scope, Tie};
use super::table;
use crate::fact::Name;
use crate::prose::extract::Role;
use crate::prose::scan::{Facet, Form, Passage};
use crate::term::Word;

/// A line with no more tokens than this leads into what follows, even without a colon.
const SHORT_LINE: usize = 6;
/// A lead-in with more unknown words than this only suggests what follows it.
const MOST_UNKNOWN: usize = 2;

pub struct Outline<'a> {
    /// The page's own report.
    page: Option<Name>,
    /// The open headings, each with its level.
    headings: Vec<(u8, Context<'a>)>,
    /// The line that leads into a list or a table at depth 0, then the open items by their depth.
    leads: Vec<(usize, Context<'a>)>,
    /// Whether the last paragraph under the nearest heading pointed away from the page's report.
    points_away: bool,
}

impl<'a> Outline<'a> {
    pub fn new(page: Option<&str>) -> Self {
        Self {
            page: page.map(Name::from),
            headings: Vec::new(),
            leads: Vec::new(),
            points_away: false,
        }
    }

    /// The context of the next block, or of each cell of the next table.
    pub fn enter(&mut self, group: &[Passage<'a>]) -> Vec<Context<'a>> {
        let first = &group[0];
        let starts_with_figure = first.figures.first().is_some_and(|it| it.span.start == 0);
        match first.block.role {
            _ if first.block.is_tooltip && group.len() == 1 => return vec![self.context(false)],
            Role::Cell(_) => {
                let contexts = table::contexts(group, &self.context(true));
                self.leads.clear();
                return contexts;
            }
            Role::Aside => return vec![self.page_context()],
            Role::Heading(level) => {
                self.headings.retain(|(open, _)| *open < level);
                self.points_away = false;
                self.leads.clear();
            }
            Role::Item(depth) => self.leads.retain(|(open, _)| *open < depth),
            Role::Text if starts_with_figure => self.leads.truncate(1),
            Role::Text => self.leads.clear(),
            Role::Caption => {}
        }
        let context = self.context(starts_with_figure);
        match first.block.role {
            Role::Heading(level) => self.headings.push((level, heading(first))),
            Role::Item(depth) => self.leads.extend(lead(first).map(|lead| (depth, lead))),
            Role::Caption => self.leads.extend(lead(first).map(|lead| (0, lead))),
            _ if !starts_with_figure => self.leads.extend(lead(first).map(|lead| (0, lead))),
            _ => {}
        }
        if first.block.role == Role::Text {
            let mut reports = first.mentions.iter().filter_map(|mention| mention.said.report());
            let names_some =
                first.mentions.iter().any(|it| it.facet() == Facet::Skill && it.is_listed());
            self.points_away =
                names_some || points_away(first) || reports.any(|id| !context.reports.contains(id));
        }
        vec![context]
    }

    fn page_context(&self) -> Context<'a> {
        Context { reports: self.page.iter().cloned().collect(), ..Context::default() }
    }

    /// A report that a lead-in only suggests counts for a block that `continues` it.
    fn context(&self, continues: bool) -> Context<'a> {
        let mut context = Context { points_away: self.points_away, ..Context::default() };
        for (_, lead) in self.leads.iter().rev() {
            context.surround(lead);
        }
        if !continues {
            context.reports.clear();
        }
        // Only the nearest heading that names a report says which, and none above it counts.
        for (_, heading) in self.headings.iter().rev() {
            context.surround(heading);
            if !heading.reports.is_empty() {
                break;
            }
        }
        context.surround(&self.page_context());
        context
    }
}

fn add_reports(passage: &Passage, context: &mut Context) {
    for id in passage.mentions.iter().filter_map(|mention| mention.said.report()) {
        context.add_report(id);
    }
}

fn points_away(passage: &Passage) -> bool {
    (0..passage.tokens.len()).any(|at| {
        passage.points_away_at(at)
            || passage.wording.means(at, Word::Against) && !passage.tokens.is(at, &["from", "than"])
    })
}

fn is_supposing(passage: &Passage) -> bool {
    passage.sentences.last().is_some_and(|last| last.words.has_any(&[Word::Supposing, Word::Rerun]))
}

fn heading<'a>(passage: &Passage<'a>) -> Context<'a> {
    let mut context = Context {
        is_supposed: is_supposing(passage),
        points_away: points_away(passage),
        ..Context::default()
    };
    let clues = passage.clauses.iter().take(8).flat_map(|clause| {
        let is_plain = passage.unknown_in(clause.tokens.clone()) == 0;
        let tie = if is_plain { Tie::Firm } else { Tie::Loose };
        Clue::all_in(passage, clause.tokens.clone(), Scope::Heading, tie)
    });
    // A heading is too far off to say what is counted, in what unit, or which way it went.
    let is_near_only = |clue: &Clue| {
        matches!(clue.facet(), Facet::Noun | Facet::Label | Facet::Unit | Facet::Change)
    };
    context.add(clues.filter(|clue| !is_near_only(clue)));
    add_reports(passage, &mut context);
    context
}

/// What a block says of the list or table after it, if it leads into one.
fn lead<'a>(passage: &Passage<'a>) -> Option<Context<'a>> {
    let last = passage.sentences.last()?;
    let unknown = passage.unknown_in(last.tokens.clone());
    let has_colon = passage.block.text.trim_end().ends_with(':');
    let is_title = passage.tokens.len() <= SHORT_LINE
        && passage.figures.iter().all(|it| matches!(it.form, Form::Member));
    if !has_colon && !is_title && passage.block.role != Role::Caption {
        return None;
    }
    let points_away =
        last.words.has(Word::Negation) || last.tokens.clone().any(|at| passage.points_away_at(at));
    let has_label = last.tokens.clone().any(|at| passage.tokens.label(at).is_some());
    // In "These nearly regressed:", one unknown word is enough to change the verdict.
    let is_firm = unknown <= if has_label { 0 } else { MOST_UNKNOWN }
        && !points_away
        && (has_colon || unknown == 0 || passage.block.role == Role::Caption);
    let mut context = Context {
        is_supposed: is_supposing(passage),
        is_unclear: !is_firm,
        has_unknown_lead: unknown > 0,
        ..Context::default()
    };
    let tie = if is_firm { Tie::Firm } else { Tie::Loose };
    context.add(Clue::all_in(passage, last.tokens.clone(), Scope::Lead, tie));
    add_reports(passage, &mut context);
    Some(context)
}
