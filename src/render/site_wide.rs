//! Template context that covers the whole site: `site`, the feed, the sitemap and `llms.txt`.

use serde::Serialize;
use tera::Context;

use super::Site;
use super::plan::Job;
use super::plan::nav::NavLink;
use super::sharing::FULL_TEXT;
use super::view::index::Card;
use crate::markdown::plain;
use crate::project::address_of;

const FEED_ENTRIES: usize = 100;
/// The most that the sitemap protocol allows in one file.
const SITEMAP_ENTRIES: usize = 50_000;

#[derive(Serialize)]
pub struct SiteView {
    title: String,
    description: Option<String>,
    base_url: String,
    author: Option<String>,
    notice: Option<String>,
    /// The whole navigation, in order.
    nav: Vec<NavLink>,
    has_receipts: bool,
}

impl SiteView {
    pub fn of(site: &Site) -> Self {
        let config = site.config;
        Self {
            title: crate::text::printable(&config.title).into_owned(),
            description: config.description.as_ref().map(plain),
            base_url: config.base_url.as_str().to_owned(),
            author: config.author.clone(),
            notice: config.notice.clone(),
            has_receipts: site.names().has_receipts,
            nav: site.plan.nav.clone(),
        }
    }
}

#[derive(Serialize)]
struct FeedEntry {
    url: String,
    title: String,
    summary: String,
    date: String,
}

#[derive(Serialize)]
struct SitemapEntry {
    url: String,
    date: Option<String>,
}

impl Site<'_> {
    pub(super) fn site_wide(&self, name: &str, context: &mut Context) {
        let cards = |pages: &[&crate::project::Page]| {
            pages.iter().map(|page| self.card(page)).collect::<Vec<_>>()
        };
        match name {
            "feed.xml" => context.insert(
                "entries",
                &self.feed(cards(&self.lists.reports).into_iter().chain(cards(&self.lists.essays))),
            ),
            "sitemap.xml" => context.insert("entries", &self.sitemap()),
            "llms.txt" => {
                context.insert("reports", &cards(&self.lists.reports));
                context.insert("essays", &cards(&self.lists.essays));
                let is_made = matches!(self.plan.job(FULL_TEXT), Some(Job::FullText));
                context.insert("full_text", &is_made.then_some(FULL_TEXT));
            }
            _ => {}
        }
    }

    /// Dated reports and essays, and every amendment, newest first.
    fn feed(&self, cards: impl Iterator<Item = Card>) -> Vec<FeedEntry> {
        let mut entries = Vec::new();
        for card in cards {
            let url = self.absolute(&card.url);
            let history =
                card.report.as_ref().and_then(|report| self.ledger.histories.get(&report.id));
            entries.extend(
                history.into_iter().flat_map(|history| history.records.iter().rev()).filter_map(
                    |record| {
                        Some(FeedEntry {
                            url: format!("{url}#v{}", record.version),
                            title: format!("Report {} amended: v{}", record.report, record.version),
                            summary: crate::text::printable(record.note.as_ref()?).into_owned(),
                            date: record.date.to_string(),
                        })
                    },
                ),
            );
            let tally =
                card.report.and_then(|it| it.finding.zip(it.tally)).map(|(finding, tally)| {
                    tally.remarks().fold(finding, |text, remark| text + " " + remark)
                });
            let summary = card
                .description
                .into_iter()
                .chain(tally)
                .collect::<Vec<_>>()
                .join(" ")
                .trim()
                .to_owned();
            entries.extend(card.updated.or(card.date).map(|date| FeedEntry {
                url,
                title: card.title,
                summary,
                date,
            }));
        }
        entries.sort_by(|a, b| b.date.cmp(&a.date));
        entries.truncate(FEED_ENTRIES);
        entries
    }

    /// Pages of prose first, then lists, then as many receipts as there is room for.
    fn sitemap(&self) -> Vec<SitemapEntry> {
        let ranked = self.plan.files.iter().filter_map(|(path, job)| {
            let (rank, date) = match job {
                Job::Home => (0, None),
                Job::Document(place) => {
                    let page = Some(&self.documents[*place])
                        .filter(|document| document.record.is_none())?
                        .page();
                    let amended =
                        page.kind.report().and_then(|id| self.ledger.histories.get(id)?.last());
                    (0, amended.map(|record| record.date).max(page.updated).or(page.date))
                }
                Job::Listing(..) | Job::Badges(_) => (1, None),
                Job::Receipt(original) => (2, original.receipt.date),
                _ => return None,
            };
            Some((rank, address_of(path), date))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort();
        let entries = ranked.into_iter().take(SITEMAP_ENTRIES);
        entries
            .map(|(_, address, date)| SitemapEntry {
                url: self.absolute(address),
                date: date.map(|date| date.to_string()),
            })
            .collect()
    }
}
