// Collects a thread's submissions.
#include "runtime/core/recording.hpp"

#include "runtime/core/event_state.hpp"
#include "runtime/core/replay_state.hpp"

namespace spoke::core {
namespace {

thread_local Recording* current = nullptr;

} // namespace

Recording::Recording(const Queue& queue, const std::function<void()>& submit) : queue_(&queue) {
  refuse("start another recording");
  current = this;
  const std::exception_ptr failure = failure_of(submit);
  current = nullptr;
  if (failure) std::rethrow_exception(failure);
  for (Entry& entry : entries)
    if (entry.requirements.empty() && entry.batch.steps.size() > 1)
      entry.batch.replay = std::make_shared<ReplayState>();
}

Recording* Recording::under_way() { return current; }

void Recording::refuse(const char* action) {
  if (current != nullptr)
    throw Error(ErrorKind::invalid,
                std::string("cannot ") + action +
                    " while commands are being recorded, as those do not run until they are replayed");
}

EventPtr Recording::add(const Submission& submission, const Batch& batch) {
  if (submission.replay != nullptr) refuse("replay");
  const auto is_plain = [](const auto& work) { return work.requirements.empty() && !work.host_task && !work.on_host; };
  if (entries.empty() || !is_plain(entries.back()) || !is_plain(submission))
    entries.push_back({.host_task = submission.host_task,
                       .requirements = {submission.requirements.begin(), submission.requirements.end()},
                       .on_host = submission.on_host});
  Batch& kept = entries.back().batch;
  kept.steps.insert(kept.steps.end(), batch.steps.begin(), batch.steps.end());
  kept.keep_alive.insert(kept.keep_alive.end(), batch.keep_alive.begin(), batch.keep_alive.end());
  kept.placement = batch.placement;
  temporaries.insert(temporaries.end(), submission.temporaries.begin(), submission.temporaries.end());
  for (const EventPtr& dependency : submission.dependencies)
    if (dependency && !dependency->is_complete()) dependencies.push_back(dependency);

  auto event = std::make_shared<Event>();
  event->is_recorded = true;
  event->advance(Event::Stage::done);
  return event;
}

std::vector<std::shared_ptr<void>> Recording::lock_buffers() const {
  std::vector<std::shared_ptr<void>> locked;
  for (const std::weak_ptr<void>& buffer : buffers_)
    if (!locked.emplace_back(buffer.lock()))
      throw Error(ErrorKind::invalid, "cannot replay commands that use a buffer which has since been destroyed");
  return locked;
}

} // namespace spoke::core
