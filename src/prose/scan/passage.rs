//! A block with all that scanning found in it.

use std::ops::Range;

use super::mention::Finder;
use super::names::Names;
use super::said::Said;
use super::spot::Spot;
use super::term::{self, Term};
use super::token::Kind;
use super::tokens::Tokens;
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
    config: &'a Config,
}

impl<'a> Scanner<'a> {
    pub fn new(facts: &'a Facts, config: &'a Config) -> Self {
        Self {
            names: Names::new(facts, config),
            vocabulary: Vocabulary::new(&config.vocabulary),
            config,
        }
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
        let version = match parts.next().unwrap_or_default() {
            "" => None,
            version => Some(version.parse::<Version>().ok()?.to_string().into()),
        };
        Some((Said::Report(id.into()), version.map(|version| Said::Version(Some(version)))))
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
    pub fn terms_in(
        &self,
        tokens: &Range<usize>,
    ) -> impl Iterator<Item = Spot<'_, 'a>> + Clone + use<'_, 'a> {
        let (first, last) =
            (self.term_at(tokens.start).at, self.term_at(tokens.end.saturating_sub(1)).at);
        (first..if tokens.is_empty() { 0 } else { last + 1 }).map(|at| self.at(at))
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
        const REACH: usize = 60;
        if tokens.is_empty() {
            return String::new();
        }
        let sentence = |at| {
            let terms = &self.terms[self.term_at(at).sentence.clone()];
            terms[0].tokens.start.min(at)..terms[terms.len() - 1].tokens.end.max(at + 1)
        };
        let (text, figure) = (self.tokens.text, self.tokens.range(tokens.clone()));
        let sentence =
            self.tokens.range(sentence(tokens.start).start..sentence(tokens.end - 1).end);
        let mut start =
            text.ceil_char_boundary(sentence.start.max(figure.start.saturating_sub(REACH)));
        let mut end = text.floor_char_boundary(sentence.end.min(figure.start + REACH));
        // No word or number is cut in two.
        if start > sentence.start {
            start += text[start..figure.start].find(' ').map_or(0, |space| space + 1);
        }
        if end < sentence.end {
            end = text[..end].rfind(' ').filter(|space| *space > figure.start).unwrap_or(end);
        }
        let cut = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{}{}", cut(start > sentence.start), &text[start..end], cut(end < sentence.end))
    }
}
