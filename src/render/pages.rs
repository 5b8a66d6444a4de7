//! Makes one file of the plan: picks its template and gathers its context.

use std::sync::Arc;

use serde::Serialize;
use tera::Context;

use super::badge::Badge;
use super::embed::Embed;
use super::listing::Listing;
use super::markdown::Writer;
use super::plan::Job;
use super::view::figures::FiguresView;
use super::view::history::VersionView;
use super::view::index::Card;
use super::view::receipt::ReceiptView;
use super::view::report::ReportView;
use super::{Document, Site, data, encode};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Fact, List, Measure};
use crate::markdown::plain;
use crate::project::{Folder, Page, PageKind, Target, address_of};
use crate::prose::Counts;
use crate::receipt::Receipt;
use crate::report::Report;
use crate::source::read_bytes;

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
            Job::Evidence(file) => return file.verified_text().map(String::into_bytes),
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

    fn facts_of(&self, report: Option<&Report>) -> Vec<Fact> {
        let facts = &self.ledger.facts;
        if let Some(report) = report {
            return facts.under(&report.id);
        }
        let comparisons = facts.reports.values().flat_map(Report::comparisons);
        let all = comparisons.flat_map(|comparison| facts.of_comparison(comparison));
        all.filter(|fact| matches!(fact.measure, Measure::Verdicts { list: List::Tally, .. }))
            .cloned()
            .collect()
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
            Job::Figures(place) => self.figures(&self.documents[*place], &mut page, context),
            Job::Listing(listing, number) => {
                page.title = listing.title().to_owned();
                self.listing(*listing, *number, context);
            }
            Job::Receipt(original) => self.receipt(&original.receipt, &mut page, context),
            Job::Redirect(to) => self.redirect(to, &root, &mut page, context),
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

    fn figures(&self, document: &Document, view: &mut PageView, context: &mut Context) {
        let title = document.page().title.as_ref().map_or_else(|| self.config.title.clone(), plain);
        view.title = format!("The figures in “{title}”");
        context.insert("source_url", &document.address);
        context
            .insert("derivations", &FiguresView::of(document.findings(), self.ledger, self.config));
    }

    fn receipt(&self, receipt: &Arc<Receipt>, view: &mut PageView, context: &mut Context) {
        let uses = self.usages.by_receipt.get(receipt.hash.as_str()).map_or(&[][..], Vec::as_slice);
        view.title = format!("{} on {}", receipt.skill, receipt.model);
        view.description = Some(format!(
            "Receipt {}: every sample, verified and recomputed.",
            receipt.short_hash()
        ));
        context.insert("receipt", &ReceiptView::of(receipt, uses, self.ledger));
    }

    fn redirect(&self, to: &str, root: &str, view: &mut PageView, context: &mut Context) {
        view.title = "This page has moved".to_owned();
        if let Target::Internal { address, tail, .. } = Target::of(to, "", self.config) {
            let address = self.plan.find(&address).unwrap_or(address);
            view.canonical = self.absolute(&address);
            context.insert("to", &format!("{root}{}{tail}", encode(&address)));
        } else {
            view.canonical = to.to_owned();
            context.insert("to", to);
        }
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
                &ReportView::of(report, self.ledger, self.config, &|inline| writer.inline(inline)),
            ),
            (None, None) => {}
        }
        Ok(())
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
