//! Every file of the site, known before any is rendered.

pub mod nav;
mod redirects;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use self::nav::NavLink;
use super::address::{Listing, chart_url};
use super::badge::{Catalog, Topic};
use super::receipt_uses::ReceiptUses;
use super::view::index::Pager;
use super::view::overview::has_overview;
use super::{Document, Lists, templates::Templates};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::Fingerprint;
use crate::files::stays_inside;
use crate::project::{BadgeRule, PageKind, address_of, file_of};
use crate::receipt::Original;
use crate::report::{Comparison, Report};

pub enum Job<'a> {
    /// The home page of a project without `pages/index.md`.
    Home,
    /// A place in the site's documents.
    Document(usize),
    Figures(usize),
    /// A list, and which page of it.
    Listing(Listing<'a>, usize),
    Receipt(&'a Original),
    ReceiptJson(&'a Original),
    BadgeSvg(Topic<'a>),
    BadgeJson(Topic<'a>),
    /// The page of one skill's badges, or the page that leads to all of those.
    Badges(Option<&'a str>),
    /// One report's facts, or every report's tallies.
    Json(Option<&'a Report>),
    Csv(Option<&'a Report>),
    /// Every row of every report.
    Results,
    SearchIndex,
    /// A comparison's chart as a file, and a skill's.
    Chart(&'a Report, &'a Comparison),
    SkillChart(&'a str),
    /// A copy of a file that a report rests on.
    Evidence(&'a Fingerprint),
    /// A file that is rendered from the template of its name.
    SiteWide,
    /// A document as Markdown, and that text once it is made.
    Twin(usize, OnceLock<String>),
    /// Every twin in one file.
    FullText,
    /// A document's share card.
    Card(usize),
    NotFound,
    Redirect(String),
    /// The same bytes as the file at another address.
    Copy(String),
    Static(Option<&'static [u8]>),
    Asset(&'a str),
}

#[derive(Default)]
pub struct SitePlan<'a> {
    /// Each file's path, and how to make it.
    pub files: Vec<(String, Job<'a>)>,
    places: HashMap<String, usize>,
    pub badges: Catalog<'a>,
    pub nav: Vec<NavLink>,
}

struct Planner<'a, 'p> {
    plan: SitePlan<'a>,
    /// Every folder that a planned file is in, without its last slash.
    folders: HashSet<String>,
    documents: &'p [Document<'a>],
    diagnostics: &'p mut Vec<Diagnostic>,
}

impl<'a> SitePlan<'a> {
    pub fn new(
        analysis: &'a Analysis,
        documents: &[Document<'a>],
        lists: &Lists<'a>,
        usages: &ReceiptUses<'a>,
        templates: &Templates,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let folders = HashSet::default();
        let mut planner = Planner { plan: Self::default(), folders, documents, diagnostics };
        planner.add_generated(analysis, lists, usages);
        for (place, document) in documents.iter().enumerate() {
            planner.add(&document.address, Job::Document(place));
            if document.has_figures() {
                planner.add(&document.figures_address(), Job::Figures(place));
            }
        }
        if !documents.iter().any(|document| document.page().kind == PageKind::Home) {
            planner.add("", Job::Home);
        }
        for (address, built_in) in &templates.statics {
            planner.add(address, Job::Static(*built_in));
        }
        for asset in &analysis.assets {
            planner.add(&asset.address, Job::Asset(&asset.source));
        }
        planner.add_redirects(analysis);
        planner.check_folders();
        // What follows gives way to anything of the project's own.
        planner.add_optional_lists(lists, usages);
        planner.add_downloads(analysis, usages);
        planner.add_badges(analysis, usages);
        for (address, job) in super::sharing::files(documents, &analysis.project.config) {
            planner.add_if_free(&address, job);
        }
        planner.check_redirects(analysis);
        planner.plan.nav = planner.nav(analysis, lists);
        planner.plan
    }

    pub fn place(&self, address: &str) -> Option<usize> {
        self.places
            .get(&file_of(address))
            .or_else(|| self.places.get(&format!("{address}/index.html")))
            .copied()
    }

    pub fn job(&self, address: &str) -> Option<&Job<'a>> {
        self.place(address).map(|place| &self.files[place].1)
    }

    /// The site's own spelling of an address, if it has a file there.
    pub fn find(&self, address: &str) -> Option<String> {
        self.place(address).map(|place| address_of(&self.files[place].0).to_owned())
    }
}

impl<'a> Planner<'a, '_> {
    fn add(&mut self, address: &str, job: Job<'a>) {
        let file = file_of(address);
        if !stays_inside(&file)
            || file.contains(char::is_control)
            || crate::output::is_reserved(&file)
        {
            let message =
                format!("{} cannot have the address /{address}", self.describe(&file, &job));
            return self.diagnostics.push(Diagnostic::error(Code::DuplicateAddress, message));
        }
        match self.plan.places.get(&file) {
            Some(&taken) => self.clash(taken, &file, &job),
            None => self.insert(file, job),
        }
    }

    /// Adds a generated file, unless something already has its address or stands in its way.
    fn add_if_free(&mut self, address: &str, job: Job<'a>) {
        let file = file_of(address);
        let is_file = |path: &str| self.plan.places.contains_key(path);
        if !is_file(&file) && !self.folders.contains(&file) && !folders_of(&file).any(is_file) {
            self.insert(file, job);
        }
    }

    fn insert(&mut self, file: String, job: Job<'a>) {
        for folder in folders_of(&file) {
            if self.folders.contains(folder) {
                break;
            }
            self.folders.insert(folder.to_owned());
        }
        self.plan.places.insert(file.clone(), self.plan.files.len());
        self.plan.files.push((file, job));
    }

    fn clash(&mut self, taken: usize, file: &str, job: &Job) {
        let (first_file, first) = &self.plan.files[taken];
        let message = format!(
            "{} and {} both have the address /{}",
            self.describe(first_file, first),
            self.describe(file, job),
            address_of(first_file)
        );
        let source = [job, first].into_iter().find_map(|job| {
            if let Job::Document(place) = job {
                Some(&self.documents[*place].page().source.name)
            } else {
                None
            }
        });
        let error =
            Diagnostic::error(Code::DuplicateAddress, message).help("rename or remove one of them");
        self.diagnostics.push(source.into_iter().fold(error, Diagnostic::at));
    }

    fn describe(&self, file: &str, job: &Job) -> String {
        match job {
            Job::Document(place) => self.documents[*place].page().source.name.to_string(),
            Job::Static(_) => format!("templates/static/{file}"),
            Job::Asset(path) => format!("reports/{path}"),
            Job::Redirect(_) | Job::Copy(_) | Job::BadgeSvg(Topic::Moved(_)) => {
                "a redirect".to_owned()
            }
            _ => "a generated file".to_owned(),
        }
    }

    /// A path cannot be both a file and a folder.
    fn check_folders(&mut self) {
        for (path, _) in self.plan.files.iter().filter(|(path, _)| self.folders.contains(path)) {
            let message = format!("/{path} would be both a file and a folder");
            self.diagnostics.push(Diagnostic::error(Code::DuplicateAddress, message));
        }
    }

    /// The lists whose addresses a project is free to use for pages of its own.
    fn add_optional_lists(&mut self, lists: &Lists<'a>, usages: &ReceiptUses<'a>) {
        self.add_if_free(&Listing::Glossary.address(), Job::Listing(Listing::Glossary, 1));
        if self.plan.place(&Listing::Search.address()).is_none() {
            self.add_if_free(super::search::INDEX, Job::SearchIndex);
            self.add_if_free(&Listing::Search.address(), Job::Listing(Listing::Search, 1));
        }
        for model in usages.ranked.keys().map(|model| Listing::Model(model)) {
            self.add_if_free(&model.address(), Job::Listing(model, 1));
        }
        if !usages.ranked.is_empty() {
            self.add_if_free(&Listing::Models.address(), Job::Listing(Listing::Models, 1));
        }
        let grid = Listing::AcrossModels;
        let mut rows = usages.skills.values().flat_map(|skill| &skill.rows);
        let has_cells = !usages.models.is_empty()
            || rows.any(|it| {
                it.asks_about_help() && it.row.is_some_and(|(_, row)| row.id.model.is_some())
            });
        if !has_cells || self.plan.place(&grid.address()).is_some() {
            return;
        }
        for number in 1..=Pager::count(usages.skills.len(), lists.per_page) {
            self.add_if_free(&Pager::address(&grid.address(), number), Job::Listing(grid, number));
        }
    }

    fn add_downloads(&mut self, analysis: &'a Analysis, usages: &ReceiptUses<'a>) {
        self.add_if_free("data/results.csv", Job::Results);
        for report in analysis.ledger.facts.reports.values() {
            for comparison in report.comparisons().filter(|comparison| has_overview(comparison)) {
                self.add_if_free(&chart_url(report, comparison), Job::Chart(report, comparison));
            }
        }
        for (name, skill) in &usages.skills {
            if !skill.batches.is_empty() || skill.receipts.is_empty() {
                self.add_if_free(
                    &(Listing::Skill(name).address() + "chart.svg"),
                    Job::SkillChart(name),
                );
            }
        }
    }

    fn add_generated(
        &mut self,
        analysis: &'a Analysis,
        lists: &Lists<'a>,
        usages: &ReceiptUses<'a>,
    ) {
        let ledger = &analysis.ledger;
        let lengths = [
            (Listing::Reports, lists.reports.len()),
            (Listing::Essays, lists.essays.len()),
            (Listing::Receipts, usages.receipts.len()),
            (Listing::Skills, usages.skills.len()),
            (Listing::Data, lists.reports.len()),
        ];
        for (index, length) in lengths.into_iter().chain(
            usages.skills.iter().map(|(name, skill)| (Listing::Skill(name), skill.rows.len())),
        ) {
            if length == 0 && matches!(index, Listing::Receipts | Listing::Skills) {
                self.add(&index.address(), Job::Redirect("/reports/".to_owned()));
                continue;
            }
            for number in 1..=Pager::count(length, lists.per_page) {
                self.add(&Pager::address(&index.address(), number), Job::Listing(index, number));
            }
        }
        for name in ["feed.xml", "sitemap.xml", "robots.txt", "llms.txt"] {
            self.add(name, Job::SiteWide);
        }
        self.add("404.html", Job::NotFound);
        let data = ledger
            .facts
            .reports
            .values()
            .map(|report| (format!("data/reports/{}", report.id), Some(report)));
        for (stem, report) in data.chain([("data/tallies".to_owned(), None)]) {
            self.add(&format!("{stem}.json"), Job::Json(report));
            self.add(&format!("{stem}.csv"), Job::Csv(report));
        }
        let evidence: BTreeMap<_, _> =
            ledger.facts.reports.values().flat_map(|report| &report.evidence_files).collect();
        for (path, file) in evidence {
            if let Some(url) = super::view::evidence_url(path, &analysis.project.config) {
                self.add(&url, Job::Evidence(file));
            }
        }
        for original in ledger.facts.archive.originals_by_path() {
            let folder = super::view::receipt_url(&original.receipt.hash);
            self.add(&folder, Job::Receipt(original));
            self.add(&format!("{folder}receipt.json"), Job::ReceiptJson(original));
            self.add(
                &format!("{folder}badge.svg"),
                Job::BadgeSvg(Topic::Receipt(&original.receipt)),
            );
        }
        // The newest version's address works before it is superseded, too.
        for record in ledger.histories.values().filter_map(|history| history.last()) {
            self.add(&record.address(), Job::Redirect(format!("/reports/{}/", record.report)));
        }
    }

    fn add_badges(&mut self, analysis: &'a Analysis, usages: &ReceiptUses<'a>) {
        let (config, source) = (&analysis.project.config, &analysis.project.config_source);
        let catalog = Catalog::of(analysis, usages);
        for (address, job) in catalog.files() {
            self.add_if_free(&address, job);
        }
        let evidence = match config.badge_rule {
            BadgeRule::LatestReport => "report",
            BadgeRule::NewestReceipt => "receipt",
        };
        for (skill, model) in &config.badges {
            if !catalog.has(skill, model.get_ref()) && is_whole(analysis) {
                let message = format!("no {evidence} has {skill} on {}", model.get_ref());
                self.diagnostics.push(source.error(Code::NoMatch, model.span(), message));
            }
        }
        self.plan.badges = catalog;
    }
}

/// The folders that a file is in, the innermost first.
fn folders_of(file: &str) -> impl Iterator<Item = &str> {
    file.rmatch_indices('/').map(|(end, _)| &file[..end])
}

/// Whether every report and page could be read. If not, what seems to be missing may only be faulty.
fn is_whole(analysis: &Analysis) -> bool {
    analysis.ledger.facts.faulty.is_empty() && analysis.faulty_pages.is_empty()
}
