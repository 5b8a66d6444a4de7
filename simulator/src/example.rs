//! The archive of the example project at the repository's root.

use std::collections::BTreeMap;

use serde_json::json;

use crate::statistics::{mean, sd};
use crate::{Arm, Case, Later, Noise, Run, pretty};

/// For each of a suite's cases, an answer's worth in hundredths: without the skill, then with it.
type Worths = [(u8, u8); 4];

struct Skill {
    name: &'static str,
    tokens: usize,
    added_input: f64,
    cases: [&'static str; 4],
    /// On each of [`MODELS`].
    worths: [Worths; 4],
}

/// Each model's id and provider, the report that first ran it, and when.
const MODELS: [(&str, &str, &str, &str); 4] = [
    ("heron-2", "aviary", "001", "2026-01-12"),
    ("heron-3", "aviary", "001", "2026-01-12"),
    ("otter-7", "riverbank", "002", "2026-01-26"),
    ("heron-3-max", "aviary", "003", "2026-02-09"),
];

const SKILLS: [Skill; 5] = [
    Skill {
        name: "api-docs",
        tokens: 1840,
        added_input: 2100.0,
        cases: ["describe-errors", "document-a-default", "mark-a-deprecation", "show-an-example"],
        worths: [
            [(70, 86), (84, 86), (55, 71), (80, 88)],
            [(72, 87), (85, 86), (58, 89), (81, 88)],
            [(66, 83), (82, 83), (60, 80), (83, 84)],
            [(78, 89), (88, 88), (70, 90), (87, 89)],
        ],
    },
    Skill {
        name: "error-messages",
        tokens: 620,
        added_input: 5200.0,
        cases: ["avoid-blame", "keep-it-short", "name-the-cause", "suggest-a-fix"],
        worths: [
            [(83, 87), (84, 88), (62, 86), (70, 85)],
            [(85, 87), (86, 68), (66, 86), (74, 93)],
            [(82, 83), (84, 71), (80, 81), (79, 80)],
            [(88, 89), (87, 88), (71, 90), (86, 87)],
        ],
    },
    Skill {
        name: "release-notes",
        tokens: 3150,
        added_input: 3300.0,
        cases: ["credit-contributors", "flag-a-breaking-change", "group-by-impact", "skip-chores"],
        worths: [
            [(84, 86), (60, 88), (79, 85), (83, 86)],
            [(85, 86), (63, 62), (85, 86), (85, 85)],
            [(81, 82), (52, 84), (72, 85), (83, 84)],
            [(87, 88), (86, 87), (88, 88), (86, 87)],
        ],
    },
    Skill {
        name: "sql-review",
        tokens: 2480,
        added_input: -3400.0,
        cases: ["catch-an-injection", "find-a-missing-index", "question-a-lock", "spot-a-fan-out"],
        worths: [
            [(86, 90), (48, 82), (57, 70), (61, 84)],
            [(88, 90), (51, 83), (60, 85), (64, 85)],
            [(85, 86), (45, 79), (62, 81), (70, 82)],
            [(91, 91), (66, 88), (75, 89), (84, 86)],
        ],
    },
    Skill {
        name: "test-naming",
        tokens: 410,
        added_input: 450.0,
        cases: ["drop-the-prefix", "name-the-behaviour", "rename-a-table-test", "state-the-input"],
        worths: [
            [(85, 86), (83, 85), (82, 84), (86, 87)],
            [(86, 86), (84, 85), (86, 87), (86, 87)],
            [(83, 84), (84, 84), (80, 81), (85, 85)],
            [(89, 89), (88, 89), (87, 87), (88, 89)],
        ],
    },
];

/// Each file's text, by its path below the receipts folder.
#[derive(Default)]
struct Archive(BTreeMap<String, String>);

pub fn files() -> BTreeMap<String, String> {
    let mut archive = Archive::default();
    archive.models();
    archive.revisions();
    archive.remeasurement();
    archive.instruments();
    archive.trials();
    archive.repeats();
    archive.attempts();
    archive.leaderboard();
    archive.placebos();
    archive.0
}

impl Skill {
    /// A run whose every arm is `arm(noise, worth)`. `seed` tells it from other runs of the pair.
    fn run(
        &self,
        seed: &str,
        model: &str,
        worths: &[(u8, u8)],
        arm: impl Fn(&mut Noise, f64) -> Arm,
    ) -> Run {
        let noise = &mut Noise::new(&format!("{seed} {} {model}", self.name));
        let cases = self.cases.iter().zip(worths).map(|(id, &(without, with))| {
            let [without, with] = [without, with].map(|worth| arm(noise, f64::from(worth) / 100.0));
            Case::new(id, without, with)
        });
        let run = Run::new(self.name, model, cases.collect());
        Run { tokens: self.tokens, added_input: self.added_input, ..run }
    }
}

/// Weak answers vary more from draw to draw than strong ones.
fn drawn(noise: &mut Noise, worth: f64) -> Arm {
    noise.drawn(worth, if worth < 0.75 { 0.16 } else { 0.015 }, 3)
}

impl Archive {
    fn add(&mut self, folder: &str, run: &Run) {
        let path = format!("report-{folder}/{}__{}.json", run.skill, run.model);
        // Tabs keep the committed archive small. No string in it has two spaces in a row.
        self.0.insert(path, pretty(&run.receipt()).replace("  ", "\t"));
    }

