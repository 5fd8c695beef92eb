// Everything referred to is declared at once, but defined only if still needed after host-only branches are gone.
#include "frontend/plugin/device_module.hpp"

#include "frontend/lower/libm.hpp"
#include "frontend/plugin/external_functions.hpp"
#include "frontend/plugin/library/load_library.hpp"
#include "frontend/plugin/prepare_for_device.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

// A function's own attributes are about the host's processor, optimisation level and sanitizers.
AttributeList without_function_attributes(const AttributeList& attributes, LLVMContext& context) {
  return attributes.removeFnAttributes(context);
}

// Below -O2 Clang forbids unrolling, which would leave a kernel's small arrays in memory.
bool is_kept_for_loop(const Metadata* part) {
  const auto* hint = dyn_cast<MDTuple>(part);
  return hint && !(hint->getNumOperands() == 1 && hint->getOperand(0).equalsStr("llvm.loop.unroll.disable"));
}

} // namespace

DeviceModule::DeviceModule(Module& host, Source& source, const Annotations& annotations)
    : source_(source), annotations_(annotations), module_("device", host.getContext()) {
  module_.setDataLayout(host.getDataLayout());
  module_.setTargetTriple(Triple("spirv64-unknown-unknown"));
  lines_.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C_plus_plus), lines_.createFile("device", ""), "", true,
                           "", 0, "", DICompileUnit::NoDebug);
}

Value* DeviceModule::materialize(Value* value) {
  // A computed goto is refused, so a label's address need mean nothing.
  if (isa<BlockAddress>(value))
    return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(value->getContext()), 1), value->getType());
  auto* original = dyn_cast<GlobalValue>(value);
  if (!original) return nullptr;
  // Clang makes a complete constructor an alias of the base one.
  if (auto* alias = dyn_cast<GlobalAlias>(original); alias && alias->getAliaseeObject())
    original = alias->getAliaseeObject();
  if (!copies_.contains(original)) {
    GlobalValue* copy = declare(*original);
    copies_[original] = copy;
  }
  return copies_[original];
}

GlobalValue* DeviceModule::declare(GlobalValue& original) {
  // The host's module and the library's may both declare it.
  GlobalValue* copy = original.isDeclaration() ? module_.getNamedValue(original.getName()) : nullptr;
  if (copy) return copy;
  if (auto* type = dyn_cast<FunctionType>(original.getValueType())) {
    Function* function = Function::Create(type, GlobalValue::ExternalLinkage, original.getName(), module_);
    if (const auto* source = dyn_cast<Function>(&original); source && !source->isIntrinsic())
      function->setAttributes(without_function_attributes(source->getAttributes(), module_.getContext()));
    copy = function;
  } else {
    const auto& source = cast<GlobalVariable>(original);
    auto* variable =
        new GlobalVariable(module_, source.getValueType(), source.isConstant(), GlobalValue::ExternalLinkage, nullptr,
                           source.getName(), nullptr, source.getThreadLocalMode(), source.getAddressSpace());
    variable->setAlignment(source.getAlign());
    copy = variable;
  }
  undefined_[copy] = &original;
  return copy;
}

void DeviceModule::require(Constant& constant) {
  if (auto* global = dyn_cast<GlobalValue>(&constant)) {
    if (GlobalValue* original = undefined_.lookup(global)) pending_.emplace_back(global, original);
    undefined_.erase(global);
  } else if (!isa<ConstantData>(constant)) {
    for (Value* operand : constant.operands())
      if (auto* part = dyn_cast<Constant>(operand)) require(*part);
  }
}

Function* DeviceModule::find_in_library(StringRef name) {
  if (!library_) library_ = load_library(module_.getContext());
  return library_->getFunction(name);
}

// A mutable variable stays a declaration, so that the optimiser cannot mistake its first value for its only one.
void DeviceModule::define_variable(GlobalVariable& copy, GlobalVariable& original) {
  const bool is_class_table = original.getName().starts_with("_ZT");
  if (!original.isConstant() || !original.hasInitializer() || is_class_table) return;
  ValueToValueMapTy values;
  copy.setInitializer(MapValue(original.getInitializer(), values, RF_None, nullptr, this));
  copy.setLinkage(GlobalValue::InternalLinkage);
  require(*copy.getInitializer());
}

