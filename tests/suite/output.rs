//! What a build does to its output folder.

use std::fs;

use crate::support::{Project, Text, differences, tree};

#[test]
fn the_site_is_the_same_in_any_folder_zone_and_thread_count() {
    let sites = [("1", "UTC"), ("7", "Pacific/Kiritimati")].map(|(threads, zone)| {
        let project = Project::example();
        Text::of(project.command("build").env("RAYON_NUM_THREADS", threads).env("TZ", zone))
            .exits(0);
        project.site()
    });
    assert_eq!(differences(&sites[0], &sites[1]), [""; 0]);
}

#[test]
fn a_failed_build_leaves_the_site_untouched() {
    let faults: [(_, fn(&Project)); 2] = [
        ("figure-mismatch", |project| project.essay("Report #001 has 9 improved.")),
        // This one is found only while the pages are being rendered.
        ("template", |project| project.write("templates/skill.html", "{{ no_such_thing }}")),
    ];
    for (code, fault) in faults {
        let project = Project::small();
        project.run("build").passes();
        let before = project.site();
        project.edit("driftpress.toml", "Test", "Another title");
        fault(&project);
        project.run("build").fails(&[code]);
        assert_eq!(differences(&before, &project.site()), [""; 0]);
    }
}

#[test]
fn a_rebuild_with_nothing_changed_writes_no_file() {
    let project = Project::small();
    project.run("build").passes();
    let times = || {
        let modified = |path: String| {
            fs::metadata(project.path("site").join(path)).unwrap().modified().unwrap()
        };
        project.site().into_keys().map(modified).collect::<Vec<_>>()
    };
    let before = times();
    assert_eq!(project.run("build").passes().json["site"]["written"], 0);
    assert_eq!(times(), before);
}

#[test]
fn only_files_that_it_wrote_are_removed() {
    let project = Project::small();
    project.essay("Soon gone.");
    project.run("build").passes();
    project.write("site/mine.txt", "mine");
    project.append("site/.driftpress-files", "../driftpress.toml\n");
    project.remove("reports/essays/a.md");
    project.run("build").passes();
    assert!(
        !project.has("site/writing/a")
            && project.has("site/mine.txt")
            && project.has("driftpress.toml")
    );
}

#[test]
fn a_folder_that_is_not_its_own_is_refused() {
    let project = Project::small();
    project.write("other/mine.txt", "mine");
    let before = tree(project.path(""));
    for folder in ["other", ".", "..", "reports", "receipts/site", "templates"] {
        project.run(&format!("build --out {folder}")).cannot_run("output-refused");
    }
    assert_eq!(differences(&before, &tree(project.path(""))), [""; 0]);
}

#[test]
fn build_check_writes_nothing_and_fails_on_any_difference() {
    let project = Project::small();
    project.run("build --check").fails(&["site-out-of-date"]);
    assert!(!project.has("site"));
    project.run("build").passes();
    project.run("build --check").passes();
    project.edit("site/reports/001/index.html", "improved", "IMPROVED");
    project.run("build --check").fails(&["site-out-of-date"]).says("reports/001/index.html");
    assert!(project.read("site/reports/001/index.html").contains("IMPROVED"));
}
