// Graphs, by their handles. They are made by capture, and an executable graph is a copy of one.
#pragma once

#include <cstddef>

namespace spoke::cuda {

void begin_capture(void* stream, int mode);
void end_capture(void* stream, void** graph);
/// The calling thread's mode is only remembered.
void exchange_capture_mode(int* mode);

void* clone_graph(void* graph);
void destroy_graph(void* graph);
/// With no `nodes`, only counts them.
void list_nodes(void* graph, void** nodes, std::size_t* count);
int type_of_node(void* node);

void* instantiate(void* graph);
void destroy_executable(void* executable);
void launch_graph(void* executable, void* stream);
/// Only checks the handles, as there is nothing to upload.
void upload_graph(void* executable, void* stream);

struct UpdateResult {
  int result;
  void *node, *from_node;
};
void update_executable(void* executable, void* graph, UpdateResult* result);

} // namespace spoke::cuda
