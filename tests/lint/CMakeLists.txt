add_library(lint_own_code MODULE own_code.cpp)
target_include_directories(lint_own_code SYSTEM PRIVATE $<TARGET_PROPERTY:spoke_lower,INCLUDE_DIRECTORIES>)
