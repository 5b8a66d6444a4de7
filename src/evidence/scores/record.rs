//! What a mapping needs of a record, whichever kind of file it is in.

use std::borrow::Cow;

use crate::diagnostic::Diagnostic;
use crate::reading::Score;

/// A row of a table, or a value in JSON.
pub trait Record {
    /// A field as text, which is empty if it has no value. Absent if there is no such field.
    fn text(&self, field: &str) -> Option<Cow<'_, str>>;
    /// A field that has a value, as a number. Absent if it is a word.
    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic>;
    /// For a field such as `checks[].passed`, the sum of its values out of how many there are.
    fn share(&self, _field: &str) -> Option<Result<Option<Score>, Diagnostic>> {
        None
    }
    /// Its key, if it is a member of an object.
    fn key(&self) -> Option<String> {
        None
    }
    /// Whether it may simply lack a field that others have, as a row of a table may not.
    fn may_lack(&self) -> bool {
        false
    }
    /// The names of its fields or, if they are to be `nested`, of those that have fields themselves.
    fn names(&self, nested: bool) -> Vec<&str>;
    /// The field that `*` stands for.
    fn across(&self) -> Option<&str> {
        None
    }
    fn error(&self, field: &str, message: String) -> Diagnostic;
    /// The error for a field that it does not have.
    fn lacks(&self, field: &str) -> Diagnostic;
}

/// A record of a wide table, seen through one of its fields, which a mapping calls `*`.
pub struct Across<'a> {
    pub record: &'a dyn Record,
    pub name: &'a str,
}

impl Across<'_> {
    fn own<'f>(&self, field: &'f str) -> Cow<'f, str> {
        field.strip_prefix('*').map_or(field.into(), |rest| format!("{}{rest}", self.name).into())
    }
}

impl Record for Across<'_> {
    fn text(&self, field: &str) -> Option<Cow<'_, str>> {
        self.record.text(&self.own(field))
    }

    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic> {
        self.record.number(&self.own(field))
    }

    fn share(&self, field: &str) -> Option<Result<Option<Score>, Diagnostic>> {
        self.record.share(&self.own(field))
    }

    fn key(&self) -> Option<String> {
        self.record.key()
    }

    fn names(&self, nested: bool) -> Vec<&str> {
        self.record.names(nested)
    }

    fn across(&self) -> Option<&str> {
        Some(self.name)
    }

    fn error(&self, field: &str, message: String) -> Diagnostic {
        self.record.error(&self.own(field), message)
    }

    fn lacks(&self, field: &str) -> Diagnostic {
        self.record.lacks(&self.own(field))
    }
}
