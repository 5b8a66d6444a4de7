//! A block's terms: the names, amounts and phrases that its tokens make.

use std::ops::Range;

use rust_decimal::Decimal;

use super::amount::{self, Amount, Share};
use super::claim::Claim;
use super::class::{DIRECTION, Letter, VERDICT};
use super::mention::{Finder, ORDINALS};
use super::numeral::Unit;
use super::said::{Facet, Said};
use super::tokens::{Kind, Tokens};
use crate::prose::extract::{Block, Link};
use crate::reading::Label;
use crate::term::Word;

#[derive(Debug, Clone, Default)]
pub struct Term<'a> {
    pub tokens: Range<usize>,
    pub words: &'a [Word],
    /// The verdicts that it can mean.
    pub labels: Vec<Label>,
    /// What it names.
    pub said: Option<Said>,
    pub amount: Option<Box<Amount>>,
    /// The citation that it is in.
    pub link: Option<&'a Link>,
    pub letter: Letter,
    /// Whether it is a name that is set against the subject: "unlike api-docs".
    pub is_aside: bool,
    /// Its place in a list of names or of figures, and that list's length.
    pub list: (usize, usize),
    /// The places of the terms of its sentence.
    pub sentence: Range<usize>,
    /// From the first to the last term of its clause, and of its part of that. One in brackets may lie inside.
    pub clause: Range<usize>,
    pub part: Range<usize>,
    /// How many brackets it is in.
    pub depth: usize,
}

impl Term<'_> {
    pub fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    pub fn has_any(&self, words: &[Word]) -> bool {
        self.words.iter().any(|own| words.contains(own))
    }

    pub fn facet(&self) -> Option<Facet> {
        self.said.as_ref().map(Said::facet)
    }

    pub fn names(&self, facet: Facet) -> bool {
        self.facet() == Some(facet)
    }

    pub fn claim(&self) -> Option<&Claim> {
        self.amount.as_ref()?.claim.as_ref()
    }

    pub fn share(&self) -> Option<Share> {
        self.amount.as_ref()?.share
    }

    /// Its first number, without the sign.
    pub fn magnitude(&self) -> Option<Decimal> {
        self.claim()?.first.magnitude.ok()
    }

    pub fn is_in(&self, unit: Unit) -> bool {
        self.claim().is_some_and(|it| it.first.unit == unit)
    }

    /// The ten of "three of ten" or "all ten".
    pub fn total(&self) -> Option<Decimal> {
        let claim = self.claim()?;
        self.share().map_or(claim.total(), |_| Some(&claim.first))?.magnitude.ok()
    }

    pub fn noun(&self) -> Option<Word> {
        Word::NOUNS.into_iter().find(|noun| self.has(*noun))
    }

    /// Whether it says what is measured, or how that went.
    pub fn says_measure(&self) -> bool {
        let is_named = self.names(Facet::Metric) || self.names(Facet::Arm);
        is_named || self.has_any(&Word::MEASURES) || matches!(self.letter, VERDICT | DIRECTION)
    }

    /// Whether it can say how many things there are.
    pub fn is_count(&self) -> bool {
        self.amount.as_ref().is_some_and(|amount| amount.is_count())
    }

    /// Whether it is a number that counts nothing, such as a score.
    pub fn is_size(&self) -> bool {
        self.is_number() && !self.is_count()
    }

    /// Whether it is a number, and not a word such as "most".
    pub fn is_number(&self) -> bool {
        self.amount.as_ref().is_some_and(|amount| amount.share.is_none())
    }

    /// Whether it names something that is measured.
    pub fn is_measured(&self) -> bool {
        use Said::*;
        matches!(self.said, Some(Skill(_) | Case(Some(_)) | Model(_) | Group(_) | NamedArm(_)))
    }

    /// 1 for a word of rising or of getting better, and −1 for the opposite.
    pub fn way(&self) -> Option<f64> {
        let up =
            self.has_any(&[Word::Up, Word::Better, Word::Largest, Word::Beats, Word::Positive]);
        let down = [Word::Down, Word::Worse, Word::Smallest, Word::LosesTo, Word::Negative];
        up.then_some(1.0).or(self.has_any(&down).then_some(-1.0))
    }

    /// Whether its way is that of merit, and so turns round where lower is better.
    pub fn is_of_merit(&self) -> bool {
        self.has_any(&[Word::Better, Word::Worse, Word::Beats, Word::LosesTo, Word::Place])
            && !self.has_any(&[Word::Up, Word::Down])
    }
}

