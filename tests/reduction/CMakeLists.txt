spoke_device_test(reduction LABEL reduction SOURCES forms.cpp)
spoke_host_test(reduction_plan LABEL reduction SOURCES plan.cpp LIBRARIES Spoke::runtime)