void DeviceModule::define_function(Function& copy, Function& original) {
  if (original.isIntrinsic()) return;
  const Function* definition = &original;
  if (!original.hasLocalLinkage() && original.isDeclarationForLinker() &&
      !lower::instruction_for_libm(original.getName()).empty()) {
    // A device has no errno.
    copy.setDoesNotAccessMemory();
    copy.setDoesNotThrow();
    copy.setWillReturn();
    return;
  }
  if (original.isDeclaration()) {
    if (annotations_.externals.contains(&original)) {
      build_import(copy, original.getName());
      return annotations_.mark_attributes(copy, original);
    }
    definition = find_in_library(original.getName());
    if (!definition || definition->isDeclaration() || definition->getFunctionType() != original.getFunctionType())
      return;
  }
  copy_body(copy, *definition);
  copy_lines(copy, *definition);
  copy.setConvergent();
  // The names of builtins and the texts of assertions are constants that the preparation reads.
  const auto define_text = [&](GlobalVariable& text) {
    if (auto* from = cast_or_null<GlobalVariable>(undefined_.lookup(&text)); from && undefined_.erase(&text))
      define_variable(text, *from);
  };
  annotations_.mark_attributes(copy, original);
  prepare_for_device(copy, source_, define_text,
                     [&](StringRef name) { return cast<Function>(materialize(find_in_library(name))); });
  for (Instruction& instruction : instructions(copy))
    for (Value* operand : instruction.operands())
      if (auto* constant = dyn_cast<Constant>(operand)) require(*constant);
}

void DeviceModule::copy_body(Function& copy, const Function& original) {
  ValueToValueMapTy values;
  for (auto [from, to] : zip(original.args(), copy.args())) values[&from] = &to;
  for (const BasicBlock& block : original) {
    BasicBlock* new_block = BasicBlock::Create(module_.getContext(), "", &copy);
    values[&block] = new_block;
    for (const Instruction& instruction : block) {
      Instruction* new_instruction = instruction.clone();
      new_instruction->insertInto(new_block, new_block->end());
      values[&instruction] = new_instruction;
    }
  }
  for (Instruction& instruction : instructions(copy)) {
    instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct, LLVMContext::MD_range,
                                             LLVMContext::MD_loop, LLVMContext::MD_prof, LLVMContext::MD_nosanitize});
    instruction.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    RemapInstruction(&instruction, values, RF_NoModuleLevelChanges, nullptr, this);
    if (auto* call = dyn_cast<CallBase>(&instruction))
      call->setAttributes(without_function_attributes(call->getAttributes(), module_.getContext()));
  }
}

// Keeps files and lines only. The host's debug information leads to every type in the program, which is slow to verify.
void DeviceModule::copy_lines(Function& copy, const Function& original) {
  DISubprogram* function = nullptr;
  if (const DISubprogram* from = original.getSubprogram())
    function = lines_.createFunction(from->getFile(), from->getName(), "", from->getFile(), from->getLine(),
                                     lines_.createSubroutineType(lines_.getOrCreateTypeArray({})), from->getLine(),
                                     DINode::FlagZero, DISubprogram::SPFlagDefinition);
  copy.setSubprogram(function);
  for (Instruction& instruction : instructions(copy)) {
    updateLoopMetadataDebugLocations(instruction,
                                     [](Metadata* part) { return is_kept_for_loop(part) ? part : nullptr; });
    const DILocation* from = instruction.getDebugLoc().get();
    if (!function || !from) {
      instruction.setDebugLoc(function && isa<CallBase, IndirectBrInst>(instruction)
                                  ? DILocation::get(module_.getContext(), 0, 0, function)
                                  : nullptr);
      continue;
    }
    DIScope* scope = function;
    if (from->getFile() != function->getFile()) scope = lines_.createLexicalBlockFile(function, from->getFile());
    instruction.setDebugLoc(DILocation::get(module_.getContext(), from->getLine(), from->getColumn(), scope));
  }
}

Function& DeviceModule::bring(Function& function) {
  auto* brought = cast<Function>(materialize(&function));
  require(*brought);
  while (!pending_.empty()) {
    const auto [copy, original] = pending_.back();
    pending_.pop_back();
    if (auto* variable = dyn_cast<GlobalVariable>(original))
      define_variable(cast<GlobalVariable>(*copy), *variable);
    else if (auto* callee = dyn_cast<Function>(original))
      define_function(cast<Function>(*copy), *callee);
  }
  return *brought;
}

} // namespace spoke::plugin
