//! A kernel in Rust, for src/bin/rust_kernel.rs. The script compile_rust turns it into PTX.
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x, trap};

/// The number of steps that take `start` to 1.
fn steps_from(start: u64) -> u32 {
    core::iter::successors(Some(start), |&n| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 })).count() as u32
        - 1
}

/// # Safety
/// `steps` has `n` elements.
#[no_mangle]
pub unsafe extern "ptx-kernel" fn collatz(steps: *mut u32, n: u32) {
    let i = (_block_idx_x() * _block_dim_x() + _thread_idx_x()) as u32;
    if i < n {
        *steps.add(i as usize) = steps_from(u64::from(i) + 1);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: this ends the thread, and the host gets an error.
    unsafe { trap() }
}
