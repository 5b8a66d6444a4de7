//! Checks that every link inside the site leads somewhere.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::Site;
use super::chart::Canvas;
use super::embed::Embed;
use super::plan::address_of;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::Miss;
use crate::project::{Target, anchor_of};
use crate::prose::{Reference, Syntax};

/// What one rendered page offers and asks for.
#[derive(Default)]
pub struct PageLinks {
    ids: HashSet<Box<str>>,
    /// A place in the plan, and an anchor that the page there must have.
    anchors: Vec<(usize, String)>,
    broken: Vec<String>,
}

/// The tags that may have an id or a link, and the parts of a page in which a tag is only text.
/// They are a small part of a page, and tokenizing all of it would take a quarter of a build.
static CANDIDATES: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r#"(?:[^<>"']|"[^"]*"|'[^']*')*"#;
    let tag = format!(r"<(?:[a-z]{inside}(?:id|href|src)|a\s{inside}name)\s*={inside}>");
    let text = "<!--.*?-->|<script.*?</script>|<style.*?</style>|<textarea.*?</textarea>";
    Regex::new(&format!("(?is-u){text}|{tag}")).expect("valid")
});

/// Charts are half of a page's bytes, and have neither ids nor links.
fn without_charts(mut html: &[u8]) -> Vec<u8> {
    let (opening, closing) = (Finder::new(Canvas::OPENING), Finder::new("</svg>"));
    let mut kept = Vec::with_capacity(html.len());
    while let Some(start) = opening.find(html)
        && let Some(length) = closing.find(&html[start..])
    {
        kept.extend_from_slice(&html[..start]);
        html = &html[start + length..];
    }
    kept.extend_from_slice(html);
    kept
}

