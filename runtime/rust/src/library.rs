//! Matrix products, reductions and random numbers.

use crate::sys::RawMatrix;
use crate::{Buffer, Error, Plain, Queue, Result};
use std::ops::{Deref, Range};

mod sealed {
    pub trait Typed {
        /// Its `spoke_type`.
        const CODE: i32;
    }
}

/// A number of 32 or 64 bits.
pub trait Number: Plain + Default + sealed::Typed {}
/// `f32` or `f64`.
pub trait Real: Number + From<f32> + Into<f64> {}

macro_rules! numbers {
    ($($number:ty = $code:expr),*) => {$(
        impl sealed::Typed for $number {
            const CODE: i32 = $code;
        }
        impl Number for $number {}
    )*};
}
numbers!(f32 = 0, f64 = 1, i32 = 5, u32 = 6, i64 = 7, u64 = 8);
impl Real for f32 {}
impl Real for f64 {}

/// A borrowed buffer as a matrix, row after row.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<B> {
    buffer: B,
    rows: usize,
    columns: usize,
    is_transposed: bool,
}

impl<T: Real, B: Deref<Target = Buffer<T>>> Matrix<B> {
    /// The buffer must have `rows * columns` elements.
    pub fn new(buffer: B, rows: usize, columns: usize) -> Self {
        Self { buffer, rows, columns, is_transposed: false }
    }

    /// The same memory, with rows for columns.
    pub fn transposed(self) -> Self {
        Self { buffer: self.buffer, rows: self.columns, columns: self.rows, is_transposed: !self.is_transposed }
    }

    fn to_raw(&self, name: &str, data: *const T) -> Result<RawMatrix> {
        let (rows, columns, length) = (self.rows, self.columns, self.buffer.len());
        if rows.checked_mul(columns) != Some(length) {
            return Err(Error::invalid(format!("{name} is {rows} x {columns}, but its buffer has {length} elements")));
        }
        let leading = if self.is_transposed { rows } else { columns };
        Ok(RawMatrix {
            data: data.cast(),
            rows,
            columns,
            leading,
            element: T::CODE,
            is_column_major: self.is_transposed.into(),
        })
    }
}

impl Queue {
    /// `c = alpha a b + beta c`, without waiting.
    pub fn gemm<T: Real>(
        &self,
        alpha: T,
        a: Matrix<&Buffer<T>>,
        b: Matrix<&Buffer<T>>,
        beta: T,
        c: Matrix<&mut Buffer<T>>,
    ) -> Result<()> {
        let (a, b) = (a.to_raw("a", a.buffer.device_pointer(self)?)?, b.to_raw("b", b.buffer.device_pointer(self)?)?);
        let written = c.buffer.device_pointer_mut(self)?;
        let c = c.to_raw("c", written)?;
        // SAFETY: each matrix fills its buffer exactly.
        self.api.check(unsafe { (self.api.gemm)(self.as_raw(), alpha.into(), &a, &b, beta.into(), &c) })
    }

    /// A new buffer with the product, without waiting.
    pub fn matmul<T: Real>(&self, a: Matrix<&Buffer<T>>, b: Matrix<&Buffer<T>>) -> Result<Buffer<T>> {
        let mut c = Buffer::allocate(self, a.rows.saturating_mul(b.columns))?;
        self.gemm(T::from(1.0), a, b, T::default(), Matrix::new(&mut c, a.rows, b.columns))?;
        Ok(c)
    }

    /// Of all elements. Integers wrap. It waits.
    pub fn sum<T: Number>(&self, buffer: &Buffer<T>) -> Result<T> {
        self.reduce(0, buffer)
    }

    /// The least element, if there are any. It waits.
    pub fn min<T: Number>(&self, buffer: &Buffer<T>) -> Result<Option<T>> {
        (!buffer.is_empty()).then(|| self.reduce(1, buffer)).transpose()
    }

    /// The greatest element, if there are any. It waits.
    pub fn max<T: Number>(&self, buffer: &Buffer<T>) -> Result<Option<T>> {
        (!buffer.is_empty()).then(|| self.reduce(2, buffer)).transpose()
    }

    fn reduce<T: Number>(&self, operation: i32, buffer: &Buffer<T>) -> Result<T> {
        let (data, mut result) = (buffer.device_pointer(self)?, T::default());
        // SAFETY: the buffer has this many, and one T is written before the call returns.
        self.api.check(unsafe {
            (self.api.reduce)(self.as_raw(), operation, T::CODE, data.cast(), buffer.len(), (&raw mut result).cast())
        })?;
        Ok(result)
    }

    /// A new buffer of uniform numbers, which are the same on every device for one seed.
    pub fn random_uniform<T: Real>(&self, length: usize, seed: u64, range: Range<T>) -> Result<Buffer<T>> {
        self.random(self.api.random_uniform, length, seed, range.start, range.end)
    }

    /// A new buffer of normal numbers.
    pub fn random_normal<T: Real>(&self, length: usize, seed: u64, mean: T, deviation: T) -> Result<Buffer<T>> {
        self.random(self.api.random_normal, length, seed, mean, deviation)
    }

    fn random<T: Real>(&self, generate: Generator, length: usize, seed: u64, first: T, second: T) -> Result<Buffer<T>> {
        let mut buffer = Buffer::<T>::allocate(self, length)?;
        let data = buffer.device_pointer_mut(self)?;
        // SAFETY: the buffer has this many.
        self.api.check(unsafe {
            generate(self.as_raw(), T::CODE, data.cast(), length, seed, 0, first.into(), second.into())
        })?;
        Ok(buffer)
    }
}

type Generator = unsafe extern "C" fn(*mut crate::RawQueue, i32, crate::sys::Handle, usize, u64, u64, f64, f64) -> i32;
