// Copies a launch's arguments at once, as their sizes are known from the PTX.
#include "runtime/cuda/model/launch.hpp"

#include "runtime/core/ptx_launch.hpp"
#include "runtime/cuda/model/attributes.hpp"
#include "runtime/cuda/model/stream.hpp"

#include <algorithm>
#include <utility>

namespace spoke::cuda {
namespace {

const ptx::Translation& translation_of(Function& function, const Gpu& gpu) {
  return function.kernel().translated(core::ptx_options_for(gpu.device)).about;
}

int most_dynamic_shared(Function& function, const Gpu& gpu) {
  const int chosen = function.most_dynamic_shared;
  return chosen >= 0
             ? chosen
             : std::max<int>(attribute_of(gpu, shared_per_block) - translation_of(function, gpu).shared_bytes, 0);
}

void check_shape(const Configuration& configuration, const Gpu& gpu) {
  const auto& [grid, block, bytes, stream] = configuration;
  const auto fits = [&](Dim3 extents, int first) {
    const auto within = [&](unsigned extent, int limit) {
      return extent >= 1 && extent <= static_cast<unsigned>(attribute_of(gpu, limit));
    };
    return within(extents.x, first) && within(extents.y, first + 1) && within(extents.z, first + 2);
  };
  require(fits(grid, grid_width) && fits(block, block_width) &&
              std::cmp_less_equal(block.x * block.y * block.z, attribute_of(gpu, threads_per_block)),
          invalid_configuration);
}

std::vector<std::byte> gather(const ptx::Signature& signature, void** arguments, void** extra) {
  enum : std::uintptr_t { end, buffer_follows, size_follows };
  std::vector<std::byte> bytes(signature.parameter_bytes);
  require(arguments == nullptr || extra == nullptr);
  if (bytes.empty()) return bytes;
  if (arguments != nullptr) {
    for (const ptx::Parameter& parameter : signature.parameters)
      std::memcpy(&bytes[parameter.offset], &out(static_cast<const std::byte*>(*arguments++)), parameter.size);
    return bytes;
  }
  const void* buffer = nullptr;
  std::size_t size = 0;
  for (; reinterpret_cast<std::uintptr_t>(out(extra)) != end; extra += 2) {
    const auto key = reinterpret_cast<std::uintptr_t>(extra[0]);
    require(key == buffer_follows || key == size_follows);
    if (key == buffer_follows) buffer = extra[1];
    if (key == size_follows) size = out(static_cast<std::size_t*>(extra[1]));
  }
  require(buffer != nullptr && size >= bytes.size());
  std::memcpy(bytes.data(), buffer, bytes.size());
  return bytes;
}

void submit(const core::PtxLaunch& launch, Stream& stream) {
  try {
    core::PtxWork work = core::prepare(launch, stream.queue());
    const std::size_t prints = work.print ? 1 : 0;
    const std::shared_ptr<const void> messages = work.messages;
    stream.submit({.commands = work.commands, .temporaries = {&work.lease, prints}, .keep_alive = {&messages, prints}});
    if (work.print) stream.submit({.host_task = std::move(work.print)});
  } catch (const core::Error& error) {
    if (error.kind() == core::ErrorKind::memory_allocation) throw Failure{out_of_resources, error.what()};
    throw;
  }
}

} // namespace

void check_attributes(std::span<const LaunchAttribute> attributes) {
  constexpr int cooperative = 2, cluster = 4, programmatic_event = 7, completion_event = 12;
  for (const auto& [id, value] : attributes)
    if ((id == cooperative && value[0] != 0) || (id == cluster && value[0] * value[1] * value[2] > 1) ||
        id == programmatic_event || id == completion_event)
      throw Failure{not_supported, "cooperative launches, clusters and a launch's own events are not supported"};
}

void launch(Function& function, const Configuration& configuration, void** arguments, void** extra) {
  const auto& [grid, block, dynamic_shared_bytes, handle] = configuration;
  const std::shared_ptr<Stream> stream = stream_for(handle);
  check_shape(configuration, stream->gpu);
  core::PtxKernel& kernel = function.kernel();
  require(std::cmp_less_equal(dynamic_shared_bytes, most_dynamic_shared(function, stream->gpu)));
  core::PtxLaunch prepared{&kernel,
                           function.module->data_on(stream->gpu),
                           {grid.x, grid.y, grid.z},
                           {block.x, block.y, block.z},
                           dynamic_shared_bytes,
                           gather(kernel.signature, arguments, extra)};
  stream->run({Operation::kernel, [prepared = std::move(prepared)](Stream& on) { submit(prepared, on); }});
}

int attribute_of(Function& function, int attribute) {
  // OpenCL does not say. With this many, registers never limit the occupancy.
  constexpr int nominal_registers = 32;
  const Gpu& gpu = current_gpu();
  require(attribute >= 0 && attribute <= last_function_attribute);
  switch (attribute) {
  case max_threads: return core::most_threads(function.kernel().signature, gpu.device);
  case static_shared_bytes: return translation_of(function, gpu).shared_bytes;
  case local_bytes: return translation_of(function, gpu).local_bytes;
  case registers: return nominal_registers;
  case ptx_version: return function.kernel().signature.architecture;
  case binary_version: return architecture;
  case max_dynamic_shared_bytes: return most_dynamic_shared(function, gpu);
  case preferred_carveout: return function.shared_carveout;
  default: return 0;
  }
}

void set_attribute(Function& function, int attribute, int value) {
  const Gpu& gpu = current_gpu();
  require(attribute == max_dynamic_shared_bytes || attribute == preferred_carveout);
  if (attribute == preferred_carveout) {
    require(value >= -1 && value <= 100);
    function.shared_carveout = value;
    return;
  }
  require(value >= 0 &&
          value <= attribute_of(gpu, shared_per_block_on_request) - attribute_of(function, static_shared_bytes));
  function.most_dynamic_shared = value;
}

int occupancy(Function& function, int block_size, std::size_t dynamic_shared_bytes) {
  const Gpu& gpu = current_gpu();
  require(block_size > 0);
  if (block_size > attribute_of(function, max_threads) ||
      std::cmp_greater(dynamic_shared_bytes, most_dynamic_shared(function, gpu)))
    return 0;
  const int shared = attribute_of(function, static_shared_bytes) + static_cast<int>(dynamic_shared_bytes);
  return std::min({attribute_of(gpu, blocks_per_unit),
                   attribute_of(gpu, threads_per_unit) / ((block_size + 31) / 32 * 32),
                   attribute_of(gpu, shared_per_unit) / std::max(shared, 1)});
}

std::size_t shared_bytes_for(Function& function, int blocks, int block_size) {
  require(blocks > 0 && occupancy(function, block_size, 0) >= blocks);
  const int share = attribute_of(current_gpu(), shared_per_unit) / blocks - attribute_of(function, static_shared_bytes);
  return std::min(share, most_dynamic_shared(function, current_gpu()));
}

} // namespace spoke::cuda
