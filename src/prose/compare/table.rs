//! Binds a table's columns to patterns: by a cited header, by their words, or by their fit.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::pass::Pass;
use crate::diagnostic::Code;
use crate::fact::expression::{Expr, Function, Pattern};
use crate::fact::{Fact, Key, Name};
use crate::prose::extract::Cell;
use crate::prose::grammar::{Reading, Readings, equal};
use crate::prose::resolve::{
    Catalog, Doubt, Fit, Form, Layout, Line, Quantity, all_alike, fit, narrow, part_of, prefer,
};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Clue, Facet, Passage, Reach, Said, Spot, Unit};
use crate::text::segment;

/// The figures in one place of each cell of a column, or of a row if the table is turned.
pub struct Lane<'p, 'a> {
    pub catalog: &'p Catalog<'a>,
    line: &'p Line<'p>,
    pub entries: Vec<Entry<'p>>,
}

pub struct Entry<'p> {
    block: usize,
    pub own: Spot<'p>,
    /// What names it among the others of its lane.
    pub across: &'p Line<'p>,
    reading: Option<Reading<'p>>,
}

impl Entry<'_> {
    /// What it most likely means.
    pub fn meaning(&self) -> Option<&Expr> {
        self.reading.as_ref()?.meanings.first()
    }
}

impl<'a> Pass<'a> {
    /// `readings` has those of each block.
    pub(super) fn bind_table<'p>(
        &mut self,
        layout: &'p Layout,
        passages: &'p [Passage],
        readings: &mut [Readings<'p>],
    ) where
        'a: 'p,
    {
        let mut bound = HashSet::default();
        for (lines, others, is_turned) in
            [(&layout.columns, &layout.rows, false), (&layout.rows, &layout.columns, true)]
        {
            let mut lanes = BTreeMap::new();
            for (block, passage) in passages.iter().enumerate() {
                let Some(Cell { row, column, .. }) = layout.places[block] else { continue };
                let (number, other) = if is_turned { (row, column) } else { (column, row) };
                let across = others.get(&other).filter(|it| it.header != block);
                let (Some(line), Some(across)) = (lines.get(&number), across) else { continue };
                for (place, own) in passage.all().each(NUMBER | VERDICT).enumerate() {
                    if own.link.is_none() && !bound.contains(&(block, own.at)) {
                        let reading = readings[block].extract_if(.., |it| it.own.is(own)).next();
                        let lane = Lane { catalog: self.catalog, line, entries: Vec::new() };
                        lanes.entry((number, place)).or_insert(lane).entries.push(Entry {
                            block,
                            own,
                            across,
                            reading,
                        });
                    }
                }
            }
            for ((_, place), mut lane) in lanes {
                let header = &passages[lane.line.header];
                let cited =
                    if place == 0 { lane.line.link.and_then(|it| it.citation()) } else { None };
                cited.into_iter().for_each(|text| lane.by_citation(text));
                lane.in_percent();
                let is_bound = cited.is_some() || self.by_fit(&mut lane, header);
                if !is_bound {
                    lane.by_words(is_turned);
                } else if cited.is_none() && place == 0 {
                    self.offer_header(header, &lane);
                }
                lane.average();
                for Entry { block, own, reading, .. } in lane.entries {
                    let Some(reading) = reading else { continue };
                    own.take();
                    bound.extend(is_bound.then_some((block, own.at)));
                    readings[block].push(reading);
                }
            }
        }
    }

    /// Binds a lane to the pattern that it fits, if what its words gave is missing or mostly false.
    fn by_fit(&mut self, lane: &mut Lane, header: &Passage) -> bool {
        let ((right, read), size) = (lane.tally(), lane.entries.len());
        let Some((fact, readings)) = (5 * right < 3 * size).then(|| lane.fit()).flatten() else {
            return false;
        };
        // A heading or a lead-in may name another run or model.
        let is_heading =
            |it: &Clue| matches!(it.facet, Facet::Run | Facet::Model) && it.reach > Reach::Header;
        if lane.entries[0].own.around().keeping(is_heading).rules_out(
            Reach::Heading,
            fact,
            self.catalog.facts,
        ) {
            return false;
        }
        if let Some(words) = lane.contradiction(fact) {
            // What the words plainly select has its own errors.
            if read == size
                && !lane.line.has_unknown
                && lane.readings().all(|it| it.doubt.is_none())
            {
                return false;
            }
            let key = Key::parse(&fact.key).current();
            let message = format!(
                "this stands under “{words}”, but its figures are those of {key} and its like"
            );
            let error = self.error(
                Code::SubjectMismatch,
                header.span(0..header.tokens.list.len()),
                message,
            );
            self.report(error.key(&fact.key).help("correct the header, or cite its pattern there"));
        }
        for (entry, new) in lane.entries.iter_mut().zip(readings) {
            entry.reading = new.or(entry.reading.take());
        }
        true
    }
}

