// Reads the table in which Clang lists annotated functions.
#include "frontend/plugin/annotations.hpp"

#include "frontend/lower/builtins.hpp"
#include "frontend/plugin/header_symbols.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

std::vector<Value*> arguments_of(const Constant& entry) {
  const auto* list = dyn_cast<GlobalVariable>(entry.getOperand(4));
  std::vector<Value*> arguments;
  for (unsigned i = 0; list && list->getInitializer()->getAggregateElement(i); ++i)
    arguments.push_back(list->getInitializer()->getAggregateElement(i));
  return arguments;
}

} // namespace

Annotations::Annotations(Module& host) {
  const GlobalVariable* table = host.getNamedGlobal("llvm.global.annotations");
  if (!table || !table->hasInitializer()) return;
  for (const Value* operand : table->getInitializer()->operands()) {
    const auto* entry = cast<Constant>(operand);
    auto* function = dyn_cast<Function>(entry->getOperand(0)->stripPointerCastsAndAliases());
    StringRef text;
    if (!function || !getConstantStringInfo(entry->getOperand(1), text)) continue;
    if (text == external_annotation)
      externals.insert(function);
    else if (text.consume_front("spoke."))
      attributes.emplace(function, KernelAttribute{text, arguments_of(*entry)});
  }
}

void Annotations::mark_attributes(Function& copy, const Function& original) const {
  IRBuilder<> builder(&copy.getEntryBlock(), copy.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram* source = copy.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(copy.getContext(), source->getLine(), 0, source));
  for (const auto& [function, attribute] : make_range(attributes.equal_range(&original))) {
    const std::string name = attribute.name.str();
    if (all_of(attribute.arguments, IsaPred<ConstantInt>))
      lower::call_builtin(builder, "attribute." + name, builder.getVoidTy(), attribute.arguments);
    else
      lower::set_note(*lower::call_builtin(builder, "refuse", builder.getVoidTy()),
                      "gives the attribute " + name + " an argument that is not an integer");
  }
}

} // namespace spoke::plugin
