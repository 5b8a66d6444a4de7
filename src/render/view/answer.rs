//! The answers to "does it help?": for one skill, for every skill and model, and on the home page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::finding::Frame;
use super::members::Member;
use super::tally::{Part, TallyView};
use super::{Link, Verdict, board, caveat_notes, paired, receipt_caveats, receipt_url};
use crate::fact::{Facts, Kind};
use crate::reading::{Arms, DEFAULT_FLOOR, Help, Label, OwnReason};
use crate::receipt::Receipt;
use crate::render::address::Listing;
use crate::render::answer::Answer;
use crate::render::chart::{Dot, IntervalChart, IntervalStrip, Lane, Scale};
use crate::render::names::Names;
use crate::render::receipt_uses::{ReceiptUse, ReceiptUses};
use crate::render::verdict::Moves;
use crate::report::Unit;
use crate::text::{capitalized, counted, distinct, listed};
use crate::version::Ledger;

/// One answer, as every page and every badge has it.
#[derive(Serialize)]
pub struct AnswerView<'a> {
    /// Empty for scores that name no model.
    pub model: &'a str,
    pub verdict: Verdict,
    /// "Helped in 1 of 3 runs; too few answers to tell in 2".
    pub words: String,
    /// Where its report gives it, if it has a report.
    pub report: Option<Link>,
    /// Whether that report asks something else of these runs.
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
    /// Its words within a sentence.
    #[serde(skip)]
    pub said: String,
    /// Its doubts in a badge's few words.
    #[serde(skip)]
    pub flags: Vec<String>,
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
    fn new(
        model: &'a str,
        verdict: Verdict,
        said: String,
        uncounted: Vec<&str>,
        caveats: Vec<String>,
    ) -> Self {
        let flags =
            [(!uncounted.is_empty(), "not counted"), (!caveats.is_empty(), "with a caveat")];
        let uncounted = uncounted.iter().map(|why| format!("Not counted: {why}."));
        Self {
            model,
            verdict,
            words: capitalized(&said),
            said,
            report: None,
            asks_otherwise: false,
            one_case: false,
            basis: String::new(),
            single_answers: false,
            against_placebo: false,
            cases: None,
            doubts: uncounted.chain(caveats).collect(),
            runs: Vec::new(),
            flags: flags.iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()).collect(),
        }
    }

    pub fn of(answer: &Answer<'a>, ledger: &Ledger) -> Self {
        let (runs, arms) = (&answer.0, answer.arms());
        let why_not = runs
            .iter()
            .filter_map(|run| run.receipt.withdrawn.as_deref().or(run.usage?.uncounted()));
        let caveats = distinct(runs.iter().flat_map(|run| receipt_caveats(run.receipt, ledger)));
        let verdict = Verdict::of_help(answer.help(), arms);
        let mut view =
            Self::new(answer.model(), verdict, answer.words(), distinct(why_not), caveats);
        if runs.iter().any(|run| run.hangs_on_lost_draws()) {
            view.doubts.push(
                "A case’s verdict could change if the answers that were lost had been scored."
                    .into(),
            );
        }
        for reason in runs.iter().filter_map(|run| run.reason()) {
            view.flags.push(match reason {
                OwnReason::FakeToolCalls(_) => "faked tool calls".to_owned(),
                _ if reason.needs_more_cases() => "more cases needed".to_owned(),
                _ if reason.lost_draws() > 0 => {
                    format!("{} lost", counted(reason.lost_draws(), "answer"))
                }
                _ => continue,
            });
            view.doubts.push(capitalized(&reason.words()) + ".");
        }
        let each = runs.iter().map(|run| RunView {
            verdict: run.verdict(),
            words: match run.usage.and_then(|usage| usage.run) {
                Some(number) => format!("Run {number}: {}", run.words()),
                None => capitalized(&run.words()),
            },
            lift: lift(run.receipt, arms).map(|lift| Kind::Move.show(lift)),
            url: receipt_url(&run.receipt.hash),
        });
        let cases = runs[0].contrast.cases.len();
        Self {
            report: answer.link(),
            asks_otherwise: answer.usage().is_some_and(|usage| !usage.asks_about_help()),
            one_case: runs.iter().all(|run| run.contrast.cases.len() == 1),
            basis: format!("{} of {}", counted(runs.len(), "run"), counted(cases, "case")),
            single_answers: runs.iter().any(|run| run.receipt.has_single_answers()),
            against_placebo: arms == Arms::PLACEBO,
            cases: if let [only] = &runs[..] { only.moves().map(Moves::brief) } else { None },
            runs: each.collect(),
            doubts: distinct(view.doubts),
            flags: distinct(view.flags),
            ..view
        }
    }

    /// A row that has no receipt: one of scores, or a model on a leaderboard.
    pub fn of_row(usage: &ReceiptUse<'a>, ledger: &Ledger) -> Option<Self> {
        let (report, (comparison, row)) = (usage.report, usage.row?);
        let (verdict, facts) =
            (Verdict::of_row(comparison, row), Facts::of_row(report, comparison, row));
        let (said, basis) = board::standing(comparison, row, &facts).unwrap_or_else(|| {
            let subject =
                (!usage.asks_about_help()).then(|| format!(": {}", report.subject(comparison)));
            let figures = capitalized(&paired::figures(report, comparison, row, &facts));
            (verdict.words.to_owned() + &subject.unwrap_or_default(), figures)
        });
        let model = row.models().first().copied().unwrap_or_default();
        let caveats = caveat_notes(ledger.caveats_under(&comparison.row_key(row)));
        let view = Self::new(model, verdict, said, Vec::from_iter(usage.uncounted()), caveats);
        let run = RunView { verdict, words: view.words.clone(), lift: None, url: usage.link().url };
        Some(Self {
            report: Some(usage.link()),
            asks_otherwise: !usage.asks_about_help(),
            basis,
            runs: vec![run],
            ..view
        })
    }

    /// A skill's answer for each model, from its receipts or, if it has none, its scores.
    pub fn all(
        skill: &str,
        usages: &ReceiptUses<'a>,
        ledger: &Ledger,
    ) -> impl Iterator<Item = Self> {
        let of_scores =
            usages.latest_scores(skill).into_iter().filter_map(|it| Self::of_row(&it, ledger));
        Answer::all(skill, usages).map(|answer| Self::of(&answer, ledger)).chain(of_scores)
    }
}

