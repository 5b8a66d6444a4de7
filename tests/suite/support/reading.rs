//! A built page as its reader meets it.

use std::sync::LazyLock;

use regex::Regex;

use super::Project;

/// The words of a page's `<main>` with single spaces, and a `|` after each cell of a table.
pub struct Reading(pub String);

impl Project {
    /// A file of the built site, without the marks on terms and names that would split its phrases.
    #[track_caller]
    pub fn built(&self, path: &str) -> String {
        static MARK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"<(?:span class="term"|a class="name") [^>]*>([^<]*)</\w+>"#).unwrap()
        });
        MARK.replace_all(&self.read(&format!("site/{path}")), "$1").into_owned()
    }

    #[track_caller]
    pub fn reading(&self, address: &str) -> Reading {
        let html = self.built(&format!("{address}index.html"));
        Reading::of(&html[html.find("<main").unwrap()..html.find("</main>").unwrap()])
    }
}

impl Reading {
    pub fn of(html: &str) -> Self {
        static STEPS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
            [
                ("</t[dh]>", " | "),
                (r#"</?(a|b|code|time|em|strong)\b("[^"]*"|[^>])*>"#, ""),
                (r#"<("[^"]*"|[^>])*>"#, " "),
                (r"\s+", " "),
            ]
            .map(|(pattern, replacement)| (Regex::new(pattern).unwrap(), replacement))
        });
        let step =
            |text: String, (pattern, to): &(Regex, &str)| pattern.replace_all(&text, *to).into();
        Self(STEPS.iter().fold(html.to_owned(), step))
    }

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
