//! Which reports a block names, and so which one a tally in it is about.

use std::collections::HashMap;
use std::ops::Range;

use super::extract::{Block, Role, Syntax};
use super::label::captions;
use super::scan::{Kind, NameKind, Tokens};
use super::surroundings::Surroundings;
use super::{Checker, Prose};
use crate::project::Target;

/// Two candidates already leave a tally unchecked, so there is no use in remembering many.
const CANDIDATES: usize = 4;

#[derive(Debug, Clone)]
pub struct Mention {
    pub id: String,
    /// The first token at or after it.
    pub at: usize,
    /// The token after its last.
    pub end: usize,
    /// Whether it is one of a list of reports.
    pub listed: bool,
    possessive: bool,
    /// For a link to a superseded version's page, that version.
    pub version: Option<String>,
}

pub fn add_candidate(candidates: &mut Vec<String>, id: &str) {
    if candidates.len() < CANDIDATES && !candidates.iter().any(|known| known == id) {
        candidates.push(id.to_owned());
    }
}

/// A block, scanned.
pub struct Paragraph<'a> {
    pub block: &'a Block,
    pub tokens: Tokens<'a>,
    pub mentions: Vec<Mention>,
    /// For each token, whether it is in the text of a link that is no citation.
    pub linked: Vec<bool>,
    /// The counts that stand after their labels, each with the start of its label.
    pub captions: HashMap<usize, usize>,
    /// The first token of each sentence.
    sentences: Vec<usize>,
    /// For each sentence, the first report named in each of those before it.
    earlier: Vec<Vec<String>>,
}

impl<'a> Paragraph<'a> {
    pub fn scan(block: &'a Block, checker: &Checker, prose: &Prose) -> Self {
        let tokens = Tokens::scan(block, &checker.names, &checker.vocabulary);
        let mentions = mentions(block, &tokens, checker, prose);
        let sentences: Vec<usize> = [0]
            .into_iter()
            .chain((0..tokens.len()).filter(|&at| tokens.ends_sentence(at)).map(|at| at + 1))
            .collect();
        let mut linked = vec![false; tokens.len()];
        block
            .links
            .iter()
            .filter(|link| link.citation().is_none())
            .for_each(|link| linked[tokens.within(&link.range)].fill(true));
        let captions = captions(&tokens, &checker.vocabulary);
        let mut paragraph =
            Self { block, tokens, mentions, linked, captions, sentences, earlier: Vec::new() };
        let mut named = Vec::new();
        for &start in &paragraph.sentences {
            paragraph.earlier.push(named.clone());
            let mut subjects = paragraph
                .mentions_in(paragraph.sentence(start))
                .iter()
                .filter(|mention| !mention.possessive);
            let first = subjects.next();
            let rest_of_list = subjects
                .take_while(|mention| mention.listed && first.is_some_and(|first| first.listed));
            first
                .into_iter()
                .chain(rest_of_list)
                .for_each(|mention| add_candidate(&mut named, &mention.id));
        }
        paragraph
    }

    fn sentence_number(&self, at: usize) -> usize {
        self.sentences.partition_point(|&start| start <= at) - 1
    }

    /// The tokens of the sentence that a token is in.
    pub fn sentence(&self, at: usize) -> Range<usize> {
        let number = self.sentence_number(at);
        self.sentences[number]..self.sentences.get(number + 1).copied().unwrap_or(self.tokens.len())
    }

    pub fn mentions_in(&self, tokens: Range<usize>) -> &[Mention] {
        let place = |at| self.mentions.partition_point(|mention| mention.at < at);
        &self.mentions[place(tokens.start)..place(tokens.end)]
    }

    /// The nearest report named earlier in a token's sentence.
    pub fn nearest(&self, at: usize) -> Option<&Mention> {
        self.mentions_in(self.sentence(at).start..at + 1).last()
    }

