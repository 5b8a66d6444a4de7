//! Badges as templates list them, each with Markdown to copy.

use serde::Serialize;
use tera::Context;

use super::catalog::Entry;
use super::{Badge, Topic};
use crate::project::BadgeRule;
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
    /// The id of the latest report that has its receipts. Empty if none has.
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
            .filter(|entry| entry.model.is_some() || matches!(entry.topic, Topic::Scores(_)));
        of_models.filter_map(|entry| self.badge_row(skill, entry)).collect()
    }

    /// Fills in the page of a skill's badges, or with no skill, the page that leads to all of those.
    pub(in crate::render) fn badge_page(&self, skill: Option<&str>, context: &mut Context) {
        context.insert("by_newest_receipt", &(self.config.badge_rule == BadgeRule::NewestReceipt));
        let Some(skill) = skill else { return context.insert("items", &self.skill_rows()) };
        let entries = self.entries(skill).iter();
        let rows = entries.clone().filter_map(|entry| self.badge_row(skill, entry));
        context.insert("badges", &rows.collect::<Vec<_>>());
        context.insert("missing", &entries.filter_map(Missing::of).collect::<Vec<_>>());
        let (text, url) = (skill.to_owned(), Listing::Skill(skill).address());
        context.insert("skill", &Link { text, url });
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
        let report = match &entry.topic {
            Topic::Runs(report, _) => Some(*report),
            Topic::Scores(usage) => Some(usage.report),
            Topic::Newest(receipt) => {
                let uses = self.usages.by_receipt.get(receipt.hash.as_str());
                uses.and_then(|uses| Some(uses.first()?.report))
            }
            _ => None,
        };
        // The image changes and a copy of this text does not, so it names no verdict.
        let alt = match entry.model {
            Some(model) => format!("{skill} on {model}"),
            None => skill.to_owned(),
        };
        let (image, link) = (self.markdown_url(url), self.markdown_url(&entry.link));
        Some(BadgeRow {
            url,
            model: entry.model,
            report: report.map_or("", |report| &report.id),
            source: Link::to_source(&entry.topic)?,
            badge: self.badge(&entry.topic),
            markdown: format!("[![{}]({image}.svg)]({link})", escape_markdown(&alt)),
        })
    }

    /// An absolute address that can stand in a Markdown link.
    pub(in crate::render) fn markdown_url(&self, address: &str) -> String {
        self.absolute(address).replace('(', "%28").replace(')', "%29")
    }
}

impl Link {
    fn to_source(topic: &Topic) -> Option<Self> {
        let (text, url) = match topic {
            Topic::Runs(report, _) => (format!("Report {}", report.id), report.address()),
            Topic::Receipt(receipt) | Topic::Newest(receipt) => {
                (format!("Receipt {}", receipt.short_hash()), receipt_url(&receipt.hash))
            }
            Topic::Scores(usage) => return Some(usage.link()),
            Topic::Moved(_) => return None,
        };
        Some(Self { text, url })
    }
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
        Some(Self { model: entry.model?, source: Link::to_source(&entry.topic)?, why })
    }
}