/// The top of a skill's page.
#[derive(Serialize)]
pub struct SkillAnswers<'a> {
    pub sentence: String,
    pub doubt: Option<String>,
    pub lines: Vec<AnswerView<'a>>,
    /// With a strip for each line.
    pub chart: IntervalChart,
    pub has_other_runs: bool,
}

impl<'a> SkillAnswers<'a> {
    /// Nothing for a skill without evidence that stands.
    pub fn of(
        skill: &str,
        usages: &ReceiptUses<'a>,
        ledger: &Ledger,
        names: &Names,
    ) -> Option<Self> {
        let lines: Vec<_> = AnswerView::all(skill, usages, ledger).collect();
        let first = lines.first()?;
        let scores = usages.latest_scores(skill);
        let mut chart = match scores.first() {
            Some(latest) => chart_of_scores(latest, &scores, &lines),
            None => chart_of_lifts(skill, &lines, usages, ledger),
        };
        chart.file = Some(Listing::Skill(skill).address() + "chart.svg");
        let said = if lines.len() == 1 || scores.iter().any(|usage| !usage.asks_about_help()) {
            let on = (!first.model.is_empty()).then(|| format!(" on {}", names.title(first.model)));
            let said = if scores.is_empty() || first.basis.is_empty() {
                first.said.clone()
            } else {
                format!("{}, with {}", first.verdict.words, first.basis)
            };
            format!("{}{}: {said}", names.title(skill), on.unwrap_or_default())
        } else {
            let frame =
                Frame { subject: names.title(skill), preposition: "on", noun: "model", aside: "" };
            let said = frame.say(&Vec::from_iter(
                by_verdict(&lines).into_values().map(|(it, all)| (it, all.len())),
            ));
            if said.starts_with("there ") { format!("For {}, {said}", frame.subject) } else { said }
        };
        let of_report =
            scores.first().and_then(|usage| usage.report.doubt()).map(|it| it.summary.clone());
        Some(Self {
            sentence: said + ".",
            doubt: first.doubts.first().cloned().or(of_report).or_else(|| thin_evidence(&lines)),
            has_other_runs: chart
                .strips
                .iter()
                .any(|strip| strip.lanes.iter().any(|it| it.has(Dot::Other))),
            lines,
            chart,
        })
    }
}

/// The places of the answers that have each verdict, from the best.
fn by_verdict(answers: &[AnswerView]) -> BTreeMap<Help, (Verdict, Vec<usize>)> {
    let mut groups = BTreeMap::new();
    let arms = if answers.iter().all(|it| it.against_placebo) { Arms::PLACEBO } else { Arms::LIFT };
    for (place, answer) in answers.iter().enumerate() {
        let help = match answer.verdict.label {
            Label::Suggestive => Help::Sometimes,
            label => Help::of_verdict(label),
        };
        groups.entry(help).or_insert((Verdict::of_help(help, arms), Vec::new())).1.push(place);
    }
    groups
}

