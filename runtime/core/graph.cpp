// Holds work back until what it depends on allows it to start.
#include "runtime/core/graph.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/shutdown.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/workers.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace spoke::core {
namespace {

constexpr std::size_t most_running_host_tasks = 256;

/// Unlike std::thread::id, never used again for a later thread.
std::uint64_t this_thread() {
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t number = ++threads;
  return number;
}

thread_local Event* finishing_task = nullptr;

} // namespace

struct Graph::Node {
  EventPtr event;
  Work work;
  /// Starts at one, which whoever adds the node takes away.
  std::size_t blockers = 1;
  /// Issued dependencies that the driver will wait for.
  std::vector<EventPtr> driver_waits{};
  std::vector<Node*> dependents{};
};

struct Graph::State {
  struct Watch {
    EventPtr event;
    Node* dependent;
  };

  std::mutex mutex;
  /// All events that are neither issued nor done.
  std::unordered_map<const Event*, Node> nodes;
  /// By position. A stream is here while a thread watches it.
  std::unordered_map<Stream*, std::multimap<std::uint64_t, Watch>> watches;
  std::uint64_t progress = 0;
  Workers host_tasks{most_running_host_tasks}, watchers{SIZE_MAX};
};

Graph::Graph() : state_(immortal<State>()) { state_.mutex.lock(); }

Graph::~Graph() { state_.mutex.unlock(); }

void Graph::add(const EventPtr& event, Work work, std::span<const EventPtr> dependencies) {
  Node& node = state_.nodes.emplace(event.get(), Node{event, std::move(work)}).first->second;
  for (const EventPtr& dependency : dependencies) depend(node, dependency);
  if (event->holder == 0) unblock(node);
  start_ready();
}

void Graph::open(const EventPtr& event, std::span<const EventPtr> dependencies) {
  event->holder = this_thread();
  add(event, {}, dependencies);
}

void Graph::close(const EventPtr& event) {
  unblock(state_.nodes.at(event.get()));
  start_ready();
}

bool Graph::is_held_by_this_thread(const Event& event) const { return event.holder == this_thread(); }

void Graph::depend(Node& node, const EventPtr& dependency) {
  if (dependency->precedes(node.work.stream)) return;
  if (!dependency->is_issued()) {
    state_.nodes.at(dependency.get()).dependents.push_back(&node);
    ++node.blockers;
    return;
  }
  Stream* stream = dependency->stream;
  if (node.work.stream != nullptr && node.work.stream->shares_context_with(*stream)) {
    node.driver_waits.push_back(dependency);
    return;
  }
  stream->pin(*dependency);
  const auto [watches, is_new] = state_.watches.try_emplace(stream);
  watches->second.emplace(dependency->position, State::Watch{dependency, &node});
  ++node.blockers;
  if (is_new) state_.watchers.run([stream] { watch(stream); });
}

void Graph::unblock(Node& node) {
  if (--node.blockers == 0) ready_.push_back(&node);
}

/// A loop and not a recursion, since one host task can hold back any number of commands.
void Graph::start_ready() {
  // Starting a node can add more.
  for (std::size_t next = 0; next < ready_.size(); ++next) start(*ready_[next]);
  ready_.clear();
}

void Graph::start(Node& node) {
  Event& event = *node.event;
  Work& work = node.work;
  ++state_.progress;
  if (event.stage == Event::Stage::done) {
    retire(event);
  } else if (work.stream != nullptr) {
    try {
      work.stream->issue(work.batch, node.event, node.driver_waits);
    } catch (...) {
      if (work.queue && !event.loss) work.queue->add_error(std::current_exception());
    }
    retire(event);
  } else if (work.task) {
    state_.host_tasks.run([event = node.event, queue = work.queue, task = std::exchange(work.task, nullptr)]() mutable {
      run_task(event, queue, task);
    });
  } else {
    if (event.profiled) event.times.started = event.times.ended = host_time();
    complete(event);
  }
}

/// The event has been issued or is done, which changes what its dependents wait for.
void Graph::retire(const Event& event) {
  auto entry = state_.nodes.extract(&event);
  Node& node = entry.mapped();
  for (Node* dependent : node.dependents) {
    depend(*dependent, node.event);
    unblock(*dependent);
  }
  finished_.push_back(std::move(node.work));
}

void Graph::complete(Event& event) {
  ++state_.progress;
  event.advance(Event::Stage::done);
  retire(event);
}

void Graph::run_task(const EventPtr& event, const std::shared_ptr<Queue>& queue, std::function<void()>& task) {
  {
    const Graph graph;
    event->holder = this_thread();
    if (event->stage == Event::Stage::held) event->stage = Event::Stage::running;
  }
  event->times.started = host_time();
  try {
    const TraceSpan span("host task");
    finish_work_if_thread_exits();
    return_migrants();
    task();
  } catch (...) {
    if (event->loss)
      event->loss->record(std::current_exception());
    else if (queue)
      queue->add_error(std::current_exception());
  }
  event->times.ended = host_time();
  finishing_task = event.get();
  task = nullptr;
  complete_finishing_task();
}

void Graph::complete_finishing_task() {
  if (Event* event = std::exchange(finishing_task, nullptr)) {
    Graph graph;
    graph.complete(*event);
    graph.start_ready();
  }
}

void Graph::watch(Stream* stream) {
  for (EventPtr earliest;; stream->wait(*earliest)) {
    Graph graph;
    auto& watches = graph.state_.watches.at(stream);
    for (; !watches.empty() && stream->has_reached(watches.begin()->first); watches.erase(watches.begin()))
      graph.unblock(*watches.begin()->second.dependent);
    graph.start_ready();
    if (watches.empty()) {
      graph.state_.watches.erase(stream);
      return;
    }
    earliest = watches.begin()->second.event;
  }
}

std::vector<EventPtr> Graph::unfinished_work() const {
  std::vector<EventPtr> events = Stream::unfinished_tails();
  const auto is_submitted = [](const Node* node) { return node->work.queue != nullptr; };
  for (const auto& [event, node] : state_.nodes)
    if (is_submitted(&node) && std::ranges::none_of(node.dependents, is_submitted)) events.push_back(node.event);
  return events;
}

std::uint64_t Graph::progress() const { return state_.progress; }

void Graph::abandon() {
  for (auto& [event, node] : state_.nodes) node.event->advance(Event::Stage::done);
}

} // namespace spoke::core
