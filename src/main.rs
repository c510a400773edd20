fn main() -> std::process::ExitCode {
    snowbake::run_command_line()
}
