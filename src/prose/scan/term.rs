//! A block's terms: the names, amounts and phrases that its tokens make.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use rust_decimal::Decimal;

use super::cue::{Letter, NAME, Word};
use super::mention::{Finder, ORDINALS};
use super::tokens::Tokens;
use super::{Amount, Claim, Cursor, Facet, Kind, Query, Said, Share, Unit, amount};
use crate::fact::Fact;
use crate::prose::extract::{Block, Link};
use crate::reading::Label;

#[derive(Default)]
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
    /// The fact that it cites, once that is looked up.
    pub fact: OnceCell<Box<Fact>>,
    /// What the words around it say, once that is asked.
    pub query: OnceCell<Query>,
    pub(super) is_taken: Cell<bool>,
}

impl Term<'_> {
    pub fn facet(&self) -> Option<Facet> {
        self.said.as_ref().map(Said::facet)
    }

    pub fn claim(&self) -> Option<&Claim> {
        self.amount.as_ref()?.claim.as_ref()
    }

    pub fn share(&self) -> Option<Share> {
        self.amount.as_ref()?.share
    }

    pub fn unit(&self) -> Unit {
        self.claim().map_or(Unit::None, |claim| claim.first.unit)
    }

    /// Its first number, without the sign.
    pub fn magnitude(&self) -> Option<Decimal> {
        self.claim()?.first.magnitude.ok()
    }

    /// The ten of "three of ten" or "all ten".
    pub fn total(&self) -> Option<Decimal> {
        let claim = self.claim()?;
        self.share().map_or(claim.total(), |_| Some(&claim.first))?.magnitude.ok()
    }

    pub fn noun(&self) -> Option<Word> {
        Word::NOUNS.into_iter().find(|noun| self.words.contains(noun))
    }

    /// 1 for a word of rising or of getting better, and −1 for the opposite.
    pub fn way(&self) -> Option<f64> {
        use Word::*;
        let has = |any: [Word; 5]| self.words.iter().any(|it| any.contains(it));
        let down = has([Down, Worse, Smallest, LosesTo, Negative]).then_some(-1.0);
        if has([Up, Better, Largest, Beats, Positive]) { Some(1.0) } else { down }
    }
}

