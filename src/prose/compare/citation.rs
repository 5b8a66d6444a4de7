//! Citations: `fig:` links and `data-fig` attributes.

use percent_encoding::percent_decode_str;

use super::judge::{Binding, Wrong};
use super::pass::Pass;
use super::subject::Citing;
use super::{agree, in_words};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::expression::Expr;
use crate::fact::{Key, LookupError, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::scan::cue::*;
use crate::prose::scan::{
    Claim, Kind, Numeral, Passage, Share, Spot, Unclear, Unit, Use, is_same_name,
};

/// Looking for a key like a mistyped one is costly, so only so many in a file get it.
const SUGGESTIONS: usize = if cfg!(fuzzing) { 0 } else { 40 };

/// Something, nothing, or what is wrong with a citation.
type Found<T> = Result<Option<T>, Diagnostic>;

/// A citation whose key leads to a fact.
struct Citation<'p> {
    /// With all the tokens of its text.
    bound: Binding<'p>,
    link: &'p Link,
    key: String,
    /// `?aside`: the words may well be about something else.
    is_aside: bool,
}

impl<'a> Pass<'a> {
    pub(super) fn citations(&mut self, passage: &Passage) {
        let mut citations = Vec::new();
        for link in passage.block.citations() {
            match self.look_up(passage, link) {
                Ok(Some(citation)) => {
                    let Binding { own, cited, .. } = &citation.bound;
                    if cited.fact.measure != Measure::Test {
                        own.fact.get_or_init(|| cited.fact.clone().into());
                    }
                    own.take();
                    citations.push(citation);
                }
                found => {
                    let text = passage.tokens.within(&link.range);
                    passage.terms_in(text.clone()).for_each(Spot::take);
                    passage.tokens.mark(text, Use::Checked);
                    self.findings.diagnostics.extend(found.err());
                }
            }
        }
        for citation in citations {
            let error = self.citation(&citation).err();
            self.findings.diagnostics.extend(error);
        }
    }

    fn invalid(&self, link: &Link, message: impl Into<String>) -> Diagnostic {
        self.prose.source.error(Code::InvalidCitation, link.origin.clone(), message)
    }

    /// None if there is no fact to check it against, and nothing more to say.
    fn look_up<'p>(&mut self, passage: &'p Passage, link: &'p Link) -> Found<Citation<'p>>
    where
        'a: 'p,
    {
        let target = percent_decode_str(link.citation().unwrap_or_default()).decode_utf8_lossy();
        let (key, options) = target.split_once('?').unwrap_or((&target, ""));
        let options = Vec::from_iter(options.split(['?', '&']));
        if let Some(option) = options.iter().find(|it| !matches!(**it, "" | "abs" | "aside")) {
            let error = self.invalid(link, format!("`?{option}` is not an option"));
            return Err(error.help("there are `?abs` and `?aside`, and both as `?abs&aside`"));
        } else if key == "none" && link.title.is_empty() {
            let error = self.invalid(link, "`fig:none` needs a reason");
            return Err(error.help("write [300 s](fig:none \"where it comes from\")"));
        } else if key == "none" {
            self.attribute(passage, link, Some(link.title.clone()));
            return Ok(None);
        }
        let cited = match self.catalog.cited(key) {
            Ok(cited) => cited,
            Err(LookupError::Unknown(message)) => return Err(self.unknown_fact(link, key, message)),
            Err(LookupError::Faulty) => {
                self.block(link.origin.clone(), key);
                return Ok(None);
            }
        };
        let text = passage.tokens.within(&link.range);
        let first = |letter: Letter| passage.terms_in(text.clone()).first(letter);
        let own = match cited.fact.value {
            Value::Label(_) => first(VERDICT),
            _ => first(NUMBER).or_else(|| first(QUANTIFIER)),
        };
        let mut bound = Binding::new(cited, own.unwrap_or(passage.term_at(text.start)), text);
        (bound.link, bound.absolute) = (Some(link), options.contains(&"abs"));
        let (key, is_aside) = (key.to_owned(), options.contains(&"aside"));
        let it = Citation { bound, link, key, is_aside };
        if it.bound.tokens.is_empty() { Err(self.has_nothing(&it, "figure")) } else { Ok(Some(it)) }
    }

