// Contexts and events that a program shares with its own OpenCL code. Thread safe.
#pragma once

#include "runtime/core/context.hpp"
#include "runtime/core/event.hpp"
#include "runtime/opencl/handles.hpp"

#include <span>

namespace spoke::core {

/// Throws ErrorKind::invalid if it is not one of devices().
Device& device_with_id(_cl_device_id* id);

/// A context whose devices work in that one; the same for each call. It holds the driver's context for good.
std::shared_ptr<Context> adopt_context(_cl_context* handle);

_cl_context* driver_context(const Context& context);

/// It is complete once all of these are.
EventPtr adopt_events(std::span<_cl_event* const> handles, Device& device);

/// The event's own if it has one, or else a user event that completes with it.
opencl::Handle<_cl_event> driver_event_for(const EventPtr& event);

} // namespace spoke::core
