//! `match` and `search` for paths. The library's own compile their pattern again for every record.

use std::cell::RefCell;
use std::collections::HashMap;

use regex::Regex;
use serde_json_path::functions::{LogicalType, ValueType};

/// How many compiled patterns are kept, since a path can take its patterns from the records.
const KEPT: usize = 64;

thread_local! {
    static COMPILED: RefCell<HashMap<String, Option<Regex>>> = RefCell::default();
}

#[serde_json_path_macros::function(name = "match")]
fn match_whole(text: ValueType, pattern: ValueType) -> LogicalType {
    finds(&text, string(&pattern).map(|pattern| format!("(?R)^(?:{pattern})$")))
}

#[serde_json_path_macros::function]
fn search(text: ValueType, pattern: ValueType) -> LogicalType {
    finds(&text, string(&pattern).map(|pattern| format!("(?R){pattern}")))
}

fn string<'a>(value: &'a ValueType) -> Option<&'a str> {
    value.as_value()?.as_str()
}

/// By RFC 9535, a value that is not text or a broken pattern finds nothing.
fn finds(text: &ValueType, pattern: Option<String>) -> LogicalType {
    let (Some(text), Some(pattern)) = (string(text), pattern) else { return LogicalType::False };
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > KEPT {
            compiled.clear();
        }
        let regex = compiled.entry(pattern).or_insert_with_key(|pattern| Regex::new(pattern).ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(text)).into()
    })
}
