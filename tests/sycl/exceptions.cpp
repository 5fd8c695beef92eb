// Exceptions, and how errors reach the program.
#include "tests/sycl/checks.hpp"

namespace {

sycl::event throw_from_host_task(sycl::queue& queue, const char* message) {
  return queue.submit([=](sycl::handler& group) { group.host_task([=] { throw std::runtime_error(message); }); });
}

sycl::async_handler collecting(std::string& messages) {
  return [&messages](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) {
      try {
        std::rethrow_exception(error);
      } catch (const std::exception& caught) {
        messages += caught.what();
      }
    }
  };
}

} // namespace

TEST_CASE("an exception carries its code, message and context") {
  const sycl::exception plain(sycl::errc::build, "no good");
  CHECK((plain.code() == sycl::errc::build));
  CHECK(std::string(plain.category().name()) == "sycl");
  CHECK(std::string(sycl::exception(plain).what()) == "no good");
  CHECK(std::string(sycl::exception(sycl::errc::nd_range).what()) == "invalid nd_range");
  CHECK_FALSE(plain.has_context());
  CHECK_REFUSED(invalid, "has_context", plain.get_context());

  const sycl::context context;
  const sycl::exception foreign(context, EDOM, std::generic_category());
  CHECK((foreign.get_context() == context));
  CHECK((foreign.code() == std::errc::argument_out_of_domain));
  CHECK_FALSE(sycl::make_error_code(sycl::errc::success));
}

TEST_CASE("a host task's exception goes to the handler once, and only when asked for") {
  std::string messages;
  sycl::queue queue(collecting(messages), sycl::property::queue::in_order());
  throw_from_host_task(queue, "a");
  throw_from_host_task(queue, "b");
  queue.wait();
  CHECK(messages.empty());
  queue.throw_asynchronous();
  queue.wait_and_throw();
  CHECK(messages == "ab");
  throw_from_host_task(queue, "c").wait_and_throw();
  CHECK(messages == "abc");
}

TEST_CASE("a queue's handler comes before its context's") {
  std::string of_context, of_queue;
  const sycl::context context(collecting(of_context));
  sycl::queue without(context, sycl::device()), with(context, sycl::device(), collecting(of_queue));
  sycl::event::wait_and_throw({throw_from_host_task(without, "context"), throw_from_host_task(with, "queue")});
  CHECK(of_context == "context");
  CHECK(of_queue == "queue");
}

TEST_CASE("what a handler throws leaves wait_and_throw") {
  sycl::queue queue([](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); });
  throw_from_host_task(queue, "again");
  CHECK_THROWS_WITH_AS(queue.wait_and_throw(), "again", std::runtime_error);
}

TEST_CASE("errors that nobody asked for are reported when the queue goes") {
  std::string messages;
  {
    sycl::queue queue(collecting(messages));
    throw_from_host_task(queue, "late").wait();
  }
  CHECK(messages == "late");
}

TEST_CASE("an exception from a command group passes through, and nothing runs") {
  sycl::queue queue;
  int value = 1;
  {
    sycl::buffer buffer(&value, sycl::range(1));
    const auto failing = [&](sycl::handler& group) {
      group.fill(sycl::accessor(buffer, group, sycl::write_only, sycl::no_init), 7);
      throw std::logic_error("mine");
    };
    CHECK_THROWS_WITH_AS(queue.submit(failing), "mine", std::logic_error);
    append_digit(queue, buffer, 2);
  }
  CHECK(value == 12);
}

TEST_CASE("a command group takes one action") {
  sycl::queue queue;
  shared_ints values(queue, 1);
  CHECK_REFUSED(runtime, "a fill and then a host task", queue.submit([&](sycl::handler& group) {
    group.fill(values.data(), 1, 1);
    group.host_task([] {});
  }));
  queue.wait();
  CHECK(values[0] == 0);
}

TEST_CASE("a group that the first queue refuses goes to the secondary queue") {
  sycl::queue first, secondary(sycl::context{}, sycl::device());
  const sycl::property::buffer::context_bound bound(secondary.get_context());
  sycl::buffer<int> buffer(2, bound);
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(secondary.get_context());
  const auto fill = [&](sycl::handler& group) {
    group.use_kernel_bundle(bundle);
    group.fill(sycl::accessor(buffer, group), 5);
  };
  CHECK_REFUSED(invalid, "another context", first.submit(fill));
  first.submit(fill, secondary);
  CHECK(contents(buffer) == ints{5, 5});
  append_digit(first, buffer, 1);
  CHECK(contents(buffer) == ints{51, 51});
  CHECK((buffer.get_property<sycl::property::buffer::context_bound>().get_context() == secondary.get_context()));
}
