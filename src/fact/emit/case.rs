//! The facts of one case: its arms, and how they compare.

use super::sink::{Sink, models};
use crate::fact::measure::Measure;
use crate::fact::subject::Subject;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Evidence, Operation, Working};
use crate::number::{self, r6};
use crate::reading::{Arms, CaseReading, CaseResult, Contrast, Label, Rule, Side};
use crate::receipt::{Arm, Draw, Exclusion, Spread};
use crate::text::{counted, segment};

/// Two arms of one case, and what a rule makes of them.
pub struct Pair<'a> {
    /// From, then to.
    pub arms: [Option<&'a Arm>; 2],
    pub names: [&'a str; 2],
    pub rule: Rule,
    pub result: CaseResult,
    pub excluded: Option<&'a Exclusion>,
}

impl<'a> Pair<'a> {
    pub fn of(contrast: &'a Contrast, case: &CaseReading) -> Self {
        let name =
            |side: &'a Side| if contrast.is_lift() { side.mode.words() } else { &*side.heading };
        Self {
            arms: contrast.arms(case),
            names: [name(&contrast.from), name(&contrast.to)],
            rule: contrast.rule,
            result: case.result,
            excluded: contrast.exclusion(case),
        }
    }

    fn scores(&self) -> [Working; 2] {
        [0, 1].map(|side| score(self.names[side], self.arms[side]))
    }

    fn resolution(&self) -> Working {
        let value = Measure::Resolution.value(self.result.resolution.map(r6));
        Working::of(Operation::Resolution, self.scores())
            .named("The smallest move that they could show", value)
    }

    /// How the rule gives the case's verdict.
    pub fn verdict(&self) -> Working {
        let (result, bands) = (&self.result, self.arms.map(|arm| arm?.band));
        let [Some(from), Some(to)] = bands else {
            return Working::of(Operation::CaseRule(self.rule), self.scores());
        };
        if result.verdict == Label::NotMeasured {
            let why = self.excluded.map_or("its row has no verdict".to_owned(), Exclusion::words);
            return Working::overruled(format!("{why}, so the case was not read"));
        }
        let mut working = Working::of(Operation::CaseRule(self.rule), self.scores());
        if result.is_below_floor() {
            working = working.note(format!(
                "the bands are apart, by a move under the floor of {}",
                self.rule.floor
            ));
        }
        if result.resolution.is_some() || result.verdict == Label::NotEnoughDraws {
            let draws = format!("{} against {}", counted(from.n, "draw"), to.n);
            working = working.note(match result.resolution {
                Some(_) => format!(
                    "{draws}. {}; the floor is {}",
                    self.resolution().line(),
                    self.rule.floor
                ),
                None => format!("{draws}: an arm needs two to show how far its answers spread"),
            });
        }
        let lost: usize = self.arms.iter().flatten().map(|arm| arm.lost_draws).sum();
        if lost > 0 && self.rule.compare(Some(from), Some(to)).verdict != result.verdict {
            working = working
                .note(format!("{} could have changed this reading", counted(lost, "lost draw")));
        }
        working
    }

    /// Adds the facts of the comparison. `difference` is a lift or a move.
    pub fn emit(&self, difference: Measure, evidence: impl Fn() -> Vec<Evidence>, sink: &mut Sink) {
        let result = &self.result;
        sink.put(Measure::Verdict, result.verdict, || self.verdict().read_from(evidence()));
        sink.number(difference, result.delta, || {
            let [from, to] = self.scores();
            Working::of(Operation::Difference, [to, from]).read_from(evidence())
        });
        sink.number(Measure::Resolution, result.resolution.map(r6), || {
            self.resolution().read_from(evidence())
        });
        sink.put(Measure::DrawsNeeded, result.draws_needed.map(Value::count), || {
            Working::of(Operation::DrawsNeeded(self.rule.floor), self.scores())
                .read_from(evidence())
        });
    }
}

fn draw_name(place: usize) -> String {
    format!("draw {}", place + 1)
}

/// How an arm's band follows from its samples.
pub fn score(name: &str, arm: Option<&Arm>) -> Working {
    let Some((arm, band)) = arm.and_then(|arm| Some((arm, arm.band?))) else {
        return Working::given(format!("{name}: not measured"), None);
    };
    let mut working = match band.spread {
        Spread::JudgeSamples => Working::of_numbers(Operation::Band("sample"), arm.points()),
        Spread::Draws => {
            let measured =
                arm.draws.iter().enumerate().map(|(place, Draw { samples, mean, .. })| {
                    Working::of_numbers(Operation::Mean("sample"), samples.iter().copied())
                        .named(draw_name(place), Value::number(Kind::Score, *mean))
                });
            let lost = (arm.lost_draws > 0)
                .then(|| Working::given(format!("{} lost", counted(arm.lost_draws, "draw")), None));
            Working::of(Operation::Band("draw"), measured.chain(lost))
        }
        Spread::None | Spread::Cases => {
            Working::stated("a single score, as the receipt records it")
        }
    };
    if arm.band_is_declared {
        working =
            working.note("its sixth place is as declared, since the stored scores are rounded");
    }
    working.named(name, Value::band(Some(band)))
}

/// Whether an arm's answers were drawn several times over, rather than once.
pub fn is_drawn(arm: &Arm) -> bool {
    arm.lost_draws > 0 || arm.band.is_some_and(|band| band.spread == Spread::Draws)
}

/// How an arm's variance ratio follows from its samples.
pub fn variance_ratio(arm: &Arm) -> Working {
    let sd = |noun, values: Vec<f64>, name: String| {
        let value = Value::number(Kind::Score, number::sd(&values));
        Working::of_numbers(Operation::Sd(noun), values).named(name, value)
    };
    let between = sd("draw", arm.points(), "the standard deviation between answers".to_owned());
    let within: Vec<Working> = (arm.draws.iter().enumerate())
        .map(|(place, draw)| sd("sample", draw.samples.clone(), draw_name(place)))
        .collect();
    let mean = number::mean(&within.iter().filter_map(Working::number).collect::<Vec<_>>());
    let within = Working::of(Operation::Mean("draw"), within)
        .named("the standard deviation between judge samples", Value::number(Kind::Score, mean));
    Working::of(Operation::Ratio, [between, within])
}

/// Adds the facts of one arm, in a scope that names it.
pub fn arm(arm: &Arm, evidence: impl Fn() -> Evidence, sink: &mut Sink) {
    sink.put(Measure::Score, Value::band(arm.band), || {
        score("", Some(arm)).read_from([evidence()])
    });
    if is_drawn(arm) {
        sink.put(Measure::MeasuredDraws, Value::count(arm.draws.len()), || {
            Working::listing((0..arm.draws.len()).map(draw_name)).read_from([evidence()])
        });
        sink.number(Measure::VarianceRatio, arm.variance_ratio, || {
            variance_ratio(arm).read_from([evidence()])
        });
    }
}

/// The receipts that a contrast reads.
pub fn receipts_of(contrast: &Contrast) -> Vec<Evidence> {
    let mut evidence =
        vec![Evidence::of(&contrast.from.receipt), Evidence::of(&contrast.to.receipt)];
    evidence.dedup();
    evidence
}

/// Adds the facts of each case of a contrast.
pub fn cases(contrast: &Contrast, sink: &mut Sink) {
    if !sink.wants_cases() {
        return;
    }
    let is_lift = contrast.is_lift();
    let sides = [&contrast.from, &contrast.to].map(|side| (side, models([&*side.receipt])));
    for case in &contrast.cases {
        let (id, pair) = (contrast.id(case), Pair::of(contrast, case));
        let narrow = |subject: &mut Subject| {
            subject.case = Some(id.into());
            subject.arm = (!is_lift).then_some(contrast.to.mode);
        };
        sink.scope(&format!("case/{}", segment(id)), narrow, |sink| {
            let difference = match contrast.modes() {
                _ if !is_lift => Measure::Move,
                Arms::LIFT => Measure::Lift,
                arms => Measure::Difference(arms),
            };
            pair.emit(difference, || receipts_of(contrast), sink);
            if let Some((mode, third)) = contrast.third_mode().zip(contrast.third_arm(case)) {
                sink.in_arm(mode.slug(), mode, |sink| {
                    arm(third, || Evidence::of(&contrast.to.receipt), sink)
                });
            }
            for ((side, models), measured) in sides.iter().zip(pair.arms) {
                let Some(measured) = measured else { continue };
                let narrow = |subject: &mut Subject| {
                    (subject.arm, subject.models) = (Some(side.mode), models.clone());
                    if !is_lift {
                        subject.column = Some(side.name.clone());
                    }
                };
                sink.scope(&side.name, narrow, |sink| {
                    arm(measured, || Evidence::of(&side.receipt), sink)
                });
            }
        });
    }
}

/// Adds each case's verdict on a pair of arms that is shown beside the one that is counted.
pub fn pair_verdicts(contrast: &Contrast, sink: &mut Sink) {
    if !sink.wants_cases() {
        return;
    }
    for case in &contrast.cases {
        let id = contrast.id(case);
        sink.in_case(id, |sink| {
            sink.put(Measure::PairVerdict(contrast.modes()), case.result.verdict, || {
                Pair::of(contrast, case).verdict().read_from(receipts_of(contrast))
            });
        });
    }
}
