//! The answers to "does it help?": for one skill, for every skill and model, and on the home page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::index::Question;
use super::members::Member;
use super::tally::{Part, TallyView};
use super::{Link, Verdict, receipt_caveats, receipt_url};
use crate::fact::Kind;
use crate::reading::{Arms, DEFAULT_FLOOR, Help};
use crate::receipt::Receipt;
use crate::render::address::Listing;
use crate::render::answer::Answer;
use crate::render::chart::{Dot, IntervalChart, IntervalStrip};
use crate::render::receipt_uses::{ReceiptUse, ReceiptUses};
use crate::report::Unit;
use crate::text::{capitalized, counted, distinct};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct AnswerView<'a> {
    pub model: &'a str,
    pub verdict: Verdict,
    /// "Helped in 1 of 3 runs; too noisy to tell in 2".
    pub words: String,
    /// The report that it comes from, if any.
    pub report: Option<Link>,
    /// Whether that report asks something else of these runs, and so shows other verdicts.
    pub asks_otherwise: bool,
    pub one_case: bool,
    /// "3 runs of 1 case".
    pub basis: String,
    pub single_answers: bool,
    pub against_placebo: bool,
    /// For one run of several cases, how many separated: "2 of 7", or "↑2 ↓1".
    pub cases: Option<String>,
    /// Why its report does not count it, and the caveats on it.
    pub doubts: Vec<String>,
    pub runs: Vec<RunView>,
}

#[derive(Serialize)]
pub struct RunView {
    pub verdict: Verdict,
    pub words: String,
    /// Its score with the skill minus that of the arm that it is read against.
    pub lift: Option<String>,
    pub url: String,
}

impl<'a> AnswerView<'a> {
    pub fn of(answer: &Answer<'a>, ledger: &Ledger) -> Self {
        let usages = || answer.runs.iter().filter_map(|run| run.usage);
        let uncounted = distinct(usages().filter_map(|usage| usage.uncounted()));
        let mut doubts: Vec<_> =
            uncounted.iter().map(|why| format!("Not counted: {why}")).collect();
        doubts.extend(distinct(
            answer.runs.iter().flat_map(|run| receipt_caveats(run.receipt, ledger)),
        ));
        if answer.runs.iter().any(|run| run.hangs_on_lost_draws) {
            doubts.push(
                "A case’s verdict could change if the draws that were lost had been scored."
                    .to_owned(),
            );
        }
        let runs = answer.runs.iter().map(|run| RunView {
            verdict: Verdict::of_help(run.help, run.arms),
            words: match run.usage.and_then(|usage| usage.run) {
                Some(number) => format!("Run {number}: {}", run.words()),
                None => capitalized(&run.words()),
            },
            lift: lift(run.receipt, run.arms).map(|lift| Kind::Move.show(lift)),
            url: receipt_url(&run.receipt.hash),
        });
        let asks_otherwise = answer
            .usage()
            .and_then(|usage| usage.row)
            .is_some_and(|(comparison, _)| Question::of(comparison) != Question::Help);
        // The row of such a report has another verdict, so the link does not lead to it.
        let link = |usage: ReceiptUse| {
            if asks_otherwise { Link::to_report(usage.report) } else { usage.link() }
        };
        Self {
            model: answer.model,
            verdict: Verdict::of_help(answer.help(), answer.arms()),
            words: capitalized(&answer.words()),
            report: answer.usage().map(link),
            asks_otherwise,
            one_case: answer.runs.iter().all(|run| run.cases == 1),
            basis: format!(
                "{} of {}",
                counted(answer.runs.len(), "run"),
                counted(answer.runs[0].cases, "case")
            ),
            single_answers: answer.runs.iter().any(|run| run.receipt.has_single_answers()),
            against_placebo: answer.arms() == Arms::PLACEBO,
            cases: if let [only] = &answer.runs[..] { only.separated_cases() } else { None },
            doubts,
            runs: runs.collect(),
        }
    }
}

/// The top of a skill's page.
#[derive(Serialize)]
pub struct SkillAnswers<'a> {
    pub lines: Vec<AnswerView<'a>>,
    /// With a strip for each line.
    pub chart: IntervalChart,
    pub has_other_runs: bool,
}

