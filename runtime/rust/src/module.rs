//! Modules, their kernels, and launches.

use crate::sys::{self, c_string, Owned, RawRange};
use crate::{Arguments, Queue, Result};
use std::path::Path;

/// Code for all queues of one device.
#[derive(Debug)]
pub struct Module(Owned);

impl Module {
    /// By the end of its name: `.ptx`, `.spv` or `.cl`.
    pub fn from_file(queue: &Queue, path: impl AsRef<Path>) -> Result<Self> {
        let (api, path) = (queue.api, c_string(path.as_ref(), "path")?);
        // SAFETY: the path ends with a zero, and it writes one handle.
        Owned::new(api, api.module_destroy, |out| unsafe { (api.module_load)(queue.as_raw(), path.as_ptr(), out) })
            .map(Self)
    }

    /// A kernel is translated at its first launch, and only then is a fault in its body an error.
    pub fn from_ptx(queue: &Queue, text: &str) -> Result<Self> {
        Self::create(queue, 0, text.as_bytes(), "")
    }

    /// For OpenCL, on any driver, even one that takes no SPIR-V.
    pub fn from_spirv(queue: &Queue, binary: &[u8]) -> Result<Self> {
        Self::create(queue, 1, binary, "")
    }

    /// Built by the driver.
    pub fn from_opencl_c(queue: &Queue, source: &str) -> Result<Self> {
        Self::from_opencl_c_with(queue, source, "")
    }

    /// The same, with options for its compiler, such as `-DSIZE=4`.
    pub fn from_opencl_c_with(queue: &Queue, source: &str, options: &str) -> Result<Self> {
        Self::create(queue, 2, source.as_bytes(), options)
    }

    fn create(queue: &Queue, format: i32, code: &[u8], options: &str) -> Result<Self> {
        let (api, options) = (queue.api, c_string(options, "options")?);
        // SAFETY: the code has this length, and is copied.
        let create = |out| unsafe {
            (api.module_create)(queue.as_raw(), format, code.as_ptr().cast(), code.len(), options.as_ptr(), out)
        };
        Owned::new(api, api.module_destroy, create).map(Self)
    }

    /// It outlives the module. A C++ kernel goes by its mangled name, or by its plain one if that is not overloaded.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let (api, name) = (sys::api()?, c_string(name, "name")?);
        // SAFETY: the module is alive, the name ends with a zero, and it writes one handle.
        Owned::new(api, api.kernel_destroy, |out| unsafe { (api.kernel_create)(self.0.handle, name.as_ptr(), out) })
            .map(Kernel)
    }
}

/// The work-items of a launch, with x first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range(RawRange);

impl Range {
    /// Exactly so many, in work-groups of Spoke's choice. PTX needs one of the others.
    pub fn new(items: usize) -> Self {
        Self::of([items])
    }

    /// The same, in one to three dimensions.
    pub fn of<const N: usize>(items: [usize; N]) -> Self {
        Self::in_groups(items, [0; N])
    }

    /// Each extent of the work-group divides that of the items.
    pub fn in_groups<const N: usize>(items: [usize; N], group: [usize; N]) -> Self {
        const { assert!(N >= 1 && N <= 3, "a range has one to three dimensions") };
        let padded = |extents: [usize; N]| std::array::from_fn(|d| extents.get(d).copied().unwrap_or(1));
        Self(RawRange { dimensions: N as u32, global: padded(items), group: padded(group) })
    }

    /// As CUDA's `<<<blocks, threads>>>`.
    pub fn grid<const N: usize>(blocks: [usize; N], threads: [usize; N]) -> Self {
        Self::in_groups(std::array::from_fn(|d| blocks[d].saturating_mul(threads[d])), threads)
    }
}

/// One kernel of a module.
#[derive(Debug)]
pub struct Kernel(Owned);

impl Kernel {
    /// Submits it, without waiting. It is an error if the arguments' number, kinds or sizes are not the kernel's.
    ///
    /// # Safety
    /// The kernel must stay inside its buffers, must write only those that are given as `&mut`, and must have no data race.
    /// A buffer's elements are checked only if they are numbers and the module states their type, which PTX never does.
    pub unsafe fn launch(&self, queue: &Queue, range: Range, arguments: impl Arguments) -> Result<()> {
        arguments.with_raw(queue, |raw| {
            // SAFETY: the values are copied at once, and the caller answers for the kernel.
            queue
                .api
                .check(unsafe { (queue.api.launch)(queue.as_raw(), self.0.handle, &range.0, raw.as_ptr(), raw.len()) })
        })
    }
}
