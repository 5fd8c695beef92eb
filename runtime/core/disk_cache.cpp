// A disposable store of driver binaries and probe results, shared between processes.
#include "runtime/core/disk_cache.hpp"

#include "runtime/core/build_id.hpp"
#include "runtime/core/trace.hpp"
#include "spirv/image.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace spoke::core {
namespace {

constexpr std::uint64_t format_version = 1;
constexpr std::size_t header_bytes = 32, name_digits = 32;
constexpr std::string_view suffix = ".spoke";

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

std::string name_for(std::string_view key) { return spirv::hash_text(key).hex().append(suffix); }

class File {
public:
  explicit File(int descriptor) : descriptor(descriptor) {
    if (descriptor >= 0) fstat(descriptor, &about);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor >= 0) close(descriptor);
  }

  /// Null if only this user and root can have written it.
  const char* distrust() const {
    if (about.st_uid != geteuid() && about.st_uid != 0) return "it belongs to another user";
    return (about.st_mode & (S_IWGRP | S_IWOTH)) != 0 ? "other users can write to it (chmod go-w stops that)" : nullptr;
  }

  const int descriptor;
  struct stat about{};
};

/// All is done through the descriptor, so that the folder cannot be swapped once it has been looked at.
class Folder : public File {
public:
  explicit Folder(const std::string& path)
      : File(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)), path_(path) {}

  bool is_usable() const {
    static std::atomic<bool> has_warned{false};
    if (descriptor >= 0 && distrust() != nullptr && !has_warned.exchange(true))
      std::fprintf(stderr, "spoke: not using the cache in '%s', since %s\n", path_.c_str(), distrust());
    return descriptor >= 0 && distrust() == nullptr;
  }

  struct Entry {
    std::pair<time_t, long> used;
    std::uint64_t bytes;
    std::string name;
  };

  std::vector<Entry> entries() const {
    std::vector<Entry> found;
    std::error_code failure;
    for (std::filesystem::directory_iterator item(path_, failure), end; item != end; item.increment(failure)) {
      std::string name = item->path().filename();
      struct stat entry{};
      if (is_ours(name) && fstatat(descriptor, name.c_str(), &entry, AT_SYMLINK_NOFOLLOW) == 0)
        found.push_back({{entry.st_mtim.tv_sec, entry.st_mtim.tv_nsec},
                         static_cast<std::uint64_t>(entry.st_size),
                         std::move(name)});
    }
    return found;
  }

  bool remove(const std::string& name) const { return unlinkat(descriptor, name.c_str(), 0) == 0; }

  void trim(std::uint64_t max_bytes) const {
    std::vector<Entry> all = entries();
    std::uint64_t total = 0;
    for (const Entry& entry : all) total += entry.bytes;
    if (total <= max_bytes) return;
    std::ranges::sort(all, {}, &Entry::used);
    for (const Entry& entry : all)
      if (total > max_bytes && remove(entry.name)) total -= entry.bytes;
  }

private:
  const std::string& path_;
};

/// Looking at every entry can take longer than a build. So it is done once in about a 256th of the limit that is
/// written, by whichever process: the entry's hash is the lot.
bool is_time_to_trim(std::string_view entry, std::uint64_t max_bytes) {
  return spirv::hash_text(entry.substr(0, header_bytes)).low % (max_bytes / 256 + 1) < entry.size();
}

/// A write that starts past the limit ends the process with a signal.
bool is_within_file_limit(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

} // namespace

DiskCache DiskCache::of_user() {
  for (const auto& [variable, below] :
       {std::pair{"SPOKE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/spoke"}, {"HOME", "/.cache/spoke"}})
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
      return DiskCache(std::string(value) + below);
  return DiskCache("");
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  const Folder folder(folder_);
  if (!folder.is_usable()) return std::nullopt;
  const File file(openat(folder.descriptor, name_for(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  const auto bytes = static_cast<std::size_t>(file.about.st_size);
  if (!S_ISREG(file.about.st_mode) || file.distrust() != nullptr || bytes < header_bytes || bytes > max_bytes_)
    return std::nullopt;

  std::string entry(bytes, '\0');
  if (read(file.descriptor, entry.data(), bytes) != file.about.st_size) return std::nullopt;
  std::string contents = entry.substr(header_bytes);
  if (!entry.starts_with(header_for(key, contents))) return std::nullopt;
  futimens(file.descriptor, nullptr);
  return contents;
}

void DiskCache::store(std::string_view key, std::string_view contents) const {
  const std::size_t bytes = header_bytes + contents.size();
  if (folder_.empty() || bytes > max_bytes_ || !is_within_file_limit(bytes)) return;
  make_private_folders(folder_);
  const Folder folder(folder_);
  if (!folder.is_usable()) return;
  const std::string name = name_for(key), entry = header_for(key, contents).append(contents);
  const std::string partial = name + '.' + std::to_string(gettid()) + '.' + std::to_string(host_time());
  const File file(
      openat(folder.descriptor, partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (file.descriptor < 0) return;
  if (write(file.descriptor, entry.data(), bytes) != static_cast<ssize_t>(bytes) ||
      renameat(folder.descriptor, partial.c_str(), folder.descriptor, name.c_str()) != 0)
    folder.remove(partial);
  if (is_time_to_trim(entry, max_bytes_)) folder.trim(max_bytes_);
}

DiskCache::Usage DiskCache::usage() const {
  Usage usage;
  for (const Folder::Entry& entry : Folder(folder_).entries()) usage = {usage.entries + 1, usage.bytes + entry.bytes};
  return usage;
}

void DiskCache::clear() const {
  const Folder folder(folder_);
  for (const Folder::Entry& entry : folder.entries()) folder.remove(entry.name);
}

std::string DiskCache::fault() const {
  if (folder_.empty()) return "none of SPOKE_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
  const Folder folder(folder_);
  if (folder.descriptor < 0) return errno == ENOENT ? "" : std::string("it cannot be opened: ") + std::strerror(errno);
  return folder.distrust() != nullptr ? folder.distrust() : "";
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
