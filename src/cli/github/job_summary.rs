//! The Markdown file that GitHub shows on a job's page. Several commands add to it in turn.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::Message;
use crate::diagnostic::Hint;
use crate::text::{counted, printable};

/// GitHub shows none of a summary that is larger than this.
const LIMIT: usize = 1024 * 1024;
/// Room for what is written around a list: its fences, the totals and what was left out.
const FRAME: usize = 1024;

pub struct JobSummary {
    file: File,
    /// What earlier commands wrote.
    earlier: Vec<u8>,
}

impl JobSummary {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        // Reading a pipe or a terminal would wait for ever.
        let earlier = if file.metadata()?.is_file() { fs::read(path)? } else { Vec::new() };
        Ok(Self { file, earlier })
    }

    /// Lists the diagnostics that no earlier command has, errors first. They stand in a code block,
    /// where nothing is markup, and no line of theirs starts with text that could close it.
    pub fn add_diagnostics(self, mut messages: Vec<Message>, totals: &[String]) -> io::Result<()> {
        let earlier = String::from_utf8_lossy(&self.earlier);
        let known: HashSet<&str> = earlier.lines().collect();
        messages.retain(|message| !known.contains(message.line().as_str()));
        messages.sort_by_key(|message| Reverse(message.found.severity));
        let entries: Vec<String> = messages.iter().map(entry).collect();

        let (list, left_out) = self.fit(&entries, "diagnostic");
        let mut text = String::new();
        if !list.is_empty() {
            text += &format!("```text\n{list}```\n");
        }
        text += &left_out;
        for line in totals.iter().filter(|line| !known.contains(line.as_str())) {
            text += &format!("\n{line}\n");
        }
        self.append(&text)
    }

    pub fn add_markdown(self, markdown: &str) -> io::Result<()> {
        let lines: Vec<String> = markdown.lines().map(|line| format!("{line}\n")).collect();
        let (text, left_out) = self.fit(&lines, "line");
        self.append(&(text + &left_out))
    }

    /// The first entries, as many as fit, and a paragraph that counts any others.
    /// A command takes at most half of the room that is left, so that the next has some too.
    fn fit(&self, entries: &[String], noun: &str) -> (String, String) {
        let room = LIMIT.saturating_sub(self.earlier.len() + FRAME) / 2;
        let mut text = String::new();
        for (place, entry) in entries.iter().enumerate() {
            if text.len() + entry.len() > room {
                let others = counted(entries.len() - place, noun);
                return (text, format!("\n**Left out for size: {others}.** The log has all.\n"));
            }
            text += entry;
        }
        (text, String::new())
    }

    fn append(mut self, text: &str) -> io::Result<()> {
        if text.is_empty() || self.earlier.len() + text.len() >= LIMIT {
            return Ok(());
        }
        write!(self.file, "\n{}", crate::text::in_typed_order(text))
    }
}

/// A diagnostic's line, and under it what to do.
fn entry(message: &Message) -> String {
    let mut text = message.line() + "\n";
    for hint in &message.found.hints {
        if let Hint::Help(help) = hint {
            text += &format!("  help: {}\n", printable(help));
        }
    }
    text
}
