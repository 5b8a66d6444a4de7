//! Nothing is published unasked.

use crate::support::{Project, column, report, run_of};

const SECRET: &str = "sk-hush";

/// The files of the built site that have `words` in their name or their contents.
#[track_caller]
fn with(words: &str, project: &Project) -> Vec<String> {
    project.run("build").passes();
    let mut site = project.site();
    site.retain(|path, bytes| {
        path.contains(words) || String::from_utf8_lossy(bytes).contains(words)
    });
    site.into_keys().collect()
}

#[track_caller]
fn keeps_off(words: &str, project: &Project) {
    assert_eq!(with(words, project), [""; 0]);
}

#[test]
fn another_tools_file_stays_off_the_site_until_it_is_asked_for() {
    let project = Project::new();
    let result = |prompt: usize, test: usize| {
        serde_json::json!({
            "promptIdx": prompt, "testIdx": test, "success": prompt == 1, "score": prompt,
            "response": { "output": SECRET },
        })
    };
    let file = serde_json::json!({
        "config": { "providers": [{ "config": { "apiKey": SECRET } }] },
        "results": {
            "version": 3,
            "prompts": [{ "label": "plain" }, { "label": "careful" }],
            "results": [result(0, 0), result(1, 0), result(0, 1), result(1, 1)],
        },
    });
    project.write("out.json", file.to_string());
    project.run("new 001 out.json").passes();
    keeps_off(SECRET, &project);
    project.configure("private_evidence = false");
    assert_eq!(with(SECRET, &project), ["data/evidence/report-001/out.json"]);
}

