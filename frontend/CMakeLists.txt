include(driver/add_sycl_to_target.cmake)
