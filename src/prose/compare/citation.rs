//! Citations: `fig:` links and `data-fig` attributes.

use percent_encoding::percent_decode_str;

use super::counted::Counted;
use super::judge::{Bound, Wrong};
use super::pass::{Pass, Use, Work};
use super::subject::Citing;
use super::{agree, in_words};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::expression::Expr;
use crate::fact::{Key, LookupError, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::scan::*;

/// Looking for a key like a mistyped one is costly, so only so many in a file get it.
const SUGGESTIONS: usize = if cfg!(fuzzing) { 0 } else { 40 };

/// Something, nothing, or what is wrong with a citation.
type Found<T> = Result<Option<T>, Diagnostic>;

/// A citation whose key leads to a fact.
struct Citation<'a> {
    /// With all the tokens of its text.
    bound: Bound<'a>,
    link: &'a Link,
    key: String,
    /// `?aside`: the words may well be about something else.
    is_aside: bool,
}

/// The unit of the last in a list of citations of one measure, as in "[12] and [20] points".
fn unit_of_list(work: &Work, own: Spot) -> Option<Unit> {
    let mut rest = own.sentence().after().filter(|it| it.is_number());
    let last = rest.nth(own.list.1.checked_sub(own.list.0 + 2)?)?;
    let is_alike = work.cited[last.at].as_ref()?.measure == work.cited[own.at].as_ref()?.measure;
    Some(last.amount.as_ref()?.unit()).filter(|unit| is_alike && *unit != Unit::None)
}

impl<'a> Pass<'a> {
    pub(super) fn citations(&mut self, work: &mut Work<'_, 'a>) {
        let (passage, mut citations) = (work.passage, Vec::new());
        for link in passage.block.links.iter().filter(|link| link.citation().is_some()) {
            match self.look_up(passage, link) {
                Ok(Some(citation)) => {
                    work.cited[citation.bound.at] = Some(citation.bound.cited.fact.clone());
                    work.taken[citation.bound.at] = true;
                    citations.push(citation);
                }
                found => {
                    let text = passage.tokens.within(&link.range);
                    passage.terms_in(text.clone()).for_each(|it| work.taken[it.at] = true);
                    work.uses[text].fill(Use::Taken);
                    self.findings.diagnostics.extend(found.err());
                }
            }
        }
        for citation in citations {
            let error = self.citation(work, &citation).err();
            self.findings.diagnostics.extend(error);
        }
    }

    fn invalid(&self, link: &Link, message: impl Into<String>) -> Diagnostic {
        self.prose.source.error(Code::InvalidCitation, link.origin.clone(), message)
    }

    /// None if there is no fact to check it against, and nothing more to say.
    fn look_up(&mut self, passage: &Passage, link: &'a Link) -> Found<Citation<'a>> {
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
        let cited = match self.fact(key) {
            Ok(cited) => cited,
            Err(LookupError::Unknown(message)) => return Err(self.unknown_fact(link, key, message)),
            Err(LookupError::Faulty) => {
                self.block(link.origin.clone(), key);
                return Ok(None);
            }
        };
        let text = passage.tokens.within(&link.range);
        let first = |letter| passage.terms_in(text.clone()).find(|it| it.letter == letter);
        let own = match cited.fact.value {
            Value::Label(_) => first(class::VERDICT),
            _ => first(class::NUMBER).or_else(|| first(class::QUANTIFIER)),
        };
        let mut bound = Bound::new(cited, own.unwrap_or(passage.term_at(text.start)).at, text);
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
            error = error.suggest(key, self.ledger.neighbours(key).iter().map(String::as_str));
        }
        match self.ledger.earlier(key).first().map(|then| &then.fact.key) {
            Some(key) => error.help(format!("it was once published: cite it as fig:{key}")),
            None if !error.hints.is_empty() => error,
            None => error.help("`driftpress facts` lists what can be cited"),
        }
    }

