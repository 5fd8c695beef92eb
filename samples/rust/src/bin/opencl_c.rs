//! Builds a string of OpenCL C, and adds two vectors.
use spoke::{Buffer, Module, Queue, Range};

const SOURCE: &str = "kernel void add(global const float* a, global const float* b, global float* sum) {
    sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}";

fn main() -> spoke::Result<()> {
    let queue = Queue::new()?;
    let add = Module::from_opencl_c(&queue, SOURCE)?.kernel("add")?;
    let a = Buffer::from_slice(&queue, &[1.0f32, 2.0, 3.0])?;
    let b = Buffer::from_slice(&queue, &[10.0f32, 20.0, 30.0])?;
    let mut sum = Buffer::<f32>::zeroed(&queue, 3)?;
    // SAFETY: there is one work-item for each element.
    unsafe { add.launch(&queue, Range::new(3), (&a, &b, &mut sum))? };
    assert_eq!(sum.to_vec()?, [11.0, 22.0, 33.0]);
    println!("correct");
    Ok(())
}
