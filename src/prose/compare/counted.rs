//! The verdict, the noun and the total that are said of a cited count, which must be its fact's.

use super::binding::Binding;
use super::subject::Objection;
use crate::diagnostic::Code;
use crate::fact::{Fact, Measure, Value};
use crate::prose::resolve::{Fit, fit, means};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Said, Spot};
use crate::reading::Label;
use crate::receipt::Mode;

#[derive(Default)]
pub struct Counted<'p> {
    pub verdict: Option<Spot<'p>>,
    /// What that verdict can mean, or else its header's.
    pub labels: &'p [Label],
    pub noun: Option<Spot<'p>>,
    /// The verdict of those that it is out of: "6 of the 9 that cleared".
    pub class: Option<(Spot<'p>, Label)>,
    pub is_negated: bool,
}

/// The verdict that a count is of. A share of runs or of checks is of those that passed.
pub fn label_of(fact: &Fact) -> Option<Label> {
    fact.counted_label()
        .or(matches!(fact.measure, Measure::Pooled | Measure::Checks).then_some(Label::Passed))
}

impl<'p> Counted<'p> {
    /// `end` is the token after the count and its total.
    pub fn of(own: Spot<'p>, end: usize, fact: &Fact) -> Self {
        let mut counted = Self::default();
        let is_share = matches!(fact.value, Value::Count { of: Some(_), .. });
        let class_of = |it: Spot| fact.counted_label()?.classes().find(|class| it.is(*class));
        let (later, is_of) = (like(|it| it.tokens.start >= end), own.end().is("of"));
        let its =
            in_part(own) | (NOUN & near(own, 4)) | (near(own, 2) & like(|it| it.depth > own.depth));
        for (count, it) in
            own.sentence().after().each(later & !SILENT).take_while(|it| it.is(its)).enumerate()
        {
            let is_tied = || it.clause().before().has(later & Word::About);
            let is_whole = end > own.tokens.start + 1 || (is_of && it.prev().is("that"));
            let reach = 1 + usize::from(it.prev().is(["and", "by", "-", "/"]));
            match (it.letter, counted.noun) {
                (NOUN, None) if count <= 2 && (is_of || !is_tied()) => counted.noun = Some(it),
                // In "skill and model pairs", the last is the noun.
                (NOUN, Some(noun)) if it.distance(noun) <= reach => counted.noun = Some(it),
                (NEGATION | QUANTIFIER, _) if it.is(Word::Negation | Word::Denial) => {
                    counted.is_negated = true
                }
                (VERDICT, _)
                    if let (Some(class), true, None) = (class_of(it), is_whole, counted.class) =>
                {
                    counted.class = Some((it, class))
                }
                (VERDICT, _)
                    if it.link.is_none_or(|link| {
                        own.link.is_some_and(|own| own.origin == link.origin)
                    }) =>
                {
                    // In "two of our [ten] regressed" and "all but [one] did", it is another count's.
                    let total = back(Or(["of", "across", "among"], prev(NEGATION)));
                    counted.verdict = (!own.is((total & !is_share) | prev("but"))).then_some(it);
                    break;
                }
                (NUMBER | QUANTIFIER | VERDICT | COLON, _) if !it.follows("of") => break,
                (UNKNOWN, _) if count > 2 => break,
                _ => {}
            }
        }
        if own.is(prev(COLON & prev(VERDICT))) {
            counted.verdict = Some(own.prev().prev());
        } else if is_share && !own.follows(Word::Linking) {
            let free = VERDICT & !IN_LINK & like(|it| class_of(it).is_none());
            let before = own.part().before().rev().first(!(SILENT | NAME | COLON)).first(free);
            // "It measured [3 of 3]" is no count of those refused.
            let is_refused = fact.counted_label().is_some_and(|it| Label::NotMeasured.includes(it));
            let denial = Some(own.prev()).first(Label::Measured & is_refused);
            counted.verdict = counted.verdict.or(before).or(denial);
        }
        counted.labels = match (counted.verdict, own.around().said(Facet::Label)) {
            (Some(verdict), _) => &verdict.term().labels,
            (None, [Said::Label(labels)]) => labels,
            _ => &[],
        };
        counted
    }
}

impl Binding<'_, '_> {
    /// A verdict, a noun or an "all" beside a count that is not true of it.
    pub(super) fn other_count(&self) -> Option<Objection> {
        let Self { own, ref fact, facts, .. } = *self;
        let Counted { verdict, labels, noun, is_negated, .. } = self.counted;
        let Value::Count { n, of } = fact.value else { return None };
        let said = verdict.map_or("its header's verdict", Spot::text);
        let code = if verdict.is_some() { Code::FigureMismatch } else { Code::SubjectMismatch };
        let is_of_it = |it: &Label| {
            fact.counted_label().is_some() || matches!(it, Label::Passed | Label::Failed)
        };
        if let (Some(label), [_, ..], true) = (label_of(fact), labels, labels.iter().all(is_of_it))
        {
            // "[10] cleared cells cost more" are those of a class that are priced.
            let its_way = Word::Cost & WAY & like(|it| it.is(Word::Up) == (label == Label::Priced));
            let is_class = (labels.len() > 1 && labels.iter().all(|it| label.includes(*it)))
                || (label.classes().any(|it| labels.contains(&it)) && own.sentence().has(its_way));
            let is_negated = is_negated && n != 0;
            if is_negated == (is_class || means(labels, label, fact, facts)) {
                let said = if is_negated { format!("not {said}") } else { said.to_owned() };
                let meant = labels.iter().find_map(|it| self.catalog.fact(fact.key_of_count(*it)));
                return Some(Objection {
                    code,
                    meant,
                    ..self.object(&said, "counts those", label.words())
                });
            }
        } else if verdict.is_some()
            && !is_negated
            && matches!(fact.measure, Measure::Rows | Measure::Class)
            && let Some(count) = labels.iter().find_map(|it| self.catalog.count_beside(fact, *it))
            && count != n
        {
            return Some(Objection {
                code,
                ..self.object(said, "is", format!("{n}, and that is true of {count}"))
            });
        }
        if matches!(fact.counted_label(), Some(Label::Above | Label::Below))
            && own.is_measured_from(Mode::Baseline)
        {
            return Some(self.object("the baseline", "is", fact.about()));
        }
        let is_other = |it: &Spot| {
            it.noun().is_some_and(|noun| fit(&Said::Word(noun), fact, facts) == Fit::No)
        };
        let whole = || own.sentence().before().rev().first(NOUN & behind("of the"));
        if let Some(noun) = noun.or_else(whole).filter(is_other) {
            return Some(self.object(noun.text(), "is", fact.about()));
        }
        // "All [9] regressed cases" is all of those.
        let all = prev(Word::Every & !prev(NEGATION)) & !next(next(["that", "which", "with"]));
        let is_all =
            own.is(all) && noun.is_some_and(|noun| verdict.is_none_or(|it| it.at > noun.at));
        (is_all && of.is_some_and(|of| of != n)).then(|| self.object("all", "is", &fact.value))
    }
}
