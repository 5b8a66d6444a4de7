//! Divides a block into sentences, and those into clauses with at most one figure each.
//!
//! ```text
//! In Report 7 | , alpha adds +0.1 on Heron 2 | and +0.2 on Heron 3
//! ```
//!
//! The words that touch a figure, such as "on Heron 2", are its *phrase*.

use std::ops::Range;

use super::cursor::Cursor;
use super::figure::Written;
use super::mention::Mention;
use super::numeral::Unit;
use super::phrase::Words;
use super::said::Facet;
use super::token::Kind;
use super::tokens::Tokens;
use super::wording::Wording;
use crate::term::Word;

/// The most steps that a figure's phrase takes in each direction.
const REACH: usize = 16;

#[derive(Debug, Clone)]
pub struct Sentence {
    pub tokens: Range<usize>,
    pub clauses: Range<usize>,
    /// The word lists that it has words of, outside names and figures.
    pub words: Words,
    /// How many of its passage's `subjects` earlier sentences named.
    pub subjects_before: usize,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub tokens: Range<usize>,
    pub sentence: usize,
    pub figure: Option<usize>,
    pub words: Words,
}

/// Which of the two figures of "from a to b" or "a → b" one is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    From,
    To,
}

/// Where a figure stands among the words and the other figures.
#[derive(Debug, Clone, Default)]
pub struct Setting {
    pub phrase: Range<usize>,
    pub clause: usize,
    /// Its place in a row of figures with only "and" or the like between them, and the row's length.
    pub series: (usize, usize),
    /// Its end of a change, and the figure at the other.
    pub pair: Option<(End, usize)>,
}

pub(super) struct Divider<'d, 'a> {
    pub tokens: &'d Tokens<'a>,
    pub wording: &'d Wording,
    pub mentions: &'d [Mention<'a>],
    pub figures: &'d [Written<'a>],
}

impl Divider<'_, '_> {
    pub fn divide(&self) -> (Vec<Sentence>, Vec<Clause>, Vec<Setting>) {
        let mut settings = self.settings();
        let (mut sentences, mut clauses) = (Vec::<Sentence>::new(), Vec::<Clause>::new());
        let (joined, mut next_figure) = (self.joined(), 0);
        let mut opens_sentence = true;
        for (at, is_joined) in joined.into_iter().enumerate() {
            let has_figure = clauses.last().is_some_and(|clause| clause.figure.is_some());
            let figure = self.figures.get(next_figure);
            let leads_to_figure = self.tokens.is(at, &[":", "(", "="])
                && figure.is_some_and(|figure| figure.span.start == at + 1);
            let is_break = !is_joined && self.is_break(at) && (has_figure || !leads_to_figure);
            if opens_sentence {
                let first = clauses.len();
                sentences.push(Sentence {
                    tokens: at..at,
                    clauses: first..first,
                    words: Words::default(),
                    subjects_before: 0,
                });
            }
            if opens_sentence || is_break {
                let sentence = sentences.len() - 1;
                clauses.push(Clause {
                    tokens: at..at,
                    sentence,
                    figure: None,
                    words: Words::default(),
                });
            }
            while self.figures.get(next_figure).is_some_and(|figure| figure.span.start <= at) {
                Self::add_figure(next_figure, at, &mut clauses, &mut settings);
                next_figure += 1;
            }
            let last = clauses.len() - 1;
            clauses[last].tokens.end = at + 1;
            let sentence = &mut sentences[clauses[last].sentence];
            (sentence.tokens.end, sentence.clauses.end) = (at + 1, last + 1);
            opens_sentence = self.tokens.ends_sentence(at);
        }
        self.add_words(&mut sentences, &mut clauses);
        self.add_series(&mut settings);
        (sentences, clauses, settings)
    }

