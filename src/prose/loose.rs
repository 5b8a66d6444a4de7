//! The numbers that nothing has accounted for, and references to reports that do not exist.

use super::claim::{Claim, numeral_at};
use super::nouns::is_unit_noun;
use super::pass::{Pass, Use, Work};
use super::scan::Kind;
use super::{Format, agree};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::fact::Value;

const NOT_OURS: &str =
    "for someone else's report, link to it or write [Report N](fig:none \"whose it is\")";
const SUGGESTED: usize = 3;

fn how_to_cite(written: &str, format: Format) -> String {
    match format {
        Format::Markdown => format!(
            "cite it as [{written}](fig:KEY), link its source, or give a reason: [{written}](fig:none \"why\")"
        ),
        Format::Html => format!(
            "cite it as <span data-fig=\"KEY\">{written}</span>, link its source, or use data-fig=\"none\" with a title"
        ),
        Format::Plain => {
            "plain text has no citations: only a tally after its report's name is checked"
                .to_owned()
        }
    }
}

impl Pass<'_> {
    pub(super) fn loose_numbers(&mut self, work: &mut Work) {
        let (paragraph, tokens) = (work.paragraph, &work.paragraph.tokens);
        let mut attributed = None;
        for (at, token) in tokens.list.iter().enumerate() {
            match (&token.kind, work.uses[at]) {
                (Kind::Report { id, known: false }, Use::Free) => {
                    let error = self.error(
                        Code::UnknownReport,
                        paragraph,
                        at..at + 1,
                        format!("there is no report {id}"),
                    );
                    self.report(error.help(NOT_OURS));
                }
                (Kind::Number(numeral), Use::Sourced(link))
                    if numeral.is_figure() && attributed != Some(link) =>
                {
                    attributed = Some(link);
                    self.attribute(paragraph, &paragraph.block.links[link], None);
                }
                (Kind::Number(numeral), Use::Free) if numeral.is_figure() => {
                    let written: String = tokens.text_of(at).chars().take(40).collect();
                    let error = self.error(
                        Code::UncheckedFigure,
                        paragraph,
                        at..at + 1,
                        format!("nothing checks “{written}”"),
                    );
                    let severity =
                        if self.checker.strict { Severity::Error } else { Severity::Warning };
                    let mut diagnostic = Diagnostic { severity, ..error };
                    if let Some(hint) = work.hints.get(&at) {
                        diagnostic =
                            diagnostic.note(format!("this looks like a tally, but {hint}"));
                    }
                    if let Err(why) = numeral.magnitude {
                        diagnostic = diagnostic.note(why);
                    } else if self.may_suggest() {
                        diagnostic = self.suggest_facts(work, at, diagnostic);
                    }
                    self.findings.counts.unchecked += 1;
                    self.report(diagnostic.help(how_to_cite(&written, self.prose.format)));
                }
                _ => {}
            }
        }
    }

    /// Lists facts that the number would agree with. That proves nothing, so it changes nothing.
    fn suggest_facts(&mut self, work: &Work, at: usize, diagnostic: Diagnostic) -> Diagnostic {
        let (paragraph, ledger) = (work.paragraph, self.checker.ledger);
        let tokens = &paragraph.tokens;
        let Some(first) = numeral_at(tokens, at) else { return diagnostic };
        let claim = Claim::single(first, at);
        let named: Vec<String> = paragraph.nearest(at).map_or_else(
            || paragraph.candidates(at, &work.around),
            |mention| vec![mention.id.clone()],
        );
        // With no report in sight, a small site can still be searched whole.
        let prefixes = if named.is_empty() {
            self.checker
                .names
                .reports()
                .take(20)
                .map(str::to_owned)
                .chain(["site".to_owned()])
                .collect()
        } else {
            named
        };
        let labels = self
            .checker
            .vocabulary
            .after_count(tokens, at + 1 + usize::from(is_unit_noun(tokens, at + 1)))
            .map_or(&[][..], |phrase| phrase.labels);
        let next = tokens.word(at + 1).unwrap_or("/").to_lowercase();
        for prefix in &prefixes {
            self.searched.entry(prefix.clone()).or_insert_with(|| ledger.facts.under(prefix));
        }
        let mut keys: Vec<_> = prefixes
            .iter()
            .flat_map(|prefix| &self.searched[prefix])
            .filter(|fact| {
                matches!(fact.value, Value::Count { .. })
                    || !claim.first.is_count()
                    || fact.value.scalar().is_some_and(|(_, x)| x.abs() >= 10.0)
            })
            .filter(|fact| agree::check(&claim, &fact.value, &[], tokens.text).is_ok())
            .map(|fact| {
                let fits = fact
                    .counted_label()
                    .map_or(fact.key.ends_with(&next), |label| labels.contains(&label));
                (!fits, fact.key.matches('/').count(), !fact.key.contains("/tally/"), &fact.key)
            })
            .collect();
        keys.sort();
        // Where the words after the number fit some of them, the others are coincidence.
        if keys.first().is_some_and(|(unfit, ..)| !unfit) {
            keys.retain(|(unfit, ..)| !unfit);
        }
        let shown: Vec<_> = keys.iter().take(SUGGESTED).map(|(.., key)| key.as_str()).collect();
        match keys.len() {
            0 => diagnostic,
            1..=SUGGESTED => diagnostic.note(format!("it could be {}", shown.join(" or "))),
            all => diagnostic.note(format!(
                "it could be {}, or {} more",
                shown.join(", "),
                all - SUGGESTED
            )),
        }
    }
}
