//! Why some words may not assert what they seem to.

use super::query::{Query, Reach};
use super::scene::Scene;
use crate::prose::extract::covers;
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Spot};
use crate::term::Word;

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
    const RANKING: [Letter; 3] = [SUPERLATIVE, COMPARATIVE, BEATS];
    let is_subject = word.prev().has(Word::Every) && !word.clause().before().holds(&RANKING);
    let is_rest = word.is(&["other"]) && own.clause().holds(&RANKING) && !is_subject;
    let is_plain = word.letter == SILENT && word.link.is_none() && !word.is(&["before"]);
    is_plain && !is_rest && word.has_any(&[Word::Elsewhere, Word::Summed, Word::Narrowing])
}

/// Whether a noun narrows a claim to something that has no name: "on one hard case".
fn narrows(own: Spot, noun: Spot, query: &Query) -> bool {
    let is_one = noun.letter == NOUN && !noun.is_plural() && !noun.has(Word::ThatPart);
    let facet = if noun.has(Word::Cases) { Facet::Case } else { Facet::Run };
    let ranges = |it: Spot| it.is_near(noun, 3) && matches!(it.letter, QUANTIFIER | ONLY);
    let is_named = query.is_within(facet, Reach::Header) || noun.prev().letter == NAME;
    let is_counted = noun.has(Word::PerCase) || (own.is_count() && noun.at <= own.at + 2);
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

/// Whether a claim stands in a sentence that may suppose it, define something by it, or set one
/// part against another in a way that is not read.
fn is_far_fetched(own: Spot, query: &Query) -> bool {
    let (opening, says) = (own.opening(), |words| own.sentence().says(words));
    let defines = opening.at > own.sentence.start && opening.is(&["when", "where", "once"]);
    let is_named = query.is_within(Facet::Report, Reach::Sentence);
    // "It stops short of calling it…"
    let is_governed = own.clause().before().filter(|it| it.letter == UNKNOWN).count() > 1;
    let first = own.passage.at(own.sentence.start).tokens.start;
    // "The runner waits 300 s" and "temperatures went from 0.2 to 0.9" have subjects of their own.
    let points_back = own.clause().has_any(&[Word::Pronoun, Word::Which, Word::ThatPart]);
    let is_borrowed = |facet| query.reach(facet) == Some(Reach::Earlier) && !points_back;
    let is_strange =
        own.clause().find(|it| it.letter != SILENT).is_some_and(|it| it.letter == UNKNOWN)
            && !own.clause().has_name();
    let is_of_another = match own.other_end() {
        Some(_) if own.clause().holds(&[UNKNOWN]) && !own.clause().holds(&[NAME, MEASURE]) => true,
        _ => {
            is_borrowed(Facet::Case)
                || (is_strange
                    && (is_borrowed(Facet::Skill) || opening.is(&["but", "while", "whereas"])))
        }
    };
    let is_twofold = own.letter == COMPARATIVE
        && own.sentence().any(|it| it.letter == COMPARATIVE && it.at != own.at);
    says(&["would", "could", "might", "yet", "still", "since", "because", "though", "although"])
        || (says(&["will"]) && !own.is_size())
        || (says(&["but"]) && own.sentence().holds(&[NEGATION]))
        || own.passage.tokens.is(first, &["before", "until"])
        || (own.letter == VERDICT && is_governed)
        || (own.letter == DIRECTION && own.clause().holds(&[VERDICT, AS]))
        || (defines && !is_named)
        || (own.clause().holds(&[ONLY]) && own.clause().before().says(&["where"]))
        || is_of_another
        || is_twofold
}

impl Spot<'_, '_> {
    /// A doubt if its sentence has words that no reading accounts for. Any of them could be what
    /// makes the claim true, and a misreading seldom leaves only one.
    pub fn leftovers(self, is_read: impl Fn(Spot) -> bool) -> Option<Doubt> {
        let is_verdict = self.letter == VERDICT && !self.has(Word::EverydayLabel);
        let is_left = |it: &Spot| match it.letter {
            SILENT | NAME | COLON | AS => false,
            UNKNOWN if is_verdict && it.clause != self.clause => false,
            // "The score was 0.5 without it, and 0.9 with it."
            MEASURE if it.clause().any(|it| it.is_size() && is_read(it)) => false,
            MEASURE | NOUN => it.clause != self.clause && !is_read(*it) && it.prev().letter != NAME,
            _ => !is_read(*it),
        };
        let left = Vec::from_iter(self.sentence().filter(is_left).map(Spot::text));
        // A verdict or a measure pins its clause down, and an earlier sentence loosens it.
        let is_counted = self.clause().any(|it| it.is_count() && is_read(it));
        let is_pinned = (self.letter == VERDICT && !is_counted) || self.clause().holds(&[MEASURE]);
        let room = usize::from(is_pinned) + usize::from(self.sentence.start == 0);
        Some(Doubt::slight(format!("nothing accounts for “{}”", left.get(..=room)?.join("”, “"))))
    }
}

impl<'a> Scene<'_, 'a> {
    /// Why the sentence does not state a term's claim as a result of the evidence, if so.
    pub fn unasserted(&self, own: Spot) -> Option<Doubt> {
        if let Some(word) = own.sentence().find(|it| supposes(own, *it)) {
            return Some(Doubt::firm(format!("“{}” may mean that it is not stated", word.text())));
        }
        let start = own.passage.tokens.list[own.tokens.start].range.start;
        let marks = own.sentence().before().filter(|it| it.is(&["\"", "“", "”"])).count();
        // A verdict on its own in quotation marks is only a term.
        let is_term = own.letter == VERDICT && own.prev().is(&["\"", "“"]);
        let is_quoted = (marks % 2 == 1 && !is_term) || covers(&own.passage.block.disowned, start);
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
        let is_other = |it: &Spot| {
            points_away(own, *it) || renames(own, *it) || (can_narrow && narrows(own, *it, &query))
        };
        // "At case level, …", "outside Heron 3, …", "among open models, …"
        let frames = |it: &Spot| {
            let is_cases = it.text().split([' ', '-']).any(|word| word == "case") && it.is_tied();
            let is_open = !query.names(Facet::Case) && !own.clause().any(|it| it.is_number());
            let is_among = it.letter == UNKNOWN && it.opening().is(&["among", "amongst"]);
            let is_first = it.clause.start == own.sentence.start && !it.has(Word::Filler);
            (is_cases && is_open)
                || is_among
                || (it.has(Word::Elsewhere) && it.back().has(Word::Against))
                || (is_first && it.has_any(&[Word::Narrowing, Word::Summed]))
        };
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
            own.clause().find(is_other).or_else(|| own.lead_in().find(frames))
        {
            Some(Doubt::firm(because(word)))
        } else if let Some(word) = own.clause().find(|it| qualifies(own, *it)) {
            Some(Doubt::slight(because(word)))
        } else {
            is_far_fetched(own, &query).then(|| Doubt::slight("it may be meant another way"))
        }
    }
}
