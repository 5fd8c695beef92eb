// Runs a contest on the program's own launches.
#include "runtime/core/tuning/site.hpp"

#include "runtime/core/disk_cache.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/launch.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/tuning/background.hpp"
#include "runtime/core/tuning/derived_kernels.hpp"
#include "runtime/core/tuning/notes.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <shared_mutex>
#include <utility>

namespace spoke::core {
namespace {

/// This bounds the tuner's memory, whatever a program launches.
constexpr std::size_t most_sites = 2048;
/// A shorter launch is mostly the driver's overhead, which only fusion can save.
constexpr double least_launch_seconds = 50e-6;
/// A build takes longer than this, so a site that has not run as long, over all runs, gets none.
constexpr double least_total_seconds = 5e-3;
/// Builds take a core from the program, and hold up the driver's other builds. For a site that runs for less than this,
/// they wait for the exit of a program that has shown that it is run again.
constexpr double least_seconds_in_process = 0.15;
constexpr std::chrono::milliseconds time_at_exit{1500};
constexpr std::uint32_t most_builds_begun = 2;

struct Sites {
  std::shared_mutex mutex;
  std::map<spirv::ContentHash, std::unique_ptr<Site>> by_hash;
};

/// A reduction's launch has a shape of its own.
const Extents& elements_of(const LaunchStep& step) { return step.visited[0] != 0 ? step.visited : step.range; }

double items_in(const Run& run) {
  const Extents& extents = elements_of(*run.parts.back());
  return static_cast<double>(extents[0] * extents[1] * extents[2]);
}

/// The same in every run of a program. All of a site's variants rely on what its first launches proved of their
/// pointers, so launches that differ in that need sites of their own.
std::array<std::uint64_t, 8> size_class_of(const Run& run) {
  const LaunchStep& step = *run.parts.back();
  std::array<std::uint64_t, 8> words{step.dimensions,
                                     (run.pointers.have_no_alias ? 1U : 0U) | (run.pointers.are_aligned ? 2U : 0U)};
  for (std::size_t d = 0; d < 3; ++d) {
    words[2 + d] = std::bit_ceil(elements_of(step)[d]);
    words[5 + d] = step.has_groups ? step.local[d] : 0;
  }
  return words;
}

} // namespace

Site* Site::of(const Run& run) {
  std::array<std::uint64_t, 1024> words;
  auto* end = std::ranges::copy(size_class_of(run), words.data()).out;
  if (run.parts.size() + run.slots.size() > static_cast<std::size_t>(words.data() + words.size() - end)) return nullptr;
  for (const LaunchStep* part : run.parts) *end++ = reinterpret_cast<std::uintptr_t>(part->kernel);
  end = std::ranges::copy(run.slots, end).out;
  const spirv::ContentHash hash = spirv::hash_bytes(
      {reinterpret_cast<const unsigned char*>(words.data()), reinterpret_cast<const unsigned char*>(end)});

  auto& sites = immortal<Sites>();
  {
    const std::shared_lock lock(sites.mutex);
    if (const auto known = sites.by_hash.find(hash); known != sites.by_hash.end()) return known->second.get();
    if (sites.by_hash.size() >= most_sites) return nullptr;
  }
  std::unique_ptr<Site> fresh(new Site(run));
  const std::lock_guard lock(sites.mutex);
  return sites.by_hash.try_emplace(hash, std::move(fresh)).first->second.get();
}

Site::Site(const Run& run)
    : device_(run.parts.front()->kernel->device), slots_(run.slots.begin(), run.slots.end()),
      dimensions_(run.parts.back()->dimensions) {
  key_ = "tuning " + cache_key_for(device_.capabilities()) + name_of(device_.route());
  for (const LaunchStep* part : run.parts) {
    parts_.push_back(part->kernel->code.tunable());
    variant_.pointer_offsets |= part->kernel->variant.pointer_offsets;
    variant_.large_allocations |= part->kernel->variant.large_allocations;
    key_ += parts_.back()->identity;
  }
  const auto size_class = size_class_of(run);
  for (const std::uint64_t word : size_class) key_ += ' ' + std::to_string(word);
  for (const std::uint32_t slot : slots_) key_ += ',' + std::to_string(slot);
  key_ += std::to_string(int{variant_.pointer_offsets} + 2 * int{variant_.large_allocations});
  sizes_ = "up to " + describe_extents({size_class[2], size_class[3], size_class[4]}, run.parts.front()->dimensions);

  if (tuning_mode().is_forced) return;
  if (const std::optional<std::string> bytes = DiskCache::of_user().load(key_))
    contest_ = Contest::decode(*bytes).value_or(Contest());
  has_run_before_ = contest_.items_seen != 0;
  for (Contestant& contestant : contest_.contestants)
    contestant.is_barred |= !contestant.is_built && contestant.builds_begun >= most_builds_begun;
}

Occasion Site::occasion_of(const Run& run) {
  if (subject_ == nullptr) subject_ = parts_.size() == 1 ? parts_.front() : &fused_kernel(parts_, slots_);
  const LaunchStep& step = *run.parts.back();
  return {*subject_,  run.arguments,   step.dimensions,     step.range,
          step.local, step.has_groups, step.kernel->limits, run.pointers};
}

void Site::observe(const Run& run) {
  if (contest_.items_seen == 0) {
    const bool is_fused = parts_.size() > 1;
    std::size_t first_slot = 0;
    for (const Tunable* part : parts_) {
      for (const std::uint32_t own : part->summary.steering_arguments) {
        const std::uint32_t index = is_fused ? slots_[first_slot + own] : own;
        const spirv::KnownArgument known{index, run.arguments[index]};
        if (std::ranges::count(contest_.steady, known) == 0) contest_.steady.push_back(known);
      }
      first_slot += part->linked.manifest.arguments.size();
    }
  }
  std::erase_if(contest_.steady,
                [&](const spirv::KnownArgument& known) { return run.arguments[known.index] != known.value; });
  contest_.items = items_in(run);
  contest_.items_seen += contest_.items;
  is_changed_ = true;
}

void Site::collect_trials() {
  trials_.remove_if([&](const Trial& trial) {
    Contestant& contestant = contest_.contestants[trial.contestant];
    try {
      const std::optional<double> seconds = trial.lap.seconds();
      if (!seconds) return false;
      contest_.record(trial.contestant, *seconds / trial.items);
    } catch (const Error&) {
      // The stream reports the failure.
      contestant.is_out = true;
    }
    --contestant.running;
    return is_changed_ = true;
  });
}

bool Site::is_ready_to_plan() const {
  return contest_.is_round_over() && contest_.contestants.front().cost * contest_.items_seen >= least_total_seconds;
}

void Site::plan_next_round(const Occasion& occasion) {
  const std::size_t best = contest_.leader([](const Choice&) { return true; });
  const bool is_short = contest_.seconds_per_launch(best) < least_launch_seconds * static_cast<double>(parts_.size());
  std::vector<Choice> newcomers;
  if (contest_.round == Contest::Round::baseline) {
    newcomers = first_candidates(occasion, contest_.steady);
    if (is_short) newcomers.resize(std::min<std::size_t>(newcomers.size(), parts_.size() > 1 ? 1 : 0));
  } else if (contest_.round == Contest::Round::rewrites && !is_short &&
             (parts_.size() == 1 || best != Contest::as_written)) {
    newcomers = refinements_of(contest_.contestants[best].choice, occasion);
  }
  contest_.advance(newcomers);
  is_changed_ = true;
  if (contest_.round != Contest::Round::settled) return;
  const TraceSpan span("settled", [&] { return subject_->linked.manifest.name + ", " + sizes_ + ": " + verdict(); });
  save();
}

void Site::accept(std::size_t contestant, BuiltKernel& kernel) {
  kernels_[contestant] = &kernel;
  contest_.contestants[contestant].is_built = true;
  contest_.contestants[contestant].builds_begun = 0;
}

BuiltKernel* Site::loaded(std::size_t index) {
  if (const auto known = kernels_.find(index); known != kernels_.end()) return known->second;
  Contestant& contestant = contest_.contestants[index];
  if (!contestant.is_built) return nullptr;
  contestant.is_built = false;
  try {
    BuiltKernel* kernel = specialised_kernel(*subject_, contestant.choice.rewrites).cached_for(device_, variant_);
    if (kernel != nullptr) accept(index, *kernel);
    return kernel;
  } catch (const std::runtime_error&) {
    contestant.is_barred = true;
    return nullptr;
  }
}

std::vector<std::size_t> Site::missing_builds() const {
  const std::size_t best = contest_.leader([](const Choice&) { return true; });
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < contest_.contestants.size(); ++i)
    if (const Contestant& one = contest_.contestants[i]; !one.is_built && !one.is_barred && (!one.is_out || i == best))
      missing.push_back(i);
  return missing;
}

