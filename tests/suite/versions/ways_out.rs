//! Every error about the record has a way out: running the commands in its help ends in a project
//! that passes both `build` and `diff --base main`.

use std::os::unix::fs::symlink;

use super::{FIRST, SECOND, amended, change, published};
use crate::support::{BINARY, Outcome, Project, Text, tree};

const FIRST_TEXT: &str = "reports/001/published/v1.0.md";
const SECOND_TEXT: &str = "reports/001/published/v1.1.md";
const DIFF: &str = "diff --base main";

/// Commits a project to `main`, and starts a branch from it.
fn on_a_branch(project: Project) -> Project {
    project.write(".gitignore", "site/\n");
    project.git("init -q -b main");
    project.commit();
    project.git("switch -q -c work");
    project
}

#[track_caller]
fn shell(project: &Project, script: &str) {
    let script = script.replace("driftpress ", "\"$0\" ");
    Text::of(project.program("sh").args(["-ec", &script, BINARY])).exits(0);
}

/// Runs what stands between backticks in the first error's help.
#[track_caller]
fn follow(project: &Project, outcome: &Outcome) {
    let helps = outcome.errors()[0]["help"].as_array().unwrap().iter();
    let commands: Vec<_> =
        helps.flat_map(|help| help.as_str().unwrap().split('`').skip(1).step_by(2)).collect();
    assert!(!commands.is_empty(), "{:?}", outcome.errors());
    shell(project, &commands.join("\n"));
}

#[track_caller]
fn both_pass(project: &Project) {
    project.run("build").passes();
    project.run(DIFF).passes();
}

/// `command` fails, saying `words`, and its advice mends the project.
#[track_caller]
fn mends(project: &Project, command: &str, words: &str) {
    let outcome = project.run(command).says(words);
    assert_eq!(outcome.code, Some(1));
    follow(project, &outcome);
    both_pass(project);
}

/// Each way to damage a report that has two versions, and what the error then says.
const DAMAGE: [(&str, &str); 12] = [
    ("echo more >> $P/v1.0.md", "this published text has been edited"),
    ("printf '\\351' >> $P/v1.1.md", "not valid UTF-8"),
    ("echo '#note' >> $P/v1.1.tsv", "this published record has been edited"),
    ("tr '\\t' ' ' < $P/v1.0.tsv > t; mv t $P/v1.0.tsv", "this published record has been edited"),
    (": > $P/v1.1.tsv", "this published record has been edited"),
    ("rm $P/v1.1.tsv", "v1.1.tsv is gone"),
    ("rm $P/v1.0.md", "v1.0.md is gone"),
    ("rm $P/v1.0.*", "v1.0 of report 001 was published, but its record is gone"),
    ("mv $P/v1.1.tsv $P/v1.2.tsv; mv $P/v1.1.md $P/v1.2.md", "the record of v1.1, renamed"),
    ("mv reports/001 reports/101", "a published report cannot be renamed"),
    ("cp -r reports/001 reports/101", "a copy of a report starts with no versions"),
    ("rm reports/001/index.md", "is now gone"),
];

fn damage(project: &Project, script: &str) {
    shell(project, &format!("P=reports/001/published; {script}"));
}

#[test]
fn damage_is_undone_whether_or_not_it_was_committed() {
    let whole = on_a_branch(amended());
    let records = tree(whole.path("reports/001/published"));
    for (script, words) in DAMAGE {
        for is_on_main in [false, true] {
            let project = Project::bare();
            shell(&project, &format!("cp -R '{}/.' .", whole.path("").display()));
            damage(&project, script);
            if is_on_main {
                project.commit();
                project.git("branch -f main");
            }
            mends(&project, "build", words);
            assert_eq!(tree(project.path("reports/001/published")), records, "{script}");
        }
    }
}

