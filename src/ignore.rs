//! The `ignore` setting: globs for files in the receipts folder that are not read.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Ignore(GlobSet);

impl Ignore {
    /// Whether a glob names this file or folder, given by its path below the receipts folder.
    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl TryFrom<Vec<String>> for Ignore {
    type Error = String;

    fn try_from(globs: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for typed in globs {
            let glob = typed.replace('\\', "/");
            let glob = glob.trim_start_matches("./").trim_end_matches('/');
            if glob.split('/').any(|part| matches!(part, "" | "..")) {
                return Err(format!("`{typed}` is not a path below the receipts folder"));
            }
            let built = GlobBuilder::new(glob).literal_separator(true).build();
            set.add(built.map_err(|error| format!("`{typed}` is not a glob: {}", error.kind()))?);
        }
        set.build().map(Self).map_err(|error| error.kind().to_string())
    }
}
