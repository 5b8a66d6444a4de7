//! The script of the GitHub Action, run as a runner would run it.

#![cfg(unix)]

use crate::support::{BINARY, Project, REPOSITORY, Text};

fn action(project: &Project, inputs: &[(&str, &str)]) -> Text {
    let mut bash = project.program("bash");
    bash.arg(format!("{REPOSITORY}/action/run.sh")).env("DRIFTPRESS", BINARY);
    bash.env("GITHUB_STEP_SUMMARY", project.path("summary.md")).envs(inputs.iter().copied());
    Text::of(&mut bash)
}

#[test]
fn it_annotates_summarises_and_then_builds() {
    let project = Project::small();
    project.run("publish 001").passes();
    project.commit();
    project.rerun("delta", 0.7, 0.9);
    let inputs = [("INPUT_BASE", "HEAD"), ("INPUT_BUILD", "true"), ("INPUT_OUT", "my site")];
    action(&project, &inputs)
        .exits(1)
        .says("::error file=reports/001/index.md,title=unamended-change::")
        .says("error[unamended-change] reports/001/index.md: ");
    assert!(project.read("summary.md").contains("error[unamended-change] reports/001/index.md: "));
    assert!(
        project.read("summary.md").contains("| delta | regressed | mixed |")
            && !project.has("my site")
    );

    project.run("amend 001 --note Rerun").passes();
    action(&project, &inputs).exits(0);
    assert!(project.has("my site/index.html"));
}

#[test]
fn it_checks_other_files_from_a_project_in_a_subfolder() {
    let workspace = Project::bare();
    workspace.copy(Project::small().path(""), "evals");
    workspace.write("READ ME.md", "Report #001 has 3 improved, of 12.");
    let inputs = [("INPUT_ROOT", "evals"), ("INPUT_FILES", "READ ME.md\n")];
    action(&workspace, &inputs).exits(1).says("::error file=READ ME.md,line=1,col=32");
    let with = |strict| action(&workspace, &[inputs[0], inputs[1], ("INPUT_STRICT", strict)]);
    with("").exits(1);
    with("false").exits(0).says("::warning file=READ ME.md,line=1,col=32");
    workspace.append("evals/driftpress.toml", "strict = false\n");
    with("").exits(0);
    with("true").exits(1);
}

#[test]
fn its_strict_input_holds_for_the_build_too() {
    let project = Project::small();
    project.essay("There were 12.");
    action(&project, &[("INPUT_STRICT", "false"), ("INPUT_BUILD", "true")]).exits(0);
    assert!(project.has("site/index.html"));
}

#[test]
fn the_runner_obeys_no_command_while_the_diff_is_printed() {
    let project = Project::small();
    project.run("publish 001").passes();
    project.commit();
    project.rerun("delta", 0.7, 0.9);
    project.run("amend 001 --note '##[warning]Rerun'").passes();
    let tokens = [(); 2].map(|()| {
        let log = action(&project, &[("INPUT_BASE", "HEAD")]).exits(0).stdout;
        let (token, rest) =
            log.split_once("::stop-commands::").unwrap().1.split_once('\n').unwrap();
        assert!(rest.contains("Rerun") && rest.ends_with(&format!("\n::{token}::\n")), "{log}");
        token.to_owned()
    });
    assert_ne!(tokens[0], tokens[1]);
}

#[test]
fn inputs_are_never_run_as_shell() {
    let project = Project::small();
    for input in ["INPUT_ROOT", "INPUT_RECEIPTS", "INPUT_FILES", "INPUT_BASE", "INPUT_STRICT"] {
        assert_ne!(
            action(&project, &[(input, "$(touch ran); touch ran")]).code,
            Some(0),
            "{input}"
        );
        assert!(!project.has("ran"));
    }
    let definition = std::fs::read_to_string(format!("{REPOSITORY}/action.yml")).unwrap();
    for line in definition.lines().filter(|line| line.contains("inputs.")) {
        assert!(line.trim_start().starts_with("INPUT_"), "{line}");
    }
}
