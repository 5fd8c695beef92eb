// The optimisation pipelines. They are light: the driver optimises again, and knows the hardware.
#include "frontend/lower/optimiser.hpp"

#include "frontend/lower/libm.hpp"
#include "frontend/lower/root.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <array>

using namespace llvm;

namespace spoke::lower {
namespace {

// In the order of Optimiser::Effort. None threads jumps, unswitches loops or vectorises.
constexpr std::array<StringLiteral, 6> pipeline_texts{
    "sroa,early-cse,simplifycfg",

    "lower-expect,sroa,early-cse,instcombine<no-verify-fixpoint>,lower-constant-intrinsics,sccp,simplifycfg,sroa,"
    "instcombine<no-verify-fixpoint>,simplifycfg,adce",

    "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,simplifycfg,sroa,"
    "instcombine<no-verify-fixpoint>,loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,sroa,gvn,"
    "memcpyopt,sroa,sccp,instcombine<no-verify-fixpoint>,dse,loop-mssa(licm),adce,simplifycfg,"
    "instcombine<no-verify-fixpoint>",

    "lower-switch",

    // Without the detour through memory, fix-irreducible loses a phi's entry where one block leads into two cycles.
    "reg2mem,fix-irreducible,mem2reg",

    "instsimplify,early-cse,adce",
};

// The optimiser may fold and introduce only the library functions that a device has.
TargetLibraryInfoImpl device_library(const Module& module) {
  TargetLibraryInfoImpl library(module.getTargetTriple());
  const TargetLibraryInfoImpl host = library;
  library.disableAllFunctions();
  for (const std::string& name : libm_functions())
    if (LibFunc function{}; host.getLibFunc(name, function)) library.setAvailable(function);
  return library;
}

} // namespace

struct Optimiser::Pipelines {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  std::array<FunctionPassManager, pipeline_texts.size()> passes;
};

Optimiser::Optimiser(const Module& module) : pipelines_(std::make_unique<Pipelines>()) {
  Pipelines& all = *pipelines_;
  all.functions.registerPass([&] { return TargetLibraryAnalysis(device_library(module)); });
  all.builder.registerModuleAnalyses(all.modules);
  all.builder.registerCGSCCAnalyses(all.components);
  all.builder.registerFunctionAnalyses(all.functions);
  all.builder.registerLoopAnalyses(all.loops);
  all.builder.crossRegisterProxies(all.loops, all.functions, all.components, all.modules);
  for (auto [passes, text] : zip(all.passes, pipeline_texts))
    if (Error error = all.builder.parsePassPipeline(passes, text)) throw InternalError(toString(std::move(error)));
}

Optimiser::~Optimiser() = default;

void Optimiser::run(Function& function, Effort effort) {
  pipelines_->passes[to_underlying(effort)].run(function, pipelines_->functions);
  // Our own passes change functions behind the manager's back.
  pipelines_->functions.clear();
}

} // namespace spoke::lower
