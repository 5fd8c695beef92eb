// Merges a kernel's module and manifest with those of the functions that it calls.
#include "spirv/link.hpp"

#include "spirv/binary.hpp"
#include "spirv/builder.hpp"
#include "spirv/capabilities.hpp"
#include "spirv/edit/clone.hpp"
#include "spirv/edit/inline_calls.hpp"
#include "spirv/edit/remove_dead_code.hpp"
#include "spirv/edit/simplify.hpp"
#include "spirv/validate.hpp"

#include <algorithm>
#include <charconv>

namespace spoke::spirv {
namespace {

[[noreturn]] void fail(const Manifest& kernel, const std::string& reason) {
  throw Error(Error::Kind::link, "cannot link kernel '" + kernel.name + "': " + reason);
}

std::string describe(const Manifest& code) {
  return "'" + code.symbol + "'" + (code.name.empty() || code.name == code.symbol ? "" : " (" + code.name + ")");
}

/// Walks the imports in the manifests.
class CallGraph {
public:
  CallGraph(const Manifest& kernel, std::span<const Image> functions) : kernel_(kernel) {
    for (const Image& function : functions)
      if (!function.manifest.is_kernel) available_.try_emplace(function.manifest.symbol, &function);
    arena_bytes = visit(kernel);
  }

  /// Each function that is needed, once, callees first.
  std::vector<const Image*> order;
  /// The private arena of the deepest chain of calls.
  std::uint64_t arena_bytes = 0;

private:
  std::uint64_t visit(const Manifest& caller) {
    std::uint64_t deepest = 0;
    for (const std::string& symbol : caller.imports) {
      const auto found = available_.find(symbol);
      if (found == available_.end())
        fail(kernel_, "no device code was found for the function '" + symbol + "', which " + describe(caller) +
                          " calls; mark its definition SYCL_EXTERNAL and compile that file with spoke++");
      const Image* callee = found->second;
      const auto [chain, is_new] = chain_bytes_.try_emplace(callee);
      if (is_new) {
        chain->second = visit(callee->manifest);
        order.push_back(callee);
      }
      if (!chain->second) fail(kernel_, "the function " + describe(callee->manifest) + " is recursive");
      deepest = std::max(deepest, *chain->second);
    }
    return deepest + caller.private_arena_bytes;
  }

