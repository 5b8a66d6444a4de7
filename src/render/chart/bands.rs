//! Both bands of each case, on one axis.

use serde::Serialize;

use super::canvas::{Axis, Canvas};
use super::mark::{Align, Mark};
use crate::number::{fixed, signed};
use crate::reading::{CaseReading, Contrast, Side};
use crate::receipt::{Arm, Band, Mode, Spread};
use crate::render::address::{Link, samples_url};
use crate::render::verdict::Verdict;
use crate::text::distinct;

const HEIGHT: i32 = 44;
/// The middle of each arm's lane.
const LANES: [i32; 3] = [12, 32, 54];
/// The height with a third arm below the two that are compared.
const HEIGHT_OF_THREE: i32 = 66;
/// Beyond this many, an arm's samples are thinned evenly.
const MOST_DOTS: usize = 60;

/// One case to draw, the run that it is from, and the address of the comparison that it is.
pub type CaseToDraw<'a> = (&'a Contrast, &'a CaseReading, Option<u32>, String);

#[derive(Serialize)]
pub struct BandChart {
    pub title: String,
    /// False where one legend serves several charts.
    pub has_legend: bool,
    pub from: String,
    pub to: String,
    /// An arm that is drawn too, but not compared.
    pub third: Option<&'static str>,
    /// What the bands are a spread of.
    pub spread: String,
    pub floor: String,
    /// Where the axis starts, if not at zero.
    pub cut: Option<String>,
    pub steps: i64,
    pub axis: String,
    pub cases: Vec<Strip>,
    /// The notes of the amendments that put a caveat on it.
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct Strip {
    pub name: String,
    /// Leads from the page that the chart is on to where this same comparison has its home.
    pub href: String,
    /// Its id there.
    pub anchor: String,
    /// Each side, leading from the page to its scores.
    pub sides: Vec<Link>,
    pub run: Option<u32>,
    pub verdict: Verdict,
    /// Why it has that verdict, where the verdict does not say.
    pub remark: String,
    pub delta: String,
    pub svg: String,
}

impl BandChart {
    /// `root` is the way from the page to the site's root.
    pub fn new(title: String, cases: &[CaseToDraw], root: &str) -> Option<Self> {
        let (first, ..) = cases.first()?;
        let floor = first.rule.floor;
        let arms = || {
            cases
                .iter()
                .flat_map(|(contrast, case, ..)| {
                    contrast.arms(case).into_iter().chain([contrast.third_arm(case)])
                })
                .flatten()
        };
        let edges = arms().filter_map(|arm| arm.band).flat_map(|band| [band.low(), band.high()]);
        // Room for the floor on the side that each case moved to.
        let reach = cases.iter().filter_map(|(contrast, case, ..)| {
            let (from, delta) = (contrast.arms(case)[0]?.band?.mean, case.result.delta?);
            // A full score has room only below it.
            Some(if from == 1.0 { from - floor } else { from + floor.copysign(delta) })
        });
        let values = arms().flat_map(Arm::points).chain(edges).chain(reach);
        let axis = Axis::covering(values.map(|x| x.clamp(0.0, 1.0)), 0.01);
        let name = |side: &Side| match (first.is_lift(), side.mode) {
            (false, Mode::Baseline) => format!("baseline, {}", side.heading),
            _ => side.heading.to_string(),
        };
        let (from, to) = (name(&first.from), name(&first.to));
        let spreads: Vec<_> = distinct(arms().filter_map(|arm| Some(arm.band?.spread)))
            .into_iter()
            .map(Spread::words)
            .collect();
        Some(Self {
            title,
            has_legend: true,
            spread: spreads.join(", or "),
            floor: floor.to_string(),
            cut: (axis.range().start > 0.0).then(|| fixed(axis.range().start, axis.places())),
            steps: axis.steps,
            axis: Canvas::draw(axis.range(), 22, None, |canvas| {
                for tick in axis.ticks() {
                    canvas.text(&fixed(tick, axis.places()), (tick, 14), Align::Middle);
                }
            }),
            cases: cases.iter().map(|drawn| Strip::new(drawn, axis, [&from, &to], root)).collect(),
            caveats: Vec::new(),
            third: first.third_mode().map(Mode::words),
            from,
            to,
        })
    }
}

impl Strip {
    fn new(
        &(contrast, case, run, ref url): &CaseToDraw,
        axis: Axis,
        names: [&str; 2],
        root: &str,
    ) -> Self {
        let (arms, result) = (contrast.arms(case), &case.result);
        let bands = arms.map(|arm| arm?.band);
        let lost: usize = arms.iter().flatten().map(|arm| arm.lost_draws).sum();
        let remarks = [
            result.is_below_floor().then(|| "apart, but by too little to count".to_owned()),
            (result.is_driver() && result.zero_width)
                .then(|| "all scores of one side alike".to_owned()),
            result.draws_needed.map(|draws| format!("needs {draws} answers a side")),
            (lost > 0).then(|| format!("{} lost", crate::text::counted(lost, "answer"))),
        ];
        let shown = |band: Option<Band>| {
            band.map_or("not measured".to_owned(), |band| {
                [fixed(band.mean, 3), fixed(band.sd, 3)].join(" ± ")
            })
        };
        let mut alt =
            [names[0], " ", &shown(bands[0]), ", ", names[1], " ", &shown(bands[1])].concat();
        let (third_mode, third) = (contrast.third_mode(), contrast.third_arm(case));
        if let Some(mode) = third_mode {
            alt += &format!(", {} {}", mode.words(), shown(third.and_then(|arm| arm.band)));
        }
        let height = if third_mode.is_some() { HEIGHT_OF_THREE } else { HEIGHT };
        let svg = Canvas::draw(axis.range(), height, Some(&alt), |canvas| {
            if third_mode.is_some() {
                lane(
                    canvas,
                    axis,
                    third,
                    LANES[2],
                    [Mark::BandThird, Mark::MeanFrom, Mark::DotFrom],
                );
            }
            if let Some(from) = bands[0].filter(|_| result.delta.is_some()) {
                canvas.bar(
                    Mark::Floor,
                    (from.mean - contrast.rule.floor, 1),
                    (from.mean + contrast.rule.floor, HEIGHT - 1),
                );
            }
            if let ([Some(a), Some(b)], true) = (bands, result.apart) {
                let (start, end) =
                    if b.mean > a.mean { (a.high(), b.low()) } else { (a.low(), b.high()) };
                canvas.line(
                    if result.is_driver() { Mark::Gap } else { Mark::SmallGap },
                    (start, HEIGHT / 2),
                    (end, HEIGHT / 2),
                );
            }
            lane(canvas, axis, arms[0], LANES[0], [Mark::BandFrom, Mark::MeanFrom, Mark::DotFrom]);
            lane(canvas, axis, arms[1], LANES[1], [Mark::BandTo, Mark::MeanTo, Mark::DotTo]);
        });
        Self {
            name: contrast.id(case).to_owned(),
            href: root.to_owned() + url,
            anchor: url.rsplit('#').next().unwrap_or_default().to_owned(),
            sides: ([&contrast.from, &contrast.to].into_iter().zip(names).zip(arms))
                .filter(|(_, arm)| arm.is_some())
                .map(|((side, name), _)| Link {
                    url: root.to_owned() + &samples_url(side, contrast.id(case)),
                    text: name.to_owned(),
                })
                .collect(),
            run,
            verdict: Verdict::of_case(contrast, case),
            remark: remarks.into_iter().flatten().collect::<Vec<_>>().join("; "),
            delta: result.delta.map(|delta| signed(delta, 3)).unwrap_or_default(),
            svg,
        }
    }
}

fn lane(
    canvas: &mut Canvas,
    axis: Axis,
    arm: Option<&Arm>,
    y: i32,
    [band_mark, mean_mark, dot_mark]: [Mark; 3],
) {
    let Some((arm, band)) = arm.and_then(|arm| Some((arm, arm.band?))) else {
        return canvas.line(Mark::Lost, (axis.range().start, y), (axis.range().end, y));
    };
    if band.sd == 0.0 {
        canvas.dot(Mark::Ring, (band.mean, y), 6);
    } else {
        canvas.bar(band_mark, (band.low(), y - 6), (band.high(), y + 6));
    }
    canvas.line(mean_mark, (band.mean, y - 8), (band.mean, y + 8));
    let points = crate::number::sorted(arm.points());
    let points: Vec<f64> =
        points.iter().copied().step_by(points.len().div_ceil(MOST_DOTS).max(1)).collect();
    // Equal scores make one larger dot, whose area is their number.
    for equal in points.chunk_by(|a, b| a == b) {
        canvas.dot(
            dot_mark,
            (equal[0], y),
            (2.0 * (equal.len() as f64).sqrt()).round().min(4.0) as u32,
        );
    }
}
