//! A published text changes only by amendment.

use crate::support::Project;

const PAGE: &str = "reports/001/index.md";

const TEXT: &str = "\
Of the skills, [3 of 7](fig:001/tally/improved) improved, and that is
the *good* news.

The runner waits [300 s](fig:none \"its timeout\"), says [its manual](https://example.com/a).

## Next

- First
- Second[^n]

```
run --again
  then stop
```

![The tally](chart:001/tally)

<table><tr><td>Left</td><td>Right</td></tr></table>

[^n]: A note.
";

fn published() -> Project {
    let project = Project::small();
    project.edit(PAGE, "rows = 7", "description = 'All is well.'\nallow = { judge = 'Retired.' }");
    project.append(PAGE, TEXT);
    project.run("publish 001").passes();
    project
}

#[test]
fn any_change_to_what_a_reader_sees_needs_an_amendment() {
    let project = published();
    let original = project.read(PAGE);
    let cited = "[3 of 7](fig:001/tally/improved) improved";
    for (old, new) in [
        ("A report", "A triumph"),
        ("All is well.", "All is lost."),
        ("description = 'All is well.'", ""),
        ("Retired.", "The same."),
        ("that is\nthe", "that is not\nthe"),
        ("*good*", "~~good~~"),
        ("*good*", "<span hidden>*good*</span>"),
        ("*good*", "<!-- *good* -->"),
        (cited, "[2 of 7](fig:001/tally/regressed) regressed"),
        (cited, "[7 of 7](https://example.com/) did well"),
        ("300 s", "30 s"),
        ("## Next\n\n", ""),
        ("## Next", "Next"),
        ("- First\n- Second[^n]", "- Second[^n]\n- First"),
        ("--again", "--once"),
        ("  then stop", "then stop"),
        ("\n  then stop", " then stop"),
        ("its timeout", "a guess"),
        ("[300 s](fig:none \"its timeout\")", "<span data-fig=none title='a guess'>300</span> s"),
        ("description =", "author = 'Someone Else'\ndescription ="),
        ("chart:001/tally", "chart:002/tally"),
        ("<td>Left</td><td>Right</td>", "<td>Left Right</td><td></td>"),
        ("A note.", "A note.\n\nAnd a paragraph."),
    ] {
        project.edit(PAGE, old, new);
        project.run("build").fails(&["unamended-change"]).says("driftpress amend 001");
        project.write(PAGE, &original);
    }
}

#[test]
fn what_no_reader_sees_needs_none() {
    let project = published();
    let original = project.read(PAGE);
    for (old, new) in [
        ("that is\nthe", "that\nis   the"),
        ("*good*", "_good_"),
        ("*good*", "*good* <!-- ask about this -->"),
        ("*good*", "[*good*](https://example.com/good)"),
        ("*good*", "<em>g&#111;od</em>"),
        ("001/tally/improved", "001/rows/improved"),
        ("[3 of 7](fig:001/tally/improved)", "<span data-fig=\"001/tally/improved\">3 of 7</span>"),
        (
            "[3 of 7](fig:001/tally/improved) improved",
            "[3 of 7 improved](fig:001@1.0/tally/improved)",
        ),
        ("example.com/a", "example.com/moved"),
        ("## Next", "Next {#then}\n----"),
        ("- First\n- Second", "* First\n\n* Second"),
        ("```\nrun", "```sh\nrun"),
        ("then stop", "then stop  "),
        ("its timeout", "its\ntimeout"),
        ("example.com/a", "example.com/a \"The manual\""),
        ("<tr><td>Left</td>", "\n  <tr>\n    <td>\n Left </td>\n"),
        ("description = 'All is well.'", "# A remark.\ndescription = \"All is  well.\""),
    ] {
        project.edit(PAGE, old, new);
        project.run("build").passes();
        project.write(PAGE, &original);
    }
    let moved =
        original.replace("[^n]: A note.\n", "").replace("## Next", "[^n]: A note.\n\n## Next");
    project.write(PAGE, moved.replace("[^n]", "[^Renamed]"));
    project.run("build").passes();
    project.write(PAGE, original.replace('\n', "\r\n"));
    project.run("build").passes();
}

#[test]
fn the_error_and_the_diff_show_the_words_and_an_amendment_settles_it() {
    let project = published();
    project.commit();
    project.edit(PAGE, "runner waits", "runner never waits");
    let failed = project.run("check").fails(&["unamended-change"]).at(&format!("{PAGE}:18"));
    failed.says("The runner never waits 300 s");
    for line in ["diff", "diff 001", "diff --base HEAD", "diff --format markdown"] {
        let added = if line.ends_with("markdown") { "<ins>never</ins>" } else { "{+never+}" };
        let said = project.say(line).exits(0).says("Only the text changed.");
        said.says(&format!("runner {added} waits"));
    }
    project.run("amend 001 --note 'It does not wait.'").passes();
    project.run("build").passes();
    let text = &project.run("diff 001 1.0 1.1").json["reports"][0]["text"];
    assert!(text[0]["before"].as_str().unwrap().contains("runner waits"), "{text}");
    assert!(project.built("reports/001/v1.0/index.html").contains("runner waits"));
}

#[test]
fn markup_is_shown_only_where_it_changed() {
    let project = Project::small();
    project.append(
        PAGE,
        "\nLed by `ash`. On `speed`, it is *so* far <b title='a > b'>ahead</b>. Well done.\n",
    );
    project.run("publish 001").passes();
    let original = project.read(PAGE);
    for (old, new, shown) in [
        ("`ash`", "`elm`", "Led by [-ash.-] {+elm.+} On speed, it is\n"),
        ("far", "near", "speed, it is so [-far-] {+near+} ahead. Well done.\n"),
        ("*so*", "~~so~~", "it is [-<em>so</em>-] {+<del>so</del>+} far ahead."),
        ("*so* far", "so *far*", "[-<em>so</em> far-] {+so <em>far</em>+}"),
        ("*so* far", "*so*far", "[-so far-] {+sofar+}"),
        (" Well", "\n\nWell", "ahead. {+¶+} Well done."),
    ] {
        project.edit(PAGE, old, new);
        project.run("check").fails(&["unamended-change"]);
        project.say("diff 001").exits(0).says(shown);
        project.write(PAGE, &original);
    }
}

#[test]
fn a_plain_number_cannot_take_a_cited_ones_place_even_without_strict() {
    let project = published();
    project.configure("strict = false");
    project.edit(PAGE, "[3 of 7](fig:001/tally/improved) improved", "7 of 7 shone");
    project.run("build").fails(&["unamended-change"]);
}

#[test]
fn a_number_in_a_note_that_nothing_checks_fails() {
    let project = published();
    let amend = "amend 001 --note 'The lift is really 0.93, in 400 places.'";
    project.run(amend).fails(&["unchecked-figure"; 2]).at("--note");
    assert!(!project.has("reports/001/published/v1.1.tsv"));
    project.configure("strict = false");
    assert_eq!(project.run(amend).code, Some(0));
}