  const Manifest& kernel_;
  std::map<std::string, const Image*> available_;
  /// Empty while the function is being visited.
  std::map<const Image*, std::optional<std::uint64_t>> chain_bytes_;
};

void merge_manifest(Manifest& kernel, const Manifest& function) {
  kernel.features |= function.features;
  kernel.required_aspects |= function.required_aspects;
  if (const std::uint32_t size = function.required_sub_group_size; size != 0 && size != kernel.required_sub_group_size)
    fail(kernel, "the function " + describe(function) + " requires sub-groups of " + std::to_string(size) +
                     "; give the kernel the same attribute");
  kernel.scratch_bytes_per_item = std::max(kernel.scratch_bytes_per_item, function.scratch_bytes_per_item);
  for (const Trap& trap : function.traps) {
    const auto known = std::ranges::find(kernel.traps, trap.code, &Trap::code);
    if (known == kernel.traps.end())
      kernel.traps.push_back(trap);
    else if (known->message.find(trap.message) == std::string::npos)
      known->message += "; or " + trap.message;
  }
}

void size_private_arena(Module& module, Word bytes) {
  module.edit_globals([&](std::deque<Instruction>& globals) {
    for (Instruction& global : globals) {
      const Decoration* spec_id = module.find_decoration(global.result, spv::Decoration::SpecId);
      if (spec_id == nullptr || spec_id->operands.at(0).word != private_arena_spec_id) continue;
      global.op = Op::OpConstant;
      global.operands = {std::max(1U, bytes / 8)};
      module.remove_decoration(global.result, spv::Decoration::SpecId);
    }
  });
}

/// Keeps one arena for each tag, and returns them by tag.
std::map<Word, Id> share_constant_arenas(Module& module) {
  std::map<Word, Id> arenas;
  IdMap repeats;
  for (const Instruction& global : module.globals()) {
    std::string_view name = module.name(global.result);
    if (global.op != Op::OpVariable || !name.starts_with(constant_arena_prefix)) continue;
    name.remove_prefix(constant_arena_prefix.size());
    Word tag = 0;
    const char* end = name.data() + name.size();
    if (name.size() != 8 || std::from_chars(name.data(), name.data() + name.size(), tag, 16).ptr != end) continue;
    const auto [first, is_new] = arenas.try_emplace(tag, global.result);
    if (!is_new && module.global(first->second).type == global.type) repeats[global.result] = first->second;
  }
  for (Function& function : module.functions) replace_uses(function, repeats);
  return arenas;
}

void define_arena_lookup(Module& module, const std::map<Word, Id>& arenas) {
  const Id pointer = module.pointer_type(spv::StorageClass::UniformConstant, module.int_type(8));
  Function& lookup = module.add_function(pointer, {module.int_type(32)});
  module.set_linkage(lookup.id, constant_arena_lookup, spv::LinkageType::Export);
  Builder builder(module, lookup.add_block(module.new_id()));
  Id result = module.null(pointer);
  for (const auto& [tag, arena] : arenas) {
    const Id matches = builder.emit(Op::OpIEqual, module.bool_type(), {lookup.parameter(0), module.u32(tag)});
    result = builder.emit(Op::OpSelect, pointer, {matches, builder.emit(Op::OpBitcast, pointer, {arena}), result});
  }
  builder.emit_void(Op::OpReturnValue, {result});
}

/// Points calls of declarations at the definitions, which are then exported no longer.
void resolve_imports(Module& module, const Manifest& kernel) {
  std::map<std::string, const Function*> exports;
  for (const Function& function : module.functions) {
    const auto linkage = module.linkage(function.id);
    if (!linkage || function.blocks.empty()) continue;
    exports.try_emplace(linkage->name, &function);
    module.remove_decoration(function.id, spv::Decoration::LinkageAttributes);
    module.names[function.id] = linkage->name;
  }
  IdMap definitions;
  for (const Function& function : module.functions) {
    const auto linkage = module.linkage(function.id);
    const auto found = linkage ? exports.find(linkage->name) : exports.end();
    if (found == exports.end()) continue;
    if (found->second->type != function.type)
      fail(kernel, "the function '" + linkage->name + "' is declared and defined with different types");
    definitions[function.id] = found->second->id;
  }
  for (Function& function : module.functions) replace_uses(function, definitions);
}

} // namespace

void require_valid(const Image& image) {
  if (const auto fault = validation_error(image.words))
    throw Error(Error::Kind::malformed,
                "the image of " + describe(image.manifest) + " holds invalid SPIR-V: " + *fault);
}

LinkedKernel link(const Image& kernel, std::span<const Image> functions) {
  if (!kernel.manifest.is_kernel) fail(kernel.manifest, "its image holds an external function, not a kernel");
  const CallGraph calls(kernel.manifest, functions);
  if (calls.arena_bytes > UINT32_MAX) fail(kernel.manifest, "its calls need more than 4 GiB of private memory");

  LinkedKernel linked{kernel.manifest, read_binary(kernel.words)};
  auto& [manifest, module] = linked;
  // The edits below count on it. A kernel that needs none is validated only if it has to be built.
  if (!calls.order.empty() || module.functions.size() > 1) require_valid(kernel);
  manifest.imports.clear();
  manifest.private_arena_bytes = static_cast<Word>(calls.arena_bytes);
  for (const Image* function : calls.order) {
    require_valid(*function);
    merge_manifest(manifest, function->manifest);
    import_module(module, read_binary(function->words));
  }
  size_private_arena(module, manifest.private_arena_bytes);
  if (module.functions.size() == 1) return linked;

  define_arena_lookup(module, share_constant_arenas(module));
  resolve_imports(module, manifest);
  inline_calls(module);
  simplify(module);
  remove_dead_code(module);
  for (const Function& function : module.functions)
    if (const auto linkage = module.linkage(function.id))
      fail(manifest, "no image defines the function '" + linkage->name + "'");
  declare_capabilities(module);
  return linked;
}

} // namespace spoke::spirv
