//! Binds an unmarked figure to the one fact that its address selects.
//!
//! The words first choose a kind of fact, such as a tally or a lift. Then each facet of the
//! subject keeps the facts that fit it.

use super::catalog::{Catalog, Owner, Rows};
use super::clue::{Clue, Scope, Tie};
use super::doubt::{Doubt, Unbound};
use super::fit::{Fit, comparison_of, fit};
use super::kind::{self, Sought};
use super::owner::Named;
use super::quantity::Quantity;
use super::statement::Statement;
use super::warning_signs;
use crate::fact::{Fact, Facts, Measure, Name};
use crate::project::spec::Reading;
use crate::prose::scan::{End, Facet, Names, Said, Side};
use crate::receipt::Mode;
use crate::term::Word;

/// The facets that narrow a report down to one fact.
const PARTS: [Facet; 6] =
    [Facet::Comparison, Facet::Skill, Facet::Case, Facet::Run, Facet::Model, Facet::Arm];
/// The most other reports that are searched for another reading of a figure.
const OTHER_REPORTS: usize = 50;

#[derive(Debug, Clone)]
pub struct Binding<'a> {
    pub fact: &'a Fact,
    /// The facts of the other names, where one verdict is said of several.
    pub also: Vec<&'a Fact>,
    /// Other facts that the words could mean, though less likely.
    pub other_readings: Vec<&'a Fact>,
    /// A doubt that is too slight to leave a figure that agrees unchecked, but too great to call
    /// one that does not an error.
    pub caution: Option<Doubt>,
    pub is_report_in_sentence: bool,
}

pub struct Selector<'a> {
    pub catalog: Catalog<'a>,
    pub names: &'a Names<'a>,
    /// For a frozen text, its own report as it was then.
    pub frozen: Option<Owner>,
}

