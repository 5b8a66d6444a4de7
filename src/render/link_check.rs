//! Checks that every link inside the site leads somewhere.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Site;
use super::embed::Embed;
use super::link_scan::{Role, scan};
use super::markdown::REPORT_IDS;
use super::plan::Job;
use crate::checksum::Checksum;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::fact::LookupError;
use crate::project::{Page, Target, address_of, anchor_of};
use crate::prose::{Link, Syntax};
use crate::render::address::{ANSWER_PREFIX, CASE_PREFIX, FIGURE_PREFIX, is_embed};
use crate::text::distinct;

/// What one rendered page offers and asks for.
#[derive(Default)]
pub struct PageLinks {
    /// In order. These are kept of every page at once, and take less room than the ids themselves.
    ids: Vec<Checksum>,
    /// A place in the plan, and an anchor that the page there must have.
    anchors: Vec<(usize, String)>,
    broken: Vec<String>,
}

impl PageLinks {
    pub fn of(site: &Site, file: &str, html: &[u8]) -> Self {
        let (mut links, root) = (Self::default(), "../".repeat(file.matches('/').count()));
        scan(html, |role, value| {
            if role == Role::Id {
                links.ids.push(Checksum::of(value.as_bytes()));
            } else if let Some((place, fragment)) = as_planned(site, file, &root, value) {
                links.require(place, anchor_of(fragment));
            } else {
                links.resolve(site, file, value);
            }
        });
        links.ids.sort_unstable();
        links.ids.shrink_to_fit();
        links
    }

    fn require(&mut self, place: usize, anchor: Option<String>) {
        // A project's own template may leave out what these lead to. `case/<id>/<arm>` is a side of a case.
        let is_optional = |anchor: &String| {
            [FIGURE_PREFIX, ANSWER_PREFIX, CASE_PREFIX]
                .iter()
                .any(|start| anchor.starts_with(start))
                || (anchor.starts_with("case/") && anchor.matches('/').count() == 2)
        };
        self.anchors.extend(anchor.filter(|it| !is_optional(it)).map(|anchor| (place, anchor)));
    }

    fn resolve(&mut self, site: &Site, file: &str, link: &str) {
        match Target::rendered(link, address_of(file), site.config) {
            Some(Target::Internal { address, anchor, .. }) => match site.plan.place(&address) {
                Some(place) => self.require(place, anchor),
                None => self.broken.push(link.to_owned()),
            },
            Some(Target::External | Target::Other) => {}
            None => self.broken.push(link.to_owned()),
        }
    }
}

/// The place in the plan and the fragment of a link that spells an address just as it is planned,
/// from the site's root or from the page's own folder. Nearly every link does, and looking it up is
/// far quicker than resolving it as a URL.
fn as_planned<'a>(site: &Site, file: &str, root: &str, link: &'a str) -> Option<(usize, &'a str)> {
    if link.contains(['%', '?']) {
        return None;
    }
    let (path, fragment) = link.split_once('#').unwrap_or((link, ""));
    let place = if path.is_empty() {
        site.plan.place(file)
    } else if let Some(address) = path.strip_prefix(site.config.base_url.as_str()) {
        site.plan.place(address)
    } else if !root.is_empty() && path.starts_with(root) {
        site.plan.place(&path[root.len()..])
    } else if !path.starts_with('/') && !path.contains(':') {
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        site.plan.place(&[folder, path].concat())
    } else {
        None
    };
    Some((place?, fragment))
}

/// The broken links of the rendered pages, each once. `pages` follows the plan's order.
pub fn check_rendered(site: &Site, pages: &[Option<Box<PageLinks>>]) -> Vec<Diagnostic> {
    let mut seen = HashSet::default();
    let mut errors = Vec::new();
    for ((file, _), links) in site.plan.files.iter().zip(pages) {
        let Some(links) = links else { continue };
        let missing = links.anchors.iter().filter(|(place, anchor)| {
            let id = Checksum::of(anchor.as_bytes());
            pages[*place].as_ref().is_some_and(|page| page.ids.binary_search(&id).is_err())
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
            errors.push(error.help("if a template writes this link, start it with {{ root }}; if it is to a file beside a page, list that under the page's `attach`"));
        }
    }
    errors
}

/// Checks the links and embeds that authors wrote, where they wrote them. Renders a page only to
/// look for an anchor in it.
pub fn check_authored(site: &Site, look_for_anchors: bool) -> Vec<Diagnostic> {
    let current = || site.documents.iter().filter(|document| document.record.is_none());
    let anchored = |page: &Page, link: &Link| match site.resolve(&link.target, &page.kind) {
        Target::Internal { address, anchor: Some(_), .. } => site.plan.place(&address),
        _ => None,
    };
    let places = current().filter(|_| look_for_anchors).flat_map(|document| {
        let links = document.findings.references.iter().filter(|link| !is_embed(&link.target));
        links.filter_map(|link| anchored(document.page(), link))
    });
    let render = |place: usize| {
        let html = site.plan.files[place].0.ends_with(".html").then(|| site.render(place))?.ok()?;
        let mut ids = HashSet::default();
        scan(&html, |role, value| ids.extend((role == Role::Id).then(|| value.into())));
        Some((place, ids))
    };
    let ids = distinct(places).into_par_iter().filter_map(render).collect();
    let mut check = AuthoredLinks { site, ids, errors: Vec::new() };
    for document in current() {
        for reference in &document.findings.references {
            if is_embed(&reference.target) {
                check.embed(document.page(), reference);
            } else {
                check.link(document.page(), reference);
            }
        }
    }
    check.errors.extend(site.lookalike_addresses());
    check.errors
}

/// An error for each chart or table that cannot be looked for, because its report is faulty.
pub fn blocked_embeds(site: &Site) -> Vec<Diagnostic> {
    let mut blocked = Vec::new();
    for (source, findings) in site.current_texts() {
        for Link { target, origin, .. } in &findings.references {
            if is_embed(target)
                && matches!(Embed::resolve(target, site.ledger), Err(LookupError::Faulty))
            {
                let message =
                    format!("{target} cannot be checked while what it rests on is faulty");
                let error = source.error(Code::UncheckedFigure, origin.clone(), message);
                blocked.push(error.help("`driftpress check` says what is wrong"));
            }
        }
    }
    blocked
}

/// Finding a suggestion is slow, so only this many errors get one.
const MOST_SUGGESTIONS: usize = 100;

struct AuthoredLinks<'a> {
    site: &'a Site<'a>,
    /// Those of each page that a link seeks an anchor in and that renders, by its place in the plan.
    ids: HashMap<usize, HashSet<Box<str>>>,
    errors: Vec<Diagnostic>,
}

