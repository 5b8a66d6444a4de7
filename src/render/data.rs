//! Facts and results as JSON and CSV.

use serde::Serialize;

use super::view::overview::effect;
use super::view::{Verdict, caveat_notes};
use crate::fact::{Fact, Value};
use crate::number::round;
use crate::report::{Basis, PairedArms, Row};
use crate::text::distinct;
use crate::version::{Caveat, Ledger};

/// A fact's value in JSON.
#[derive(Serialize)]
pub struct FactJson<'a> {
    #[serde(flatten)]
    pub value: &'a Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<&'a Caveat>,
}

/// One fact a line, so that a change reads well as a diff.
pub fn json(facts: &[Fact], ledger: &Ledger) -> serde_json::Result<Vec<u8>> {
    let mut out = b"{\"format\":1,\"facts\":{".to_vec();
    for (place, fact) in facts.iter().enumerate() {
        out.extend_from_slice(if place == 0 { b"\n" } else { b",\n" });
        serde_json::to_writer(&mut out, &fact.key)?;
        out.push(b':');
        serde_json::to_writer(
            &mut out,
            &FactJson {
                value: &fact.value,
                caveats: ledger.caveats_on(&fact.key).iter().collect(),
            },
        )?;
    }
    out.extend_from_slice(b"\n}}\n");
    Ok(out)
}

/// A spreadsheet would run text that starts like a formula.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Every row of every report, with a line for each side where it has several.
pub(super) fn results(ledger: &Ledger) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let headings = "report,date,comparison,name,model,run,answer,verdict,counted,metric,from,to,difference,low,high,caveat,key";
    writer.write_record(headings.split(','))?;
    for report in ledger.facts.reports.values() {
        for (comparison, row) in report
            .comparisons()
            .flat_map(|it| it.shown_rows().into_iter().map(move |row| (it, row)))
        {
            let key = comparison.row_key(row);
            let metric = comparison
                .paired()
                .map(|it| &it.metric)
                .or(comparison.board().map(|it| &it.metrics[0]));
            for (models, figures) in figures_of(row) {
                let texts = [
                    report.id.as_str(),
                    &report.date.to_string(),
                    &comparison.plan.name,
                    &row.id.name,
                    &models.join(" → "),
                    &row.id.run.map(|run| run.to_string()).unwrap_or_default(),
                    Verdict::of_row(comparison, row).words,
                    row.verdict.name(),
                    &row.uncounted.is_none().to_string(),
                    metric.map_or("score", |metric| &metric.title),
                ];
                let number = |x: Option<f64>| {
                    x.filter(|_| row.withheld.is_none()).map(|x| round(x, 9).to_string())
                };
                let ends = [caveat_notes(ledger.caveats_under(&key)).join(" "), inert(&key)];
                let numbers = figures.map(|x| number(x).unwrap_or_default());
                writer.write_record(texts.map(inert).iter().chain(&numbers).chain(&ends))?;
            }
        }
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// A row's models, with its two means, their difference, and the ends of its interval.
fn figures_of(row: &Row) -> Vec<(Vec<&str>, [Option<f64>; 5])> {
    let ends = |interval: Option<[f64; 2]>| [0, 1].map(|end| Some(interval?[end]));
    let ([from, to, difference], [low, high]) = match &row.basis {
        Basis::Bands(bands) => {
            let sides = bands.contrasts.iter().map(|contrast| {
                let sides = [&contrast.from, &contrast.to];
                let [from, to] = sides.map(|side| Some(side.receipt.aggregate(side.mode)?.mean));
                (
                    distinct(sides.map(|side| &*side.receipt.model)),
                    [from, to, effect(contrast), None, None],
                )
            });
            return sides.collect();
        }
        Basis::Paired(PairedArms { pairing, .. }) => {
            ([pairing.mean(0), pairing.mean(1), pairing.delta()], ends(pairing.interval))
        }
        Basis::Ranked(model) => (
            [None, model.mean(0), None],
            ends(model.estimates[0].as_ref().and_then(|it| it.ends())),
        ),
        Basis::Trials(_) => ([None; 3], [None; 2]),
    };
    vec![(row.models(), [from, to, difference, low, high])]
}

pub fn csv(facts: &[Fact], ledger: &Ledger) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["key", "kind", "value", "second", "caveat"])?;
    for fact in facts {
        let [kind, mut value, second] = fact.value.fields();
        if let Value::Text(text) = &fact.value {
            value = inert(text);
        }
        let caveats: Vec<_> = ledger.caveats_on(&fact.key).iter().map(Caveat::to_string).collect();
        writer.write_record([&inert(&fact.key), &kind, &value, &second, &caveats.join(" ")])?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
