// %tid and its kin.
#include "frontend/ptx/context.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

Value* read_vector(Context& c, std::string_view name, unsigned dimension) {
  if (name == "%tid") return dimension < 3 ? c.kernel.thread[dimension] : c.number(0);
  if (name == "%ntid") return dimension < 3 ? c.kernel.block_size[dimension] : c.number(0);
  if (name != "%ctaid" && name != "%nctaid") return nullptr;
  if (dimension == 3) return c.number(0);
  Value* wide =
      lower::call_builtin(c.b, name == "%ctaid" ? "group_id" : "group_count", c.b.getInt64Ty(), c.number(dimension));
  return c.b.CreateTrunc(wide, c.b.getInt32Ty(), "", true, true);
}

/// OpenCL has no clock. This one advances as it is read, so that a loop that waits for it ends.
Value* read_clock(Context& c) {
  AllocaInst* readings = c.construction.state("clock");
  Value* count = c.b.CreateAdd(c.b.CreateLoad(c.b.getInt32Ty(), readings), c.number(1));
  c.b.CreateStore(count, readings);
  return c.b.CreateShl(c.b.CreateZExt(count, c.b.getInt64Ty()), 6);
}

Value* read_lane_mask(Context& c, std::string_view relation) {
  Value* own = c.b.CreateShl(c.number(1), c.kernel.lane);
  Value* below = c.b.CreateSub(own, c.number(1));
  if (relation == "eq") return own;
  if (relation == "lt" || relation == "ge") return relation == "lt" ? below : c.b.CreateNot(below);
  Value* up_to = c.b.CreateOr(own, below);
  return relation == "le" ? up_to : relation == "gt" ? c.b.CreateNot(up_to) : nullptr;
}

} // namespace

Value* read_special_register(Context& c, const Operand& operand) {
  const std::string_view name = operand.text;
  if (!operand.component.empty()) {
    const std::size_t dimension = std::string_view("xyzw").find(operand.component);
    return operand.component.size() == 1 && dimension < 4 ? read_vector(c, name, dimension) : nullptr;
  }
  if (name == "%laneid") return c.kernel.lane;
  if (name == "%warpid") return c.b.CreateLShr(c.kernel.flat_thread, 5);
  if (name == "%nwarpid") return c.number(most_block_threads / 32);
  if (name.starts_with("%lanemask_")) return read_lane_mask(c, name.substr(10));
  if (name == "%smid" || name.starts_with("%envreg")) return c.number(0);
  if (name == "%nsmid") return c.number(1);
  if (name == "%gridid") return c.b.getInt64(0);
  if (name == "%clock64" || name == "%globaltimer") return read_clock(c);
  if (name == "%clock" || name == "%globaltimer_lo") return c.lane_of(read_clock(c), 32, 0);
  if (name == "%clock_hi" || name == "%globaltimer_hi") return c.lane_of(read_clock(c), 32, 1);
  if (name != "%dynamic_smem_size" && name != "%total_smem_size") return nullptr;
  Value* dynamic = c.kernel.read_closure(c.b.getInt32Ty(), c.kernel.signature.hidden_offset() +
                                                               offsetof(HiddenArguments, dynamic_shared_bytes));
  if (name == "%dynamic_smem_size") return dynamic;
  return c.b.CreateAdd(dynamic, marker::call_pure(c.b, marker::dynamic_shared, c.b.getInt32Ty()));
}

} // namespace spoke::ptx