impl<'a> Selector<'a> {
    fn facts(&self) -> &'a Facts {
        &self.catalog.ledger.facts
    }

    /// The report and version that a figure is about, if nothing casts doubt on it.
    pub fn owner(&self, statement: &Statement) -> Result<Owner, Unbound<'a>> {
        self.version_of(statement, &statement.report()?)
    }

    fn version_of(&self, statement: &Statement, named: &Named) -> Result<Owner, Unbound<'a>> {
        if !self.names.is_report(&named.report) {
            return Err(Unbound::because(
                Doubt::NoReport,
                format!("there is no report {}", named.report),
            ));
        }
        let owner = statement.version(named, self.catalog.ledger)?;
        match &self.frozen {
            Some(frozen) if frozen.report == owner.report && owner.version.is_none() => {
                Ok(frozen.clone())
            }
            _ => Ok(owner),
        }
    }

    pub fn bind(&mut self, statement: &Statement) -> Result<Binding<'a>, Unbound<'a>> {
        let sought = kind::sought(statement)?;
        if let Some(doubt) = warning_signs::first(statement, self.names) {
            return Err(doubt.into());
        }
        let named = statement.report()?;
        let owner = self.version_of(statement, &named)?;
        let said = governing(statement, &sought)?;
        let (mut found, mut others) = self.select(statement, &sought, &said, &owner);
        if statement.figure.is_plain_tally || !statement.may_be_quoting() {
            others.clear();
        }
        others.extend(sought.prefer(
            statement,
            &mut found,
            said.iter().filter(|it| it.said.facet() == Facet::Model).count(),
        ));
        let fact = match found[..] {
            [] => return Err(Doubt::NoFact.into()),
            [first, ..] if found.iter().all(|fact| is_same_figure(fact, first)) => first,
            [first, ..] if is_said_of_each(statement, &sought, &found) => first,
            _ => return Err(Unbound { candidates: found, ..Doubt::SeveralFacts.into() }),
        };
        let caution = named.caution.or_else(|| self.caution(statement, &sought, fact));
        let is_report_in_sentence = named.is_in_sentence;
        let also = found.into_iter().filter(|other| !is_same_figure(other, fact)).collect();
        Ok(Binding { fact, also, other_readings: others, caution, is_report_in_sentence })
    }

    /// The facts that a figure which disagrees with its own could be, were its words read loosely.
    pub fn looser_readings(&mut self, statement: &Statement, binding: &Binding) -> Vec<&'a Fact> {
        let (Ok(sought), Ok(owner)) = (kind::sought(statement), self.owner(statement)) else {
            return Vec::new();
        };
        let Ok(mut said) = governing(statement, &sought) else { return Vec::new() };
        let mut found = Vec::new();
        match sought {
            Sought::Number(_) => {
                // A page about one report often quotes another's figure without naming it.
                let may_be_quoting = !statement.names_its_report()
                    && (statement.may_be_quoting() || !statement.is_in_cell());
                let ids = self.facts().reports.keys().filter(|_| may_be_quoting);
                for id in ids.rev().take(OTHER_REPORTS) {
                    let owner = Owner { report: id.as_str().into(), version: None };
                    found.extend(self.select(statement, &sought, &said, &owner).0);
                }
                // A heading "Lift" may stand over the scores that the lift is of.
                if statement
                    .head(false)
                    .is_some_and(|head| matches!(head.scope, Scope::Lead | Scope::Heading))
                {
                    found.extend(
                        self.select(statement, &Sought::Number(Quantity::Score), &said, &owner).0,
                    );
                }
            }
            // A count may go on about the skill that was named last.
            Sought::Tally(..) if binding.fact.subject.skill.is_none() => {
                for clue in statement.address.nearest(Facet::Skill, |_| true) {
                    said.push(Governing { said: clue.said.clone(), is_optional: false });
                    found.extend(self.select(statement, &sought, &said, &owner).0);
                    said.pop();
                }
            }
            _ => {}
        }
        found
    }

    /// The facts that fit, and those that would in another of the report's comparisons.
    fn select(
        &mut self,
        statement: &Statement,
        sought: &Sought,
        said: &[Governing],
        owner: &Owner,
    ) -> (Vec<&'a Fact>, Vec<&'a Fact>) {
        let facts = self.facts();
        let all = self.catalog.facts(owner, Rows::of(said.iter().map(|it| &it.said)));
        let is_ordinary = |fact: &&Fact| {
            !fact.subject.control && fact.subject.check.is_none() && fact.subject.harness.is_none()
        };
        let mut found: Vec<&Fact> =
            sought.filter(statement, &all, facts).into_iter().filter(is_ordinary).collect();
        for facet in PARTS {
            let clues: Vec<&Governing> =
                said.iter().filter(|it| it.said.facet() == facet).collect();
            if clues.is_empty() {
                keep_whole(&mut found, facet, said);
            } else {
                keep_fitting(&mut found, &clues, facts);
            }
        }
        let (headline, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|fact| is_of_headline(fact, facts));
        let names_one =
            said.iter().any(|it| matches!(it.said, Said::Comparison(_) | Said::Model(_)));
        if headline.is_empty() && names_one { (others, Vec::new()) } else { (headline, others) }
    }

    fn caution(&self, statement: &Statement, sought: &Sought, fact: &Fact) -> Option<Doubt> {
        if !statement.figure.is_plain_tally {
            return sought.caution(statement, fact);
        }
        let is_part = |clue: &Clue| match (clue.scope, &clue.said) {
            (Scope::Heading, Said::Skill(_) | Said::Run(_)) => {
                !statement.names_its_report() && statement.noun().is_none()
            }
            (Scope::Heading, Said::Model(_)) => {
                !statement.names_its_report() && !is_of_change(fact, self.facts())
            }
            // A model that only another comparison has.
            (scope, Said::Model(_)) if scope.is_in_sentence() => {
                let report =
                    fact.subject.report.as_deref().and_then(|id| self.facts().reports.get(id));
                fit(&clue.said, fact, self.facts()) == Fit::No
                    && report.is_some_and(|it| !it.others.is_empty())
            }
            _ => false,
        };
        if statement.address.clues.iter().any(is_part) {
            Some(Doubt::Part)
        } else if warning_signs::is_asserted(statement) {
            None
        } else {
            Some(Doubt::Supposed)
        }
    }
}

