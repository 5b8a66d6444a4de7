//! The site's navigation: `nav` in the configuration, or else the lists and the top-level pages.

use serde::Serialize;

use super::{Job, Planner, is_whole};
use crate::analysis::Analysis;
use crate::diagnostic::Code;
use crate::markdown::plain;
use crate::project::{Page, PageKind, Target, address_of};
use crate::render::address::Listing;
use crate::render::{Lists, encode};
use crate::text::{capitalized, distinct};

#[derive(Clone, Serialize)]
pub struct NavLink {
    url: String,
    title: String,
}

impl NavLink {
    pub fn to(page: &Page) -> Self {
        let title = page.title.as_ref().map_or_else(|| "Home".to_owned(), plain);
        Self { url: encode(&page.kind.address()), title }
    }
}

/// The plain pages that are not nested.
fn top_pages(analysis: &Analysis) -> impl Iterator<Item = &Page> {
    analysis.pages.iter().filter(|page| page.kind.is_top_level())
}

impl Planner<'_, '_> {
    pub(super) fn nav(&mut self, analysis: &Analysis, lists: &Lists) -> Vec<NavLink> {
        let (config, source) = (&analysis.project.config, &analysis.project.config_source);
        let Some(entries) = &config.nav else { return self.default_nav(analysis, lists) };
        let mut links = Vec::new();
        for entry in entries {
            let name = entry.get_ref().trim();
            match self.named_link(name, analysis) {
                Some(link) => links.push(link),
                None if is_whole(analysis) => {
                    let message = format!("the navigation names `{name}`, which is no page here");
                    let known = self.top_addresses();
                    let error = source.error(Code::BrokenLink, entry.span(), message);
                    let error = error.suggest(name.trim_matches('/'), known).note(
                        "an entry is the address of a page of this site that is not a draft, \
                         such as \"reports\" or \"guide/setup\"",
                    );
                    self.diagnostics.push(error);
                }
                None => {}
            }
        }
        links
    }

    fn default_nav(&self, analysis: &Analysis, lists: &Lists) -> Vec<NavLink> {
        let mut addresses = vec![Listing::Reports.address()];
        if !lists.essays.is_empty() {
            addresses.push(Listing::Essays.address());
        }
        let lists = [Listing::Skills, Listing::AcrossModels, Listing::Models, Listing::Receipts];
        addresses.extend(lists.map(Listing::address));
        addresses.retain(|address| !matches!(self.plan.job(address), Some(Job::Redirect(_))));
        addresses.extend(top_pages(analysis).map(|page| page.kind.address()));
        addresses.push(Listing::Search.address());
        distinct(addresses).iter().filter_map(|address| self.link(address)).collect()
    }

    /// An entry is an address, a file below `reports/pages/`, or a list by its usual name.
    fn named_link(&self, name: &str, analysis: &Analysis) -> Option<NavLink> {
        let file = name.trim_start_matches("reports/").trim_start_matches("pages/");
        if let Some(kind) = PageKind::of_source(&format!("pages/{file}")) {
            return self.link(&kind.address());
        }
        let Target::Internal { address, .. } = Target::of(name, "", &analysis.project.config)
        else {
            return None;
        };
        self.link(&address).or_else(|| match address.trim_end_matches('/') {
            "receipts" => self.link(&Listing::Receipts.address()),
            "essays" => self.link(&Listing::Essays.address()),
            _ => None,
        })
    }

    fn link(&self, address: &str) -> Option<NavLink> {
        let (file, job) = &self.plan.files[self.plan.place(address)?];
        let address = address_of(file);
        let title = match job {
            Job::Document(place) => return Some(NavLink::to(self.documents[*place].page())),
            Job::Home => "Home".to_owned(),
            Job::Listing(listing, _) => listing.title().to_owned(),
            _ if !file.ends_with(".html") => return None,
            // Any other page is called as its address ends: `across-models/` is "Across models".
            _ => {
                let last = address.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                capitalized(&last.trim_end_matches(".html").replace('-', " "))
            }
        };
        Some(NavLink { url: encode(address), title })
    }

    /// What a misspelled entry may have meant.
    fn top_addresses(&self) -> impl Iterator<Item = &str> {
        self.plan.files.iter().filter_map(|(file, job)| {
            let address = file.strip_suffix("/index.html")?;
            (matches!(job, Job::Document(_)) || !address.contains('/')).then_some(address)
        })
    }
}