#[test]
fn a_working_shows_only_the_fields_that_its_figure_used() {
    let json =
        format!(r#"[{{"who":"{SECRET}","plan":"paid"}},{{"who":"{SECRET}","plan":"free"}}]"#);
    let table = format!("who,plan\n{SECRET},paid\n{SECRET},free\n");
    let nested = format!(r#"[{{"who":"{SECRET}","a":{{"plan":"paid","key":"{SECRET}"}}}}]"#);
    for (file, contents, path, count) in [
        ("a.json", &json, "$[?@.plan == 'paid']", 1),
        ("a.json", &json, "$[*]", 2),
        ("a.csv", &table, "$[?@.plan == 'paid']", 1),
        ("a.csv", &table, "$[*]", 2),
        ("a.json", &nested, "$[?@.a.plan == 'paid'].a", 1),
    ] {
        let project = Project::new();
        project.write(&format!("receipts/{file}"), contents);
        let figure = format!(
            "[[figure]]\nname = 'n'\nfile = '{file}'\npath = \"{path}\"\naggregate = 'count'"
        );
        let text = format!("It counts [{count}](fig:1/figure/n).");
        project.write("reports/1/index.md", report("figures", &figure) + &text);
        keeps_off(SECRET, &project);
        let shows_the_filter =
            project.read("site/figures/reports/1/index.html").contains("plan paid");
        assert_eq!(shows_the_filter, path.contains("paid"), "{file} {path}");
    }
}

#[test]
fn a_working_shows_only_the_names_that_its_path_has() {
    let project = Project::new();
    project.write("receipts/a.json", format!(r#"{{"users":{{"{SECRET}":{{"spend":[7]}}}}}}"#));
    for path in ["$.users.*.spend[0]", "$..spend[*]", "$.users[?@.spend].spend[0]"] {
        let figure =
            format!("[[figure]]\nname = 'n'\nfile = 'a.json'\npath = '{path}'\naggregate = 'sum'");
        project
            .write("reports/1/index.md", report("figures", &figure) + "It is [7](fig:1/figure/n).");
        keeps_off(SECRET, &project);
        assert!(project.read("site/figures/reports/1/index.html").contains("* › "), "{path}");
    }
}

/// The small project, and a skill on a model that no finished report has.
fn with_unreported_receipt() -> (Project, String) {
    let project = Project::small();
    let hash = project.receipt("next/a.json", &run_of("zulu", "heron-9", &[(0.8, 0.3)]));
    (project, hash)
}

#[test]
fn receipts_that_only_a_draft_reads_stay_off_the_site() {
    let columns = column("all", "next/*.json") + &column("seen", "new/*.json");
    for (id, text) in [
        ("003", report("skill-lift", &format!("draft = true\n{columns}"))),
        ("003-draft", report("skill-lift", &columns)),
        ("003-draft", "---\ncolumn:\n  - files: next/*.json\n---\n".to_owned()),
    ] {
        let (project, hash) = with_unreported_receipt();
        assert!(!with("heron-9", &project).is_empty());
        project.write(&format!("reports/{id}/index.md"), text);
        for words in ["heron-9", "zulu", &hash[..8]] {
            keeps_off(words, &project);
        }
        // Those that a finished report reads too are still there.
        assert_eq!(project.facts().fact("site/receipts"), "14");
    }
}

#[test]
fn a_drafts_receipts_are_shown_with_it_and_once_it_is_finished() {
    let (project, _) = with_unreported_receipt();
    project.report("003", "skill-lift", "draft = true", &["next"]);
    project.run("build --drafts").passes();
    assert!(project.has("site/skills/zulu/index.html"));
    keeps_off("zulu", &project);
    project.edit("reports/003/index.md", "draft = true", "");
    assert!(with("zulu", &project).contains(&"skills/zulu/index.html".to_owned()));
}

#[test]
fn a_draft_withholds_all_that_its_globs_match_but_for_what_was_published() {
    let (project, hash) = with_unreported_receipt();
    project.report("003", "skill-lift", "", &["next"]);
    project.run("publish 003").passes();
    project.write("receipts/kept/a.json", project.read("receipts/next/a.json"));
    project.receipt("next/a.json", &run_of("zulu", "heron-9", &[(0.8, 0.4)]));
    project.run("amend 003 --note Rerun.").passes();
    project.receipt("kept/b.json", &run_of("yankee", "heron-8", &[(0.8, 0.4)]));
    for filter in ["model = 'herron-8'", "except = ['yankee']", "skills = ['zulu']"] {
        let settings = format!("draft = true\n{}{filter}", column("all", "kept/*.json"));
        project.write("reports/004/index.md", report("skill-lift", &settings));
        keeps_off("yankee", &project);
        assert!(project.has(&format!("site/r/{hash}/index.html")));
    }
}

#[test]
fn a_drafts_glob_that_matches_nothing_fails_if_it_may_have_meant_a_receipt() {
    let (project, _) = with_unreported_receipt();
    let draft = |setting: &str| {
        project.write("reports/003-draft/index.md", format!("+++\n[[column]]\n{setting}\n+++\n"));
        project.run("build")
    };
    draft("files = 'nxet/*.json'").fails(&["no-match"]).says("no report reads next/a.json");
    draft("files = 'next'").fails(&["no-match"]);
    draft("flies = 'next/*.json'").fails(&["invalid-report"]);
    draft("files = 'later-draft/*.json'").passes();
    project.remove("receipts/next/a.json");
    draft("files = 'next/*.json'").passes();
}

#[test]
fn a_draft_whose_settings_cannot_be_read_fails() {
    let (project, _) = with_unreported_receipt();
    project.write("reports/003-draft/index.md", "+++\n[[column]]\nfiles = next/*.json\n+++\n");
    project.run("build").fails(&["invalid-report"]).says("keep its receipts off the site");
}

#[test]
fn a_file_beside_a_page_is_published_only_if_something_published_links_to_it() {
    let project = Project::small();
    for file in ["notes.txt", "keys.env", "draft.png", "commented.png", "old.html", "raw/log.txt"] {
        project.write(&format!("reports/001/{file}"), SECRET);
    }
    project
        .write("reports/001/later.md", "+++\ntitle = 'Later'\ndraft = true\n+++\n![](draft.png)");
    project.write("reports/essays/b/index.md", "+++\ntitle = 'B'\n+++\n![](/writing/b/a.png)");
    project.write("reports/essays/b/notes.txt", SECRET);
    project.write("reports/essays/b/a.png", "");
    project.append(
        "reports/001/index.md",
        "![](plot.png) [more](extra/) <!-- ![](commented.png) -->\n\n\
         <img alt=\"\" srcset=\"a.png 1x, b.png 2x\">\n\nhttps://example.org/reports/001/bare_file.csv",
    );
    project.write("reports/001/extra/index.html", "<link rel=stylesheet href=a.css>");
    project.write(
        "reports/001/extra/a.css",
        "p { background: url('../bg.png') } /* url(../keys.env) */",
    );
    let linked = ["plot.png", "a.png", "b.png", "bare_file.csv", "bg.png"];
    linked.iter().for_each(|file| project.write(&format!("reports/001/{file}"), ""));
    keeps_off(SECRET, &project);
    for file in linked.iter().chain(&["extra/index.html", "extra/a.css", "../../writing/b/a.png"]) {
        assert!(project.has(&format!("site/reports/001/{file}")), "{file}");
    }
}

#[test]
fn a_superseded_version_keeps_its_image() {
    let project = Project::small();
    project.write("reports/001/old.png", "");
    project.append("reports/001/index.md", "![](old.png)");
    project.run("publish 001").passes();
    project.edit("reports/001/index.md", "![](old.png)", "");
    project.run("amend 001 --note Gone.").passes();
    assert!(with("old.png", &project).contains(&"reports/001/old.png".to_owned()));
}

#[test]
fn a_page_attaches_files_that_nothing_links_to() {
    let project = Project::small();
    for file in ["a.csv", "raw/deep/b.txt", "c.txt"] {
        project.write(&format!("reports/001/{file}"), SECRET);
    }
    project.edit("reports/001/index.md", "rows = 7", "attach = ['*.csv', 'raw']");
    assert_eq!(with(SECRET, &project), ["reports/001/a.csv", "reports/001/raw/deep/b.txt"]);
    project.edit("reports/001/index.md", "'raw'", "'*.pdf', '../002/*'");
    project.run("build").fails(&["no-match", "invalid-page"]).at("reports/001/index.md:5:20");
}

#[test]
fn a_glob_attaches_nothing_from_the_folder_of_a_draft() {
    let project = Project::new();
    project.write("reports/essays/a.md", "+++\ntitle = 'A'\nattach = ['**/*.png']\n+++\n");
    project.write("reports/essays/c.md", "+++\ntitle = 'C'\ndraft = true\n+++\n");
    project.write("reports/essays/b/index.md", "+++\ntitle = 'B'\ndraft = true\n+++\n");
    for file in ["a.png", "art/a.png", "b/b.png", "b/art/b.png"] {
        project.write(&format!("reports/essays/{file}"), SECRET);
    }
    assert_eq!(with(SECRET, &project), ["writing/a.png", "writing/art/a.png"]);
    project.edit("reports/essays/a.md", "**/*.png", "b/b.png");
    assert_eq!(with(SECRET, &project), ["writing/b/b.png"]);
}

#[test]
fn comments_stay_off_every_copy_of_a_page() {
    let project = Project::small();
    let text = "\
        Before <!-- HUSH --> after.\n\n<!--\nHUSH\n\nHUSH\n-->\n\n\
        <div>shown <!-- HUSH -->\n<!-- HUSH\nHUSH --></div>\n\n\
        > Quoted <!-- HUSH\n> HUSH --> on.\n>\n> [//]: # (HUSH)\n\n\
        [//]: # (HUSH)\n[//]: # (HUSH)\n\n- An item\n\n  [//]: # (HUSH)\n- [x] The next[^n]\n\n\
        ## Head <!-- HUSH -->\n\n| A <!-- HUSH --> |\n|---|\n| b | <!-- HUSH | HUSH -->\n\n[^n]: A note <!-- HUSH -->\n\n\
        `<!-- code -->`\n\n[comment]: <> (HUSH)";
    project.append("reports/001/index.md", &text.replace("HUSH", SECRET));
    project.edit("reports/001/index.md", "A report", &format!("A <!-- {SECRET} --> report"));
    project.run("publish 001").passes();
    project.run("amend 001 --note Again.").passes();
    keeps_off(SECRET, &project);
    let twin = project.read("site/reports/001/index.md");
    for kept in
        ["Before  after.", "shown", "on.", "- [x] The next[^n]", "[^n]: A", "`<!-- code -->`"]
    {
        assert!(twin.contains(kept), "no {kept:?} in {twin}");
    }
}

#[test]
fn a_comment_that_markdown_would_cut_in_two_fails() {
    let project = Project::new();
    project.essay("<div>\n<!-- first\n\nsecond\n-->\n</div>");
    project.run("build").fails(&["invalid-page"]).at("reports/essays/a.md:5:1");
}

#[test]
fn whatever_starts_like_a_comment_and_would_be_shown_fails() {
    let project = Project::new();
    for text in [
        "Text <!-- hush",
        "Text <!-- hush\n\nhush --> on.",
        "| a | b |\n|---|---|\n| c <!-- hush | hush --> |",
        "| a |\n|---|\n| c | <!-- hush\nhush -->",
        "Text\n[//]: # (hush)",
        "- Text\n[comment]: <> (hush)",
        "<div></div>\n[//]: # (hush)",
        "[//]: # (hush (hush) hush)",
        "[a](https://example.org \"<!-- hush -->\")",
        "```sh <!-- hush -->\nls\n```",
    ] {
        project.essay(text);
        project.run("build").fails(&["invalid-page"]).says("would be published");
    }
    project.write("reports/essays/a.md", "+++\ntitle = 'A <!-- hush'\n+++\n");
    project.run("build").fails(&["invalid-page"]).at("reports/essays/a.md:2:9");
    project.essay(
        "`<!--`, \\<!-- and &lt;!--\n\n```\n<!--\n[//]: # (a)\n```\n\n    <!--\n\n\
         <script>'<!-- a -->'</script>\n\n<!-- <!--\n[//]: # (a) -->\n\n[//]: # (<!--)",
    );
    project.run("build").passes();
}
