//! Names that only the words around them make: "the docs skill", "Heron", "the second run".

use super::names::{LONGEST_PART, NOUN, Names, is_same_name};
use super::said::{Said, Side};
use super::tokens::{Kind, Tokens};
use crate::receipt::Mode;
use crate::term::Word;

pub(super) const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// These name an arm only where they are all that a cell holds.
const ARMS_IN_CELLS: [(&str, Mode); 5] = [
    ("on", Mode::WithSkill),
    ("skill on", Mode::WithSkill),
    ("off", Mode::Baseline),
    ("no skill", Mode::Baseline),
    ("control", Mode::Baseline),
];

pub(super) struct Finder<'f, 'a> {
    pub tokens: &'f Tokens<'a>,
    pub names: &'f Names<'f>,
    pub in_cell: bool,
}

impl Finder<'_, '_> {
    /// What the words at a token name, and the token after them.
    pub fn at(&self, at: usize) -> Option<(Said, usize)> {
        let tokens = self.tokens;
        tokens.word(at)?;
        let is_joined = at >= 2 && tokens.joins(at - 1);
        if is_joined && !tokens.is(at, &["run"]) && !tokens.follows(at, "non -") {
            return None;
        }
        let named = self.lettered(at).or_else(|| self.whole_cell(at)).or_else(|| self.run(at));
        named.or_else(|| self.side(at)).or_else(|| self.family(at)).or_else(|| self.by_words(at))
    }

    fn is_capital(&self, at: usize) -> bool {
        self.tokens.word(at).is_some_and(|it| it.starts_with(char::is_uppercase))
    }

    /// "Setup B".
    fn lettered(&self, at: usize) -> Option<(Said, usize)> {
        let letter = self.tokens.word(at + 1).filter(|it| it.len() == 1)?;
        (self.is_capital(at + 1) && self.tokens.has(at, Word::Scenarios)).then_some(())?;
        Some((self.names.by_words(&[NOUN, letter])??, at + 2))
    }

    /// "B" or "off", as all that a cell holds.
    fn whole_cell(&self, at: usize) -> Option<(Said, usize)> {
        let text = self.in_cell.then(|| self.tokens.text.trim())?;
        match ARMS_IN_CELLS.iter().find(|(words, _)| text.eq_ignore_ascii_case(words)) {
            Some((_, mode)) => Some((Said::Arm(*mode), self.tokens.len())),
            None if text.len() == 1 => Some((self.names.by_words(&[NOUN, text])??, at + 1)),
            None => None,
        }
    }

    /// The model whose name goes on past a token that names another, and the token after it:
    /// "Heron 3 Mini" is not Heron 3.
    pub fn sibling(&self, at: usize) -> Option<(Said, usize)> {
        let tokens = self.tokens;
        let Some(Kind::Name(Some(Said::Model(ids)))) = tokens.kind(at) else { return None };
        let is_part = !ids.iter().any(|id| is_same_name(tokens.text_of(at), id));
        let is_joined = tokens.is_glued(at + 1, &["-"]);
        let is_sum = tokens.is(at + 1, &["+", "plus"]);
        let is_set = is_part && tokens.is(at + 1, &["("]) && tokens.is(at + 3, &[")"]);
        let next = at + 1 + usize::from(is_joined || is_sum || is_set);
        let word = tokens.word(next)?;
        let is_other = if is_set {
            let has = |part: &str| ids.iter().any(|id| id.contains(part));
            has("(") && !has(&format!("({word})"))
        } else if is_sum {
            self.is_capital(next)
        } else {
            let is_new = self.is_capital(next) && !tokens.is_known(next) && self.at(next).is_none();
            let is_its = is_part || is_joined || !self.is_capital(next + 1);
            tokens.has(next, Word::Variant)
                || (is_new && is_its && !tokens.is(next, &["instruct", "chat"]))
        };
        let end = next + 1 + usize::from(is_set);
        is_other.then(|| self.stranger(at, end))
    }

    /// A model that the evidence does not have.
    fn stranger(&self, at: usize, end: usize) -> (Said, usize) {
        (Said::Model([self.tokens.text[self.tokens.range(at..end)].into()].into()), end)
    }

