//! Which badges a site has: what each is about, and at which addresses.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Topic;
use super::newest::Newest;
use super::slug::slugs;
use crate::analysis::Analysis;
use crate::project::{BadgeRule, Config};
use crate::receipt::Receipt;
use crate::render::address::Listing;
use crate::render::plan::Job;
use crate::render::receipt_uses::{ReceiptUses, SkillUses};
use crate::render::view::receipt_url;
use crate::text::{distinct, segment};

/// The folder of the page that a skill's short badge links to.
const LATEST: &str = "latest";

#[derive(Default)]
pub struct Catalog<'a> {
    pub(super) skills: BTreeMap<&'a str, SkillBadges<'a>>,
    /// Those of models on leaderboards and of reports of trials, each with what it is called.
    pub(super) others: Vec<(String, Entry<'a>)>,
}

pub struct SkillBadges<'a> {
    /// The address of the page that lists them.
    pub page: String,
    /// The short badge if there is one, and then one for each model.
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    /// None for the short badge, whose address names no model.
    pub model: Option<&'a str>,
    pub topic: Topic<'a>,
    /// Its addresses without `.svg` or `.json`, the one to use first. Empty if it has no image.
    pub stems: Vec<String>,
    /// Where an embedded copy links to.
    pub link: String,
}

impl<'a> Catalog<'a> {
    pub fn of(analysis: &'a Analysis, usages: &ReceiptUses<'a>) -> Self {
        let config = &analysis.project.config;
        let mut skills = match config.badge_rule {
            BadgeRule::LatestReport => {
                let reported = usages.skills.iter().filter(|(_, uses)| !uses.rows.is_empty());
                reported.map(|(skill, uses)| (*skill, by_report(skill, uses, config))).collect()
            }
            BadgeRule::NewestReceipt => by_newest_receipt(analysis, usages),
        };
        for (skill, _) in usages.skills.iter().filter(|(_, uses)| uses.receipts.is_empty()) {
            skills.insert(skill, by_scores(skill, usages));
        }
        let beside = |link: String, topic| Entry {
            model: None,
            topic,
            stems: vec![link.clone() + "badge"],
            link,
        };
        let models = usages.ranked.iter().map(|(model, rows)| {
            ((*model).to_owned(), beside(Listing::Model(model).address(), Topic::Row(rows[0])))
        });
        let reports = analysis.ledger.facts.reports.values();
        let trials =
            reports.filter(|it| it.headline().is_some_and(|it| it.scenarios().next().is_some()));
        let trials =
            trials.map(|it| (format!("Report {}", it.id), beside(it.address(), Topic::Report(it))));
        Self { skills, others: models.chain(trials).collect() }
    }

    pub fn has(&self, skill: &str, model: &str) -> bool {
        let known = self.skills.get(skill);
        known.is_some_and(|known| known.entries.iter().any(|entry| entry.model == Some(model)))
    }

    /// Every badge and page of badges, by its address.
    pub fn files(&self) -> Vec<(String, Job<'a>)> {
        let (mut images, mut pages) = (Vec::new(), Vec::new());
        pages.push(("badges/".to_owned(), Job::Badges(None)));
        for (skill, badges) in &self.skills {
            pages.push((badges.page.clone(), Job::Badges(Some(skill))));
        }
        let of_skills = self.skills.values().flat_map(|badges| &badges.entries);
        for Entry { topic, stems, link, .. } in of_skills.chain(self.others.iter().map(|it| &it.1))
        {
            for stem in stems {
                images.push((format!("{stem}.svg"), Job::BadgeSvg(topic.clone())));
                images.push((format!("{stem}.json"), Job::BadgeJson(topic.clone())));
            }
            if let Topic::Newest(receipt) = topic {
                let to = format!("/{}", receipt_url(&receipt.hash));
                pages.push((link.clone(), Job::Redirect(to)));
            }
        }
        images.extend(pages);
        images
    }
}

/// A badge's address under the default rule.
fn default_stem(skill: &str, model: Option<&str>) -> String {
    match model {
        Some(model) => format!("badges/{}/{}", segment(skill), segment(model)),
        None => format!("badges/{}", segment(skill)),
    }
}

/// The model that `[badges]` in the configuration chooses for a skill's short badge.
fn chosen_model<'c>(skill: &str, config: &'c Config) -> Option<&'c str> {
    config.badges.get(skill).map(|model| model.get_ref().as_str())
}

/// The models that some report has a skill on.
fn reported_models<'a>(uses: &SkillUses<'a>) -> BTreeSet<&'a str> {
    let entries = uses.rows.iter().filter_map(|usage| usage.row).flat_map(|(_, row)| row.entries());
    entries.map(|entry| entry.receipt.model.as_str()).collect()
}

