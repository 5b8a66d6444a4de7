/// A large build makes many small allocations on every core, which this serves faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    driftpress::run(std::env::args_os())
}
