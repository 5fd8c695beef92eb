// Lets an out-of-order queue's large copies run beside its kernels, and beside copies in the other direction.
#pragma once

#include "runtime/core/batch.hpp"

namespace spoke::core {

class Stream;

/// A program that has never named a dependency may be counting on the order of its submissions, as works by luck
/// elsewhere. Its copy passes only work that has no pointer into the same memory, and nothing passes the copy.
/// The queue's lock guards it.
class CopyLanes {
public:
  CopyLanes(Device& device, bool profiling) : device_(device), profiling_(profiling) {}
  CopyLanes(const CopyLanes&) = delete;
  CopyLanes& operator=(const CopyLanes&) = delete;
  ~CopyLanes();

  /// Null if the submission belongs in the queue's own stream. It must see every submission.
  Stream* stream_for(const Submission& submission, const Batch& batch, Stream& own);
  /// Whether a submission must wait for the copies that went before, though it does not say so.
  bool keeps_order() const { return !names_dependencies_ && (lanes_[0] != nullptr || lanes_[1] != nullptr); }
  const std::array<Stream*, 2>& streams() const { return lanes_; }

private:
  void note_pointers(const Batch& batch);
  bool may_be_in_use(const void* start) const;

  Device& device_;
  const bool profiling_;
  std::array<Stream*, 2> lanes_{};
  bool names_dependencies_ = false;
  /// Those of the work that may not have finished. Null stands for any.
  std::vector<const void*> pointers_;
};

} // namespace spoke::core
