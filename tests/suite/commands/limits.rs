//! Input past a limit is refused, and large input below the limits is handled.

use crate::support::Project;

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::small();
    std::fs::File::create(project.path("receipts/huge.json")).unwrap().set_len(8 << 30).unwrap();
    project.run("check").fails(&["limit-exceeded"]).says("64 MiB");
}

#[test]
fn deep_nesting_is_refused_or_survived() {
    let project = Project::small();
    for text in [
        ">".repeat(50_000) + " a",
        "[".repeat(50_000),
        "<div>".repeat(50_000),
        "*a ".repeat(50_000),
    ] {
        project.essay(&text);
        project.run("build").passes();
    }
    project.write("receipts/deep.json", "[".repeat(100_000));
    project.run("check").fails(&["limit-exceeded"]).says("127 levels");
    project.configure(&format!("names = {}", "[".repeat(100_000)));
    assert_eq!(project.run("check").code, Some(2));
}

#[test]
fn twenty_thousand_errors_are_all_reported() {
    let outcome =
        Project::small().check(&"Report #001 has 4 improved and 12 more. ".repeat(10_000));
    assert_eq!((outcome.errors().len(), outcome.figures()), (20_000, [10_000, 0, 10_000]));
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::Project;

    #[test]
    fn a_long_path_is_refused() {
        let project = Project::small();
        project
            .write(&format!("receipts/{}a.json", format!("{}/", "x".repeat(200)).repeat(6)), "{}");
        project.run("check").fails(&["limit-exceeded"]).says("1024 bytes");
    }

    #[test]
    fn loops_end() {
        let project = Project::small();
        symlink("..", project.path("receipts/new/up")).unwrap();
        symlink("self", project.path("receipts/self")).unwrap();
        project.run("build").passes().says("already being read").says("leads nowhere");
    }

    #[test]
    fn no_link_publishes_a_file_from_outside() {
        let outside = Project::bare();
        outside.write("private.json", "{}");
        for (link, target) in [
            ("receipts/a.json", "private.json"),
            ("reports/001/a.json", "private.json"),
            ("templates/static/all", ""),
            ("templates/base.html", "private.json"),
        ] {
            let project = Project::small();
            project.write("templates/static/CNAME", "");
            symlink(outside.path(target), project.path(link)).unwrap();
            project.run("build").fails(&["unsafe-link"]).at(link);
            assert!(!project.has("site"));
        }
    }
}
