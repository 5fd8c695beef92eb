// spoke precompile: translates every kernel ahead of time, and has the default device's driver build it.
#include "runtime/cli/commands.hpp"
#include "runtime/cli/ptx_files.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/kernel_info.hpp"
#include "runtime/core/ptx_module.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <thread>

namespace spoke::cli {
namespace {

/// On a terminal the bar is drawn in place. A log gets a line for each tenth.
class Progress {
public:
  void expect(std::size_t total) { total_ = total; }

  void advance() {
    constexpr std::size_t width = 30;
    const std::lock_guard lock(mutex_);
    ++done_;
    if (!is_terminal_ && 10 * done_ / total_ == 10 * (done_ - 1) / total_) return;
    const std::size_t filled = width * done_ / total_;
    std::cerr << (is_terminal_ ? "\r[" : "[") << std::string(filled, '#') << std::string(width - filled, '.') << "] "
              << done_ << '/' << total_ << (is_terminal_ && done_ != total_ ? "" : "\n");
  }

  template <class Work> bool attempt(Work work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      const std::lock_guard lock(mutex_);
      std::cerr << (is_terminal_ ? "\r\33[K" : "") << error.what() << '\n';
      ++failures;
      return false;
    }
  }

  std::size_t failures = 0;

private:
  const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::mutex mutex_;
  std::size_t total_ = 0, done_ = 0;
};

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           folder, std::filesystem::directory_options::skip_permission_denied))
    if (std::error_code ignored; entry.is_regular_file(ignored)) files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

std::vector<core::PtxKernel*> find_kernels(const std::vector<std::string>& paths, Progress& progress) {
  std::vector<core::PtxKernel*> kernels;
  const auto add = [&](PtxSources& sources) {
    core::PtxModule& module = core::PtxModule::load(std::move(sources));
    for (const ptx::Signature& kernel : module.description().kernels)
      kernels.push_back(module.find_kernel(kernel.name));
  };
  for (const std::string& path : paths) {
    const bool is_folder = std::filesystem::is_directory(path);
    for (const std::string& file : is_folder ? files_in(path) : std::vector{path})
      progress.attempt([&] {
        for (PtxSources& sources : ptx_modules_in(file, !is_folder)) progress.attempt([&] { add(sources); });
      });
  }
  return kernels;
}

/// A launch that does not meet a translation's assumptions needs the one without.
void translate(core::PtxKernel& kernel, ptx::Options options) {
  const ptx::Translation& usual = kernel.translated(options).about;
  options.assumes = false;
  if (usual.assumes_whole_warps || usual.assumes_small_allocations) kernel.translated(options);
}

} // namespace

void precompile(const PrecompileOptions& options) {
  const core::DiskCache cache = core::DiskCache::of_user();
  constexpr std::string_view proof = "precompile";
  cache.store(proof, proof);
  if (!cache.load(proof))
    throw std::runtime_error("the cache cannot be written; set SPOKE_CACHE_DIR to a folder that can");
  core::Device& device = core::default_device();
  Progress progress;
  const std::vector<core::PtxKernel*> kernels = find_kernels(options.paths, progress);
  if (kernels.empty() && progress.failures == 0) throw std::runtime_error("found no PTX kernels");
  progress.expect(kernels.size());

  std::atomic<std::size_t> next{0}, ready{0};
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < kernels.size(); progress.advance())
      ready += progress.attempt([&] {
        for (core::Device* any : core::devices())
          if (any->opens()) translate(*kernels[i], core::ptx_options_for(*any));
        if (options.builds) core::limits_of(kernels[i]->translated(core::ptx_options_for(device)).code, device);
      });
  };
  {
    std::vector<std::jthread> workers(options.jobs != 0 ? options.jobs
                                                        : std::max(std::thread::hardware_concurrency(), 1U));
    for (std::jthread& worker : workers) worker = std::jthread(work);
  }
  std::cout << ready << " of " << kernels.size() << " kernels are in " << cache.folder() << '\n';
  if (progress.failures != 0)
    throw std::runtime_error(std::to_string(progress.failures) + " of the files and kernels failed");
}

} // namespace spoke::cli
