//! Figures that have no citation, and are checked by their words alone.

use std::collections::HashMap;

use super::judge::Bound;
use super::label::is_verdict;
use super::objection::{Objection, Weight};
use super::pass::{Pass, Use, Work};
use super::share::{check_share, is_in_ratio};
use super::wording;
use crate::diagnostic::Code;
use crate::fact::{Fact, LookupError, Part, Value};
use crate::prose::resolve::{Binding, Doubt, Statement, Unbound};
use crate::prose::scan::{Claim, Form, Relation};
use crate::reading::Label;
use crate::term::Word;
use crate::version::Cited;

/// A figure of one of a table's or a paragraph's blocks, with the fact that its words select.
struct Selected<'a> {
    block: usize,
    index: usize,
    binding: Binding<'a>,
}

impl<'a> Pass<'a> {
    /// `works` is one block, or all the cells of one table.
    pub(super) fn unmarked(&mut self, works: &mut [Work<'_, 'a>]) {
        let mut selected = Vec::new();
        for (block, work) in works.iter_mut().enumerate() {
            for (index, figure) in work.passage.figures.iter().enumerate() {
                if matches!(figure.form, Form::Citation(_))
                    || work.uses[figure.tokens.start] == Use::Taken
                {
                    continue;
                }
                match self.bind(work, index) {
                    Ok(Some(binding)) => selected.push(Selected { block, index, binding }),
                    Ok(None) => work.uses[figure.span.clone()].fill(Use::Taken),
                    Err(unbound) => drop(work.unbound.insert(index, unbound)),
                }
            }
        }
        let repeated = repeated(works, &selected);
        for (Selected { block, index, binding }, is_repeated) in selected.into_iter().zip(repeated)
        {
            let work = &mut works[block];
            let outcome =
                if is_repeated { Err(Doubt::Repeated) } else { self.check(work, index, &binding) };
            match outcome {
                Ok(()) => work.uses[work.passage.figures[index].span.clone()].fill(Use::Taken),
                Err(doubt) => drop(
                    work.unbound
                        .insert(index, Unbound { candidates: vec![binding.fact], ..doubt.into() }),
                ),
            }
        }
    }

    /// None if it is a tally of a report that is faulty.
    fn bind(&mut self, work: &Work, index: usize) -> Result<Option<Binding<'a>>, Unbound<'a>> {
        let statement = work.statement(index);
        let figure = statement.figure;
        let binding = match self.selector.bind(&statement) {
            Err(unbound) if unbound.doubt == Doubt::NoFact && figure.is_plain_tally => {
                return if self.is_blocked(&statement) { Ok(None) } else { Err(unbound) };
            }
            binding => binding?,
        };
        // A link to somewhere else is about this site's evidence only if its sentence says so.
        let is_sourced = matches!(work.uses[figure.tokens.start], Use::Sourced(_));
        if is_sourced
            && !figure.is_plain_tally
            && !binding.is_report_in_sentence
            && !statement.is_in_cell()
            && binding.fact.subject.skill.is_none()
        {
            return Err(Doubt::NoReport.into());
        }
        let (own, start) = (&binding.fact.subject, figure.span.start);
        let is_of_another = |(other, fact): (usize, &Fact)| {
            let (subject, between) = (&fact.subject, work.passage.figures[other].span.end..start);
            let names_it_anew =
                work.passage.mentions_in(between).iter().any(|it| it.said.report().is_some());
            let is_tally = fact.counted_label().is_some() && figure.is_plain_tally;
            let differs = (&subject.report, &subject.version, &subject.comparison)
                != (&own.report, &own.version, &own.comparison);
            let is_other_list = is_tally
                && figure.counted.noun.is_none()
                && fact.key_of_count(binding.fact.counted_label()?) != binding.fact.key;
            Some(
                other < index
                    && !names_it_anew
                    && own.version.is_none()
                    && ((differs && (is_tally || !figure.is_plain_tally)) || is_other_list),
            )
        };
        if work.cited_beside(index).any(|cited| is_of_another(cited) == Some(true)) {
            return Err(Doubt::AfterCitation.into());
        }
        Ok(Some(binding))
    }

    /// Notes a tally that has no fact because its report is faulty.
    fn is_blocked(&mut self, statement: &Statement) -> bool {
        let (Ok(owner), Some(labels)) = (self.selector.owner(statement), statement.labels()) else {
            return false;
        };
        let version = owner.version.map(|version| format!("@{version}")).unwrap_or_default();
        let key = format!("{}{version}/tally/{}", owner.report, labels[0]);
        let is_faulty = self.fact(&key).is_err_and(|error| error == LookupError::Faulty);
        if is_faulty {
            self.block(statement.passage.span(statement.figure.span.clone()), &key);
        }
        is_faulty
    }

