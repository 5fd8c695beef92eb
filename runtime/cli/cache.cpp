// `spoke cache`.
#include "runtime/cli/commands.hpp"
#include "runtime/cli/json.hpp"
#include "runtime/cli/text.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/error.hpp"

#include <iostream>

namespace spoke::cli {

void show_cache(const CacheOptions& options) {
  const core::DiskCache cache = core::DiskCache::of_user();
  const core::DiskCache::Usage before = cache.usage();
  if (options.clears) cache.clear();
  const core::DiskCache::Usage now = cache.usage();
  const std::uint64_t removed = before.entries - std::min(before.entries, now.entries);
  const std::string fault = cache.fault();
  if (options.json) {
    Json report{{"folder", cache.folder()},
                {"entries", now.entries},
                {"bytes", now.bytes},
                {"max_bytes", cache.max_bytes()},
                {"usable", fault.empty()}};
    if (!fault.empty()) report["reason"] = fault;
    if (options.clears) report["removed"] = removed;
    print_json(report);
  } else {
    if (options.clears) std::cout << "Removed " << counted(removed, "entry", "entries") << ".\n";
    std::cout << "folder   " << (cache.folder().empty() ? "none" : printable(cache.folder())) << "\nentries  "
              << now.entries << "\nsize     " << core::describe_bytes(now.bytes) << " of at most "
              << core::describe_bytes(cache.max_bytes()) << '\n';
  }
  if (options.clears && now.entries != 0)
    throw std::runtime_error(counted(now.entries, "entry", "entries") + " could not be removed from " + cache.folder());
  if (!options.clears && !fault.empty()) throw std::runtime_error("the cache is not used, since " + fault);
}

} // namespace spoke::cli
