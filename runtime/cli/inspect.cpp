// `spoke inspect`.
#include "runtime/cli/commands.hpp"
#include "runtime/cli/json.hpp"
#include "runtime/cli/object_file.hpp"
#include "runtime/cli/text.hpp"
#include "runtime/cli/vendor_code.hpp"
#include "runtime/core/error.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/core/tuning/notes.hpp"
#include "spirv/tune/merge_plan.hpp"
#include "spirv/tune/summary.hpp"
#include "spirv/validate.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <set>
#include <sstream>

namespace spoke::cli {
namespace {

using spirv::ArgumentKind;
using spirv::Feature;
using spirv::Image;

std::vector<Image> read_images(const std::string& path) {
  const ObjectFile file(path);
  std::vector<Image> images;
  // The members of an archive may each hold the same inline kernel.
  std::set<spirv::ContentHash> seen;
  for (const spirv::Bytes section : file.sections(spirv::image_section))
    for (const spirv::Bytes image : spirv::split_image_section(section))
      if (seen.insert(spirv::peek_hash(image)).second) images.push_back(spirv::decode_image(image));
  std::ranges::for_each(images, spirv::require_valid);
  return images;
}

bool matches(const std::string& name, const std::string& pattern) {
  return name.find(pattern) != std::string::npos || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string title(const spirv::Manifest& manifest) {
  return (manifest.is_kernel ? "kernel " : "function ") + printable(manifest.name);
}

std::string describe(const spirv::Argument& argument, const spirv::Manifest& manifest) {
  const std::string place = " at closure byte " + std::to_string(argument.offset);
  switch (argument.kind) {
  case ArgumentKind::value: return std::to_string(argument.size) + "-byte value" + place;
  case ArgumentKind::pointer:
    return "pointer" + place + (argument.reads ? ", read" : "") + (argument.writes ? ", written" : "");
  case ArgumentKind::maybe_pointer: return "value or pointer" + place;
  case ArgumentKind::closure_buffer: return "the whole closure, in a buffer";
  case ArgumentKind::local_memory: return "local memory";
  case ArgumentKind::group_scratch:
    return "group scratch, " + std::to_string(manifest.scratch_bytes_per_item) + " bytes for each work-item";
  case ArgumentKind::launch_range: return "extent of OpenCL dimension " + std::to_string(argument.offset);
  case ArgumentKind::trap_record: return "trap record";
  }
  return "unknown";
}

std::string describe_features(const spirv::Manifest& manifest) {
  std::string text;
  for (const auto& [feature, name] : {std::pair{Feature::fp64, "fp64"},
                                      {Feature::fp16, "fp16"},
                                      {Feature::atomic64, "atomic64"},
                                      {Feature::atomics, "atomics"},
                                      {Feature::barriers, "barriers"},
                                      {Feature::sub_groups, "sub-groups"},
                                      {Feature::indirect_access, "indirect-access"},
                                      {Feature::stored_pointers, "stored-pointers"},
                                      {Feature::prints, "prints"}})
    if (manifest.has(feature)) text.append(text.empty() ? "" : " ").append(name);
  return text.empty() ? "none" : text;
}

auto notes_on(const Image& kernel) {
  return core::saved_notes(' ' + spirv::peek_hash(spirv::encode_image(kernel)).hex());
}

void print_tuning(const Image& kernel) {
  if (kernel.manifest.imports.empty()) {
    const spirv::LinkedKernel linked = spirv::link(kernel);
    const spirv::Summary summary = spirv::summarise(linked);
    const auto verdict = [](const char* obstacle) {
      return obstacle != nullptr ? std::string("no: it ") + obstacle : "yes";
    };
    std::cout << "  may fuse     "
              << (summary.visits_elements && !summary.has_atomics && !summary.has_other_accesses
                      ? "only with the kernels before it"
                      : verdict(spirv::obstacle_to_fusion(linked.manifest, summary)))
              << "\n  may merge    " << verdict(spirv::MergePlan(linked, {2, 2, 2}).obstacle) << "\n  no-alias     "
              << verdict(spirv::obstacle_to_no_alias(summary)) << '\n';
  }
  for (const auto& [topic, text] : notes_on(kernel))
    std::cout << "  last run     " << printable(topic) << ": " << printable(text) << '\n';
}

void print_summary(const Image& image) {
  const spirv::Manifest& manifest = image.manifest;
  std::cout << title(manifest) << "\n  SPIR-V       " << core::describe_bytes(image.words.size() * sizeof(spirv::Word))
            << "\n  features     " << describe_features(manifest) << '\n';
  if (manifest.is_kernel) std::cout << "  closure      " << core::describe_bytes(manifest.closure_size) << '\n';
  for (const spirv::Argument& argument : manifest.arguments)
    std::cout << "  argument     " << describe(argument, manifest) << '\n';
  if (const auto& group = manifest.required_group_size; group[0] != 0)
    std::cout << "  work-group   " << core::describe_extents({group[0], group[1], group[2]}, 3) << '\n';
  if (manifest.required_sub_group_size != 0) std::cout << "  sub-group    " << manifest.required_sub_group_size << '\n';
  if (manifest.group_variable_bytes != 0)
    std::cout << "  group data   " << core::describe_bytes(manifest.group_variable_bytes) << '\n';
  for (const spirv::Specialization& constant : manifest.specializations)
    std::cout << "  specialised  " << printable(constant.symbol) << '\n';
  for (const std::string& import : manifest.imports) std::cout << "  calls        " << printable(import) << '\n';
  for (const spirv::Trap& trap : manifest.traps) std::cout << "  may stop     " << printable(trap.message) << '\n';
  if (manifest.is_kernel) print_tuning(image);
}

Json to_json(const Image& image) {
  const spirv::Manifest& manifest = image.manifest;
  std::istringstream features(manifest.features == 0 ? "" : describe_features(manifest));
  std::vector<std::string> arguments, traps;
  arguments.reserve(manifest.arguments.size());
  traps.reserve(manifest.traps.size());
  for (const spirv::Argument& argument : manifest.arguments) arguments.push_back(describe(argument, manifest));
  for (const spirv::Trap& trap : manifest.traps) traps.push_back(trap.message);
  Json notes = Json::object();
  for (const auto& [topic, text] : notes_on(image)) notes[topic] = text;
  return {{"name", manifest.name},
          {"kind", manifest.is_kernel ? "kernel" : "function"},
          {"spirv_bytes", image.words.size() * sizeof(spirv::Word)},
          {"features", std::vector<std::string>(std::istream_iterator<std::string>(features), {})},
          {"closure_bytes", manifest.closure_size},
          {"arguments", arguments},
          {"required_group_size", manifest.required_group_size},
          {"required_sub_group_size", manifest.required_sub_group_size},
          {"calls", manifest.imports},
          {"may_stop", traps},
          {"last_run", notes}};
}

void print_source(const Image& kernel, std::span<const Image> functions) {
  spirv::Target target;
  target.fp64 = target.fp16 = target.int64_base_atomics = target.int64_extended_atomics = target.narrow_ids = true;
  target.constant_bytes = target.constant_variables = UINT32_MAX;
  const std::string source = core::translate(spirv::link(kernel, functions), target).source;
  std::cout << "// " << title(kernel.manifest) << '\n' << source;
}

void inspect_file(const InspectOptions& options) {
  const std::vector<Image> images = read_images(options.file);
  if (images.empty()) throw std::runtime_error("it holds no kernels; was it built with spoke++?");
  std::vector<Image> functions;
  const auto is_function = [](const Image& image) { return !image.manifest.is_kernel; };
  std::ranges::copy_if(images, std::back_inserter(functions), is_function);
  for (const std::string& library : options.libraries) {
    try {
      std::ranges::copy_if(read_images(library), std::back_inserter(functions), is_function);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("--with " + library + ": " + error.what());
    }
  }

  std::optional<VendorCode> vendor_code;
  if (!options.vendor.empty()) vendor_code.emplace(options);
  const bool only_kernels = options.source || vendor_code;

  std::size_t shown = 0;
  std::string failures;
  Json listed = Json::array();
  for (const Image& image : images) {
    if (!matches(image.manifest.name, options.kernel) || (only_kernels && !image.manifest.is_kernel)) continue;
    if (shown++ > 0 && options.output.empty() && !options.json) std::cout << '\n';
    try {
      if (options.json)
        listed.push_back(to_json(image));
      else if (vendor_code)
        vendor_code->add(spirv::link(image, functions), title(image.manifest));
      else if (options.source)
        print_source(image, functions);
      else if (options.spirv)
        std::cout << "; " << title(image.manifest) << '\n' << spirv::disassemble(image.words);
      else
        print_summary(image);
    } catch (const spirv::Error& error) {
      failures += "\n  " + title(image.manifest) + ": " + error.what();
      if (error.kind() == spirv::Error::Kind::link) failures += ". If it is in a shared library, name that with --with";
    }
  }
  if (options.json) print_json({{"file", options.file}, {"kernels", listed}});
  if (vendor_code && shown != 0) vendor_code->finish();
  if (!failures.empty()) throw std::runtime_error("not all of it can be shown:" + failures);
  if (shown == 0)
    throw std::runtime_error(options.kernel.empty()
                                 ? "it holds only functions, which have a source form as part of a kernel"
                                 : "no kernel matches '" + options.kernel + "'; without --kernel all are listed");
}

} // namespace

void inspect(const InspectOptions& options) {
  try {
    inspect_file(options);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(options.file + ": " + error.what());
  }
}

} // namespace spoke::cli
