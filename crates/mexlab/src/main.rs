//! The `mexlab` command.

fn main() -> std::process::ExitCode {
    mexlab::cli::main(std::env::args_os()).into()
}
