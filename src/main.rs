//! The `ngame` program.

fn main() -> std::process::ExitCode {
    ngame::command_line()
}
