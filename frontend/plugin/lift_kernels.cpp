// Finds the launches and external functions of a module, lowers each, and embeds the result.
#include "frontend/plugin/lift_kernels.hpp"

#include "frontend/lower/ir.hpp"
#include "frontend/lower/lower.hpp"
#include "frontend/lower/optimiser.hpp"
#include "frontend/plugin/device_module.hpp"
#include "frontend/plugin/embed_image.hpp"
#include "frontend/plugin/external_functions.hpp"
#include "frontend/plugin/header_symbols.hpp"
#include "frontend/plugin/reporter.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

std::vector<CallBase*> calls_to(Function* function) {
  std::vector<CallBase*> calls;
  if (function)
    for (User* user : function->users())
      if (auto* call = dyn_cast<CallBase>(user)) calls.push_back(call);
  return calls;
}

// Drivers put the symbol in file names and in source, so it is short and plain.
std::string symbol_for(StringRef name) {
  std::string symbol = "spoke_";
  for (const char letter : name.take_front(48))
    if (isAlnum(letter) || symbol.back() != '_') symbol += isAlnum(letter) ? letter : '_';
  return symbol;
}

class Lifter {
public:
  Lifter(Module& host, Source& source, const Annotations& annotations)
      : host_(host), source_(source), reporter_(source), device_(host, source, annotations),
        optimiser_(device_.module()) {}

  Constant* lift_kernel(Function* entry, Constant* name) {
    StringRef section = entry ? entry->getSection() : "";
    std::size_t index = 0;
    if (!section.consume_front(kernel_section_prefix) || section.getAsInteger(10, index) ||
        index >= source_.kernels().size()) {
      reporter_.internal_error("a launch", {}, "its kernel was not seen in the source");
      return nullptr;
    }
    const Kernel& kernel = source_.kernels()[index];
    Function& function = device_.bring(*entry);
    function.addParamAttr(0, Attribute::NoAlias);
    function.addDereferenceableParamAttr(0, kernel.closure.size);
    function.addParamAttr(0, Attribute::getWithAlignment(host_.getContext(), Align(kernel.closure.alignment)));
    const auto image = compile({&function, kernel.name, symbol_for(kernel.name), true, kernel.closure}, kernel.place);
    return image ? embed_kernel(host_, *image, name) : nullptr;
  }

  void lift_external(Function& external) {
    Function& entry = build_export(device_.bring(external));
    const std::string name = demangle(external.getName());
    if (const auto image = compile({&entry, name, external.getName().str(), false, {}}, place_of(external)))
      embed_external(external, *image);
  }

private:
  std::optional<spirv::Image> compile(const lower::Root& root, const Place& place) {
    const std::string subject = (root.is_kernel ? "kernel '" : "SYCL_EXTERNAL function '") + root.name + "'";
    try {
      return lower::lower(root, optimiser_, [&](const DILocation* location) { return reporter_.user_line(location); });
    } catch (const lower::Refusal& refusal) {
      reporter_.refusal(subject, place, refusal);
    } catch (const std::exception& fault) {
      reporter_.internal_error(subject, place, fault.what());
    }
    return std::nullopt;
  }

  Module& host_;
  Source& source_;
  Reporter reporter_;
  DeviceModule device_;
  lower::Optimiser optimiser_;
};

void lift_device_code(Module& host, Source& source) {
  const Annotations annotations(host);
  const std::vector<CallBase*> launches = calls_to(host.getFunction(launch_marker));
  if (launches.empty() && annotations.externals.empty()) return;

  Lifter lifter(host, source, annotations);
  // The list of uses is newest first, and errors should come in the file's order.
  DenseMap<Value*, Constant*> records;
  std::vector<Constant*> listed;
  for (CallBase* launch : reverse(launches)) {
    Value* entry = launch->getArgOperand(0)->stripPointerCasts();
    if (records.contains(entry)) continue;
    auto* name = cast<Constant>(launch->getArgOperand(1));
    records[entry] = lifter.lift_kernel(dyn_cast<Function>(entry), name);
    if (records[entry] && !name->isNullValue()) listed.push_back(records[entry]);
  }
  if (!listed.empty()) embed_kernel_list(host, listed);
  for (Function* external : annotations.externals)
    if (!external->isDeclaration() && !external->isDiscardableIfUnused()) lifter.lift_external(*external);

  for (CallBase* launch : launches) {
    Constant* record = records[launch->getArgOperand(0)->stripPointerCasts()];
    lower::replace_and_erase(*launch, record ? record : Constant::getNullValue(launch->getType()));
  }
}

void resolve_for_host(Module& host) {
  for (CallBase* call : calls_to(host.getFunction(on_device_query)))
    lower::replace_and_erase(*call, ConstantInt::getFalse(call->getType()));
  for (Function& function : make_early_inc_range(host)) {
    if (!is_device_builtin(function)) continue;
    for (CallBase* call : calls_to(&function)) {
      IRBuilder<>(call).CreateIntrinsic(Intrinsic::trap, {});
      lower::replace_and_erase(*call, call->use_empty() ? nullptr : Constant::getNullValue(call->getType()));
    }
  }
}

} // namespace

void lift_kernels(Module& host, Source& source) {
  lift_device_code(host, source);
  resolve_for_host(host);
}

} // namespace spoke::plugin