    /// The arm that a phrase of the vocabulary names, from `at` up to `end`.
    pub fn arm(&self, words: &[Word], at: usize, end: usize) -> Option<Said> {
        let is_alone = |word| end == at + 1 && self.tokens.is(at, &[word]) && self.ends_clause(end);
        let mode = if words.contains(&Word::WithSkill) || is_alone("with") {
            Mode::WithSkill
        } else if words.contains(&Word::Baseline) || is_alone("without") {
            Mode::Baseline
        } else if words.contains(&Word::Placebo) && self.names.has_placebo {
            Mode::Placebo
        } else {
            return None;
        };
        Some(Said::Arm(mode))
    }

    fn ends_clause(&self, at: usize) -> bool {
        let tokens = self.tokens;
        match tokens.kind(at) {
            None => true,
            Some(Kind::Mark(_)) => !tokens.joins(at) && !tokens.is(at, &["\"", "“", "‘"]),
            Some(_) => {
                (tokens.has(at, Word::Conjunction) && !tokens.is(at, &["that", "which"]))
                    || tokens.is(at, &["than", "to", "in", "on"])
            }
        }
    }

    /// "The second run", "run two", "the last attempt".
    fn run(&self, at: usize) -> Option<(Said, usize)> {
        let (tokens, word) = (self.tokens, self.tokens.text_of(at));
        let is_place = tokens.is(at, &ORDINALS) || word.starts_with(|c: char| c.is_ascii_digit());
        if !is_place && !tokens.is(at, &["run", "last", "final", "opening", "closing"]) {
            return None;
        }
        let word = word.to_lowercase().replace("opening", "first");
        if word == "run" && !tokens.has(at.wrapping_sub(1), Word::BeforeVerb) {
            let spelled = tokens.number(at + 1).filter(|it| it.style == super::Style::Words)?;
            let counts = tokens.noun(at + 2).is_some() || tokens.is(at + 2, &["times"]);
            let is_free = !counts && !tokens.opens_citation(at + 1) && !tokens.is_determined(at);
            return is_free
                .then_some((Said::Run(spelled.magnitude.ok()?.try_into().ok()?), at + 2));
        }
        let noun = at + 1 + usize::from(tokens.joins(at + 1));
        let place = ORDINALS.iter().position(|it| *it == word).map(|place| place as u32 + 1);
        if let Some(place) = place.filter(|_| tokens.is(noun, &["expectation"])) {
            return Some((Said::Case(Some(format!("expectation {place}").into())), noun + 1));
        }
        // "In the first run, and in the second".
        let goes_on = tokens.is(noun, &["and", "but", "it", "had", "was", "of"]);
        let is_run =
            |at| tokens.has(at, Word::Runs) || matches!(tokens.kind(at), Some(Kind::Runs(_)));
        let is_elided = tokens.follows(at, "the")
            && (tokens.word(noun).is_none() || (goes_on && tokens.is_known(noun)))
            && (at.saturating_sub(40)..at).any(is_run);
        let end = if tokens.has(noun, Word::Runs) && !tokens.is_plural(noun) {
            noun + 1
        } else {
            is_elided.then_some(at + 1)?
        };
        let digits = || word.trim_end_matches(char::is_alphabetic).parse().ok();
        match place.or_else(digits) {
            Some(run) => Some((Said::Run(run), end)),
            None => matches!(&*word, "last" | "final" | "closing").then_some((Said::LastRun, end)),
        }
    }

    /// "The older model", "its successor", or "old" on its own.
    fn side(&self, at: usize) -> Option<(Said, usize)> {
        let tokens = self.tokens;
        let sides = [(Word::Old, Side::Old), (Word::New, Side::New)];
        let (end, side) =
            sides.into_iter().find_map(|(word, side)| Some((tokens.phrase(at, word)?, side)))?;
        let is_mark = |at: usize| matches!(tokens.kind(at), None | Some(Kind::Mark(_)));
        let is_alone = is_mark(end) && (self.in_cell || is_mark(at.wrapping_sub(1)));
        let is_noun =
            tokens.is(at, &["predecessor", "successor"]) && !tokens.is(end, &["to", "of"]);
        let end = if is_alone || is_noun || end > at + 1 {
            end
        } else if tokens.is(at, &["before", "after"]) {
            return None;
        } else if tokens.is(end, &["model", "generation", "release", "one"]) {
            end + 1
        } else {
            self.family(end)?.1
        };
        Some((Said::Side(side), end))
    }

