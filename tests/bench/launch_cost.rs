//! Times launches of a trivial kernel, as launch_cost.cpp does.
use spoke::{Buffer, Module, Queue, Range};
use std::time::Instant;

const LAUNCHES: i32 = 20_000;

fn main() -> spoke::Result<()> {
    let queue = Queue::new()?;
    let source = "kernel void add(global int* x, int step) { x[get_global_id(0)] += step; }";
    let add = Module::from_opencl_c(&queue, source)?.kernel("add")?;
    let mut counters = Buffer::<i32>::zeroed(&queue, 64)?;
    let mut best = f64::MAX;
    for _ in 0..7 {
        let start = Instant::now();
        for _ in 0..LAUNCHES {
            // SAFETY: there is one work-item for each element.
            unsafe { add.launch(&queue, Range::new(64), (&mut counters, 1))? };
        }
        queue.wait()?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    assert_eq!(counters.to_vec()?, [7 * LAUNCHES; 64]);
    println!("launches {best:.6}");
    Ok(())
}
