//! Why some words may not assert what they seem to.

use super::query::{Query, Reach};
use super::scene::Scene;
use crate::prose::extract::covers;
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Spot};
use crate::term::Word;

/// With more unknown words than this, a sentence is too little understood to be called false.
const MOST_UNKNOWN: usize = 3;
/// Nor is one with more terms than this.
const MOST_TERMS: usize = 28;

#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub why: String,
    /// Whether the claim is left unread even if it would be true. Otherwise it is only never
    /// called false.
    pub is_firm: bool,
}

impl Doubt {
    pub fn firm(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_firm: true }
    }

    pub fn slight(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_firm: false }
    }
}

/// Whether a word such as "if" or "expected" governs a claim.
fn supposes(own: Spot, word: Spot) -> bool {
    // "If you want a saving, there are two" supposes only its first clause.
    let is_condition = word.is(&["if", "unless", "whether", "want", "wanted"]);
    let is_cut_off =
        || word.sentence().after().any(|it| it.at < own.at && it.is(&["but", ";", "yet", "—"]));
    let governs =
        || word.clause == own.clause || (word.at < own.at && !is_condition && !is_cut_off());
    word.has(Word::Rerun) || (word.has(Word::Supposing) && governs())
}

/// Whether a word makes a claim one of something else: "the previous", "together", "of those".
fn points_away(own: Spot, word: Spot) -> bool {
    let is_rest = word.is(&["other"]) && own.clause().holds(&[SUPERLATIVE, COMPARATIVE, BEATS]);
    let is_time =
        word.is(&["before"]) && (word.next().letter != SILENT || word.next().has(Word::Determiner));
    let is_plain = word.letter == SILENT && word.link.is_none() && !is_rest && !is_time;
    is_plain && word.has_any(&[Word::Elsewhere, Word::Summed, Word::Narrowing])
}

/// Whether a noun narrows a claim to something that has no name: "on one hard case".
fn narrows(own: Spot, noun: Spot, query: &Query) -> bool {
    let is_one = noun.letter == NOUN && !noun.is_plural() && !noun.has(Word::ThatPart);
    let facet = if noun.has(Word::Cases) { Facet::Case } else { Facet::Run };
    let ranges = |it: Spot| it.is_near(noun, 3) && matches!(it.letter, QUANTIFIER | ONLY);
    let is_named = query.is_within(facet, Reach::Header) || noun.prev().letter == NAME;
    let is_counted = own.letter == SUPERLATIVE
        || noun.follows(&["per", "by"])
        || noun.has(Word::PerCase)
        || (own.is_count() && noun.at <= own.at + 2);
    let is_part = is_one && noun.has_any(&[Word::Cases, Word::Runs]);
    is_part && !is_named && !is_counted && !noun.clause().before().any(ranges)
}

/// Whether a word makes a claim one that no fact answers: "error rate", "on SWE-bench", "significantly more".
fn renames(own: Spot, word: Spot) -> bool {
    let next = word.next();
    let is_measure = next.is(&["rate"]) || next.has(Word::Latency) || next.names(Facet::Metric);
    let is_name = word.is_tied() && word.text().chars().filter(|c| c.is_uppercase()).count() > 1;
    let is_stronger = word.is(&["significantly", "statistically", "clearly", "clear"])
        && matches!(own.letter, COMPARATIVE | BEATS | DIRECTION);
    let is_renamed = is_name || (is_measure && own.is_number() && !word.prev().is_measured());
    is_stronger || (word.letter == UNKNOWN && is_renamed)
}

/// Whether a word may be what a claim is really said of, or make its clause a mere mention.
fn qualifies(own: Spot, word: Spot) -> bool {
    let (is_verdict, is_later) = (own.letter == VERDICT, word.at > own.at);
    if word.letter != UNKNOWN {
        // "We improved alpha" and "it improved by a tenth" give no verdict.
        let is_object = word.is_measured()
            || word.is(&["its", "their", "our"])
            || (word.is(&["by", "to"]) && own.way().is_some());
        return (is_verdict && !own.has(Word::Helping) && word.at == own.at + 1 && is_object)
            || (own.is_number() && word.letter == SUPERLATIVE);
    }
    let is_owned = word.next().is(&["of", "for", "about"])
        && word.clause().after().take(3).any(|it| it.is_measured());
    let is_object =
        word.follows(&["on", "in", "to", "for", "at"]) || (is_verdict && word.back().at == own.at);
    let is_verb = word.prev().is_measured() && word.text().ends_with("ed");
    let is_subject = is_verdict && word.at + 1 == own.at && !is_verb;
    let opens_clause = word.next().is(&["that", "once", "when"]);
    is_owned || is_subject || if is_later { is_object } else { opens_clause }
}

