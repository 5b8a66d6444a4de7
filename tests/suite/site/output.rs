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

#[test]
fn a_folder_with_only_what_git_or_a_file_manager_left_is_used() {
    let project = Project::small();
    let left = [".git/HEAD", ".gitkeep", ".gitignore", ".DS_Store", "Thumbs.db"];
    for (place, name) in left.iter().enumerate() {
        project.write(&format!("out-{place}/{name}"), "mine");
        project.run(&format!("build --out out-{place}")).passes();
        assert!(project.has(&format!("out-{place}/index.html")));
        assert_eq!(project.read(&format!("out-{place}/{name}")), "mine");
    }

    project.write("site/.gitkeep", "");
    project.write("site/.htaccess", "mine");
    project.write("templates/static/.htaccess", "the project's");
    project.run("build").cannot_run("output-refused").says(".htaccess");
    assert_eq!(project.read("site/.htaccess"), "mine");
}

/// Builds again after a change. `--check` then renders every file, whatever was built before.
#[track_caller]
fn rebuilds(project: &Project, flags: &str) {
    let outcome = project.run(&format!("build {flags}")).passes();
    assert_ne!(outcome.json["site"]["written"], 0);
    project.run(&format!("build --check {flags}")).passes();
}

#[test]
fn a_rebuild_follows_every_input_even_if_its_size_and_time_stay() {
    let project = Project::small();
    project.essay("First words.");
    project.write("reports/essays/b.md", "+++\ntitle = \"Not yet\"\ndraft = true\n+++\n");
    project.write("reports/001/notes.txt", "first");
    project.append("reports/001/index.md", "[Notes](notes.txt)");
    project.write("templates/404.html", "first");
    project.write("templates/static/.nojekyll", "first");
    project.run("build").passes();
    let secretly = |path: &str, change: &dyn Fn()| {
        let before = fs::metadata(project.path(path)).unwrap();
        change();
        let file = fs::File::options().write(true).open(project.path(path)).unwrap();
        file.set_modified(before.modified().unwrap()).unwrap();
        assert_eq!(file.metadata().unwrap().len(), before.len());
    };
    for (path, old, new) in [
        ("reports/essays/a.md", "First", "Other"),
        ("reports/001/notes.txt", "first", "other"),
        ("templates/404.html", "first", "other"),
        ("templates/static/.nojekyll", "first", "other"),
        ("driftpress.toml", "Test", "Best"),
        // Still the same receipt, but not the same file to publish.
        ("receipts/new/alpha.json", "{\n  ", "{ \n "),
    ] {
        secretly(path, &|| project.edit(path, old, new));
        rebuilds(&project, "");
    }
    let receipt = "receipts/old/alpha.json";
    secretly(receipt, &|| project.reseal(receipt, |it| it["skill"]["version"] = "2.0.0".into()));
    rebuilds(&project, "");
    rebuilds(&project, "--base-url https://example.com/");
    rebuilds(&project, "--base-url https://example.com/ --drafts");

    secretly(receipt, &|| project.edit(receipt, "2.0.0", "3.0.0"));
    project.run("build --base-url https://example.com/ --drafts").fails(&["hash-mismatch"]);
}

#[test]
fn a_rebuild_mends_files_that_were_edited_swapped_or_deleted() {
    let project = Project::small();
    project.run("build").passes();
    let clean = project.site();
    let swap = || {
        project.write("site/index.html", &clean["404.html"]);
        project.write("site/404.html", &clean["index.html"]);
    };
    let harms: [&dyn Fn(); 3] =
        [&|| project.edit("site/reports/001/index.html", "improved", "IMPROVED"), &swap, &|| {
            project.remove("site/style.css")
        }];
    for harm in harms {
        harm();
        rebuilds(&project, "");
        assert_eq!(differences(&clean, &project.site()), [""; 0]);
    }
}

#[test]
fn a_rebuild_that_renders_nothing_still_warns() {
    let project = Project::small();
    project.configure("strict = false");
    project.essay("It rose by 0.42.");
    let build = || {
        Text::of(project.command("build").env("DRIFTPRESS_CACHE", project.path("cache"))).exits(0)
    };
    build().says("unchecked-figure");
    let stamps = tree(project.path("cache"));
    build().says("unchecked-figure").says("up to date");

    fs::write(project.path("cache").join(stamps.keys().next().unwrap()), b"\xff damaged").unwrap();
    build().says("up to date");
    assert_eq!(tree(project.path("cache")), stamps);
}

#[test]
fn a_change_to_a_text_renders_only_the_files_that_show_it() {
    let project = Project::example();
    let essay = "reports/essays/skills-age.md";
    project.run("build").passes();
    assert_eq!(project.run("build").passes().json["site"]["rendered"], 0);
    project.append(essay, "\nA further thought.\n");
    let site = project.run("build").passes().json["site"].clone();
    // Its page, figures, Markdown and share card, the search index, the full text, and attachments.
    assert!(site["rendered"].as_u64().is_some_and(|count| count < 10), "{site}");
    project.run("build --check").passes();

    // Other pages show its title.
    project.edit(essay, "Skills age", "Skills rust");
    rebuilds(&project, "");
    for page in tree(project.path("reports/pages")).keys().filter(|it| it.ends_with(".md")) {
        project
            .append(&format!("reports/pages/{page}"), "\n## More\n\nReport #001 has 2 improved.\n");
        rebuilds(&project, "");
    }
}

#[test]
fn the_links_of_a_page_that_is_kept_are_checked_again() {
    let project = Project::small();
    project.essay("## Here");
    project.write("templates/404.html", "<a href=\"{{ root }}writing/a/#here\">Here</a>");
    project.run("build").passes();
    project.essay("## There");
    project.run("build").fails(&["broken-link"]).says("404.html");
}
