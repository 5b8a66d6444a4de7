//! Walking a receipt's JSON while remembering the way, so that a fault can be named and located.

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::json::{Json, span_of};
use crate::source::Source;
use crate::text::{cut_short, printable};

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    Key(&'a str),
    Index(usize),
}

/// A value and the way to it. A member that is absent reads as null.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub json: &'a Json<'a>,
    step: Step<'a>,
    parent: Option<&'a Node<'a>>,
    source: &'a Source,
}

pub type Checked<T = ()> = Result<T, Diagnostic>;

impl<'a> Node<'a> {
    pub fn root(json: &'a Json<'a>, source: &'a Source) -> Self {
        Self { json, step: Step::Root, parent: None, source }
    }

    pub fn get(&'a self, name: &'a str) -> Self {
        let (key, json) = self.json.member(name).unwrap_or((name, &Json::Null));
        Self { json, step: Step::Key(key), parent: Some(self), source: self.source }
    }

    pub fn items(&'a self) -> Checked<impl Iterator<Item = Self>> {
        let Json::Array(items) = self.json else { return Err(self.expected("a list")) };
        let item = |(index, json)| Self {
            json,
            step: Step::Index(index),
            parent: Some(self),
            source: self.source,
        };
        Ok(items.iter().enumerate().map(item))
    }

    pub fn is_null(&self) -> bool {
        self.json.is_null()
    }

    fn optional<T>(
        &self,
        what: &str,
        read: impl Fn(&'a Json<'a>) -> Option<T>,
    ) -> Checked<Option<T>> {
        if self.is_null() {
            return Ok(None);
        }
        read(self.json).map(Some).ok_or_else(|| self.expected(what))
    }

    /// Fails unless this is an object or empty. Any other value would read as one without members.
    pub fn object(&self) -> Checked {
        self.optional("an object", |json| matches!(json, Json::Object(_)).then_some(())).map(drop)
    }

    pub fn optional_str(&self) -> Checked<Option<&'a str>> {
        self.optional("text", Json::as_str)
    }

    /// Text that will be shown.
    pub fn optional_text(&self) -> Checked<Option<String>> {
        Ok(self.optional_str()?.map(|text| printable(text).into_owned()))
    }

    pub fn text(&self) -> Checked<String> {
        self.optional_text()?.filter(|text| !text.is_empty()).ok_or_else(|| self.expected("text"))
    }

    /// A quantity of tokens, time or money. The cap keeps every sum finite.
    pub fn amount(&self) -> Checked<Option<f64>> {
        self.optional("a number from 0 to 1e15", |json| {
            json.as_f64().filter(|n| (0.0..=1e15).contains(n))
        })
    }

    pub fn count(&self) -> Checked<Option<usize>> {
        let whole = |n: &f64| (0.0..=1e15).contains(n) && n.fract() == 0.0;
        self.optional("a whole number", |json| json.as_f64().filter(whole).map(|n| n as usize))
    }

    pub fn score(&self) -> Checked<f64> {
        let score = self.json.as_f64().filter(|n| (0.0..=1.0).contains(n));
        score.ok_or_else(|| self.expected("a score from 0 to 1"))
    }

    pub fn optional_score(&self) -> Checked<Option<f64>> {
        if self.is_null() { Ok(None) } else { self.score().map(Some) }
    }

    /// A list of at least one score.
    pub fn scores(&self) -> Checked<Vec<f64>> {
        let mut scores = Vec::with_capacity(self.json.items().len());
        for sample in self.items()? {
            scores.push(sample.score()?);
        }
        if scores.is_empty() { Err(self.invalid("is empty")) } else { Ok(scores) }
    }

    /// Fails if this field claims anything other than `recomputed`. An empty field claims nothing.
    pub fn agrees(&self, recomputed: &Json) -> Checked {
        if self.is_null() || self.json == recomputed {
            Ok(())
        } else {
            Err(self.mismatch(recomputed))
        }
    }

    pub fn is(&self, recomputed: impl Into<Option<f64>>) -> Checked {
        self.agrees(&recomputed.into().map_or(Json::Null, Json::Number))
    }

    pub fn counts(&self, recomputed: usize) -> Checked {
        self.is(recomputed as f64)
    }

    /// For a count that the format does not pin down. A fault is reported against `least`.
    pub fn is_within(&self, least: usize, most: usize) -> Checked {
        match self.count() {
            Ok(Some(count)) if (least..=most).contains(&count) => Ok(()),
            _ => self.counts(least),
        }
    }

    pub fn says<'t>(&self, recomputed: impl Into<Option<&'t str>>) -> Checked {
        self.agrees(
            &recomputed.into().map_or(Json::Null, |text| Json::String(text.to_owned().into())),
        )
    }

    pub fn mismatch(&self, recomputed: &Json) -> Diagnostic {
        let (stored, recomputed) = (show(self.json), show(recomputed));
        self.disagrees(&format!("is {stored}, but the raw data gives {recomputed}"))
    }

    /// An error for a field that is well formed, but does not follow from the raw data.
    pub fn disagrees(&self, predicate: &str) -> Diagnostic {
        Diagnostic { code: Code::RecomputeMismatch, ..self.invalid(predicate) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        match self.json {
            Json::Null => self.invalid(&format!("is missing; it must be {what}")),
            found => self.invalid(&format!("must be {what}, not {}", show(found))),
        }
    }

    pub fn invalid(&self, predicate: &str) -> Diagnostic {
        Diagnostic::error(Code::InvalidReceipt, format!("{} {predicate}", self.name()))
            .at(self.location())
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |node| node.parent)
    }

    /// The nearest key that stands in the text.
    pub fn location(&self) -> Location {
        let span = self.lineage().find_map(|node| {
            let key = match (node.step, node.json) {
                (Step::Key(key), _) => key,
                (_, Json::Object(members)) => &members.first()?.0,
                _ => return None,
            };
            span_of(key, &self.source.text)
        });
        self.source.locate(span.unwrap_or(0..0))
    }

    /// "`comparison.delta`", or "`mean` of case x (baseline)".
    fn name(&self) -> String {
        let mut path = String::new();
        for node in self.lineage() {
            let row = node.json.get("id").as_str().zip(node.json.get("mode").as_str());
            if let (Some((id, mode)), Step::Index(_)) = (row, node.step) {
                return match path.trim_start_matches('.') {
                    "" => format!("case {id} ({mode})"),
                    path => format!("`{path}` of case {id} ({mode})"),
                };
            }
            match node.step {
                Step::Root => {}
                Step::Key(key) => path.insert_str(0, &format!(".{key}")),
                Step::Index(index) => path.insert_str(0, &format!("[{index}]")),
            }
        }
        format!("`{}`", path.trim_start_matches('.'))
    }
}

fn show(json: &Json) -> String {
    cut_short(&json.canonical(None, 0), 80)
}
