//! Whether the words around a citation say that it is another fact.
//!
//! In "On Heron 2, api-docs adds [+0.13](fig:…/new/lift)", the nearest model is Heron 2 and the
//! fact's is Heron 3. The name is tied to the figure, so that is an error. Under a heading
//! "Heron 2" it would be a warning.

use super::agree;
use super::label::{is_verdict, phrases};
use super::objection::{Objection, Weight};
use super::pass::{Pass, Work};
use crate::diagnostic::Code;
use crate::fact::{Fact, Facts, List, Measure, Value};
use crate::prose::resolve::{Clue, Fit, Owner, Quantity, Rows, Scope, Statement, Tie, fit};
use crate::prose::scan::{Claim, Facet, Said};
use crate::report::Report;
use crate::term::Word;

/// Something that the words say, and that the fact is not.
struct Conflict {
    said: Said,
    objection: Objection,
    /// What the words say that it measures, if that is the conflict.
    quantity: Option<Quantity>,
    /// Whether the fact is of the whole, and the words only name a part of it.
    is_narrower: bool,
}

/// A citation, and what is needed to weigh the clues against it.
struct Scale<'s, 'p, 'a> {
    statement: &'s Statement<'p, 'a>,
    fact: &'s Fact,
    facts: &'s Facts,
    /// The facts that the rest of its sentence cites.
    beside: Vec<&'s Fact>,
}

impl<'a> Pass<'a> {
    pub(super) fn other_subject(
        &mut self,
        work: &Work,
        index: usize,
        statement: &Statement,
        fact: &Fact,
        claim: Option<&Claim>,
    ) -> Option<Objection> {
        let beside = work.cited_beside(index).map(|(_, fact)| fact).collect();
        let scale = Scale { statement, fact, facts: &self.ledger.facts, beside };
        let facets = Facet::SUBJECT.into_iter().chain(Facet::DETAILS).chain([Facet::Label]);
        let mut conflicts: Vec<Conflict> =
            facets.filter_map(|facet| scale.conflict(facet)).collect();
        conflicts.extend(scale.noun());
        conflicts.extend(claim.and_then(|claim| scale.quantity(claim)));
        conflicts.retain(|conflict| self.is_real(conflict, fact));
        conflicts.sort_by_key(|conflict| std::cmp::Reverse(conflict.objection.weight));
        let weight = conflicts.first()?.objection.weight;
        conflicts.retain(|conflict| conflict.objection.weight == weight);
        let meant = self.meant(statement, fact, &conflicts);
        let Conflict { said, mut objection, is_narrower, .. } = conflicts.swap_remove(0);
        let Some(meant) = meant else {
            // With no other fact to offer, a wrong number is the more useful thing to say.
            if objection.code != Code::FigureMismatch
                && claim.is_some_and(|claim| !agree::is_either_way(claim, &fact.value))
            {
                objection.weight = Weight::Slight;
            }
            return (!is_narrower).then_some(objection);
        };

        let is_true_of_it = match claim {
            Some(claim) => agree::is_either_way(claim, &meant.value),
            None => phrases(statement.tokens, statement.figure.tokens.clone())
                .iter()
                .any(|(_, it)| is_verdict(it.labels, &meant)),
        };
        if is_true_of_it && objection.code != Code::FigureMismatch {
            // The sentence is true, though its key may be the wrong one.
            let is_harmless = is_narrower || matches!(said.facet(), Facet::Noun | Facet::Version);
            objection.weight =
                objection.weight.min(if is_harmless { Weight::Slight } else { Weight::Suggested });
        }
        Some(objection.help(format!("the words select {}, which is {}", meant.key, meant.value)))
    }