    fn has_nothing(&self, Citation { bound, link, key, .. }: &Citation, what: &str) -> Diagnostic {
        let error = self.invalid(link, format!("this link's text has no {what} to check"));
        error.key(key).note(format!("{key} is {}", bound.cited.fact.value))
    }

    fn citation(
        &mut self,
        work: &mut Work<'_, 'a>,
        citation: &Citation<'a>,
    ) -> Result<(), Diagnostic> {
        let Citation { bound: Bound { cited, tokens: text, at, .. }, key, link, .. } = citation;
        let (passage, fact, mut bound) = (work.passage, &cited.fact, citation.bound.clone());
        let own = passage.at(*at);
        key.parse().iter().for_each(|it| work.take_bounds(own, it));
        if fact.measure == Measure::Test {
            self.cited_test(work, citation);
            return Ok(());
        }
        work.uses[text.clone()].fill(Use::Taken);
        for term in passage.terms_in(text.clone()) {
            work.taken[term.at] |= term.amount.is_some() || fact.value.scalar().is_none();
        }
        if work.is_header && key.contains('*') {
            self.record(work, &bound, true);
            return Ok(());
        } else if fact.measure == Measure::Selection {
            let error = self.invalid(link, "a pattern on its own is for a table's header");
            let help = "here, put it in a function such as mean(…), or test it: PATTERN=VERDICT";
            return Err(error.key(key).help(help));
        }
        let is_share = matches!(own.share(), Some(Share::Most | Share::Fraction(..)));
        let claim = if is_share { None } else { self.claim_in(work, citation)? };
        if let Some(claim) = &claim {
            let is_unsigned = claim.first.sign.is_empty();
            bound.absolute |= matches!(own.sign(is_unsigned, fact), Ok(true))
                || (is_unsigned && own.clause().holds(&[class::THAN, class::BEATS]));
            bound.tokens.end = text.end.max(claim.tokens.end);
            work.uses[bound.tokens.clone()].fill(Use::Taken);
            work.taken[passage.term_at(bound.tokens.end - 1).at] |= claim.tokens.end > text.end;
        }
        let mut counted = Counted::default();
        if matches!(fact.value, Value::Count { .. }) {
            let end = claim.as_ref().map_or(own.tokens.end, |it| it.tokens.end);
            counted = Counted::of(own, end, work.scene.around(own), fact);
            bound.labels = counted.labels.clone();
            let verdicts = counted.verdict.into_iter().chain(counted.class.map(|it| it.0));
            verdicts.for_each(|it| work.taken[it.at] = true);
        }

        // 1. What the words say.
        let is_text = matches!(fact.value, Value::Text(_));
        let query = &work.scene.query_without(own, |it| is_text && text.contains(&it.tokens.start));
        let citing = Citing { work, own, query, counted: &counted, fact, claim: claim.as_ref() };
        let objection = if citation.is_aside { None } else { self.objection(&citing) };
        let code = objection.as_ref().map(|it| it.code);
        objection.into_iter().for_each(|it| self.object(work, &bound, it));

        // 2. What the number says.
        let wrong = match (&claim, &fact.value) {
            _ if code.is_some_and(|it| it != Code::DoubtfulSubject) => {
                self.record(work, &bound, false);
                None
            }
            (Some(claim), _) => self.judge_claim(work, &bound, claim, counted.class.map(|it| it.1)),
            (None, value) => self.judge(work, &bound, None, |pass, fact| match value {
                _ if is_share => agree::share(own.amount.as_deref(), &fact.value),
                Value::Date(_) => in_words::date(passage, text, fact),
                Value::Label(_) => in_words::verdict(work, &bound, fact, &pass.ledger.facts),
                _ if is_same_name(passage.words(text.clone()), &fact.value.to_string()) => Ok(()),
                _ => Err(agree::Disagreement::Value(Vec::new())),
            }),
        };

        // 3. Whether the number alone is what is wrong.
        let is_mendable = |it: &Wrong| code.is_none() && self.is_mendable(&citing, it.was_true);
        let wrong = wrong.filter(|it| citation.is_aside || is_mendable(it));
        self.quote(&citing, wrong.and_then(|it| it.correction));
        Ok(())
    }