    /// A model's name without its number.
    fn family(&self, at: usize) -> Option<(Said, usize)> {
        let tokens = self.tokens;
        let word = tokens.word(at).filter(|_| self.is_capital(at) || self.in_cell)?;
        let said = self.names.family(word)?;
        let next = at + 1 + usize::from(tokens.is(at + 1, &["-"]) && tokens.touches(at + 1));
        if tokens.is(next, &["upgrade", "swap", "switch", "bump", "release", "transition"]) {
            return None;
        }
        if self.is_capital(next) && !tokens.is_known(next) {
            // "Acme Heron" is a family, and "Acme Code" is a product.
            return Some((self.names.family(tokens.text_of(next))?, next + 1));
        }
        // "Heron V3" and "Heron 2.0 Mini" are of that family, and are not in the evidence.
        if matches!(tokens.kind(next), Some(Kind::Opaque | Kind::Version(_)))
            && tokens.text_of(next).starts_with(char::is_alphabetic)
        {
            return Some(self.stranger(at, next + 1));
        }
        let is_variant = self.is_capital(next + 1) && tokens.has(next + 1, Word::Variant);
        if tokens.number(next).is_some() && is_variant {
            return Some(self.stranger(at, next + 2));
        }
        let number = tokens.number(next).filter(|_| !tokens.opens_citation(next));
        number.is_none_or(|number| !number.sign.is_empty()).then_some((said, at + 1))
    }

    /// The longest run of words that is an arm's, a group's or a metric's name, or in a skill's.
    fn by_words(&self, at: usize) -> Option<(Said, usize)> {
        let (tokens, mut words, mut next, mut found) = (self.tokens, Vec::new(), at, None);
        while let Some(word) = tokens.word(next).filter(|_| words.len() < LONGEST_PART) {
            words.push(word);
            let end = next + 1;
            let is_hyphenated = tokens.joins(end) && !tokens.is_possessive(end);
            let Some(said) = self.names.by_words(&words) else { break };
            let is_called = is_hyphenated && tokens.is(end + 1, &["skill"]);
            let is_meant = |it: &Said| is_called || (!is_hyphenated && self.is_meant(it, at, end));
            found =
                said.filter(is_meant).map(|it| (it, end + 2 * usize::from(is_called))).or(found);
            next = end + usize::from(is_hyphenated);
        }
        found
    }

    /// Whether ordinary words are meant as a name.
    fn is_meant(&self, said: &Said, at: usize, end: usize) -> bool {
        let tokens = self.tokens;
        let is_known = (at..end).all(|at| tokens.is_known(at));
        let is_whole_cell = self.in_cell && at == 0 && self.ends_clause(end);
        let is_called = |noun| tokens.has(end, noun) && !tokens.is_plural(end);
        match said {
            _ if is_whole_cell && !is_known => true,
            Said::Case(_) => tokens.has(at.wrapping_sub(1), Word::Cases),
            Said::Comparison(_) => tokens.has(end, Word::Comparison),
            Said::Skill(_) if is_known => is_called(Word::Skills) && end > at + 1,
            Said::Skill(names) => {
                let is_thing = tokens.word(end).is_some() && !tokens.is_known(end);
                let word = tokens.text_of(at).to_lowercase();
                let rest = |name: &str| {
                    Some(!name.strip_prefix(word.trim_end_matches('s'))?.starts_with("ing"))
                };
                let is_start = names.iter().all(|it| rest(&it.to_lowercase()) == Some(true));
                let has_claim = tokens.is_possessive(end)
                    || matches!(tokens.text_of(end), "one" | ":")
                    || tokens.is_verdict(end);
                let heads = [Word::Lift, Word::Score, Word::Baseline, Word::Better, Word::Cost];
                let is_free = !tokens.is_after(at, Word::Determiner)
                    || tokens.noun(end).is_some()
                    || heads.iter().any(|it| tokens.has(end, *it));
                let is_long = end > at + 1;
                let is_name = if is_thing { is_start && is_long } else { is_start || is_long };
                is_called(Word::Skills) || has_claim || (is_free && is_name)
            }
            // An arm may be called "a".
            _ if tokens.has(at, Word::Article) => {
                self.ends_clause(end)
                    || tokens.is(end, &["by"])
                    || [Word::Beats, Word::LosesTo].iter().any(|it| tokens.has(end, *it))
            }
            Said::Metric(_) => true,
            _ => !is_known,
        }
    }
}