/// The terms of a block. `linked` is what its links to the site's pages name.
pub(super) fn terms<'a>(
    tokens: &Tokens<'a>,
    finder: &Finder,
    block: &'a Block,
    linked: Vec<(Said, Range<usize>)>,
) -> Vec<Term<'a>> {
    let (mut terms, mut at) = (Vec::<Term>::new(), 0);
    let mut cited = block.citations().map(|link| (link, tokens.within(&link.range))).peekable();
    let mut linked = linked.into_iter().peekable();
    while at < tokens.list.len() {
        while cited.next_if(|(_, text)| text.end <= at).is_some() {}
        let link = cited.peek().filter(|(_, text)| text.start <= at);
        while let Some((said, text)) = linked.next_if(|(_, text)| text.start <= at) {
            let is_written = tokens.each(text.clone()).any(|it| named(it).contains(&said));
            terms.extend((!is_written).then(|| name(said, text)));
        }
        let (first, own) = (terms.len(), tokens.at(at));
        match &named(own)[..] {
            [_] if let Some((said, end)) = finder.sibling(own) => {
                terms.push(name(said, at..end.at))
            }
            [] => {
                // The name in "3 of alpha's 7" goes before its amount.
                let term = term(tokens, finder, own, link.map_or(tokens.list.len(), |it| it.1.end));
                if term.amount.is_some() {
                    let inside = tokens.each(term.tokens.clone()).flat_map(named);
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
        // "Improved or regressed" is one verdict.
        if let [.., first, or, second] = &mut terms[..]
            && !(first.labels.is_empty() || second.labels.is_empty())
            && tokens.at(or.tokens.start).is("or")
            && first.link.is_some() == second.link.is_some()
        {
            first.labels.append(&mut second.labels);
            (first.tokens.end, first.words) = (second.tokens.end, &[]);
            terms.truncate(terms.len() - 2);
        }
    }
    terms
}

fn name<'a>(said: Said, tokens: Range<usize>) -> Term<'a> {
    Term { tokens, said: Some(said), letter: NAME, ..Term::default() }
}

/// Whether a version is what the text speaks of, and is not only mentioned. If in doubt it is not,
/// so that an old figure does not pass as history.
pub(super) fn is_meant(at: Cursor) -> bool {
    let is_free = !(at - 1).is_word() || at.follows(Word::Conjunction);
    at.follows(["in", "that", "according to", "the superseded"])
        || (is_free && !at.follows(Word::VersionAside))
}

/// What one token names on its own.
fn named(at: Cursor) -> Vec<Said> {
    match at.kind() {
        Some(Kind::Name(Some(said))) => vec![said.clone()],
        Some(Kind::Report(id, _)) => vec![Said::Report(id.as_str().into())],
        Some(Kind::Runs(runs)) => runs.iter().map(|run| Said::Run(*run)).collect(),
        Some(Kind::Version(it)) if is_meant(at) => vec![Said::Version(Some(it.as_str().into()))],
        _ => Vec::new(),
    }
}

/// The longest of the amount, the name and the phrase that start at a token.
fn term<'a>(tokens: &Tokens<'a>, finder: &Finder, at: Cursor, limit: usize) -> Term<'a> {
    let worded = |words, end: Cursor| Term { tokens: at.at..end.at, words, ..Term::default() };
    let phrase = tokens.longest(at.at, |meanings| {
        let is_bound = meanings.words.iter().all(|word| Word::BOUNDS.contains(word));
        // "We made a thousand calls" has a figure in it.
        let is_figure = meanings.words == [Word::PerThousand] && !is_rate(at);
        !meanings.labels.is_empty() || !(is_bound || is_figure)
    });
    let (words, labels, end) = match phrase {
        Some((meanings, end)) => (&meanings.words[..], &meanings.labels[..], tokens.at(end)),
        None => (&[][..], &[][..], at),
    };
    // "Third-highest", "the second most costly".
    if let Some((rest, end)) = tokens.longest(at.next_word().at, |_| true)
        && rest.words.iter().any(|it| matches!(it, Word::Largest | Word::Smallest))
        && ORDINALS[1..].iter().any(|it| at.is(*it))
    {
        return worded(&rest.words, tokens.at(end));
    }
    if let Some(it) = at.past(["without", "no", "w / o", "non -", "before"])
        && let Some((Said::NamedArm(arm), end)) =
            named(it).pop().map(|said| (said, it + 1)).or_else(|| finder.at(it))
    {
        return name(Said::OtherArm(arm), at.at..end.at);
    }
    let is_sign = words.contains(&Word::Positive) || words.contains(&Word::Negative);
    if let Some((amount, own)) =
        amount::at(at, limit).filter(|(_, own)| *own >= end.at + usize::from(is_sign))
    {
        let words = if amount.share.is_some() { words } else { &[] };
        return Term { amount: Some(Box::new(amount)), ..worded(words, tokens.at(own)) };
    }
    if let Some((said, own)) = finder.at(at).filter(|(_, own)| *own >= end) {
        return Term { words: if own == end { words } else { &[] }, ..name(said, at.at..own.at) };
    }
    let now = words.contains(&Word::Now).then_some(Said::Version(None));
    let suite = words.contains(&Word::WholeSuite).then_some(Said::Case(None));
    let said = finder.arm(words, at, end).or(now).or(suite);
    // A hyphenated word that nothing knows is one word.
    let mut end = if phrase.is_some() { end } else { at + 1 };
    while phrase.is_none() && at.is_word() && end.is_hyphen() {
        end = end + 2;
    }
    let end = end + usize::from(at.is_possessive());
    // In "behind the leader", it names a model, and gives no verdict.
    if end.follows("leader") && at.follows(Word::Contrast | Word::About | Word::LosesTo) {
        return worded(&[Word::Elsewhere], end);
    }
    // In other reports these words are a verdict and a quantifier, so they stay terms apart.
    let is_durable = labels.contains(&Label::Helps) && end.is("on every model");
    let labels = labels.iter().copied().chain(is_durable.then_some(Label::Durable)).collect();
    // "Each Heron 3 call".
    let is_each = at.is(["call", "request"]) && (at - 1).follows(Word::Every);
    let term = Term { labels, ..worded(if is_each { &[Word::PerCall] } else { words }, end) };
    if said.is_some() { Term { said, letter: NAME, ..term } } else { term }
}

fn is_rate(at: Cursor) -> bool {
    let is_money =
        |it: Cursor| it.is(Word::Cost) || it.number().is_some_and(|it| it.unit == Unit::Dollars);
    at.is(["per", "/"]) || (at + 12).earlier(24).any(is_money)
}
