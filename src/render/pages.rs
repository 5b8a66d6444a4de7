//! Makes one file of the plan: picks its template and gathers its context.

use serde::Serialize;
use tera::Context;

use super::badge::Badge;
use super::embed::Embed;
use super::markdown::{Writer, plain};
use super::plan::{Job, Listing};
use super::view::figures::FiguresView;
use super::view::history::VersionView;
use super::view::index::{Card, Pager, SkillResult};
use super::view::receipt::ReceiptView;
use super::view::report::{ReceiptRow, ReportView};
use super::{Document, Site, data, encode};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::Fact;
use crate::project::{Folder, Page, PageKind, Target, address_of};
use crate::prose::Counts;
use crate::report::Report;
use crate::source::read_bytes;
use crate::text::segment;

/// How many reports and essays the home page lists.
const ON_HOME: usize = 12;

/// What every HTML page has.
#[derive(Default, Serialize)]
struct PageView {
    address: String,
    canonical: String,
    title: String,
    description: Option<String>,
    date: Option<String>,
    author: Option<String>,
    draft: bool,
    title_html: Option<String>,
    description_html: Option<String>,
    content: String,
    figures_url: Option<String>,
    figures: Counts,
}

#[derive(Serialize)]
struct SkillRow<'a> {
    name: &'a str,
    url: String,
    receipts: usize,
    latest: Option<SkillResult<'a>>,
}

#[derive(Serialize)]
struct BadgeRow<'a> {
    url: String,
    report: &'a str,
    badge: Badge,
}

