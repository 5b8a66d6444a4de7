//! The records of some files as columns of text, whatever their format.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::words::{Kind, has, rank_as_score, verdict};
use crate::diagnostic::Diagnostic;
use crate::evidence::scores::{INDEX, beside, is_no_number, with_unit};
use crate::evidence::table::{View, flag, is_number, read_number};
use crate::evidence::{Evidence, Fault, Query, json_text, toml_string};
use crate::project::spec::DecimalMark;

/// More fields than this are not looked at.
const MOST_FIELDS: usize = 200;

/// Stands for a record's key, which no setting calls so.
pub const KEY: &str = "(key)";
/// Stand for the name of a record's file, of that file's folder, and of the folder above.
pub const PATH: [&str; 3] = ["(file)", "(folder)", "(outer folder)"];

#[derive(Default)]
pub struct Field {
    pub name: String,
    /// Each text that it holds, in order, with its number from 1.
    ids: HashMap<String, u32>,
    /// For each record, the number of its text, or 0 for none.
    cells: Vec<u32>,
    /// Whether most of its texts are numbers, or true or false.
    pub is_measure: bool,
}

#[derive(Default)]
pub struct Frame {
    /// The JSONPath to the records, unless they are the whole list.
    pub records: Option<String>,
    pub fields: Vec<Field>,
    places: HashMap<String, usize>,
    pub size: usize,
}

/// A text as a number, by either decimal mark. Reading the column settles which.
pub fn number(text: &str) -> Option<f64> {
    let digits = with_unit(text).map_or(text, |(_, digits)| digits);
    let read = |mark| read_number(digits, mark);
    read(DecimalMark::Point).or(read(DecimalMark::Comma)).or(flag(text).map(f64::from))
}

impl Field {
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// In the order in which they first stand.
    pub fn texts(&self) -> Vec<&str> {
        let mut texts: Vec<_> = self.ids.iter().collect();
        texts.sort_by_key(|(_, id)| **id);
        texts.into_iter().map(|(text, _)| text.as_str()).collect()
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.ids.keys().filter_map(|text| number(text))
    }

    /// Whether it is in the record, and is not its key or a part of its file's path.
    pub fn is_own(&self) -> bool {
        self.name != KEY && !PATH.contains(&&*self.name)
    }

    pub fn is_whole(&self) -> bool {
        self.numbers().all(|x| x.fract() == 0.0)
    }

    /// Whether it holds only passes and fails.
    pub fn is_binary(&self) -> bool {
        let is_either = |text: &String| {
            matches!(number(text), Some(0.0 | 1.0)) || verdict(text).is_some() || is_no_number(text)
        };
        self.ids.keys().all(is_either)
    }

    /// Whether it could name things: short, and in nearly every record. A total or a note may lack it.
    pub fn is_label(&self) -> bool {
        let filled = self.cells.iter().filter(|&&id| id > 0).count();
        filled * 2 > self.cells.len() && self.ids.keys().all(|text| text.len() <= 200)
    }
}

impl Frame {
    /// `records` is the path to use, if it is not to be guessed.
    pub fn of(files: &[Arc<Evidence>], records: Option<&str>) -> Result<Self, Diagnostic> {
        let path = records.map(str::to_owned).or_else(|| best_path(files[0].json()));
        let query = path
            .as_deref()
            .map(Query::parse)
            .transpose()
            .map_err(|fault| files[0].error(None, fault))?;
        let mut frame = Self { records: path, ..Self::default() };
        for file in files {
            let start = frame.size;
            frame.add(file, query.as_ref()).map_err(|fault| match fault {
                Fault::Path(message) => file.error(None, message),
                Fault::File(error) => error,
            })?;
            let stem = file.path.rsplit_once('.').map_or(&*file.path, |(stem, _)| stem);
            for (name, text) in PATH.iter().zip(stem.rsplit('/')).filter(|_| files.len() > 1) {
                (start..frame.size).for_each(|row| frame.put(row, name, text));
            }
        }
        for field in &mut frame.fields {
            field.cells.resize(frame.size, 0);
            let mut kinds = vec![0i64; field.count() + 1];
            for (text, &id) in field.ids.iter().filter(|(text, _)| !is_no_number(text)) {
                kinds[id as usize] = if number(text).is_some() { 1 } else { -1 };
            }
            field.is_measure =
                field.is_own() && field.cells.iter().map(|&id| kinds[id as usize]).sum::<i64>() > 0;
        }
        Ok(frame)
    }

