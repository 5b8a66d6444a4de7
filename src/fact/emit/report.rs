//! The facts of a report as a whole, and of its columns.

use super::sink::{Sink, models, name_receipt};
use super::{comparison, costs, draws, receipt, trials};
use crate::fact::measure::Measure;
use crate::fact::subject::Subject;
use crate::fact::value::Value;
use crate::fact::working::{Operation, Working};
use crate::receipt::Receipt;
use crate::report::{Column, Entry, Report, RowId};
use crate::text::distinct;

fn in_report(report: &Report, sink: &mut Sink, emit: impl FnOnce(&mut Sink)) {
    sink.scope(&report.id, |subject| subject.report = Some(report.id.as_str().into()), emit);
}

fn in_column(column: &Column, sink: &mut Sink, emit: impl FnOnce(&mut Sink)) {
    let narrow = |subject: &mut Subject| subject.column = Some(column.name.clone());
    sink.scope(&format!("column/{}", column.name), narrow, emit);
}

pub fn report(report: &Report, sink: &mut Sink) {
    in_report(report, sink, |sink| {
        sink.put(Measure::Date, Value::Date(report.date), || {
            Working::stated("set by the report's front matter")
        });
        sink.total(Measure::Columns, report.columns.len(), || {
            report.columns.iter().map(|column| column.heading().to_owned()).collect()
        });
        let receipts: Vec<&Receipt> =
            report.receipts().into_iter().map(|receipt| &**receipt).collect();
        set(&receipts, sink);
        for column in &report.columns {
            let receipts: Vec<&Receipt> =
                column.entries().iter().map(|entry| &*entry.receipt).collect();
            in_column(column, sink, |sink| {
                set(&receipts, sink);
                if let Some((headline, rows)) =
                    report.headline().and_then(|it| Some((it, it.rows_of(column)?)))
                {
                    let narrow = |subject: &mut Subject| {
                        (subject.models, subject.better) =
                            (models(receipts.iter().copied()), headline.better());
                    };
                    sink.scope("", narrow, |sink| comparison::tally(report, headline, &rows, sink));
                }
            });
        }
    });
    for column in report.untallied() {
        for entry in column.entries() {
            untallied_row(report, column, entry, sink);
        }
        for scenario in column.scenarios() {
            in_report(report, sink, |sink| {
                in_column(column, sink, |sink| trials::scenario(scenario, sink))
            });
        }
    }
}

/// A receipt of a column that is in no comparison.
pub fn untallied_row(report: &Report, column: &Column, entry: &Entry, sink: &mut Sink) {
    let narrow = |subject: &mut Subject| {
        name_receipt(&entry.receipt, subject);
        subject.run = entry.run;
    };
    in_report(report, sink, |sink| {
        in_column(column, sink, |sink| {
            sink.scope(&RowId::of(entry, true).key(), narrow, |sink| {
                receipt::summary(&entry.receipt, sink)
            });
        });
    });
}

/// Adds how many receipts, skills and models some receipts are.
pub fn totals(receipts: &[&Receipt], sink: &mut Sink) {
    sink.put(Measure::Receipts, Value::count(receipts.len()), || {
        Working::of(
            Operation::Count,
            receipts.iter().map(|receipt| Working::of_receipt(receipt, None).marked(true)),
        )
    });
    type Field = fn(&Receipt) -> &str;
    let fields: [(Measure, Field); 2] =
        [(Measure::Skills, |receipt| &receipt.skill), (Measure::Models, |receipt| &receipt.model)];
    for (measure, field) in fields {
        let names = distinct(receipts.iter().map(|receipt| field(receipt)));
        sink.put(measure, Value::count(names.len()), || Working::listing(names));
    }
}

/// Adds what is true of some receipts together.
fn set(receipts: &[&Receipt], sink: &mut Sink) {
    let Some(first) = receipts.first() else { return };
    let narrow = |subject: &mut Subject| subject.models = models(receipts.iter().copied());
    sink.scope("", narrow, |sink| {
        totals(receipts, sink);
        let suite_cases: fn(&Receipt) -> _ = |receipt| Some(Value::count(receipt.suite_cases));
        for (measure, read) in
            receipt::STATED.into_iter().chain([(Measure::SuiteCases, suite_cases)])
        {
            let value = read(first);
            if receipts.iter().all(|receipt| read(receipt) == value) {
                sink.put(measure, value, || {
                    Working::of(
                        Operation::Same,
                        receipts.iter().map(|receipt| Working::of_receipt(receipt, read(receipt))),
                    )
                });
            }
        }
        draws::totals(receipts, sink);
        costs::spent(receipts, sink);
    });
}
