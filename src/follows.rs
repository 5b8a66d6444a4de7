//! Tests that every fact's value follows from its own working.
//!
//! The arithmetic and the rules are written out again here, from the manual, and share no code with
//! what they check. Each step is redone from the values of its inputs, as a reader would redo it.

use crate::analysis::Analysis;
use crate::fact::{Operation, Part, RollUp, Value, Working};
use crate::reading::Label::{self, *};
use crate::reading::interval::Scale;
use crate::reading::{Better, MetricUnit, Rule, RuleKind};
use crate::version::Cited;

fn values(working: &Working) -> Vec<f64> {
    working
        .inputs
        .iter()
        .filter_map(Working::number)
        .chain(working.numbers.iter().copied())
        .collect()
}

fn mean(xs: &[f64]) -> f64 {
    xs.iter().sum::<f64>() / xs.len() as f64
}

fn sd(xs: &[f64]) -> f64 {
    let squares: f64 = xs.iter().map(|x| (x - mean(xs)).powi(2)).sum();
    if xs.len() < 2 { 0.0 } else { (squares / (xs.len() - 1) as f64).sqrt() }
}

fn spread(working: &Working) -> f64 {
    if let Some(Value::Band(_, _, sd)) = working.value { sd } else { 0.0 }
}

fn label(working: &Working) -> Option<Label> {
    if let Some(Value::Label(label)) = working.value { Some(label) } else { None }
}

/// Each pair of arms has its own words for a rise and a fall, under one rule.
fn plain(label: Label) -> Label {
    match label {
        Above | More => Improved,
        Below | Less => Regressed,
        other => other,
    }
}

/// Whether a stated number is a computed one, rounded to two, four or six places.
fn is_near(stated: f64, computed: f64) -> bool {
    let rounded = |scale: f64| {
        (stated * scale - (stated * scale).round()).abs() < 1e-6
            && (stated - computed).abs() <= 0.5001 / scale
    };
    (stated - computed).abs() <= 1e-6 * computed.abs().max(1.0)
        || rounded(1e2) && computed.abs() > 10.0
        || rounded(1e4)
}

fn resolution(a: &Working, b: &Working) -> f64 {
    let share = |arm: &Working| spread(arm).powi(2) / arm.answers() as f64;
    spread(a) + spread(b) + 2.0 * (share(a) + share(b)).sqrt()
}

fn bootstrap(xs: &[f64]) -> (f64, Option<f64>) {
    let (mut x, mut means) = (501_u64, Vec::new());
    for _ in 0..4000 {
        let mut picked = Vec::new();
        for _ in xs {
            x = (x ^ (x << 13)) % (1 << 32);
            x ^= x >> 17;
            x = (x ^ (x << 5)) % (1 << 32);
            picked.push(xs[(x as f64 * xs.len() as f64 / 2_f64.powi(32)) as usize]);
        }
        means.push(mean(&picked));
    }
    means.sort_by(f64::total_cmp);
    (means[100], Some(means[3900]))
}

/// t is found by bisection, on the density integrated by the midpoint rule. With x = √ν tan θ,
/// that density is cos θ to the power ν − 1.
fn student(xs: &[f64], scale: Scale) -> (f64, Option<f64>) {
    let mut list = xs.to_vec();
    list.extend(scale.step.iter().flat_map(|step| [*step, -step]));
    let freedom = list.len() as f64 - 1.0;
    let area = |end: f64| {
        let heights =
            (0..4000).map(|i| (end * (f64::from(i) + 0.5) / 4000.0).cos().powf(freedom - 1.0));
        heights.sum::<f64>() * end
    };
    let (mut low, mut high) = (0.0, std::f64::consts::FRAC_PI_2);
    let wanted = 0.95 * area(high);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        (low, high) = if area(middle) < wanted { (middle, high) } else { (low, middle) };
    }
    let reach = freedom.sqrt() * low.tan() * sd(&list) / (list.len() as f64).sqrt();
    let limit = scale.limit.unwrap_or(f64::INFINITY);
    let ends = [(mean(&list) - reach).min(mean(xs)), (mean(&list) + reach).max(mean(xs))];
    (ends[0].max(-limit), Some(ends[1].min(limit)))
}

