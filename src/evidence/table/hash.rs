//! The hash by which a published record knows a table.
//!
//! It is a stored format, and must not change: the SHA-256 of the rows as a JSON list of objects
//! with sorted keys. So that saving a file another way is no change, a cell that could be a number,
//! true or false is hashed as one. No figure is ever read that way, and no setting affects it.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Table, flag};

impl Table {
    pub fn hash(&self) -> String {
        let keys: Vec<String> =
            self.names.iter().map(|name| Value::from(name.as_str()).to_string()).collect();
        let (mut hasher, mut json, mut cells) = (Sha256::new(), Vec::new(), Vec::new());
        hasher.update("[");
        for row in self.rows() {
            cells.clear();
            // An unnamed first column holds row numbers.
            cells.extend(row.cells().filter(|cell| {
                !cell.column_name().is_empty() || (cell.column > 0 && !cell.text.is_empty())
            }));
            cells.sort_by_key(|cell| cell.column_name());
            json.clear();
            json.extend(if row.index == 0 { "{" } else { ",{" }.bytes());
            for (place, cell) in cells.iter().enumerate() {
                if place > 0 {
                    json.push(b',');
                }
                json.extend(keys[cell.column].bytes().chain([b':']));
                // Writing to memory cannot fail.
                serde_json::to_writer(&mut json, &self.hashed_value(cell.text)).ok();
            }
            json.push(b'}');
            hasher.update(&json);
        }
        hasher.update("]");
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn hashed_value(&self, text: &str) -> Value {
        let number =
            if self.delimiter == b';' { text.replacen(',', ".", 1).parse() } else { text.parse() };
        match (number, flag(text)) {
            _ if text.is_empty() => Value::Null,
            (Ok(number), _) if f64::is_finite(number) => number.into(),
            (_, Some(flag)) => flag.into(),
            _ => text.into(),
        }
    }
}
