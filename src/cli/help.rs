//! The first page of `--help`: the commands in groups, which clap cannot do by itself.

use clap::Command;

/// What most people need comes first.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Start here", &["dev", "edit", "undo"]),
    ("Writing", &["apply", "rename", "log", "commit"]),
    ("Understanding a refusal", &["explain", "survey", "rules"]),
    ("Checking", &["verify", "status", "corpus"]),
    ("Beside Impeccable", &["init", "live", "live-poll"]),
    ("Shell", &["completions"]),
];

pub(super) fn grouped(command: Command) -> Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let width = command.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{header}{title}:{header:#}\n");
        for command in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) =
                (command.get_name(), command.get_about().cloned().unwrap_or_default());
            list += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        list += "\n";
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_a_group() {
        for command in super::super::Cli::command().get_subcommands() {
            let name = command.get_name();
            assert!(super::GROUPS.iter().any(|(_, names)| names.contains(&name)), "{name}");
        }
    }
}
