//! Collects a figure's address: its phrase, its clause, the other clauses, its headers and
//! lead-in, the earlier sentences, and its headings.

use super::address::Address;
use super::clue::{Clue, Context, MOST_MENTIONS, Scope, Tie};
use crate::prose::scan::{
    Clause, Cursor, Facet, Form, Mention, Passage, Stance, Written, bound_before,
};
use crate::term::Word;
use std::ops::Range;

/// The most clauses that are read on each side of a figure.
const CLAUSES: usize = 24;
/// The most earlier sentences that are read.
const SENTENCES: usize = 6;
/// A name with more unknown words than this between it and a figure is only loosely tied to it.
const MOST_UNKNOWN: usize = 5;

impl<'a> Address<'a> {
    pub fn of(passage: &Passage<'a>, index: usize, context: &Context<'a>) -> Self {
        let (figure, setting) = (&passage.figures[index], &passage.settings[index]);
        let sentence = &passage.sentences[passage.clauses[setting.clause].sentence];
        let mut before = Cursor::new(&passage.tokens, setting.phrase.start);
        before.back_one_of(&["just", "only", "modest", "mere"]);
        before.back(&[Word::Determiner]);
        let is_arrow = setting.pair.is_some() && setting.series.1 == 2;
        let is_in_turn = is_arrow || sentence.words.has(Word::Respectively);
        let address = Self {
            clues: Vec::new(),
            list_start: list_start(passage, setting.clause),
            is_set_against: (before.is_after(Word::Against) || is_former_value(passage, index))
                && setting.pair.is_none()
                && !passage.tokens.follows(figure.span.start, ":")
                && bound_before(&passage.tokens, figure.span.start).is_none(),
            turn: is_in_turn.then_some(setting.series),
        };
        let mut reader = Reader { passage, figure, own: setting.clause, address, rank: 0 };
        reader.own_clause(setting.phrase.clone());
        reader.other_clauses();
        let (near, far): (Vec<_>, Vec<_>) =
            context.clues.iter().partition(|clue| !clue.scope.is_far());
        reader.outer(&near);
        reader.earlier_sentences();
        reader.outer(&far);
        reader.address
    }
}

/// Whether a clause has only punctuation and conjunctions before its figure, or in all.
fn has_no_lead(passage: &Passage, clause: &Clause) -> bool {
    let end = clause.figure.map_or(clause.tokens.end, |figure| passage.figures[figure].span.start);
    let is_glue =
        |at| passage.tokens.word(at).is_none() && passage.mentions_in(at..at + 1).is_empty();
    (clause.tokens.start..end)
        .all(|at| is_glue(at) || passage.tokens.is(at, &["and", "with", "plus"]))
}

/// The second figure of "0.9 (was 0.8)".
fn is_former_value(passage: &Passage, index: usize) -> bool {
    let mut before = Cursor::new(&passage.tokens, passage.figures[index].span.start);
    let has_word =
        before.back_one_of(&["was", "were", "then", "vs"]) | before.back(&[Word::Elsewhere]);
    before.back_one_of(&["(", ",", ";"]);
    has_word && (before.at == 0 || index > 0 && passage.settings[index - 1].phrase.end >= before.at)
}

fn list_start(passage: &Passage, own: usize) -> usize {
    let (sentence, mut start) = (passage.clauses[own].sentence, 0);
    for clause in
        passage.clauses[..=own].iter().rev().take(CLAUSES).take_while(|it| it.sentence == sentence)
    {
        let has_no_lead = has_no_lead(passage, clause);
        if let Some(figure) = clause.figure {
            start = passage.figures[figure].span.start;
        }
        if !has_no_lead {
            break;
        }
    }
    start
}

struct Reader<'p, 'a> {
    passage: &'p Passage<'a>,
    figure: &'p Written<'a>,
    /// The figure's clause.
    own: usize,
    address: Address<'a>,
    rank: usize,
}

