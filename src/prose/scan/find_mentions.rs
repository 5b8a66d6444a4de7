//! Finds the mentions of a block: names, the informal ways to give them, and measures.

use super::cursor::Cursor;
use super::mention::{Mention, Stance};
use super::names::{LONGEST_PART, Names};
use super::said::{Facet, Said, Side};
use super::stance;
use super::token::Kind;
use super::tokens::Tokens;
use super::wording::Wording;
use crate::receipt::Mode;
use crate::term::Word;
use std::ops::Range;

pub(super) struct Finder<'f, 'a> {
    pub tokens: &'f Tokens<'a>,
    pub wording: &'f Wording,
    pub names: &'f Names<'f>,
    pub in_cell: bool,
    pub found: Vec<Mention<'a>>,
}

impl<'a> Finder<'_, 'a> {
    /// Every mention in order. `linked` is what the targets of some links say, with their text.
    pub fn find(mut self, linked: Vec<(Said, Range<usize>)>) -> Vec<Mention<'a>> {
        let mut at = 0;
        while at < self.tokens.len() {
            let end = self.name(at).or_else(|| self.informal_name(at)).or_else(|| self.word(at));
            at = end.unwrap_or(at + 1);
        }
        self.found.sort_by_key(|mention| mention.tokens.start);
        let in_words = self.found.len();
        for (said, text) in linked {
            let first = self.found[..in_words].partition_point(|it| it.tokens.start < text.start);
            let mut inside =
                self.found[first..in_words].iter().take_while(|it| it.tokens.start < text.end);
            if !inside.any(|mention| mention.said == said) {
                self.add(said, text);
            }
        }
        self.found.sort_by_key(|mention| mention.tokens.start);
        stance::settle(self.tokens, self.wording, &mut self.found);
        self.found
    }

    /// Gives the token after the mention.
    fn add(&mut self, said: Said, tokens: Range<usize>) -> usize {
        let (words, end) = (&self.tokens.text[self.tokens.range(tokens.clone())], tokens.end);
        self.found.push(Mention { said, tokens, words, stance: Stance::Plain, list: (0, 1) });
        end
    }

    /// A token that is a name.
    fn name(&mut self, at: usize) -> Option<usize> {
        let said = match self.tokens.kind(at)? {
            Kind::Report { id, .. } => Said::Report(id.as_str().into()),
            Kind::Version(version) => Said::Version(Some(version.as_str().into())),
            Kind::Name(said) => said.clone()?,
            Kind::Runs(runs) => {
                for run in runs {
                    self.add(Said::Run(*run), at..at + 1);
                }
                return Some(at + 1);
            }
            _ => return None,
        };
        Some(self.add_name(said, at..at + 1))
    }

    /// Takes in the noun of "the api-docs skill", and notes the arm that "with api-docs" is.
    fn add_name(&mut self, said: Said, mut name: Range<usize>) -> usize {
        let tokens = self.tokens;
        let noun = match said {
            Said::Skill(_) => Word::Skills,
            Said::Case(_) => Word::Cases,
            Said::Model(_) => return self.add_model(said, name),
            _ => return self.add(said, name),
        };
        let is_noun = |at| self.wording.means(at, noun) && !tokens.is_plural(at);
        if is_noun(name.end) {
            name.end = self.wording.end(name.end);
        }
        if let Some(last) =
            self.found.pop_if(|last| last.tokens.end == name.start && is_noun(last.tokens.start))
        {
            name.start = last.tokens.start;
        }
        let mut before = Cursor::new(tokens, name.start);
        before.back(&[Word::Article]);
        let with = before.at.wrapping_sub(1);
        let arm = if tokens.is(with, &["without"])
            || tokens.is(name.end, &["off", "removed", "disabled"])
        {
            Some(Mode::Baseline)
        } else {
            let state = name.end + usize::from(tokens.is(name.end, &["is", "was"]));
            let is_loaded = tokens.is(state, &["loaded", "installed", "enabled"]);
            (is_loaded || tokens.is(with, &["with", "using"])).then_some(Mode::WithSkill)
        };
        if let Some(arm) = arm.filter(|_| noun == Word::Skills) {
            let start =
                if tokens.is(with, &["with", "using", "without"]) { with } else { name.start };
            self.add(Said::Arm(arm), start..name.end);
        }
        self.add(said, name)
    }

    /// Notes the rate that "every Heron 3 call" is.
    fn add_model(&mut self, said: Said, name: Range<usize>) -> usize {
        let mut each = Cursor::new(self.tokens, name.start);
        let is_each = each.back(&[Word::Every]) || each.back_one_of(&["per"]);
        let end = self.add(said, name);
        if is_each && self.tokens.is(end, &["call", "request"]) {
            self.add(Said::Word(Word::PerCall), each.at..end + 1)
        } else {
            end
        }
    }

    /// "The second run", "the newer model", "Heron", "code review" or "the peer comparison".
    fn informal_name(&mut self, at: usize) -> Option<usize> {
        let (tokens, word) = (self.tokens, self.tokens.word(at)?);
        if !self.wording.starts_at(at) || tokens.joins(at.wrapping_sub(1)) {
            return None;
        }
        if let Some(run) = ordinal(tokens, at).filter(|_| {
            (tokens.has(at + 1, Word::Runs) || tokens.is(at + 1, &["time"]))
                && !tokens.is_plural(at + 1)
        }) {
            return Some(self.add(Said::Run(run), at..at + 2));
        }
        if tokens.starts(at, "final run").is_some()
            || (tokens.starts(at, "last run").is_some() && tokens.is(at + 2, &["of", "in"]))
        {
            return Some(self.add(Said::LastRun, at..at + 2));
        }
        if let Some((side, end)) = self.side(at) {
            return Some(self.add(Said::Side(side), at..end));
        }
        if let Some((said, end)) = self.family(at) {
            return Some(self.add_model(said, at..end));
        }
        let mut end = at + 1;
        while tokens.joins(end) && !tokens.is_possessive(end) {
            end += 2;
        }
        let whole = &tokens.text[tokens.range(at..end)];
        if tokens.has(end, Word::Comparison) && self.names.is_comparison(whole) {
            return Some(self.add(Said::Comparison(whole.to_lowercase().into()), at..end + 1));
        }
        self.names.skills_with(&[word]).and_then(|_| self.part_of_skill(at))
    }

    fn side(&self, at: usize) -> Option<(Side, usize)> {
        let tokens = self.tokens;
        let sides = [(Word::Old, Side::Old), (Word::New, Side::New)];
        let (_, side) = sides.into_iter().find(|(word, _)| self.wording.means(at, *word))?;
        let is_mark = |at: usize| matches!(tokens.kind(at), None | Some(Kind::Mark(_)));
        let alone = is_mark(at + 1) && (self.in_cell || is_mark(at.wrapping_sub(1)));
        let is_preposition = tokens.is(at, &["before", "after"]);
        if alone
            || (tokens.is(at, &["predecessor", "successor"]) && !tokens.is(at + 1, &["to", "of"]))
        {
            return Some((side, at + 1));
        }
        let noun =
            tokens.has(at + 1, Word::Models) || tokens.is(at + 1, &["generation", "release"]);
        let end = if noun { Some(at + 2) } else { self.family(at + 1).map(|(_, end)| end) };
        end.filter(|_| !is_preposition).map(|end| (side, end))
    }

    /// A model's name without its number, and the token after it.
    fn family(&self, at: usize) -> Option<(Said, usize)> {
        let is_capital =
            |at| self.tokens.word(at).is_some_and(|word| word.starts_with(char::is_uppercase));
        if !is_capital(at) && !self.in_cell {
            return None;
        }
        let said = self.names.family(self.tokens.word(at)?)?;
        let next =
            at + 1 + usize::from(self.tokens.is(at + 1, &["-"]) && self.tokens.touches(at + 1));
        let is_numbered = self.tokens.number(next).is_some_and(|number| number.sign.is_empty())
            && !self.tokens.opens_citation(next);
        if is_capital(next) && !self.wording.is_known(next) {
            // "Acme Heron" is a family, and "Acme Code" is a product.
            let said = self.names.family(self.tokens.text_of(next))?;
            return Some((said, next + 1));
        }
        (!is_numbered).then_some((said, at + 1))
    }

    /// The longest run of words at `at` that is in some skills' names.
    fn part_of_skill(&mut self, at: usize) -> Option<usize> {
        let (tokens, mut words, mut next, mut found) = (self.tokens, Vec::new(), at, None);
        while let Some(word) = tokens.word(next).filter(|_| words.len() < LONGEST_PART) {
            words.push(word);
            let end = next + 1;
            let is_hyphenated = tokens.joins(end) && !tokens.is_possessive(end);
            if !is_hyphenated && let Some(said) = self.names.skills_with(&words) {
                found = Some((said, end, words.len()));
            }
            next = end + usize::from(is_hyphenated);
        }
        let (said, end, length) = found?;
        if (at..end).all(|at| self.wording.is_known(at)) {
            return None;
        }
        let is_called_skill = tokens.has(end, Word::Skills) && !tokens.is_plural(end);
        let is_whole_cell = self.in_cell && at == 0 && end == tokens.len();
        let has_figure = tokens.is_possessive(end)
            || tokens.is(end, &[":"])
            || tokens.label(end).is_some()
            || [Word::Lift, Word::Lifts, Word::Score].iter().any(|word| tokens.has(end, *word));
        let is_plain = is_called_skill || is_whole_cell || (length > 1 && has_figure);
        if !is_plain && length == 1 && !has_figure {
            return None;
        }
        let end = self.add_name(said, at..end);
        if !is_plain {
            self.found.last_mut()?.stance = Stance::Weak;
        }
        Some(end)
    }

    /// A phrase of the vocabulary.
    fn word(&mut self, at: usize) -> Option<usize> {
        let (tokens, wording) = (self.tokens, self.wording);
        let (end, words) = (wording.end(at), wording.words(at));
        let is_last = || Cursor::new(tokens, end).at_clause_end() && !tokens.has(end, Word::Which);
        let said = if words.has(Word::WithSkill)
            || (tokens.is(at, &["with"]) && end == at + 1 && is_last())
        {
            Said::Arm(Mode::WithSkill)
        } else if words.has(Word::Baseline)
            || (tokens.is(at, &["without"]) && end == at + 1 && is_last())
        {
            Said::Arm(Mode::Baseline)
        } else if words.has(Word::Placebo)
            && self.names.has_placebo
            && !tokens.is_after(at, Word::Contrast)
            && !tokens.is_after(at.wrapping_sub(1), Word::Contrast)
        {
            Said::Arm(Mode::Placebo)
        } else if words.has(Word::Now) {
            Said::Version(None)
        } else if words.has(Word::WholeSuite)
            || (tokens.is(at, &["overall"])
                && (self.is_measure(end) || (at == 0 && tokens.is(end, &[","]))))
        {
            let mut start = Cursor::new(tokens, at);
            start.back(&[Word::Determiner]);
            start.back_one_of(&["over"]);
            return Some(self.add(Said::Case(None), start.at..end));
        } else {
            let is_mention = |word: &&Word| {
                words.has(**word)
                    && Facet::of_word(**word).is_some_and(|facet| facet != Facet::Change)
            };
            Said::Word(*Word::ALL.iter().find(is_mention)?)
        };
        Some(self.add(said, at..end))
    }

    fn is_measure(&self, at: usize) -> bool {
        self.wording.words(at).has_any(&[Word::Score, Word::Lift, Word::WithSkill, Word::Baseline])
    }
}

/// 2 for "second" or "2nd".
fn ordinal(tokens: &Tokens, at: usize) -> Option<u32> {
    const SPELLED: [&str; 10] = [
        "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
        "tenth",
    ];
    let spelled = (1..).zip(SPELLED).find(|(_, word)| tokens.is(at, &[word]));
    let digits = || tokens.text_of(at).trim_end_matches(char::is_alphabetic).parse().ok();
    spelled.map(|(number, _)| number).or_else(digits)
}
