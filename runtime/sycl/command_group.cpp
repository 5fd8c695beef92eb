// Checks the parts of a command group and hands them to the core.
#include "runtime/sycl/command_group.hpp"
#include "runtime/core/recording.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/event_state.hpp"
#include "runtime/sycl/interop_scope.hpp"
#include "runtime/sycl/launch_data.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::detail {
namespace {

/// A host task's function object, and the accessors that get their host addresses before it runs.
struct BoundHostTask {
  void run(std::span<void* const> addresses) const {
    for (std::size_t i = 0; i < accessors.size(); ++i) {
      // Tasks that share a placeholder may run at once, and all find the same address. Only the first stores it.
      const std::atomic_ref first(accessors[i].get()->host_first);
      void* old = first.load();
      if (old != addresses[i]) first.compare_exchange_strong(old, addresses[i]);
    }
    InteropScope scope(*queue, accessors);
    work->run(internals::make<sycl::interop_handle>(&scope));
    scope.finish();
  }

  /// The graph keeps it while the task runs.
  core::Queue* queue;
  std::unique_ptr<host_work> work;
  std::vector<accessor_handle> accessors;
};

template <class List> std::span<const typename List::value_type> view(const List& list) {
  return {list.data(), list.size()};
}

} // namespace

host_work::~host_work() = default;

core::Launch to_command(const kernel_launch& launch) {
  const launch_shape& shape = launch.shape;
  return {.code = launch.code,
          .closure = {static_cast<const std::byte*>(launch.closure), launch.closure_size},
          .dimensions = shape.dimensions,
          .global = std::to_array(shape.global),
          .local = std::to_array(shape.local),
          .has_groups = shape.has_groups,
          .offset = std::to_array(shape.offset),
          .visited = std::to_array(shape.visited)};
}

CommandGroup::CommandGroup(QueueState& queue)
    : queue_(queue), handler_(internals::make<sycl::handler>(*this)),
      kept_bytes_(inline_bytes_.data(), inline_bytes_.size(), std::pmr::new_delete_resource()) {}

void CommandGroup::begin_action(const char* name) {
  if (action_)
    fail(sycl::errc::runtime, std::string("A command group takes one action, but has ") + action_ + " and then " +
                                  name + ". Submit each in a group of its own.");
  action_ = name;
}

std::span<const std::byte> CommandGroup::keep(std::span<const std::byte> bytes) {
  auto* const copy = static_cast<std::byte*>(kept_bytes_.allocate(bytes.size()));
  std::memcpy(copy, bytes.data(), bytes.size());
  return {copy, bytes.size()};
}

void CommandGroup::add(core::PtxWork work) {
  ptx_ = std::move(work);
  commands_.assign(ptx_.commands.begin(), ptx_.commands.end());
  if (ptx_.lease) temporaries_.push_back(std::move(ptx_.lease));
  keep_until_done(ptx_.messages);
}

void CommandGroup::keep_until_done(std::shared_ptr<const void> owner) {
  if (owner) owners_.push_back(std::move(owner));
}

void CommandGroup::depend_on(const sycl::event& event) {
  if (const core::EventPtr& submitted = core_of(event)) dependencies_.push_back(submitted);
}

void CommandGroup::check_alignment(const AccessorState& accessor) const {
  if (accessor.device_origin == 0) return;
  const std::size_t alignment = sub_buffer_alignment(queue_.core->device());
  if (accessor.device_origin % alignment != 0)
    fail(sycl::errc::invalid, "A sub-buffer that a device uses must start at a multiple of " +
                                  std::to_string(alignment) +
                                  " bytes (info::device::mem_base_addr_align), but this "
                                  "one starts at byte " +
                                  std::to_string(accessor.device_origin) + ". A ranged accessor can start anywhere.");
}

int CommandGroup::require(AccessorState& accessor) {
  accessor_record* const record = &accessor;
  for (std::size_t i = 0; i < accessors_.size(); ++i)
    if (accessors_[i].get() == record) return static_cast<int>(i);

  std::shared_ptr<Storage> storage = accessor.storage.lock();
  if (!storage)
    fail(sycl::errc::invalid, "A placeholder accessor is used after its buffer was destroyed. Keep the buffer until "
                              "the last command that needs it has been submitted.");
  check_alignment(accessor);
  storages_.push_back(std::move(storage));
  retain(record);
  accessors_.push_back(accessor_handle(record));
  requirements_.push_back(accessor.requirement);
  return static_cast<int>(requirements_.size() - 1);
}

void CommandGroup::overwrite(int requirement) {
  core::Requirement& written = requirements_[requirement];
  if (!state_of(*accessors_[requirement].get()).box.is_dense()) return;
  if (std::ranges::count(view(requirements_), written.buffer, &core::Requirement::buffer) == 1)
    written.access = core::Access::discard;
}

