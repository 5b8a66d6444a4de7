//! Proposes a `scores` mapping for a table or a list, from the names of its fields and what they hold.
//!
//! It only proposes. The mapping is then read like one that was typed, with every check on it.

mod frame;
mod metrics;
mod words;

use std::sync::Arc;

use self::frame::{Field, Frame, KEY, PATH};
use self::words::{
    Kind, has, is_answer, is_expense, is_gap, is_loss, rank_as_score, verdict, words,
};
use super::scores::INDEX;
use super::tools::ArmKind;
use super::{Evidence, toml_string};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::{cut_short, distinct, listed};

/// With no other sign of a case, a field with more values than this has questions, and not ways to ask them.
const MOST_VARIANTS: usize = 4;

/// A setting's name, and its value as TOML.
pub type Setting = (String, String);

#[derive(Default)]
pub struct Proposal {
    pub scores: Vec<Setting>,
    /// The settings of each `[[metric]]`.
    pub metrics: Vec<Vec<Setting>>,
    /// Every arm, if it is paired.
    pub arms: Option<Vec<String>>,
    /// The fields with numbers that nothing reads.
    pub unread: Vec<String>,
    /// The fields that `*` stands for.
    pub across: Vec<String>,
}

fn setting(name: &str, text: &str) -> Setting {
    (name.to_owned(), toml_string(text))
}

fn is_skill(field: &Field) -> bool {
    field.name.eq_ignore_ascii_case("skill") && field.is_label()
}

/// The field in each role.
#[derive(Default, Clone, Copy)]
struct Roles<'a> {
    model: Option<&'a Field>,
    arm: Option<&'a Field>,
    case: Option<&'a Field>,
    group: Option<&'a Field>,
    run: Option<&'a Field>,
    /// Whether each record is a pass or a fail, and so of one case, and no model's aggregate.
    are_runs: bool,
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

/// Unless `wants_pair` says, two systems on the same cases are paired, and any others ranked.
pub fn propose(
    files: &[Arc<Evidence>],
    given: &[(String, String)],
    wants_pair: Option<bool>,
) -> Result<Proposal, Diagnostic> {
    let records = given.iter().find(|(name, _)| name == "records").map(|(_, path)| path.as_str());
    let likeness = |file: &Evidence| (file.table().is_some(), file.json().is_array());
    if let Some(other) = files.iter().find(|file| likeness(file) != likeness(&files[0])) {
        let message = format!("{} and {} are of different kinds", files[0].path, other.path);
        return Err(Diagnostic::error(Code::Usage, message).help("name one file"));
    }
    let frame = Frame::of(files, records)?;
    // A role that is given to the file's name or a folder's is given to the field that stands for it.
    let parts = |setting: &str| {
        let list = given.iter().find(|(name, _)| name == setting).map_or("", |(_, list)| list);
        words(list).into_iter().rev()
    };
    let by_path = parts("file").zip(PATH).chain(parts("folders").zip(PATH.into_iter().skip(1)));
    let by_path = by_path.filter(|(_, field)| frame.field(field).is_some());
    let by_path: Vec<_> = by_path.map(|(role, field)| (role, field.to_owned())).collect();
    let has = |role| by_path.iter().any(|(own, _)| own == role);
    let wants_pair = if has("model") && !has("arm") { Some(false) } else { wants_pair };
    Guesser { frame: &frame, file: &files[0], given: &[given, &by_path].concat() }
        .propose(wants_pair)
}

impl<'a> Guesser<'a> {
    fn given(&self, name: &str) -> Option<&'a str> {
        self.given.iter().rev().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether a role has no field, and was given none.
    fn is_free(&self, role: &str, field: Option<&Field>) -> bool {
        field.is_none() && self.given(role).is_none()
    }

    /// Whether each system is said to have a field of its own.
    fn is_wide(&self) -> bool {
        ["model", "arm"].iter().any(|role| self.given(role) == Some("*"))
    }

