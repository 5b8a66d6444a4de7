//! Moves footnotes to the foot of the text, numbered by first use, each with links back.
//!
//! The note `[^Cost]` has the id `note-cost`, and its uses `note-cost:1`, `note-cost:2` and so on.

use std::collections::HashMap;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::html;
use crate::render::encode;
use crate::text::escape_html;

const OPENING: &str =
    "<section class=\"footnotes\" role=\"doc-endnotes\" aria-label=\"Footnotes\">\n<ol>\n";

#[derive(Default)]
struct Note<'a> {
    id: String,
    events: Vec<Event<'a>>,
    number: Option<usize>,
    uses: usize,
}

#[derive(Default)]
struct Notes<'a> {
    /// In the order in which they are written.
    all: Vec<Note<'a>>,
    places: HashMap<String, usize>,
    /// Places in `all`, in the order of their numbers.
    numbered: Vec<usize>,
}

pub fn note_id(name: &str) -> String {
    format!("note-{}", name.to_lowercase())
}

pub fn moved_to_foot(events: Vec<Event>) -> Vec<Event> {
    let mut notes = Notes::default();
    let text = notes.take_definitions(events);
    if notes.all.is_empty() {
        return text;
    }
    let mut text = notes.link_uses(text);
    notes.number_the_rest();
    text.push(html(OPENING));
    for place in notes.numbered {
        std::mem::take(&mut notes.all[place]).write(&mut text);
    }
    text.push(html("</ol>\n</section>\n"));
    text
}

impl<'a> Notes<'a> {
    fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(note_id(name)).or_insert_with_key(|id| {
            self.all.push(Note { id: id.clone(), ..Note::default() });
            self.all.len() - 1
        })
    }

    /// Keeps what is in the notes, and returns the rest.
    fn take_definitions(&mut self, events: Vec<Event<'a>>) -> Vec<Event<'a>> {
        let (mut text, mut open) = (Vec::with_capacity(events.len()), Vec::new());
        for event in events {
            match (event, open.last().copied()) {
                (Event::Start(Tag::FootnoteDefinition(name)), _) => open.push(self.place_of(&name)),
                (Event::End(TagEnd::FootnoteDefinition), _) => drop(open.pop()),
                (event, Some(place)) => self.all[place].events.push(event),
                (event, None) => text.push(event),
            }
        }
        text
    }

    fn number(&mut self, place: usize) -> usize {
        *self.all[place].number.get_or_insert_with(|| {
            self.numbered.push(place);
            self.numbered.len()
        })
    }

    fn link_uses(&mut self, mut events: Vec<Event<'a>>) -> Vec<Event<'a>> {
        for event in &mut events {
            let Event::FootnoteReference(name) = event else { continue };
            let place = self.place_of(name);
            let number = self.number(place);
            let note = &mut self.all[place];
            note.uses += 1;
            *event = html(format!(
                "<sup class=\"footnote-reference\"><a href=\"#{}\" id=\"{}:{}\" role=\"doc-noteref\">{number}</a></sup>",
                encode(&note.id),
                escape_html(&note.id),
                note.uses
            ));
        }
        events
    }

    /// After the notes that the text uses come those that other notes use, and then unused ones.
    fn number_the_rest(&mut self) {
        let mut done = 0;
        for written in 0..=self.all.len() {
            while let Some(&place) = self.numbered.get(done) {
                let events = std::mem::take(&mut self.all[place].events);
                self.all[place].events = self.link_uses(events);
                done += 1;
            }
            if written < self.all.len() {
                self.number(written);
            }
        }
    }
}

impl<'a> Note<'a> {
    fn write(mut self, out: &mut Vec<Event<'a>>) {
        out.push(html(format!("<li id=\"{}\">", escape_html(&self.id))));
        // The links back end the note's last line.
        let end = self.events.pop_if(|last| *last == Event::End(TagEnd::Paragraph));
        out.append(&mut self.events);
        for time in 1..=self.uses {
            let again = if time == 1 { String::new() } else { format!("<sup>{time}</sup>") };
            out.push(html(format!(
                "\u{a0}<a href=\"#{}:{time}\" role=\"doc-backlink\" aria-label=\"Back to the text\">↩\u{fe0e}{again}</a>",
                encode(&self.id)
            )));
        }
        out.extend(end);
        out.push(html("</li>\n"));
    }
}
