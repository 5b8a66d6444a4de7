//! The scripts that get a binary to a runner or a user: the Action's download and cache, and the release.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{BINARY, Project, REPOSITORY, Text};

type Variables<'a> = &'a [(&'a str, &'a str)];

fn write_program(project: &Project, path: &str, script: &str) {
    project.write(path, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A file for each path that the crate is packaged from, as its manifest lists them.
fn sources() -> Vec<String> {
    let manifest = fs::read_to_string(format!("{REPOSITORY}/Cargo.toml")).unwrap();
    let manifest: toml::Table = toml::from_str(&manifest).unwrap();
    let mut files = vec!["Cargo.toml".to_owned(), "Cargo.lock".to_owned()];
    for path in manifest["package"]["include"].as_array().unwrap() {
        let path = path.as_str().unwrap().trim_start_matches('/');
        if fs::metadata(format!("{REPOSITORY}/{path}")).unwrap().is_dir() {
            files.push(format!("{path}/a file"));
        } else if path != "README.md" {
            files.push(path.to_owned());
        }
    }
    files
}

/// A runner's disk, with the Action's sources in `action/`. Its `cargo` notes each call in
/// `cargo.log`, and installs the binary under test in the folder that is its last argument.
fn runner() -> Project {
    let runner = Project::bare();
    for file in sources() {
        runner.write(&format!("action/{file}"), "source");
    }
    let cargo = format!(
        "echo \"$@\" >>cargo.log
        for root; do :; done
        mkdir -p \"$root/bin\" && ln -sf '{BINARY}' \"$root/bin/driftpress\""
    );
    write_program(&runner, "tools/cargo", &cargo);
    runner
}

fn script(runner: &Project, name: &str, variables: Variables) -> Text {
    runner.write("output", "");
    let path = format!("{}:{}", runner.path("tools").display(), std::env::var("PATH").unwrap());
    let mut bash = runner.program("bash");
    bash.arg(format!("{REPOSITORY}/action/{name}"))
        .env("PATH", path)
        .env("GITHUB_ACTION_PATH", runner.path("action"))
        .env("GITHUB_OUTPUT", runner.path("output"))
        .env("RUNNER_TEMP", runner.path("temp"))
        .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("ImageOS", "ubuntu24")])
        .envs(variables.iter().copied());
    Text::of(&mut bash)
}

