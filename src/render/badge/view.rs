//! Badges as templates list them, each with Markdown to copy.

use serde::Serialize;

use super::Badge;
use crate::render::Site;
use crate::render::listing::Listing;
use crate::text::{escape_markdown, segment};

#[derive(Serialize)]
pub struct BadgeRow<'a> {
    url: String,
    report: &'a str,
    badge: Badge,
    markdown: String,
}

impl Site<'_> {
    /// A skill's badge for each model.
    pub(in crate::render) fn badges(&self, skill: &str) -> Vec<BadgeRow<'_>> {
        let link = self.absolute(&Listing::Skill(skill).address());
        let latest = self.usages.skills[skill].latest.iter();
        let rows = latest.filter_map(|(model, (report, receipts))| {
            let url = format!("badges/{}/{}", segment(skill), segment(model));
            let alt = escape_markdown(&format!("{skill} on {model}"));
            let markdown = format!("[![{alt}]({}.svg)]({link})", self.absolute(&url));
            Some(BadgeRow { url, report: &report.id, badge: Badge::of(receipts)?, markdown })
        });
        rows.collect()
    }
}