    /// Whether a conflict stands, given what the reports have in common.
    fn is_real(&self, conflict: &Conflict, fact: &Fact) -> bool {
        let (subject, reports) = (&fact.subject, &self.ledger.facts.reports);
        let Some(own) = subject.report.as_deref().and_then(|id| reports.get(id)) else {
            return conflict.said.facet() != Facet::Version;
        };
        match &conflict.said {
            // A row or a column may well hold another report's receipts.
            Said::Report(id) => {
                reports.get(&**id).is_some_and(|other| !shares_receipts(fact, own, other))
            }
            Said::Version(None) => {
                subject.version.as_ref().is_some_and(|it| self.ledger.is_superseded(&own.id, it))
                    && self.prose.as_of.is_none()
            }
            Said::Version(Some(version)) => {
                self.ledger.record(&own.id, version).is_ok_and(|record| {
                    let is_current =
                        subject.version.is_none() && !self.ledger.is_superseded(&own.id, version);
                    !is_current && subject.version.as_deref() != Some(&record.version.to_string())
                })
            }
            Said::Comparison(name) => own.others.iter().any(|other| *other.plan.name == **name),
            // The judge answered nothing, and so is no rival.
            Said::Model(names) => {
                let receipts = || {
                    own.columns
                        .iter()
                        .flat_map(|column| &column.entries)
                        .map(|entry| &entry.receipt)
                };
                let is_named = |model: &str| names.iter().any(|name| **name == *model);
                receipts().any(|it| is_named(&it.model))
                    || !receipts().any(|it| it.judge.model.as_deref().is_some_and(is_named))
            }
            _ => true,
        }
    }

    /// The fact that is like the cited one in all but the conflicts.
    fn meant(
        &mut self,
        statement: &Statement,
        fact: &Fact,
        conflicts: &[Conflict],
    ) -> Option<Fact> {
        let (facts, subject) = (&self.ledger.facts, &fact.subject);
        let mut owner = Owner { report: subject.report.clone()?, version: subject.version.clone() };
        for conflict in conflicts {
            match &conflict.said {
                Said::Report(id) => owner = Owner { report: id.clone(), version: None },
                Said::Version(version) => owner.version = version.clone(),
                _ => {}
            }
        }
        let own_skill = subject.skill.clone().map(|skill| Said::Skill([skill].into()));
        let rows = Rows::of(conflicts.iter().map(|conflict| &conflict.said).chain(&own_skill));
        let rows = if conflicts.iter().any(|it| matches!(it.said, Said::Case(Some(_))))
            && subject.skill.is_some()
        {
            Rows::of(conflicts.iter().map(|it| &it.said))
        } else {
            rows
        };
        let near = Facet::SUBJECT
            .into_iter()
            .flat_map(|facet| statement.address.nearest(facet, |clue| clue.tie == Tie::Firm));
        let near: Vec<&Clue> = near.collect();
        let mut ranked: Vec<(i32, &Fact)> = Vec::new();
        for &other in self.selector.catalog.facts(&owner, rows).iter() {
            let is_resolved = |conflict: &Conflict| match conflict.quantity {
                Some(said) => Quantity::of(other.measure).is_some_and(|(own, _)| {
                    own == said || (said, own) == (Quantity::Change, Quantity::Lift)
                }),
                None => {
                    matches!(conflict.said, Said::Version(_))
                        || fit(&conflict.said, other, facts) == Fit::Yes
                }
            };
            if conflicts.iter().all(is_resolved)
                && is_same_kind(fact, other, conflicts)
                && other.key != fact.key
            {
                let fitting =
                    near.iter().filter(|clue| fit(&clue.said, other, facts) == Fit::Yes).count()
                        as i32;
                ranked.push((likeness(fact, other) + 2 * fitting, other));
            }
        }
        ranked.sort_by_key(|(score, _)| -score);
        match ranked[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => ranked.first().and_then(|(_, whole)| {
                fact.part.map_or(Some((*whole).clone()), |part| whole.part(part))
            }),
        }
    }
}

/// Whether a fact of one report is of receipts that another is about too.
fn shares_receipts(fact: &Fact, own: &Report, other: &Report) -> bool {
    let subject = &fact.subject;
    let is_behind_it = |hash: &str| match (&subject.receipt, &subject.skill) {
        (Some(receipt), _) => **receipt == *hash,
        _ => own.receipts().iter().any(|it| {
            it.hash == hash && subject.skill.as_deref().is_none_or(|skill| skill == it.skill)
        }),
    };
    let is_borrowed = subject.comparison.is_some()
        || subject.column.as_ref().is_some_and(|it| !own.headline.column_names.contains(it));
    if is_borrowed {
        other.receipts().iter().any(|it| is_behind_it(&it.hash))
    } else {
        let rows = other
            .headline
            .rows
            .iter()
            .filter(|row| subject.skill.as_deref() == Some(&row.id.skill));
        rows.flat_map(|row| &row.entries).any(|entry| is_behind_it(&entry.receipt.hash))
    }
}

