//! Calls the SYCL lambda in kernels/sycl.cpp, which build.rs compiles, on this program's own queue and buffers.
use spoke::{Buffer, Queue, RawQueue};

extern "C" {
    fn smooth(queue: *mut RawQueue, input: *const f32, output: *mut f32, n: usize) -> bool;
}

fn main() -> spoke::Result<()> {
    let queue = Queue::new()?;
    let input = Buffer::from_slice(&queue, &[0.0f32, 3.0, 0.0, 0.0, 6.0])?;
    let mut output = Buffer::zeroed(&queue, input.len())?;
    // SAFETY: both have this length.
    assert!(unsafe {
        smooth(queue.as_raw(), input.device_pointer(&queue)?, output.device_pointer_mut(&queue)?, input.len())
    });
    assert_eq!(output.to_vec()?, [3.0, 1.0, 1.0, 2.0, 2.0]);
    println!("correct");
    Ok(())
}