/// The terms of a block. `linked` is what its links to the site's pages name.
pub(super) fn terms<'a>(
    finder: &Finder<'_, 'a>,
    block: &'a Block,
    linked: Vec<(Said, Range<usize>)>,
) -> Vec<Term<'a>> {
    let (tokens, mut terms, mut at) = (finder.tokens, Vec::<Term>::new(), 0);
    let cited = block.links.iter().filter(|link| link.citation().is_some());
    let mut cited = cited.map(|link| (link, tokens.within(&link.range))).peekable();
    let mut linked = linked.into_iter().peekable();
    while at < tokens.len() {
        while cited.next_if(|(_, text)| text.end <= at).is_some() {}
        let link = cited.peek().filter(|(_, text)| text.start <= at);
        let limit = link.map_or(tokens.len(), |(_, text)| text.end);
        while let Some((said, text)) = linked.next_if(|(_, text)| text.start <= at) {
            let is_written = text.clone().any(|at| named(tokens, at).contains(&said));
            terms.extend((!is_written).then(|| name(said, text)));
        }
        let first = terms.len();
        match &named(tokens, at)[..] {
            [_] if let Some((said, end)) = finder.sibling(at) => terms.push(name(said, at..end)),
            [] => {
                // The name in "3 of alpha's 7" goes before its amount.
                let term = term(finder, at, limit);
                if term.amount.is_some() {
                    let inside = term.tokens.clone().flat_map(|it| named(tokens, it));
                    terms.extend(inside.map(|said| name(said, term.tokens.clone())));
                }
                terms.push(term);
            }
            names => terms.extend(names.iter().map(|said| name(said.clone(), at..at + 1))),
        }
        for term in &mut terms[first..] {
            term.link = link.map(|(link, _)| *link);
            if matches!(&term.said, Some(Said::NamedArm(it)) if finder.names.first_arms.contains(&**it))
            {
                term.words = &[Word::Baseline];
            }
        }
        at = terms[first].tokens.end.max(at + 1);
        join_verdicts(&mut terms, tokens);
    }
    terms
}

fn name<'a>(said: Said, tokens: Range<usize>) -> Term<'a> {
    Term { tokens, said: Some(said), ..Term::default() }
}

/// Whether a version at a token is what the text speaks of, and is not only mentioned. If in doubt
/// it is not, so that an old figure does not pass as history.
pub(super) fn is_meant(tokens: &Tokens, at: usize) -> bool {
    let is_free =
        tokens.word(at.wrapping_sub(1)).is_none() || tokens.is_after(at, Word::Conjunction);
    let is_tied =
        ["in", "that", "according to", "the superseded"].iter().any(|it| tokens.follows(at, it));
    is_tied || (is_free && !tokens.is_after(at, Word::VersionAside))
}

/// What one token names on its own.
fn named(tokens: &Tokens, at: usize) -> Vec<Said> {
    match tokens.kind(at) {
        Some(Kind::Name(Some(said))) => vec![said.clone()],
        Some(Kind::Report { id, .. }) => vec![Said::Report(id.as_str().into())],
        Some(Kind::Runs(runs)) => runs.iter().map(|run| Said::Run(*run)).collect(),
        Some(Kind::Version(version)) if is_meant(tokens, at) => {
            vec![Said::Version(Some(version.as_str().into()))]
        }
        _ => Vec::new(),
    }
}

