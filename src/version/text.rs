//! The texts of published versions, and what a reader would find changed between two texts.

use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag};

use super::{History, Ledger, Record};
use crate::project::{Inline, Page, PageKind, ReportSource};
use crate::seen::{self, PARAGRAPH, Word};
use crate::source::Source;
use crate::text::printable;

/// How many unchanged words are shown on each side of a change.
const CONTEXT: usize = 4;

/// After this long, the rest of two texts is given as one change.
const PATIENCE: Duration = Duration::from_secs(1);

/// Some words of a text, and what stands in their place.
#[derive(Debug, Serialize)]
pub struct TextChange {
    pub before: String,
    pub after: String,
    /// The line of the later text on which its setting, paragraph, list or table starts.
    pub line: usize,
    /// The same words once, as those that stay, go and come.
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "text")]
pub enum Piece {
    Kept(String),
    Removed(String),
    Added(String),
}

impl TextChange {
    fn new(pieces: Vec<Piece>, line: usize) -> Self {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for piece in &pieces {
            match piece {
                Piece::Kept(text) => {
                    before.push(text.as_str());
                    after.push(text.as_str());
                }
                Piece::Removed(text) => before.push(text),
                Piece::Added(text) => after.push(text),
            }
        }
        Self { before: before.join(" "), after: after.join(" "), line, pieces }
    }

    /// The pieces on one line, each made safe by `escape`, and with marks around those that go and come.
    pub fn marked(
        &self,
        escape: impl Fn(&str) -> String,
        removed: [&str; 2],
        added: [&str; 2],
    ) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Kept(text) => escape(text),
            Piece::Removed(text) => removed.join(&escape(text)),
            Piece::Added(text) => added.join(&escape(text)),
        });
        pieces.collect::<Vec<_>>().join(" ")
    }
}

/// A version that the site still has a page for.
pub struct Superseded<'a> {
    pub page: Page,
    pub record: &'a Record,
    pub next: &'a Record,
}

impl Ledger {
    pub fn superseded(&self) -> impl Iterator<Item = Superseded<'_>> {
        let versions = self
            .histories
            .values()
            .flat_map(|history| history.records.array_windows().zip(&history.texts));
        versions.filter_map(|([record, next], text)| {
            let page = Page::parse_loosely(PageKind::Report(record.report.clone()), copy(text));
            Some(Superseded { page: page.ok()?, record, next })
        })
    }
}

impl History {
    /// The text that a record was published with.
    pub fn text_of(&self, record: &Record) -> Option<&Source> {
        let place = self.records.iter().rposition(|own| own.text_hash == record.text_hash)?;
        self.texts.get(place)
    }
}

fn copy(source: &Source) -> Source {
    Source::new(source.name.clone(), &source.text)
}

/// A text of report `id` as a page. Settings that would be refused today do not hide its words.
fn page_of(id: &str, text: &Source) -> Option<Page> {
    let page = ReportSource::parse(id, copy(text)).map(|report| report.page);
    page.or_else(|_| Page::parse_loosely(PageKind::Report(id.to_owned()), copy(text))).ok()
}

/// What a reader would find changed from one text of report `id` to a later one.
pub fn text_changes(id: &str, before: &Source, after: &Source) -> Vec<TextChange> {
    if before.text == after.text {
        return Vec::new();
    }
    let [earlier, later] = [before, after].map(|text| page_of(id, text));
    let [mut old, mut new]: [Vec<Word>; 2] =
        [&earlier, &later].map(|page| page.iter().flat_map(words_of).collect());
    if let (Some(earlier), Some(later)) = (&earlier, &later) {
        add_captions([(earlier, &mut old), (later, &mut new)]);
        // Only a report's settings have a date. A page that was read loosely has no author either.
        if earlier.date.is_some() && later.date.is_some() {
            old.extend(author_of(earlier));
            new.extend(author_of(later));
        }
    }
    add_reworded_tooltips(&mut old, &mut new);
    let [old_texts, new_texts] = [&old, &new].map(|words| texts(words));
    let deadline = Some(Instant::now() + PATIENCE);
    let steps =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old_texts, &new_texts, deadline);
    let change = |steps: Vec<DiffOp>| {
        let changed = steps.iter().find(|step| step.tag() != DiffTag::Equal)?;
        let word = new.get(changed.new_range().start).or(new.last());
        let of_step =
            |step: &DiffOp| pieces(&old_texts[step.old_range()], &new_texts[step.new_range()]);
        let line = after.line_of(word.map_or(0, |word| word.block));
        Some(TextChange::new(steps.iter().flat_map(of_step).collect(), line))
    };
    similar::group_diff_ops(steps, CONTEXT).into_iter().filter_map(change).collect()
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| word.text.as_str()).collect()
}