    fn add(&mut self, file: &Arc<Evidence>, query: Option<&Query>) -> Result<(), Fault> {
        if let Some(table) = file.table() {
            let view = View { table, settings: &Default::default() };
            let chosen: Option<HashSet<usize>> =
                query.map(|query| query.lines(file, view)).transpose()?.map(HashSet::from_iter);
            let is_record = |row| {
                view.extra_row(row).is_none()
                    && chosen.as_ref().is_none_or(|lines| lines.contains(&row.line()))
            };
            for row in table.rows().filter(|&row| is_record(row)) {
                for cell in row.cells() {
                    let is_index =
                        cell.column == 0 && cell.column_name().is_empty() && !is_number(cell.text);
                    self.put(
                        self.size,
                        if is_index { INDEX } else { cell.column_name() },
                        cell.text,
                    );
                }
                self.size += 1;
            }
            return Ok(());
        }
        let Some(query) = query else {
            let whole = file.json();
            for record in whole.as_array().map_or(std::slice::from_ref(whole), Vec::as_slice) {
                self.flatten("", record, 0);
                self.size += 1;
            }
            return Ok(());
        };
        for node in query.nodes(file)? {
            let path: Vec<_> = node.location().iter().collect();
            self.flatten("", node.node(), 0);
            self.put(
                self.size,
                KEY,
                path.last().and_then(|step| step.as_name()).unwrap_or_default(),
            );
            if let [ref outer @ .., list, _] = path[..] {
                self.put(self.size, "..", list.as_name().unwrap_or_default());
                let holder = beside(file, &path).and_then(Value::as_object);
                for (name, value) in holder.into_iter().flatten().take(MOST_FIELDS) {
                    // At the top of a file, only its model names anything. That may be among its settings.
                    let inner = value.as_object().filter(|_| has(name, "config meta metadata"));
                    let inner = inner
                        .into_iter()
                        .flatten()
                        .map(|(key, own)| (format!("../{name}.{key}"), own, false));
                    for (name, value, is_any) in
                        inner.chain([(format!("../{name}"), value, !outer.is_empty())])
                    {
                        if let Some(text) =
                            value.as_str().filter(|_| is_any || Kind::Model.rank(&name).is_some())
                        {
                            self.put(self.size, &name, text);
                        }
                    }
                }
            }
            self.size += 1;
        }
        Ok(())
    }

    fn flatten(&mut self, name: &str, value: &Value, depth: usize) {
        match value {
            Value::Object(members) if depth < 3 => {
                for (key, member) in members {
                    let name = if depth == 0 { key.clone() } else { format!("{name}.{key}") };
                    self.flatten(&name, member, depth + 1);
                }
            }
            Value::Object(_) | Value::Array(_) if depth > 1 => {}
            Value::Object(_) | Value::Array(_) => self.put(self.size, name, ""),
            _ => self.put(self.size, name, &json_text(value)),
        }
    }

