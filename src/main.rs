//! The `copyback` command.

fn main() -> std::process::ExitCode {
    copyback::run_command_line()
}
