// Finds out why an installed driver does not show up, since the ICD loader drops it without a word.
#include "runtime/opencl/installed_drivers.hpp"

#include "runtime/opencl/api.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace spoke::opencl {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Paths of .icd files, and names of libraries.
std::vector<std::string> registered_drivers() {
  std::string usual_folder = variable("OPENCL_VENDOR_PATH");
  if (usual_folder.empty()) usual_folder = "/etc/OpenCL/vendors";
  const std::string chosen = variable("OCL_ICD_VENDORS");

  std::vector<std::string> drivers;
  std::error_code error;
  if (chosen.empty() || fs::is_directory(chosen, error)) {
    for (const auto& entry : fs::directory_iterator(chosen.empty() ? usual_folder : chosen, error))
      if (entry.path().extension() == ".icd") drivers.push_back(entry.path());
    std::ranges::sort(drivers);
  } else {
    const fs::path in_folder = fs::path(usual_folder) / chosen;
    drivers.push_back(fs::exists(in_folder, error) ? in_folder.string() : chosen);
  }
  std::istringstream libraries(variable("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(libraries, library, ':');)
    if (!library.empty()) drivers.push_back(library);
  return drivers;
}

/// Empty if the library offers a platform.
std::string library_fault(const std::string& library) {
  // Never closed: drivers start threads and register exit handlers as they load.
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string reason = dlerror();
    const bool old_library =
        reason.find("GLIBCXX_") != std::string::npos || reason.find("CXXABI_") != std::string::npos;
    return "its library does not load: " + reason +
           (old_library ? "; set LD_PRELOAD to the newer libstdc++.so.6 that came with the driver" : "");
  }
  const auto find = reinterpret_cast<void* (*)(const char*)>(dlsym(handle, "clGetExtensionFunctionAddress"));
  const auto list =
      reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (list == nullptr) return library + " is not an OpenCL driver";
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return library + " loads but offers no platform; its hardware or kernel module may be missing";
  return "";
}

std::string driver_fault(const std::string& driver) {
  if (!driver.ends_with(".icd")) return library_fault(driver);
  std::ifstream file(driver);
  if (!file) return "the file cannot be read";
  std::string library;
  std::getline(file, library);
  return library.empty() ? "the file names no library" : library_fault(library);
}

} // namespace

std::vector<BrokenDriver> find_broken_drivers() {
  std::vector<BrokenDriver> broken;
  for (const std::string& driver : registered_drivers())
    if (std::string reason = driver_fault(driver); !reason.empty()) broken.push_back({driver, std::move(reason)});
  return broken;
}

} // namespace spoke::opencl
