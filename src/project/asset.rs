//! The files below `reports/` that are published as they are: images, downloads and the like.
//!
//! A folder with an `index.md` is that page's own, and all its files are published with the page.
//! Any other file is published only if a page links to it. So notes beside an essay, and the images
//! of a draft, stay off the site.

use std::collections::{BTreeMap, BTreeSet};

use super::kind::file_address;
use super::{Config, Page, PageKind, Target, file_of};
use crate::markdown::link_targets;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Asset {
    /// Its path below `reports/`.
    pub source: String,
    /// Its path below the site's root.
    pub address: String,
    /// Whether it is in a page's own folder, and not only linked to.
    pub in_page_folder: bool,
}

/// Those of `files` that are published, in their order. `written` is every page that has a file,
/// and `pages` are those that are published.
pub(super) fn published(
    files: &[&str],
    written: &[PageKind],
    pages: &[&Page],
    config: &Config,
) -> Vec<Asset> {
    let mut folders = BTreeMap::new();
    folders.extend(written.iter().filter_map(own_folder).map(|folder| (folder, false)));
    folders.extend(pages.iter().filter_map(|page| Some((own_folder(&page.kind)?, true))));
    let in_page_folder = |file: &str| {
        let mut above = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
        above.find_map(|folder| folders.get(folder)) == Some(&true)
    };
    let mut linked = BTreeSet::new();
    if !files.iter().all(|file| in_page_folder(file)) {
        linked.extend(pages.iter().flat_map(|page| linked_files(page, config)));
    }
    let assets = files.iter().map(|&file| Asset {
        source: file.to_owned(),
        address: file_address(file),
        in_page_folder: in_page_folder(file),
    });
    assets.filter(|asset| asset.in_page_folder || linked.contains(&asset.source)).collect()
}

/// The folder that a page is the `index.md` of. `pages/` and `essays/` are no one page's.
fn own_folder(page: &PageKind) -> Option<String> {
    let source = page.source();
    let (folder, name) = source.rsplit_once('/')?;
    let is_index = matches!(name, "index.md" | "index.markdown");
    (is_index && !matches!(folder, "pages" | "essays")).then(|| folder.to_owned())
}

/// The paths below `reports/` that a page's links could mean.
fn linked_files(page: &Page, config: &Config) -> Vec<String> {
    let settings = page.inlines().map(|inline| inline.get_ref().as_str());
    let links = settings.chain([&page.source.text[page.body..]]).flat_map(link_targets);
    links.filter_map(|link| Some(file_of(&Target::source(&link, &page.kind, config)?))).collect()
}
