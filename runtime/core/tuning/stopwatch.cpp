// Orders a second driver queue with a stream's.
#include "runtime/core/tuning/stopwatch.hpp"

namespace spoke::core {

std::optional<double> Lap::seconds() const {
  if (opencl::progress_of(last.get()) != opencl::Progress::complete) return std::nullopt;
  const std::uint64_t start = opencl::start_time(first.get()), end = opencl::end_time(last.get());
  return 1e-9 * static_cast<double>(end > start ? end - start : 1);
}

Lap Stopwatch::time(std::size_t count, const std::function<void(std::size_t, opencl::CommandQueue&)>& launch) {
  const auto run_on = [&](opencl::CommandQueue& queue) {
    queue.start_recording();
    Lap lap;
    for (std::size_t i = 0; i < count; ++i) {
      launch(i, queue);
      if (i == 0) lap.first = queue.share_last_recorded();
    }
    lap.last = queue.share_last_recorded();
    return lap;
  };
  if (!takes_detour_) return run_on(stream_);

  if (!detour_) detour_.emplace(stream_.device(), true);
  const opencl::Event before = stream_.marker();
  stream_.flush();
  try {
    detour_->wait_for(std::array{before.get()});
    Lap lap = run_on(*detour_);
    detour_->stop_recording();
    detour_->flush();
    stream_.wait_for(std::array{lap.last.get()});
    stream_.record_marker();
    return lap;
  } catch (...) {
    detour_->stop_recording();
    detour_->drain();
    throw;
  }
}

} // namespace spoke::core
