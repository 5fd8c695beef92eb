// Makes buffers and sub-buffers, and delivers their final contents.
#include "runtime/sycl/box.hpp"
#include "runtime/sycl/buffer_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <cstdlib>
#include <sycl/buffer_properties.hpp>

namespace spoke::detail {
namespace {

class AddressWriter final : public final_writer {
public:
  explicit AddressWriter(void* destination) : destination_(destination) {}
  void write(const void* data, std::size_t bytes) override {
    if (data != destination_) std::memmove(destination_, data, bytes);
  }

private:
  void* destination_;
};

/// A destructor cannot throw, and to go on would be to go on with stale data.
[[noreturn]] void end_program_for_lost_contents() noexcept {
  print_error("a buffer's final contents could not be written", std::current_exception());
  std::terminate();
}

/// Call it while handling an exception that a destructor cannot throw.
void report_lost_contents(core::Buffer& buffer) noexcept {
  try {
    throw;
  } catch (const core::Error&) {
    if (!buffer.report_to_queue(std::current_exception())) end_program_for_lost_contents();
  } catch (...) {
    end_program_for_lost_contents();
  }
}

std::mutex* users_mutex(const Storage& storage) { return internals::state(storage.properties).mutex; }

void write_final_data(Storage& storage, const FinalData& final_data, std::size_t offset, std::size_t bytes) {
  if (!final_data.writer || !final_data.write_back || bytes == 0 || !storage.core.written()) return;
  const core::HostAccess contents({.buffer = &storage.core, .begin = offset, .end = offset + bytes, .offset = offset});
  std::unique_lock<std::mutex> lock;
  if (std::mutex* const mutex = users_mutex(storage)) lock = std::unique_lock(*mutex);
  final_data.writer->write(contents.address(), bytes);
}

bool writes_to_host_memory(const Storage& storage) {
  return storage.borrowed && storage.final_data.write_back && !storage.final_data.redirected;
}

template <class Change> void change_final_data(const shared_state& buffer, Change change) {
  auto& state = live_state<BufferState>(buffer);
  Storage& storage = *state.storage;
  change(state.is_sub_buffer ? state.final_data : storage.final_data);
  // The buffer's own memory stays in use either way, and a user's is left alone from now on.
  if (storage.borrowed) translating([&] { storage.core.set_write_back(writes_to_host_memory(storage)); });
}

bool multiply(const extents3& extent, std::size_t& bytes) {
  bool overflowed = false;
  for (const std::size_t factor : extent.of) overflowed |= __builtin_mul_overflow(bytes, factor, &bytes);
  return !overflowed || extent.of[0] == 0 || extent.of[1] == 0 || extent.of[2] == 0;
}

} // namespace

final_writer::~final_writer() = default;

Storage::~Storage() {
  try {
    // The core cannot write back under the user's mutex: it also waits, perhaps for a host task that needs the mutex.
    if (users_mutex(*this) && writes_to_host_memory(*this))
      final_data = {.redirected = true, .writer = std::make_unique<AddressWriter>(borrowed)};
    core.set_write_back(writes_to_host_memory(*this));
    write_final_data(*this, final_data, 0, core.bytes());
    core.close();
  } catch (...) {
    report_lost_contents(core);
  }
}

BufferState::~BufferState() {
  try {
    write_final_data(*storage, final_data, offset, bytes);
  } catch (...) {
    report_lost_contents(storage->core);
  }
}

std::size_t buffer_bytes(const extents3& extent, std::size_t element_size) {
  std::size_t bytes = element_size;
  if (!multiply(extent, bytes))
    fail(sycl::errc::memory_allocation, "A buffer's size in bytes does not fit in size_t. Check its range for a "
                                        "negative number.");
  return bytes;
}

shared_state make_buffer(const extents3& extent, std::size_t element_size, std::size_t alignment, buffer_origin origin,
                         const sycl::property_list& properties) {
  const std::size_t bytes = buffer_bytes(extent, element_size);
  if (!origin.data) origin = {};
  const core::Buffer::Options options{.bytes = bytes,
                                      .alignment = alignment,
                                      .host_data = origin.data,
                                      .host_writable = origin.data && origin.kind != host_memory::borrowed_const,
                                      .host_initialized = origin.kind != host_memory::owned_empty,
                                      .host_owner = nullptr,
                                      .keeps_place = properties.has_property<sycl::property::buffer::use_host_ptr>()};
  auto storage = translating([&] { return std::make_shared<Storage>(options, std::move(origin), properties); });
  return make_state<BufferState>(std::move(storage), 0, bytes, false);
}

shared_state make_sub_buffer(const shared_state& parent, const extents3& parent_extent, const extents3& offset,
                             const extents3& extent, std::size_t element_size) {
  const auto& whole = live_state<BufferState>(parent);
  if (whole.is_sub_buffer)
    fail(sycl::errc::invalid, "A sub-buffer cannot have sub-buffers. Make this one from the original buffer.");
  if (!fits(offset, extent, parent_extent))
    fail(sycl::errc::invalid,
         "A sub-buffer must lie inside its buffer, but has " + describe_box(offset, extent, parent_extent) + ".");
  const Box box = Box::inside(parent_extent, extent, element_size);
  if (!box.is_dense())
    fail(sycl::errc::invalid, "A sub-buffer must be contiguous, but has " +
                                  describe_box(offset, extent, parent_extent) +
                                  ". Take whole rows, or use a ranged accessor.");
  const std::size_t start = std::min(elements_before(offset, parent_extent) * element_size, whole.bytes);
  return make_state<BufferState>(whole.storage, start, box.bytes(), true);
}

void check_reinterpretation(const shared_state& buffer, const extents3& extent, std::size_t element_size) {
  const std::size_t actual = live_state<BufferState>(buffer).bytes;
  std::size_t bytes = element_size;
  if (!multiply(extent, bytes) || bytes != actual)
    fail(sycl::errc::invalid, "reinterpret must keep a buffer's size of " + std::to_string(actual) +
                                  " bytes, but the new type and range make " + std::to_string(bytes) + ".");
}

bool is_sub_buffer(const shared_state& buffer) noexcept { return state_as<BufferState>(buffer).is_sub_buffer; }

const sycl::property_list& buffer_properties(const shared_state& buffer) noexcept {
  return state_as<BufferState>(buffer).storage->properties;
}

void set_write_back(const shared_state& buffer, bool enabled) {
  change_final_data(buffer, [&](FinalData& final_data) { final_data.write_back = enabled; });
}

void set_final_writer(const shared_state& buffer, final_writer* writer) {
  std::unique_ptr<final_writer> owned(writer);
  change_final_data(buffer, [&](FinalData& final_data) {
    final_data.redirected = true;
    final_data.writer = std::move(owned);
  });
}

void set_final_address(const shared_state& buffer, void* destination) {
  set_final_writer(buffer, destination ? new AddressWriter(destination) : nullptr);
}

void* allocate_host_elements(std::size_t count, std::size_t size, std::size_t alignment) {
  const std::size_t bytes = buffer_bytes({{1, 1, count}}, size);
  void* elements = nullptr;
  // A driver that shares the host's memory can use it in place at this alignment.
  if (posix_memalign(&elements, std::max<std::size_t>(alignment, 128), bytes) != 0)
    fail(sycl::errc::memory_allocation, "The host has no room for a buffer of " + core::describe_bytes(bytes) +
                                            ". Free memory, or use smaller buffers.");
  return elements;
}

void free_host_elements(void* elements) noexcept { std::free(elements); }

} // namespace spoke::detail
