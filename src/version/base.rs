//! `diff --base`: holds the records on disk against those of an earlier commit.
//!
//! A chain shows an edit or a gap, but not that its last versions were removed or made again. Only
//! Git shows that.

use std::collections::BTreeMap;

use super::chain::{Chain, files_of, folder, version_of};
use super::git::{Committed, Repository};
use super::repair::Repair;
use super::{Ledger, Record};
use crate::diagnostic::{Code, Diagnostic};
use crate::project::Project;
use crate::text::{distinct, listed, short};

const CODE: Code = Code::UnamendedChange;

#[derive(Default)]
pub struct Base {
    /// Each report's newest record.
    pub records: BTreeMap<String, Record>,
    /// What a reader should know of the commit that was compared with.
    pub remarks: Vec<String>,
}

struct Comparison<'a> {
    project: &'a Project,
    repository: &'a Repository<'a>,
    revision: &'a str,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Base {
    /// Reads the newest commit that the work tree shares with `revision`. Adds an error for every
    /// published file that has been altered or removed since.
    pub fn compare(
        project: &Project,
        ledger: &Ledger,
        revision: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let (repository, mut base) = (Repository::of(project)?, Self::default());
        let tip = repository.commit(revision)?;
        let shared = repository.merge_base(&tip).unwrap_or_else(|| {
            base.remarks.push(format!(
                "compared with {revision} itself: this clone has no commit that it shares with HEAD, perhaps because it is shallow"
            ));
            tip.clone()
        });
        let tree = repository.tree(&shared)?;
        let mut comparison = Comparison { project, repository: &repository, revision, diagnostics };

        // A renamed report has had its error, with another way out.
        let faulty: Vec<_> = ledger.faulty.iter().map(|id| Chain::on_disk(project, id)).collect();
        for id in tree.reports() {
            let now = Chain::on_disk(project, &id);
            let Some(mut whole) = comparison.whole(tree.published(&id), &id, &now) else {
                continue;
            };
            if !(now.files.is_empty() && faulty.iter().any(|it| it.other_report() == Some(&id))) {
                comparison.find_losses(&whole, &id, &now);
            }
            base.records.extend(whole.chain.versions.pop().map(|(record, _)| (id, record)));
        }

        if shared != tip {
            base.remarks.push(format!(
                "compared with {}, where this branch left {revision}",
                short(&shared)
            ));
            let tree = repository.tree(&tip)?;
            for id in tree.reports() {
                base.remarks.extend(comparison.missed_version(&tree.published(&id).chain, &id));
            }
        }
        Ok(base)
    }
}

impl Comparison<'_> {
    /// A damaged chain must be allowed to change, or nobody could mend it. So the last commit in
    /// which it was whole stands in for it, and any later version that is given up is a warning.
    fn whole(&mut self, committed: Committed, id: &str, now: &Chain) -> Option<Committed> {
        if committed.chain.is_whole() {
            return Some(committed);
        }
        let (damaged, revision) = (&committed.chain, self.revision);
        let mut given_up = distinct(damaged.files.iter().filter_map(|file| version_of(file)));
        // A version that is here is the same one, unless the commit's own record says otherwise.
        for record in now.records() {
            let [file, _] = files_of(&record.version);
            let was = self.repository.record_in(&committed, &file);
            if was.is_none_or(|was| was.seal == record.seal) {
                given_up.retain(|version| *version != record.version);
            }
        }
        let is_misplaced = damaged.other_report().is_some();
        let whole = self.repository.last_whole(committed, id);
        for record in whole.iter().flat_map(|whole| whole.chain.records()) {
            given_up.retain(|version| *version != record.version);
        }
        if !given_up.is_empty() && !is_misplaced {
            let versions = listed(&Vec::from_iter(given_up.iter().map(|it| format!("v{it}"))));
            let message = format!(
                "the versions of report {id} were damaged at {revision}, and this gives up {versions} as it was there"
            );
            self.diagnostics
                .push(Diagnostic::warning(CODE, message).at(&folder(self.project, id).name));
        }
        whole
    }

    fn find_losses(&mut self, whole: &Committed, id: &str, now: &Chain) {
        let repair = Repair { project: self.project, id, now };
        let lost = repair.lost_files(&whole.chain);
        if lost.is_empty() {
            return;
        }
        // These errors replace the chain's own, so that there is one way out and not two.
        let folder = folder(self.project, id);
        let inside = format!("{}/", folder.name);
        self.diagnostics.retain(|it| !it.file().is_some_and(|it| it.as_str().starts_with(&inside)));
        let help = repair.back_to(whole, self.revision, self.repository);
        for file in lost {
            let fate = if folder.path.join(&file).exists() { "altered" } else { "removed" };
            let message =
                format!("this file was published at {}, and has since been {fate}", self.revision);
            let error = Diagnostic::error(CODE, message).at(&folder.name.join(&file));
            self.diagnostics.push(help.iter().fold(error, Diagnostic::help));
        }
    }

    /// A remark on a version that the revision has and this branch has not. It is a warning if this
    /// branch has one of its own too, since the two cannot both be kept.
    fn missed_version(&mut self, theirs: &Chain, id: &str) -> Option<String> {
        let (ours, revision) = (Chain::on_disk(self.project, id), self.revision);
        let version = &theirs.records().find(|record| !ours.has(record))?.version;
        let Some(own) = ours.records().find(|record| !theirs.has(record)) else {
            return Some(format!("{revision} has v{version} of report {id}, which is not here"));
        };
        let message = format!(
            "{revision} has published a v{version} of report {id} that this v{} does not follow",
            own.version
        );
        let [file, _] = files_of(&own.version);
        let help = format!(
            "merge {revision} into this branch; `driftpress check` then says how to keep its version and publish this one after it"
        );
        let name = folder(self.project, id).name.join(&file);
        self.diagnostics.push(Diagnostic::warning(CODE, message).at(&name).help(help));
        None
    }
}
