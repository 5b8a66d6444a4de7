//! The pages that list things. A long list runs over several: `r/`, `r/page/2/` and so on.

use serde::Serialize;
use tera::Context;

use super::Site;
use super::view::index::{Card, Pager, SkillResult};
use super::view::report::ReceiptRow;
use crate::text::segment;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing<'a> {
    Reports,
    Essays,
    Receipts,
    Skills,
    Skill(&'a str),
    Data,
}

impl<'a> Listing<'a> {
    pub fn title(self) -> &'a str {
        match self {
            Self::Reports => "Reports",
            Self::Essays => "Writing",
            Self::Receipts => "Receipts",
            Self::Skills => "Skills",
            Self::Skill(name) => name,
            Self::Data => "Data",
        }
    }

    pub fn template(self) -> &'static str {
        match self {
            Self::Reports | Self::Essays => "list.html",
            Self::Receipts => "receipts.html",
            Self::Skills => "skills.html",
            Self::Skill(_) => "skill.html",
            Self::Data => "data.html",
        }
    }

    pub fn address(self) -> String {
        match self {
            Self::Reports => "reports/".to_owned(),
            Self::Essays => "writing/".to_owned(),
            Self::Receipts => "r/".to_owned(),
            Self::Skills => "skills/".to_owned(),
            Self::Skill(name) => format!("skills/{}/", segment(name)),
            Self::Data => "data/".to_owned(),
        }
    }
}

#[derive(Serialize)]
struct SkillRow<'a> {
    name: &'a str,
    url: String,
    receipts: usize,
    latest: Option<SkillResult<'a>>,
}

impl Site<'_> {
    /// Fills in page `number` of a list.
    pub(super) fn listing(&self, listing: Listing, number: usize, context: &mut Context) {
        let ledger = self.ledger;
        let mut page = ListPage { listing, number, per_page: self.lists.per_page, context };
        match listing {
            Listing::Reports | Listing::Data => {
                page.fill(&self.lists.reports, |report| Card::of(report, ledger))
            }
            Listing::Essays => page.fill(&self.lists.essays, |essay| Card::of(essay, ledger)),
            Listing::Receipts => {
                page.fill(&self.lists.receipts, |original| ReceiptRow::of(&original.receipt))
            }
            Listing::Skills => {
                page.fill(&Vec::from_iter(&self.usages.skills), |(name, skill)| SkillRow {
                    name,
                    url: Listing::Skill(name).address(),
                    receipts: skill.receipts,
                    latest: skill.rows.first().and_then(|usage| SkillResult::of(usage, ledger)),
                })
            }
            Listing::Skill(name) => {
                page.fill(&self.usages.skills[name].rows, |usage| SkillResult::of(usage, ledger));
                let badges = if number == 1 { self.badges(name) } else { Vec::new() };
                context.insert("badges", &badges);
            }
        }
    }
}

struct ListPage<'a> {
    listing: Listing<'a>,
    number: usize,
    per_page: usize,
    context: &'a mut Context,
}

impl ListPage<'_> {
    /// Gives the template this page's share of `all`, each item as `view` shows it.
    fn fill<'i, T, V: Serialize>(&mut self, all: &'i [T], view: impl Fn(&'i T) -> V) {
        let (pager, items) = Pager::page(&self.listing.address(), all, self.number, self.per_page);
        self.context.insert("pager", &pager);
        self.context.insert("items", &items.iter().map(view).collect::<Vec<_>>());
    }
}
