//! The simulated project at the repository's root.

use std::collections::BTreeMap;

use crate::support::{Project, REPOSITORY, differences, tree};

#[test]
fn its_receipts_are_the_generators() {
    let generated =
        simulator::example::files().into_iter().map(|(path, text)| (path, text.into_bytes()));
    let committed = tree(format!("{REPOSITORY}/receipts"));
    assert_eq!(differences(&generated.collect::<BTreeMap<_, _>>(), &committed), [""; 0]);
}

#[test]
fn it_is_strict_small_and_says_on_every_page_that_it_is_simulated() {
    let project = Project::example();
    assert_eq!(project.run("build").passes().figures()[2], 0);
    project.run("facts site").has("site", &[("report-types", "13")]);
    let site = project.site();
    for (path, bytes) in site.iter().filter(|(path, _)| path.ends_with(".html")) {
        assert!(String::from_utf8_lossy(bytes).contains("Simulated data"), "{path}");
    }
    let size: usize =
        site.values().chain(tree(project.path("receipts")).values()).map(Vec::len).sum();
    assert!(size < 4_100_000, "{size}");
    project.essay("There were 12.");
    project.run("build").fails(&["unchecked-figure"]);
}
