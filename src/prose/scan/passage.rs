//! A block with all that scanning found in it.

use std::ops::Range;

use super::clause::{Clause, Divider, Sentence, Setting};
use super::count::Counted;
use super::figure::{Form, Written};
use super::find_figures::FigureFinder;
use super::find_mentions::Finder;
use super::mention::Mention;
use super::names::Names;
use super::numeral::Unit;
use super::said::{Facet, Said};
use super::token::Kind;
use super::tokens::Tokens;
use super::wording::Wording;
use super::{reference, split};
use crate::fact::{Facts, Name};
use crate::project::{Config, PageKind, Target};
use crate::prose::extract::{Block, Role, Syntax};
use crate::prose::vocabulary::Vocabulary;
use crate::term::Word;
use crate::version::Version;

pub struct Passage<'a> {
    pub block: &'a Block,
    pub tokens: Tokens<'a>,
    pub wording: Wording,
    /// In order of their start.
    pub mentions: Vec<Mention<'a>>,
    pub figures: Vec<Written<'a>>,
    /// One for each figure.
    pub settings: Vec<Setting>,
    pub sentences: Vec<Sentence>,
    pub clauses: Vec<Clause>,
    /// For each token, whether it is part of a name, as the number of "per 1,000 calls" is.
    pub is_named: Vec<bool>,
    /// The first few reports that a sentence names first, and so may go on to be about.
    pub subjects: Vec<Name>,
    /// For each token and the end, how many before it the checker does not know.
    unknown_before: Vec<usize>,
}

/// What a project's texts are scanned with.
pub struct Scanner<'a> {
    pub names: Names<'a>,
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
        let mut wording = Wording::of(&tokens);

        let in_cell = matches!(block.role, Role::Cell(_));
        let finder = Finder {
            tokens: &tokens,
            wording: &wording,
            names: &self.names,
            in_cell,
            found: Vec::new(),
        };
        let mentions = finder.find(self.linked(block, &tokens, page));
        let is_named = named(&tokens, &mentions);

        let finder = FigureFinder {
            tokens: &tokens,
            wording: &wording,
            mentions: &mentions,
            is_named: &is_named,
            found: Vec::new(),
            limit: 0,
        };
        let mut figures = finder.find(&block.links);
        if figures.iter().any(|figure| matches!(figure.form, Form::Citation(_) | Form::Number(_))) {
            // Beside a number, a superlative is checked as one of that number's words.
            figures.retain(|figure| !matches!(figure.form, Form::Superlative));
        }
        if let ([], [only], Role::Item(_)) = (&figures[..], &mentions[..], block.role)
            && matches!(only.said, Said::Skill(_) | Said::Case(Some(_)))
            && only.tokens == (0..tokens.len())
        {
            figures.push(Written::new(Form::Member, only.tokens.clone(), Counted::default()));
        }
        for mention in &mentions {
            // "Alpha and bravo both improved".
            let has_both =
                mention.is_listed() && tokens.is(mention.tokens.end, &["both", "all", "each"]);
            wording.understand(mention.tokens.start..mention.tokens.end + usize::from(has_both));
        }
        for figure in &figures {
            wording.understand(figure.span.clone());
        }

        let divider =
            Divider { tokens: &tokens, wording: &wording, mentions: &mentions, figures: &figures };
        let (mut sentences, clauses, settings) = divider.divide();
        let subjects = subjects(&tokens, &mentions, &mut sentences);
        let mut unknown_before = vec![0];
        for at in 0..tokens.len() {
            unknown_before.push(unknown_before[at] + usize::from(!wording.is_known(at)));
        }
        Passage {
            block,
            tokens,
            wording,
            mentions,
            figures,
            settings,
            sentences,
            clauses,
            is_named,
            subjects,
            unknown_before,
        }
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
                found.extend(version.map(|version| (version, text)));
            }
        }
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

/// The first report that each sentence names, with the rest of its list. Notes in each sentence how
/// many of them came before it.
fn subjects(tokens: &Tokens, mentions: &[Mention], sentences: &mut [Sentence]) -> Vec<Name> {
    // Two already leave a figure unchecked.
    const ENOUGH: usize = 4;
    let is_subject =
        |it: &&Mention| it.facet() == Facet::Report && !tokens.is_possessive(it.tokens.end);
    let (mut found, mut reports) = (Vec::new(), mentions.iter().filter(is_subject).peekable());
    for sentence in sentences {
        sentence.subjects_before = found.len();
        let mut wanted = reports.peek().map_or(0, |first| first.list.1);
        while let Some(mention) = reports.next_if(|it| it.tokens.start < sentence.tokens.end) {
            let id = mention
                .said
                .report()
                .filter(|id| wanted > 0 && found.len() < ENOUGH && !found.contains(*id));
            found.extend(id.cloned());
            wanted = wanted.saturating_sub(1);
        }
    }
    found
}

/// For each token, whether it is in the name of an arm or a measure, and so starts no figure.
fn named(tokens: &Tokens, mentions: &[Mention]) -> Vec<bool> {
    let is_money = |at| {
        tokens.has(at, Word::Cost) || tokens.number(at).is_some_and(|it| it.unit == Unit::Dollars)
    };
    let mut is_named = vec![false; tokens.len()];
    for mention in mentions {
        let start = mention.tokens.start;
        // "We ran a thousand calls" has a figure in it.
        let is_rate = || {
            tokens.is(start, &["per", "/"]) || (start.saturating_sub(12)..start + 12).any(is_money)
        };
        if mention.facet() == Facet::Arm || (mention.facet() == Facet::Per && is_rate()) {
            is_named[mention.tokens.clone()].fill(true);
        }
    }
    is_named
}

impl<'a> Passage<'a> {
    /// The mentions that start among some tokens.
    pub fn mentions_in(&self, tokens: Range<usize>) -> &[Mention<'a>] {
        let place = |at| self.mentions.partition_point(|mention| mention.tokens.start < at);
        &self.mentions[place(tokens.start.min(tokens.end))..place(tokens.end)]
    }

    /// How many of some tokens the checker does not know.
    pub fn unknown_in(&self, tokens: Range<usize>) -> usize {
        self.unknown_before[tokens.end].saturating_sub(self.unknown_before[tokens.start])
    }

    pub fn is_all_known(&self) -> bool {
        self.unknown_in(0..self.tokens.len()) == 0
    }

    /// Whether a token is a word such as "previous", and not the start of a name: "the previous model".
    pub fn points_away_at(&self, at: usize) -> bool {
        let is_name = || self.mentions_in(at..at + 1).iter().any(|it| it.facet().is_subject());
        self.wording.means(at, Word::Elsewhere) && !is_name()
    }

    /// The clause that a token is in.
    pub fn clause_at(&self, at: usize) -> &Clause {
        &self.clauses
            [self.clauses.partition_point(|clause| clause.tokens.start <= at).saturating_sub(1)]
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
        let sentence = |at| &self.sentences[self.clause_at(at).sentence].tokens;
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
