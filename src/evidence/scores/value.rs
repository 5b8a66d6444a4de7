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
pub const LARGEST: f64 = 1e9;

/// What programs write where they have no number.
const NO_NUMBER: [&str; 6] = ["n/a", "na", "nan", "none", "null", "-"];

/// How one metric's values are written in a column.
#[derive(Debug, Clone, Copy, Default)]
pub struct Written {
    /// The unit that the settings state, or that every number is written with.
    pub unit: Option<MetricUnit>,
    /// Whether some value has its unit's sign.
    pub has_sign: bool,
    /// The place of the first value without a sign that could be a share as well as a percentage.
    pub bare_share: Option<usize>,
}

/// A number, with the unit that it is written in.
type Signed = (f64, Option<MetricUnit>);

/// Reads one metric of each record of a column.
pub struct ValueReader<'a> {
    pub fields: MetricFields<'a>,
    /// Where its settings are: "`scores`", or "its [[metric]]".
    place: &'static str,
    decimal: Option<DecimalMark>,
    /// The unit that the first number was written with, or without.
    first_sign: Option<Option<MetricUnit>>,
    pub written: Written,
    /// The fields of `lost` that some record has.
    lost_fields: HashSet<&'a str>,
    /// Only a further metric may be missing from some records of JSON.
    is_first: bool,
    was_lacked: bool,
    was_found: bool,
}

/// A number that is written with its unit, as that unit and the rest: `65.5%`, `$0.12`, `1.8 s`.
pub fn with_unit(text: &str) -> Option<(MetricUnit, &str)> {
    let signs =
        [("%", MetricUnit::Percent), ("ms", MetricUnit::Milliseconds), ("s", MetricUnit::Seconds)];
    let after = signs.iter().find_map(|(sign, unit)| Some((*unit, text.strip_suffix(sign)?)));
    let (unit, rest) = after.or_else(|| Some((MetricUnit::Money, text.strip_prefix('$')?)))?;
    Some((unit, rest.trim()))
}

