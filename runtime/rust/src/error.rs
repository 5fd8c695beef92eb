//! The error of every call that can fail.

use std::fmt;

/// What went wrong, in broad terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A wrong argument, a missing file or lengths that do not match.
    InvalidArgument,
    /// The device or the host has no room.
    OutOfMemory,
    /// A kernel's code was refused. The message holds the compiler's log.
    Build,
    /// The device lacks something, such as `f64`.
    NotSupported,
    /// There is no such device.
    NoDevice,
    /// Spoke's runtime library was not found.
    NoRuntime,
    /// A driver or a kernel failed.
    Failed,
}

/// A kind, and a message that names the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The result of this crate's calls.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// What went wrong, in broad terms.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

/// This is what `main` prints, so a compiler's log keeps its lines.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