    /// Puts a figure that starts at `at` in the last clause, or in a new one if that has one already.
    fn add_figure(figure: usize, at: usize, clauses: &mut Vec<Clause>, settings: &mut [Setting]) {
        let Some(last) = clauses.last_mut() else { return };
        match last.figure {
            None => last.figure = Some(figure),
            Some(earlier) => {
                let start = settings[earlier].phrase.end.clamp(last.tokens.start, at);
                last.tokens.end = start;
                let next = Clause { tokens: start..at, figure: Some(figure), ..last.clone() };
                clauses.push(next);
            }
        }
        settings[figure].clause = clauses.len() - 1;
    }

    fn is_break(&self, at: usize) -> bool {
        match self.tokens.kind(at) {
            Some(Kind::Mark('-' | '–')) => !self.tokens.touches(at),
            Some(Kind::Mark(mark)) => ",;:()[]—|·•/".contains(*mark) && self.wording.starts_at(at),
            _ => self.wording.means(at, Word::Conjunction),
        }
    }

    /// For each token, whether it is inside a figure, a name or a list of names.
    fn joined(&self) -> Vec<bool> {
        let mut joined = vec![false; self.tokens.len()];
        let mut join =
            |tokens: Range<usize>| joined[tokens.end.min(tokens.start + 1)..tokens.end].fill(true);
        for figure in self.figures {
            join(figure.span.clone());
        }
        let mut last_subject = 0;
        for mention in self.mentions {
            let start = if mention.list.0 > 0 { last_subject } else { mention.tokens.start };
            join(start..mention.tokens.end);
            if mention.facet().is_subject() {
                last_subject = mention.tokens.start;
            }
        }
        joined
    }

    fn add_words(&self, sentences: &mut [Sentence], clauses: &mut [Clause]) {
        for clause in clauses {
            let figure = clause.figure.map_or(0..0, |figure| self.figures[figure].span.clone());
            for at in clause.tokens.clone().filter(|at| !figure.contains(at)) {
                clause.words = clause.words.with(self.wording.words(at));
            }
            let sentence = &mut sentences[clause.sentence];
            sentence.words = sentence.words.with(clause.words);
        }
    }

    fn settings(&self) -> Vec<Setting> {
        let mut settings: Vec<Setting> = Vec::new();
        for (place, figure) in self.figures.iter().enumerate() {
            let earliest = settings.last().map_or(0, |last| last.phrase.end).min(figure.span.start);
            let next = self.figures.get(place + 1).map(|next| next.span.start);
            let phrase = self.phrase_start(figure.span.start, earliest)
                ..self.phrase_end(figure.span.end, next);
            settings.push(Setting { phrase, series: (0, 1), ..Setting::default() });
        }
        settings
    }

    /// Goes back over "Heron 3's lift of", "alpha:" or "Heron 3 (".
    fn phrase_start(&self, figure: usize, earliest: usize) -> usize {
        let (mut cursor, mut start) = (Cursor::new(self.tokens, figure), figure);
        cursor.back_one_of(&[":", "(", "="]);
        while cursor.back_one_of(&["only", "just", "mere", "about", "exactly"]) {}
        cursor.back_one_of(&["of", "at"]);
        for _ in 0..REACH {
            cursor.back_over_quotes();
            let before = self.mentions.partition_point(|mention| mention.tokens.start < cursor.at);
            let nearest = self.mentions[before.saturating_sub(2)..before]
                .iter()
                .find(|it| it.tokens.end == cursor.at);
            match nearest {
                Some(mention) if mention.tokens.start >= earliest => {
                    cursor.at = mention.tokens.start
                }
                _ => break,
            }
            start = cursor.at;
            if nearest.is_some_and(|mention| mention.list.0 > 0) {
                cursor.back(&[Word::Article]);
                while cursor.back(&[Word::Joiner]) {}
            }
        }
        start
    }