/// "3 of these 5 results rest on a single task, and 2 on a single answer for each score."
fn thin_evidence(answers: &[AnswerView]) -> Option<String> {
    let count = |has: fn(&AnswerView) -> bool| answers.iter().filter(|answer| has(answer)).count();
    let kinds = [
        (count(|it| it.one_case), "a single task"),
        (count(|it| it.single_answers), "a single answer for each score"),
    ];
    let clauses = kinds.into_iter().filter(|kind| kind.0 > 0).enumerate().map(
        |(place, (count, what))| match (place, answers.len()) {
            (0, 1) => format!("This rests on {what}"),
            (_, 1) => format!("on {what}"),
            (0, all) if count == all => format!("Each of these results rests on {what}"),
            (0, all) => format!(
                "{count} of these {all} results rest{} on {what}",
                if count == 1 { "s" } else { "" }
            ),
            _ => format!("{count} on {what}"),
        },
    );
    let said = listed(&clauses.collect::<Vec<_>>());
    (!said.is_empty()).then(|| said + ", so another test could find otherwise.")
}

/// How far the skill is above the other of two arms, unless nothing may rest on the receipt.
pub fn lift(receipt: &Receipt, arms: Arms) -> Option<f64> {
    let stands = receipt.withdrawn.is_none() && receipt.run_shortcomings().is_empty();
    if stands { Some(arms.difference(receipt)?.delta) } else { None }
}

fn strip(line: &AnswerView, lanes: Vec<Lane>) -> IntervalStrip {
    let lifts: Vec<_> = line.runs.iter().filter_map(|run| run.lift.as_deref()).collect();
    IntervalStrip {
        name: line.model.to_owned(),
        verdict: Some(line.verdict),
        words: Some(line.said.clone()),
        figure: if lifts.is_empty() { line.basis.clone() } else { lifts.join(", ") },
        lanes,
        ..IntervalStrip::default()
    }
}

/// Each answer's runs as dots, and the model's other runs as rings.
fn chart_of_lifts(
    skill: &str,
    lines: &[AnswerView],
    usages: &ReceiptUses,
    ledger: &Ledger,
) -> IntervalChart {
    let (mut strips, mut caveats) = (Vec::new(), Vec::new());
    for (line, batches) in lines.iter().zip(usages.skills[skill].by_model()) {
        let (arms, mut dots) =
            (if line.against_placebo { Arms::PLACEBO } else { Arms::LIFT }, Vec::new());
        for (place, batch) in batches.iter().enumerate() {
            for (receipt, at) in batch.iter().filter_map(|it| Some((it, lift(it, arms)?))) {
                dots.push((at, if place == 0 { Dot::Run } else { Dot::Other }));
                let notes = if place == 0 { Vec::new() } else { receipt_caveats(receipt, ledger) };
                let ring =
                    |note| format!("The ring at {} on {}: {note}", Kind::Move.show(at), line.model);
                caveats.extend(notes.into_iter().map(ring));
            }
        }
        strips.push(strip(line, vec![Lane { dots, ..Lane::default() }]));
    }
    let or = if lines.iter().any(|line| line.against_placebo) {
        ", or minus the placebo’s"
    } else {
        ""
    };
    let label = format!("Score, out of 1: with the skill minus without{or}");
    let mut chart = IntervalChart::new(label, Scale::Reaching(DEFAULT_FLOOR), strips);
    chart.explain("priced-key", "one run", |lane| lane.has(Dot::Run));
    chart
        .explain("other-key", "a run that this answer does not count", |lane| lane.has(Dot::Other));
    IntervalChart { title: "What it added to each model’s score".to_owned(), caveats, ..chart }
}

