//! Named figures: one aggregate over an evidence file, or one operation on two other facts.

use std::ops::Range;

use toml::Spanned;

use super::{Reader, all, glob};
use crate::evidence::{Fault, Query, SelectedValue};
use crate::project::spec::{Aggregate, FigureSpec, Several};
use crate::reading::MetricUnit;
use crate::text::distinct;

named! {
    pub enum Operator {
        Sum = "sum",
        Difference = "difference",
        Ratio = "ratio",
        Range = "range",
    }
}

#[derive(Debug)]
pub enum Definition {
    Selected {
        files: Vec<String>,
        path: String,
        aggregate: Option<Aggregate>,
        /// How many values the path selected.
        selected: usize,
        /// The first 1,000 of them.
        values: Vec<SelectedValue>,
        value: f64,
    },
    /// Each operand is the name of one of the report's figures, or a fact's key.
    Combined { operator: Operator, operands: [String; 2] },
}

#[derive(Debug)]
pub struct Figure {
    pub name: String,
    pub description: Option<String>,
    pub definition: Definition,
    pub unit: Option<MetricUnit>,
    pub span: Range<usize>,
}

impl Figure {
    pub(super) fn read(spec: &FigureSpec, reader: &mut Reader) -> Option<Self> {
        let operations = [
            (Operator::Sum, &spec.sum),
            (Operator::Difference, &spec.difference),
            (Operator::Ratio, &spec.ratio),
            (Operator::Range, &spec.range),
        ];
        let operations: Vec<_> = operations
            .iter()
            .filter_map(|(operator, operands)| Some((*operator, operands.as_ref()?)))
            .collect();
        let (definition, span) = match (&spec.files, &spec.path, &operations[..]) {
            (Some(files), Some(path), []) => (select(spec, files, path, reader)?, path.span()),
            (None, None, [(operator, operands)]) if spec.aggregate.is_none() => (
                Definition::Combined { operator: *operator, operands: operands.get_ref().clone() },
                operands.span(),
            ),
            _ => {
                let message = "a figure needs either `files` and `path`, or one of `sum`, \
                               `difference`, `ratio` and `range`";
                return reader.refuse(spec.name.span(), message);
            }
        };
        Some(Self {
            name: spec.name.get_ref().clone(),
            description: spec.description.as_ref().map(crate::markdown::plain),
            definition,
            unit: spec.unit,
            span,
        })
    }
}

fn select(
    spec: &FigureSpec,
    globs: &Spanned<Several>,
    path: &Spanned<String>,
    reader: &mut Reader,
) -> Option<Definition> {
    let query = match Query::parse(path.get_ref()) {
        Ok(query) => query,
        Err(message) => return reader.refuse(path.span(), message),
    };
    let files =
        distinct(glob::matches(globs, reader)?.into_iter().flatten().map(|(path, _)| path.clone()));
    let documents = all(files.iter().map(|file| reader.evidence(file)))?;
    documents.iter().for_each(|document| reader.rests_on(document));
    let aggregate = spec.aggregate;
    let selection = query.select(&documents, aggregate, &spec.csv);
    let (source, line) = (reader.source, reader.source.line_of(path.span().start));
    let used_by = format!("read for figure `{}`, at {}:{line}", spec.name.get_ref(), source.name);
    match selection {
        Ok(selection) => Some(Definition::Selected {
            files,
            path: path.get_ref().clone(),
            aggregate,
            selected: selection.total,
            values: selection.first,
            value: selection.value,
        }),
        Err(Fault::Path(message)) => reader.refuse(path.span(), message),
        Err(Fault::File(error)) => reader.fail(error.note(used_by)),
    }
}
