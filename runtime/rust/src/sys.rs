//! `<spoke/spoke.h>`. The library is loaded at run time, since cargo gives a dependency no way to set a program's search path.

use crate::{Error, ErrorKind, Result};
use std::ffi::{c_char, c_int, c_void, CStr, CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;

/// The C API's `spoke_queue`, for functions of your own.
#[repr(C)]
pub struct RawQueue([u8; 0]);

type Queue = *mut RawQueue;
pub type Handle = *mut c_void;

#[repr(C)]
pub struct RawArgument {
    pub kind: i32,
    pub value: *const c_void,
    pub bytes: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawRange {
    pub dimensions: u32,
    pub global: [usize; 3],
    pub group: [usize; 3],
}

#[repr(C)]
pub struct RawMatrix {
    pub data: *const c_void,
    pub rows: usize,
    pub columns: usize,
    pub leading: usize,
    pub element: i32,
    pub is_column_major: i32,
}

extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> Handle;
    fn dlerror() -> *const c_char;
}
const RTLD_NOW: c_int = 2;
const RTLD_NOLOAD: c_int = 4;

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        fn find_functions(library: Handle) -> Result<Api> {
            Ok(Api { $($name: {
                let address = find(library, concat!("spoke_", stringify!($name)))?;
                // SAFETY: this is its signature in the header, which never changes.
                unsafe { std::mem::transmute::<Handle, unsafe extern "C" fn($($parameter),*) $(-> $result)?>(address) }
            },)* })
        }
    };
}

functions! {
    last_error() -> *const c_char;
    device_count(*mut i32) -> i32;
    device_name(i32, *mut *const c_char) -> i32;
    device_property(i32, i32, *mut u64) -> i32;
    queue_create(i32, u32, *mut Handle) -> i32;
    queue_destroy(Handle);
    queue_device(Queue, *mut i32) -> i32;
    queue_wait(Queue) -> i32;
    queue_wait_for(Queue, Handle) -> i32;
    event_record(Queue, *mut Handle) -> i32;
    event_destroy(Handle);
    event_wait(Handle) -> i32;
    event_is_complete(Handle, *mut i32) -> i32;
    event_seconds(Handle, Handle, *mut f64) -> i32;
    allocate(Queue, i32, usize, *mut Handle) -> i32;
    free(Queue, Handle) -> i32;
    copy(Queue, Handle, *const c_void, usize) -> i32;
    fill(Queue, Handle, *const c_void, usize, usize) -> i32;
    module_create(Queue, i32, *const c_void, usize, *const c_char, *mut Handle) -> i32;
    module_load(Queue, *const c_char, *mut Handle) -> i32;
    module_destroy(Handle);
    kernel_create(Handle, *const c_char, *mut Handle) -> i32;
    kernel_destroy(Handle);
    launch(Queue, Handle, *const RawRange, *const RawArgument, usize) -> i32;
    gemm(Queue, f64, *const RawMatrix, *const RawMatrix, f64, *const RawMatrix) -> i32;
    reduce(Queue, i32, i32, *const c_void, usize, Handle) -> i32;
    random_uniform(Queue, i32, Handle, usize, u64, u64, f64, f64) -> i32;
    random_normal(Queue, i32, Handle, usize, u64, u64, f64, f64) -> i32;
}

pub fn c_string(text: impl AsRef<OsStr>, name: &str) -> Result<CString> {
    CString::new(text.as_ref().as_bytes()).map_err(|_| Error::invalid(format!("{name} holds a zero byte")))
}

/// # Safety
/// It is null or ends with a zero.
pub unsafe fn text_at(start: *const c_char) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: the caller promises it.
    unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned()
}

/// `SPOKE_PREFIX`, or else where Spoke was when this crate was built.
pub fn prefix() -> Option<PathBuf> {
    let at_build = OsStr::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/prefix")));
    let named = std::env::var_os("SPOKE_PREFIX").filter(|prefix| !prefix.is_empty());
    named
        .map(PathBuf::from)
        .or_else(|| Some(PathBuf::from(at_build)).filter(|prefix| prefix.join("lib/libspoke.so.0").is_file()))
}

fn find(library: Handle, name: &str) -> Result<Handle> {
    // SAFETY: the library is open, and the name ends with a zero.
    let address = unsafe { dlsym(library, c_string(name, "a name")?.as_ptr()) };
    if address.is_null() {
        return Err(Error::new(ErrorKind::NoRuntime, format!("Spoke's runtime has no {name}; install a newer one")));
    }
    Ok(address)
}

fn load() -> Result<Api> {
    let path =
        c_string(prefix().map(|prefix| prefix.join("lib")).unwrap_or_default().join("libspoke.so.0"), "SPOKE_PREFIX")?;
    // A copy that is there already, for the program's SYCL or CUDA code, must be the one.
    for (name, flags) in [(c"libspoke.so.0", RTLD_NOW | RTLD_NOLOAD), (&path, RTLD_NOW)] {
        // SAFETY: the name ends with a zero.
        let library = unsafe { dlopen(name.as_ptr(), flags) };
        if !library.is_null() {
            return find_functions(library);
        }
    }
    // SAFETY: dlerror gives null or a string.
    let reason = unsafe { text_at(dlerror()) };
    Err(Error::new(
        ErrorKind::NoRuntime,
        format!("cannot load Spoke's runtime: {reason}. Install it, or set SPOKE_PREFIX to its folder"),
    ))
}

pub fn api() -> Result<&'static Api> {
    static API: OnceLock<Result<Api>> = OnceLock::new();
    API.get_or_init(load).as_ref().map_err(Clone::clone)
}

impl Api {
    pub fn check(&self, status: i32) -> Result<()> {
        let kind = match status {
            0 => return Ok(()),
            1 => ErrorKind::InvalidArgument,
            2 => ErrorKind::OutOfMemory,
            3 => ErrorKind::Build,
            4 => ErrorKind::NotSupported,
            5 => ErrorKind::NoDevice,
            _ => ErrorKind::Failed,
        };
        // SAFETY: it gives this thread's own string.
        let message = unsafe { text_at((self.last_error)()) };
        Err(Error::new(kind, message.split_once(": ").map_or(message.as_str(), |(_function, cause)| cause)))
    }
}

/// A handle that is destroyed when this is dropped.
#[derive(Debug)]
pub struct Owned {
    pub handle: Handle,
    destroy: unsafe extern "C" fn(Handle),
}

// SAFETY: the C API is thread safe.
unsafe impl Send for Owned {}
// SAFETY: the same.
unsafe impl Sync for Owned {}

impl Owned {
    /// `create` writes the handle, and returns a status.
    pub fn new(
        api: &Api,
        destroy: unsafe extern "C" fn(Handle),
        create: impl FnOnce(*mut Handle) -> i32,
    ) -> Result<Self> {
        let mut handle = std::ptr::null_mut();
        api.check(create(&mut handle))?;
        Ok(Self { handle, destroy })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { (self.destroy)(self.handle) }
    }
}