    /// The error that lists the fields, and says which flag would settle what.
    fn ask(&self, doubt: &str, flags: &str) -> Diagnostic {
        let names = self.frame.fields.iter().filter(|field| field.is_own() && field.name != "..");
        let names: Vec<String> =
            names.map(|field| format!("`{}`", cut_short(&field.name, 40))).collect();
        let error = Diagnostic::error(Code::Usage, format!("`new` cannot tell {doubt}"))
            .at(&self.file.source.name);
        let fields = if names.is_empty() {
            "it has no records with fields".to_owned()
        } else {
            format!("its fields are {}", listed(&names))
        };
        let by_path = "; a file's name can say so too, as with --set file=group --set folders=model,run; or name one file";
        let by_path = if self.frame.field(PATH[0]).is_some() { by_path } else { "" };
        error.note(fields).help(format!("say so with {flags}{by_path}"))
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
        // A `test` of 47.7 is the score on a test set.
        let is_named = |field: &Field| {
            let fits = |kind: &Kind| {
                kind.rank(&field.name).is_some() && (*kind != Kind::Case || field.is_whole())
            };
            Kind::ALL.iter().any(fits) || is_answer(&field.name)
        };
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
            are_runs: false,
        };
        // Each skill has a row of its own, as each model would.
        if roles.arm.is_some() && self.is_free("model", roles.model) {
            roles.model = self.frame.fields.iter().find(|field| is_skill(field));
        }
        let score = self.score(&self.measures(&roles)).ok();
        roles.are_runs = score.is_some_and(Field::is_binary);
        if roles.model.or(roles.case).is_none() && !self.is_wide() && !roles.are_runs {
            roles.model = self.frame.field(INDEX).filter(|index| !roles.has(index));
        }
        if let (Some(arm), None) = (roles.arm, self.given("arm").or(self.given("variant"))) {
            // What goes with a case, as its prompt does, or with a model, as its settings do, is no arm.
            let goes_with = |own: &Field| self.frame.combinations(&[arm, own]) == own.count();
            if [roles.case, roles.model].into_iter().flatten().any(goes_with) {
                roles.arm = None;
            } else if has(&arm.name, "prompt")
                && arm.count() > MOST_VARIANTS
                && self.is_free("case", roles.case)
            {
                roles.case = roles.arm.take();
            }
        }
        if self.is_free("run", roles.run) {
            roles.run = self.run_in_path(&roles);
        }
        if roles.model.or(roles.arm).is_none() && !self.is_wide() {
            self.name_systems(&mut roles);
        }
        // `t01` and `t02` are a series, as the names of models seldom are.
        let is_doubtful = |id: &&Field| {
            let stems = id.texts().into_iter().map(|text| text.split(char::is_numeric).next());
            words(&id.name) == ["id"] && id.count() == self.frame.size && distinct(stems).len() > 1
        };
        if let Some(id) = roles.case.filter(is_doubtful)
            && roles.model.or(roles.arm).is_none()
            && self.given("case").is_none()
            && score.is_some_and(|score| !score.is_binary())
        {
            let flags = format!("--set model={0} or --set case={0}", id.name);
            return Err(
                self.ask(&format!("whether each `{}` is a model or a case", id.name), &flags)
            );
        }
        if self.given("case").is_none() && !roles.are_runs {
            roles.case = roles.case.filter(|case| {
                self.is_crossed(case, &roles)
                    || self.frame.combinations(&Roles { case: None, ..roles }.fields())
                        < self.frame.size
                        && case.count() < self.frame.size
            });
        }
        Ok(roles)
    }

    /// A file or a folder that is called as a repeat is, such as `seed-2`, if something else names the system.
    fn run_in_path(&self, roles: &Roles) -> Option<&'a Field> {
        let varying = PATH.iter().filter_map(|name| self.frame.field(name));
        let mut varying = varying.filter(|field| field.count() > 1 && !roles.has(field));
        let is_run =
            |text: &&str| Kind::Run.rank(text.trim_end_matches(char::is_numeric)).is_some();
        let run = varying.next().filter(|field| field.texts().iter().all(is_run));
        run.filter(|_| varying.next().or(roles.model).or(roles.arm).is_some())
    }

    /// Where no field is called a model or an arm, takes the one that parts the records of a case.
    fn name_systems(&self, roles: &mut Roles<'a>) {
        let (size, cases) = (self.frame.size, roles.case.map_or(1, Field::count));
        let mut spare = self.spare(roles);
        spare.retain(|&field| {
            let parts =
                self.frame.combinations(&Vec::from_iter(roles.case.into_iter().chain([field])));
            // What is new in each run of each case is its answer.
            let is_answer = cases > 1 && field.count() == size;
            (parts > cases || size == 1) && !is_answer && Kind::Ordinal.rank(&field.name).is_none()
        });
        let called =
            |name: &str| spare.iter().copied().find(|field| field.name.eq_ignore_ascii_case(name));
        roles.model = match spare[..] {
            [only] => Some(only),
            _ => PATH.into_iter().chain(["..", "../name", KEY, "name"]).find_map(called),
        };
        if roles.are_runs && self.is_free("case", roles.case) {
            roles.case = roles.model.take_if(|name| name.count() == size && size > 1);
        }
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
        let systems = roles.arm.or(roles.model);
        match spare.iter().copied().min_by_key(|field| field.count()) {
            Some(field) if Kind::Metric.rank(&field.name).is_some() => {
                // Between double quotes, a shell would take `$[…]` for a sum.
                let list =
                    self.frame.records.as_deref().map_or("$", |path| path.trim_end_matches("[*]"));
                let steps = field.name.split('.').map(|name| format!("[{}]", toml_string(name)));
                let (name, first) = (String::from_iter(steps), toml_string(field.texts()[0]));
                let flag = format!("--set 'records={list}[?@{name} == {first}]'");
                return Err(self.ask(&format!("which `{}` to read", field.name), &flag));
            }
            // A few scores of a model, or those of a lone one, may be of ways to use it, and are not averaged.
            Some(field)
                if roles.case.is_none()
                    && self.is_crossed(field, roles)
                    && (self.is_wide()
                        || systems.is_some_and(|own| {
                            let is_many = own.count() > 1 && field.count() > MOST_VARIANTS;
                            is_many || roles.are_runs || field.name == KEY
                        })) =>
            {
                roles.case = Some(field)
            }
            // A variant has the cases that its model has, as a time stamp or an answer does not.
            Some(field)
                if systems.is_some_and(|own| own.count() > 1 || roles.case.is_some())
                    && roles.model.and(roles.arm).is_none()
                    && field.is_own()
                    && roles
                        .case
                        .map_or(!roles.are_runs, |case| field.count() * case.count() <= size) =>
            {
                (roles.model, roles.arm) = (roles.model.or(Some(field)), roles.arm.or(Some(field)))
            }
            // A few records that are there twice are a slip, which reading them points at.
            None if systems.or(roles.case).is_some() && count(roles) * 3 > size * 2 => {}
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
            |names: &[&str]| names.iter().any(|name| ArmKind::of(name) != ArmKind::Other);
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

    fn propose(&self, wants_pair: Option<bool>) -> Result<Proposal, Diagnostic> {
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
        let is_paired = wants_pair.unwrap_or(systems.len() == 2)
            && has_cases
            && systems.len() > 1
            && self.given("variant").is_none();
        if is_paired {
            proposal.arms = Some(systems.iter().map(|&name| name.to_owned()).collect());
        }
        let system = if is_paired { "arm" } else { "model" };
        let mut names = match (roles.model, roles.arm) {
            _ if wide.is_some() => vec![
                (system, Some("*")),
                ("model", roles.model.map(|own| &*own.name).filter(|_| is_paired)),
            ],
            (Some(model), Some(arm)) => vec![
                (if is_paired && is_skill(model) { "skill" } else { "model" }, Some(&*model.name)),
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
            names.push(("model", Some(PATH[0])));
        }
        let mut scores: Vec<Setting> =
            self.frame.records.iter().map(|path| setting("records", path)).collect();
        let [file, folder, outer] = PATH.map(|part| {
            names.iter().find(|(_, field)| *field == Some(part)).map(|(role, _)| *role)
        });
        let own = names.iter().filter_map(|&(role, field)| Some((role, field?)));
        let own = own.filter(|(_, field)| *field != KEY && !PATH.contains(field));
        scores.extend(own.map(|(role, field)| setting(role, field)));
        scores.extend(file.map(|role| setting("file", role)));
        // A folder between that tells nothing apart is each system's only run.
        if let Some(inner) = folder.or(outer.and(Some("run"))) {
            let roles = Vec::from_iter(outer.into_iter().chain([inner]).map(toml_string));
            scores.push(("folders".to_owned(), format!("[{}]", roles.join(", "))));
        }
        proposal.scores.splice(0..0, scores);
        Ok(proposal)
    }
}
