//! Unmarked tallies: a count directly before a label.

use super::claim::{Claim, denominator_at};
use super::nouns::is_unit_noun;
use super::pass::{Binding, Fixable, Pass, Use, Work};
use super::scan::{Style, Tokens};
use super::vocabulary::Phrase;
use super::{doubt, history};
use crate::fact::{LookupError, Value};
use crate::reading::Label;
use crate::text::listed;

/// What may stand between the tallies of one list.
pub const SEPARATORS: [&str; 14] =
    [",", ";", "·", "•", "/", "|", "and", "&", "+", "-", "–", "—", "(", ")"];

pub struct Unmarked<'a> {
    pub start: usize,
    pub total: Option<usize>,
    pub phrase: Phrase<'a>,
    /// The token after its last.
    pub end: usize,
}

/// The report that a list of tallies is about.
struct Subject {
    id: String,
    version: Option<String>,
    named_in_sentence: bool,
}

impl<'a> Pass<'a> {
    pub(super) fn tallies(&mut self, work: &mut Work) {
        let tokens = &work.paragraph.tokens;
        let (mut found, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            let tally = self.unmarked_at(tokens, at).filter(|_| work.uses[at] != Use::Taken);
            at = tally.as_ref().map_or(at + 1, |tally| tally.end);
            found.extend(tally);
        }
        let in_one_list = |a: &Unmarked, b: &Unmarked| {
            b.start - a.end <= 3
                && (a.end..b.start).all(|at| tokens.is(at, &SEPARATORS) || is_unit_noun(tokens, at))
        };
        for list in found.chunk_by(in_one_list) {
            let subject = self.subject(work, list);
            for tally in list {
                let bound = subject
                    .as_ref()
                    .map_err(String::clone)
                    .and_then(|subject| self.bind(work, tally, subject));
                match bound {
                    Ok(()) => work.uses[tally.start..tally.end].fill(Use::Taken),
                    Err(hint) => drop(work.hints.insert(tally.start, hint)),
                }
            }
        }
    }

    fn unmarked_at(&self, tokens: &Tokens, start: usize) -> Option<Unmarked<'a>> {
        let vocabulary = &self.checker.vocabulary;
        let is_count = |at: &usize| tokens.number(*at).is_some_and(|numeral| numeral.is_count());
        tokens
            .number(start)
            .filter(|numeral| numeral.style == Style::Digits && numeral.is_count())?;
        let total = denominator_at(tokens, start + 1).filter(is_count);
        let phrase = vocabulary.after_count(tokens, total.unwrap_or(start) + 1)?;
        // "3 improved out of 10", but not "3 improved / 2 regressed".
        let trailing = denominator_at(tokens, phrase.end).filter(is_count).filter(|at| {
            total.is_none()
                && !tokens.is(phrase.end, &["/"])
                && vocabulary.after_count(tokens, at + 1).is_none()
        });
        Some(Unmarked {
            start,
            total: total.or(trailing),
            phrase,
            end: trailing.map_or(phrase.end, |at| at + 1),
        })
    }

    /// Finds the report from the text alone, never from which one would agree.
    fn subject(&mut self, work: &Work, list: &[Unmarked]) -> Result<Subject, String> {
        let (paragraph, start) = (work.paragraph, list[0].start);
        let nearest = paragraph.nearest(start);
        let id = match nearest {
            Some(mention) if mention.listed => {
                return Err("it follows a list of reports".to_owned());
            }
            Some(mention) if paragraph.is_aside(mention, start) => {
                return Err(format!("report {} is named only in an aside", mention.id));
            }
            Some(mention) => mention.id.clone(),
            None => match &paragraph.candidates(start, &work.around)[..] {
                [] => return Err("no report is named before it".to_owned()),
                [only] => only.clone(),
                several => {
                    return Err(format!(
                        "it could be about report {}",
                        listed(several).replace(" and ", " or ")
                    ));
                }
            },
        };
        let report = self.checker.ledger.facts.reports.get(&id);
        report
            .and_then(|report| doubt::about_list(work, list, report, self.checker))
            .map_or(Ok(()), Err)?;
        let version = history::version(&paragraph.tokens, start, nearest)?;
        let ledger = self.checker.ledger;
        let is_superseded = |version: &&String| {
            ledger
                .get(&format!("{id}@{version}/date"))
                .is_ok_and(|then| then.superseded_by.is_some())
        };
        if let Some(heading) = work
            .around
            .version
            .as_ref()
            .filter(is_superseded)
            .filter(|_| nearest.is_none() && version.is_none())
        {
            return Err(format!("it stands under a heading about v{heading}"));
        }
        let since = nearest.map_or(paragraph.sentence(start).start, |mention| mention.at);
        let cited =
            work.cited_tallies[..work.cited_tallies.partition_point(|(at, _)| *at < start)].last();
        let own = self
            .fact(&format!("{id}/rows"))
            .map_or(String::new(), |rows| rows.fact.key.replace("/rows", "/tally"));
        if let Some((_, other)) = cited.filter(|(at, tally)| {
            *at >= since && *tally != own && version.is_none() && report.is_some()
        }) {
            return Err(format!(
                "it follows a figure of {other}, which is not the headline tally of report {id}"
            ));
        }
        Ok(Subject { id, version, named_in_sentence: nearest.is_some() })
    }

    /// Checks one tally, or says why it cannot be.
    fn bind(&mut self, work: &Work, tally: &Unmarked, subject: &Subject) -> Result<(), String> {
        let (paragraph, id) = (work.paragraph, &subject.id);
        let tokens = &paragraph.tokens;
        doubt::about_one(paragraph, tally, self.checker).map_or(Ok(()), Err)?;
        if !self.checker.names.is_report(id) {
            return Err(format!("there is no report {id}"));
        }
        let owner = match &subject.version {
            Some(version) => match self.checker.ledger.record(id, version) {
                Err(LookupError::Unknown(why)) => return Err(why),
                _ => format!("{id}@{version}"),
            },
            None => id.clone(),
        };
        for &label in tally.phrase.labels {
            let cited = match self.fact(&format!("{owner}/tally/{label}")) {
                Ok(cited) => cited,
                Err(LookupError::Faulty) => {
                    self.block(
                        paragraph.block.span(tokens.range(tally.start..tally.end)),
                        &format!("{owner}/tally/{label}"),
                    );
                    return Ok(());
                }
                Err(LookupError::Unknown(_)) => continue,
            };
            let Some(claim) = Claim::count(tokens, tally.start, tally.total) else { continue };
            let stated = claim.second.as_ref().and_then(|(_, total)| total.magnitude.ok());
            let of_the = tally.total.is_some_and(|total| tokens.is_definite(total));
            if let Value::Count { n, of } = cited.fact.value
                && Label::is_class(label)
                && of_the
                && of != Some(n)
                && stated == Some(n.into())
            {
                return Err(format!(
                    "it is some part of those that {label}, and the text does not say which"
                ));
            }
            let fixable =
                if subject.named_in_sentence { Fixable::UnlessStale } else { Fixable::Never };
            let binding = Binding {
                cited,
                tokens: tally.start..tally.end,
                link: None,
                absolute: false,
                fixable,
            };
            self.judge_claim(paragraph, &binding, &claim, None);
            return Ok(());
        }
        Err(format!("the headline tally of report {id} has no such label"))
    }
}
