// Takes places in the IR's line tables back to Clang's files, so that errors look like the compiler's own.
#include "frontend/plugin/clang_source.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace spoke::plugin {
namespace {

class VirtualCallFinder : public DynamicRecursiveASTVisitor {
public:
  VirtualCallFinder(const SourceManager& sources, SourceLocation where) : sources_(sources), where_(where) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(call->getCalleeDecl());
    const SourceLocation here = sources_.getExpansionLoc(call->getExprLoc());
    if (!method || !method->isVirtual() || !sources_.isWrittenInSameFile(here, where_) ||
        sources_.getSpellingLineNumber(here) != sources_.getSpellingLineNumber(where_))
      return true;
    name = method->getQualifiedNameAsString();
    return here != where_;
  }

  std::string name;

private:
  const SourceManager& sources_;
  SourceLocation where_;
};

class ClangSource : public Source {
public:
  ClangSource(Sema& sema, std::vector<Kernel> kernels) : context_(sema.Context), kernels_(std::move(kernels)) {}

  const std::vector<Kernel>& kernels() const override { return kernels_; }

  bool is_user_file(const std::string& file) override {
    const auto [entry, is_new] = user_files_.try_emplace(file, true);
    if (is_new) entry->second = !context_.getSourceManager().isInSystemHeader(locate({file, 1, 1}));
    return entry->second;
  }

  std::string virtual_callee(const Place& place) override {
    const SourceLocation where = locate(place);
    if (where.isInvalid()) return {};
    VirtualCallFinder finder(context_.getSourceManager(), where);
    finder.TraverseAST(context_);
    return finder.name;
  }

  void error(const Place& place, const std::string& text) override { report(DiagnosticsEngine::Error, place, text); }
  void note(const Place& place, const std::string& text) override { report(DiagnosticsEngine::Note, place, text); }

private:
  // Invalid if #line or a prefix map has renamed the file.
  SourceLocation locate(const Place& place) const {
    const SourceManager& sources = context_.getSourceManager();
    const OptionalFileEntryRef file = sources.getFileManager().getOptionalFileRef(place.file);
    if (!file || place.line == 0) return {};
    return sources.translateFileLineCol(*file, place.line, std::max(place.column, 1U));
  }

  void report(DiagnosticsEngine::Level level, const Place& place, const std::string& text) {
    DiagnosticsEngine& diagnostics = context_.getDiagnostics();
    const SourceLocation where = locate(place);
    const bool spell_out = where.isInvalid() && !place.file.empty();
    diagnostics.Report(where, diagnostics.getCustomDiagID(level, "%0"))
        << (spell_out ? place.file + ":" + std::to_string(place.line) + ": " + text : text);
  }

  ASTContext& context_;
  std::vector<Kernel> kernels_;
  std::map<std::string, bool> user_files_;
};

} // namespace

std::unique_ptr<Source> make_source(Sema& sema, std::vector<Kernel> kernels) {
  return std::make_unique<ClangSource>(sema, std::move(kernels));
}

} // namespace spoke::plugin
