//! The manual's links lead to files and headings that exist.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::REPOSITORY;

/// A page's anchors, as GitHub makes them from plain headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |c: char| !c.is_alphanumeric() && !"-_".contains(c);
    headings
        .map(|(_, words)| words.to_lowercase().replace(' ', "-").replace(is_dropped, ""))
        .collect()
}

#[test]
fn no_link_is_broken() {
    let root = Path::new(REPOSITORY);
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> = docs.filter(|page| page.extension().unwrap() == "md").collect();
    pages.extend(["README.md", "CHANGELOG.md"].map(|name| root.join(name)));

    let mut broken = Vec::new();
    for page in pages {
        let text = std::fs::read_to_string(&page).unwrap();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_found = target.exists()
                && (anchor.is_empty() || anchors(&target).iter().any(|other| other == anchor));
            if !is_found && !dest_url.starts_with("https:") {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
