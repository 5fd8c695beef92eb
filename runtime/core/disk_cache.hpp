// A disposable store of driver binaries and probe results, shared between processes.
//
// An entry is a file named by the hash of its key, with the suffix ".spoke". It holds the magic "SPOKECHE", a u64
// format version, the XXH3-128 of the key followed by the contents, and the contents; all little-endian.
#pragma once

#include "runtime/opencl/capabilities.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spoke::core {

/// Nothing here fails: what cannot be read is absent, and what cannot be written is dropped.
/// Entries are code that will run, so a folder or an entry that another user could have written is not used.
class DiskCache {
public:
  /// An empty `folder` turns the cache off.
  explicit DiskCache(std::string folder, std::uint64_t max_bytes = std::uint64_t{1} << 30)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  /// In SPOKE_CACHE_DIR, else $XDG_CACHE_HOME/spoke, else $HOME/.cache/spoke.
  static DiskCache of_user();

  const std::string& folder() const { return folder_; }
  std::optional<std::string> load(std::string_view key) const;
  /// Past the size cap, the entries used longest ago go.
  void store(std::string_view key, std::string_view contents) const;

  struct Usage {
    std::uint64_t entries = 0, bytes = 0;
  };
  Usage usage() const;
  std::uint64_t max_bytes() const { return max_bytes_; }
  /// Removes what it can, but never a file that is not an entry.
  void clear() const;
  /// Why the folder is not used; empty if it is, or is not there yet.
  std::string fault() const;

private:
  std::string folder_;
  std::uint64_t max_bytes_;
};

/// The part of a key that changes with the device, its driver, and each build of Spoke.
std::string cache_key_for(const opencl::Capabilities& device);

} // namespace spoke::core