/// A part of the subject that a figure's words settle.
pub struct Governing {
    pub said: Said,
    /// Whether a fact that has no such part may still be meant.
    is_optional: bool,
}

/// What the nearest clues say of each part of the subject.
fn governing<'f>(statement: &Statement, sought: &Sought) -> Result<Vec<Governing>, Unbound<'f>> {
    let mut all = Vec::new();
    for facet in PARTS {
        let clues = if sought.is_count() {
            of_count(statement, facet)?
        } else {
            of_figure(statement, facet, sought)?
        };
        if let (Sought::Verdict(_), Facet::Skill, [_, _, ..]) = (sought, facet, &clues[..])
            && clues.iter().all(|clue| clue.is_listed())
        {
            let Rows::OfSkills(names) = Rows::of(clues.iter().map(|clue| &clue.said)) else {
                continue;
            };
            all.push(Governing { said: Said::Skill(names.into()), is_optional: false });
            continue;
        }
        let has_both_arms = clues.iter().any(|clue| clue.said == Said::Arm(Mode::WithSkill));
        for clue in clues {
            let is_optional = match clue.said {
                Said::Arm(_) => {
                    let is_own = clue
                        .tokens
                        .as_ref()
                        .is_none_or(|it| statement.clause.tokens.contains(&it.start));
                    has_both_arms
                        || statement.figure.is_plain_tally
                        || clue.scope.is_far()
                        || !is_own
                }
                Said::Side(_) => {
                    sought.is_count() || matches!(sought, Sought::Verdict(_)) || clue.is_listed()
                }
                _ => clue.scope.is_far(),
            };
            all.push(Governing { said: clue.said.clone(), is_optional });
        }
    }
    // "The baseline went from 0.5 to 0.6" goes from the old model to the new.
    let has = |facet| all.iter().any(|it: &Governing| it.said.facet() == facet);
    if let Some((end, _)) = statement.setting.pair.filter(|_| !sought.is_count()) {
        let is_own = |facet| {
            statement
                .address
                .nearest(facet, |_| true)
                .iter()
                .any(|clue| clue.scope == Scope::Phrase || clue.is_listed())
        };
        let is_change = statement
            .change_up_to(statement.address.list_start.min(statement.setting.phrase.start))
            .is_some()
            || statement.setting.series.1 == 2
            || end == End::To;
        if !has(Facet::Model) && is_change && !is_own(Facet::Arm) && !is_own(Facet::Run) {
            let side = if end == End::From { Side::Old } else { Side::New };
            all.push(Governing { said: Said::Side(side), is_optional: false });
        }
    }
    Ok(all)
}

/// A count is the whole report's, unless it is plainly said of a part.
fn of_count<'s, 'a, 'f>(
    statement: &'s Statement<'_, 'a>,
    facet: Facet,
) -> Result<Vec<&'s Clue<'a>>, Unbound<'f>> {
    let (figure, points_back) = (statement.figure, statement.sentence.words.has(Word::ThatPart));
    let is_said_of = |clue: &Clue| match clue.scope {
        _ if facet == Facet::Comparison => !clue.scope.is_far(),
        Scope::Paragraph => points_back && facet != Facet::Model,
        Scope::Heading => {
            clue.tie == Tie::Firm
                && !statement.names_its_report()
                && !(facet == Facet::Model && figure.is_plain_tally)
        }
        // "3 improved with alpha in the lead".
        Scope::Phrase if figure.is_plain_tally => {
            clue.tokens.as_ref().is_some_and(|it| it.start < figure.span.end + 3)
                && !statement.tokens.is(figure.span.end, &["with", "by", "at", "using"])
        }
        _ => clue.tie == Tie::Firm && (clue.is_direct || !figure.is_plain_tally),
    };
    let clues = statement.address.nearest(facet, is_said_of);
    let is_ignored = |clue: &&Clue| {
        let is_within_reach = clue.scope.is_in_sentence()
            || clue.scope == Scope::Header
            || !statement.names_its_report();
        let could_be_of_it =
            !statement.names_its_report() || statement.noun() != Some(Word::Skills);
        (is_within_reach || clue.scope == Scope::Paragraph)
            && could_be_of_it
            && clue.tie != Tie::Aside
    };
    let is_part = matches!(facet, Facet::Skill | Facet::Case | Facet::Run);
    let is_in_row =
        |clue: &Clue| clue.scope == Scope::Header || (clue.is_direct && clue.tie == Tie::Loose);
    let mut ignored = statement.address.all(facet).filter(is_ignored);
    if clues.is_empty() && is_part && ignored.any(|clue| !figure.is_plain_tally || is_in_row(clue))
    {
        return Err(Doubt::Part.into());
    }
    Ok(clues)
}

