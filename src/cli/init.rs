//! `init`: writes the example project, which is built into the binary, or an empty one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::Outcome;
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName, Severity};
use crate::project::CONFIG_FILE;
use crate::source::Source;

static RECEIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/receipts");
static REPORTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/reports");
static CONFIG: &[u8] = include_bytes!("../../driftpress.toml");

const EMPTY_CONFIG: &str = "\
title = \"Evaluation reports\"
base_url = \"https://example.org/\"  # where the site will be published
";

/// For each tool that rewrites files, the lines that keep it off the published records.
const HANDS_OFF: [(&str, &str); 4] = [
    (".prettierignore", "reports/*/published/\n"),
    (".markdownlintignore", "reports/*/published/\n"),
    (
        ".editorconfig",
        "[reports/*/published/**]\n\
         charset = unset\n\
         end_of_line = unset\n\
         indent_style = unset\n\
         insert_final_newline = unset\n\
         max_line_length = off\n\
         trim_trailing_whitespace = false\n",
    ),
    (".gitattributes", "reports/*/published/** -text -whitespace\n"),
];

/// Writes the files of [`HANDS_OFF`]. One that exists gets the lines at its end.
fn keep_formatters_off(root: &Path, outcome: &mut Outcome) {
    for (name, lines) in HANDS_OFF {
        let path = root.join(name);
        let section =
            format!("# A published version is sealed, and must not be reformatted.\n{lines}");
        let written = if path.symlink_metadata().is_ok() {
            append(&path, &section).map(|is_new| {
                outcome
                    .summary
                    .extend(is_new.then(|| format!("added a rule to {}", path.display())))
            })
        } else {
            create(&path, section.as_bytes())
        };
        // The project works without them.
        if let Err(error) = written {
            let error = error.help(format!("add this to {name} yourself:\n{lines}"));
            outcome.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error });
        }
    }
}

/// Adds lines to a file in its own encoding and line ends. False if it has their first rule already.
fn append(path: &Path, section: &str) -> Result<bool, Diagnostic> {
    if path.is_symlink() {
        return Err(Diagnostic::io("write", path, "it is a link, so other projects may share it"));
    }
    let old = Source::read(path, FileName::typed(path), Code::Io)?;
    let rule = section.lines().find(|line| !line.starts_with('#'));
    if old.text.lines().any(|line| Some(line.trim()) == rule) {
        return Ok(false);
    }
    let gap = if old.text.ends_with('\n') || old.text.is_empty() { "\n" } else { "\n\n" };
    let line_end = if old.text.contains("\r\n") { "\r\n" } else { "\n" };
    let text = old.text.clone() + &format!("{gap}{section}").replace('\n', line_end);
    super::fix::replace(&old, &text).map_err(|error| Diagnostic::io("write", path, error))?;
    Ok(true)
}

fn collect(dir: &'static Dir, base: &Path, files: &mut Vec<(PathBuf, &'static [u8])>) {
    for entry in dir.entries() {
        match entry {
            DirEntry::Dir(dir) => collect(dir, base, files),
            DirEntry::File(file) => files.push((base.join(file.path()), file.contents())),
        }
    }
}

/// Writes a file that must not exist yet, whole or not at all.
pub fn create(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::File::create_new(path)?.write_all(contents).inspect_err(|_| drop(fs::remove_file(path)))
    };
    write().map_err(|error| Diagnostic::io("write", path, error))
}

pub fn run(folder: Option<&Path>, outcome: &mut Outcome) -> Result<(), Fatal> {
    let root = folder.unwrap_or(Path::new("."));
    let mut files = vec![(root.join(CONFIG_FILE), CONFIG)];
    collect(&RECEIPTS, &root.join("receipts"), &mut files);
    collect(&REPORTS, &root.join("reports"), &mut files);
    files.iter().try_for_each(|(path, _)| refuse_if_taken(path))?;
    files.iter().try_for_each(|(path, contents)| create(path, contents))?;
    keep_formatters_off(root, outcome);
    let enter = folder.map(|folder| format!("cd {} && ", folder.display())).unwrap_or_default();
    outcome.summary.push(format!("made a project with simulated receipts in {}", root.display()));
    outcome.summary.push(format!("next: {enter}driftpress serve"));
    Ok(())
}

/// Writes a configuration, and the two folders that a project has.
pub fn empty(folder: Option<&Path>, outcome: &mut Outcome) -> Result<(), Fatal> {
    let root = folder.unwrap_or(Path::new("."));
    refuse_if_taken(&root.join(CONFIG_FILE))?;
    create(&root.join(CONFIG_FILE), EMPTY_CONFIG.as_bytes())?;
    for inside in ["receipts", "reports"].map(|name| root.join(name)) {
        fs::create_dir_all(&inside).map_err(|error| Diagnostic::io("write", &inside, error))?;
    }
    keep_formatters_off(root, outcome);
    outcome.summary.push(format!("made an empty project in {}", root.display()));
    outcome.summary.push("next: driftpress new ID FILE-OR-FOLDER".to_owned());
    Ok(())
}

fn refuse_if_taken(path: &Path) -> Result<(), Diagnostic> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let message = format!("{} already exists, so nothing was written", path.display());
    Err(Diagnostic::error(Code::Usage, message)
        .help("choose a new folder: `driftpress init my-site`"))
}
