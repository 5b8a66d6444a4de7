//! A block with all that scanning found in it.

use std::ops::Range;

use super::mention::Finder;
use super::names::Names;
use super::term::{self, Term};
use super::tokens::Tokens;
use super::{Kind, Query, Said, Spot, Use, class, clause, reference, split};
use crate::fact::Facts;
use crate::project::{Config, PageKind, Target};
use crate::prose::extract::{Block, Syntax};
use crate::prose::vocabulary::Vocabulary;
use crate::version::Version;

pub struct Passage<'a> {
    pub block: &'a Block,
    pub tokens: Tokens<'a>,
    /// In order of their start.
    pub terms: Vec<Term<'a>>,
    /// What stands past either end.
    pub(super) nothing: Term<'a>,
    pub setting: Setting,
}

/// What the rest of its text says of a passage. Scanning leaves it empty.
#[derive(Default)]
pub struct Setting {
    /// For each sentence, the place of its first term, and what stands around it.
    pub around: Vec<(usize, Query)>,
    /// The names of the items of the list that it leads into.
    pub members: Vec<Said>,
    /// Whether it is a table's header, whose verdicts claim nothing.
    pub is_header: bool,
    /// Whether its number only labels its row.
    pub is_label: bool,
}

/// What a project's texts are scanned with.
pub struct Scanner<'a> {
    names: Names<'a>,
    vocabulary: Vocabulary,
    pub config: &'a Config,
}

impl<'a> Scanner<'a> {
    pub fn new(facts: &'a Facts, config: &'a Config) -> Self {
        let names = Names::new(facts, config);
        Self { names, vocabulary: Vocabulary::new(&config.vocabulary), config }
    }

    /// `page` is what the block's links are relative to.
    pub fn scan(&'a self, block: &'a Block, page: &PageKind) -> Passage<'a> {
        let mut tokens =
            Tokens::new(&block.text, split::split(block, &self.names), &self.vocabulary);
        reference::mark(&mut tokens, &self.names, block);
        let finder = Finder { names: &self.names, in_cell: block.cell().is_some() };
        let terms = term::terms(&tokens, &finder, block, self.follow_links(block, &tokens, page));
        let (nothing, setting) = Default::default();
        let mut passage = Passage { block, tokens, terms, nothing, setting };
        for at in 0..passage.terms.len() {
            if let Some(words) = class::as_verb(passage.at(at)) {
                passage.terms[at].words = words;
            }
            passage.terms[at].letter = class::letter(passage.at(at));
        }
        clause::divide(&mut passage);
        passage
    }

    /// Marks the tokens of the links that are no citations. Gives the reports and versions whose
    /// pages they lead to, each with its tokens.
    fn follow_links(
        &self,
        block: &Block,
        tokens: &Tokens,
        page: &PageKind,
    ) -> Vec<(Said, Range<usize>)> {
        let mut addresses = Vec::new();
        for (place, link) in
            block.links.iter().enumerate().filter(|(_, it)| it.citation().is_none())
        {
            let text = tokens.within(&link.range);
            tokens.mark_linked(text.clone());
            match Target::authored(&link.target, page, self.config) {
                _ if link.syntax == Syntax::Image
                    || text.is_empty()
                    || link.target.starts_with('#') => {}
                Target::External => tokens.mark(text, Use::Sourced(place)),
                target => addresses.push((target, text)),
            }
        }
        let bare = tokens.all().filter(|it| it.kind() == Some(&Kind::Url));
        addresses.extend(
            bare.map(|it| (Target::authored(it.text(), page, self.config), it.at..it.at + 1)),
        );
        let mut found = Vec::new();
        for (target, text) in addresses {
            let Some((report, version)) = self.page_at(target) else { continue };
            found.push((report, text.clone()));
            if let (Some(version), true) = (version, term::is_meant(tokens.at(text.start))) {
                found.push((version, text));
            }
        }
        found.sort_by_key(|(_, text)| text.start);
        found
    }

    /// The report, and perhaps the version, whose page is at an address.
    fn page_at(&self, target: Target) -> Option<(Said, Option<Said>)> {
        let Target::Internal { address, .. } = target else { return None };
        let address = address.strip_prefix(&self.config.base_url.folder()).unwrap_or(&address);
        let mut parts = address.strip_prefix("reports/")?.split('/');
        let id = parts.next().filter(|id| self.names.is_report(id))?;
        let version = parts.next().filter(|it| !it.is_empty()).map(str::parse::<Version>);
        let version =
            version.transpose().ok()?.map(|it| Said::Version(Some(it.to_string().into())));
        Some((Said::Report(id.into()), version))
    }
}

impl Passage<'_> {
    pub fn at(&self, at: usize) -> Spot<'_> {
        Spot { passage: self, at }
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Spot<'_>> + Clone {
        (0..self.terms.len()).map(|at| self.at(at))
    }

    pub fn sentences(&self) -> impl DoubleEndedIterator<Item = Spot<'_>> {
        self.all().filter(|it| it.at == it.sentence.start)
    }

    /// The term that a token is in.
    pub fn term_at(&self, token: usize) -> Spot<'_> {
        self.at(self.terms.partition_point(|term| term.tokens.start <= token).saturating_sub(1))
    }

    /// The terms that some tokens are in.
    pub fn terms_in(&self, tokens: Range<usize>) -> impl Iterator<Item = Spot<'_>> + Clone {
        let end = tokens.clone().next_back().map_or(0, |last| self.term_at(last).at + 1);
        (self.term_at(tokens.start).at..end).map(|at| self.at(at))
    }

    /// The tokens from one term up to another.
    pub fn tokens_of(&self, terms: &Range<usize>) -> Range<usize> {
        self.terms[terms.start].tokens.start..self.terms[terms.end - 1].tokens.end
    }

    /// Where some tokens stand in the source.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.block.span(self.tokens.range(tokens))
    }

    /// The sentence around some tokens, cut to a line or two.
    pub fn quote(&self, tokens: &Range<usize>) -> String {
        self.sentence(tokens, 60).concat()
    }

    /// What stands before some tokens in their sentence, they, and what follows, as far as `reach`
    /// bytes from their start.
    pub fn sentence(&self, tokens: &Range<usize>, reach: usize) -> [String; 3] {
        if tokens.is_empty() {
            return Default::default();
        }
        let sentence = |at| self.tokens_of(&self.term_at(at).sentence);
        let (first, last) = (sentence(tokens.start).start, sentence(tokens.end - 1).end);
        let sentence = self.tokens.range(first.min(tokens.start)..last.max(tokens.end));
        let (text, figure) = (self.tokens.text, self.tokens.range(tokens.clone()));
        let mut start =
            text.ceil_char_boundary(sentence.start.max(figure.start.saturating_sub(reach)));
        let mut end = text.floor_char_boundary(sentence.end.min(figure.start + reach));
        // No word or number is cut in two.
        if start > sentence.start {
            start += text[start..figure.start].find(' ').map_or(0, |space| space + 1);
        }
        if end < sentence.end {
            end = text[..end].rfind(' ').filter(|space| *space > figure.start).unwrap_or(end);
        }
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let middle = figure.end.min(end);
        [
            format!("{}{}", cut(start > sentence.start), &text[start..figure.start]),
            text[figure.start..middle].to_owned(),
            format!("{}{}", &text[middle..end], cut(end < sentence.end)),
        ]
    }
}
