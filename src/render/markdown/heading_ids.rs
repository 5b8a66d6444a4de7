//! The anchors of headings.
//!
//! A heading has an id of ours, and GitHub's too where that differs. `## with_skill & cost` can be
//! linked as `#withskill-cost` or as `#with_skill--cost`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;

use super::footnotes::note_id;
use crate::markdown::{Placed, ends_in_braced_words, text_of};
use crate::project::PageKind;

/// The ids that the built-in templates give their own sections on a report's page.
pub const REPORT_IDS: [&str; 8] =
    ["main", "results", "charts", "cases", "cautions", "rule", "record", "amendments"];

static DROPPED_BY_GITHUB: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[^\p{L}\p{M}\p{N}\p{Pc} -]").expect("valid"));

static ID_IN_HTML: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\s(?:id|name)\s*=\s*["']?([^"'\s>]+)"#).expect("valid"));

pub struct HeadingId {
    pub own: String,
    /// Absent if it is the same, or if something else on the page has it.
    pub github: Option<String>,
}

/// The ids of each heading that was not given one with `{#id}`, by the place of its first event.
pub fn heading_ids(events: &[Placed], page: &PageKind) -> HashMap<usize, HeadingId> {
    let reserved = if page.report().is_some() { &REPORT_IDS[..] } else { &REPORT_IDS[..1] };
    let mut ours =
        OurIds { taken: reserved.iter().map(|id| (*id).to_owned()).collect(), repeats: 0 };
    for (event, _) in events {
        if let Event::Start(Tag::FootnoteDefinition(name)) = event {
            ours.taken.insert(note_id(name));
        }
    }
    let (mut on_github, mut written) = (HashMap::new(), Vec::new());
    let mut headings = Vec::new();
    for (at, (event, _)) in events.iter().enumerate() {
        match event {
            Event::Start(Tag::Heading { id: Some(id), .. }) => written.push(id.to_string()),
            Event::Start(heading @ Tag::Heading { .. }) => {
                let text = text_of(heading_events(&events[at..]));
                // Our id leaves out the words in braces, and GitHub's has them.
                let own = match text.rsplit_once('{') {
                    Some((before, _)) if ends_in_braced_words(heading) => before,
                    _ => &text,
                };
                let github = github_id(&text_without_images(&events[at..]), &mut on_github);
                headings.push((at, ours.next(own), github));
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                written.extend(ID_IN_HTML.captures_iter(html).map(|id| id[1].to_owned()))
            }
            _ => {}
        }
    }
    let mut taken = ours.taken;
    taken.extend(written);
    let ids = headings.into_iter().map(|(at, own, github)| {
        let is_free = !github.is_empty() && taken.insert(github.clone());
        (at, HeadingId { own, github: is_free.then_some(github) })
    });
    ids.collect()
}

fn heading_events<'e>(from_its_start: &'e [Placed]) -> impl Iterator<Item = &'e Event<'e>> {
    let events = from_its_start.iter().map(|(event, _)| event);
    events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))))
}

/// GitHub does not read an image's description as part of a heading.
fn text_without_images(from_its_start: &[Placed]) -> String {
    let mut open_images = 0;
    text_of(heading_events(from_its_start).filter(|event| {
        match event {
            Event::Start(Tag::Image { .. }) => open_images += 1,
            Event::End(TagEnd::Image) => open_images -= 1,
            _ => {}
        }
        open_images == 0
    }))
}

struct OurIds {
    taken: HashSet<String>,
    repeats: usize,
}

impl OurIds {
    /// A heading's words in lower case with hyphens between them, and a number if that is taken.
    fn next(&mut self, text: &str) -> String {
        let kept: String = text
            .to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric() || c.is_whitespace() || *c == '-')
            .collect();
        let base = kept.split_whitespace().collect::<Vec<_>>().join("-");
        let mut id = base.clone();
        while id.is_empty() || !self.taken.insert(id.clone()) {
            self.repeats += 1;
            id = format!("{base}-{}", self.repeats);
        }
        id
    }
}

/// GitHub keeps underscores, makes each space a hyphen, and numbers each heading's repeats apart.
fn github_id(text: &str, seen: &mut HashMap<String, usize>) -> String {
    let base = DROPPED_BY_GITHUB.replace_all(&text.to_lowercase(), "").replace(' ', "-");
    let mut id = base.clone();
    while seen.contains_key(&id) {
        let repeats = seen.entry(base.clone()).or_default();
        *repeats += 1;
        id = format!("{base}-{repeats}");
    }
    seen.insert(id.clone(), 0);
    id
}
