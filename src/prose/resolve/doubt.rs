//! Why some words may not assert what they seem to.

use crate::prose::extract::covers;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Reach, Spot};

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

/// A word such as "if" or "expected" that governs a claim.
fn supposing(own: Spot) -> impl Cue {
    // "If you want a saving, there are two" supposes only its first clause.
    let condition = ["if", "unless", "whether", "want", "wanted"];
    let cut_off = like(move |it| it.sentence().after().has(before(own) & ["but", ";", "yet", "—"]));
    Word::Rerun | (Word::Supposing & (beside(own) | (before(own) & !(cut_off | condition))))
}

/// A word that makes a claim one of something else: "the previous", "together", "of those".
fn pointing_away(own: Spot) -> impl Cue {
    // In "higher than every other skill", "other" is part of the rank.
    let ranking = SUPERLATIVE | COMPARATIVE | BEATS;
    let subject = prev(Word::Every) & like(move |it| !it.clause().before().has(ranking));
    let rest = And("other", beside(own)) & amid(ranking) & !subject;
    (Word::Elsewhere | Word::Summed | Word::Narrowing) & SILENT & !(IN_LINK | "before" | rest)
}

/// A noun that narrows a claim to something that has no name: "on one hard case".
fn narrowing(own: Spot) -> impl Cue {
    let is_named = |facet| own.query().is_within(facet, Reach::Header);
    let unnamed = (Word::Cases & !is_named(Facet::Case)) | (Word::Runs & !is_named(Facet::Run));
    let counted = Word::PerCase | ((before(own) | near(own, 2)) & own.is(COUNT));
    let ranging = like(|it| it.clause().before().has((QUANTIFIER | ONLY) & near(it, 3)));
    NOUN & unnamed & !(PLURAL | Word::ThatPart | prev(NAME) | counted | ranging)
}

/// A word that makes a claim one that no fact answers: "error rate", "on SWE-bench", "significantly more".
fn renaming(own: Spot) -> impl Cue {
    let measure = next(Word::Latency | Facet::Metric | "rate") & own.is(NUMBER) & !prev(SUBJECT);
    let name = TIED & like(|it| it.text().matches(char::is_uppercase).count() > 1);
    let stronger = ["significantly", "statistically", "clearly", "clear"];
    (UNKNOWN & (measure | name)) | And(own.is(COMPARATIVE | BEATS | DIRECTION), stronger)
}

/// A word that may be what a claim is really said of, or make its clause a mere mention.
fn qualifying(own: Spot) -> impl Cue {
    let verdict = own & VERDICT;
    // "We improved alpha" and "it improved by a tenth" give no verdict.
    let object = prev(verdict & !Word::Helping)
        & (SUBJECT | ["its", "their", "our"] | (prev(WAY) & ["by", "to"]));
    let owned = next(["of", "for", "about"]) & like(|it| it.clause().after().take(3).has(SUBJECT));
    let subject = next(verdict) & !(prev(SUBJECT) & ending("ed"));
    let later = after(own) & back(verdict | ["on", "in", "to", "for", "at"]);
    let opener = !after(own) & next(["that", "once", "when"]);
    (UNKNOWN & (owned | subject | later | opener))
        | (!UNKNOWN & object)
        | (SUPERLATIVE & own.is(NUMBER))
}

/// Whether a claim stands in a sentence that may suppose it, define something by it, or set one
/// part against another in a way that is not read.
fn is_far_fetched(own: Spot) -> bool {
    let (query, sentence, clause) = (own.query(), || own.sentence(), || own.clause());
    let hedges =
        ["would", "could", "might", "yet", "still", "since", "because", "though", "although"];
    let defines = own.is(led_by(!OPENING & ["when", "where", "once"]));
    // "The runner waits 300 s" and "temperatures went from 0.2 to 0.9" have subjects of their own.
    let points_back = clause().has(Word::Pronoun | Word::Which | Word::ThatPart);
    let is_borrowed = |facet| query.reach(facet) == Some(Reach::Earlier) && !points_back;
    let is_strange = clause().first(!SILENT).has(UNKNOWN) && !clause().has(SUBJECT);
    sentence().has((OPENING & starting(["before", "until"])) | hedges | And("will", own.is(!SIZE)))
        || (sentence().has("but") && sentence().has(NEGATION))
        // "It stops short of calling it…"
        || (own.is(VERDICT) && clause().before().each(UNKNOWN).count() > 1)
        || own.is(DIRECTION & amid(VERDICT | AS))
        || (own.is(COMPARATIVE) && sentence().has(COMPARATIVE & !own))
        || (defines && !query.is_within(Facet::Report, Reach::Sentence))
        || (clause().has(ONLY) && clause().before().has("where"))
        || (own.other_end().is_some() && own.is(amid(UNKNOWN) & !amid(NAME | MEASURE)))
        || is_borrowed(Facet::Case)
        || (is_strange && (is_borrowed(Facet::Skill) || own.is(led_by(["but", "while", "whereas"]))))
}

