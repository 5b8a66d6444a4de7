//! The pages that list things. A long list runs over several: `r/`, `r/page/2/` and so on.

use serde::Serialize;
use serde_json::json;
use tera::Context;

use super::Site;
use super::address::Listing;
use super::answer::Answer;
use super::glossary;
use super::plan::Job;
use super::view::answer::{AcrossModels, AnswerView, SkillAnswers};
use super::view::index::{Pager, SkillResult};
use super::view::receipt_list::ListedReceipt;

#[derive(Serialize)]
struct SkillRow<'a> {
    name: &'a str,
    url: String,
    receipts: usize,
    latest: Option<SkillResult<'a>>,
    /// On the newest model that it was run on.
    answer: Option<AnswerView<'a>>,
}

/// What only the first page of a skill has.
#[derive(Serialize)]
struct SkillView<'a> {
    answers: Option<SkillAnswers<'a>>,
    /// Every answer that it has had, model by model.
    history: Vec<AnswerView<'a>>,
    receipts: Vec<ListedReceipt>,
    /// Where the list of all receipts goes on, if this skill has more than a page of them.
    rest_url: Option<String>,
}

impl Site<'_> {
    /// Fills in page `number` of a list.
    pub(super) fn listing(&self, listing: Listing, number: usize, context: &mut Context) {
        let (ledger, usages) = (self.ledger, &self.usages);
        let mut page = ListPage { listing, number, per_page: self.lists.per_page, context };
        match listing {
            Listing::Reports | Listing::Data => {
                page.fill(&self.lists.reports, |report| self.card(report))
            }
            Listing::Essays => page.fill(&self.lists.essays, |essay| self.card(essay)),
            Listing::Receipts => {
                page.fill(&usages.receipts, |receipt| ListedReceipt::of(receipt, usages, ledger))
            }
            Listing::Skills => {
                page.fill(&Vec::from_iter(&usages.skills), |(name, skill)| SkillRow {
                    name,
                    url: Listing::Skill(name).address(),
                    receipts: skill.receipts.len(),
                    answer: AnswerView::all(name, usages, ledger).next(),
                    latest: skill.rows.first().and_then(|usage| SkillResult::of(usage, ledger)),
                })
            }
            Listing::Skill(name) => {
                page.fill(&usages.skills[name].rows, |usage| SkillResult::of(usage, ledger));
                let badges = if number == 1 { self.badges(name) } else { Vec::new() };
                context.insert("badges", &badges);
                context.insert("skill", &(number == 1).then(|| self.skill_view(name)));
            }
            Listing::AcrossModels => {
                let skills: Vec<&str> = usages.skills.keys().copied().collect();
                let (pager, skills) =
                    Pager::page(&listing.address(), &skills, number, self.lists.per_page);
                context.insert("pager", &pager);
                context.insert("across", &AcrossModels::of(skills, usages, ledger));
            }
            Listing::Models => {
                let latest =
                    usages.ranked.values().filter_map(|rows| AnswerView::of_row(&rows[0], ledger));
                let row = |answer: AnswerView| json!({ "url": Listing::Model(answer.model).address(), "answer": answer });
                context.insert("items", &latest.map(row).collect::<Vec<_>>());
            }
            Listing::Model(name) => {
                let rows = &usages.ranked[name];
                let all = rows.iter().filter_map(|usage| AnswerView::of_row(usage, ledger));
                context.insert("items", &all.collect::<Vec<_>>());
                context.insert("doubt", &rows[0].report.doubt().map(|caution| &caution.summary));
                context.insert("badges", &Vec::from_iter(self.badge_of_model(name)));
            }
            Listing::Search => {}
            Listing::Glossary => {
                context.insert("groups", &glossary::groups(self.names().has_receipts))
            }
        }
    }

    /// Whether the site has this list. One that is optional gives way to a page of the project's.
    pub(super) fn has_listing(&self, listing: Listing) -> bool {
        matches!(self.plan.job(&listing.address()), Some(Job::Listing(..)))
    }

    fn skill_view(&self, name: &str) -> SkillView<'_> {
        let (usages, per_page) = (&self.usages, self.lists.per_page);
        let receipts = &usages.skills[name].receipts;
        let rest_url = (receipts.len() > per_page).then(|| {
            let earlier = usages.skills.iter().take_while(|(other, _)| **other != name);
            let listed: usize = earlier.map(|(_, skill)| skill.receipts.len()).sum();
            Pager::address(&Listing::Receipts.address(), (listed + per_page) / per_page + 1)
        });
        let batches = usages.skills[name].batches.iter().take(per_page);
        let shown = receipts.iter().take(per_page);
        SkillView {
            answers: SkillAnswers::of(name, usages, self.ledger, self.names()),
            history: batches
                .map(|batch| AnswerView::of(&Answer::of(batch, usages), self.ledger))
                .collect(),
            receipts: shown
                .map(|receipt| ListedReceipt::of(receipt, usages, self.ledger))
                .collect(),
            rest_url,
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
