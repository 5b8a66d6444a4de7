//! A block with all that scanning found in it.

use std::ops::Range;

use super::mention::Finder;
use super::names::Names;
use super::said::Said;
use super::spot::Spot;
use super::term::{self, Term};
use super::tokens::{Kind, Tokens};
use super::{class, clause, reference, split};
use crate::fact::Facts;
use crate::project::{Config, PageKind, Target};
use crate::prose::extract::{Block, Role, Syntax};
use crate::prose::vocabulary::Vocabulary;
use crate::version::Version;

pub struct Passage<'a> {
    pub block: &'a Block,
    pub tokens: Tokens<'a>,
    /// In order of their start.
    pub terms: Vec<Term<'a>>,
    /// What stands past either end.
    pub(super) nothing: Term<'a>,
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
        let cited = block.links.iter().filter(|link| link.citation().is_some());
        let citations: Vec<usize> = cited.map(|link| link.range.start).collect();
        let list = split::split(block, &self.names, &citations);
        let mut tokens = Tokens::new(&block.text, list, citations, &self.vocabulary);
        reference::mark(&mut tokens, &self.names, block);

        let in_cell = matches!(block.role, Role::Cell(_));
        let finder = Finder { tokens: &tokens, names: &self.names, in_cell };
        let mut terms = term::terms(&finder, block, self.linked(block, &tokens, page));
        for at in 0..terms.len() {
            class::as_verb(&mut terms, at);
            terms[at].letter = class::letter(&terms, at, &tokens);
        }
        clause::divide(&mut terms, &tokens);
        Passage { block, tokens, terms, nothing: Term::default() }
    }

    /// The reports and versions whose pages a block links to, each with the link's tokens.
    fn linked(&self, block: &Block, tokens: &Tokens, page: &PageKind) -> Vec<(Said, Range<usize>)> {
        let links = block.links.iter().filter(|link| link.syntax != Syntax::Image);
        let links = links.map(|link| (link.target.as_str(), tokens.within(&link.range)));
        let bare = (0..tokens.len()).filter(|&at| tokens.kind(at) == Some(&Kind::Url));
        let mut found = Vec::new();
        for (url, text) in links.chain(bare.map(|at| (tokens.text_of(at), at..at + 1))) {
            if let Some((report, version)) = self.page_at(url, page).filter(|_| !text.is_empty()) {
                found.push((report, text.clone()));
                let version = version.filter(|_| term::is_meant(tokens, text.start));
                found.extend(version.map(|version| (version, text)));
            }
        }
        found.sort_by_key(|(_, text)| text.start);
        found
    }

    /// The report, and perhaps the version, whose page is at an address.
    fn page_at(&self, url: &str, page: &PageKind) -> Option<(Said, Option<Said>)> {
        if url.starts_with('#') || url.starts_with("fig:") {
            return None;
        }
        let Target::Internal { address, .. } = Target::authored(url, page, self.config) else {
            return None;
        };
        let address = address.strip_prefix(&self.config.base_url.folder()).unwrap_or(&address);
        let mut parts = address.strip_prefix("reports/")?.split('/');
        let id = parts.next().filter(|id| self.names.is_report(id))?;
        let version = parts.next().filter(|it| !it.is_empty()).map(str::parse::<Version>);
        let version =
            version.transpose().ok()?.map(|it| Said::Version(Some(it.to_string().into())));
        Some((Said::Report(id.into()), version))
    }
}

impl<'a> Passage<'a> {
    pub fn at(&self, at: usize) -> Spot<'_, 'a> {
        Spot { passage: self, at }
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Spot<'_, 'a>> + Clone {
        (0..self.terms.len()).map(|at| self.at(at))
    }

    /// The term that a token is in.
    pub fn term_at(&self, token: usize) -> Spot<'_, 'a> {
        self.at(self.terms.partition_point(|term| term.tokens.start <= token).saturating_sub(1))
    }

    /// The terms that some tokens are in.
    pub fn terms_in(&self, tokens: Range<usize>) -> impl Iterator<Item = Spot<'_, 'a>> + Clone {
        let end = tokens.clone().next_back().map_or(0, |last| self.term_at(last).at + 1);
        (self.term_at(tokens.start).at..end).map(|at| self.at(at))
    }

    /// The tokens from one term up to another.
    pub fn tokens_of(&self, terms: &Range<usize>) -> Range<usize> {
        self.terms[terms.start].tokens.start..self.terms[terms.end - 1].tokens.end
    }

    pub fn words(&self, tokens: Range<usize>) -> &'a str {
        &self.tokens.text[self.tokens.range(tokens)]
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
