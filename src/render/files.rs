//! Makes one file of the plan: copies it, or renders it with the template for its kind.

use tera::Context;

use super::address::Listing;
use super::plan::Job;
use super::view::answer::SkillAnswers;
use super::view::overview::overview;
use super::{Site, data};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Fact, List, Measure};
use crate::project::{Folder, Page, PageKind, address_of};
use crate::report::Report;
use crate::source::read_bytes;

pub struct PlannedFile<'s> {
    pub(super) site: &'s Site<'s>,
    pub(super) place: usize,
}

/// Whose text, below the front matter, can change a file.
pub enum Shows<'s> {
    NoBody,
    BodyOf(&'s Page),
    AnyBody,
}

impl PlannedFile<'_> {
    pub fn path(&self) -> &str {
        &self.site.plan.files[self.place].0
    }

    pub fn render(&self) -> Result<Vec<u8>, Diagnostic> {
        self.site.render(self.place)
    }

    pub fn shows(&self) -> Shows<'_> {
        match self.site.plan.files[self.place].1 {
            Job::Document(place) | Job::Figures(place) | Job::Twin(place, _) | Job::Card(place) => {
                Shows::BodyOf(self.site.documents[place].page())
            }
            Job::SearchIndex | Job::FullText | Job::Copy(_) | Job::Asset(_) => Shows::AnyBody,
            Job::Home
            | Job::Listing(..)
            | Job::Receipt(_)
            | Job::ReceiptJson(_)
            | Job::BadgeSvg(_)
            | Job::BadgeJson(_)
            | Job::Badges(_)
            | Job::Json(_)
            | Job::Csv(_)
            | Job::Results
            | Job::Chart(..)
            | Job::SkillChart(_)
            | Job::Evidence(_)
            | Job::SiteWide
            | Job::NotFound
            | Job::Redirect(_)
            | Job::Static(_) => Shows::NoBody,
        }
    }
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
            Job::Listing(listing, _) => listing.template(),
            Job::Receipt(_) => "receipt.html",
            Job::BadgeSvg(_) | Job::BadgeJson(_) => "badge.svg",
            Job::Badges(None) => "badges.html",
            Job::Badges(Some(_)) => "skill-badges.html",
            Job::Chart(..) | Job::SkillChart(_) => "chart.svg",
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
            Job::BadgeJson(topic) => return Ok(self.badge(topic).json().into_bytes()),
            Job::Twin(place, made) => return Ok(self.twin(*place, made).into()),
            Job::FullText => return Ok(self.full_text().into_bytes()),
            Job::Card(place) => {
                return self
                    .card_text(&self.documents[*place])
                    .png()
                    .map_err(|error| failed(&error));
            }
            Job::Copy(address) => return self.copy_of(address),
            Job::Json(report) => {
                return data::json(&self.facts_of(*report), self.ledger)
                    .map_err(|error| failed(&error));
            }
            Job::Csv(report) => {
                return data::csv(&self.facts_of(*report), self.ledger)
                    .map_err(|error| failed(&error));
            }
            Job::Results => return data::results(self.ledger).map_err(|error| failed(&error)),
            Job::SearchIndex => return self.search_index().map_err(|error| failed(&error)),
            Job::Chart(report, comparison) => {
                context.insert("chart", &overview(report, comparison, self.ledger));
                context.insert("source", &self.absolute(&report.address()));
            }
            Job::SkillChart(name) => {
                let answers = SkillAnswers::of(name, &self.usages, self.ledger, self.names());
                context.insert("chart", &answers.map(|answers| answers.chart));
                context.insert("source", &self.absolute(&Listing::Skill(name).address()));
            }
            Job::BadgeSvg(topic) => context.insert("badge", &self.badge(topic)),
            Job::SiteWide => self.site_wide(path, &mut context),
            _ => {
                self.page(address_of(path), job, &mut context)?;
                context.insert("sharing", &self.sharing(job));
            }
        }
        self.templates.render(self.template(place), &context).map(String::into_bytes)
    }

    /// Empty if there is nothing to copy, which planning has reported.
    fn copy_of(&self, address: &str) -> Result<Vec<u8>, Diagnostic> {
        match self.plan.place(address) {
            Some(place) if !matches!(self.plan.files[place].1, Job::Copy(_)) => self.render(place),
            _ => Ok(Vec::new()),
        }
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
}
