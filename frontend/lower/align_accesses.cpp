// GPUs fault on, or silently round down, an address that is not a multiple of the size accessed.
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

void split(Instruction& access, std::uint64_t size, Align alignment) {
  IRBuilder<> builder(&access);
  Type* whole = builder.getIntNTy(8 * size);
  Type* piece = builder.getIntNTy(8 * alignment.value());
  const bool stores = isa<StoreInst>(access);
  Value* bits = stores ? builder.CreateBitOrPointerCast(access.getOperand(0), whole) : Constant::getNullValue(whole);
  for (std::uint64_t done = 0; done < size; done += alignment.value()) {
    Value* address = at_offset(builder, getLoadStorePointerOperand(&access), done);
    if (stores) {
      builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(bits, 8 * done), piece), address, access.isVolatile());
    } else {
      Value* loaded = builder.CreateZExt(builder.CreateLoad(piece, address, access.isVolatile()), whole);
      bits = builder.CreateOr(builder.CreateShl(loaded, 8 * done), bits);
    }
  }
  replace_and_erase(access, stores ? nullptr : builder.CreateBitOrPointerCast(bits, access.getType()));
}

} // namespace

void align_accesses(Function& function) {
  for (Instruction* access : all_of_kind(function)) {
    if (!isa<LoadInst, StoreInst>(access) || access->isAtomic()) continue;
    const std::uint64_t size = function.getDataLayout().getTypeStoreSize(accessed_type(*access));
    const Align alignment = getLoadStoreAlignment(access);
    if (alignment.value() < size && size <= 8) split(*access, size, alignment);
  }
}

} // namespace spoke::lower
