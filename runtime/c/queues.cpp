// Errors, devices, queues and events.
#include "runtime/c/calls.hpp"

#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <cstdio>

struct spoke_event {
  sycl::event event;
};

namespace spoke::c {
namespace {

/// It needs no allocation and no destructor, so it also serves when memory has run out or the thread is ending.
thread_local std::array<char, 8192> last_error{};

struct NoDevice : std::runtime_error {
  using runtime_error::runtime_error;
};

spoke_status status_for(const std::error_code& code) {
  using enum sycl::errc;
  if (code == invalid || code == kernel_argument || code == nd_range) return SPOKE_INVALID_ARGUMENT;
  if (code == kernel_not_supported || code == feature_not_supported) return SPOKE_NOT_SUPPORTED;
  return code == memory_allocation ? SPOKE_OUT_OF_MEMORY : code == build ? SPOKE_BUILD_FAILED : SPOKE_FAILED;
}

core::Device& device_at(spoke_device index) {
  const std::vector<core::Device*>& all = core::devices();
  if (index >= 0 && index < std::ssize(all)) return *all[index];
  if (index != SPOKE_DEFAULT_DEVICE)
    throw NoDevice("device is " + std::to_string(index) + ", and there are " + std::to_string(all.size()));
  try {
    return core::default_device();
  } catch (const core::Error& error) {
    throw NoDevice(error.what());
  }
}

std::uint64_t property_of(const core::Capabilities& device, spoke_property property) {
  switch (property) {
  case SPOKE_IS_GPU: return device.type == core::DeviceType::gpu ? 1 : 0;
  case SPOKE_HAS_DOUBLE: return device.fp64 ? 1 : 0;
  case SPOKE_COMPUTE_UNITS: return device.compute_units;
  case SPOKE_MEMORY_BYTES: return device.global_bytes;
  case SPOKE_LOCAL_MEMORY_BYTES: return device.local_bytes;
  case SPOKE_MAX_GROUP_SIZE: return device.max_group_size;
  default: refuse_value("property", property);
  }
}

void throw_first(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

} // namespace

void refuse(const std::string& reason) { throw sycl::exception(sycl::errc::invalid, reason); }

spoke_status current_failure(const char* function) noexcept {
  const auto keep = [&](spoke_status status, const char* message) {
    std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, message);
    return status;
  };
  try {
    throw;
  } catch (const sycl::exception& error) {
    return keep(status_for(error.code()), error.what());
  } catch (const NoDevice& error) {
    return keep(SPOKE_NO_DEVICE, error.what());
  } catch (const std::bad_alloc&) {
    return keep(SPOKE_OUT_OF_MEMORY, "the host has run out of memory");
  } catch (const std::exception& error) {
    return keep(SPOKE_FAILED, error.what());
  } catch (...) {
    return keep(SPOKE_FAILED, "an exception of unknown type");
  }
}

} // namespace spoke::c

using namespace spoke::c;

sycl::queue& spoke::queue_of(spoke_queue* queue) { return named(queue, "queue")->queue; }

const char* spoke_version() { return SPOKE_VERSION; }
const char* spoke_last_error() { return last_error.data(); }

spoke_status spoke_device_count(int32_t* count) {
  return call([&] { *named(count, "count") = static_cast<int32_t>(spoke::core::devices().size()); });
}

spoke_status spoke_device_name(spoke_device device, const char** name) {
  return call([&] { *named(name, "name") = device_at(device).capabilities().name.c_str(); });
}

spoke_status spoke_device_property(spoke_device device, spoke_property property, uint64_t* value) {
  return call([&] { *named(value, "value") = property_of(device_at(device).capabilities(), property); });
}

spoke_status spoke_queue_create(spoke_device device, uint32_t flags, spoke_queue** queue) {
  return call([&] {
    using namespace sycl::property::queue;
    named(queue, "queue");
    if (flags > SPOKE_QUEUE_TIMED) refuse_value("flags", flags);
    spoke::core::Device& chosen = device_at(device);
    const auto properties =
        flags != 0 ? sycl::property_list{in_order(), enable_profiling()} : sycl::property_list{in_order()};
    *queue = new spoke_queue{sycl::queue(spoke::detail::wrap(chosen), throw_first, properties),
                             static_cast<spoke_device>(chosen.index())};
  });
}

void spoke_queue_destroy(spoke_queue* queue) { delete queue; }

spoke_status spoke_queue_device(spoke_queue* queue, spoke_device* device) {
  return call([&] { *named(device, "device") = named(queue, "queue")->device; });
}

spoke_status spoke_queue_wait(spoke_queue* queue) {
  return call([&] { spoke::queue_of(queue).wait_and_throw(); });
}

spoke_status spoke_event_record(spoke_queue* queue, spoke_event** event) {
  return call([&] {
    named(event, "event");
    *event = new spoke_event{spoke::queue_of(queue).submit([](sycl::handler&) {})};
  });
}

void spoke_event_destroy(spoke_event* event) { delete event; }

spoke_status spoke_event_wait(spoke_event* event) {
  return call([&] { named(event, "event")->event.wait_and_throw(); });
}

spoke_status spoke_event_is_complete(spoke_event* event, int32_t* is_complete) {
  return call([&] {
    const auto status = named(event, "event")->event.get_info<sycl::info::event::command_execution_status>();
    *named(is_complete, "is_complete") = status == sycl::info::event_command_status::complete ? 1 : 0;
  });
}

spoke_status spoke_event_seconds(spoke_event* from, spoke_event* to, double* seconds) {
  return call([&] {
    const auto end_of = [](spoke_event* one) {
      return one->event.get_profiling_info<sycl::info::event_profiling::command_end>();
    };
    *named(seconds, "seconds") =
        1e-9 * static_cast<double>(static_cast<int64_t>(end_of(named(to, "to")) - end_of(named(from, "from"))));
  });
}

spoke_status spoke_queue_wait_for(spoke_queue* queue, spoke_event* event) {
  return call([&] {
    spoke::queue_of(queue).submit([&](sycl::handler& group) { group.depends_on(named(event, "event")->event); });
  });
}
