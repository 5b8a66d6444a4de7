//! Files as people really save them give the same result as clean ones, or name the cause.

use crate::support::{Project, differences, tree};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The site without the receipts themselves, which are published as they were saved.
fn pages(project: &Project) -> std::collections::BTreeMap<String, Vec<u8>> {
    project.run("build").passes();
    let mut site = project.site();
    site.retain(|path, _| !path.ends_with("receipt.json"));
    site
}

#[test]
fn any_encoding_and_line_ending_gives_the_same_site() {
    let clean = pages(&Project::example());
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| utf16(&text.replace('\n', "\r\n")),
    ];
    for save in ways {
        let project = Project::example();
        for (path, bytes) in tree(project.path("")) {
            project.write(&path, save(&String::from_utf8(bytes).unwrap()));
        }
        assert_eq!(differences(&clean, &pages(&project)), [""; 0]);
    }
}

#[test]
fn json_may_be_spelled_in_any_way() {
    let project = Project::small();
    let (clean, file) = (pages(&project), "receipts/new/alpha.json");
    project.edit(file, "\"case_count\": 2", "\"case_count\": 2.0");
    project.edit(file, "0.89", "8.9e-1");
    project.edit(file, "\"alpha\"", "\"\\u0061lpha\"");
    project.edit(file, "  \"simulated\": true,\n", "");
    project.edit(file, "{", "{\"simulated\":true,");
    project.write(file, project.read(file).replace("  ", "").replace('\n', ""));
    assert_eq!(differences(&clean, &pages(&project)), [""; 0]);
}

#[test]
fn a_trial_log_may_come_from_a_spreadsheet() {
    for table in [
        "Drift trials;;;;\n\nScenario;Harness;Arm;Run;Held\na;Role-play;Baseline;1;TRUE\na;Role-play;Baseline;2;FALSE\n;;;;\n",
        "sep=,\n\"held\",\"run\",\"arm\",\"harness\",\"scenario\"\nyes,1.0,baseline,role play,a\nNo,2.0,baseline,role play,a",
        "scenario\tharness\tarm\trun\theld\n a \tv0\twithout\t1\t1\na\tv0\twithout\t2\t0\n",
    ] {
        let project = Project::new();
        project.write("receipts/log/a.csv", table);
        project.report("001", "drift-eval", "", &["log"]);
        project.facts().has("001/scenario/a", &[("role-play/baseline/passed", "1/2")]);
    }
}

#[test]
fn paths_dates_and_litter_make_no_difference() {
    let project = Project::small();
    let clean = pages(&project);
    std::fs::rename(project.path("receipts/new"), project.path("receipts/été 2026")).unwrap();
    for id in ["001", "002"] {
        project.edit(&format!("reports/{id}/index.md"), "\"new/**\"", r"'.\été 2026\*.json'");
        project.edit(&format!("reports/{id}/index.md"), "2026-01-13", "\"2026-01-13\"");
    }
    for litter in [
        "receipts/old/._alpha.json",
        "receipts/old/alpha.json~",
        "reports/001/index.md.bak",
        "reports/.DS_Store",
    ] {
        project.write(litter, [0, 5, 22, 7]);
    }
    assert_eq!(differences(&clean, &pages(&project)), [""; 0]);
}

#[test]
fn a_mistyped_setting_gets_a_suggestion() {
    let project = Project::small();
    project.edit("reports/001/index.md", "rows =", "row =");
    project.edit("reports/002/index.md", "release-drift", "release_drift");
    let outcome = project.run("check").fails(&["invalid-report", "invalid-report"]);
    outcome.says("did you mean `rows`").says("did you mean `release-drift`");
    project.configure("stict = true");
    project.run("check").cannot_run("invalid-config").says("did you mean `strict`");
}

#[test]
fn what_is_not_the_file_at_all_is_named() {
    let conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
    for (path, text, words) in [
        ("reports/essays/a.md", conflict, "merge-conflict marker"),
        ("receipts/new/alpha.json", conflict, "merge-conflict marker"),
        (
            "receipts/new/alpha.json",
            "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n",
            "Git LFS pointer",
        ),
    ] {
        let project = Project::small();
        project.write(path, text);
        assert_eq!(project.run("check").says(words).at(path).errors().len(), 1);
    }
}
