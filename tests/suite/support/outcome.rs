use std::process::Command;

use serde_json::Value;

/// What a command printed.
#[derive(Debug)]
pub struct Text {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Text {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "no {words:?} in:\n{all}");
        self
    }
}

/// What a command gave with `--format json`.
pub struct Outcome {
    pub code: Option<i32>,
    pub json: Value,
}

impl Outcome {
    pub fn of(text: Text) -> Self {
        let json: Value = serde_json::from_str(&text.stdout).unwrap_or_else(|_| panic!("{text:?}"));
        assert_eq!(json["format"], 1);
        Self { code: text.code, json }
    }

    pub fn diagnostics(&self) -> &[Value] {
        self.json["diagnostics"].as_array().unwrap()
    }

    pub fn errors(&self) -> Vec<&Value> {
        self.diagnostics().iter().filter(|found| found["severity"] == "error").collect()
    }

    /// The diagnostics with one code, as text to search.
    pub fn about(&self, code: &str) -> String {
        let matching = self.diagnostics().iter().filter(|found| found["code"] == code);
        matching.map(Value::to_string).collect()
    }

    #[track_caller]
    fn ends(self, exit: i32, codes: &[&str]) -> Self {
        let found: Vec<_> = self.errors().iter().map(|e| e["code"].as_str().unwrap()).collect();
        assert_eq!((self.code, &found[..]), (Some(exit), codes), "{:#?}", self.errors());
        self
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.ends(0, &[])
    }

    /// With exactly these errors, and so without follow-on noise.
    #[track_caller]
    pub fn fails(self, codes: &[&str]) -> Self {
        self.ends(1, codes)
    }

    #[track_caller]
    pub fn cannot_run(self, code: &str) -> Self {
        self.ends(2, &[code])
    }

    /// In a message, a note or a help.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = self.json["diagnostics"].to_string().replace("\\\"", "\"");
        assert!(all.contains(words), "no {words:?} in {all}");
        self
    }

    /// The first error is at `file:line:column`, or at a start of that.
    #[track_caller]
    pub fn at(self, place: &str) -> Self {
        let error = self.errors()[0];
        let found =
            format!("{}:{}:{}:", error["file"].as_str().unwrap(), error["line"], error["column"]);
        assert!(found.starts_with(&format!("{place}:")), "{found} is not {place}");
        self
    }

    /// Checked, attributed and unchecked.
    pub fn figures(&self) -> [usize; 3] {
        let count = |name: &str| self.json["figures"][name].as_u64().unwrap() as usize;
        ["checked", "attributed", "unchecked"].map(count)
    }

    /// A fact as `2/5`, `0.8±0.01`, `0.05`, `1 to 3` or a word; `-` if there is none.
    pub fn fact(&self, key: &str) -> String {
        let fact = &self.json["facts"][key];
        let show = |field: &str| match &fact[field] {
            Value::Null => "-".to_owned(),
            Value::String(text) => text.clone(),
            number => number.as_f64().unwrap().to_string(),
        };
        if !fact["min"].is_null() {
            return format!("{} to {}", show("min"), show("max"));
        }
        let second = [("of", "/"), ("sd", "±")].into_iter().find(|(name, _)| !fact[name].is_null());
        show("value")
            + &second.map(|(name, mark)| format!("{mark}{}", show(name))).unwrap_or_default()
    }

    #[track_caller]
    pub fn has(&self, prefix: &str, expected: &[(&str, &str)]) -> &Self {
        for (key, value) in expected {
            assert_eq!(self.fact(&format!("{prefix}/{key}")), *value, "{prefix}/{key}");
        }
        self
    }
}
