//! Runs PTX, SPIR-V, OpenCL C and SYCL kernels on any OpenCL driver, through Spoke's runtime.
//!
//! ```
//! use spoke::{Buffer, Module, Queue, Range};
//!
//! let queue = Queue::new()?;
//! let source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";
//! let twice = Module::from_opencl_c(&queue, source)?.kernel("twice")?;
//! let mut numbers = Buffer::from_slice(&queue, &[1, 2, 3])?;
//! // SAFETY: there is one work-item for each element.
//! unsafe { twice.launch(&queue, Range::new(3), (&mut numbers,))? };
//! assert_eq!(numbers.to_vec()?, [2, 4, 6]);
//! # Ok::<(), spoke::Error>(())
//! ```
//!
//! # What keeps memory safe
//!
//! Nothing depends on a destructor or on an [`Event`], so forgetting either is harmless. A [`Buffer`] remembers which queues
//! use it, and makes a later command or a read wait for them. When it is dropped, its memory goes only after the commands that
//! were submitted. The host's slices are copied before the call returns.
//!
//! The compiler does the rest. A buffer cannot be dropped while it is an argument:
//!
//! ```compile_fail,E0505
//! # fn test(queue: spoke::Queue, kernel: spoke::Kernel, data: spoke::Buffer<f32>) {
//! let arguments = (&data,);
//! drop(data);
//! let _ = unsafe { kernel.launch(&queue, spoke::Range::new(1), arguments) };
//! # }
//! ```
//!
//! Nor read while it is one that will be written:
//!
//! ```compile_fail,E0502
//! # fn test(queue: spoke::Queue, kernel: spoke::Kernel, mut data: spoke::Buffer<f32>) {
//! let arguments = (&mut data,);
//! let _ = data.to_vec();
//! let _ = unsafe { kernel.launch(&queue, spoke::Range::new(1), arguments) };
//! # }
//! ```
//!
//! What a command writes, it cannot also have as an input:
//!
//! ```compile_fail,E0502
//! # use spoke::Matrix;
//! # fn test(queue: spoke::Queue, a: spoke::Buffer<f32>, mut c: spoke::Buffer<f32>) {
//! let _ = queue.gemm(1.0, Matrix::new(&a, 2, 2), Matrix::new(&c, 2, 2), 0.0, Matrix::new(&mut c, 2, 2));
//! # }
//! ```
//!
//! A buffer holds only plain data:
//!
//! ```compile_fail,E0277
//! # fn test(queue: spoke::Queue) {
//! let _ = spoke::Buffer::from_slice(&queue, &[&1]);
//! # }
//! ```
//!
//! And since nothing can check what a kernel does with a pointer, a launch is unsafe:
//!
//! ```compile_fail,E0133
//! # fn test(queue: spoke::Queue, kernel: spoke::Kernel) {
//! let _ = kernel.launch(&queue, spoke::Range::new(1), ());
//! # }
//! ```

mod arguments;
mod buffer;
pub mod build;
mod device;
mod error;
mod library;
mod module;
mod queue;
mod sys;

pub use arguments::{Argument, Arguments, ByValue, Local};
pub use buffer::{Buffer, Plain};
pub use device::Device;
pub use error::{Error, ErrorKind, Result};
pub use library::{Matrix, Number, Real};
pub use module::{Kernel, Module, Range};
pub use queue::{Event, Queue};
pub use sys::RawQueue;
