// One kernel, or one run of kernels that can be fused, at one class of sizes on one device: the unit of tuning.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/core/tuning/candidates.hpp"
#include "runtime/core/tuning/stopwatch.hpp"

#include <list>
#include <mutex>

namespace spoke::core {

class Stream;

/// Launches that may run as one.
struct Run {
  std::span<const LaunchStep* const> parts;
  /// A word for each argument of the one kernel, or of the fused one.
  std::span<const std::uint64_t> arguments;
  /// For several parts: which of those each of their arguments is, one part after another.
  std::span<const std::uint32_t> slots;
  PointerFacts pointers;
};

/// Never destroyed. Thread safe.
class Site {
public:
  /// Null once a process has made too many.
  static Site* of(const Run& run);
  /// For the exit. Takes in the last times, makes the builds that waited for it, and writes what is new to the cache.
  static void finish_all(bool may_build);

  /// Enqueues each launch of the run once, in the best way known or in one that is on trial. `enqueue_part` does so for
  /// a part by itself. `may_time` allows a trial, and needs `queue` to be the stream's own.
  /// Returns whether the site has settled.
  bool launch(const Run& run, Stream& stream, opencl::CommandQueue& queue, bool may_time,
              const std::function<void(const LaunchStep&, opencl::CommandQueue&)>& enqueue_part);

private:
  struct Decision {
    /// Null for the kernels as written.
    BuiltKernel* kernel = nullptr;
    Shape shape{};
    std::optional<std::size_t> trial{};
  };
  struct Trial {
    std::size_t contestant;
    double items;
    Lap lap;
  };

  explicit Site(const Run& run);
  Occasion occasion_of(const Run& run);
  Decision decide(const Run& run, bool may_time);
  Decision force(const Occasion& occasion);
  void observe(const Run& run);
  void collect_trials();
  bool is_ready_to_plan() const;
  void plan_next_round(const Occasion& occasion);
  BuiltKernel* loaded(std::size_t contestant);
  std::vector<std::size_t> missing_builds() const;
  void request_builds();
  void build(std::size_t contestant);
  void accept(std::size_t contestant, BuiltKernel& kernel);
  std::string verdict() const;
  void save();
  /// Returns the contestants to build.
  std::vector<std::size_t> finish();

  const Device& device_;
  Variant variant_;
  std::vector<const Tunable*> parts_;
  const std::vector<std::uint32_t> slots_;
  const unsigned dimensions_;
  /// Says what the size class is, and names the entry in the cache.
  std::string sizes_, key_;

  std::mutex mutex_;
  /// The one part, or all of them fused. Made when it is first needed.
  const Tunable* subject_ = nullptr;
  Contest contest_;
  double items_in_process_ = 0;
  bool is_changed_ = false, has_run_before_ = false;
  std::atomic<bool> is_settled_{false};
  /// By contestant.
  std::map<std::size_t, BuiltKernel*> kernels_;
  std::set<std::size_t> requested_;
  std::list<Trial> trials_;
  /// So that the next round can be planned at the exit: the last part, and the rest of the Run.
  std::optional<std::tuple<LaunchStep, std::vector<std::uint64_t>, PointerFacts>> last_trial_;
};

} // namespace spoke::core
