// CLBlast and OpenBLAS are loaded by name, so that this builds without them.
#include "library_peers.hpp"

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <dlfcn.h>
#include <sched.h>

namespace compute = boost::compute;

namespace {

/// As both libraries number them.
constexpr int row_major = 101, as_is = 111;

template <class Function> Function* find(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
  if (handle == nullptr) std::printf("%s is left out, as it is not installed\n", library);
  return handle != nullptr ? reinterpret_cast<Function*>(dlsym(handle, name)) : nullptr;
}

cpu_set_t allowed_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

/// Intel's driver ties the first thread to a single core, so this and OpenBLAS's threads come before main.
const cpu_set_t all_cores = allowed_cores();

const auto openblas_sgemm = [] {
  // Debian 12's does not know newer processors, and would fall back on its slowest code.
  setenv("OPENBLAS_CORETYPE",
         __builtin_cpu_supports("avx512vl") ? "SkylakeX"
         : __builtin_cpu_supports("avx2")   ? "Haswell"
                                            : "Nehalem",
         0);
  using OnHost = void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);
  return find<OnHost>("libopenblas.so.0", "cblas_sgemm");
}();

} // namespace

struct Peers::State {
  compute::device device;
  compute::context context{device};
  compute::command_queue queue{context, device};
  compute::vector<std::uint32_t> in{context}, out{context};
};

Peers::Peers(_cl_device_id* device) : state_(new State{compute::device(device)}) {}
Peers::~Peers() = default;

void Peers::load(const std::vector<std::uint32_t>& values) {
  state_->in.assign(values.begin(), values.end(), state_->queue);
  state_->out.assign(values.begin(), values.end(), state_->queue);
}

std::uint32_t Peers::reduce() {
  std::uint32_t sum = 0;
  compute::reduce(state_->in.begin(), state_->in.end(), &sum, state_->queue);
  return sum;
}

std::uint32_t Peers::scan() {
  compute::inclusive_scan(state_->in.begin(), state_->in.end(), state_->out.begin(), state_->queue);
  return (state_->out.end() - 1).read(state_->queue);
}

void Peers::unsort(std::size_t count) {
  compute::copy_n(state_->in.begin(), count, state_->out.begin(), state_->queue);
  state_->queue.finish();
}

std::uint32_t Peers::sort(std::size_t count) {
  compute::sort(state_->out.begin(), state_->out.begin() + count, state_->queue);
  return (state_->out.begin() + count / 2).read(state_->queue);
}

std::vector<std::pair<std::string, std::function<float()>>>
Peers::products(const std::vector<float>& a, const std::vector<float>& b, std::size_t n) {
  using std::size_t;
  std::vector<std::pair<std::string, std::function<float()>>> found;
  using OnDevice = int(int, int, int, size_t, size_t, size_t, float, cl_mem, size_t, size_t, cl_mem, size_t, size_t,
                       float, cl_mem, size_t, size_t, cl_command_queue*, cl_event*);
  if (auto* multiply = find<OnDevice>("libclblast.so.1", "CLBlastSgemm")) {
    compute::command_queue& queue = state_->queue;
    const auto upload = [&](const std::vector<float>& values) {
      return compute::vector<float>(values.begin(), values.end(), queue).get_buffer();
    };
    found.emplace_back("CLBlast", [=, &queue, left = upload(a), right = upload(b), result = upload(a)] {
      multiply(row_major, as_is, as_is, n, n, n, 1, left.get(), 0, n, right.get(), 0, n, 0, result.get(), 0, n,
               &queue.get(), nullptr);
      return compute::make_buffer_iterator<float>(result, n * n - 1).read(queue);
    });
  }

  if (auto* multiply = openblas_sgemm)
    found.emplace_back("OpenBLAS", [=, &a, &b, side = static_cast<int>(n), result = a]() mutable {
      const cpu_set_t tied = allowed_cores();
      sched_setaffinity(0, sizeof all_cores, &all_cores);
      multiply(row_major, as_is, as_is, side, side, side, 1, a.data(), side, b.data(), side, 0, result.data(), side);
      sched_setaffinity(0, sizeof tied, &tied);
      return result.back();
    });
  return found;
}
