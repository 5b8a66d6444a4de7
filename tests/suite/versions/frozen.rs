//! What keeps a frozen file as it is, and what `--fix` leaves alone.

use crate::support::Project;

#[test]
fn init_keeps_formatters_off_the_records() {
    for line in ["init", "init --empty"] {
        let project = Project::bare();
        project.write(".prettierignore", "dist\r\nbuild");
        project.write(".markdownlintignore", "reports/*/published/\n");
        project.write(".gitattributes", "* text=auto eol=crlf\n");
        project.run(line).passes();
        let prettier = project.read(".prettierignore");
        assert!(prettier.starts_with("dist\r\nbuild\r\n"));
        assert!(prettier.ends_with("\r\nreports/*/published/\r\n"));
        assert_eq!(project.read(".markdownlintignore"), "reports/*/published/\n");
        assert!(project.read(".editorconfig").contains("trim_trailing_whitespace = false"));

        let [frozen, page] = ["reports/9/published/v1.0.md", "reports/9/index.md"];
        [frozen, page].iter().for_each(|path| project.write(path, "A line.\n"));
        project.commit();
        [frozen, page].iter().for_each(|path| project.remove(path));
        project.git("restore .");
        assert_eq!([project.read(frozen), project.read(page)], ["A line.\n", "A line.\r\n"]);
    }
}

#[cfg(unix)]
#[test]
fn a_frozen_text_is_not_fixed_by_whatever_path_it_is_reached() {
    use std::os::unix::fs::symlink;

    use crate::support::Text;

    // The text is wrong now, as one that was frozen unchecked would be.
    const TEXT: &str = "Report #002 has [9](fig:002/tally/regressed) regressed.";
    for is_folder_linked in [false, true] {
        let project = super::published();
        if is_folder_linked {
            std::fs::rename(project.path("reports/001/published"), project.path("kept")).unwrap();
            symlink("../../kept", project.path("reports/001/published")).unwrap();
        }
        project.write("reports/001/published/v1.0.md", TEXT);
        symlink("reports/001/published/v1.0.md", project.path("link.md")).unwrap();
        symlink("reports/001/published", project.path("folder")).unwrap();
        for (from, file) in [
            ("reports/001/published", "v1.0.md"),
            ("reports/001/published", "."),
            ("", "link.md"),
            ("", "folder/v1.0.md"),
            ("", "reports"),
        ] {
            let mut command = project.command(&format!("check --fix {file}"));
            Text::of(command.current_dir(project.path(from))).exits(1).says("fixed 0 figures");
            assert_eq!(project.read("link.md"), TEXT);
        }
        project.write("copy.md", TEXT);
        project.say("check --fix copy.md").says("fixed 1 figure");
    }
}

#[cfg(unix)]
#[test]
fn a_fixed_file_keeps_its_owner_and_its_mode() {
    use std::fs::{Permissions, metadata, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let project = Project::small();
    let path = project.path("note.md");
    project.write("note.md", "Report #001 has 5 regressed.");
    // Only root can give a file away. For anyone else, this is a test of the mode.
    if metadata(&path).unwrap().uid() == 0 {
        chown(&path, Some(4321), Some(8765)).unwrap();
    }
    set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    let state = || metadata(&path).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = state();
    project.run("check --fix note.md").passes();
    assert_eq!(project.read("note.md"), "Report #001 has 2 regressed.");
    assert_eq!(state(), before);
}
