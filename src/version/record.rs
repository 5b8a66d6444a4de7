//! The file that freezes one version: sorted lines of tab-separated fields.

use std::borrow::Cow;

use chrono::NaiveDate;

use super::meaning::Meaning;
use super::snapshot::{Method, Sealed};
use super::{Citations, Snapshot, Version};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::Value;
use crate::reading::Arms;
use crate::source::Source;
use crate::text::sha256;

/// Format 2 adds the `#cited` lines, and format 3 what each fact means. Only the last is written.
const FORMATS: [&str; 3] = ["1", "2", "3"];
const CODE: Code = Code::UnamendedChange;

#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub report: String,
    pub version: Version,
    pub date: NaiveDate,
    pub note: Option<String>,
    /// The keys, or prefixes of keys, that the note is a caveat on.
    pub caveats: Vec<String>,
    /// The version before this one, and its seal.
    pub previous: Option<(Version, String)>,
    /// The hash of the Markdown frozen beside the record.
    pub text_hash: String,
    pub snapshot: Snapshot,
    /// The hash of all other lines. Empty while the version is only proposed.
    pub seal: String,
}

fn escape(field: &str) -> String {
    field.replace('\\', "\\\\").replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r")
}

fn unescape(field: &str) -> Cow<'_, str> {
    if !field.contains('\\') {
        return field.into();
    }
    let parts = field
        .split("\\\\")
        .map(|part| part.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r"));
    parts.collect::<Vec<_>>().join("\\").into()
}

fn line<S: AsRef<str>>(fields: impl IntoIterator<Item = S>) -> String {
    let fields: Vec<_> = fields.into_iter().map(|field| escape(field.as_ref())).collect();
    fields.join("\t").trim_end_matches('\t').to_owned() + "\n"
}

/// A key, a value in three fields, and what it means.
fn fact_fields(
    key: &str,
    value: &Value,
    meaning: Option<&Meaning>,
) -> impl Iterator<Item = String> {
    [key.to_owned()]
        .into_iter()
        .chain(value.fields())
        .chain(meaning.into_iter().flat_map(Meaning::fields))
}

/// The fields after a key. Empty fields at the end of a line are left out.
fn read_fact(fields: &[&str]) -> Option<(Value, Option<Meaning>)> {
    let field = |place: usize| fields.get(place).copied().unwrap_or_default();
    let meaning = match fields.get(3..) {
        None | Some([]) => None,
        Some(rest) => Some(Meaning::from_fields(rest)?),
    };
    Some((Value::from_fields(field(0), field(1), field(2))?, meaning))
}

impl Record {
    /// Sets the seal from everything else.
    pub fn sealed(mut self) -> Self {
        self.seal = sha256(self.lines().concat());
        self
    }

    /// Whether this is the version that `publish` or `amend` is checking, and may yet refuse.
    pub fn is_proposed(&self) -> bool {
        self.seal.is_empty()
    }

    /// Whether this was made straight after `last`, or as the first version if that is None.
    pub fn follows(&self, last: Option<&Self>) -> bool {
        self.previous == last.map(|last| (last.version.clone(), last.seal.clone()))
    }

