//! Loads the PTX of kernels/saxpy.cu, launches it on a stream, and times it.
use spoke::{Buffer, Module, Queue, Range};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: ptx_file saxpy.ptx")?;
    let stream = Queue::timed(Queue::new()?.device())?;
    let saxpy = Module::from_file(&stream, path)?.kernel("saxpy")?;

    let n: usize = 100_001;
    let x = Buffer::from_slice(&stream, &Vec::from_iter((0..n).map(|i| i as f32)))?;
    let mut y = Buffer::from_slice(&stream, &vec![1.0f32; n])?;
    let start = stream.record()?;
    // SAFETY: the kernel checks its index against n.
    unsafe { saxpy.launch(&stream, Range::grid([n.div_ceil(256)], [256]), (2.0f32, &x, &mut y, n as i32))? };
    let time = stream.record()?.duration_since(&start)?;

    assert!(y.to_vec()?.iter().enumerate().all(|(i, &value)| value == 2.0 * i as f32 + 1.0));
    println!("correct, in {time:?} with the build");
    Ok(())
}
