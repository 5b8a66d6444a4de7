fn main() -> std::process::ExitCode {
    driftpress::run(std::env::args_os())
}
