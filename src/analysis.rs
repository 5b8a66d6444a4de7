//! The stages from a project on disk to checked prose, run in order.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Fatal, Severity};
use crate::evidence::Store;
use crate::fact::{Facts, stored_figure_cautions};
use crate::progress::Progress;
use crate::project::{
    Asset, Content, Page, PageKind, Project, Selection, published_assets, read_only_by_drafts,
};
use crate::prose::{Checker, Findings, Format, Prose, Strictness, check_aliases};
use crate::receipt::{Archive, Load};
use crate::report::Report;
use crate::version::{Histories, Ledger};

/// A project whose receipts are verified and whose reports are read.
pub struct Analysis {
    pub project: Project,
    pub ledger: Ledger,
    /// Reports, essays and plain pages.
    pub pages: Vec<Page>,
    /// The addresses of pages that have already been reported as faulty.
    pub faulty_pages: BTreeSet<String>,
    pub assets: Vec<Asset>,
    /// Reports that were left out for `draft = true`.
    pub drafts: BTreeSet<String>,
}

/// Verifies a project's receipts.
pub fn load_archive(project: &Project, load: Load, diagnostics: &mut Vec<Diagnostic>) -> Archive {
    Archive::load(&project.walk_receipts(), &project.config.annotations(), load, diagnostics)
}

/// The receipts as they were last verified, for a command that loads its project again and again.
#[derive(Default)]
pub struct KeptReceipts(Option<(Archive, Vec<Diagnostic>)>);

impl KeptReceipts {
    pub fn forget(&mut self) {
        self.0 = None;
    }

    pub fn analyse(&mut self, project: Project, diagnostics: &mut Vec<Diagnostic>) -> Analysis {
        let (archive, found) = self.0.get_or_insert_with(|| {
            let (load, mut found) =
                (Load { publish: true, progress: &Progress::default() }, Vec::new());
            (load_archive(&project, load, &mut found), found)
        });
        diagnostics.extend_from_slice(found);
        Analysis::with_archive(project, archive.clone(), diagnostics)
    }
}

impl Analysis {
    pub fn load(
        selection: &Selection,
        load: Load,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Fatal> {
        let project = Project::open(selection)?;
        let archive = load_archive(&project, load, diagnostics);
        Ok(Self::with_archive(project, archive, diagnostics))
    }

    /// Loads the rest of a project whose receipts are verified.
    pub fn with_archive(
        project: Project,
        mut archive: Archive,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        diagnostics.extend(project.config.check_hashes(&project.config_source, &archive));
        let content = Content::load(&project, diagnostics);
        let mut faulty_records = Vec::new();
        let histories = Histories::load(&project, &content.published, &mut faulty_records);
        let unpublished =
            read_only_by_drafts(&content, &project, &archive, histories.receipts(), diagnostics);
        unpublished.iter().for_each(|hash| archive.withhold(hash));
        let Content {
            reports: written,
            mut faulty,
            mut pages,
            faulty_pages,
            files,
            drafts,
            draft_pages,
            ..
        } = content;

        let store = Store::new(&archive);
        let read: Vec<_> = written
            .par_iter()
            .map(|report| {
                let mut found = Vec::new();
                let mut report = Report::read(report, &store, &project.config, &mut found);
                if let Some(report) = &mut report {
                    report.cautions.extend(stored_figure_cautions(report));
                }
                (report, found)
            })
            .collect();
        drop(store);
        let essays = pages.iter().filter(|page| matches!(page.kind, PageKind::Essay(_)));
        let essays = essays.map(|page| (page.kind.address(), page.date)).collect();
        let mut reports = BTreeMap::new();
        for (written, (report, mut found)) in written.into_iter().zip(read) {
            diagnostics.append(&mut found);
            match report {
                Some(report) => drop(reports.insert(written.id, report)),
                None => drop(faulty.insert(written.id)),
            }
            pages.push(written.page);
        }
        let source =
            |id: &str| Some(&pages.iter().find(|page| page.kind.report() == Some(id))?.source);
        let facts = Facts::new(archive, reports, faulty, essays, source, diagnostics);
        diagnostics.append(&mut faulty_records);
        let ledger = Ledger::new(facts, histories);
        let superseded: Vec<_> = ledger.superseded().map(|version| version.page).collect();
        let shown: Vec<_> = pages.iter().chain(&superseded).collect();
        let assets = published_assets(&files, &shown, &draft_pages, &project, diagnostics);
        Self { project, ledger, pages, faulty_pages, assets, drafts }
    }

    /// Frees it on another thread. For a large archive that takes long enough to be felt, and a
    /// command that is about to exit need not wait for it.
    pub fn discard(self) {
        rayon::spawn(|| drop(self));
    }

    pub fn page_of(&self, report: &str) -> Option<&Page> {
        self.pages.iter().find(|page| page.kind.report() == Some(report))
    }

    /// Each report with its page.
    pub fn reports(&self) -> impl Iterator<Item = (&Report, &Page)> {
        self.pages
            .iter()
            .filter_map(|page| Some((self.ledger.facts.reports.get(page.kind.report()?)?, page)))
    }

    pub fn checker(&self, strictness: Strictness) -> Checker<'_> {
        Checker::new(&self.ledger, &self.project.config, strictness)
    }

    /// What is found in each of the pages, in their order.
    pub fn check_pages(&self, checker: &Checker) -> Vec<Findings> {
        self.pages.par_iter().map(|page| checker.check(&page.into())).collect()
    }

    pub fn check_config(&self, checker: &Checker) -> Findings {
        let (source, config) = (&self.project.config_source, &self.project.config);
        let inlines = config.description.iter().chain(config.withdrawn.values()).collect();
        let settings = Prose {
            inlines,
            body: source.text.len(),
            ..Prose::new(source, Format::Markdown, &PageKind::Home)
        };
        let mut findings = checker.check(&settings);
        findings.diagnostics.extend(check_aliases(&self.ledger.facts, config, source));
        findings
    }

    /// Every report's cautions, as notes.
    pub fn cautions(&self) -> Vec<Diagnostic> {
        let notes = self.reports().flat_map(|(report, page)| {
            report.cautions.iter().map(|caution| {
                let message = format!("Report {}: {}", report.id, caution.summary);
                let note = Diagnostic::new(Severity::Note, caution.code, message);
                note.at(&page.source.name).notes(&caution.details)
            })
        });
        notes.collect()
    }
}

#[cfg(any(test, fuzzing))]
impl Analysis {
    pub fn of_example(folder: &str, receipts: Option<std::path::PathBuf>) -> Self {
        let root = Some(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        let load = Load { publish: false, progress: &crate::progress::Progress::default() };
        Self::load(&Selection { root, receipts, ..Selection::default() }, load, &mut Vec::new())
            .expect("the example loads")
    }

    /// The simulated project at the repository's root.
    pub fn simulated() -> Self {
        Self::of_example("", None)
    }

    /// The simulated receipts, read with the settings that the simulated project has no use for.
    #[cfg(test)]
    pub fn with_rare_settings() -> Self {
        let analysis = Self::of_example("tests/rare-settings", None);
        assert!(analysis.ledger.facts.faulty.is_empty());
        analysis
    }

    /// The real example, on the archive in the folder that `DRIFTPROOF` names.
    #[cfg(test)]
    pub fn real() -> Self {
        let folder = std::env::var_os("DRIFTPROOF").expect("DRIFTPROOF names the archive's folder");
        Self::of_example(
            "examples/driftproofhq",
            Some(std::path::Path::new(&folder).join("receipts")),
        )
    }
}
