// Works a manifest out for each kernel, after which it is launched like any other.
#include "runtime/core/foreign_module.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/opencl/interop.hpp"
#include "spirv/binary.hpp"
#include "spirv/edit/remove_dead_code.hpp"
#include "spirv/image.hpp"
#include "spirv/layout.hpp"
#include "spirv/validate.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

using spirv::ArgumentKind;
using spirv::Op;
using spv::StorageClass;

struct Loaded {
  std::mutex mutex;
  std::map<std::string, ForeignModule*> by_contents;
};

template <class Make> ForeignModule& remembered(const std::string& key, Make make) {
  auto& loaded = immortal<Loaded>();
  const std::lock_guard lock(loaded.mutex);
  ForeignModule*& module = loaded.by_contents[key];
  if (module == nullptr) module = make().release();
  return *module;
}

std::string key_of(const void* object) { return std::to_string(reinterpret_cast<std::uintptr_t>(object)) + ' '; }

/// A scalar or a vector of OpenCL C. All is zero for any other type.
struct Numbers {
  std::uint32_t size = 0, lanes = 0;
  bool are_real = false;
};

Numbers numbers_named(std::string_view type) {
  static const std::map<std::string_view, std::uint32_t> sizes{{"char", 1},  {"short", 2}, {"half", 2},  {"int", 4},
                                                               {"float", 4}, {"long", 8},  {"double", 8}};
  static const std::map<std::string_view, std::uint32_t> lanes{{"", 1},  {"2", 2}, {"3", 4},
                                                               {"4", 4}, {"8", 8}, {"16", 16}};
  if (type.starts_with('u')) type.remove_prefix(1);
  const std::string_view scalar = type.substr(0, type.find_first_of("123468")), digits = type.substr(scalar.size());
  if (!sizes.contains(scalar) || !lanes.contains(digits)) return {};
  return {sizes.at(scalar), lanes.at(digits), scalar == "half" || scalar == "float" || scalar == "double"};
}

ForeignParameter describe(const opencl::ParameterInfo& given) {
  if (given.space == opencl::ParameterInfo::local) return {ArgumentKind::local_memory, 0, given.name};
  const Numbers numbers = numbers_named(std::string_view(given.type).substr(0, given.type.find('*')));
  if (given.space != opencl::ParameterInfo::by_value)
    return {ArgumentKind::pointer, 0, given.name, {}, numbers.size, numbers.are_real};
  return {ArgumentKind::value, numbers.size * numbers.lanes, given.name,
          numbers.lanes == 1 ? std::optional(numbers.are_real) : std::nullopt};
}

ForeignParameter describe(const spirv::Module& module, const spirv::Instruction& parameter) {
  ForeignParameter described{.name = std::string(module.name(parameter.result))};
  spirv::Id type = parameter.type;
  if (module.is_pointer(type) && module.storage(type) != StorageClass::Function) {
    described.kind =
        module.storage(type) == StorageClass::Workgroup ? ArgumentKind::local_memory : ArgumentKind::pointer;
    // A compiler that has lost a pointer's type calls it one to integers, so only reals are believed.
    const spirv::Id element = module.scalar_of(module.pointee(type));
    described.has_real_elements = module.kind(element) == Op::OpTypeFloat;
    if (described.has_real_elements) described.element_size = module.bits(element) / 8;
    return described;
  }
  // A struct is passed by value as a private pointer.
  if (module.is_pointer(type)) type = module.pointee(type);
  if (module.kind(type) == Op::OpTypeImage || module.kind(type) == Op::OpTypeSampler)
    throw Error(ErrorKind::build, "images and samplers are not supported");
  described.size = spirv::layout_of(module, type).size;
  if (module.kind(type) == Op::OpTypeInt || module.kind(type) == Op::OpTypeFloat)
    described.is_real = module.is_float(type);
  return described;
}

bool makes_pointers(const spirv::Module& module) {
  for (const spirv::Function& function : module.functions)
    for (const spirv::Block& block : function.blocks)
      for (const spirv::Instruction& instruction : block.instructions)
        if ((instruction.op == Op::OpLoad || instruction.op == Op::OpConvertUToPtr) &&
            module.is_pointer(instruction.type))
          return true;
  return false;
}

} // namespace

