//! The anchors of headings, which are GitHub's: `## with_skill & cost` is `#with_skill--cost`.

use std::collections::HashMap;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;

use super::footnotes::note_id;
use crate::markdown::{Placed, text_of};
use crate::project::PageKind;

/// The ids that the built-in templates give their own sections on a report's page.
pub const REPORT_IDS: [&str; 8] =
    ["main", "results", "charts", "cases", "cautions", "rule", "record", "amendments"];

static DROPPED_BY_GITHUB: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[^\p{L}\p{M}\p{N}\p{Pc} -]").expect("valid"));

static ID_IN_HTML: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\s(?:id|name)\s*=\s*["']?([^"'\s>]+)"#).expect("valid"));

/// The id of each heading that was not given one with `{#id}`, by the place of its first event.
pub fn heading_ids(events: &[Placed], page: &PageKind) -> HashMap<usize, String> {
    let reserved = if page.report().is_some() { &REPORT_IDS[..] } else { &REPORT_IDS[..1] };
    let mut taken: Vec<String> = reserved.iter().map(|id| (*id).to_owned()).collect();
    let mut headings = Vec::new();
    for (at, (event, _)) in events.iter().enumerate() {
        match event {
            Event::Start(Tag::FootnoteDefinition(name)) => taken.push(note_id(name)),
            Event::Start(Tag::Heading { id: Some(id), .. }) => taken.push(id.to_string()),
            Event::Start(Tag::Heading { .. }) => headings.push(at),
            Event::Html(html) | Event::InlineHtml(html) => {
                taken.extend(ID_IN_HTML.captures_iter(html).map(|id| id[1].to_owned()))
            }
            _ => {}
        }
    }
    let mut seen = taken.into_iter().map(|id| (id, 0)).collect();
    let id_at = |at: usize| (at, github_id(&text_without_images(&events[at..]), &mut seen));
    headings.into_iter().map(id_at).filter(|(_, id)| !id.is_empty()).collect()
}

/// GitHub does not read an image's description as part of a heading.
fn text_without_images(from_its_start: &[Placed]) -> String {
    let mut open_images = 0;
    let events = from_its_start.iter().map(|(event, _)| event);
    let heading = events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    text_of(heading.filter(|event| {
        match event {
            Event::Start(Tag::Image { .. }) => open_images += 1,
            Event::End(TagEnd::Image) => open_images -= 1,
            _ => {}
        }
        open_images == 0
    }))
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