fn by_report<'a>(skill: &str, uses: &SkillUses<'a>, config: &Config) -> SkillBadges<'a> {
    let reported = reported_models(uses);
    let firsts = || uses.by_model().map(|own| own[0][0]).filter(|it| reported.contains(&*it.model));
    let short = firsts().find(|first| chosen_model(skill, config) == Some(&first.model));
    let each_model = firsts().map(|first| (Some(first.model.as_str()), first));
    let entries =
        short.map(|first| (None, first)).into_iter().chain(each_model).map(|(model, first)| {
            Entry {
                model,
                topic: Topic::Runs(first),
                stems: vec![default_stem(skill, model)],
                link: Listing::Skill(skill).address(),
            }
        });
    SkillBadges { page: format!("{}/", default_stem(skill, None)), entries: entries.collect() }
}

/// A skill without receipts has a badge for each model's row in the latest report that has one.
fn by_scores<'a>(skill: &str, usages: &ReceiptUses<'a>) -> SkillBadges<'a> {
    let entries = usages.latest_scores(skill).into_iter().map(|usage| {
        let model = usage.row.and_then(|(_, row)| row.id.model.as_deref());
        let (stems, link) = (vec![default_stem(skill, model)], Listing::Skill(skill).address());
        Entry { model, topic: Topic::Row(usage), stems, link }
    });
    SkillBadges { page: format!("{}/", default_stem(skill, None)), entries: entries.collect() }
}

fn by_newest_receipt<'a>(
    analysis: &'a Analysis,
    usages: &ReceiptUses<'a>,
) -> BTreeMap<&'a str, SkillBadges<'a>> {
    let originals = analysis.ledger.facts.archive.originals();
    let mut oldest_first: Vec<_> = originals.map(|original| &original.receipt).collect();
    // Of two from the same instant, one that still stands counts as newer, and then the lower hash.
    oldest_first.sort_by_key(|receipt| {
        let stands = usages.replacements(receipt).is_empty();
        (receipt.date, receipt.instant, stands, Reverse(&receipt.hash))
    });
    let mut by_skill: BTreeMap<&str, Vec<&Arc<Receipt>>> = BTreeMap::new();
    for receipt in &oldest_first {
        by_skill.entry(&receipt.skill).or_default().push(receipt);
    }
    // A name keeps its slug when a like one comes later.
    let names = distinct(oldest_first.iter().map(|receipt| receipt.skill.as_str()));
    let skills = slugs(names, &[]).into_iter().map(|(skill, slug)| {
        let (uses, config) = (&usages.skills[skill], &analysis.project.config);
        (skill, newest_of_skill(skill, &slug, &by_skill[skill], uses, config))
    });
    skills.collect()
}

fn newest_of_skill<'a>(
    skill: &str,
    slug: &str,
    oldest_first: &[&'a Arc<Receipt>],
    uses: &SkillUses,
    config: &Config,
) -> SkillBadges<'a> {
    let newest_on = |model: Option<&str>| {
        let mut receipts = oldest_first.iter().copied();
        receipts.rfind(|receipt| model.is_none_or(|model| receipt.model == model))
    };
    // An address that the default rule has may be embedded somewhere, so it always stays.
    let entry = |model, receipt, stem: String, link, has_default: bool| {
        let own = Newest::of(receipt).has_verdict().then_some(stem);
        let default = has_default.then(|| default_stem(skill, model));
        let stems = distinct(own.into_iter().chain(default));
        Entry { model, topic: Topic::Newest(receipt), stems, link }
    };
    let (folder, chosen) = (format!("badges/{slug}"), chosen_model(skill, config));
    let mut entries = Vec::new();
    if let Some(receipt) = newest_on(chosen) {
        let link = format!("{folder}/{LATEST}/");
        entries.push(entry(None, receipt, folder.clone(), link, chosen.is_some()));
    }
    let models = distinct(oldest_first.iter().map(|receipt| receipt.model.as_str()));
    let (slugs, reported) = (slugs(models, &[LATEST]), reported_models(uses));
    for model in distinct(oldest_first.iter().rev().map(|receipt| receipt.model.as_str())) {
        let slug = &slugs[model];
        let (stem, link) = (format!("{folder}/{slug}"), format!("{folder}/{slug}/"));
        if let Some(receipt) = newest_on(Some(model)) {
            entries.push(entry(Some(model), receipt, stem, link, reported.contains(model)));
        }
    }
    SkillBadges { page: format!("{folder}/"), entries }
}
