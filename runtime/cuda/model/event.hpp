// Events, by their handles.
#pragma once

namespace spoke::cuda {

void* create_event(unsigned flags);
void destroy_event(void* event);
/// In a capture, the flag 1 makes each launch of the graph record the event, or wait for it.
void record_event(void* event, void* stream, unsigned flags);
void wait_for_event(void* stream, void* event, unsigned flags);
void synchronise_event(void* event);
void query_event(void* event);
float milliseconds_between(void* start, void* end);

} // namespace spoke::cuda
