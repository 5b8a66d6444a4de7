//! Writes the simulated archive of the project at the repository's root:
//! `cargo run --example simulate [FOLDER]`.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let folder = std::env::args_os().nth(1).map_or(PathBuf::from("receipts"), PathBuf::from);
    let files = simulator::example::files();
    files.iter().try_for_each(|(path, text)| simulator::write(&folder.join(path), text))?;
    println!("wrote {} simulated files to {}", files.len(), folder.display());
    Ok(())
}
