//! The keys that could follow `fig:`, `chart:` or `table:`, best first by the sentence's words.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::document::Document;
use crate::check::Texts;
use crate::fact::Key;
use crate::prose::Asked;
use crate::render::embed::Embed;
use crate::text::distinct;
use crate::version::Ledger;

const MOST: usize = 100;
/// What a chart's or a table's target may have after the start of a key.
const ENDINGS: [&str; 6] = ["", "/by-model", "/by-group", "/by-case", "/by-cost", "/pooled"];

/// The start of a link as far as the cursor: its text, its scheme, and the key that is being typed.
static BEFORE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let start = r#"(?:!?\[(?<text>[^\[\]]*)\]\(|<\w+\s[^<>]*?)?(?<scheme>\bfig:|\bchart:|\btable:|data-fig=")"#;
    Regex::new(&format!(r#"{start}(?:[^\s"]*[(,{{])?(?<key>[^\s"(),{{}}]*)$"#)).ok()
});

/// A link that is being typed.
struct Typed<'t> {
    text: &'t str,
    scheme: &'t str,
    /// The key under the cursor, and as much of it as stands before that.
    key: Range<usize>,
    start: &'t str,
    /// The text with the link's own words in its place, and where those start.
    plain: String,
    words: usize,
}

impl<'t> Typed<'t> {
    fn at(text: &'t str, cursor: usize) -> Option<Self> {
        let from = text.floor_char_boundary(cursor.saturating_sub(2000));
        let found = BEFORE.as_ref()?.captures(&text[from..cursor])?;
        let (link, key, rest) = (from + found.get(0)?.start(), found.name("key")?, &text[cursor..]);
        let until = |marks: &[char]| {
            cursor
                + rest.find(|c: char| c.is_whitespace() || marks.contains(&c)).unwrap_or(rest.len())
        };
        let closer = if text[link..].starts_with('<') { '>' } else { ')' };
        let end = until(&[closer]);
        let end = end + usize::from(text[end..].starts_with(closer));
        let words = found.name("text").map_or("", |it| it.as_str());
        Some(Self {
            text: words,
            scheme: found.name("scheme")?.as_str(),
            key: from + key.start()..until(&['"', ')', ',', '}', '?', '=', '>']),
            start: key.as_str(),
            plain: [&text[..link], words, &text[end..]].concat(),
            words: link,
        })
    }
}

/// The keys that go on from what is typed, whatever the sentence says.
fn continuing(start: &str, ledger: &Ledger) -> Vec<String> {
    let reports = ledger.facts.reports.keys().filter(|id| id.starts_with(start));
    let roots = match start.contains('/') {
        true => vec![Key::parent(start)],
        false => reports.take(3).map(String::as_str).collect(),
    };
    let keys = roots.into_iter().filter(|_| !start.is_empty()).flat_map(|root| ledger.under(root));
    let mut keys = Vec::from_iter(keys.map(|fact| fact.key).filter(|key| key.starts_with(start)));
    keys.sort_by_key(|key| key.matches('/').count());
    keys.truncate(MOST);
    keys
}

pub fn at(document: &Document, texts: &Texts, params: &Value) -> Option<Value> {
    let typed = Typed::at(&document.source.text, document.offset(&params["position"])?)?;
    let (ledger, plain) = (&texts.analysis.ledger, document.source.with_text(typed.plain));
    let ranked =
        texts.check(plain, Asked::Keys(typed.words)).map(|it| it.findings.keys).unwrap_or_default();
    let mut keys = Vec::from_iter(ranked.into_iter().filter(|key| key.contains(typed.start)));
    if keys.len() < MOST / 2 {
        keys.extend(continuing(typed.start, ledger));
    }
    // Each key, with its value and its meaning.
    let found: Vec<[String; 3]> = match typed.scheme {
        scheme @ ("chart:" | "table:") => {
            let starts =
                keys.iter().flat_map(|key| key.rmatch_indices('/').map(|(end, _)| &key[..end]));
            let mut starts =
                distinct(starts.chain(ledger.facts.reports.keys().map(String::as_str).take(MOST)));
            let is_said = |name: &&str| typed.text.split([' ', ',', ':']).any(|it| it == *name);
            let named = |start: &str| start.split('/').filter(is_said).count();
            starts.sort_by_key(|start| (Reverse(named(start)), start.len()));
            let targets = starts
                .into_iter()
                .flat_map(|start| ENDINGS.map(|ending| format!("{start}{ending}")));
            let exists = |it: &String| {
                it.contains(typed.start) && Embed::resolve(&format!("{scheme}{it}"), ledger).is_ok()
            };
            targets
                .filter(exists)
                .take(MOST)
                .map(|it| [it, scheme.replace(':', ""), String::new()])
                .collect()
        }
        _ => {
            let facts = distinct(keys)
                .into_iter()
                .take(MOST)
                .filter_map(|key| Some((ledger.get(&key).ok()?.fact, key)));
            facts.map(|(fact, key)| [key, fact.value.rounded(), fact.in_words()]).collect()
        }
    };
    let item = |(place, [key, value, words]): (usize, [String; 3])| {
        json!({
            "label": key, "kind": 18, "detail": value, "labelDetails": { "description": value },
            "documentation": words, "sortText": format!("{place:03}"), "preselect": place == 0,
            "textEdit": { "range": document.range(&typed.key), "newText": key },
        })
    };
    Some(
        json!({ "isIncomplete": true, "items": Vec::from_iter(found.into_iter().enumerate().map(item)) }),
    )
}
