// What the copies of a spoke::module share.
#pragma once

#include "runtime/core/foreign_module.hpp"
#include "runtime/core/ptx_module.hpp"
#include "runtime/sycl/shared_object.hpp"

namespace spoke::detail {

/// Either `ptx` and its data are set, or `foreign` is.
struct ModuleState final : shared_object {
  core::Device* device = nullptr;
  core::PtxModule* ptx = nullptr;
  std::shared_ptr<core::PtxData> data;
  core::ForeignModule* foreign = nullptr;
};

} // namespace spoke::detail
