//! Proposes a `scores` mapping for a table or a list, from the names of its fields and what they hold.
//!
//! It only proposes. The mapping is then read like one that was typed, with every check on it.

mod frame;
mod metrics;
mod words;

use std::sync::Arc;

use self::frame::{FILE, FOLDER, Field, Frame, KEY};
use self::words::{Kind, are_models, has, is_expense, is_gap, is_loss, rank_as_score, verdict};
use super::tools::arm_rank;
use super::{Evidence, toml_string};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::{cut_short, listed};

/// With no other sign of a case, more prompts than this are questions, and not ways to ask them.
const MOST_PROMPTS: usize = 4;

/// A setting's name, and its value as TOML.
pub type Setting = (String, String);

pub struct Proposal {
    pub scores: Vec<Setting>,
    /// The settings of each `[[metric]]`.
    pub metrics: Vec<Vec<Setting>>,
    /// The two arms, if it is paired.
    pub arms: Option<[String; 2]>,
    /// The fields with numbers that nothing reads.
    pub unread: Vec<String>,
    /// The fields that `*` stands for.
    pub across: Vec<String>,
}

fn setting(name: &str, text: &str) -> Setting {
    (name.to_owned(), toml_string(text))
}

/// The field in each role.
#[derive(Default, Clone, Copy)]
struct Roles<'a> {
    model: Option<&'a Field>,
    arm: Option<&'a Field>,
    case: Option<&'a Field>,
    group: Option<&'a Field>,
    run: Option<&'a Field>,
}

impl<'a> Roles<'a> {
    fn fields(&self) -> Vec<&'a Field> {
        [self.model, self.arm, self.case, self.group, self.run].into_iter().flatten().collect()
    }

    fn has(&self, field: &Field) -> bool {
        self.fields().iter().any(|own| own.name == field.name)
    }
}

struct Guesser<'a> {
    frame: &'a Frame,
    file: &'a Evidence,
    /// The settings that the user gave.
    given: &'a [(String, String)],
}

/// `may_pair` says whether two systems on the same cases are to be paired, and not ranked.
pub fn propose(
    files: &[Arc<Evidence>],
    given: &[(String, String)],
    may_pair: bool,
) -> Result<Proposal, Diagnostic> {
    let records = given.iter().find(|(name, _)| name == "records").map(|(_, path)| path.as_str());
    let likeness = |file: &Evidence| (file.table().is_some(), file.json().is_array());
    if let Some(other) = files.iter().find(|file| likeness(file) != likeness(&files[0])) {
        let message = format!("{} and {} are of different kinds", files[0].path, other.path);
        return Err(Diagnostic::error(Code::Usage, message).help("name one file"));
    }
    let frame = Frame::of(files, records)?;
    Guesser { frame: &frame, file: &files[0], given }.propose(may_pair)
}

impl<'a> Guesser<'a> {
    fn given(&self, name: &str) -> Option<&'a str> {
        self.given.iter().rev().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether a role has no field, and was given none.
    fn is_free(&self, role: &str, field: Option<&Field>) -> bool {
        field.is_none() && self.given(role).is_none()
    }

    /// The error that lists the fields, and says which flag would settle what.
    fn ask(&self, doubt: &str, flags: &str) -> Diagnostic {
        let names = self
            .frame
            .fields
            .iter()
            .filter(|field| ![KEY, FILE, FOLDER, ".."].contains(&&*field.name));
        let names: Vec<String> =
            names.map(|field| format!("`{}`", cut_short(&field.name, 40))).collect();
        let error = Diagnostic::error(Code::Usage, format!("`new` cannot tell {doubt}"))
            .at(&self.file.source.name);
        let fields = if names.is_empty() {
            "it has no records with fields".to_owned()
        } else {
            format!("its fields are {}", listed(&names))
        };
        let or_one = if self.frame.field(FILE).is_some() { "; or name one file" } else { "" };
        let is_unnamed = self.file.table().is_some_and(|table| table.name(0).is_empty());
        let unnamed = "; its first column is read only if you give it a name in the header";
        error
            .note(fields + if is_unnamed { unnamed } else { "" })
            .help(format!("say so with {flags}{or_one}"))
    }

