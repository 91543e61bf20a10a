//! The `ondeck` executable.

/// A view consists of many small strings that another thread frees, which the system allocator
/// handles slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ondeck::cli::run_program()
}
