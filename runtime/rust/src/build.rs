//! For a `build.rs`: compiles C++ files of SYCL kernels with `spoke++`, and links them into the package.
//!
//! ```no_run
//! spoke::build::Kernels::new().file("src/kernels.cpp").compile("kernels")?;
//! # Ok::<(), spoke::Error>(())
//! ```

use crate::{sys, Error, ErrorKind, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The files and flags of one static library.
#[derive(Clone, Debug, Default)]
pub struct Kernels {
    files: Vec<PathBuf>,
    flags: Vec<OsString>,
}

impl Kernels {
    /// With no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a C++ file.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// Adds an argument for `spoke++`, after `-O2`.
    pub fn flag(mut self, flag: impl Into<OsString>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Makes `libNAME.a`, and tells cargo to link it, and to run again when a file or a header changes.
    pub fn compile(&self, name: &str) -> Result<()> {
        let folder = PathBuf::from(
            std::env::var_os("OUT_DIR")
                .ok_or_else(|| Error::invalid("OUT_DIR is not set; call this from a build.rs"))?,
        );
        if name.is_empty() || !name.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"_-".contains(&letter)) {
            return Err(Error::invalid(format!("name is {name:?}, but may hold only letters, digits, _ and -")));
        }
        if self.files.is_empty() {
            return Err(Error::invalid("there is no file to compile"));
        }
        let prefix = sys::prefix();
        let compiler = prefix.as_ref().map_or_else(|| "spoke++".into(), |prefix| prefix.join("bin/spoke++"));
        let archive = folder.join(format!("lib{name}.a"));
        // It is not there the first time.
        let _ = std::fs::remove_file(&archive);
        for (index, file) in self.files.iter().enumerate() {
            let object = folder.join(format!("{name}-{index}.o"));
            // "./" keeps a name from being taken for an option.
            run(Command::new(&compiler)
                .args(["-O2", "-fPIC", "-MMD", "-MT", "object", "-c"])
                .args(&self.flags)
                .arg(Path::new(".").join(file))
                .arg("-o")
                .arg(&object))?;
            run(Command::new("ar").arg("rcs").arg(&archive).arg(&object))?;
            let rule = std::fs::read_to_string(object.with_extension("d")).unwrap_or_default();
            for input in inputs_of(&rule) {
                tell_cargo("rerun-if-changed=", Path::new(&input))?;
            }
        }
        println!("cargo:rerun-if-env-changed=SPOKE_PREFIX");
        tell_cargo("rustc-link-search=native=", &folder)?;
        if let Some(prefix) = prefix {
            let libraries = prefix.join("lib");
            tell_cargo("rerun-if-changed=", &compiler)?;
            tell_cargo("rustc-link-search=native=", &libraries)?;
            println!("cargo:rustc-link-arg=-Xlinker");
            tell_cargo("rustc-link-arg=-rpath=", &libraries)?;
        }
        for library in [&format!("static={name}"), "spoke", "stdc++"] {
            println!("cargo:rustc-link-lib={library}");
        }
        Ok(())
    }
}

fn tell_cargo(instruction: &str, path: &Path) -> Result<()> {
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    println!(
        "cargo:{instruction}{}",
        text.ok_or_else(|| Error::invalid(format!("cargo cannot be given the path {path:?}")))?
    );
    Ok(())
}

fn run(command: &mut Command) -> Result<()> {
    let program = Path::new(command.get_program()).display().to_string();
    let output = command.output().map_err(|error| {
        Error::new(ErrorKind::NoRuntime, format!("cannot run {program}: {error}. Install it, or set SPOKE_PREFIX"))
    })?;
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(Error::new(ErrorKind::Build, format!("{program} failed:\n{log}")));
    }
    log.lines().for_each(|line| println!("cargo:warning={line}"));
    Ok(())
}

/// The prerequisites of a Makefile's rule.
fn inputs_of(rule: &str) -> Vec<String> {
    let plain = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    plain.split_ascii_whitespace().skip(1).map(|word| word.replace('\0', " ")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_is_split_at_spaces_that_are_not_escaped() {
        assert_eq!(super::inputs_of("object: a\\ b.cpp \\\n  c$$.hpp\n"), ["a b.cpp", "c$.hpp"]);
    }
}
