// spoke-checks: runs the checks or the benchmarks on the default device, until one fails.
// A failure can leave a driver in any state, so `spoke selftest` starts it again for the rest.
#include "runtime/selftest/check.hpp"
#include "runtime/selftest/protocol.hpp"

#include <iostream>
#include <optional>
#include <sstream>

namespace spoke::selftest {
namespace {

/// The driver may have left a line unfinished.
void say(std::string_view word, const std::string& text) { std::cout << '\n' << word << text << '\n' << std::flush; }

std::vector<Check> all_checks() {
  std::vector<Check> all;
  for (const std::vector<Check>& part : {memory_checks(), group_checks(), number_checks()})
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

void rethrow(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

int run(const std::vector<Check>& checks, std::size_t first) {
  std::optional<sycl::queue> queue;
  for (std::size_t index = first; index < checks.size(); ++index) {
    say(started, checks[index].name);
    try {
      if (!queue) queue.emplace(rethrow, sycl::property::queue::in_order());
      const std::string detail = checks[index].run(*queue);
      queue->wait_and_throw();
      say(passed, detail);
    } catch (const Skip& reason) {
      say(skipped, reason.what());
    } catch (const std::exception& error) {
      say(failed, error.what());
      std::_Exit(1);
    }
  }
  say(finished, "");
  return 0;
}

} // namespace

void throw_wrong(const char* what, std::size_t index, long double got, long double wanted) {
  std::ostringstream text;
  text.precision(20);
  text << what << ' ' << index << " is " << got << ", not " << wanted;
  throw std::runtime_error(text.str());
}

} // namespace spoke::selftest

int main(int count, char** arguments) {
  using namespace spoke::selftest;
  const std::string part = count == 3 ? arguments[1] : "";
  if (part != "checks" && part != "benchmarks" && part != "peaks") {
    std::cerr << "usage: spoke-checks checks|benchmarks|peaks FIRST\nIt is meant to be started by `spoke selftest`.\n";
    return 2;
  }
  return run(part == "checks"  ? all_checks()
             : part == "peaks" ? peaks()
                               : benchmarks(),
             std::strtoul(arguments[2], nullptr, 10));
}
