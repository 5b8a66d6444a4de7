//! Which report an unmarked figure is about, and which version of it.

use super::catalog::Owner;
use super::clue::{Clue, Context, Scope, Tie};
use super::doubt::{Doubt, Unbound};
use super::statement::Statement;
use crate::fact::{LookupError, Name};
use crate::prose::scan::{Cursor, Facet, Mention, Said, Stance};
use crate::term::Word;
use crate::text::listed;
use crate::version::Ledger;

/// How many mentions before a figure are searched for its report.
const REACH: usize = 64;

/// A report, and how the text gave it.
pub struct Named {
    pub report: Name,
    /// Whether the figure's own sentence names it.
    pub is_in_sentence: bool,
    /// What makes it less than sure.
    pub caution: Option<Doubt>,
}

impl Named {
    fn new(report: &Name, is_in_sentence: bool) -> Self {
        Self { report: report.clone(), is_in_sentence, caution: None }
    }
}

impl<'a> Statement<'_, 'a> {
    /// Finds the report from the text alone, never from which one would agree.
    pub fn report<'f>(&self) -> Result<Named, Unbound<'f>> {
        if let Some(id) = self.one_report(|clue| self.is_attached(clue))? {
            return Ok(Named::new(id, true));
        }
        let later = self.one_report(|clue| clue.scope.is_in_sentence() && self.is_later(clue))?;
        if let Some(named) = self.report_before()? {
            let differs = later.is_some_and(|later| *later != named.report);
            return if differs && !self.figure.is_plain_tally {
                Err(Doubt::SeveralReports.into())
            } else {
                Ok(named)
            };
        }
        let is_above = |clue: &Clue| {
            matches!(clue.scope, Scope::Header | Scope::Lead) && clue.tie == Tie::Firm
        };
        let (above, around) = (self.one_report(is_above)?, self.reports_around());
        match (later, above, &around[..]) {
            (Some(id), ..) if !self.figure.is_plain_tally => Ok(Named::new(id, true)),
            (_, Some(id), _) | (_, _, [id]) => Ok(Named::new(id, false)),
            (Some(id), ..) => Ok(Named::new(id, true)),
            (_, _, []) => Err(Doubt::NoReport.into()),
            (_, _, several) => {
                let detail = format!(
                    "it could be about report {}",
                    listed(several).replace(" and ", " or ")
                );
                Err(Unbound::because(Doubt::SeveralReports, detail))
            }
        }
    }

    /// The report of the nearest clues that are `wanted`.
    fn one_report<'f>(&self, wanted: impl Fn(&Clue) -> bool) -> Result<Option<&Name>, Unbound<'f>> {
        let clues = self.address.nearest(Facet::Report, wanted);
        let Some(first) = clues.first() else { return Ok(None) };
        if clues.iter().any(|clue| clue.said != first.said || self.address.is_one_of_several(clue))
        {
            return Err(Doubt::SeveralReports.into());
        }
        Ok(first.said.report())
    }

    /// "3 improved in Report 7", "3 improved (Report 7)", "3 of Report 7's skills improved".
    fn is_attached(&self, clue: &Clue) -> bool {
        let (Some(tokens), span) = (&clue.tokens, &self.figure.span) else { return false };
        let mut cursor = Cursor::new(self.tokens, span.end);
        cursor.eat_one_of(&["back"]);
        let is_bracket = cursor.eat_one_of(&["("]) && self.tokens.is(tokens.end, &[")"]);
        let has_preposition =
            cursor.eat_one_of(&["in", "on", "for", "of", "from", "under", "within"]);
        cursor.eat(&[Word::Article]);
        let is_next = (is_bracket || has_preposition) && cursor.at == tokens.start;
        let is_in_phrase = clue.scope == Scope::Phrase && tokens.start > span.start;
        is_next || (is_in_phrase && (tokens.start < span.end || !self.figure.is_plain_tally))
    }

    /// Whether a report after the figure is its own, or that of the list that it starts.
    fn is_later(&self, clue: &Clue) -> bool {
        let Some(tokens) =
            clue.tokens.clone().filter(|tokens| tokens.start >= self.figure.span.end)
        else {
            return false;
        };
        let closes_sentence = tokens.end + 2 >= self.sentence.tokens.end;
        let is_named_before = self
            .passage
            .mentions_in(
                self.sentence.tokens.start.max(self.figure.span.start.saturating_sub(REACH))
                    ..self.figure.span.start,
            )
            .iter()
            .any(|it| it.facet() == Facet::Report);
        let between = self.figure.span.end..tokens.start;
        let is_turned = between.len() > REACH
            || between.clone().any(|at| {
                self.tokens.is(at, &["but", ";", "whereas", "while"])
                    || self.tokens.has(at, Word::Against) && !self.tokens.is(at, &["from"])
            });
        clue.tie == Tie::Firm
            || (closes_sentence
                && !is_named_before
                && !is_turned
                && self.passage.unknown_in(between) == 0)
    }

    /// The nearest report named earlier in the sentence.
    fn report_before<'f>(&self) -> Result<Option<Named>, Unbound<'f>> {
        let earlier =
            self.passage.mentions_in(self.sentence.tokens.start..self.figure.tokens.start + 1);
        let mut reports =
            earlier.iter().rev().take(REACH * 4).filter_map(|it| Some((it, it.said.report()?)));
        let Some((nearest, id)) = reports.next() else { return Ok(None) };
        if nearest.is_listed() {
            return match self.one_report(|clue| clue.is_listed() && clue.scope.is_in_sentence()) {
                Ok(Some(id)) => Ok(Some(Named::new(id, true))),
                _ => Err(Doubt::SeveralReports.into()),
            };
        }
        if !self.is_passed_over(nearest) {
            return Ok(Some(Named::new(id, true)));
        }
        let subject =
            reports.find(|(other, _)| !self.is_passed_over(other)).map_or(id, |(_, id)| id);
        let is_twice = subject == id
            && earlier.iter().rev().take(REACH).filter(|it| it.said == nearest.said).count() > 1;
        if is_twice {
            Ok(Some(Named::new(id, true)))
        } else if self.figure.is_plain_tally {
            Ok(Some(Named { caution: Some(Doubt::ReportInAside), ..Named::new(subject, true) }))
        } else {
            Err(Doubt::ReportInAside.into())
        }
    }

    /// Whether a report is only set beside the one that the sentence goes on with.
    fn is_passed_over(&self, mention: &Mention) -> bool {
        let (tokens, clause) = (self.tokens, self.passage.clause_at(mention.tokens.start));
        let (opens, next) = (clause.tokens.start, clause.tokens.end);
        let goes_on = tokens.is(next, &["(", ":"])
            || tokens.has(next + usize::from(tokens.is(next, &[","])), Word::Which);
        if next > self.figure.span.start || goes_on {
            return false;
        }
        let is_closed_off = (tokens.is(opens, &["("]) && tokens.is(next, &[")"]))
            || (tokens.has(opens, Word::Which) && tokens.is(next, &[","]));
        let is_second = self
            .passage
            .mentions_in(self.sentence.tokens.start.max(opens.saturating_sub(REACH))..opens)
            .iter()
            .any(|it| it.facet() == Facet::Report);
        let is_subject = self.passage.unknown_in(mention.tokens.end..next) > 0
            || tokens.has(mention.tokens.end, Word::Linking);
        (is_closed_off && is_second) || (mention.stance == Stance::Aside && !is_subject)
    }

    /// The first report that each earlier sentence names, and those around the block.
    pub fn reports_around(&self) -> Vec<Name> {
        let earlier = &self.passage.subjects[..self.sentence.subjects_before];
        let mut around = Context { reports: earlier.to_vec(), ..Context::default() };
        for id in &self.context.reports {
            around.add_report(id);
        }
        around.reports
    }

    /// The version that the figure is given as. Were any mention of one enough, a stale figure
    /// would pass beside the name of the version that it went stale in.
    pub fn version<'f>(&self, named: &Named, ledger: &Ledger) -> Result<Owner, Unbound<'f>> {
        let (id, is_plain) = (&named.report, self.figure.is_plain_tally);
        let owner = |version| Ok(Owner { report: id.clone(), version });
        let is_superseded = |clue: &Clue| match &clue.said {
            Said::Version(Some(version)) => ledger.is_superseded(id, version),
            _ => false,
        };
        let clues =
            self.address.nearest(Facet::Version, |clue| clue.is_direct && !clue.scope.is_far());
        let Some(clue) = clues.last() else {
            let mut mentioned = self.address.all(Facet::Version).filter(|clue| is_superseded(clue));
            let casts_doubt = mentioned
                .any(|clue| !is_plain || (clue.scope == Scope::Heading && !named.is_in_sentence));
            return if casts_doubt { Err(Doubt::OtherVersion.into()) } else { owner(None) };
        };
        let Said::Version(Some(version)) = &clue.said else { return owner(None) };
        match ledger.record(id, version) {
            // The version of a tool, or of a format.
            Err(LookupError::Unknown(_))
                if version.split('.').count() > 2 || clue.scope == Scope::Sentence =>
            {
                owner(None)
            }
            Err(LookupError::Unknown(why)) => Err(Unbound::because(Doubt::OtherVersion, why)),
            _ if clue.scope == Scope::Sentence && is_plain => owner(None),
            _ if clue.tie != Tie::Firm || clue.is_listed() => {
                let detail =
                    format!("it may be about v{version}, or about the report as it stands");
                Err(Unbound::because(Doubt::OtherVersion, detail))
            }
            Ok(record) => owner(Some(record.version.to_string().into())),
            Err(LookupError::Faulty) => owner(Some(version.clone())),
        }
    }
}
