// The pipeline for one kernel, top to bottom.
#include "frontend/ptx/translate.hpp"

#include "frontend/lower/lower.hpp"
#include "frontend/lower/optimiser.hpp"
#include "frontend/ptx/frame.hpp"
#include "frontend/ptx/passes/passes.hpp"
#include "frontend/ptx/source_lines.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

/// Returns whether the kernel needs sub-groups of 32.
bool schedule(Kernel& kernel) {
  const bool assumes = kernel.options.native_warps && kernel.options.assumes;
  const auto [at_barriers, at_warp_operations, has_warp_operations] = analyse_convergence(kernel, assumes);
  Translation& result = kernel.result;
  if (at_barriers == Agreement::block && has_warp_operations && kernel.options.native_warps &&
      at_warp_operations != Agreement::none) {
    result.schedule = "sub-groups";
    result.assumes_whole_warps = assumes;
    result.is_flat = !assumes;
    use_sub_groups(kernel);
    return true;
  }
  const bool is_together = at_barriers == Agreement::block && at_warp_operations == Agreement::block;
  result.schedule = !is_together ? "a state machine" : has_warp_operations ? "barriers" : "no warps";
  is_together ? use_barriers(kernel) : use_state_machine(kernel);
  return false;
}

Translation run_pipeline(Program& program, const Function& source, Options options) {
  LLVMContext context;
  const std::unique_ptr<Module> module = load_library(context);
  lower::Optimiser optimiser(*module);
  Kernel kernel(program, source, options, *module);
  const auto step = [&](const char* name, function_ref<void(Kernel&)> run) {
    run(kernel);
    if (std::getenv("SPOKE_DUMP_IR") != nullptr) errs() << "; after " << name << "\n" << kernel.function();
    std::string fault;
    raw_string_ostream stream(fault);
    if (verifyFunction(kernel.function(), &stream))
      throw lower::InternalError(std::string("invalid IR after ") + name + ": " + fault);
    EliminateUnreachableBlocks(kernel.function());
  };
  const auto simplify = [&] {
    step("LLVM's passes", [&](Kernel& k) { lower::inline_calls(k.function(), optimiser); });
  };

  step("build_body", build_body);
  simplify();
  // First, since pointers may be kept in the thread's own memory.
  step("recover_pointers", [](Kernel& k) { recover_pointers(k, true); });
  simplify();
  step("recover_pointers", [](Kernel& k) { recover_pointers(k, false); });
  step("record_messages", record_messages);
  step("pause_spin_loops", pause_spin_loops);
  bool needs_sub_groups = false;
  step("schedule", [&](Kernel& k) { needs_sub_groups = schedule(k); });
  step("resolve_threads", resolve_threads);

  spirv::Image image = lower::lower(kernel.root, optimiser, user_line);
  append_range(image.manifest.traps, kernel.traps);
  if (needs_sub_groups) image.manifest.required_sub_group_size = 32;
  const std::vector<unsigned char> bytes = spirv::encode_image(image);
  kernel.result.image.assign(bytes.begin(), bytes.end());
  return std::move(kernel.result);
}

} // namespace

Translation translate(Program& program, std::string_view kernel, Options options) {
  const Function* source = program.find_kernel(kernel);
  if (source == nullptr) throw Error("there is no kernel named " + quoted(kernel));
  try {
    return run_pipeline(program, *source, options);
  } catch (const lower::Refusal& refusal) {
    throw Error(source->place, std::string("this kernel ") + refusal.what());
  } catch (const lower::InternalError& error) {
    throw Error(source->place, std::string("Spoke failed on this kernel; please report it: ") + error.what());
  }
}

Reply answer(const Request& request) {
  Reply reply;
  try {
    Program program(request.sources);
    if (request.kernel.empty())
      reply.description = program.description();
    else
      reply.translation = translate(program, request.kernel, request.options);
  } catch (const std::exception& error) {
    reply.error = error.what();
  }
  return reply;
}

} // namespace spoke::ptx