pub fn is_no_number(text: &str) -> bool {
    NO_NUMBER.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// A number in `unit`, if it has no sign or one that is of the same quantity.
fn in_unit((number, sign): Signed, unit: Option<MetricUnit>) -> Option<f64> {
    match (sign, unit) {
        (Some(MetricUnit::Milliseconds), Some(MetricUnit::Seconds)) => Some(number / 1000.0),
        (Some(MetricUnit::Seconds), Some(MetricUnit::Milliseconds)) => Some(number * 1000.0),
        _ => (sign.is_none() || sign == unit).then_some(number),
    }
}

fn shown(record: &dyn Record, field: &str) -> String {
    cut_short(&record.text(field).unwrap_or_default(), 40)
}

impl<'a> ValueReader<'a> {
    pub fn new(fields: MetricFields<'a>, is_first: bool, decimal: Option<DecimalMark>) -> Self {
        let place = if is_first { "`scores`" } else { "its [[metric]]" };
        let written = Written { unit: fields.unit, ..Written::default() };
        Self {
            fields,
            place,
            decimal,
            first_sign: None,
            written,
            lost_fields: HashSet::new(),
            is_first,
            was_lacked: false,
            was_found: false,
        }
    }

    pub fn is_never_there(&self) -> bool {
        self.was_lacked && !self.was_found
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

    /// Absent if the record has no value. `at` is the place of its observation.
    pub fn score(&mut self, record: &dyn Record, at: usize) -> Result<Option<Score>, Diagnostic> {
        let field = self.fields.value;
        let stand_in = self.fields.values.get("null").copied();
        if let Some(share) = record.share(field) {
            return Ok(share?.or(stand_in.map(Score::plain)));
        }
        if !self.is_first {
            let is_there = record.text(field).is_some();
            self.was_found |= is_there;
            self.was_lacked |= !is_there;
            if !is_there && record.may_lack() {
                return Ok(stand_in.map(Score::plain));
            }
        }
        let value = self.value(record, field, at)?.or(stand_in);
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

    /// In the unit of the value, which has been read.
    pub fn standard_error(&self, record: &dyn Record) -> Result<Option<f64>, Diagnostic> {
        let Some(field) = self.fields.stderr else { return Ok(None) };
        let text = record.text(field).ok_or_else(|| record.lacks(field))?;
        if text.is_empty() || is_no_number(&text) {
            return Ok(None);
        }
        let (value, place) = (self.fields.value, self.place);
        let refuse = |fault: &str, help: String| {
            Err(record.error(field, format!("`{}` {fault}", shown(record, field))).help(help))
        };
        let Some(found) = self.digits(record, field, &text)?.filter(|(error, _)| *error >= 0.0)
        else {
            let help = "give a number from 0 up, or leave it empty if there is none";
            return refuse("is not a standard error", help.to_owned());
        };
        let is_inferred_percent =
            self.fields.unit.is_none() && self.written.unit == Some(MetricUnit::Percent);
        match in_unit(found, self.written.unit) {
            None => refuse(
                &format!("is not in the unit of `{value}`"),
                "write a value and its standard error on one scale, with the same sign".to_owned(),
            ),
            // No share has a standard error above a half.
            Some(error)
                if is_inferred_percent && found.1.is_none() && error > 0.0 && error <= 0.5 =>
            {
                refuse(
                    &format!("could be in points, as `{value}` is, or a share of 1"),
                    format!(
                        "write it with `%` or, if it is in points, set `unit = \"percent\"` in {place}"
                    ),
                )
            }
            error => Ok(error),
        }
    }

    /// The field that holds the value, whose unit must be that of all others.
    fn value(
        &mut self,
        record: &dyn Record,
        field: &str,
        at: usize,
    ) -> Result<Option<f64>, Diagnostic> {
        let Some((number, sign)) = self.number(record, field)? else { return Ok(None) };
        let refuse = |fault: String, help: String| {
            Err(record.error(field, format!("`{}` {fault}", shown(record, field))).help(help))
        };
        let place = self.place;
        if let Some(of) = self.fields.of.as_ref().filter(|_| sign.is_some()) {
            let help = format!(
                "`of` divides the value: if it is divided already, remove `of` from {place}"
            );
            return refuse(format!("has a unit, so it is not a count out of `{of}`"), help);
        }
        if self.fields.unit.is_none() && *self.first_sign.get_or_insert(sign) != sign {
            let help = format!("write them all alike, or give their `unit` in {place}");
            return refuse(format!("is not in the unit of the other values of `{field}`"), help);
        }
        let written = &mut self.written;
        written.unit = written.unit.or(sign);
        written.has_sign |= sign.is_some();
        if sign.is_none() && number > 0.0 && number <= 1.0 {
            written.bare_share.get_or_insert(at);
        }
        match in_unit((number, sign), written.unit) {
            None => refuse(
                format!("is not in the `unit` that {place} gives"),
                "correct the value, or the `unit`".to_owned(),
            ),
            number => Ok(number),
        }
    }

    /// A field as a number, which may be given by a word. Absent if it has no value.
    fn number(&self, record: &dyn Record, field: &str) -> Result<Option<Signed>, Diagnostic> {
        let text = record.text(field).ok_or_else(|| record.lacks(field))?;
        let pass = self.fields.unit.and_then(MetricUnit::top).unwrap_or(1.0);
        let found = match self.fields.values.get(&*text) {
            Some(&number) => Some(within_limit((number, None), record, field)?),
            None if text.is_empty() => return Ok(None),
            None => self.digits(record, field, &text)?,
        };
        if let Some(found) = found.or_else(|| Some((pass * f64::from(flag(&text)?), None))) {
            return Ok(Some(found));
        }
        let shown = shown(record, field);
        let (word, name, place) = (toml_string(&shown), toml_string(field), self.place);
        let lose = format!("call the run lost with `lost = {{ {name} = {word} }}`");
        let help = if text.contains('±') || text.contains("+/-") {
            "give the value a field of its own; an aggregate's standard error goes in another, which `stderr` names".to_owned()
        } else if text.split('/').all(|part| part.trim().parse::<u32>().is_ok()) {
            "give the count and its total a field each, which `value` and `of` name".to_owned()
        } else if is_no_number(&text) {
            format!("in {place}, {lose}")
        } else {
            format!("in {place}, give it a number with `values = {{ {word} = 1 }}`, or {lose}")
        };
        let own = record.across().unwrap_or(field);
        Err(record.error(field, format!("`{shown}` in `{own}` is not a score")).help(help))
    }

    /// A field's `text` as a number in digits. Absent if it is anything else.
    fn digits(
        &self,
        record: &dyn Record,
        field: &str,
        text: &str,
    ) -> Result<Option<Signed>, Diagnostic> {
        if let Some(number) = record.number(field)? {
            return within_limit((number, None), record, field).map(Some);
        }
        let Some((unit, digits)) = with_unit(text) else { return Ok(None) };
        let read = |mark| read_number(digits, mark);
        let number = match (self.decimal, read(DecimalMark::Point), read(DecimalMark::Comma)) {
            (Some(mark), ..) => read(mark),
            // `1,250 ms` is either of two numbers, and `$1.250` is as programs write it.
            (None, Some(point), Some(comma)) if digits.contains(',') => {
                let message = format!(
                    "`{}` in `{field}` could be either of two numbers",
                    shown(record, field)
                );
                return Err(record.error(field, message).help(format!(
                    "in the column, set `csv.decimal = \".\"` if it is {point}, or `csv.decimal = \",\"` if it is {comma}"
                )));
            }
            (None, point, comma) => point.or(comma),
        };
        number.map(|number| within_limit((number, Some(unit)), record, field)).transpose()
    }
}

fn within_limit(found: Signed, record: &dyn Record, field: &str) -> Result<Signed, Diagnostic> {
    if found.0.abs() <= LARGEST {
        return Ok(found);
    }
    Err(record.error(field, format!("`{}` is larger than the limit of 1e9", shown(record, field))))
}
