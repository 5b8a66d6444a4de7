//! Citations: `fig:` links and `data-fig` attributes.

use percent_encoding::percent_decode_str;

use super::agree;
use super::binding::Binding;
use super::pass::Pass;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Key, Kind, LookupError, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Numeral, Passage, Share, Spot, Unclear, Unit, Use};

/// Looking for a key like a mistyped one is costly, so only so many in a file get it.
const SUGGESTIONS: usize = if cfg!(fuzzing) { 0 } else { 40 };

/// Something, nothing, or what is wrong with a citation.
type Found<T> = Result<Option<T>, Diagnostic>;

impl<'p, 'a: 'p> Pass<'a> {
    pub(super) fn citations(&mut self, passage: &'p Passage) {
        let mut citations = Vec::new();
        for link in passage.block.citations() {
            match self.look_up(passage, link) {
                Ok(Some(bound)) => citations.push((link, bound)),
                found => {
                    let text = passage.tokens.within(&link.range);
                    passage.terms_in(text.clone()).for_each(Spot::take);
                    passage.tokens.mark(text, Use::Checked);
                    self.findings.diagnostics.extend(found.err());
                }
            }
        }
        // Each may be held against the others of its sentence, so all are looked up first.
        for (link, bound) in citations {
            let error = self.citation(link, bound).err();
            self.findings.diagnostics.extend(error);
        }
    }

    fn invalid(&self, link: &Link, message: impl Into<String>) -> Diagnostic {
        self.error(Code::InvalidCitation, link.origin.clone(), message)
    }

    /// None if there is no fact to check it against, and nothing more to say.
    fn look_up(&mut self, passage: &'p Passage, link: &'p Link) -> Found<Binding<'p, 'a>> {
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
        let fact = match self.catalog.look_up(key) {
            Ok(fact) => fact,
            Err(LookupError::Unknown(message)) => return Err(self.unknown_fact(link, key, message)),
            Err(LookupError::Faulty) => {
                self.report_blocked(link.origin.clone(), key);
                return Ok(None);
            }
        };
        let tokens = passage.tokens.within(&link.range);
        if tokens.is_empty() {
            return Err(self.has_nothing(link, &fact, "figure"));
        }
        let first = |letter: Letter| passage.terms_in(tokens.clone()).first(letter);
        let own = match fact.value {
            Value::Label(_) => first(VERDICT),
            _ => first(NUMBER).or_else(|| first(QUANTIFIER)),
        };
        let own = own.unwrap_or(passage.term_at(tokens.start));
        own.take();
        if fact.measure != Measure::Test {
            own.fact.get_or_init(|| fact.clone().into());
        }
        let (absolute, is_aside) = (options.contains(&"abs"), options.contains(&"aside"));
        let bound = Binding::new(self.catalog, own, fact);
        Ok(Some(Binding { tokens, link: Some(link), absolute, is_aside, ..bound }))
    }