fn broken(page: &Page, reference: &Link, message: String) -> Diagnostic {
    page.source.error(Code::BrokenLink, reference.origin.clone(), message)
}

/// The id of a heading that got a number because a built-in section has `anchor`.
fn displaced_heading<'i>(anchor: &str, page: &Page, ids: &'i HashSet<Box<str>>) -> Option<&'i str> {
    let mut headings = page.source.text.lines().filter(|line| line.starts_with('#'));
    if page.kind.report().is_none()
        || !REPORT_IDS.contains(&anchor)
        || !headings.any(|line| line.trim_matches(['#', ' ']).eq_ignore_ascii_case(anchor))
    {
        return None;
    }
    let number = |id: &str| id.strip_prefix(anchor)?.strip_prefix('-')?.parse::<usize>().ok();
    ids.iter().filter_map(|id| Some((number(id)?, &**id))).min().map(|(_, id)| id)
}

impl AuthoredLinks<'_> {
    fn embed(&mut self, page: &Page, reference: &Link) {
        let url = &reference.target;
        if reference.syntax != Syntax::Image {
            let message = format!("a chart or table is placed like an image: ![caption]({url})");
            self.errors.push(broken(page, reference, message));
        } else if let Err(LookupError::Unknown(message)) = Embed::resolve(url, self.site.ledger) {
            let help = "its key is that of a comparison, its tally, a row, a case or a receipt";
            self.errors.push(broken(page, reference, message).help(help));
        }
    }

    fn link(&mut self, page: &Page, reference: &Link) {
        let site = self.site;
        let target = site.resolve(&reference.target, &page.kind);
        let Target::Internal { address, anchor, .. } = target else { return };
        match (site.plan.place(&address), anchor) {
            (None, _) if !site.may_be_faulty(&address) => self.no_page(page, reference, &address),
            (Some(place), Some(anchor)) => self.anchor(page, reference, place, &anchor),
            _ => {}
        }
    }

    fn no_page(&mut self, page: &Page, reference: &Link, address: &str) {
        let mut error =
            broken(page, reference, format!("there is nothing at /{address} on this site"));
        if address.starts_with("data/evidence/") && self.site.config.private_evidence {
            error = error.help(super::authored::PUBLISH_EVIDENCE);
        } else if let Some(help) = self.site.help_with_file(&reference.target, &page.kind) {
            error = error.help(help);
        } else if self.errors.len() < MOST_SUGGESTIONS {
            let known: Vec<_> =
                self.site.documents.iter().map(|known| format!("/{}", known.address)).collect();
            error = error.suggest(&format!("/{address}"), known.iter().map(String::as_str));
        }
        self.errors.push(error);
    }

    fn anchor(&mut self, page: &Page, reference: &Link, place: usize, anchor: &str) {
        let (site, file) = (self.site, &self.site.plan.files[place].0);
        let Some(ids) = self.ids.get(&place) else { return };
        if ids.contains(anchor) {
            if let Job::Document(document) = site.plan.files[place].1
                && let Some(own) = displaced_heading(anchor, site.documents[document].page(), ids)
            {
                let message =
                    format!("#{anchor} is the report's built-in section, not your heading");
                let warning = broken(page, reference, message);
                let warning = Diagnostic { severity: Severity::Warning, ..warning };
                self.errors.push(warning.help(format!("your heading is #{own}")));
            }
            return;
        }
        let mut error =
            broken(page, reference, format!("/{} has no anchor #{anchor}", address_of(file)));
        if self.errors.len() < MOST_SUGGESTIONS {
            error = error.suggest(anchor, ids.iter().map(|id| &**id));
        }
        self.errors.push(error);
    }
}
