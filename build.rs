//! The templates and the example project are embedded, so a change to them must rebuild the binary.

fn main() {
    for path in ["templates", "receipts", "reports"] {
        println!("cargo::rerun-if-changed={path}");
    }
}
