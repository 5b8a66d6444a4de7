//! Badges as templates list them, each with Markdown to copy.

use serde::Serialize;
use tera::Context;

use super::catalog::Entry;
use super::{Badge, Topic};
use crate::project::BadgeRule;
use crate::receipt::Receipt;
use crate::render::Site;
use crate::render::address::Listing;
use crate::render::view::Link;
use crate::render::view::receipt_url;
use crate::text::escape_markdown;

#[derive(Serialize)]
pub struct BadgeRow<'a> {
    /// Without `.svg` or `.json`.
    url: &'a str,
    /// None for the short badge.
    model: Option<&'a str>,
    /// The id of the report that reads its evidence. Empty if none does.
    report: &'a str,
    /// The report or the receipt that it is from.
    source: Link,
    badge: Badge,
    markdown: String,
}

/// A model whose newest receipt gives no image.
#[derive(Serialize)]
struct Missing<'a> {
    model: &'a str,
    source: Link,
    why: &'static str,
}

#[derive(Serialize)]
struct SkillRow<'a> {
    name: &'a str,
    url: &'a str,
    /// Its short badge, or else one for each model.
    badges: Vec<BadgeRow<'a>>,
}

impl Site<'_> {
    /// A skill's badge for each model.
    pub(in crate::render) fn badges(&self, skill: &str) -> Vec<BadgeRow<'_>> {
        let of_models = self
            .entries(skill)
            .iter()
            .filter(|entry| entry.model.is_some() || matches!(entry.topic, Topic::Row(_)));
        of_models.filter_map(|entry| self.badge_row(skill, entry)).collect()
    }

    /// Fills in the page of a skill's badges, or with no skill, the page that leads to all of those.
    pub(in crate::render) fn badge_page(&self, skill: Option<&str>, context: &mut Context) {
        context.insert("by_newest_receipt", &(self.config.badge_rule == BadgeRule::NewestReceipt));
        let Some(skill) = skill else {
            let others =
                self.plan.badges.others.iter().filter_map(|(name, it)| self.badge_row(name, it));
            context.insert("badges", &others.collect::<Vec<_>>());
            return context.insert("items", &self.skill_rows());
        };
        let entries = self.entries(skill).iter();
        let rows = entries.clone().filter_map(|entry| self.badge_row(skill, entry));
        context.insert("badges", &rows.collect::<Vec<_>>());
        context.insert("missing", &entries.filter_map(Missing::of).collect::<Vec<_>>());
        let (text, url) = (skill.to_owned(), Listing::Skill(skill).address());
        context.insert("skill", &Link { text, url });
    }

    /// The badge of a model on a leaderboard.
    pub(in crate::render) fn badge_of_model(&self, model: &str) -> Option<BadgeRow<'_>> {
        let others = &self.plan.badges.others[..self.usages.ranked.len()];
        let place = others.binary_search_by_key(&model, |(name, _)| name).ok()?;
        self.badge_row(model, &others[place].1)
    }

    fn entries(&self, skill: &str) -> &[Entry<'_>] {
        self.plan.badges.skills.get(skill).map_or(&[], |badges| &badges.entries)
    }

    fn skill_rows(&self) -> Vec<SkillRow<'_>> {
        let skills = self.plan.badges.skills.iter();
        let with_page = skills.filter(|(_, badges)| self.plan.place(&badges.page).is_some());
        let rows = with_page.map(|(name, badges)| {
            let short = badges.entries.iter().find(|entry| entry.model.is_none());
            let short = short.and_then(|entry| self.badge_row(name, entry));
            let shown = short.map_or_else(|| self.badges(name), |row| vec![row]);
            SkillRow { name, url: &badges.page, badges: shown }
        });
        rows.collect()
    }

    fn badge_row<'s>(&'s self, skill: &str, entry: &'s Entry) -> Option<BadgeRow<'s>> {
        let exists = |stem: &&String| {
            ["svg", "json"].iter().all(|end| self.plan.place(&format!("{stem}.{end}")).is_some())
        };
        let url = entry.stems.iter().find(exists)?;
        let (report, source) = match &entry.topic {
            Topic::Report(report) => (Some(*report), Link::to_report(report)),
            Topic::Row(usage) => (Some(usage.report), usage.link()),
            Topic::Runs(receipt) | Topic::Receipt(receipt) | Topic::Newest(receipt) => {
                let report = self.usages.reading(receipt).map(|usage| usage.report);
                let answering = report.filter(|_| matches!(entry.topic, Topic::Runs(_)));
                (
                    report,
                    answering
                        .map_or_else(|| to_receipt(receipt), |it| Link::to_answer(it, receipt)),
                )
            }
            Topic::Moved(_) => return None,
        };
        // The image changes and a copy of this text does not, so it names no verdict.
        let alt = match entry.model {
            Some(model) => format!("{skill} on {}", self.names().title(model)),
            None => self.names().title(skill).to_owned(),
        };
        let (image, link) = (self.markdown_url(url), self.markdown_url(&entry.link));
        Some(BadgeRow {
            url,
            model: entry.model,
            report: report.map_or("", |report| &report.id),
            source,
            badge: self.badge(&entry.topic),
            markdown: format!("[![{}]({image}.svg)]({link})", escape_markdown(&alt)),
        })
    }

    /// An absolute address that can stand in a Markdown link.
    pub(in crate::render) fn markdown_url(&self, address: &str) -> String {
        self.absolute(address).replace('(', "%28").replace(')', "%29")
    }
}

fn to_receipt(receipt: &Receipt) -> Link {
    Link { text: format!("Receipt {}", receipt.short_hash()), url: receipt_url(&receipt.hash) }
}

impl<'a> Missing<'a> {
    fn of(entry: &Entry<'a>) -> Option<Self> {
        let (Topic::Newest(receipt), []) = (&entry.topic, &entry.stems[..]) else { return None };
        let why = if receipt.withdrawn.is_some() {
            "withdrawn"
        } else if receipt.is_older_format() {
            "in an older format"
        } else {
            "not measured"
        };
        Some(Self { model: entry.model?, source: to_receipt(receipt), why })
    }
}