    fn unknown_fact(&mut self, link: &Link, key: &str, message: String) -> Diagnostic {
        let mut error = self.invalid(link, &message).key(key);
        let is_of_expression = Expr::is_one(key) && !message.starts_with("there is no");
        if !is_of_expression || message.ends_with("selects no fact") {
            error.code = Code::UnknownFact;
        }
        if is_of_expression {
            return error;
        }
        // A version that does not exist has no keys to suggest.
        let has_keys = Key::parse(key).version.is_none() || message.contains(key);
        self.unknown_keys += 1;
        if has_keys && self.unknown_keys <= SUGGESTIONS {
            error =
                error.suggest(key, self.catalog.ledger.neighbours(key).iter().map(String::as_str));
        }
        match self.catalog.ledger.earlier(key).first().map(|then| &then.fact.key) {
            Some(key) => error.help(format!("it was once published: cite it as fig:{key}")),
            None if !error.hints.is_empty() => error,
            None => error.help("`driftpress facts` lists what can be cited"),
        }
    }

    fn has_nothing(&self, Citation { bound, link, key, .. }: &Citation, what: &str) -> Diagnostic {
        let error = self.invalid(link, format!("this link's text has no {what} to check"));
        error.key(key).note(format!("{key} is {}", bound.cited.fact.value))
    }

    fn citation(&mut self, citation: &Citation) -> Result<(), Diagnostic> {
        let Citation { bound: Binding { cited, tokens: text, own, .. }, key, link, .. } = citation;
        let (own, passage, fact, mut bound) =
            (*own, own.passage, &cited.fact, citation.bound.clone());
        key.parse().iter().for_each(|it| bound.take_numbers_of(it));
        if fact.measure == Measure::Test {
            self.cited_test(citation);
            return Ok(());
        }
        passage.tokens.mark(text.clone(), Use::Checked);
        passage
            .terms_in(text.clone())
            .each(AMOUNT | fact.value.scalar().is_none())
            .for_each(Spot::take);
        if passage.setting.is_header && key.contains('*') {
            self.record(&bound, true);
            return Ok(());
        } else if fact.measure == Measure::Selection {
            let error = self.invalid(link, "a pattern on its own is for a table's header");
            let help = "here, put it in a function such as mean(…), or test it: PATTERN=VERDICT";
            return Err(error.key(key).help(help));
        }
        let is_share = matches!(own.share(), Some(Share::Most | Share::Fraction(..)));
        let claim = if is_share { None } else { self.claim_in(citation)? };
        if let Some(claim) = &claim {
            let is_unsigned = claim.first.sign.is_empty();
            bound.absolute |= matches!(own.sign(is_unsigned, fact), Ok(true))
                || (is_unsigned && own.is(amid(THAN | BEATS)));
            bound.tokens.end = text.end.max(claim.tokens.end);
            passage.tokens.mark(bound.tokens.clone(), Use::Checked);
            if claim.tokens.end > text.end {
                passage.term_at(bound.tokens.end - 1).take();
            }
        }

        // 1. What the words say. A name that is the figure does not say whose that is.
        let query = &own.query_without(
            like(|it| text.contains(&it.tokens.start)) & matches!(fact.value, Value::Text(_)),
        );
        let citing = Citing { query, ..Citing::new(self.catalog, own, fact, claim.as_ref()) };
        let (class_word, class) = citing.counted.class.unzip();
        citing.counted.verdict.into_iter().chain(class_word).for_each(Spot::take);
        bound.labels = citing.counted.labels;
        let objection = if citation.is_aside { None } else { citing.objection() };
        let code = objection.as_ref().map(|it| it.code);
        objection.into_iter().for_each(|it| self.object(&bound, it));

        // 2. What the number says.
        let wrong = match (&claim, &fact.value) {
            _ if code.is_some_and(|it| it != Code::DoubtfulSubject) => {
                self.record(&bound, false);
                None
            }
            (Some(claim), _) => self.judge_claim(&bound, claim, class),
            (None, value) => self.judge(&bound, None, |fact| match value {
                _ if is_share => agree::share(own.amount.as_deref(), &fact.value),
                Value::Date(_) => in_words::date(passage, text, fact),
                Value::Label(_) => in_words::verdict(&bound, fact, citing.facts),
                _ if is_same_name(bound.text(), &fact.value.to_string()) => Ok(()),
                _ => Err(agree::Disagreement::Value(Vec::new())),
            }),
        };

        // 3. Whether the number alone is what is wrong.
        let is_mendable =
            |it: &Wrong| citation.is_aside || (code.is_none() && citing.is_mendable(it.was_true));
        self.quote(&citing, wrong.filter(is_mendable).and_then(|it| it.correction));
        Ok(())
    }

