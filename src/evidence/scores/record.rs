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
    fn error(&self, field: &str, message: String) -> Diagnostic;
    /// The error for a field that it does not have.
    fn lacks(&self, field: &str) -> Diagnostic;
}