/// The two rates from which `rate` is 1.96 standard errors away, as the roots of a quadratic.
fn wilson(rate: f64, n: f64) -> (f64, Option<f64>) {
    let share = 1.959964_f64.powi(2) / n;
    let (a, b, c) = (1.0 + share, -2.0 * rate - share, rate * rate);
    let root = (b * b - 4.0 * a * c).sqrt();
    ((-b - root) / (2.0 * a), Some((-b + root) / (2.0 * a)))
}

fn within(unit: MetricUnit, (low, high): (f64, Option<f64>)) -> (f64, Option<f64>) {
    match unit {
        MetricUnit::Number => (low, high),
        MetricUnit::Score => (low.max(0.0), high.map(|high| high.min(1.0))),
        MetricUnit::Percent => (low.max(0.0), high.map(|high| high.min(100.0))),
        _ => (low.max(0.0), high),
    }
}

/// The first and second numbers that an operation gives.
fn redo(working: &Working) -> (f64, Option<f64>) {
    let (xs, inputs) = (values(working), &working.inputs);
    let marked = inputs.iter().filter(|input| input.marked).count() as f64;
    let total =
        |input: &Working| if let Some(Value::Count { of, .. }) = input.value { of } else { None };
    let mut sorted = xs.clone();
    sorted.sort_by(f64::total_cmp);
    match working.operation {
        Operation::Band(_) => (mean(&xs), Some(sd(&xs))),
        Operation::Mean(_) => (mean(&xs), None),
        Operation::Median(_) => ((sorted[(xs.len() - 1) / 2] + sorted[xs.len() / 2]) / 2.0, None),
        Operation::Sd(_) => (sd(&xs), None),
        Operation::Sum(_) => {
            (xs.iter().sum(), inputs.iter().map(total).sum::<Option<usize>>().map(|of| of as f64))
        }
        Operation::Min => (sorted[0], None),
        Operation::Max => (sorted[xs.len() - 1], None),
        Operation::Difference => (xs[0] - xs[1], None),
        Operation::Lift => (xs[0] - xs[1], Some(spread(&inputs[0]).hypot(spread(&inputs[1])))),
        Operation::Ratio => (xs[0] / xs[1], None),
        Operation::Product => (xs[0] * xs[1], None),
        Operation::Size => (xs[0].abs(), None),
        Operation::Range => (sorted[0], Some(sorted[1])),
        Operation::Bootstrap => bootstrap(&xs),
        Operation::Student(scale) => student(&xs, scale),
        Operation::Wilson => wilson(marked / inputs.len() as f64, inputs.len() as f64),
        Operation::MeanInterval(unit) => {
            within(unit, student(&xs, Scale { step: None, limit: None }))
        }
        Operation::WilsonOfCount(unit) => {
            let (n, top) = (
                total(&inputs[0]).unwrap() as f64,
                if unit == MetricUnit::Percent { 100.0 } else { 1.0 },
            );
            let (low, high) = wilson(xs[0] / n, n);
            (low * top, high.map(|high| high * top))
        }
        Operation::Normal(unit) => {
            within(unit, (xs[0] - 1.959964 * xs[1], Some(xs[0] + 1.959964 * xs[1])))
        }
        Operation::Joined => {
            let (mut means, mut squares) = (Vec::new(), [0.0; 2]);
            for pair in inputs.chunks(2) {
                let Some(Value::Range(_, low, high)) = pair[1].value else { panic!("no interval") };
                let mean = pair[0].number().unwrap();
                squares = [squares[0] + (mean - low).powi(2), squares[1] + (high - mean).powi(2)];
                means.push(mean);
            }
            let (sum, n) = (means.iter().sum::<f64>(), means.len() as f64);
            ((sum - squares[0].sqrt()) / n, Some((sum + squares[1].sqrt()) / n))
        }
        Operation::Gap => {
            let [Some(Value::Range(_, l1, u1)), Some(Value::Range(_, l2, u2))] =
                [1, 3].map(|at| inputs[at].value.clone())
            else {
                panic!("no intervals")
            };
            let (a, b) = (xs[0], xs[1]);
            (
                a - b - ((a - l1).powi(2) + (u2 - b).powi(2)).sqrt(),
                Some(a - b + ((u1 - a).powi(2) + (b - l2).powi(2)).sqrt()),
            )
        }
        Operation::Rank(better) => {
            let own = inputs.iter().find(|input| input.marked).unwrap().number().unwrap();
            if better != Some(Better::Lower) {
                sorted.reverse();
            }
            (sorted.iter().position(|x| *x == own).unwrap() as f64 + 1.0, None)
        }
        Operation::Count => (marked, Some(inputs.len() as f64)),
        Operation::Rate => (marked / inputs.len() as f64, None),
        Operation::Correlation => {
            let [xs, ys] = [0, 1]
                .map(|axis| inputs.iter().map(|point| values(point)[axis]).collect::<Vec<_>>());
            let products: f64 =
                xs.iter().zip(&ys).map(|(x, y)| (x - mean(&xs)) * (y - mean(&ys))).sum();
            (products / (xs.len() - 1) as f64 / sd(&xs) / sd(&ys), None)
        }
        Operation::Resolution => (resolution(&inputs[0], &inputs[1]), None),
        Operation::DrawsNeeded(floor) => {
            let (a, b) = (spread(&inputs[0]), spread(&inputs[1]));
            let enough =
                (2..).find(|&n| a + b + 2.0 * ((a * a + b * b) / f64::from(n)).sqrt() < floor);
            (enough.unwrap().into(), None)
        }
        Operation::Part(part) => match (part, inputs[0].value.clone().unwrap()) {
            (Part::Of, Value::Count { of, .. }) => (of.unwrap() as f64, None),
            (Part::Mean, Value::Band(_, x, _)) | (Part::Sd, Value::Band(_, _, x)) => (x, None),
            (Part::Min, Value::Range(_, x, _)) | (Part::Max, Value::Range(_, _, x)) => (x, None),
            (Part::Low | Part::Span, Value::Band(_, mean, sd)) => (mean - sd, Some(mean + sd)),
            (Part::High, Value::Band(_, mean, sd)) => (mean + sd, None),
            other => panic!("no such part: {other:?}"),
        },
        ref other => panic!("{other:?} gives no number"),
    }
}