    /// A test stands for all that its clause says in words. A number there is still a figure.
    fn cited_test(&mut self, Citation { bound, is_aside, .. }: &Citation) {
        let (own, text) = (bound.own, like(|it| bound.tokens.contains(&it.tokens.start)));
        own.passage.tokens.mark_linked(bound.tokens.clone());
        own.sentence().each((text | (beside(own) & !IN_LINK)) & !NUMBER).for_each(Spot::take);
        let citing = Citing::new(self.catalog, own, &bound.cited.fact, None);
        if !is_aside
            && let Some(objection) = citing.other_names().or_else(|| citing.other_subject())
        {
            self.object(bound, objection);
        }
        self.judge_test(bound);
    }

    /// What a link's text claims, or None for a fact that is words. An error if it claims nothing.
    fn claim_in(&self, citation: &Citation) -> Found<Claim> {
        let Citation { bound: Binding { cited, tokens: text, own, .. }, key, .. } = citation;
        let (passage, tokens, value) = (own.passage, &own.passage.tokens, &cited.fact.value);
        let extra = |at: usize| {
            let message = format!("{key} does not account for this number");
            let error = self.error(Code::FigureMismatch, passage, at..at + 1, message).key(key);
            error.label(format!("{key} is {value}")).help("give each figure a link of its own")
        };
        let lacks = |what, help| Err(self.has_nothing(citation, what).help(help));
        let has_date = tokens.each(text.clone()).any(|it| matches!(it.kind(), Some(Kind::Date(_))));
        let number =
            tokens.each(text.clone()).find(|it| it.number().is_some_and(Numeral::is_figure));
        match value {
            Value::Label(_) | Value::Date(_) if let Some(it) = number => Err(extra(it.at)),
            Value::Date(_) if !has_date => lacks("date", "write it as 2026-07-28 or July 28"),
            Value::Label(_) if in_words::verdicts(passage, text).is_empty() => {
                lacks("verdict", "[vocabulary] in driftpress.toml teaches more phrases")
            }
            Value::Label(_) | Value::Date(_) | Value::Text(_) => Ok(None),
            _ => {
                let is_share = matches!(value, Value::Count { of: Some(_), .. });
                let total = tokens
                    .at(text.end)
                    .denominator()
                    .filter(|it| is_share && it.used() == Use::Free);
                match Claim::read(tokens, text.clone(), total) {
                    Ok(claim) => Ok(Some(with_unit(*own, claim, value))),
                    Err(Unclear::NoFigure) => Err(self.has_nothing(citation, "figure")),
                    Err(Unclear::Extra(at)) => Err(extra(at)),
                    Err(Unclear::Unreadable(at, why)) => {
                        Err(self.error(Code::AmbiguousFigure, passage, at..at + 1, why).key(key))
                    }
                }
            }
        }
    }
}

/// The unit of the last in a list of citations of one measure, as in "[12] and [20] points".
fn unit_of_list(own: Spot) -> Option<Unit> {
    let last = own.sentence().after().each(NUMBER).nth(own.list.1.checked_sub(own.list.0 + 2)?)?;
    (last.cited()?.measure == own.cited()?.measure).then(|| last.unit())
}

/// A claim in the unit that its header or its list gives, if its value could be in that.
fn with_unit(own: Spot, claim: Claim, value: &Value) -> Claim {
    let mut given = own.in_unit(&claim);
    let is_bare = given.first.unit == Unit::None && claim.second.is_none() && claim.bound.is_none();
    if is_bare
        && let Some(unit) = unit_of_list(own)
        && (unit == Unit::Points || !agree::is_either_way(&claim, value))
    {
        given.first.unit = unit;
    }
    // A header's unit is for measures that have one: "Passed (%)" may stand over "3 of 5".
    let has_unit = value.scalar().is_some_and(|(kind, _)| kind != crate::fact::Kind::Number);
    if has_unit && agree::has_form(&given, value) { given } else { claim }
}