    fn put(&mut self, row: usize, name: &str, text: &str) {
        let is_unnamed = name.is_empty() || (text.is_empty() && [KEY, INDEX, ".."].contains(&name));
        let place = match self.places.get(&name.to_lowercase()) {
            _ if is_unnamed => return,
            Some(&place) => place,
            None if self.fields.len() == MOST_FIELDS => return,
            None => {
                self.places.insert(name.to_lowercase(), self.fields.len());
                self.fields.push(Field { name: name.to_owned(), ..Field::default() });
                self.fields.len() - 1
            }
        };
        let Field { ids, cells, .. } = &mut self.fields[place];
        if !text.is_empty() {
            let next = ids.len() as u32 + 1;
            let id = ids
                .get(text)
                .copied()
                .unwrap_or_else(|| *ids.entry(text.to_owned()).or_insert(next));
            cells.resize(row, 0);
            cells.push(id);
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        Some(&self.fields[*self.places.get(&name.to_lowercase())?])
    }

    /// How many different records there are, by these fields alone.
    pub fn combinations(&self, fields: &[&Field]) -> usize {
        let each =
            (0..self.size).map(|row| Vec::from_iter(fields.iter().map(|field| field.cells[row])));
        each.collect::<HashSet<_>>().len()
    }
}

/// The path to the records of a document that is not simply a list of them: to those that have a
/// score and say which case they are of, then to the least deep, then to the most.
fn best_path(document: &Value) -> Option<String> {
    let mut found = Vec::new();
    explore("$".to_owned(), &[document], 0, &mut found);
    let merit = |(path, records): &(String, Vec<&Value>)| {
        let mut first = Frame::default();
        first.flatten("", records[0], 0);
        let has_number = first.fields.iter().any(|field| field.numbers().next().is_some());
        let names = || first.fields.iter().map(|field| field.name.as_str());
        let has_score = names().any(|name| rank_as_score(name).is_some());
        let has_case = path.ends_with(".*") || names().any(|name| Kind::Case.rank(name).is_some());
        (has_number || has_score).then_some((
            has_score,
            has_case,
            std::cmp::Reverse(path.matches('*').count()),
            records.len(),
        ))
    };
    let best = found
        .iter()
        .filter_map(|each| Some((merit(each)?, &each.0)))
        .max_by_key(|(merit, _)| *merit);
    best.map(|(_, path)| path.clone()).filter(|path| path != "$[*]")
}

/// Adds each path, from `path` on, that selects objects of one kind.
fn explore<'v>(
    path: String,
    nodes: &[&'v Value],
    depth: usize,
    found: &mut Vec<(String, Vec<&'v Value>)>,
) {
    let Some(first) = nodes
        .first()
        .filter(|_| depth <= 4 && path.matches('*').count() <= 2 && found.len() < MOST_FIELDS)
    else {
        return;
    };
    if nodes.iter().all(|node| node.is_array()) {
        let items: Vec<&Value> =
            nodes.iter().filter_map(|node| node.as_array()).flatten().collect();
        return explore(path + "[*]", &items, depth + 1, found);
    }
    let Some(first) = first.as_object().filter(|_| nodes.iter().all(|node| node.is_object()))
    else {
        return;
    };
    if path.ends_with("*") || path.ends_with("*]") {
        found.push((path.clone(), nodes.to_vec()));
    }
    let members: Vec<&Value> =
        nodes.iter().filter_map(|node| node.as_object()).flat_map(|own| own.values()).collect();
    let is_alike = |member: &&Value| match (members[0].as_object(), member.as_object()) {
        (Some(first), Some(own)) => own.keys().any(|key| first.contains_key(key)),
        _ => members[0].is_array() && member.is_array(),
    };
    if members.len() > 1 && members.iter().all(is_alike) {
        return explore(path + ".*", &members, depth + 1, found);
    }
    for (key, _) in
        first.iter().filter(|(_, value)| value.is_array() || value.is_object()).take(MOST_FIELDS)
    {
        let is_plain = key.starts_with(char::is_alphabetic)
            && key.chars().all(|c| c.is_alphanumeric() || c == '_');
        let step = if is_plain { format!(".{key}") } else { format!("[{}]", toml_string(key)) };
        explore(
            format!("{path}{step}"),
            &Vec::from_iter(nodes.iter().map(|node| &node[key])),
            depth + 1,
            found,
        );
    }
}
