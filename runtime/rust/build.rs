//! Remembers where Spoke is. Nothing is linked: the library is loaded when it is first used.

use std::env;
use std::path::{Path, PathBuf};

fn has_runtime(prefix: &Path) -> bool {
    prefix.join("lib/libspoke.so.0").is_file()
}

fn main() {
    println!("cargo:rerun-if-env-changed=SPOKE_PREFIX");
    let named = env::var_os("SPOKE_PREFIX").map(PathBuf::from);
    let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter_map(|folder| Some(folder.join("spoke").canonicalize().ok()?.parent()?.parent()?.to_owned()))
        .find(|prefix| has_runtime(prefix));
    let of_checkout = Path::new("../../build").canonicalize().ok().filter(|prefix| has_runtime(prefix));
    let prefix = named.or(on_path).or(of_checkout).unwrap_or_default();
    if prefix.as_os_str().is_empty() {
        println!("cargo:rerun-if-env-changed=PATH");
    }
    // Through a file, since any text may be in a path.
    let file = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("prefix");
    std::fs::write(file, prefix.as_os_str().as_encoded_bytes()).expect("the build folder can be written");
}
