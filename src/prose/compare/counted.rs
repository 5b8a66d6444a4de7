//! The verdict, the noun and the total that are said of a cited count, which must be its fact's.

use super::pass::Pass;
use super::subject::{Citing, Objection};
use crate::diagnostic::Code;
use crate::fact::{Fact, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::resolve::{Fit, Query, fit, means};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Spot};
use crate::reading::Label;
use crate::receipt::Mode;
use crate::term::Word;

#[derive(Default)]
pub struct Counted<'p, 'a> {
    pub verdict: Option<Spot<'p, 'a>>,
    /// What that verdict can mean, or else its header's.
    pub labels: Vec<Label>,
    pub noun: Option<Spot<'p, 'a>>,
    /// The verdict of those that it is out of: "6 of the 9 that cleared".
    pub class: Option<(Spot<'p, 'a>, Label)>,
    pub is_negated: bool,
}

impl<'p, 'a> Counted<'p, 'a> {
    /// `end` is the token after the count and its total.
    pub fn of(own: Spot<'p, 'a>, end: usize, around: &Query, fact: &Fact) -> Self {
        let mut counted = Self::default();
        let is_share = matches!(fact.value, Value::Count { of: Some(_), .. });
        let class_of =
            |it: Spot| fact.counted_label()?.classes().find(|class| it.labels.contains(class));
        let is_own = |it: &Spot| {
            it.part == own.part
                || (it.is_near(own, 4) && it.letter == NOUN)
                || (it.is_near(own, 2) && it.depth > own.depth)
        };
        let is_of = own.passage.tokens.is(own.tokens.end, &["of"]);
        let after =
            own.sentence().after().filter(|it| it.tokens.start >= end && it.letter != SILENT);
        for (count, it) in after.take_while(is_own).enumerate() {
            let is_tied =
                || it.clause().before().any(|it| it.tokens.start >= end && it.has(Word::About));
            let class = class_of(it)
                .filter(|_| end > own.tokens.start + 1 || (is_of && it.prev().is(&["that"])));
            let is_in_link = |link: &Link| own.link.is_some_and(|own| own.origin == link.origin);
            let reach = 1 + usize::from(it.prev().is(&["and", "by", "-", "/"]));
            match (it.letter, counted.noun) {
                (NOUN, None) if count <= 2 && (is_of || !is_tied()) => counted.noun = Some(it),
                // In "skill and model pairs", the last is the noun.
                (NOUN, Some(noun)) if it.is_near(noun, reach) => counted.noun = Some(it),
                (NEGATION | QUANTIFIER, _) if it.has_any(&[Word::Negation, Word::Denial]) => {
                    counted.is_negated = true
                }
                (VERDICT, _) if class.is_some() && counted.class.is_none() => {
                    counted.class = class.map(|class| (it, class))
                }
                (VERDICT, _) if it.link.is_none_or(is_in_link) => {
                    // In "two of our [ten] regressed" and "all but [one] did", it is another count's.
                    let is_total = own.follows(&["of", "across", "among"])
                        && !own.back().text().ends_with("total of")
                        || own.back().prev().letter == NEGATION;
                    counted.verdict =
                        Some(it).filter(|_| (is_share || !is_total) && !own.prev().is(&["but"]));
                    break;
                }
                (NUMBER | QUANTIFIER | VERDICT | COLON, _) if !it.follows(&["of"]) => break,
                (UNKNOWN, _) if count > 2 => break,
                _ => {}
            }
        }
        let before = own.part().before().rfind(|it| !matches!(it.letter, SILENT | NAME | COLON));
        let is_free = |it: &Spot| it.link.is_none() && class_of(*it).is_none();
        // "It measured [3 of 3]" is no count of those refused.
        let is_denied = own.prev().labels == [Label::Measured]
            && fact.counted_label().is_some_and(|it| Label::NotMeasured.includes(it));
        let before = before
            .filter(|it| it.letter == VERDICT && is_free(it))
            .or(is_denied.then(|| own.prev()));
        if own.prev().is(&[":"]) && own.prev().prev().letter == VERDICT {
            counted.verdict = Some(own.prev().prev());
        } else if is_share && !own.back().has(Word::Linking) {
            counted.verdict = counted.verdict.or(before);
        }
        counted.labels = match (counted.verdict, around.said(Facet::Label)) {
            (Some(verdict), _) => verdict.labels.clone(),
            (None, [Said::Label(labels)]) => labels.clone(),
            _ => Vec::new(),
        };
        counted
    }
}

