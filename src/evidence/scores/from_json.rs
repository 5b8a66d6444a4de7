//! Values in JSON and JSON Lines as records of scores.

use std::borrow::{Borrow, Cow};
use std::sync::Arc;

use serde_json::Value;
use serde_json_path::PathElement;

use super::record::Record;
use crate::diagnostic::Diagnostic;
use crate::evidence::letter_case::Wanted;
use crate::evidence::{Evidence, Fault, Query, json_text};
use crate::reading::Score;
use crate::text::{cut_short, printable};

pub struct JsonRecord<'a> {
    file: &'a Evidence,
    value: &'a Value,
    /// The way to it from the top of the file.
    path: Vec<PathElement<'a>>,
}

/// The file with its fields spelled as the mapping spells them.
pub fn respelled<'a>(
    file: &Arc<Evidence>,
    fields: impl Iterator<Item = &'a str>,
    query: Option<&'a Query>,
) -> Result<Arc<Evidence>, Diagnostic> {
    let mut wanted = query.map_or(Wanted { names: Vec::new(), as_text: Vec::new() }, Query::wanted);
    for field in fields {
        wanted.names.push(field);
        wanted.names.extend(field.split('.').map(|name| name.trim_end_matches("[]")));
    }
    wanted.respell(file)
}

/// What a path selects. Without one, each item of a list is a record, and anything else is one.
pub fn records<'a>(
    file: &'a Evidence,
    query: Option<&Query>,
) -> Result<Vec<JsonRecord<'a>>, Fault> {
    let record = |value, path| JsonRecord { file, value, path };
    Ok(match (query, file.json()) {
        (Some(query), _) => {
            let nodes = query.nodes(file)?.into_iter();
            nodes
                .map(|node| record(node.node(), node.to_location().into_iter().collect()))
                .collect()
        }
        (None, Value::Array(items)) => {
            let items = items.iter().enumerate();
            items.map(|(place, item)| record(item, vec![PathElement::Index(place)])).collect()
        }
        (None, whole) => vec![record(whole, Vec::new())],
    })
}

/// What holds the list that the record at `path` is in, and so has the fields beside that list.
pub fn beside<'a, 'p>(
    file: &'a Evidence,
    path: &[impl Borrow<PathElement<'p>>],
) -> Option<&'a Value> {
    let [above @ .., _list, _record] = path else { return None };
    above.iter().try_fold(file.json(), |value, step| match *step.borrow() {
        PathElement::Name(name) => value.get(name),
        PathElement::Index(place) => value.get(place),
    })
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
                    let shown = cut_short(&other.to_string(), 40);
                    return Err(self.error(list, format!("`{field}` of an item of `{list}` is {shown}, and not true, false or null")));
                }
                None => {
                    return Err(self.error(list, format!("an item of `{list}` has no `{field}`")));
                }
            }
        }
        Ok((judged > 0.0).then_some(Score { value: held, of: Some(judged) }))
    }
}

impl Record for JsonRecord<'_> {
    fn text(&self, field: &str) -> Option<Cow<'_, str>> {
        // The key of the list that it is in, or a field beside that list.
        let (value, field) = match field.strip_prefix("../") {
            _ if field == ".." => return self.path.iter().nth_back(1)?.as_name().map(Cow::from),
            Some(field) => (beside(self.file, &self.path)?, field),
            None => (self.value, field),
        };
        field_of(value, field).map(|value| json_text(value).into())
    }

    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic> {
        let number = self.text(field).and_then(|text| text.parse::<f64>().ok());
        Ok(number.filter(|number| number.is_finite()))
    }

    fn share(&self, field: &str) -> Option<Result<Option<Score>, Diagnostic>> {
        let (list, inner) = field.split_once("[].")?;
        Some(self.sum_over(list, inner))
    }

    fn key(&self) -> Option<String> {
        Some(printable(self.path.last()?.as_name()?).into_owned())
    }

    fn may_lack(&self) -> bool {
        true
    }

    fn names(&self, nested: bool) -> Vec<&str> {
        let members = self.value.as_object().into_iter().flatten();
        members.filter(|(_, value)| !nested || value.is_object()).map(|(name, _)| &**name).collect()
    }

    fn error(&self, field: &str, message: String) -> Diagnostic {
        self.file.error_at(&self.path, field, message)
    }

    fn lacks(&self, field: &str) -> Diagnostic {
        let own = self.value.as_object().into_iter().flat_map(|members| members.keys());
        self.error(field, format!("this record has no `{field}`"))
            .suggest(field, own.map(String::as_str))
    }
}