/// Any other figure is about the nearest name of each kind.
fn of_figure<'s, 'a, 'f>(
    statement: &'s Statement<'_, 'a>,
    facet: Facet,
    sought: &Sought,
) -> Result<Vec<&'s Clue<'a>>, Unbound<'f>> {
    let is_earlier =
        |clue: &Clue| clue.tokens.as_ref().is_none_or(|it| it.start < statement.figure.span.start);
    let is_wanted = |clue: &Clue| match facet {
        // An arm holds for its own figure only.
        Facet::Arm => {
            clue.tie == Tie::Firm && clue.scope != Scope::Paragraph || clue.scope == Scope::Clause
        }
        _ => {
            is_earlier(clue)
                || clue.scope != Scope::Sentence
                || clue.tie == Tie::Taken && facet == Facet::Skill
        }
    };
    let mut clues = statement.address.nearest(facet, is_wanted);
    if clues.iter().any(|clue| clue.tie == Tie::Firm) {
        clues.retain(|clue| clue.tie == Tie::Firm);
    }
    let is_known = statement.passage.unknown_in(statement.clause.tokens.clone()) == 0;
    let is_sure = |clue: &&Clue| match (clue.tie, clue.scope) {
        (Tie::Firm, Scope::Paragraph) => {
            facet != Facet::Case && !matches!(sought, Sought::Verdict(_))
        }
        (Tie::Firm, _) => true,
        (Tie::Taken, _) => is_known,
        _ => false,
    };
    // A report's own settings are the same whatever the text is about.
    if sought.is_of_report() {
        clues.retain(|clue| clue.scope == Scope::Phrase);
    }
    if clues.iter().all(is_sure) { Ok(clues) } else { Err(Doubt::Part.into()) }
}

/// With no word on a facet, a figure is about the whole: the suite and not a case of it.
fn keep_whole(found: &mut Vec<&Fact>, facet: Facet, said: &[Governing]) {
    let names_case = said.iter().any(|it| matches!(it.said, Said::Case(Some(_))));
    let is_whole = |fact: &&Fact| match facet {
        Facet::Skill => {
            names_case || (fact.subject.skill.is_none() && fact.subject.scenario.is_none())
        }
        Facet::Case => fact.subject.case.is_none(),
        Facet::Run => fact.subject.run.is_none(),
        Facet::Model => fact.subject.column.is_none(),
        // A move is that of the score with the skill.
        Facet::Arm => {
            fact.subject.arm.is_none()
                || (fact.measure == Measure::Move && fact.subject.arm == Some(Mode::WithSkill))
        }
        _ => true,
    };
    if matches!(facet, Facet::Skill | Facet::Case) || found.iter().any(is_whole) {
        found.retain(is_whole);
    }
}

