// Reads a plan of failures and counts calls against it.
#include "tests/strict/layer/injection.hpp"

namespace strict {
namespace {

struct Plan {
  /// Not the layer's lock, so that a query need not wait for another thread's kernel.
  std::mutex mutex;
  std::string function;
  long calls_left = 0;
  bool lasts = false;
  cl_int status = CL_OUT_OF_RESOURCES;
  const char* last = nullptr;
};

bool skip(std::istream& text, char expected) { return text.peek() == expected && text.get() == expected; }

} // namespace

void inject(const char* description) {
  Plan& plan = immortal<Plan>();
  const std::lock_guard lock(plan.mutex);
  plan.function.clear();
  plan.last = nullptr;
  if (*description == '\0') return;

  std::istringstream text(description);
  bool valid = std::getline(text, plan.function, ':') && text >> plan.calls_left && plan.calls_left > 0;
  plan.lasts = skip(text, '+');
  plan.status = CL_OUT_OF_RESOURCES;
  if (skip(text, ':')) valid = valid && text >> plan.status && plan.status < 0;
  if (!valid || text.peek() != EOF)
    refuse("'", description, "' is not a plan of the form FUNCTION:N[+][:NEGATIVE_STATUS]");
}

cl_int injected_status(const char* function) {
  Plan& plan = immortal<Plan>();
  const std::lock_guard lock(plan.mutex);
  if (plan.function != function && plan.function != "any") return CL_SUCCESS;
  --plan.calls_left;
  if (plan.calls_left > 0 || (plan.calls_left < 0 && !plan.lasts)) return CL_SUCCESS;
  plan.last = function;
  return plan.status;
}

bool is_plan_lasting() {
  Plan& plan = immortal<Plan>();
  const std::lock_guard lock(plan.mutex);
  return !plan.function.empty() && plan.lasts;
}

const char* last_injected() {
  Plan& plan = immortal<Plan>();
  const std::lock_guard lock(plan.mutex);
  return plan.last;
}

} // namespace strict
