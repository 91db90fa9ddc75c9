//! `copyback completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, Root, print};
use crate::error::Error;

/// Print the script that completes copyback's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  copyback completions bash > ~/.local/share/bash-completion/completions/copyback
  copyback completions fish > ~/.config/fish/completions/copyback.fish")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
    #[command(flatten)]
    _root: Root,
}

impl Completions {
    pub fn run(self) -> Result<Exit, Error> {
        // The generator panics when a write fails, as it would on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "copyback", &mut script);
        print::exact(&String::from_utf8_lossy(&script));
        Ok(Exit::Done)
    }
}
