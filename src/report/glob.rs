//! The files of the archive that a report's globs name.

use std::ops::Range;

use globset::{GlobBuilder, GlobSetBuilder};
use toml::Spanned;

use super::{Reader, all};
use crate::diagnostic::{Code, Diagnostic};
use crate::project::spec::Several;
use crate::receipt::FileKind;

pub(super) type Files<'a> = Vec<&'a (String, FileKind)>;

/// The files that each glob matches. Nothing if one matches no file, or a faulty one.
pub(super) fn matches<'a>(
    globs: &Spanned<Several>,
    reader: &mut Reader<'a>,
) -> Option<Vec<Files<'a>>> {
    if globs.get_ref().as_slice().is_empty() {
        return reader.refuse(globs.span(), "this list names no file");
    }
    all(globs.get_ref().as_slice().iter().map(|typed| match select(typed, globs.span(), reader) {
        Ok(files) => {
            (!files.iter().any(|(_, kind)| matches!(kind, FileKind::Faulty))).then_some(files)
        }
        Err(error) => reader.fail(error),
    }))
}

fn select<'a>(
    typed: &str,
    span: Range<usize>,
    reader: &Reader<'a>,
) -> Result<Files<'a>, Diagnostic> {
    let invalid = |fault: &str| reader.invalid(span.clone(), format!("`{typed}` {fault}"));
    let (archive, glob) = (reader.archive, typed.replace('\\', "/"));
    let glob = glob.trim_start_matches("./");
    if glob.starts_with('/') || glob.split('/').any(|part| part == "..") {
        return Err(invalid("leads outside the receipts folder"));
    }
    // A set, because building one reports a glob that is too large rather than panicking.
    let set = GlobBuilder::new(glob)
        .literal_separator(true)
        .build()
        .and_then(|glob| GlobSetBuilder::new().add(glob).build());
    let set = set.map_err(|error| invalid(&format!("is not a glob: {}", error.kind())))?;
    let candidates =
        archive.files_under(glob.split(['*', '?', '[', '{']).next().unwrap_or_default());
    let files: Files = candidates.iter().filter(|(path, _)| set.is_match(path)).collect();
    if !files.is_empty() {
        return Ok(files);
    }
    let error = Diagnostic {
        code: Code::NoMatch,
        ..invalid(&format!("matches no file in {}", archive.name))
    };
    let error = if archive.ignores_files {
        error.note("files that the `ignore` setting names are not read")
    } else {
        error
    };
    Err(if glob.contains("-draft/") {
        error.help("folders named *-draft are read only with --drafts")
    } else if archive.files_under("").is_empty() {
        error.help("that folder is empty or missing; name another with --receipts DIR")
    } else {
        error.note("globs start below the receipts folder; `*` does not cross a `/`, and `**` does")
    })
}
