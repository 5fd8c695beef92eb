// Hands a replayed batch to the driver in one piece.
#include "runtime/core/stream.hpp"

#include "runtime/core/kernel.hpp"
#include "runtime/core/replay_state.hpp"
#include "runtime/core/trace.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

/// Any other needs the host to do something at each launch.
bool is_self_contained(const Step& step) {
  const auto* launch = std::get_if<LaunchStep>(&step);
  if (launch == nullptr) return false;
  const spirv::Manifest& manifest = launch->kernel->code.manifest();
  return !launch->kernel->reports_exceeded_limits && launch->kernel->variant.address_use == spirv::AddressUse::none &&
         !manifest.has(spirv::Feature::indirect_access) &&
         std::ranges::none_of(manifest.arguments, [](const spirv::Argument& argument) {
           return argument.kind == spirv::ArgumentKind::closure_buffer ||
                  argument.kind == spirv::ArgumentKind::trap_record;
         });
}

} // namespace

void Stream::fill_command_buffer(const Batch& batch) {
  ReplayState& replay = *batch.replay;
  // The launches in a command buffer have no times of their own.
  replay.is_unfit = opencl::times_all_commands() || !opencl::CommandBuffer::is_offered(device_.driver()) ||
                    !std::ranges::all_of(batch.steps, is_self_contained);
  if (replay.is_unfit) return;
  const TraceSpan span("fill command buffer");
  replay.is_unfit = nullptr != failure_of([&] {
                      driver_.divert_launches(&replay.buffer.emplace(device_.driver(), driver_.handle()));
                      enqueue_steps(batch, false);
                      replay.buffer->finalise();
                    });
  driver_.divert_launches(nullptr);
  if (replay.is_unfit) replay.buffer.reset();
}

void Stream::enqueue_replay(const Batch& batch) {
  ReplayState& replay = *batch.replay;
  if (replay.is_settled && !replay.is_unfit && !replay.buffer) fill_command_buffer(batch);
  if (replay.buffer) {
    const TraceSpan span("run command buffer");
    if (driver_.run(*replay.buffer)) {
      // Not every driver keeps a buffer that is released while it runs.
      keep_for_current(batch.replay);
      sequencer_.interrupt("a replay comes between them");
      return;
    }
  }
  const std::uint64_t open_before = sequencer_.open_decisions();
  enqueue_steps(batch, true);
  replay.is_settled = sequencer_.open_decisions() == open_before;
}

} // namespace spoke::core