    /// Whether a mention only interrupts a sentence about another report, and ends before `at`:
    /// "Report A, unlike Report B, has…".
    pub fn is_aside(&self, mention: &Mention, at: usize) -> bool {
        let (tokens, start) = (&self.tokens, mention.at);
        const REACH: usize = 10;
        let interrupts =
            [", unlike", ", like", ", not"].iter().any(|words| tokens.follows(start, words))
                || (start.saturating_sub(REACH)..start)
                    .rfind(|&at| tokens.is(at, &[","]))
                    .is_some_and(|comma| tokens.is(comma + 1, &["which"]));
        let bracket = |at: &usize| tokens.is(*at, &["(", ")"]);
        let opened = (start.saturating_sub(REACH)..start)
            .rfind(bracket)
            .is_some_and(|at| tokens.is(at, &["("]));
        let shut =
            (mention.end..at).take(REACH).find(bracket).is_some_and(|at| tokens.is(at, &[")"]));
        let closed =
            (opened && shut) || (interrupts && mention.end < at && tokens.is(mention.end, &[","]));
        let earlier = self.mentions_in(self.sentence(start).start..start).last();
        closed && earlier.is_some_and(|earlier| earlier.id != mention.id)
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.block.role, Role::Cell(_))
    }

    /// The reports that a token may be about, if its own sentence has not named one.
    pub fn candidates(&self, at: usize, around: &Surroundings) -> Vec<String> {
        let mut candidates = self.earlier[self.sentence_number(at)].clone();
        around.reports.iter().for_each(|id| add_candidate(&mut candidates, id));
        candidates
    }

    /// Whether the block is a skill's name and little else.
    pub fn is_skill(&self) -> bool {
        self.tokens.len() <= 4
            && self.tokens.list.iter().any(|token| token.kind == Kind::Name(NameKind::Skill))
    }

    /// The sentence around some tokens, cut to a line or two.
    pub fn quote(&self, tokens: &Range<usize>) -> String {
        const REACH: usize = 60;
        if tokens.is_empty() {
            return String::new();
        }
        let (text, figure) = (self.tokens.text, self.tokens.range(tokens.clone()));
        let sentence =
            self.tokens.range(self.sentence(tokens.start).start..self.sentence(tokens.end - 1).end);
        let start = text.ceil_char_boundary(sentence.start.max(figure.start.saturating_sub(REACH)));
        let end = text.floor_char_boundary(sentence.end.min(figure.start + REACH));
        let cut = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{}{}", cut(start > sentence.start), &text[start..end], cut(end < sentence.end))
    }
}

/// The report, and perhaps the version, whose page a link leads to.
fn linked_report(url: &str, checker: &Checker, prose: &Prose) -> Option<(String, Option<String>)> {
    let Target::Internal { address, .. } = Target::authored(url, prose.page, checker.config) else {
        return None;
    };
    let address = address.strip_prefix(&checker.config.base_url.folder()).unwrap_or(&address);
    let mut parts = address.strip_prefix("reports/")?.split('/');
    let id = parts.next().filter(|id| checker.names.is_report(id) && !url.starts_with('#'))?;
    match parts.next().unwrap_or_default() {
        "" => Some((id.to_owned(), None)),
        version => version
            .parse::<crate::version::Version>()
            .ok()
            .map(|version| (id.to_owned(), Some(version.to_string()))),
    }
}

fn mentions(block: &Block, tokens: &Tokens, checker: &Checker, prose: &Prose) -> Vec<Mention> {
    let possessive = |next: usize| {
        tokens.is(next, &["'", "’"]) && tokens.touches(next) && tokens.is(next + 1, &["s"])
    };
    let mut found: Vec<Mention> = Vec::new();
    let mut add = |(id, version), tokens: Range<usize>| {
        let (at, end) = (tokens.start, tokens.end);
        found.push(Mention { id, at, end, listed: false, possessive: possessive(end), version });
    };
    let mut covered = vec![false; tokens.len()];
    for link in
        block.links.iter().filter(|link| link.syntax != Syntax::Image && !link.range.is_empty())
    {
        if let Some(report) = linked_report(&link.target, checker, prose) {
            let inside = tokens.within(&link.range);
            for at in inside.clone() {
                covered[at] |=
                    matches!(tokens.kind(at), Some(Kind::Report { id, .. }) if *id == report.0);
            }
            add(report, inside);
        }
    }
    for (at, token) in tokens.list.iter().enumerate().filter(|(at, _)| !covered[*at]) {
        match &token.kind {
            Kind::Report { id, .. } => add((id.clone(), None), at..at + 1),
            Kind::Url => linked_report(tokens.text_of(at), checker, prose)
                .into_iter()
                .for_each(|report| add(report, at..at + 1)),
            _ => {}
        }
    }
    found.sort_by_key(|mention| mention.at);
    for next in 1..found.len() {
        let (between, start) = (found[next - 1].end..found[next].at, found[next].at);
        let joined = (1..=2).contains(&between.len())
            && between.clone().all(|at| {
                tokens.is(
                    at,
                    &[
                        ",", "and", "or", "to", "through", "&", "–", "-", "/", "+", "vs", "versus",
                        "plus",
                    ],
                )
            });
        // "Unlike Report A, Report B has…" is no list.
        let new_subject = between.len() == 1
            && tokens.is(between.start, &[","])
            && tokens.text_of(start).starts_with(['R', 'r']);
        if joined && !new_subject && found[next - 1].id != found[next].id {
            (found[next - 1].listed, found[next].listed) = (true, true);
        }
    }
    found
}