/// Whether a claim leans on other clauses in a sentence with much that is not understood, or
/// stands in a clause that may define or narrow something.
fn is_far_fetched(own: Spot, query: &Query) -> bool {
    let is_borrowed =
        |facet| query.get(facet).is_some_and(|it| it.is_loose || it.reach == Reach::Earlier);
    let leans = own.clause().holds(&[UNKNOWN])
        || [Facet::Skill, Facet::Case, Facet::Measure].map(is_borrowed).contains(&true);
    let points_back = own.clause().has_any(&[Word::Pronoun, Word::Which, Word::ThatPart]);
    let (opening, sentence) = (own.opening(), || own.sentence());
    let defines = opening.at > own.sentence.start && opening.is(&["when", "where", "once"]);
    let is_named =
        query.is_within(Facet::Report, Reach::Sentence) || own.clause().any(|it| it.is_measured());
    // "Among the open models, …"
    let frames = |it: Spot| it.letter == UNKNOWN && it.opening().is(&["among", "amongst", "for"]);
    // "It stops short of calling it…", "under a higher floor, it would…"
    let is_governed = own.clause().before().filter(|it| it.letter == UNKNOWN).count() > 1
        && own.letter == VERDICT;
    let is_supposed = own.sentence().says(&["would", "could", "might"])
        || (own.sentence().says(&["will"]) && own.claim().is_none_or(|it| it.bound.is_some()));
    // One part is set against another, so their slots may differ in a way that is not read.
    let is_turning = sentence().says(&["yet", "still", "since", "because", "though", "although"])
        || (sentence().says(&["but", "while", "whereas"])
            && sentence().holds(&[UNKNOWN, NEGATION]));
    // "Before we added the skill, …"
    let first = own.passage.at(own.sentence.start).tokens.start;
    let is_earlier = own.passage.tokens.is(first, &["before", "until"]);
    // "They fall in the mixed group", "the fall in that case".
    let is_idiom = own.letter == DIRECTION
        && (own.clause().holds(&[VERDICT, AS])
            || (own.prev().is(&["the"]) && own.next().is(&["in"])));
    // "The runner waits 300 s" and "temperatures went from 0.2 to 0.9" have subjects of their own.
    let is_of_another = !points_back
        && own.clause().find(|it| it.letter != SILENT).is_some_and(|it| it.letter == UNKNOWN)
        && match query.reach(Facet::Skill) {
            Some(Reach::Earlier) if own.opening().has(Word::Article) => true,
            _ => own.other_end().is_some() && !own.clause().holds(&[NAME, MEASURE]),
        };
    is_governed
        || is_earlier
        || is_idiom
        || is_turning
        || (own.sentence.len() > MOST_TERMS && own.sentence().holds(&[UNKNOWN]))
        || is_supposed
        || sentence().before().any(|it| it.clause != own.clause && frames(it))
        || (is_borrowed(Facet::Case) && !points_back)
        || is_of_another
        || (leans && own.sentence().filter(|it| it.letter == UNKNOWN).count() > MOST_UNKNOWN)
        || (defines && !is_named)
}

impl Spot<'_, '_> {
    /// A doubt if its sentence has words that no reading accounts for. Any of them could be what
    /// makes the claim true, and a misreading seldom leaves only one.
    pub fn leftovers(self, is_read: impl Fn(Spot) -> bool) -> Option<Doubt> {
        let is_verdict = self.letter == VERDICT && !self.has(Word::EverydayLabel);
        let is_left = |it: &Spot| match it.letter {
            SILENT | NAME | COLON | AS => false,
            UNKNOWN if is_verdict && it.clause != self.clause => false,
            MEASURE | NOUN => it.clause != self.clause && !is_read(*it) && it.prev().letter != NAME,
            _ => !is_read(*it),
        };
        let left = Vec::from_iter(self.sentence().filter(is_left).map(Spot::text));
        // A verdict or a measure pins its clause down, and an earlier sentence loosens it.
        let is_counted = self.clause().any(|it| it.is_count() && is_read(it));
        let is_pinned = (self.letter == VERDICT && !is_counted) || self.clause().holds(&[MEASURE]);
        let is_loose =
            self.sentence.start > 0 || self.clause().any(|it| it.is_number() && is_left(&it));
        let room = 1 + usize::from(is_pinned) - usize::from(is_loose);
        (left.len() > room).then(|| {
            Doubt::slight(format!("nothing accounts for “{}”", left[..=room].join("”, “")))
        })
    }
}

