// The host side of workloads.cl. Its sizes, inputs, timing, checks and output are those of workloads.cpp.
#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>
#include <boost/compute/system.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

namespace compute = boost::compute;

/// OpenCL's order of dimensions. An empty `local` leaves the work-group to the driver.
struct Launch {
  compute::kernel kernel;
  std::vector<size_t> global;
  std::vector<size_t> local;
};

class Device {
public:
  explicit Device(const char* source_path)
      : queue_(compute::system::default_queue()),
        program_(compute::program::build_with_source_file(source_path, queue_.get_context())) {}

  bool is_cpu() const { return (queue_.get_device().type() & compute::device::cpu) != 0; }

  template <class T> compute::buffer upload(const std::vector<T>& values) {
    compute::buffer buffer(queue_.get_context(), values.size() * sizeof(T));
    queue_.enqueue_write_buffer(buffer, 0, buffer.size(), values.data());
    return buffer;
  }

  template <class T = float> T read(const compute::buffer& buffer, size_t index) {
    T value{};
    queue_.enqueue_read_buffer(buffer, index * sizeof(T), sizeof(T), &value);
    return value;
  }

  template <class... Arguments> compute::kernel kernel(const char* name, const Arguments&... arguments) const {
    compute::kernel kernel(program_, name);
    size_t index = 0;
    (kernel.set_arg(index++, arguments), ...);
    return kernel;
  }

  /// Boost.Compute would ask for an event, which is a good part of a small launch's cost.
  void start(const Launch& launch) {
    const cl_int error =
        clEnqueueNDRangeKernel(queue_, launch.kernel, launch.global.size(), nullptr, launch.global.data(),
                               launch.local.empty() ? nullptr : launch.local.data(), 0, nullptr, nullptr);
    if (error != CL_SUCCESS) throw compute::opencl_error(error);
  }

  void run(const Launch& launch) {
    start(launch);
    finish();
  }

  void finish() { queue_.finish(); }

private:
  compute::command_queue queue_;
  compute::program program_;
};

template <class Round> void report(const char* name, Round round) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int repeat = 0; repeat < 7; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    round();
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
  }
  std::printf("%s %.6f\n", name, best.count());
}

void expect(const std::string& name, double got, double want, double tolerance = 1e-3) {
  if (!(std::abs(got - want) <= tolerance * std::max(1.0, std::abs(want))))
    throw std::runtime_error("WRONG " + name + ": got " + std::to_string(got) + ", want " + std::to_string(want));
}

std::vector<float> noise(size_t count, unsigned seed) {
  std::vector<float> values(count);
  for (float& value : values) {
    seed = seed * 1664525U + 1013904223U;
    value = float(seed >> 8) / float(1 << 24);
  }
  return values;
}

void streams(Device& device, size_t n) {
  const std::vector<float> host_b = noise(n, 1);
  const std::vector<float> host_c = noise(n, 2);
  const compute::buffer a = device.upload(host_b);
  const compute::buffer b = device.upload(host_b);
  const compute::buffer c = device.upload(host_c);

  const Launch triad{device.kernel("triad", a, b, c), {n}, {}};
  report("triad", [&] { device.run(triad); });
  expect("triad", device.read(a, n - 3), host_b[n - 3] + 0.4F * host_c[n - 3]);

  const bool cpu = device.is_cpu();
  const int items = cpu ? 256 : 1 << 16;
  const int count = int(n / 16) / items;
  const compute::buffer parts = device.upload(std::vector<float>(items));
  const compute::buffer total = device.upload(std::vector<float>(1));
  const Launch dot_parts{device.kernel("dot_parts", parts, b, c, count, cpu ? count : 1, cpu ? 1 : items),
                         {size_t(items)},
                         {cpu ? 1U : 256U}};
  const Launch dot_total{device.kernel("dot_total", total, parts, items), {64}, {64}};
  report("dot", [&] {
    device.start(dot_parts);
    device.run(dot_total);
  });
  double want = 0;
  for (size_t i = 0; i < n; ++i) want += double(host_b[i]) * host_c[i];
  expect("dot", device.read(total, 0), want);

  const Launch chain{device.kernel("chain", a, b, c), {n}, {}};
  report("chain", [&] { device.run(chain); });
  expect("chain", device.read(a, 7), std::max((host_b[7] + host_c[7]) * host_c[7] - host_b[7], -0.25F));

  constexpr int prime = 4000037;
  const size_t group = cpu ? 1024 : 256;
  const Launch rounded{device.kernel("prime_range", a, b, c, prime), {(prime + group - 1) / group * group}, {group}};
  report("prime_range", [&] { device.run(rounded); });
  expect("prime_range", device.read(a, prime - 1), std::exp(host_b[prime - 1]) * std::sin(host_c[prime - 1]));
}

