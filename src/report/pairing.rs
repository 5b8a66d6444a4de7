//! Which receipts make a row. A receipt without exactly one partner is an error, never a gap.

use std::collections::{BTreeMap, BTreeSet};

use super::{Column, Entry, Plan, Reader, RowId, Sources, all};

const NO_PARTNER: &str =
    "restore the missing receipt, or narrow the globs so that the row is in no column";

/// A row's receipts, each with the column that it came from.
pub type Members<'a> = Vec<(&'a Column, &'a Entry)>;

pub(super) fn sources(members: &Members) -> Sources {
    let (columns, entries) =
        members.iter().map(|&(column, entry)| (column.name.clone(), entry.clone())).unzip();
    Sources { columns, entries, files: Vec::new() }
}

type Index<'a> = BTreeMap<RowId, (&'a Column, &'a Entry)>;

pub(super) fn rows<'a>(
    plan: &Plan,
    columns: &'a [Column],
    reader: &mut Reader,
) -> Option<Vec<(RowId, Members<'a>)>> {
    let chosen: Vec<&Column> = plan.columns.iter().map(|&place| &columns[place]).collect();
    if !plan.has_sides() {
        let index = index(&chosen, plan.by_model(), reader)?;
        return Some(index.into_iter().map(|(id, member)| (id, vec![member])).collect());
    }
    let indexes = all(chosen.iter().map(|column| index(&[column], plan.by_model(), reader)))?;
    // A column that was run once is set against each run of a column that was repeated.
    let once = |index: &Index| index.keys().all(|id| id.run.is_none());
    let single: Vec<bool> = indexes.iter().map(once).collect();
    let repeated: BTreeSet<RowId> = indexes
        .iter()
        .flat_map(Index::keys)
        .filter(|id| id.run.is_some())
        .map(RowId::series)
        .collect();
    let ids: BTreeSet<&RowId> = indexes
        .iter()
        .zip(&single)
        .flat_map(|(index, single)| index.keys().filter(|id| !*single || !repeated.contains(id)))
        .collect();
    all(ids.into_iter().map(|id| {
        let found: Vec<_> = indexes
            .iter()
            .zip(&single)
            .map(|(index, single)| if *single { index.get(&id.series()) } else { index.get(id) })
            .collect();
        let members = found.iter().zip(&chosen).map(|(member, column)| {
            member.copied().or_else(|| {
                let message = format!("{id} has no partner in column `{}`", column.name);
                let mut error =
                    reader.incomparable(&column.span, message);
                for (other, entry) in found.iter().flatten() {
                    error = error.note(format!("column `{}` has {}", other.name, entry.path));
                }
                if found.iter().flatten().any(|(_, entry)| entry.receipt.unit.as_deref() == Some("context_file")) {
                    error = error.help("to pair two texts of one context file, give both the same name under [skills] in driftpress.toml");
                }
                reader.fail(error.help(NO_PARTNER))
            })
        });
        Some((id.clone(), all(members)?))
    }))
}

/// The receipts of some columns by row, if no row has two.
pub(super) fn index<'a>(
    columns: &[&'a Column],
    by_model: bool,
    reader: &mut Reader,
) -> Option<Index<'a>> {
    let mut index = Index::new();
    let members = columns
        .iter()
        .flat_map(|&column| column.entries().iter().map(move |entry| (column, entry)));
    all(members.map(|(column, entry)| {
        let id = RowId::of(entry, by_model);
        match index.get(&id) {
            Some((_, first)) if first.receipt.hash != entry.receipt.hash => {
                let message = format!("{id} has two receipts where it needs one");
                let help = if first.receipt.model == entry.receipt.model && first.receipt.skill_hash != entry.receipt.skill_hash {
"narrow the glob or, if two subjects share a name, give each its own under [skills] in driftpress.toml"
} else if first.receipt.model == entry.receipt.model {
                    "narrow the glob, or put repeated runs in folders named run-1, run-2 and so on"
                } else {
                    "narrow the column with `model = \"…\"`"
                };
                let error = reader.incomparable(&column.span, message);
                reader.fail(
                    error.note(format!("they are {} and {}", first.path, entry.path)).help(help),
                )
            }
            Some(_) => Some(()),
            None => {
                index.insert(id, (column, entry));
                Some(())
            }
        }
    }))?;
    Some(index)
}