impl<'a> Scene<'_, 'a> {
    /// Why the sentence does not state a term's claim as a result of the evidence, if so.
    pub fn unasserted(&self, own: Spot) -> Option<Doubt> {
        if let Some(word) = own.sentence().find(|it| supposes(own, *it)) {
            return Some(Doubt::firm(format!("“{}” may mean that it is not stated", word.text())));
        }
        let (block, start) =
            (own.passage.block, own.passage.tokens.list[own.tokens.start].range.start);
        let marks = own.sentence().before().filter(|it| it.is(&["\"", "“", "”"])).count();
        // A verdict on its own in quotation marks is only a term.
        let is_term = own.letter == VERDICT && own.prev().is(&["\"", "“"]);
        let is_quoted = (marks % 2 == 1 && !is_term) || covers(&block.disowned, start);
        let is_asked = own.is_asked() || own.passage.at(own.sentence.start).is(&["had"]);
        let reasons = [
            (is_quoted, "it is quoted, or struck out"),
            (is_asked, "it is asked or supposed"),
            (self.around(own).names(Facet::Doubt), "the words above it may not state it"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, why)| Doubt::firm(why))
    }

    /// The same, or why a term's claim may be of something narrower or other than its names say.
    /// A word such as "case" counts only if it `can_narrow` the claim.
    pub fn doubt(&self, own: Spot<'_, 'a>, can_narrow: bool) -> Option<Doubt> {
        let because = |word: Spot| format!("“{}” may make it another figure", word.text());
        let query = self.query(own);
        let is_against =
            |it: &Spot| it.at < own.at && it.back().has(Word::Against) && points_away(own, *it);
        let is_other = |it: &Spot| {
            // Of what leads up to a colon, only the last few words govern what follows it.
            let is_cut_off =
                own.clause().before().any(|mark| mark.letter == COLON && mark.at > it.at + 3);
            let is_narrowed = can_narrow && narrows(own, *it, &query);
            !is_cut_off && (points_away(own, *it) || is_narrowed || renames(own, *it))
        };
        // "At case level, …"
        let frames = |it: &Spot| {
            let is_bare = || it.clause().all(|it| !it.is_number() && it.said.is_none());
            let is_cases = it.text().split([' ', '-']).any(|word| matches!(word, "case" | "cases"));
            let is_open = || !query.names(Facet::Case) && !own.clause().any(|it| it.is_number());
            it.at < own.clause.start && is_cases && is_bare() && is_open()
        };
        // "Outside Heron 3, …"
        let opens = |it: &Spot| {
            let is_of = it.text().to_lowercase().starts_with("of ");
            it.at < own.at
                && it.clause.start == own.sentence.start
                && !is_of
                && !it.has(Word::Filler)
                && it.has_any(&[Word::Narrowing, Word::Summed])
        };
        let is_wider = |it: &Spot| is_against(it) || frames(it) || opens(it);
        // The 4 of "Llama-4" or "Heron 4" is part of a name that the archive lacks.
        let word = if own.prev().is(&["-"]) { own.prev().prev() } else { own.prev() };
        let is_name = word.letter == UNKNOWN
            && word.at > own.sentence.start
            && word.text().starts_with(char::is_uppercase);
        if is_name && own.is_number() && own.is_count() {
            Some(Doubt::firm("it may be part of a name"))
        } else if let Some(doubt) = self.unasserted(own) {
            Some(doubt)
        } else if let Some(word) =
            own.clause().find(is_other).or_else(|| own.sentence().find(is_wider))
        {
            Some(Doubt::firm(because(word)))
        } else if let Some(word) = own.clause().find(|it| qualifies(own, *it)) {
            Some(Doubt::slight(because(word)))
        } else {
            is_far_fetched(own, &query)
                .then(|| Doubt::slight("much of its sentence is not understood"))
        }
    }
}
