//! Which JSON files are receipts.
//!
//! One key does not settle it. A companion file, such as `x.summary.json`, has the `receipt_hash`
//! of the receipt that it describes, and other tools have a `schema_version` of their own. Yet a
//! receipt that has lost a part must fail, and not pass as some other file.

use std::fs::File;

use crate::json::{Json, Shape, Skimmer};
use crate::source::text_stream;

/// Members that a receipt of any schema has.
const PARTS: [(&str, &str); 5] = [
    ("skill", "content_hash"),
    ("suite", "suite_hash"),
    ("run", "runner_version"),
    ("results", "aggregates"),
    ("comparison", "with_skill_score"),
];

/// Keys by which a file names another format, or the receipt that it belongs to.
const OTHER_FORMAT: [&str; 3] = ["format", "schema", "receipt"];

/// Whether a file is sound, at least as Python writes JSON, and has neither key of a receipt.
/// It is read as a stream, so it may be a log of any size.
pub fn is_other_file(file: File) -> bool {
    let keys = Skimmer::new(text_stream(file)).only(&Shape::of(["schema_version# receipt_hash#"]));
    keys.is_ok_and(|keys| keys.members().next().is_none())
}

pub fn is_receipt(json: &Json) -> bool {
    let has = |key: &str| json.member(key).is_some();
    let has_parts =
        || PARTS.iter().filter(|(block, key)| json.get(block).member(key).is_some()).count() >= 2;
    match (has("schema_version"), has("receipt_hash")) {
        (true, true) => true,
        (true, false) => has_parts(),
        (false, true) => has_parts() && !OTHER_FORMAT.into_iter().any(has),
        (false, false) => false,
    }
}
