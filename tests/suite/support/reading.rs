//! A built page as its reader meets it.

use regex::Regex;

use super::Project;

/// The words of a page's `<main>` with single spaces, and a `|` after each cell of a table.
pub struct Reading(pub String);

impl Project {
    /// A file of the built site, without the links to the glossary that would split its phrases.
    #[track_caller]
    pub fn built(&self, path: &str) -> String {
        let term = Regex::new(r#"<a class="term" [^>]*>([^<]*)</a>"#).unwrap();
        term.replace_all(&self.read(&format!("site/{path}")), "$1").into_owned()
    }

    #[track_caller]
    pub fn reading(&self, address: &str) -> Reading {
        let html = self.read(&format!("site/{address}index.html"));
        let mut text = html[html.find("<main").unwrap()..html.find("</main>").unwrap()].to_owned();
        for (pattern, replacement) in [
            ("</t[dh]>", " | "),
            (r#"</?(a|b|code|time|em|strong)\b("[^"]*"|[^>])*>"#, ""),
            (r#"<("[^"]*"|[^>])*>"#, " "),
            (r"\s+", " "),
        ] {
            text = Regex::new(pattern).unwrap().replace_all(&text, replacement).into_owned();
        }
        Reading(text)
    }
}

impl Reading {
    /// Each of these stands on the page, and after the one before it.
    #[track_caller]
    pub fn has(self, passages: &[&str]) -> Self {
        let mut rest = &*self.0;
        for passage in passages {
            let found = rest.split_once(passage);
            rest = found.unwrap_or_else(|| panic!("no {passage:?} in:\n{rest}")).1;
        }
        self
    }

    #[track_caller]
    pub fn lacks(self, passages: &[&str]) -> Self {
        for passage in passages {
            assert!(!self.0.contains(passage), "{passage:?} is in:\n{}", self.0);
        }
        self
    }
}