    /// A test stands for all that its clause says in words. A number there is still a figure.
    fn cited_test(&mut self, work: &mut Work<'_, 'a>, citation: &Citation<'a>) {
        let Citation { bound, is_aside, .. } = citation;
        let (own, fact, text) = (work.passage.at(bound.at), &bound.cited.fact, &bound.tokens);
        let is_own = |it: &Spot| {
            text.contains(&it.tokens.start) || (it.clause == own.clause && it.link.is_none())
        };
        work.cited[own.at] = None;
        work.linked[text.clone()].fill(true);
        own.sentence().filter(is_own).for_each(|it| work.taken[it.at] |= !it.is_number());
        let (query, counted) = (&work.scene.query(own), &Counted::default());
        let citing = Citing { work, own, query, counted, fact, claim: None };
        let objection = self.other_names(own, fact).or_else(|| self.other_subject(&citing));
        if !is_aside && let Some(objection) = objection {
            self.object(work, bound, objection);
        }
        self.judge_test(work, bound);
    }

    /// What a link's text claims, or None for a fact that is words. An error if it claims nothing.
    fn claim_in(&self, work: &Work, citation: &Citation) -> Found<Claim> {
        let Citation { bound: Bound { cited, tokens: text, at, .. }, key, .. } = citation;
        let (passage, tokens, value) = (work.passage, &work.passage.tokens, &cited.fact.value);
        let extra = |at: usize| {
            let message = format!("{key} does not account for this number");
            let error = self.error(Code::FigureMismatch, passage, at..at + 1, message).key(key);
            error.label(format!("{key} is {value}")).help("give each figure a link of its own")
        };
        let lacks = |what, help| Err(self.has_nothing(citation, what).help(help));
        let is_date = |at| matches!(tokens.kind(at), Some(Kind::Date(_)));
        let number = text.clone().find(|at| tokens.number(*at).is_some_and(Numeral::is_figure));
        match value {
            Value::Label(_) | Value::Date(_) if let Some(at) = number => Err(extra(at)),
            Value::Date(_) if !text.clone().any(is_date) => {
                lacks("date", "write it as 2026-07-28 or July 28")
            }
            Value::Label(_) if in_words::verdicts(passage, text).is_empty() => {
                lacks("verdict", "[vocabulary] in driftpress.toml teaches more phrases")
            }
            Value::Label(_) | Value::Date(_) | Value::Text(_) => Ok(None),
            _ => {
                let is_share = matches!(value, Value::Count { of: Some(_), .. });
                let total = denominator_at(tokens, text.end);
                let total = total.filter(|&at| is_share && work.uses[at] == Use::Free);
                match Claim::read(tokens, text.clone(), total) {
                    Ok(claim) => Ok(Some(with_unit(work, passage.at(*at), claim, value))),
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

/// A claim in the unit that its header or its list gives, if its value could be in that.
fn with_unit(work: &Work, own: Spot, claim: Claim, value: &Value) -> Claim {
    let mut given = work.scene.in_unit(own, claim.clone());
    let is_bare = given.first.unit == Unit::None && claim.second.is_none() && claim.bound.is_none();
    if is_bare
        && let Some(unit) = unit_of_list(work, own)
        && (unit == Unit::Points || !agree::is_either_way(&claim, value))
    {
        given.first.unit = unit;
    }
    // A header's unit is for measures that have one: "Passed (%)" may stand over "3 of 5".
    let has_unit = value.scalar().is_some_and(|(kind, _)| kind != crate::fact::Kind::Number);
    if has_unit && agree::has_form(&given, value) { given } else { claim }
}