fn keep_fitting(found: &mut Vec<&Fact>, clues: &[&Governing], facts: &Facts) {
    let has_part = found.iter().any(|fact| fit(&clues[0].said, fact, facts) != Fit::Silent);
    let is_arm = clues[0].said.facet() == Facet::Arm;
    let models: Vec<&[Name]> = clues
        .iter()
        .filter_map(|it| if let Said::Model(names) = &it.said { Some(&names[..]) } else { None })
        .collect();
    let is_exact = |fact: &&Fact| {
        fact.subject.models.iter().all(|own| models.iter().any(|names| names.contains(own)))
    };
    found.retain(|fact| {
        let fits = |clue: &&Governing| match fit(&clue.said, fact, facts) {
            Fit::Yes => true,
            Fit::No => false,
            Fit::Silent => {
                (clue.is_optional && (is_arm || !has_part)) || matches!(clue.said, Said::Model(_))
            }
        };
        // One model stands for a change to it or from it, but not for a figure over several.
        clues.iter().all(fits) && (models.is_empty() || is_exact(fact) || is_of_change(fact, facts))
    });
    let is_total = |fact: &&Fact| fact.measure.is_total();
    if found.iter().all(is_total) && found.iter().any(is_exact) {
        found.retain(is_exact);
    }
}

fn is_of_change(fact: &Fact, facts: &Facts) -> bool {
    comparison_of(fact, facts)
        .is_some_and(|it| it.plan.reading == Reading::Change && !it.plan.by_model())
        || fact.subject.models.len() < 2
}

fn is_of_headline(fact: &Fact, facts: &Facts) -> bool {
    let is_in_it =
        |column| comparison_of(fact, facts).is_some_and(|it| it.column_names.contains(column));
    fact.subject.comparison.is_none() && fact.subject.column.as_ref().is_none_or(is_in_it)
}

/// "Alpha and bravo regressed" has one fact for each name.
fn is_said_of_each(statement: &Statement, sought: &Sought, found: &[&Fact]) -> bool {
    let names = statement.address.nearest(Facet::Skill, |_| true);
    let has_or = names
        .windows(2)
        .filter_map(|pair| pair[1].tokens.as_ref())
        .any(|it| !statement.tokens.is(it.start - 1, &[",", "and", "&"]));
    let skills = crate::text::distinct(found.iter().map(|fact| &fact.subject.skill));
    matches!(sought, Sought::Verdict(_))
        && !has_or
        && names.iter().all(|clue| clue.is_listed())
        && names.len() == found.len()
        && skills.len() == found.len()
}

/// One receipt's figure has a key in each comparison that the receipt is in, and a skill's length
/// one for each model.
fn is_same_figure(a: &Fact, b: &Fact) -> bool {
    let is_one_text = a.measure == Measure::SkillTokens
        && a.subject.skill == b.subject.skill
        && a.value == b.value;
    a.key == b.key
        || is_one_text
        || (a.subject.receipt.is_some()
            && a.subject.receipt == b.subject.receipt
            && a.key_in_receipt() == b.key_in_receipt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analysis;
    use crate::prose::{Format, Prose, Strictness};
    use crate::source::Source;

    #[test]
    fn each_doubts_example_raises_it() {
        let analysis = Analysis::simulated();
        let (checker, mut wrong) = (analysis.checker(Strictness::default()), Vec::new());
        for (doubt, example) in Doubt::EXAMPLES {
            // The simulated reports' ids have zeros in front.
            let text = example.replace("fig:1", &format!("fig:{:03}", 1));
            let source = Source::new(analysis.project.config_source.name.clone(), &text);
            let page = crate::project::PageKind::Home;
            let prose = Prose {
                source: &source,
                format: Format::Markdown,
                inlines: Vec::new(),
                body: 0,
                page: &page,
                as_of: None,
            };
            let found = checker.check(&prose).diagnostics;
            let hints = format!("{:?}", found.iter().map(|it| &it.hints).collect::<Vec<_>>());
            let is_hinted = hints.contains(doubt.words())
                || (*doubt == Doubt::NoMeasure && !hints.contains("its words"));
            if found.is_empty() || found.iter().any(|it| it.is_error()) || !is_hinted {
                wrong.push(format!("{doubt:?}: {hints}"));
            }
        }
        assert_eq!(wrong, [""; 0]);
    }
}
