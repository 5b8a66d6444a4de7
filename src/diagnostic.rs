//! The one type in which every stage says what is wrong.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use crate::edit::Action;
use crate::text::counted;

/// How many things of a longer list a diagnostic names.
pub const MOST_NAMED: usize = 5;

named! {
    pub enum Severity {
        Note = "note",
        Warning = "warning",
        Error = "error",
    }
}

named! {
    /// What kind of thing is wrong. The names are part of the JSON output.
    pub enum Code {
        AlsoMoved = "also-moved",
        AmbiguousFigure = "ambiguous-figure",
        BrokenLink = "broken-link",
        DoubtfulSubject = "doubtful-subject",
        DuplicateAddress = "duplicate-address",
        EmptyField = "empty-field",
        FailedVerdict = "failed-verdict",
        FewCases = "few-cases",
        ManyComparisons = "many-comparisons",
        StatedAggregate = "stated-aggregate",
        FalseClaim = "false-claim",
        FigureMismatch = "figure-mismatch",
        FittedColumn = "fitted-column",
        FloorRounding = "floor-rounding",
        FragileResult = "fragile-result",
        HashMismatch = "hash-mismatch",
        HiddenRegression = "hidden-regression",
        IgnoredPlacebo = "ignored-placebo",
        Incomparable = "incomparable",
        IncompleteReceipt = "incomplete-receipt",
        InconsistentCount = "inconsistent-count",
        InvalidCitation = "invalid-citation",
        InvalidConfig = "invalid-config",
        InvalidEvidence = "invalid-evidence",
        InvalidPage = "invalid-page",
        InvalidReceipt = "invalid-receipt",
        InvalidReport = "invalid-report",
        Io = "io",
        LimitExceeded = "limit-exceeded",
        LostDraw = "lost-draw",
        MissingReceipt = "missing-receipt",
        MovedByItself = "moved-by-itself",
        NewerSchema = "newer-schema",
        NoMatch = "no-match",
        NotRecorded = "not-recorded",
        OtherJudge = "other-judge",
        OutputRefused = "output-refused",
        PartialEvidence = "partial-evidence",
        PartialJudgeCost = "partial-judge-cost",
        RecomputeMismatch = "recompute-mismatch",
        RowCount = "row-count",
        SelfJudged = "self-judged",
        SingleAnswer = "single-answer",
        SiteOutOfDate = "site-out-of-date",
        StaleFigure = "stale-figure",
        SubjectMismatch = "subject-mismatch",
        Template = "template",
        ToolCounting = "tool-counting",
        UnamendedChange = "unamended-change",
        UncheckedFigure = "unchecked-figure",
        UnknownFact = "unknown-fact",
        UnknownReport = "unknown-report",
        UnreadClaim = "unread-claim",
        UnpairedCase = "unpaired-case",
        UnpairedLift = "unpaired-lift",
        UnreadArm = "unread-arm",
        UnsafeLink = "unsafe-link",
        Usage = "usage",
    }
}

/// A file as diagnostics name it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileName {
    /// Relative to the project's root, with forward slashes.
    InProject(String),
    /// As the user typed it.
    AsTyped(String),
}

impl FileName {
    pub fn typed(path: &Path) -> Self {
        Self::AsTyped(path.display().to_string())
    }

    pub fn as_str(&self) -> &str {
        let (Self::InProject(name) | Self::AsTyped(name)) = self;
        name
    }

    pub fn join(&self, relative: &str) -> Self {
        let joined = match self.as_str() {
            "" | "." => relative.to_owned(),
            base => format!("{}/{relative}", base.trim_end_matches('/')),
        };
        match self {
            Self::InProject(_) => Self::InProject(joined),
            Self::AsTyped(_) => Self::AsTyped(joined),
        }
    }
}

impl Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A place in a file. Lines and columns count from 1, columns in characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    /// Its bytes in the file's text.
    pub span: Range<usize>,
    /// The line, or a window of it when it is long.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub highlight: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub file: FileName,
    pub position: Option<Position>,
}