/// Only the rows of one comparison are sure to be in one unit, so only the latest's are drawn.
fn chart_of_scores(latest: &ReceiptUse, all: &[ReceiptUse], lines: &[AnswerView]) -> IntervalChart {
    let key = |usage: &ReceiptUse| usage.row.map(|(comparison, _)| comparison.key.clone());
    let strips = lines.iter().zip(all).map(|(line, usage)| {
        let own = usage.row.and_then(|(_, row)| row.paired()).filter(|_| key(usage) == key(latest));
        strip(line, own.map(paired::lanes).unwrap_or_default())
    });
    let label = latest.row.map(|(comparison, _)| capitalized(&latest.report.subject(comparison)));
    let mut chart =
        IntervalChart::new(label.unwrap_or_default(), Scale::Differences(None), strips.collect());
    paired::explain_lanes(&mut chart);
    IntervalChart { title: "The difference that it made".to_owned(), ..chart }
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
        let answers = skills.iter().map(|&skill| {
            let is_of_help =
                |it: &AnswerView| !usages.skills[skill].batches.is_empty() || !it.asks_otherwise;
            let all = AnswerView::all(skill, usages, ledger)
                .filter(|it| !it.model.is_empty() && is_of_help(it));
            (skill, all.collect::<Vec<_>>())
        });
        let (answered, left_out): (Vec<_>, Vec<_>) = answers.partition(|(_, own)| !own.is_empty());
        let cells = || answered.iter().flat_map(|(_, own)| own);
        let mut models = distinct(cells().map(|cell| cell.model));
        models.sort_by_key(|model| usages.age_of(model));
        let helps =
            cells().flat_map(|cell| &cell.runs).map(|run| Help::of_verdict(run.verdict.label));
        let link = |skill: &str| Link { url: Listing::Skill(skill).address(), text: skill.into() };
        let row = |(skill, mut own): (&'a str, Vec<AnswerView<'a>>)| {
            let cell =
                |model: &&str| Some(own.swap_remove(own.iter().position(|it| it.model == *model)?));
            AcrossRow { skill, url: link(skill).url, cells: models.iter().map(cell).collect() }
        };
        Self {
            left_out: left_out.iter().map(|(skill, _)| link(skill)).collect(),
            key: BTreeSet::from_iter(helps)
                .into_iter()
                .map(|help| Verdict::of_help(help, Arms::LIFT))
                .collect(),
            has_single_answers: cells().any(|cell| cell.single_answers),
            doubts: distinct(cells().flat_map(|cell| cell.doubts.iter().cloned())),
            rows: answered.into_iter().map(row).collect(),
            models,
        }
    }
}

/// What the reports say of the newest model that any of them has.
#[derive(Serialize)]
pub struct NewestFinding<'a> {
    pub model: &'a str,
    /// "On Heron 3, the newest model, 2 of 5 skills helped, with …".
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
    pub fn of(usages: &ReceiptUses<'a>, ledger: &Ledger, names: &Names) -> Option<Self> {
        usages.models.iter().find_map(|model| Self::on(model, usages, ledger, names))
    }

    fn on(
        model: &'a str,
        usages: &ReceiptUses<'a>,
        ledger: &Ledger,
        names: &Names,
    ) -> Option<Self> {
        let answers = usages.skills.keys().filter_map(|skill| Answer::on(skill, model, usages));
        let (answers, uncounted): (Vec<_>, Vec<_>) =
            answers.partition(|answer| answer.usage().is_some_and(|it| it.uncounted().is_none()));
        answers.first()?;
        let views: Vec<_> = answers.iter().map(|answer| AnswerView::of(answer, ledger)).collect();
        let member = |place: usize| {
            let name = &answers[place].0[0].receipt.skill;
            Member { name: name.clone(), url: Listing::Skill(name).address() }
        };
        let parts = by_verdict(&views).into_values().map(|(verdict, places)| {
            Part::new(verdict, places.len()).with_members(places.into_iter().map(member).collect())
        });
        let mut tally = TallyView::of_parts(Unit::Skills, parts.collect());
        tally.caveats = distinct(views.iter().flat_map(|view| view.doubts.iter().cloned()));
        let frame = Frame { subject: "", preposition: "for", noun: "skill", aside: "" };
        let said = frame.say(&Vec::from_iter(tally.parts.iter().map(|it| (it.verdict, it.count))));
        let reports = answers.iter().filter_map(|answer| Some(answer.usage()?.report));
        let reports: BTreeMap<_, _> = reports.map(|report| (&report.id, report)).collect();
        let left_out = (!uncounted.is_empty()).then(|| {
            format!(
                "This leaves out {} that no report counts.",
                counted(uncounted.len(), "more skill")
            )
        });
        Some(Self {
            model,
            remarks: thin_evidence(&views).into_iter().chain(left_out).collect(),
            sentence: format!("On {}, the newest model, {said}", names.title(model)),
            tally,
            reports: reports.into_values().map(Link::to_report).collect(),
            against_placebo: views.iter().any(|view| view.against_placebo),
            single_answers: views.iter().any(|view| view.single_answers),
        })
    }
}
