//! Calls the library that nvcc makes of kernels/cuda_library.cu. `spoke run` gives it Spoke's CUDA runtime.
use std::ffi::{c_char, c_int, c_void, CString};

extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<unsafe extern "C" fn(*mut c_int, c_int) -> c_int>;
}
const RTLD_NOW: c_int = 2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: spoke run cuda_library ./libcubes.so")?;
    // SAFETY: the name ends with a zero.
    let library = unsafe { dlopen(CString::new(path.as_str())?.as_ptr(), RTLD_NOW) };
    if library.is_null() {
        return Err(format!("cannot load {path}").into());
    }
    let mut values = [1, 2, 3, 4];
    // SAFETY: that is the function's signature, and the array's length.
    let status = unsafe { dlsym(library, c"cube_all".as_ptr()).ok_or("it has no cube_all")?(values.as_mut_ptr(), 4) };
    assert_eq!((status, values), (0, [1, 8, 27, 64]));
    println!("correct");
    Ok(())
}
