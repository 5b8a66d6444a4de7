//! Checks that the fields which a path names are there.
//!
//! A filter on a mistyped field, or on one of another type, matches nothing rather than failing.
//! Its count would be 0, and look like a result.

use std::sync::Arc;

use serde_json::Value;

use super::path::{Against, Test};
use super::{Fault, Query};
use crate::diagnostic::Diagnostic;
use crate::evidence::table::{Table, View, flag, is_number, look_alike};
use crate::evidence::{CODE, Content, Evidence, as_warning};
use crate::project::spec::CsvSettings;

pub fn check(
    query: &Query,
    files: &[Arc<Evidence>],
    settings: &CsvSettings,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Fault> {
    let tables: Vec<&Table> = files.iter().filter_map(|file| file.table()).collect();
    let only_tables = tables.len() == files.len();
    let tested = query.tests.iter().filter_map(|test| test.names.first());
    for name in crate::text::distinct(tested.chain(&query.selected)) {
        check_header(name, &tables, only_tables, warnings)?;
    }
    let has_column =
        |name: &String| tables.iter().any(|table| table.names().any(|own| own == name));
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
            Content::Json { value, .. } => has_field(value, name, fits),
            Content::Table(table) => has_cell(View { table, settings }, name, test),
        };
        if files.iter().any(holds) {
            continue;
        }
        let message = format!("this path filters on `{name}`, but no such field holds {what}");
        // In JSON, `@['name']` is the way to test a field that may rightly be nowhere.
        if test.is_dotted || only_tables {
            return Err(Fault::Path(message));
        }
        warnings.extend(
            files.first().map(|file| Diagnostic::warning(CODE, message).at(&file.source.name)),
        );
    }
    Ok(())
}

/// Points at the header of each table that lacks a column, and at the name that may be meant.
fn check_header(
    name: &str,
    tables: &[&Table],
    only_tables: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Fault> {
    let lacking: Vec<_> =
        tables.iter().filter(|table| table.names().all(|own| own != name)).collect();
    let is_nowhere = only_tables && lacking.len() == tables.len();
    for table in lacking {
        let alike = table.names().find(|own| look_alike(own, name));
        let near = crate::diagnostic::nearest(name, table.names()).first().copied();
        match (alike, near) {
            (Some(own), _) => return Err(near_miss(table, name, own)),
            (None, Some(own)) if is_nowhere => return Err(near_miss(table, name, own)),
            _ if is_nowhere => {}
            _ => warnings.push(as_warning(table.header_error(
                "",
                format!("this table has no column `{name}`, so its rows are passed over"),
            ))),
        }
    }
    Ok(())
}

fn near_miss(table: &Table, name: &str, own: &str) -> Fault {
    let error = table.header_error(own, format!("this table has no column `{name}`"));
    Fault::File(
        error
            .help(format!("did you mean `{own}`? A path must spell it exactly, as in `['{own}']`")),
    )
}

fn has_field(value: &Value, name: &str, fits: fn(&Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_field(item, name, fits)),
        Value::Object(members) => {
            members.get(name).is_some_and(fits)
                || members.values().any(|member| has_field(member, name, fits))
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
