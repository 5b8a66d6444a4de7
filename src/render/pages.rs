//! Gathers the template context of one HTML page.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;
use tera::Context;

use super::address::{Link, Listing};
use super::annotate::{Additions, annotate};
use super::embed::Embed;
use super::markdown::Writer;
use super::plan::Job;
use super::view::answer::{AcrossModels, NewestFinding};
use super::view::figures::FiguresView;
use super::view::history::VersionView;
use super::view::overview::overview;
use super::view::receipt::ReceiptView;
use super::view::report::ReportView;
use super::{Document, Site, encode};
use crate::diagnostic::Diagnostic;
use crate::markdown::plain;
use crate::project::{Page, Target};
use crate::prose::Counts;
use crate::receipt::Receipt;
use crate::report::Report;
use crate::text::escape_tex;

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
    updated: Option<String>,
    author: Option<String>,
    draft: bool,
    title_html: Option<String>,
    description_html: Option<String>,
    content: String,
    figures_url: Option<String>,
    figures: Counts,
    /// Leads to the built-in glossary, if the site has it and this is another page.
    glossary: Option<String>,
}

/// A superseded version's title says so, to tell it from the report's in a tab or a search.
fn title_of(document: &Document) -> Option<String> {
    let title = plain(document.page().title.as_ref()?);
    Some(match document.record {
        Some((record, _)) => format!("{title} (v{}, superseded)", record.version),
        None => title,
    })
}