impl<'p> Lane<'p, '_> {
    fn readings(&mut self) -> impl Iterator<Item = &mut Reading<'p>> {
        self.entries.iter_mut().flat_map(|it| &mut it.reading)
    }

    /// How many entries are true in their likeliest meaning, and of how many that can be told.
    pub fn tally(&self) -> (usize, usize) {
        let outcomes = self
            .entries
            .iter()
            .filter_map(|it| it.reading.as_ref()?.outcome(it.meaning()?, self.catalog));
        outcomes.fold((0, 0), |(right, read), is_true| (right + usize::from(is_true), read + 1))
    }

    /// Each row's names fill the `*` of the header's patterns.
    fn by_citation(&mut self, text: &str) {
        let (text, options) = text.split_once('?').unwrap_or((text, ""));
        let Ok(expression) = self.catalog.key_now(text).parse::<Expr>() else { return };
        let (ledger, mut selected) = (self.catalog.ledger, HashMap::<String, Vec<Fact>>::default());
        for Entry { own, across, reading, .. } in &mut self.entries {
            let (name, mut is_filled) = (segment(across.text), true);
            let filled = expression.map_keys(false, &mut |pattern, is_gathered| {
                let mut found = Vec::from_iter(
                    &*selected.entry(pattern.to_owned()).or_insert_with(|| ledger.read_by(pattern)),
                );
                let is_named =
                    |it: &Fact| Pattern(pattern).names(&it.key).is_some_and(|it| it == [&name]);
                if found.len() > 1 && !prefer(&mut found, is_named) {
                    let query = own
                        .around()
                        .keeping(|clue| !all_alike(&found, |it| part_of(it, clue.facet)));
                    narrow(&mut found, &query, &ledger.facts);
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
            let new = match &own.labels[..] {
                [] => Reading::amount(*own, meaning(filled)),
                labels => Reading::test(*own, meaning(equal(filled, labels))),
            };
            *reading = Some(Reading { is_size: options.contains("abs"), ..new });
        }
    }

    /// Reads bare numbers as percentages, if they are too large for shares and more are right so.
    fn in_percent(&mut self) {
        let is_large = |it: &Entry| it.own.is(Unit::None) && it.own.magnitude() > Some(1.into());
        let is_open =
            self.entries.iter().any(is_large) && self.readings().all(|it| it.unit.is_none());
        let mut right_in = |unit| {
            self.readings().for_each(|it| it.unit = unit);
            self.tally().0
        };
        if is_open && right_in(None) >= right_in(Some(Unit::Percent)) {
            right_in(None);
        }
    }

    /// Weighs what the words of each entry gave by how the rest of the lane fares.
    fn by_words(&mut self, is_turned: bool) {
        let ((right, read), mut times) = (self.tally(), HashMap::<String, usize>::default());
        self.entries
            .iter()
            .filter_map(Entry::meaning)
            .for_each(|it| *times.entry(it.to_string()).or_default() += 1);
        let measure = |it: &Entry| Some(it.reading.as_ref()?.candidates.first()?.measure);
        // Where the rest of its lane is right, a figure is not some other fact's.
        let is_plain =
            all_alike(&self.entries, measure) && right > 1 && 5 * right >= 3 * self.entries.len();
        for entry in &mut self.entries {
            let is_shared =
                right < read && entry.meaning().is_some_and(|it| times[&it.to_string()] > 1);
            let has_unknown = !is_turned
                && (self.line.has_unknown && 2 * right < read || entry.across.has_unknown);
            entry.reading = entry.reading.take().map(|it| {
                Reading { is_plain: it.is_plain || is_plain, ..it }
                    .unread_if(is_shared, "its words are those of another row too")
                    .unsure_if(has_unknown, "its headers have words that the checker does not know")
            });
        }
    }

    /// The words of its header that are not true of the pattern which it fits.
    fn contradiction(&self, fact: &Fact) -> Option<Name> {
        let (line, Entry { own, across, .. }) = (self.line, &self.entries[0]);
        let is_near = |it: &Clue| {
            it.facet.is_subject() && (it.reach <= Reach::Header || it.facet == Facet::Group)
        };
        let query = line.query.clone().above(&own.around().keeping(is_near)).respectively(own.list);
        let is_one = own.passage.all().each(NUMBER).count() == 1;
        let is_against = |clue: &&Clue| {
            let is_other = |said| match fit(said, fact, self.catalog.facts) {
                Fit::Silent => clue.facet == Facet::Group,
                fit => fit == Fit::No,
            };
            !across.query.names(clue.facet)
                && clue.facet != Facet::Version
                && (is_one || clue.facet != Facet::Arm)
                && clue.said.iter().all(is_other)
        };
        let both = [
            Quantity::of(fact),
            Quantity::sought(&line.query, Form::Open, Unit::None).first().copied(),
        ];
        let is_swapped =
            [Quantity::Score, Quantity::Lift].iter().all(|it| both.contains(&Some(*it)));
        let is_other =
            is_swapped && is_one && !line.query.names(Facet::Change) && !line.has_unknown;
        let measure = line.query.get(Facet::Measure).or(line.query.get(Facet::Arm));
        let measure = measure.filter(|it| is_other && it.said != [Said::Word(Word::Lifts)]);
        Some(query.clues.iter().find(is_against).or(measure)?.words.clone())
    }

    /// Reads the figure of a row that is called "Average" as the mean of the others.
    fn average(&mut self) {
        let (mut averages, others): (Vec<_>, Vec<_>) =
            self.entries.iter_mut().partition(|it| it.across.is_average);
        if let ([entry, ..], [first, _, ..]) = (&mut averages[..], &others[..])
            && let Some(all) =
                others.iter().map(|it| it.meaning().cloned()).collect::<Option<Vec<_>>>()
        {
            let mean = Reading::amount(entry.own, Ok(vec![Expr::call(Function::Mean, all)]));
            let unit = first.reading.as_ref().and_then(|it| it.unit);
            entry.reading = Some(Reading { unit, ..mean }.unsure_if(true, "it may be weighted"));
        }
    }
}
