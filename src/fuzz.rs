//! What must hold of each parser on any input. The fuzz targets and the property tests call these.
//!
//! Each function panics if a rule is broken, and otherwise says whether the input was free of errors.

#[cfg(test)]
mod mutants;

use std::sync::{Arc, LazyLock};

use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, FileName, any_error};
use crate::evidence::{Evidence, Fault, Query, Store, scenarios};
use crate::json::Json;
use crate::project::spec::{Aggregate, CsvSettings};
use crate::project::{Config, Page, PageKind, ReportSource};
use crate::prose::{Asked, Checker, Format, Prose, Strictness};
use crate::render::Site;
use crate::report::Report;
use crate::source::Source;
use crate::text::sha256;
use crate::version::Record;
use crate::version::diff::Difference;

const CODE: Code = Code::InvalidPage;

static EXAMPLE: LazyLock<Analysis> = LazyLock::new(Analysis::simulated);
static CHECKER: LazyLock<Checker> = LazyLock::new(|| EXAMPLE.checker(Strictness::default()));

static SITE: LazyLock<Site> = LazyLock::new(|| {
    Site::plan(&EXAMPLE, EXAMPLE.check_pages(&CHECKER), &CHECKER, &mut Vec::new())
});

fn decode(bytes: &[u8]) -> Option<Source> {
    Source::decode(bytes.to_vec(), FileName::AsTyped("input".to_owned()), CODE).ok()
}

/// Asserts that each highlight lies in its excerpt, and says whether there is no error.
fn located_and_clean(diagnostics: &[Diagnostic]) -> bool {
    for diagnostic in diagnostics {
        if let Some(at) = diagnostic.position() {
            assert!(at.excerpt.get(at.highlight.clone()).is_some(), "{diagnostic:?}");
        }
    }
    !any_error(diagnostics)
}

/// In every format, each span lies in the source on character boundaries.
pub fn prose(bytes: &[u8]) -> bool {
    let kind = PageKind::Essay(Default::default());
    let Some(Ok(page)) = decode(bytes).map(|source| Page::parse_loosely(kind, source)) else {
        return false;
    };
    let mut clean = true;
    for format in [Format::Markdown, Format::Html, Format::Plain] {
        let findings =
            CHECKER.check(&Prose { format, asked: Asked::ALL_ACTIONS, ..Prose::from(&page) });
        let figures = findings.figures.iter().map(|figure| &figure.span);
        let links = findings.references.iter().map(|link| &link.origin);
        let actions = findings.diagnostics.iter().flat_map(Diagnostic::actions);
        let edits = actions.flat_map(|action| &action.edits);
        for span in figures.chain(links).chain(edits.map(|edit| &edit.span)) {
            assert!(page.source.text.get(span.clone()).is_some(), "{format:?} {span:?}");
        }
        let checks = located_and_clean(&findings.diagnostics);
        if format == Format::Markdown {
            let renders = located_and_clean(SITE.write_alone(&page, findings).err().as_slice());
            clean = checks && renders;
        }
    }
    clean
}

/// Canonical JSON is its own canonical form, and a receipt that is sealed afresh reads or is refused.
pub fn receipt(bytes: &[u8]) -> bool {
    let Some(source) = decode(bytes) else { return false };
    let json = match Json::parse(&source, CODE) {
        Ok(json) => json,
        Err(error) => return located_and_clean(&[error]),
    };
    let canonical = json.canonical(Some("receipt_hash"), 0);
    let again = Source::new(source.name.clone(), &canonical);
    assert_eq!(
        Json::parse(&again, CODE).map(|json| json.canonical(None, 0)).as_ref(),
        Ok(&canonical)
    );
    let sealed =
        canonical.replacen('{', &format!("{{\"receipt_hash\":\"{}\",", sha256(&canonical)), 1);
    let mut found = Vec::new();
    if let Some(receipt) =
        crate::receipt::verify(&Source::new(source.name.clone(), sealed), &mut found)
    {
        crate::reading::OwnVerdict::of(&receipt.into());
    }
    located_and_clean(&found)
}

/// The configuration, and a report's front matter as far as its tallies.
pub fn settings(bytes: &[u8]) -> bool {
    let Some(source) = decode(bytes) else { return false };
    let is_config = located_and_clean(Config::parse(&source).err().as_slice());
    let mut found = Vec::new();
    match ReportSource::parse("input", source) {
        Ok(written) => drop(Report::read(
            &written,
            &Store::new(&EXAMPLE.ledger.facts.archive),
            &EXAMPLE.project.config,
            &mut found,
        )),
        Err(error) => found.push(error),
    }
    located_and_clean(&found) || is_config
}

/// A trial log and the source of named figures, as CSV, JSON Lines and YAML.
pub fn evidence(bytes: &[u8]) -> bool {
    let mut clean = false;
    for path in ["input.csv", "input.jsonl", "input.yaml"] {
        let Some(source) = decode(bytes) else { return false };
        let mut found = Vec::new();
        match Evidence::parse(path, source) {
            Ok(file) => {
                let mut files = vec![file.into()];
                select_figures(&files);
                scenarios("input", &mut files, &CsvSettings::default(), &mut found);
            }
            Err(error) => found.push(error),
        }
        clean |= located_and_clean(&found);
    }
    clean
}

fn select_figures(files: &[Arc<Evidence>]) {
    let (mut found, settings) = (Vec::new(), CsvSettings::default());
    for path in ["$[?@.run > 1].held", "$[?@.run == 1].run", "$[*].*", "$[-1].run"] {
        let query = Query::parse(path).expect("valid");
        let selection = query.select(files, Some(Aggregate::Mean), &settings);
        if let Err(Fault::File(error)) = selection {
            found.push(error);
        }
    }
    located_and_clean(&found);
}

/// A published record, sealed afresh so that its lines are read.
pub fn record(bytes: &[u8]) -> bool {
    let Some(source) = decode(bytes) else { return false };
    let lines = source.text.lines().filter(|line| !line.is_empty() && !line.starts_with("#seal\t"));
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    match Record::parse(&Source::new(
        source.name.clone(),
        format!("#seal\t{}\n{text}", sha256(&text)),
    )) {
        Ok(record) => {
            Difference::between(&Default::default(), &record.snapshot).sections();
            true
        }
        Err(error) => located_and_clean(&[error]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    /// Pieces that reach deep into the scanner, with `|` between them.
    const PIECES: &str = "Report #7|Report 1| improved| of the |3|0.05|,|.|−|-|±|%|$|[|]|![|](chart:7)|\
        ](fig:site/reports)|](fig:none \"a\")|<a href=|<b data-fig=\"site/skills\">|</b>|<noscript>|>|\
        &nbsp;|&#50;|`|*|~~|\n|\n\n|\r|\n# |\n> |\n- |+++\ntitle = \"|\"\n+++\n|\\|twenty|July |v1.0|run ";

    fn piece() -> impl Strategy<Value = String> {
        let pieces: Vec<_> = PIECES.split('|').map(String::from).collect();
        prop_oneof![3 => prop::sample::select(pieces), 1 => any::<char>().prop_map(String::from)]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn spans_are_valid_on_any_text(pieces in prop::collection::vec(piece(), 0..40)) {
            super::prose(pieces.concat().as_bytes());
        }
    }
}
