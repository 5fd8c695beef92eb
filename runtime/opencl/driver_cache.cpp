// The stand-in is kept from run to run, as its name holds the user's id.
#include "runtime/opencl/driver_cache.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <filesystem>

namespace spoke::opencl {
namespace {

namespace fs = std::filesystem;

fs::path path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Asks of the part of the path that is there already.
bool has_room(fs::path folder) {
  constexpr std::uint64_t least_bytes = 16 << 20;
  struct statvfs disk{};
  while (statvfs(folder.c_str(), &disk) != 0) {
    if (errno != ENOENT || !folder.has_relative_path()) return false;
    folder = folder.parent_path();
  }
  std::error_code ignored;
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0 &&
         std::uint64_t{disk.f_bavail} * disk.f_frsize >= least_bytes;
}

bool is_private(const fs::path& folder) {
  struct stat about{};
  return lstat(folder.c_str(), &about) == 0 && S_ISDIR(about.st_mode) && about.st_uid == geteuid() &&
         (about.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

} // namespace

void provide_pocl_cache() {
  if (!path_in("POCL_CACHE_DIR").empty()) return;
  fs::path usual = path_in("XDG_CACHE_HOME");
  if (usual.empty() && !path_in("HOME").empty()) usual = path_in("HOME") / ".cache";
  if (!usual.empty() && has_room(usual / "pocl/kcache")) return;
  for (const fs::path& parent : {path_in("TMPDIR"), fs::path("/tmp"), fs::path("/var/tmp")}) {
    if (parent.empty() || !has_room(parent)) continue;
    std::string folder = parent / ("spoke-pocl-" + std::to_string(geteuid()));
    mkdir(folder.c_str(), S_IRWXU);
    if (!is_private(folder) && mkdtemp(folder.append("-XXXXXX").data()) == nullptr) continue;
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);
    return;
  }
}

} // namespace spoke::opencl
