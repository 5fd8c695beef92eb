// `spoke inspect --for`.
#include "runtime/cli/vendor_code.hpp"

#include "runtime/opencl/restriction.hpp"
#include "spirv/address_use.hpp"
#include "spirv/image.hpp"
#include "spirv/validate.hpp"

#include <cstring>
#include <fstream>
#include <iostream>

namespace spoke::cli {
namespace {

std::string_view bytes_of(const core::DriverInput& input) {
  if (input.words.empty()) return input.source;
  return {reinterpret_cast<const char*>(input.words.data()), input.words.size() * sizeof(spirv::Word)};
}

/// Named by its contents, so that several programs can share a folder and nothing else in it is overwritten.
std::string file_name(const core::DriverInput& input) {
  return spirv::hash_text(bytes_of(input)).hex().substr(0, 16) + (input.words.empty() ? ".cl" : ".spv");
}

} // namespace

VendorCode::VendorCode(const InspectOptions& options)
    : device_(opencl::parse_restriction(options.vendor),
              options.source ? std::optional(core::Route::source) : std::nullopt, !options.portable),
      folder_(options.output) {
  std::error_code error;
  if (!folder_.empty()) std::filesystem::create_directories(folder_, error);
  if (error) throw std::runtime_error("cannot make the folder " + folder_.string() + ": " + error.message());
}

void VendorCode::add(spirv::LinkedKernel kernel, const std::string& title) {
  if (const std::string feature = core::missing_feature(kernel.manifest, device_); !feature.empty())
    return leave_out(title, "it needs " + feature);
  const bool on_buffers = device_.capabilities().pointer_memory == opencl::PointerMemory::buffers;
  const spirv::AddressUse address_use = on_buffers ? spirv::address_use_of(kernel.module) : spirv::AddressUse::none;
  const spirv::Target target =
      core::variant_target(kernel.manifest, device_, {.pointer_offsets = on_buffers, .address_use = address_use});
  core::DriverInput input;
  try {
    input = core::translate(std::move(kernel), device_, target);
  } catch (const spirv::Error& error) {
    if (error.kind() != spirv::Error::Kind::unsupported) throw;
    return leave_out(title, error.what());
  }

  const std::string options =
      core::common_options(device_.capabilities()) + (input.options.empty() ? "" : " " + input.options);
  if (folder_.empty()) {
    const char* comment = target.takes_spirv() ? "; " : "// ";
    std::cout << comment << title << '\n'
              << comment << "built with " << options << '\n'
              << (target.takes_spirv() ? spirv::disassemble(input.words) : input.source);
    return;
  }
  write(file_name(input), bytes_of(input));
  list_ += file_name(input) + '\t' + options + '\t' + title + '\n';
  ++written_;
}

void VendorCode::leave_out(const std::string& title, const std::string& reason) {
  if (folder_.empty())
    std::cout << (device_.route() == core::Route::spirv ? "; " : "// ") << title << " is left out: " << reason << '\n';
  list_ += "-\t" + reason + '\t' + title + '\n';
  ++left_out_;
}

void VendorCode::finish() const {
  if (folder_.empty()) return;
  write("kernels.tsv", "# Spoke kernel list 1: file or -, build options or why it is left out, kernel\n" + list_);
  std::cout << "Kernels written: " << written_ << "; left out: " << left_out_ << ". See "
            << (folder_ / "kernels.tsv").string() << '\n';
}

void VendorCode::write(const std::string& name, std::string_view bytes) const {
  std::ofstream file(folder_ / name, std::ios::binary);
  if (!(file << bytes << std::flush))
    throw std::runtime_error("cannot write " + (folder_ / name).string() + ": " + std::strerror(errno));
}

} // namespace spoke::cli