impl<'a> SkillAnswers<'a> {
    /// Nothing for a skill without a receipt that stands.
    pub fn of(skill: &str, usages: &ReceiptUses<'a>, ledger: &Ledger) -> Option<Self> {
        let answers = Answer::all(skill, usages);
        answers.first()?;
        let strips = answers.iter().map(strip_of_lifts).collect();
        let has_placebo = answers.iter().any(|answer| answer.arms() == Arms::PLACEBO);
        let label = if has_placebo {
            "The score with the skill minus without, or minus the placebo’s"
        } else {
            "Lift: the score with the skill minus without"
        };
        // On an axis that only fitted the lifts, one of −0.001 would look like a great harm.
        let mut chart = IntervalChart::reaching(DEFAULT_FLOOR, label, None, strips);
        chart.caveats = answers.iter().flat_map(|answer| ring_caveats(answer, ledger)).collect();
        Some(Self {
            lines: answers.iter().map(|answer| AnswerView::of(answer, ledger)).collect(),
            chart,
            has_other_runs: answers.iter().any(|answer| !answer.others.is_empty()),
        })
    }
}

/// How far the skill is above the other of two arms, unless nothing may rest on the receipt.
pub fn lift(receipt: &Receipt, arms: Arms) -> Option<f64> {
    let stands = receipt.withdrawn.is_none() && receipt.run_shortcomings().is_empty();
    if stands { Some(arms.difference(receipt)?.delta) } else { None }
}

/// The caveats on the receipts that a line's chart draws as rings.
fn ring_caveats(answer: &Answer, ledger: &Ledger) -> Vec<String> {
    let mut notes = Vec::new();
    for receipt in &answer.others {
        let Some(lift) = lift(receipt, answer.arms()) else { continue };
        for note in receipt_caveats(receipt, ledger) {
            notes.push(format!(
                "The ring at {} on {}: {note}",
                Kind::Move.show(lift),
                answer.model
            ));
        }
    }
    notes
}

fn strip_of_lifts(answer: &Answer) -> IntervalStrip {
    let lifts: Vec<f64> =
        answer.runs.iter().filter_map(|run| lift(run.receipt, run.arms)).collect();
    let others: Vec<f64> =
        answer.others.iter().filter_map(|receipt| lift(receipt, answer.arms())).collect();
    let shown: Vec<_> = lifts.iter().map(|&lift| Kind::Move.show(lift)).collect();
    let dots =
        others.iter().map(|&at| (at, Dot::Other)).chain(lifts.iter().map(|&at| (at, Dot::Run)));
    IntervalStrip {
        name: answer.model.to_owned(),
        figure: if shown.is_empty() {
            "no lift".to_owned()
        } else {
            format!("lift {}", shown.join(", "))
        },
        remark: match others.len() {
            0 => String::new(),
            count => counted(count, "other receipt"),
        },
        dots: dots.collect(),
        ..IntervalStrip::default()
    }
}

/// Skills down and models across.
#[derive(Serialize)]
pub struct AcrossModels<'a> {
    /// Newest first.
    pub models: Vec<&'a str>,
    pub rows: Vec<AcrossRow<'a>>,
    /// Each verdict that a run in the grid has.
    pub key: Vec<Verdict>,
    pub has_single_answers: bool,
    pub doubts: Vec<String>,
    /// The skills that no receipt answers for, which have no row.
    pub left_out: Vec<Link>,
}

#[derive(Serialize)]
pub struct AcrossRow<'a> {
    pub skill: &'a str,
    pub url: String,
    /// One for each model. None where the skill was not run on it.
    pub cells: Vec<Option<AnswerView<'a>>>,
}