    fn unknown_fact(&mut self, link: &Link, key: &str, message: String) -> Diagnostic {
        let mut error = self.invalid(link, &message).key(key);
        let is_of_expression = Expr::is_formula(key) && !message.starts_with("there is no");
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

    fn has_nothing(&self, link: &Link, Fact { key, value, .. }: &Fact, what: &str) -> Diagnostic {
        let error = self.invalid(link, format!("this link's text has no {what} to check"));
        error.key(key).note(format!("{key} is {value}"))
    }

    fn citation(&mut self, link: &Link, bound: Binding) -> Result<(), Diagnostic> {
        let (own, passage, fact) = (bound.own, bound.own.passage, &bound.fact);
        let text = like(|it| bound.tokens.contains(&it.tokens.start));
        fact.key.parse().iter().for_each(|it| bound.take_numbers_of(it));
        if fact.measure == Measure::Test {
            // It stands for all that its clause says in words. A number there is still a figure.
            passage.tokens.mark_linked(bound.tokens.clone());
            own.sentence().each((text | (beside(own) & !IN_LINK)) & !NUMBER).for_each(Spot::take);
            bound.objection().into_iter().for_each(|it| self.report_objection(&bound, it));
            self.judge_test(&bound);
            return Ok(());
        }
        passage.tokens.mark(bound.tokens.clone(), Use::Checked);
        let figure = AMOUNT | fact.value.scalar().is_none();
        passage.terms_in(bound.tokens.clone()).each(figure).for_each(Spot::take);
        if passage.setting.is_header && fact.key.contains('*') {
            self.record(&bound, true);
            return Ok(());
        } else if fact.measure == Measure::Selection {
            let error = self.invalid(link, "a pattern on its own is for a table's header");
            let help = "here, put it in a function such as mean(…), or test it: PATTERN=VERDICT";
            return Err(error.key(&fact.key).help(help));
        } else if let Value::Text(_) = fact.value {
            // A name that is the figure does not say whose that is.
            own.query.get_or_init(|| own.query_without(text).respectively(own.list));
        }
        let claim = self.claim_in(link, &bound)?;
        let mut bound = bound.claiming(claim);
        if let Some(claim) = &bound.claim {
            bound.absolute |= claim.first.sign.is_empty() && own.is(amid(THAN | BEATS));
            if claim.tokens.end > bound.tokens.end {
                bound.tokens.end = claim.tokens.end;
                passage.tokens.mark(bound.tokens.clone(), Use::Checked);
                passage.term_at(claim.tokens.end - 1).take();
            }
        }
        let class = bound.counted.class.map(|(word, _)| word);
        bound.counted.verdict.into_iter().chain(class).for_each(Spot::take);
        let objection = bound.objection();
        let is_refuted = objection.as_ref().is_some_and(|it| it.code != Code::DoubtfulSubject);
        objection.into_iter().for_each(|it| self.report_objection(&bound, it));
        if is_refuted {
            self.record(&bound, false)
        } else {
            self.judge(&bound)
        }
        self.note_quotation(&bound);
        Ok(())
    }

    /// What a link's text claims, or None for a figure in words. An error if it claims nothing.
    fn claim_in(&self, link: &Link, bound: &Binding) -> Found<Claim> {
        let (&Binding { own, tokens: ref text, ref fact, .. }, passage) =
            (bound, bound.own.passage);
        let (Fact { key, value, .. }, tokens) = (fact, &passage.tokens);
        let error = |code, at, why: &str| self.error(code, passage.span(at..at + 1), why).key(key);
        let extra = |at| {
            let error =
                error(Code::FigureMismatch, at, &format!("{key} does not account for this number"));
            Err(error.label(format!("{key} is {value}")).help("give each figure a link of its own"))
        };
        let lacks = |what, help| Err(self.has_nothing(link, fact, what).help(help));
        let number =
            tokens.each(text.clone()).find(|it| it.number().is_some_and(Numeral::is_figure));
        let is_share = matches!(value, Value::Count { of: Some(_), .. });
        let total =
            tokens.at(text.end).denominator().filter(|it| is_share && it.used() == Use::Free);
        match value {
            Value::Label(_) | Value::Date(_) if let Some(it) = number => extra(it.at),
            Value::Date(_) if bound.dates().next().is_none() => {
                lacks("date", "write it as 2026-07-28 or July 28")
            }
            Value::Label(_) if bound.verdicts().is_empty() => {
                lacks("verdict", "[vocabulary] in driftpress.toml teaches more phrases")
            }
            Value::Label(_) | Value::Date(_) | Value::Text(_) => Ok(None),
            _ if matches!(own.share(), Some(Share::Most | Share::Fraction(..))) => Ok(None),
            _ => match Claim::read(tokens, text.clone(), total) {
                Ok(claim) => Ok(Some(with_unit(own, claim, value))),
                Err(Unclear::NoFigure) => Err(self.has_nothing(link, fact, "figure")),
                Err(Unclear::Extra(at)) => extra(at),
                Err(Unclear::Unreadable(at, why)) => Err(error(Code::AmbiguousFigure, at, why)),
            },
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
    let has_unit = value.scalar().is_some_and(|(kind, _)| kind != Kind::Number);
    if has_unit && agree::has_form(&given, value) { given } else { claim }
}
