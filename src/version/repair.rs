//! The way out of a broken chain, as commands that can be pasted.
//!
//! There is one way out: put back the versions that Git has whole, delete those that do not follow
//! from them, and publish again what the deleted ones said.

use super::chain::{Cause, Chain, files_of, folder, version_of};
use super::git::{Committed, Repository};
use super::{Record, Version};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::resolve;
use crate::project::Project;
use crate::source::Source;
use crate::text::{listed, text_hash};

/// Where the side of a merge that readers have already seen is looked for, in order.
const MAIN_BRANCHES: [&str; 5] = ["origin/HEAD", "origin/main", "main", "master", "HEAD"];

/// A word as a shell reads it.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// The errors of a chain that is not whole, each with the way out.
pub fn errors(project: &Project, id: &str, chain: Chain) -> Vec<Diagnostic> {
    let help = match chain.faults.first().map(|fault| &fault.cause) {
        None | Some(Cause::Unreadable) => Vec::new(),
        Some(Cause::OtherReport(other)) => renamed(project, id, other),
        Some(Cause::Damage) => from_git(project, id, &chain, &["HEAD"], chain.sound),
        Some(Cause::Fork(shared)) => from_git(project, id, &chain, &MAIN_BRANCHES, *shared),
    };
    let shown = if chain.other_report().is_some() { 1 } else { chain.faults.len() };
    let errors = chain.faults.into_iter().take(shown);
    errors.map(|fault| help.iter().fold(*fault.error, Diagnostic::help)).collect()
}

/// For the records of report `other`, found in the folder of report `id`.
fn renamed(project: &Project, id: &str, other: &str) -> Vec<String> {
    let [here, there] = [id, other].map(|id| quoted(project.reports.name.join(id).as_str()));
    if !Chain::on_disk(project, other).files.is_empty() {
        return vec![format!(
            "a copy of a report starts with no versions of its own: run `rm -r {here}/published`"
        )];
    }
    let command = if project.reports.path.join(other).exists() {
        format!("mv {here}/* {there}/")
    } else {
        format!("mv {here} {there}")
    };
    vec![
        format!(
            "a published report cannot be renamed, since its id is in its address and in every citation of it: run `{command}`"
        ),
        format!(
            "its title can be changed, and \"/reports/{id}/\" = \"/reports/{other}/\" under [redirects] in driftpress.toml gives it a second address"
        ),
    ]
}

/// Goes back to the first of `revisions` that has whole versions beyond the `settled` ones.
fn from_git(
    project: &Project,
    id: &str,
    now: &Chain,
    revisions: &[&str],
    settled: usize,
) -> Vec<String> {
    let repair = Repair { project, id, now };
    let Ok(repository) = Repository::of(project) else { return repair.without_a_copy() };
    for revision in revisions {
        let tree = repository.commit(revision).and_then(|commit| repository.tree(&commit));
        let whole = tree.ok().and_then(|tree| repository.last_whole(tree.published(id), id));
        if let Some(whole) = whole.filter(|whole| whole.chain.sound > settled) {
            return repair.back_to(&whole, revision, &repository);
        }
    }
    if repository.is_shallow() {
        return vec![
            "a published version is never changed. This clone is shallow, so a whole copy may be in a commit that it lacks: run `git fetch --unshallow`, and check again".to_owned(),
        ];
    }
    repair.without_a_copy()
}

/// One report's folder as it is now, which is to be mended.
pub struct Repair<'a> {
    pub project: &'a Project,
    pub id: &'a str,
    pub now: &'a Chain,
}