/// The longest of the amount, the name and the phrase that start at a token.
fn term<'a>(finder: &Finder<'_, 'a>, at: usize, limit: usize) -> Term<'a> {
    let tokens = finder.tokens;
    let phrase = tokens.longest(at, |meanings| {
        let is_bound = meanings.words.iter().all(|word| Word::BOUNDS.contains(word));
        // "We made a thousand calls" has a figure in it.
        let is_figure = meanings.words == [Word::PerThousand] && !is_rate(tokens, at);
        !meanings.labels.is_empty() || !(is_bound || is_figure)
    });
    let (words, labels, end) = match phrase {
        Some((meanings, end)) => (&meanings.words[..], &meanings.labels[..], end),
        None => (&[][..], &[][..], at),
    };
    // "Third-highest", "the second most costly".
    let after = tokens.longest(at + 1 + usize::from(tokens.joins(at + 1)), |_| true);
    if let Some((rest, end)) = after.filter(|_| tokens.is(at, &ORDINALS[1..]))
        && rest.words.iter().any(|it| matches!(it, Word::Largest | Word::Smallest))
    {
        return Term { tokens: at..end, words: &rest.words, ..Term::default() };
    }
    let lacking = ["without", "no", "w / o", "non -", "before"];
    let arm = lacking.iter().find_map(|it| Some(at + tokens.starts(at, it)?)).and_then(|at| {
        named(tokens, at).pop().map(|said| (said, at + 1)).or_else(|| finder.at(at))
    });
    if let Some((Said::NamedArm(arm), end)) = arm {
        return name(Said::OtherArm(arm), at..end);
    }
    let is_sign = words.contains(&Word::Positive) || words.contains(&Word::Negative);
    let amount = amount::at(tokens, at, limit);
    if let Some((amount, own)) = amount.filter(|(_, own)| *own >= end + usize::from(is_sign)) {
        let words = if amount.share.is_some() { words } else { &[] };
        return Term { tokens: at..own, words, amount: Some(Box::new(amount)), ..Term::default() };
    }
    if let Some((said, own)) = finder.at(at).filter(|(_, own)| *own >= end) {
        return Term { words: if own == end { words } else { &[] }, ..name(said, at..own) };
    }
    let said = finder.arm(words, at, end).or_else(|| {
        let now = words.contains(&Word::Now).then_some(Said::Version(None));
        now.or(words.contains(&Word::WholeSuite).then_some(Said::Case(None)))
    });
    // "Each Heron 3 call".
    let is_each =
        tokens.is(at, &["call", "request"]) && tokens.is_after(at.max(1) - 1, Word::Every);
    let words = if is_each { &[Word::PerCall] } else { words };
    // A hyphenated word that nothing knows is one word.
    let mut end = end.max(at + 1);
    let is_unknown = phrase.is_none() && tokens.word(at).is_some();
    while is_unknown && tokens.joins(end) && !tokens.is_possessive(end) {
        end += 2;
    }
    let end = end + usize::from(tokens.is_possessive(at));
    // In "behind the leader", it names a model, and gives no verdict.
    let is_object =
        [Word::Contrast, Word::About, Word::LosesTo].iter().any(|it| tokens.is_after(at, *it));
    if is_object && tokens.is(end - 1, &["leader"]) {
        return Term { tokens: at..end, words: &[Word::Elsewhere], ..Term::default() };
    }
    // In other reports these words are a verdict and a quantifier, so they stay terms apart.
    let is_durable =
        labels.contains(&Label::Helps) && tokens.starts(end, "on every model").is_some();
    let labels = labels.iter().copied().chain(is_durable.then_some(Label::Durable)).collect();
    Term { tokens: at..end, words, labels, said, ..Term::default() }
}

fn is_rate(tokens: &Tokens, at: usize) -> bool {
    let is_money = |at| {
        tokens.has(at, Word::Cost) || tokens.number(at).is_some_and(|it| it.unit == Unit::Dollars)
    };
    tokens.is(at, &["per", "/"]) || (at.saturating_sub(12)..at + 12).any(is_money)
}

/// Makes one verdict of "improved or regressed".
fn join_verdicts(terms: &mut Vec<Term>, tokens: &Tokens) {
    if let [.., first, or, second] = &mut terms[..]
        && !(first.labels.is_empty() || second.labels.is_empty())
        && tokens.is(or.tokens.start, &["or"])
        && first.link.is_some() == second.link.is_some()
    {
        first.labels.append(&mut second.labels);
        (first.tokens.end, first.words) = (second.tokens.end, &[]);
        terms.truncate(terms.len() - 2);
    }
}