impl Site<'_> {
    pub(super) fn absolute(&self, address: &str) -> String {
        format!("{}{}", self.config.base_url.as_str(), encode(address))
    }

    pub(super) fn page(
        &self,
        address: &str,
        job: &Job,
        context: &mut Context,
    ) -> Result<(), Diagnostic> {
        // Relative links work under any sub-path. Only the 404 page is served at unknown depths.
        let root = match (job, address.matches('/').count()) {
            (Job::NotFound, _) => self.config.base_url.path().to_owned(),
            (_, 0) => "./".to_owned(),
            (_, depth) => "../".repeat(depth),
        };
        let mut page = PageView {
            address: address.to_owned(),
            canonical: self.absolute(address),
            glossary: self
                .has_listing(Listing::Glossary)
                .then(|| root.clone() + &Listing::Glossary.address()),
            ..PageView::default()
        };
        match job {
            Job::Document(place) => {
                self.document(&self.documents[*place], &root, &mut page, context)?
            }
            Job::Figures(place) => self.figures(&self.documents[*place], &mut page, context),
            Job::Listing(listing, number) => {
                page.title = self.names().title(listing.title()).to_owned();
                page.glossary.take_if(|_| *listing == Listing::Glossary);
                self.listing(*listing, *number, context);
            }
            Job::Receipt(original) => self.receipt(&original.receipt, &mut page, context),
            Job::Badges(skill) => {
                page.title = skill.map_or("Badges".to_owned(), |name| format!("Badges of {name}"));
                self.badge_page(*skill, context);
            }
            Job::Redirect(to) => self.redirect(to, &root, &mut page, context),
            Job::NotFound => page.title = "Page not found".to_owned(),
            _ => {}
        }
        if address.is_empty() {
            self.home(context);
        }
        context.insert("page", &page);
        context.insert("root", &root);
        Ok(())
    }

    fn home(&self, context: &mut Context) {
        let (lists, usages) = (&self.lists, &self.usages);
        let cards = |pages: &[&Page]| {
            Vec::from_iter(pages.iter().take(ON_HOME).map(|page| self.card(page)))
        };
        context.insert("reports", &cards(&lists.reports));
        context.insert("essays", &cards(&lists.essays));
        context.insert("report_count", &lists.reports.len());
        context.insert("essay_count", &lists.essays.len());
        context.insert(
            "skill_count",
            &usages.skills.values().filter(|it| !it.batches.is_empty()).count(),
        );
        context.insert("finding", &NewestFinding::of(usages, self.ledger, self.names()));
        let has_grid = self.has_listing(Listing::AcrossModels);
        context.insert("grid_url", &has_grid.then(|| Listing::AcrossModels.address()));
        let mut skills: Vec<&str> = usages.skills.keys().copied().collect();
        skills.sort_by_key(|skill| Reverse(usages.skills[skill].batches.len()));
        skills.truncate(ON_HOME);
        context.insert("across", &has_grid.then(|| AcrossModels::of(&skills, usages, self.ledger)));
        let latest = lists
            .reports
            .first()
            .and_then(|page| self.ledger.facts.reports.get(page.kind.report()?));
        let chart = latest.and_then(|report| overview(report, report.headline()?, self.ledger));
        context.insert("chart", &chart);
        context.insert("doubt", &latest.and_then(|report| Some(&report.doubt()?.summary)));
    }

    /// The reports before and after one, and how to cite it.
    fn around(&self, page: &Page, report: &Report, context: &mut Context) {
        let (all, order) =
            (&self.lists.reports, |page: &Page| Reverse((page.date, page.kind.address())));
        let place = all.partition_point(|other| order(other) < order(page));
        let title = |page: &Page| page.title.as_ref().map(plain).unwrap_or_default();
        for (name, place) in [("earlier", Some(place + 1)), ("later", place.checked_sub(1))] {
            let link = place.and_then(|place| all.get(place)).map(|page| Link {
                url: page.kind.address(),
                text: format!("Report {}: {}", page.kind.report().unwrap_or_default(), title(page)),
            });
            context.insert(name, &link);
        }
        let (site, version) =
            (&self.config.title, self.ledger.histories.get(&report.id).and_then(|it| it.last()));
        let fields = [
            ("title", Some(title(page))),
            ("author", page.author.clone().or(self.config.author.clone()).or(Some(site.clone()))),
            ("institution", Some(site.clone())),
            ("number", Some(report.id.clone())),
            ("note", version.map(|record| format!("Version {}, {}", record.version, record.date))),
        ];
        let key = format!("{site}{}", report.id).replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let mut entry = format!("@techreport{{{}", key.to_lowercase());
        for (name, value) in fields {
            entry
                .extend(value.map(|value| format!(",\n  {name} = {{{{{}}}}}", escape_tex(&value))));
        }
        let (year, url) = (report.date.format("%Y"), self.absolute(&report.address()));
        context.insert("bibtex", &format!("{entry},\n  year = {{{year}}},\n  url = {{{url}}}\n}}"));
    }

    fn figures(&self, document: &Document, view: &mut PageView, context: &mut Context) {
        let title = title_of(document).unwrap_or_else(|| self.config.title.clone());
        view.title = format!("The figures in “{title}”");
        context.insert("source_url", &document.address);
        context.insert(
            "derivations",
            &FiguresView::of(document.page(), &document.findings, self.ledger, self.config),
        );
    }

    /// One that no longer stands says so, since a link's preview shows little else.
    pub(super) fn title_of_receipt(&self, receipt: &Receipt) -> String {
        let state = if receipt.withdrawn.is_some() {
            " (withdrawn)"
        } else if !self.usages.replacements(receipt).is_empty() {
            " (replaced)"
        } else {
            ""
        };
        format!("{} on {}{state}", receipt.skill, self.names().title(&receipt.model))
    }

    fn receipt(&self, receipt: &Arc<Receipt>, view: &mut PageView, context: &mut Context) {
        view.title = self.title_of_receipt(receipt);
        view.description = Some(format!(
            "Receipt {}: every sample, verified and recomputed.",
            receipt.short_hash()
        ));
        context.insert("receipt", &ReceiptView::of(receipt, &self.usages, self.ledger));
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
        view.title = title_of(document).unwrap_or_default();
        view.description = page.description.as_ref().map(plain);
        view.title_html = page.title.as_ref().map(|title| writer.inline(title));
        view.description_html =
            page.description.as_ref().map(|description| writer.inline(description));
        (view.date, view.author, view.draft) =
            (page.date.map(|date| date.to_string()), page.author.clone(), page.draft);
        view.updated = page.updated.map(|date| date.to_string());
        view.content = writer.body()?;
        view.figures_url = document.has_figures().then(|| document.figures_address());
        view.figures = document.findings.counts;
        match (document.record, page.kind.report().and_then(|id| self.ledger.facts.reports.get(id)))
        {
            (Some((record, next)), _) => {
                context.insert("version", &VersionView::of(record, next, self.ledger))
            }
            (None, Some(report)) => {
                let (usages, inline) = (&self.usages, &|inline: &_| writer.inline(inline));
                let view = ReportView::of(
                    report,
                    self.ledger,
                    usages,
                    self.names(),
                    self.config,
                    root,
                    inline,
                );
                context.insert("report", &view);
                self.around(page, report, context);
            }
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
        context.insert("embed", &embed.map(|embed| embed.view(self.ledger, root)));
        context.insert("root", root);
        let html = self.templates.render("embed.html", &context)?;
        Ok(annotate(&html, self.names(), Additions::default()))
    }
}
