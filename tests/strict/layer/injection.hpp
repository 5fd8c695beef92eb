// Makes chosen calls fail.
#pragma once

#include "tests/strict/layer/layer.hpp"

namespace strict {

/// FUNCTION:N[+][:STATUS] fails the Nth call from now, and with + all later ones too. FUNCTION may be `any`.
void inject(const char* plan);

/// Counts a call, and returns the status that it is to fail with, or CL_SUCCESS.
cl_int injected_status(const char* function);

const char* last_injected();

/// Whether the plan is for a driver that stays broken.
bool is_plan_lasting();

} // namespace strict
