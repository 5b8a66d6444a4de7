//! The records that a Git revision holds, read without touching the work tree.

use std::collections::BTreeMap;
use std::process::Command;

use super::{Record, Version};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName};
use crate::project::Project;
use crate::source::Source;
use crate::text::text_hash;

fn git(project: &Project, arguments: &[&str]) -> Result<Vec<u8>, Fatal> {
    let output = Command::new("git").arg("-C").arg(&project.root).args(arguments).output();
    let output =
        output.map_err(|error| Diagnostic::error(Code::Io, format!("cannot run git: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let error = Diagnostic::error(
        Code::Usage,
        format!(
            "git could not read that revision: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        ),
    );
    Err(error.help("a shallow clone may not have it; fetch it first").into())
}

/// Each report's newest record at `revision`. Adds an error for every published file that has
/// been altered or removed since.
pub fn records_at(
    project: &Project,
    revision: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<String, Record>, Fatal> {
    let code = Code::UnamendedChange;
    let commit = git(
        project,
        &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")],
    )?;
    let commit = String::from_utf8_lossy(&commit).trim().to_owned();
    let listing = git(project, &["ls-tree", "-r", "-z", "--name-only", &commit, "--", "reports"])?;
    let mut newest: BTreeMap<String, Record> = BTreeMap::new();
    for path in String::from_utf8_lossy(&listing).split('\0') {
        let ["reports", id, "published", file] = path.split('/').collect::<Vec<_>>()[..] else {
            continue;
        };
        let Some((_, extension @ ("tsv" | "md"))) =
            file.rsplit_once('.').filter(|(stem, _)| stem.parse::<Version>().is_ok())
        else {
            continue;
        };
        let name = FileName::InProject(path.to_owned());
        let then = Source::decode(
            git(project, &["cat-file", "blob", &format!("{commit}:./{path}")])?,
            name.clone(),
            code,
        )?;
        let now = Source::read(&project.root.join(path), name.clone(), code);
        if !now.as_ref().is_ok_and(|now| text_hash(&now.text) == text_hash(&then.text)) {
            let message = format!(
                "this file was published at {revision}, and has since been {}",
                if now.is_ok() { "altered" } else { "removed" }
            );
            diagnostics.retain(|earlier| earlier.file() != Some(&name));
            diagnostics.push(
                Diagnostic::error(code, message)
                    .at(&name)
                    .help("restore it; a correction is made with `driftpress amend`"),
            );
        }
        if let Some(record) = (extension == "tsv").then(|| Record::parse(&then).ok()).flatten()
            && newest.get(id).is_none_or(|known| known.version < record.version)
        {
            newest.insert(id.to_owned(), record);
        }
    }
    Ok(newest)
}
