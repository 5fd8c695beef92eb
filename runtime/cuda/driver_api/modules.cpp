// Loading and linking modules.
#include "runtime/core/immortal.hpp"
#include "runtime/core/read_file.hpp"
#include "runtime/cuda/driver_api/api.hpp"
#include "runtime/cuda/model/module.hpp"

#include <algorithm>

namespace {

/// The options of a compilation. Only the logs matter.
class Logs {
public:
  Logs() = default;
  Logs(unsigned count, const int* options, void** values) {
    enum : int { info_buffer = 3, info_size, error_buffer, error_size };
    require(count == 0 || (options != nullptr && values != nullptr));
    for (unsigned i = 0; i < count; ++i) {
      if (options[i] < info_buffer || options[i] > error_size) continue;
      Log& log = options[i] < error_buffer ? info_ : errors_;
      if (options[i] == info_buffer || options[i] == error_buffer)
        log.buffer = static_cast<char*>(values[i]);
      else
        log = {log.buffer, reinterpret_cast<std::uintptr_t>(values[i]) & UINT32_MAX, &values[i]};
    }
  }

  /// Runs it, and logs why it fails.
  template <class Work> void around(Work work) {
    info_.write("");
    errors_.write("");
    try {
      work();
    } catch (...) {
      errors_.write(current_failure().reason);
      throw;
    }
  }

private:
  struct Log {
    char* buffer = nullptr;
    size_t size = 0;
    void** used = nullptr;

    void write(const std::string& text) const {
      if (buffer == nullptr || size == 0) return;
      const size_t length = text.copy(buffer, size - 1);
      buffer[length] = '\0';
      *used = reinterpret_cast<void*>(length);
    }
  };
  Log info_, errors_;
};

struct Link {
  Logs logs;
  Sources sources;
  std::string image;
};

Handles<Link>& links() { return spoke::core::immortal<Handles<Link>>(); }

Sources sources_in_file(const char* path) {
  require(path != nullptr);
  std::string contents;
  try {
    contents = spoke::core::read_file(path);
  } catch (const spoke::core::Error&) {
    throw Failure{file_not_found};
  }
  return sources_in(contents.data(), path, contents.size());
}

void load(void** module, const void* image) {
  current_gpu();
  out(module) = load_module(sources_in(image, "<module>"));
}

void add_to_link(void* state, int type, const std::function<Sources()>& read) {
  constexpr int last_of_device_code = 2;
  const std::shared_ptr<Link> link = links().get(state);
  link->logs.around([&] {
    if (type < 0 || type > last_of_device_code) throw Failure{not_supported, "only PTX and fat binaries can be linked"};
    std::ranges::move(read(), std::back_inserter(link->sources));
  });
}

void find_global(void** pointer, size_t* bytes, void* module, const char* name) {
  const auto variable = modules().get(module)->find_variable(&out(name));
  require(variable.has_value(), not_found);
  if (pointer != nullptr) *pointer = variable->data();
  if (bytes != nullptr) *bytes = variable->size();
}

} // namespace

CALL(cuModuleLoad, (void** module, const char* path), module, path) {
  current_gpu();
  out(module) = load_module(sources_in_file(path));
}
CALL(cuModuleLoadData, (void** module, const void* image), module, image) { load(module, image); }
CALL(cuModuleLoadFatBinary, (void** module, const void* image), module, image) { load(module, image); }
CALL(cuModuleLoadDataEx, (void** module, const void* image, unsigned count, int* options, void** values), module, image,
     count, options, values) {
  Logs(count, options, values).around([&] { load(module, image); });
}
CALL(cuModuleUnload, (void* module), module) { unload_module(module); }
CALL(cuModuleGetFunction, (void** function, void* module, const char* name), function, module, name) {
  out(function) = function_named(module, name);
}
CALL(cuModuleGetGlobal_v2, (void** pointer, size_t* bytes, void* module, const char* name), pointer, bytes, module,
     name) {
  find_global(pointer, bytes, module, name);
}
CALL(cuModuleGetFunctionCount, (unsigned* count, void* module), count, module) {
  out(count) = modules().get(module)->code().description().kernels.size();
}
CALL(cuModuleEnumerateFunctions, (void** list, unsigned count, void* module), list, count, module) {
  const auto& kernels = modules().get(module)->code().description().kernels;
  for (size_t i = 0; i < std::min<size_t>(count, kernels.size()); ++i)
    (&out(list))[i] = function_named(module, kernels[i].name.c_str());
}
CALL(cuModuleGetLoadingMode, (int* mode), mode) {
  constexpr int lazy = 2;
  out(mode) = lazy;
}

// A module belongs to no context, so it serves as a library, and its functions as kernels.
CALL(cuLibraryLoadData, (void** library, const void* image, int* options, void** values, unsigned count), library,
     image, options, values, count) {
  Logs(count, options, values).around([&] { out(library) = load_module(sources_in(image, "<library>")); });
}
CALL(cuLibraryLoadFromFile, (void** library, const char* path, int* options, void** values, unsigned count), library,
     path, options, values, count) {
  Logs(count, options, values).around([&] { out(library) = load_module(sources_in_file(path)); });
}
CALL(cuLibraryUnload, (void* library), library) { unload_module(library); }
CALL(cuLibraryGetKernel, (void** kernel, void* library, const char* name), kernel, library, name) {
  out(kernel) = function_named(library, name);
}
CALL(cuLibraryGetModule, (void** module, void* library), module, library) {
  out(module) = modules().get(library).get();
}
CALL(cuLibraryGetGlobal, (void** pointer, size_t* bytes, void* library, const char* name), pointer, bytes, library,
     name) {
  find_global(pointer, bytes, library, name);
}
CALL(cuKernelGetFunction, (void** function, void* kernel), function, kernel) {
  out(function) = functions().get(kernel).get();
}

CALL(cuLinkCreate_v2, (unsigned count, int* options, void** values, void** state), count, options, values, state) {
  out(state) = links().add(std::make_shared<Link>(Logs(count, options, values)));
}
CALL(cuLinkAddData_v2, (void* state, int type, void* data, size_t bytes, const char* name), state, type, data, bytes,
     name) {
  add_to_link(state, type,
              [&] { return sources_in(data, name != nullptr && *name != '\0' ? name : "<linked data>", bytes); });
}
CALL(cuLinkAddFile_v2, (void* state, int type, const char* path), state, type, path) {
  add_to_link(state, type, [&] { return sources_in_file(path); });
}
CALL(cuLinkComplete, (void* state, void** image, size_t* bytes), state, image, bytes) {
  const std::shared_ptr<Link> link = links().get(state);
  link->logs.around([&] { link->image = link_sources(link->sources); });
  out(image) = link->image.data();
  if (bytes != nullptr) *bytes = link->image.size();
}
CALL(cuLinkDestroy, (void* state), state) { links().remove(state); }
