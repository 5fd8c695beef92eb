// A kernel's start, its closure and the device library.
#include "frontend/ptx/kernel.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

alignas(8) constexpr unsigned char bitcode[] = {
#include "ptx_library.inc"
};

constexpr std::uint64_t most_shared_bytes = 16 << 20;

/// Not every driver takes '$' or '%' in a kernel's name.
std::string symbol_for(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '$' || c == '%'; }, '_');
  return name;
}

} // namespace

Kernel::Kernel(Program& program, const Function& source, Options options, Module& module)
    : program(program), source(source), signature(program.signature_of(source)), options(options) {
  Builder builder(module.getContext());
  root.function = llvm::Function::Create(FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
                                         GlobalValue::ExternalLinkage, "spoke.kernel", module);
  function().setConvergent();
  root.name = signature.name;
  root.symbol = symbol_for(signature.name);
  root.closure = {static_cast<std::uint32_t>(signature.hidden_offset() + sizeof(HiddenArguments)), 16, {}};
  for (const Parameter& parameter : signature.parameters)
    for (std::uint32_t word = round_up(parameter.offset, 8);
         !parameter.is_real && word + 8 <= parameter.offset + parameter.size; word += 8)
      root.closure.pointer_words[word] = lower::WordKind::maybe_pointer;

  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", root.function));
  shared_memory = lower::call_builtin(builder, "local_memory", builder.getPtrTy());
  const auto ask = [&](StringRef name, unsigned dimension, unsigned least) {
    CallInst* call = marker::call_pure(builder, name, builder.getInt32Ty(), builder.getInt32(dimension));
    call->addRangeRetAttr(ConstantRange(APInt(32, least), APInt(32, most_block_threads + least)));
    call->addRetAttr(Attribute::NoUndef);
    return call;
  };
  for (unsigned d = 0; d < 3; ++d) {
    thread[d] = ask(marker::thread, d, 0);
    block_size[d] = ask(marker::block_size, d, 1);
  }
  Value* row = builder.CreateAdd(builder.CreateMul(thread[2], block_size[1]), thread[1]);
  flat_thread = builder.CreateAdd(builder.CreateMul(row, block_size[0]), thread[0]);
  lane = builder.CreateAnd(flat_thread, 31);
}

Builder Kernel::at_start() const {
  BasicBlock& entry = function().getEntryBlock();
  return {&entry, entry.getFirstNonPHIOrDbgOrAlloca()};
}

Value* Kernel::read_closure(llvm::Type* type, std::uint32_t offset) const {
  Builder builder = at_start();
  return builder.CreateLoad(type, lower::at_offset(builder, function().getArg(0), offset));
}

Value* Kernel::hidden_pointer(std::size_t offset) {
  offset += signature.hidden_offset();
  root.closure.pointer_words[offset] = lower::WordKind::pointer;
  return read_closure(PointerType::get(function().getContext(), 0), offset);
}

std::uint32_t Kernel::reserve_shared(std::uint64_t bytes, std::uint64_t alignment, Place place) {
  const std::uint64_t offset = round_up(result.shared_bytes, alignment);
  if (offset + bytes > most_shared_bytes)
    throw Error(place, "the shared variables are larger than the limit of 16 MiB");
  result.shared_bytes = offset + bytes;
  return offset;
}

Value* call_library(Builder& builder, StringRef name, ArrayRef<Value*> operands) {
  llvm::Function* callee = builder.GetInsertBlock()->getModule()->getFunction(("ptx_" + name).str());
  if (callee == nullptr || callee->arg_size() != operands.size())
    throw lower::InternalError("the device library has no such function: " + name.str());
  SmallVector<Value*, 6> converted;
  for (auto [operand, parameter] : zip(operands, callee->args()))
    converted.push_back(operand->getType()->isIntegerTy() && parameter.getType()->isIntegerTy()
                            ? builder.CreateZExtOrTrunc(operand, parameter.getType())
                            : builder.CreateBitCast(operand, parameter.getType()));
  Value* result = builder.CreateCall(callee, converted);
  if (!result->getType()->isFloatingPointTy()) return result;
  return builder.CreateBitCast(result, builder.getIntNTy(result->getType()->getScalarSizeInBits()));
}

std::unique_ptr<Module> load_library(LLVMContext& context) {
  const StringRef bytes(reinterpret_cast<const char*>(bitcode), sizeof bitcode);
  std::unique_ptr<Module> module = cantFail(parseBitcodeFile(MemoryBufferRef(bytes, "device library"), context));
  for (llvm::Function& function : make_early_inc_range(*module)) {
    if (!function.isDeclaration()) function.setConvergent();
    StringRef name = function.getName().ltrim('\1');
    if (!name.consume_front("builtin ")) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto& call = cast<CallInst>(*user);
      Builder builder(&call);
      lower::replace_and_erase(call, lower::call_builtin(builder, name.split(' ').first, call.getType(),
                                                         SmallVector<Value*, 4>(call.args())));
    }
  }
  return module;
}

} // namespace spoke::ptx