impl Site<'_> {
    /// The name of the template that makes a file.
    pub(super) fn template(&self, place: usize) -> &str {
        let (path, job) = &self.plan.files[place];
        match job {
            Job::Home => "home.html",
            Job::Document(place) => {
                match (&self.documents[*place].page().kind, self.documents[*place].record) {
                    (_, Some(_)) => "version.html",
                    (PageKind::Report(_), _) => "report.html",
                    (PageKind::Essay(_), _) => "essay.html",
                    (PageKind::Plain(_), _) => "page.html",
                    (PageKind::Home, _) => "home.html",
                }
            }
            Job::Figures(_) => "figures.html",
            Job::Listing(Listing::Reports | Listing::Essays, _) => "list.html",
            Job::Listing(Listing::Receipts, _) => "receipts.html",
            Job::Listing(Listing::Skills, _) => "skills.html",
            Job::Listing(Listing::Skill(_), _) => "skill.html",
            Job::Listing(Listing::Data, _) => "data.html",
            Job::Receipt(_) => "receipt.html",
            Job::BadgeSvg(_) | Job::BadgeJson(_) => "badge.svg",
            Job::Redirect(_) => "redirect.html",
            _ => path,
        }
    }

    pub(super) fn render(&self, place: usize) -> Result<Vec<u8>, Diagnostic> {
        let (path, job) = &self.plan.files[place];
        let project = &self.analysis.project;
        let copy = |folder: &Folder, path: &str| {
            read_bytes(&folder.path.join(path), &folder.name.join(path))
        };
        let failed = |error: &dyn std::fmt::Display| {
            Diagnostic::error(Code::Io, format!("cannot make {path}: {error}"))
        };
        let mut context = Context::new();
        match job {
            Job::Static(Some(bytes)) => return Ok(bytes.to_vec()),
            Job::Static(None) => return copy(&project.templates, &format!("static/{path}")),
            Job::Asset(path) => return copy(&project.reports, path),
            Job::ReceiptJson(original) => {
                return self.ledger.facts.archive.verified_text(original).map(String::into_bytes);
            }
            Job::BadgeJson(receipts) => {
                return Ok(Badge::of(receipts)
                    .map(|badge| badge.json())
                    .unwrap_or_default()
                    .into_bytes());
            }
            Job::Json(report) => {
                return data::json(&self.facts_of(*report), self.ledger)
                    .map_err(|error| failed(&error));
            }
            Job::Csv(report) => {
                return data::csv(&self.facts_of(*report), self.ledger)
                    .map_err(|error| failed(&error));
            }
            Job::BadgeSvg(receipts) => context.insert("badge", &Badge::of(receipts)),
            Job::SiteWide => self.site_wide(path, &mut context),
            _ => self.page(address_of(path), job, &mut context)?,
        }
        self.templates.render(self.template(place), &context).map(String::into_bytes)
    }

    fn facts_of(&self, report: Option<&Report>) -> Vec<Fact<'_>> {
        let facts = &self.ledger.facts;
        let tallies = || {
            facts
                .reports
                .values()
                .flat_map(Report::comparisons)
                .flat_map(|comparison| facts.under(&format!("{}/tally", comparison.key)))
        };
        report.map_or_else(|| tallies().collect(), |report| facts.under(&report.id))
    }

    pub(super) fn absolute(&self, address: &str) -> String {
        format!("{}{}", self.config.base_url.as_str(), encode(address))
    }

    fn page(&self, address: &str, job: &Job, context: &mut Context) -> Result<(), Diagnostic> {
        // Relative links work under any sub-path. Only the 404 page is served at unknown depths.
        let root = match (job, address.matches('/').count()) {
            (Job::NotFound, _) => self.config.base_url.path().to_owned(),
            (_, 0) => "./".to_owned(),
            (_, depth) => "../".repeat(depth),
        };
        let mut page = PageView {
            address: address.to_owned(),
            canonical: self.absolute(address),
            ..PageView::default()
        };
        match job {
            Job::Document(place) => {
                self.document(&self.documents[*place], &root, &mut page, context)?
            }
            Job::Figures(place) => {
                let document = &self.documents[*place];
                page.title = format!(
                    "The figures in “{}”",
                    document.page().title.as_ref().map_or_else(|| self.config.title.clone(), plain)
                );
                context.insert("source_url", &document.address);
                context.insert("derivations", &FiguresView::of(document.findings(), self.ledger));
            }
            Job::Listing(index, number) => page.title = self.index(*index, *number, context),
            Job::Receipt(original) => {
                let receipt = &original.receipt;
                let uses = self
                    .usages
                    .by_receipt
                    .get(receipt.hash.as_str())
                    .map_or(&[][..], Vec::as_slice);
                page.title = format!("{} on {}", receipt.skill, receipt.model);
                page.description = Some(format!(
                    "Receipt {}: every sample, verified and recomputed.",
                    receipt.short_hash()
                ));
                context.insert("receipt", &ReceiptView::of(receipt, uses, self.ledger));
            }
            Job::Redirect(to) => {
                let (url, canonical) = match Target::of(to, "", self.config) {
                    Target::Internal { address, tail, .. } => {
                        let address = self.plan.find(&address).unwrap_or(address);
                        (format!("{root}{}{tail}", encode(&address)), self.absolute(&address))
                    }
                    _ => (to.clone(), to.clone()),
                };
                (page.title, page.canonical) = ("This page has moved".to_owned(), canonical);
                context.insert("to", &url);
            }
            Job::NotFound => page.title = "Page not found".to_owned(),
            _ => {}
        }
        if address.is_empty() {
            let cards = |pages: &[&Page]| {
                pages
                    .iter()
                    .take(ON_HOME)
                    .map(|page| Card::of(page, self.ledger))
                    .collect::<Vec<_>>()
            };
            context.insert("reports", &cards(&self.lists.reports));
            context.insert("essays", &cards(&self.lists.essays));
        }
        context.insert("page", &page);
        context.insert("root", &root);
        Ok(())
    }

    fn document(
        &self,
        document: &Document,
        root: &str,
        view: &mut PageView,
        context: &mut Context,
    ) -> Result<(), Diagnostic> {
        let (page, writer) = (document.page(), Writer::new(self, document, root));
        view.title = page.title.as_ref().map(plain).unwrap_or_default();
        view.description = page.description.as_ref().map(plain);
        view.title_html = page.title.as_ref().map(|title| writer.inline(title));
        view.description_html =
            page.description.as_ref().map(|description| writer.inline(description));
        (view.date, view.author, view.draft) =
            (page.date.map(|date| date.to_string()), page.author.clone(), page.draft);
        view.content = writer.body()?;
        view.figures_url = document.has_figures().then(|| document.figures_address());
        view.figures = document.findings().counts;
        match (document.record, page.kind.report().and_then(|id| self.ledger.facts.reports.get(id)))
        {
            (Some((record, next)), _) => {
                context.insert("version", &VersionView::of(record, next, self.ledger))
            }
            (None, Some(report)) => context.insert(
                "report",
                &ReportView::of(report, self.ledger, &|inline| writer.inline(inline)),
            ),
            (None, None) => {}
        }
        Ok(())
    }

    /// Fills in one page of a list, and gives its title.
    fn index(&self, index: Listing, number: usize, context: &mut Context) -> String {
        let (address, per_page, ledger) = (index.address(), self.lists.per_page, self.ledger);
        fn fill<'i, T, V: Serialize>(
            context: &mut Context,
            (pager, items): (Pager, &'i [T]),
            view: impl Fn(&'i T) -> V,
        ) {
            context.insert("pager", &pager);
            context.insert("items", &items.iter().map(view).collect::<Vec<_>>());
        }
        match index {
            Listing::Reports | Listing::Data => fill(
                context,
                Pager::page(&address, &self.lists.reports, number, per_page),
                |page| Card::of(page, ledger),
            ),
            Listing::Essays => {
                fill(context, Pager::page(&address, &self.lists.essays, number, per_page), |page| {
                    Card::of(page, ledger)
                })
            }
            Listing::Receipts => fill(
                context,
                Pager::page(&address, &self.lists.receipts, number, per_page),
                |original| ReceiptRow::of(&original.receipt),
            ),
            Listing::Skills => fill(
                context,
                Pager::page(&address, &Vec::from_iter(&self.usages.skills), number, per_page),
                |(name, skill)| SkillRow {
                    name,
                    url: Listing::Skill(name).address(),
                    receipts: skill.receipts,
                    latest: skill.rows.first().and_then(|usage| SkillResult::of(usage, ledger)),
                },
            ),
            Listing::Skill(name) => {
                let skill = &self.usages.skills[name];
                fill(context, Pager::page(&address, &skill.rows, number, per_page), |usage| {
                    SkillResult::of(usage, ledger)
                });
                let badges = skill.latest.iter().filter(|_| number == 1).filter_map(
                    |(model, (report, receipts))| {
                        Some(BadgeRow {
                            url: format!("badges/{}/{}", segment(name), segment(model)),
                            report: &report.id,
                            badge: Badge::of(receipts)?,
                        })
                    },
                );
                context.insert("badges", &badges.collect::<Vec<_>>());
            }
        }
        match index {
            Listing::Reports => "Reports",
            Listing::Essays => "Writing",
            Listing::Receipts => "Receipts",
            Listing::Skills => "Skills",
            Listing::Skill(name) => name,
            Listing::Data => "Data",
        }
        .to_owned()
    }

    /// The HTML of a chart or table that an author placed in a document.
    pub(super) fn embed(
        &self,
        target: &str,
        document: &Document,
        root: &str,
    ) -> Result<String, Diagnostic> {
        // A record holds no samples, and today's chart must not stand in an old text.
        let embed = Embed::resolve(target, self.ledger).ok().filter(|_| document.record.is_none());
        let mut context = Context::new();
        context.insert("embed", &embed.map(|embed| embed.view(self.ledger)));
        context.insert("root", root);
        self.templates.render("embed.html", &context)
    }
}
