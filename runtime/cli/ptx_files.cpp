// A file's first bytes say what it is.
#include "runtime/cli/ptx_files.hpp"

#include "runtime/cli/object_file.hpp"
#include "runtime/core/read_file.hpp"
#include "runtime/cuda/fat_binary.hpp"

#include <ar.h>
#include <elf.h>

#include <filesystem>
#include <fstream>

namespace spoke::cli {
namespace {

cuda::Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const unsigned char*>(text.data()), text.size()};
}

class Collector {
public:
  explicit Collector(const std::string& path) : path_(path) {}

  PtxSources sources_in(const std::vector<cuda::Bytes>& sections) {
    PtxSources sources;
    for (const cuda::Bytes section : sections)
      for (const cuda::Bytes binary : cuda::split_fat_binaries(section)) {
        has_device_code = true;
        if (std::optional<std::string> text = cuda::ptx_in(binary))
          sources.push_back({path_ + " (PTX " + std::to_string(++count_) + ')', std::move(*text)});
      }
    return sources;
  }

  void add_each(const std::vector<cuda::Bytes>& sections) {
    for (ptx::Source& source : sources_in(sections)) modules.push_back({std::move(source)});
  }

  std::vector<PtxSources> modules;
  bool has_device_code = false;

private:
  const std::string& path_;
  unsigned count_ = 0;
};

} // namespace

std::vector<PtxSources> ptx_modules_in(const std::string& path, bool must_have_some) {
  std::string start(SARMAG, '\0');
  // Looking at a pipe would use its bytes up.
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(start.data(), SARMAG);
  const bool is_object = start.starts_with(ELFMAG) || start == ARMAG;
  if (!is_object && !cuda::starts_fat_binary(bytes_of(start))) {
    if (!must_have_some && !path.ends_with(".ptx")) return {};
    return {{{path, core::read_file(path)}}};
  }
  Collector collector(path);
  try {
    if (is_object) {
      const ObjectFile file(path);
      collector.add_each(file.sections(".nv_fatbin"));
      // What -rdc=true compiles is linked into one module.
      if (PtxSources linked = collector.sources_in(file.sections("__nv_relfatbin")); !linked.empty())
        collector.modules.push_back(std::move(linked));
      collector.has_device_code |= !file.sections(".nv.info").empty();
    } else {
      collector.add_each({bytes_of(core::read_file(path))});
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  if (collector.modules.empty() && (collector.has_device_code || must_have_some))
    throw std::runtime_error(path + ": " +
                             (collector.has_device_code ? cuda::no_ptx_advice : "it holds no CUDA device code"));
  return std::move(collector.modules);
}

} // namespace spoke::cli
