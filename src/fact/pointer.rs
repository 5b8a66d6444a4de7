//! Any one value in a receipt, by JSON Pointer: `r/5d537a57#/run/judge/samples`.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Fact, Kind, LookupError, Measure, Subject, Value};
use crate::receipt::{Archive, Receipt};

pub(super) fn fact(
    key: &str,
    pointer: &str,
    receipt: &Receipt,
    archive: &Archive,
) -> Result<Fact, LookupError> {
    let unknown = |what| {
        LookupError::Unknown(format!("receipt {} has {what} at `{pointer}`", receipt.short_hash()))
    };
    let json = archive.json(&receipt.hash).ok_or(LookupError::Faulty)?;
    let value = match json.pointer(pointer).ok_or_else(|| unknown("nothing"))? {
        Json::Number(number) => match number.as_u64() {
            Some(whole) => usize::try_from(whole).ok().map(Value::count),
            None => Value::number(Kind::Number, number.as_f64()),
        },
        Json::String(text) => Some(text.parse().map_or_else(|_| Value::text(text), Value::Date)),
        Json::Bool(holds) => Some(Value::text(holds.to_string())),
        Json::Null | Json::Array(_) | Json::Object(_) => None,
    };
    let subject = Subject {
        skill: Some(receipt.skill.as_str().into()),
        receipt: Some(receipt.hash.as_str().into()),
        ..Subject::default()
    };
    let value = value.ok_or_else(|| unknown("no single value"))?;
    Ok(Fact::new(key.to_owned(), value, Arc::new(subject), Measure::Pointed))
}
