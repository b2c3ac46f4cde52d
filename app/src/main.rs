//! The `boardjudge` command.

fn main() -> std::process::ExitCode {
    boardjudge::run(std::env::args_os()).into()
}