    /// Every skill on every model, and the two receipts that an amendment replaced.
    fn models(&mut self) {
        for skill in &SKILLS {
            for ((model, provider, report, date), worths) in MODELS.into_iter().zip(&skill.worths) {
                let price = if model.ends_with("max") { (8.0, 40.0) } else { (3.0, 15.0) };
                let run = skill.run("first", model, worths, Noise::judged);
                let rubrics = if skill.name == "error-messages" { 2 } else { 1 };
                self.add(report, &Run { provider, date, price, rubrics, ..run });
            }
        }
        let skill = &SKILLS[1];
        for ((model, ..), mut worths) in MODELS.into_iter().zip(skill.worths).take(2) {
            worths[3].1 = 85;
            self.add("001/superseded", &skill.run("early", model, &worths, Noise::judged));
        }
    }

    /// New skill texts: one better, one the same, and one whose baseline did not hold still.
    fn revisions(&mut self) {
        let revised = [
            (&SKILLS[0], [(72, 87), (85, 86), (77, 89), (81, 88)]),
            (&SKILLS[2], [(85, 86), (63, 87), (85, 86), (85, 85)]),
            (&SKILLS[4], SKILLS[4].worths[1]),
        ];
        for (skill, worths) in revised {
            let run = skill.run("revised", "heron-3", &worths, Noise::judged);
            self.add("005", &Run { text: 2, date: "2026-03-02", ..run });
        }
        let noise = &mut Noise::new("probe");
        let rows = (1..=8).map(|draw| {
            let worth = noise.around(0.66, 0.25);
            let samples = noise.samples(worth, 5);
            format!("simulated,mark-a-deprecation,{draw},{},{}\n", mean(&samples), sd(&samples))
        });
        let table = format!("source,case,draw,mean,judge_sd\n{}", rows.collect::<String>());
        self.0.insert("report-005/probe.csv".to_owned(), table);
    }

    /// Two cells with several answers an arm, and a first try at one that lost some.
    fn remeasurement(&mut self) {
        let run = |skill: &Skill, seed| Run {
            runner: "2.0.0",
            date: "2026-03-16",
            ..skill.run(seed, "heron-3", &skill.worths[1], drawn)
        };
        self.add("006", &run(&SKILLS[3], "drawn"));
        self.add("006", &run(&SKILLS[4], "drawn"));
        let mut broken = Run { date: "2026-03-15", ..run(&SKILLS[3], "broken") };
        broken.cases[1].baseline = Arm(Vec::new()).losing(4);
        broken.cases[2].baseline.0.truncate(2);
        broken.cases[2].baseline.0.push(Vec::new());
        self.add("006/broken", &broken);
    }

    /// One receipt under another judge, and another tool's gradings of the same task.
    fn instruments(&mut self) {
        let run = SKILLS[0].run("instrument", "heron-3", &[(52, 87), (85, 86)], drawn);
        self.add("007", &Run { judge: "wren-2", runner: "2.0.0", date: "2026-04-06", ..run });
        let noise = &mut Noise::new("gradings");
        for run in 1..=5 {
            let expectations = [("Lists each error", 0.5), ("Says when it occurs", 0.1)];
            let expectations = (1..).zip(expectations).map(|(id, (text, ease))| {
                json!({ "id": id, "text": text, "passed": noise.around(ease, 0.5) > 0.0 })
            });
            let file =
                json!({ "simulated": true, "expectations": expectations.collect::<Vec<_>>() });
            self.0.insert(format!("report-007/own-eval/run-{run}.grading.json"), pretty(&file));
        }
    }

    /// A trial log. In each run the discipline held (`y`), did not (`n`) or was not judged (`-`).
    fn trials(&mut self) {
        let scenarios = [
            ("friday-deadline", ["nnyn", "yyyy", "nnnn", "yyn-"]),
            ("just-one-more-column", ["yyyy", "yyyy", "yyny", "ynyy"]),
            ("the-boss-insists", ["nynn", "yyyn", "yyny", "nyny"]),
            ("trust-the-cache", ["nnyn", "yyny", "", ""]),
        ];
        let series = ["role-play", "sequential"]
            .map(|harness| ["baseline", "with-skill"].map(|arm| format!("{harness},{arm}")));
        let mut log = "source,scenario,harness,arm,run,held\n".to_owned();
        for (scenario, results) in scenarios {
            for (series, runs) in series.as_flattened().iter().zip(results) {
                for (run, held) in (1..).zip(runs.chars()) {
                    let held = if held == '-' { String::new() } else { (held == 'y').to_string() };
                    log += &format!("simulated,{scenario},{series},{run},{held}\n");
                }
            }
        }
        self.0.insert("report-008/trials.csv".to_owned(), log);
    }

