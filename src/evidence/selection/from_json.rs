//! Selecting from JSON and JSON Lines, whose values have their types already.

use serde_json::Value;
use serde_json_path::{NormalizedPath, PathElement};

use super::{Fault, Place, Query, Values};
use crate::evidence::{Evidence, json_text};
use crate::reading::names::same_letters;
use crate::text::cut_short;

pub fn select(query: &Query, file: &Evidence, values: &mut Values) -> Result<(), Fault> {
    for node in query.path.query_located(file.json()) {
        let value = node.node();
        if value.is_null() && values.is_count() {
            continue;
        }
        let flag = value.as_bool().filter(|_| values.takes_flags());
        let number = value.as_f64().or(flag.map(f64::from));
        if number.is_none() && !values.is_count() {
            let shown = cut_short(&value.to_string(), 40);
            return Err(Fault::Path(format!("this path selects {shown}, which is not a number")));
        }
        let describe = || {
            let record = node.location().first().and_then(|step| step.as_index());
            let line = file.offset_of(record).map(|offset| file.source.line_of(offset));
            let name = node.location().last().and_then(|step| step.as_name());
            (
                Place::Json { line, path: place_of(query, node.location()) },
                text_of(query, name, value),
            )
        };
        values
            .push(file, number, flag.is_some(), describe)
            .map_err(|message| Fault::Path(message.to_owned()))?;
    }
    Ok(())
}

/// Where a value stands, with `*` for each name that the path does not have. A name is data too, as
/// in an object with a member for each customer.
fn place_of(query: &Query, location: &NormalizedPath) -> String {
    let step = |step: &PathElement| match step {
        PathElement::Index(index) => format!("[{index}]"),
        PathElement::Name(name) if query.names().any(|own| same_letters(own, name)) => {
            format!("['{name}']")
        }
        PathElement::Name(_) => "[*]".to_owned(),
    };
    ["$".to_owned()].into_iter().chain(location.iter().map(step)).collect()
}

/// What may be shown of a selected value: a number, or else only what the path's filters read.
fn text_of(query: &Query, name: Option<&str>, value: &Value) -> String {
    match value {
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(record) => query.describe(record.iter().filter_map(|(name, value)| {
            let is_nested = value.is_object() || value.is_array();
            (!is_nested).then(|| (name.as_str(), json_text(value)))
        })),
        Value::String(_) if !query.reads(name) => "a text".to_owned(),
        _ => json_text(value),
    }
}