impl Spot<'_> {
    /// A doubt if its sentence has words that no reading accounts for. Any of them could be what
    /// makes the claim true, and a misreading seldom leaves only one.
    pub fn leftovers(self, read: impl Cue) -> Option<Doubt> {
        let apart = UNKNOWN & self.is(VERDICT & !Word::EverydayLabel) & !beside(self);
        // "The score was 0.5 without it, and 0.9 with it."
        let used = (MEASURE & amid(SIZE & read)) | ((MEASURE | NOUN) & (beside(self) | prev(NAME)));
        let left = self.sentence().each(!(SILENT | NAME | COLON | AS | apart | used | read));
        // A verdict or a measure pins its clause down, and an earlier sentence loosens it.
        let is_pinned = self.is((VERDICT & !amid(COUNT & read)) | amid(MEASURE));
        let room = usize::from(is_pinned) + usize::from(self.sentence.start == 0);
        let left = Vec::from_iter(left.map(Spot::text)).get(..=room)?.join("”, “");
        Some(Doubt::slight(format!("nothing accounts for “{left}”")))
    }

    /// Why its sentence does not state its claim as a result of the evidence, if so.
    pub fn unasserted(self) -> Option<Doubt> {
        let marks = self.sentence().before().each(["\"", "“", "”"]).count();
        // A verdict on its own in quotation marks is only a term.
        let is_quoted = marks % 2 == 1 && !self.is(VERDICT & prev(["\"", "“"]));
        Some(if let Some(word) = self.sentence().first(supposing(self)) {
            Doubt::firm(format!("“{}” may mean that it is not stated", word.text()))
        } else if is_quoted || covers(&self.passage.block.disowned, self.token().range().start) {
            Doubt::firm("it is quoted, or struck out")
        } else if self.is_asked() || self.sentence().has(OPENING & "had") {
            Doubt::firm("it is asked or supposed")
        } else {
            self.around()
                .get(Facet::Doubt)
                .map(|_| Doubt::firm("the words above it may not state it"))?
        })
    }

    /// The same, or why its claim may be of something narrower or other than its names say.
    /// A word such as "case" counts only if it `can_narrow` the claim.
    pub fn doubt(self, can_narrow: bool) -> Option<Doubt> {
        let because = |word: Spot| format!("“{}” may make it another figure", word.text());
        let other = Or(pointing_away(self), renaming(self)) | And(can_narrow, narrowing(self));
        // "At case level, …", "outside Heron 3, …", "among open models, …"
        let is_open = !self.query().names(Facet::Case) && !self.clause().has(NUMBER);
        let frame =
            (like(|it| it.text().split([' ', '-']).any(|word| word == "case")) & TIED & is_open)
                | (UNKNOWN & led_by(["among", "amongst"]))
                | (Word::Elsewhere & back(Word::Against))
                | ((Word::Narrowing | Word::Summed) & !Word::Filler & led_by(OPENING));
        // The 4 of "Llama-4" or "Heron 4" is part of a name that the archive lacks.
        if self.is(NUMBER & COUNT & prev(STRANGER | (prev(STRANGER) & "-"))) {
            Some(Doubt::firm("it may be part of a name"))
        } else if let Some(doubt) = self.unasserted() {
            Some(doubt)
        } else if let Some(word) =
            self.clause().first(other).or_else(|| self.lead_in().first(frame))
        {
            Some(Doubt::firm(because(word)))
        } else if let Some(word) = self.clause().first(qualifying(self)) {
            Some(Doubt::slight(because(word)))
        } else {
            is_far_fetched(self).then(|| Doubt::slight("it may be meant another way"))
        }
    }
}