/// The verdicts that a case may have. `has_draws` says that its arms list their draws.
fn case_verdicts(rule: Rule, arms: &[Working], has_draws: bool) -> Vec<Label> {
    let (Some(from), Some(to)) = (arms[0].number(), arms[1].number()) else {
        return vec![NotMeasured];
    };
    let (a, b) = (&arms[0], &arms[1]);
    let apart = to - spread(b) > from + spread(a) || to + spread(b) < from - spread(a);
    let reaches = |size: f64| size.abs() > rule.floor - 5e-7;
    let is_power = rule.kind == RuleKind::Power;
    // A lost draw can only take a verdict away.
    let may_be_lost = is_power
        && (!has_draws || arms.iter().flat_map(|arm| &arm.inputs).any(|draw| draw.value.is_none()));
    let (verdict, weaker) = if apart && reaches(to - from) {
        (if to > from { rule.up } else { rule.down }, Inconclusive)
    } else if is_power
        && has_draws
        && (a.answers() < 2 || b.answers() < 2 || reaches(resolution(a, b)))
    {
        (NotEnoughDraws, NotEnoughDraws)
    } else {
        (NoSeparation, NotEnoughDraws)
    };
    if may_be_lost { vec![verdict, weaker] } else { vec![verdict] }
}

fn rolled_up(rule: RollUp, working: &Working) -> Vec<Label> {
    let labels: Vec<Label> = working.inputs.iter().filter_map(label).map(plain).collect();
    let (xs, any) = (values(working), |wanted| labels.contains(&wanted));
    let all = |wanted| labels.iter().all(|label| *label == wanted);
    let first = |rules: &[(bool, Label)], otherwise| {
        vec![rules.iter().find(|rule| rule.0).map_or(otherwise, |rule| rule.1)]
    };
    let (up, down) = (any(Improved), any(Regressed));
    match rule {
        RollUp::Release => first(
            &[
                (up && down, Mixed),
                (up, Improved),
                (down, Regressed),
                (any(Inconclusive), Inconclusive),
                (any(NotEnoughDraws), NotEnoughDraws),
                (any(NoSeparation), NoSeparation),
            ],
            NotMeasured,
        ),
        RollUp::Direction => first(
            &[(up && down, Mixed), (up, Helps), (down, Hurts), (all(NotMeasured), NotMeasured)],
            Flat,
        ),
        RollUp::Durability(dependent) => first(
            &[
                (any(NotMeasured), NotMeasured),
                (any(Hurts), Regressed),
                (all(Helps), Durable),
                (all(Flat), NoEffect),
            ],
            dependent,
        ),
        RollUp::Value(floor) => first(
            &[
                (!up && !down, NoSeparation),
                (xs[0].abs() < floor, DriverOnly),
                (xs[0] < 0.0, Regressed),
                (xs[1] < 0.0, Saving),
            ],
            Priced,
        ),
        // A rise stands unless a lost draw could hide a fall, which a note then says.
        RollUp::Own(..) if up && !down && !working.notes.is_empty() => vec![Inconclusive],
        RollUp::Own(floor, rise) => {
            let wide = working.inputs.last().is_some_and(|lift| spread(lift) >= floor);
            first(
                &[
                    (down, Regressed),
                    (up, plain(rise)),
                    (any(Inconclusive), Inconclusive),
                    (any(NotEnoughDraws) || wide, NotEnoughDraws),
                ],
                NoSeparation,
            )
        }
        RollUp::Control => first(&[(!labels.is_empty() && all(NoSeparation), Passed)], Refused),
        RollUp::CrossCheck => match xs[..] {
            [a, b] if a.partial_cmp(&0.0) != b.partial_cmp(&0.0) => vec![MismatchedScenario],
            [a, _] => first(&[(a > 0.0, ResistsDrift), (a < 0.0, WorseWithSkill)], Converges),
            [a] => first(&[(a > 0.0, Suggestive)], Inconclusive),
            _ => vec![NotMeasured],
        },
    }
}

