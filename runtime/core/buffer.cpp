// The host's side of buffers: making, accessing and closing them.
#include "runtime/core/buffer.hpp"

#include "runtime/core/buffer_state.hpp"
#include "runtime/core/deferred_release.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/recording.hpp"

#include <cstdio>
#include <utility>

namespace spoke::core {
namespace {

/// Takes the dependencies that this thread itself holds out of the list.
std::vector<EventPtr> take_own(const Graph& graph, Dependencies& dependencies) {
  std::vector<EventPtr> own;
  std::erase_if(dependencies, [&](const EventPtr& event) {
    if (!graph.is_held_by_this_thread(*event)) return false;
    own.push_back(event);
    return true;
  });
  return own;
}

void wait_for_all(const Dependencies& dependencies) {
  for (const EventPtr& event : dependencies) await(*event);
  release_finished();
}

} // namespace

Buffer::Buffer(Options options) : state_(std::make_shared<BufferState>(std::move(options))) {}

Buffer::~Buffer() {
  try {
    close();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spoke: a buffer was not written back: %s\n", error.what());
  }
}

std::size_t Buffer::bytes() const { return state_->options.bytes; }

bool Buffer::written() const {
  const Graph lock;
  return state_->written;
}

void Buffer::set_write_back(bool enabled) {
  const Graph lock;
  state_->write_back = enabled;
}

bool Buffer::report_to_queue(std::exception_ptr error) {
  std::shared_ptr<Queue> queue;
  {
    const Graph lock;
    queue = state_->last_queue.lock();
  }
  if (queue) queue->add_error(std::move(error));
  return queue != nullptr;
}

void Buffer::close() {
  BufferState& state = *state_;
  const Options& options = state.options;
  Dependencies users;
  std::vector<EventPtr> unfinished;
  bool must_wait = false, writes_back = false;
  {
    Graph graph;
    if (std::exchange(state.closed, true)) return;
    const ByteRange all{0, options.bytes};
    writes_back = options.host_data != nullptr && options.host_writable && state.write_back && state.written;
    if (writes_back && !state.loss->has_happened()) state.gather(graph, all, BufferState::original, nullptr, nullptr);
    const bool was_written = state.written;
    state.use(all, BufferState::original, Access::discard, nullptr, users);
    state.written = was_written;
    unfinished = take_own(graph, users);
    must_wait = writes_back || (options.host_data != nullptr && !options.host_owner);
  }
  // Where it may choose, it waits for devices, which bounds the memory in use, but not for the host.
  const auto is_held = [](const EventPtr& event) { return event->stage < Event::Stage::issued; };
  if (!must_wait && std::ranges::any_of(users, is_held)) {
    unfinished.insert(unfinished.end(), users.begin(), users.end());
    users.clear();
  }
  if (std::ranges::any_of(users, is_held)) Graph::complete_finishing_task();
  wait_for_all(users);
  if (!unfinished.empty()) release_after(std::move(unfinished), state_);
  return_migrants();
  if (writes_back) state.loss->check();
}

HostAccess::HostAccess(const Requirement& requirement)
    : buffer_(requirement.buffer->state()), event_(std::make_shared<Event>()) {
  Recording::refuse("use a buffer on the host");
  Graph::complete_finishing_task();
  Dependencies dependencies;
  std::shared_ptr<Loss> loss;
  {
    Graph graph;
    BufferUses uses(graph, {&requirement, 1}, nullptr, Placement::on_host, std::pmr::get_default_resource());
    address_ = uses.addresses().front();
    uses.commit(graph, event_, nullptr, nullptr, dependencies);
    loss = buffer_->loss;
    graph.open(event_, take_own(graph, dependencies));
  }
  try {
    wait_for_all(dependencies);
    return_migrants();
    loss->check();
  } catch (...) {
    Graph().close(event_);
    throw;
  }
}

HostAccess::~HostAccess() { Graph().close(event_); }

} // namespace spoke::core