/// Runs one of the Action's steps, and gives its outputs.
fn step(runner: &Project, name: &str, variables: Variables) -> BTreeMap<String, String> {
    script(runner, name, variables).exits(0);
    let output = runner.read("output");
    let pairs = output.lines().map(|line| line.split_once('=').unwrap());
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[test]
fn the_cache_key_follows_every_source_and_the_platform_and_nothing_else() {
    let key = |runner: &Project, variables: Variables| {
        step(runner, "locate.sh", variables).remove("key").unwrap()
    };
    let (runner, elsewhere) = (runner(), runner());
    elsewhere.write("action/docs/ci.md", "A page.");
    elsewhere.write("src/main.rs", "The workspace's own.");
    elsewhere.commit();
    let mut keys = vec![key(&runner, &[])];
    assert_eq!(key(&elsewhere, &[]), keys[0]);

    for other in [("RUNNER_OS", "macOS"), ("RUNNER_ARCH", "ARM64"), ("ImageOS", "ubuntu22")] {
        keys.push(key(&runner, &[other]));
    }
    fs::rename(runner.path("action/src/a file"), runner.path("action/src/renamed")).unwrap();
    keys.push(key(&runner, &[]));
    for file in sources() {
        runner.write(&format!("action/{file}"), "changed");
        let changed = key(&runner, &[]);
        assert!(!keys.contains(&changed), "locate.sh does not hash {file}");
        keys.push(changed);
    }
    assert_eq!(keys.iter().collect::<std::collections::BTreeSet<_>>().len(), keys.len());
}

#[test]
fn a_cache_miss_builds_and_a_hit_does_not() {
    let first = runner();
    let missed = step(&first, "locate.sh", &[]);
    assert_eq!(step(&first, "install.sh", &[("FOLDER", &missed["folder"])])["built"], "true");
    let arguments = format!("install --locked --force --path {} ", first.path("action").display());
    assert!(first.read("cargo.log").starts_with(&arguments));

    // The next job, to which the cache restores that folder.
    let second = runner();
    let hit = step(&second, "locate.sh", &[]);
    fs::rename(&missed["folder"], &hit["folder"]).unwrap();
    assert!(step(&second, "install.sh", &[("FOLDER", &hit["folder"])]).is_empty());
    assert!(!second.has("cargo.log"));
    second.copy(Project::small().path(""), ".");
    script(&second, "run.sh", &[("DRIFTPRESS", &hit["binary"])]).exits(0).says("figures: ");

    // A restored binary that does not start is built again.
    fs::remove_file(&hit["binary"]).unwrap();
    fs::write(&hit["binary"], "").unwrap();
    assert_eq!(step(&second, "install.sh", &[("FOLDER", &hit["folder"])])["built"], "true");
}

#[test]
fn a_build_that_fails_is_not_cached() {
    let runner = runner();
    write_program(&runner, "tools/cargo", "exit 101");
    script(&runner, "install.sh", &[("FOLDER", "temp/driftpress")]).exits(101);
    assert_eq!(runner.read("output"), "");
}

#[test]
fn a_given_binary_is_run_and_never_cached() {
    let runner = runner();
    runner.copy(Project::small().path(""), ".");
    for path in ["my tools/driftpress", "in-the-workspace", "tools/on-the-path"] {
        write_program(&runner, path, &format!("exec '{BINARY}' \"$@\""));
    }
    for given in [BINARY, "my tools/driftpress", "in-the-workspace", "on-the-path"] {
        let outputs = step(&runner, "locate.sh", &[("INPUT_BINARY", given)]);
        assert_eq!(outputs.keys().collect::<Vec<_>>(), ["binary"]);
        script(&runner, "run.sh", &[("DRIFTPRESS", &outputs["binary"])]).exits(0).says("figures: ");
    }
    for unusable in ["absent", "driftpress.toml", "my tools", "$(touch ran)"] {
        script(&runner, "locate.sh", &[("INPUT_BINARY", unusable)]).exits(2).says("BINARY must be");
    }
    assert!(!runner.has("ran"));
}

fn release(folder: &Project, arguments: &[&str]) -> Text {
    Text::of(folder.program("bash").arg(format!("{REPOSITORY}/.github/release.sh")).args(arguments))
}

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

#[test]
#[cfg(target_os = "linux")]
fn a_release_has_archives_that_unpack_and_run_and_their_checksums() {
    let folder = Project::bare();
    // A stand-in that calls the binary, which is itself slow to compress.
    write_program(&folder, "built/driftpress", &format!("exec '{BINARY}' \"$@\""));
    release(&folder, &["pack", TAG, "some-target", "built/driftpress"]).exits(0);
    folder.write("dist/driftpress-0-py3-none-any.whl", "abc");
    release(&folder, &["checksums"]).exits(0);

    // The hash of "abc" is the example in FIPS 180.
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let sums = folder.read("dist/SHA256SUMS");
    assert!(sums.starts_with(&format!("{abc}  driftpress-0-py3-none-any.whl\n")), "{sums}");
    let install =
        "cd dist && sha256sum --check SHA256SUMS && tar -xzf driftpress-some-target.tar.gz
        driftpress-some-target/driftpress --version";
    Text::of(folder.program("bash").args(["-ec", install]))
        .exits(0)
        .says("driftpress-some-target.tar.gz: OK")
        .says(concat!("driftpress ", env!("CARGO_PKG_VERSION")));
    assert!(folder.has("dist/driftpress-some-target/LICENSE"));
}

#[test]
fn a_wrong_tag_or_a_binary_that_cannot_build_a_site_is_not_released() {
    let folder = Project::bare();
    release(&folder, &["pack", "v99.0.0", "some-target", BINARY]).exits(1).says("tag is v99.0.0");
    write_program(&folder, "broken", &format!("[ \"$1\" != build ] && exec '{BINARY}' \"$@\""));
    release(&folder, &["pack", TAG, "some-target", "./broken"]).exits(1);
    assert!(!folder.has("dist"));
}

#[cfg(target_os = "linux")]
mod released {
    use super::*;

    const ARCHIVE: &str = "driftpress-x86_64-unknown-linux-gnu.tar.gz";

    fn asset(name: &str) -> String {
        format!("server/owner/name/releases/download/{TAG}/{name}")
    }

    /// A runner beside a release of this repository, whose binary runs `before` first.
    fn runner_with_release(before: &str) -> Project {
        let runner = runner();
        write_program(&runner, "built/driftpress", &format!("{before}\nexec '{BINARY}' \"$@\""));
        release(&runner, &["pack", TAG, "x86_64-unknown-linux-gnu", "built/driftpress"]).exits(0);
        release(&runner, &["checksums"]).exits(0);
        runner.copy(runner.path("dist"), &asset(""));
        runner
    }

    /// Runs the first step of this repository's Action, with a folder in the place of GitHub.
    fn locate(runner: &Project, variables: Variables) -> Text {
        let server = url::Url::from_file_path(runner.path("server")).unwrap();
        let usual = [
            ("GITHUB_ACTION_PATH", REPOSITORY),
            ("GITHUB_SERVER_URL", server.as_str()),
            ("ACTION_REPOSITORY", "owner/name"),
        ];
        script(runner, "locate.sh", &[&usual, variables].concat())
    }

    #[track_caller]
    fn compiles(runner: &Project, variables: Variables, reason: &str) {
        locate(runner, variables).exits(0).says(reason);
        assert!(runner.read("output").starts_with("key="));
    }

    #[test]
    fn the_action_runs_the_released_binary_and_compiles_nothing() {
        let runner = runner_with_release("");
        locate(&runner, &[]).exits(0);
        let output = runner.read("output");
        let binary = output.strip_prefix("binary=").unwrap().trim_end();
        runner.copy(Project::small().path(""), ".");
        script(&runner, "run.sh", &[("DRIFTPRESS", binary)]).exits(0).says("figures: ");
    }

    #[test]
    fn an_archive_that_is_changed_or_not_listed_fails_the_action() {
        let runner = runner_with_release("");
        let sums = runner.read(&asset("SHA256SUMS"));
        runner.write(&asset("SHA256SUMS"), sums.replace("x86_64", "aarch64"));
        locate(&runner, &[]).exits(1).says("does not match SHA256SUMS");

        runner.write(&asset("SHA256SUMS"), sums);
        runner.write(&asset(ARCHIVE), "cut short");
        locate(&runner, &[]).exits(1).says("does not match SHA256SUMS");
        assert_eq!(runner.read("output"), "");
    }

    #[test]
    fn the_action_compiles_when_no_release_suits_it() {
        let runner = runner_with_release("[ -z \"$TOO_OLD\" ] || exit 127");
        compiles(&runner, &[("TOO_OLD", "yes")], "does not start");
        compiles(&runner, &[("RUNNER_ARCH", "ARM")], "none is made for Linux on ARM");
        compiles(
            &runner,
            &[("RUNNER_ARCH", "ARM64")],
            "aarch64-unknown-linux-gnu.tar.gz of release",
        );
        compiles(&runner, &[("ACTION_REPOSITORY", "a/fork")], "cannot be fetched");
        compiles(&runner, &[("ACTION_REPOSITORY", "")], "a local folder");

        // A later commit, which still has the release's version.
        runner.write("action/Cargo.toml", format!("version = \"{}\"", env!("CARGO_PKG_VERSION")));
        let later = runner.path("action");
        compiles(&runner, &[("GITHUB_ACTION_PATH", later.to_str().unwrap())], "other sources");
    }
}
