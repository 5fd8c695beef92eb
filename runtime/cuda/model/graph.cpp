// A launch replays a graph's operations in its stream.
#include "runtime/cuda/model/graph.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/recording.hpp"
#include "runtime/cuda/model/stream.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace spoke::cuda {
namespace {

/// The others look at events anew in each launch.
bool can_be_recorded(const Operation& operation) {
  return operation.kind != Operation::graph && operation.kind != Operation::wait && operation.kind != Operation::record;
}

struct Executable {
  void launch(Stream& on) {
    const std::lock_guard lock(mutex);
    if (std::exchange(last_stream, on.id) != on.id) {
      recording.reset();
      on.submit({.dependencies = {&last, 1}});
    }
    const auto submit_all = [&] {
      for (const Operation& operation : graph->operations) operation.submit(on);
    };
    if (!recording && std::ranges::all_of(graph->operations, can_be_recorded))
      recording.emplace(on.queue(), submit_all);
    if (recording)
      on.submit({.replay = &*recording});
    else
      submit_all();
    last = on.last();
  }

  /// Its launches are in order, whichever streams they are in.
  std::mutex mutex;
  std::shared_ptr<const Graph> graph;
  core::EventPtr last;
  std::uint64_t last_stream = 0;
  /// For that stream.
  std::optional<core::Recording> recording;
};

Handles<Graph, invalid_value>& graphs() { return core::immortal<Handles<Graph, invalid_value>>(); }
Handles<Executable, invalid_value>& executables() { return core::immortal<Handles<Executable, invalid_value>>(); }
Handles<Operation::Kind, invalid_value>& nodes() { return core::immortal<Handles<Operation::Kind, invalid_value>>(); }

constexpr int last_capture_mode = 2;

} // namespace

void begin_capture(void* stream, int mode) {
  require(mode >= 0 && mode <= last_capture_mode);
  stream_for(stream)->begin_capture();
}

void end_capture(void* stream, void** graph) {
  out(graph) = nullptr;
  *graph = graphs().add(stream_for(stream)->end_capture());
}

void exchange_capture_mode(int* mode) {
  thread_local int current = 0;
  require(out(mode) >= 0 && *mode <= last_capture_mode);
  std::swap(*mode, current);
}

void* clone_graph(void* graph) { return graphs().add(std::make_shared<Graph>(*graphs().get(graph))); }

void destroy_graph(void* handle) {
  const std::shared_ptr<Graph> graph = graphs().remove(handle);
  for (const Operation& operation : graph->operations)
    if (nodes().find(&operation)) nodes().remove(&operation);
}

void list_nodes(void* handle, void** list, std::size_t* count) {
  const std::shared_ptr<Graph> graph = graphs().get(handle);
  const std::vector<Operation>& operations = graph->operations;
  for (std::size_t i = 0; list != nullptr && i < out(count); ++i)
    list[i] = i < operations.size() ? nodes().add(std::make_shared<Operation::Kind>(operations[i].kind), &operations[i])
                                    : nullptr;
  out(count) = list == nullptr ? operations.size() : std::min(*count, operations.size());
}

int type_of_node(void* node) { return *nodes().get(node); }

void* instantiate(void* graph) {
  const auto executable = std::make_shared<Executable>();
  executable->graph = graphs().get(graph);
  return executables().add(executable);
}

void destroy_executable(void* executable) { executables().remove(executable); }

void launch_graph(void* handle, void* stream) {
  const std::shared_ptr<Executable> executable = executables().get(handle);
  stream_for(stream)->run({Operation::graph, [executable](Stream& on) { executable->launch(on); }});
}

void upload_graph(void* executable, void* stream) {
  executables().get(executable);
  stream_for(stream);
}

void update_executable(void* handle, void* graph_handle, UpdateResult* result) {
  constexpr int topology_changed = 2;
  const std::shared_ptr<Executable> executable = executables().get(handle);
  const std::shared_ptr<Graph> graph = graphs().get(graph_handle);
  const std::lock_guard lock(executable->mutex);
  const bool is_alike =
      std::ranges::equal(graph->operations, executable->graph->operations, {}, &Operation::kind, &Operation::kind);
  if (result != nullptr) *result = {is_alike ? 0 : topology_changed, nullptr, nullptr};
  require(is_alike, graph_update_failed);
  executable->graph = graph;
  executable->recording.reset();
}

} // namespace spoke::cuda
