//! The links that `cite` could write in a text, and whether writing them does just what it should.

use std::collections::BTreeSet;
use std::ops::Range;

use super::texts::{Text, Texts};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::edit::{Action, Edits, Remedy};
use crate::prose::{Asked, Findings, Format, Standing};
use crate::seen;
use crate::source::Source;

/// How often the links that are left are tried again, once some have been found at fault.
const ROUNDS: usize = 8;

fn start(found: &Diagnostic) -> usize {
    found.position().map_or(0, |at| at.span.start)
}

/// A text whose diagnostics have the links that would answer them.
pub struct Proposals<'t> {
    texts: &'t Texts<'t>,
    text: Text,
}

/// The parts of a text that are accounted for, in order.
struct Accounted(Vec<Range<usize>>);

impl Accounted {
    fn of(findings: &Findings) -> Self {
        let right = findings
            .figures
            .iter()
            .filter(|it| !matches!(it.standing, Standing::Checked { agrees: false, .. }));
        Self(right.map(|it| it.span.clone()).collect())
    }

    fn holds(&self, at: usize) -> bool {
        self.0[..self.0.partition_point(|it| it.start <= at)].last().is_some_and(|it| at < it.end)
    }
}

impl<'t> Proposals<'t> {
    pub fn of(texts: &'t Texts<'t>, source: Source) -> Result<Self, Diagnostic> {
        let mut own = Self { texts, text: texts.check(source, Asked::ALL_ACTIONS)? };
        for found in &mut own.text.findings.diagnostics {
            // `cite` changes no number, and a wrong one is for its author to look at.
            let is_unchecked = matches!(
                found.code,
                Code::UncheckedFigure | Code::UnreadClaim | Code::FittedColumn
            );
            for action in found.actions_mut() {
                if action.remedy == Remedy::Correct || !(is_unchecked || action.is_sure) {
                    (action.edits, action.is_sure) = (Vec::new(), false);
                }
            }
        }
        for round in 0..=ROUNDS {
            let sure = Vec::from_iter(own.sure());
            let mut faults = own.faults(&sure);
            if faults.is_empty() {
                break;
            } else if round == ROUNDS {
                faults = sure.iter().map(|(at, _)| *at).collect();
            }
            let all = own.text.findings.diagnostics.iter_mut();
            all.filter(|it| faults.contains(&start(it))).for_each(Diagnostic::leave_to_author);
        }
        Ok(own)
    }

    pub fn source(&self) -> &Source {
        &self.text.page.source
    }

    /// In order, each diagnostic that a link could answer, with where it starts.
    pub fn all(&self) -> impl Iterator<Item = (usize, &Diagnostic)> {
        let all = self.text.findings.diagnostics.iter();
        all.filter(|it| it.actions().any(|it| !it.edits.is_empty())).map(|it| (start(it), it))
    }

    /// The links that may be written without asking, each with where its diagnostic starts.
    pub fn sure(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.all().filter_map(|(at, found)| Some((at, found.sure_action()?)))
    }

    /// Checks the text with some links in it, and gives the places of those that are at fault. Each
    /// must pass, and none may change what a reader sees, bring an error or silence a diagnostic.
    pub fn faults(&self, links: &[(usize, &Action)]) -> BTreeSet<usize> {
        if links.is_empty() {
            return BTreeSet::new();
        }
        let (source, before) = (self.source(), &self.text.findings);
        let edits = Edits::from_iter(links.iter().flat_map(|(_, link)| &link.edits));
        let edited = source.with_text(edits.apply(&source.text));
        let Ok(Text { page, findings: after, .. }) = self.texts.check(edited, Asked::Actions(0..0))
        else {
            return links.iter().map(|(at, _)| *at).collect();
        };
        let said = |findings: &Findings, moved: &dyn Fn(usize) -> usize| {
            let all = findings.diagnostics.iter().filter(|it| it.severity > Severity::Note);
            BTreeSet::from_iter(all.map(|it| (moved(start(it)), it.code)))
        };
        let (old, new) = (said(before, &|at| edits.moved(at)), said(&after, &|at| at));
        let (was, is) = (Accounted::of(before), Accounted::of(&after));
        let is_open = |code: &Code| matches!(code, Code::UncheckedFigure | Code::UnreadClaim);

        // Places in the new text.
        let linked = Vec::from_iter(links.iter().map(|(at, _)| edits.moved(*at)));
        let kept = was.0.iter().map(|it| edits.moved(it.start));
        let silenced = old.difference(&new).map(|(at, _)| *at);
        let mut faults = Vec::from_iter(
            linked.iter().copied().chain(kept).chain(silenced).filter(|at| !is.holds(*at)),
        );
        faults.extend(new.difference(&old).filter(|(_, code)| !is_open(code)).map(|(at, _)| *at));
        let nearest = |at: usize| {
            let next = linked.partition_point(|it| *it < at).min(linked.len() - 1);
            let place = [next.saturating_sub(1), next]
                .into_iter()
                .min_by_key(|it| linked[*it].abs_diff(at));
            links[place.unwrap_or(next)].0
        };
        let mut blamed = BTreeSet::from_iter(faults.into_iter().map(nearest));
        if self.text.format == Format::Markdown {
            for block in changed_blocks(self.text.page.markdown(), page.markdown()) {
                let [from, to] = [block.start, block.end].map(|at| {
                    links.partition_point(|(own, _)| *own < at.saturating_add(page.body))
                });
                blamed.extend(links[from..to].iter().map(|(at, _)| *at));
            }
        }
        blamed
    }
}

/// The paragraphs, lists and tables of a text that a reader would see otherwise in another.
fn changed_blocks(before: &str, after: &str) -> Vec<Range<usize>> {
    let [old, new] = [before, after].map(seen::words);
    let [old, new] =
        [&old, &new].map(|words| Vec::from_iter(words.chunk_by(|a, b| a.block == b.block)));
    let is_same = |place: usize| {
        let texts = [&old, &new].map(|all| {
            Vec::from_iter(all.get(place).copied().into_iter().flatten().map(|it| &it.text))
        });
        texts[0] == texts[1]
    };
    // Footnotes come last, wherever they stand.
    let starts = BTreeSet::from_iter(old.iter().map(|words| words[0].block));
    let block =
        |start: usize| start..starts.range(start + 1..).next().copied().unwrap_or(usize::MAX);
    (0..old.len())
        .filter(|place| !is_same(*place))
        .map(|place| block(old[place][0].block))
        .collect()
}
