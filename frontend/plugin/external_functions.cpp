// The two sides of a call between files.
#include "frontend/plugin/external_functions.hpp"

#include "frontend/lower/builtins.hpp"

using namespace llvm;

namespace spoke::plugin {
namespace {

// The parameters, then the result.
StructType* block_type(const Function& function) {
  SmallVector<Type*, 8> members(function.getFunctionType()->params());
  if (!function.getReturnType()->isVoidTy()) members.push_back(function.getReturnType());
  return StructType::get(function.getContext(), members);
}

} // namespace

Function& build_export(Function& function) {
  LLVMContext& context = function.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context), PointerType::get(context, 0), false);
  Function* entry = Function::Create(type, GlobalValue::ExternalLinkage, "spoke.export", function.getParent());
  IRBuilder<> builder(BasicBlock::Create(context, "", entry));
  const auto member = [&](unsigned index) {
    return builder.CreateStructGEP(block_type(function), entry->getArg(0), index);
  };

  SmallVector<Value*, 8> operands;
  for (const Argument& parameter : function.args())
    operands.push_back(builder.CreateLoad(parameter.getType(), member(parameter.getArgNo())));
  CallInst* result = builder.CreateCall(&function, operands);
  if (!result->getType()->isVoidTy()) builder.CreateStore(result, member(function.arg_size()));
  builder.CreateRetVoid();
  return *entry;
}

void build_import(Function& declaration, StringRef linkage_name) {
  IRBuilder<> builder(BasicBlock::Create(declaration.getContext(), "", &declaration));
  Value* block = builder.CreateAlloca(block_type(declaration));
  const auto member = [&](unsigned index) { return builder.CreateStructGEP(block_type(declaration), block, index); };

  for (Argument& parameter : declaration.args()) builder.CreateStore(&parameter, member(parameter.getArgNo()));
  lower::set_note(*lower::call_builtin(builder, "external", builder.getVoidTy(), block), linkage_name);
  if (declaration.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(builder.CreateLoad(declaration.getReturnType(), member(declaration.arg_size())));
}

} // namespace spoke::plugin
