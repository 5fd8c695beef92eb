// The disk cache survives whatever is done to its folder.
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/build_id.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

using spoke::core::DiskCache;
namespace fs = std::filesystem;

namespace {

struct Folder {
  Folder() { REQUIRE(mkdtemp(root.data()) != nullptr); }
  ~Folder() { fs::remove_all(root); }
  std::string path() const { return root + "/new/cache"; }
  fs::path only_entry() const { return fs::directory_iterator(path())->path(); }

  std::string root = fs::temp_directory_path() / "spoke-cache-XXXXXX";
};

} // namespace

TEST_CASE_FIXTURE(Folder, "an entry comes back under its own key, and only its owner can read it") {
  const DiskCache cache(path());
  const std::string contents("a\0b", 3);
  CHECK(!cache.load("key"));
  cache.store("key", contents);
  CHECK(cache.load("key") == contents);
  CHECK(!cache.load("other"));
  CHECK(fs::status(path()).permissions() == fs::perms::owner_all);
  CHECK(fs::status(only_entry()).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_FIXTURE(Folder, "an entry with any byte changed or missing is absent, and can be stored again") {
  const DiskCache cache(path());
  cache.store("key", "contents");
  for (std::size_t at = 0, bytes = fs::file_size(only_entry()); at < bytes; ++at) {
    std::fstream file(only_entry());
    const int byte = file.seekg(at).get();
    file.seekp(at).put(static_cast<char>(~byte)).flush();
    CHECK(!cache.load("key"));
    fs::resize_file(only_entry(), at);
    CHECK(!cache.load("key"));
    cache.store("key", "contents");
    CHECK(cache.load("key") == "contents");
  }
}

TEST_CASE_FIXTURE(Folder, "past its cap the cache drops what was used longest ago, and never the user's files") {
  const DiskCache cache(path(), 2500);
  const std::string contents(1000, 'x');
  cache.store("used", contents);
  cache.store("stale", contents);
  std::ofstream(path() + "/notes.spoke") << contents;
  for (const auto& entry : fs::directory_iterator(path()))
    fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
  CHECK(cache.load("used"));
  cache.store("new", contents);
  CHECK(cache.load("used"));
  CHECK(cache.load("new"));
  CHECK(!cache.load("stale"));
  CHECK(fs::exists(path() + "/notes.spoke"));
}

TEST_CASE_FIXTURE(Folder, "small entries, which seldom start a trim, keep the cache near its limit too") {
  constexpr std::uint64_t limit = 256 << 10;
  const DiskCache cache(path(), limit);
  for (int key = 0; key < 1500; ++key) cache.store(std::to_string(key), std::string(200, 'x'));
  CHECK(cache.usage().bytes > limit - limit / 20);
  CHECK(cache.usage().bytes < limit + limit / 20);
}

TEST_CASE_FIXTURE(Folder, "a folder that cannot be made is harmless") {
  std::ofstream(root + "/new") << "a file";
  for (const DiskCache& cache : {DiskCache(path()), DiskCache("")}) {
    cache.store("key", "contents");
    CHECK(!cache.load("key"));
  }
}

TEST_CASE("keys change with the build and the driver") {
  spoke::opencl::Capabilities device;
  const std::string before = spoke::core::cache_key_for(device);
  CHECK(spoke::core::build_id().size() >= 8);
  CHECK(before.find(spoke::core::build_id()) != std::string::npos);
  device.driver_version = "2";
  CHECK(spoke::core::cache_key_for(device) != before);
}
