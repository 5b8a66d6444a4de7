//! The conditions that a case is run under.

named! {
    /// The condition that a row was run under.
    pub enum Mode {
        WithSkill = "with_skill",
        Baseline = "baseline",
        Placebo = "placebo",
    }
}

impl Mode {
    /// The mode as keys spell it.
    pub fn slug(self) -> &'static str {
        if self == Self::WithSkill { "with-skill" } else { self.name() }
    }

    pub fn from_slug(slug: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mode| mode.slug() == slug)
    }

    /// The mode that another tool's name for an arm stands for, if it is a usual one.
    pub fn meant_by(arm: &str) -> Option<Self> {
        match arm.to_lowercase().replace('_', "-").as_str() {
            "without-skill" => Some(Self::Baseline),
            other => Self::from_slug(other),
        }
    }

    pub fn words(self) -> &'static str {
        if self == Self::WithSkill { "with skill" } else { self.name() }
    }
}