/// Some words and those in their place, as they are shown: with their tags only if those changed.
fn pieces(old: &[&str], new: &[&str]) -> Vec<Piece> {
    let [old, new] = [old, new].map(|words| words.join(" "));
    let [(old_text, old_tags), (new_text, new_tags)] =
        [&old, &new].map(|words| seen::text_and_tags(words));
    if old == new {
        return Vec::from_iter(excerpt(&old_text).map(Piece::Kept));
    }
    let shows_tags = old_tags != new_tags || old_text == new_text;
    let sides = if shows_tags { [&old, &new] } else { [&old_text, &new_text] };
    // A break between paragraphs is shown where it is all that comes or goes.
    let [removed, added] =
        sides.map(|words| excerpt(words).or((words == PARAGRAPH).then(|| words.clone())));
    removed.map(Piece::Removed).into_iter().chain(added.map(Piece::Added)).collect()
}

/// Words as they were typed, without a paragraph's mark at either end. None if that leaves nothing.
fn excerpt(words: &str) -> Option<String> {
    let words = words.trim_matches(['¶', ' ']);
    (!words.is_empty()).then(|| printable(words).replace("&lt;", "<"))
}

/// The words of a setting, after its name, so that a title cannot pass for a first paragraph.
fn words_of_setting(name: &str, setting: &Inline) -> Vec<Word> {
    let words = seen::words(setting.get_ref()).into_iter();
    let words =
        [Word { text: format!("{name}:"), block: 0, tooltip: None }].into_iter().chain(words);
    words.map(|word| Word { block: setting.span().start, ..word }).collect()
}

fn author_of(page: &Page) -> Option<Word> {
    let name = page.author.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" ");
    let block = page.source.text[..page.body].find("\nauthor").map_or(0, |newline| newline + 1);
    Some(Word { text: format!("author: {}", seen::escaped(&name)), block, tooltip: None })
}

/// Makes a tooltip a part of its word, where the same word had another. One may come or go with its link.
fn add_reworded_tooltips(old: &mut [Word], new: &mut [Word]) {
    if texts(old) != texts(new) {
        return;
    }
    let mut shown = None;
    for (old, new) in old.iter_mut().zip(new) {
        let both = old.tooltip.clone().zip(new.tooltip.clone()).filter(|(a, b)| a != b);
        if let Some((before, after)) = both.as_ref().filter(|_| both != shown) {
            old.text += &format!(" (“{}”)", seen::escaped(before));
            new.text += &format!(" (“{}”)", seen::escaped(after));
        }
        shown = both;
    }
}

fn words_of(page: &Page) -> Vec<Word> {
    let mut words = Vec::new();
    for (name, setting) in [("title", &page.title), ("description", &page.description)] {
        words.extend(setting.iter().flat_map(|setting| words_of_setting(name, setting)));
    }
    let body = seen::words(page.markdown()).into_iter();
    words.extend(body.map(|word| Word { block: page.body + word.block, ..word }));
    words
}

/// Adds the other settings that are prose, if the later page lacks one of the earlier's. A report may
/// gain a comparison or a named figure, and so its title, with no amendment.
fn add_captions(mut pages: [(&Page, &mut Vec<Word>); 2]) {
    let [old, new] = pages.each_ref().map(|(page, _)| -> Vec<_> {
        page.captions.iter().map(|caption| words_of_setting("setting", caption)).collect()
    });
    let kept: std::collections::HashSet<_> = new.iter().map(|words| texts(words)).collect();
    if !old.iter().all(|words| kept.contains(&texts(words))) {
        for ((_, words), captions) in pages.iter_mut().zip([old, new]) {
            words.extend(captions.into_iter().flatten());
        }
    }
}
