//! The stages import one way.

use regex::Regex;

use crate::support::{REPOSITORY, tree};

/// Checks that each of some modules of a folder names none that comes after it. `path` is how
/// their files name the folder.
fn assert_one_way(folder: &str, path: &str, order: &[&str]) {
    let (import, mut imports) = (Regex::new(&format!(r"{path}::(\w+)")).unwrap(), 0);
    let place = |name: &str| order.iter().position(|own| *own == name);
    for (file, text) in tree(format!("{REPOSITORY}/{folder}")) {
        let Some(own) = place(file.split(['/', '.']).next().unwrap()) else { continue };
        let text = String::from_utf8(text).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        // In a file of the folder itself, `super` is the folder.
        let code = code.replace(
            "super::",
            &if file.contains('/') { String::new() } else { format!("{path}::") },
        );
        for found in import.captures_iter(&code).filter_map(|found| place(&found[1])) {
            assert!(found <= own, "{file} imports {}", order[found]);
            imports += 1;
        }
    }
    assert!(imports > order.len());
}

#[test]
fn no_stage_imports_a_later_one() {
    let stages = [
        "json", "receipt", "reading", "project", "evidence", "report", "fact", "version", "prose",
        "analysis", "render", "check", "cli",
    ];
    assert_one_way("src", "crate", &stages);
    let parts = [
        "address", "verdict", "chart", "receipt_uses", "answer", "view", "embed", "listing",
        "pages",
    ];
    assert_one_way("src/render", "crate::render", &parts);
}
