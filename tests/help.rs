//! The commands that need no project: `rules` and `completions`.

mod common;

use common::{DONE, FAULT, Project};

#[test]
fn each_rule_is_shown_by_its_number_with_an_applied_example() {
    let nowhere = Project::new(&[]);
    assert_eq!(
        nowhere.run(&["rules"]).exits(DONE).stdout.lines().position(str::is_empty),
        Some(22)
    );
    for number in 1..=22 {
        let page =
            nowhere.run(&["rules", &number.to_string()]).exits(DONE).says("\nApplied\n").stdout;
        assert!(page.starts_with(&format!("Rule {number}: ")), "{page}");
        assert_eq!(
            page.matches("[[case]]").count(),
            page.matches(&format!("rules = [{number}]")).count()
        );
        assert_ne!(
            page.contains("refused = "),
            page.contains("This rule refuses nothing."),
            "{page}"
        );
    }
    nowhere.run(&["rules", "0"]).exits(FAULT).says("1..=22");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        Project::new(&[]).run(&["completions", shell]).exits(DONE).says("bless").says("dry-run");
    }
}
