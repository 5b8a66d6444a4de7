//! Binds an unmarked figure to the one fact that its address selects.
//!
//! The words first choose a kind of fact, such as a tally or a lift. Then each facet of the
//! subject keeps the facts that fit it.

use super::catalog::{Catalog, Owner, Rows};
use super::clue::{Clue, Scope};
use super::doubt::{Doubt, Unbound};
use super::fit::{Fit, comparison_of, fit};
use super::governing::{Governing, PARTS, governing};
use super::kind;
use super::narrow::{is_of_change, is_of_headline, keep_fitting, keep_whole};
use super::owner::Named;
use super::quantity::Quantity;
use super::sought::Sought;
use super::statement::Statement;
use super::warning_signs;
use crate::fact::{Fact, Facts, Measure};
use crate::project::spec::Reading;
use crate::prose::scan::{Facet, Names, Said};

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
        // Where a row has both a move and lifts, a word for the one does not select the other.
        let is_of_two =
            comparison_of(fact, self.facts()).is_some_and(|it| it.plan.reading == Reading::Change);
        if let (Sought::Number(Quantity::Change), Measure::Lift, true)
        | (Sought::Number(Quantity::Lift), Measure::Move, _) = (&sought, fact.measure, is_of_two)
        {
            return Err(Unbound { candidates: found, ..Doubt::SeveralFacts.into() });
        }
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
                // An arm's pooled share is often quoted as its score.
                if binding.fact.measure == Measure::ArmMean {
                    let pooled = self.catalog.of_measure(&owner, Measure::PooledShare);
                    found.extend(pooled.iter().filter(|it| it.subject == binding.fact.subject));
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
                    && report.is_some_and(|it| !it.others().is_empty())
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
