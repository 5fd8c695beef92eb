// Decides from timings which way of running a launch is fastest. All of it is plain data, and is kept between runs.
#pragma once

#include "runtime/core/command.hpp"
#include "spirv/tune/specialise.hpp"

namespace spoke::core {

struct Choice {
  spirv::Rewrites rewrites{};
  /// Of the merged work-items; zeros to keep the launch's own.
  Extents group{};

  bool operator==(const Choice&) const = default;
};

struct Contestant {
  Choice choice{};
  /// The least seconds for each work-item, ever and in this round; zero if there was no trial.
  double cost = 0, recent_cost = 0;
  /// In this round: trials, and launches that it did not fit.
  std::uint32_t trials = 0, misses = 0;
  /// Counted before each, so that one which ends the process is not tried for ever.
  std::uint32_t builds_begun = 0;
  bool is_built = false;
  /// It gets no more trials; and it is never used.
  bool is_out = false, is_barred = false;
  /// Trials whose times have not come in. Not stored.
  std::uint32_t running = 0;
};

class Contest {
public:
  enum class Round : std::uint8_t { baseline, rewrites, refinements, confirmation, settled };
  /// The first contestant: the kernels as they were written, each launched by itself.
  static constexpr std::size_t as_written = 0;
  using Filter = std::function<bool(const Choice&)>;

  Round round = Round::baseline;
  std::vector<Contestant> contestants{{.is_built = true}};
  /// The work-items of all launches so far, and of the latest.
  double items_seen = 0, items = 0;
  /// The arguments that have had one value in all launches so far.
  std::vector<spirv::KnownArgument> steady;

  /// The fastest so far of those that fit. A variant must be clearly faster than the kernels as written.
  std::size_t leader(const Filter& fits) const;
  /// Who is owed a trial, if anyone. It counts a miss for those who do not fit.
  std::optional<std::size_t> next_trial(const Filter& fits);
  void record(std::size_t contestant, double cost);

  bool is_round_over() const;
  /// Starts the next round, in which `newcomers` take part.
  void advance(std::span<const Choice> newcomers);
  double seconds_per_launch(std::size_t contestant) const { return contestants[contestant].cost * items; }

  std::string encode();
  /// Nothing if the bytes are damaged.
  static std::optional<Contest> decode(const std::string& bytes);

private:
  std::uint32_t trials_owed(std::size_t contestant) const;
};

} // namespace spoke::core