/// Whether another fact has the measure of the cited one, as far as the words do not say otherwise.
fn is_same_kind(fact: &Fact, other: &Fact, conflicts: &[Conflict]) -> bool {
    let is_about = |facets: &[Facet]| conflicts.iter().any(|it| facets.contains(&it.said.facet()));
    match (fact.measure, other.measure) {
        (
            Measure::Verdicts { label: a, unit, .. },
            Measure::Verdicts { label: b, unit: own, .. },
        ) => {
            (a == b || is_about(&[Facet::Label]))
                && (unit == own || is_about(&[Facet::Noun, Facet::Report]))
        }
        (Measure::Verdicts { .. }, _) | (_, Measure::Verdicts { .. }) => false,
        (a, b) if is_about(&Facet::DETAILS) => {
            Quantity::of(b).map(|it| it.0) == Quantity::of(a).map(|it| it.0)
        }
        (a, b) if is_about(&[Facet::Noun]) => {
            a.is_total() && b.is_total() && b != Measure::SuiteCases
        }
        (a, b) => a == b || is_about(&[Facet::Measure]),
    }
}

fn likeness(a: &Fact, b: &Fact) -> i32 {
    let is_tally = matches!(b.measure, Measure::Verdicts { list: List::Tally, .. });
    let (x, y) = (&a.subject, &b.subject);
    let same = [
        x.comparison == y.comparison,
        x.column == y.column,
        x.skill == y.skill,
        x.models == y.models,
        x.run == y.run,
        x.case == y.case,
        x.scenario == y.scenario,
        x.arm == y.arm,
        x.harness == y.harness && x.check == y.check && x.control == y.control,
        a.measure == b.measure,
    ];
    2 * same.into_iter().map(i32::from).sum::<i32>()
        + i32::from(is_tally)
        + i32::from(y.case.is_none())
}

