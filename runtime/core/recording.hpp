// Submissions that are checked and built once, and then submitted any number of times.
#pragma once

#include "runtime/core/batch.hpp"

#include <list>

namespace spoke::core {

class Queue;

/// It is replayed, through Submission::replay, in the queue that it was recorded for. Replaying is thread safe.
class Recording {
public:
  /// Consecutive submissions that use no buffer and no host task become one.
  struct Entry {
    Batch batch{std::pmr::get_default_resource()};
    HostTask host_task;
    std::vector<Requirement> requirements;
    bool on_host = false;
  };

  /// What `submit` submits to the queue from this thread is recorded, in order, and not run.
  Recording(const Queue& queue, const std::function<void()>& submit);

  /// The one that this thread is making, if any.
  static Recording* under_way();
  /// Throws ErrorKind::invalid if this thread is recording.
  static void refuse(const char* action);

  bool is_for(const Queue& queue) const { return &queue == queue_; }
  /// Returns an event that stands for no work, and cannot be waited for.
  EventPtr add(const Submission& submission, const Batch& batch);
  /// A replay is refused once this has gone. It is not kept, as a buffer writes its contents back when it goes.
  void watch(std::weak_ptr<void> buffer) { buffers_.push_back(std::move(buffer)); }
  /// Keeps those for a moment. Throws ErrorKind::invalid if one has gone.
  std::vector<std::shared_ptr<void>> lock_buffers() const;

  std::list<Entry> entries;
  /// Work from before the recording that something in it depends on.
  std::vector<EventPtr> dependencies;
  std::vector<std::shared_ptr<void>> temporaries;

private:
  const Queue* queue_;
  std::vector<std::weak_ptr<void>> buffers_;
};

} // namespace spoke::core
