// OpenCL cannot abort a kernel. A trap leaves its code where the runtime looks for it, and the work-item ends.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace spoke::lower {

void record_traps(Function& function, spirv::Manifest& manifest, const DescribeLocation& describe) {
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    if (builtin_name(*call) != "trap") continue;
    const std::string place = describe(call->getDebugLoc().get());
    const std::string message = (place.empty() ? "" : place + ": ") + note_of(*call).str();
    // A hash, so that separately compiled functions agree on codes. Zero means no trap.
    const spirv::Trap trap{static_cast<std::uint32_t>(xxh3_64bits(message)) | 1U, message};
    if (!is_contained(manifest.traps, trap)) manifest.traps.push_back(trap);
    IRBuilder<> builder(call);
    builder.CreateStore(builder.getInt32(trap.code),
                        call_argument(builder, builder.getPtrTy(), spirv::ArgumentKind::trap_record));
    call->eraseFromParent();
  }
  for (UnreachableInst* end : all_of_kind<UnreachableInst>(function)) {
    IRBuilder<>(end).CreateRetVoid();
    end->eraseFromParent();
  }
}

} // namespace spoke::lower