void Site::request_builds() {
  // Fusion nearly always pays, and soon.
  const bool is_first_fusion = parts_.size() > 1 && contest_.round == Contest::Round::rewrites;
  if (!is_first_fusion && contest_.contestants.front().cost * items_in_process_ < least_seconds_in_process) return;
  for (const std::size_t i : missing_builds())
    if (requested_.insert(i).second) build_in_background([this, i] { build(i); });
}

void Site::build(std::size_t index) {
  std::unique_lock lock(mutex_);
  const spirv::Rewrites rewrites = contest_.contestants[index].choice.rewrites;
  ++contest_.contestants[index].builds_begun;
  save();
  lock.unlock();
  try {
    BuiltKernel& kernel = specialised_kernel(*subject_, rewrites).built_for(device_, variant_);
    lock.lock();
    accept(index, kernel);
  } catch (const std::exception& error) {
    const TraceSpan span("variant refused", [&] { return describe(rewrites) + ": " + error.what(); });
    if (!lock.owns_lock()) lock.lock();
    contest_.contestants[index].is_barred = true;
  }
  save();
}

Site::Decision Site::force(const Occasion& occasion) {
  const Choice choice = forced_choice(tuning_mode(), occasion, contest_.steady);
  const std::optional<Shape> shape = shape_for(choice, occasion);
  if (!shape || (choice == Choice{} && parts_.size() == 1)) return {};
  return {&specialised_kernel(*subject_, choice.rewrites).built_for(device_, variant_), *shape};
}

