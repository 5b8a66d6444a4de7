//! Names that only the words around them make: "the docs skill", "Heron", "the second run".

use super::names::{LONGEST_PART, NOUN, Names, is_same_name};
use super::{Cursor, Kind, Said, Side, Style};
use crate::receipt::Mode;
use crate::term::Word;

pub const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// What some words name, and the token after them.
pub(super) type Mention<'t> = Option<(Said, Cursor<'t>)>;

pub(super) struct Finder<'f> {
    pub names: &'f Names<'f>,
    pub in_cell: bool,
}

impl Finder<'_> {
    pub fn at<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        if !at.is_word() || ((at - 1).joins() && !at.is("run") && !at.follows("non -")) {
            return None;
        }
        let named = self.lettered(at).or_else(|| self.whole_cell(at)).or_else(|| run(at));
        named.or_else(|| self.side(at)).or_else(|| self.family(at)).or_else(|| self.by_words(at))
    }

    /// "Setup B".
    fn lettered<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        let letter = at + 1;
        if letter.text().len() != 1 || !letter.is_capital() || !at.is(Word::Scenarios) {
            return None;
        }
        Some((self.names.by_words(&[NOUN, letter.text()])??, at + 2))
    }

    /// "B" or "off", as all that a cell holds.
    fn whole_cell<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        let (text, end) = (at.tokens.text.trim(), at.tokens.at(at.tokens.list.len()));
        let is = |any: &[&str]| any.iter().any(|it| text.eq_ignore_ascii_case(it));
        match text.len() {
            _ if !self.in_cell => None,
            1 => Some((self.names.by_words(&[NOUN, text])??, end)),
            _ if is(&["on", "skill on"]) => Some((Said::Arm(Mode::WithSkill), end)),
            _ => is(&["off", "no skill", "control"]).then_some((Said::Arm(Mode::Baseline), end)),
        }
    }

    /// A model whose name goes on past a token that names another: "Heron 3 Mini" is not Heron 3.
    pub fn sibling<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        let Some(Kind::Name(Some(Said::Model(ids)))) = at.kind() else { return None };
        let (is_part, next) = (!ids.iter().any(|id| is_same_name(at.text(), id)), at + 1);
        let has = |part: &str| ids.iter().any(|id| id.contains(part));
        if is_part && next.is("(") && (at + 3).is(")") {
            let is_other = has("(") && !has(&format!("({})", (at + 2).word()?));
            return if is_other { stranger(at, at + 4) } else { None };
        } else if next.is(["+", "plus"]) {
            return if (at + 2).is_capital() { stranger(at, at + 3) } else { None };
        }
        let word = next + usize::from(next.is_glued("-"));
        let is_new = word.is_capital() && !word.is_known() && self.at(word).is_none();
        let is_its = is_part || word > next || !(word + 1).is_capital();
        let is_other =
            word.is(Word::Variant) || (is_new && is_its && !word.is(["instruct", "chat"]));
        if is_other { stranger(at, word + 1) } else { None }
    }

    /// The arm that a phrase of the vocabulary names, from `at` up to `end`.
    pub fn arm(&self, words: &[Word], at: Cursor, end: Cursor) -> Option<Said> {
        let is_alone = |word| at.past(word) == Some(end) && ends_clause(end);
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

    /// "The older model", "its successor", or "old" on its own.
    fn side<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        let end = at.past(Word::Old | Word::New)?;
        let is_alone = end.is_break() && (self.in_cell || (at - 1).is_break());
        let is_noun = at.is(["predecessor", "successor"]) && !end.is(["to", "of"]);
        let end = if is_alone || is_noun || end > at + 1 {
            end
        } else if at.is(["before", "after"]) {
            return None;
        } else {
            end.past(["model", "generation", "release", "one"])
                .or_else(|| Some(self.family(end)?.1))?
        };
        Some((Said::Side(if at.is(Word::Old) { Side::Old } else { Side::New }), end))
    }

    /// A model's name without its number.
    fn family<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        if !at.is_capital() && !self.in_cell {
            return None;
        }
        let said = self.names.family(at.word()?)?;
        let next = at + 1 + usize::from((at + 1).is("-") && (at + 1).touches());
        match next.kind() {
            _ if next.is(["upgrade", "swap", "switch", "bump", "release", "transition"]) => None,
            // "Acme Heron" is a family, and "Acme Code" is a product.
            _ if next.is_capital() && !next.is_known() => {
                Some((self.names.family(next.text())?, next + 1))
            }
            // "Heron V3" and "Heron 2.0 Mini" are of that family, and are not in the evidence.
            Some(Kind::Opaque | Kind::Version(_))
                if next.text().starts_with(char::is_alphabetic) =>
            {
                stranger(at, next + 1)
            }
            Some(Kind::Number(_)) if (next + 1).is_capital() && (next + 1).is(Word::Variant) => {
                stranger(at, next + 2)
            }
            Some(Kind::Number(it)) if it.sign.is_empty() && !next.opens_citation() => None,
            _ => Some((said, at + 1)),
        }
    }

    /// The longest run of words that is an arm's, a group's or a metric's name, or in a skill's.
    fn by_words<'t>(&self, at: Cursor<'t>) -> Mention<'t> {
        let (mut words, mut next, mut found) = (Vec::new(), at, None);
        while let (Some(word), ..LONGEST_PART) = (next.word(), words.len()) {
            words.push(word);
            let end = next + 1;
            match self.names.by_words(&words) {
                None => break,
                Some(Some(said)) if end.is_hyphen() && (end + 1).is("skill") => {
                    found = Some((said, end + 2))
                }
                Some(Some(said)) if !end.is_hyphen() && self.is_meant(&said, at, end) => {
                    found = Some((said, end))
                }
                _ => {}
            }
            next = end + usize::from(end.is_hyphen());
        }
        found
    }

    /// Whether ordinary words are meant as a name.
    fn is_meant(&self, said: &Said, at: Cursor, end: Cursor) -> bool {
        let (is_known, is_long) =
            (at.tokens.each(at.at..end.at).all(Cursor::is_known), end > at + 1);
        let is_called = end.is(Word::Skills) && !end.is_plural();
        match said {
            _ if self.in_cell && at.at == 0 && ends_clause(end) && !is_known => true,
            Said::Case(_) => (at - 1).is(Word::Cases),
            Said::Comparison(_) => end.is(Word::Comparison),
            Said::Skill(_) if is_known => is_called && is_long,
            Said::Skill(names) => {
                let word = at.text().to_lowercase();
                let rest = |name: &str| {
                    Some(!name.strip_prefix(word.trim_end_matches('s'))?.starts_with("ing"))
                };
                let is_start = names.iter().all(|it| rest(&it.to_lowercase()) == Some(true));
                let has_claim =
                    end.is_possessive() || matches!(end.text(), "one" | ":") || end.is_verdict();
                let heads = Word::Lift | Word::Score | Word::Baseline | Word::Better | Word::Cost;
                let is_free = !at.follows(Word::Determiner) || end.is(heads | Word::NOUNS);
                let is_thing = end.is_word() && !end.is_known();
                let is_name = if is_thing { is_start && is_long } else { is_start || is_long };
                is_called || has_claim || (is_free && is_name)
            }
            // An arm may be called "a".
            _ if at.is(Word::Article) => ends_clause(end) || end.is("by") || end.is(Word::WINS),
            Said::Metric(_) => true,
            _ => !is_known,
        }
    }
}

