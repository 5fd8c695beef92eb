//! What a kernel can be given.

use crate::sys::RawArgument;
use crate::{Buffer, Plain, Queue, Result};

const INTEGER: i32 = 0;
const REAL: i32 = 1;
const BYTES: i32 = 2;
const POINTER: i32 = 3;
const LOCAL: i32 = 4;
const POINTER_TO_INTEGERS: i32 = 5;
const POINTER_TO_REALS: i32 = 6;

/// A number, a `&Buffer` that the kernel only reads, a `&mut Buffer`, a [`ByValue`] or a [`Local`].
pub trait Argument {
    /// The result may point into `self`. Only this crate can name its type, and so implement this.
    #[doc(hidden)]
    fn to_raw(&mut self, queue: &Queue) -> Result<RawArgument>;
}

/// A tuple of up to 24 arguments, or a slice of `&mut dyn Argument`.
pub trait Arguments {
    #[doc(hidden)]
    fn with_raw(self, queue: &Queue, launch: impl FnOnce(&[RawArgument]) -> Result<()>) -> Result<()>;
}

/// A struct or a vector that is passed by value. Only its size is checked.
#[derive(Clone, Copy, Debug)]
pub struct ByValue<T: Plain>(pub T);

/// So many bytes of local memory. After a PTX kernel's own arguments, it is the dynamic shared memory.
#[derive(Clone, Copy, Debug)]
pub struct Local(pub usize);

fn value<T>(kind: i32, value: &T) -> Result<RawArgument> {
    Ok(RawArgument { kind, value: std::ptr::from_ref(value).cast(), bytes: std::mem::size_of::<T>() })
}

fn pointer<T: Plain>(start: *const T) -> RawArgument {
    let (kind, bytes) = match T::NUMBERS {
        None => (POINTER, 0),
        Some((bytes, false)) => (POINTER_TO_INTEGERS, bytes),
        Some((bytes, true)) => (POINTER_TO_REALS, bytes),
    };
    RawArgument { kind, value: start.cast(), bytes }
}

macro_rules! numbers {
    ($kind:ident: $($number:ty),*) => {$(
        impl Argument for $number {
            fn to_raw(&mut self, _: &Queue) -> Result<RawArgument> {
                value($kind, self)
            }
        }
    )*};
}
numbers!(INTEGER: i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);
numbers!(REAL: f32, f64);

impl<T: Plain> Argument for ByValue<T> {
    fn to_raw(&mut self, _: &Queue) -> Result<RawArgument> {
        value(BYTES, &self.0)
    }
}

impl Argument for Local {
    fn to_raw(&mut self, _: &Queue) -> Result<RawArgument> {
        Ok(RawArgument { kind: LOCAL, value: std::ptr::null(), bytes: self.0 })
    }
}

impl<T: Plain> Argument for &Buffer<T> {
    fn to_raw(&mut self, queue: &Queue) -> Result<RawArgument> {
        Ok(pointer::<T>(self.device_pointer(queue)?))
    }
}

impl<T: Plain> Argument for &mut Buffer<T> {
    fn to_raw(&mut self, queue: &Queue) -> Result<RawArgument> {
        Ok(pointer::<T>(self.device_pointer_mut(queue)?))
    }
}

impl Arguments for () {
    fn with_raw(self, _: &Queue, launch: impl FnOnce(&[RawArgument]) -> Result<()>) -> Result<()> {
        launch(&[])
    }
}

impl Arguments for &mut [&mut dyn Argument] {
    fn with_raw(self, queue: &Queue, launch: impl FnOnce(&[RawArgument]) -> Result<()>) -> Result<()> {
        launch(&self.iter_mut().map(|argument| argument.to_raw(queue)).collect::<Result<Vec<_>>>()?)
    }
}

/// Implements it for a tuple of all the names, and then for each shorter one.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Argument, $($rest: Argument),*> Arguments for ($first, $($rest,)*) {
            #[allow(non_snake_case)]
            fn with_raw(mut self, queue: &Queue, launch: impl FnOnce(&[RawArgument]) -> Result<()>) -> Result<()> {
                let ($first, $($rest,)*) = &mut self;
                launch(&[$first.to_raw(queue)?, $($rest.to_raw(queue)?),*])
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);