impl Scale<'_, '_, '_> {
    fn fit(&self, clue: &Clue) -> Fit {
        fit(&clue.said, self.fact, self.facts)
    }

    fn conflict_with(&self, said: Said, words: &str, weight: Weight) -> Conflict {
        let (fact, subject) = (self.fact, self.fact.subject.words());
        let verb = if weight == Weight::Plain { "says" } else { "suggests" };
        let is = match said.facet() {
            facet if facet.is_subject() && !subject.is_empty() => format!("is about {subject}"),
            Facet::Label => {
                format!("counts “{}”", fact.counted_label().map_or("", |label| label.words()))
            }
            _ => format!("is {}", fact.about()),
        };
        let objection =
            Objection::new(weight, format!("the text {verb} “{words}”, but {} {is}", fact.key));
        Conflict { said, objection, quantity: None, is_narrower: false }
    }

    /// The conflict, if the nearest clues of a facet all name something else.
    fn conflict(&self, facet: Facet) -> Option<Conflict> {
        let (statement, address) = (self.statement, &self.statement.address);
        // The text of a link to a name is that name, and is checked as such.
        let is_name = matches!(self.fact.value, Value::Text(_)) && facet != Facet::Report;
        if is_name || (facet == Facet::Label && statement.figure.counted.label.is_some()) {
            return None;
        }
        let clues = address.nearest(facet, |clue| {
            clue.tie != Tie::Taken && (facet != Facet::Label || clue.scope == Scope::Header)
        });
        let clue = *clues.iter().find(|clue| clue.tie == Tie::Firm).or(clues.first())?;
        if !clues.iter().all(|clue| self.fit(clue) == Fit::No) {
            return self.narrower(&clues);
        }
        let mut conflict = self.conflict_with(clue.said.clone(), clue.words, self.weight(clue));
        // "Report 8 has [3 improved](fig:7/tally/improved)" is a wrong tally.
        let figure = &statement.figure.tokens;
        let is_said_first = clue.tokens.as_ref().is_some_and(|tokens| tokens.start < figure.end);
        let is_tally = matches!(self.fact.measure, Measure::Verdicts { list: List::Tally, .. });
        let is_in_link = clue.tokens.as_ref().is_some_and(|tokens| figure.contains(&tokens.start));
        if facet == Facet::Report && (is_in_link || (is_tally && is_said_first && clue.is_direct)) {
            conflict.objection.code = Code::FigureMismatch;
        }
        Some(conflict)
    }

    /// "Within alpha, 9 cases regressed" is not the whole report's count.
    fn narrower(&self, clues: &[&Clue]) -> Option<Conflict> {
        let [clue] = clues else { return None };
        let is_part = matches!(clue.said, Said::Skill(_) | Said::Case(Some(_)));
        let is_said_of = clue.tie == Tie::Firm
            && clue.is_direct
            && !clue.is_listed()
            && self.fit(clue) == Fit::Silent;
        let is_second =
            self.statement.tokens.is_after(self.statement.figure.span.start, Word::Owner);
        let conflict = Conflict {
            is_narrower: true,
            ..self.conflict_with(clue.said.clone(), clue.words, self.weight(clue))
        };
        (is_part && is_said_of && !is_second).then_some(conflict)
    }

    /// How much it counts that a clue does not fit.
    fn weight(&self, clue: &Clue) -> Weight {
        let (statement, facet) = (self.statement, clue.facet());
        let fitting: Vec<&Clue> =
            statement.address.all(facet).filter(|other| self.fit(other) == Fit::Yes).collect();
        let is_attached =
            clue.tie == Tie::Firm && matches!(clue.scope, Scope::Phrase | Scope::Header);
        let is_in_own_clause =
            clue.tokens.as_ref().is_some_and(|it| statement.clause.tokens.contains(&it.start));
        // "Unlike alpha, which adds 0.1, bravo…".
        let is_of_aside = fitting
            .iter()
            .any(|other| other.tie == Tie::Aside && other.is_direct && other.rank <= clue.rank + 1);
        if is_of_aside
            || self.is_anothers(clue, is_in_own_clause)
            || (!is_attached && self.could_be_unnamed(clue, &fitting))
        {
            return Weight::Slight;
        }
        let is_named_too =
            fitting.iter().any(|other| other.tie == Tie::Firm || other.tie == Tie::Loose);
        let is_named_here = fitting.iter().any(|other| {
            other.scope.is_in_sentence() && matches!(other.tie, Tie::Firm | Tie::Loose)
        });
        match (clue.tie, clue.scope) {
            (_, Scope::Paragraph) => Weight::Slight,
            (Tie::Firm, Scope::Heading) if facet.is_subject() && !is_named_too => Weight::Suggested,
            (_, Scope::Heading) => Weight::Slight,
            _ if matches!(facet, Facet::Stage | Facet::Text)
                && !is_attached
                && !is_in_own_clause =>
            {
                Weight::Slight
            }
            (Tie::Firm, _) if matches!(clue.said, Said::Side(_)) && clue.scope != Scope::Header => {
                Weight::Suggested
            }
            (Tie::Firm, _) if is_attached || is_in_own_clause || !is_named_here => Weight::Plain,
            (Tie::Firm, _) => Weight::Suggested,
            _ if is_named_too
                || !facet.is_subject()
                || matches!(facet, Facet::Arm | Facet::Version) =>
            {
                Weight::Slight
            }
            _ => Weight::Suggested,
        }
    }

    /// Whether a clue is there for another citation of the sentence.
    fn is_anothers(&self, clue: &Clue, is_in_own_clause: bool) -> bool {
        let (statement, setting) = (self.statement, self.statement.setting);
        if !clue.scope.is_in_sentence()
            || !self.beside.iter().any(|other| fit(&clue.said, other, self.facts) == Fit::Yes)
        {
            return false;
        }
        let is_row = matches!(clue.facet(), Facet::Skill | Facet::Case);
        if setting.pair.is_some() || (setting.series.1 > 1 && clue.facet() != Facet::Report) {
            // In "from 0.5 to 0.6 on Heron 3" the model is the pair's, but not in "from 0.5 on Heron 2 to…".
            let is_last =
                setting.pair.map_or(setting.series.0 + 1 == setting.series.1, |(_, other)| {
                    statement.passage.figures[other].span.start < statement.figure.span.start
                });
            let is_after =
                clue.tokens.as_ref().is_some_and(|it| it.start >= statement.figure.span.end);
            let is_alone = statement.address.all(clue.facet()).all(|other| other.tie != Tie::Taken);
            let is_dealt = clue.is_listed() && !statement.address.is_one_of_several(clue);
            return !is_dealt && (clue.scope != Scope::Phrase || (is_last && is_after && is_alone));
        }
        !is_in_own_clause
            && clue.scope != Scope::Phrase
            && (clue.tie != Tie::Firm || !(is_row || clue.facet().is_subject()))
    }

    /// Whether the figure may be about something that the sentence does not name: "its successor".
    fn could_be_unnamed(&self, clue: &Clue, fitting: &[&Clue]) -> bool {
        let (statement, wording) = (self.statement, &self.statement.passage.wording);
        let (clause, figure) = (&statement.clause.tokens, statement.figure.span.start);
        let since = match &clue.tokens {
            Some(tokens) if clue.scope.is_in_sentence() => tokens.end.min(clause.start),
            _ => statement.sentence.tokens.start,
        };
        let around = since.max(figure.saturating_sub(40))..clause.end.min(figure + 40);
        let points_away = around.clone().any(|at| statement.passage.points_away_at(at));
        let has_pronoun = (around.start..figure).any(|at| wording.means(at, Word::Pronoun));
        clue.facet().is_subject()
            && (points_away || (has_pronoun && fitting.iter().any(|other| other.tie != Tie::Aside)))
    }

    /// "9 skills" for a count of cases.
    fn noun(&self) -> Option<Conflict> {
        let (statement, &Value::Count { n, .. }) = (self.statement, &self.fact.value) else {
            return None;
        };
        let said = Said::Word(statement.noun()?);
        let words = match statement.figure.counted.noun {
            Some((at, _)) if statement.tokens.is_plural(at) || n == 1 => {
                statement.tokens.text_of(at)
            }
            Some(_) => return None,
            None => statement.address.all(Facet::Noun).find(|clue| clue.said == said)?.words,
        };
        // In a header, a singular is what the column is for: "Case", "With skill".
        let is_counted = words.ends_with('s') || statement.figure.counted.noun.is_some();
        (is_counted && fit(&said, self.fact, self.facts) == Fit::No)
            .then(|| self.conflict_with(said, words, Weight::Plain))
    }

    /// "A lift of 0.87" for a score.
    fn quantity(&self, claim: &Claim) -> Option<Conflict> {
        let (statement, passage) = (self.statement, self.statement.passage);
        let (own, said) = (Quantity::of(self.fact.measure)?.0, statement.quantity(claim)?);
        if self.fact.part.is_some()
            || claim.spread
            || claim.bound.is_some()
            || matches!(own, Quantity::Other(_))
        {
            return None;
        }
        let (head, figure) = (statement.head(false), &statement.figure.span);
        let is_next_to = |clue: &&Clue| match &clue.tokens {
            Some(tokens) => {
                passage.unknown_in(tokens.end..figure.start) == 0
                    && statement.passage.clause_at(tokens.start).tokens == statement.clause.tokens
            }
            None => clue.scope != Scope::Heading,
        };
        let speaks_of_lift =
            statement.address.clues.iter().any(|clue| clue.is(Word::Lift) || clue.is(Word::Lifts));
        let has_by = statement.tokens.follows(figure.start, "by");
        let words = match (said, own) {
            (Quantity::Lift, Quantity::Score | Quantity::Change) => {
                head.filter(is_next_to)
                    .filter(|it| it.is(Word::Lift) && (!has_by || own == Quantity::Score))?
                    .words
            }
            (Quantity::LiftChange, Quantity::Score | Quantity::Change) => {
                head.filter(is_next_to)?.words
            }
            (Quantity::Change, Quantity::Score) => {
                statement.direction().filter(|it| has_by || it.at.is_none())?.written
            }
            (Quantity::Score, Quantity::Lift | Quantity::Change)
                if !speaks_of_lift && !statement.tokens.has(figure.end, Word::Contrast) =>
            {
                let is_level = |clue: &&Clue| {
                    clue.scope == Scope::Header
                        || (clue.scope == Scope::Phrase
                            && clue.tokens.as_ref().is_some_and(|it| it.start < figure.start))
                };
                let arm = statement
                    .address
                    .all(Facet::Arm)
                    .filter(|clue| clue.tie == Tie::Firm)
                    .find(is_level);
                head.filter(is_next_to)
                    .filter(|it| it.words.to_lowercase().starts_with("scor"))
                    .or(arm)?
                    .words
            }
            _ => return None,
        };
        Some(Conflict {
            quantity: Some(said),
            ..self.conflict_with(Said::Word(Word::Score), words, Weight::Plain)
        })
    }
}