/// A model that the evidence does not have.
fn stranger<'t>(at: Cursor, end: Cursor<'t>) -> Mention<'t> {
    Some((Said::Model([at.tokens.words(at.at..end.at).into()].into()), end))
}

fn ends_clause(at: Cursor) -> bool {
    if at.is_break() {
        return !at.joins() && !at.is(["\"", "“", "‘"]);
    }
    at.is(Word::Conjunction | ["than", "to", "in", "on"]) && !at.is(["that", "which"])
}

/// "The second run", "run two", "the last attempt".
fn run(at: Cursor) -> Mention {
    if at.is("run") {
        let spelled = (at + 1).number().filter(|it| it.style == Style::Words)?;
        let counts = (at + 2).is(Word::NOUNS) || (at + 2).is("times") || (at + 1).opens_citation();
        let is_free = !counts && !at.is_determined() && !(at - 1).is(Word::BeforeVerb);
        return is_free.then_some((Said::Run(spelled.magnitude.ok()?.try_into().ok()?), at + 2));
    }
    let place = ORDINALS.iter().position(|it| at.is(*it)).or(at.is("opening").then_some(0));
    let noun = at.next_word();
    let said = match place {
        Some(place) if noun.is("expectation") => {
            return Some((Said::Case(Some(format!("expectation {}", place + 1).into())), noun + 1));
        }
        Some(place) => Said::Run(place as u32 + 1),
        None if at.is(["last", "final", "closing"]) => Said::LastRun,
        None => Said::Run(at.text().trim_end_matches(char::is_alphabetic).parse().ok()?),
    };
    if noun.is(Word::Runs) && !noun.is_plural() {
        return Some((said, noun + 1));
    }
    // "In the first run, and in the second".
    let goes_on = noun.is(["and", "but", "it", "had", "was", "of"]) && noun.is_known();
    let is_run = |it: Cursor| it.is(Word::Runs) || matches!(it.kind(), Some(Kind::Runs(_)));
    let is_elided = at.follows("the") && (!noun.is_word() || goes_on) && at.earlier(40).any(is_run);
    is_elided.then_some((said, at + 1))
}
