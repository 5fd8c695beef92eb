// Streams, events and graphs.
#include "runtime/cuda/driver_api/api.hpp"
#include "runtime/cuda/model/event.hpp"
#include "runtime/cuda/model/graph.hpp"
#include "runtime/cuda/model/stream.hpp"

CALL(cuStreamCreate, (void** stream, unsigned flags), stream, flags) { out(stream) = create_stream(flags); }
CALL(cuStreamCreateWithPriority, (void** stream, unsigned flags, int priority), stream, flags, priority) {
  out(stream) = create_stream(flags);
}
CALL(cuStreamDestroy_v2, (void* stream), stream) { destroy_stream(stream); }
STREAM_CALL(cuStreamSynchronize, _ptsz, (void* stream), stream) { stream_for(stream)->synchronise(); }
STREAM_CALL(cuStreamQuery, _ptsz, (void* stream), stream) { stream_for(stream)->query(); }
STREAM_CALL(cuStreamGetFlags, _ptsz, (void* stream, unsigned* flags), stream, flags) {
  out(flags) = stream_for(stream)->flags & Stream::non_blocking;
}
STREAM_CALL(cuStreamGetPriority, _ptsz, (void* stream, int* priority), stream, priority) {
  stream_for(stream);
  out(priority) = 0;
}
STREAM_CALL(cuStreamGetId, _ptsz, (void* stream, std::uint64_t* id), stream, id) { out(id) = stream_for(stream)->id; }
STREAM_CALL(cuStreamWaitEvent, _ptsz, (void* stream, void* event, unsigned flags), stream, event, flags) {
  wait_for_event(stream, event, flags);
}
STREAM_CALL(cuStreamAddCallback, _ptsz, (void* stream, void (*callback)(void*, int, void*), void* data, unsigned flags),
            stream, callback, data, flags) {
  add_callback(stream, callback, data, flags);
}
STREAM_CALL(cuLaunchHostFunc, _ptsz, (void* stream, void (*function)(void*), void* data), stream, function, data) {
  add_host_function(stream, function, data);
}

CALL(cuEventCreate, (void** event, unsigned flags), event, flags) { out(event) = create_event(flags); }
CALL(cuEventDestroy_v2, (void* event), event) { destroy_event(event); }
STREAM_CALL(cuEventRecord, _ptsz, (void* event, void* stream), event, stream) { record_event(event, stream, 0); }
STREAM_CALL(cuEventRecordWithFlags, _ptsz, (void* event, void* stream, unsigned flags), event, stream, flags) {
  record_event(event, stream, flags);
}
CALL(cuEventSynchronize, (void* event), event) { synchronise_event(event); }
CALL(cuEventQuery, (void* event), event) { query_event(event); }
CALL(cuEventElapsedTime, (float* milliseconds, void* start, void* end), milliseconds, start, end) {
  out(milliseconds) = milliseconds_between(start, end);
}
CALL(cuEventElapsedTime_v2, (float* milliseconds, void* start, void* end), milliseconds, start, end) {
  out(milliseconds) = milliseconds_between(start, end);
}

STREAM_CALL(cuStreamBeginCapture_v2, _ptsz, (void* stream, int mode), stream, mode) { begin_capture(stream, mode); }
STREAM_CALL(cuStreamEndCapture, _ptsz, (void* stream, void** graph), stream, graph) { end_capture(stream, graph); }
STREAM_CALL(cuStreamIsCapturing, _ptsz, (void* stream, int* status), stream, status) {
  out(status) = capture_status(stream);
}
CALL(cuThreadExchangeStreamCaptureMode, (int* mode), mode) { exchange_capture_mode(mode); }
CALL(cuGraphClone, (void** clone, void* graph), clone, graph) { out(clone) = clone_graph(graph); }
CALL(cuGraphDestroy, (void* graph), graph) { destroy_graph(graph); }
CALL(cuGraphGetNodes, (void* graph, void** nodes, size_t* count), graph, nodes, count) {
  list_nodes(graph, nodes, count);
}
CALL(cuGraphNodeGetType, (void* node, int* type), node, type) { out(type) = type_of_node(node); }
CALL(cuGraphInstantiateWithFlags, (void** executable, void* graph, std::uint64_t flags), executable, graph, flags) {
  out(executable) = instantiate(graph);
}
CALL(cuGraphExecUpdate_v2, (void* executable, void* graph, UpdateResult* result), executable, graph, result) {
  update_executable(executable, graph, result);
}
CALL(cuGraphExecDestroy, (void* executable), executable) { destroy_executable(executable); }
STREAM_CALL(cuGraphUpload, _ptsz, (void* executable, void* stream), executable, stream) {
  upload_graph(executable, stream);
}
STREAM_CALL(cuGraphLaunch, _ptsz, (void* executable, void* stream), executable, stream) {
  launch_graph(executable, stream);
}
