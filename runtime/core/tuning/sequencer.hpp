// Follows a stream's launches, finds the runs of them that may be fused, and hands each run to its site.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/core/tuning/footprint.hpp"
#include "runtime/core/tuning/tunable.hpp"

namespace spoke::opencl {
class CommandQueue;
}

namespace spoke::core {

class Stream;

/// The stream's lock guards it. A launch is examined, and then held or sent.
class Sequencer {
public:
  explicit Sequencer(Stream& stream);

  /// Whether the launch can join the held ones, if there are any. If not, send those first.
  /// Within a replay, nobody can see when a launch runs.
  bool examine(const LaunchStep& step, bool is_in_replay);
  /// Whether another could be fused with the examined launch; and whether one is also likely to follow.
  bool may_lead() const;
  bool expects_sequel(const LaunchStep& step) const;
  void hold(const LaunchStep& step);
  /// Enqueues the held launches, and `step` with them unless it is null. They are no longer held even if this throws.
  void send(const LaunchStep* step, bool may_time);
  /// Something other than a launch comes next. None is held.
  void interrupt(const char* reason) { interruption_ = reason; }
  bool is_holding() const { return !held_.empty(); }
  /// Counts the launches that the tuner may yet find a better way to run.
  std::uint64_t open_decisions() const { return open_decisions_; }

private:
  struct Examined {
    /// Null if the launch is to run as it is.
    const Tunable* kernel = nullptr;
    std::vector<std::uint64_t> arguments;
    Footprint footprint;
  };

  void look_at(const LaunchStep& step, Examined& examined);
  const char* obstacle_to_joining(const LaunchStep& step, bool is_in_replay) const;
  bool has_room_for(const Tunable& kernel) const;
  void explain(const LaunchStep& step, const char* obstacle);
  void add_to_run(const LaunchStep& step);
  void assign_slots(const LaunchStep& step);
  void send_alone(const LaunchStep& step, const Examined& examined, opencl::CommandQueue& queue, bool may_time);

  Stream& stream_;
  const bool is_on_;
  Examined next_, spare_;
  std::uint64_t open_decisions_ = 0;

  // The run that is held, or else the last that was sent.
  std::vector<LaunchStep> held_;
  std::vector<const LaunchStep*> parts_;
  /// Its `kernel` is the last part's, and its `arguments` are the first part's.
  Examined run_;
  const BuiltKernel* last_kernel_ = nullptr;
  unsigned dimensions_ = 0;
  Extents range_{}, local_{};
  bool has_groups_ = false;
  std::size_t instructions_ = 0;
  const char* interruption_ = nullptr;

  // The fused kernel's arguments.
  struct Part {
    const Tunable* kernel;
    std::size_t first_slot;
  };
  std::vector<Part> bound_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> words_;
  std::vector<spirv::Argument> kinds_;
  std::set<std::tuple<const Tunable*, const Tunable*, const char*>> explained_;
};

} // namespace spoke::core
