//! What a comparison holds constant, and whether the receipts bear that out.

use super::files;
use crate::project::Inline;
use crate::project::spec::{Allowance, Reading, ReportType};
use crate::receipt::Receipt;
use crate::report::{Plan, Reader, Row, all};
use crate::text::{distinct, short};

struct Factor {
    words: &'static str,
    read: fn(&Receipt) -> Option<String>,
    /// Set where a difference is an error unless it is allowed under this name.
    binding: Option<Allowance>,
    listed: Listed,
}

/// When a report's page lists a factor.
#[derive(Clone, Copy)]
enum Listed {
    Always,
    IfRecorded,
    IfDifferent,
}

const fn factor(
    words: &'static str,
    binding: Option<Allowance>,
    read: fn(&Receipt) -> Option<String>,
) -> Factor {
    Factor { words, read, binding, listed: Listed::Always }
}

impl Factor {
    fn listed(self, listed: Listed) -> Self {
        Self { listed, ..self }
    }
}

fn factors(plan: &Plan) -> Vec<Factor> {
    let revision = plan.kind == ReportType::RevisionDrift;
    let judge = Some(Allowance::Judge);
    let mut factors = vec![factor("suite", Some(Allowance::Suite), |r| r.suite_hash.clone())];
    if !revision {
        factors.push(factor("skill text", Some(Allowance::SkillText), |r| r.skill_hash.clone()));
    }
    factors.extend([
        factor("judge", judge, |r| r.judge.identity()),
        factor("judge prompt", judge, |r| r.judge.template.clone()).listed(Listed::IfRecorded),
        factor("judge temperature", judge, |r| r.judge.temperature.map(|t| t.to_string()))
            .listed(Listed::IfRecorded),
        factor("judge sample count", None, |r| r.judge.samples.map(|n| n.to_string())),
        factor("runner", None, |r| r.runner.clone()),
        factor("kind of subject", None, |r| r.unit.clone()).listed(Listed::IfDifferent),
        factor("delivery", None, |r| r.delivery.clone()).listed(Listed::IfDifferent),
    ]);
    if plan.kind != ReportType::SubstrateDurability {
        factors.extend([
            factor("provider", revision.then_some(Allowance::Provider), |r| {
                Some(r.provider.clone())
            }),
            factor("surface", revision.then_some(Allowance::Surface), |r| r.surface.clone()),
            factor("harness", None, |r| r.harness.clone()),
        ]);
    }
    factors
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Constancy {
    Same,
    /// Each distinct move, such as "0.6.0 to 0.7.2".
    Differs(Vec<String>),
    NotRecorded,
}

#[derive(Debug)]
pub struct HeldConstant {
    pub what: &'static str,
    pub constancy: Constancy,
    /// The author's reason for comparing all the same.
    pub reason: Option<Inline>,
}

/// A hash by its start; anything else whole.
fn brief(value: &str) -> &str {
    if value.len() == 64 && value.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        short(value)
    } else {
        value
    }
}

/// Checks every pair. Nothing if one differs in a way that rules the comparison out.
pub(super) fn check(plan: &Plan, rows: &[&Row], reader: &mut Reader) -> Option<Vec<HeldConstant>> {
    let sound = all(rows.iter().map(|row| check_pair(plan, row, reader)));
    let results = all(factors(plan).into_iter().map(|factor| {
        let held = check_factor(&factor, plan, rows, reader)?;
        Some((factor.listed, held))
    }));
    let listed = sound.and(results)?.into_iter().filter(|(listed, held)| match listed {
        Listed::Always => true,
        Listed::IfRecorded => held.constancy != Constancy::NotRecorded,
        Listed::IfDifferent => matches!(held.constancy, Constancy::Differs(_)),
    });
    Some(listed.map(|(_, held)| held).collect())
}

fn check_factor(
    factor: &Factor,
    plan: &Plan,
    rows: &[&Row],
    reader: &mut Reader,
) -> Option<HeldConstant> {
    let reason = factor.binding.and_then(|binding| plan.allow.get(&binding));
    let (mut moves, mut unrecorded, mut refused) = (Vec::new(), false, false);
    for row in rows {
        let values: Vec<_> =
            row.entries().iter().map(|entry| (factor.read)(&entry.receipt)).collect();
        unrecorded |= values.contains(&None);
        let recorded = distinct(values.iter().flatten());
        if recorded.len() < 2 {
            continue;
        }
        let moved = recorded.iter().map(|value| brief(value)).collect::<Vec<_>>().join(" to ");
        if let (Some(binding), None) = (factor.binding, reason) {
            let message = format!(
                "{} cannot be compared: its {} differs, from {moved}",
                row.id, factor.words
            );
            let error = reader.incomparable(&plan.span, message);
            let help = format!("to compare them anyway, add allow = {{ {binding} = \"why\" }}");
            reader.diagnostics.push(error.note(files(row)).help(help));
            refused = true;
        }
        moves.push(moved);
    }
    if refused {
        return None;
    }
    let (constancy, reason) = match (moves.is_empty(), unrecorded) {
        (false, _) => (Constancy::Differs(distinct(moves)), reason.cloned()),
        (true, true) => (Constancy::NotRecorded, None),
        (true, false) => (Constancy::Same, None),
    };
    Some(HeldConstant { what: factor.words, constancy, reason })
}

/// The faults of a pair that no single field shows.
fn check_pair(plan: &Plan, row: &Row, reader: &mut Reader) -> Option<()> {
    let receipts = || row.entries().iter().map(|entry| &entry.receipt);
    let same = |field: fn(&Receipt) -> &Option<String>| {
        let first = field(&row.entries()[0].receipt);
        first.is_some() && receipts().all(|receipt| field(receipt) == first)
    };
    let rubric =
        row.contrasts().iter().filter(|_| plan.reading == Reading::Change).find_map(|contrast| {
            let case = contrast
                .cases
                .iter()
                .find(|case| contrast.rubrics(case).is_some_and(|(a, b)| a != b))?;
            Some(contrast.id(case))
        });
    let fault = if distinct(receipts().map(|receipt| &receipt.hash)).len() < row.entries().len() {
        "both sides are the same receipt".to_owned()
    } else if plan.kind == ReportType::RevisionDrift
        && same(|r| &r.skill_hash)
        && !plan.allow.contains_key(&Allowance::SkillText)
    {
        "its skill text is the same on both sides, so there is no revision".to_owned()
    } else if same(|r| &r.suite_hash) && distinct(receipts().map(|r| r.suite_cases)).len() > 1 {
        "its receipts name one suite, but give it different numbers of cases".to_owned()
    } else if let Some(case) =
        rubric.filter(|_| same(|r| &r.suite_hash) && !plan.allow.contains_key(&Allowance::Suite))
    {
        format!("the rubric of {case} differs")
    } else {
        return Some(());
    };
    let message = format!("{} cannot be compared: {fault}", row.id);
    reader.fail(reader.incomparable(&plan.span, message).note(files(row)))
}
