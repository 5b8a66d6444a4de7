//! A table's column as a path's filters see it.
//!
//! The path gives the column its type. `@.python == '3.10'` compares text, `@.tokens > 920`
//! numbers, and `@.kept == true` yes and no.

use serde_json::Value;

use super::Query;
use super::path::{Against, Test};
use crate::diagnostic::Diagnostic;
use crate::evidence::table::{Cell, NotANumber, Numbers, View, flag, is_number};
use crate::evidence::toml_string;
use crate::reading::names::look_alike;

pub struct FilteredColumn<'a> {
    view: View<'a>,
    column: usize,
    tests: Vec<&'a Test>,
    /// Present if a test may need numbers, or true and false.
    pub numbers: Option<Numbers<'a>>,
    /// Whether a word is a fault here, since the column is tested as numbers or flags only.
    refuses_words: bool,
}

impl<'a> FilteredColumn<'a> {
    /// Nothing if no filter looks at the column.
    pub fn new(query: &'a Query, view: View<'a>, name: &str, column: usize) -> Option<Self> {
        let tests =
            query.tests.iter().filter(|test| test.names.first().is_none_or(|own| own == name));
        let tests: Vec<_> = tests.collect();
        let (mut typed, mut strict, mut textual) = (false, false, false);
        for test in &tests {
            // A bare `@` stands for every column, so it expects nothing of this one.
            let is_named = !test.names.is_empty();
            match test.against {
                Against::Number(..) | Against::Flag => (typed, strict) = (true, strict || is_named),
                Against::Unknown => {
                    typed = true;
                    strict |= is_named
                        && test.is_ordered
                        && view.values(column).any(|cell| is_number(cell.text));
                }
                Against::Text(_) => textual |= test.is_ordered,
                Against::TextFunction => textual = true,
                Against::Nothing => {}
            }
        }
        let numbers = typed.then(|| view.numbers(column));
        (!tests.is_empty()).then_some(Self {
            view,
            column,
            tests,
            numbers,
            refuses_words: strict && !textual,
        })
    }

    fn has_test(&self, wanted: impl Fn(&Against) -> bool) -> bool {
        self.tests.iter().any(|test| wanted(&test.against))
    }

    /// Whether a test has this cell's very text in quotes.
    fn is_named(&self, cell: Cell) -> bool {
        self.has_test(|against| matches!(against, Against::Text(text) if text == cell.text))
    }

    pub fn value(&self, cell: Cell) -> Result<Value, NotANumber> {
        // In `@.x != 'n/a' && @.x > 5` the path itself accounts for the word.
        if self.is_named(cell) {
            return Ok(cell.text.into());
        }
        if cell.text.is_empty() || self.view.is_missing(cell) {
            return Ok(Value::Null);
        }
        let Some(numbers) = &self.numbers else { return Ok(cell.text.into()) };
        let wants_flags = self.has_test(|against| *against == Against::Flag);
        let wants_numbers = self.has_test(|against| matches!(against, Against::Number(..)));
        match (flag(cell.text), numbers.read(cell)) {
            (Some(flag), _) if wants_flags || !wants_numbers || !self.refuses_words => {
                Ok(flag.into())
            }
            (Some(flag), _) if numbers.is_binary => Ok(u8::from(flag).into()),
            (_, Ok(number)) if wants_flags && !wants_numbers && numbers.is_binary => {
                Ok((number == 1.0).into())
            }
            (_, Ok(number)) => Ok(number.into()),
            (_, Err(NotANumber::Word)) if !self.refuses_words => Ok(cell.text.into()),
            (_, Err(fault)) => Err(fault),
        }
    }

    /// Values that between them give every outcome that the tests can have.
    pub fn stand_ins(&self) -> Vec<Value> {
        let mut values = vec![f64::MIN.into(), f64::MAX.into()];
        for test in &self.tests {
            match test.against {
                Against::Number(number, _) => {
                    values.extend([number, number.next_up()].map(Value::from))
                }
                Against::Flag => values.extend([true, false].map(Value::from)),
                _ => {}
            }
        }
        values
    }

    /// For a cell that could not be read, and on which it depends whether its row is selected.
    pub fn diagnostic(&self, cell: Cell, fault: NotANumber) -> Diagnostic {
        if fault != NotANumber::Word || self.tests.iter().any(|test| test.is_ordered) {
            return fault.at(cell).note("the path filters on this column as numbers");
        }
        let wanted = if self.has_test(|against| *against == Against::Flag) {
            "true or false"
        } else {
            "a number"
        };
        let message = format!(
            "`{}` is not {wanted}, which the filter on `{}` needs",
            cell.shown(),
            cell.column_name()
        );
        cell.error(message).help(format!(
            "to compare names, put the path's value in quotes; if this stands for no value, set `csv.missing = [{}]`",
            toml_string(&cell.shown())
        ))
    }

    /// Looks for cells that a test for equality may match, or miss, against the writer's intent.
    pub fn check_equalities(&self) -> Result<(), Diagnostic> {
        for test in self.tests.iter().filter(|test| !test.is_ordered && !test.names.is_empty()) {
            let found = match &test.against {
                Against::Text(text) => self.missed_text(text),
                Against::Number(number, written) => self.name_taken_as_number(*number, written),
                _ => None,
            };
            found.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn missed_text(&self, text: &str) -> Option<Diagnostic> {
        let mut cells = self.view.values(self.column);
        // `'true'` beside `yes`, or `'1'` in a column that has only `1.0`.
        let number =
            text.parse::<f64>().ok().filter(|_| cells.clone().all(|cell| cell.text != text));
        let same_value = |own: &str| {
            (flag(text).is_some() && flag(own) == flag(text))
                || (number.is_some() && own.replace(',', ".").parse().ok() == number)
        };
        let cell = cells.find(|cell| {
            !self.is_named(*cell) && (look_alike(cell.text, text) || same_value(cell.text))
        })?;
        let message =
            format!("`{}` is not exactly the path's `{text}`, so it does not match", cell.shown());
        let help = format!(
            "correct it; or drop the quotes, to compare values; or name it in the filter too, with `== '{0}'` or `!= '{0}'`",
            cell.shown()
        );
        Some(cell.error(message).help(help))
    }

    /// `3.1` and `3.10`, or `42` and `042`, are one number but two names.
    fn name_taken_as_number(&self, number: f64, written: &str) -> Option<Diagnostic> {
        let numbers = self.numbers.as_ref().filter(|_| self.view.settings.decimal.is_none())?;
        let equal = self.view.values(self.column).filter(|cell| numbers.read(*cell) == Ok(number));
        let digits = |text: &str| text.replace(',', ".");
        let may_be_a_name = |text: &str| {
            let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
            if is_digits {
                text.starts_with('0') || text.len() > 15
            } else {
                number.fract() != 0.0 && !text.contains(['e', 'E'])
            }
        };
        let cell =
            equal.clone().find(|cell| digits(cell.text) != written && may_be_a_name(cell.text))?;
        let clashes = equal.clone().any(|other| digits(other.text) != digits(cell.text));
        // Scores are often typed as both 0.5 and 0.50. Of larger numbers, only a name ends in a 0 so.
        let is_written_as_name = written.contains('.') && written.ends_with('0');
        if number.abs() < 1.0 || !(clashes || is_written_as_name) {
            return None;
        }
        let message = format!(
            "`{}` equals the path's {written} as a number, but not as a name",
            cell.shown()
        );
        Some(cell.error(message).help(format!(
            "to compare names, write '{written}' in quotes; if these are numbers, say so by setting `csv.decimal` to their decimal mark"
        )))
    }
}