    /// Checks a figure against its fact, or gives the doubt that keeps a disagreement from being an error.
    fn check(
        &mut self,
        work: &Work<'_, 'a>,
        index: usize,
        binding: &Binding<'a>,
    ) -> Result<(), Doubt> {
        let statement = work.statement(index);
        let is_false =
            |fact: &&Fact| statement.labels().is_some_and(|labels| !is_verdict(labels, fact));
        let fact = binding.also.iter().copied().find(is_false).unwrap_or(binding.fact);
        let claim = statement.figure.claim().map(|claim| match fact.value {
            Value::Count { .. } if statement.labels().is_none() => claim.clone(),
            _ => statement.with_header_unit(claim.clone()),
        });
        if !self.is_true(&statement, claim.as_ref(), fact) {
            binding.caution.map_or(Ok(()), Err)?;
            let mut others = binding.other_readings.clone();
            others.extend(self.selector.looser_readings(&statement, binding));
            if others.iter().any(|other| self.is_true(&statement, claim.as_ref(), other)) {
                return Err(Doubt::OtherReading);
            }
        }
        let cited = self.fact(&fact.key).unwrap_or_else(|_| Cited::from(fact.clone()));
        let bound =
            Bound { cited, tokens: statement.figure.span.clone(), link: None, absolute: false };
        match (&statement.figure.form, claim) {
            (_, Some(claim)) => {
                return self.check_number(work, index, &statement, bound, claim, binding);
            }
            (Form::Share(share), _) => drop(
                self.judge(work, &bound, None, |_, fact| check_share(&statement, *share, fact)),
            ),
            (Form::Verdict, _) => drop(self.worded(work, &bound, true)),
            (Form::Member, _) if self.is_true(&statement, None, fact) => {
                self.record(work, &bound, true)
            }
            (Form::Member, _) => {
                let said = statement
                    .labels()
                    .and_then(|labels| labels.first())
                    .map_or("", |label| label.words());
                let message =
                    format!("the list is of what is “{said}”, but {} is {}", fact.key, fact.value);
                self.refuse(work, &bound, Objection::plain(message));
            }
            (Form::Versus(ratio, labels), _) => {
                let (other, count) = self.other_count(fact, labels).ok_or(Doubt::NoFact)?;
                if is_in_ratio(*ratio, fact, count) {
                    self.record(work, &bound, true);
                } else {
                    let message =
                        format!("{} is {}, against {}", fact.key, fact.value, other.after(count));
                    self.refuse(work, &bound, Objection::plain(message));
                }
            }
            _ => {
                let objection = self.superlative(&statement, fact).ok_or(Doubt::UnknownWords)?;
                self.refuse(work, &bound, objection);
            }
        }
        Ok(())
    }

    fn is_true(&mut self, statement: &Statement, claim: Option<&Claim>, fact: &Fact) -> bool {
        match (&statement.figure.form, claim) {
            (_, Some(claim)) => {
                let absolute = wording::gives_the_sign(statement, claim, fact);
                self.compare(claim, fact, absolute, None, statement.tokens.text).is_ok()
            }
            (Form::Share(share), _) => check_share(statement, *share, fact).is_ok(),
            (Form::Versus(ratio, labels), _) => self
                .other_count(fact, labels)
                .is_some_and(|(_, count)| is_in_ratio(*ratio, fact, count)),
            (Form::Verdict | Form::Member, _) => {
                statement.labels().is_some_and(|labels| is_verdict(labels, fact))
            }
            _ => true,
        }
    }

    /// The first of some labels that a count's tally has, and its count.
    fn other_count(&mut self, fact: &Fact, labels: &[Label]) -> Option<(Label, usize)> {
        labels.iter().find_map(|&label| Some((label, self.count_beside(fact, label)?)))
    }

    fn refuse(&mut self, work: &Work, bound: &Bound, objection: Objection) {
        self.record(work, bound, false);
        self.object(work, bound, Objection { code: Code::FigureMismatch, ..objection });
    }