/// Whether one step's value follows from its inputs.
fn follows(working: &Working) -> bool {
    let Some(value) = &working.value else { return true };
    let stated = match *value {
        Value::Count { n, of } => (n as f64, of.map(|of| of as f64)),
        Value::Number(_, x) => (x, None),
        Value::Band(_, a, b) | Value::Range(_, a, b) => (a, Some(b)),
        _ => (f64::NAN, None),
    };
    match working.operation {
        Operation::Given => true,
        Operation::Same => working
            .inputs
            .iter()
            .all(|input| input.value == working.value || input.number() == Some(stated.0)),
        Operation::IntervalRule => {
            let Some(Value::Range(_, low, high)) = working.inputs[0].value else { return false };
            label(working)
                == Some(if low > 0.0 {
                    More
                } else if high < 0.0 {
                    Less
                } else {
                    NoSeparation
                })
        }
        Operation::SignRule => {
            let xs = values(working);
            let verdict = match xs[0] {
                x if xs.len() < 6 || x == 0.0 => NoSeparation,
                x if x > 0.0 => More,
                _ => Less,
            };
            sd(&xs) < 1e-6 && label(working) == Some(verdict)
        }
        Operation::Standing(better) => {
            let verdict = match (label(&working.inputs[0]), better) {
                (None, Some(_)) => Leads,
                (None, None) => Highest,
                (Some(Less), Some(Better::Higher)) | (Some(More), Some(Better::Lower)) => Behind,
                (Some(other), _) => other,
            };
            label(working) == Some(verdict)
        }
        Operation::Overruled => !working.notes.is_empty(),
        Operation::CaseRule(rule) => {
            let has_draws = working.inputs.iter().all(|arm| arm.operation != Operation::Given);
            case_verdicts(rule, &working.inputs, has_draws).contains(&label(working).unwrap())
        }
        Operation::RollUp(rule) => {
            rolled_up(rule, working).contains(&plain(label(working).unwrap()))
        }
        _ => {
            let (first, second) = redo(working);
            is_near(stated.0, first)
                && stated
                    .1
                    .is_none_or(|stated| second.is_some_and(|second| is_near(stated, second)))
        }
    }
}

