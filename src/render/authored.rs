//! The links that authors write, and the pages and files that they add to the site.
//!
//! A link may name a file, as it does on GitHub, or an address. In `essays/a.md`, whose address is
//! `writing/a/`, both `b.md` and `../b/` lead to `writing/b/`, and `plot.png` to `writing/plot.png`.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::Site;
use super::plan::Job;
use super::view::{evidence_url, receipt_url};
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::files::{self, extension};
use crate::project::{Asset, PageKind, Target, address_of, file_of};
use crate::receipt::FileKind;

pub(super) const PUBLISH_EVIDENCE: &str =
    "to publish every evidence file whole, set `private_evidence = false` in driftpress.toml";

impl Site<'_> {
    /// Where a link on `page` leads: to the first thing that it could mean and that the site has.
    pub(super) fn resolve(&self, link: &str, page: &PageKind) -> Target {
        let target = self.among_pages(link, page);
        if !self.has(&target)
            && let Some(file) = Target::file(link, page, self.config)
            && let Some(address) = self.address_of_copy(&file)
        {
            return target.at(&address);
        }
        target
    }

    /// The same, among the site's addresses, its pages' files and the files beside those.
    fn among_pages(&self, link: &str, page: &PageKind) -> Target {
        let target = Target::authored(link, page, self.config);
        let Some(source) = Target::source(link, page, self.config) else { return target };
        if let Some(asset) = self.asset(&file_of(&source)) {
            return target.at(address_of(&asset.address));
        }
        let by_address = Target::of(link, &page.address(), self.config);
        let index = format!("{}/index.md", source.trim_end_matches('/'));
        let by_folder = PageKind::of_source(&index).map(|page| target.clone().at(&page.address()));
        let mut meanings = [target.clone(), by_address].into_iter().chain(by_folder);
        meanings.find(|meaning| self.has(meaning)).unwrap_or(target)
    }

    /// Where the site has a file of the project that is neither a page nor beside one.
    fn address_of_copy(&self, file: &str) -> Option<String> {
        let project = &self.analysis.project;
        // A folder outside the project stands in for the one that the project would have.
        let receipts = files::resolve(&project.receipts.path);
        let receipts =
            receipts.strip_prefix(&project.root).map_or("receipts".into(), files::slashed);
        let address = if let Some(path) = file.strip_prefix(&format!("{receipts}/")) {
            match self.ledger.facts.archive.files_under(path).first() {
                Some((found, FileKind::Receipt(receipt))) if found == path => {
                    receipt_url(&receipt.hash) + "receipt.json"
                }
                _ => evidence_url(path, self.config)?,
            }
        } else if let ["reports", id, "published", text] = Vec::from_iter(file.split('/'))[..] {
            let version = text.strip_prefix('v')?.strip_suffix(".md")?;
            self.ledger.record(id, version).ok()?.address()
        } else {
            file.strip_prefix("templates/static/")?.to_owned()
        };
        self.plan.find(&address)
    }

    fn has(&self, target: &Target) -> bool {
        matches!(target, Target::Internal { address, .. } if self.plan.place(address).is_some())
    }

    fn asset(&self, source: &str) -> Option<&Asset> {
        let assets = &self.analysis.assets;
        assets.get(assets.binary_search_by(|asset| asset.source.as_str().cmp(source)).ok()?)
    }

    /// What to do about a broken link, if it names a file rather than an address.
    pub(super) fn help_with_file(&self, link: &str, page: &PageKind) -> Option<String> {
        let Some(source) = Target::source(link, page, self.config) else {
            let file = Target::file(link, page, self.config)?;
            let mut help =
                "the site does not publish this file; put a copy beside the page".to_owned();
            if self.config.private_evidence && file.starts_with("receipts/") {
                help += &format!(", or, {PUBLISH_EVIDENCE}");
            }
            return self.analysis.project.root.join(file).is_file().then_some(help);
        };
        if source.ends_with('/') || !extension(&source).starts_with(char::is_alphabetic) {
            return None;
        }
        let folder = &self.analysis.project.reports;
        let name = folder.name.join(&source);
        Some(if folder.path.join(&source).is_file() {
            format!("{name} is not published, as no draft, record, README.md or hidden file is")
        } else {
            format!("there is no file {name}; a link starts from the folder of the file it is in")
        })
    }

    /// A warning for each of the project's pages and files whose address differs from another's only
    /// in case, or in how an accent is encoded.
    pub(super) fn lookalike_addresses(&self) -> Vec<Diagnostic> {
        let (mut seen, mut warnings) = (HashMap::default(), Vec::new());
        for (place, (file, job)) in self.plan.files.iter().enumerate() {
            let Some(source) = self.own_file(job) else { continue };
            let folded: String = file.to_lowercase().nfc().collect();
            let generated = self.plan.place(&folded).filter(|&other| {
                other != place && self.own_file(&self.plan.files[other].1).is_none()
            });
            let Some(other) = seen.insert(folded, place).or(generated) else { continue };
            let message = format!(
                "/{} and /{} are one file on macOS, whose disks ignore case",
                address_of(&self.plan.files[other].0),
                address_of(file)
            );
            let warning = Diagnostic::warning(Code::DuplicateAddress, message).at(&source);
            warnings.push(warning.help("rename one of them"));
        }
        warnings
    }

    fn own_file(&self, job: &Job) -> Option<FileName> {
        match job {
            Job::Document(place) => Some(self.documents[*place].page().source.name.clone()),
            Job::Asset(path) => Some(self.analysis.project.reports.name.join(path)),
            _ => None,
        }
    }
}