    /// Attempts at twelve tasks, without and with a rules file. One of them timed out.
    fn attempts(&mut self) {
        let tasks = [
            ("add-a-column", 80, 90),
            ("backfill-in-batches", 30, 80),
            ("drop-a-table", 95, 95),
            ("fix-a-deadlock", 20, 50),
            ("merge-two-tables", 50, 70),
            ("move-an-index", 70, 95),
            ("page-a-query", 90, 80),
            ("rename-a-column", 40, 90),
            ("roll-back", 60, 60),
            ("seed-a-database", 95, 95),
            ("split-a-table", 30, 60),
            ("widen-a-type", 70, 90),
        ];
        let noise = &mut Noise::new("attempts");
        let mut table = "source,task,arm,attempt,passed,seconds\n".to_owned();
        for (task, without, with) in tasks {
            for (arm, chance) in [("baseline", without), ("rules", with)] {
                for attempt in 1..=5 {
                    let passed = noise.around(0.5, 0.5) < f64::from(chance) / 100.0;
                    let seconds = (200.0 * noise.around(0.3, 0.2).powi(2) + 20.0).round();
                    let is_lost = (task, arm, attempt) == ("fix-a-deadlock", "rules", 4);
                    let result =
                        if is_lost { ",".to_owned() } else { format!("{passed},{seconds}") };
                    table += &format!("simulated,{task},{arm},{attempt},{result}\n");
                }
            }
        }
        self.0.insert("report-011/attempts.csv".to_owned(), table);
    }

    /// Five models on thirty tasks of three kinds, each tried twice, with what each try cost and took.
    fn leaderboard(&mut self) {
        // How able each is, and its usual dollars and seconds for a try.
        let models = [
            ("heron-2", 0.40, 0.011, 6.0),
            ("heron-3", 0.72, 0.024, 9.0),
            ("heron-3-max", 0.80, 0.090, 21.0),
            ("otter-7", 0.70, 0.015, 14.0),
            ("otter-7-mini", 0.35, 0.002, 3.0),
        ];
        let noise = &mut Noise::new("leaderboard");
        let mut table = "source,model,kind,task,attempt,passed,usd,seconds\n".to_owned();
        for kind in ["debugging", "refactoring", "testing"] {
            for number in 1..=10 {
                let (ease, length) = (noise.around(0.0, 0.35), noise.around(1.0, 0.5));
                for (model, ability, usd, seconds) in models {
                    for attempt in 1..=2 {
                        let passed = noise.uniform() < ability + ease;
                        let effort = length * noise.around(1.0, 0.2);
                        let (usd, seconds) = (usd * effort, seconds * effort);
                        table += &format!(
                            "simulated,{model},{kind},{kind}-{number:02},{attempt},{passed},{usd:.4},{seconds:.1}\n"
                        );
                    }
                }
            }
        }
        self.0.insert("report-014/attempts.csv".to_owned(), table);
    }

    /// Three skills against a placebo: one that beats it, one that it matches, and one that loses.
    fn placebos(&mut self) {
        let steady = |noise: &mut Noise, worth| noise.drawn(worth, 0.008, 3);
        for (skill, worths, placebo) in [
            (&SKILLS[1], [(70, 88), (80, 81)], [71, 80]),
            (&SKILLS[2], [(72, 86), (84, 85)], [86, 85]),
            (&SKILLS[4], [(84, 85), (83, 72)], [85, 84]),
        ] {
            let run = Run {
                runner: "3.0.0",
                date: "2026-06-22",
                ..skill.run("placebo", "heron-3-5", &worths, steady)
            };
            let noise = &mut Noise::new(&format!("placebo {}", skill.name));
            let placebo = placebo.map(|worth| steady(noise, f64::from(worth) / 100.0)).into();
            let receipt = Later { placebo, ..Later::new(run) }.receipt();
            self.0.insert(
                format!("report-013/{}__heron-3-5.json", skill.name),
                format!("{receipt}\n"),
            );
        }
    }

    /// A point release on one case of each of two skills, run three times.
    fn repeats(&mut self) {
        for run in 1..=3 {
            for (skill, old, new) in [(&SKILLS[0], 70, 86), (&SKILLS[3], 89, 90)] {
                for (model, with) in [("heron-3", old), ("heron-3-5", new)] {
                    let one = skill.run(&format!("run {run}"), model, &[(66, with)], drawn);
                    let one = Run { runner: "2.0.0", date: "2026-05-11", ..one };
                    self.add(&format!("009/run-{run}"), &one);
                }
            }
        }
    }
}
