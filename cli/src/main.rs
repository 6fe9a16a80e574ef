//! The `isnork` command.

fn main() -> std::process::ExitCode {
    isnork::Cli::new().run()
}
