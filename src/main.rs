/// Chunks take and free megabytes many times a second, which the system's allocator pays for in page
/// faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    snowbake::run_command_line()
}