void gemm(Device& device, size_t n) {
  const std::vector<float> host_a = noise(n * n, 3);
  const std::vector<float> host_b = noise(n * n, 4);
  const compute::buffer a = device.upload(host_a);
  const compute::buffer b = device.upload(host_b);
  const compute::buffer c = device.upload(std::vector<float>(n * n));
  const Launch launch{device.kernel("gemm", c, a, b, cl_ulong{n}), {n, n / 4}, {}};
  report("gemm_naive", [&] { device.run(launch); });
  double want = 0;
  for (size_t k = 0; k < n; ++k) want += double(host_a[5 * n + k]) * host_b[k * n + 9];
  expect("gemm_naive", device.read(c, 5 * n + 9), want);
}

void convolution(Device& device, int n, int radius) {
  const int width = 2 * radius + 1;
  const std::vector<float> image = noise(size_t(n) * n, 5);
  const std::vector<float> weights = noise(size_t(width) * width, 6);
  const compute::buffer in = device.upload(image);
  const compute::buffer w = device.upload(weights);
  const compute::buffer out = device.upload(image);
  const Launch launch{device.kernel("convolution", out, in, w, n, radius), {size_t(n), size_t(n)}, {}};
  report("convolution", [&] { device.run(launch); });
  double want = 0;
  for (int j = 0; j < width; ++j)
    for (int i = 0; i < width; ++i) want += weights[j * width + i] * image[(20 + j - radius) * n + 30 + i - radius];
  expect("convolution", device.read(out, 20 * n + 30), want);
}

void nbody(Device& device, int n) {
  const std::vector<float> host_x = noise(n, 7);
  const std::vector<float> host_y = noise(n, 8);
  const compute::buffer x = device.upload(host_x);
  const compute::buffer y = device.upload(host_y);
  const compute::buffer force = device.upload(host_x);
  const Launch launch{device.kernel("nbody", force, x, y, n), {size_t(n)}, {128}};
  report("nbody", [&] { device.run(launch); });
  double want = 0;
  for (int j = 0; j < n; ++j) {
    const double dx = host_x[j] - host_x[3];
    const double dy = host_y[j] - host_y[3];
    want += dx / std::pow(dx * dx + dy * dy + 0.01, 1.5);
  }
  expect("nbody", device.read(force, 3), want, 1e-2);
}

void launches(Device& device, int count) {
  const auto start_all = [&](const Launch& launch) {
    for (int k = 0; k < count; ++k) device.start(launch);
    device.finish();
  };
  const compute::buffer floats = device.upload(std::vector<float>(64));
  const Launch count_floats{device.kernel("count_floats", floats), {64}, {64}};
  report("launch_usm", [&] { start_all(count_floats); });
  expect("launch_usm", device.read(floats, 63), 7.0 * count, 0);

  report("launch_and_wait", [&] {
    for (int k = 0; k < count; ++k) device.run(count_floats);
  });
  expect("launch_and_wait", device.read(floats, 63), 14.0 * count, 0);

  const compute::buffer ints = device.upload(std::vector<int>(64));
  const Launch count_ints{device.kernel("count_ints", ints), {64}, {64}};
  report("launch_buffers", [&] { start_all(count_ints); });
  expect("launch_buffers", device.read<int>(ints, 63), 7.0 * count, 0);
}

} // namespace

int main() try {
  Device device(WORKLOADS_CL);
  streams(device, size_t{1} << 25);
  gemm(device, 512);
  convolution(device, 2048, 2);
  nbody(device, 8192);
  launches(device, 2000);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
