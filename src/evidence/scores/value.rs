//! One metric's value in a record.

use std::collections::HashSet;

use serde_json::Value;

use super::record::Record;
use crate::diagnostic::Diagnostic;
use crate::evidence::table::{flag, read_number};
use crate::evidence::{json_text, toml_string};
use crate::project::spec::{DecimalMark, MetricFields};
use crate::reading::names::same_letters;
use crate::reading::{MetricUnit, Score};
use crate::text::cut_short;

/// Sums of as many scores as a column may hold stay within what a fact can.
const LARGEST: f64 = 1e9;

/// Reads one metric of each record of a column.
pub struct ValueReader<'a> {
    pub fields: MetricFields<'a>,
    /// Where its settings are: "`scores`", or "its [[metric]]".
    place: &'static str,
    decimal: Option<DecimalMark>,
    /// The unit that the first number was written with, or without.
    written: Option<Option<MetricUnit>>,
    /// The fields of `lost` that some record has.
    lost_fields: HashSet<&'a str>,
}

/// A number that is written with its unit, as that unit and the rest: `65.5%`, `$0.12`, `1.8 s`.
fn with_unit(text: &str) -> Option<(MetricUnit, &str)> {
    let signs =
        [("%", MetricUnit::Percent), ("ms", MetricUnit::Milliseconds), ("s", MetricUnit::Seconds)];
    let after = signs.iter().find_map(|(sign, unit)| Some((*unit, text.strip_suffix(sign)?)));
    let (unit, rest) = after.or_else(|| Some((MetricUnit::Money, text.strip_prefix('$')?)))?;
    Some((unit, rest.trim()))
}

impl<'a> ValueReader<'a> {
    pub fn new(fields: MetricFields<'a>, is_first: bool, decimal: Option<DecimalMark>) -> Self {
        let place = if is_first { "`scores`" } else { "its [[metric]]" };
        Self { fields, place, decimal, written: None, lost_fields: HashSet::new() }
    }

    /// The unit that the settings state, or that every number is written with.
    pub fn unit(&self) -> Option<MetricUnit> {
        self.fields.unit.or(self.written.flatten())
    }

    /// A field of `lost` that no record had.
    pub fn unknown_field(&self) -> Option<&'a String> {
        self.fields.lost.keys().find(|field| !self.lost_fields.contains(field.as_str()))
    }

    pub fn is_lost(&mut self, record: &dyn Record) -> bool {
        let mut is_lost = false;
        for (field, sign) in self.fields.lost {
            let Some(text) = record.text(field) else { continue };
            self.lost_fields.insert(field);
            let is_false = text == "0" || flag(&text) == Some(false);
            let is_sign = |sign: &Value| same_letters(&json_text(sign), &text);
            is_lost |= match sign {
                Value::Bool(true) => !text.is_empty() && !is_false,
                Value::Bool(false) => is_false,
                Value::Array(signs) => signs.iter().any(is_sign),
                sign => is_sign(sign),
            };
        }
        is_lost
    }

    /// Absent if the record has no value.
    pub fn score(&mut self, record: &dyn Record) -> Result<Option<Score>, Diagnostic> {
        let field = self.fields.value;
        let stand_in = self.fields.values.get("null").copied();
        if let Some(share) = record.share(field) {
            return Ok(share?.or(stand_in.map(Score::plain)));
        }
        let value = self.value(record, field)?.or(stand_in);
        let Some(field) = self.fields.of else { return Ok(value.map(Score::plain)) };
        match (value, self.number(record, field)?.map(|(number, _)| number)) {
            // Out of nothing: no check was graded.
            (None, _) | (Some(0.0), Some(0.0) | None) => Ok(stand_in.map(Score::plain)),
            (Some(value), Some(of)) if of > 0.0 && (value / of).abs() <= LARGEST => {
                Ok(Some(Score { value, of: Some(of) }))
            }
            (Some(value), _) => {
                Err(record
                    .error(field, format!("`{field}` must be above 0, to divide {value} by it")))
            }
        }
    }

    pub fn standard_error(&self, record: &dyn Record) -> Result<Option<f64>, Diagnostic> {
        let Some(field) = self.fields.stderr else { return Ok(None) };
        match self.number(record, field)? {
            Some((error, _)) if error < 0.0 => {
                Err(record.error(field, format!("a standard error cannot be {error}")))
            }
            found => Ok(found.map(|(error, _)| error)),
        }
    }

    /// The field that holds the value, whose unit must be that of all others.
    fn value(&mut self, record: &dyn Record, field: &str) -> Result<Option<f64>, Diagnostic> {
        let Some((number, written)) = self.number(record, field)? else { return Ok(None) };
        let agrees = match self.fields.unit {
            Some(unit) => written.is_none_or(|written| written == unit),
            None => *self.written.get_or_insert(written) == written,
        };
        if agrees && (written.is_none() || self.fields.of.is_none()) {
            return Ok(Some(number));
        }
        let shown = cut_short(&record.text(field).unwrap_or_default(), 40);
        let error = record
            .error(field, format!("`{shown}` is not in the unit of the other values of `{field}`"));
        Err(error.help(format!("write them all alike, or give their `unit` in {}", self.place)))
    }

    /// A field as a number, with the unit that it is written in. Absent if it has no value.
    fn number(
        &self,
        record: &dyn Record,
        field: &str,
    ) -> Result<Option<(f64, Option<MetricUnit>)>, Diagnostic> {
        let text = record.text(field).ok_or_else(|| record.lacks(field))?;
        let pass = self.fields.unit.and_then(MetricUnit::top).unwrap_or(1.0);
        let plain = match self.fields.values.get(&*text) {
            Some(&number) => Some(number),
            None if text.is_empty() => return Ok(None),
            None => record.number(field)?.or_else(|| Some(pass * f64::from(flag(&text)?))),
        };
        let found = plain.map(|number| (number, None)).or_else(|| {
            let (unit, digits) = with_unit(&text)?;
            let read = |mark| read_number(digits, mark);
            let number = match (self.decimal, read(DecimalMark::Point), read(DecimalMark::Comma)) {
                (Some(mark), ..) => read(mark),
                // `1,250 ms` is either of two numbers, and `$1.250` is as programs write it.
                (None, Some(_), Some(_)) if digits.contains(',') => None,
                (None, point, comma) => point.or(comma),
            };
            Some((number?, Some(unit)))
        });
        match found {
            Some((number, _)) if number.abs() <= LARGEST => Ok(found),
            Some(_) => {
                let shown = cut_short(&text, 40);
                Err(record.error(field, format!("`{shown}` is larger than the limit of 1e9")))
            }
            None => {
                let shown = cut_short(&text, 40);
                let (word, name, place) = (toml_string(&shown), toml_string(field), self.place);
                let help = format!(
                    "in {place}, give it a number with `values = {{ {word} = 1 }}`, or call the run lost with `lost = {{ {name} = {word} }}`"
                );
                Err(record
                    .error(field, format!("`{shown}` in `{field}` is not a score"))
                    .help(help))
            }
        }
    }
}
