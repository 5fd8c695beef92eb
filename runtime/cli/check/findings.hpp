// Turns Oclgrind's log into a list of distinct faults.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace spoke::cli {

struct FaultPlace {
  /// Empty if the kernel has no line information.
  std::string file;
  unsigned line = 0;
  /// "work-item x=3, y=1"; may be empty.
  std::string who;
};

struct Finding {
  /// "out-of-bounds", "race", "divergent-barrier" or "other".
  std::string kind;
  std::string message;
  /// As the driver names it.
  std::string kernel;
  /// A race has two.
  std::vector<FaultPlace> places;
  /// The rest describes the first of them.
  std::uint64_t count = 1;
};

class Findings {
public:
  void add_line(const std::string& line);
  /// In the order of their first appearance.
  const std::vector<Finding>& finish();
  /// Oclgrind stopped reporting.
  bool is_cut_short() const { return is_cut_short_; }

private:
  void end_report();

  std::vector<std::string> report_;
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> positions_;
  bool is_cut_short_ = false;
};

} // namespace spoke::cli
