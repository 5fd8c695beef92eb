// Owning handles for the C interface of SPIRV-Tools.
#pragma once

#include <memory>
#include <spirv-tools/libspirv.h>
#include <string>

namespace spoke::spirv {

using ToolsContext = std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)>;

/// With the default, SPIRV-Tools takes the version from the module's header.
inline ToolsContext make_tools_context(spv_target_env environment = SPV_ENV_UNIVERSAL_1_6) {
  return {spvContextCreate(environment), &spvContextDestroy};
}

class ToolsDiagnostic {
public:
  ToolsDiagnostic() = default;
  ToolsDiagnostic(const ToolsDiagnostic&) = delete;
  ToolsDiagnostic& operator=(const ToolsDiagnostic&) = delete;
  ~ToolsDiagnostic() { spvDiagnosticDestroy(diagnostic_); }

  spv_diagnostic* out() { return &diagnostic_; }
  std::size_t line() const { return diagnostic_ != nullptr ? diagnostic_->position.line + 1 : 0; }
  std::string text() const {
    std::string text = diagnostic_ != nullptr ? diagnostic_->error : "SPIRV-Tools gave no reason";
    while (text.ends_with('\n')) text.pop_back();
    return text;
  }

private:
  spv_diagnostic diagnostic_ = nullptr;
};

} // namespace spoke::spirv
