//! A setting that names files by a list of globs, such as `ignore`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(GlobSet);

impl Globs {
    /// Whether a glob names this file or folder, given by its path below the folder that the setting is for.
    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    /// Whether a glob names this file, or a folder that it is in.
    pub fn covers(&self, path: &str) -> bool {
        self.matches(path) || path.match_indices('/').any(|(end, _)| self.matches(&path[..end]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(globs: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for typed in globs {
            let glob = typed.replace('\\', "/");
            let glob = glob.trim_start_matches("./").trim_end_matches('/');
            if glob.split('/').any(|part| matches!(part, "" | "..")) {
                return Err(format!(
                    "`{typed}` is not a path below the folder that this setting is for"
                ));
            }
            let built = GlobBuilder::new(glob).literal_separator(true).build();
            set.add(built.map_err(|error| format!("`{typed}` is not a glob: {}", error.kind()))?);
        }
        set.build().map(Self).map_err(|error| error.kind().to_string())
    }
}
