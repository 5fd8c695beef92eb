//! Multiplies two random matrices with Spoke's library. Nothing here is unsafe.
use spoke::{Matrix, Queue};

fn main() -> spoke::Result<()> {
    let (queue, n) = (Queue::new()?, 300);
    let a = queue.random_normal(n * n, 1, 0.0f32, 1.0)?;
    let b = queue.random_normal(n * n, 2, 0.0f32, 1.0)?;
    let c = queue.matmul(Matrix::new(&a, n, n), Matrix::new(&b, n, n))?;

    let (a, b, c) = (a.to_vec()?, b.to_vec()?, c.to_vec()?);
    for i in (0..n * n).step_by(101) {
        let wanted: f64 = (0..n).map(|k| f64::from(a[i / n * n + k]) * f64::from(b[k * n + i % n])).sum();
        assert!((f64::from(c[i]) - wanted).abs() < 1e-3);
    }
    println!("correct");
    Ok(())
}