impl<'a> AcrossModels<'a> {
    pub fn of(skills: &[&'a str], usages: &ReceiptUses<'a>, ledger: &Ledger) -> Self {
        let answers: Vec<_> = skills.iter().map(|skill| Answer::all(skill, usages)).collect();
        let mut models = distinct(answers.iter().flatten().map(|answer| answer.model));
        models.sort_by_key(|model| usages.age_of(model));
        let mut rows = Vec::new();
        for (skill, answers) in skills.iter().zip(&answers).filter(|(_, own)| !own.is_empty()) {
            let cells = models.iter().map(|model| {
                let answer = answers.iter().find(|answer| answer.model == *model)?;
                Some(AnswerView::of(answer, ledger))
            });
            let url = Listing::Skill(skill).address();
            rows.push(AcrossRow { skill, url, cells: cells.collect() });
        }
        let runs = answers.iter().flatten().flat_map(|answer| &answer.runs);
        let kinds: BTreeSet<Help> = runs.map(|run| run.help).collect();
        let cells = || rows.iter().flat_map(|row| row.cells.iter().flatten());
        let left_out = skills.iter().zip(&answers).filter(|(_, own)| own.is_empty());
        let link = |skill: &str| Link { url: Listing::Skill(skill).address(), text: skill.into() };
        Self {
            left_out: left_out.map(|(skill, _)| link(skill)).collect(),
            key: kinds.into_iter().map(|help| Verdict::of_help(help, Arms::LIFT)).collect(),
            has_single_answers: cells().any(|cell| cell.single_answers),
            doubts: distinct(cells().flat_map(|cell| cell.doubts.iter().cloned())),
            models,
            rows,
        }
    }
}

/// What the reports say of the newest model that any of them has.
#[derive(Serialize)]
pub struct NewestFinding<'a> {
    pub model: &'a str,
    /// "On heron-3, 2 of 5 skills clearly helped".
    pub sentence: String,
    pub tally: TallyView,
    pub reports: Vec<Link>,
    /// Whether any of the skills is read against a placebo.
    pub against_placebo: bool,
    pub single_answers: bool,
    /// What the sentence leaves unsaid: skills of one case, and skills that no report counts.
    pub remarks: Vec<String>,
}

impl<'a> NewestFinding<'a> {
    pub fn of(usages: &ReceiptUses<'a>, ledger: &Ledger) -> Option<Self> {
        usages.models.iter().find_map(|model| Self::on(model, usages, ledger))
    }

    fn on(model: &'a str, usages: &ReceiptUses<'a>, ledger: &Ledger) -> Option<Self> {
        let is_counted =
            |answer: &Answer| answer.usage().is_some_and(|it| it.uncounted().is_none());
        let (mut answers, mut uncounted) = (Vec::new(), 0);
        let mut by_help: BTreeMap<Help, Vec<Member>> = BTreeMap::new();
        for &skill in usages.skills.keys() {
            let Some(answer) = Answer::on(skill, model, usages) else { continue };
            if !is_counted(&answer) {
                uncounted += 1;
                continue;
            }
            let member = Member { name: skill.to_owned(), url: Listing::Skill(skill).address() };
            by_help.entry(answer.help()).or_default().push(member);
            answers.push(answer);
        }
        answers.first()?;
        // That none was shown to help is not to say that none helps.
        let (helped, verb) = match by_help.get(&Help::Helped) {
            Some(skills) => (skills.len().to_string(), "helped"),
            None => ("none".to_owned(), "clearly helped"),
        };
        let is_repeated = answers.iter().any(|answer| answer.runs.len() > 1);
        let sentence = format!(
            "On {model}, {helped} of {} {verb}{}",
            Unit::Skills.counted(answers.len()),
            if is_repeated { " in every run" } else { "" }
        );
        let parts = by_help.into_iter().map(|(help, members)| {
            Part::new(Verdict::of_help(help, Arms::LIFT), members.len()).with_members(members)
        });
        let views: Vec<_> = answers.iter().map(|answer| AnswerView::of(answer, ledger)).collect();
        let mut tally = TallyView::of_parts(Unit::Skills, parts.collect());
        tally.caveats = distinct(views.iter().flat_map(|view| view.doubts.iter().cloned()));
        let reports = answers.iter().filter_map(|answer| Some(answer.usage()?.report));
        let reports: BTreeMap<_, _> = reports.map(|report| (&report.id, report)).collect();
        let mut remarks = Vec::new();
        match views.iter().filter(|view| view.one_case).count() {
            0 => {}
            all if all == views.len() => remarks.push("Each skill had only one case.".into()),
            some => remarks.push(format!("{some} of the skills had only one case.")),
        }
        if uncounted > 0 {
            let more = counted(uncounted, "more skill");
            remarks.push(format!("This leaves out {more} that no report counts."));
        }
        Some(Self {
            model,
            remarks,
            sentence,
            tally,
            reports: reports.into_values().map(Link::to_report).collect(),
            against_placebo: views.iter().any(|view| view.against_placebo),
            single_answers: views.iter().any(|view| view.single_answers),
        })
    }
}
