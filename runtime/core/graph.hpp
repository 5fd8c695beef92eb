// Holds work back until what it depends on allows it to start.
//
// Device work goes to its stream as soon as the driver can enforce the rest of its dependencies. That leaves host
// tasks, host accesses and other platforms' work to be waited for here. Locks are taken in the order queue, graph,
// migration, stream.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/core/event_state.hpp"

namespace spoke::core {

struct Work {
  /// Gets the errors, unless the work is a copy of a buffer's bytes.
  std::shared_ptr<Queue> queue;
  /// Null for host work.
  Stream* stream = nullptr;
  Batch batch{std::pmr::get_default_resource()};
  std::vector<std::shared_ptr<void>> temporaries;
  /// Host work without a task is done as soon as it is ready.
  std::function<void()> task;
};

/// An object of this class is a lock on the one graph, which also guards the state of all buffers.
class Graph {
public:
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  void add(const EventPtr& event, Work work, std::span<const EventPtr> dependencies);

  /// Adds a host access of this thread, which is done after close() and its dependencies.
  void open(const EventPtr& event, std::span<const EventPtr> dependencies);
  void close(const EventPtr& event);
  /// Whether it is a host access or host task of this thread, so that waiting for it here would never end.
  bool is_held_by_this_thread(const Event& event) const;

  /// Once these are complete, so is all that was submitted to any queue so far.
  std::vector<EventPtr> unfinished_work() const;
  /// Grows whenever held work starts or ends.
  std::uint64_t progress() const;
  /// Marks all held work as done, without running it.
  void abandon();

  /// A host task's captures may hold the last handle of a buffer that the task uses. Whatever then waits for that
  /// buffer calls this first, with no lock held, to complete the task if it is only being destroyed.
  static void complete_finishing_task();

private:
  struct Node;
  struct State;

  void depend(Node& node, const EventPtr& dependency);
  void unblock(Node& node);
  void start_ready();
  void start(Node& node);
  void retire(const Event& event);
  void complete(Event& event);
  static void run_task(const EventPtr& event, const std::shared_ptr<Queue>& queue, std::function<void()>& task);
  static void watch(Stream* stream);

  State& state_;
  std::vector<Node*> ready_;
  /// Destroyed after unlocking, since users' destructors may call back.
  std::vector<Work> finished_;
};

} // namespace spoke::core