Site::Decision Site::decide(const Run& run, bool may_time) {
  const std::lock_guard lock(mutex_);
  items_in_process_ += items_in(run);
  if (contest_.round != Contest::Round::settled) {
    observe(run);
    collect_trials();
  }
  is_settled_ = tuning_mode().is_forced || (contest_.round == Contest::Round::settled && !is_building());
  if (tuning_mode().is_forced) return force(occasion_of(run));
  may_time &= contest_.round != Contest::Round::settled;
  if (contest_.contestants.size() == 1 && !is_ready_to_plan())
    return {.trial = may_time ? contest_.next_trial(nullptr) : std::nullopt};

  const Occasion occasion = occasion_of(run);
  if (is_ready_to_plan()) plan_next_round(occasion);
  request_builds();
  const auto fits = [&](const Choice& choice) { return shape_for(choice, occasion).has_value(); };
  const std::optional<std::size_t> trial = may_time && !is_building() ? contest_.next_trial(fits) : std::nullopt;
  const std::size_t chosen = trial ? *trial : contest_.leader(fits);
  if (chosen == Contest::as_written) return {.trial = trial};
  BuiltKernel* kernel = loaded(chosen);
  if (kernel == nullptr) return {};
  return {kernel, *shape_for(contest_.contestants[chosen].choice, occasion), trial};
}

