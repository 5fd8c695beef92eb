// The host's side of buffers: making, accessing and closing them.
#include "runtime/core/buffer.hpp"

#include "runtime/core/buffer_state.hpp"
#include "runtime/core/deferred_release.hpp"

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

/// Returns why a copy among them failed, if one did. Submitted work reports to its queue instead.
std::exception_ptr wait_for_all(const Dependencies& dependencies) {
  std::exception_ptr failure;
  for (const EventPtr& event : dependencies) {
    wait(event);
    if (event->is_transfer && event->failure) failure = event->failure;
  }
  return failure;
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

void Buffer::close() {
  BufferState& state = *state_;
  const Options& options = state.options;
  Dependencies users;
  std::vector<EventPtr> unfinished;
  bool must_wait = false;
  {
    Graph graph;
    if (std::exchange(state.closed, true)) return;
    const ByteRange all{0, options.bytes};
    const bool writes_back = options.host_data != nullptr && options.host_writable && state.write_back && state.written;
    if (writes_back) state.gather(graph, all, BufferState::original, nullptr, nullptr);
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
  const std::exception_ptr failure = wait_for_all(users);
  if (!unfinished.empty()) release_after(std::move(unfinished), state_);
  if (failure) std::rethrow_exception(failure);
}

HostAccess::HostAccess(const Requirement& requirement)
    : buffer_(requirement.buffer->state()), event_(std::make_shared<Event>()) {
  Graph::complete_finishing_task();
  Dependencies dependencies;
  {
    Graph graph;
    BufferUses uses(graph, {&requirement, 1}, nullptr, std::pmr::get_default_resource());
    address_ = uses.addresses().front();
    uses.commit(graph, event_, nullptr, nullptr, dependencies);
    graph.open(event_, take_own(graph, dependencies));
  }
  if (const std::exception_ptr failure = wait_for_all(dependencies)) {
    Graph().close(event_);
    std::rethrow_exception(failure);
  }
}

HostAccess::~HostAccess() { Graph().close(event_); }

} // namespace spoke::core
