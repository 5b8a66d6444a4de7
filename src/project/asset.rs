//! The files below `reports/` that are published as they are: images, downloads and the like.
//!
//! A file is published only if something that is published links to it, or if a page attaches it.
//! So notes, keys and the images of a draft stay off the site.

use std::collections::{BTreeSet, HashMap};

use super::kind::file_address;
use super::{Page, PageKind, Project, Target, file_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::extension;
use crate::globs::Globs;
use crate::links;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Asset {
    /// Its path below `reports/`.
    pub source: String,
    /// Its path below the site's root.
    pub address: String,
}

/// Those of `files` that are published, in their order. `pages` are all the texts that the site
/// shows, those of superseded versions too, and `drafts` are the pages that it leaves out.
pub fn published_assets(
    files: &[String],
    pages: &[&Page],
    drafts: &[PageKind],
    project: &Project,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Asset> {
    let by_address = files.iter().map(|file| (file_address(file), file.as_str())).collect();
    let mut search =
        AssetSearch { project, files, by_address, found: BTreeSet::new(), unread: Vec::new() };
    let mut draft_folders: BTreeSet<_> = drafts.iter().map(folder_of).collect();
    for page in pages {
        draft_folders.remove(&folder_of(&page.kind));
    }
    for page in pages {
        diagnostics.extend(search.attached_to(page, &draft_folders));
        if !files.is_empty() {
            search.linked_from(page);
        }
    }
    if !files.is_empty() {
        search.linked_from_site();
    }
    while let Some(file) = search.unread.pop() {
        search.linked_from_file(&project.reports.path.join(file), &file_address(file));
    }
    let asset = |file: &str| Asset { source: file.to_owned(), address: file_address(file) };
    search.found.into_iter().map(asset).collect()
}

/// The folder of a page's file, with its closing slash.
fn folder_of(page: &PageKind) -> String {
    let mut source = page.source();
    source.truncate(source.rfind('/').map_or(0, |slash| slash + 1));
    source
}

struct AssetSearch<'a> {
    project: &'a Project,
    files: &'a [String],
    by_address: HashMap<String, &'a str>,
    found: BTreeSet<&'a str>,
    /// Those that were found, and whose own links are yet to be followed.
    unread: Vec<&'a str>,
}

impl<'a> AssetSearch<'a> {
    fn add(&mut self, file: Option<&'a str>) {
        self.unread.extend(file.filter(|file| self.found.insert(file)));
    }

    /// The file that a link leads to from the page at `address`.
    fn at_address(&self, link: &str, address: &str) -> Option<&'a str> {
        let Target::Internal { address, .. } = Target::of(link, address, &self.project.config)
        else {
            return None;
        };
        let find = |file: &str| self.by_address.get(file).copied();
        find(&file_of(&address)).or_else(|| find(&format!("{address}/index.html")))
    }

    /// A link on a page names a file as it would on GitHub, or else by its address.
    fn linked_from(&mut self, page: &Page) {
        let texts = page.inlines().map(|inline| inline.get_ref().as_str()).chain([page.markdown()]);
        for link in texts.flat_map(links::in_markdown) {
            let source = Target::source(&link, &page.kind, &self.project.config);
            let place = source.and_then(|source| self.files.binary_search(&file_of(&source)).ok());
            let by_source = place.map(|place| self.files[place].as_str());
            self.add(by_source.or_else(|| self.at_address(&link, &page.kind.address())));
        }
    }

    /// From the redirects, and from the files of `templates/static/`.
    fn linked_from_site(&mut self) {
        let project = self.project;
        for target in project.config.redirects.values() {
            self.add(self.at_address(target.get_ref(), ""));
        }
        for address in project.static_files() {
            self.linked_from_file(&project.templates.path.join("static").join(&address), &address);
        }
    }

    fn linked_from_file(&mut self, path: &std::path::Path, address: &str) {
        let links_in = match &*extension(path) {
            "html" | "htm" | "xhtml" | "svg" => links::in_html,
            "css" => links::in_css,
            _ => return,
        };
        // A file that cannot be read is reported when it is copied.
        let name = crate::diagnostic::FileName::typed(path);
        let bytes = crate::source::read_bytes(path, &name).unwrap_or_default();
        for link in links_in(&String::from_utf8_lossy(&bytes)) {
            self.add(self.at_address(&link, address));
        }
    }

    /// Adds the files that a page's `attach` names. Gives an error for each glob that names none.
    /// Only its full name takes a file from a folder further down whose pages are all drafts.
    fn attached_to(&mut self, page: &Page, draft_folders: &BTreeSet<String>) -> Vec<Diagnostic> {
        let folder = &folder_of(&page.kind);
        let is_of_a_draft = |file: &str| {
            draft_folders.iter().any(|draft| draft.len() > folder.len() && file.starts_with(draft))
        };
        let mut errors = Vec::new();
        for glob in &page.attach {
            let error = |code, message| page.source.error(code, glob.span(), message);
            let globs = match Globs::try_from(vec![glob.get_ref().clone()]) {
                Ok(globs) => globs,
                Err(message) => {
                    errors.push(error(Code::InvalidPage, message));
                    continue;
                }
            };
            let is_named = |file: &&String| {
                file.strip_prefix(folder).is_some_and(|below| {
                    globs.covers(below) && (below == glob.get_ref() || !is_of_a_draft(file))
                })
            };
            let named: Vec<_> = self.files.iter().filter(is_named).collect();
            if named.is_empty() {
                let message = format!("`{}` matches no file in reports/{folder}", glob.get_ref());
                errors.push(
                    error(Code::NoMatch, message).note("a glob passes over the folder of a draft"),
                );
            }
            named.into_iter().for_each(|file| self.add(Some(file)));
        }
        errors
    }
}
