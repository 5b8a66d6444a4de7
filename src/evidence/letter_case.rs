//! Lets the names of fields in JSON match in any letter case.
//!
//! JSONPath compares names exactly, so the document is given the spelling that its reader asks for.

use std::sync::Arc;

use serde_json::Value;
use serde_json_path::PathElement;

use super::Evidence;
use crate::diagnostic::Diagnostic;
use crate::reading::names::same_letters;

/// The fields that a reader asks for.
pub struct Wanted<'a> {
    pub names: Vec<&'a str>,
    /// Those that it compares with text, which an id of many digits then is.
    pub as_text: Vec<&'a str>,
}

impl<'a> Wanted<'a> {
    /// The file as this reader needs it. That is the file itself unless it spells a field otherwise.
    pub fn respell(&self, file: &Arc<Evidence>) -> Result<Arc<Evidence>, Diagnostic> {
        let mut differs = false;
        self.survey(file, file.json(), &mut Vec::new(), &mut differs)?;
        Ok(if differs {
            Arc::new(file.with_json(self.copy(file.json())))
        } else {
            Arc::clone(file)
        })
    }

    /// The reader's spelling of a key, if it has another.
    fn other_spelling(&self, key: &str) -> Option<&'a str> {
        if self.names.contains(&key) {
            return None;
        }
        self.names.iter().copied().find(|name| same_letters(name, key))
    }

    fn is_id(&self, key: &str, value: &Value) -> bool {
        (value.is_u64() || value.is_i64())
            && self.as_text.iter().any(|name| same_letters(name, key))
    }

    fn survey<'v>(
        &self,
        file: &Evidence,
        value: &'v Value,
        path: &mut Vec<PathElement<'v>>,
        differs: &mut bool,
    ) -> Result<(), Diagnostic> {
        for (place, item) in value.as_array().into_iter().flatten().enumerate() {
            path.push(PathElement::Index(place));
            self.survey(file, item, path, differs)?;
            path.pop();
        }
        let Value::Object(members) = value else { return Ok(()) };
        for (key, member) in members {
            *differs |= self.is_id(key, member);
            if self.other_spelling(key).is_some() {
                *differs = true;
                if let Some(other) =
                    members.keys().find(|other| *other != key && same_letters(other, key))
                {
                    let message = format!(
                        "the fields `{key}` and `{other}` have the same name, but for letter case"
                    );
                    return Err(file.error_at(path, key, message).help("rename one of them"));
                }
            }
            path.push(PathElement::Name(key));
            self.survey(file, member, path, differs)?;
            path.pop();
        }
        Ok(())
    }

    fn copy(&self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.copy(item)).collect(),
            Value::Object(members) => {
                let each = members.iter().map(|(key, member)| {
                    let member = if self.is_id(key, member) {
                        member.to_string().into()
                    } else {
                        self.copy(member)
                    };
                    (self.other_spelling(key).unwrap_or(key).to_owned(), member)
                });
                each.collect()
            }
            other => other.clone(),
        }
    }
}
