// The order of work: streams, events, callbacks and graphs.
#include "tests/cuda/program.hpp"

TEST_CASE("the default stream and blocking streams wait for each other, and a non-blocking one for neither") {
  const Memory memory, apart;
  const Handle first = new_stream(), second = new_stream(), independent = new_stream(non_blocking);
  Gate gate(first);
  OK(step(memory.data, 1, first));
  OK(step(memory.data, 2));
  OK(step(memory.data, 3, second));
  OK(step(apart.data, 4, independent));
  CHECK(apart.read(independent) == 4);
  CHECK(cudaStreamQuery(second) == not_ready);
  CHECK(cudaStreamQuery(nullptr) == not_ready);
  OK(cudaStreamDestroy(first));
  gate.open();
  CHECK(memory.read(second) == 123);
  OK(cudaStreamQuery(second));
  CHECK(step(memory.data, 0, first) == invalid_handle);
}

TEST_CASE("events order streams, and time them") {
  const Memory memory;
  const Handle first = new_stream(non_blocking), second = new_stream(non_blocking), start = new_event(),
               end = new_event();
  float milliseconds = -1;
  CHECK(cudaEventElapsedTime(&milliseconds, start, end) == invalid_handle);
  OK(cudaEventRecord(start, first));
  Gate gate(first);
  OK(step(memory.data, 1, first));
  OK(cudaEventRecord(end, first));
  OK(cudaStreamWaitEvent(second, end));
  OK(step(memory.data, 2, second));
  CHECK(cudaEventQuery(end) == not_ready);
  CHECK(cudaEventElapsedTime(&milliseconds, start, end) == not_ready);
  gate.open();
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds > 0);
  CHECK(memory.read(second) == 12);
}

TEST_CASE("a callback sees earlier work, and later work sees the callback's") {
  unsigned* pinned = nullptr;
  OK(cudaMallocHost(&pinned, bytes));
  std::fill_n(pinned, count, 0);
  const Handle stream = new_stream();
  OK(step(pinned, 1, stream));
  OK(cudaStreamAddCallback(
      stream, [](Handle, int status, void* words) { *static_cast<unsigned*>(words) += 5 + status; }, pinned));
  OK(step(pinned, 2, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(Words{pinned[0], pinned[1]} == Words{62, 12});
  OK(cudaFreeHost(pinned));
}

TEST_CASE("a graph replays what was captured across streams, and capturing runs nothing") {
  const Memory memory;
  const Handle origin = new_stream(), side = new_stream(), fork = new_event(), join = new_event();
  Handle graph = nullptr, executable = nullptr;
  OK(cudaStreamBeginCapture(origin));
  OK(step(memory.data, 1, origin));
  OK(cudaEventRecord(fork, origin));
  OK(cudaStreamWaitEvent(side, fork));
  OK(step(memory.data, 2, side));
  OK(cudaEventRecord(join, side));
  OK(cudaStreamWaitEvent(origin, join));
  OK(step(memory.data, 3, origin));
  OK(cudaStreamEndCapture(origin, &graph));
  size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK(nodes == 3);
  CHECK(memory.read() == 0);
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, origin));
  OK(cudaGraphLaunch(executable, side));
  CHECK(memory.read() == 123123);

  OK(cudaStreamBeginCapture(origin));
  CHECK(cudaStreamSynchronize(origin) == capture_unsupported);
  CHECK(cudaStreamEndCapture(origin, &graph) == capture_invalidated);
  OK(cudaStreamBeginCapture(origin));
  OK(cudaEventRecord(fork, origin));
  OK(cudaStreamWaitEvent(side, fork));
  OK(step(memory.data, 2, side));
  CHECK(cudaStreamEndCapture(origin, &graph) == capture_unjoined);
  CHECK(cudaStreamBeginCapture(nullptr) == capture_unsupported);
}
