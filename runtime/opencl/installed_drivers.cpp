// Has the ICD loader load the installed drivers, and finds out why one does not show up, since it never says.
#include "runtime/opencl/installed_drivers.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/driver_cache.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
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

/// Empty if the file cannot be read or names none.
std::string library_of(const std::string& driver) {
  if (!driver.ends_with(".icd")) return driver;
  std::ifstream file(driver);
  std::string library;
  std::getline(file, library);
  return library;
}

/// Never closed: drivers start threads and register exit handlers as they load.
void* open_library(const std::string& library) { return dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL); }

std::vector<cl_platform_id> list_platforms(clIcdGetPlatformIDsKHR_fn list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return {};
  return platforms;
}

std::optional<BrokenDriver> fault_of(const std::string& driver, const std::vector<cl_platform_id>& loaded) {
  const std::string library = library_of(driver);
  if (library.empty())
    return {{driver, std::ifstream(driver) ? "the file names no library" : "the file cannot be read"}};
  void* handle = open_library(library);
  if (handle == nullptr) {
    const std::string reason = dlerror();
    const bool old_library =
        reason.find("GLIBCXX_") != std::string::npos || reason.find("CXXABI_") != std::string::npos;
    return {
        {driver, "its library does not load: " + reason +
                     (old_library ? "; set LD_PRELOAD to the newer libstdc++.so.6 that came with the driver" : "")}};
  }
  const auto find = reinterpret_cast<void* (*)(const char*)>(dlsym(handle, "clGetExtensionFunctionAddress"));
  const auto list =
      reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (list == nullptr) return {{driver, library + " is not an OpenCL driver"}};
  const std::vector<cl_platform_id> offered = list_platforms(list);
  if (offered.empty())
    return {{driver, library + " loads but offers no platform; its hardware or kernel module may be missing", true}};
  if (std::ranges::find_first_of(offered, loaded) == offered.end())
    return {{driver, library + " offers a platform, but the ICD loader passed it over; its queries may be failing"}};
  return std::nullopt;
}

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

bool is_nvidia_unregistered() {
  const auto is_nvidia = [](const std::string& driver) {
    return library_of(driver).find("libnvidia-opencl") != std::string::npos;
  };
  return variable("OCL_ICD_VENDORS").empty() && std::ranges::none_of(registered_drivers(), is_nvidia) &&
         open_library(nvidia_library) != nullptr;
}

/// Loaders take drivers only from a folder that a variable names, and read it at their first call.
std::vector<cl_platform_id> load_with_nvidia() {
  std::error_code error;
  std::string folder = fs::temp_directory_path(error) / "spoke-drivers-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) return list_platforms(clGetPlatformIDs);
  for (const std::string& driver : registered_drivers())
    if (driver.ends_with(".icd")) fs::copy_file(driver, folder / fs::path(driver).filename(), error);
  std::ofstream(folder + "/unregistered-nvidia.icd") << nvidia_library << '\n';
  setenv("OCL_ICD_VENDORS", folder.c_str(), 1);
  std::vector<cl_platform_id> platforms = list_platforms(clGetPlatformIDs);
  unsetenv("OCL_ICD_VENDORS");
  fs::remove_all(folder, error);
  return platforms;
}

} // namespace

std::vector<cl_platform_id> load_drivers() {
  provide_pocl_cache();
  return is_nvidia_unregistered() ? load_with_nvidia() : list_platforms(clGetPlatformIDs);
}

std::vector<BrokenDriver> find_broken_drivers() {
  std::vector<std::string> drivers = registered_drivers();
  if (is_nvidia_unregistered()) drivers.emplace_back(nvidia_library);
  const std::vector<cl_platform_id> loaded = list_platforms(clGetPlatformIDs);
  std::vector<BrokenDriver> broken;
  for (const std::string& driver : drivers)
    if (std::optional<BrokenDriver> fault = fault_of(driver, loaded)) broken.push_back(std::move(*fault));
  return broken;
}

} // namespace spoke::opencl