/// Calls `found` with each id and each link, and whether it is an id.
fn attributes(html: &[u8], mut found: impl FnMut(bool, &str)) {
    let (mut is_id, mut in_anchor) = (None, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, _: Span<()>| -> Option<()> {
        match event {
            CallbackEvent::OpenStartTag { name } => in_anchor = name == b"a",
            CallbackEvent::AttributeName { name } => {
                is_id = match name {
                    b"id" => Some(true),
                    b"name" if in_anchor => Some(true),
                    b"href" | b"src" => Some(false),
                    _ => None,
                }
            }
            CallbackEvent::AttributeValue { value } => is_id
                .take()
                .into_iter()
                .for_each(|is_id| found(is_id, &String::from_utf8_lossy(value))),
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    let html = without_charts(html);
    let candidates: Vec<&[u8]> = CANDIDATES.find_iter(&html).map(|tag| tag.as_bytes()).collect();
    Tokenizer::new_with_emitter(&candidates.concat(), emitter).for_each(drop);
}

impl PageLinks {
    pub fn of(site: &Site, file: &str, html: &[u8]) -> Self {
        let (mut links, root) = (Self::default(), "../".repeat(file.matches('/').count()));
        attributes(html, |is_id, value| {
            if is_id {
                links.ids.insert(value.into());
                return;
            }
            // Nearly every link is the way up to the root and then an address just as it is planned.
            let address = value.split_once('#').map_or(value, |(address, _)| address);
            let address = address
                .strip_prefix(&root)
                .filter(|_| !root.is_empty() && !value.contains(['%', '?']));
            if let Some(place) = address.and_then(|address| site.plan.place(address)) {
                links.anchors.extend(anchor_of(value).map(|anchor| (place, anchor)));
                return;
            }
            // A browser takes a leading slash from the host's root, which under a sub-path is not the site's.
            let from_host = value.starts_with('/') && !value.starts_with("//");
            let local = if from_host {
                value.strip_prefix(site.config.base_url.path().trim_end_matches('/'))
            } else {
                Some(value)
            };
            let target = local.map(|url| Target::of(url, address_of(file), site.config));
            match target.as_ref().map(|target| (target, target.anchor())) {
                Some((Target::Internal { address, .. }, anchor)) => {
                    match site.plan.place(address) {
                        Some(place) => links.anchors.extend(anchor.map(|anchor| (place, anchor))),
                        None => links.broken.push(value.to_owned()),
                    }
                }
                Some(_) => {}
                None => links.broken.push(value.to_owned()),
            }
        });
        links
    }
}

/// The broken links of the rendered pages, each once. `pages` follows the plan's order.
pub fn check_rendered(site: &Site, pages: &[Option<Box<PageLinks>>]) -> Vec<Diagnostic> {
    let mut seen = HashSet::default();
    let mut errors = Vec::new();
    for ((file, _), links) in site.plan.files.iter().zip(pages) {
        let Some(links) = links else { continue };
        let missing = links.anchors.iter().filter(|(place, anchor)| {
            pages[*place].as_ref().is_some_and(|page| !page.ids.contains(anchor.as_str()))
        });
        let missing = missing
            .map(|(place, anchor)| format!("/{}#{anchor}", address_of(&site.plan.files[*place].0)));
        for url in links
            .broken
            .iter()
            .cloned()
            .chain(missing)
            .filter(|url| seen.insert(url.trim_start_matches(['.', '/']).to_owned()))
        {
            let error = Diagnostic::error(
                Code::BrokenLink,
                format!("the page /{} links to {url}, which is not on this site", address_of(file)),
            );
            errors.push(error.help("if a template writes this link, start it with {{ root }}"));
        }
    }
    errors
}

/// Checks the links and embeds that authors wrote, where they wrote them. Renders a page only to
/// look for an anchor in it.
pub fn check_authored(site: &Site, look_for_anchors: bool) -> Vec<Diagnostic> {
    let mut ids: HashMap<usize, Option<PageLinks>> = HashMap::default();
    let mut errors = Vec::new();
    for document in site.documents.iter().filter(|document| document.record.is_none()) {
        let page = document.page();
        for Reference { target: url, origin, syntax } in &document.findings().references {
            let error =
                |message: String| page.source.error(Code::BrokenLink, origin.clone(), message);
            if Embed::is_target(url) {
                match Embed::resolve(url, site.ledger) {
                    _ if *syntax != Syntax::Image => errors.push(error(format!(
                        "a chart or table is placed like an image: ![caption]({url})"
                    ))),
                    Err(Miss::Unknown(message)) => errors.push(error(message).help(
                        "its key is that of a comparison, its tally, a row, a case or a receipt",
                    )),
                    _ => {}
                }
                continue;
            }
            let target = Target::authored(url, &page.kind, site.config);
            let Target::Internal { address, .. } = &target else { continue };
            let Some(place) = site.plan.place(address) else {
                if !site.may_be_faulty(address) {
                    let pages = site
                        .documents
                        .iter()
                        .map(|document| format!("/{}", document.address))
                        .filter(|_| errors.len() < 100)
                        .collect::<Vec<_>>();
                    errors.push(
                        error(format!("there is nothing at /{address} on this site"))
                            .suggest(&format!("/{address}"), pages.iter().map(String::as_str)),
                    );
                }
                continue;
            };
            let Some(anchor) = target.anchor().filter(|_| look_for_anchors) else { continue };
            let file = &site.plan.files[place].0;
            let rendered = ids.entry(place).or_insert_with(|| {
                Some(PageLinks::of(
                    site,
                    file,
                    &file.ends_with(".html").then(|| site.render(place).ok())??,
                ))
            });
            if let Some(rendered) =
                rendered.as_ref().filter(|rendered| !rendered.ids.contains(anchor.as_str()))
            {
                let error = error(format!("/{} has no anchor #{anchor}", address_of(file)));
                errors.push(error.suggest(
                    &anchor,
                    rendered.ids.iter().map(|id| &**id).filter(|_| errors.len() < 100),
                ));
            }
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    #[test]
    fn links_and_ids_are_found_however_they_are_written() {
        let html = r#"<p>src="a"</p><!-- <a href=b> --><script src=c>"<a href=d>"</script>
            <A title="1 > 0" HREF = 'e&amp;f'><p data-id=g title='href="h"'><a
            name=i><svg><g id="j"/></svg>"#;
        let mut found = Vec::new();
        super::attributes(html.as_bytes(), |is_id, value| found.push(format!("{is_id} {value}")));
        assert_eq!(found, ["false c", "false e&f", "true i", "true j"]);
    }
}