impl From<&FileName> for Location {
    fn from(file: &FileName) -> Self {
        Self { file: file.clone(), position: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hint {
    Note(String),
    Help(String),
    Action(Action),
    /// For `cite`: what stands before a figure in its sentence, the figure, and what follows.
    Sentence([String; 3]),
}

impl Hint {
    /// What a message says of it.
    pub fn text(&self) -> Option<&str> {
        if let Self::Note(text) | Self::Help(text) = self { Some(text) } else { None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub location: Option<Box<Location>>,
    /// The words under the highlighted text.
    pub label: Option<String>,
    pub hints: Vec<Hint>,
    /// The fact that this is about.
    pub key: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity, code, message, location: None, label: None, hints: Vec::new(), key: None }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn io(action: &str, path: &Path, error: impl Display) -> Self {
        Self::error(Code::Io, format!("cannot {action} {}: {error}", path.display()))
    }

    pub fn at(mut self, location: impl Into<Location>) -> Self {
        self.location = Some(Box::new(location.into()));
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.hints.push(Hint::Note(note.into()));
        self
    }

    pub fn notes(self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        notes.into_iter().fold(self, Self::note)
    }

    /// The first [`MOST_NAMED`] of some notes, and then one such as "and 3 other facts".
    pub fn first_notes(self, notes: impl ExactSizeIterator<Item = String>, noun: &str) -> Self {
        let left = notes.len().saturating_sub(MOST_NAMED);
        let rest = (left > 0).then(|| format!("and {}", counted(left, &format!("other {noun}"))));
        self.notes(notes.take(MOST_NAMED).chain(rest))
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.hints.push(Hint::Help(help.into()));
        self
    }

    pub fn offer(mut self, actions: impl IntoIterator<Item = Action>) -> Self {
        self.hints.extend(actions.into_iter().map(Hint::Action));
        self
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.hints.iter().filter_map(|it| if let Hint::Action(it) = it { Some(it) } else { None })
    }

    pub fn actions_mut(&mut self) -> impl Iterator<Item = &mut Action> {
        let all = self.hints.iter_mut();
        all.filter_map(|it| if let Hint::Action(it) = it { Some(it) } else { None })
    }

    /// What may be done about it without asking.
    pub fn sure_action(&self) -> Option<&Action> {
        self.actions().find(|it| it.is_sure)
    }

    /// Lets nothing be done about it without asking.
    pub fn leave_to_author(&mut self) {
        self.actions_mut().for_each(|it| it.is_sure = false);
    }

    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Adds "did you mean" help if any of `known` is close to `typed`.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, known).as_slice() {
            [] => self,
            near => self.help(format!("did you mean `{}`?", near.join("` or `"))),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether this is a remark on the evidence, which no edit to the project would remove: a
    /// report's caution, or a field that a receipt was sealed without.
    pub fn is_caution(&self) -> bool {
        match self.severity {
            Severity::Note => true,
            Severity::Warning => self.code == Code::EmptyField,
            Severity::Error => false,
        }
    }

    pub fn file(&self) -> Option<&FileName> {
        self.location.as_ref().map(|location| &location.file)
    }

    pub fn position(&self) -> Option<&Position> {
        self.location.as_ref()?.position.as_ref()
    }
}

pub fn any_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// Up to three of `known` that are close to `typed`, closest first.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const LONGEST: usize = 300;
    if typed.len() > LONGEST {
        return Vec::new();
    }
    let typed = typed.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let mut scored: Vec<_> = known
        .into_iter()
        .filter(|name| name.len() <= LONGEST)
        .map(|name| (likeness(name), name))
        .filter(|(score, _)| *score >= 0.5)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    let best = scored.first().map_or(0.0, |first| first.0);
    scored.iter().take(3).filter(|(score, _)| best - score < 0.08).map(|(_, name)| *name).collect()
}

/// A fault that kept a command from running at all.
#[derive(Debug)]
pub struct Fatal(pub Diagnostic);

impl Fatal {
    pub fn usage(message: impl Into<String>) -> Self {
        Self(Diagnostic::error(Code::Usage, message))
    }
}

impl From<Diagnostic> for Fatal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic)
    }
}
