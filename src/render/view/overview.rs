//! Every row of a comparison on one axis, from the largest gain to the largest loss.

use super::{Verdict, caveat_notes};
use crate::fact::{Kind, Measure};
use crate::project::spec::Reading;
use crate::reading::{Arms, Contrast};
use crate::receipt::Mode;
use crate::render::address::row_url;
use crate::render::chart::{Dot, IntervalChart, IntervalStrip};
use crate::report::{Comparison, Report, Row};
use crate::version::Ledger;

/// Nothing where there is only one line, or no line has a figure.
pub fn overview(
    report: &Report,
    comparison: &Comparison,
    ledger: &Ledger,
) -> Option<IntervalChart> {
    let (mut strips, mut caveats) = (Vec::new(), Vec::new());
    for row in comparison.every_row() {
        let own_caveats = ledger.caveats_under(&comparison.row_key(row));
        for contrast in row.contrasts() {
            strips.push(IntervalStrip {
                url: Some(row_url(report, comparison, &row.id)),
                caveat: !own_caveats.is_empty(),
                ..strip(comparison, row, contrast)
            });
        }
        caveats.extend(own_caveats);
    }
    if strips.len() < 2 || strips.iter().all(|strip| strip.mean.is_none()) {
        return None;
    }
    let label = match (comparison.plan.reading, comparison.plan.arms) {
        (Reading::Change, _) => {
            format!("Move of the score with the skill, {}", report.subject(comparison))
        }
        (_, Arms::LIFT) => "Lift: the score with the skill minus without".to_owned(),
        (_, arms) => format!("Score: {}", Measure::Difference(arms).heading(None).to_lowercase()),
    };
    IntervalStrip::sort_by_effect(&mut strips);
    let chart = IntervalChart::new(label, Some(comparison.plan.rule.floor), strips);
    Some(IntervalChart { caveats: caveat_notes(caveats), ..chart })
}

fn strip(comparison: &Comparison, row: &Row, contrast: &Contrast) -> IntervalStrip {
    let mean = match comparison.plan.reading {
        _ if row.withheld.is_some() => None,
        Reading::Change => row.bands().and_then(|bands| bands.moved(Mode::WithSkill)),
        _ => contrast.modes().difference(&contrast.to.receipt).map(|lift| lift.delta),
    };
    // A row that is read on several sides has a line for each.
    let (name, verdict) = if row.contrasts().len() > 1 {
        (format!("{} on {}", row.id, contrast.to.receipt.model), contrast.direction())
    } else {
        (row.id.to_string(), row.verdict)
    };
    let dots = contrast.cases.iter().filter_map(|case| {
        let dot = match case.result.verdict {
            verdict if verdict.is_up() => Dot::Up,
            verdict if verdict.is_down() => Dot::Down,
            _ => Dot::Level,
        };
        Some((case.result.delta?, dot))
    });
    IntervalStrip {
        name,
        verdict: Some(Verdict::short(verdict)),
        figure: mean.map(|mean| Kind::Move.show(mean)).unwrap_or_default(),
        remark: if row.uncounted.is_some() { "not counted".to_owned() } else { String::new() },
        mean,
        dots: dots.collect(),
        ..IntervalStrip::default()
    }
}
