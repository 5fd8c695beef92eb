fn main() -> spoke::Result<()> {
    spoke::build::Kernels::new().file("kernels/sycl.cpp").compile("kernels")
}
