//! The crate on a real driver.

use spoke::{Argument, Buffer, ByValue, Device, ErrorKind, Kernel, Local, Matrix, Module, Queue, Range, Result};

const SOURCE: &str = "
kernel void slow(global uint* out, global const uint* in, uint turns) {
  uint value = in[get_global_id(0)];
  for (uint turn = 0; turn < turns; ++turn) value = value * 1664525 + turn % 7;
  out[get_global_id(0)] = value;
}
kernel void mirror(global float* data, float2 line, local float* tile) {
  size_t lane = get_local_id(0), at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  tile[lane] = data[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[at] = line.x * tile[get_local_size(0) - 1 - lane] + line.y;
}";

fn kernel(queue: &Queue, name: &str) -> Result<Kernel> {
    Module::from_opencl_c(queue, SOURCE)?.kernel(name)
}

fn slow(value: u32, turns: u32) -> u32 {
    (0..turns).fold(value, |value, turn| value.wrapping_mul(1664525).wrapping_add(turn % 7))
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.err().expect("it should fail");
    assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
}

#[test]
fn buffers_hold_what_they_are_given() -> Result<()> {
    let queue = Queue::new()?;
    assert!(Device::all()?.contains(&queue.device()) && !queue.device().name()?.is_empty());
    let mut first = Buffer::<[u8; 3]>::zeroed(&queue, 5)?;
    assert_eq!(first.to_vec()?, [[0; 3]; 5]);
    first.fill(&queue, [1, 2, 3])?;
    let mut second = Buffer::from_slice(&queue, &[[9; 3]; 5])?;
    second.copy_from(&queue, &first)?;
    assert_eq!(second.to_vec()?, [[1, 2, 3]; 5]);
    let empty = Buffer::<i32>::from_slice(&queue, &[])?;
    assert!(empty.to_vec()?.is_empty() && queue.sum(&empty)? == 0 && queue.max(&empty)?.is_none());
    assert_fails(second.write(&[[0; 3]; 4]), ErrorKind::InvalidArgument, "values has 4 elements, but the buffer has 5");
    assert_fails(second.read(&mut []), ErrorKind::InvalidArgument, "into has 0");
    assert_fails(Buffer::<f32>::zeroed(&queue, usize::MAX), ErrorKind::OutOfMemory, "no memory holds");
    assert_fails(Buffer::<u8>::zeroed(&queue, usize::MAX / 2), ErrorKind::OutOfMemory, "no room");
    Ok(())
}

#[test]
fn a_buffer_that_is_dropped_read_or_written_waits_for_every_queue() -> Result<()> {
    const TURNS: u32 = 3_000_000;
    let (first, second) = (Queue::new()?, Queue::new()?);
    let kernel = kernel(&first, "slow")?;
    let dropped = Buffer::from_slice(&first, &[5u32; 4])?;
    let (mut middle, mut last) = (Buffer::<u32>::zeroed(&first, 4)?, Buffer::<u32>::zeroed(&first, 4)?);
    // SAFETY: there is one work-item for each element.
    unsafe { kernel.launch(&second, Range::new(4), (&mut middle, &dropped, TURNS))? };
    std::mem::forget(second.record()?);
    drop(dropped);
    // This would get the same memory if that had gone already.
    let _next = Buffer::from_slice(&first, &[0u32; 4])?;
    // SAFETY: the same.
    unsafe { kernel.launch(&first, Range::new(4), (&mut last, &middle, TURNS))? };
    middle.fill(&second, 1)?;
    std::mem::forget(second);
    assert_eq!(last.to_vec()?, [slow(slow(5, TURNS), TURNS); 4]);
    assert_eq!(middle.to_vec()?, [1; 4]);
    Ok(())
}

#[test]
fn threads_share_a_buffer_and_a_kernel() -> Result<()> {
    let queue = Queue::new()?;
    let (kernel, input) = (kernel(&queue, "slow")?, Buffer::from_slice(&queue, &[3u32; 64])?);
    let run = |turns: u32| -> Result<()> {
        let own = Queue::new()?;
        let mut out = Buffer::<u32>::zeroed(&own, 64)?;
        // SAFETY: there is one work-item for each element.
        unsafe { kernel.launch(&own, Range::new(64), (&mut out, &input, turns))? };
        assert_eq!(own.max(&out)?, Some(slow(3, turns)));
        Ok(())
    };
    std::thread::scope(|scope| {
        [1, 10, 100, 1000]
            .map(|turns| scope.spawn(move || run(turns)))
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn launches_take_groups_values_and_local_memory_and_are_timed() -> Result<()> {
    let queue = Queue::timed(Queue::new()?.device())?;
    let (kernel, mut data) =
        (kernel(&queue, "mirror")?, Buffer::from_slice(&queue, &[1f32, 2., 3., 4., 5., 6., 7., 8.])?);
    let start = queue.record()?;
    let arguments: &mut [&mut dyn Argument] = &mut [&mut &mut data, &mut ByValue([2f32, 1.]), &mut Local(8)];
    // SAFETY: there is one work-item for each element, and the tile has room for a group.
    unsafe { kernel.launch(&queue, Range::grid([2, 2], [2, 1]), arguments)? };
    let end = queue.record()?;
    assert!(!end.duration_since(&start)?.is_zero() && end.is_complete()?);
    assert_eq!(data.to_vec()?, [5., 3., 9., 7., 13., 11., 17., 15.]);
    Ok(())
}

#[test]
fn mistakes_are_errors_that_name_them() -> Result<()> {
    use ErrorKind::{Build, InvalidArgument};
    let queue = Queue::new()?;
    let (kernel, input, mut out) =
        (kernel(&queue, "slow")?, Buffer::<u32>::zeroed(&queue, 4)?, Buffer::<u32>::zeroed(&queue, 4)?);
    let four = Range::new(4);
    // SAFETY: none of these runs.
    unsafe {
        assert_fails(
            kernel.launch(&queue, four, (&mut out, &input)),
            InvalidArgument,
            "takes 3 arguments, but was given 2",
        );
        assert_fails(
            kernel.launch(&queue, four, (&mut out, &input, 1.0f32)),
            InvalidArgument,
            "('turns') of kernel 'slow' must be an integer",
        );
        assert_fails(kernel.launch(&queue, four, (&mut out, &input, 1usize)), InvalidArgument, "of 4 bytes");
        assert_fails(
            kernel.launch(&queue, four, (&mut out, &Buffer::<f32>::zeroed(&queue, 4)?, 1u32)),
            InvalidArgument,
            "('in') of kernel 'slow' must be a pointer to integers of 4 bytes, but is a pointer to floating-point",
        );
        assert_fails(
            kernel.launch(&queue, four, (&mut Buffer::<[u64; 2]>::zeroed(&queue, 4)?, &input, 1u32)),
            InvalidArgument,
            "but is a pointer to integers of 8 bytes",
        );
        assert_fails(kernel.launch(&queue, four, (&mut out, 7u64, 1u32)), InvalidArgument, "must be a pointer");
        assert_fails(
            kernel.launch(&queue, Range::in_groups([4], [3]), (&mut out, &input, 1u32)),
            InvalidArgument,
            "slow",
        );
    }
    assert_fails(Module::from_file(&queue, "missing.ptx"), InvalidArgument, "missing.ptx");
    assert_fails(Module::from_file(&queue, "a\0.ptx"), InvalidArgument, "path holds a zero byte");
    assert_fails(Module::from_opencl_c(&queue, "kernel void k() { oops; }"), Build, "oops");
    assert_fails(Module::from_ptx(&queue, "oops"), Build, "oops");
    assert_fails(Module::from_spirv(&queue, &[]), Build, "SPIR-V");
    assert_fails(Module::from_opencl_c(&queue, SOURCE)?.kernel("fast"), InvalidArgument, "It has: mirror, slow");
    Ok(())
}

#[test]
fn matrices_are_multiplied_in_any_orientation() -> Result<()> {
    let queue = Queue::new()?;
    let data = Buffer::from_slice(&queue, &[1f32, 2., 3., 4., 5., 6.])?;
    let a = Matrix::new(&data, 2, 3);
    let mut c = queue.matmul(a, a.transposed())?;
    queue.gemm(2.0, a, Matrix::new(&data, 3, 2), -1.0, Matrix::new(&mut c, 2, 2).transposed())?;
    assert_eq!(c.to_vec()?, [30., 66., 24., 51.]);
    assert_fails(queue.matmul(a, a), ErrorKind::InvalidArgument, "B is 2 x 3");
    assert_fails(
        queue.matmul(a, Matrix::new(&data, 3, 3)),
        ErrorKind::InvalidArgument,
        "b is 3 x 3, but its buffer has 6",
    );
    assert!(queue.min(&queue.random_uniform(1000, 1, 2f32..3.)?)?.is_some_and(|least| (2.0..2.02).contains(&least)));
    Ok(())
}