#[test]
fn a_history_that_was_cut_short_or_made_again_is_put_back() {
    for (script, words) in [
        ("rm $P/v1.1.*", "since been removed"),
        ("rm -r $P", "since been removed"),
        ("rm -r reports/001", "since been removed"),
        ("echo more >> $P/v1.0.md", "since been altered"),
        ("rm $P/v1.1.*; driftpress amend 001 --note Other", "since been altered"),
        ("rm -r $P; driftpress publish 001 --version 3", "since been removed"),
        ("mv reports/001 reports/101", "cannot be renamed"),
    ] {
        let project = on_a_branch(amended());
        let second = project.read(SECOND);
        damage(&project, script);
        project.commit();
        mends(&project, DIFF, words);
        assert_eq!(project.read(SECOND), second);
    }
}

#[test]
fn a_text_that_was_formatted_before_its_first_commit_is_published_again() {
    for is_on_main in [false, true] {
        let project = on_a_branch(published());
        change(&project);
        project.run("amend 001 --note Rerun").passes();
        project.append(SECOND_TEXT, "\n");
        project.commit();
        if is_on_main {
            project.git("branch -f main");
        }
        mends(&project, "build", "Git has no whole copy");
        assert_eq!(
            project.run(DIFF).about("unamended-change").contains("gives up v1.1"),
            is_on_main
        );
    }
    let outside_git = published();
    outside_git.append(FIRST_TEXT, "\n");
    follow(&outside_git, &outside_git.run("build").says("driftpress publish 001"));
    outside_git.run("build").passes();
}

#[test]
fn damage_on_the_base_does_not_excuse_another_record() {
    let project = on_a_branch(published());
    project.append(FIRST_TEXT, "\n");
    project.commit();
    project.git("branch -f main");
    damage(&project, "rm -r $P; driftpress publish 001 --date 2026-02-01");
    mends(&project, DIFF, "since been altered");
}

/// Runs `theirs` on `main` and `ours` on the branch, where it stays.
fn diverged(start: Project, theirs: &str, ours: &str) -> Project {
    let project = on_a_branch(start);
    for (branch, script) in [("main", theirs), ("work", ours)] {
        project.git(&format!("switch -q {branch}"));
        shell(&project, script);
        project.commit();
    }
    project
}

#[test]
fn of_two_amendments_on_two_branches_the_main_one_is_kept() {
    let git = "git -c user.name=T -c user.email=t@example.org -c commit.gpgsign=false";
    let ours = "driftpress amend 001 --note Ours";
    for (ours, merge, words) in [
        (ours, "merge main || true", "two branches each published a v1.1"),
        (ours, "rebase main || true", "two branches each published a v1.1"),
        (&format!("{ours}; {ours}"), "merge -X theirs main", "not the record that v1.2 amended"),
        (&format!("{ours} --version 2"), "merge main", "v2.0 of report 001 was made without v1.1"),
    ] {
        let project = diverged(published(), "driftpress amend 001 --note Theirs", ours);
        project.run(DIFF).passes().says("merge main into this branch");
        shell(&project, &format!("{git} {merge}"));
        mends(&project, "build", words);
        assert!(project.read(SECOND).contains("Theirs"));
        assert!(project.has("reports/001/published/v1.2.tsv"));
    }

    let project =
        diverged(Project::small(), "driftpress publish 001", "driftpress publish 001 --version 2");
    shell(&project, &format!("{git} merge main"));
    mends(&project, "build", "was its first, but follows another");

    // Keeping the branch's own side leaves a whole chain, but not the one that readers saw.
    let project = diverged(published(), "driftpress amend 001 --note Theirs", ours);
    shell(&project, &format!("{git} merge --no-commit -X ours main"));
    mends(&project, DIFF, "since been altered");
}

#[test]
fn a_branch_that_is_only_behind_has_removed_nothing() {
    let theirs = "driftpress amend 001 --note Theirs; driftpress publish 002";
    let project = diverged(published(), theirs, "echo > notes.txt");
    project.say(DIFF).exits(0).says("where this branch left main").says("main has v1.1");
    damage(&project, "rm -r $P");
    mends(&project, DIFF, "since been removed");
}

#[test]
fn a_clone_with_no_shared_commit_is_compared_with_the_revision_itself() {
    let project = on_a_branch(amended());
    project.git("checkout -q --orphan alone");
    project.git("commit -q -m alone");
    project.say(DIFF).exits(0).says("compared with main itself");
    damage(&project, "rm $P/v1.1.*");
    mends(&project, DIFF, "since been removed");
}