ForeignModule& ForeignModule::from_source(Device& device, const std::string& text, const std::string& options) {
  return remembered(key_of(&device) + spirv::hash_text(text).hex() + options, [&] {
    auto module = std::make_unique<ForeignModule>();
    const auto program = opencl::Program::from_source(device.driver(), text, options + " -cl-kernel-arg-info");
    module->whole_.program = program;
    module->may_follow_pointers_ = device.capabilities().pointer_memory != opencl::PointerMemory::buffers;
    for (const std::string& name : program.kernel_names()) {
      std::vector<ForeignParameter>& parameters = module->kernels_[name];
      for (const opencl::ParameterInfo& parameter : opencl::Kernel(program, name).parameters())
        parameters.push_back(describe(parameter));
    }
    return module;
  });
}

ForeignModule& ForeignModule::from_program(Device& device, _cl_program* program) {
  return remembered(key_of(&device) + key_of(program), [&] {
    auto module = std::make_unique<ForeignModule>();
    module->whole_.program.emplace(device.driver(), opencl::share(program));
    module->may_follow_pointers_ = device.capabilities().pointer_memory != opencl::PointerMemory::buffers;
    return module;
  });
}

ForeignModule& ForeignModule::from_spirv(std::span<const std::byte> binary) {
  const std::string identity = spirv::hash_text({reinterpret_cast<const char*>(binary.data()), binary.size()}).hex();
  return remembered(identity, [&] {
    if (binary.size() % 4 != 0)
      throw Error(ErrorKind::build, "this is not SPIR-V, or it is cut short: its size is not a multiple of 4");
    spirv::Words words(binary.size() / 4);
    std::ranges::copy(binary, reinterpret_cast<std::byte*>(words.data()));
    if (const auto fault = spirv::validation_error(words))
      throw Error(ErrorKind::build, "the SPIR-V is not valid: " + *fault);
    auto module = std::make_unique<ForeignModule>();
    module->whole_.identity = identity;
    try {
      const spirv::Module& code = module->whole_.module.emplace(spirv::read_binary(words));
      module->may_follow_pointers_ = makes_pointers(code);
      for (const spirv::EntryPoint& entry : code.entry_points) {
        std::vector<ForeignParameter>& parameters = module->kernels_[entry.name];
        for (const spirv::Instruction& parameter : code.find_function(entry.function)->parameters)
          parameters.push_back(describe(code, parameter));
      }
    } catch (const spirv::Error& error) {
      throw Error(ErrorKind::build, error.what());
    }
    return module;
  });
}

ForeignCode ForeignModule::extract(const std::string& kernel, spirv::Manifest& manifest) const {
  ForeignCode code = whole_;
  if (may_follow_pointers_) manifest.add(spirv::Feature::indirect_access);
  if (!code.module) return code;
  spirv::Module& module = *code.module;
  code.identity += kernel;
  std::erase_if(module.entry_points, [&](const spirv::EntryPoint& entry) { return entry.name != kernel; });
  for (const spirv::Function& function : module.functions)
    if (!function.blocks.empty()) module.remove_decoration(function.id, spv::Decoration::LinkageAttributes);
  spirv::remove_dead_code(module);
  manifest.add(spirv::Feature::sub_groups);
  for (const auto& [kind, operands] : module.entry_points.front().modes) {
    if (kind == spv::ExecutionMode::LocalSize)
      manifest.required_group_size = {operands[0].word, operands[1].word, operands[2].word};
    if (kind == spv::ExecutionMode::SubgroupSize) manifest.required_sub_group_size = operands[0].word;
  }
  code.takes_offsets = std::ranges::none_of(
      module.find_function(module.entry_points.front().function)->parameters, [&](const spirv::Instruction& parameter) {
        return module.is_pointer(parameter.type) && module.storage(parameter.type) == StorageClass::UniformConstant;
      });
  return code;
}

detail::device_code& ForeignModule::code_for(const std::string& kernel, const std::vector<spirv::Argument>& arguments) {
  const std::lock_guard lock(mutex_);
  for (auto [made, end] = made_.equal_range(kernel); made != end; ++made)
    if (KernelCode::of(made->second).manifest().arguments == arguments) return made->second;
  spirv::Manifest manifest{.name = kernel, .symbol = kernel, .arguments = arguments};
  if (!arguments.empty()) manifest.closure_size = arguments.back().offset + arguments.back().size;
  ForeignCode code = extract(kernel, manifest);
  detail::device_code& record = made_.emplace(kernel, detail::device_code{})->second;
  record.runtime_state = new KernelCode(record, std::move(manifest), std::move(code));
  return record;
}

} // namespace spoke::core