impl Pass<'_> {
    /// A verdict, a noun or an "all" beside a cited count that is not true of it.
    pub(super) fn other_count(&mut self, citing: &Citing) -> Option<Objection> {
        let Citing { own, counted, fact, .. } = *citing;
        let Value::Count { n, of } = fact.value else { return None };
        let (facts, labels) = (&self.ledger.facts, &counted.labels);
        let said = counted.verdict.map_or("its header's verdict", Spot::text);
        let code =
            if counted.verdict.is_some() { Code::FigureMismatch } else { Code::SubjectMismatch };
        let passes = matches!(fact.measure, Measure::Pooled | Measure::Checks)
            && labels.iter().all(|it| matches!(it, Label::Passed | Label::Failed));
        let label = fact.counted_label().or(passes.then_some(Label::Passed));
        let is_said = counted.verdict.is_some() && !counted.is_negated;
        if let Some(label) = label.filter(|_| !labels.is_empty()) {
            // "[10] cleared cells cost more" are those of a class that are priced.
            let is_its_way = |it: Spot| {
                it.has(Word::Cost)
                    && it.has(Word::Up) == (label == Label::Priced)
                    && it.way().is_some()
            };
            let is_class = (labels.len() > 1 && labels.iter().all(|it| label.includes(*it)))
                || (label.classes().any(|it| labels.contains(&it))
                    && own.sentence().any(is_its_way));
            let is_negated = counted.is_negated && n != 0;
            if is_negated == (is_class || means(labels, label, fact, facts)) {
                let said = if is_negated { format!("not {said}") } else { said.to_owned() };
                let other = labels.iter().find_map(|it| self.fact(&fact.key_of_count(*it)).ok());
                let objection = Objection::new(&said, fact, "counts those", label.words());
                let objection = objection.or_meant(other.map(|it| it.fact), fact);
                return Some(Objection { code, ..objection });
            }
        } else if is_said && matches!(fact.measure, Measure::Rows | Measure::Class) {
            let count = labels.iter().find_map(|it| self.count_beside(fact, *it));
            if let Some(count) = count.filter(|it| *it != n) {
                let truth = format!("{n}, and that is true of {count}");
                return Some(Objection { code, ..Objection::new(said, fact, "is", truth) });
            }
        }
        let is_of_placebo = matches!(fact.counted_label(), Some(Label::Above | Label::Below));
        if is_of_placebo && own.is_measured_from(Mode::Baseline) {
            return Some(Objection::new("the baseline", fact, "is", fact.about()));
        }
        let is_whole =
            |it: &Spot| it.letter == NOUN && own.passage.tokens.follows(it.tokens.start, "of the");
        let noun = counted.noun.or_else(|| own.sentence().before().rfind(is_whole));
        let is_other = |noun| fit(&Said::Word(noun), fact, facts) == Fit::No;
        if let Some(noun) = noun.filter(|it| it.noun().is_some_and(is_other)) {
            return Some(Objection::new(noun.text(), fact, "is", fact.about()));
        }
        // "All [9] regressed cases" is all of those.
        let is_all = own.prev().has(Word::Every)
            && counted.noun.is_some_and(|noun| counted.verdict.is_none_or(|it| it.at > noun.at));
        let is_restricted = own.next().next().is(&["that", "which", "with"])
            || own.prev().prev().letter == NEGATION;
        (is_all && !is_restricted && of.is_some_and(|of| of != n))
            .then(|| Objection::new("all", fact, "is", &fact.value))
    }
}
