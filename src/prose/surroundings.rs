//! What the blocks before a block say about the report that it is about.

use super::context::{Paragraph, add_candidate};
use super::extract::Role;
use super::scan::{Kind, NameKind};

/// What stands around a block: its headings, its table row and its page.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    pub reports: Vec<String>,
    /// What its heading or table row narrows it to, such as "one skill".
    pub part: Option<&'static str>,
    /// The version that its heading names.
    pub version: Option<String>,
}

/// Follows a text's headings, tables and lists from block to block.
#[derive(Default)]
pub struct Outline {
    /// The open headings, each with its level.
    headings: Vec<(u8, Surroundings)>,
    /// The reports named by a table's first row, or by the line that leads into a list.
    lead: Vec<String>,
    in_table: bool,
}

impl Outline {
    /// The surroundings of the next block, or of the cells of the next table row.
    pub fn enter(&mut self, group: &[Paragraph], page: Option<&str>) -> Surroundings {
        let (first, mut named) = (&group[0], Vec::new());
        let mentions = group.iter().flat_map(|paragraph| &paragraph.mentions);
        mentions.for_each(|mention| add_candidate(&mut named, &mention.id));
        let (role, mut around) = (first.block.role, Surroundings::default());
        let is_row = matches!(role, Role::Cell(_));
        if let Role::Heading(level) = role {
            self.headings.retain(|(open, _)| *open < level);
        }
        if is_row {
            let part = group.iter().any(Paragraph::is_skill).then_some("one skill");
            around = Surroundings { reports: named.clone(), part, version: None };
        }
        for (_, heading) in self.headings.iter().rev().filter(|_| role != Role::Aside) {
            around.part = around.part.or(heading.part);
            around.version = around.version.or_else(|| heading.version.clone());
            heading.reports.iter().for_each(|id| add_candidate(&mut around.reports, id));
            if !heading.reports.is_empty() {
                break;
            }
        }
        page.into_iter().for_each(|id| add_candidate(&mut around.reports, id));

        // A lead is too loose a tie to bind a tally, but enough to put another candidate in doubt.
        let continues =
            if is_row { self.in_table } else { !self.in_table && first.tokens.number(0).is_some() };
        if !continues {
            let leads =
                is_row || first.block.text.trim_end().ends_with(':') || first.tokens.len() <= 3;
            self.lead =
                if leads && !matches!(role, Role::Heading(_)) { named.clone() } else { Vec::new() };
        } else if !around.reports.is_empty() {
            self.lead.iter().for_each(|id| add_candidate(&mut around.reports, id));
        }
        self.in_table = is_row;

        if let Role::Heading(level) = role {
            let part = first.tokens.list.iter().find_map(|token| match token.kind {
                Kind::Name(NameKind::Skill) => Some("one skill"),

                Kind::Run => Some("one run"),
                _ => None,
            });
            let version = first.tokens.list.iter().find_map(|token| match &token.kind {
                Kind::Version(version) => Some(version.clone()),
                _ => None,
            });
            self.headings.push((level, Surroundings { reports: named, part, version }));
        }
        around
    }
}
