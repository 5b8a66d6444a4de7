//! Values in JSON and JSON Lines as records of scores.

use serde_json::Value;
use serde_json_path::PathElement;

use super::Record;
use crate::diagnostic::Diagnostic;
use crate::evidence::{CODE, Evidence, Query, shortened};
use crate::json::{Json, span_of};
use crate::reading::paired::Score;
use crate::text::printable;

pub struct JsonRecord<'a> {
    file: &'a Evidence,
    value: &'a Value,
    /// The way to it from the top of the file.
    path: Vec<PathElement<'a>>,
}

/// What a path selects. Without one, each item of a list is a record, and anything else is one.
pub fn records<'a>(file: &'a Evidence, query: Option<&Query>) -> Vec<JsonRecord<'a>> {
    let record = |value, path| JsonRecord { file, value, path };
    match (query, file.json()) {
        (Some(query), _) => {
            let nodes = query.nodes(file).into_iter();
            nodes
                .map(|node| record(node.node(), node.to_location().into_iter().collect()))
                .collect()
        }
        (None, Value::Array(items)) => {
            let items = items.iter().enumerate();
            items.map(|(place, item)| record(item, vec![PathElement::Index(place)])).collect()
        }
        (None, whole) => vec![record(whole, Vec::new())],
    }
}

pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}

/// The field with exactly this name, or else the one that its dots lead to. Below a null, all is null.
fn field_of<'v>(value: &'v Value, name: &str) -> Option<&'v Value> {
    if value.is_null() {
        return Some(value);
    }
    if let Some(found) = value.get(name) {
        return Some(found);
    }
    name.match_indices('.')
        .find_map(|(dot, _)| field_of(value.get(&name[..dot])?, &name[dot + 1..]))
}

impl JsonRecord<'_> {
    /// The sum of one field of a list's items, out of the items in which it is not null.
    fn sum_over(&self, list: &str, field: &str) -> Result<Option<Score>, Diagnostic> {
        let items = match field_of(self.value, list).ok_or_else(|| self.lacks(list))? {
            Value::Array(items) => items,
            Value::Null => return Ok(None),
            _ => return Err(self.error(list, format!("`{list}` is not a list"))),
        };
        let (mut held, mut judged) = (0.0, 0.0);
        for item in items {
            match field_of(item, field) {
                Some(Value::Null) => {}
                Some(&Value::Bool(flag)) => (held, judged) = (held + f64::from(flag), judged + 1.0),
                Some(other) => {
                    let shown = shortened(&other.to_string(), 40);
                    return Err(self.error(list, format!("`{field}` of an item of `{list}` is {shown}, and not true, false or null")));
                }
                None => {
                    return Err(self.error(list, format!("an item of `{list}` has no `{field}`")));
                }
            }
        }
        Ok((judged > 0.0).then_some(Score { value: held, of: Some(judged) }))
    }

    /// Where a field's key stands in a JSON file, or else the record's first key.
    fn span(&self, field: &str) -> Option<std::ops::Range<usize>> {
        // Values keep no places, so the file is parsed again. That happens only for an error.
        let root = Json::parse(&self.file.source, CODE).ok()?;
        let mut node = &root;
        for step in &self.path {
            node = match step {
                PathElement::Name(name) => node.get(name),
                PathElement::Index(place) => node.items().get(*place)?,
            };
        }
        let span = |key: &str| span_of(key, &self.file.source.text);
        let Json::Object(members) = node else { return None };
        let mut found =
            members.iter().filter_map(|(key, _)| span(key)).min_by_key(|span| span.start);
        for name in field.split('.') {
            let Some((key, inner)) = node.member(name) else { break };
            (found, node) = (span(key), inner);
        }
        found
    }
}

impl Record for JsonRecord<'_> {
    fn text(&self, field: &str) -> Result<Option<String>, Diagnostic> {
        Ok(field_of(self.value, field).map(text_of))
    }

    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic> {
        let number =
            field_of(self.value, field).and_then(|value| text_of(value).parse::<f64>().ok());
        Ok(number.filter(|number| number.is_finite()))
    }

    fn share(&self, field: &str) -> Option<Result<Option<Score>, Diagnostic>> {
        let (list, inner) = field.split_once("[].")?;
        Some(self.sum_over(list, inner))
    }

    fn key(&self) -> Option<String> {
        Some(printable(self.path.last()?.as_name()?).into_owned())
    }

    fn error(&self, field: &str, message: String) -> Diagnostic {
        let line = self.path.first().and_then(PathElement::as_index);
        if self.file.offset_of(line).is_none()
            && let Some(span) = self.span(field)
        {
            return self.file.source.error(CODE, span, message);
        }
        self.file.error(line, message)
    }

    fn lacks(&self, field: &str) -> Diagnostic {
        let own = self.value.as_object().into_iter().flat_map(|members| members.keys());
        self.error(field, format!("this record has no `{field}`"))
            .suggest(field, own.map(String::as_str))
    }
}
