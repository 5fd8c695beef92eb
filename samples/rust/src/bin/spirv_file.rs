//! Dispatches the SPIR-V of kernels/square.cl. A driver that takes no SPIR-V is given it as OpenCL C.
use spoke::{Buffer, Module, Queue, Range};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: spirv_file square.spv")?;
    let queue = Queue::new()?;
    let square = Module::from_file(&queue, path)?.kernel("square")?;
    let mut values = Buffer::from_slice(&queue, &[1, -2, 3, 4, 5])?;
    // SAFETY: there is one work-item for each element.
    unsafe { square.launch(&queue, Range::new(values.len()), (&mut values,))? };
    assert_eq!(values.to_vec()?, [1, 4, 9, 16, 25]);
    println!("correct");
    Ok(())
}
