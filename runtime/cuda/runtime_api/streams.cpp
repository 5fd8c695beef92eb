// Streams, events and graphs.
#include "runtime/cuda/model/event.hpp"
#include "runtime/cuda/model/graph.hpp"
#include "runtime/cuda/model/stream.hpp"
#include "runtime/cuda/runtime_api/api.hpp"

CALL(cudaStreamCreate, (void** stream), stream) { out(stream) = create_stream(0); }
CALL(cudaStreamCreateWithFlags, (void** stream, unsigned flags), stream, flags) { out(stream) = create_stream(flags); }
CALL(cudaStreamCreateWithPriority, (void** stream, unsigned flags, int priority), stream, flags, priority) {
  out(stream) = create_stream(flags);
}
CALL(cudaStreamDestroy, (void* stream), stream) { destroy_stream(stream); }
STREAM_CALL(cudaStreamSynchronize, _ptsz, (void* stream), stream) { stream_for(stream)->synchronise(); }
STREAM_CALL(cudaStreamQuery, _ptsz, (void* stream), stream) { stream_for(stream)->query(); }
STREAM_CALL(cudaStreamGetFlags, _ptsz, (void* stream, unsigned* flags), stream, flags) {
  out(flags) = stream_for(stream)->flags & Stream::non_blocking;
}
STREAM_CALL(cudaStreamGetPriority, _ptsz, (void* stream, int* priority), stream, priority) {
  stream_for(stream);
  out(priority) = 0;
}
STREAM_CALL(cudaStreamGetId, _ptsz, (void* stream, std::uint64_t* id), stream, id) { out(id) = stream_for(stream)->id; }
STREAM_CALL(cudaStreamGetDevice, _ptsz, (void* stream, int* device), stream, device) {
  out(device) = stream_for(stream)->gpu.ordinal;
}
STREAM_CALL(cudaStreamWaitEvent, _ptsz, (void* stream, void* event, unsigned flags), stream, event, flags) {
  wait_for_event(stream, event, flags);
}
STREAM_CALL(cudaStreamAddCallback, _ptsz,
            (void* stream, void (*callback)(void*, int, void*), void* data, unsigned flags), stream, callback, data,
            flags) {
  add_callback(stream, callback, data, flags);
}
STREAM_CALL(cudaLaunchHostFunc, _ptsz, (void* stream, void (*function)(void*), void* data), stream, function, data) {
  add_host_function(stream, function, data);
}

CALL(cudaEventCreate, (void** event), event) { out(event) = create_event(0); }
CALL(cudaEventCreateWithFlags, (void** event, unsigned flags), event, flags) { out(event) = create_event(flags); }
CALL(cudaEventDestroy, (void* event), event) { destroy_event(event); }
STREAM_CALL(cudaEventRecord, _ptsz, (void* event, void* stream), event, stream) { record_event(event, stream, 0); }
STREAM_CALL(cudaEventRecordWithFlags, _ptsz, (void* event, void* stream, unsigned flags), event, stream, flags) {
  record_event(event, stream, flags);
}
CALL(cudaEventSynchronize, (void* event), event) { synchronise_event(event); }
CALL(cudaEventQuery, (void* event), event) { query_event(event); }
CALL(cudaEventElapsedTime, (float* milliseconds, void* start, void* end), milliseconds, start, end) {
  out(milliseconds) = milliseconds_between(start, end);
}

STREAM_CALL(cudaStreamBeginCapture, _ptsz, (void* stream, int mode), stream, mode) { begin_capture(stream, mode); }
STREAM_CALL(cudaStreamEndCapture, _ptsz, (void* stream, void** graph), stream, graph) { end_capture(stream, graph); }
STREAM_CALL(cudaStreamIsCapturing, _ptsz, (void* stream, int* status), stream, status) {
  out(status) = capture_status(stream);
}
STREAM_CALL(cudaStreamGetCaptureInfo, _ptsz,
            (void* stream, int* status, std::uint64_t* id, void** graph, void** nodes, void** edges, size_t* count),
            stream, status, id, graph, nodes, edges, count) {
  out(status) = capture_status(stream, id);
  if (*status != 0 && (graph != nullptr || nodes != nullptr || edges != nullptr || count != nullptr))
    throw Failure{not_supported, "a graph cannot be reached while it is captured"};
}
CALL(cudaThreadExchangeStreamCaptureMode, (int* mode), mode) { exchange_capture_mode(mode); }
CALL(cudaGraphClone, (void** clone, void* graph), clone, graph) { out(clone) = clone_graph(graph); }
CALL(cudaGraphDestroy, (void* graph), graph) { destroy_graph(graph); }
CALL(cudaGraphGetNodes, (void* graph, void** nodes, size_t* count), graph, nodes, count) {
  list_nodes(graph, nodes, count);
}
CALL(cudaGraphNodeGetType, (void* node, int* type), node, type) { out(type) = type_of_node(node); }
CALL(cudaGraphInstantiate, (void** executable, void* graph, std::uint64_t flags), executable, graph, flags) {
  out(executable) = instantiate(graph);
}
CALL(cudaGraphInstantiateWithFlags, (void** executable, void* graph, std::uint64_t flags), executable, graph, flags) {
  out(executable) = instantiate(graph);
}
CALL(cudaGraphExecUpdate, (void* executable, void* graph, UpdateResult* result), executable, graph, result) {
  update_executable(executable, graph, result);
}
CALL(cudaGraphExecDestroy, (void* executable), executable) { destroy_executable(executable); }
STREAM_CALL(cudaGraphUpload, _ptsz, (void* executable, void* stream), executable, stream) {
  upload_graph(executable, stream);
}
STREAM_CALL(cudaGraphLaunch, _ptsz, (void* executable, void* stream), executable, stream) {
  launch_graph(executable, stream);
}
