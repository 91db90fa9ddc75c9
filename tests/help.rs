//! The commands that need no project: `rules`, `completions` and `--help`.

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

#[test]
fn every_command_has_help_with_an_example() {
    let nowhere = Project::new(&[]);
    let help = nowhere.run(&["--help"]).exits(DONE).says("Examples:").stdout;
    let list =
        help.lines().take_while(|line| *line != "Options:").filter(|it| it.starts_with("  "));
    let commands: Vec<&str> = list.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands[..3].contains(&"edit") && commands.contains(&"apply"), "{help}");
    for command in commands {
        let help = nowhere.run(&["help", command]).exits(DONE).stdout;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("copyback {command}")), "{help}");
    }
}

#[test]
fn no_color_turns_colour_off() {
    let nowhere = Project::new(&[]);
    let is_coloured = |no_color: &str| {
        let mut command = nowhere.command(&["rules"]);
        let output = command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(is_coloured(""));
    assert!(!is_coloured("1"));
}