fn assert_follows(key: &str, working: &Working) {
    assert!(follows(working), "{key}: `{}` does not follow from {working:#?}", working.line());
    for input in &working.inputs {
        assert_follows(key, input);
    }
}

/// Checks today's facts, the receipts' own and the published ones, with their parts. Gives their number.
fn assert_all_follow(analysis: &Analysis) -> usize {
    let ledger = &analysis.ledger;
    let records = ledger.histories.values().flat_map(|history| &history.records);
    let published = records.flat_map(|record| ledger.published(record).to_vec());
    let comparisons = ledger.facts.reports.values().flat_map(|report| report.comparisons());
    let models = comparisons.flat_map(|it| it.every_row().map(|row| it.row_key(row)));
    let versus = models.flat_map(|model| ledger.under(&format!("{model}/vs")));
    let facts: Vec<_> = ledger
        .under("")
        .into_iter()
        .chain(ledger.under("r"))
        .chain(published)
        .chain(versus)
        .collect();
    for fact in &facts {
        let cited: Cited = ledger.get(&fact.key).unwrap();
        assert_eq!(
            (&cited.fact.value, &cited.fact.subject),
            (&fact.value, &fact.subject),
            "two facts are {}",
            fact.key
        );
        let working = ledger.working(&cited);
        assert_eq!(working.value.as_ref(), Some(&fact.value), "{}", fact.key);
        assert_follows(&fact.key, &working);
        let is_bare = working.operation == Operation::Given && working.notes.is_empty();
        assert!(!is_bare, "{} does not say where it comes from", fact.key);
        if let (Some(label), Operation::Count) = (fact.counted_label(), &working.operation) {
            let is_counted =
                |input: &Working| self::label(input).is_some_and(|verdict| label.includes(verdict));
            assert!(
                working.inputs.iter().all(|input| input.marked == is_counted(input)),
                "{}",
                fact.key
            );
        }
        if cited.record.is_none() && fact.subject.case.is_none() {
            for part in Part::ALL.iter().filter_map(|&part| fact.part(part)) {
                assert!(follows(&ledger.facts.working(&part)), "{}", part.key);
            }
        }
    }
    facts.len()
}