#[test]
fn a_moved_project_keeps_its_history() {
    let project = on_a_branch(amended());
    shell(&project, "mkdir 'my docs'; git mv driftpress.toml receipts reports 'my docs'");
    let diff = "--root 'my docs' diff --base main";
    assert_eq!(project.run(diff).passes().json["reports"].as_array().unwrap().len(), 1);
    shell(&project, "rm 'my docs'/reports/001/published/v1.1.*");
    project.commit();
    let outcome = project.run(diff).fails(&["unamended-change", "unamended-change"]);
    let help = outcome.errors()[0]["help"][0].as_str().unwrap();
    shell(&project, &format!("cd 'my docs'; {}", help.split('`').nth(1).unwrap()));
    project.run(diff).passes();
    project.run("--root 'my docs' build").passes();
}

#[test]
fn a_project_is_followed_into_a_folder_that_had_other_reports_even_if_its_own_are_deleted() {
    let project = published();
    project.write("docs/reports/sales.txt", "Not ours.");
    let project = on_a_branch(project);
    shell(&project, "git mv driftpress.toml receipts docs; rm -r reports");
    project.run("--root docs diff --base main").fails(&["unamended-change", "unamended-change"]);
}

#[test]
fn a_second_project_does_not_inherit_the_firsts_history() {
    let project = on_a_branch(amended());
    shell(
        &project,
        "mkdir b; cp -r driftpress.toml receipts reports b; rm -r b/reports/001/published",
    );
    project.run("--root b diff --base main").passes();
}

#[test]
fn records_behind_a_link_are_followed() {
    for (link, target, folder) in [
        ("reports/001/published", "../../kept", "reports/001/published"),
        ("reports", "kept", "reports"),
    ] {
        for is_linked_on_main in [true, false] {
            let project = on_a_branch(amended());
            std::fs::rename(project.path(folder), project.path("kept")).unwrap();
            symlink(target, project.path(link)).unwrap();
            project.commit();
            if is_linked_on_main {
                project.git("branch -f main");
            }
            both_pass(&project);
            damage(&project, "rm $P/v1.1.*");
            mends(&project, DIFF, "since been removed");
        }
    }
}

#[test]
fn the_other_errors_name_their_way_out() {
    let project = on_a_branch(published());
    change(&project);
    mends(&project, "build", "no amendment says so");

    project.edit("reports/001/index.md", "rows = 7", "draft = true");
    project.run("build").fails(&["unamended-change"]).says("remove `draft = true`");
    project.edit("reports/001/index.md", "draft = true", "");
    both_pass(&project);

    project.write("reports/001/published/v2.md", "Plans.");
    mends(&project, "build", "v2.0.tsv is gone");

    project.edit(FIRST, "#format\t3", "#format\t4");
    let outcome = project.run("build").fails(&["unamended-change"]).says("install the driftpress");
    assert!(!outcome.about("unamended-change").contains("rm "));
}

#[test]
fn a_rename_is_replaced_by_a_second_address() {
    let project = published();
    shell(&project, "mv reports/001 reports/101");
    let redirect = "\"/reports/101/\" = \"/reports/001/\"";
    follow(&project, &project.run("build").fails(&["unamended-change"]).says(redirect));
    project.configure(&format!("[redirects]\n{redirect}"));
    project.run("build").passes();
    assert!(project.read("site/reports/101/index.html").contains("reports/001/"));
}

#[test]
fn a_shallow_clone_is_told_to_fetch_before_it_gives_anything_up() {
    let origin = on_a_branch(published());
    origin.append(FIRST_TEXT, "\n");
    origin.commit();
    let clone = Project::bare();
    clone.git(&format!("clone -q --depth 1 file://{} .", origin.path("").display()));
    let shallow = clone.run("build").says("git fetch --unshallow");
    follow(&clone, &shallow);
    follow(&clone, &clone.run("build").says("git restore"));
    clone.run("build").passes();
}
