// Submits work to one device.
#include "runtime/core/queue.hpp"

#include "runtime/core/buffer_state.hpp"
#include "runtime/core/deferred_release.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/core/ordered_memory.hpp"
#include "runtime/core/recording.hpp"
#include "runtime/core/shutdown.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/opencl/quirks.hpp"

#include <utility>

namespace spoke::core {
namespace {

Stream& stream_for(const Context& context, Device& device, const Queue::Options& options) {
  context.require(device);
  return options.adopted != nullptr ? Stream::adopt(device, options.profiling, options.adopted)
                                    : Stream::lease(device, options.profiling);
}

bool all_precede(std::span<const EventPtr> events, const Stream& stream) {
  return std::ranges::all_of(events, [&](const EventPtr& event) { return !event || event->precedes(&stream); });
}

bool is_for_host(const Submission& submission) { return submission.on_host || submission.host_task; }

} // namespace

Queue::Queue(std::shared_ptr<Context> context, Device& device, Options options)
    : context_(std::move(context)), device_(device), options_(std::move(options)),
      stream_(stream_for(*context_, device, options_)), lanes_(device, options_.profiling) {
  stream_.allow_holding(!is_shared_ && (!options_.profiling || options_.times_only_markers));
}

Queue::~Queue() {
  release_spare_memory(this);
  if (options_.adopted == nullptr) stream_.give_back();
}

EventPtr Queue::submit(Submission&& submission) {
  // Holds all that a usual submission needs, so that only its event is allocated.
  std::array<std::byte, 2048> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
  Batch batch(&memory);
  batch.add(submission.commands, submission.requirements, device_);
  batch.keep_alive.assign(submission.keep_alive.begin(), submission.keep_alive.end());
  if (Recording* recording = Recording::under_way(); recording != nullptr && recording->is_for(*this))
    return recording->add(submission, batch);
  for (const EventPtr& dependency : submission.dependencies)
    if (dependency) refuse_recorded(*dependency);
  return submission.replay != nullptr ? replay(*submission.replay, submission.dependencies) : submit(submission, batch);
}

EventPtr Queue::replay(const Recording& recording, std::span<const EventPtr> dependencies) {
  if (!recording.is_for(*this))
    throw Error(ErrorKind::invalid, "commands are replayed in the queue that recorded them");
  const std::vector<std::shared_ptr<void>> buffers = recording.lock_buffers();
  std::vector<EventPtr> first = recording.dependencies;
  first.insert(first.end(), dependencies.begin(), dependencies.end());
  EventPtr last;
  for (const Recording::Entry& entry : recording.entries) {
    Batch batch = entry.batch;
    Submission submission{.host_task = entry.host_task,
                          .requirements = entry.requirements,
                          .on_host = entry.on_host,
                          .dependencies = last ? std::span<const EventPtr>() : first,
                          .after_all = true,
                          .temporaries = recording.temporaries};
    last = submit(submission, batch);
  }
  return last ? last : submit({.dependencies = first, .after_all = true});
}

EventPtr Queue::submit(Submission& submission, Batch& batch) {
  release_finished();
  finish_work_if_thread_exits();
  stream_.keep_pace();
  auto event = std::make_shared<Event>();
  event->queue = weak_from_this();
  event->device = &device_;
  event->profiled = options_.profiling;
  if (event->profiled) event->times.submitted = host_time();

  const std::lock_guard lock(submit_mutex_);
  Stream* lane = options_.in_order || is_shared_ ? nullptr : lanes_.stream_for(submission, batch, stream_);
  const bool after_all = options_.in_order || submission.after_all;
  if (lane == nullptr && submission.requirements.empty() && !is_for_host(submission) &&
      all_precede(submission.dependencies, stream_) &&
      (!(after_all || lanes_.keeps_order()) || all_precede(held_, stream_))) {
    batch.bind({}, {});
    stream_.issue(batch, event);
  } else {
    submit_to_graph(submission, batch, event, is_for_host(submission) ? nullptr : lane != nullptr ? lane : &stream_);
  }
  if (options_.in_order) held_.clear();
  if (!event->precedes(&stream_)) remember_held(event);
  return event;
}

void Queue::submit_to_graph(Submission& submission, Batch& batch, const EventPtr& event, Stream* stream) {
  std::pmr::memory_resource* memory = batch.steps.get_allocator().resource();
  const std::shared_ptr<Queue> self = shared_from_this();
  Dependencies dependencies(memory);
  for (const EventPtr& dependency : submission.dependencies)
    if (dependency) dependencies.push_back(dependency);
  for (Stream* lane : lanes_.streams())
    if (EventPtr tail = lane != nullptr && lanes_.keeps_order() ? lane->tail() : nullptr)
      dependencies.push_back(std::move(tail));

  Graph graph;
  if (options_.in_order || submission.after_all) {
    dependencies.insert(dependencies.end(), held_.begin(), held_.end());
    if (EventPtr tail = stream == nullptr ? stream_.tail() : nullptr) dependencies.push_back(std::move(tail));
  }
  BufferUses uses(graph, submission.requirements, stream != nullptr ? &device_ : nullptr, batch.placement, memory);
  batch.bind(submission.requirements, uses.addresses());
  uses.commit(graph, event, self, stream, dependencies);
  uses.add_stakes(batch);
  if (stream != nullptr && all_precede(dependencies, *stream)) {
    // The stream would take these references for someone's interest in the events.
    dependencies.clear();
    stream->issue(batch, event);
    return;
  }

  Work work{self, stream, batch, {submission.temporaries.begin(), submission.temporaries.end()}, {}};
  if (submission.host_task)
    work.task = [task = std::exchange(submission.host_task, nullptr), stakes = work.batch.stakes,
                 addresses = std::vector(uses.addresses().begin(), uses.addresses().end())] {
      for (const Stake& stake : stakes) stake.loss->check();
      task(addresses);
    };
  graph.add(event, std::move(work), dependencies);
}

void Queue::remember_held(const EventPtr& event) {
  if (held_.size() >= prune_held_at_) {
    std::erase_if(held_, [&](const EventPtr& earlier) { return earlier->precedes(&stream_); });
    prune_held_at_ = 2 * held_.size() + 8;
  }
  held_.push_back(event);
}

std::vector<EventPtr> Queue::still_held() {
  const std::lock_guard lock(submit_mutex_);
  std::erase_if(held_, [&](const EventPtr& event) { return event->precedes(&stream_); });
  return held_;
}

void Queue::wait() {
  if (const Recording* recording = Recording::under_way(); recording != nullptr && recording->is_for(*this))
    Recording::refuse("wait for the queue");
  for (const EventPtr& event : still_held()) await(*event);
  if (const EventPtr tail = stream_.tail()) stream_.wait(*tail);
  if (is_shared_) finish_driver_queue();
  return_migrants();
  release_all_finished();
  for (std::exception_ptr& error : take_stream_errors()) add_error(std::move(error));
}

std::vector<std::exception_ptr> Queue::take_stream_errors() {
  std::vector<std::exception_ptr> errors = stream_.take_errors();
  std::unique_lock lock(submit_mutex_);
  const std::array<Stream*, 2> lanes = lanes_.streams();
  lock.unlock();
  for (Stream* lane : lanes)
    if (lane != nullptr) std::ranges::move(lane->take_errors(), std::back_inserter(errors));
  return errors;
}

bool Queue::idle() {
  if (std::ranges::any_of(still_held(), [](const EventPtr& event) { return poll(*event) != Status::complete; }))
    return false;
  const EventPtr tail = stream_.tail();
  if (tail && poll(*tail) != Status::complete) return false;
  return_migrants();
  return true;
}

void Queue::report_errors() {
  std::vector<std::exception_ptr> errors = take_stream_errors();
  {
    const std::lock_guard lock(errors_mutex_);
    errors.insert(errors.begin(), errors_.begin(), errors_.end());
    errors_.clear();
  }
  if (!errors.empty() && options_.on_errors) options_.on_errors(std::move(errors));
}

void Queue::report_last_errors() {
  // Else a program that only ever waits for its buffers would take wrong results for right.
  if (const EventPtr tail = stream_.tail(); tail && opencl::quirks::limits_control_flow(device_.capabilities()))
    if (!opencl::drivers_abandoned()) stream_.wait(*tail);
  report_errors();
}

Temporary Queue::temporary(std::size_t bytes) { return stream_.temporaries().take(bytes); }

_cl_command_queue* Queue::share_driver_queue() {
  is_shared_ = true;
  stream_.allow_holding(false);
  return stream_.driver().handle();
}

void Queue::finish_driver_queue() { stream_.driver().finish(); }

void Queue::add_error(std::exception_ptr error) {
  const std::lock_guard lock(errors_mutex_);
  errors_.push_back(std::move(error));
}

} // namespace spoke::core
