//! Records of JSON that a path would pass over unseen.

use serde_json::Value;

use super::Query;
use super::path::{Against, Test};
use crate::diagnostic::Diagnostic;
use crate::evidence::Evidence;
use crate::evidence::table::{flag, is_number};
use crate::reading::names::look_alike;
use crate::text::cut_short;

fn field<'v>(record: &'v Value, names: &[String]) -> Option<&'v Value> {
    names.iter().try_fold(record, |value, name| value.get(name))
}

/// Fails at a record that lacks the field whose numbers the path selects from the others.
pub fn check_none_lacks(query: &Query, file: &Evidence) -> Result<(), Diagnostic> {
    let Some((records, names)) = &query.holders else { return Ok(()) };
    let mut records = records.query_located(file.json()).into_iter();
    let Some(lacking) =
        records.find(|record| record.node().is_object() && field(record.node(), names).is_none())
    else {
        return Ok(());
    };
    let (path, name): (Vec<_>, _) = (lacking.to_location().into_iter().collect(), names.join("."));
    let error = file.error_at(&path, "", format!("this record has no `{name}`"));
    Err(error.help(format!(
        "to pass over such records, filter on that field in `path`, as in `[?@.{name}].{name}`"
    )))
}

/// Fails at a value that a filter misses only by how it is written, as `"New"` for `'new'`, or
/// `"0.5"` for a number.
pub fn check_filters(query: &Query, file: &Evidence) -> Result<(), Diagnostic> {
    for record in query.filtered.iter().flat_map(|records| records.query_located(file.json())) {
        for test in query.tests.iter().filter(|test| !test.names.is_empty()) {
            let Some(value) = field(record.node(), &test.names) else { continue };
            let is_named =
                |other: &Test| other.names == test.names && is_literal(&other.against, value);
            if !is_missed(test, value) || query.tests.iter().any(is_named) {
                continue;
            }
            let path: Vec<_> = record.to_location().into_iter().collect();
            let (name, shown) = (test.names.join("."), cut_short(&value.to_string(), 40));
            let message =
                format!("{shown} is not written as the path's filter on `{name}` expects");
            let help =
                format!("correct it, or name it in the filter, as in `@.{name} != {shown} && …`");
            return Err(file.error_at(&path, &name, message).help(help));
        }
    }
    Ok(())
}

fn is_literal(against: &Against, value: &Value) -> bool {
    match against {
        Against::Text(text) => value.as_str() == Some(text),
        Against::Number(number, _) => value.as_f64() == Some(*number),
        _ => false,
    }
}

fn is_missed(test: &Test, value: &Value) -> bool {
    match (&test.against, value) {
        (Against::Text(text), Value::String(own)) => !test.is_ordered && look_alike(own, text),
        (Against::Text(text), Value::Number(own)) => {
            !test.is_ordered && own.is_f64() && text.parse().ok() == own.as_f64()
        }
        (Against::Number(..), Value::String(own)) => is_number(own.trim()),
        (Against::Flag, Value::String(own)) => flag(own.trim()).is_some(),
        (Against::Flag, Value::Number(own)) => matches!(own.as_f64(), Some(0.0 | 1.0)),
        _ => false,
    }
}