std::size_t CommandGroup::reserve_local(std::size_t bytes, std::size_t alignment) {
  // The sum is checked against the device at the launch. This only keeps it from wrapping round.
  constexpr std::size_t beyond_any_device = std::size_t{1} << 40;
  const std::size_t offset = (local_bytes_ + alignment - 1) / alignment * alignment;
  local_bytes_ = offset + std::min(bytes, beyond_any_device);
  return offset;
}

bool CommandGroup::holds_local_accessor(std::span<const std::byte> closure) const {
  return std::ranges::any_of(view(local_accessors_), [&](const std::uint64_t& identity) {
    return !std::ranges::search(closure, std::as_bytes(std::span(&identity, 1))).empty();
  });
}

void* CommandGroup::temporary(std::size_t bytes) {
  core::Temporary memory = translating(&queue_.context, [&] { return queue_.core->temporary(bytes); });
  temporaries_.push_back(std::move(memory.lease));
  return memory.address;
}

core::HostTask CommandGroup::take_host_task() {
  if (!host_task_) return {};
  auto task = std::make_shared<BoundHostTask>();
  task->queue = queue_.core.get();
  task->work = std::move(host_task_);
  task->accessors.assign(accessors_.begin(), accessors_.end());
  return [task = std::move(task)](std::span<void* const> addresses) { task->run(addresses); };
}

void CommandGroup::add_hidden_captures(core::Launch& launch, const spirv::Manifest& manifest) {
  auto* const closure = static_cast<std::byte*>(kept_bytes_.allocate(manifest.closure_size));
  std::memset(closure, 0, manifest.closure_size);
  std::memcpy(closure, launch.closure.data(), std::min<std::size_t>(launch.closure.size(), manifest.hidden_offset));
  launch.closure = {closure, manifest.closure_size};

  const Specializations& values = kernel_setting_.values();
  for (const core::SpecializationUse& use : core::specializations_of(*launch.code))
    if (!use.is_external) std::memcpy(closure + use.constant.offset, values.value_of(use.id), use.constant.size);

  hidden_captures hidden{};
  if (manifest.group_variable_bytes != 0) hidden.group_variables = reserve_local(manifest.group_variable_bytes, 128);
  if (LaunchData::is_needed(*launch.code)) {
    const auto data = std::make_shared<LaunchData>(*launch.code, values, kernel_setting_.characters(), *queue_.core);
    hidden.data = data->address();
    launch_data_.push_back(data);
    keep_until_done(data);
  }
  std::memcpy(closure + manifest.hidden_offset, &hidden, sizeof hidden);
}

/// Constants and bundles may be set after the action, so this waits for the end of the group.
void CommandGroup::complete_launches() {
  for (core::Command& command : commands_) {
    auto* const launch = std::get_if<core::Launch>(&command);
    if (launch == nullptr) continue;
    kernel_setting_.check(*launch->code, queue_.core->device());
    const spirv::Manifest& manifest = core::manifest_of(*launch->code);
    if (manifest.hidden_offset != 0) add_hidden_captures(*launch, manifest);
    // Local accessors cost nothing in a kernel that uses none of them.
    if (local_bytes_ != 0 && launch->local_bytes == 0 &&
        std::ranges::count(manifest.arguments, spirv::ArgumentKind::local_memory, &spirv::Argument::kind) != 0)
      launch->local_bytes = local_bytes_;
  }
  for (const auto& data : launch_data_) commands_.insert(commands_.begin(), data->upload());
}

sycl::event CommandGroup::submit() {
  translating(&queue_.context, [&] { complete_launches(); });
  // A copy or fill keeps to its accessors' ranges.
  if (!commands_.empty() && !ptx_.print && !std::holds_alternative<core::Launch>(view(commands_).back()))
    for (core::Requirement& requirement : requirements_) requirement.visible_end = 0;
  if (core::Recording* recording = core::Recording::under_way();
      recording != nullptr && recording->is_for(*queue_.core))
    for (const std::shared_ptr<Storage>& storage : storages_) recording->watch(storage);
  core::EventPtr event = translating(&queue_.context, [&] {
    return queue_.core->submit({.commands = view(commands_),
                                .host_task = take_host_task(),
                                .requirements = view(requirements_),
                                .on_host = on_host_,
                                .dependencies = view(dependencies_),
                                .after_all = false,
                                .temporaries = view(temporaries_),
                                .keep_alive = view(owners_)});
  });
  if (ptx_.print) event = queue_.core->submit({.host_task = std::move(ptx_.print), .dependencies = {&event, 1}});
  for (const auto& data : launch_data_)
    if (data->has_messages())
      event = queue_.core->submit(
          {.host_task = [data](std::span<void* const>) { data->print(); }, .dependencies = {&event, 1}});
  return wrap(std::move(event), view(dependencies_));
}

} // namespace spoke::detail