impl<'p, 'a> Reader<'p, 'a> {
    fn mentions(&self, tokens: Range<usize>) -> &'p [Mention<'a>] {
        let all = self.passage.mentions_in(tokens);
        &all[all.len().saturating_sub(MOST_MENTIONS)..]
    }

    fn add(&mut self, mention: &Mention<'a>, scope: Scope, tie: Tie) {
        let mut clue = Clue::of(mention, scope, tie);
        if scope == Scope::Phrase && self.owns_figure(mention) {
            clue.tie = Tie::Firm;
        } else if scope != Scope::Phrase
            && clue.facet() != Facet::Measure
            && clue.facet() != Facet::Noun
            && self.is_set_off(mention)
        {
            clue.tie = Tie::Aside;
        }
        clue.is_direct =
            scope == Scope::Phrase || (scope.is_in_sentence() && self.is_direct(mention));
        self.address.clues.push(Clue {
            rank: self.rank,
            tokens: Some(mention.tokens.clone()),
            ..clue
        });
    }

    /// "Well short of alpha's 0.2" is about alpha, whatever stands before the name.
    fn owns_figure(&self, mention: &Mention) -> bool {
        let is_exact = mention.stance != Stance::Weak
            || self.passage.tokens.word(mention.tokens.start).is_none();
        is_exact
            && mention.tokens.end < self.figure.span.start
            && self.passage.tokens.is_possessive(mention.tokens.end)
    }

    /// Whether a name is under a negation, or the figure is one that the sentence only refers to.
    fn is_set_off(&self, mention: &Mention) -> bool {
        let (tokens, start) = (&self.passage.tokens, self.figure.span.start);
        let clause = self.passage.clause_at(mention.tokens.start);
        let until = if clause.tokens.contains(&start) {
            start.max(mention.tokens.start)
        } else {
            mention.tokens.start
        };
        let is_negated = clause.words.has(Word::Negation)
            && (clause.tokens.start..until)
                .rev()
                .take(MOST_MENTIONS)
                .any(|at| self.passage.wording.means(at, Word::Negation));
        // "It confirms the 0.2 that…".
        let is_referred_to = mention.tokens.start < start
            && matches!(self.figure.form, Form::Citation(_))
            && (tokens.is(start.wrapping_sub(1), &["the", "that"])
                || (tokens.is(start.wrapping_sub(2), &["the", "that"])
                    && !self.passage.wording.is_known(start - 1)));
        // "Heron 3 narrows alpha's 0.2".
        let is_anothers = mention.tokens.end < start
            && tokens.is_possessive(start.wrapping_sub(2))
            && self.passage.unknown_in(mention.tokens.end..start) > 0;
        // "On Heron 3 it keeps half of its 0.2".
        let is_had_before = tokens.follows(start, "its")
            && matches!(self.figure.form, Form::Citation(_))
            && mention.tokens.start < start;
        let is_other_side = (self.address.is_set_against || is_had_before)
            && !matches!(mention.facet(), Facet::Skill | Facet::Case | Facet::Per);
        is_negated || is_referred_to || is_anothers || is_other_side
    }

    fn is_direct(&self, mention: &Mention) -> bool {
        let (passage, between) = (self.passage, mention.tokens.end..self.address.list_start);
        if between.start > between.end
            || between.len() > MOST_MENTIONS
            || passage.unknown_in(between.clone()) > 0
        {
            return false;
        }
        let interrupts = |at: usize| {
            let is_conjunction = passage.wording.means(at, Word::Conjunction)
                && !passage.tokens.is(at, &["that", "which", "where"]);
            let is_in_list = passage.mentions_in(at + 1..at + 2).iter().any(|next| next.list.0 > 0);
            (is_conjunction && !is_in_list)
                || passage.tokens.is(at, &[";"])
                || passage.tokens.label(at).is_some()
        };
        let takes_over = |other: &Mention| {
            let is_subject = other.facet() == Facet::Report
                && !passage.tokens.is_after(other.tokens.start, Word::About);
            let is_part = matches!(
                mention.facet(),
                Facet::Skill | Facet::Case | Facet::Model | Facet::Run | Facet::Noun
            );
            (other.facet() == mention.facet() && other.facet().is_subject() && !other.is_listed())
                || (is_subject && is_part)
        };
        !between.clone().any(interrupts) && !passage.mentions_in(between).iter().any(takes_over)
    }

    fn own_clause(&mut self, phrase: Range<usize>) {
        let (passage, span) = (self.passage, self.figure.span.clone());
        let clause = passage.clauses[self.own].tokens.clone();
        let is_in_phrase = |mention: &Mention| {
            mention.tokens.start < phrase.end && mention.tokens.end > phrase.start
        };
        let mentions = self.mentions(clause.start.min(phrase.start)..clause.end.max(phrase.end));
        for mention in mentions.iter().filter(|mention| is_in_phrase(mention)) {
            self.add(mention, Scope::Phrase, Tie::Firm);
        }
        self.rank += 1;
        for mention in mentions.iter().filter(|mention| !is_in_phrase(mention)) {
            let is_near = if mention.tokens.start < span.start {
                // What leads up to a colon is a clause of its own.
                let is_apart = passage.tokens.follows(span.start, ":");
                // "Heron 3 inherits a 0.2 lift" has an unknown verb, whose object may be anyone's.
                let is_object = mention.facet() == Facet::Model
                    && passage.tokens.is_after(span.start, Word::Article);
                passage.unknown_in(mention.tokens.end..span.start)
                    <= if is_object || is_apart { 0 } else { MOST_UNKNOWN }
            } else {
                passage.unknown_in(span.end..mention.tokens.start) == 0
            };
            // In "the answers that the judge read cost $5", the clause ends unmarked.
            let is_of_noun = passage.tokens.is(clause.start, &["that"])
                && passage.tokens.noun(clause.start.wrapping_sub(1)).is_some()
                && mention.tokens.start <= clause.start + 2;
            self.add(
                mention,
                Scope::Clause,
                if is_near && !is_of_noun { Tie::Firm } else { Tie::Loose },
            );
        }
    }

    /// Whether a clause only adds names to another: "in Report 7", "(run 2)".
    fn is_tag(&self, clause: &Clause) -> bool {
        // "With no skill in the prompt" is one too.
        let first = Self::first_word(self.passage, clause);
        let mentions = self.passage.mentions_in(clause.tokens.clone());
        let is_arm = matches!(mentions, [only] if only.facet() == Facet::Arm && only.tokens.start == first && !only.words.to_lowercase().starts_with("baseline"));
        clause.figure.is_none()
            && self.passage.unknown_in(clause.tokens.clone()) <= 2 * usize::from(is_arm)
            && !clause.words.has_any(&Word::CHANGES)
            && !clause.tokens.clone().take(MOST_MENTIONS).any(|at| {
                self.passage.tokens.is(at, &["it", "they"])
                    && self.passage.wording.means(at, Word::Pronoun)
            })
    }

    /// Whether a clause has no subject of its own, and so goes on with that of the one before.
    fn is_open(&self, clause: &Clause) -> bool {
        let passage = self.passage;
        let end =
            clause.figure.map_or(clause.tokens.end, |figure| passage.figures[figure].span.start);
        let lead = clause.tokens.start..end;
        let is_subject = |mention: &Mention| {
            matches!(mention.facet(), Facet::Report | Facet::Skill | Facet::Case | Facet::Model)
                && !passage.tokens.is_after(mention.tokens.start, Word::About)
                && mention.tokens.start == Self::first_word(passage, clause)
        };
        passage.unknown_in(lead.clone()) == 0
            && !lead.clone().take(MOST_MENTIONS).any(|at| {
                passage.tokens.is(at, &["it", "they", ";"]) && passage.wording.starts_at(at)
            })
            && !self.mentions(lead).iter().any(is_subject)
    }

    /// A clause's first token after the punctuation and the conjunction that open it.
    fn first_word(passage: &Passage, clause: &Clause) -> usize {
        let mut cursor = Cursor::new(&passage.tokens, clause.tokens.start);
        cursor.eat_one_of(&[",", ";", ":", "(", ")", "—", "–", "-"]);
        cursor.eat(&[Word::Conjunction]);
        cursor.eat(&[Word::Article]);
        cursor.at
    }

    fn other_clauses(&mut self) {
        let (clauses, own) = (&self.passage.clauses, self.own);
        let sentence = self.passage.sentences[clauses[own].sentence].clauses.clone();
        let after = &clauses[own + 1..sentence.end.min(own + 1 + CLAUSES)];
        let trailing = self.trailing_tags(after);
        self.clauses_before(sentence.start.max(own.saturating_sub(CLAUSES)));
        // A tag after the figure is nearer than another clause before it.
        let first_loose = self.address.clues.iter().position(|clue| clue.scope == Scope::Sentence);
        let mut loose =
            self.address.clues.split_off(first_loose.unwrap_or(self.address.clues.len()));
        for clause in &after[..trailing] {
            self.add_clause(clause.tokens.clone(), Scope::Clause, Tie::Firm);
        }
        for clue in &mut loose {
            clue.rank += self.rank + 1;
        }
        self.rank = loose.last().map_or(self.rank, |last| last.rank);
        self.address.clues.append(&mut loose);
        for clause in &after[trailing..] {
            let tie = if clause.figure.is_some() { Tie::Taken } else { Tie::Loose };
            self.add_clause(clause.tokens.clone(), Scope::Sentence, tie);
        }
    }

    /// How many of the clauses after the figure are tags of its own.
    fn trailing_tags(&self, after: &[Clause]) -> usize {
        let tokens = &self.passage.tokens;
        let is_tag = |clause: &&Clause| {
            self.is_tag(clause)
                && !clause.words.has(Word::Conjunction)
                && !tokens.is(clause.tokens.start, &[";"])
        };
        let tags = after.iter().take_while(is_tag).count();
        // In "0.1, alpha, 0.2" the name could be either figure's.
        let is_bracket = after.first().is_some_and(|first| tokens.is(first.tokens.start, &["("]));
        match after.get(tags) {
            Some(next) if next.figure.is_some() && !next.words.has(Word::Conjunction) => {
                usize::from(is_bracket).min(tags)
            }
            _ => tags,
        }
    }

    fn clauses_before(&mut self, first: usize) {
        let (passage, clauses) = (self.passage, &self.passage.clauses);
        let opening = first
            + clauses[first..self.own].iter().take_while(|clause| self.is_tag(clause)).count();
        let own = &clauses[self.own];
        let is_turn = |clause: &Clause| {
            let start = clause.tokens.start;
            passage.tokens.is(start, &[";", "but", "whereas", "while", "yet"])
                || passage.tokens.has(start, Word::Against)
        };
        let mut is_open =
            self.is_open(own) && passage.unknown_in(self.figure.span.end..own.tokens.end) <= 1;
        // Whether only tags lie between, and whether the sentence has turned to something else.
        let (mut is_adjacent, mut has_turned) =
            (!passage.wording.means(own.tokens.start, Word::Conjunction), is_turn(own));
        for place in (first..self.own).rev() {
            let clause = &clauses[place];
            let is_closed_off = passage.tokens.is(clauses[place + 1].tokens.start, &[",", ")"])
                && (passage.tokens.is(clause.tokens.start, &["("])
                    || passage.tokens.has(clause.tokens.start, Word::Which));
            let is_tag = self.is_tag(clause);
            let is_firm = if is_tag {
                is_open || is_adjacent || (place < opening && !has_turned)
            } else {
                is_open && !is_closed_off
            };
            let (scope, tie) =
                if is_firm { (Scope::Clause, Tie::Firm) } else { (Scope::Sentence, Tie::Loose) };
            match clause.figure.filter(|figure| !self.is_verdict(*figure)) {
                Some(figure) => {
                    self.add_shared(clause, passage.figures[figure].span.start, is_firm)
                }
                None if is_tag => self.add_clause(clause.tokens.clone(), scope, tie),
                None => self.add_statement(clause, scope, tie),
            }
            if !is_tag && !is_closed_off {
                (is_open, is_adjacent) = (is_open && self.is_open(clause), false);
            }
            is_adjacent &=
                !passage.wording.means(clause.tokens.start, Word::Conjunction) || is_closed_off;
            is_open &= !passage.tokens.is(clause.tokens.start, &[";"]);
            has_turned |= is_turn(clause);
        }
    }

    /// Adds a clause whose own figure starts at `figure`. What comes after that is its own, and
    /// what comes before may be shared.
    fn add_shared(&mut self, clause: &Clause, figure: usize, is_firm: bool) {
        let (passage, figure) = (self.passage, figure.max(clause.tokens.start));
        // In "the baseline rose by 0.1, and the skill by 0.2", the arm is not shared.
        let shares_arm = has_no_lead(passage, &passage.clauses[self.own]);
        self.rank += 1;
        for mention in self.mentions(clause.tokens.start..figure) {
            let is_shared = is_firm && (shares_arm || mention.facet() != Facet::Arm);
            let scope = if is_firm { Scope::Clause } else { Scope::Sentence };
            self.add(mention, scope, if is_shared { Tie::Firm } else { Tie::Taken });
        }
        self.add_clause(figure..clause.tokens.end, Scope::Sentence, Tie::Taken);
    }

    /// Adds a clause that says something of its own. Only its subject goes on: in "alpha was made
    /// for Heron 2 but adds 0.1", the skill and not the model.
    fn add_statement(&mut self, clause: &Clause, scope: Scope, tie: Tie) {
        self.rank += 1;
        for mention in self.mentions(clause.tokens.clone()) {
            let is_early = self.passage.unknown_in(clause.tokens.start..mention.tokens.start) == 0;
            if self.is_antecedent(mention) {
                self.add(
                    &Mention { stance: Stance::Plain, ..mention.clone() },
                    Scope::Clause,
                    Tie::Firm,
                );
            } else if is_early || mention.facet() == Facet::Report || !mention.facet().is_subject()
            {
                self.add(mention, scope, tie);
            } else {
                self.add(mention, scope, Tie::Loose);
            }
        }
    }

    /// "…alpha, which adds 0.1".
    fn is_antecedent(&self, mention: &Mention) -> bool {
        let (tokens, own) = (&self.passage.tokens, &self.passage.clauses[self.own]);
        let next = mention.tokens.end + usize::from(tokens.is(mention.tokens.end, &[","]));
        let is_exact = tokens.word(mention.tokens.start).is_none() && !mention.is_listed();
        is_exact
            && matches!(mention.facet(), Facet::Skill | Facet::Case)
            && next == own.tokens.start
            && tokens.is(next, &["which", "whose"])
            && self.is_open(own)
    }

    /// A verdict shares its names with the figures after it: "alpha improved on Heron 3, by 0.1".
    fn is_verdict(&self, figure: usize) -> bool {
        matches!(self.passage.figures[figure].form, Form::Verdict)
            && !matches!(self.figure.form, Form::Verdict)
    }

    fn add_clause(&mut self, tokens: Range<usize>, scope: Scope, tie: Tie) {
        self.rank += 1;
        for mention in self.mentions(tokens) {
            self.add(mention, scope, tie);
        }
    }

    fn earlier_sentences(&mut self) {
        let sentences = &self.passage.sentences[..self.passage.clauses[self.own].sentence];
        for (back, sentence) in sentences.iter().rev().take(SENTENCES).enumerate() {
            self.rank += 1;
            for mention in
                self.mentions(sentence.tokens.clone()).iter().filter(|it| it.facet().is_subject())
            {
                self.add(mention, Scope::Paragraph, if back == 0 { Tie::Firm } else { Tie::Loose });
            }
        }
    }

    /// Adds clues from outside the block. Words of the block's own come between them and the figure.
    fn outer(&mut self, clues: &[&Clue<'a>]) {
        let (passage, base) = (self.passage, self.rank + 1);
        let clause = &passage.clauses[self.own];
        let is_bare = passage.unknown_in(0..clause.tokens.end) <= 1
            && clause.sentence == 0
            && !self.address.is_set_against;
        for clue in clues {
            let is_demoted = clue.tie == Tie::Firm && !is_bare && !clue.scope.is_far();
            let is_other_side = self.address.is_set_against
                && clue.facet().is_subject()
                && !matches!(clue.facet(), Facet::Skill | Facet::Case);
            let tie = if is_other_side {
                Tie::Aside
            } else if is_demoted {
                Tie::Loose
            } else {
                clue.tie
            };
            self.rank = base + clue.rank;
            self.address.clues.push(Clue {
                rank: self.rank,
                tie,
                is_direct: tie == Tie::Firm && !clue.scope.is_far(),
                ..(*clue).clone()
            });
        }
    }
}
