//! Binds a table's columns to patterns: by a cited header, by their words, or by their fit.
//!
//! A *lane* is the figures in one place of each cell of a column, or of a row if the table is turned.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::pass::{Pass, Work};
use crate::diagnostic::Code;
use crate::fact::expression::{Expr, Function, Pattern};
use crate::fact::{Fact, Key};
use crate::prose::grammar::Reading;
use crate::prose::input::Asked;
use crate::prose::resolve::{
    Clue, Doubt, Fit, Form, Layout, Line, Place, Quantity, Reach, all_alike, fit, narrow, part_of,
    prefer,
};
use crate::prose::scan::{Facet, Said, Spot, Unit, class};
use crate::term::Word;
use crate::text::segment;

/// One figure of a lane.
pub struct Entry<'l, 'a> {
    pub block: usize,
    pub own: Spot<'l, 'a>,
    /// What names it among the others of its lane.
    pub across: &'l Line<'a>,
    pub reading: Option<Reading<'a>>,
}

impl Entry<'_, '_> {
    /// What it most likely means.
    pub fn key(&self) -> Option<String> {
        Some(self.reading.as_ref()?.meanings.first()?.to_string())
    }
}

impl<'a> Pass<'a> {
    pub(super) fn bind_table<'l>(&mut self, layout: &'l Layout<'a>, works: &mut [Work<'l, 'a>]) {
        let mut bound = HashSet::default();
        for (lines, others, is_turned) in
            [(&layout.columns, &layout.rows, false), (&layout.rows, &layout.columns, true)]
        {
            let mut lanes: BTreeMap<(usize, usize), Vec<Entry>> = BTreeMap::new();
            for (block, work) in works.iter_mut().enumerate() {
                let Some(Place { row, column }) = layout.places[block] else { continue };
                let (lane, other) = if is_turned { (row, column) } else { (column, row) };
                let across = others.get(&other).filter(|it| it.header != Some(block));
                let (Some(across), true) = (across, lines.contains_key(&lane)) else { continue };
                let is_figure = |it: &Spot| it.is_number() || it.letter == class::VERDICT;
                for (place, own) in work.passage.all().filter(is_figure).enumerate() {
                    if own.link.is_none() && !bound.contains(&(block, own.at)) {
                        let reading = work.readings.extract_if(.., |it| it.at == own.at).next();
                        let entry = Entry { block, own, across, reading };
                        lanes.entry((lane, place)).or_default().push(entry);
                    }
                }
            }
            for ((lane, place), mut entries) in lanes {
                let cited = lines[&lane].link.filter(|_| place == 0).and_then(|it| it.citation());
                cited.into_iter().for_each(|text| self.by_citation(text, &mut entries, works));
                self.in_percent(&mut entries, works);
                let is_bound =
                    cited.is_some() || self.by_fit(&lines[&lane], &mut entries, works, is_turned);
                if let Some(header) = lines[&lane].header
                    && (is_bound, cited, place) == (true, None, 0)
                    && matches!(self.prose.asked, Asked::Actions(_))
                {
                    self.offer_header(works, header, &entries);
                }
                averages(&mut entries, works);
                for Entry { block, own, reading, .. } in entries {
                    works[block].taken[own.at] |= reading.is_some();
                    bound.extend((is_bound && reading.is_some()).then_some((block, own.at)));
                    works[block].readings.extend(reading);
                }
            }
        }
    }

    /// Each row's names fill the `*` of the header's patterns.
    fn by_citation(&mut self, text: &str, entries: &mut [Entry<'_, 'a>], works: &[Work<'_, 'a>]) {
        let (text, options) = text.split_once('?').unwrap_or((text, ""));
        let Ok(expression) = self.key_now(text).parse::<Expr>() else { return };
        let (ledger, mut selected) = (self.ledger, HashMap::<String, Vec<Fact>>::default());
        for Entry { block, own, across, reading } in entries {
            let name = across.header.map(|it| segment(works[it].passage.block.text.trim()));
            let mut is_filled = true;
            let filled = expression.map_keys(false, &mut |pattern, is_gathered| {
                let all =
                    selected.entry(pattern.to_owned()).or_insert_with(|| ledger.read_by(pattern));
                let is_named = |fact: &Fact| {
                    Pattern(pattern).names(&fact.key).unwrap_or_default()
                        == name.as_deref().as_slice()
                };
                let mut found = Vec::from_iter(&*all);
                if found.len() > 1 && !prefer(&mut found, is_named) {
                    let is_open = |facet| {
                        found.iter().any(|it| part_of(it, facet) != part_of(found[0], facet))
                    };
                    let query = works[*block].scene.around(*own).keeping(|it| is_open(it.facet));
                    narrow(&mut found, &query, &[], &ledger.facts);
                }
                is_filled &= is_gathered || found.len() == 1;
                // The `max` of a column is that of all its rows, and not of each row's one fact.
                if found.len() > usize::from(is_gathered) {
                    self.catalog.operand(&found).to_string()
                } else {
                    pattern.to_owned()
                }
            });
            let doubt = Doubt::firm("its row does not name one of the facts that its header cites");
            let meaning = |it| is_filled.then(|| vec![it]).ok_or(doubt);
            let labels = Vec::from_iter(own.labels.iter().map(|it| it.name().to_owned()));
            let new = match labels[..] {
                [] => Reading::amount(*own, meaning(filled)),
                _ => Reading::test(*own, meaning(Expr::Is(Box::new(filled), labels))),
            };
            *reading = Some(Reading { is_size: options.contains("abs"), ..new });
        }
    }

    /// Whether the likeliest meaning of each entry is true.
    pub(super) fn outcomes(&mut self, entries: &[Entry], works: &[Work]) -> Vec<Option<bool>> {
        let outcome = |entry: &Entry| {
            let reading = entry.reading.as_ref()?;
            self.outcome(&works[entry.block], reading, reading.meanings.first()?)
        };
        entries.iter().map(outcome).collect()
    }

    /// Reads bare numbers as percentages, if they are too large for shares and more are right so.
    fn in_percent(&mut self, entries: &mut [Entry<'_, 'a>], works: &[Work]) {
        let is_large = |it: &Entry| it.own.is_in(Unit::None) && it.own.magnitude() > Some(1.into());
        let mut right_in = |entries: &mut [Entry<'_, 'a>], unit| {
            entries.iter_mut().flat_map(|it| &mut it.reading).for_each(|it| it.unit = unit);
            self.outcomes(entries, works).into_iter().filter(|it| *it == Some(true)).count()
        };
        let is_open = entries.iter().flat_map(|it| &it.reading).all(|it| it.unit.is_none())
            && entries.iter().any(is_large);
        if is_open && right_in(entries, None) >= right_in(entries, Some(Unit::Percent)) {
            right_in(entries, None);
        }
    }

    /// Binds a lane to the pattern that it fits, if what its words gave is missing or mostly false.
    fn by_fit(
        &mut self,
        line: &Line<'a>,
        entries: &mut [Entry<'_, 'a>],
        works: &[Work<'_, 'a>],
        is_turned: bool,
    ) -> bool {
        let outcomes = self.outcomes(entries, works);
        let read = outcomes.iter().flatten().count();
        let right = outcomes.iter().flatten().filter(|it| **it).count();
        let (is_mostly_right, first) = (5 * right >= 3 * entries.len(), &entries[0]);
        if !is_mostly_right
            && let Some((fact, readings)) = self.fit(entries, works)
            && !self.is_under_other_heading(&works[first.block], first, fact)
        {
            let clue = self.contradiction(line, &works[first.block], first, fact);
            // What the words plainly select has its own errors.
            let is_plain = entries.iter().flat_map(|it| &it.reading).all(|it| it.doubt.is_none());
            if clue.is_none() || read < entries.len() || line.has_unknown || !is_plain {
                if let Some(words) = clue {
                    let header = works[line.header.unwrap_or(first.block)].passage;
                    let key = Key::parse(&fact.key).current();
                    let message = format!(
                        "this stands under “{words}”, but its figures are those of {key} and its like"
                    );
                    let tokens = 0..header.tokens.len();
                    let error = self.error(Code::SubjectMismatch, header, tokens, message);
                    let help = "correct the header, or cite its pattern there";
                    self.report(error.key(&fact.key).help(help));
                }
                for (entry, new) in entries.iter_mut().zip(readings) {
                    entry.reading = new.or(entry.reading.take());
                }
                return true;
            }
        }
        let mut times: HashMap<String, usize> = HashMap::default();
        entries.iter().filter_map(Entry::key).for_each(|key| *times.entry(key).or_default() += 1);
        let measure = |it: &Entry| Some(it.reading.as_ref()?.candidates.first()?.measure);
        // Where the rest of its lane is right, a figure is not some other fact's.
        let is_plain = all_alike(entries, measure) && right > 1 && is_mostly_right;
        for entry in entries {
            let is_shared = right < read
                && entry.across.header.is_some()
                && entry.key().is_some_and(|key| times[&key] > 1);
            let has_unknown =
                !is_turned && (line.has_unknown && 2 * right < read || entry.across.has_unknown);
            entry.reading = entry.reading.take().map(|it| {
                Reading { is_plain: it.is_plain || is_plain, ..it }
                    .unread_if(is_shared, "its words are those of another row too")
                    .unsure_if(has_unknown, "its headers have words that the checker does not know")
            });
        }
        false
    }

    /// Whether a heading or a lead-in names another run or model than that of the pattern which a lane fits.
    fn is_under_other_heading(&self, work: &Work, entry: &Entry, fact: &Fact) -> bool {
        let names = work.scene.around(entry.own).keeping(|it| {
            matches!(it.facet, Facet::Run | Facet::Model) && it.reach > Reach::Header
        });
        names.rules_out(Reach::Heading, fact, &self.ledger.facts)
    }

    /// The words of a lane's header that are not true of the pattern which it fits.
    fn contradiction(
        &self,
        line: &Line<'a>,
        work: &Work<'_, 'a>,
        entry: &Entry,
        fact: &Fact,
    ) -> Option<&'a str> {
        let is_near = |it: &Clue| {
            it.facet.is_subject() && (it.reach <= Reach::Header || it.facet == Facet::Group)
        };
        let mut query = line.query.clone().above(&work.scene.around(entry.own).keeping(is_near));
        query.respectively(entry.own.list);
        let is_one = work.passage.all().filter(|it| it.is_number()).count() == 1;
        let is_against = |clue: &&Clue| {
            let is_other = |said| match fit(said, fact, &self.ledger.facts) {
                Fit::Silent => clue.facet == Facet::Group,
                fit => fit == Fit::No,
            };
            !entry.across.query.names(clue.facet)
                && clue.facet != Facet::Version
                && (is_one || clue.facet != Facet::Arm)
                && clue.said.iter().all(is_other)
        };
        let sought = Quantity::sought(&line.query, Form::Open, Unit::None).first().copied();
        let both = [Quantity::of(fact), sought];
        let is_swapped =
            [Quantity::Score, Quantity::Lift].iter().all(|it| both.contains(&Some(*it)));
        let is_other =
            is_swapped && is_one && !line.query.names(Facet::Change) && !line.has_unknown;
        let measure = line.query.get(Facet::Measure).or(line.query.get(Facet::Arm));
        let measure = measure.filter(|it| is_other && it.said != [Said::Word(Word::Lifts)]);
        Some(query.clues.iter().find(is_against).or(measure)?.words)
    }
}

/// Reads the figure of a row that is called "Average" as the mean of the others.
fn averages(entries: &mut [Entry], works: &[Work]) {
    let is_called =
        |at: usize| matches!(&works[at].passage.terms[..], [only] if only.has(Word::Average));
    let is_average = |entry: &Entry| entry.across.header.is_some_and(is_called);
    let Some(place) = entries.iter().position(is_average) else { return };
    let others = entries.iter().filter(|it| !is_average(it));
    let others = others.map(|it| it.reading.as_ref().filter(|it| !it.meanings.is_empty()));
    if let Some(others @ [first, ..]) = others.collect::<Option<Vec<_>>>().as_deref()
        && entries.len() > 2
    {
        let mean = Expr::call(Function::Mean, others.iter().map(|it| it.meanings[0].clone()));
        let reading =
            Reading { unit: first.unit, ..Reading::amount(entries[place].own, Ok(vec![mean])) };
        entries[place].reading = Some(reading.unsure_if(true, "it may be weighted"));
    }
}
