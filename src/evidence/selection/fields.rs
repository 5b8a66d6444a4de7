//! Checks that the fields which a path names are there.
//!
//! A filter on a mistyped field, or on one of another type, matches nothing rather than failing.
//! Its count would be 0, and look like a result.

use std::sync::Arc;

use serde_json::Value;

use super::path::{Against, Test};
use super::{Fault, Query};
use crate::diagnostic::nearest;
use crate::evidence::table::{Table, View, flag, is_number};
use crate::evidence::{Content, Evidence};
use crate::project::spec::CsvSettings;
use crate::reading::names::{look_alike, same_letters};

pub fn check(query: &Query, files: &[Arc<Evidence>], settings: &CsvSettings) -> Result<(), Fault> {
    let tables: Vec<&Table> = files.iter().filter_map(|file| file.table()).collect();
    let only_tables = tables.len() == files.len();
    let tested = query.tests.iter().filter_map(|test| test.names.first());
    for name in crate::text::distinct(tested.chain(&query.selected)) {
        check_header(name, &tables, only_tables)?;
    }
    if !tables.is_empty() {
        for name in query.names() {
            if let Some(other) =
                query.names().find(|other| *other != name && same_letters(other, name))
            {
                return Err(Fault::Path(format!(
                    "this path spells one column as both `{name}` and `{other}`"
                )));
            }
        }
    }
    let has_column = |name: &String| tables.iter().any(|table| table.has_column(name));
    if only_tables
        && let Some(name) = query.selected.first()
        && !query.selected.iter().any(has_column)
    {
        return Err(Fault::Path(format!("this path selects nothing: there is no column `{name}`")));
    }
    for test in &query.tests {
        let Some(name) = test.names.first() else { continue };
        if only_tables && test.names.len() > 1 {
            let whole = test.names.join(".");
            return Err(Fault::Path(format!(
                "a cell has no fields; a column named `{whole}` is written `@['{whole}']`"
            )));
        }
        // Of `@.a.b`, only `a` has to be there.
        let against = if test.names.len() == 1 { &test.against } else { &Against::Nothing };
        let (what, fits) = against.wants();
        let holds = |file: &Arc<Evidence>| match &file.content {
            Content::Json { value, .. } => {
                has_field(value, &|key, value| key == name && fits(value))
            }
            Content::Table(table) => has_cell(View { table, settings }, name, test),
        };
        if files.iter().any(holds) {
            continue;
        }
        let mut message = format!("this path filters on `{name}`, but no such field holds {what}");
        // In JSON, `@['name']` is the way to ask whether a field is there that may rightly be nowhere.
        let is_near = |key: &str, _: &Value| !nearest(name, [key]).is_empty();
        let may_be_nowhere = !only_tables
            && test.against == Against::Nothing
            && !files.iter().any(|file| has_field(file.json(), &is_near));
        if may_be_nowhere && !test.is_dotted {
            continue;
        }
        if may_be_nowhere {
            message += &format!("; if it may be in no record, write `@['{name}']`");
        }
        return Err(Fault::Path(message));
    }
    Ok(())
}

/// Points at the header of each table that lacks a column, and at the name that may be meant.
fn check_header(name: &str, tables: &[&Table], only_tables: bool) -> Result<(), Fault> {
    let lacking: Vec<_> = tables.iter().filter(|table| !table.has_column(name)).collect();
    let is_nowhere = only_tables && lacking.len() == tables.len();
    for table in lacking {
        let alike = table.names().find(|own| look_alike(own, name));
        let near = nearest(name, table.names()).first().copied();
        match (alike, near) {
            (Some(own), _) => return Err(near_miss(table, name, own)),
            (None, Some(own)) if is_nowhere => return Err(near_miss(table, name, own)),
            _ if is_nowhere => {}
            _ => {
                let error = table.header_error("", format!("this table has no column `{name}`"));
                return Err(Fault::File(
                    error.help("add the column, or leave this file out of `files`"),
                ));
            }
        }
    }
    Ok(())
}

fn near_miss(table: &Table, name: &str, own: &str) -> Fault {
    let error = table.header_error(own, format!("this table has no column `{name}`"));
    Fault::File(error.help(format!("did you mean `{own}`? In a path that is `['{own}']`")))
}

fn has_field(value: &Value, is_it: &dyn Fn(&str, &Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_field(item, is_it)),
        Value::Object(members) => {
            members.iter().any(|(key, member)| is_it(key, member) || has_field(member, is_it))
        }
        _ => false,
    }
}

fn has_cell(view: View, name: &str, test: &Test) -> bool {
    let column = match view.table.column(name) {
        Ok(Some(column)) => column,
        Ok(None) => return false,
        // Two columns of one name are reported when they are read.
        Err(_) => return true,
    };
    let mut cells = view.values(column).map(|cell| cell.text);
    match &test.against {
        // As text, `900` comes after `1200`.
        Against::Text(_) if test.is_ordered => cells.any(|text| !is_number(text)),
        Against::Text(text) => text.is_empty() || cells.next().is_some(),
        Against::Number(..) => {
            cells.any(|text| is_number(text) || flag(text).is_some() && !test.is_ordered)
        }
        Against::Flag => cells.any(|text| flag(text).is_some() || matches!(text, "0" | "1")),
        Against::Nothing | Against::TextFunction | Against::Unknown => true,
    }
}