#[test]
fn every_simulated_fact_follows_from_its_working() {
    assert!(assert_all_follow(&Analysis::simulated()) > 1000);
    assert!(assert_all_follow(&Analysis::with_rare_settings()) > 1000);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_real_fact_follows_from_its_working() {
    assert!(assert_all_follow(&Analysis::real()) > 9443);
}

/// A project of these receipts, with a report that reads each one's lift.
fn project_of(receipts: impl Iterator<Item = String>) -> Analysis {
    let root = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write("driftpress.toml", "title = \"Later\"\nbase_url = \"https://example.org/\"");
    for (place, receipt) in receipts.enumerate() {
        write(&format!("receipts/{place}.json"), &receipt);
        for (rule, tally) in [("bands", "cases"), ("power", "cells")] {
            let settings = format!(
                "+++\ntitle = \"A\"\ndate = 2026-01-01\ntype = \"release-drift\"\nreading = \"lift\"\n\
                 rule = \"{rule}\"\ntally = \"{tally}\"\n\
                 column = [{{ name = \"only\", files = \"{place}.json\" }}]\n+++\n"
            );
            write(&format!("reports/{rule}-{place}/index.md"), &settings);
        }
    }
    let analysis = Analysis::of_example(root.path().to_str().unwrap(), None);
    let facts = &analysis.ledger.facts;
    assert!(facts.faulty.is_empty() && !facts.archive.has_faults() && !facts.reports.is_empty());
    analysis
}

#[test]
fn the_facts_of_later_receipts_follow_from_their_working() {
    use simulator::{Arm, Case, Import, Later, Loss, Run};
    let (flat, lost_row) = (|score| Arm::draws(&[score; 3]), || Arm(Vec::new()).losing(3));
    let beside_two_rises = |baseline, with_skill| {
        let cases = vec![
            Case::new("c1", flat(0.2), flat(0.8)),
            Case::new("c2", flat(0.4), flat(0.9)),
            Case::new("c3", baseline, with_skill),
        ];
        Later::new(Run::new("alpha", "heron-2", cases))
    };
    let falling = || beside_two_rises(flat(0.9), flat(0.1));
    let shares = |shares: [f64; 3]| Arm(shares.map(|share| vec![share]).to_vec());
    let tested = Case::new("c1", shares([0.0; 3]), shares([1.0, 2.0 / 3.0, 1.0]));
    let mut executed = Later { judge_only: Some(vec!["c2", "c3"]), ..falling() };
    executed.run.cases[0] = tested;
    let runs = [
        beside_two_rises(flat(1.0), flat(1.0).losing(1)),
        Later { loss: Loss::JudgeUnreadable, ..beside_two_rises(lost_row(), flat(0.1)) },
        Later { loss: Loss::FakeToolCall, ..beside_two_rises(flat(0.1).losing(1), flat(0.9)) },
        Later { other_rubric: Some(("c3", "baseline")), ..falling() },
        Later { placebo: vec![flat(0.3), lost_row(), flat(0.6)], ..falling() },
        Later { input_tokens: vec![None, Some(300)], ..falling() },
        executed,
    ];
    let cases = vec![
        ("c1", vec![0.0; 3], vec![0.0, 1.0 / 3.0, 2.0 / 3.0]),
        ("c2", vec![0.5, 0.0], vec![1.0; 2]),
        ("c3", vec![1.0], Vec::new()),
    ];
    let import = Import { cases, conflicts: vec!["c2"], costs: Some((0.01, 0.02)) };
    let by_old_rule = beside_two_rises(lost_row(), flat(0.1)).run.receipt();
    let receipts = runs.iter().map(Later::receipt).chain([import.receipt(), by_old_rule]);
    assert!(assert_all_follow(&project_of(receipts.map(|receipt| receipt.to_string()))) > 1000);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_facts_of_the_sample_later_receipts_follow_from_their_working() {
    let archive = std::path::PathBuf::from(std::env::var_os("DRIFTPROOF").unwrap());
    let files = std::fs::read_dir(archive.join("../cases/receipts")).unwrap();
    let receipts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    assert!(assert_all_follow(&project_of(receipts)) > 1000);
}

#[test]
fn a_wrong_step_does_not_follow() {
    let analysis = Analysis::simulated();
    let facts = analysis.ledger.under("");
    let workings = facts.iter().map(|fact| analysis.ledger.facts.working(fact));
    for mut working in workings.filter(|working| working.operation != Operation::Given) {
        working.value = match working.value {
            Some(Value::Count { n, of }) => Some(Value::Count { n: n + 1, of }),
            Some(Value::Number(kind, x)) => Some(Value::Number(kind, x * 1.01 + 0.01)),
            Some(Value::Band(kind, x, sd)) => Some(Value::Band(kind, x, sd + 0.001)),
            _ => continue,
        };
        assert!(!follows(&working), "{}", working.line());
    }
}