    fn lines(&self) -> Vec<String> {
        let snapshot = &self.snapshot;
        let mut lines = vec![
            line(["#format", FORMATS[2]]),
            line(["#report", &self.report]),
            line(["#version", &self.version.to_string()]),
            line(["#date", &self.date.to_string()]),
            line(["#text", &self.text_hash]),
        ];
        lines.extend(self.note.iter().map(|note| line(["#note", note])));
        lines.extend(self.caveats.iter().map(|key| line(["#caveat", key])));
        lines.extend(
            self.previous
                .iter()
                .map(|(version, seal)| line(["#previous", &version.to_string(), seal])),
        );
        lines.extend(snapshot.evidence.iter().map(|(path, hash)| line(["#evidence", path, hash])));
        for (key, Method { name, reading, unit, rule, floor, columns, arms }) in &snapshot.methods {
            let (columns, arms) = (columns.join(","), arms.map(Arms::key).unwrap_or_default());
            lines.push(line([
                "#comparison", key, name, reading, unit, rule, floor, &columns, &arms,
            ]));
        }
        for ((column, row), sealed) in &snapshot.receipts {
            let traits = sealed.traits.iter().map(|(name, value)| format!("{name}={value}"));
            lines.push(line(
                ["#receipt", column, row, &sealed.hash]
                    .map(str::to_owned)
                    .into_iter()
                    .chain(traits),
            ));
        }
        lines.extend(
            snapshot
                .facts
                .iter()
                .map(|(key, value)| line(fact_fields(key, value, snapshot.meanings.get(key)))),
        );
        if let Some(Citations { values, meanings }) = &snapshot.cited {
            let fields =
                values.iter().map(|(key, value)| fact_fields(key, value, meanings.get(key)));
            lines
                .extend(fields.map(|fields| line(["#cited".to_owned()].into_iter().chain(fields))));
        }
        lines.sort();
        lines
    }

    pub fn to_text(&self) -> String {
        let mut lines = self.lines();
        lines.push(line(["#seal", &self.seal]));
        lines.sort();
        lines.concat()
    }

