// A disposable store of driver binaries and probe results, shared between processes.
#include "runtime/core/disk_cache.hpp"

#include "runtime/core/build_id.hpp"
#include "spirv/image.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace spoke::core {
namespace {

constexpr std::uint64_t format_version = 1;
constexpr std::size_t header_bytes = 32, name_digits = 32;
constexpr std::string_view suffix = ".spoke";

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
  void operator()(DIR* folder) const { closedir(folder); }
};

std::string header_for(std::string_view key, std::string_view contents) {
  const spirv::ContentHash hash = spirv::hash_text(std::string(key).append(contents));
  const std::array<std::uint64_t, 3> fields{format_version, hash.low, hash.high};
  return std::string("SPOKECHE").append(reinterpret_cast<const char*>(fields.data()), sizeof fields);
}

void make_private_folders(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

/// An entry, or the remains of a write that was cut off. The folder may hold the user's own files too.
bool is_ours(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == name_digits && name.substr(name_digits).starts_with(suffix);
}

} // namespace

DiskCache DiskCache::of_user() {
  for (const auto& [variable, below] :
       {std::pair{"SPOKE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/spoke"}, {"HOME", "/.cache/spoke"}})
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
      return DiskCache(std::string(value) + below);
  return DiskCache("");
}

std::string DiskCache::path_of(std::string_view key) const {
  return (folder_ + '/' + spirv::hash_text(key).hex()).append(suffix);
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path_of(key).c_str(), "rbe"));
  struct stat about{};
  // Entries are code that will run, so another user's are not trusted.
  if (!file || fstat(fileno(file.get()), &about) != 0 || (about.st_uid != geteuid() && about.st_uid != 0))
    return std::nullopt;
  const auto bytes = static_cast<std::size_t>(about.st_size);
  if (bytes < header_bytes || bytes > max_bytes_) return std::nullopt;

  std::string entry(bytes, '\0');
  if (std::fread(entry.data(), 1, bytes, file.get()) != bytes) return std::nullopt;
  std::string contents = entry.substr(header_bytes);
  if (!entry.starts_with(header_for(key, contents))) return std::nullopt;
  futimens(fileno(file.get()), nullptr);
  return contents;
}

void DiskCache::store(std::string_view key, std::string_view contents) const {
  if (folder_.empty() || header_bytes + contents.size() > max_bytes_) return;
  make_private_folders(folder_);
  const std::string path = path_of(key), entry = header_for(key, contents).append(contents);
  std::string partial = path + ".XXXXXX";
  const int file = mkostemp(partial.data(), O_CLOEXEC);
  if (file < 0) return;
  const bool written = write(file, entry.data(), entry.size()) == static_cast<ssize_t>(entry.size());
  if (close(file) != 0 || !written || std::rename(partial.c_str(), path.c_str()) != 0) unlink(partial.c_str());
  trim();
}

void DiskCache::trim() const {
  struct Entry {
    std::pair<time_t, long> used;
    std::uint64_t bytes;
    std::string name;
  };
  const std::unique_ptr<DIR, CloseFile> folder(opendir(folder_.c_str()));
  if (!folder) return;
  const int descriptor = dirfd(folder.get());
  std::vector<Entry> entries;
  std::uint64_t total = 0;
  while (const dirent* item = readdir(folder.get())) {
    struct stat about{};
    if (!is_ours(item->d_name) || fstatat(descriptor, item->d_name, &about, AT_SYMLINK_NOFOLLOW) != 0) continue;
    entries.push_back(
        {{about.st_mtim.tv_sec, about.st_mtim.tv_nsec}, static_cast<std::uint64_t>(about.st_size), item->d_name});
    total += entries.back().bytes;
  }
  if (total <= max_bytes_) return;
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries)
    if (total > max_bytes_ && unlinkat(descriptor, entry.name.c_str(), 0) == 0) total -= entry.bytes;
}

std::string cache_key_for(const opencl::Capabilities& device) {
  std::string key = "Spoke " SPOKE_VERSION " " + build_id();
  for (const std::string* part :
       {&device.platform_name, &device.platform_version, &device.name, &device.version, &device.driver_version})
    key += '\n' + *part;
  // A CPU driver compiles for the instructions at hand, which differ between machines that share a home folder.
  if (device.type == opencl::DeviceType::cpu) key += '\n' + processor_id();
  return key + '\n' + name_of(device.restriction) + '\n' + name_of(device.pointer_memory) + '\n';
}

} // namespace spoke::core
