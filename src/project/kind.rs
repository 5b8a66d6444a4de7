//! Which page a file below `reports/` makes, and at what address.
//!
//! | File | Address |
//! |---|---|
//! | `7/index.md` | `reports/7/` |
//! | `7/blind.md` or `7/blind/index.md` | `reports/7/blind/` |
//! | `essays/2026/b.md` | `writing/2026/b/` |
//! | `pages/guide/setup.md` | `guide/setup/` |

use crate::text::segment;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PageKind {
    Report(String),
    Essay(Place),
    /// A page in `pages/`, or a further page in a report's folder.
    Plain(Place),
    Home,
}

/// Where a page is written, and where it is published.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    /// Its file, below `reports/`.
    source: String,
    address: String,
}

impl PageKind {
    /// The page that a file below `reports/` makes.
    pub fn of_source(path: &str) -> Option<Self> {
        let stem = path.strip_suffix(".md").or(path.strip_suffix(".markdown"))?;
        let (section, below) = stem.split_once('/')?;
        let names: Vec<&str> = below.split('/').collect();
        let names = match (section, &names[..]) {
            (_, [.., "README"] | ["published", _, ..]) => return None,
            ("pages", ["index"]) => return Some(Self::Home),
            // `writing/` itself is the list of essays.
            ("essays", ["index"]) => &names[..],
            (id, ["index"]) => return path.ends_with(".md").then(|| Self::Report(id.to_owned())),
            (_, [folders @ .., "index"]) => folders,
            (_, names) => names,
        };
        let slugs: String = names.iter().map(|name| slug(name) + "/").collect();
        let place = Place { source: path.to_owned(), address: section_address(section) + &slugs };
        Some(if section == "essays" { Self::Essay(place) } else { Self::Plain(place) })
    }

    /// The page's address below the site's root.
    pub fn address(&self) -> String {
        match self {
            Self::Report(id) => format!("reports/{id}/"),
            Self::Essay(place) | Self::Plain(place) => place.address.clone(),
            Self::Home => String::new(),
        }
    }

    /// The page's file, below `reports/`.
    pub fn source(&self) -> String {
        match self {
            Self::Report(id) => format!("{id}/index.md"),
            Self::Essay(place) | Self::Plain(place) => place.source.clone(),
            Self::Home => "pages/index.md".to_owned(),
        }
    }

    /// The report whose own page this is.
    pub fn report(&self) -> Option<&str> {
        if let Self::Report(id) = self { Some(id) } else { None }
    }

    /// The report in whose folder the page is. Its figures are that report's unless it names another.
    pub fn about(&self) -> Option<&str> {
        match self {
            Self::Report(id) => Some(id),
            Self::Plain(place) => place.source.split('/').next().filter(|top| *top != "pages"),
            Self::Essay(_) | Self::Home => None,
        }
    }

    /// Whether it is a plain page directly below the site's root, such as `method/`.
    pub fn is_top_level(&self) -> bool {
        matches!(self, Self::Plain(place) if place.address.matches('/').count() == 1)
    }
}

/// The address of a file below `reports/` that is published as it is.
pub(super) fn file_address(path: &str) -> String {
    match path.split_once('/') {
        Some((section, below)) => section_address(section) + below,
        None => format!("reports/{path}"),
    }
}

/// Where the contents of a folder directly below `reports/` are published.
fn section_address(folder: &str) -> String {
    match folder {
        "pages" => String::new(),
        "essays" => "writing/".to_owned(),
        id => format!("reports/{id}/"),
    }
}

fn slug(name: &str) -> String {
    segment(&name.split_whitespace().collect::<Vec<_>>().join("-")).into_owned()
}
