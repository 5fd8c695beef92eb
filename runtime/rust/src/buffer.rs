//! Typed device memory, which keeps the commands that use it in order.

use crate::{Error, ErrorKind, Queue, Result};
use std::mem::size_of;
use std::sync::{Mutex, PoisonError};

/// A type that a device can hold.
///
/// # Safety
/// It has no padding and no references, and any bytes are a value of it. A `#[repr(C)]` struct of such types, with no gaps, is
/// one.
pub unsafe trait Plain: Copy + Send + Sync + 'static {
    /// The size of the numbers that it is made of, and whether they are reals, if they are all alike.
    #[doc(hidden)]
    const NUMBERS: Option<(usize, bool)> = None;
}

macro_rules! plain {
    ($is_real:literal: $($number:ty),*) => {$(
        // SAFETY: any bytes are a number.
        unsafe impl Plain for $number {
            const NUMBERS: Option<(usize, bool)> = Some((std::mem::size_of::<Self>(), $is_real));
        }
    )*};
}
plain!(false: i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);
plain!(true: f32, f64);
// SAFETY: an array has no gaps.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    const NUMBERS: Option<(usize, bool)> = T::NUMBERS;
}

/// Elements in a device's memory. Any queue of that device may use it.
#[derive(Debug)]
pub struct Buffer<T: Plain> {
    start: *mut T,
    length: usize,
    /// The queue that wrote it last, which its own methods use.
    writer: Queue,
    /// Other queues that have read it since, and so already follow the writer.
    readers: Mutex<Vec<Queue>>,
}

// SAFETY: the host never follows the pointer, and the C API is thread safe.
unsafe impl<T: Plain> Send for Buffer<T> {}
// SAFETY: the same.
unsafe impl<T: Plain> Sync for Buffer<T> {}

impl<T: Plain> Buffer<T> {
    /// With `length` elements of all zero bytes.
    pub fn zeroed(queue: &Queue, length: usize) -> Result<Self> {
        let buffer = Self::allocate(queue, length)?;
        // SAFETY: the pattern is copied at once, and the allocation has this many bytes.
        queue.api.check(unsafe {
            (queue.api.fill)(queue.as_raw(), buffer.start.cast(), [0u8].as_ptr().cast(), 1, buffer.bytes())
        })?;
        Ok(buffer)
    }

    /// With a copy of the values.
    pub fn from_slice(queue: &Queue, values: &[T]) -> Result<Self> {
        let mut buffer = Self::allocate(queue, values.len())?;
        buffer.write(values)?;
        Ok(buffer)
    }

    /// The caller must write all of it before anyone else sees it.
    pub(crate) fn allocate(queue: &Queue, length: usize) -> Result<Self> {
        let too_long = || Error::new(ErrorKind::OutOfMemory, format!("length is {length}, which no memory holds"));
        let bytes = length.checked_mul(size_of::<T>()).ok_or_else(too_long)?;
        let mut start = std::ptr::null_mut();
        // SAFETY: the queue is alive, and it writes one pointer.
        queue.api.check(unsafe { (queue.api.allocate)(queue.as_raw(), 0, bytes, &mut start) })?;
        Ok(Self { start: start.cast(), length, writer: queue.clone(), readers: Mutex::default() })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Replaces all elements, once the commands that use them have run. It waits.
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        self.check_length("values", values.len())?;
        let queue = self.writer.clone();
        let start = self.device_pointer_mut(&queue)?;
        // SAFETY: both have this length.
        unsafe { self.copy_and_wait(start, values.as_ptr()) }
    }

    /// Waits for the commands that write it, and copies all elements.
    pub fn read(&self, into: &mut [T]) -> Result<()> {
        self.check_length("into", into.len())?;
        // SAFETY: both have this length, and any bytes are a T.
        unsafe { self.copy_and_wait(into.as_mut_ptr(), self.start) }
    }

    /// The same, into a new vector.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = Vec::new();
        values.try_reserve_exact(self.length).map_err(|error| Error::new(ErrorKind::OutOfMemory, error.to_string()))?;
        // SAFETY: the vector has room, and the copy fills it before it gets its length.
        unsafe {
            self.copy_and_wait(values.as_mut_ptr(), self.start)?;
            values.set_len(self.length);
        }
        Ok(values)
    }

    /// Sets every element, without waiting.
    pub fn fill(&mut self, queue: &Queue, value: T) -> Result<()> {
        let start = self.device_pointer_mut(queue)?;
        if self.bytes() == 0 {
            return Ok(());
        }
        // SAFETY: the pattern is copied at once, and the allocation has this many.
        queue.api.check(unsafe {
            (queue.api.fill)(queue.as_raw(), start.cast(), (&raw const value).cast(), size_of::<T>(), self.length)
        })
    }

    /// Copies all elements of another buffer, without waiting.
    pub fn copy_from(&mut self, queue: &Queue, source: &Self) -> Result<()> {
        self.check_length("source", source.length)?;
        let (to, from) = (self.device_pointer_mut(queue)?, source.device_pointer(queue)?);
        // SAFETY: both have this length, and are freed only after the copy.
        queue.api.check(unsafe { (queue.api.copy)(queue.as_raw(), to.cast(), from.cast(), self.bytes()) })
    }

    /// For a function of your own that submits commands to `queue` which read it, before the buffer is next used.
    pub fn device_pointer(&self, queue: &Queue) -> Result<*const T> {
        if *queue != self.writer {
            self.check_device(queue)?;
            let mut readers = self.readers.lock().unwrap_or_else(PoisonError::into_inner);
            if !readers.contains(queue) {
                queue.wait_for(&self.writer.record()?)?;
                readers.push(queue.clone());
            }
        }
        Ok(self.start)
    }

    /// The same, for commands that write it.
    pub fn device_pointer_mut(&mut self, queue: &Queue) -> Result<*mut T> {
        if *queue != self.writer {
            self.check_device(queue)?;
            queue.wait_for(&self.writer.record()?)?;
            self.writer = queue.clone();
        }
        let readers = self.readers.get_mut().unwrap_or_else(PoisonError::into_inner);
        while let Some(reader) = readers.last() {
            queue.wait_for(&reader.record()?)?;
            readers.pop();
        }
        Ok(self.start)
    }

    fn bytes(&self) -> usize {
        self.length * size_of::<T>()
    }

    fn check_length(&self, name: &str, length: usize) -> Result<()> {
        if length == self.length {
            return Ok(());
        }
        Err(Error::invalid(format!("{name} has {length} elements, but the buffer has {}", self.length)))
    }

    fn check_device(&self, queue: &Queue) -> Result<()> {
        if queue.device() == self.writer.device() {
            return Ok(());
        }
        Err(Error::invalid("the buffer is on another device than the queue"))
    }

    /// # Safety
    /// Both have the buffer's length.
    unsafe fn copy_and_wait(&self, to: *mut T, from: *const T) -> Result<()> {
        let queue = &self.writer;
        // SAFETY: the host's memory is borrowed until after the wait, which happens even if the copy fails.
        let copied = queue.api.check(unsafe { (queue.api.copy)(queue.as_raw(), to.cast(), from.cast(), self.bytes()) });
        let waited = queue.wait();
        copied.and(waited)
    }
}

impl<T: Plain> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: the runtime keeps the memory until the commands in all queues have run.
        unsafe { (self.writer.api.free)(self.writer.as_raw(), self.start.cast()) };
    }
}
