// The plugin's entry: looks at the AST before Clang generates code, and at the IR before Clang optimises it.
#include "frontend/plugin/clang_source.hpp"
#include "frontend/plugin/kernel_attributes.hpp"
#include "frontend/plugin/lift_kernels.hpp"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace clang;

namespace spoke::plugin {
namespace {

struct Compilation {
  std::unique_ptr<Source> source;
  /// The line tables exist only for our errors and images.
  bool strips_lines = false;
};

class LiftPass : public llvm::PassInfoMixin<LiftPass> {
public:
  explicit LiftPass(std::shared_ptr<Compilation> compilation) : compilation_(std::move(compilation)) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    if (!compilation_->source) return llvm::PreservedAnalyses::all();
    lift_kernels(module, *compilation_->source);
    // Code that only kernels call need not be compiled for the host, even at -O0.
    if (!compilation_->source->kernels().empty()) llvm::GlobalDCEPass().run(module, analyses);
    if (compilation_->strips_lines) llvm::StripDebugInfo(module);
    return llvm::PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }

private:
  std::shared_ptr<Compilation> compilation_;
};

class KernelFinder : public SemaConsumer, ASTMutationListener {
public:
  explicit KernelFinder(std::shared_ptr<Compilation> compilation) : compilation_(std::move(compilation)) {}

  void InitializeSema(Sema& sema) override { sema_ = &sema; }
  ASTMutationListener* GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const TagDecl* tag) override { adopt_lambda_attributes(*tag); }

  void HandleTranslationUnit(ASTContext& context) override {
    if (sema_ && !context.getDiagnostics().hasErrorOccurred())
      compilation_->source = make_source(*sema_, find_kernels(*sema_));
  }

private:
  std::shared_ptr<Compilation> compilation_;
  Sema* sema_ = nullptr;
};

// Code behind this macro is dropped without a word, since there is no separate pass for the device.
class DeviceOnlyWarning : public PPCallbacks {
public:
  explicit DeviceOnlyWarning(const Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void Ifdef(SourceLocation, const Token& name, const MacroDefinition&) override { check(name); }
  void Ifndef(SourceLocation, const Token& name, const MacroDefinition&) override { check(name); }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token& name, const MacroDefinition&) override { check(name); }
  void Elifndef(SourceLocation, const Token& name, const MacroDefinition&) override { check(name); }
  void Defined(const Token& name, const MacroDefinition&, SourceRange) override { check(name); }

  // A bare name in a condition has no callback of its own.
  void If(SourceLocation, SourceRange condition, ConditionValueKind) override { check(condition); }
  void Elif(SourceLocation, SourceRange condition, ConditionValueKind, SourceLocation) override { check(condition); }

private:
  static constexpr StringRef macro = "__SYCL_DEVICE_ONLY__";

  void check(const Token& name) const {
    if (name.getIdentifierInfo() && name.getIdentifierInfo()->getName() == macro) warn(name.getLocation());
  }

  void check(SourceRange condition) const {
    const SourceManager& sources = preprocessor_.getSourceManager();
    if (condition.isInvalid() || sources.isInSystemHeader(condition.getBegin())) return;
    const StringRef text =
        Lexer::getSourceText(CharSourceRange::getTokenRange(condition), sources, preprocessor_.getLangOpts());
    if (text.contains(macro) && !text.contains("defined")) warn(condition.getBegin());
  }

  void warn(SourceLocation where) const {
    if (preprocessor_.getSourceManager().isInSystemHeader(where)) return;
    DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(where, diagnostics.getCustomDiagID(DiagnosticsEngine::Warning,
                                                          "%0 is never defined: Spoke compiles host and device code in "
                                                          "one pass, so kernels take the host's side of this test"))
        << macro;
  }

  const Preprocessor& preprocessor_;
};

class SpokeAction : public PluginASTAction {
protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    if (!compiler.getLangOpts().CPlusPlus) return std::make_unique<ASTConsumer>();
    const auto compilation = std::make_shared<Compilation>();
    CodeGenOptions& options = compiler.getCodeGenOpts();
    compilation->strips_lines = options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo;
    if (compilation->strips_lines) options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    options.ClearASTBeforeBackend = false;
    options.PassBuilderCallbacks.emplace_back([compilation](llvm::PassBuilder& builder) {
      builder.registerPipelineStartEPCallback([compilation](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(LiftPass(compilation));
      });
    });
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<DeviceOnlyWarning>(compiler.getPreprocessor()));
    watch_for_kernel_attributes(compiler.getPreprocessor());
    return std::make_unique<KernelFinder>(compilation);
  }

  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>&) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<SpokeAction> registration("spoke", "compile SYCL kernels to SPIR-V");

} // namespace
} // namespace spoke::plugin
