//! Another tool's file, less all that no figure rests on.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use zip::ZipArchive;

use super::inspect;
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::evidence::{CODE, Fingerprint};
use crate::files::extension;
use crate::json::{Broken, Json, Shape, Skimmer};
use crate::source::{open_log, refuse_pointer, text_stream};
use crate::text::sha256;

/// The most that is unpacked from one archive, in bytes.
const UNPACKED_LIMIT: u64 = 1 << 30;

pub struct Log {
    /// Below the receipts folder.
    pub path: String,
    pub name: FileName,
    /// JSON Lines is a list of its records.
    pub json: Json<'static>,
    pub fingerprint: Fingerprint,
}

impl Log {
    /// The kinds of file that tools write.
    pub fn may_be(path: &str) -> bool {
        ["json", "jsonl", "ndjson", "eval"].contains(&extension(path).as_str())
    }

    /// Reads the parts of a file that `shape` names, and of JSON Lines only the first `lines`.
    pub(super) fn read(
        path: &str,
        location: &Path,
        name: FileName,
        shape: &Shape,
        lines: usize,
    ) -> Result<Self, Diagnostic> {
        let fingerprint = Fingerprint::of_log(location, &name);
        let mut start = Vec::new();
        open_log(location, &name)?.take(64).read_to_end(&mut start).ok();
        refuse_pointer(&start, &name, CODE)?;
        let file = open_log(location, &name)?;
        let json = match extension(path).as_str() {
            "eval" => Members::open(file).and_then(|mut zip| inspect::unpack(&mut zip, shape)),
            "json" => Skimmer::new(text_stream(file)).only(shape),
            _ => {
                let mut skimmer = Skimmer::new(text_stream(file));
                let each = std::iter::from_fn(|| skimmer.next(shape).transpose());
                each.take(lines).collect::<Result<_, _>>().map(Json::Array)
            }
        };
        let json = json.map_err(|Broken(cause)| {
            let code = if cause.contains("the limit of") { Code::LimitExceeded } else { CODE };
            Diagnostic::error(code, cause).at(&name)
        })?;
        Ok(Self { path: path.to_owned(), name, json, fingerprint })
    }

    /// Of what was kept. So a tool's shape is a stored format: to keep more changes every hash.
    pub fn hash(&self) -> String {
        sha256(self.json.canonical(None, 0))
    }

    /// Its folder, and its name without the extension.
    pub(super) fn folder_and_stem(&self) -> (&str, &str) {
        let (folder, name) = self.path.rsplit_once('/').unwrap_or(("", &self.path));
        (folder, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(CODE, message).at(&self.name)
    }
}

/// The files of JSON in a zip archive.
pub(super) struct Members {
    zip: ZipArchive<File>,
    unpacked: u64,
}

impl Members {
    fn open(file: File) -> Result<Self, Broken> {
        let zip = ZipArchive::new(file);
        let zip = zip.map_err(|error| Broken(format!("this archive cannot be opened: {error}")))?;
        Ok(Self { zip, unpacked: 0 })
    }

    pub fn names(&self) -> Vec<String> {
        self.zip.file_names().filter_map(|name| Some(name.ok()?.to_string())).collect()
    }

    /// Nothing if there is no such member.
    pub fn skim(&mut self, name: &str, shape: &Shape) -> Result<Option<Json<'static>>, Broken> {
        let Some(place) = self.zip.index_for_name(name) else { return Ok(None) };
        let inside = |cause: String| Broken(format!("in its `{name}`, {cause}"));
        let member = self.zip.by_index(place).map_err(|error| inside(error.to_string()))?;
        let size = member.size();
        self.unpacked = self.unpacked.saturating_add(size);
        if self.unpacked > UNPACKED_LIMIT {
            let limit = UNPACKED_LIMIT >> 30;
            return Err(Broken(format!("this archive unpacks past the limit of {limit} GiB")));
        }
        // The byte after its stated size lets the checksum be tested, and shows if there is more.
        let json = Skimmer::new(member.take(size + 1)).only(shape);
        json.map(Some).map_err(|Broken(cause)| inside(cause))
    }
}