impl Repair<'_> {
    /// The files of `whole` that are not here as it has them.
    pub fn lost_files(&self, whole: &Chain) -> Vec<String> {
        let folder = folder(self.project, self.id);
        let read = |file| Source::read(&folder.path.join(file), folder.name.clone(), Code::Io).ok();
        let mut lost = Vec::new();
        for record in whole.records().filter(|record| !self.now.has(record)) {
            let [record_file, text_file] = files_of(&record.version);
            let found = read(record_file.clone()).and_then(|it| Record::parse(&it).ok());
            if found.is_none_or(|found| found.seal != record.seal) {
                lost.push(record_file);
            }
            if read(text_file.clone()).is_none_or(|it| text_hash(&it.text) != record.text_hash) {
                lost.push(text_file);
            }
        }
        lost
    }

    /// The steps that bring back the versions of `whole`, which was found from `revision`.
    pub fn back_to(
        &self,
        whole: &Committed,
        revision: &str,
        repository: &Repository,
    ) -> Vec<String> {
        let mut steps = Vec::new();
        let lost = self.lost_files(&whole.chain);
        if !lost.is_empty() {
            steps.push(format!(
                "a published version is never changed. To put back what {revision} published, run this in the project's folder: `{}`",
                self.restore(whole, &lost, repository)
            ));
        }

        let mut kept: Vec<&Record> = whole.chain.records().collect();
        for record in self.now.records() {
            if record.follows(kept.last().copied()) {
                kept.push(record);
            }
        }
        let surplus = self.surplus(&kept);
        if let Some(command) = self.remove(&surplus) {
            steps.push(format!(
                "delete what does not follow from {revision}'s versions: `{command}`"
            ));
        }
        if let Some(last) = kept.last()
            && !self.project.reports.path.join(self.id).join("index.md").exists()
        {
            steps.push(bring_back_report(self.project, last));
        }
        let was_forked = self.now.faults.iter().any(|fault| matches!(fault.cause, Cause::Fork(_)));
        if was_forked || self.now.records().any(|own| !kept.iter().any(|it| it.seal == own.seal)) {
            steps.push(format!(
                "once the report's text and receipts are as they should be, publish this side's change as the next version: `{}`",
                self.publish_again(&kept)
            ));
        }
        steps
    }

    fn without_a_copy(&self) -> Vec<String> {
        let kept: Vec<&Record> = self.now.records().take(self.now.sound).collect();
        let surplus = self.surplus(&kept);
        let versions = surplus.iter().filter_map(|file| Some(format!("v{}", version_of(file)?)));
        let mut steps = vec![
            "a published version is never changed, but Git has no whole copy of this one here. If another clone or a backup has one, copy it back".to_owned(),
        ];
        steps.extend(self.remove(&surplus).map(|command| {
            format!(
                "if none has, give up {} and publish again. In the project's folder, run `{command}` and then `{}`",
                listed(&crate::text::distinct(versions)),
                self.publish_again(&kept)
            )
        }));
        steps
    }

    /// The files that belong to none of the versions that are kept.
    fn surplus(&self, kept: &[&Record]) -> Vec<&String> {
        let is_kept = |version: Version| kept.iter().any(|record| record.version == version);
        self.now.files.iter().filter(|file| !version_of(file).is_some_and(is_kept)).collect()
    }

    fn path(&self, file: &str) -> String {
        folder(self.project, self.id).name.join(file).to_string()
    }

    fn remove(&self, files: &[&String]) -> Option<String> {
        let paths: Vec<_> = files.iter().map(|file| quoted(&self.path(file))).collect();
        (!paths.is_empty()).then(|| format!("rm {}", paths.join(" ")))
    }

    fn restore(&self, whole: &Committed, files: &[String], repository: &Repository) -> String {
        let commit = whole.commit.get(..12).unwrap_or(&whole.commit);
        let then = |file: &String| whole.paths.get(file).cloned().unwrap_or_default();
        let is_in_place = |file: &String| {
            let path = self.project.root.join(self.path(file));
            then(file) == format!("{}{}", repository.prefix, self.path(file))
                && resolve(&path) == path
        };
        if files.iter().all(is_in_place) {
            let paths: Vec<_> = files.iter().map(|file| quoted(&self.path(file))).collect();
            return format!(
                "git restore --source={commit} --staged --worktree {}",
                paths.join(" ")
            );
        }
        // `git restore` follows neither a move nor a link.
        let mut commands =
            vec![format!("mkdir -p {}", quoted(folder(self.project, self.id).name.as_str()))];
        for file in files {
            let (from, to) =
                (quoted(&format!("{commit}:{}", then(file))), quoted(&self.path(file)));
            commands.push(format!("git show {from} > {to}"));
        }
        commands.join(" && ")
    }

    fn publish_again(&self, kept: &[&Record]) -> String {
        let id = quoted(self.id);
        if kept.is_empty() {
            format!("driftpress publish {id}")
        } else {
            format!("driftpress amend {id} --note \"…\"")
        }
    }
}

/// The help for a published report whose `index.md` is gone.
pub fn bring_back_report(project: &Project, last: &Record) -> String {
    let folder = quoted(project.reports.name.join(&last.report).as_str());
    format!(
        "a published report keeps its id and its page. To bring back its last text, run `cp {folder}/published/v{}.md {folder}/index.md`",
        last.version
    )
}
