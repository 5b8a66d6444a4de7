//! When the machine fails a build: nothing is harmed, and the next build is whole.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{BINARY, Outcome, Project, Text, differences, tree};

type Tree = std::collections::BTreeMap<String, Vec<u8>>;

/// A built project whose every page is about to change, with its old site and the one to come.
fn outdated() -> (Project, Tree, Tree) {
    let project = Project::example();
    project.run("build").passes();
    project.edit("driftpress.toml", "Skill Watch", "Another title");
    project.run("build --out clean").passes();
    let (old, new) = (project.site(), tree(project.path("clean")));
    (project, old, new)
}

#[track_caller]
fn recovers(project: &Project, clean: &Tree) {
    project.run("build").passes();
    assert_eq!(differences(clean, &project.site()), [""; 0]);
}

/// Runs a command that cannot write more than a few kilobytes to any file, as on a full disk.
fn without_room(project: &Project, line: &str) -> Outcome {
    let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" --format json {line}");
    Outcome::of(Text::of(project.program("sh").args(["-c", &script, BINARY])))
}

#[test]
fn a_killed_build_leaves_only_whole_pages() {
    let (project, old, new) = outdated();
    let mut killed = 0;
    for delay in [0, 20, 80, 300] {
        let mut child = project.command("build --quiet").spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while !project.has("site/.driftpress-staging") && child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline);
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        killed += usize::from(!child.wait().unwrap().success());
        for (path, bytes) in
            project.site().iter().filter(|(path, _)| !path.starts_with(".driftpress"))
        {
            assert!([&old, &new].iter().any(|site| site.get(path) == Some(bytes)), "{path}");
        }
    }
    assert!(killed > 0);
    recovers(&project, &new);
}

#[test]
fn a_full_disk_leaves_the_site_as_it_was() {
    let (project, old, new) = outdated();
    without_room(&project, "build").cannot_run("io");
    assert_eq!(differences(&old, &project.site()), [""; 0]);
    recovers(&project, &new);
}

#[test]
fn a_full_disk_harms_no_source_and_no_record() {
    let project = Project::example();
    project.essay(&format!("Report #001 has 5 improved.\n\n{}", "Words. ".repeat(3000)));
    let before = tree(project.path("reports"));
    for line in ["publish 002", "amend 001 --note Again", "check --fix"] {
        let outcome = without_room(&project, line);
        assert!(outcome.code == Some(2) && outcome.about("io").contains("cannot write"), "{line}");
        assert_eq!(differences(&before, &tree(project.path("reports"))), [""; 0], "{line}");
    }
}

#[test]
fn a_read_only_folder_is_an_error() {
    const NOBODY: u32 = 65_534;
    let (project, old, new) = outdated();
    let chmod = |path, mode| {
        fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap()
    };
    let mut command = project.command("build --format json");
    // Permissions do not bind root, so root runs a copy of the binary as nobody.
    if project.path("").metadata().unwrap().uid() == 0 {
        Text::of(project.program("cp").args([BINARY, "driftpress"])).exits(0);
        command = project.program("./driftpress");
        command.args(["build", "--format", "json"]).uid(NOBODY);
        chmod("", 0o755);
    }
    chmod("site", 0o555);
    Outcome::of(Text::of(&mut command)).cannot_run("io").says("ermission denied");
    assert_eq!(differences(&old, &project.site()), [""; 0]);
    chmod("site", 0o755);
    recovers(&project, &new);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::example();
    for line in ["facts", "facts --format json", "check", "completions bash", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            project.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{line}");
    }
}

#[test]
fn builds_at_once_take_turns() {
    let (project, _, new) = outdated();
    let builds = [(); 3].map(|()| project.command("build").stderr(Stdio::null()).spawn().unwrap());
    assert_eq!(builds.map(|mut build| build.wait().unwrap().code()), [Some(0); 3]);
    assert_eq!(differences(&new, &project.site()), [""; 0]);
}
