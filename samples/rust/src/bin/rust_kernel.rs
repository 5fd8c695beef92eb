//! Runs the kernel in kernels/collatz.rs, once the script compile_rust has made PTX of it.
use spoke::{Buffer, Module, Queue, Range};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: rust_kernel collatz.ptx")?;
    let queue = Queue::new()?;
    let collatz = Module::from_file(&queue, path)?.kernel("collatz")?;
    let mut steps = Buffer::<u32>::zeroed(&queue, 1000)?;
    // SAFETY: the kernel checks its index against the length.
    unsafe { collatz.launch(&queue, Range::grid([4], [256]), (&mut steps, 1000u32))? };
    // 27 takes 111 steps, and 871 the most below 1,000.
    assert_eq!((steps.to_vec()?[26], queue.max(&steps)?), (111, Some(178)));
    println!("correct");
    Ok(())
}