    /// An error if a record is in a format that this driftpress does not know.
    pub fn check_format(source: &Source) -> Result<(), Diagnostic> {
        let format = source.text.lines().find_map(|line| line.strip_prefix("#format\t"));
        let number = format.filter(|it| it.parse::<u32>().is_ok() && !FORMATS.contains(it));
        let Some(number) = number else { return Ok(()) };
        let message = format!("this record is in format {number}, which needs a newer driftpress");
        let error = Diagnostic::error(CODE, message).at(&source.name);
        Err(error.help("install the driftpress that published it, or a later one"))
    }

    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        if let Some(conflict) = source.conflict(CODE) {
            return Err(conflict);
        }
        let lines = || source.text.lines().enumerate().filter(|(_, line)| !line.is_empty());
        let header =
            |name: &str| lines().find_map(|(_, line)| line.strip_prefix(name)?.strip_prefix('\t'));
        let whole = |message: String| Diagnostic::error(CODE, message).at(&source.name);
        Self::check_format(source)?;
        let sealed_lines = lines().filter(|(_, line)| !line.starts_with("#seal\t"));
        let seal = sha256(sealed_lines.flat_map(|(_, line)| [line, "\n"]).collect::<String>());
        if header("#seal") != Some(&seal) {
            return Err(whole("this published record has been edited".to_owned()));
        }
        let required = |name: &str| {
            header(name).ok_or_else(|| whole(format!("this record has no {name} line")))
        };
        let cited = match header("#format") {
            None | Some("1") => None,
            Some("2" | "3") => Some(Citations::default()),
            Some(_) => return Err(whole("this record's format is not a number".to_owned())),
        };
        let mut record = Self {
            report: required("#report")?.to_owned(),
            version: required("#version")?.parse().map_err(whole)?,
            date: required("#date")?
                .parse()
                .map_err(|_| whole("this record's date is not a date".to_owned()))?,
            text_hash: required("#text")?.to_owned(),
            note: header("#note").map(|note| unescape(note).into_owned()),
            caveats: Vec::new(),
            previous: None,
            snapshot: Snapshot { cited, ..Snapshot::default() },
            seal,
        };
        for (index, line) in lines() {
            let fields: Vec<Cow<str>> = line.split('\t').map(unescape).collect();
            if record.read_line(&fields.iter().map(Cow::as_ref).collect::<Vec<_>>()).is_none() {
                let start = source.line_start(index + 1);
                let message = "this line of a published record cannot be read";
                return Err(source.error(CODE, start..start + line.len(), message));
            }
        }
        Ok(record)
    }

    fn read_line(&mut self, fields: &[&str]) -> Option<()> {
        let snapshot = &mut self.snapshot;
        match *fields {
            ["#caveat", key] => self.caveats.push(key.to_owned()),
            ["#previous", version, seal] => {
                self.previous = Some((version.parse().ok()?, seal.to_owned()))
            }
            ["#evidence", path, hash] => {
                drop(snapshot.evidence.insert(path.to_owned(), hash.to_owned()))
            }
            ["#comparison", key, name, reading, unit, rule, floor, columns, ref rest @ ..] => {
                let arms = rest.first().and_then(|key| Arms::from_key(key));
                let [name, reading, unit, rule, floor] =
                    [name, reading, unit, rule, floor].map(str::to_owned);
                let columns = columns.split(',').map(str::to_owned).collect();
                snapshot.methods.insert(
                    key.to_owned(),
                    Method { name, reading, unit, rule, floor, columns, arms },
                );
            }
            ["#receipt", column, row, hash, ref traits @ ..] => {
                let traits = traits
                    .iter()
                    .filter_map(|pair| pair.split_once('='))
                    .map(|(name, value)| (name.to_owned(), value.to_owned()));
                snapshot.receipts.insert(
                    (column.to_owned(), row.to_owned()),
                    Sealed { hash: hash.to_owned(), traits: traits.collect() },
                );
            }
            ["#cited", key, ref value @ ..] if let Some(cited) = &mut snapshot.cited => {
                let (value, meaning) = read_fact(value)?;
                cited.values.insert(key.to_owned(), value);
                cited.meanings.extend(meaning.map(|meaning| (key.to_owned(), meaning)));
            }
            [other, ..] if other.starts_with('#') => {}
            [key, ref value @ ..] => {
                let (value, meaning) = read_fact(value)?;
                snapshot.facts.insert(key.to_owned(), value);
                snapshot.meanings.extend(meaning.map(|meaning| (key.to_owned(), meaning)));
            }
            _ => return None,
        }
        Some(())
    }

    /// The address of this version's page.
    pub fn address(&self) -> String {
        format!("reports/{}/v{}/", self.report, self.version)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::analysis::Analysis;
    use crate::diagnostic::FileName;
    use crate::fact::{Kind, Measure, Subject};

    /// Every subject and measure of the samples, as its fields give it back.
    #[test]
    fn a_fact_keeps_its_meaning() {
        for analysis in [Analysis::simulated(), Analysis::with_rare_settings()] {
            for fact in analysis.ledger.under("") {
                let fields = Meaning::of(&fact).fields();
                let fields: Vec<&str> = fields.iter().map(String::as_str).collect();
                assert_eq!(Meaning::from_fields(&fields), Some(Meaning::of(&fact)), "{}", fact.key);
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_record_reads_back_whole(note in "[a\\\\tn\t\r\n é#]{1,12}", mean in -1.0..1.0f64, n in 0..99usize) {
            let facts = [("1/a", Value::text(&note)), ("1/b", Value::Band(Kind::Move, mean, 0.5)), ("1/c", Value::share(n, 99))];
            let facts = facts.map(|(key, value)| (key.to_owned(), value));
            let subject = Subject { skill: Some(note.as_str().into()), models: ["a=b".into(), "c".into()].into(), run: Some(2), ..Subject::default() };
            let meaning = Meaning { measure: Measure::Lift, subject: subject.into(), part: None };
            let meanings = facts.clone().map(|(key, _)| (key, meaning.clone()));
            let cited = Some(Citations { values: facts.clone().into(), meanings: meanings.clone().into() });
            let record = Record {
                report: "1".into(),
                version: Version::first().next(),
                date: NaiveDate::default(),
                note: Some(note),
                caveats: vec!["1/b".into()],
                previous: Some((Version::first(), "ab".into())),
                text_hash: "cd".into(),
                snapshot: Snapshot { facts: facts.into(), meanings: meanings.into_iter().collect(), cited, ..Snapshot::default() },
                seal: String::new(),
            }
            .sealed();
            let text = record.to_text();
            prop_assert!(text.lines().is_sorted());
            for text in [text.replace('\n', "\r\n"), text] {
                let parsed = Record::parse(&Source::new(FileName::AsTyped("v.tsv".into()), text));
                prop_assert_eq!(parsed.as_ref(), Ok(&record));
            }
        }
    }
}