    fn check_number(
        &mut self,
        work: &Work,
        index: usize,
        statement: &Statement,
        mut bound: Bound<'a>,
        mut claim: Claim,
        binding: &Binding,
    ) -> Result<(), Doubt> {
        let fact = binding.fact;
        if is_part_of_a_class(statement, &claim, fact) {
            return Err(Doubt::Denominator);
        }
        match self.untrue_words(work, index, statement, fact, &claim) {
            Some(objection) if objection.weight == Weight::Plain => {
                for other in &binding.other_readings {
                    if self.is_true(statement, Some(&claim), other)
                        && self.untrue_words(work, index, statement, other, &claim).is_none()
                    {
                        return Err(Doubt::OtherReading);
                    }
                }
                self.refuse(work, &bound, objection);
                return Ok(());
            }
            Some(_) if !statement.figure.is_plain_tally => return Err(Doubt::Compared),
            _ => {}
        }
        // "Moved by 0.1" does not say which way.
        let is_unsigned = claim.first.sign.is_empty() && !statement.is_in_cell();
        let is_either_way =
            is_unsigned && statement.direction().is_some_and(|it| it.word == Word::Change);
        bound.absolute = is_either_way || wording::gives_the_sign(statement, &claim, fact);

        // Each number of a band is a figure, with a link and a diagnostic of its own.
        let spread = claim.second.take_if(|(relation, _)| *relation == Relation::PlusOrMinus);
        let spread = match spread {
            Some((_, numeral)) => Some((
                Claim::single(numeral, claim.tokens.end - 1),
                fact.part(Part::Sd).ok_or(Doubt::NoFact)?,
            )),
            None => None,
        };
        if spread.is_some() {
            (claim.tokens.end, bound.tokens.end) = (claim.tokens.start + 1, claim.tokens.start + 1);
        }
        let wrong = self.judge_claim(work, &bound, &claim, None);
        if let Some((claim, part)) = spread {
            let bound = Bound {
                cited: Cited { fact: part, ..bound.cited },
                tokens: claim.tokens.clone(),
                link: None,
                absolute: false,
            };
            self.judge_claim(work, &bound, &claim, None);
        }
        // There is no key to say that the words are read rightly, so only the plainest is mended,
        // and not one that may be history.
        let is_plainest = statement.figure.is_plain_tally
            && binding.is_report_in_sentence
            && fact.subject.skill.is_none()
            && fact.subject.scenario.is_none();
        self.findings.fixes.extend(
            wrong.filter(|wrong| is_plainest && !wrong.was_true).and_then(|wrong| wrong.edits),
        );
        Ok(())
    }
}

/// "10 of the 14 cleared", where 14 cleared, is some part of those.
fn is_part_of_a_class(statement: &Statement, claim: &Claim, fact: &Fact) -> bool {
    let (&Value::Count { n, of }, Some(total)) = (&fact.value, claim.total()) else { return false };
    fact.counted_label().is_some_and(|label| label.is_class())
        && statement.tokens.is_after(claim.tokens.end - 1, Word::Definite)
        && of != Some(n)
        && total.magnitude == Ok(n.into())
}

/// For each figure, whether another with other digits has the same fact in its sentence or table.
/// Then something that the checker does not see tells them apart.
fn repeated(works: &[Work], selected: &[Selected]) -> Vec<bool> {
    let place = |block: usize, index: usize| {
        let passage = works[block].passage;
        let figure = &passage.figures[index];
        let sentence = if works.len() > 1 {
            0
        } else {
            passage.clauses[passage.settings[index].clause].sentence
        };
        // "8 of 10" and "80%" are one figure in two forms.
        let digits = figure.tokens.clone().find_map(|at| passage.tokens.number(at));
        let verdict = figure
            .counted
            .label
            .filter(|_| matches!(figure.form, Form::Verdict))
            .map(|it| it.phrase.labels[0]);
        (sentence, digits.map(|it| it.unit), (digits.and_then(|it| it.magnitude.ok()), verdict))
    };
    let mut seen: HashMap<(&str, usize, _), (_, bool)> = HashMap::new();
    let cited = works.iter().enumerate().flat_map(|(block, work)| {
        work.cited
            .iter()
            .enumerate()
            .filter_map(move |(index, fact)| Some((block, index, fact.as_ref()?)))
    });
    for (block, index, fact) in
        selected.iter().map(|it| (it.block, it.index, it.binding.fact)).chain(cited)
    {
        let (sentence, unit, digits) = place(block, index);
        let (first, differs) = seen.entry((&fact.key, sentence, unit)).or_insert((digits, false));
        *differs |= *first != digits;
    }
    let is_repeated = |it: &Selected| {
        let (sentence, unit, _) = place(it.block, it.index);
        !works[it.block].passage.figures[it.index].is_plain_tally
            && seen[&(it.binding.fact.key.as_str(), sentence, unit)].1
    };
    selected.iter().map(is_repeated).collect()
}