    /// The field that is given for a role, or else the one whose name fits best.
    fn named(&self, role: &str, kind: Kind) -> Result<Option<&'a Field>, Diagnostic> {
        if let Some(name) = self.given(role) {
            let unknown = || {
                self.ask(
                    &format!("which field is meant by `{name}`"),
                    &format!("--set {role}=FIELD"),
                )
            };
            return if name == "*" || name == "#" {
                Ok(None)
            } else {
                self.frame.field(name).map(Some).ok_or_else(unknown)
            };
        }
        let is_free = |field: &&Field| {
            !self.given.iter().any(|(_, name)| name.eq_ignore_ascii_case(&field.name))
        };
        let fitting = self.frame.fields.iter().filter(is_free).filter(|field| field.is_label());
        // `system` or `input` may be a time or a price, as `temperature` is not.
        let fitting = fitting.filter(|field| {
            kind == Kind::Arm
                || !field.is_measure
                || field.numbers().all(|x| x.fract() == 0.0 || x > 1.0)
        });
        let ranked = fitting.filter_map(|field| Some((kind.rank(&field.name)?, field)));
        // Of `task_name` and `task_id`, the one that tells more apart.
        let best = ranked.min_by_key(|(rank, field)| {
            (field.count() == 1, rank / 2, usize::MAX - field.count(), *rank)
        });
        Ok(best
            .map(|(_, field)| field)
            .filter(|field| field.count() > 1 || matches!(kind, Kind::Model | Kind::Case)))
    }

    /// The fields that could hold results.
    fn measures(&self, roles: &Roles) -> Vec<&'a Field> {
        let is_result = |field: &Field| {
            field.is_measure
                || (field.count() > 0
                    && field.texts().iter().filter(|text| verdict(text).is_some()).count() * 2
                        >= field.count())
        };
        let is_named =
            |field: &Field| Kind::ALL.iter().any(|kind| kind.rank(&field.name).is_some());
        self.frame
            .fields
            .iter()
            .filter(|field| is_result(field) && !is_named(field) && !roles.has(field))
            .collect()
    }

    /// The fields of text that no role has, and that differ between records.
    fn spare(&self, roles: &Roles) -> Vec<&'a Field> {
        let measures = self.measures(roles);
        let is_text =
            |field: &Field| !field.is_measure && measures.iter().all(|own| own.name != field.name);
        let is_spare = |field: &&Field| {
            field.is_label()
                && is_text(field)
                && !roles.has(field)
                && rank_as_score(&field.name).is_none()
        };
        self.frame
            .fields
            .iter()
            .filter(is_spare)
            .filter(|field| field.count() > 1 || self.frame.size == 1)
            .collect()
    }

    /// Whether a field's values come again with each system, as cases do.
    fn is_crossed(&self, field: &Field, roles: &Roles) -> bool {
        let systems: Vec<&Field> = [roles.model, roles.arm].into_iter().flatten().collect();
        let pairs = self.frame.combinations(&[&systems[..], &[field]].concat());
        let count = self.frame.combinations(&systems);
        count == 1
            || (pairs > field.count() && pairs > count && pairs * 4 > 3 * count * field.count())
    }

    /// The roles that the fields' names and contents give, as far as they go.
    fn roles(&self) -> Result<Roles<'a>, Diagnostic> {
        let mut roles = Roles {
            model: self.named("model", Kind::Model)?,
            arm: if self.given("variant").is_some() {
                self.named("variant", Kind::Arm)?
            } else {
                self.named("arm", Kind::Arm)?
            },
            case: self.named("case", Kind::Case)?,
            group: self.named("group", Kind::Group)?,
            run: self.named("run", Kind::Run)?,
        };
        if let (Some(arm), None) = (roles.arm, self.given("arm").or(self.given("variant"))) {
            // What goes with a case, as its prompt does, or with a model, as its settings do, is no arm.
            let goes_with = |own: &Field| self.frame.combinations(&[arm, own]) == own.count();
            if [roles.case, roles.model].into_iter().flatten().any(goes_with) {
                roles.arm = None;
            } else if has(&arm.name, "prompt")
                && arm.count() > MOST_PROMPTS
                && self.is_free("case", roles.case)
            {
                roles.case = roles.arm.take();
            }
        }
        if self.is_free("model", roles.model) && self.given("case").is_none() {
            roles.model =
                roles.case.take_if(|case| has(&case.name, "id") && are_models(&case.texts()));
        }
        let is_across = ["model", "arm"].iter().any(|role| self.given(role) == Some("*"));
        if roles.model.is_none() && roles.arm.is_none() && !is_across {
            let by_case = roles.case.map_or(1, |case| case.count());
            let mut spare = self.spare(&roles);
            spare.retain(|field| {
                self.frame.combinations(&[roles.case.into_iter().collect(), vec![*field]].concat())
                    > by_case
                    || self.frame.size == 1
            });
            spare.retain(|field| Kind::Ordinal.rank(&field.name).is_none());
            let placed = |name| {
                spare
                    .iter()
                    .copied()
                    .find(|field| field.name == name || field.name.eq_ignore_ascii_case(name))
            };
            roles.model = match spare[..] {
                [only] => Some(only),
                _ => [FILE, FOLDER, "..", "../name", KEY, "name"].into_iter().find_map(placed),
            };
        }
        if self.given("case").is_none() {
            roles.case = roles.case.filter(|case| {
                self.is_crossed(case, &roles)
                    || self.frame.combinations(&Roles { case: None, ..roles }.fields())
                        < self.frame.size
                        && case.count() < self.frame.size
            });
        }
        Ok(roles)
    }

    /// Gives roles to more fields until no two records have the same names, and takes away those
    /// that tell nothing apart.
    fn tell_apart(&self, roles: &mut Roles<'a>) -> Result<(), Diagnostic> {
        let size = self.frame.combinations(&Vec::from_iter(&self.frame.fields));
        let count = |roles: &Roles| self.frame.combinations(&roles.fields());
        let is_numbered = self.given.iter().any(|(_, field)| field == "#");
        if roles.case.is_none() && !is_numbered {
            let all = count(roles);
            if self.given("run").is_none() && count(&Roles { run: None, ..*roles }) == all {
                roles.run = None;
            }
            if self.given("group").is_none() && count(&Roles { group: None, ..*roles }) == all {
                roles.group = None;
            }
            // An aggregate for each epoch is of another stage of training, and is no repeat.
            if self.given("run").is_none() && self.is_free("variant", roles.arm) {
                roles.arm = roles.run.take_if(|run| has(&run.name, "epoch"));
            }
        }
        if count(roles) >= size || is_numbered {
            return Ok(());
        }
        let mut spare = self.spare(roles);
        spare.retain(|&field| {
            self.frame.combinations(&[roles.fields(), vec![field]].concat()) >= size
        });
        let flags = "--set model=FIELD, or likewise `case`, `variant`, `group` or `run`; if they are cases or repeats with no name, --set 'case=#' or --set 'run=#'";
        match spare.iter().copied().min_by_key(|field| field.count()) {
            Some(field) if Kind::Metric.rank(&field.name).is_some() => {
                let flag = format!(
                    "--set {}",
                    toml_string(&format!(
                        "records={}[?@.{} == '{}']",
                        self.frame
                            .records
                            .as_deref()
                            .map_or("$", |path| path.trim_end_matches("[*]")),
                        field.name,
                        field.texts()[0]
                    ))
                );
                return Err(self.ask(&format!("which `{}` to read", field.name), &flag));
            }
            Some(field)
                if roles.case.is_none()
                    && roles.model.or(roles.arm).is_some()
                    && self.is_crossed(field, roles) =>
            {
                roles.case = Some(field)
            }
            // A variant has the cases that its model has, as a time stamp or an answer does not.
            Some(field)
                if roles.model.is_some()
                    && roles.arm.is_none()
                    && ![KEY, FILE, FOLDER].contains(&&*field.name)
                    && roles.case.is_none_or(|case| field.count() * case.count() <= size) =>
            {
                roles.arm = Some(field)
            }
            // A few records that are there twice are a slip, which reading them points at.
            None if roles.model.or(roles.arm).or(roles.case).is_some()
                && count(roles) * 3 > size * 2 => {}
            _ => return Err(self.ask("what tells its records apart", flags)),
        }
        Ok(())
    }

    /// The names of the systems, if each has a field of its own.
    fn across(&self, roles: &Roles, value: &mut Option<String>) -> Option<Vec<&'a str>> {
        let measures = self.measures(roles);
        let best = measures.iter().filter_map(|field| rank_as_score(&field.name)).min();
        let is_given = self.given("value").is_some_and(|name| name.starts_with('*'))
            || self.given.iter().any(|(_, name)| name == "*");
        if !is_given
            && (self.given("value").is_some()
                || roles.arm.is_some()
                || roles.model.is_some_and(|model| model.name != KEY))
        {
            return None;
        }
        let alike = measures.iter().filter(|field| {
            is_given && best.is_none()
                || rank_as_score(&field.name) == best
                    && (best.is_some()
                        || ![is_expense, is_loss, is_gap].iter().any(|is| is(&field.name)))
        });
        let alike: Vec<&str> = alike.map(|field| field.name.as_str()).collect();
        let nested: Option<Vec<_>> = alike
            .iter()
            .map(|name| name.split_once('.').filter(|_| self.file.table().is_none()))
            .collect();
        match nested.filter(|parts| {
            parts.len() > 1 && parts.iter().all(|(_, rest)| *rest == parts[0].1 && best.is_some())
        }) {
            Some(parts) => {
                *value = Some(format!("*.{}", parts[0].1));
                Some(parts.into_iter().map(|(name, _)| name).collect())
            }
            None if is_given
                || (alike.len() > 1
                    && (roles.case.or(roles.group).is_some()
                        || (self.frame.size == 1 && best.is_none()))) =>
            {
                *value = Some("*".to_owned());
                Some(alike)
            }
            None => None,
        }
    }

    /// In an object of objects, whether the systems are its keys, and not the `inner` ones.
    fn are_keys_systems(&self, keys: &[&str], inner: &[&str]) -> Result<bool, Diagnostic> {
        let holder =
            self.frame.records.as_deref().unwrap_or_default().trim_end_matches(['.', '*', 's']);
        let holds = |kind: Kind| kind.rank(holder).is_some();
        let are_systems =
            |names: &[&str]| are_models(names) || names.iter().any(|name| arm_rank(name) != 1);
        let outer = holds(Kind::Model) || holds(Kind::Arm) || are_systems(keys);
        if outer != (holds(Kind::Case) || holds(Kind::Group) || are_systems(inner)) {
            return Ok(outer);
        }
        let flags = format!(
            "--set 'model=*' if `{}` is one; otherwise --set 'case=*' or --set 'group=*'",
            cut_short(inner.first().unwrap_or(&"*"), 40)
        );
        Err(self.ask("which of its keys are models", &flags))
    }

    fn propose(&self, may_pair: bool) -> Result<Proposal, Diagnostic> {
        if self.frame.size == 0 || self.frame.fields.is_empty() {
            return Err(self.ask("where the scores are", "--set 'records=$.path[*]'"));
        }
        let (mut roles, mut value) = (self.roles()?, None);
        let across = self.across(&roles, &mut value);
        let mut star =
            ["case", "group", "run"].into_iter().find(|role| self.given(role) == Some("*"));
        let keys = roles.model.filter(|model| model.name == KEY && star.is_none());
        if let Some((keys, inner)) = keys.zip(across.as_deref()) {
            if self.are_keys_systems(&keys.texts(), inner)? {
                star = Some("group");
            } else {
                roles.case = roles.model.take();
            }
        }
        self.tell_apart(&mut roles)?;
        let mut proposal = self.metrics(&mut roles, value, across.as_deref())?;
        proposal.across = across.iter().flatten().map(|&name| name.to_owned()).collect();

        let wide = across.filter(|_| star.is_none());
        let sides = roles.arm.or(roles.model.filter(|model| model.name != KEY));
        let systems = wide.clone().or(sides.map(Field::texts)).unwrap_or_default();
        let has_cases = roles.case.is_some() || self.given("case").is_some();
        let is_paired =
            may_pair && has_cases && systems.len() == 2 && self.given("variant").is_none();
        if is_paired {
            proposal.arms = Some([systems[0], systems[1]].map(str::to_owned));
        }
        let system = if is_paired { "arm" } else { "model" };
        let mut names = match (roles.model, roles.arm) {
            _ if wide.is_some() => vec![
                (system, Some("*")),
                ("model", roles.model.map(|own| &*own.name).filter(|_| is_paired)),
            ],
            (Some(model), Some(arm)) => vec![
                ("model", Some(&*model.name)),
                (if is_paired { "arm" } else { "variant" }, Some(&*arm.name)),
            ],
            (model, arm) => vec![(system, model.or(arm).map(|own| &*own.name))],
        };
        names.extend(
            [("case", roles.case), ("group", roles.group), ("run", roles.run)]
                .map(|(role, field)| (role, field.map(|own| &*own.name))),
        );
        names.extend(star.map(|role| (role, Some("*"))));
        names
            .extend(["case", "run"].map(|role| (role, self.given(role).filter(|own| *own == "#"))));
        if roles.model.or(roles.arm).is_none() && wide.is_none() {
            names.push(("model", Some(FILE)));
        }
        let mut scores: Vec<Setting> =
            self.frame.records.iter().map(|path| setting("records", path)).collect();
        scores.extend(names.into_iter().filter_map(|(role, field)| match field? {
            KEY => None,
            FILE => Some(setting("file", role)),
            FOLDER => Some(("folders".to_owned(), format!("[{}]", toml_string(role)))),
            field => Some(setting(role, field)),
        }));
        proposal.scores.splice(0..0, scores);
        Ok(proposal)
    }
}