bool Site::launch(const Run& run, Stream& stream, opencl::CommandQueue& queue, bool may_time,
                  const std::function<void(const LaunchStep&, opencl::CommandQueue&)>& enqueue_part) {
  const Decision decision = decide(run, may_time);
  const LaunchStep& last = *run.parts.back();
  std::array<std::byte, 1024> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
  std::optional<LaunchStep> variant;
  if (decision.kernel != nullptr) {
    const auto closure = parts_.size() == 1 ? std::span<const std::byte>(last.closure) : std::as_bytes(run.arguments);
    variant.emplace(LaunchStep{.kernel = decision.kernel,
                               .closure = {closure.begin(), closure.end(), &memory},
                               .dimensions = last.dimensions,
                               .range = last.range,
                               .global = decision.shape.global,
                               .local = decision.shape.local,
                               .local_bytes = last.local_bytes});
    // A variant may need more registers, and so allow only smaller groups.
    if (!is_within_limits(*variant)) {
      const std::lock_guard lock(mutex_);
      for (const auto& [index, kernel] : kernels_)
        if (kernel == decision.kernel && (!decision.trial || index == decision.trial))
          contest_.contestants[index].is_barred = true;
      variant.reset();
      may_time = false;
    }
  }
  const std::size_t count = variant ? 1 : run.parts.size();
  const auto enqueue = [&](std::size_t i, opencl::CommandQueue& on) {
    variant ? enqueue_launch(*variant, stream, on) : enqueue_part(*run.parts[i], on);
  };
  if (!decision.trial || !may_time) {
    for (std::size_t i = 0; i < count; ++i) enqueue(i, queue);
    return is_settled_;
  }
  const TraceSpan span("trial");
  Lap lap = stream.stopwatch().time(count, enqueue);
  const std::lock_guard lock(mutex_);
  ++contest_.contestants[*decision.trial].running;
  trials_.push_back({*decision.trial, items_in(run), std::move(lap)});
  last_trial_.emplace(last, std::vector(run.arguments.begin(), run.arguments.end()), run.pointers);
  return false;
}

std::string Site::verdict() const {
  const std::size_t best = contest_.leader([](const Choice&) { return true; });
  std::string text = parts_.size() == 1 ? "as written" : "not fused";
  if (best != Contest::as_written) {
    std::array<char, 48> gain{};
    std::snprintf(gain.data(), gain.size(), "; %.2f times as fast",
                  contest_.contestants.front().cost / contest_.contestants[best].cost);
    text =
        (parts_.size() == 1 ? "" : "fused, ") + describe(contest_.contestants[best].choice, dimensions_) + gain.data();
  }
  if (contest_.round != Contest::Round::settled) text += " (still on trial)";
  return text;
}

void Site::save() {
  is_changed_ = false;
  DiskCache::of_user().store(key_, contest_.encode());
  if (subject_ == nullptr) return;
  const std::string run = parts_.size() == 1 ? "" : "in " + subject_->linked.manifest.name + ", ";
  const std::string topic =
      run + sizes_ + " on " + device_.capabilities().name + ", " + name_of(device_.route()) + " route";
  for (const Tunable* part : std::set(parts_.begin(), parts_.end())) take_note(part->identity, {topic, verdict()});
}

std::vector<std::size_t> Site::finish() {
  const std::lock_guard lock(mutex_);
  collect_trials();
  if (last_trial_ && is_ready_to_plan()) {
    const auto& [step, arguments, pointers] = *last_trial_;
    const LaunchStep* const part = &step;
    plan_next_round(occasion_of({{&part, 1}, arguments, {}, pointers}));
  }
  if (is_changed_) save();
  return std::exchange(has_run_before_, false) && subject_ != nullptr ? missing_builds() : std::vector<std::size_t>();
}

void Site::finish_all(bool may_build) {
  stop_building();
  if (tuning_mode().is_forced) return;
  auto& sites = immortal<Sites>();
  const std::shared_lock all(sites.mutex);
  const auto deadline = std::chrono::steady_clock::now() + time_at_exit;
  for (const auto& [hash, site] : sites.by_hash)
    for (const std::size_t contestant : site->finish())
      if (may_build && std::chrono::steady_clock::now() < deadline) site->build(contestant);
  save_notes();
}

} // namespace spoke::core
