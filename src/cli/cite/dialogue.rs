//! Asks, on a terminal, what to do about one figure.

use std::io;

use console::{Key, Term, style};

use super::{links, place, sentence};
use crate::diagnostic::{Diagnostic, Hint};
use crate::edit::{Action, Remedy};
use crate::text::printable;

pub enum Answer {
    Do(Action),
    Skip,
    Stop,
}

/// `left` is how many figures of its file are still to be asked about, with this one.
pub fn ask(found: &Diagnostic, left: usize) -> io::Result<Answer> {
    let (term, links) = (Term::stderr(), Vec::from_iter(links(found)));
    let attribute = found.actions().find(|it| it.remedy == Remedy::Attribute);
    let dim = |text: &str| style(printable(text).into_owned()).for_stderr().dim();
    let [before, figure, after] = sentence(found).map(printable);
    let figure = style(format!("[{figure}]")).for_stderr().bold().yellow();
    term.write_line(&format!(
        "\n{}\n  {before}{figure}{after}\n",
        dim(&format!("{} ({left} left)", place(found)))
    ))?;
    for (number, link) in (1..).zip(&links) {
        let key = dim(link.key.as_deref().unwrap_or_default());
        term.write_line(&format!("  {number}  {}\n     {key}", printable(&link.words)))?;
    }
    // A link would hide that the words are false in another sense.
    for hint in &found.hints {
        if let Hint::Note(note) = hint
            && note.starts_with("it may mean")
            && !links.iter().filter_map(|it| it.key.as_ref()).any(|key| note.contains(key))
        {
            term.write_line(&format!("  {}", dim(note)))?;
        }
    }
    let keys = [
        (!links.is_empty(), "Enter accept 1"),
        (links.len() > 1, "a number to choose"),
        (attribute.is_some(), "a attribute"),
        (true, "s skip"),
        (true, "q stop"),
    ];
    let keys = Vec::from_iter(keys.iter().filter(|(is_open, _)| *is_open).map(|(_, text)| *text));
    term.write_line(&format!("  {}", style(keys.join(" · ")).for_stderr().cyan()))?;
    loop {
        let chosen = match term.read_key_raw()? {
            Key::Char('q') | Key::Escape | Key::CtrlC | Key::Char('\u{4}') => {
                return Ok(Answer::Stop);
            }
            Key::Char('s' | 'n' | ' ') => return Ok(Answer::Skip),
            Key::Enter | Key::Char('y') => links.first().copied().cloned(),
            Key::Char('a') if attribute.is_some() => {
                term.write_str("  Where does it come from? ")?;
                let reason = term.read_line()?;
                if reason.trim().is_empty() {
                    return Ok(Answer::Skip);
                }
                attribute.map(|it| it.clone().because(&reason))
            }
            Key::Char(digit @ '1'..='9') => {
                links.get(digit as usize - '1' as usize).copied().cloned()
            }
            _ => None,
        };
        if let Some(action) = chosen {
            return Ok(Answer::Do(action));
        }
    }
}

pub fn refuse() -> io::Result<()> {
    let why = "Not written: with that link the text would fail, look different, or hide a claim.";
    Term::stderr().write_line(&format!("  {}", style(why).for_stderr().red()))
}