    /// Goes on over "more input tokens per call on Heron 3", but leaves the next figure its own words.
    fn phrase_end(&self, figure: usize, next_figure: Option<usize>) -> usize {
        let mut cursor = Cursor::new(self.tokens, figure);
        // Where the phrase would end without its last preposition and what follows that.
        let (mut end, mut before_last) = (figure, figure);
        for _ in 0..REACH {
            if next_figure.is_some_and(|next| cursor.at >= next) {
                let is_led = self.tokens.is(cursor.at.wrapping_sub(1), &["of", "at", "s"]);
                return if is_led || end > next_figure.unwrap_or(end) { before_last } else { end };
            }
            let next = self.mentions.partition_point(|mention| mention.tokens.start < cursor.at);
            let next = self.mentions.get(next);
            let continues_list =
                next.is_some_and(|it| it.list.0 > 0 && it.tokens.start <= cursor.at + 3);
            if let Some(mention) = next.filter(|it| it.tokens.start == cursor.at || continues_list)
            {
                if mention.facet() == Facet::Arm || cursor.at == end {
                    before_last = end;
                }
                (end, cursor.at) = (mention.tokens.end, mention.tokens.end);
            } else if self.is_unit(cursor.at) {
                (cursor.at, end) = (cursor.at + 1, cursor.at + 1);
            } else if !self.tokens.is(cursor.at, &["of", "at"]) && cursor.eat(&[Word::About]) {
                before_last = end;
            } else if !self.eat_connector(&mut cursor) {
                break;
            }
        }
        end
    }

    fn is_unit(&self, at: usize) -> bool {
        let is_named = Unit::named(self.tokens.text_of(at)).is_some()
            && !self.tokens.is_possessive(at.wrapping_sub(1));
        is_named || self.wording.means(at, Word::Comparative)
    }

    fn eat_connector(&self, cursor: &mut Cursor) -> bool {
        if self.wording.means(cursor.at, Word::Conjunction)
            || self.tokens.is(cursor.at, &["to", "as"])
        {
            return false;
        }
        let is_hyphen = self.tokens.joins(cursor.at);
        (is_hyphen && cursor.eat_one_of(&["-", "'", "’"]))
            || cursor.eat(&[Word::About, Word::Article, Word::Filler, Word::Added, Word::Change])
    }

    /// Notes the figures that stand in a row, and those that are the two ends of a change.
    fn add_series(&self, settings: &mut [Setting]) {
        let (tokens, mut start) = (self.tokens, 0);
        for second in 1..=self.figures.len() {
            let first = second - 1;
            let is_next = self.figures.get(second).is_some_and(|figure| {
                let mut between = Cursor::new(tokens, self.figures[first].span.end);
                let comma = between.eat_one_of(&[","]);
                (between.eat(&[Word::Joiner]) || comma) && between.at == figure.span.start
            });
            if !is_next {
                for (place, setting) in settings[start..second].iter_mut().enumerate() {
                    setting.series = (place, second - start);
                }
                start = second;
            }
            if second < settings.len()
                && settings[first].pair.is_none()
                && let Some([one, other]) = self.ends(&settings[first], &settings[second])
            {
                (settings[first].pair, settings[second].pair) =
                    (Some((one, second)), Some((other, first)));
            }
        }
    }

    fn ends(&self, first: &Setting, second: &Setting) -> Option<[End; 2]> {
        let preposition = |setting: &Setting| {
            let mut cursor = Cursor::new(self.tokens, setting.phrase.start);
            cursor.back_one_of(&["just", "only", "modest", "mere", "about"]);
            cursor.back(&[Word::Article]);
            cursor.at.wrapping_sub(1)
        };
        let (opens, links) = (preposition(first), preposition(second));
        if links > first.phrase.end + 2 {
            return None;
        }
        let is = |at, word| self.tokens.is(at, &[word]);
        if self.tokens.is(links, &["→", "⇒"])
            || self.tokens.follows(links + 1, "- >")
            || (is(opens, "from") && is(links, "to"))
        {
            Some([End::From, End::To])
        } else {
            (is(opens, "to") && is(links, "from")).then_some([End::To, End::From])
        }
    }
}
