// Reads the trace of this very process, which the test's set-up has asked for.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace tuning_test {

/// The entries that `action` adds.
template <class Action> std::string trace_of(Action action) {
  const char* path = std::getenv("SPOKE_TRACE");
  REQUIRE(path != nullptr);
  std::ifstream file(path, std::ios::ate);
  action();
  std::stringstream entries;
  entries << file.rdbuf();
  return entries.str();
}

inline bool mentions(const std::string& trace, const std::string& text) {
  return trace.find(text) != std::string::npos;
}

} // namespace tuning_test
