//! Selecting from JSON and JSON Lines, whose values have their types already.

use serde_json::Value;

use super::{Fault, Place, Query, Values};
use crate::evidence::{Evidence, shortened};

pub fn select(query: &Query, file: &Evidence, values: &mut Values) -> Result<(), Fault> {
    for node in query.path.query_located(file.json()) {
        let value = node.node();
        if value.is_null() && values.is_count() {
            continue;
        }
        let flag = value.as_bool().filter(|_| values.takes_flags());
        let number = value.as_f64().or(flag.map(f64::from));
        if number.is_none() && !values.is_count() {
            let shown = shortened(&value.to_string(), 40);
            return Err(Fault::Path(format!("this path selects {shown}, which is not a number")));
        }
        let describe = || {
            let record = node.location().first().and_then(|step| step.as_index());
            let line = file.offset_of(record).map(|offset| file.source.line_of(offset));
            (Place::Json { line, path: node.location().to_string() }, text_of(value))
        };
        values
            .push(file, number, flag.is_some(), describe)
            .map_err(|message| Fault::Path(message.to_owned()))?;
    }
    Ok(())
}

/// A value as a reader would know it. A record is its own fields, texts first, and nothing nested.
fn text_of(value: &Value) -> String {
    match value {
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(record) => {
            let mut fields: Vec<_> = record.iter().collect();
            fields.retain(|(_, value)| !value.is_object() && !value.is_array());
            if fields.is_empty() {
                return "a record".to_owned();
            }
            fields.sort_by_key(|(_, value)| !value.is_string());
            let shown = fields.iter().map(|(name, value)| format!("{name} {}", text_of(value)));
            shown.collect::<Vec<_>>().join(", ")
        }
        _ => value.to_string(),
    }
}
