// Follows one work-item through a kernel, knowing only the integers that come from its ids and arguments.
#pragma once

#include "spirv/control_flow.hpp"
#include "spirv/estimate/estimate_work.hpp"

#include <random>

namespace spoke::spirv {

/// The reads, or the writes, through one pointer argument.
struct Traffic {
  double bytes = 0;
  /// Of the offsets that were known.
  std::int64_t lowest = INT64_MAX, highest = INT64_MIN;
  bool has_unknown_offsets = false;
};

class Walker {
public:
  /// The kernel has no calls left.
  Walker(const LinkedKernel& kernel, const LaunchShape& launch);

  /// Adds what the work-item does to the totals, `weight` times.
  void walk(const std::array<std::uint64_t, 3>& id, double weight);

  /// Its `bytes` are left at zero.
  Work work;
  /// Two for each argument, after two for pointers of unknown origin.
  std::vector<Traffic> traffic;
  std::uint64_t steps_taken = 0;

private:
  using Node = ControlFlow::Node;

  struct Value {
    /// For a pointer, its offset from its argument.
    std::uint64_t bits = 0;
    /// One more than that argument's index; zero for none.
    std::uint32_t origin = 0;
    bool is_known = false;
  };

  enum class Action : std::uint8_t { compute, copy, select, offset, builtin, minimum, maximum, access };
  struct Step {
    Action action;
    Op op;
    Word result = 0, a = 0, b = 0, c = 0;
    Word operand_bits = 64, result_bits = 64;
    /// An element's size, or that of an access.
    std::uint64_t bytes = 0;
    bool reads = false, writes = false, is_signed = false;
  };
  struct Stretch {
    std::vector<Step> steps;
    double flops = 0, double_flops = 0;
    /// For each successor, its phis and their new values.
    std::vector<std::vector<std::pair<Word, Word>>> copies;
  };

  void prepare(const Function& function);
  void take(const Step& step, const std::array<std::uint64_t, 3>& id, double weight);
  Value builtin(spv::BuiltIn which, Word dimension, const std::array<std::uint64_t, 3>& id) const;
  std::size_t choose_successor(Node node);

  const Module& module_;
  const LaunchShape& launch_;
  ControlFlow flow_;
  std::vector<Stretch> stretches_;
  /// By id.
  std::vector<Value> values_;
  std::minstd_rand coin_; // NOLINT(bugprone-random-generator-seed): estimates should repeat
};

} // namespace spoke::spirv
