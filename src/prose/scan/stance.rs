//! Which mentions stand in a list, and which are only set beside the subject.

use super::cursor::Cursor;
use super::mention::{Mention, Stance};
use super::said::Facet;
use super::tokens::Tokens;
use super::wording::Wording;
use crate::term::Word;

pub(super) fn settle(tokens: &Tokens, wording: &Wording, found: &mut [Mention]) {
    let mut reader = Reader { tokens, wording, found };
    reader.join_lists();
    for place in 0..reader.found.len() {
        reader.found[place].stance = reader.stance(place);
    }
}

struct Reader<'r, 't, 'm> {
    tokens: &'r Tokens<'t>,
    wording: &'r Wording,
    found: &'r mut [Mention<'m>],
}

impl Reader<'_, '_, '_> {
    /// Notes which mentions stand in a list, from the last back, since "a, b" is one only before "and c".
    fn join_lists(&mut self) {
        let subjects: Vec<usize> =
            (0..self.found.len()).filter(|&place| self.found[place].facet().is_subject()).collect();
        let mut joined = vec![false; subjects.len() + 1];
        for next in (1..subjects.len()).rev() {
            let (first, second) = (&self.found[subjects[next - 1]], &self.found[subjects[next]]);
            let mut between = Cursor::new(self.tokens, first.tokens.end);
            let is_comma = between.eat_one_of(&[","]);
            let has_word = between.eat(&[Word::Joiner]);
            between.eat(&[Word::Article]);
            // "#1, #2 have" is a list, and "Unlike Report 1, Report 2 has" is not.
            let is_bare_report =
                second.facet() == Facet::Report && !second.words.starts_with(['R', 'r']);
            let is_joined = between.at == second.tokens.start
                && (has_word || (is_comma && (joined[next + 1] || is_bare_report)));
            joined[next] = first.facet() == second.facet()
                && first.said != second.said
                && (is_joined || first.tokens == second.tokens);
        }
        let mut start = 0;
        for end in (1..=subjects.len()).filter(|end| !joined[*end]) {
            for (place, mention) in subjects[start..end].iter().enumerate() {
                self.found[*mention].list = (place, end - start);
            }
            start = end;
        }
    }

    /// The stance of one mention, once those before it have theirs.
    fn stance(&self, place: usize) -> Stance {
        let (tokens, mention) = (self.tokens, &self.found[place]);
        let earlier = &self.found[place.saturating_sub(4)..place];
        if mention.list.0 > 0 {
            let first = earlier.iter().rfind(|other| other.facet() == mention.facet());
            return first.map_or(mention.stance, |first| first.stance);
        }
        let mut before = Cursor::new(tokens, mention.tokens.start);
        while !before.is_after(Word::Contrast)
            && (before.back_over_quotes()
                || before.back(&[Word::Determiner])
                || before.back_one_of(&["even"]))
        {}
        let is_version_aside = mention.facet() == Facet::Version
            && before.is_after(Word::VersionAside)
            && !tokens.follows(before.at, "the superseded")
            && tokens
                .phrase_before(before.at, Word::About)
                .is_none_or(|start| start + 1 == before.at);
        let is_contrasted = |cursor: Cursor| {
            tokens
                .phrase_before(cursor.at, Word::Contrast)
                .is_some_and(|start| self.wording.starts_at(start) || start + 1 < cursor.at)
        };
        let mut linked = before;
        let has_preposition = linked.back(&[Word::About]);
        // "Unlike alpha on Heron 3" sets both aside.
        let continues_aside = earlier.iter().any(|other| {
            other.stance == Stance::Aside
                && other.tokens.end >= linked.at
                && other.facet() != Facet::Version
        });
        let is_left = mention.facet() == Facet::Model
            && !mention.is_listed()
            && tokens.follows(before.at, "from");
        if is_version_aside
            || is_left
            || is_contrasted(before)
            || is_contrasted(linked)
            || continues_aside
        {
            return Stance::Aside;
        }
        let is_known = |at: usize| {
            at >= tokens.len()
                || self.wording.is_known(at)
                || earlier.iter().any(|other| other.tokens.contains(&at))
        };
        let is_name = mention.facet().is_subject()
            && !self
                .wording
                .words(mention.tokens.start)
                .has_any(&[Word::WithSkill, Word::Baseline]);
        let after_unknown = is_name && !has_preposition && !is_known(before.at.wrapping_sub(1));
        // A report often speaks of another's figures: "Report 7 revisits a lift of…".
        let before_unknown =
            mention.facet() == Facet::Report && !has_preposition && !is_known(mention.tokens.end);
        if after_unknown || before_unknown { Stance::Weak } else { mention.stance }
    }
}
