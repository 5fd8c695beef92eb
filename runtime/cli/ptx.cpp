// spoke ptx: writes the kernels of PTX modules as one SPIR-V module that needs nothing of a device.
#include "runtime/cli/commands.hpp"
#include "runtime/cli/ptx_files.hpp"
#include "runtime/core/ptx_module.hpp"
#include "spirv/binary.hpp"
#include "spirv/builder.hpp"
#include "spirv/capabilities.hpp"
#include "spirv/edit/clone.hpp"
#include "spirv/link.hpp"
#include "spirv/validate.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace spoke::cli {
namespace {

using spirv::ArgumentKind;

/// Puts the parameters in the PTX's order, with those that the kernel does not read, and then Spoke's own.
void restore_parameters(spirv::LinkedKernel& kernel, const ptx::Signature& signature) {
  spirv::Module& module = kernel.module;
  spirv::Function& function = *module.find_function(module.entry_points.at(0).function);
  struct Entry {
    spirv::Id type, id;
  };
  std::multimap<std::uint32_t, Entry> entries;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const spirv::Argument& argument = kernel.manifest.arguments[i];
    entries.emplace(argument.kind <= ArgumentKind::maybe_pointer ? argument.offset : UINT32_MAX,
                    Entry{function.parameters[i].type, function.parameter(i)});
  }
  for (const auto& [offset, size, is_real, is_integer] : signature.parameters) {
    const bool is_read = entries.lower_bound(offset) != entries.lower_bound(offset + size);
    if (!is_read && std::has_single_bit(size) && size <= 8)
      entries.emplace(offset, Entry{is_real && size == 4 ? module.float_type(32) : module.int_type(8 * size), {}});
  }
  function.parameters.clear();
  for (const auto& [place, entry] : entries) spirv::add_parameter(module, function, entry.type, "", entry.id);
}

void add_kernel(spirv::Module& all, core::PtxKernel& kernel) {
  const core::TranslatedKernel& translated = kernel.translated({});
  spirv::LinkedKernel linked = spirv::link(spirv::decode_image({translated.code.image, translated.code.image_size}));
  restore_parameters(linked, kernel.signature);
  spirv::EntryPoint entry = linked.module.entry_points.at(0);
  entry.function = spirv::import_module(all, linked.module).at(entry.function);
  all.entry_points.push_back(entry);
  std::cout << entry.name << ": " << translated.about.shared_bytes << " bytes of shared memory";
  if (linked.manifest.scratch_bytes_per_item != 0)
    std::cout << "; scratch of " << linked.manifest.scratch_bytes_per_item << " bytes for each thread and one more";
  std::cout << '\n';
}

void write(const std::string& path, const spirv::Words& words) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes()).flush())
    throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

} // namespace

void translate_ptx(const PtxOptions& options) {
  const std::string output =
      options.output.empty() ? std::filesystem::path(options.files.front()).stem().string() + ".spv" : options.output;
  PtxSources sources;
  for (const std::string& file : options.files) {
    if (std::error_code ignored; std::filesystem::equivalent(file, output, ignored))
      throw std::runtime_error("the output would overwrite " + file);
    for (PtxSources& module : ptx_modules_in(file, true)) std::ranges::move(module, std::back_inserter(sources));
  }
  core::PtxModule& module = core::PtxModule::load(std::move(sources));
  spirv::Module all;
  std::size_t failed = 0;
  for (const ptx::Signature& kernel : module.description().kernels) {
    if (kernel.name.find(options.kernel) == std::string::npos &&
        fnmatch(options.kernel.c_str(), kernel.name.c_str(), 0) != 0)
      continue;
    try {
      add_kernel(all, *module.find_kernel(kernel.name));
    } catch (const core::Error& error) {
      if (error.kind() != core::ErrorKind::build) throw;
      std::cerr << error.what() << "\n    in kernel " << kernel.name << '\n';
      ++failed;
    }
  }
  if (all.entry_points.empty())
    throw std::runtime_error(failed != 0              ? "no kernel could be translated"
                             : options.kernel.empty() ? "there are no kernels"
                                                      : "no kernel matches " + options.kernel);
  spirv::declare_capabilities(all);
  const spirv::Words words = spirv::write_binary(all);
  if (const auto fault = spirv::validation_error(words))
    throw std::runtime_error("Spoke made invalid SPIR-V; please report it: " + *fault);
  write(output, words);
  if (failed != 0)
    throw std::runtime_error(output + " lacks " + std::to_string(failed) +
                             " of the kernels, which could not be translated");
}

} // namespace spoke::cli
